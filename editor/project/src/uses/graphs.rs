//! Mentions in `.wire` text. The parser has already turned each name that a `let`, a `def` or a loop gives into
//! a wire, so what is left of a name means the variable.

use std::collections::BTreeSet;
use std::ops::Range;

use wirework_ecs::Type;
use wirework_graph::model::{Graph, Input, Kind, Literal, Node, NodeId, Source, pin};
use wirework_graph::{
    Catalog, Declaration, Environment, PinType, Span, Survey, parse, parse_expression, survey,
};

use super::{Mention, Role, Search, Spelling};
use crate::edit::{Place, Symbol};
use crate::kind::FileKind;
use crate::project::Project;

/// How far a path of fields is followed. Wires may go round in a circle.
pub(super) const MAX_PATH: usize = 64;

pub(super) type Hit = (Range<usize>, Spelling, Role);

/// Whether a name that the controls graph reads is one of its actions.
pub(super) fn is_action(project: &Project, file: &str, name: &str) -> bool {
    let text = project.text(file).filter(|_| FileKind::of(file) == FileKind::Controls);
    let graph = text.and_then(|text| parse(text, project.catalog(file)).ok());
    graph.is_some_and(|graph| graph.nodes().any(|(_, node)| node.kind == Kind::Action(name.to_owned())))
}

impl Search<'_> {
    /// Gives whether the file could be parsed.
    pub(super) fn graph(&mut self, file: &str, text: &str) -> bool {
        let Ok(mut graph) = parse(text, self.project.catalog(file)) else { return false };
        let environment = match FileKind::of(file) {
            FileKind::Controls => self.draft.names.control_environment(),
            _ => self.environment(),
        };
        graph.resolve_calls(self.project.catalog(file), environment);
        let (hits, keys) = (Scan::new(self, file, text, &graph, environment).hits(), graph.keys());
        self.found.extend(hits.into_iter().map(|(id, (span, spelling, role))| {
            let place = Place::Nodes(file.to_owned(), keys.get(&id).cloned().into_iter().collect());
            Mention { place, span, spelling, role }
        }));
        true
    }

    /// The mentions in a formula or an expectation whose value is to be a `ty`, in order. `None` if it cannot be parsed.
    pub(super) fn expression(&self, file: &str, text: &str, ty: &Type) -> Option<Vec<Hit>> {
        let mut graph = parse_expression(text, self.project.catalog(file)).ok()?;
        graph.resolve_calls(self.project.catalog(file), self.environment());
        // An expression is read as an action.
        let mut environment = self.environment().clone();
        environment.allow_actions();
        let mut scan = Scan::new(self, file, text, &graph, &environment);
        graph.items.iter().for_each(|item| scan.want(item.node(), ty));
        let mut hits: Vec<Hit> = scan.hits().into_iter().map(|(_, hit)| hit).collect();
        hits.sort_by_key(|(span, ..)| span.start);
        Some(hits)
    }
}

pub(super) struct Scan<'a> {
    pub search: &'a Search<'a>,
    pub file: &'a str,
    pub text: &'a str,
    pub graph: &'a Graph,
    catalog: &'a Catalog,
    pub survey: Survey,
    /// The nodes that look like reads of variables, but name a state.
    pub states: BTreeSet<NodeId>,
    /// The nodes that look like reads of variables, but say what `send` sends.
    events: BTreeSet<NodeId>,
}

