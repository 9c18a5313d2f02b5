//! Putting a run aside and taking it up again, and the branches of `race` and `all`.

use super::Machine;
use super::clock::span_of;
use super::frame::{Caller, Cursor, Frame};
use super::run::{Code, Run};
use super::strands::{Activation, Fork, Key, Saved, Strand, Until};
use super::trouble::mistyped;
use crate::bytecode::Address;
use crate::library::Refusal;

/// How many runs, branches and sends may wait at once.
pub(super) const MAX_WAITING: usize = 1_000_000;

impl Machine {
    /// A wait lasts the nearest whole number of ticks, and at least until the next.
    pub(super) fn alarm(&self, seconds: Option<f32>) -> Result<Until, Refusal> {
        if seconds.is_some_and(|seconds| !seconds.is_finite()) {
            return Err(Refusal("the input `seconds` is not a finite number".to_owned()));
        }
        Ok(Until::Alarm {
            is_real: self.is_real_time,
            due: self.clock().saturating_add(seconds.map_or(0, span_of).max(1)),
        })
    }

    pub(super) fn check_room(&self, more: usize) -> Result<(), Refusal> {
        if self.strands.len() + self.letters.len() + more > MAX_WAITING {
            return Err(Refusal(format!(
                "{MAX_WAITING} runs are waiting already; `ignore_while_running` keeps a handler to one"
            )));
        }
        Ok(())
    }

    fn key(&self, run: &Run, number: u64) -> Key {
        Key {
            instance: self.instances.id(run.root),
            handler: run.handler,
            run: run.forks.map_or(0, |[outermost, _]| outermost),
            number,
        }
    }

    /// Saves every routine that is under way, and hands their registers on to the other branches.
    fn save_stack<H>(
        &mut self,
        code: &Code<'_, H>,
        run: &Run,
        frame: &mut Frame,
    ) -> Result<Vec<Activation>, Refusal> {
        let (mut stack, mut place, mut afar) =
            (std::mem::take(&mut frame.spare), (run.program, run.seat), frame.afar.len());
        let mut spare = stack.drain(..).next_back().map(|it| it.saved);
        for depth in (0..=frame.callers.len()).rev() {
            let Caller { cursor, is_far } =
                frame.callers.get(depth).copied().unwrap_or(Caller { cursor: run.cursor, is_far: false });
            if is_far {
                afar -= 1;
                place = frame.afar[afar];
            }
            let (program, seat) = place;
            let routine = code.program(program).routine_at(cursor.at).ok_or_else(mistyped)?;
            let registers = frame.registers(cursor, code.most_held());
            let mut saved = spare.take().unwrap_or_default();
            registers.words[routine.plain.outputs.into()..routine.plain.kept.into()]
                .clone_into(&mut saved.words);
            registers.held[routine.held.outputs.into()..routine.held.kept.into()].clone_into(&mut saved.held);
            self.spend_on(saved.words.len() + saved.held.len() + 8 * usize::from(depth > 0))?;
            stack.push(Activation { program, instance: self.instances.id(seat), cursor, saved });
        }
        stack.reverse();
        let mut next = run.forks.map(|[_, innermost]| innermost);
        while let Some(fork) =
            next.map(|number| self.key(run, number)).and_then(|key| self.strands.forks.get_mut(&key))
        {
            fork.shared = stack.get(fork.depth as usize).ok_or_else(mistyped)?.saved.clone();
            next = fork.outer;
        }
        Ok(stack)
    }

    pub(super) fn park<H>(
        &mut self,
        code: &Code<'_, H>,
        run: &Run,
        frame: &mut Frame,
        until: Until,
    ) -> Result<Key, Refusal> {
        self.check_room(1)?;
        let (stack, number) = (self.save_stack(code, run, frame)?, self.strands.next_number());
        let key = self.key(run, number);
        self.strands.add(key, Strand { stack, fork: run.forks.map(|[_, innermost]| innermost), until });
        Ok(key)
    }

