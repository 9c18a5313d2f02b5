//! Looking into a machine: its call stack, what waits, and the answers to inquiries.

use wirework_ecs::{Entity, Text, Value};

use super::clock::seconds_of;
use super::frame::Cursor;
use super::instances::Table;
use super::run::{Code, Run};
use super::strands::{Saved, Until};
use super::trouble::{MAX_WORK, mistyped};
use super::{Host, InstanceId, Machine, NodeAt, Seat};
use crate::bytecode::{Slot, Typed, word_text};
use crate::compile::Inquiry;
use crate::library::{Library, Refusal};
use crate::program::Program;
use crate::verify::Linked;

/// What the names in an [`Inquiry`] mean. It keeps its copy of a run's registers, and so outlasts that run.
#[derive(Clone)]
pub struct Scope {
    /// What `self` is.
    pub owner: Entity,
    /// The instance whose variables are in reach.
    pub instance: Option<InstanceId>,
    /// The program whose functions are.
    pub program: Option<u32>,
    /// The instruction that a routine of that program has got to.
    pub at: Option<u32>,
    /// The routine's place on the suspended run's stack, from the handler.
    depth: Option<usize>,
    registers: Saved,
}

impl Scope {
    /// The game's names, with an entity, or none, as `self`.
    pub fn of_entity(owner: Entity) -> Scope {
        Scope { owner, instance: None, program: None, at: None, depth: None, registers: Saved::default() }
    }

    /// What a run would have at a step, head or state of the program at a place among the game's. It is only to compile in.
    pub fn at_node(program: &Program, NodeAt { program: place, node }: NodeAt) -> Scope {
        let routine = program.routines.iter().find(|it| it.node == node && !it.trigger.is_upkeep());
        let mut code = routine.map_or(0..program.code.len() as u32, |routine| routine.code.clone());
        let at =
            code.find(|&at| program.steps[at as usize].is_some_and(|step| step == node || routine.is_some()));
        Scope { instance: Some(InstanceId::LAST), program: Some(place), at, ..Scope::of_entity(Entity::NONE) }
    }

    /// Each register's name and contents. A plain one has no type, so that is guessed from its bits.
    pub fn registers(&self) -> impl Iterator<Item = (String, Result<String, &Value>)> {
        let plain = self.registers.words.iter().enumerate();
        let held = self.registers.held.iter().enumerate();
        (plain.map(|(nth, &word)| (format!("r{nth}"), Ok(word_text(word)))))
            .chain(held.map(|(nth, value)| (format!("h{nth}"), Err(value))))
    }

    pub(crate) fn read(&self, typed: &Typed) -> Option<Value> {
        match typed.slot {
            Slot::Held(register) => self.registers.held.get(register.index()).cloned(),
            Slot::Plain(first) => {
                let word = |nth: usize| self.registers.words.get(first.index() + nth).copied().unwrap_or(0);
                Value::from_bits(&typed.ty, wirework_ecs::Bits(std::array::from_fn(word)))
            }
        }
    }
}

/// A run, or one branch of it, that waits.
pub struct Waiting {
    /// The head of its handler.
    pub head: NodeAt,
    /// The node that it waits at.
    pub node: NodeAt,
    /// The entity that its graph is on.
    pub owner: Entity,
    /// What it waits for.
    pub until: Awaited,
}

/// What a run waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Awaited {
    /// So many more seconds.
    Seconds(f32),
    /// The event of this name.
    Event(Text),
    /// The branches before it to end, or to begin to wait.
    Turn,
}

impl Machine {
    /// The programs that it runs.
    pub fn linked(&self) -> &std::sync::Arc<Linked> {
        &self.linked
    }

    /// Each instance of a program, with its entity.
    pub fn instances_of_program(&self, program: u32) -> impl Iterator<Item = (InstanceId, Entity)> {
        let table = &self.instances.tables[program as usize];
        table.ids.iter().copied().zip(table.owners.iter().copied())
    }

    /// An instance's active states, innermost first.
    pub fn active_states(&self, instance: InstanceId) -> impl Iterator<Item = NodeAt> {
        self.instances.seat(instance).into_iter().flat_map(|seat| {
            let program = &self.linked.programs[seat.program as usize];
            let active = self.active(program, seat).filter(|_| !program.states.list.is_empty());
            let node = move |state: crate::bytecode::StateId| program.states.list[state.index()].node;
            program.states.outwards(active).map(move |it| NodeAt { program: seat.program, node: node(it) })
        })
    }

    /// The names of an instance, while it lasts.
    pub fn scope_of(&self, instance: InstanceId) -> Option<Scope> {
        let seat = self.instances.seat(instance)?;
        Some(Scope {
            instance: Some(instance),
            program: Some(seat.program),
            ..Scope::of_entity(self.owner(seat))
        })
    }

