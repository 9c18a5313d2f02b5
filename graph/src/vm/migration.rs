//! Carries a machine's state over to programs that have been edited.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::sync::Arc;

use wirework_ecs::{Bits, Text};

use super::instances::Table;
use super::queue::{Job, Letter};
use super::strands::{Key, Strand, Until};
use super::{InstanceId, Machine, Seat};
use crate::bytecode::{Column, StateId};
use crate::environment::{EventId, GlobalId};
use crate::program::{Program, Routine, Trigger, VariableKind};
use crate::verify::Linked;

/// The waiting runs of one handler that an edit has cancelled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cancelled {
    /// The graph's file.
    pub path: Text,
    /// The handler's key before the edit.
    pub handler: Text,
    /// How many there were.
    pub count: u64,
    /// Whether they begin again, as `on start` and `on enter` do.
    pub begin_again: bool,
}

/// What each part of an old program has become.
struct Bridge<'a> {
    old: &'a Program,
    new: &'a Program,
    to: u32,
    nodes: Vec<Option<u32>>,
    states: Vec<Option<StateId>>,
    routines: Vec<Option<u32>>,
    /// By old routine: whether a run can wait in it and go on in its counterpart.
    resumable: Vec<bool>,
    /// By new variable: the old one whose value it takes.
    variables: Vec<Option<usize>>,
    /// Old and new columns of what `when`s and latches remember, with their widths.
    memories: Vec<(Column, Column, usize)>,
}

