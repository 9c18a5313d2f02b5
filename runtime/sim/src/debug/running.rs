//! Going forwards until there is a reason to stop, and going back by steps.

use super::history::SPACING;
use super::lookout::Errand;
use super::search::{Change, Search};
use super::ticking::{Pace, Stride};
use super::{Debugger, Moment, Side, Spot};
use crate::session::LONGEST_FRAME;
use crate::{Driver, Progress, TICKS_PER_SECOND};

/// How far to go forwards, unless a breakpoint comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// On and on.
    Continue,
    /// To the very next step of any graph, or to the end of the tick.
    Into,
    /// To the next step of this run that is not inside a further call, however long it waits first.
    Over,
    /// To the first step after this function has returned, or this run has ended.
    Out,
    /// By one instruction.
    Instruction,
    /// To the end of so many ticks, of which the one under way is the first.
    Ticks(u64),
}

/// Why a debugger stands still.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// There is nothing before this.
    Beginning,
    /// It was asked to.
    Paused,
    /// It has gone as far as it was asked to.
    Arrived,
    /// The run that was being stepped through has ended, or has been cancelled.
    RunEnded,
    /// The scenario or the replay is over.
    ScriptEnded,
    /// An expectation of the scenario has failed: the last of the session's failures.
    Failed,
    /// The next step has the breakpoint of this number.
    Breakpoint(u32),
    /// A state with a breakpoint has been entered, on the entity of this name.
    State(u32, Spot, Option<String>),
    /// The next step will fault, with this message.
    Fault(String),
    /// A breakpoint's condition has no value.
    BadCondition(u32, String),
    /// What was asked about is about to change, for the last time before the moment of asking.
    Change(Box<Change>),
    /// What was asked about has been the same since the beginning.
    Unchanged(String),
}

pub(super) enum Goal {
    Motion(Motion),
    Search(Box<Search>),
}

impl Debugger {
    /// Sets off forwards. [`work`](Debugger::work) does the going.
    pub fn go(&mut self, motion: Motion) {
        self.pause();
        if motion == Motion::Continue && !self.plays_latest() && self.is_in_past() {
            self.rewrite_future();
        }
        let side = self.side();
        let (run, depth) = (
            self.inspected(side).machine().follow(),
            self.lookouts[side as usize].next.map_or(0, |it| it.depth),
        );
        let motion =
            if run.is_none() && matches!(motion, Motion::Over | Motion::Out) { Motion::Into } else { motion };
        let (at, minds_breakpoints) = (self.at, true);
        for this in [Side::Game, Side::Controls] {
            let lookout = &mut self.lookouts[this as usize];
            let now = if this == Side::Game { at } else { lookout.asked };
            // Steps stay out of the controls graph, but lead from it into the tick.
            let steps = this == side || this == Side::Game;
            let until = match motion {
                Motion::Into if steps => Some(now.next_step()),
                Motion::Instruction if steps => Some(now.next_instruction()),
                Motion::Ticks(ticks) if this == Side::Game => {
                    Some(Moment::after(at.tick.saturating_add(ticks.max(1))))
                }
                _ => None,
            };
            let depth = match motion {
                Motion::Over => Some(depth + 1),
                Motion::Out => Some(depth),
                _ => None,
            };
            let followed = run.clone().filter(|_| this == side).zip(depth);
            let probes_all = matches!(motion, Motion::Into | Motion::Instruction);
            lookout.errand = Errand {
                until,
                minds_breakpoints,
                faults_after: Some(now),
                minds_writes: false,
                probes_all,
                followed,
            };
        }
        (self.state, self.owed) = (Ok(Goal::Motion(motion)), 0.0);
    }

    /// Stops going, or gives up a search and comes back from it.
    pub fn pause(&mut self) {
        match &self.state {
            Ok(Goal::Search(search)) => {
                self.seek(search.origin);
                self.stop(Halt::Paused);
            }
            Ok(Goal::Motion(_)) => self.stop(Halt::Paused),
            Err(_) => {}
        }
    }

    pub(super) fn stop(&mut self, halt: Halt) {
        (self.state, self.has_frames) = (Err(halt), false);
        if self.side() == Side::Game {
            self.finish_controls();
            // Each pin is to show its very last value.
            if self.lookout().has_skipped {
                self.run_again(self.at.is_between_ticks().into());
            }
        }
    }

    /// Whether it is going at the pace of the clock, as opposed to as fast as it can or not at all.
    pub fn is_playing(&self) -> bool {
        matches!(self.state, Ok(Goal::Motion(Motion::Continue | Motion::Over | Motion::Out)))
    }

    /// Whether it has played a scenario to its end, unedited, and every expectation has held.
    pub fn has_passed(&self) -> bool {
        let is_over = self.session.length().is_some_and(|length| self.at.tick >= length);
        let is_scenario = matches!(self.session.driver, Driver::Scenario(_));
        is_scenario && is_over && !self.is_edited() && self.session.failures().is_empty()
    }

    /// Lets a frame's time pass, if it [is playing](Debugger::is_playing).
    pub fn pass_time(&mut self, seconds: f64) {
        if self.is_playing() {
            let seconds = seconds.clamp(0.0, LONGEST_FRAME);
            self.owed = self.owed.min(1.0) + seconds * f64::from(TICKS_PER_SECOND);
            if !self.is_scripted() {
                self.session.frame(seconds as f32);
                self.has_frames = true;
            }
        }
    }

