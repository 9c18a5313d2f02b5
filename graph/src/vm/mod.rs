//! The VM: instances of graphs, the queue of what they have to do, and the runs that wait.
//!
//! Everything that happens is a job in one `queue`, taken in order. A job becomes `tasks`, and those become runs of
//! handlers: one at a time through `run`, or many at once through `batch`. All state is plain data, and
//! [`Machine::run_watched`] can stop before any instruction, in the middle of a handler.

mod arithmetic;
mod batch;
mod clock;
mod containers;
mod frame;
mod inspection;
mod instances;
mod interpreter;
mod operations;
mod others;
mod queue;
mod run;
mod saved;
mod snapshot;
mod states;
mod stopwatch;
mod strands;
mod tasks;
mod trouble;
mod waiting;
mod watcher;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use wirework_ecs::{Bits, Entity, Text, Value, World};

pub(crate) use self::batch::Plan;
pub use self::batch::{Batching, Obstacle, Verdict};
use self::clock::Clock;
pub use self::clock::TICKS_PER_SECOND;
pub(crate) use self::clock::span_of;
pub(crate) use self::containers::{MAX_ITEMS, MAX_TEXT, position, seek, too_long, too_many};
use self::frame::{Frame, NOTHING};
pub(crate) use self::frame::{Registers, is_finite};
pub use self::inspection::{Awaited, Scope, Waiting};
pub use self::instances::InstanceId;
pub(crate) use self::instances::Seat;
use self::instances::{Instances, Table};
pub use self::queue::Recipient;
use self::queue::{Job, Letter};
use self::run::{Code, Run};
pub use self::saved::{Cancelled, SavedMachine};
pub use self::snapshot::{InvalidSnapshot, MachineSnapshot};
use self::stopwatch::Stopwatch;
use self::strands::{Key, Strands};
use self::tasks::{Sweep, Task};
use self::trouble::MAX_WORK;
pub(crate) use self::trouble::mistyped;
pub use self::watcher::{Cause, Followed, Gate, Happening, Next, NodeAt, Subject, Watcher};
use crate::bytecode::StateId;
use crate::environment::{EventId, Global, GlobalId};
use crate::library::{Library, Refusal};
use crate::verify::Linked;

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
    /// What a [personal](Global::personal) reading is to the graphs on an entity, unless it is what the machine has.
    fn personal(&self, _reading: GlobalId, _owner: Entity) -> Option<Value> {
        None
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
    /// The watcher has held it up. The next call goes on at the same instruction.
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
    clock: Clock,
    strands: Strands,
    /// The events that were sent to arrive later, by the game's time and then their order.
    letters: BTreeMap<(u64, u64), Letter>,
    queue: VecDeque<Job>,

    /// The job in hand: the values that its event came with, and the outermost state that each instance has entered.
    arguments: Vec<Value>,
    entered: BTreeMap<Seat, StateId>,
    /// What is left of it, in order: branches that are yet to have their first turn, the rest of the sweep in hand,
    /// what that has asked for, and all other tasks.
    turns: Vec<Key>,
    sweep: Sweep,
    afterwards: Vec<Task>,
    tasks: VecDeque<Task>,

    /// The run in hand, if it was held up; its registers, its handler's clock, and the work that it has left.
    suspended: Option<Run>,
    frame: Frame,
    is_real_time: bool,
    work_left: u32,
    /// How many instances are getting their first values in the middle of that run, and registers for them.
    preparing: usize,
    spare_frames: Vec<Frame>,
    /// Whether an inquiry is being answered, of which latches are to remember nothing.
    is_aside: bool,
    stopwatch: Option<Box<Stopwatch>>,

    batching: Batching,
    block: Option<Box<batch::Block>>,
    batched_runs: u64,
    /// The events that the host has asked to see, and those of them that have been delivered.
    observing: Vec<EventId>,
    observed: Vec<(EventId, Recipient, Vec<Value>)>,

    /// What this tick has used of its limits: jobs queued by graphs, items copied, and work by program and routine.
    queued: usize,
    copied: usize,
    work_done: Vec<Vec<u32>>,
    /// The events that ran into the limit in this tick.
    storming: Vec<EventId>,
    /// One for each node, as (program, node).
    faults: Vec<((u32, u32), Fault)>,
}

impl Machine {
    /// A machine with no instances. Each will get a random stream of its own from `seed`.
    pub fn new(linked: Arc<Linked>, seed: u64) -> Machine {
        let held = |global: &Global| {
            if global.constant || global.ty.is_plain() { NOTHING } else { global.first.clone() }
        };
        Machine {
            globals: linked.globals.iter().map(|global| global.first.to_bits().unwrap_or_default()).collect(),
            held_globals: linked.globals.iter().map(held).collect(),
            instances: Instances::new(&linked.programs, seed),
            clock: Clock::default(),
            strands: Strands::default(),
            letters: BTreeMap::new(),
            queue: VecDeque::new(),
            arguments: Vec::new(),
            entered: BTreeMap::new(),
            turns: Vec::new(),
            sweep: Sweep::default(),
            afterwards: Vec::new(),
            tasks: VecDeque::new(),
            suspended: None,
            frame: Frame::default(),
            is_real_time: false,
            work_left: MAX_WORK,
            preparing: 0,
            spare_frames: Vec::new(),
            is_aside: false,
            stopwatch: None,
            batching: Batching::default(),
            block: None,
            batched_runs: 0,
            observing: Vec::new(),
            observed: Vec::new(),
            queued: 0,
            copied: 0,
            work_done: linked.programs.iter().map(|program| vec![0; program.routines.len()]).collect(),
            storming: Vec::new(),
            faults: Vec::new(),
            linked,
        }
    }

