//! Compiles a game's graphs, which can use one another, and the built-in behaviours with them.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use wirework_ecs::{Text, Type};
use wirework_graph::model::{Graph, Kind, Literal, Node, Source};
use wirework_graph::{
    Catalog, Compiled, Environment, EventId, Interface, Program, Variable, VariableKind, compile, parse,
    suggest,
};

use super::document::{Document, Problems};
use super::entities::Reader;
use super::graphs::Graphs;
use super::parameters::describe;
use crate::behaviours::Behaviour;
use crate::draft::{Draft, GraphFile};
use crate::features::animation::CLIP_NODES;
use crate::features::attaching::{ComponentName, GraphName};
use crate::features::models::CLIP;
use crate::features::spawning::PrefabPath;
use crate::game::Game;
use crate::pack::Reach;
use crate::problem::{Problem, TextFile};

const GRAPH: &str = GraphName::KIND;
const COMPONENT: &str = ComponentName::KIND;

struct Entry {
    path: Text,
    file: Option<TextFile>,
    graph: Option<Arc<Graph>>,
    /// A behaviour's problems, which matter only to a game that uses it. `None` for a game's own graph.
    held_back: Option<Vec<Problem>>,
}

impl Entry {
    fn calls(&self, of: &str) -> impl Iterator<Item = &Node> {
        let nodes = self.graph.iter().flat_map(|graph| graph.nodes()).map(|(_, node)| node);
        nodes.filter(move |node| matches!(&node.kind, Kind::Call(name) if name == of))
    }

    fn report(&mut self, diagnostics: Vec<wirework_graph::Diagnostic>, problems: &Problems) {
        let found = self
            .file
            .iter()
            .flat_map(|file| diagnostics.iter().map(|diagnostic| file.diagnosed(diagnostic.clone())));
        match &mut self.held_back {
            Some(held_back) => held_back.extend(found),
            None => found.for_each(|problem| problems.add(problem)),
        }
    }
}

/// The game's graphs by path, and then the behaviours. That is the order in which they are linked and run.
pub(super) struct Programs(Vec<Entry>);

impl Programs {
    pub(super) fn parse(
        paths: &[Text],
        files: &[Option<TextFile>],
        behaviours: &[Behaviour],
        catalog: &Catalog,
        problems: &Problems,
    ) -> Programs {
        let own = paths.iter().zip(files).map(|(path, file)| (path.clone(), file.clone(), None));
        let built_in = behaviours.iter().map(|it| {
            (it.path.into(), TextFile::new(it.path.into(), Ok(it.text.to_owned())).ok(), Some(Vec::new()))
        });
        let entry = |(path, file, held_back)| {
            let mut entry = Entry { path, file, graph: None, held_back };
            match entry.file.as_ref().map(|file| parse(&file.text, catalog)) {
                Some(Err(diagnostics)) => entry.report(diagnostics, problems),
                parsed => entry.graph = parsed.and_then(Result::ok).map(Arc::new),
            }
            entry
        };
        Programs(own.chain(built_in).map(entry).collect())
    }

    /// What graphs call each. A behaviour whose name the game has taken has none.
    fn names(&self) -> Vec<Text> {
        let own: BTreeSet<Text> = self
            .0
            .iter()
            .filter(|it| it.held_back.is_none())
            .map(|it| Interface::name_of(&it.path))
            .collect();
        let name = |entry: &Entry| {
            Some(Interface::name_of(&entry.path))
                .filter(|name| entry.held_back.is_none() || !own.contains(name))
        };
        self.0.iter().map(|entry| name(entry).unwrap_or_default()).collect()
    }

    /// Tells the environment of the graphs' variables and functions, and of what can be given to a graph or a component.
    pub(super) fn declare(&self, environment: &mut Environment, catalog: &Catalog) {
        let (names, registry) = (self.names(), environment.registry().clone());
        environment.set_assets(GRAPH, Some(names.iter().filter(|name| !name.is_empty()).cloned().collect()));
        environment.set_assets(COMPONENT, Some(registry.iter().map(|(_, info)| info.name.clone()).collect()));
        for (_, info) in registry.iter() {
            environment.set_parameters(
                COMPONENT,
                &info.name,
                info.fields.iter().map(|field| (field.name.clone(), field.ty.clone())).collect(),
            );
        }
        let graphs: Vec<_> = self
            .0
            .iter()
            .zip(&names)
            .map(|(entry, name)| (&*entry.path, &**name, entry.graph.as_deref()))
            .collect();
        environment.declare_graphs(&graphs, catalog);
        for graph in environment.graphs().to_vec() {
            environment.set_parameters(GRAPH, &graph.name, parameters(&graph.variables).collect());
        }
    }

