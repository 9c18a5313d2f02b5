//! Checks bytecode before it runs, and joins a game's programs into one whole.
//!
//! Verified code indexes nothing out of range, and cannot loop without counting its passes. Types need
//! no checking: any bits are safe in a plain register, and held values carry their own.

use wirework_ecs::{FieldId, Registry};

use crate::bytecode::{Instruction, Slot};
use crate::catalog::Catalog;
use crate::environment::{Environment, EventId, Global, GlobalId};
use crate::program::{CallSite, Handler, Program, Store, Trigger};

/// Why bytecode was refused.
#[derive(Debug, thiserror::Error)]
#[error("the compiled graph `{path}` is damaged, or was made for another game: {cause}")]
pub struct InvalidProgram {
    path: String,
    cause: &'static str,
}

/// A game's verified programs, which any number of machines can run.
pub struct Linked {
    pub(crate) programs: Vec<Program>,
    pub(crate) globals: Vec<Global>,
    /// By event: its handlers as (program, handler), in the order in which they run.
    pub(crate) listeners: Vec<Vec<(u32, u32)>>,
}

impl Linked {
    /// Verifies programs against the catalog and environment that they were compiled for. They run in
    /// the order given, and are attached by their place in it.
    pub fn new(
        programs: Vec<Program>,
        catalog: &Catalog,
        environment: &Environment,
    ) -> Result<Linked, InvalidProgram> {
        let mut listeners = vec![Vec::new(); environment.events().len()];
        for (index, program) in programs.iter().enumerate() {
            for (place, handler) in program.handlers.iter().enumerate() {
                let bounds = Bounds::new(program, handler, catalog, environment);
                verify(program, handler, &bounds)
                    .map_err(|cause| InvalidProgram { path: program.path.to_string(), cause })?;
                if let Trigger::Event(event) = handler.trigger {
                    listeners[event.0 as usize].push((index as u32, place as u32));
                }
            }
            if !program.variables.iter().all(|variable| match variable.store {
                Store::Plain(column) => column.0 < program.columns && variable.ty.is_plain(),
                Store::Held(column) => column.0 < program.held_columns,
            }) {
                return Err(InvalidProgram {
                    path: program.path.to_string(),
                    cause: "a variable has no column",
                });
            }
        }
        Ok(Linked { programs, globals: environment.globals().to_vec(), listeners })
    }

    /// The programs, in their order.
    pub fn programs(&self) -> &[Program] {
        &self.programs
    }
}

/// How many there are of each thing that an operand can name.
pub(crate) struct Bounds<'a> {
    pub registers: usize,
    pub held_registers: usize,
    pub lanes: usize,
    pub columns: usize,
    pub held_columns: usize,
    pub code: usize,
    pub constants: usize,
    pub held_constants: usize,
    pub types: usize,
    pub calls: usize,
    pub gathers: usize,
    globals: usize,
    events: usize,
    registry: &'a Registry,
    catalog: &'a Catalog,
}

impl<'a> Bounds<'a> {
    fn new(
        program: &Program,
        handler: &Handler,
        catalog: &'a Catalog,
        environment: &'a Environment,
    ) -> Bounds<'a> {
        Bounds {
            registers: handler.registers.into(),
            held_registers: handler.held_registers.into(),
            lanes: 4,
            columns: program.columns.into(),
            held_columns: program.held_columns.into(),
            code: handler.code.len(),
            constants: program.constants.len(),
            held_constants: program.held_constants.len(),
            types: program.types.len(),
            calls: handler.calls.len(),
            gathers: handler.gathers.len(),
            globals: environment.globals().len(),
            events: environment.events().len(),
            registry: environment.registry(),
            catalog,
        }
    }
}

pub(crate) trait Operand {
    fn is_within(&self, bounds: &Bounds) -> bool;
}

macro_rules! operands {
    ($($ty:ty: |$operand:pat_param, $bounds:pat_param| $check:expr;)+) => {$(
        impl Operand for $ty {
            fn is_within(&self, $bounds: &Bounds) -> bool {
                let $operand = self;
                $check
            }
        }
    )+};
}

