//! Turns the names and labels of the text into wires.
//!
//! A name means the latest `let`, `def`, `for` or event output of that name earlier in its item; or
//! else a top-level `def`; or else a variable. `@name` reaches anywhere in the file, which only wires
//! that cross handlers or run backwards need. For a function's input that is `@function.input`, and
//! `@.name` is the variable that an input hides.

use std::collections::BTreeMap;

use super::tokens::Parsed;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Span, suggest};
use crate::model::{Flow, Graph, Item, Kind, NodeId, Source, pin};

struct Goto {
    label: String,
    span: Span,
    flows: Vec<(NodeId, Flow)>,
    /// Where among the items its target goes, if nothing leads to the `goto` itself.
    item: usize,
    within: Option<NodeId>,
}

/// The pin of a wire from a function as a whole, until a field says which of its inputs is meant.
const WHOLE: &str = "";

#[derive(Default)]
pub(super) struct Names {
    local: BTreeMap<String, Source>,
    shared: BTreeMap<String, Source>,
    anywhere: BTreeMap<String, Source>,
    /// Stand-in nodes, and the wires that they turned out to be.
    wires: BTreeMap<NodeId, Source>,
    /// Mentions of names that were not local: the stand-in, the name, and whether it had an `@`.
    later: Vec<(NodeId, String, bool)>,
    labels: BTreeMap<String, NodeId>,
    gotos: Vec<Goto>,
    functions: BTreeMap<String, Source>,
    /// The state that the item in hand is in.
    within: Option<NodeId>,
}

impl Names {
    pub(super) fn begin_item(&mut self, within: Option<NodeId>) {
        self.local.clear();
        self.within = within;
    }

    pub(super) fn function(&mut self, name: String, node: NodeId, inputs: impl Iterator<Item = String>) {
        self.functions.entry(name).or_insert(Source::Wire(node, WHOLE.to_owned()));
        self.local.extend(inputs.map(|input| (input.clone(), Source::Wire(node, input))));
    }

    pub(super) fn define(&mut self, name: String, node: NodeId, pin: &str) {
        let wire = Source::Wire(node, pin.to_owned());
        self.anywhere.entry(name.clone()).or_insert_with(|| wire.clone());
        self.local.insert(name, wire);
    }

    /// Makes a top-level `def` known to the whole file.
    pub(super) fn share(&mut self, node: NodeId, graph: &Graph) -> Parsed<()> {
        let name = graph[node].name.clone().unwrap_or_default();
        match self.shared.insert(name.clone(), Source::result(node)) {
            Some(_) => Err(Diagnostic::error(
                graph[node].span,
                format!("`{name}` is defined twice"),
                "rename one of them",
            )),
            None => Ok(()),
        }
    }

    /// Notes that the `Get` node `stand_in` was made for a name, which may yet prove to be a wire.
    pub(super) fn mention(&mut self, stand_in: NodeId, name: String, far: bool) {
        match self.local.get(&name).filter(|_| !far) {
            Some(wire) => drop(self.wires.insert(stand_in, wire.clone())),
            None => self.later.push((stand_in, name, far)),
        }
    }

    pub(super) fn label(&mut self, label: String, span: Span, node: NodeId) -> Parsed<()> {
        match self.labels.insert(label.clone(), node) {
            Some(_) => {
                Err(Diagnostic::error(span, format!("there are two labels `{label}`"), "rename one of them"))
            }
            None => Ok(()),
        }
    }

    pub(super) fn goto(&mut self, label: String, span: Span, flows: Vec<(NodeId, Flow)>, item: usize) {
        self.gotos.push(Goto { label, span, flows, item, within: self.within });
    }

    pub(super) fn resolve(mut self, mut graph: Graph, catalog: &Catalog) -> Result<Graph, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        self.anywhere.extend(self.functions);
        for Goto { label, span, flows, item, within } in self.gotos.into_iter().rev() {
            let to = self.labels.get(&label).copied();
            if to.is_none() {
                errors.push(Diagnostic::error(
                    span,
                    format!("there is no label `{label}`"),
                    suggest(&label, self.labels.keys()),
                ));
            }
            if let Some(to) = to.filter(|_| flows.is_empty()) {
                graph.items.insert(item, Item::Loose(to));
                graph[to].within = within;
            }
            flows.into_iter().for_each(|(from, flow)| graph[from].set_flow(flow, to));
        }
        for (stand_in, name, far) in self.later {
            match if far { &self.anywhere } else { &self.shared }.get(&name) {
                Some(wire) => drop(self.wires.insert(stand_in, wire.clone())),
                None if far => {
                    let help = suggest(&name, self.anywhere.keys());
                    errors.push(Diagnostic::error(
                        graph[stand_in].span,
                        format!("no node is named `{name}`"),
                        help,
                    ));
                }
                None => {}
            }
        }
        if !errors.is_empty() {
            errors.sort();
            return Err(errors);
        }
        replace(&mut graph, self.wires);
        let outputs =
            graph.nodes().filter_map(|(id, _)| Some((id, named_output(&graph, catalog, id)?))).collect();
        replace(&mut graph, outputs);
        graph.adopt_loose_nodes(catalog);
        Ok(graph)
    }
}

/// The wire that `node.pin` means, when a field read really names one of a node's outputs.
fn named_output(graph: &Graph, catalog: &Catalog, id: NodeId) -> Option<Source> {
    let Kind::Field(field) = &graph[id].kind else { return None };
    let Source::Wire(from, ref output) = graph[id].input(pin::OF)?.source else { return None };
    if output == WHOLE {
        return Some(Source::Wire(from, field.clone()));
    }
    let Kind::Call(name) = &graph[from].kind else { return None };
    let known = field != pin::RESULT
        && catalog.find(name)?.outputs.iter().any(|output| output.name == field.as_str());
    known.then(|| Source::Wire(from, field.clone()))
}

/// Puts wires in the place of their stand-ins. One with a name of its own stays, and passes the wire through.
pub(crate) fn replace(graph: &mut Graph, mut wires: BTreeMap<NodeId, Source>) {
    let named: Vec<_> = wires.extract_if(.., |&id, _| graph[id].name.is_some()).collect();
    for &id in wires.keys() {
        graph.take(id);
    }
    for input in graph.inputs_mut() {
        if let Source::Wire(from, _) = &input.source
            && let Some(wire) = wires.get(from)
        {
            input.source = wire.clone();
        }
    }
    for (id, wire) in named {
        graph[id].kind = Kind::Value;
        graph[id].inputs.clear();
        graph[id].set_input(pin::VALUE, wire);
    }
}
