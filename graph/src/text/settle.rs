//! Gives a graph the items, labels and names that its text needs, without touching a wire.

use std::collections::{BTreeMap, BTreeSet};

use super::outline::outline;
use super::printer::{Need, print};
use crate::catalog::Catalog;
use crate::model::{Graph, Item, Kind, NodeId, pin};

impl Graph {
    /// The graph's canonical text. Reading it back gives the graph as [`Graph::settle`] leaves it.
    pub fn to_text(&self, catalog: &Catalog) -> String {
        self.clone().settle(catalog)
    }

    /// Names the nodes that the text must refer to, labels the joins that are not if/else-shaped and
    /// lists the loose nodes as items. Returns the canonical text.
    pub fn settle(&mut self, catalog: &Catalog) -> String {
        let catalog = &*catalog.without(self.functions().map(|(name, _)| name));
        self.adopt_loose_nodes(catalog);
        let mut fresh = Fresh::new(self);
        let outline = loop {
            let outline = outline(self);
            let bare: Vec<NodeId> =
                outline.labelled.values().flatten().copied().filter(|&id| self[id].label.is_none()).collect();
            if bare.is_empty() {
                break outline;
            }
            for id in bare {
                self[id].label = Some(fresh.name("shared"));
            }
        };
        loop {
            let (text, needs) = print(self, catalog, &outline);
            if needs.is_empty() {
                return text;
            }
            needs.into_iter().for_each(|need| self.meet(need, &mut fresh));
            self.sort_into_states();
        }
    }

    fn meet(&mut self, need: Need, fresh: &mut Fresh) {
        match need {
            Need::TopLevel(id, before) => {
                let at = self.items.iter().position(|item| item.node() == before).unwrap_or(0);
                self.items.insert(at, Item::Def(id));
                self[id].within = self[before].within;
            }
            Need::Name(id, pin) => {
                let node = &mut self[id];
                if let Kind::Event { outputs, .. } = &mut node.kind {
                    let listed = outputs.extract_if(.., |(listed, _)| *listed == pin).count() > 0;
                    let name = if listed { fresh.name(&pin) } else { pin.clone() };
                    outputs.push((pin, name));
                } else {
                    let stem = match (&node.name, &node.kind) {
                        (Some(name), _) => name.clone(),
                        (None, Kind::Call(name) | Kind::Field(name)) => {
                            format!("the_{}", name.replace('.', "_"))
                        }
                        (None, Kind::ForEach | Kind::ForRange) => "item".to_owned(),
                        (None, _) => pin::VALUE.to_owned(),
                    };
                    node.name = Some(fresh.name(&stem));
                }
            }
        }
    }

    /// Makes sure that some item leads to every node, and drops `Loose` items that are no longer loose.
    pub(super) fn adopt_loose_nodes(&mut self, catalog: &Catalog) {
        let led_to: BTreeSet<NodeId> = self.nodes().flat_map(|(_, node)| node.successors()).collect();
        let read: BTreeSet<NodeId> = self.nodes().flat_map(|(_, node)| node.sources()).collect();
        self.drop_stale_items(&led_to);
        let listed: BTreeSet<NodeId> = self.items.iter().map(|item| item.node()).collect();
        let is_step = |id: NodeId| {
            let node = &self[id];
            let wired = led_to.contains(&id) || node.successors().next().is_some() || node.label.is_some();
            let stands_alone =
                catalog.may_be_step(&node.kind) && !read.contains(&id) && !listed.contains(&id);
            !node.kind.is_root() && (node.kind.is_statement() || wired || stands_alone)
        };
        let (steps, values): (Vec<NodeId>, Vec<NodeId>) =
            self.nodes().map(|(id, _)| id).partition(|&id| is_step(id));

        // Chains are taken from their heads; what is left after that hangs on a cycle.
        let mut reached = BTreeSet::new();
        self.reach(&mut reached, listed.iter().copied(), false);
        let heads = steps.iter().filter(|id| !led_to.contains(id));
        for &id in heads.chain(&steps) {
            if !reached.contains(&id) {
                self.items.push(Item::Loose(id));
                self.reach(&mut reached, [id], false);
            }
        }
        let placed = std::mem::take(&mut reached);
        self.reach(&mut reached, placed, true);
        let heads = values.iter().filter(|id| !read.contains(id));
        for &id in heads.chain(&values) {
            if !reached.contains(&id) {
                self.items.push(Item::Def(id));
                self.reach(&mut reached, [id], true);
            }
        }
        self.sort_into_states();
    }

