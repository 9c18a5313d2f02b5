//! Names for nodes that last from one reading of a file to the next.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Graph, Item, Kind, Node, NodeId, Source};

/// An item with the nodes that belong to it, in the order of the flow.
#[derive(Clone, Debug)]
pub struct Section {
    /// The item.
    pub item: Item,
    /// The steps that it is the first to run.
    pub steps: Vec<NodeId>,
    /// The pure nodes that it is the first to read.
    pub values: Vec<NodeId>,
}

impl Graph {
    /// A key for every node that an item leads to: its states and its item, then its written name or its kind, then
    /// its ordinal among those alike if it is not the first, as in `on tick/if 2`.
    ///
    /// Keys follow the wiring alone, so an edit changes none outside the handlers of its own event.
    pub fn keys(&self) -> BTreeMap<NodeId, String> {
        let mut seen = BTreeMap::new();
        let mut unique = |key: String| {
            let count: &mut u32 = seen.entry(key.clone()).or_default();
            *count += 1;
            if *count == 1 { key } else { format!("{key} {count}") }
        };
        let mut keys = BTreeMap::new();
        for Section { item, steps, values } in self.sections() {
            let scope = unique(self.item_title(item));
            keys.insert(item.node(), scope.clone());
            keys.extend(
                steps
                    .into_iter()
                    .chain(values)
                    .map(|id| (id, unique(format!("{scope}/{}", title(&self[id]))))),
            );
        }
        keys
    }

    pub(crate) fn item_title(&self, item: Item) -> String {
        let own = match item {
            Item::Loose(_) => "loose".to_owned(),
            Item::Def(id) => format!("def {}", title(&self[id])),
            Item::Root(id) => title(&self[id]),
        };
        let states = self.states_around(item.node()).filter_map(|state| self.get(state));
        states.fold(own, |inner, state| format!("{}/{inner}", title(state)))
    }

    /// Shares the nodes out among the items. A step belongs to the first item that runs it, and a pure node to
    /// the first that reads it.
    pub fn sections(&self) -> Vec<Section> {
        let own = self.items.iter().filter(|item| !matches!(item, Item::Loose(_)));
        let mut taken: BTreeSet<NodeId> = own.map(|item| item.node()).collect();
        let mut take = |mut stack: Vec<NodeId>, onward: &dyn Fn(NodeId) -> Vec<NodeId>| {
            let mut found = Vec::new();
            while let Some(id) = stack.pop() {
                if taken.insert(id) {
                    found.push(id);
                    stack.extend(onward(id));
                }
            }
            found
        };
        let (successors, sources) =
            (|id: NodeId| self[id].successors().rev().collect(), |id| self.sources_by_pin(id));
        let first = |item: Item| if let Item::Loose(id) = item { vec![id] } else { successors(item.node()) };
        let steps: Vec<Vec<NodeId>> = self.items.iter().map(|&item| take(first(item), &successors)).collect();
        let section = |(&item, steps): (&Item, Vec<NodeId>)| {
            let readers = steps.iter().rev().copied().chain([item.node()]);
            Section { item, values: take(readers.flat_map(sources).collect(), &sources), steps }
        };
        self.items.iter().zip(steps).map(section).collect()
    }

    /// A node's sources, last pin first, whatever order they were wired in.
    pub(crate) fn sources_by_pin(&self, id: NodeId) -> Vec<NodeId> {
        let wires = self[id].inputs.iter().filter_map(|input| match input.source {
            Source::Wire(from, _) => Some((&input.pin, from)),
            Source::Literal(_) => None,
        });
        wires.collect::<BTreeMap<_, _>>().into_values().rev().collect()
    }
}

pub(crate) fn title(node: &Node) -> String {
    node.name.as_ref().or(node.label.as_ref()).cloned().unwrap_or_else(|| kind_title(&node.kind))
}

pub(crate) fn kind_title(kind: &Kind) -> String {
    let word = match kind {
        Kind::Variable { name, parameter: true, .. } => return format!("param {name}"),
        Kind::Variable { name, .. } => return format!("var {name}"),
        Kind::Action(name) => return format!("action {name}"),
        Kind::Event { name, .. } => return format!("on {name}"),
        Kind::Function { name, .. } => return format!("fn {name}"),
        Kind::State(name) => return format!("state {name}"),
        Kind::Go(name) => return format!("go {name}"),
        Kind::When(_) => "when",
        Kind::Every(_) => "every",
        Kind::Fork(fork, _) => fork.words()[0],
        Kind::Return => "return",
        Kind::Local(_) => "var",
        Kind::Map(_) => "map",
        Kind::Get(name) => return format!("get {name}"),
        Kind::Field(name) => return format!(".{name}"),
        Kind::Call(name) => name,
        Kind::Binary(operator) => operator.name(),
        Kind::If => "if",
        Kind::Loop => "loop",
        Kind::While => "while",
        Kind::ForEach | Kind::ForRange => "for",
        Kind::Break => "break",
        Kind::Continue => "continue",
        Kind::Stop => "stop",
        Kind::Let => "let",
        Kind::Assign(_) => "set",
        Kind::Value => "value",
        Kind::Index => "item",
        Kind::Negate => "negate",
        Kind::Not => "not",
        Kind::Select => "select",
        Kind::List(_) => "list",
        Kind::Format(_) => "text",
    };
    word.to_owned()
}
