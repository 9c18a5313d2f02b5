//! The checker and the compiler, which are one pass: what is checked is what runs.
//!
//! `flow` orders a handler's steps and `step` compiles each. `value`, `place`, `operator` and `call`
//! compile what a step reads, and `code` collects the instructions. A function that returns `None` has
//! already said why.

mod call;
mod code;
mod flow;
mod operator;
mod place;
mod step;
mod survey;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use wirework_ecs::Type;

use self::code::Code;
use self::place::Place;
use self::survey::Findings;
pub use self::survey::{Survey, survey};
use crate::bytecode::{Column, HeldColumn, Instruction, Slot};
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Severity, Span, suggest};
use crate::environment::{Environment, EventId};
use crate::model::{Flow, Graph, Item, Kind, NodeId, Policy, pin};
use crate::program::{Origin, Program, Store, Trigger, Variable, VariableKind};
use crate::text::parse_expression;

/// What the checker found, and the program unless any of it is an error.
pub struct Compiled {
    /// The bytecode.
    pub program: Option<Program>,
    /// Errors and warnings, in file order.
    pub diagnostics: Vec<Diagnostic>,
    /// The graph's variables, as far as they could be worked out. They are there even if the program is not.
    pub variables: Vec<Variable>,
    /// Whether that is all of them.
    pub declares_all: bool,
}

/// Checks and compiles a graph. `path` is what faults will call it.
pub fn compile(path: &str, graph: &Graph, catalog: &Catalog, environment: &Environment) -> Compiled {
    Compiler::new(path, graph, catalog, environment, false).run()
}

/// Checks and compiles one expression, for [`Machine::evaluate`](crate::Machine::evaluate). Its type is that
/// of the program's only variable.
pub fn compile_expression(path: &str, text: &str, catalog: &Catalog, environment: &Environment) -> Compiled {
    match parse_expression(text, catalog) {
        Ok(graph) => Compiler::new(path, &graph, catalog, environment, true).run(),
        Err(diagnostics) => {
            Compiled { program: None, diagnostics, variables: Vec::new(), declares_all: false }
        }
    }
}

/// A value in a register.
#[derive(Clone, Debug)]
struct Typed {
    slot: Slot,
    ty: Type,
}

/// A node's outputs by pin; `None` if it has an error, which its readers then need not repeat.
type Outputs = Option<Vec<(String, Typed)>>;

struct Compiler<'a> {
    graph: &'a Graph,
    catalog: &'a Catalog,
    environment: &'a Environment,
    is_expression: bool,
    keys: BTreeMap<NodeId, String>,
    /// Every node that flow can reach.
    steps: BTreeSet<NodeId>,
    program: Program,
    diagnostics: BTreeSet<Diagnostic>,
    origins: BTreeMap<NodeId, u32>,
    memories: BTreeMap<NodeId, Column>,
    /// By name: its place among the program's, or `None` if its declaration has an error.
    variables: BTreeMap<&'a str, Option<usize>>,

    code: Code,
    /// The steps that have certainly run by now, and the pure nodes that this step has evaluated.
    known: BTreeMap<NodeId, Outputs>,
    /// The keys of `known`, oldest first.
    learnt: Vec<NodeId>,
    /// The pure nodes being evaluated, outermost first.
    evaluating: Vec<NodeId>,
    loops: Vec<flow::Loop>,
    /// Kept only for a [`Survey`].
    findings: Option<Findings>,
}

impl<'a> Compiler<'a> {
    fn new(
        path: &str,
        graph: &'a Graph,
        catalog: &'a Catalog,
        environment: &'a Environment,
        is_expression: bool,
    ) -> Self {
        let loose = graph.items.iter().filter(|item| matches!(item, Item::Loose(_))).map(|item| item.node());
        Compiler {
            graph,
            catalog,
            environment,
            is_expression,
            keys: graph.keys(),
            steps: graph.nodes().flat_map(|(_, node)| node.successors()).chain(loose).collect(),
            program: Program { path: path.into(), ..Program::default() },
            diagnostics: BTreeSet::new(),
            origins: BTreeMap::new(),
            memories: BTreeMap::new(),
            variables: BTreeMap::new(),
            code: Code::new(Trigger::Action, Policy::Overlap),
            known: BTreeMap::new(),
            learnt: Vec::new(),
            evaluating: Vec::new(),
            loops: Vec::new(),
            findings: None,
        }
    }