/// What a path has come to, before its next field.
#[derive(PartialEq)]
pub(super) enum Reached<'a> {
    /// A first name, such as `game`.
    Name(&'a str),
    Component(&'a str),
    Graph(&'a str),
    Value,
}

impl<'a> Scan<'a> {
    fn new(
        search: &'a Search<'a>,
        file: &'a str,
        text: &'a str,
        graph: &'a Graph,
        environment: &Environment,
    ) -> Scan<'a> {
        let catalog = search.project.catalog(file);
        let survey = survey(graph, catalog, environment);
        let (events, states) = Default::default();
        let mut scan = Scan { search, file, text, graph, catalog, survey, events, states };
        let wired = |ty: PinType| {
            let inputs =
                graph.nodes().flat_map(|(id, node)| node.inputs.iter().map(move |input| (id, input)));
            inputs
                .filter(|(id, input)| scan.declared(*id, input) == Some(&ty))
                .filter_map(|(_, input)| wired_to(input))
                .collect()
        };
        (scan.events, scan.states) = (wired(PinType::Event), wired(PinType::State));
        scan
    }

    /// Notes that a node's result is to be a `ty`, and so are the inputs that it passes on.
    fn want(&mut self, id: NodeId, ty: &Type) {
        let node = &self.graph[id];
        let ty = match (&node.kind, ty) {
            (Kind::Action(_) | Kind::Select, ty) => ty,
            (Kind::List(_), Type::List(item)) => item,
            _ => return,
        };
        for input in node.inputs.iter().filter(|input| input.pin != pin::CONDITION) {
            self.survey.wanted.insert((id, input.pin.clone()), ty.clone());
            wired_to(input).inspect(|&from| self.want(from, ty));
        }
    }

    fn hits(&self) -> Vec<(NodeId, Hit)> {
        let of_node = |(id, node): (NodeId, &'a Node)| {
            let word = self.word(id, node).map(|(span, role)| (span, Spelling::Bare, role));
            let texts = node.inputs.iter().filter_map(move |input| self.literal(id, node, input));
            word.into_iter()
                .chain(texts)
                .chain(self.members(id))
                .chain(self.data(id))
                .map(move |hit| (id, hit))
        };
        // A text's node is the last that starts before it.
        let prompt = |span: Range<usize>| {
            let before = self.graph.nodes().filter(|(_, node)| node.span.start <= span.start);
            let (id, _) = before.max_by_key(|(_, node)| node.span.start).or(self.graph.nodes().next())?;
            Some((id, (span, Spelling::Bare, Role::Refers)))
        };
        let prompts = self.search.prompts_in_code(self.text).into_iter().filter_map(prompt);
        self.graph.nodes().flat_map(of_node).chain(prompts).collect()
    }

    /// Where a node itself spells the symbol.
    fn word(&self, id: NodeId, node: &Node) -> Option<(Range<usize>, Role)> {
        let (name, Span { start, end, .. }) = (self.search.symbol.name(), node.span);
        let at = |start: usize, role: Role| Some((start..start + name.len(), role));
        let is_own = FileKind::of(self.file) == FileKind::Controls;
        let refers = match (&node.kind, &self.search.symbol) {
            (Kind::Variable { name: found, .. }, Symbol::GraphVariable(home, _))
                if found == name && home == self.file =>
            {
                return at(start, Role::Declares);
            }
            (Kind::Action(found), Symbol::Action(_)) if is_own && found == name => {
                return at(end - name.len(), Role::Declares);
            }
            (Kind::Event { name: found, .. }, Symbol::Action(_)) => {
                let (how, what) = found.split_once(' ')?;
                let after = start + how.len();
                let is_it = ["pressed", "released"].contains(&how) && what == name;
                return at(after + self.text[after..end].find(name).filter(|_| is_it)?, Role::Refers);
            }
            (Kind::Event { name: found, .. }, Symbol::Event(_)) => found == name,
            (Kind::Get(found), symbol) if found == name => match symbol {
                Symbol::Event(_) => self.events.contains(&id),
                Symbol::GraphVariable(home, _) => {
                    home == self.file && !self.events.contains(&id) && !self.states.contains(&id)
                }
                Symbol::Action(_) => is_own,
                _ => false,
            },
            (Kind::Field(found), symbol) if found == name => match symbol {
                Symbol::GameVariable(_) => self.owner(id, MAX_PATH) == Reached::Name("game"),
                Symbol::Action(_) => !is_own && self.owner(id, MAX_PATH) == Reached::Name("input"),
                Symbol::Component(_) => self.reached(id, MAX_PATH) == Reached::Component(name),
                Symbol::Field(component, _) => self.owner(id, MAX_PATH) == Reached::Component(component),
                _ => false,
            },
            _ => false,
        };
        at(start, Role::Refers).filter(|_| refers)
    }

    /// What a field is read from.
    pub(super) fn owner(&self, field: NodeId, depth: usize) -> Reached<'a> {
        self.behind(field, pin::OF, depth)
    }

    fn behind(&self, id: NodeId, pin: &str, depth: usize) -> Reached<'a> {
        let from = self.graph[id].input(pin).and_then(wired_to).filter(|_| depth > 0);
        from.map_or(Reached::Value, |from| self.reached(from, depth - 1))
    }

    pub(super) fn reached(&self, id: NodeId, depth: usize) -> Reached<'a> {
        let environment = self.search.environment();
        match &self.graph[id].kind {
            Kind::Get(name) if environment.first_names().any(|first| first == name) => Reached::Name(name),
            Kind::Get(name) if self.is_graph(id, name) => Reached::Graph(name),
            Kind::Field(name)
                if self.is_graph(id, name)
                    && environment.registry().find(name).is_none()
                    && self.owner(id, depth) == Reached::Value =>
            {
                Reached::Graph(name)
            }
            Kind::Value => self.behind(id, pin::VALUE, depth),
            // A vector's `x` has a type, and a component that is called `x` has none.
            Kind::Field(name)
                if environment.registry().find(name).is_some()
                    && !self.survey.results.contains_key(&id)
                    && self.owner(id, depth) == Reached::Value =>
            {
                Reached::Component(name)
            }
            _ => Reached::Value,
        }
    }

    /// Where a text that is typed on a pin spells the symbol.
    fn literal(&self, id: NodeId, node: &Node, input: &Input) -> Option<Hit> {
        let Source::Literal(Literal::Text(text)) = &input.source else { return None };
        let as_a = |ty: &Type| {
            Some((self.search.role_of_asset(self.file, text, ty)?, Spelling::WireText.for_type(ty)))
        };
        let (role, spelling) =
            match (self.declared(id, input), self.survey.wanted.get(&(id, input.pin.clone()))) {
                (Some(PinType::Event), _) if let Symbol::Action(action) = &self.search.symbol => {
                    text.split_once(' ')
                        .filter(|&(how, what)| ["pressed", "released"].contains(&how) && what == action)?;
                    let start = input.span.start
                        + self.text[input.span.start..input.span.end].rfind(action.as_str())?;
                    return Some((start..start + action.len(), Spelling::Bare, Role::Refers));
                }
                (Some(PinType::Event), _) => (self.search.symbol == Symbol::Event(text.clone()))
                    .then_some((Role::Refers, Spelling::WireText)),
                _ if self.names_the_state(id, input, text) || self.names_the_row(id, text) => {
                    Some((Role::Refers, Spelling::WireText))
                }
                _ if let Some([level, at]) = wirework_sim::crossing(node)
                    && let (Source::Literal(Literal::Text(level)), true) =
                        (&level.source, at.pin == input.pin) =>
                {
                    self.search.role_of_arrival(level, text).map(|role| (role, Spelling::WireText))
                }
                _ if self.compares_with_a_name(node) => as_a(&Type::Asset("name".into())),
                // An error nearby can keep the checker from a pin, but not from its declaration.
                (_, Some(ty)) | (Some(PinType::Is(ty)), None) => as_a(ty),
                _ => None,
            }?;
        let written = &self.text[input.span.start..input.span.end];
        let (open, close) = (written.find('"')?, written.rfind('"')?);
        Some((input.span.start + open..input.span.start + close + 1, spelling, role))
    }

    /// Whether a node is such as `other.Name.text == "player"`.
    fn compares_with_a_name(&self, node: &Node) -> bool {
        let is_name = |side: NodeId| self.owner(side, MAX_PATH) == Reached::Component("Name");
        matches!(node.kind, Kind::Binary(operator) if operator.compares()) && node.sources().any(is_name)
    }

    pub(super) fn declaration(&self, id: NodeId) -> Option<&Declaration> {
        let Kind::Call(name) = &self.graph[id].kind else { return None };
        self.survey.declarations.get(&id).or_else(|| self.catalog.find(name))
    }

    pub(super) fn declared(&self, id: NodeId, input: &Input) -> Option<&PinType> {
        self.declaration(id)?.inputs.iter().find(|pin| *pin.name == *input.pin).map(|pin| &pin.ty)
    }
}

fn wired_to(input: &Input) -> Option<NodeId> {
    if let Source::Wire(from, _) = input.source { Some(from) } else { None }
}
