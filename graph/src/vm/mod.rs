//! The VM: instances of graphs, the queue of what they have to do, and the runs that wait.
//!
//! Everything that happens is a job in one queue, taken in order. All state is plain data, and
//! [`Machine::run_steps`] can stop before any node, in the middle of a handler.

mod frame;
mod instances;
mod interpreter;
mod queue;
mod snapshot;
mod timers;

use std::collections::VecDeque;
use std::sync::Arc;

use wirework_ecs::{Bits, Entity, Text, Value, World};

pub(crate) use self::frame::Frame;
pub use self::instances::InstanceId;
use self::instances::Instances;
pub(crate) use self::instances::Seat;
pub use self::queue::Recipient;
use self::queue::{Job, Run, Sweep};
pub use self::snapshot::{InvalidSnapshot, MachineSnapshot};
use self::timers::Timers;
use crate::environment::{EventId, GlobalId};
use crate::library::{Library, Refusal};
use crate::program::Store;
use crate::verify::Linked;

/// How many ticks make a second of game time.
pub const TICKS_PER_SECOND: u32 = 60;

/// What the VM needs of the game that it runs in.
pub trait Host {
    /// The entities whose fields graphs read.
    fn world(&self) -> &World;
    /// The same, to write.
    fn world_mut(&mut self) -> &mut World;
    /// What text and messages call an entity.
    fn name_of(&self, entity: Entity) -> String {
        entity.to_string()
    }
}

impl Host for World {
    fn world(&self) -> &World {
        self
    }

    fn world_mut(&mut self) -> &mut World {
        self
    }
}

/// A run that could not go on. What it wrote before stays written, and the game goes on.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The graph's file.
    pub path: Text,
    /// The node's line in it.
    pub line: u32,
    /// The node's key.
    pub node: Text,
    /// The entity that the graph is on, if any.
    pub owner: Entity,
    /// What went wrong.
    pub message: String,
    /// How many runs stopped at this node. The rest describes the first.
    pub count: u64,
}

/// Whether a limited run finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// There is nothing left to do.
    Done,
    /// The steps ran out. The next call goes on at the same node.
    Suspended,
}

/// A game's running graphs.
#[derive(Clone)]
pub struct Machine {
    linked: Arc<Linked>,
    /// By global; each uses one of the two, as its type is plain or not.
    globals: Vec<Bits>,
    held_globals: Vec<Value>,
    instances: Instances,
    timers: Timers,
    queue: VecDeque<Job>,
    /// What is left of the job in hand, and the values that its event came with.
    sweeps: VecDeque<Sweep>,
    arguments: Arc<Vec<Value>>,
    /// The run that the steps ran out in, and its registers.
    suspended: Option<Run>,
    frame: Frame,
    /// What this tick has used of its limits: jobs queued by graphs, and loop passes by handler.
    queued: usize,
    passes: Vec<Vec<u32>>,
    /// The events that ran into the limit in this tick.
    storming: Vec<EventId>,
    /// One for each node, as (program, origin).
    faults: Vec<((u32, u32), Fault)>,
}

impl Machine {
    /// A machine with no instances. Each will get a random stream of its own from `seed`.
    pub fn new(linked: Arc<Linked>, seed: u64) -> Machine {
        Machine {
            globals: linked.globals.iter().map(|global| global.first.to_bits().unwrap_or_default()).collect(),
            held_globals: linked.globals.iter().map(|global| global.first.clone()).collect(),
            instances: Instances::new(&linked.programs, seed),
            timers: Timers::default(),
            queue: VecDeque::new(),
            sweeps: VecDeque::new(),
            arguments: Arc::default(),
            suspended: None,
            frame: Frame::default(),
            queued: 0,
            passes: linked.programs.iter().map(|program| vec![0; program.handlers.len()]).collect(),
            storming: Vec::new(),
            faults: Vec::new(),
            linked,
        }
    }

    /// Moves time on by one tick, and renews the limits that hold for a tick.
    pub fn begin_tick(&mut self) {
        self.timers.now += 1;
        self.queued = 0;
        self.storming.clear();
        self.passes.iter_mut().for_each(|program| program.fill(0));
    }

    /// How many ticks have begun.
    pub fn now(&self) -> u64 {
        self.timers.now
    }

    /// Does everything in the queue, and all that it queues in turn.
    pub fn run<H: Host>(&mut self, library: &Library<H>, host: &mut H) {
        self.work::<H, false>(library, host, &mut 0);
    }

    /// The same, for at most `steps` node steps, which are taken off that count.
    pub fn run_steps<H: Host>(&mut self, library: &Library<H>, host: &mut H, steps: &mut u64) -> Progress {
        self.work::<H, true>(library, host, steps)
    }

    /// The file and key of the node that a suspended machine will run next.
    pub fn next_node(&self) -> Option<(&Text, &Text)> {
        let run = self.suspended.as_ref()?;
        let program = &self.linked.programs[run.seat.program as usize];
        let origin = program.handlers[run.handler as usize].steps[run.at as usize]?;
        Some((&program.path, &program.origins[origin as usize].key))
    }

    /// The faults since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.faults.drain(..).map(|(_, fault)| fault).collect()
    }

    /// How many instances there are, and how many runs wait.
    pub fn census(&self) -> (usize, usize) {
        (self.instances.len(), self.timers.len())
    }

    /// A global's value.
    pub fn global(&self, id: GlobalId) -> Value {
        let index = id.0 as usize;
        Value::from_bits(&self.linked.globals[index].ty, self.globals[index])
            .unwrap_or_else(|| self.held_globals[index].clone())
    }

    /// Sets a global to a value of its type.
    pub fn set_global(&mut self, id: GlobalId, value: Value) {
        debug_assert!(self.linked.globals[id.0 as usize].ty.admits(&value));
        match value.to_bits() {
            Some(bits) => self.globals[id.0 as usize] = bits,
            None => self.held_globals[id.0 as usize] = value,
        }
    }

    /// The value of one of an instance's variables, by its place among its program's.
    pub fn variable(&self, instance: InstanceId, index: usize) -> Option<Value> {
        let seat = self.instances.seat(instance)?;
        let variable = self.linked.programs[seat.program as usize].variables.get(index)?;
        let table = self.instances.table(seat);
        match variable.store {
            Store::Plain(column) => Value::from_bits(&variable.ty, table.plain[column.index()][seat.row()]),
            Store::Held(column) => Some(table.held[column.index()][seat.row()].clone()),
        }
    }

    /// The value of a compiled expression, given this machine's globals. The machine does not change.
    /// `expression` holds that one program, linked against this machine's environment.
    pub fn evaluate<H: Host>(
        &self,
        expression: &Arc<Linked>,
        library: &Library<H>,
        host: &mut H,
    ) -> Result<Value, Refusal> {
        let mut scratch = Machine::new(expression.clone(), 0);
        (scratch.globals, scratch.held_globals) = (self.globals.clone(), self.held_globals.clone());
        let instance = scratch.attach(0, Entity::NONE, &[])?;
        scratch.refresh_actions(instance);
        scratch.run(library, host);
        match scratch.faults.pop() {
            Some((_, fault)) => Err(Refusal(fault.message)),
            None => {
                scratch.variable(instance, 0).ok_or_else(|| Refusal("this is not an expression".to_owned()))
            }
        }
    }
}
