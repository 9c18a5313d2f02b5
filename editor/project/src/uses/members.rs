//! Mentions of a graph, and of its functions, states and variables, in its own text and in those of others.

use wirework_ecs::Type;
use wirework_graph::model::{Input, Kind, Literal, NodeId, Source};
use wirework_graph::{Interface, PinType, Span, VariableKind, choose, is_name};

use super::graphs::{Hit, MAX_PATH, Reached, Scan};
use super::{Role, Search, Spelling};
use crate::edit::{Refusal, Symbol};

impl Scan<'_> {
    /// Whether a name that a node reads can only be that of a graph. A variable or a record's field has a type.
    pub(super) fn is_graph(&self, id: NodeId, name: &str) -> bool {
        let is_variable = matches!(self.graph[id].kind, Kind::Get(_))
            && self.graph.nodes().any(|(_, node)| node.kind.declares() == Some(name));
        self.search.environment().graphs().iter().any(|graph| graph.name == name)
            && !self.survey.results.contains_key(&id)
            && !is_variable
    }

    /// Whether a field is read from the graph in a file.
    fn is_read_from(&self, field: NodeId, file: &str) -> bool {
        self.search
            .name_of_graph(file)
            .is_some_and(|name| self.owner(field, MAX_PATH) == Reached::Graph(name))
    }

    pub(super) fn members(&self, id: NodeId) -> Option<Hit> {
        let (name, Span { start, end, .. }) = (self.search.symbol.name(), self.graph[id].span);
        let at = |start: usize, role| Some((start..start + name.len(), Spelling::Bare, role));
        let graph_at = |graph: &str| {
            Some((start..start + graph.len(), Spelling::GraphName(Box::new(Spelling::Bare)), Role::Refers))
        };
        match (&self.graph[id].kind, &self.search.symbol) {
            (Kind::Function { name: found, .. }, Symbol::Function(home, _))
            | (Kind::State(found), Symbol::State(home, _))
                if found == name && home == self.file =>
            {
                at(start, Role::Declares)
            }
            (Kind::Call(found), Symbol::Function(home, _)) => match found.split_once('.') {
                Some((graph, found)) if found == name && Some(graph) == self.search.name_of_graph(home) => {
                    at(end - name.len(), Role::Refers)
                }
                None if found == name && home == self.file => at(start, Role::Refers),
                _ => None,
            },
            (Kind::Go(found), Symbol::State(home, _)) if found == name && home == self.file => {
                at(end - name.len(), Role::Refers)
            }
            (Kind::Get(found), Symbol::State(home, _))
                if found == name && home == self.file && self.states.contains(&id) =>
            {
                at(start, Role::Refers)
            }
            (Kind::Field(found), Symbol::GraphVariable(home, _))
                if found == name && self.is_read_from(id, home) =>
            {
                at(start, Role::Refers)
            }
            (Kind::Call(_), Symbol::GraphVariable(..) | Symbol::Field(..)) if self.gives_it_a_value(id) => {
                let start = self.graph[id].input(name)?.span.start;
                at(start, Role::Refers).filter(|_| self.text[start..].starts_with(name))
            }
            (Kind::Call(found), Symbol::File(file)) => graph_at(
                self.search
                    .name_of_graph(file)
                    .filter(|&graph| found.split_once('.').is_some_and(|(of, _)| of == graph))?,
            ),
            (Kind::Get(_) | Kind::Field(_), Symbol::File(file)) if !self.states.contains(&id) => {
                let is_followed = || {
                    self.graph.nodes().any(|(_, node)| {
                        matches!(node.kind, Kind::Field(_) | Kind::Value)
                            && node.sources().any(|from| from == id)
                    })
                };
                graph_at(
                    self.search.name_of_graph(file).filter(|&graph| {
                        self.reached(id, MAX_PATH) == Reached::Graph(graph) && is_followed()
                    })?,
                )
            }
            _ => None,
        }
    }

    /// Whether a call names a prefab, a graph or a component, one of whose further inputs is the symbol.
    fn gives_it_a_value(&self, id: NodeId) -> bool {
        let (draft, name) = (self.search.draft, self.search.symbol.name());
        let owner = || {
            let declaration = self.declaration(id)?;
            let pin = declaration.inputs.iter().find(|pin| pin.name == declaration.parameters)?;
            let (PinType::Is(Type::Asset(kind)), Source::Literal(Literal::Text(typed))) =
                (&pin.ty, &self.graph[id].input(&pin.name)?.source)
            else {
                return None;
            };
            let names = self.search.environment().assets(kind);
            Some((kind.as_str(), names[choose(typed, names)?].as_str()))
        };
        match (owner(), &self.search.symbol) {
            (Some(("component", owner)), Symbol::Field(component, _)) => owner == component,
            (Some(("graph", owner)), Symbol::GraphVariable(home, _)) => {
                Some(owner) == self.search.name_of_graph(home)
            }
            (Some(("prefab", owner)), Symbol::GraphVariable(home, _)) => {
                let roots = draft
                    .blueprints()
                    .filter(|read| *read.file == *owner)
                    .filter_map(|read| read.blueprint.as_ref()?.parts.first());
                let mut graphs =
                    roots.flat_map(|root| &root.graphs).map(|attached| &draft.graphs[attached.program]);
                graphs
                    .find(|graph| graph.parameters.iter().any(|it| it.name == name))
                    .is_some_and(|graph| *graph.file == **home)
            }
            _ => false,
        }
    }

    /// Whether a text on a pin is the state that is sought, as in `state == "alarmed"`.
    pub(super) fn names_the_state(&self, id: NodeId, input: &Input, text: &str) -> bool {
        let Symbol::State(home, name) = &self.search.symbol else { return false };
        let foreign = self.graph[id]
            .sources()
            .find(|&from| matches!(&self.graph[from].kind, Kind::Field(field) if field == "state"));
        let own = self.survey.variables.iter().find(|variable| variable.kind == VariableKind::State);
        let wants_own =
            own.is_some_and(|own| self.survey.wanted.get(&(id, input.pin.clone())) == Some(&own.ty));
        let is_its = match foreign.filter(|_| matches!(self.graph[id].kind, Kind::Binary(_))) {
            Some(field) => self.is_read_from(field, home),
            None => home == self.file && (wants_own || self.declared(id, input) == Some(&PinType::State)),
        };
        is_its && text.trim().to_lowercase() == name.to_lowercase()
    }
}