    /// Takes a strand up again, unless it has been cancelled.
    pub(super) fn resume<H>(&mut self, code: &Code<'_, H>, key: Key, frame: &mut Frame) -> Option<Run> {
        let (Strand { mut stack, fork, .. }, root) =
            (self.strands.take(key)?, self.instances.seat(key.instance)?);
        for (_, fork) in self.strands.outwards(key, fork) {
            stack.get_mut(fork.depth as usize)?.saved.clone_from(&fork.shared);
        }
        let mut run =
            Run { forks: fork.map(|innermost| [key.run, innermost]), ..Run::new(root, key.handler, 0) };
        frame.clear();
        for (depth, &mut Activation { program, instance, cursor, ref mut saved }) in
            stack.iter_mut().enumerate()
        {
            let Some(seat) =
                (instance == key.instance).then_some(root).or_else(|| self.instances.seat(instance))
            else {
                self.fault(
                    &run,
                    Refusal(
                        "this function's graph was removed, or its entity destroyed, while it waited"
                            .to_owned(),
                    ),
                );
                return None;
            };
            if depth > 0 {
                frame.callers.push(Caller { cursor: run.cursor, is_far: true });
                frame.afar.push((run.program, run.seat));
            }
            (run.program, run.seat, run.cursor) = (program, seat, cursor);
            let (routine, registers) =
                (code.program(program).routine_at(cursor.at)?, frame.registers(cursor, code.most_held()));
            registers.words[routine.plain.outputs.into()..]
                .iter_mut()
                .zip(&saved.words)
                .for_each(|(to, &word)| *to = word);
            registers.held[routine.held.outputs.into()..]
                .iter_mut()
                .zip(saved.held.drain(..))
                .for_each(|(to, value)| *to = value);
        }
        frame.spare = stack;
        Some(run)
    }

    pub(super) fn fork<H>(
        &mut self,
        code: &Code<'_, H>,
        run: &mut Run,
        frame: &mut Frame,
        others: &[Address],
    ) -> Result<(), Refusal> {
        self.check_room(others.len())?;
        let (number, outer) = (self.strands.next_number(), run.forks.map(|[_, innermost]| innermost));
        run.forks = Some([run.forks.map_or(number, |[outermost, _]| outermost), number]);
        let fork = Fork {
            outer,
            depth: frame.callers.len() as u32,
            left: others.len() as u32 + 1,
            shared: Saved::default(),
        };
        self.strands.forks.insert(self.key(run, number), fork);
        // The last is readied first, as turns are taken from the top.
        for start in others.iter().rev() {
            self.spend_on(64)?;
            let key = self.park(
                code,
                &Run { cursor: Cursor { at: start.0, ..run.cursor }, ..*run },
                frame,
                Until::Turn,
            )?;
            self.turns.push(key);
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, run: &mut Run) -> Result<(), Refusal> {
        let [outermost, left] = run.forks.ok_or_else(mistyped)?;
        let (key, strands) = (self.key(run, left), &self.strands);
        let is_inside = |fork: Option<u64>| strands.outwards(key, fork).any(|(number, _)| number == left);
        let later = key..=*key.of_run().end();
        let branches: Vec<Key> =
            strands.within(later.clone()).filter(|&(_, fork)| is_inside(fork)).map(|(key, _)| key).collect();
        let forks: Vec<Key> = strands
            .forks
            .range(later.clone())
            .map(|(&key, _)| key)
            .filter(|key| is_inside(Some(key.number)))
            .collect();
        let (looked, outer) =
            (strands.within(later).count(), strands.forks.get(&key).ok_or_else(mistyped)?.outer);
        branches.into_iter().for_each(|key| _ = self.strands.take(key));
        forks.into_iter().for_each(|key| _ = self.strands.forks.remove(&key));
        run.forks = outer.map(|outer| [outermost, outer]);
        self.spend_on(64 * looked)
    }

    /// Says whether this branch is the last, and so goes on.
    pub(super) fn arrive<H>(
        &mut self,
        code: &Code<'_, H>,
        run: &mut Run,
        frame: &mut Frame,
    ) -> Result<bool, Refusal> {
        let key = self.key(run, run.forks.ok_or_else(mistyped)?[1]);
        let fork = self.strands.forks.get_mut(&key).ok_or_else(mistyped)?;
        fork.left = fork.left.saturating_sub(1);
        if fork.left == 0 {
            self.leave(run).map(|()| true)
        } else {
            self.save_stack(code, run, frame).map(|_| false)
        }
    }

    /// Cancels the rest of a run that has ended in one of its branches.
    #[inline]
    pub(super) fn cancel_branches(&mut self, run: &Run) {
        if run.forks.is_some() {
            self.strands.cancel(self.key(run, 0).of_run());
        }
    }
}
