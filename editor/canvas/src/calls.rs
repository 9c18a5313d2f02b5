//! What a call means in this graph: a node of the library, a record, or a function of this graph or another.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use wirework_ecs::Type;
use wirework_graph::model::{Kind, Node, NodeId, Source, pin};
use wirework_graph::{Catalog, Declaration, Function, Interface, Pin, PinType};

use crate::port::Slot;
use crate::sheet::Sheet;

impl Sheet {
    /// The library's nodes, without those that this graph's functions hide.
    pub(crate) fn catalog(&self) -> &Catalog {
        self.reduced_catalog.as_deref().unwrap_or(&self.words.catalog)
    }

    pub(crate) fn reduce_catalog(&mut self) {
        self.reduced_catalog = match self.words.catalog.without(self.graph.functions().map(|(name, _)| name))
        {
            Cow::Owned(catalog) => Some(Arc::new(catalog)),
            Cow::Borrowed(_) => None,
        };
    }

    /// A call's pins where it stands. Of a node with overloads, these are the first's.
    pub(crate) fn declaration(&self, id: NodeId) -> Option<&Declaration> {
        let Kind::Call(name) = &self.graph[id].kind else { return None };
        self.survey.declarations.get(&id).or_else(|| self.catalog().find(name))
    }

    /// The function that calls of a name mean, with its graph if that is named.
    pub fn function(&self, name: &str) -> Option<(Option<&Interface>, &Function)> {
        let (graph, name) = match name.split_once('.') {
            Some((graph, name)) => (Some(self.other_graph(graph)?), name),
            None => (None, name),
        };
        let functions = graph.map_or(&self.survey.functions, |graph| &graph.functions);
        Some((graph, functions.iter().find(|function| function.declaration.name == name)?))
    }

    pub(crate) fn other_graph(&self, name: &str) -> Option<&Interface> {
        self.words.environment.graphs().iter().find(|graph| graph.name == name)
    }

    /// The head of the function of this graph that a node calls.
    pub fn callee(&self, id: NodeId) -> Option<NodeId> {
        let Kind::Call(name) = &self.graph[id].kind else { return None };
        self.graph.functions().find(|(own, _)| own == name).map(|(_, head)| head)
    }

    /// The head of the function that a node is in.
    pub fn function_around(&self, id: NodeId) -> Option<NodeId> {
        self.index.head(id).filter(|&head| {
            self.graph.get(head).is_some_and(|node| matches!(node.kind, Kind::Function { .. }))
        })
    }

    /// The type that is written so, if there is one.
    pub(crate) fn written_type(&self, written: &str) -> Option<Type> {
        self.words.environment.parse_type(written).ok()
    }

    /// What one of a call's pins carries, if all the overloads that could be meant agree. `side` picks the pins.
    pub(crate) fn agreed_type(
        &self,
        id: NodeId,
        declared: &Pin,
        side: impl Fn(&Declaration) -> &[Pin],
    ) -> Option<PinType> {
        let name = &self.declaration(id)?.name;
        let changed = self
            .declaration(id)?
            .inputs
            .first()
            .filter(|first| first.is_changed && first.name != declared.name);
        let changed = changed.and_then(|first| self.given_type(&Slot(id, first.name.to_string())));
        let meant = self
            .catalog()
            .all(name)
            .filter(|it| changed.as_ref().is_none_or(|ty| it.inputs[0].ty == PinType::Is(ty.clone())));
        let mut types = meant.flat_map(side).filter(|pin| pin.name == declared.name).map(|pin| &pin.ty);
        let first = types.next().unwrap_or(&declared.ty);
        types.all(|other| other == first).then(|| first.clone())
    }

    /// Whether an input takes a variable or a field, which its node changes.
    pub(crate) fn is_changed(&self, Slot(id, name): &Slot) -> bool {
        match self.declaration(*id).and_then(|found| found.inputs.first()) {
            Some(first) => first.is_changed && *first.name == **name,
            None => matches!(self.graph[*id].kind, Kind::Assign(_)) && name == pin::TARGET,
        }
    }

    /// Names calls' pins as a fresh reading of the text would, since the functions that they mean may have changed.
    /// Returns the nodes that now read, as fields, outputs that are gone.
    pub(crate) fn resolve_calls(&mut self) -> Vec<NodeId> {
        self.reduce_catalog();
        let ids: Vec<NodeId> = self.graph.nodes().map(|(id, _)| id).collect();
        let mut fields = Vec::new();
        for &id in &ids {
            let node = &mut self.graph[id];
            for (index, name) in std::mem::take(&mut node.unnamed).into_iter().enumerate() {
                let Some(input) = node.inputs.iter_mut().find(|input| input.pin == name) else { break };
                input.pin = pin::numbered(index);
            }
            for index in 0..self.graph[id].inputs.len() {
                if let Source::Wire(from, output) = &self.graph[id].inputs[index].source
                    && let Kind::Call(name) = &self.graph[*from].kind
                    && output != pin::RESULT
                    && self
                        .catalog()
                        .find(name)
                        .is_none_or(|it| it.outputs.iter().all(|pin| *pin.name != **output))
                {
                    let mut field = Node::new(Kind::Field(output.clone()));
                    field.set_input(pin::OF, Source::result(*from));
                    let field = self.graph.add(field);
                    self.graph[id].inputs[index].source = Source::result(field);
                    fields.push(field);
                }
            }
        }
        // A field that proves to be an output is removed unless it has a name, and these must stay.
        let read: BTreeSet<NodeId> = self.graph.nodes().flat_map(|(_, node)| node.sources()).collect();
        let items: BTreeSet<NodeId> = self.graph.items.iter().map(|item| item.node()).collect();
        let is_kept =
            |id: &NodeId| self.graph[*id].name.is_none() && (items.contains(id) || !read.contains(id));
        let kept: Vec<NodeId> = ids.into_iter().filter(is_kept).collect();
        kept.iter().for_each(|&id| self.graph[id].name = Some(String::new()));
        self.graph.resolve_calls(&self.words.catalog, &self.words.environment);
        kept.iter().for_each(|&id| self.graph[id].name = None);
        fields.retain(|&id| self.graph.get(id).is_some());
        fields
    }
}