impl<'a> Bridge<'a> {
    fn new([before, after]: [&'a Linked; 2], from: usize) -> Option<Bridge<'a>> {
        let old = &before.programs[from];
        let alike = |other: &&Program| (&other.path, &other.label) == (&old.path, &old.label);
        let nth = before.programs[..from].iter().filter(alike).count();
        let (new, to) = after.programs.iter().zip(0..).filter(|(other, _)| alike(other)).nth(nth)?;

        let renamed = old.source().zip(new.source()).map(|(old, new)| new.keys_since(old));
        let places: BTreeMap<&str, u32> = new.nodes.iter().map(|node| &*node.key).zip(0..).collect();
        let place =
            |key: &str| places.get(renamed.as_ref().map_or(Some(key), |it| Some(it.get(key)?))?).copied();
        let nodes: Vec<Option<u32>> = old.nodes.iter().map(|node| place(&node.key)).collect();
        let names = |program: &'a Program| program.state_names().iter();
        let states =
            names(old).map(|name| Some(StateId(names(new).position(|it| it == name)? as u32))).collect();

        let counterpart = |routine: &Routine| {
            let is_it = |other: &Routine| {
                Some(other.node) == nodes[routine.node as usize]
                    && discriminant(&other.trigger) == discriminant(&routine.trigger)
            };
            Some(new.routines.iter().position(is_it)? as u32)
        };
        let routines: Vec<Option<u32>> = old.routines.iter().map(counterpart).collect();
        // What a run has kept may be of a record or an enum whose shape is no more.
        let keeps_types = before.types == after.types;
        let is_resumable = |(was, now): (&Routine, &Option<u32>)| {
            now.map(|now| &new.routines[now as usize]).is_some_and(|now| {
                (keeps_types && was.waits && (was.plain, was.held) == (now.plain, now.held))
                    && before.texts(old, was).eq(after.texts(new, now))
            })
        };
        let resumable = old.routines.iter().zip(&routines).map(is_resumable).collect();

        let variables = new.variables.iter().map(|now| {
            let is_it = |was: &crate::Variable| was.name == now.name && was.ty == now.ty;
            old.variables.iter().position(is_it).filter(|_| now.kind != VariableKind::State)
        });
        let memories = old.memories.iter().filter_map(|was| {
            let now = new.memories.iter().find(|now| Some(now.node) == nodes[was.node as usize])?;
            Some((was.column, now.column, was.width.index().min(now.width.index())))
        });
        let (variables, memories) = (variables.collect(), memories.collect());
        Some(Bridge { old, new, to, nodes, states, routines, resumable, variables, memories })
    }

    /// Copies a row, and gives the routines that have to run for what it lacks.
    fn carry_row(&self, (from, row): (&Table, usize), to: &mut Table, active: Option<StateId>) -> Vec<u32> {
        let (Bridge { old, new, .. }, mut lacking) = (self, BTreeSet::new());
        let place = to.push(new, from.ids[row], from.owners[row], from.streams[row]);
        for ((now, was), index) in new.variables.iter().zip(&self.variables).zip(0..) {
            let was = was.map(|was| &old.variables[was]);
            // A parameter that was left at its default follows that.
            let kept = was.and_then(|was| {
                let is_outdated = now.kind == VariableKind::Parameter && was.first != now.first;
                from.get(row, was).filter(|value| !is_outdated || was.first.as_ref() != Some(value))
            });
            match kept {
                Some(value) => to.set(place, now, value),
                None => _ = lacking.insert(index),
            }
        }
        for &(was, now, width) in &self.memories {
            to.set_bits(place, now, width, from.bits(row, was, width));
        }
        if let Some(state) = old.states.outwards(active).find_map(|state| self.states[state.index()]) {
            to.set_bits(place, new.states.column, 2, Bits([state.0, state.0 + 1, 0, 0]));
        }
        let is_due = |(routine, place): &(&Routine, u32)| match routine.trigger {
            Trigger::FirstValue(variable) => lacking.contains(&variable),
            Trigger::Repeat => !self.routines.contains(&Some(*place)),
            _ => false,
        };
        new.routines.iter().zip(0..).filter(is_due).map(|(_, place)| place).collect()
    }

    /// The first instruction of the node that an old instruction's has become.
    fn instruction(&self, at: u32) -> Option<u32> {
        let node = self.nodes[self.old.origins[at as usize] as usize];
        let found = self.new.origins.iter().position(|&origin| Some(origin) == node).unwrap_or(0);
        (found < self.new.code.len()).then_some(found as u32)
    }
}

struct Migration<'a> {
    old: &'a Machine,
    new: Machine,
    bridges: Vec<Option<Bridge<'a>>>,
    /// By instance: the routines that it is to run before anything else.
    renewals: BTreeMap<InstanceId, Vec<u32>>,
}

impl Machine {
    /// Between ticks, gives a machine that runs other programs from where this one has got to.
    ///
    /// Graphs are matched by path, and variables and states by name and type. A waiting run goes on if every routine
    /// that it is in the middle of is unchanged, and otherwise is cancelled.
    pub fn migrate(&self, linked: &Arc<Linked>) -> (Machine, Vec<Cancelled>) {
        let bridges = (0..self.linked.programs.len()).map(|from| Bridge::new([&self.linked, linked], from));
        let new = Machine {
            instances: self.instances.vacated(&linked.programs),
            clock: self.clock.clone(),
            batching: self.batching,
            ..Machine::new(linked.clone(), 0)
        };
        let mut migration =
            Migration { old: self, new, bridges: bridges.collect(), renewals: BTreeMap::new() };
        migration.globals();
        migration.instances();
        let cancelled = migration.strands();
        migration.jobs();
        (migration.new, cancelled)
    }
}

impl Migration<'_> {
    fn globals(&mut self) {
        let old: BTreeMap<_, _> =
            self.old.linked.globals.iter().zip(0..).map(|it| (&it.0.path, it)).collect();
        for (now, id) in self.new.linked.clone().globals.iter().zip(0..) {
            if let Some(&(was, from)) = old.get(&now.path)
                && was.ty == now.ty
                && !was.constant
                && !now.constant
            {
                self.new.set_global(GlobalId(id), self.old.global(GlobalId(from)));
            }
        }
    }

    fn instances(&mut self) {
        for (bridge, program) in self.bridges.iter().zip(0..) {
            let (Some(bridge), from) = (bridge, &self.old.instances.tables[program as usize]) else {
                continue;
            };
            for (&id, row) in from.ids.iter().zip(0..) {
                let has_states = !bridge.old.states.list.is_empty();
                let active = self.old.active(bridge.old, Seat { program, row }).filter(|_| has_states);
                let to = &mut self.new.instances.tables[bridge.to as usize];
                let due = bridge.carry_row((from, row as usize), to, active);
                if let Some(given) = self.old.instances.unprepared.get(&id) {
                    let is_given = |was: &Option<usize>| was.is_some_and(|was| given.contains(&(was as u32)));
                    let given = bridge.variables.iter().zip(0..).filter(|(was, _)| is_given(was));
                    self.new.instances.unprepared.insert(id, given.map(|(_, now)| now).collect());
                } else if !due.is_empty() || !bridge.new.states.list.is_empty() {
                    self.renewals.insert(id, due);
                }
            }
        }
        let fits = self.new.instances.reindex(&self.new.linked.programs);
        debug_assert!(fits);
    }

