//! A game's `.wire` files: compiling them, attaching them, and putting them in canonical form.

use std::collections::BTreeSet;
use std::path::PathBuf;

use toml::de::{DeTable, DeValue};
use wirework_assets::Source;
use wirework_ecs::{Text, Value};
use wirework_graph::model::Graph;
use wirework_graph::{
    Catalog, Compiled, Environment, EventId, Program, VariableKind, choose, compile, parse, suggest,
};

use super::document::{Document, Node, Problems, entries, one_or_many};
use super::values::Values;
use super::{CONTROLS, file_named, names_in, text_file};
use crate::engine::Engine;
use crate::features::spawning::Attachment;
use crate::problem::{Problem, TextFile};

/// Compiles one graph. `None` if it could not even be parsed, so that nothing is known of its variables.
pub(super) fn compile_file(
    name: &str,
    file: &TextFile,
    catalog: &Catalog,
    environment: &Environment,
    problems: &Problems,
) -> Option<(Graph, Compiled)> {
    let (compiled, diagnostics) = match parse(&file.text, catalog) {
        Ok(graph) => {
            let mut compiled = compile(name, &graph, catalog, environment);
            let diagnostics = std::mem::take(&mut compiled.diagnostics);
            (Some((graph, compiled)), diagnostics)
        }
        Err(diagnostics) => (None, diagnostics),
    };
    diagnostics.into_iter().for_each(|diagnostic| problems.add(file.diagnosed(diagnostic)));
    compiled
}

/// The game's graphs, in order of path.
pub(super) struct Graphs {
    pub names: Vec<Text>,
    pub compiled: Vec<Option<Compiled>>,
    pub contacts: [EventId; 6],
    /// Those that add components.
    pub builders: BTreeSet<usize>,
    /// Each graph and variable that names an entity of another level, which is checked once that has been read.
    pub arrivals: BTreeSet<(usize, usize)>,
}

impl Graphs {
    fn program(&self, index: usize) -> Option<&Program> {
        self.compiled[index].as_ref()?.program.as_ref()
    }

    /// Whether a graph listens for an event that only a body gets.
    pub(super) fn awaits_contact(&self, index: usize) -> bool {
        self.program(index).is_some_and(|program| self.contacts.iter().any(|&event| program.handles(event)))
    }

    /// Reads the `graphs` at the top of a file, which are the level's or the game's own.
    pub(super) fn without_entity(&self, values: Values<'_>) -> Vec<Attachment> {
        let (document, mut attached) = (values.document, Vec::new());
        self.attach(values, &document.root, &mut attached);
        self.warn_without_entity(document, &attached);
        attached
    }

    pub(super) fn warn_without_entity(&self, document: &Document<'_>, attached: &[Attachment]) {
        for &Attachment { program, .. } in attached {
            let needs = match self.program(program) {
                Some(program) if program.reads_self() => "uses `self`",
                _ if self.awaits_contact(program) => "listens for contacts",
                _ => continue,
            };
            let message = format!("`{}` {needs}, but here it is on no entity", self.names[program]);
            let span = document.root.get("graphs").map(Node::span).unwrap_or_default();
            document.warn(span, message, "move it to the `graphs` of an entity");
        }
    }

    /// Reads a table's `graphs`. One that `attached` already has gets the new values on top of its own.
    pub(super) fn attach(&self, values: Values<'_>, table: &DeTable<'_>, attached: &mut Vec<Attachment>) {
        let inherited = attached.len();
        for Attachment { program, given } in table
            .get("graphs")
            .map(one_or_many)
            .unwrap_or_default()
            .iter()
            .filter_map(|node| self.attachment(values, node))
        {
            match attached[..inherited].iter_mut().find(|old| old.program == program) {
                Some(old) => {
                    old.given.retain(|(index, _)| given.iter().all(|(new, _)| new != index));
                    old.given.extend(given);
                }
                None => attached.push(Attachment { program, given }),
            }
        }
    }

    /// `"graphs/a.wire"`, or `{ use = "graphs/a.wire", parameter = value }`.
    fn attachment(&self, values: Values<'_>, node: &Node<'_>) -> Option<Attachment> {
        let document = values.document;
        let (path, settings) = match node.get_ref() {
            DeValue::String(_) => (node, Vec::new()),
            DeValue::Table(table) if let Some(path) = table.get("use") => (path, entries(table)),
            _ => {
                return document.error(
                    node.span(),
                    "this does not say which graph to use",
                    "write it like this: { use = \"graphs/door.wire\", speed = 2 }",
                );
            }
        };
        let name = document.text(path)?;
        let Some(program) = choose(name, &self.names) else {
            return document.error(
                path.span(),
                format!("there is no graph `{name}`"),
                suggest(name, self.names.iter().map(Text::as_str)),
            );
        };
        let Some(compiled) = &self.compiled[program] else {
            if settings.len() > 1 {
                document.problems.note_loss();
            }
            return Some(Attachment { program, given: Vec::new() });
        };
        let parameters = || {
            compiled
                .variables
                .iter()
                .enumerate()
                .filter(|(_, variable)| variable.kind == VariableKind::Parameter)
        };
        let given =
            settings.into_iter().filter(|(key, _)| key.get_ref() != "use").filter_map(|(key, node)| {
                match parameters().find(|(_, parameter)| *parameter.name == **key.get_ref()) {
                    Some((index, parameter))
                        if self.arrivals.contains(&(program, index))
                            && let Some(text) = node.get_ref().as_str()
                            && let Some(Err(_)) = values.environment.spell(text, &parameter.ty) =>
                    {
                        Some((index, Value::Text(text.trim().into())))
                    }
                    Some((index, parameter)) => Some((index, values.read(node, &parameter.ty)?)),
                    None if compiled.variables.iter().any(|variable| *variable.name == **key.get_ref()) => {
                        document.error(
                            key.span(),
                            format!("`{key}` is a `var` of `{name}`, and only a `param` can be set here"),
                            "declare it with `param`",
                        )
                    }
                    None if !compiled.declares_all => {
                        document.problems.note_loss();
                        None
                    }
                    None => document.unknown(
                        key,
                        format!("`{name}` has no parameter `{key}`"),
                        parameters().map(|(_, parameter)| parameter.name.as_str()),
                    ),
                }
            });
        Some(Attachment { program, given: given.collect() })
    }
}

/// A graph whose file is not in canonical form.
pub struct Reformatted {
    /// The file.
    pub path: PathBuf,
    /// What it should hold.
    pub text: String,
}

/// The graphs whose text is not canonical, and the problems of those that cannot be parsed. Line ends and a
/// byte order mark alone are no reason to change a file.
pub fn reformat(engine: &Engine, source: &Source) -> (Vec<Reformatted>, Vec<Problem>) {
    let controls = file_named(source, CONTROLS).map(|name| (name, engine.control_catalog()));
    let graphs = names_in(source, "graphs", "wire").map(|name| (name, engine.nodes.catalog()));
    let (mut changes, problems) = (Vec::new(), Problems::default());
    for (name, catalog) in controls.into_iter().chain(graphs) {
        let Some(file) = problems.keep(text_file(source, name)) else { continue };
        match parse(&file.text, catalog).map(|graph| graph.to_text(catalog)) {
            Ok(text) if text == file.text => {}
            Ok(text) => changes.push(Reformatted { path: file.path, text }),
            Err(diagnostics) => {
                diagnostics.into_iter().for_each(|diagnostic| problems.add(file.diagnosed(diagnostic)))
            }
        }
    }
    (changes, problems.take_sorted())
}
