//! What is left of the job in hand, and finding the next run in it.
//!
//! What runs ask to have done at once, a `go` or the steps of a `when`, is done when their handler has run for all its
//! instances. So no instance can tell whether the handler was batched.

use std::ops::Range;

use super::frame::Frame;
use super::run::{Code, Run};
use super::strands::Key;
use super::trouble::MAX_WORK;
use super::{Happening, Host, InstanceId, Machine, NodeAt, Progress, Seat, Watcher};
use crate::bytecode::StateId;
use crate::library::Library;
use crate::model::Policy;
use crate::program::{Program, Routine, Trigger};
use crate::verify::Linked;

/// One routine, to be run for some rows of its table.
#[derive(Clone)]
pub(super) struct Sweep {
    pub program: u32,
    pub routine: u32,
    pub rows: Range<u32>,
    /// Instances from this one on are too new.
    pub before: InstanceId,
    /// The rows before this are not batched.
    pub singly_until: u32,
}

impl Default for Sweep {
    fn default() -> Sweep {
        Sweep { program: 0, routine: 0, rows: 0..0, before: InstanceId::LAST, singly_until: 0 }
    }
}

#[derive(Clone)]
pub(super) enum Task {
    Sweep(Sweep),
    Resume(Key),
    /// Runs the steps of a `when` or an `every`.
    Fire(Seat, u32),
    /// Enters the first state, unless `start` has gone to another.
    Begin(Seat),
    /// Enters the first state of the active one, which an edit may have given states of its own; or else begins.
    Settle(Seat),
    Go(Seat, StateId),
    Exit(Seat, StateId),
    /// Enters the next state in from the first, on the way to the second and then through each first state.
    Enter(Seat, Option<StateId>, StateId),
}

impl Task {
    pub(super) fn sweep(Seat { program, row }: Seat, routine: u32) -> Task {
        Task::Sweep(Sweep { program, routine, rows: row..row + 1, ..Sweep::default() })
    }

    /// A sweep over one instance for each of the wanted routines that are in a state, or in none.
    pub(super) fn sweeps(
        linked: &Linked,
        seat: Seat,
        state: Option<StateId>,
        wanted: impl Fn(Trigger) -> bool,
    ) -> impl DoubleEndedIterator<Item = Task> {
        let routines = linked.programs[seat.program as usize].routines.iter().enumerate();
        routines
            .filter(move |(_, routine)| routine.state == state && wanted(routine.trigger))
            .map(move |(index, _)| Task::sweep(seat, index as u32))
    }
}

impl Machine {
    pub(super) fn work<H: Host, const WATCHED: bool>(
        &mut self,
        library: &Library<H>,
        host: &mut H,
        watcher: &mut dyn Watcher<H>,
    ) -> Progress {
        let (linked, mut frame) = (self.linked.clone(), std::mem::take(&mut self.frame));
        let code = Code { linked: &linked, library, extra: None };
        self.charge(self.suspended.map(|run| run.root.program));
        while let Some(mut run) =
            self.suspended.take().or_else(|| self.next_run::<H, WATCHED>(&code, host, &mut frame, watcher))
        {
            let (program, handler) = (run.root.program as usize, run.handler as usize);
            self.is_real_time = linked.programs[program].routines[handler].manner.while_paused;
            self.work_left = MAX_WORK - self.work_done[program][handler];
            let ended = self.execute::<H, WATCHED>(&code, host, &mut run, &mut frame, watcher);
            self.work_done[program][handler] = MAX_WORK - self.work_left;
            match ended {
                Ok(false) => {}
                Ok(true) => {
                    self.suspended = Some(run);
                    break;
                }
                Err(refusal) => {
                    if WATCHED {
                        let node = code.program(run.program).step_at(run.cursor.at.saturating_sub(1));
                        let node = NodeAt { program: run.program, node };
                        watcher.hear(Happening::Faulted(node, self.subject(run.seat), &refusal.0), host);
                    }
                    self.fault(&run, refusal);
                }
            }
            if WATCHED {
                watcher.hear(Happening::PutDown, host);
            }
        }
        self.charge(None);
        frame.suspended_at = self.suspended.map(|run| run.cursor.base);
        self.frame = frame;
        if self.suspended.is_some() { Progress::Suspended } else { Progress::Done }
    }

