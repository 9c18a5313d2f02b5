//! Where the time of the last ticks has gone. The clock is the caller's, and the game never sees it.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use wirework_ecs::Text;
use wirework_graph::debug::NodeAt;
use wirework_graph::{Linked, Machine};

use super::{Debugger, Spot};

/// What one tick took.
#[derive(Clone, Debug, Default)]
pub struct TickTimes {
    /// By part of the tick.
    pub systems: Vec<(&'static str, Duration)>,
    /// By file.
    pub graphs: Vec<(Text, Duration)>,
    /// By step, without the steps of the functions that it calls. It is empty unless nodes are [timed](super::Watching).
    pub nodes: Vec<(Spot, Duration)>,
}

/// What something has taken in a tick.
#[derive(Clone, Debug)]
pub struct Ranked<T> {
    /// The thing.
    pub what: T,
    /// On average.
    pub mean: Duration,
    /// At most.
    pub worst: Duration,
}

/// The times of the last ticks that ran forwards.
#[derive(Clone, Default)]
pub struct Profile {
    /// Oldest first.
    pub ticks: VecDeque<TickTimes>,
    pub(super) clock: Option<fn() -> Duration>,
    /// The tick under way, if it is being timed.
    pub(super) current: Option<TickTimes>,
}

fn add<T: PartialEq>(times: &mut Vec<(T, Duration)>, what: T, spent: Duration) {
    match times.iter_mut().find(|(other, _)| *other == what) {
        Some((_, total)) => *total += spent,
        None => times.push((what, spent)),
    }
}

impl Profile {
    /// How many ticks it holds.
    pub const TICKS: usize = 300;

    /// The systems, graphs or nodes that `pick` takes from each tick, slowest first.
    pub fn ranking<T: Ord + Clone>(&self, pick: impl Fn(&TickTimes) -> &[(T, Duration)]) -> Vec<Ranked<T>> {
        let mut totals: BTreeMap<&T, [Duration; 2]> = BTreeMap::new();
        for (what, spent) in self.ticks.iter().flat_map(&pick) {
            let [total, worst] = totals.entry(what).or_default();
            (*total, *worst) = (*total + *spent, *spent.max(worst));
        }
        let ticks = self.ticks.len() as u32;
        let mut ranked: Vec<_> = totals
            .into_iter()
            .map(|(it, [total, worst])| Ranked { what: it.clone(), mean: total / ticks, worst })
            .collect();
        ranked.sort_by_key(|it| std::cmp::Reverse(it.mean));
        ranked
    }

    /// The time, if the tick under way is being timed.
    pub(super) fn now(&self) -> Option<Duration> {
        self.clock.filter(|_| self.current.is_some()).map(|clock| clock())
    }

    pub(super) fn charge(&mut self, system: &'static str, since: Option<Duration>) {
        if let (Some((now, since)), Some(tick)) = (self.now().zip(since), &mut self.current) {
            add(&mut tick.systems, system, now.saturating_sub(since));
        }
    }

    pub(super) fn end_tick(&mut self, machine: &Machine, timer: Option<NodeTimer>) {
        let (Some(mut tick), linked) = (self.current.take(), machine.linked()) else { return };
        for (program, &spent) in linked.programs().iter().zip(machine.times()).filter(|(_, it)| !it.is_zero())
        {
            add(&mut tick.graphs, program.path().clone(), spent);
        }
        for (times, program) in timer.iter().flat_map(|timer| &timer.spent).zip(0..) {
            let spent = times.iter().zip(0..).filter(|(it, _)| !it.is_zero());
            tick.nodes.extend(spent.map(|(&it, node)| (Spot::of(linked, NodeAt { program, node }), it)));
        }
        if self.ticks.len() == Profile::TICKS {
            self.ticks.pop_front();
        }
        self.ticks.push_back(tick);
    }
}

/// Times the steps of one tick.
pub(super) struct NodeTimer {
    clock: fn() -> Duration,
    running: Option<(NodeAt, Duration)>,
    /// By program, and then by node.
    spent: Vec<Vec<Duration>>,
}

impl NodeTimer {
    pub(super) fn new(clock: fn() -> Duration, linked: &Linked) -> NodeTimer {
        let spent = linked.programs().iter().map(|it| vec![Duration::ZERO; it.nodes().len()]).collect();
        NodeTimer { clock, running: None, spent }
    }

    /// Charges the time from now on to a node, or to none.
    pub(super) fn charge(&mut self, node: Option<NodeAt>) {
        if self.running.map(|(running, _)| running) != node {
            let now = (self.clock)();
            if let Some((NodeAt { program, node }, since)) = self.running {
                self.spent[program as usize][node as usize] += now.saturating_sub(since);
            }
            self.running = node.map(|node| (node, now));
        }
    }
}

impl Debugger {
    /// Times the ticks from now on by a clock that never goes back, or with `None` stops.
    pub fn set_clock(&mut self, clock: Option<fn() -> Duration>) {
        self.profile.clock = clock;
    }

    /// The times so far.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Forgets them.
    pub fn clear_profile(&mut self) {
        self.profile.ticks.clear();
    }
}
