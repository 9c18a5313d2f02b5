//! `sounds/*.toml`, and what is wrong with the sound and font files that a game uses.

use std::collections::{BTreeMap, BTreeSet};

use toml::de::DeValue;
use wirework_assets::Source;
use wirework_assets::model::AssetKind;
use wirework_ecs::{Text, Value};
use wirework_graph::Environment;

use super::components::{formula_in, read_component};
use super::document::{Document, Node, Problems};
use super::values::Values;
use crate::features::sounds::{Media, SoundFileName, SoundSettings};
use crate::features::spawning::Part;
use crate::problem::Problem;

/// A file that cannot be read gives the defaults, so that what names it has no error of its own.
pub(super) fn read_sounds(
    files: &[Text],
    documents: &[Option<Document<'_>>],
    media: &Media,
) -> BTreeMap<Text, Vec<Value>> {
    let (registry, id) = SoundSettings::registry();
    let mut environment = Environment::new(registry.clone());
    environment.set_assets(SoundFileName::KIND, Some(media.files(AssetKind::Sound).cloned().collect()));
    let read = |(file, document): (&Text, &Option<Document<'_>>)| {
        let mut part = Part::default();
        if let Some(document) = document {
            let values = Values { document, environment: &environment, entities: &BTreeMap::new() };
            read_component(values, *id, &Node::new(0..0, DeValue::Table(document.root.clone())), &mut part);
            let has_file = document.root.get("file").is_some_and(|it| it.get_ref().as_str() != Some(""));
            for (key, node) in &document.root {
                if formula_in(node).is_some() {
                    document.error::<()>(
                        node.span(),
                        "a sound cannot have a formula",
                        "give it to a `Speaker`, or to `play_sound`",
                    );
                } else if has_file && SoundSettings::ONLY_IF_MADE.contains(&key.get_ref().as_ref()) {
                    document.warn(
                        key.span(),
                        format!("`{key}` does nothing to a sound that is a `file`"),
                        "remove one of the two",
                    );
                }
            }
        }
        (
            super::stem(file).into(),
            part.components.remove(id).unwrap_or_else(|| SoundSettings::info().defaults()),
        )
    };
    files.iter().zip(documents).map(read).collect()
}

/// Reads the files that are among some texts, and says whether all can be used.
pub(super) fn check_media(
    source: &Source,
    media: &Media,
    texts: &BTreeSet<Text>,
    problems: &Problems,
) -> bool {
    let failures = texts.iter().filter_map(|name| Some((name, media.file(name)?.as_ref().err()?)));
    let report = |(name, cause): (&Text, &String)| {
        problems.add(Problem::in_file(
            source.path(name),
            cause.clone(),
            "the game uses this file; put one that can be read in its place",
        ))
    };
    failures.map(report).count() == 0
}