    /// Tells it of each prefab's parameters: those of the graphs on its root. That takes a first reading of the prefabs,
    /// whose problems are left to the second.
    pub(super) fn declare_prefabs(
        &self,
        environment: &mut Environment,
        contacts: [EventId; 6],
        names: &[Text],
        documents: &[Option<Document<'_>>],
        problems: &Problems,
    ) {
        let declared = |(entry, graph): (&Entry, &Interface)| {
            let (variables, declares_all) = (graph.variables.clone(), graph.is_whole);
            entry.graph.as_ref().map(|_| Compiled {
                program: None,
                diagnostics: Vec::new(),
                variables,
                declares_all,
            })
        };
        let graphs = Graphs {
            names: self.paths(),
            compiled: self.0.iter().zip(environment.graphs()).map(declared).collect(),
            contacts,
            builders: BTreeSet::new(),
            arrivals: BTreeSet::new(),
        };
        let (models, looks) = Default::default();
        let (mut reader, was_muted) =
            (Reader::new((environment, &models, &looks), &graphs, names, documents), problems.mute(true));
        let prefabs: Vec<_> = (0..names.len()).map(|index| reader.prefab(index)).collect();
        problems.mute(was_muted);
        for (name, prefab) in names.iter().zip(prefabs) {
            let attached =
                prefab.iter().filter_map(|prefab| prefab.parts.first()).flat_map(|root| &root.graphs);
            let mut seen = BTreeSet::new();
            let all = attached.flat_map(|graph| parameters(&environment.graphs()[graph.program].variables));
            let firsts = all.filter(|(name, _)| seen.insert(name.clone())).collect();
            environment.set_parameters(PrefabPath::KIND, name, firsts);
        }
    }

    /// Warns of each clip that a graph names and no model of the game has.
    pub(super) fn check_clips(&self, game: &Game, problems: &Problems) {
        let known = LazyCell::new(|| {
            let models = &game.names.models;
            let used =
                models.among(&Reach::from_anywhere(game).texts).into_iter().filter_map(|it| models.get(it));
            used.flat_map(|rig| rig.names_of(CLIP)).collect::<Vec<String>>()
        });
        for (entry, file) in self.0.iter().filter_map(|entry| Some((entry, entry.file.as_ref()?))) {
            for input in
                CLIP_NODES.iter().flat_map(|it| entry.calls(it)).filter_map(|node| node.input("clip"))
            {
                if let Source::Literal(Literal::Text(name)) = &input.source
                    && !known.iter().any(|it| it.eq_ignore_ascii_case(name.trim()))
                {
                    let (message, help) =
                        (format!("no model in the game has a clip `{name}`"), suggest(name, known.iter()));
                    problems.add(file.error(input.span.start..input.span.end, message, help).into_warning());
                }
            }
        }
    }

    /// Warns of actions that are misspelt in the texts of the game's own graphs.
    pub(super) fn check_texts(&self, environment: &Environment, problems: &Problems) {
        let own = self.0.iter().filter(|entry| entry.held_back.is_none());
        for (graph, file) in own.filter_map(|entry| entry.graph.as_ref().zip(entry.file.as_ref())) {
            for (_, node) in graph.nodes() {
                let pieces = if let Kind::Format(pieces) = &node.kind { &pieces[..] } else { &[] };
                let literals = node.inputs.iter().filter_map(|input| match &input.source {
                    Source::Literal(Literal::Text(text)) => Some((text, input.span)),
                    _ => None,
                });
                for (text, span) in pieces.iter().map(|it| (it, node.span)).chain(literals) {
                    if let Some((message, help)) = super::slips::misspelt_action(text, environment) {
                        problems.add(file.error(span.start..span.end, message, help).into_warning());
                    }
                }
            }
        }
    }

    /// The groups that graphs put entities in.
    pub(super) fn groups(&self) -> Vec<Text> {
        let calls = self.0.iter().flat_map(|entry| entry.calls("add_to_group"));
        let named = |node: &Node| match &node.input("group")?.source {
            Source::Literal(Literal::Text(name)) => Some(Text::from(name.as_str())),
            _ => None,
        };
        calls.filter_map(named).collect()
    }

    /// The graphs that add components, and so may give their entity what they need.
    pub(super) fn builders(&self) -> BTreeSet<usize> {
        (0..self.0.len()).filter(|&index| self.0[index].calls("add_component").next().is_some()).collect()
    }

    /// Whether any has a handler of an event.
    pub(super) fn handle(&self, event: &str) -> bool {
        let mut nodes = self.0.iter().flat_map(|it| &it.graph).flat_map(|it| it.nodes());
        nodes.any(|(_, it)| matches!(&it.kind, Kind::Event { name, .. } if name == event))
    }

    pub(super) fn paths(&self) -> Vec<Text> {
        self.0.iter().map(|entry| entry.path.clone()).collect()
    }

    pub(super) fn compile(
        &mut self,
        catalog: &Catalog,
        environment: &Environment,
        problems: &Problems,
    ) -> (Vec<GraphFile>, Vec<Option<Compiled>>) {
        let compile_entry = |entry: &mut Entry| {
            let graph = entry.graph.clone()?;
            let mut compiled = compile(&entry.path, &graph, catalog, environment);
            compiled.program = compiled.program.map(|program| program.with_source(graph));
            entry.report(std::mem::take(&mut compiled.diagnostics), problems);
            // A behaviour that the game's own graphs have broken must not stop a game that does not use it.
            compiled.program =
                compiled.program.or_else(|| entry.held_back.as_ref().map(|_| Program::default()));
            Some(compiled)
        };
        let compiled: Vec<Option<Compiled>> = self.0.iter_mut().map(compile_entry).collect();
        let programs: Vec<Option<&Program>> =
            compiled.iter().map(|compiled| compiled.as_ref()?.program.as_ref()).collect();
        let described =
            self.0.iter().zip(&compiled).zip(&programs).map(|((entry, compiled), program)| GraphFile {
                is_built_in: entry.held_back.is_some(),
                verdicts: program
                    .map(|program| program.verdicts(&programs, catalog, environment))
                    .unwrap_or_default(),
                ..describe(&entry.path, entry.graph.as_deref().zip(compiled.as_ref()), environment)
            });
        (described.collect(), compiled)
    }

    /// Reports the problems of the behaviours that the game uses, and warns of its own graphs that it does not.
    pub(super) fn check_use(&self, draft: &Draft, problems: &Problems) {
        let blueprints = draft.blueprints().flat_map(|file| &file.blueprint);
        let lists = blueprints
            .flat_map(|blueprint| blueprint.parts.iter().map(|part| &part.graphs).chain([&blueprint.graphs]));
        let attached: BTreeSet<usize> =
            lists.flatten().chain(&draft.own_graphs).map(|graph| graph.program).collect();
        let own = self.0.iter().filter(|entry| entry.held_back.is_none()).flat_map(|entry| &entry.graph);
        let inputs = own
            .flat_map(|graph| graph.nodes())
            .flat_map(|(_, node)| &node.inputs)
            .filter(|input| input.pin == GRAPH);
        let named: BTreeSet<String> = inputs
            .filter_map(|input| {
                if let Source::Literal(Literal::Text(name)) = &input.source {
                    Some(name.to_lowercase())
                } else {
                    None
                }
            })
            .collect();
        let had_errors = problems.has_errors();
        for (index, (entry, name)) in self.0.iter().zip(self.names()).enumerate() {
            let is_used = attached.contains(&index) || named.contains(&name.to_lowercase());
            let is_library = entry.graph.as_ref().is_some_and(|graph| {
                graph.functions().next().is_some()
                    && graph.nodes().all(|(_, node)| node.kind.manner().is_none())
            });
            match (&entry.held_back, &entry.file) {
                (Some(held_back), _) if is_used => {
                    held_back.iter().for_each(|problem| problems.add(problem.clone()))
                }
                (None, Some(file)) if !is_used && !is_library && !had_errors => {
                    let help = format!(
                        "add `graphs = [\"{}\"]` to an entity, or above a level's first entity",
                        entry.path
                    );
                    problems.add(
                        Problem::in_file(
                            file.path.clone(),
                            "nothing uses this graph, so it never runs",
                            help,
                        )
                        .into_warning(),
                    );
                }
                _ => {}
            }
        }
    }
}

fn parameters(variables: &[Variable]) -> impl Iterator<Item = (Text, Type)> {
    variables
        .iter()
        .filter(|it| it.kind == VariableKind::Parameter)
        .map(|it| (it.name.clone(), it.ty.clone()))
}
