//! What a graph has to do with the rest of its game, as its bytecode shows.

use std::collections::BTreeMap;

use crate::bytecode::{Instruction, Operation, Root, Whose};
use crate::environment::{EventId, GlobalId};
use crate::interface::Interface;
use crate::program::{Program, Trigger};
use crate::verify::Linked;

/// What a graph does to something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    /// It sends an event.
    Sends,
    /// It has a handler for an event, or waits for it.
    Receives,
    /// It reads a value.
    Reads,
    /// It sets a value, or a part of one.
    Writes,
    /// It calls a function.
    Calls,
}

/// Something that several graphs can reach, by the name that they write.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shared {
    /// An event.
    Event(String),
    /// A value of the game, or a variable that one graph reaches in another.
    Variable(String),
    /// A field of a component.
    Field(String),
    /// A function that one graph calls in another.
    Function(String),
}

impl Linked {
    /// All that a program deals with, each with the steps and heads that do so, among [its nodes](Program::nodes).
    pub fn dealings(&self, program: u32) -> BTreeMap<(Shared, Verb), Vec<u32>> {
        let (program, mut found) = (&self.programs[program as usize], BTreeMap::<_, Vec<u32>>::new());
        for routine in &program.routines {
            let mut step = routine.node;
            if let Trigger::Event(event) = routine.trigger {
                found.entry((self.shared_event(event), Verb::Receives)).or_default().push(step);
            }
            for at in routine.code.start as usize..routine.code.end as usize {
                step = program.steps[at].unwrap_or(step);
                let steps = self.dealing(program, program.code[at]).map(|it| found.entry(it).or_default());
                steps
                    .filter(|steps| steps.last() != Some(&step))
                    .into_iter()
                    .for_each(|steps| steps.push(step));
            }
        }
        found
    }

    fn shared_event(&self, event: EventId) -> Shared {
        Shared::Event(self.events[event.0 as usize].name.to_string())
    }

    fn dealing(&self, program: &Program, instruction: Instruction) -> Option<(Shared, Verb)> {
        use {Instruction as I, Operation as O};
        let global = |id: GlobalId| Shared::Variable(self.globals[id.0 as usize].path.to_string());
        let field = |id| Shared::Field(self.field_name(id));
        let foreign = |of: &Whose, variable: u32| {
            let other = self.programs.get(of.program as usize)?;
            let name = &other.variables.get(variable as usize)?.name;
            Some(Shared::Variable(format!("{}.{name}", Interface::name_of(&other.path))))
        };
        Some(match instruction {
            I::GetGlobal { global: id, .. } | I::Advance3 { by: id, .. } => (global(id), Verb::Reads),
            I::SetGlobal { global: id, .. } => (global(id), Verb::Writes),
            I::GetField { field: id, .. } | I::GetOwnField { field: id, .. } => (field(id), Verb::Reads),
            I::SetField { field: id, .. } | I::SetOwnField { field: id, .. } => (field(id), Verb::Writes),
            I::Do { operation } => match &program.operations[operation.index()] {
                O::GetHeldGlobal { global: id, .. } | O::GetPersonal { global: id, .. } => {
                    (global(*id), Verb::Reads)
                }
                O::SetItem { target, .. } | O::Change { target, .. }
                    if let Root::Global(id) = target.root =>
                {
                    (global(id), Verb::Writes)
                }
                O::GetHeldField { field: id, .. } => (field(*id), Verb::Reads),
                O::SetHeldField { field: id, .. } => (field(*id), Verb::Writes),
                O::GetForeign { of, variable, .. } => (foreign(of, *variable)?, Verb::Reads),
                O::SetForeign { of, variable, .. } => (foreign(of, *variable)?, Verb::Writes),
                O::Send { event, .. } => (self.shared_event(*event), Verb::Sends),
                O::WaitFor { event } => (self.shared_event(*event), Verb::Receives),
                O::InvokeFar { program: Some(other), function, .. } => {
                    let other = self.programs.get(*other as usize)?;
                    let key = &other.nodes[other.routines.get(*function as usize)?.node as usize].key;
                    let name =
                        format!("{}.{}", Interface::name_of(&other.path), key.trim_start_matches("fn "));
                    (Shared::Function(name), Verb::Calls)
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
