//! A machine's state as data that can be stored, hashed and checked.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Bits, Value};

use super::Machine;
use super::clock::Clock;
use super::instances::Instances;
use super::queue::{Job, Letter};
use super::strands::{Activation, Key, Strand, Strands};
use super::trouble::MAX_STACK;
use crate::environment::EventId;
use crate::verify::Linked;

/// All that a machine holds between two runs, waiting graphs included. Equal machines serialise to equal bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct MachineSnapshot {
    globals: Vec<Bits>,
    held_globals: Vec<Value>,
    instances: Instances,
    clock: Clock,
    strands: Strands,
    letters: BTreeMap<(u64, u64), Letter>,
    queue: VecDeque<Job>,
}

/// A snapshot that is damaged, or was taken of other graphs.
#[derive(Debug, thiserror::Error)]
#[error("the state of the graphs does not fit this game")]
pub struct InvalidSnapshot;

impl Machine {
    /// The machine's state. It leaves out a suspended run, so restore only one that was taken between runs.
    pub fn snapshot(&self) -> MachineSnapshot {
        MachineSnapshot {
            globals: self.globals.clone(),
            held_globals: self.held_globals.clone(),
            instances: self.instances.clone(),
            clock: self.clock.clone(),
            strands: self.strands.clone(),
            letters: self.letters.clone(),
            queue: self.queue.clone(),
        }
    }

    /// A machine that goes on exactly as the one that the snapshot was taken of.
    pub fn restore(linked: Arc<Linked>, snapshot: MachineSnapshot) -> Result<Machine, InvalidSnapshot> {
        let MachineSnapshot { globals, held_globals, mut instances, clock, mut strands, letters, queue } =
            snapshot;
        let is_code = |program: u32, at: u32| {
            linked.programs.get(program as usize).is_some_and(|it| (at as usize) < it.code.len())
        };
        let is_event = |event: EventId| (event.0 as usize) < linked.listeners.len();
        let fits = |instances: &Instances, key: Key, strand: &Strand| {
            let program = instances.seat(key.instance).map(|seat| &linked.programs[seat.program as usize]);
            let is_sound = |Activation { program, cursor, .. }: &Activation| {
                is_code(*program, cursor.at) && (cursor.base | cursor.held_base) < MAX_STACK
            };
            program.is_some_and(|program| (key.handler as usize) < program.routines.len())
                && strand.stack.first().is_some_and(|handler| handler.instance == key.instance)
                && strand.stack.iter().all(is_sound)
        };
        let sound = instances.reindex(&linked.programs)
            && strands.reindex(|key, strand| fits(&instances, key, strand))
            && clock.is_sound()
            && [globals.len(), held_globals.len()] == [linked.globals.len(); 2]
            && letters
                .values()
                .all(|letter| is_event(letter.event) && is_code(letter.sender.0, letter.sender.1))
            && queue.iter().all(|job| !matches!(job, Job::Event { event, .. } if !is_event(*event)));
        if !sound {
            return Err(InvalidSnapshot);
        }
        Ok(Machine {
            globals,
            held_globals,
            instances,
            clock,
            strands,
            letters,
            queue,
            ..Machine::new(linked, 0)
        })
    }
}
