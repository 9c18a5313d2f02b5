//! Compiles what a user types into a debugger, with the names of the place where the game has stopped.

use std::borrow::Cow;
use std::sync::Arc;

use wirework_ecs::Type;

use super::{Code, Compiler, Symbols};
use crate::bytecode::{Instruction, StateId, Typed};
use crate::callables::Callables;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::environment::Environment;
use crate::model::{Flow, Graph, Kind, NodeId, pin};
use crate::program::{Origin, Program, Trigger};
use crate::text::{parse, parse_expression};
use crate::verify::Linked;
use crate::vm::Scope;

/// An expression or an assignment, for [`Machine::answer`](crate::Machine::answer).
#[derive(Clone)]
pub struct Inquiry {
    /// It holds one program, which has the variables of the one that is inquired into.
    pub(crate) linked: Arc<Linked>,
    pub(crate) routine: usize,
    pub(crate) result: Typed,
    /// How many plain and held registers it starts with a copy of.
    pub(crate) borrowed: [u16; 2],
    pub(crate) assigns: bool,
    is_local: bool,
}

/// What the text of an [`Inquiry`] can name.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// Where the game has stopped.
    pub scope: &'a Scope,
    /// Those of the scope's program.
    pub symbols: Option<&'a Symbols>,
    /// The nodes.
    pub catalog: &'a Catalog,
    /// The game's names.
    pub environment: &'a Environment,
}

impl Inquiry {
    /// An expression.
    pub fn expression(text: &str, around: Surroundings<'_>) -> Result<Inquiry, Diagnostic> {
        let graph = parse_expression(text, &around.reduced_catalog()).map_err(first)?;
        let action = graph.items[0].node();
        let is_local = around.is_local(&graph, action);
        Ok(Inquiry { is_local, ..around.compile(&graph, |it| it.read(action, pin::VALUE, None))? })
    }

    /// An assignment, such as `speed = 2` or `game.score += 1`. Its value is the new one.
    pub fn assignment(text: &str, around: Surroundings<'_>) -> Result<Inquiry, Diagnostic> {
        let graph = parse(&format!("on start {{\n{text}\n}}"), &around.reduced_catalog()).map_err(first)?;
        let step = graph.items.first().and_then(|head| graph[head.node()].flow(Flow::Next));
        let is_alone = |&step: &NodeId| graph.items.len() == 1 && graph[step].flows().is_empty();
        let Some((step, &Kind::Assign(operator))) =
            step.filter(is_alone).map(|step| (step, &graph[step].kind))
        else {
            let help = "write a variable or a field, `=` and a value: `game.score = 10`";
            return Err(Diagnostic::error(Span::default(), "this is not an assignment", help));
        };
        let inquiry = around.compile(&graph, |compiler| {
            compiler.assign(step, operator)?;
            compiler.forget_since(0);
            compiler.read(step, pin::TARGET, None)
        });
        Ok(Inquiry { assigns: true, ..inquiry? })
    }

    /// The type of its value.
    pub fn ty(&self) -> &Type {
        &self.result.ty
    }

    /// Whether it is a local of the run, or a part of one, and so has no history beyond that run.
    pub fn is_local(&self) -> bool {
        self.is_local
    }

    pub(super) fn of(linked: &Arc<Linked>, routine: usize, result: Typed, borrowed: [u16; 2]) -> Inquiry {
        Inquiry { linked: linked.clone(), routine, result, borrowed, assigns: false, is_local: false }
    }

    pub(super) fn link(
        mut program: Program,
        catalog: &Catalog,
        environment: &Environment,
    ) -> Option<Arc<Linked>> {
        program.origins.fill(0);
        program.steps.fill(None);
        program.nodes.extend(program.nodes.is_empty().then(|| Origin { key: Default::default(), line: 0 }));
        Linked::new(vec![program], catalog, environment).ok().map(Arc::new)
    }
}

fn first(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Diagnostic {
    let error = diagnostics.into_iter().find(|it| it.severity == Severity::Error);
    error
        .unwrap_or_else(|| Diagnostic::error(Span::default(), "this is too large to compile", "ask for less"))
}

impl Surroundings<'_> {
    fn reduced_catalog(&self) -> Cow<'_, Catalog> {
        self.catalog
            .without(self.symbols.into_iter().flat_map(|it| it.source.functions()).map(|(name, _)| name))
    }

    /// What is reached through a local that is an entity is that entity's, and no local itself.
    fn is_local(&self, graph: &Graph, action: NodeId) -> bool {
        let is_path = |id: NodeId| id == action || matches!(graph[id].kind, Kind::Field(_) | Kind::Index);
        let inner = |&id: &NodeId| graph[id].sources().next().filter(|_| is_path(id));
        let path: Vec<NodeId> = std::iter::successors(Some(action), inner).collect();
        let Some(Kind::Get(read)) = path.last().map(|&root| &graph[root].kind) else { return false };
        let mut names = self.symbols.into_iter().flat_map(|it| it.names(self.scope.at));
        names.any(|(name, value)| name == read && (value.ty != Type::Entity || path.len() == 2))
    }

    fn compile(
        &self,
        graph: &Graph,
        work: impl FnOnce(&mut Compiler<'_>) -> Option<Typed>,
    ) -> Result<Inquiry, Diagnostic> {
        let (Surroundings { scope, symbols, catalog, environment }, blank) = (*self, Graph::default());
        let callables = Callables::new(symbols.map_or(&blank, |it| &it.source), catalog, environment);
        let mut graph = Cow::Borrowed(graph);
        callables.resolve(&mut graph);

        let mut compiler = Compiler::new(&graph, &callables);
        let shape = symbols.filter(|_| scope.instance.is_some()).map(|it| &it.shape);
        let mut program = shape.cloned().unwrap_or_default();
        if let Some(shape) = shape {
            compiler.program = shape.clone();
            compiler.variables = shape.variables.iter().map(|it| &*it.name).zip((0..).map(Some)).collect();
            compiler.state_names =
                shape.state_names().iter().map(|it| &**it).zip((0..).map(StateId)).collect();
        }
        for (name, value) in symbols.into_iter().flat_map(|it| it.names(scope.at)) {
            compiler.locals.entry(name).or_insert(value);
        }
        compiler.aside_of = scope.program;
        let kept = symbols.map_or([0; 2], |it| it.kept(scope.at));
        let compiled = compiler.aside(kept, &mut program, work);
        // A latch has been given columns past the instance's, which read as zeros.
        program.columns = compiler.program.columns;
        let inquiry = compiled.and_then(|(routine, result)| {
            Some(Inquiry::of(&Inquiry::link(program, catalog, environment)?, routine, result, kept))
        });
        inquiry.ok_or_else(|| first(compiler.diagnostics))
    }
}

impl Compiler<'_> {
    /// Adds a routine to a program, which begins with the `kept` registers of another and keeps the value that `work` gives.
    pub(super) fn aside(
        &mut self,
        kept: [u16; 2],
        into: &mut Program,
        work: impl FnOnce(&mut Self) -> Option<Typed>,
    ) -> Option<(usize, Typed)> {
        self.code = Code::new(Trigger::Action);
        [self.code.routine.plain.kept, self.code.routine.held.kept] = kept;
        let value = work(self)?;
        let result = self.keep(&value);
        self.code.emit(Instruction::End {});
        let code = std::mem::replace(&mut self.code, Code::new(Trigger::Action));
        (!code.is_full()).then(|| {
            code.append_to(into);
            (into.routines.len() - 1, result)
        })
    }
}
