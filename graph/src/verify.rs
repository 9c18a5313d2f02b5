//! Checks bytecode before it runs, and joins a game's programs into one whole.
//!
//! Verified code names nothing that is not there, and cannot repeat without counting its work. Types need no checking:
//! any bits are safe in a plain register, and held values carry their own.

use std::sync::Arc;

use wirework_ecs::{Registry, Type, Value};

use crate::bytecode::{Instruction, Operand, Operation, Part, Slot, Typed};
use crate::catalog::Catalog;
use crate::environment::{Environment, Event, EventId, Global};
use crate::model::Kind;
use crate::program::{Bank, Program, Routine, Store, Trigger};
use crate::resumable::Resumable;
use crate::vm::Plan;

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
    pub(crate) events: Vec<Event>,
    pub(crate) registry: Arc<Registry>,
    /// The game's enums and records, each with its default.
    pub(crate) types: Vec<(Type, Value)>,
    /// By event: its handlers as (program, routine), in the order in which they run.
    pub(crate) listeners: Vec<Vec<(u32, u32)>>,
    /// Likewise, the tests of every `when`.
    pub(crate) watchers: Vec<(u32, u32)>,
    /// The events that the graphs on no entity get, whoever they are sent to.
    pub(crate) overheard: Vec<EventId>,
    /// By program and routine: how to batch it, if it can be.
    pub(crate) plans: Vec<Vec<Option<Plan>>>,
    /// The most held registers that any routine has.
    pub(crate) most_held: usize,
}

impl Linked {
    /// Verifies programs against the catalog and environment that they were compiled for. They run in
    /// the order given, and are attached by their place in it.
    pub fn new(
        programs: Vec<Program>,
        catalog: &Catalog,
        environment: &Environment,
    ) -> Result<Linked, InvalidProgram> {
        let (mut listeners, mut watchers) = (vec![Vec::new(); environment.events().len()], Vec::new());
        for (program, index) in programs.iter().zip(0..) {
            let verified = Verifier { program, catalog, environment }.program();
            verified.map_err(|cause| InvalidProgram { path: program.path.to_string(), cause })?;
            for (routine, place) in program.routines.iter().zip(0..) {
                match routine.trigger {
                    Trigger::Event(event) => listeners[event.0 as usize].push((index, place)),
                    Trigger::Watch => watchers.push((index, place)),
                    _ => {}
                }
            }
        }
        let all: Vec<Option<&Program>> = programs.iter().map(Some).collect();
        let plan = |program: &Program| -> Vec<Option<Plan>> {
            program
                .routines
                .iter()
                .map(|routine| Plan::new(program, routine, &all, catalog, environment)?.ok())
                .collect()
        };
        let plans = programs.iter().map(plan).collect();
        let routines = programs.iter().flat_map(|program| &program.routines);
        let most_held = routines.map(|routine| routine.held.temporaries.into()).max().unwrap_or(0);
        Ok(Linked {
            programs,
            globals: environment.globals().to_vec(),
            events: environment.events().to_vec(),
            registry: environment.registry().clone(),
            types: environment.own_types.clone(),
            listeners,
            watchers,
            overheard: environment.overheard.clone(),
            plans,
            most_held,
        })
    }

    /// The programs, in their order.
    pub fn programs(&self) -> &[Program] {
        &self.programs
    }
}

type Verified = Result<(), &'static str>;

fn require(holds: bool, cause: &'static str) -> Verified {
    if holds { Ok(()) } else { Err(cause) }
}

/// What one program says of another is looked up as it runs, so it needs no check here.
struct Verifier<'a> {
    program: &'a Program,
    catalog: &'a Catalog,
    environment: &'a Environment,
}

