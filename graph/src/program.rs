//! A compiled graph.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Bits, Text, Type, Value};

use crate::bytecode::{Column, Held, HeldColumn, Instruction, Slot};
use crate::environment::EventId;
use crate::model::Policy;

/// One graph's bytecode, with its variables and the way back from each instruction to its node.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub(crate) path: Text,
    pub(crate) variables: Vec<Variable>,
    pub(crate) columns: u16,
    pub(crate) held_columns: u16,
    /// In file order, those that give variables their values first.
    pub(crate) handlers: Vec<Handler>,
    pub(crate) constants: Vec<Bits>,
    pub(crate) held_constants: Vec<Value>,
    pub(crate) types: Vec<Type>,
    pub(crate) origins: Vec<Origin>,
}

impl Program {
    /// The file that it was compiled from.
    pub fn path(&self) -> &Text {
        &self.path
    }

    /// Whether it has a handler for an event.
    pub fn handles(&self, event: EventId) -> bool {
        self.handlers.iter().any(|handler| handler.trigger == Trigger::Event(event))
    }

    /// Whether it reads `self` anywhere.
    pub fn reads_self(&self) -> bool {
        self.handlers
            .iter()
            .flat_map(|handler| &handler.code)
            .any(|instruction| matches!(instruction, Instruction::Owner { .. }))
    }

    /// Its parameters, variables and actions, in file order.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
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
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Store {
    Plain(Column),
    Held(HeldColumn),
}

/// What makes a handler run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Event(EventId),
    /// A new instance needs this variable's first value.
    FirstValue(u32),
    Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Handler {
    pub trigger: Trigger,
    pub policy: Policy,
    pub registers: u16,
    pub held_registers: u16,
    /// Where each of the event's values goes.
    pub arguments: Vec<Slot>,
    /// The registers that outlive their step, and so are all that a waiting run saves.
    pub kept: Vec<Slot>,
    pub code: Vec<Instruction>,
    /// Beside each instruction: its node, as an index into the program's origins.
    pub origins: Vec<u32>,
    /// Beside each instruction: the step that begins at it, if one does.
    pub steps: Vec<Option<u32>>,
    pub calls: Vec<CallSite>,
    pub gathers: Vec<Vec<(Held, Type)>>,
}

/// The operands of one call of a library node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CallSite {
    /// The declaration's place in the catalog, and its name, by which linking checks that place.
    pub declaration: u32,
    pub name: Text,
    pub inputs: Vec<Option<(Slot, Type)>>,
    pub outputs: Vec<Slot>,
    pub memory: Option<Column>,
}

/// A node, as a fault names it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub key: Text,
    pub line: u32,
}
