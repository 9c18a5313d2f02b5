//! Models: the components that show them, the game's `library` of them, and what they collide as.

mod clips;
mod component;
mod library;
mod rig;
mod settings;
mod shown;
mod solid;

pub use self::clips::Clip;
pub(crate) use self::clips::Purpose;
pub use self::component::{Held, Model, ModelFront, ModelPart, PartRole, PartSurface};
pub use self::library::Models;
pub(crate) use self::library::PackedModels;
pub use self::rig::Rig;
pub use self::settings::{ClipSettings, ModelSettings};
pub use self::shown::Shown;
pub(crate) use self::solid::{Cast, Choice};
use crate::engine::Engine;

/// The kinds of asset that name a model's file, and what is in one.
pub(crate) const MODEL: &str = "model";
pub(crate) const CLIP: &str = "clip";
pub(crate) const BONE: &str = "bone";
pub(crate) const PART: &str = "part";

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Model>();
    engine.register::<ModelPart>();
    engine.register::<Held>();
}
