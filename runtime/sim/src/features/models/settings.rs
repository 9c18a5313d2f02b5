//! What the file beside a model says of it.

use serde::{Deserialize, Serialize};
use wirework_assets::model;
use wirework_ecs::{Quat, Text};

/// How a model is taken into the game, for every entity that shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelSettings {
    /// A factor on its size, which mends wrong units.
    pub scale: f32,
    /// It stands up a model that lies on its side.
    pub rotation: Quat,
    /// The longest side that its textures keep, in pixels.
    pub largest_texture: u32,
    /// The models whose clips it has too.
    pub clips_from: Vec<Text>,
    /// In the file's order.
    pub clips: Vec<ClipSettings>,
}

/// A clip that is cut from another, or is given marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClipSettings {
    /// What it is called.
    pub name: Text,
    /// The clip that it is a part of; with none, the one of its own name.
    pub of: Option<Text>,
    /// Where in that it starts, in seconds.
    pub from: Option<f32>,
    /// Where it ends.
    pub to: Option<f32>,
    /// Each moment's name, and its seconds from the clip's start.
    pub marks: Vec<(Text, f32)>,
}

impl Default for ModelSettings {
    fn default() -> ModelSettings {
        let (rotation, largest_texture) = (Quat::IDENTITY, model::Model::LARGEST_TEXTURE);
        ModelSettings { scale: 1.0, rotation, largest_texture, clips_from: Vec::new(), clips: Vec::new() }
    }
}

impl ModelSettings {
    /// The file that holds those of a model: `assets/knight.glb.toml`, or for a built-in one, `assets/models/person.toml`.
    pub fn file_of(model: &str) -> String {
        let is_built_in = model.starts_with(super::library::BUILT_IN);
        format!("{}{model}.toml", if is_built_in { "assets/" } else { "" })
    }
}
