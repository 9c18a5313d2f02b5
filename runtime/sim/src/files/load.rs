//! Reads a whole game, in the order in which its files depend on one another.
//!
//! Graphs need the names in levels and the actions of the controls; levels need the graphs' parameters. So
//! the TOML files are parsed first and read last.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use wirework_assets::Source;
use wirework_assets::model::AssetKind;
use wirework_ecs::{Registry, Text, Type};
use wirework_graph::model::Kind;
use wirework_graph::{Environment, Linked, Program};
use xxhash_rust::xxh3::Xxh3;

use super::document::{Document, Problems};
use super::entities::Reader;
use super::excerpt::{Context, Excerpt, Memory, changed_names};
use super::formulas::{Formulas, Reading};
use super::graphs::{Graphs, compile_file};
use super::languages::read_languages;
use super::looks::{check_pictures, read_materials};
use super::mentions::Mentions;
use super::models::{check_models, read_models};
use super::programs::Programs;
use super::settings::Settings;
use super::sounds::{check_media, read_sounds};
use super::tables::{declare_tables, read_tables};
use super::types::declare_types;
use super::values::Values;
use super::{CONTROLS, SETTINGS, file_named, level_name, names_in, text_file};
use crate::controls::{self, Bindings, ControlsGraph};
use crate::draft::{BlueprintFile, Draft};
use crate::engine::{Engine, Wires};
use crate::features::bodies::LayerName;
use crate::features::levels::LevelName;
use crate::features::looks::{Looks, MaterialName, PictureName};
use crate::features::menus::FontName;
use crate::features::models::{self, Models};
use crate::features::names::{EntityName, GroupName, Groups, Name};
use crate::features::screens::{ActionName, TableName};
use crate::features::sounds::{Media, SoundName};
use crate::features::spawning::PrefabPath;
use crate::game::{Game, Loaded, Names};
use crate::pack::Reach;
use crate::problem::TextFile;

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

    fn readings<'a>(
        &'a self,
        read: &'a [BlueprintFile],
        documents: &'a [Option<Document<'a>>],
    ) -> impl Iterator<Item = Reading<'a>> {
        let all = read.iter().zip(&self.texts).zip(documents);
        all.map(|((read, file), document)| Reading { read, file: file.as_ref(), document: document.as_ref() })
    }
}

