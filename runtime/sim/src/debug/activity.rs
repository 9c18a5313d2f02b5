//! What each node has been doing: how often it has run, and what was last on its wires.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::{Text, Type, Value};
use wirework_graph::Linked;
use wirework_graph::debug::NodeAt;
use wirework_graph::model::Graph;

use super::{Debugger, Side};

/// How many instances, and how many waiting runs, are looked through for one graph.
const MOST_LOOKED_AT: usize = 20_000;

#[derive(Clone, Copy, Default)]
struct Count {
    runs: u64,
    /// The ticks of its last run and of its last probe.
    ran: u64,
    probed: u64,
    /// The node that ran before it.
    from: Option<u32>,
}

/// By a node's key and output: the value, and the tick in which it was seen.
type Pins = BTreeMap<(Text, Text), (Value, Type, u64)>;

/// It is part of each keyframe, so that it goes back with the game.
#[derive(Clone, Default)]
pub(super) struct Activity {
    /// The programs that it is of, once anything has happened.
    linked: Option<Arc<Linked>>,
    /// By program, and then by node.
    counts: Vec<Vec<Count>>,
    pins: Vec<Arc<Pins>>,
}

impl Activity {
    fn of(&mut self, linked: &Arc<Linked>, NodeAt { program, node }: NodeAt) -> &mut Count {
        if self.linked.is_none() {
            self.counts =
                linked.programs().iter().map(|it| vec![Count::default(); it.nodes().len()]).collect();
            (self.pins, self.linked) = (vec![Arc::default(); self.counts.len()], Some(linked.clone()));
        }
        &mut self.counts[program as usize][node as usize]
    }

    pub(super) fn count(&mut self, linked: &Arc<Linked>, node: NodeAt, from: Option<u32>, tick: u64) {
        let count = self.of(linked, node);
        (count.runs, count.ran, count.from) = (count.runs + 1, tick, from);
    }

    pub(super) fn is_first_probe(&mut self, linked: &Arc<Linked>, node: NodeAt, tick: u64) -> bool {
        std::mem::replace(&mut self.of(linked, node).probed, tick) != tick
    }

    /// Carries the counts over to edited programs. The values may be of other nodes now, and are dropped.
    pub(super) fn follow(&mut self, linked: &Arc<Linked>) {
        let Some(before) = self.linked.take_if(|before| !Arc::ptr_eq(before, linked)) else { return };
        let counts = std::mem::take(self).counts;
        for (program, place) in linked.programs().iter().zip(0..) {
            let old = before.programs().iter().zip(&counts).find(|(old, _)| old.path() == program.path());
            let Some(((old, counts), now)) = old.zip(program.source()) else { continue };
            let renamed = old.source().map(|old| now.keys_since(old)).unwrap_or_default();
            let kept = old
                .nodes()
                .iter()
                .zip(counts)
                .filter_map(|(node, it)| Some((&**renamed.get(&*node.key)?, it)));
            let kept: BTreeMap<&str, &Count> = kept.collect();
            for (origin, node) in program.nodes().iter().zip(0..) {
                if let Some(&&count) = kept.get(&*origin.key) {
                    *self.of(linked, NodeAt { program: place, node }) = Count { from: None, ..count };
                }
            }
        }
    }
}

/// How often a node has run.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    /// In all, while the debugger has been watching.
    pub runs: u64,
    /// How many ticks ago it last did.
    pub age: u64,
    /// The key of the node that ran before it then.
    pub from: Option<Text>,
}

/// What is going on in one graph, by its nodes' keys.
pub struct Liveness {
    /// The graph as it is being played, which those keys are of.
    pub graph: Arc<Graph>,
    /// The steps and heads that have run, and the states that have been entered.
    pub tallies: BTreeMap<Text, Tally>,
    /// By node and output: its last value, and how many ticks ago that was.
    pub pins: BTreeMap<(Text, Text), (String, u64)>,
    /// How many instances each active state has, and how many runs wait at each step.
    pub present: BTreeMap<Text, usize>,
}

impl Debugger {
    /// What is going on in a graph's file, for the entity that is [watched](super::Watching) or else for all.
    pub fn liveness(&self, file: &str) -> Option<Liveness> {
        let find = |side: Side| {
            let programs = self.guides[side as usize].linked.programs().iter().zip(0..);
            programs
                .into_iter()
                .find(|(it, _)| **it.path() == *file)
                .map(|(program, place)| (side, program, place))
        };
        let (side, program, place) = find(Side::Game).or_else(|| find(Side::Controls))?;
        let (inspected, activity) = (self.inspected(side), &self.lookouts[side as usize].activity);
        let (key, now) = (|node: u32| program.nodes()[node as usize].key.clone(), self.at.tick_under_way());

        let counts = activity.counts.get(place as usize).into_iter().flatten().zip(0..);
        let tally =
            |it: &Count| Tally { runs: it.runs, age: now.saturating_sub(it.ran), from: it.from.map(key) };
        let pins = activity.pins.get(place as usize).into_iter().flat_map(|pins| pins.iter());
        let pins = pins.map(|(pin, (value, ty, tick))| {
            (pin.clone(), (inspected.show(value, ty), now.saturating_sub(*tick)))
        });

        let (machine, mut present) = (inspected.machine(), BTreeMap::new());
        let is_shown =
            |owner| side == Side::Controls || self.watching.entity.is_none_or(|only| only == owner);
        let instances = machine.instances_of_program(place).filter(|&(_, owner)| is_shown(owner));
        let states = instances.take(MOST_LOOKED_AT).flat_map(|(instance, _)| machine.active_states(instance));
        let waits = machine
            .waiting()
            .take(MOST_LOOKED_AT)
            .filter(|it| it.node.program == place && is_shown(it.owner));
        states.chain(waits.map(|it| it.node)).for_each(|it| *present.entry(key(it.node)).or_default() += 1);
        Some(Liveness {
            graph: program.source()?.clone(),
            tallies: counts.filter(|(it, _)| it.runs > 0).map(|(it, node)| (key(node), tally(it))).collect(),
            pins: pins.collect(),
            present,
        })
    }

    /// Keeps the values under the step that a side is about to run, if its lookout has asked for that.
    pub(super) fn probe(&mut self, side: Side) {
        let (inspected, guide, lookout) = self.parts(side);
        let Some(next) = lookout.next.filter(|_| std::mem::take(&mut lookout.wants_probe)) else { return };
        let scope = inspected.machine().call_stack().next();
        let Some((symbols, scope)) = guide.symbols(inspected, next.program).zip(scope) else { return };
        let Some(pins) = lookout.activity.pins.get_mut(next.program as usize).map(Arc::make_mut) else {
            return;
        };
        for probe in symbols.probes(next.at) {
            let pin = (probe.node.clone(), probe.pin.clone());
            match inspected.answer(&probe.inquiry, &scope) {
                Ok(value) => pins.insert(pin, (value, probe.inquiry.ty().clone(), lookout.tick)),
                Err(_) => pins.remove(&pin),
            };
        }
    }
}
