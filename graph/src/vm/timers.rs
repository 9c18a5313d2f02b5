//! The runs that wait, in the order in which they will wake.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Frame, InstanceId};

/// The tick at which a run wakes, then the order in which runs began to wait.
type Alarm = (u64, u64);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub instance: InstanceId,
    pub handler: u32,
    /// The instruction to go on at.
    pub at: u32,
    pub saved: Frame,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Timers {
    pub now: u64,
    sequence: u64,
    waiting: BTreeMap<Alarm, Waiting>,
    #[serde(skip)]
    by_owner: BTreeSet<(InstanceId, u32, Alarm)>,
}

impl Timers {
    pub(super) fn len(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn add(&mut self, ticks: u64, run: Waiting) {
        let alarm = (self.now.saturating_add(ticks), self.sequence);
        self.sequence = self.sequence.wrapping_add(1);
        self.by_owner.insert((run.instance, run.handler, alarm));
        self.waiting.insert(alarm, run);
    }

    pub(super) fn take_due(&mut self) -> Option<Waiting> {
        let (alarm, run) =
            self.waiting.first_entry().filter(|first| first.key().0 <= self.now)?.remove_entry();
        self.by_owner.remove(&(run.instance, run.handler, alarm));
        Some(run)
    }

    pub(super) fn is_waiting(&self, instance: InstanceId, handler: u32) -> bool {
        self.by_owner.range(runs_of(instance, handler..=handler)).next().is_some()
    }

    pub(super) fn cancel(&mut self, instance: InstanceId, handlers: RangeInclusive<u32>) {
        for (_, _, alarm) in self.by_owner.extract_if(runs_of(instance, handlers), |_| true) {
            self.waiting.remove(&alarm);
        }
    }

    /// Rebuilds what is not stored, and says whether every run `fits` the game.
    pub(super) fn reindex(&mut self, fits: impl Fn(&Waiting) -> bool) -> bool {
        self.by_owner = self.waiting.iter().map(|(&alarm, run)| (run.instance, run.handler, alarm)).collect();
        self.now < u64::MAX / 2 && self.waiting.values().all(fits)
    }
}

fn runs_of(instance: InstanceId, handlers: RangeInclusive<u32>) -> RangeInclusive<(InstanceId, u32, Alarm)> {
    (instance, *handlers.start(), (0, 0))..=(instance, *handlers.end(), (u64::MAX, u64::MAX))
}
