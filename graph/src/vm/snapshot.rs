//! A machine's state as data that can be stored, hashed and checked.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Bits, Value};

use super::Machine;
use super::instances::Instances;
use super::queue::Job;
use super::timers::{Timers, Waiting};
use crate::verify::Linked;

/// All that a machine holds between two runs, waiting graphs included. Equal machines serialise to equal bytes.
#[derive(Clone, Serialize, Deserialize)]
pub struct MachineSnapshot {
    globals: Vec<Bits>,
    held_globals: Vec<Value>,
    instances: Instances,
    timers: Timers,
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
            timers: self.timers.clone(),
            queue: self.queue.clone(),
        }
    }

    /// A machine that goes on exactly as the one that the snapshot was taken of.
    pub fn restore(linked: Arc<Linked>, snapshot: MachineSnapshot) -> Result<Machine, InvalidSnapshot> {
        let MachineSnapshot { globals, held_globals, mut instances, mut timers, queue } = snapshot;
        let fits = |instances: &Instances, run: &Waiting| {
            let program = instances.seat(run.instance).map(|seat| &linked.programs[seat.program as usize]);
            let handler = program.and_then(|program| program.handlers.get(run.handler as usize));
            handler.is_some_and(|handler| (run.at as usize) < handler.code.len())
        };
        let sound = instances.reindex(&linked.programs)
            && timers.reindex(|run| fits(&instances, run))
            && [globals.len(), held_globals.len()] == [linked.globals.len(); 2]
            && queue.iter().all(
                |job| !matches!(job, Job::Event { event, .. } if event.0 as usize >= linked.listeners.len()),
            );
        if !sound {
            return Err(InvalidSnapshot);
        }
        Ok(Machine { globals, held_globals, instances, timers, queue, ..Machine::new(linked, 0) })
    }
}