    /// Whether a routine is to run for an instance, as far as the instance's age and state say.
    #[inline]
    pub(super) fn admits(
        &self,
        program: &Program,
        routine: &Routine,
        seat: Seat,
        before: InstanceId,
    ) -> bool {
        self.instances.id(seat) < before
            && routine.state.is_none_or(|state| self.hears_in(program, routine, seat, state))
    }

    #[inline]
    fn next_run<H: Host, const WATCHED: bool>(
        &mut self,
        code: &Code<'_, H>,
        host: &mut H,
        frame: &mut Frame,
        watcher: &mut dyn Watcher<H>,
    ) -> Option<Run> {
        loop {
            if let Some(key) = self.turns.pop() {
                let Some(run) = self.resume(code, key, frame) else { continue };
                self.charge(Some(run.root.program));
                if WATCHED {
                    watcher.hear(Happening::Resumed([key.number, key.run]), host);
                }
                return Some(run);
            }
            while !self.sweep.rows.is_empty() {
                let Sweep { program: index, routine: handler, before, singly_until, .. } = self.sweep;
                if !WATCHED && self.sweep.rows.start >= singly_until && self.batch(code, host, frame) {
                    continue;
                }
                let seat = Seat { program: index, row: self.sweep.rows.next()? };
                let program = code.program(index);
                let routine = &program.routines[handler as usize];
                if self.admits(program, routine, seat, before)
                    && (!routine.waits || self.makes_way(seat, handler, routine))
                {
                    let mut run = Run::new(seat, handler, routine.code.start);
                    run.straight_to = Some(routine.code.start)
                        .filter(|_| !WATCHED && !routine.waits && routine.state.is_none());
                    frame.clear();
                    if routine.waits {
                        frame.registers(run.cursor, code.most_held()).blank(routine);
                    }
                    if WATCHED {
                        watcher.hear(self.beginning(code.linked, &run), host);
                    }
                    return Some(run);
                }
            }
            if let Some(key) = self.next_task(code.linked, host, watcher)? {
                self.turns.push(key);
            }
        }
    }

    /// Applies a handler's policy to the runs of it that wait, and says whether another may start.
    fn makes_way(&mut self, seat: Seat, handler: u32, routine: &Routine) -> bool {
        let runs = Key::of_handlers(self.instances.id(seat), handler..=handler);
        match routine.manner.policy {
            Policy::Overlap => {}
            Policy::Ignore => return self.strands.within(runs).next().is_none(),
            Policy::Restart => self.strands.cancel(runs),
        }
        true
    }

    /// Does one task or opens one job, and gives the strand that is to go on, if any. `None` if nothing is left.
    #[inline(never)]
    fn next_task<H: Host>(
        &mut self,
        linked: &Linked,
        host: &mut H,
        watcher: &mut dyn Watcher<H>,
    ) -> Option<Option<Key>> {
        self.afterwards.drain(..).rev().for_each(|task| self.tasks.push_front(task));
        match self.tasks.pop_front() {
            Some(Task::Sweep(sweep)) => {
                self.charge(Some(sweep.program));
                self.sweep = sweep;
            }
            Some(Task::Resume(key)) => return Some(Some(key)),
            Some(Task::Fire(seat, routine)) => self.tasks.push_front(Task::sweep(seat, routine)),
            Some(Task::Begin(seat)) => self.begin_states(linked, seat),
            Some(Task::Settle(seat)) => {
                self.tasks.push_front(match self.active(&linked.programs[seat.program as usize], seat) {
                    Some(state) => Task::Enter(seat, Some(state), state),
                    None => Task::Begin(seat),
                })
            }
            Some(Task::Go(seat, to)) => self.go(linked, seat, to),
            Some(Task::Exit(seat, state)) => self.exit_state(linked, seat, state),
            Some(Task::Enter(seat, from, to)) => {
                if let Some(node) = self.enter_state(linked, seat, from, to) {
                    watcher.hear(
                        Happening::Entered(NodeAt { program: seat.program, node }, self.subject(seat)),
                        host,
                    );
                }
            }
            None => {
                let job = self.queue.pop_front()?;
                self.open(job, linked, host);
            }
        }
        Some(None)
    }
}
