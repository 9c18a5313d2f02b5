//! A graph's wires looked up from their other ends, and its nodes by section.

use std::collections::{BTreeMap, BTreeSet};

use wirework_graph::Section;
use wirework_graph::model::{Flow, Graph, NodeId, Source};

use crate::layout::members;
use crate::port::Slot;

#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub keys: BTreeMap<NodeId, String>,
    pub sections: Vec<Section>,
    /// The events, and every node that is in the flow.
    pub steps: BTreeSet<NodeId>,
    section_of: BTreeMap<NodeId, usize>,
    readers: BTreeMap<NodeId, Vec<Slot>>,
    before: BTreeMap<NodeId, Vec<(NodeId, Flow)>>,
}

impl Index {
    pub(crate) fn new(graph: &Graph) -> Index {
        let mut index = Index { keys: graph.keys(), sections: graph.sections(), ..Index::default() };
        for (place, section) in index.sections.iter().enumerate() {
            index.section_of.extend(members(section).map(|id| (id, place)));
            let first = section.item.node();
            index
                .steps
                .extend(section.steps.iter().copied().chain(graph[first].kind.is_root().then_some(first)));
        }
        // In the order of the text, so that a graph is arranged the same however its nodes came to be.
        let (mut seen, unlisted) = (BTreeSet::new(), graph.nodes().map(|(id, _)| id));
        for id in index.sections.iter().flat_map(members).chain(unlisted).filter(|&id| seen.insert(id)) {
            let node = &graph[id];
            for input in &node.inputs {
                if let Source::Wire(from, _) = input.source {
                    index.readers.entry(from).or_default().push(Slot(id, input.pin.clone()));
                }
            }
            for &(flow, to) in node.flows() {
                index.before.entry(to).or_default().push((id, flow));
            }
        }
        index
    }

    pub(crate) fn section(&self, id: NodeId) -> Option<&Section> {
        self.section_of.get(&id).map(|&place| &self.sections[place])
    }

    /// The first node of the section that a node is in.
    pub(crate) fn head(&self, id: NodeId) -> Option<NodeId> {
        self.section(id).map(|section| section.item.node())
    }

    /// The inputs that a node's outputs are wired to.
    pub(crate) fn readers(&self, id: NodeId) -> &[Slot] {
        self.readers.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The flow outputs that lead to a step.
    pub(crate) fn before(&self, id: NodeId) -> &[(NodeId, Flow)] {
        self.before.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The step that a node is evaluated for; the first, if there are several. A step's is itself.
    pub(crate) fn step_of(&self, id: NodeId) -> Option<NodeId> {
        let readers = std::iter::successors(Some(id), |&id| self.readers(id).first().map(|slot| slot.0));
        readers.take(self.keys.len() + 1).find(|id| self.steps.contains(id))
    }
}
