//! Names for nodes that last from one reading of a file to the next.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::model::{Graph, Item, Kind, Node, NodeId, Source};

impl Graph {
    /// A key for every node that an item leads to: its item, then its written name or its kind, then
    /// its ordinal among those alike if it is not the first, as in `on tick/if 2`.
    ///
    /// Keys follow the wiring alone, so an edit changes none outside its own handler.
    pub fn keys(&self) -> BTreeMap<NodeId, String> {
        let mut keys = BTreeMap::new();
        let mut seen = BTreeMap::new();
        let mut unique = |key: String| {
            let count: &mut u32 = seen.entry(key.clone()).or_default();
            *count += 1;
            if *count == 1 { key } else { format!("{key} {count}") }
        };
        let scopes: Vec<String> = (self.items.iter())
            .map(|&item| match item {
                Item::Loose(_) => unique("loose".to_owned()),
                Item::Def(id) => unique(format!("def {}", title(&self[id]))),
                Item::Root(id) => unique(title(&self[id])),
            })
            .collect();
        for (item, scope) in self.items.iter().zip(&scopes) {
            if !matches!(item, Item::Loose(_)) {
                keys.insert(item.node(), scope.clone());
            }
        }
        // Steps go first, so that a step belongs to the handler that runs it, not one that reads it.
        let mut steps = Vec::new();
        for (item, scope) in self.items.iter().zip(&scopes) {
            let mut stack = vec![item.node()];
            if keys.contains_key(&item.node()) {
                steps.push((item.node(), scope));
                stack = self[item.node()].successors().collect();
            }
            while let Some(id) = stack.pop() {
                if let Entry::Vacant(entry) = keys.entry(id) {
                    entry.insert(unique(format!("{scope}/{}", title(&self[id]))));
                    steps.push((id, scope));
                    stack.extend(self[id].successors().rev());
                }
            }
        }
        for (step, scope) in steps {
            let mut stack = self.sources_by_pin(step);
            while let Some(id) = stack.pop() {
                if let Entry::Vacant(entry) = keys.entry(id) {
                    entry.insert(unique(format!("{scope}/{}", title(&self[id]))));
                    stack.extend(self.sources_by_pin(id));
                }
            }
        }
        keys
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

fn title(node: &Node) -> String {
    if let Some(name) = node.name.as_ref().or(node.label.as_ref()) {
        return name.clone();
    }
    let word = match &node.kind {
        Kind::Variable { name, parameter: true, .. } => return format!("param {name}"),
        Kind::Variable { name, .. } => return format!("var {name}"),
        Kind::Action(name) => return format!("action {name}"),
        Kind::Event { name, .. } => return format!("on {name}"),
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