    /// Moves time on by one tick, and renews the limits that hold for a tick.
    pub fn begin_tick(&mut self) {
        self.clock.advance();
        (self.queued, self.copied) = (0, 0);
        self.storming.clear();
        self.work_done.iter_mut().for_each(|program| program.fill(0));
    }

    /// Does everything in the queue, and all that it queues in turn.
    pub fn run<H: Host>(&mut self, library: &Library<H>, host: &mut H) {
        self.work::<H, false>(library, host, &mut 0);
    }

    /// The same, one instance at a time, for as long as a watcher lets it. A `u64` lets it take that many node steps.
    pub fn run_watched<H: Host>(
        &mut self,
        library: &Library<H>,
        host: &mut H,
        watcher: &mut dyn Watcher<H>,
    ) -> Progress {
        self.work::<H, true>(library, host, watcher)
    }

    /// The file and key of the node that a suspended machine will run next.
    pub fn next_node(&self) -> Option<(&Text, &Text)> {
        let run = self.suspended.as_ref()?;
        let program = &self.linked.programs[run.program as usize];
        Some((&program.path, &program.nodes[program.steps[run.cursor.at as usize]? as usize].key))
    }

    /// The faults since this was last called.
    pub fn take_faults(&mut self) -> Vec<Fault> {
        self.faults.drain(..).map(|(_, fault)| fault).collect()
    }

    #[cold]
    fn fault(&mut self, run: &Run, refusal: Refusal) {
        self.cancel_branches(run);
        self.note_fault((run.program, run.cursor.at.saturating_sub(1), self.owner(run.seat)), refusal);
    }

    fn note_fault(&mut self, (index, at, owner): (u32, u32, Entity), Refusal(message): Refusal) {
        let program = &self.linked.programs[index as usize];
        let (node, origin) = ((index, program.origins[at as usize]), program.origin(at));
        match self.faults.iter_mut().rfind(|(other, _)| *other == node) {
            Some((_, first)) => first.count += 1,
            None => {
                let fault = Fault {
                    path: program.path.clone(),
                    line: origin.line,
                    node: origin.key.clone(),
                    owner,
                    message,
                    count: 1,
                };
                self.faults.push((node, fault));
            }
        }
    }

    /// How many instances there are, and how many runs and branches wait.
    pub fn census(&self) -> (usize, usize) {
        (self.instances.len(), self.strands.len())
    }

    /// A global's value.
    pub fn global(&self, id: GlobalId) -> Value {
        let (index, global) = (id.0 as usize, &self.linked.globals[id.0 as usize]);
        let held = || if global.constant { &global.first } else { &self.held_globals[index] }.clone();
        Value::from_bits(&global.ty, self.globals[index]).unwrap_or_else(held)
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
        self.variable_at(self.instances.seat(instance)?, index)
    }

    /// The value of a compiled expression, which leaves the machine's state as it was. `expression` holds that one
    /// program, linked against this machine's environment.
    pub fn evaluate<H: Host>(
        &mut self,
        expression: &Linked,
        library: &Library<H>,
        host: &mut H,
    ) -> Result<Value, Refusal> {
        let (linked, program) = (self.linked.clone(), expression.programs.first().ok_or_else(mistyped)?);
        let (routine, variable) =
            program.routines.first().zip(program.variables.first()).ok_or_else(mistyped)?;
        // For the moment, it is one more graph, with one instance.
        let (seat, mut table) = (Seat { program: linked.programs.len() as u32, row: 0 }, Table::new(program));
        table.push(program, InstanceId::LAST, Entity::NONE, 0);
        self.instances.tables.push(table);
        let (code, mut run) = (
            Code { linked: &linked, library, extra: Some(expression) },
            Run::new(seat, 0, routine.code.start),
        );
        let mut frame =
            if self.suspended.is_some() { Frame::default() } else { std::mem::take(&mut self.frame) };
        (self.work_left, self.is_real_time) = (MAX_WORK, false);
        frame.clear();
        let ended = self.execute::<H, false>(&code, host, &mut run, &mut frame, &mut 0);
        if self.suspended.is_none() {
            self.frame = frame;
        }
        let value = self.instances.tables.pop().and_then(|table| table.get(0, variable));
        ended.and(value.ok_or_else(mistyped))
    }
}