    /// Whether there is work to do in this frame.
    pub fn is_due(&self) -> bool {
        let is_under_way = !self.at.is_between_ticks() || self.session.controls.has_work();
        self.halt().is_none() && (!self.is_playing() || is_under_way || self.owed >= 1.0)
    }

    /// How far the present frame lies between the last tick and the next, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.is_playing() { self.owed.min(1.0) as f32 } else { 1.0 }
    }

    /// Goes on towards where it is going, by a tick at most.
    pub fn work(&mut self) {
        let motion = match &self.state {
            Ok(Goal::Motion(motion)) => *motion,
            Ok(Goal::Search(_)) => return self.search(),
            Err(_) => return,
        };
        if self.at.is_between_ticks() {
            // A frame may bring the controls work and no tick.
            let is_early = self.session.controls.has_work() && self.has_frames && self.owed < 1.0;
            if !is_early {
                self.feed_controls();
            }
            match self.run_controls() {
                Some(halt) => return self.stop(halt),
                None if is_early => return,
                None => self.owed = (self.owed - 1.0).max(0.0),
            }
        }
        let is_counted = self.has_breakpoints() || !matches!(motion, Motion::Continue | Motion::Ticks(_));
        let failures = self.session.failures().len();
        loop {
            let stride = self.stride(Pace { is_counted, is_timed: true });
            let is_over = self.session.length() == Some(self.at.tick) && self.is_playing();
            let halt = match stride {
                _ if self.session.failures().len() > failures && self.is_playing() => Some(Halt::Failed),
                Stride::Phase(_) => continue,
                Stride::Instruction => self.judge(Side::Game),
                Stride::Tick(_) => self.judge(Side::Game).or(is_over.then_some(Halt::ScriptEnded)),
            };
            match halt {
                Some(halt) => return self.stop(halt),
                None if stride != Stride::Instruction => return,
                None => {}
            }
        }
    }

    fn run_controls(&mut self) -> Option<Halt> {
        self.lookouts[Side::Controls as usize].tick = self.at.tick + 1;
        while self.session.controls.has_work() {
            let progress = self.session.controls.work(Some(&mut self.lookouts[Side::Controls as usize]));
            self.probe(Side::Controls);
            let halt = self
                .judge(Side::Controls)
                .filter(|it| progress == Progress::Suspended || *it != Halt::Arrived);
            if halt.is_some() {
                return halt;
            }
        }
        None
    }

    /// The reason to stop where a side has got to, if there is one.
    fn judge(&mut self, side: Side) -> Option<Halt> {
        if let Some((moment, halt)) = self.hit(side) {
            if side == Side::Game && moment < self.at {
                self.seek(moment);
            }
            return Some(halt);
        }
        let lookout = &self.lookouts[side as usize];
        let now = if side == Side::Game { self.at } else { lookout.asked };
        let step = lookout.next.filter(|next| next.step.is_some());
        match &lookout.errand.followed {
            _ if lookout.errand.until.is_some_and(|until| now >= until) => Some(Halt::Arrived),
            Some((run, depth)) if run.is_in_hand() => {
                step.filter(|it| it.depth < *depth && !lookout.repeats).map(|_| Halt::Arrived)
            }
            Some((run, _)) if step.is_some() || lookout.next.is_none() => {
                self.inspected(side).machine().is_over(run).then_some(Halt::RunEnded)
            }
            _ => None,
        }
    }

    /// Goes to a moment of the past or the future. No breakpoint stops it.
    pub fn goto(&mut self, target: Moment) {
        self.pause();
        // From far enough back that the first step back from there is quick too.
        let from = target.tick.saturating_sub(1);
        let is_near = from - self.history.keyframe(from).0 < SPACING;
        self.seek_from(
            if is_near && self.watching.files.is_empty() { target.tick } else { from },
            target,
            Pace::default(),
            false,
        );
        self.stop(if self.at == Moment::default() { Halt::Beginning } else { Halt::Arrived });
    }

    /// The latest tick, up to this one, that it can go to at once.
    pub fn nearest_quick_tick(&self, tick: u64) -> u64 {
        let (keyframe, _) = self.history.keyframe(tick);
        if tick - keyframe <= 2 * SPACING { tick } else { keyframe }
    }

    /// Goes back by so many steps. As on the way forwards, the end of each tick counts as one.
    pub fn back(&mut self, mut steps: u64) {
        self.pause();
        let mut target = self.at;
        if steps > 0 && (target.instruction > 0 || self.side() == Side::Controls) {
            (target.instruction, steps) = (0, steps - 1);
        }
        while steps > target.step && target.tick > 0 {
            steps -= target.step + 1;
            target = Moment { step: self.steps_after(target.tick - 1), ..Moment::after(target.tick - 1) };
        }
        target.step = target.step.saturating_sub(steps);
        self.seek(target);
        self.stop(if target == Moment::default() { Halt::Beginning } else { Halt::Arrived });
    }

    /// How many steps the tick after this one has.
    fn steps_after(&mut self, tick: u64) -> u64 {
        if self.history.steps_after(tick).is_none() {
            let end = Moment { step: u64::MAX, ..Moment::after(tick) };
            self.seek_from(tick, end, Pace { is_counted: true, ..Pace::default() }, false);
        }
        self.history.steps_after(tick).unwrap_or(0)
    }
}