/// `None` if the game has to be read without the help of an `earlier` reading.
pub(crate) fn load(engine: Arc<Engine>, source: &Source, earlier: Option<&Draft>) -> Option<Loaded> {
    let problems = &Problems::default();
    let settings_file = Files::read(source, [file_named(source, SETTINGS).unwrap_or(SETTINGS)], problems);
    let controls_file = Files::read(source, file_named(source, CONTROLS), problems);
    let [graph_files, level_files, prefab_files, table_files, material_files, sound_files, language_files] =
        [
            ("graphs", "wire"),
            ("levels", "toml"),
            ("prefabs", "toml"),
            ("tables", "toml"),
            ("materials", "toml"),
            ("sounds", "toml"),
            ("languages", "toml"),
        ]
        .map(|(folder, ending)| Files::read(source, names_in(source, folder, ending), problems));
    let excerpts: Vec<Option<Excerpt<'_>>> = std::iter::zip(&level_files.names, &level_files.texts)
        .map(|(name, file)| Excerpt::of(name, file.as_ref()?, &earlier?.memory))
        .collect();
    let levels: Vec<Option<Document<'_>>> = std::iter::zip(&excerpts, &level_files.texts)
        .map(|(excerpt, file)| {
            Document::parse(excerpt.as_ref().map(|it| &it.file).or(file.as_ref())?, problems)
        })
        .collect();
    let prefabs = prefab_files.parse(problems);
    let table_documents = table_files.parse(problems);
    let controls = compile_controls(&engine, &controls_file, problems);

    // Without the game's declarations, the other files would show only errors that are not theirs.
    let blank = empty_file(SETTINGS);
    let readable = settings_file.parse(problems).pop().flatten();
    let readable = readable.filter(|document| Settings(document).check_format().is_some());
    let has_settings = readable.is_some();
    problems.mute(!has_settings);
    let document = readable.or_else(|| Document::parse(&blank, problems)).expect("an empty file is TOML");
    let settings = Settings(&document);

    // So would the graphs, without its actions or its tables.
    let hides_graphs = !has_settings || !controls.declares_all || table_documents.iter().any(Option::is_none);
    let (catalog, was_muted) = (engine.nodes.catalog(), problems.mute(hides_graphs));
    let mut programs =
        Programs::parse(&graph_files.names, &graph_files.texts, &engine.behaviours, catalog, problems);
    problems.mute(was_muted);

    let mut mentions = Mentions { groups: programs.groups(), ..Mentions::default() };
    levels.iter().chain(&prefabs).flatten().for_each(|document| mentions.add_document(document));
    let groups = engine.components.id::<Groups>();
    excerpts.iter().flatten().flat_map(Excerpt::kept).for_each(|part| mentions.add_part(part, groups));
    mentions.sort();
    // A file that cannot be parsed may hold any name, so until it can, none is called wrong.
    let mentions = levels.iter().chain(&prefabs).all(Option::is_some).then_some(&mentions);
    let level_names: Vec<Text> = level_files.names.iter().map(|file| level_name(file).into()).collect();
    let layers = Arc::new(settings.layers());
    let models = Arc::new(read_models(source, earlier.map(|it| &*it.names.models), problems));
    let mut looks = Looks::new(source.importer().cloned());
    let media = Media::new(source.importer().cloned());
    let sounds = read_sounds(&sound_files.names, &sound_files.parse(problems), &media);
    let media = media.with_sounds(sounds);
    let mut about = settings.about();
    if about.players == 1 && programs.handle("player_joined") {
        about.seats = crate::MAX_PLAYERS;
    }
    let with_assets = |registry| {
        let mut environment = environment_with_assets(registry, &level_names, &prefab_files.names, mentions);
        environment.set_assets(LayerName::KIND, Some(layers.names().to_vec()));
        declare_models(&mut environment, &models);
        environment.set_assets(PictureName::KIND, Some(looks.pictures().cloned().collect()));
        environment.set_assets(MaterialName::KIND, Some(material_files.names.clone()));
        environment.set_assets(SoundName::KIND, Some(media.names()));
        environment.set_assets(FontName::KIND, Some(media.files(AssetKind::Font).cloned().collect()));
        environment.set_assets(TableName::KIND, Some(table_files.names.clone()));
        let actions = controls.actions.iter().map(|(name, _)| name.clone());
        environment.set_assets(ActionName::KIND, controls.declares_all.then(|| actions.collect()));
        environment
    };

    // An environment is given its components as it is made, and they may be of the game's types.
    let (mut types, mut registry) = (with_assets(Registry::new()), engine.components.clone());
    declare_types(&document, &mut types);
    let tables = read_tables(&table_files.names, &table_documents, &mut types);
    settings.declare_components(&mut registry, &types);
    let mut environment = with_assets(registry);
    for ty in types.types().filter(|ty| matches!(ty, Type::Enum(_) | Type::Record(_))) {
        environment.add_type(ty.clone(), types.default_of(&ty));
    }
    looks.materials = read_materials(&material_files.names, &material_files.parse(problems), &environment);
    let wires = Wires::declare(&mut environment, &controls.actions);
    if about.seats > 1 {
        wires.input.make_personal(&mut environment);
    }
    let languages =
        read_languages(&about.language, &language_files.names, &language_files.parse(problems), &environment);
    settings.declare_values_and_events(&mut environment);
    crate::behaviours::declare(&mut environment);
    declare_tables(&tables, &mut environment);
    environment.know_of(
        engine.control_catalog(),
        CONTROLS,
        "declare an action there, and listen for it here: `on pressed jump`",
    );

    let (contacts, was_muted) = (wires.contacts.all(), problems.mute(hides_graphs));
    programs.declare(&mut environment, catalog);
    programs.declare_prefabs(&mut environment, contacts, &prefab_files.names, &prefabs, problems);
    let (described, compiled) = programs.compile(catalog, &environment, problems);
    problems.mute(was_muted);
    let (builders, arrivals) = (programs.builders(), super::portals::arrivals(&described));
    let graphs = Graphs { compiled, names: programs.paths(), contacts, builders, arrivals };
    let names = Names {
        engine,
        environment,
        control_environment: controls.environment,
        levels: level_names,
        layers,
        models,
        looks: looks.into(),
        media: media.into(),
        languages: languages.into(),
        bindings: controls.bindings.into(),
    };
    let environment = &names.environment;

    let mut reader =
        Reader::new((environment, &names.models, &names.looks), &graphs, &prefab_files.names, &prefabs);
    let read_prefabs: Vec<BlueprintFile> = (prefab_files.names.iter().enumerate())
        .map(|(index, file)| BlueprintFile { file: file.clone(), blueprint: reader.prefab(index) })
        .collect();
    let texts = prefab_files.texts.iter().map(|file| Some(file.as_ref()?.text.clone()));
    let context =
        Context::new(environment, &graphs, texts.zip(read_prefabs.iter().cloned()), mentions.is_some());
    if let Some(earlier) = earlier.filter(|_| excerpts.iter().any(Option::is_some)) {
        let (changed, name) =
            (changed_names(earlier.names.environment(), environment), environment.registry().id::<Name>());
        if earlier.memory.context != context
            || earlier.names.looks.materials != names.looks.materials
            || excerpts.iter().flatten().any(|it| it.mentions(&changed, name))
        {
            return None;
        }
    }
    let mut memory = Memory { context, levels: BTreeMap::new() };
    let read = read_levels(&mut reader, &level_files, &levels, &excerpts, &mut memory)?;
    let mut draft = Draft {
        name: settings.name(),
        about,
        start: settings.start(&names),
        own_graphs: graphs.without_entity(Values {
            document: &document,
            environment,
            entities: &BTreeMap::new(),
        }),
        prefabs: read_prefabs.clone(),
        levels: read.clone(),
        formula_errors: BTreeMap::new(),
        memory,
        graphs: described,
        tables,
        names: names.clone(),
    };
    let listed = settings.listed_levels(&names);
    draft.levels.sort_by_key(|level| listed.iter().take_while(|name| ***name != *level.level_name()).count());

    let readings = prefab_files.readings(&read_prefabs, &prefabs).chain(level_files.readings(&read, &levels));
    let was_muted = problems.mute(hides_graphs);
    let formulas = Formulas::compile(&mut draft, &readings.collect::<Vec<_>>(), problems);
    problems.mute(was_muted);

    let mut game = None;
    super::portals::check_portals(&draft, level_files.readings(&read, &levels), problems);
    programs.check_use(&draft, problems);
    programs.check_texts(environment, problems);
    if !problems.has_errors() {
        let files = [
            &settings_file,
            &controls_file,
            &graph_files,
            &level_files,
            &prefab_files,
            &table_files,
            &material_files,
            &sound_files,
            &language_files,
        ];
        game = playable(&draft, graphs, formulas.as_ref(), controls.graph, wires, fingerprint(files))
            .and_then(|game| with_imports(game, source, problems))
            .inspect(|game| programs.check_clips(game, problems))
            .map(Arc::new);
        if let Some((formulas, game)) = formulas.zip(game.as_mut()) {
            formulas.attach(&mut draft, game);
        }
    }
    Some(Loaded {
        game,
        names: has_settings.then_some(names),
        draft: draft.into(),
        problems: problems.take_sorted(),
    })
}

