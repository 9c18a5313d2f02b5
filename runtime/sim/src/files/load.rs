//! Reads a whole game, in the order in which its files depend on one another.
//!
//! Graphs need the names in levels and the actions of the controls; levels need the graphs' parameters. So
//! the TOML files are parsed first and read last.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use wirework_assets::Source;
use wirework_ecs::{Registry, Text, Type};
use wirework_graph::{Environment, Linked, Program};
use xxhash_rust::xxh3::Xxh3;

use super::document::{Document, Problems};
use super::entities::{Reader, mentioned};
use super::graphs::{Graphs, compile_file};
use super::settings::Settings;
use super::values::Values;
use super::{CONTROLS, SETTINGS, file_named, level_name, names_in, text_file};
use crate::controls::{self, ControlsGraph};
use crate::engine::{Engine, Wires};
use crate::features::names::{EntityName, GroupName};
use crate::features::sounds::{self, SoundName};
use crate::features::spawning::{Attachment, Blueprint, PrefabPath};
use crate::game::{Game, Loaded, Names};
use crate::problem::{Problem, TextFile};

pub(crate) fn load(engine: Arc<Engine>, source: &Source) -> Loaded {
    let problems = Problems::default();
    let mut names = None;
    let game = read(engine, source, &problems, &mut names).filter(|_| !problems.has_errors());
    Loaded { game: game.map(Arc::new), names, problems: problems.into_sorted() }
}

/// The files of one kind; `None` stands for one that cannot be read.
struct Files {
    names: Vec<Text>,
    texts: Vec<Option<TextFile>>,
}

impl Files {
    fn read<'a>(source: &Source, names: impl IntoIterator<Item = &'a str>, problems: &Problems) -> Files {
        let (names, texts) =
            names.into_iter().map(|name| (Text::from(name), problems.keep(text_file(source, name)))).unzip();
        Files { names, texts }
    }

    fn parse<'a>(&'a self, problems: &'a Problems) -> Vec<Option<Document<'a>>> {
        self.texts.iter().map(|file| Document::parse(file.as_ref()?, problems)).collect()
    }
}

/// Fills `known` as soon as it can be, whatever is wrong after that.
fn read(
    engine: Arc<Engine>,
    source: &Source,
    problems: &Problems,
    known: &mut Option<Names>,
) -> Option<Game> {
    let settings_file = Files::read(source, [file_named(source, SETTINGS).unwrap_or(SETTINGS)], problems);
    let controls_file = Files::read(source, file_named(source, CONTROLS), problems);
    let [graph_files, level_files, prefab_files] =
        [("graphs", "wire"), ("levels", "toml"), ("prefabs", "toml")]
            .map(|(folder, ending)| Files::read(source, names_in(source, folder, ending), problems));
    let (levels, prefabs) = (level_files.parse(problems), prefab_files.parse(problems));
    let controls = compile_controls(&engine, &controls_file, problems);

    // Without the game's declarations and actions, the graphs would show only errors that are not theirs.
    let document = settings_file.parse(problems).pop()??;
    let settings = Settings(&document);
    settings.check_format()?;
    let (controls, actions) = controls?;

    let documents: Vec<Option<&Document<'_>>> = levels.iter().chain(&prefabs).map(Option::as_ref).collect();
    let with_assets = |registry: Registry| environment_with_assets(registry, &prefab_files.names, &documents);
    let mut registry = engine.components.clone();
    settings.declare_components(&mut registry, &with_assets(Registry::new()));
    let mut environment = with_assets(registry);
    let wires = Wires::declare(&mut environment, &actions);
    settings.declare_variables_and_events(&mut environment);
    environment.know_of(
        engine.control_catalog(),
        CONTROLS,
        "declare an action there, and listen for it here: `on pressed jump`",
    );

    let level_names = level_files.names.iter().map(|file| level_name(file).into()).collect();
    let names = known.insert(Names { engine, environment, levels: level_names });
    let (catalog, environment) = (names.engine.nodes.catalog(), &names.environment);
    let compiled = graph_files
        .names
        .iter()
        .zip(&graph_files.texts)
        .map(|(name, file)| compile_file(name, file.as_ref()?, catalog, environment, problems));
    let graphs = Graphs {
        compiled: compiled.collect(),
        names: graph_files.names.clone(),
        contacts: wires.contacts.all(),
    };

    let (name, start) = (settings.name(), settings.start(names));
    let game_graphs =
        graphs.without_entity(Values { document: &document, environment, entities: &BTreeMap::new() });
    let mut reader = Reader::new(environment, &graphs, &prefab_files.names, &prefabs);
    let prefabs: Vec<_> = (0..prefabs.len()).map(|index| reader.prefab(index).cloned()).collect();
    let levels: Vec<_> = levels.iter().map(|document| reader.level(document.as_ref()?)).collect();

    if !problems.has_errors() {
        warn_of_unattached(&graph_files, &game_graphs, levels.iter().chain(&prefabs).flatten(), problems);
    }

    let programs: Vec<Program> =
        graphs.compiled.into_iter().map(|compiled| compiled?.program).collect::<Option<_>>()?;
    Some(Game {
        name: name?,
        start: start?,
        linked: Arc::new(
            Linked::new(programs, catalog, environment).expect("the compiler's own code verifies"),
        ),
        controls: controls?,
        graphs: game_graphs,
        levels: names
            .levels
            .iter()
            .cloned()
            .zip(levels)
            .map(|(name, level)| Some((name, level?)))
            .collect::<Option<_>>()?,
        prefabs: prefab_files
            .names
            .iter()
            .zip(prefabs)
            .map(|(name, prefab)| Some((name.clone(), prefab?)))
            .collect::<Option<_>>()?,
        fingerprint: fingerprint([&settings_file, &controls_file, &graph_files, &level_files, &prefab_files]),
        names: names.clone(),
        wires,
    })
}

