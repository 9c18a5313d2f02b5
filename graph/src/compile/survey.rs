//! What an editor shows of a graph: the checker's own view of its types, loose nodes included.

use std::borrow::Cow;
use std::collections::BTreeMap;

use wirework_ecs::Type;

use super::{Compiler, Outputs, with_compiler};
use crate::catalog::{Catalog, Declaration};
use crate::diagnostic::{Diagnostic, Severity};
use crate::environment::Environment;
use crate::interface::Function;
use crate::model::{Graph, Item, NodeId, pin};
use crate::program::{Trigger, Variable};

/// The types and problems of a graph. A type is missing where an error hides it.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// What [`compile`](crate::compile) reports and, as warnings, the errors that loose nodes would have.
    pub diagnostics: Vec<Diagnostic>,
    /// The type of each node's `result`.
    pub results: BTreeMap<NodeId, Type>,
    /// By node and pin, the type that a value typed there is taken as.
    pub wanted: BTreeMap<(NodeId, String), Type>,
    /// The graph's variables.
    pub variables: Vec<Variable>,
    /// The graph's functions.
    pub functions: Vec<Function>,
    /// The pins of each call that the catalog alone does not give: of a function or a record, or one that names an
    /// event or an asset with parameters.
    pub declarations: BTreeMap<NodeId, Declaration>,
}

#[derive(Default)]
pub(super) struct Findings {
    survey: Survey,
    /// The outputs of every event and step so far.
    steps: BTreeMap<NodeId, Outputs>,
}

/// Checks a graph, and keeps the types.
pub fn survey(graph: &Graph, catalog: &Catalog, environment: &Environment) -> Survey {
    with_compiler(graph, catalog, environment, |mut compiler| {
        compiler.findings = Some(Findings::default());
        compiler.items();
        let real = std::mem::take(&mut compiler.diagnostics);
        compiler.graph.items.iter().for_each(|&item| compiler.rehearse(item));
        let would_be = compiler
            .diagnostics
            .difference(&real)
            .map(|found| Diagnostic { severity: Severity::Warning, ..found.clone() });
        let declared = |(id, _)| match compiler.callables.declaration(compiler.graph, id)? {
            Cow::Owned(declaration) => Some((id, declaration)),
            Cow::Borrowed(_) => None,
        };
        Survey {
            diagnostics: would_be.chain(real.iter().cloned()).collect(),
            declarations: compiler.graph.nodes().filter_map(declared).collect(),
            functions: compiler.callables.own.clone(),
            variables: compiler.program.variables,
            ..compiler.findings.unwrap_or_default().survey
        }
    })
}

impl Compiler<'_> {
    /// Checks an item that never runs, as if every step that it reads from had run before it.
    fn rehearse(&mut self, item: Item) {
        let (id, Some(findings)) = (item.node(), &self.findings) else { return };
        if matches!(item, Item::Root(_))
            || (item == Item::Def(id) && findings.survey.results.contains_key(&id))
        {
            return;
        }
        self.known = findings.steps.clone();
        self.learnt.clear();
        self.begin(id, Trigger::Action);
        if item == Item::Loose(id) {
            let end = self.code.label();
            self.region(Some(id), end);
        } else {
            let outputs = self.within(id, |compiler| compiler.evaluate(id, None));
            self.note_outputs(id, &outputs);
        }
    }

    pub(super) fn note_outputs(&mut self, id: NodeId, outputs: &Outputs) {
        let Some(findings) = &mut self.findings else { return };
        // A loop has no outputs once it is over.
        let over = outputs.as_ref().is_some_and(Vec::is_empty) && self.graph[id].kind.is_loop();
        if (self.steps.contains(&id) || self.graph[id].kind.is_root()) && !over {
            findings.steps.insert(id, outputs.clone());
        }
        let result = outputs.iter().flatten().find(|(pin, _)| pin == pin::RESULT);
        self.note_result(id, result.map(|(_, value)| value.ty.clone()));
    }

    pub(super) fn note_result(&mut self, id: NodeId, ty: Option<Type>) {
        if let (Some(findings), Some(ty)) = (&mut self.findings, ty) {
            findings.survey.results.insert(id, ty);
        }
    }

    pub(super) fn note_wanted(&mut self, id: NodeId, pin: &str, ty: Option<&Type>) {
        if let (Some(findings), Some(ty)) = (&mut self.findings, ty) {
            findings.survey.wanted.insert((id, pin.to_owned()), ty.clone());
        }
    }
}
