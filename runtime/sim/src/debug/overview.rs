//! Which graphs send, receive, read and write what.

use std::collections::BTreeSet;

use wirework_graph::debug::{NodeAt, Shared, Verb};

use super::Spot;
use crate::Game;

/// One graph's use of one thing.
#[derive(Clone, Debug, PartialEq)]
pub struct Dealing {
    /// The thing.
    pub shared: Shared,
    /// What the graph does to it.
    pub verb: Verb,
    /// The steps and heads that do so, which are of one file. There is at least one.
    pub nodes: Vec<Spot>,
}

impl Game {
    /// The dealings of the game's own graphs, and of the behaviours that its levels and prefabs have. What nearly every
    /// graph has is left out: `start`, `tick`, `time` and `dt`.
    pub fn overview(&self) -> Vec<Dealing> {
        let blueprints = self.levels.values().chain(self.prefabs.values());
        let lists = blueprints.flat_map(|it| it.parts.iter().map(|part| &part.graphs).chain([&it.graphs]));
        let attached: BTreeSet<usize> = lists.flatten().chain(&self.graphs).map(|it| it.program).collect();
        let programs = self.linked.programs().iter().zip(0..).filter(|&(program, place)| {
            let is_own = self.names.engine.behaviours.iter().all(|it| *it.path != **program.path());
            program.source().is_some() && (is_own || attached.contains(&(place as usize)))
        });
        let dealings = programs.flat_map(|(_, program)| {
            self.linked.dealings(program).into_iter().map(move |((shared, verb), nodes)| {
                let nodes = nodes.into_iter().map(|node| Spot::of(&self.linked, NodeAt { program, node }));
                Dealing { shared, verb, nodes: nodes.collect() }
            })
        });
        let is_commonplace = |shared: &Shared| match shared {
            Shared::Event(name) => ["start", "tick"].contains(&&**name),
            Shared::Variable(name) => ["time", "dt"].contains(&&**name),
            _ => false,
        };
        dealings.filter(|it| !is_commonplace(&it.shared)).collect()
    }
}