fn warn_of_unattached<'a>(
    files: &Files,
    own: &'a [Attachment],
    blueprints: impl Iterator<Item = &'a Blueprint>,
    problems: &Problems,
) {
    let lists = blueprints
        .flat_map(|blueprint| blueprint.parts.iter().map(|part| &part.graphs).chain([&blueprint.graphs]));
    let attached: BTreeSet<usize> = lists.flatten().chain(own).map(|graph| graph.program).collect();
    for (index, (name, file)) in files.names.iter().zip(files.texts.iter().flatten()).enumerate() {
        if !attached.contains(&index) {
            let help = format!("add `graphs = [\"{name}\"]` to an entity, or above a level's first entity");
            problems.add(
                Problem::in_file(file.path.clone(), "nothing uses this graph, so it never runs", help)
                    .into_warning(),
            );
        }
    }
}

type Actions = Vec<(Text, Type)>;

/// The controls graph if it has no errors, and its actions; `None` if not even those are known. A game
/// without the file has an empty graph.
fn compile_controls(
    engine: &Engine,
    files: &Files,
    problems: &Problems,
) -> Option<(Option<ControlsGraph>, Actions)> {
    let (catalog, (mut environment, frame)) = (engine.control_catalog(), controls::environment());
    environment.know_of(
        engine.nodes.catalog(),
        "the game's graphs",
        "declare an action here, and listen for it there: `on pressed jump`",
    );
    let empty = TextFile::new(CONTROLS.into(), Ok(String::new())).ok();
    let compiled = compile_file(
        CONTROLS,
        files.texts.first().unwrap_or(&empty).as_ref()?,
        catalog,
        &environment,
        problems,
    )?;
    if !compiled.declares_all {
        return None;
    }
    let link = |program| {
        Linked::new(vec![program], catalog, &environment).expect("the compiler's own code verifies")
    };
    let graph = compiled.program.map(|program| ControlsGraph { linked: Arc::new(link(program)), frame });
    Some((graph, controls::actions(&compiled.variables).map(|(_, action)| action).collect()))
}

fn environment_with_assets(
    registry: Registry,
    prefabs: &[Text],
    documents: &[Option<&Document<'_>>],
) -> Environment {
    let mut environment = Environment::new(Arc::new(registry));
    let (mut names, mut groups) = (BTreeSet::new(), BTreeSet::new());
    for (name, its_groups) in documents.iter().flatten().flat_map(|document| mentioned(document)) {
        names.insert(name);
        groups.extend(its_groups);
    }
    // A file that cannot be parsed may hold any name, so until it can, none is called wrong.
    let known = |names: BTreeSet<&str>| {
        documents.iter().all(Option::is_some).then(|| names.into_iter().map(Text::from).collect())
    };
    environment.set_assets(EntityName::KIND, known(names));
    environment.set_assets(GroupName::KIND, known(groups));
    environment.set_assets(PrefabPath::KIND, Some(prefabs.to_vec()));
    environment.set_assets(SoundName::KIND, Some(sounds::BUILT_IN.map(Text::from).to_vec()));
    environment
}

fn fingerprint(all: [&Files; 5]) -> u64 {
    let mut hasher = Xxh3::new();
    for (name, file) in all.into_iter().flat_map(|files| files.names.iter().zip(files.texts.iter().flatten()))
    {
        (name.as_str(), file.text.as_str()).hash(&mut hasher);
    }
    hasher.finish()
}
