//! Decides whether a handler can be batched, and what a block needs for it.
//!
//! It can if no instance's run can see what another's writes. So it may write only its own variables and its own
//! entity's fields; all else that it does is queued.

use wirework_ecs::{ComponentId, FieldId, Text};

use crate::bytecode::{Instruction, Memory, Operation, Slot};
use crate::catalog::{Catalog, Role};
use crate::environment::{Environment, EventId};
use crate::program::{Program, Routine, Trigger};

/// How deeply functions are inlined, and the most instructions and registers that they may bring a handler to.
const MAX_DEPTH: usize = 16;
const MAX_CODE: usize = 100_000;
const MAX_REGISTERS: usize = 4096;

/// Whether a handler is batched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The key of its head. For a `when`, this is about its condition.
    pub handler: Text,
    /// What prevents it, if anything.
    pub obstacle: Option<Obstacle>,
}

/// The first node that keeps a handler from being batched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Its key.
    pub node: Text,
    /// What it does, as the end of a sentence about it: `loops`.
    pub reason: &'static str,
}

/// One of the entity's own fields, which a block has a copy of.
pub(super) struct OwnField {
    pub id: FieldId,
    pub width: usize,
    /// The first of its registers. After them is one that says which lanes have written it.
    pub first: usize,
    pub is_written: bool,
}

/// A block's registers are the handler's and its functions', then copies of the columns, then those of the fields.
#[derive(Default)]
pub(crate) struct Plan {
    pub(super) first_column: usize,
    /// Each column that it uses, and whether it writes it.
    pub(super) columns: Vec<(usize, bool)>,
    pub(super) fields: Vec<OwnField>,
    pub(super) registers: usize,
}

impl Plan {
    /// `None` for a routine that never runs for many instances in a row.
    pub(crate) fn new(
        program: &Program,
        routine: &Routine,
        programs: &[Option<&Program>],
        catalog: &Catalog,
        environment: &Environment,
    ) -> Option<Result<Plan, Obstacle>> {
        if !matches!(routine.trigger, Trigger::Event(_) | Trigger::Watch)
            || routine.trigger == Trigger::Event(EventId::START)
        {
            return None;
        }
        let (plan, reads, entries) = Default::default();
        let mut planner = Planner {
            own: program,
            programs,
            catalog,
            environment,
            plan,
            reads,
            entries,
            length: 0,
            at: routine.code.start,
        };
        let planned = planner.routine(program, routine, 0).and_then(|()| planner.check_reads());
        Some(match planned {
            Ok(()) => Ok(planner.plan.laid_out(program)),
            Err(reason) => Err(Obstacle { node: program.origin(planner.at).key.clone(), reason }),
        })
    }

    fn laid_out(mut self, program: &Program) -> Plan {
        // A value may reach three words past the last register.
        self.first_column = self.registers + 4;
        self.registers = self.first_column + usize::from(program.columns);
        for field in &mut self.fields {
            field.first = self.registers;
            self.registers += field.width + 1;
        }
        self
    }

    pub(super) fn field(&self, id: FieldId) -> Option<&OwnField> {
        self.fields.iter().find(|field| field.id == id)
    }
}

impl Program {
    /// Whether each handler of an event, and each `when`, is batched. `programs` are the game's, as far as they compile.
    pub fn verdicts(
        &self,
        programs: &[Option<&Program>],
        catalog: &Catalog,
        environment: &Environment,
    ) -> Vec<Verdict> {
        let verdict = |routine: &Routine| {
            let obstacle = Plan::new(self, routine, programs, catalog, environment)?.err();
            Some(Verdict { handler: self.nodes[routine.node as usize].key.clone(), obstacle })
        };
        self.routines.iter().filter_map(verdict).collect()
    }
}

type Planned = Result<(), &'static str>;

struct Planner<'a> {
    own: &'a Program,
    programs: &'a [Option<&'a Program>],
    catalog: &'a Catalog,
    environment: &'a Environment,
    plan: Plan,
    /// The components that nodes read of any entity, each with the instruction that does.
    reads: Vec<(ComponentId, u32)>,
    /// The functions that are being inlined.
    entries: Vec<*const Routine>,
    length: usize,
    /// The last instruction of the handler's own program that has been looked at.
    at: u32,
}

