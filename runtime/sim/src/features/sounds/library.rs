//! A game's sounds and fonts. Each file is read when it is first asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use wirework_assets::model::{AssetKind, Importer};
use wirework_ecs::{Reflect, Text, Value};

use super::{SoundKind, SoundSettings};

type Read = Result<Arc<[u8]>, String>;

/// The files in a game's `sounds`, and the sound and font files in its `assets`.
#[derive(Default)]
pub struct Media {
    importer: Option<Arc<dyn Importer>>,
    files: BTreeMap<Text, (AssetKind, OnceLock<Read>)>,
    /// By the name of a sound: each of its fields, and the settings that they make, which a player asks for in every frame.
    pub(crate) sounds: BTreeMap<Text, (Vec<Value>, Option<SoundSettings>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PackedMedia {
    /// Each with whether it is a font.
    files: Vec<(Text, bool, serde_bytes::ByteBuf)>,
    /// Fields go by name, and a choice as its text, so that they outlast changes to their lists.
    sounds: Vec<(Text, Vec<(Text, Value)>)>,
}

impl Media {
    /// It has no sounds of the game's own yet.
    pub(crate) fn new(importer: Option<Arc<dyn Importer>>) -> Media {
        let of = |kind| {
            importer
                .iter()
                .flat_map(move |it| it.names(kind))
                .map(move |name| (name.into(), (kind, OnceLock::new())))
        };
        Media {
            files: of(AssetKind::Sound).chain(of(AssetKind::Font)).collect(),
            importer,
            sounds: BTreeMap::new(),
        }
    }

    /// Gives it the game's own sounds, each with its fields.
    pub(crate) fn with_sounds(self, sounds: impl IntoIterator<Item = (Text, Vec<Value>)>) -> Media {
        let settled = |(name, values): (Text, Vec<Value>)| {
            let settings = SoundSettings::from_values(&values);
            (name, (values, settings))
        };
        Media { sounds: sounds.into_iter().map(settled).collect(), ..self }
    }

    /// The names of the files of one kind, in order.
    pub fn files(&self, kind: AssetKind) -> impl Iterator<Item = &Text> {
        self.files.iter().filter(move |it| it.1.0 == kind).map(|it| it.0)
    }

    /// The bytes of one, or why it cannot be used.
    pub fn file(&self, name: &str) -> Option<&Read> {
        let read = || self.importer.as_ref().map_or(Err("it is not there".to_owned()), |it| it.bytes(name));
        Some(self.files.get(name)?.1.get_or_init(read))
    }

    /// The name of every sound: the game's own, its files, and those that every game has.
    pub fn names(&self) -> Vec<Text> {
        let built_in =
            SoundKind::ALL.iter().map(|it| Text::from(it.name())).filter(|it| !self.sounds.contains_key(it));
        self.sounds.keys().chain(self.files(AssetKind::Sound)).cloned().chain(built_in).collect()
    }

    /// The value of each field of one of the game's own sounds.
    pub fn values(&self, name: &str) -> Option<&[Value]> {
        self.sounds.get(name).map(|it| it.0.as_slice())
    }

    /// The settings of any sound.
    pub fn sound(&self, name: &str) -> Option<SoundSettings> {
        let file = || {
            self.files
                .get_key_value(name)
                .map(|it| SoundSettings { file: it.0.clone(), ..SoundSettings::default() })
        };
        let built_in =
            || SoundKind::ALL.iter().find(|it| it.name() == name).map(|&it| SoundSettings::built_in(it));
        self.sounds.get(name).and_then(|it| it.1.clone()).or_else(file).or_else(built_in)
    }

    /// The files that are among some texts, and the sounds that are, or that take the place of a built-in one.
    pub(crate) fn pack(&self, texts: &BTreeSet<Text>) -> PackedMedia {
        let file = |name: &Text| {
            let bytes = self.file(name)?.as_ref().ok()?;
            Some((name.clone(), self.files[name].0 == AssetKind::Font, bytes.to_vec().into()))
        };
        let sound = |name: &Text| {
            let fields = SoundSettings::info().fields.iter().zip(self.values(name)?).map(|(field, value)| {
                match (&field.ty, value) {
                    (wirework_ecs::Type::Enum(choices), &Value::Enum(at)) => {
                        (field.name.clone(), choices.variants[at as usize].to_value())
                    }
                    _ => (field.name.clone(), value.clone()),
                }
            });
            Some((name.clone(), fields.collect()))
        };
        PackedMedia {
            files: texts.iter().filter_map(file).collect(),
            sounds: texts.iter().filter_map(sound).collect(),
        }
    }
}

impl PackedMedia {
    pub(crate) fn open(self) -> Media {
        let file = |(name, is_font, bytes): (Text, bool, serde_bytes::ByteBuf)| {
            (
                name,
                (
                    if is_font { AssetKind::Font } else { AssetKind::Sound },
                    Ok(bytes.into_vec().into()).into(),
                ),
            )
        };
        let sound = |(name, stored): (Text, Vec<(Text, Value)>)| {
            let fields = SoundSettings::info().fields.iter().map(|field| {
                let value = stored.iter().find(|it| it.0 == field.name).and_then(|(_, value)| {
                    match (&field.ty, value) {
                        (wirework_ecs::Type::Enum(choices), Value::Text(name)) => {
                            choices.variants.iter().position(|it| it == name).map(|at| Value::Enum(at as u32))
                        }
                        _ => Some(value.clone()).filter(|it| field.ty.admits(it)),
                    }
                });
                value.unwrap_or_else(|| field.default.clone())
            });
            (name, fields.collect())
        };
        Media { files: self.files.into_iter().map(file).collect(), ..Media::default() }
            .with_sounds(self.sounds.into_iter().map(sound))
    }
}