    /// The routines of the suspended run, innermost first.
    pub fn call_stack(&self) -> impl Iterator<Item = Scope> {
        self.suspended.iter().flat_map(move |run| {
            let (mut place, mut afar) = ((run.program, run.seat), self.frame.afar.iter().rev());
            (0..=self.frame.callers.len()).rev().filter_map(move |depth| {
                let caller = self.frame.callers.get(depth);
                if caller.is_some_and(|caller| caller.is_far) {
                    place = *afar.next()?;
                }
                let ((program, seat), cursor) = (place, caller.map_or(run.cursor, |caller| caller.cursor));
                // A caller has got past its call already.
                let at = cursor.at - u32::from(caller.is_some());
                let routine = self.linked.programs[program as usize].routine_at(at)?;
                Some(Scope {
                    owner: self.owner(seat),
                    // A function that needs no instance runs for its caller's.
                    instance: (seat.program == program).then(|| self.instances.id(seat)),
                    program: Some(program),
                    at: Some(at),
                    depth: Some(depth),
                    registers: self.frame.copy(cursor, routine),
                })
            })
        })
    }

    /// Every run that waits, by instance.
    pub fn waiting(&self) -> impl Iterator<Item = Waiting> {
        self.strands.iter().filter_map(|(key, strand)| {
            let (seat, innermost) = (self.instances.seat(key.instance)?, strand.stack.last()?);
            let head = self.linked.programs[seat.program as usize].routines[key.handler as usize].node;
            let at = innermost.cursor.at.saturating_sub(u32::from(!matches!(strand.until, Until::Turn)));
            let node = self.linked.programs[innermost.program as usize].step_at(at);
            Some(Waiting {
                head: NodeAt { program: seat.program, node: head },
                node: NodeAt { program: innermost.program, node },
                owner: self.owner(seat),
                until: match strand.until {
                    Until::Alarm { is_real, due } => {
                        Awaited::Seconds(seconds_of(due.saturating_sub(self.clock.read(is_real))))
                    }
                    Until::Event(event, _) => {
                        Awaited::Event(self.linked.events[event.0 as usize].name.clone())
                    }
                    Until::Turn => Awaited::Turn,
                },
            })
        })
    }

    /// The value of an inquiry, in a scope like the one that it was compiled for. Unless it is an assignment, the
    /// machine goes on as if it had not been asked.
    pub fn answer<H: Host>(
        &mut self,
        inquiry: &Inquiry,
        scope: &Scope,
        library: &Library<H>,
        host: &mut H,
    ) -> Result<Value, Refusal> {
        let (linked, program) = (self.linked.clone(), &inquiry.linked.programs[0]);
        let (extra, routine) = (linked.programs.len() as u32, &program.routines[inquiry.routine]);
        let seat = match scope.instance.map(|instance| self.instances.seat(instance)) {
            Some(Some(seat)) if Some(seat.program) == scope.program => seat,
            Some(_) => return Err(Refusal("its graph is not running".to_owned())),
            None => {
                let mut table = Table::new(program);
                table.push(program, InstanceId::LAST, scope.owner, 0);
                self.instances.tables.push(table);
                Seat { program: extra, row: 0 }
            }
        };
        let code = Code { linked: &linked, library, extra: Some(&inquiry.linked) };
        let mut frame = self.spare_frames.pop().unwrap_or_default();
        frame.clear();
        frame.paste(Cursor::default(), &scope.registers, inquiry.borrowed, code.most_held());

        let before = (self.work_left, self.copied);
        (self.work_left, self.copied, self.is_aside) = (MAX_WORK, 0, true);
        let mut run = Run { program: extra, ..Run::new(seat, 0, routine.code.start) };
        let ended = self.execute::<H, false>(&code, host, &mut run, &mut frame, &mut 0);
        ((self.work_left, self.copied), self.is_aside) = (before, false);
        self.instances.tables.truncate(extra as usize);

        if let (Ok(_), true, Some(depth), Some(run)) = (&ended, inquiry.assigns, scope.depth, self.suspended)
        {
            let cursor = self.frame.callers.get(depth).map_or(run.cursor, |caller| caller.cursor);
            let changed = frame.copy(Cursor::default(), routine);
            self.frame.paste(cursor, &changed, inquiry.borrowed, code.most_held());
        }
        let value = frame.registers(Cursor::default(), code.most_held()).value(&inquiry.result);
        frame.clear();
        self.spare_frames.push(frame);
        ended.and(value.ok_or_else(mistyped))
    }
}