impl Planner<'_> {
    fn routine(&mut self, program: &Program, routine: &Routine, base: usize) -> Planned {
        self.length += routine.code.len();
        self.plan.registers = self.plan.registers.max(base + usize::from(routine.plain.temporaries));
        if self.entries.contains(&std::ptr::from_ref(routine)) {
            return Err("calls a function from within itself");
        } else if self.entries.len() > MAX_DEPTH
            || self.length > MAX_CODE
            || self.plan.registers > MAX_REGISTERS
        {
            return Err("makes the handler too large");
        }
        self.entries.push(routine);
        for at in routine.code.clone() {
            if std::ptr::eq(program, self.own) {
                self.at = at;
            }
            self.instruction(program, at, base)?;
        }
        self.entries.pop();
        Ok(())
    }

    fn instruction(&mut self, program: &Program, at: u32, base: usize) -> Planned {
        use Instruction as I;
        let instruction = program.code[at as usize];
        let writes = matches!(instruction, I::SetVariable { .. } | I::SetOwnField { .. });
        match instruction {
            I::GetVariable { column, width, .. } | I::SetVariable { column, width, .. } => {
                let columns = column.index()..column.index() + width.index();
                if !std::ptr::eq(program, self.own) || columns.end > program.columns.into() {
                    return Err("uses the variables of another graph");
                }
                for column in columns {
                    match self.plan.columns.iter_mut().find(|(other, _)| *other == column) {
                        Some((_, is_written)) => *is_written |= writes,
                        None => self.plan.columns.push((column, writes)),
                    }
                }
            }
            I::GetOwnField { field: id, .. } | I::SetOwnField { field: id, .. } => {
                match self.plan.fields.iter_mut().find(|field| field.id == id) {
                    Some(field) => field.is_written |= writes,
                    None => {
                        let width =
                            self.environment.registry().field_info(id).map_or(0, |field| field.ty.words());
                        self.plan.fields.push(OwnField { id, width, first: 0, is_written: writes });
                    }
                }
            }
            I::SetGlobal { .. } => return Err("sets a variable that all instances share"),
            I::SetField { .. } => return Err("changes an entity other than `self`"),
            I::Pass {} => return Err("repeats or takes time"),
            I::Invoke { entry, window, .. } => {
                return self.routine(
                    program,
                    program.routine_at(entry).ok_or("has an error")?,
                    base + window.index(),
                );
            }
            I::Do { operation } => {
                return self.operation(program, &program.operations[operation.index()], base);
            }
            _ => {}
        }
        Ok(())
    }

    fn operation(&mut self, program: &Program, operation: &Operation, base: usize) -> Planned {
        use Operation as O;
        Err(match operation {
            // Held registers are shared by the lanes, so they may hold only what is the same for all.
            O::Constant { .. } | O::GetHeldGlobal { .. } | O::Receive { .. } => return Ok(()),
            O::Send { .. } | O::Destroy { .. } | O::Go { .. } | O::Fire { .. } => return Ok(()),
            O::Call { call } => {
                let node = &self.catalog.declarations()[call.node.index()];
                match node.reads {
                    _ if node.role.is_step() => "is a step that acts on the game at once",
                    _ if node.role != Role::Pure || call.memory != Memory::None(()) => "remembers something",
                    None => "reads the game at large",
                    Some(_) if call.outputs.iter().any(|output| matches!(output.slot, Slot::Held(_))) => {
                        "makes a text or a list"
                    }
                    Some(names) => {
                        let components =
                            names.split(' ').filter_map(|name| self.environment.registry().find(name));
                        self.reads.extend(components.map(|component| (component, self.at)));
                        return Ok(());
                    }
                }
            }
            &O::InvokeFar { program: other, function, of: None, window, .. } => {
                let other = other.map_or(Some(program), |other| *self.programs.get(other as usize)?);
                let callee = other.and_then(|other| Some((other, other.routines.get(function as usize)?)));
                let (other, callee) = callee
                    .filter(|(_, callee)| callee.trigger == Trigger::Function)
                    .ok_or("calls a graph that has errors")?;
                return self.routine(other, callee, base + window.index());
            }
            O::InvokeFar { .. } | O::GetForeign { .. } | O::SetForeign { .. } => {
                "uses the variables of another graph"
            }
            O::GetPersonal { .. } => "reads the input of whichever player it belongs to",
            O::Wait { .. } | O::WaitFor { .. } | O::Fork { .. } | O::Leave {} | O::Arrive {} => "waits",
            _ => "works on a text, a list, a map or a record",
        })
    }

    fn check_reads(&mut self) -> Planned {
        let is_written = |component| {
            self.plan.fields.iter().any(|field| field.is_written && field.id.component() == component)
        };
        let Some(&(_, at)) = self.reads.iter().find(|&&(component, _)| is_written(component)) else {
            return Ok(());
        };
        self.at = at;
        Err("reads, of any entity, a component that the handler changes")
    }
}
