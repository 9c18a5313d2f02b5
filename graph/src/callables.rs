//! Which node a call means, and the pins that it has in the place where it stands.

use std::borrow::Cow;
use std::collections::BTreeMap;

use wirework_ecs::Type;

use crate::catalog::{Catalog, Declaration, Fallback, Pin, PinType};
use crate::environment::{Environment, Event, EventId};
use crate::interface::{Function, Interface, functions_of};
use crate::model::{Graph, Kind, Literal, NodeId, Source, pin};
use crate::text::replace;

/// All that one graph can call.
pub(crate) struct Callables<'a> {
    pub catalog: &'a Catalog,
    pub environment: &'a Environment,
    pub own: Vec<Function>,
    by_name: BTreeMap<String, usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee<'a> {
    /// By its place in its graph, which is this one or else the one at a place among the game's.
    Function(Option<(usize, &'a Interface)>, usize, &'a Function),
    Record(&'a Declaration),
    /// The first of its overloads.
    Node(&'a Declaration),
}

impl<'a> Callables<'a> {
    pub(crate) fn new(graph: &Graph, catalog: &'a Catalog, environment: &'a Environment) -> Callables<'a> {
        let by_name = graph.functions().map(|(name, _)| name.to_owned()).zip(0..).collect();
        Callables { catalog, environment, own: functions_of(graph, catalog, environment), by_name }
    }

    pub(crate) fn find(&self, name: &str) -> Option<Callee<'_>> {
        if let Some((graph, name)) = name.split_once('.') {
            let mut graphs = self.environment.graphs_named(graph);
            let graph = graphs.next().filter(|_| graphs.next().is_none())?;
            return graph
                .1
                .function(name)
                .map(|(index, function)| Callee::Function(Some(graph), index, function));
        }
        let own = self.by_name.get(name).map(|&index| Callee::Function(None, index, &self.own[index]));
        let record =
            || self.environment.records.iter().find(|record| record.name == name).map(Callee::Record);
        own.or_else(|| self.catalog.find(name).map(Callee::Node)).or_else(record)
    }

    /// A call's pins, with those that come from the event or the asset that it names. It is borrowed if it is just as
    /// the catalog has it.
    pub(crate) fn declaration(&self, graph: &Graph, id: NodeId) -> Option<Cow<'_, Declaration>> {
        let Kind::Call(name) = &graph[id].kind else { return None };
        let node = match self.find(name)? {
            Callee::Function(Some((_, other)), _, function) => {
                return Some(Cow::Owned(other.declaration(function)));
            }
            Callee::Function(None, _, Function { declaration, .. }) | Callee::Record(declaration) => {
                return Some(Cow::Owned(declaration.clone()));
            }
            Callee::Node(node) => node,
        };
        let mut declaration = Cow::Borrowed(node);
        let typed = |(name, ty): &(wirework_ecs::Text, Type)| Pin::new(name, PinType::Is(ty.clone()));
        for input in &node.inputs {
            match &input.ty {
                // A node that has nothing else to be told hears the event, and gives its values.
                PinType::Event if let Some((_, event)) = self.event(graph, id, &input.name) => {
                    let Declaration { inputs, outputs, .. } = declaration.to_mut();
                    if node.inputs.len() == 1 { outputs } else { inputs }
                        .extend(event.outputs.iter().map(typed));
                }
                PinType::Is(Type::Asset(kind))
                    if input.name == node.parameters
                        && let Some(name) = word(graph, id, &input.name) =>
                {
                    let free = self
                        .environment
                        .parameters(kind, name)
                        .iter()
                        .filter(|(name, _)| node.inputs.iter().all(|pin| pin.name != *name));
                    declaration.to_mut().inputs.extend(
                        free.map(|parameter| Pin { fallback: Fallback::Optional, ..typed(parameter) }),
                    );
                }
                _ => {}
            }
        }
        Some(declaration)
    }

    pub(crate) fn event(&self, graph: &Graph, id: NodeId, pin: &str) -> Option<(EventId, &'a Event)> {
        self.environment.event(word(graph, id, pin)?)
    }

    /// Gives names to what the parser could not: the inputs of functions that are given by position, and the outputs
    /// that are picked with a point.
    pub(crate) fn resolve(&self, graph: &mut Cow<'_, Graph>) {
        let calls: Vec<NodeId> =
            graph.nodes().filter(|(_, node)| matches!(node.kind, Kind::Call(_))).map(|(id, _)| id).collect();
        let mut outputs = BTreeMap::new();
        for id in calls {
            let Some(Cow::Owned(declaration)) = self.declaration(graph, id) else { continue };
            if matches!(&graph[id].kind, Kind::Call(name) if !matches!(self.find(name), Some(Callee::Node(_))))
            {
                name_inputs(graph.to_mut(), id, &declaration);
            }
            outputs.insert(id, declaration.outputs);
        }
        let picked =
            |(id, node): (NodeId, &crate::model::Node)| match (&node.kind, &node.input(pin::OF)?.source) {
                (Kind::Field(field), Source::Wire(from, output))
                    if output == pin::RESULT && field != pin::RESULT =>
                {
                    outputs
                        .get(from)?
                        .iter()
                        .any(|pin| pin.name == field.as_str())
                        .then(|| (id, Source::Wire(*from, field.clone())))
                }
                _ => None,
            };
        let wires: BTreeMap<NodeId, Source> = graph.nodes().filter_map(picked).collect();
        if !wires.is_empty() {
            replace(graph.to_mut(), wires);
        }
    }
}

/// Those that were given by position stay so in the text, as do the leading ones that have no default and no value yet.
fn name_inputs(graph: &mut Graph, id: NodeId, declaration: &Declaration) {
    let (node, mut is_leading) = (&mut graph[id], true);
    let was_unnamed = std::mem::take(&mut node.unnamed);
    for (index, declared) in declaration.inputs.iter().filter(|input| input.name != pin::SELF).enumerate() {
        let (name, is_named) = (declared.name.to_string(), node.input(&declared.name).is_some());
        let numbered =
            node.inputs.iter_mut().find(|input| input.pin == pin::numbered(index)).filter(|_| !is_named);
        let is_awaited = !is_named && declared.fallback == Fallback::Required;
        is_leading &= numbered.map(|input| input.pin.clone_from(&name)).is_some()
            || was_unnamed.contains(&name)
            || is_awaited;
        node.unnamed.extend(is_leading.then_some(name));
    }
}

/// The name that is written on an input, with or without quotes.
pub(crate) fn word<'g>(graph: &'g Graph, id: NodeId, pin: &str) -> Option<&'g str> {
    match &graph[id].input(pin)?.source {
        Source::Literal(Literal::Text(name)) => Some(name),
        Source::Wire(from, _) if let Kind::Get(name) = &graph[*from].kind => Some(name),
        _ => None,
    }
}

impl Graph {
    /// Names the pins of calls that only the whole game can explain: those of functions, records and `wait_for`. The
    /// text stays the same. The compiler does this for itself; an editor does it before it shows or changes wires.
    pub fn resolve_calls(&mut self, catalog: &Catalog, environment: &Environment) {
        let mut graph = Cow::Owned(std::mem::take(self));
        Callables::new(&graph, catalog, environment).resolve(&mut graph);
        *self = graph.into_owned();
    }
}
