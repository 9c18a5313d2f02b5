//! Moves the game on by one stride, and to any moment.

use super::history::SPACING;
use super::lookout::Errand;
use super::profile::{NodeTimer, TickTimes};
use super::trace::Scribe;
use super::{Debugger, Moment, Side, Watching};
use crate::simulation::{DT, GRAPHS};
use crate::{Input, Progress};

/// What a stride has come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
    /// An instruction that the lookout has held up.
    Instruction,
    /// The end of a part of the tick. It is no moment, and so no place to stop.
    Phase(&'static str),
    /// The end of the tick's last part.
    Tick(&'static str),
}

/// How a tick that a stride begins is run.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// Whether its steps have to be numbered, whatever is watched.
    pub is_counted: bool,
    pub is_timed: bool,
}

impl Debugger {
    pub(super) fn stride(&mut self, pace: Pace) -> Stride {
        let Some(name) = self.session.simulation.phase_name() else {
            self.begin_tick(pace);
            return Stride::Phase("input");
        };
        let (simulation, lookout) = (&mut self.session.simulation, &mut self.lookouts[Side::Game as usize]);
        let wanted = lookout.errand.until;
        lookout.errand.until = wanted.into_iter().chain(self.history.next_assignment(self.at)).min();
        let (game, since, known) =
            (simulation.game().clone(), self.profile.now(), simulation.stage.cues.len());
        let progress = simulation.run_phase(&game, self.is_watched.then_some(lookout));
        self.profile.charge(name, since);
        lookout.errand.until = wanted;

        if progress == Progress::Suspended {
            self.at = lookout.asked;
            self.repeat_assignments();
            self.probe(Side::Game);
            return Stride::Instruction;
        }
        if let Some(scribe) = lookout.scribe.as_mut().filter(|_| ![GRAPHS, "formulas"].contains(&name)) {
            scribe.hear_system(&simulation.stage, known, Moment::after(self.at.tick + 1));
        }
        if simulation.phase_name().is_some() {
            return Stride::Phase(name);
        }
        self.end_tick();
        Stride::Tick(name)
    }

    fn begin_tick(&mut self, pace: Pace) {
        let (tick, known) = (self.at.tick, self.session.simulation.stage.cues.len());
        if let Some(game) = self.history.reloads.get(&tick) {
            self.session.simulation.adopt(game);
            self.follow_programs();
        }
        let input = self.next_input();
        if tick >= self.finished {
            self.session.before_tick();
        }
        let has_assignments = self.history.next_assignment(self.at).is_some_and(|it| it.tick == tick);
        self.is_watched = pace.is_counted || has_assignments || self.watches_game();

        let (simulation, lookout) = (&mut self.session.simulation, &mut self.lookouts[Side::Game as usize]);
        let clock = self.profile.clock.filter(|_| pace.is_timed);
        lookout.begin_tick(self.at);
        lookout.timer = clock
            .filter(|_| self.watching.times_nodes)
            .map(|it| NodeTimer::new(it, simulation.machine.linked()));
        lookout.scribe = self.watching.traces.then(Scribe::default);
        lookout.scribe.iter_mut().for_each(|it| it.hear_system(&simulation.stage, known, self.at));
        self.profile.current = clock.map(|_| TickTimes::default());
        simulation.machine.set_clock(clock);
        simulation.begin_tick(&input);
    }

    fn watches_game(&self) -> bool {
        let Watching { traces, times_nodes, .. } = self.watching;
        traces || times_nodes || self.lookouts[Side::Game as usize].probes_anything()
    }

    /// Gives the controls graph what it gets before a new tick, if it has not had that.
    pub(super) fn feed_controls(&mut self) {
        if !self.is_in_past() && !std::mem::replace(&mut self.is_fed, true) {
            if !self.session.is_scripted() && !self.has_frames {
                self.session.frame(DT);
            }
            self.session.feed_controls();
        }
    }

    fn next_input(&mut self) -> Input {
        if let Some(input) = self.recall(self.at.tick + 1) {
            return input;
        }
        self.feed_controls();
        self.finish_controls();
        let input = self.session.take_input();
        self.history.inputs.push(&input, self.session.simulation.game());
        self.is_fed = false;
        input
    }