    fn run(mut self) -> Compiled {
        self.items();
        let sound = self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        let variables = self.program.variables.clone();
        Compiled {
            program: sound.then_some(self.program),
            declares_all: self.variables.values().all(Option::is_some),
            diagnostics: self.diagnostics.into_iter().collect(),
            variables,
        }
    }

    fn items(&mut self) {
        let graph = self.graph;
        for id in graph.items.iter().map(|item| item.node()) {
            match &graph[id].kind {
                Kind::Variable { name, ty, parameter } => {
                    let kind = if *parameter { VariableKind::Parameter } else { VariableKind::Variable };
                    self.declare(id, name, ty.as_deref(), kind);
                }
                Kind::Action(name) => self.declare(id, name, None, VariableKind::Action),
                _ => {}
            }
        }
        let read: BTreeSet<NodeId> = graph.nodes().flat_map(|(_, node)| node.sources()).collect();
        for &item in &graph.items {
            match (item, &graph[item.node()].kind) {
                (Item::Root(id), Kind::Event { name, outputs, policy }) => {
                    self.handler(id, name, outputs, *policy)
                }
                (Item::Loose(id), _) => self.warn(
                    id,
                    "nothing leads to this step, so it never runs",
                    "wire it to a handler, or remove it",
                ),
                (Item::Def(id), _) if !read.contains(&id) => {
                    self.warn(id, "nothing reads this value", "use it, or remove it")
                }
                (Item::Def(id), _)
                    if let Some(name) = &graph[id].name
                        && self.variables.contains_key(name.as_str()) =>
                {
                    self.error::<()>(id, format!("`{name}` is also a variable"), "rename one of them");
                }
                _ => {}
            }
        }
    }

    /// Declares a variable, and compiles the small handler that gives it its value.
    fn declare(&mut self, id: NodeId, name: &'a str, written: Option<&str>, kind: VariableKind) {
        let index = self.program.variables.len();
        let trigger =
            if kind == VariableKind::Action { Trigger::Action } else { Trigger::FirstValue(index as u32) };
        self.begin(id, trigger, Policy::Overlap);
        self.code.begin_step();
        let value = self.first_value(id, name, written, kind);
        if let Some(value) = &value {
            let store = match value.slot {
                Slot::Plain(_) => Store::Plain(self.column()),
                Slot::Held(_) => Store::Held(HeldColumn(self.code.count(&mut self.program.held_columns))),
            };
            self.program.variables.push(Variable { name: name.into(), ty: value.ty.clone(), kind, store });
            self.store(id, Place::Variable(index), value.clone());
        }
        self.variables.entry(name).or_insert(value.map(|_| index));
        self.finish(id);
    }

    fn first_value(
        &mut self,
        id: NodeId,
        name: &str,
        written: Option<&str>,
        kind: VariableKind,
    ) -> Option<Typed> {
        if self.variables.contains_key(name) {
            return self.error(id, format!("`{name}` is declared twice"), "rename one of them");
        }
        if self.is_defined(name) && !self.is_expression {
            return self.error(
                id,
                format!("`{name}` already means something in every graph"),
                "choose another name",
            );
        }
        if kind == VariableKind::Action && !self.is_expression {
            return self.action(id);
        }
        let given = self.graph[id].input(pin::VALUE).is_some();
        let ty = match written.map(|written| self.environment.parse_type(written)) {
            Some(Ok(ty)) => ty,
            Some(Err(help)) => return self.error(id, format!("there is no type `{}`", written?), help),
            None if given || self.is_expression => return self.read(id, pin::VALUE, None),
            None => {
                return self.error(
                    id,
                    format!("`{name}` has no type"),
                    format!("write `{name}: int`, or `{name} = 0`"),
                );
            }
        };
        // A wrong first value is reported, but the variable stays usable.
        let value = if given { self.read_as(id, pin::VALUE, &ty) } else { None };
        Some(value.unwrap_or_else(|| self.constant(&ty.default_value(), &ty)))
    }

