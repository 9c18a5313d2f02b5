//! The settings beside a game's models, and what is wrong with the models that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use wirework_assets::Source;
use wirework_assets::model::{self, Import};
use wirework_ecs::{Reflect, Registry, Text, Type, Value};
use wirework_graph::{Environment, suggest};
use xxhash_rust::xxh3::Xxh3;

use super::document::{Document, Key, Node, Problems, entries, one_or_many};
use super::values::Values;
use super::{names_in, text_file};
use crate::features::land::Building;
use crate::features::models::{BONE, CLIP, ClipSettings, MODEL, ModelSettings, Models, PART};
use crate::features::spawning::Blueprint;
use crate::problem::Problem;

const TEXTURE_SIDES: std::ops::RangeInclusive<u32> = 16..=model::Model::LARGEST_PICTURE;

/// The game's models with their settings. None is imported yet.
pub(super) fn read_models(source: &Source, earlier: Option<&Models>, problems: &Problems) -> Models {
    let (names, mut environment) =
        (Models::names_with(source.importer()), Environment::new(Registry::new().into()));
    environment.set_assets(MODEL, Some(names.clone()));
    let files: BTreeMap<String, &str> =
        names_in(source, "assets", "toml").map(|it| (it.to_lowercase(), it)).collect();
    let settings = |name: &Text| {
        let file =
            problems.keep(text_file(source, files.get(&ModelSettings::file_of(name).to_lowercase())?))?;
        let document = Document::parse(&file, problems)?;
        Some(read_settings(Values {
            document: &document,
            environment: &environment,
            entities: &BTreeMap::new(),
        }))
    };
    let all = names.iter().map(|name| (name.clone(), settings(name).unwrap_or_default()));
    Models::new(source.importer().cloned(), all, earlier)
}

fn read_settings(values: Values<'_>) -> ModelSettings {
    let (document, root, usual) = (values.document, &values.document.root, ModelSettings::default());
    document.only_keys(root, "a model", &["scale", "rotation", "largest_texture", "clips_from", "clips"]);
    let scale = |node: &Node<'_>| match document.number(node)? {
        scale if (1e-6..=1e6).contains(&scale) => Some(scale),
        _ => document.error(node.span(), "this `scale` is out of range", "keep it from 0.000001 to 1000000"),
    };
    let side = |node: &Node<'_>| match document.whole(node)? {
        side if TEXTURE_SIDES.contains(&side) => Some(side),
        _ => document.error(
            node.span(),
            "this size is out of range",
            format!("keep it from {} to {}", TEXTURE_SIDES.start(), TEXTURE_SIDES.end()),
        ),
    };
    let lender = |node: &Node<'_>| {
        Text::from_value(&values.read(node, &Type::Asset(MODEL.into()))?).filter(|it| !it.is_empty())
    };
    ModelSettings {
        scale: root.get("scale").and_then(scale).unwrap_or(usual.scale),
        rotation: root
            .get("rotation")
            .and_then(|it| Reflect::from_value(&values.read(it, &Type::Rotation)?))
            .unwrap_or_default(),
        largest_texture: root.get("largest_texture").and_then(side).unwrap_or(usual.largest_texture),
        clips_from: root
            .get("clips_from")
            .map(one_or_many)
            .unwrap_or_default()
            .iter()
            .filter_map(lender)
            .collect(),
        clips: document.section(root, "clips").into_iter().filter_map(|it| read_clip(document, it)).collect(),
    }
}

fn read_clip(document: &Document<'_>, (key, node): (&Key<'_>, &Node<'_>)) -> Option<ClipSettings> {
    let table = document.table(node)?;
    document.only_keys(table, "a clip", &["of", "from", "to", "marks"]);
    let seconds = |node: &Node<'_>| match document.number(node)? {
        seconds if seconds >= 0.0 => Some(seconds),
        _ => document.error(node.span(), "this time is before the clip's start", "count seconds from 0"),
    };
    let mut marks = Vec::new();
    for (name, times) in table.get("marks").and_then(|it| document.table(it)).map(entries).unwrap_or_default()
    {
        marks.extend(
            one_or_many(times).iter().filter_map(seconds).map(|time| (name.get_ref().as_ref().into(), time)),
        );
    }
    Some(ClipSettings {
        name: key.get_ref().trim().into(),
        of: table.get("of").and_then(|it| document.text(it)).map(Text::from),
        from: table.get("from").and_then(seconds),
        to: table.get("to").and_then(seconds),
        marks,
    })
}