    /// A tick's recorded input, whose view is then the one that is shown.
    fn recall(&mut self, tick: u64) -> Option<Input> {
        let session = &mut self.session;
        let input = self.history.inputs.input(tick, session.simulation.game())?;
        session.recall(&input.players);
        Some(input)
    }

    /// Has the controls graph do all that it has to, unwatched.
    pub(super) fn finish_controls(&mut self) {
        self.session.controls.work(None);
        self.lookouts[Side::Controls as usize].lose_run();
    }

    fn end_tick(&mut self) {
        let (before, lookout) = (self.at.tick, &mut self.lookouts[Side::Game as usize]);
        self.at = Moment::after(before + 1);
        self.profile.end_tick(&self.session.simulation.machine, lookout.timer.take());
        lookout.scribe.take().into_iter().for_each(|scribe| self.trace.keep(before, scribe));
        if self.is_watched {
            self.history.note_steps_after(before, lookout.passed.step);
        }
        self.session.serve();
        if self.at.tick > self.finished {
            self.finished = self.at.tick;
            self.session.after_tick();
        }
        // One that is there may lack what is watched now.
        if self.at.tick.is_multiple_of(SPACING) && !self.history.has_keyframe(self.at.tick)
            || self.history.has_keyframe(self.at.tick) && self.watches_game()
        {
            self.keep_keyframe();
        }
        self.repeat_assignments();
    }

    fn keep_keyframe(&mut self) {
        self.history.keep(&self.session.simulation, &self.lookouts[Side::Game as usize].activity);
    }

    /// Goes back to the latest keyframe that is not after a tick.
    pub(super) fn restore(&mut self, tick: u64) {
        let (tick, keyframe) = self.history.keyframe(tick);
        let lookout = &mut self.lookouts[Side::Game as usize];
        (self.session.simulation, lookout.activity) =
            (keyframe.simulation.clone(), keyframe.activity.clone());
        (self.at, self.profile.current, lookout.scribe, lookout.timer) =
            (Moment::after(tick), None, None, None);
        lookout.lose_run();
        lookout.begin_tick(self.at);
        self.follow_programs();
        self.repeat_assignments();
        self.recall(tick.max(1));
    }

    /// Goes to a moment, or to the end of its tick if that has fewer steps. Nothing is heard on the way.
    pub(super) fn seek(&mut self, target: Moment) {
        self.seek_from(target.tick, target, Pace::default(), false);
    }

    /// Comes to the present again from so many ticks before it, for all that is watched.
    pub(super) fn run_again(&mut self, ticks: u64) {
        self.seek_from(self.at.tick.saturating_sub(ticks), self.at, Pace::default(), true);
    }

    /// The same as [`Debugger::seek`], from no later than a tick. Unless `afresh`, it goes on from the present if that is on the way.
    pub(super) fn seek_from(&mut self, from: u64, target: Moment, pace: Pace, afresh: bool) {
        self.finish_controls();
        let cues = std::mem::take(&mut self.session.simulation.stage.cues);
        let is_on_the_way =
            (self.history.keyframe(from).0..=from).contains(&self.at.tick) && self.at <= target;
        if afresh || !is_on_the_way {
            self.restore(from);
        }
        while self.at < target {
            let is_last = self.at.tick + 1 >= target.tick_under_way();
            // Stepping about in a tick then costs only that tick.
            if self.at == Moment::after(target.tick)
                && self.session.simulation.phase_name().is_none()
                && !self.history.has_keyframe(target.tick)
                && !self.history.assignments.contains_key(&self.at)
            {
                self.keep_keyframe();
            }
            self.lookout().errand = Errand { until: Some(target), probes_all: is_last, ..Errand::default() };
            self.stride(Pace { is_counted: pace.is_counted || self.at.tick == target.tick, ..pace });
            self.session.simulation.stage.cues.clear();
        }
        self.session.simulation.stage.cues = cues;
    }
}