impl Search<'_> {
    /// Refuses a new file for a graph that other graphs name, if they could not name that.
    pub(super) fn check_graph_name(&self, file: &str) -> Result<(), Refusal> {
        fn names_it(spelling: &Spelling) -> bool {
            match spelling {
                Spelling::Within(_, parts) => parts.iter().any(|(_, part)| names_it(part)),
                spelling => matches!(spelling, Spelling::GraphName(_)),
            }
        }

        let Some(user) = self.found.iter().find(|mention| names_it(&mention.spelling)) else { return Ok(()) };
        let (name, environment, user) = (Interface::name_of(file), self.environment(), user.place.file());
        let is_other =
            |graph: &Interface| graph.name == name && self.symbol != Symbol::File(graph.path.to_string());
        let is_taken = environment.graphs().iter().any(is_other)
            || environment.registry().find(&name).is_some()
            || environment.first_names().chain(["self", "none"]).any(|taken| name == taken)
            || environment.graphs().iter().any(|graph| {
                self.found.iter().any(|mention| graph.path == mention.place.file())
                    && graph.variables.iter().any(|it| it.name == name)
            });
        match () {
            _ if !is_name(&name) => Err(Refusal(format!(
                "{user} uses this graph by name, so that must start with a letter, and not be a word of the language."
            ))),
            _ if is_taken => Err(Refusal(format!(
                "{user} uses this graph by name, and `{name}` already means something else."
            ))),
            _ => Ok(()),
        }
    }
}