impl Verifier<'_> {
    fn program(&self) -> Verified {
        let Program { variables, columns, held_columns, routines, code, origins, steps, nodes, .. } =
            self.program;
        let stored = variables.iter().all(|variable| match variable.store {
            Store::Plain(column) => {
                variable.ty.is_plain() && column.index() + variable.ty.words() <= (*columns).into()
            }
            Store::Held(column) => column.0 < *held_columns,
        });
        require(stored, "a variable has no column")?;
        let heads = routines.iter().map(|routine| &routine.node);
        let named = origins
            .iter()
            .chain(steps.iter().flatten())
            .chain(heads)
            .chain(self.program.states.list.iter().map(|state| &state.node))
            .chain(self.program.memories.iter().map(|memory| &memory.node))
            .all(|&node| (node as usize) < nodes.len());
        require(named && [origins.len(), steps.len()] == [code.len(); 2], "an instruction has no node")?;
        let end = routines
            .iter()
            .try_fold(0, |at, Routine { code, .. }| (code.start == at && code.end > at).then_some(code.end));
        require(end.is_some_and(|end| end as usize == code.len()), "its routines do not fill its code")?;
        require(self.states_nest(), "its states do not nest")?;
        require(
            self.program.resumables.iter().all(|it| self.describes_routine(it)),
            "a wait is in no routine",
        )?;
        routines.iter().try_for_each(|routine| self.routine(routine))
    }

    fn describes_routine(&self, Resumable { routine, waits, kept, .. }: &Resumable) -> bool {
        self.program.routines.get(*routine as usize).is_some_and(|routine| {
            let is_kept = |Typed { slot, ty }: &Typed| match slot {
                Slot::Plain(first) => {
                    first.0 >= routine.plain.outputs
                        && first.index() + ty.words() <= routine.plain.kept.into()
                }
                Slot::Held(register) => (routine.held.outputs..routine.held.kept).contains(&register.0),
            };
            waits.iter().all(|(_, at)| routine.code.contains(at)) && kept.iter().all(|(_, it)| is_kept(it))
        })
    }

    fn states_nest(&self) -> bool {
        let Program { states, columns, .. } = self.program;
        let mut open: Vec<u32> = Vec::new();
        let nested = states.list.iter().zip(0..).all(|(state, index)| {
            open.retain(|&outer| states.list[outer as usize].end > index);
            let outer = open.last().copied();
            open.push(index);
            state.parent.map(|parent| parent.0) == outer
                && open.len() <= Kind::MAX_STATE_NESTING
                && (index + 1
                    ..=outer.map_or(states.list.len() as u32, |outer| states.list[outer as usize].end))
                    .contains(&state.end)
                && state.latches.iter().all(|column| column.0 < *columns)
        });
        nested && (states.list.is_empty() || states.column.index() + 1 < (*columns).into())
    }

    fn routine(&self, routine: &Routine) -> Verified {
        let program = self.program;
        let code = &program.code[routine.code.start as usize..routine.code.end as usize];
        require(
            matches!(code.last(), Some(Instruction::End {} | Instruction::Return {})),
            "a routine runs off its end",
        )?;
        let in_order = |bank: Bank| [bank.outputs, bank.inputs, bank.kept, bank.temporaries].is_sorted();
        require(in_order(routine.plain) && in_order(routine.held), "a register is out of range")?;
        let event = if let Trigger::Event(event) = routine.trigger { Some(event) } else { None };
        require(
            self.is_within(routine, 0, (event, routine.state)),
            "it listens for something that is not here",
        )?;
        for (&instruction, at) in code.iter().zip(routine.code.clone()) {
            require(
                self.is_within(routine, at, instruction),
                "an operand is out of range, or a loop is not counted",
            )?;
            match instruction {
                Instruction::Invoke { entry, work, .. } => require(
                    program
                        .routine_at(entry)
                        .is_some_and(|callee| (callee.code.start, callee.work()) == (entry, work)),
                    "it calls no function",
                )?,
                Instruction::Do { operation } => {
                    self.operation(routine, at, &program.operations[operation.index()])?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn operation(&self, routine: &Routine, at: u32, operation: &Operation) -> Verified {
        require(
            self.is_within(routine, at, operation.clone()),
            "an operand is out of range, or a loop is not counted",
        )?;
        let (Operation::Call { call } | Operation::Change { call, .. }) = operation else { return Ok(()) };
        require(
            self.catalog.declarations()[call.node.index()].name == call.name,
            "it calls a node that is not here",
        )
    }

    /// A value of several words may reach past the last register or column. The VM has room for the one, and looks
    /// before it touches the other.
    fn is_within(&self, routine: &Routine, at: u32, mut operand: impl Operand) -> bool {
        let (Verifier { program, catalog, environment }, mut within) = (self, true);
        operand.visit(&mut |part| {
            within &= match part {
                Part::Reg(register) => register.0 < routine.plain.temporaries,
                Part::Held(register) => register.0 < routine.held.temporaries,
                Part::Width(width) => (1..=4).contains(&width.0),
                Part::Column(column) => column.0 < program.columns,
                Part::HeldColumn(column) => column.0 < program.held_columns,
                Part::Address(to) => {
                    routine.code.contains(&to.0)
                        && (to.0 > at || program.code[to.index()] == Instruction::Pass {})
                }
                Part::RoutineId(id) => {
                    program.routines.get(id.index()).is_some_and(|it| it.trigger == Trigger::Fired)
                }
                Part::StateId(state) => state.index() < program.states.list.len(),
                Part::OperationId(operation) => operation.index() < program.operations.len(),
                Part::NodeKind(node) => node.index() < catalog.declarations().len(),
                Part::GlobalId(global) => (global.0 as usize) < environment.globals().len(),
                Part::EventId(event) => (event.0 as usize) < environment.events().len(),
                Part::FieldId(field) => environment.registry().field_info(*field).is_some(),
            }
        });
        within
    }
}

#[cfg(test)]
mod tests {
    use wirework_ecs::World;

    use super::*;
    use crate::bytecode::{Address, Reg};

    use crate::{Library, compile, parse};

    fn refusal(damage: impl FnOnce(&mut Program)) -> Option<&'static str> {
        let mut library = Library::<World>::empty();
        crate::nodes! { library, "Tests", call;
            /// What is called.
            Pure sin(angle: f32) -> f32 { angle }
            /// What is next to it.
            Pure cos(angle: f32) -> f32 { angle }
        }
        let environment = Environment::new(Arc::new(Registry::new()));
        let graph =
            parse("on start { var x = 1.0; while x < 9 { x += sin(x) } }\nstate a {}", library.catalog())
                .unwrap();
        let mut program = compile("a.wire", &graph, library.catalog(), &environment).program.unwrap();
        damage(&mut program);
        Linked::new(vec![program], library.catalog(), &environment).err().map(|error| error.cause)
    }

    #[test]
    fn damaged_bytecode_is_refused() {
        let operand = Some("an operand is out of range, or a loop is not counted");
        assert_eq!(refusal(|_| {}), None);
        assert_eq!(refusal(|it| it.code[1] = Instruction::Owner { to: Reg(999) }), operand);
        assert_eq!(refusal(|it| it.code[1] = Instruction::Jump { to: Address(0) }), operand);
        assert_eq!(
            refusal(|it| *it.code.last_mut().unwrap() = Instruction::Pass {}),
            Some("a routine runs off its end")
        );
        assert_eq!(refusal(|it| it.routines[0].code.end -= 1), Some("its routines do not fill its code"));
        assert_eq!(refusal(|it| it.origins[0] = 999), Some("an instruction has no node"));
        assert_eq!(refusal(|it| it.routines[0].plain.kept = 999), Some("a register is out of range"));
        assert_eq!(refusal(|it| it.states.list[0].end = 2), Some("its states do not nest"));
        assert_eq!(
            refusal(|it| it.routines[0].trigger = Trigger::Event(EventId(7))),
            Some("it listens for something that is not here")
        );
        let renamed = |it: &mut Program| {
            let Operation::Call { call } = &mut it.operations[0] else {
                panic!("the first operation is the sine")
            };
            call.node.0 += 1;
        };
        assert_eq!(refusal(renamed), Some("it calls a node that is not here"));
    }
}
