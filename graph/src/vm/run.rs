//! Runs one handler for one instance: the inner loop, and between its stretches, the operations that steer a run.

use wirework_ecs::Entity;

use super::frame::{Caller, Cursor, Frame, Registers};
use super::interpreter::{Reach, Stop, interpret};
use super::strands::Until;
use super::trouble::{MAX_DEPTH, MAX_STACK, Trouble, absence, mistyped};
use super::{Happening, Host, Machine, Seat, Watcher};
use crate::bytecode::{Operation, Whose};
use crate::library::{Library, Refusal};
use crate::program::{Program, Trigger};
use crate::verify::Linked;

/// A handler that is running for one instance.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The instance and the handler that it belongs to.
    pub root: Seat,
    pub handler: u32,
    /// The instance whose variables, and the program whose code, the routine in hand uses.
    pub seat: Seat,
    pub program: u32,
    pub cursor: Cursor,
    /// If it is a branch: the numbers of the outermost and the innermost forks that it is in.
    pub forks: Option<[u64; 2]>,
    /// Where its handler starts, if it is of the sweep in hand and the next instance can follow it with no more ado.
    pub straight_to: Option<u32>,
}

impl Run {
    #[inline]
    pub(super) fn new(seat: Seat, handler: u32, at: u32) -> Run {
        Run {
            root: seat,
            handler,
            seat,
            program: seat.program,
            cursor: Cursor { at, ..Cursor::default() },
            forks: None,
            straight_to: None,
        }
    }
}

/// The code that runs can reach.
pub(super) struct Code<'a, H> {
    pub linked: &'a Linked,
    pub library: &'a Library<H>,
    /// An expression that is being evaluated. It comes after the game's programs.
    pub extra: Option<&'a Linked>,
}

impl<'a, H> Code<'a, H> {
    #[inline]
    pub(super) fn program(&self, index: u32) -> &'a Program {
        self.linked
            .programs
            .get(index as usize)
            .or_else(|| self.extra?.programs.first())
            .expect("a run's program is there")
    }

    #[inline]
    pub(super) fn most_held(&self) -> usize {
        self.linked.most_held.max(self.extra.map_or(0, |extra| extra.most_held))
    }
}

impl Machine {
    /// Goes on with a run, and says whether it was held up before it ended or began to wait.
    #[inline]
    pub(super) fn execute<H: Host, const WATCHED: bool>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        run: &mut Run,
        frame: &mut Frame,
        watcher: &mut dyn Watcher<H>,
    ) -> Result<bool, Refusal> {
        loop {
            let program = code.program(run.program);
            let table = self.instances.table_mut(run.seat);
            let fields = host.world_mut().fields(table.owners[run.seat.row()]);
            let mut reach = Reach {
                program,
                table,
                row: run.seat.row(),
                sweep: &mut self.sweep,
                straight_to: run.straight_to,
                globals: &mut self.globals,
                fields,
                work: &mut self.work_left,
                index: run.program,
                gate: watcher,
            };
            let stop = interpret::<WATCHED>(&mut reach, frame, &mut run.cursor);
            if reach.row != run.seat.row() {
                (run.root.row, run.seat.row) = (reach.row as u32, reach.row as u32);
            }
            match stop {
                Stop::End => {
                    self.cancel_branches(run);
                    return Ok(false);
                }
                Stop::Operation(operation) => {
                    let (operation, numbered) = (&program.operations[operation.index()], self.strands.count);
                    let goes_on = self.steer(code, host, operation, run, frame)?;
                    if WATCHED {
                        let sent = match operation {
                            Operation::Send { event, .. } => code.linked.events.get(event.0 as usize),
                            _ => None,
                        };
                        watcher.hear(
                            Happening::Acted { sent, numbers: numbered + 1..self.strands.count + 1 },
                            host,
                        );
                    }
                    if !goes_on {
                        return Ok(false);
                    }
                }
                Stop::Returned => (run.program, run.seat) = frame.afar.pop().ok_or_else(mistyped)?,
                Stop::Suspended => return Ok(true),
                Stop::Trouble(trouble) => return Err(trouble.explain(host)),
            }
        }
    }

    /// Does an operation, and says whether the run goes on.
    #[inline(never)]
    fn steer<H: Host>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        operation: &Operation,
        run: &mut Run,
        frame: &mut Frame,
    ) -> Result<bool, Refusal> {
        // An operation is work, but a fault should name the loop or the call that it is in.
        self.work_left = self.work_left.saturating_sub(1);
        let mut registers = frame.registers(run.cursor, code.most_held());
        let until = match *operation {
            Operation::InvokeFar { program, function, ref of, window, held } => {
                let seat = of.as_ref().map_or(Ok(run.seat), |of| self.other(code, host, of, &registers))?;
                let index = program.filter(|&program| (program as usize) < code.linked.programs.len());
                let index = if program.is_some() { index.ok_or_else(mistyped)? } else { run.program };
                let callee = code.program(index).routines.get(function as usize);
                let callee =
                    callee.filter(|callee| callee.trigger == Trigger::Function).ok_or_else(mistyped)?;
                let (base, held_base) =
                    (run.cursor.base + u32::from(window.0), run.cursor.held_base + u32::from(held.0));
                self.work_left = self
                    .work_left
                    .checked_sub(callee.work().into())
                    .ok_or_else(|| Trouble::TooManyCalls.into_refusal())?;
                if frame.callers.len() >= MAX_DEPTH || (base | held_base) >= MAX_STACK {
                    return Err(Trouble::TooDeep.into_refusal());
                }
                frame.callers.push(Caller { cursor: run.cursor, is_far: true });
                frame.afar.push((run.program, run.seat));
                (run.program, run.seat, run.cursor) =
                    (index, seat, Cursor { at: callee.code.start, base, held_base });
                frame.registers(run.cursor, code.most_held()).blank(callee);
                return Ok(true);
            }
            Operation::Wait { seconds } => self.alarm(seconds.map(|seconds| registers.get(seconds)))?,
            Operation::WaitFor { event } => Until::Event(event, self.instances.id(run.seat)),
            Operation::Fork { ref others } => return self.fork(code, run, frame, others).map(|()| true),
            Operation::Leave {} => return self.leave(run).map(|()| true),
            Operation::Arrive {} => return self.arrive(code, run, frame),
            _ => return self.operate(code, host, operation, run, &mut registers).map(|()| true),
        };
        self.park(code, run, frame, until).map(|_| false)
    }

    /// The instance of another graph.
    pub(super) fn find(
        &self,
        of: &Whose,
        registers: &Registers<'_>,
        host: &impl Host,
    ) -> Result<Seat, Refusal> {
        let path = &self.linked.programs.get(of.program as usize).ok_or_else(mistyped)?.path;
        let entity = of.entity.map(|entity| registers.get::<Entity>(entity));
        let found = self
            .instances
            .on(entity.unwrap_or(Entity::NONE), of.program)
            .next()
            .filter(|_| entity != Some(Entity::NONE));
        found.and_then(|id| self.instances.seat(id)).ok_or_else(|| {
            Refusal(match entity {
                None => format!(
                    "`{path}` is not on the level or the game; put the entity that it is on before its name"
                ),
                Some(entity) if host.world().contains(entity) => {
                    format!("`{}` does not have `{path}`", host.name_of(entity))
                }
                Some(entity) => format!("there is no `{path}`, as {}", absence(entity)),
            })
        })
    }
}