    fn event(&self, event: EventId) -> Option<EventId> {
        let was = &self.old.linked.events[event.0 as usize];
        let mut events = self.new.linked.events.iter();
        Some(EventId(events.position(|now| now.name == was.name && now.outputs == was.outputs)? as u32))
    }

    fn bridge_of(&self, instance: InstanceId) -> Option<&Bridge<'_>> {
        self.bridges[self.old.instances.seat(instance)?.program as usize].as_ref()
    }

    /// The handler that a strand's has become, if that is in a state that is still active.
    fn handler(&self, key: Key) -> Option<(u32, &Routine)> {
        let (bridge, seat) = (self.bridge_of(key.instance)?, self.new.instances.seat(key.instance)?);
        let place = bridge.routines[key.handler as usize]?;
        let routine = &bridge.new.routines[place as usize];
        let is_active =
            |state| self.new.active(bridge.new, seat).is_some_and(|it| bridge.new.states.contains(state, it));
        routine.state.is_none_or(is_active).then_some((place, routine))
    }

    fn strand(&self, key: Key, strand: &Strand) -> Option<(Key, Strand)> {
        let mut strand = strand.clone();
        for activation in &mut strand.stack {
            let bridge = self.bridges[activation.program as usize].as_ref()?;
            let place = bridge.old.routine_place(activation.cursor.at);
            let now = bridge.routines[place].filter(|_| bridge.resumable[place])?;
            let (was, now) = (&bridge.old.routines[place].code, &bridge.new.routines[now as usize].code);
            (activation.program, activation.cursor.at) =
                (bridge.to, activation.cursor.at - was.start + now.start);
        }
        if let Until::Event(event, _) = &mut strand.until {
            *event = self.event(*event)?;
        }
        Some((Key { handler: self.handler(key)?.0, ..key }, strand))
    }

    fn strands(&mut self) -> Vec<Cancelled> {
        // The branches of a fork go on, or are cancelled, together.
        let run_of = |key: Key| if key.run == 0 { key } else { key.numbered(0) };
        let carried: Vec<_> =
            self.old.strands.iter().map(|(key, it)| (run_of(key), self.strand(key, it))).collect();
        let lost: BTreeSet<Key> =
            carried.iter().filter(|(_, it)| it.is_none()).map(|&(run, _)| run).collect();
        let mut strands = self.old.strands.vacated();
        let kept = carried.into_iter().filter(|(run, _)| !lost.contains(run));
        kept.filter_map(|(_, it)| it).for_each(|(key, strand)| strands.add(key, strand));
        for (&key, fork) in self.old.strands.forks.iter().filter(|(key, _)| !lost.contains(&run_of(**key))) {
            strands
                .forks
                .extend(self.handler(key).map(|(handler, _)| (Key { handler, ..key }, fork.clone())));
        }
        self.new.strands = strands;

        let mut counts: BTreeMap<(Text, Text, bool), u64> = BTreeMap::new();
        for key in lost {
            let begins_again = |(_, routine): &(u32, &Routine)| {
                matches!(routine.trigger, Trigger::Enter | Trigger::Repeat | Trigger::Event(EventId::START))
            };
            let again = self.handler(key).filter(begins_again).map(|(place, _)| place);
            again.into_iter().for_each(|place| self.renewals.entry(key.instance).or_default().push(place));
            let Some(seat) = self.old.instances.seat(key.instance) else { continue };
            let program = &self.old.linked.programs[seat.program as usize];
            let head = &program.nodes[program.routines[key.handler as usize].node as usize];
            *counts.entry((program.path.clone(), head.key.clone(), again.is_some())).or_default() += 1;
        }
        let cancelled =
            |((path, handler, begin_again), count)| Cancelled { path, handler, count, begin_again };
        counts.into_iter().map(cancelled).collect()
    }

    fn jobs(&mut self) {
        let renewals = std::mem::take(&mut self.renewals).into_iter();
        let waiting = self.old.queue.iter().cloned().filter_map(|mut job| {
            if let Job::Event { event, .. } = &mut job {
                *event = self.event(*event)?;
            }
            Some(job)
        });
        self.new.queue =
            renewals.map(|(instance, routines)| Job::Renew(instance, routines)).chain(waiting).collect();
        let letters = self.old.letters.iter().filter_map(|(&due, letter)| {
            let (program, at, owner) = letter.sender;
            let bridge = self.bridges[program as usize].as_ref()?;
            let sender = (bridge.to, bridge.instruction(at)?, owner);
            Some((due, Letter { event: self.event(letter.event)?, sender, ..letter.clone() }))
        });
        self.new.letters = letters.collect();
    }
}
