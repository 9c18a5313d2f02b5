//! Running under someone's eye: a watcher is asked before each instruction, and told what happens between them.

use std::ops::Range;

use wirework_ecs::{Entity, Value};

use super::run::Run;
use super::strands::Key;
use super::{InstanceId, Machine};
use crate::environment::Event;
use crate::program::Trigger;
use crate::verify::Linked;

/// A node of one of a game's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeAt {
    /// The program's place among the game's.
    pub program: u32,
    /// The node's place among [the program's](crate::Program::nodes).
    pub node: u32,
}

/// The instruction that a machine is about to run.
#[derive(Clone, Copy, Debug)]
pub struct Next {
    /// Its program's place among the game's.
    pub program: u32,
    /// Its place in that program.
    pub at: u32,
    /// The node whose step begins with it, if one does.
    pub step: Option<u32>,
    /// How many calls of functions it is inside.
    pub depth: usize,
    /// Whom it runs for.
    pub subject: Subject,
}

/// An instance of a graph, and the entity that it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    /// The instance.
    pub instance: InstanceId,
    /// Its entity, or none.
    pub owner: Entity,
}

/// Why a handler runs.
#[derive(Clone, Copy, Debug)]
pub enum Cause<'a> {
    /// An event has come, with these values.
    Event(&'a Event, &'a [Value]),
    /// A `when` or an `every` has fired, or a state is entered or left.
    Change,
    /// It is the test of a `when`, the timer of an `every`, an action or a variable's first value.
    Upkeep,
}

/// What a machine does besides instructions.
#[derive(Clone, Debug)]
pub enum Happening<'a> {
    /// A run of the handler with this head begins.
    Began(NodeAt, Subject, Cause<'a>),
    /// A run that waited goes on. The numbers are those of its wait and of its outermost fork.
    Resumed([u64; 2]),
    /// The run in hand has called a node, or otherwise reached past its registers.
    Acted {
        /// The event that it sent, if any.
        sent: Option<&'a Event>,
        /// The numbers that it gave to waits and forks.
        numbers: Range<u64>,
    },
    /// The run in hand cannot go on, because of this node.
    Faulted(NodeAt, Subject, &'a str),
    /// The run in hand has ended, or has begun to wait.
    PutDown,
    /// A state has become active.
    Entered(NodeAt, Subject),
}

/// Decides how far a machine goes.
pub trait Gate {
    /// Whether the machine may run this instruction. If not it is suspended, and will ask again when it goes on.
    fn admits(&mut self, next: &Next) -> bool;
}

/// A gate that is also told what happens. It cannot change what the machine does.
pub trait Watcher<H>: Gate {
    /// Is told of something, with the host as that has left it.
    fn hear(&mut self, happening: Happening<'_>, host: &H);
}

/// A count of node steps, off which each is taken until none is left.
impl Gate for u64 {
    fn admits(&mut self, next: &Next) -> bool {
        self.checked_sub(next.step.is_some().into()).map(|left| *self = left).is_some()
    }
}

impl<H> Watcher<H> for u64 {
    fn hear(&mut self, _: Happening<'_>, _: &H) {}
}

/// One run of a handler, which is known again after it has waited.
#[derive(Clone, Debug)]
pub struct Followed {
    instance: InstanceId,
    /// Those of its waits and forks.
    numbers: Vec<u64>,
    is_in_hand: bool,
}

impl Followed {
    /// Has to be told of all that happens.
    pub fn hear(&mut self, happening: &Happening<'_>) {
        match happening {
            Happening::Resumed(numbers) if numbers.iter().any(|it| self.numbers.contains(it)) => {
                self.numbers.retain(|&number| number != numbers[0]);
                self.is_in_hand = true;
            }
            Happening::Acted { numbers, .. } if self.is_in_hand => self.numbers.extend(numbers.clone()),
            Happening::PutDown => self.is_in_hand = false,
            _ => {}
        }
    }

    /// Whether it is the run that the machine has in hand.
    pub fn is_in_hand(&self) -> bool {
        self.is_in_hand
    }
}

impl Machine {
    /// The run that is suspended, to follow from here.
    pub fn follow(&self) -> Option<Followed> {
        let run = self.suspended.as_ref()?;
        let numbers = run.forks.map(|[outermost, _]| outermost).into_iter().collect();
        Some(Followed { instance: self.instances.id(run.root), numbers, is_in_hand: true })
    }

    /// Whether a run has ended, or has been cancelled.
    pub fn is_over(&self, run: &Followed) -> bool {
        let mut waits = self.strands.within(Key::of_handlers(run.instance, 0..=u32::MAX));
        !run.is_in_hand
            && !waits.any(|(key, _)| [key.number, key.run].iter().any(|it| run.numbers.contains(it)))
    }

    pub(super) fn subject(&self, seat: super::Seat) -> Subject {
        Subject { instance: self.instances.id(seat), owner: self.owner(seat) }
    }

    pub(super) fn beginning<'a>(&'a self, linked: &'a Linked, run: &Run) -> Happening<'a> {
        let routine = &linked.programs[run.program as usize].routines[run.handler as usize];
        let cause = match routine.trigger {
            Trigger::Event(event) => {
                let event = &linked.events[event.0 as usize];
                Cause::Event(event, self.arguments.get(..event.outputs.len()).unwrap_or_default())
            }
            trigger if trigger.is_upkeep() => Cause::Upkeep,
            _ => Cause::Change,
        };
        Happening::Began(NodeAt { program: run.program, node: routine.node }, self.subject(run.seat), cause)
    }
}