    /// Puts each state's items right after it, and takes out of states whatever cannot be in one.
    fn sort_into_states(&mut self) {
        let items: BTreeSet<NodeId> = self.items.iter().map(|item| item.node()).collect();
        for id in self.nodes().filter(|(_, node)| node.within.is_some()).map(|(id, _)| id).collect::<Vec<_>>()
        {
            let is_state = |id: NodeId| self.get(id).is_some_and(|node| matches!(node.kind, Kind::State(_)));
            let depth = self.states_around(id).count() + usize::from(is_state(id));
            let fits =
                items.contains(&id) && self[id].kind.can_be_in_state() && depth <= Kind::MAX_STATE_NESTING;
            self[id].within = self[id].within.filter(|&state| fits && is_state(state));
        }
        let mut inside: BTreeMap<Option<NodeId>, Vec<Item>> = BTreeMap::new();
        for item in std::mem::take(&mut self.items).into_iter().rev() {
            inside.entry(self[item.node()].within).or_default().push(item);
        }
        let mut stack = inside.remove(&None).unwrap_or_default();
        while let Some(item) = stack.pop() {
            self.items.push(item);
            stack.extend(inside.remove(&Some(item.node())).into_iter().flatten());
        }
    }

    /// A step that flow leads to stays an item only if it is the one way into a circle.
    fn drop_stale_items(&mut self, led_to: &BTreeSet<NodeId>) {
        let mut reached = BTreeSet::new();
        self.reach(&mut reached, self.nodes().map(|(id, _)| id).filter(|id| !led_to.contains(id)), false);
        let (mut items, mut listed) = (std::mem::take(&mut self.items), BTreeSet::new());
        items.retain(|&item| {
            let id = item.node();
            let stale = !listed.insert(id) || (led_to.contains(&id) && reached.contains(&id));
            self.reach(&mut reached, [id], false);
            !stale
        });
        self.items = items;
    }

    /// Marks all that `from` leads to along flow wires or, if `data`, back along data wires.
    pub(crate) fn reach(
        &self,
        reached: &mut BTreeSet<NodeId>,
        from: impl IntoIterator<Item = NodeId>,
        data: bool,
    ) {
        let mut stack: Vec<NodeId> = from.into_iter().collect();
        while let Some(id) = stack.pop() {
            match (reached.insert(id), data) {
                (false, _) => {}
                (true, false) => stack.extend(self[id].successors()),
                (true, true) => stack.extend(self[id].sources()),
            }
        }
    }
}

/// Hands out names that appear nowhere in the graph.
struct Fresh {
    taken: BTreeSet<String>,
    counts: BTreeMap<String, u32>,
}

impl Fresh {
    fn new(graph: &Graph) -> Fresh {
        let mut taken = BTreeSet::new();
        for (_, node) in graph.nodes() {
            taken.extend(node.name.iter().chain(&node.label).cloned());
            match &node.kind {
                Kind::Get(name) | Kind::Action(name) | Kind::Variable { name, .. } => {
                    taken.insert(name.clone());
                }
                Kind::Event { outputs, .. } => taken.extend(outputs.iter().map(|(_, name)| name.clone())),
                Kind::Function { name, inputs, .. } => {
                    taken.extend(inputs.iter().map(|(name, _)| name).chain([name]).cloned())
                }
                _ => {}
            }
        }
        Fresh { taken, counts: BTreeMap::new() }
    }

    fn name(&mut self, stem: &str) -> String {
        loop {
            let count = self.counts.entry(stem.to_owned()).or_default();
            *count += 1;
            let name = if *count == 1 { stem.to_owned() } else { format!("{stem}_{count}") };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
