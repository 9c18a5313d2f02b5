//! A compiled graph.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Text, Type};

use crate::bytecode::{Column, HeldColumn, Instruction, Operation, StateId};
use crate::environment::EventId;
use crate::model::Manner;

/// One graph's bytecode, with its variables and the way back from each instruction to its node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub(crate) path: Text,
    pub(crate) variables: Vec<Variable>,
    pub(crate) columns: u16,
    pub(crate) held_columns: u16,
    /// The functions in file order; then what gives variables their values; then the handlers in file order.
    pub(crate) routines: Vec<Routine>,
    pub(crate) states: States,
    pub(crate) code: Vec<Instruction>,
    pub(crate) operations: Vec<Operation>,
    /// Beside each instruction: its node, and the step that begins at it if one does, as indices into `nodes`.
    pub(crate) origins: Vec<u32>,
    pub(crate) steps: Vec<Option<u32>>,
    pub(crate) nodes: Vec<Origin>,
}

impl Program {
    /// The file that it was compiled from.
    pub fn path(&self) -> &Text {
        &self.path
    }

    /// Whether it has a handler for an event, or waits for it.
    pub fn handles(&self, event: EventId) -> bool {
        self.routines.iter().any(|routine| routine.trigger == Trigger::Event(event))
            || self.operations.contains(&Operation::WaitFor { event })
    }

    /// Whether it reads `self` anywhere.
    pub fn reads_self(&self) -> bool {
        use Instruction::{GetOwnField, Owner, SetOwnField};
        self.code
            .iter()
            .any(|instruction| matches!(instruction, Owner { .. } | GetOwnField { .. } | SetOwnField { .. }))
    }

    /// Its parameters, variables and actions, in file order, and then `state` if it has states.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The name of every instruction that there is.
    pub fn all_opcodes() -> impl Iterator<Item = &'static str> {
        Instruction::NAMES.iter().chain(Operation::NAMES).copied()
    }

    /// The names of its instructions.
    pub fn opcodes(&self) -> impl Iterator<Item = &'static str> {
        self.code.iter().map(Instruction::name).chain(self.operations.iter().map(Operation::name))
    }

    /// The routine that an instruction belongs to.
    pub(crate) fn routine_at(&self, at: u32) -> Option<&Routine> {
        self.routines.get(self.routines.partition_point(|routine| routine.code.end <= at))
    }

    /// The node that an instruction came from.
    pub(crate) fn origin(&self, at: u32) -> &Origin {
        &self.nodes[self.origins[at as usize] as usize]
    }
}

/// A value that each instance of a graph keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    /// Its name in the graph.
    pub name: Text,
    /// Its type.
    pub ty: Type,
    /// Who sets it.
    pub kind: VariableKind,
    pub(crate) store: Store,
}

/// Who sets a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VariableKind {
    /// The graph's own steps.
    Variable,
    /// Those, and whoever attaches the graph.
    Parameter,
    /// Its formula, each time [`Machine::refresh_actions`](crate::Machine::refresh_actions) asks.
    Action,
    /// `go`: it is the innermost state that is active.
    State,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Store {
    /// The first of a column for each word.
    Plain(Column),
    Held(HeldColumn),
}

/// What makes a routine run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Function,
    /// A new instance needs this variable's first value.
    FirstValue(u32),
    Action,
    Event(EventId),
    /// The test of a `when`, once a tick.
    Watch,
    /// The timer of an `every`, as its graph starts or its state is entered.
    Repeat,
    /// The steps of either.
    Fired,
    Enter,
    Exit,
}

/// A function or a handler.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Routine {
    pub trigger: Trigger,
    pub manner: Manner,
    /// The state that must be active.
    pub state: Option<StateId>,
    /// Its head, as an index into the program's nodes.
    pub node: u32,
    pub code: Range<u32>,
    pub waits: bool,
    pub plain: Bank,
    pub held: Bank,
}

impl Routine {
    /// The work that a call of it counts as, so that a loop over a long function is stopped as soon as any other.
    pub(crate) fn work(&self) -> u16 {
        u16::try_from(1 + self.code.len() / 16).unwrap_or(u16::MAX)
    }
}

/// Where each kind of a routine's registers ends. They come in this order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bank {
    pub outputs: u16,
    pub inputs: u16,
    /// Those that outlive their step. With the inputs, they are all that a waiting run saves.
    pub kept: u16,
    pub temporaries: u16,
}

/// A graph's states, each before those that are in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct States {
    pub list: Vec<State>,
    /// The innermost state that is active, and in the next column that plus one, which is zero while there is none.
    pub column: Column,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub parent: Option<StateId>,
    /// The first state after it that is not in it.
    pub end: u32,
    /// Where its `when`s remember their conditions.
    pub latches: Vec<Column>,
}

impl States {
    /// Whether `inner` is `outer`, or is in it.
    #[inline]
    pub(crate) fn contains(&self, outer: StateId, inner: StateId) -> bool {
        (outer.0..self.list[outer.index()].end).contains(&inner.0)
    }

    /// A state, and then those around it.
    pub(crate) fn outwards(&self, from: Option<StateId>) -> impl Iterator<Item = StateId> {
        std::iter::successors(from, |state| self.list[state.index()].parent)
    }
}

/// A node, as a fault names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub key: Text,
    pub line: u32,
}
