//! Each graph's dense table of instances, with a column for each variable.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use wirework_ecs::{Bits, Entity, Value};

use super::Machine;
use super::frame::NOTHING;
use crate::bytecode::Column;
use crate::program::{Program, Store};

/// One graph on one owner. Identities count up, and are never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct InstanceId(pub(super) u64);

/// Where an instance is now. Rows move only when an entity is destroyed, which is a job of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat {
    pub program: u32,
    pub row: u32,
}

impl Seat {
    #[inline]
    pub(super) fn row(self) -> usize {
        self.row as usize
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Table {
    pub ids: Vec<InstanceId>,
    pub owners: Vec<Entity>,
    streams: Vec<u64>,
    pub plain: Vec<Vec<Bits>>,
    pub held: Vec<Vec<Value>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Instances {
    seed: u64,
    pub next: InstanceId,
    pub tables: Vec<Table>,
    #[serde(skip)]
    seats: BTreeMap<InstanceId, Seat>,
    #[serde(skip)]
    owned: BTreeSet<(Entity, InstanceId)>,
}

impl Instances {
    pub(super) fn new(programs: &[Program], seed: u64) -> Instances {
        let table = |program: &Program| Table {
            plain: vec![Vec::new(); program.columns.into()],
            held: vec![Vec::new(); program.held_columns.into()],
            ..Table::default()
        };
        let tables = programs.iter().map(table).collect();
        Instances { seed, next: InstanceId(0), tables, seats: BTreeMap::new(), owned: BTreeSet::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.seats.len()
    }

    pub(super) fn seat(&self, id: InstanceId) -> Option<Seat> {
        self.seats.get(&id).copied()
    }

    #[inline]
    pub(super) fn table(&self, seat: Seat) -> &Table {
        &self.tables[seat.program as usize]
    }

    #[inline]
    pub(super) fn table_mut(&mut self, seat: Seat) -> &mut Table {
        &mut self.tables[seat.program as usize]
    }

    pub(super) fn owned_by(&self, owner: Entity) -> impl Iterator<Item = InstanceId> + '_ {
        self.owned.range((owner, InstanceId(0))..=(owner, InstanceId(u64::MAX))).map(|&(_, id)| id)
    }

    /// Adds a row. Variables that are not `given` hold their type's default until their first value is computed.
    pub(super) fn add(
        &mut self,
        index: u32,
        program: &Program,
        owner: Entity,
        given: &[(usize, Value)],
    ) -> InstanceId {
        let id = self.next;
        self.next.0 += 1;
        let table = &mut self.tables[index as usize];
        let row = table.ids.len();
        table.ids.push(id);
        table.owners.push(owner);
        table.streams.push(scramble(scramble(self.seed).wrapping_add(id.0)));
        table.plain.iter_mut().for_each(|column| column.push(Bits::default()));
        table.held.iter_mut().for_each(|column| column.push(NOTHING));
        for (place, variable) in program.variables.iter().enumerate() {
            let given = given.iter().find(|(index, _)| *index == place);
            let value = given.map_or_else(|| variable.ty.default_value(), |(_, value)| value.clone());
            match variable.store {
                Store::Plain(column) => {
                    table.plain[column.index()][row] = value.to_bits().unwrap_or_default()
                }
                Store::Held(column) => table.held[column.index()][row] = value,
            }
        }
        self.seats.insert(id, Seat { program: index, row: row as u32 });
        self.owned.insert((owner, id));
        id
    }

    /// Removes a row; the table's last takes its place.
    pub(super) fn remove(&mut self, id: InstanceId) {
        let Some(seat) = self.seats.remove(&id) else { return };
        let (table, row) = (&mut self.tables[seat.program as usize], seat.row());
        table.ids.swap_remove(row);
        table.streams.swap_remove(row);
        table.plain.iter_mut().for_each(|column| _ = column.swap_remove(row));
        table.held.iter_mut().for_each(|column| _ = column.swap_remove(row));
        self.owned.remove(&(table.owners.swap_remove(row), id));
        if let Some(&moved) = table.ids.get(row) {
            self.seats.insert(moved, seat);
        }
    }

    /// Rebuilds what is not stored, and says whether the tables fit the programs.
    pub(super) fn reindex(&mut self, programs: &[Program]) -> bool {
        (self.seats, self.owned) = Default::default();
        let mut sound = self.tables.len() == programs.len() && self.next.0 < u64::MAX / 2;
        for (index, (table, program)) in self.tables.iter().zip(programs).enumerate() {
            let lengths = table.plain.iter().map(Vec::len).chain(table.held.iter().map(Vec::len));
            sound &= lengths
                .chain([table.owners.len(), table.streams.len()])
                .all(|length| length == table.ids.len());
            sound &= table.plain.len() == program.columns.into()
                && table.held.len() == program.held_columns.into();
            for (row, (&id, &owner)) in table.ids.iter().zip(&table.owners).enumerate() {
                sound &= id < self.next
                    && self.seats.insert(id, Seat { program: index as u32, row: row as u32 }).is_none();
                self.owned.insert((owner, id));
            }
        }
        sound
    }
}

/// The output function of the SplitMix64 generator.
fn scramble(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl Machine {
    #[inline]
    pub(crate) fn owner(&self, seat: Seat) -> Entity {
        self.instances.table(seat).owners[seat.row()]
    }

    pub(crate) fn random(&mut self, seat: Seat) -> u64 {
        let stream = &mut self.instances.table_mut(seat).streams[seat.row()];
        *stream = stream.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(*stream)
    }

    #[inline]
    pub(crate) fn plain_variable(&mut self, seat: Seat, column: Column) -> &mut Bits {
        &mut self.instances.table_mut(seat).plain[column.index()][seat.row()]
    }
}