operands! {
    bool: |_, _| true;
    GlobalId: |id, bounds| (id.0 as usize) < bounds.globals;
    EventId: |id, bounds| (id.0 as usize) < bounds.events;
    FieldId: |&id, bounds| bounds.registry.field_info(id).is_some();
    Slot: |slot, bounds| match slot {
        Slot::Plain(register) => register.is_within(bounds),
        Slot::Held(register) => register.is_within(bounds),
    };
    CallSite: |site, bounds| {
        let declared = bounds.catalog.declarations().get(site.declaration as usize);
        let mut slots = site.inputs.iter().flatten().map(|(slot, _)| slot).chain(&site.outputs);
        declared.is_some_and(|declared| declared.name == site.name.as_str())
            && slots.all(|slot| slot.is_within(bounds))
            && site.memory.is_none_or(|column| column.is_within(bounds))
    };
}

fn verify(program: &Program, handler: &Handler, bounds: &Bounds) -> Result<(), &'static str> {
    let require = |holds: bool, cause: &'static str| if holds { Ok(()) } else { Err(cause) };
    let code = &handler.code;
    require(code.last() == Some(&Instruction::End {}), "a handler runs off its end")?;
    require(code.iter().all(|instruction| instruction.is_within(bounds)), "an operand is out of range")?;
    let counted = |(at, &(mut instruction)): (usize, &Instruction)| {
        instruction.jump_target().is_none_or(|to| to.index() > at || code[to.index()] == Instruction::Pass {})
    };
    require(code.iter().enumerate().all(counted), "a loop does not count its passes")?;
    let mapped = handler.origins.len() == code.len() && handler.steps.len() == code.len();
    let named = handler
        .origins
        .iter()
        .chain(handler.steps.iter().flatten())
        .all(|&origin| (origin as usize) < program.origins.len());
    require(mapped && named, "an instruction has no node")?;
    require(handler.calls.iter().all(|site| site.is_within(bounds)), "it calls a node that is not here")?;
    let gathered = handler.gathers.iter().flatten().all(|(register, _)| register.is_within(bounds));
    let listed = handler.arguments.iter().chain(&handler.kept).all(|slot| slot.is_within(bounds));
    require(gathered && listed, "a register is out of range")?;
    require(
        !matches!(handler.trigger, Trigger::Event(event) if !event.is_within(bounds)),
        "it listens for an event that is not here",
    )
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use wirework_ecs::World;

    use super::*;
    use crate::bytecode::{Address, Reg};
    use crate::{Library, compile, parse};

    fn refusal(damage: impl FnOnce(&mut Handler)) -> Option<&'static str> {
        let library = Library::<World>::gameplay();
        let environment = Environment::new(Arc::new(Registry::new()));
        let graph =
            parse("var x = 1.0\non start { while x < 9 { x += sqrt(x) } }", library.catalog()).unwrap();
        let mut program = compile("a.wire", &graph, library.catalog(), &environment).program.unwrap();
        damage(&mut program.handlers[1]);
        Linked::new(vec![program], library.catalog(), &environment).err().map(|error| error.cause)
    }

    #[test]
    fn damaged_bytecode_is_refused() {
        assert_eq!(refusal(|_| {}), None);
        assert_eq!(
            refusal(|h| h.code[1] = Instruction::Owner { to: Reg(h.registers) }),
            Some("an operand is out of range")
        );
        assert_eq!(
            refusal(|h| h.code[2] = Instruction::Jump { to: Address(1) }),
            Some("a loop does not count its passes")
        );
        assert_eq!(refusal(|h| h.code.truncate(2)), Some("a handler runs off its end"));
        assert_eq!(refusal(|h| h.calls[0].declaration += 1), Some("it calls a node that is not here"));
        assert_eq!(refusal(|h| h.origins[0] = 999), Some("an instruction has no node"));
        assert_eq!(refusal(|h| h.kept.push(Slot::Plain(Reg(999)))), Some("a register is out of range"));
        assert_eq!(
            refusal(|h| h.trigger = Trigger::Event(EventId(7))),
            Some("it listens for an event that is not here")
        );
    }
}
