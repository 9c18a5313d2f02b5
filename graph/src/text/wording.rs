//! Which pure nodes a file nests in their readers, and what it calls the wires from all others.

use super::formula::Formula;
use super::printer::{Named, Need, Printer};
use super::{Binding, PRINTED_NESTING};
use crate::catalog::Catalog;
use crate::model::{Graph, Kind, NodeId, Notes, pin};

impl<'a> Formula<'a> for Printer<'a> {
    fn parts(&self) -> (&'a Graph, &'a Catalog) {
        (self.graph, self.catalog)
    }

    fn wire(&mut self, reader: (NodeId, &str), from: NodeId, output: &str, depth: usize) -> Option<String> {
        if let Kind::Function { name, .. } = &self.graph[from].kind {
            let is_near = self.meaning(output).is_some_and(|meant| meant.0 == from);
            return Some(if is_near {
                output.to_owned()
            } else {
                format!("@{name}.{output}").trim_end_matches('.').to_owned()
            });
        }
        // `def a = b` would name the nested node itself, not the one that passes it through.
        let renames = self.graph[reader.0].kind == Kind::Value && output == pin::RESULT;
        if self.nests(from) && depth < PRINTED_NESTING && !renames {
            return None;
        }
        // Only once, or a circle of wires would be followed for ever.
        if depth == PRINTED_NESTING
            && self.nests(from)
            && self.needs.insert(Need::Name(from, pin::RESULT.to_owned()))
        {
            self.too_deep.push(from);
        }
        let name = self.reference(from, output);
        let whole = output == pin::RESULT || matches!(self.graph[from].kind, Kind::Event { .. });
        Some(if whole { name } else { format!("{name}.{output}") })
    }

    fn mention(&mut self, name: &str) -> String {
        match self.meaning(name).cloned() {
            // Callers know an input by its name, so it cannot be given another.
            Some((node, _)) if matches!(self.graph[node].kind, Kind::Function { .. }) => {
                return format!("@.{name}");
            }
            captor => self.needs.extend(captor.map(|(node, pin)| Need::Name(node, pin))),
        }
        name.to_owned()
    }
}

impl Printer<'_> {
    pub(super) fn is_pure(&self, id: NodeId) -> bool {
        !self.outline.steps.contains(&id) && !self.graph[id].kind.is_root()
    }

    /// Whether a node is written inside the one node that reads it.
    pub(super) fn nests(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let plain = node.name.is_none() && node.kind != Kind::Value && node.notes == Notes::default();
        self.is_pure(id) && plain && self.reads.get(&id) == Some(&1)
    }

    pub(super) fn value(&mut self, id: NodeId, pin: &str) -> String {
        self.operand(id, pin, Binding::Select, 0)
    }

    fn meaning(&self, name: &str) -> Option<&Named> {
        self.local.get(name).or(self.shared.get(name))
    }

    /// The name that leads to an output from here.
    fn reference(&mut self, from: NodeId, output: &str) -> String {
        let node = &self.graph[from];
        let (name, pin) = match &node.kind {
            Kind::Event { outputs, .. } => {
                (outputs.iter().rfind(|(pin, _)| pin == output).map(|(_, name)| name), output)
            }
            _ => (node.name.as_ref(), pin::RESULT),
        };
        match name {
            Some(name) if self.meaning(name).is_some_and(|meant| meant.0 == from && meant.1 == pin) => {
                name.clone()
            }
            Some(name) if self.definitions[name.as_str()] == 1 => format!("@{name}"),
            _ => {
                self.needs.insert(Need::Name(from, pin.to_owned()));
                String::new()
            }
        }
    }
}