    fn action(&mut self, id: NodeId) -> Option<Typed> {
        if !self.environment.has_actions() {
            return self.error(id, "only the controls graph declares actions", "move it to `controls.wire`");
        }
        self.evaluate_latches(id);
        let value = self.read(id, pin::VALUE, None)?;
        match value.ty {
            Type::Bool | Type::Float | Type::Vec2 => Some(value),
            ty => self.error(
                id,
                format!("an action cannot be {}", article(&ty)),
                "make it a bool, a float or a vec2",
            ),
        }
    }

    fn handler(&mut self, id: NodeId, name: &str, named: &[(String, String)], policy: Policy) {
        let found = self.environment.event(name);
        self.begin(id, Trigger::Event(found.map_or(EventId::START, |(event, _)| event)), policy);
        let outputs = match found {
            None => {
                self.error(id, format!("there is no event `{name}`"), self.environment.suggest_event(name))
            }
            Some((_, event)) => {
                let pins = || event.outputs.iter().map(|(pin, _)| pin.as_str());
                let outputs: Vec<(String, Typed)> =
                    event.outputs.iter().map(|(pin, ty)| (pin.to_string(), self.code.kept(ty))).collect();
                self.code.handler.arguments = outputs.iter().map(|(_, value)| value.slot).collect();
                match named.iter().find(|(pin, _)| !pins().any(|known| known == pin)) {
                    Some((pin, _)) => {
                        let help = match self.environment.global(pin) {
                            Some(_) => format!("leave it out: every graph can read `{pin}`"),
                            None if outputs.is_empty() => {
                                "it comes with nothing, so leave the brackets out".to_owned()
                            }
                            None => suggest(pin, pins()),
                        };
                        self.error(id, format!("`{name}` does not come with `{pin}`"), help)
                    }
                    None => Some(outputs),
                }
            }
        };
        self.learn(id, outputs);
        let end = self.code.label();
        self.region(self.graph[id].flow(Flow::Next), end);
        self.code.place(end);
        self.finish(id);
    }

    fn begin(&mut self, id: NodeId, trigger: Trigger, policy: Policy) {
        self.code = Code::new(trigger, policy);
        self.forget_since(0);
        self.at(id);
    }

    fn finish(&mut self, id: NodeId) {
        self.at(id);
        self.code.emit(Instruction::End {});
        match std::mem::replace(&mut self.code, Code::new(Trigger::Action, Policy::Overlap)).finish() {
            Some(handler) => self.program.handlers.push(handler),
            None => drop(self.error::<()>(
                id,
                "this is too large to compile",
                "split it into several handlers or graphs",
            )),
        }
    }

    fn column(&mut self) -> Column {
        Column(self.code.count(&mut self.program.columns))
    }

    /// Makes the instructions that follow belong to a node.
    fn at(&mut self, id: NodeId) {
        self.code.origin = *self.origins.entry(id).or_insert_with(|| {
            let key = self.keys.get(&id).map(String::as_str).unwrap_or_default();
            self.program.origins.push(Origin { key: key.into(), line: self.graph[id].span.line });
            self.program.origins.len() as u32 - 1
        });
    }

    fn learn(&mut self, id: NodeId, outputs: Outputs) {
        self.note_outputs(id, &outputs);
        self.known.insert(id, outputs);
        self.learnt.push(id);
    }

    /// Forgets all but the first `count` nodes learnt.
    fn forget_since(&mut self, count: usize) {
        for id in self.learnt.drain(count..) {
            self.known.remove(&id);
        }
    }

    fn error<T>(&mut self, id: NodeId, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.error_at(id, self.graph[id].span, message, help)
    }

    fn error_at<T>(
        &mut self,
        id: NodeId,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        self.diagnostics.insert(Diagnostic { node: Some(id), ..Diagnostic::error(span, message, help) });
        None
    }

    fn warn(&mut self, id: NodeId, message: &str, help: &str) {
        let diagnostic = Diagnostic::error(self.graph[id].span, message, help);
        self.diagnostics.insert(Diagnostic { severity: Severity::Warning, node: Some(id), ..diagnostic });
    }
}

/// A type as a noun: `an int`, `text`.
fn article(ty: &Type) -> String {
    let name = ty.to_string();
    match ty {
        Type::Text => name,
        _ if name.to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
        _ => format!("a {name}"),
    }
}