/// Imports the models that are among some texts, and says what is wrong with them. It gives a hash of them all, unless one is
/// not ready.
pub(super) fn check_models(
    source: &Source,
    models: &Models,
    texts: &BTreeSet<Text>,
    problems: &Problems,
) -> Option<u64> {
    let (mut hasher, mut are_ready) = (Xxh3::new(), true);
    for name in models.among(texts) {
        let problem = |message: String, help: &str| Problem::in_file(source.path(name), message, help);
        match models.import(name)? {
            Import::Done(imported) => {
                let help = "put what it needs beside it, or export it again";
                imported
                    .warnings
                    .iter()
                    .for_each(|it| problems.add(problem(it.clone(), help).into_warning()));
                (imported.digest, postcard::to_stdvec(&models.settings(name)).ok()).hash(&mut hasher);
            }
            Import::Failed(cause) => problems.add(problem(
                format!("this model cannot be imported: {cause}"),
                "export it again, or use another",
            )),
            Import::Pending => are_ready = false,
        }
        for fault in models.get(name).into_iter().flat_map(|it| it.faults()) {
            let help = "`wirework inspect` lists a model's clips";
            problems.add(
                Problem::in_file(source.path(&ModelSettings::file_of(name)), fault, help).into_warning(),
            );
        }
    }
    (are_ready && !problems.has_errors()).then(|| hasher.finish())
}

/// What a part of a blueprint names in a model that is not there, and what to do about it. It may be a part of a `building`.
pub(super) fn unknown_name(
    registry: &Registry,
    models: &Models,
    (blueprint, index): (&Blueprint, usize),
    building: Option<&Building>,
) -> Option<(String, String)> {
    let part = &blueprint.parts[index];
    let (components, built) =
        (|part: usize| &blueprint.parts[part].components, Value::Text("Building".into()));
    let file_of = |part: usize| match components(part).contains_key(&registry.id::<Building>()?) {
        true => Some(&built),
        false => components(part).get(&registry.find("Model")?)?.first(),
    };
    for (name, is_own) in [("Animator", true), ("Socket", false), ("ModelPart", false)] {
        let Some((id, values)) = registry.find(name).and_then(|id| part.components.get_key_value(&id)) else {
            continue;
        };
        let above = std::iter::successors(part.parent, |&it| blueprint.parts[it].parent)
            .take(if name == "Socket" { 1 } else { usize::MAX });
        let Some(Value::Text(file)) =
            (if is_own { file_of(index) } else { above.into_iter().find_map(file_of) })
        else {
            let (place, help) = if is_own {
                ("its entity", "put it on the entity that has the Model")
            } else {
                ("its parent", "give it a `parent` that has one")
            };
            // A prefab's root may be given its parent in play.
            return (is_own || part.parent.is_some())
                .then(|| (format!("this {name} does nothing, as {place} has no Model"), help.to_owned()));
        };
        let rig = models.get(file).cloned().or_else(|| building.filter(|_| !is_own).map(Building::rig))?;
        for (field, value) in registry.info(*id).fields.iter().zip(values) {
            let (Type::Asset(kind), Value::Text(typed)) = (&field.ty, value) else { continue };
            let is_unknown = match kind.as_str() {
                CLIP => !typed.is_empty() && rig.clip(typed).is_none(),
                BONE => rig.bone(typed).is_none(),
                PART => !typed.is_empty() && !rig.model().drawn().any(|it| rig.is_in_part(typed, it)),
                _ => false,
            };
            if is_unknown {
                return Some((
                    format!("`{file}` has no {kind} `{typed}`"),
                    suggest(typed, rig.names_of(kind)),
                ));
            }
        }
    }
    None
}
