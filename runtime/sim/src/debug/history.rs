//! All that is kept of the past: inputs, edits and keyframes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::activity::Activity;
use super::looking::Vantage;
use super::moment::Moment;
use crate::{Game, Replay, Simulation};

/// The ticks from one keyframe to the next, near the present. With two clones, a step back then costs under 30 ticks.
pub(super) const SPACING: u64 = 20;
/// How many ticks before the present, and before the last that is recorded, keep all their keyframes.
const RECENT: u64 = 600 + SPACING;
const MOST_KEYFRAMES: usize = 128;
const FEWEST_KEYFRAMES: usize = 4;
/// The bytes that keyframes may take between them.
const BUDGET: usize = 400_000_000;
/// A keyframe takes up to this many times the bytes of its snapshot's file.
const IN_MEMORY: usize = 2;
/// Weighing a keyframe takes longer than making one, so one in this many is.
const WEIGHED_EVERY: u64 = 32;
/// How many ticks' counts of steps are remembered.
const MOST_COUNTS: usize = 10_000;

/// A play between two ticks, before any edit that was made there.
pub(super) struct Keyframe {
    pub simulation: Simulation,
    pub activity: Activity,
}

/// An assignment that was made by hand.
#[derive(Clone)]
pub(super) struct Assignment {
    pub text: String,
    pub vantage: Vantage,
}

pub(super) struct History {
    pub inputs: Replay,
    pub assignments: BTreeMap<Moment, Vec<Assignment>>,
    /// By the tick that they follow: the games that take over.
    pub reloads: BTreeMap<u64, Arc<Game>>,
    /// By the tick that they follow. The first is never dropped.
    keyframes: BTreeMap<u64, Keyframe>,
    /// By the tick before: how many steps a tick has, if that is known.
    steps: BTreeMap<u64, u64>,
    /// How many keyframes have been made, and how many fit the budget.
    made: u64,
    room: usize,
}

impl History {
    pub(super) fn new(simulation: &Simulation) -> History {
        let first = Keyframe { simulation: simulation.clone(), activity: Activity::default() };
        History {
            inputs: Replay::of(simulation),
            assignments: BTreeMap::new(),
            reloads: BTreeMap::new(),
            keyframes: BTreeMap::from([(0, first)]),
            steps: BTreeMap::new(),
            made: 0,
            room: MOST_KEYFRAMES,
        }
    }

    /// The latest keyframe that is not after a tick.
    pub(super) fn keyframe(&self, tick: u64) -> (u64, &Keyframe) {
        let (&tick, keyframe) =
            self.keyframes.range(..=tick).next_back().expect("there is one at the beginning");
        (tick, keyframe)
    }

    pub(super) fn has_keyframe(&self, tick: u64) -> bool {
        self.keyframes.contains_key(&tick)
    }

    /// Keeps a keyframe of the present, and drops those that will be missed least.
    pub(super) fn keep(&mut self, simulation: &Simulation, activity: &Activity) {
        if self.made.is_multiple_of(WEIGHED_EVERY)
            && let Ok(snapshot) = simulation.snapshot()
        {
            let bytes = postcard::experimental::serialized_size(&snapshot).unwrap_or(0) * IN_MEMORY;
            self.room = (BUDGET / bytes.max(1)).clamp(FEWEST_KEYFRAMES, MOST_KEYFRAMES);
        }
        self.made += 1;
        let (now, mut simulation) = (simulation.ticks(), simulation.clone());
        simulation.stage.cues.clear();
        self.keyframes.insert(now, Keyframe { simulation, activity: activity.clone() });
        while self.keyframes.len() > self.room {
            let ticks: Vec<u64> = self.keyframes.keys().copied().collect();
            self.keyframes.remove(&least_missed(&ticks, now, self.inputs.ticks()));
        }
    }

    pub(super) fn steps_after(&self, tick: u64) -> Option<u64> {
        self.steps.get(&tick).copied()
    }

    pub(super) fn note_steps_after(&mut self, tick: u64, steps: u64) {
        if self.steps.len() >= MOST_COUNTS {
            self.steps.clear();
        }
        self.steps.insert(tick, steps);
    }

    /// The first moment after one at which something was assigned.
    pub(super) fn next_assignment(&self, after: Moment) -> Option<Moment> {
        self.assignments.range(after.next_instruction()..).next().map(|(&moment, _)| moment)
    }

    /// Forgets all that follows from the play as it was after a moment, but for the inputs.
    pub(super) fn forget_after(&mut self, moment: Moment) {
        self.assignments.split_off(&moment.next_instruction());
        self.reloads.split_off(&moment.tick_under_way());
        self.keyframes.split_off(&(moment.tick + 1));
        self.steps.split_off(&moment.tick);
    }
}

/// The keyframe whose loss leaves the least gap for its distance from the present and from the end. So their spacing
/// grows with their age.
fn least_missed(ticks: &[u64], now: u64, end: u64) -> u64 {
    let loss = |&[before, tick, after]: &[u64; 3]| {
        let distance = if tick <= now { now - tick } else { u64::MAX }.min(end.saturating_sub(tick));
        let is_needed = tick == now || distance <= RECENT && after - before > SPACING;
        (is_needed, ((after - before) << 20) / distance.max(1), tick)
    };
    ticks.array_windows().map(loss).min().map_or(0, |(.., tick)| tick)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_keeps_its_last_ten_seconds_whole_and_thins_the_rest_by_age() {
        let (mut ticks, end) = (vec![0], 216_000);
        for now in (SPACING..=end).step_by(SPACING as usize) {
            ticks.push(now);
            if ticks.len() > MOST_KEYFRAMES {
                let dropped = least_missed(&ticks, now, now);
                ticks.retain(|&tick| tick != dropped);
            }
        }
        assert_eq!(ticks[0], 0);
        for &[before, after] in ticks.array_windows() {
            let allowed = if end - before <= 600 { SPACING } else { (end - before) / 8 };
            assert!(after - before <= allowed, "{before} to {after}");
        }
    }
}