/// The game, once each model and picture that it can come to has been imported.
fn with_imports(game: Game, source: &Source, problems: &Problems) -> Option<Game> {
    // Looking through all of a large game takes time, and one with no assets has nothing to import.
    let kinds = [AssetKind::Model, AssetKind::Picture, AssetKind::Sound, AssetKind::Font];
    let has_assets =
        source.importer().is_some_and(|it| kinds.into_iter().any(|kind| !it.names(kind).is_empty()))
            || names_in(source, "assets", "toml").next().is_some();
    let texts = if has_assets { Reach::from_anywhere(&game).texts } else { Default::default() };
    let pictures = check_pictures(source, &game.names.looks, &texts, problems);
    let has_media = check_media(source, &game.names.media, &texts, problems);
    let models = check_models(source, &game.names.models, &texts, problems).filter(|_| has_media)?;
    Some(Game { fingerprint: game.fingerprint ^ models.wrapping_sub(pictures?), ..game })
}

fn declare_models(environment: &mut Environment, all: &Models) {
    environment.set_assets(models::MODEL, Some(all.names().cloned().collect()));
    [models::CLIP, models::BONE, models::PART]
        .into_iter()
        .for_each(|kind| environment.set_assets(kind, None));
}

fn read_levels(
    reader: &mut Reader<'_>,
    files: &Files,
    documents: &[Option<Document<'_>>],
    excerpts: &[Option<Excerpt<'_>>],
    memory: &mut Memory,
) -> Option<Vec<BlueprintFile>> {
    let mut levels = Vec::new();
    for (index, (file, excerpt)) in files.names.iter().zip(excerpts).enumerate() {
        let (mut blueprint, mut is_clean) = (None, false);
        if let Some((document, text)) = documents[index].as_ref().zip(files.texts[index].as_ref()) {
            let before = document.problems.count();
            let read = blueprint.insert(reader.level(document, excerpt.as_ref())?);
            is_clean = document.problems.count() == before;
            memory.levels.extend(is_clean.then(|| (file.clone(), (text.text.clone(), read.clone()))));
        }
        // A problem in an excerpt would be reported at the wrong line.
        if excerpt.is_some() && !is_clean {
            return None;
        }
        levels.push(BlueprintFile { file: file.clone(), blueprint });
    }
    Some(levels)
}

fn empty_file(name: &str) -> TextFile {
    TextFile::new(name.into(), Ok(String::new())).expect("the text is given")
}

fn playable(
    draft: &Draft,
    graphs: Graphs,
    formulas: Option<&Formulas>,
    controls: Option<ControlsGraph>,
    wires: Wires,
    fingerprint: u64,
) -> Option<Game> {
    let Names { engine, environment, .. } = &draft.names;
    let mut programs: Vec<Program> =
        graphs.compiled.into_iter().map(|compiled| compiled?.program).collect::<Option<_>>()?;
    programs.extend(formulas.into_iter().flat_map(|formulas| formulas.programs.clone()));
    let environment = formulas.map_or(environment, |formulas| &formulas.environment);
    let linked =
        Linked::new(programs, engine.nodes.catalog(), environment).expect("the compiler's own code verifies");
    let levels = draft.levels.iter().map(|level| Some((level.level_name().into(), level.blueprint.clone()?)));
    let prefabs = draft.prefabs.iter().map(|prefab| Some((prefab.file.clone(), prefab.blueprint.clone()?)));
    Some(Game {
        name: draft.name.clone()?,
        about: draft.about.clone(),
        start: draft.start.clone()?,
        derive: formulas.map(|formulas| formulas.event),
        linked: Arc::new(linked),
        controls: controls?,
        graphs: draft.own_graphs.clone(),
        levels: levels.collect::<Option<_>>()?,
        level_order: draft.levels.iter().map(|level| level.level_name().into()).collect(),
        prefabs: prefabs.collect::<Option<_>>()?,
        fingerprint,
        finds_the_way: Default::default(),
        names: draft.names.clone(),
        wires,
    })
}

/// What is known of the controls graph. A game without the file has an empty one.
struct Controls {
    environment: Environment,
    /// The graph, if it has no errors.
    graph: Option<ControlsGraph>,
    actions: Vec<(Text, Type)>,
    bindings: Bindings,
    /// Whether those are all the actions, with their true types.
    declares_all: bool,
}

fn compile_controls(engine: &Engine, files: &Files, problems: &Problems) -> Controls {
    let (catalog, (mut environment, frame)) = (engine.control_catalog(), controls::environment());
    environment.know_of(
        engine.nodes.catalog(),
        "the game's graphs",
        "declare an action here, and listen for it there: `on pressed jump`",
    );
    let empty = Some(empty_file(CONTROLS));
    let file = files.texts.first().unwrap_or(&empty).as_ref();
    let Some((graph, compiled)) =
        file.and_then(|file| compile_file(CONTROLS, file, catalog, &environment, problems))
    else {
        return Controls {
            environment,
            graph: None,
            actions: Vec::new(),
            bindings: Bindings::default(),
            declares_all: false,
        };
    };
    let mut actions: Vec<_> = controls::actions(&compiled.variables).map(|(_, action)| action).collect();
    for item in &graph.items {
        if let Kind::Action(name) = &graph[item.node()].kind
            && actions.iter().all(|(known, _)| **known != **name)
        {
            actions.push((name.into(), Type::Bool));
        }
    }
    let bindings = Bindings::of(&graph, &environment);
    let link = |program: Program| {
        Linked::new(vec![program.with_source(Arc::new(graph))], catalog, &environment)
            .expect("the compiler's own code verifies")
    };
    let graph = compiled.program.map(|program| ControlsGraph { linked: Arc::new(link(program)), frame });
    Controls { environment, graph, actions, bindings, declares_all: compiled.declares_all }
}

fn environment_with_assets(
    registry: Registry,
    levels: &[Text],
    prefabs: &[Text],
    mentions: Option<&Mentions>,
) -> Environment {
    let mut environment = Environment::new(Arc::new(registry));
    environment.set_assets(EntityName::KIND, mentions.map(|known| known.entities.clone()));
    environment.set_assets(GroupName::KIND, mentions.map(|known| known.groups.clone()));
    environment.set_assets(LevelName::KIND, Some(levels.to_vec()));
    environment.set_assets(PrefabPath::KIND, Some(prefabs.to_vec()));
    environment
}

fn fingerprint(all: [&Files; 9]) -> u64 {
    let mut hasher = Xxh3::new();
    for (name, file) in all.into_iter().flat_map(|files| files.names.iter().zip(files.texts.iter().flatten()))
    {
        (name.as_str(), file.text.as_str()).hash(&mut hasher);
    }
    hasher.finish()
}
