//! Finds the if/else shapes in a graph's flow, and the joins that need a label instead.

use std::collections::{BTreeMap, BTreeSet};

use super::PRINTED_NESTING;
use crate::model::{Flow, Graph, Item, Kind, NodeId};

/// How the text goes on after a branch.
#[derive(Clone, Copy)]
pub(super) enum After {
    /// Both sides meet again at this step.
    Join(NodeId),
    /// The true side never comes back, so the false side needs no `else`.
    Guard,
}

#[derive(Default)]
pub(super) struct Outline {
    /// Branches that are absent end their block.
    pub after: BTreeMap<NodeId, After>,
    /// By each item's node, the steps that open its labelled blocks.
    pub labelled: BTreeMap<NodeId, Vec<NodeId>>,
    pub steps: BTreeSet<NodeId>,
}

/// Where the flow that falls off the end of a block wants to go; `None` is nowhere.
type Open = Vec<Option<NodeId>>;

struct Planner<'a> {
    graph: &'a Graph,
    arrivals: BTreeMap<NodeId, usize>,
    jumped_to: BTreeSet<NodeId>,
    blocks: Vec<NodeId>,
    outline: Outline,
}

pub(super) fn outline(graph: &Graph) -> Outline {
    let mut arrivals = BTreeMap::new();
    let loose = graph.items.iter().filter(|item| matches!(item, Item::Loose(_))).map(|item| item.node());
    for to in graph.nodes().flat_map(|(_, node)| node.successors()).chain(loose) {
        *arrivals.entry(to).or_default() += 1;
    }
    let mut planner = Planner {
        graph,
        arrivals,
        jumped_to: BTreeSet::new(),
        blocks: Vec::new(),
        outline: Outline::default(),
    };
    for &item in &graph.items {
        let first = match item {
            Item::Loose(id) => Some(id),
            Item::Root(id) | Item::Def(id) => graph[id].flow(Flow::Next),
        };
        let open = planner.chain(first, false, 0);
        planner.jump(open);
        let mut done = 0;
        while let Some(&first) = planner.blocks.get(done) {
            let open = planner.chain(Some(first), true, 1);
            planner.jump(open);
            done += 1;
        }
        planner.outline.labelled.insert(item.node(), std::mem::take(&mut planner.blocks));
    }
    planner.outline
}

impl Planner<'_> {
    /// Decides that these ends are written as `goto`.
    fn jump(&mut self, open: Open) {
        self.blocks.extend(open.into_iter().flatten().filter(|&to| self.jumped_to.insert(to)));
    }

    /// Plans one block. `owned` says that its first step is written here, however many wires reach it.
    fn chain(&mut self, mut at: Option<NodeId>, mut owned: bool, depth: usize) -> Open {
        while let Some(id) = at {
            let node = &self.graph[id];
            if !std::mem::take(&mut owned) {
                if node.label.is_some() {
                    self.jump(vec![at]);
                    return Open::new();
                }
                if self.arrivals[&id] > 1 || depth > PRINTED_NESTING {
                    return vec![at];
                }
            }
            self.outline.steps.insert(id);
            at = node.flow(Flow::Next);
            if node.kind.is_exit() {
                return Open::new();
            } else if node.kind.is_loop() || node.kind.is_fork() {
                for &(_, first) in node.flows().iter().filter(|(flow, _)| *flow != Flow::Next) {
                    let open = self.chain(Some(first), false, depth + 1);
                    self.jump(open);
                }
            } else if node.kind == Kind::If {
                let mut open = self.chain(node.flow(Flow::Body), false, depth + 1);
                if open.is_empty() {
                    self.outline.after.insert(id, After::Guard);
                    continue;
                }
                open.extend(self.chain(at, false, depth + 1));
                let Some(join) = self.join(&open) else { return open };
                self.outline.after.insert(id, After::Join(join));
                open.retain(|&to| to != Some(join));
                self.jump(open);
                (at, owned) = (Some(join), true);
            }
        }
        vec![None]
    }

    /// A step that can follow a branch in the text: every wire to it falls out of the branch, and
    /// nothing that should end would fall into it.
    fn join(&self, open: &Open) -> Option<NodeId> {
        let open: Vec<NodeId> = open.iter().copied().collect::<Option<_>>()?;
        let all_here = |to: &NodeId| open.iter().filter(|&other| other == to).count() == self.arrivals[to];
        open.iter().copied().find(|to| self.arrivals[to] > 1 && all_here(to))
    }
}
