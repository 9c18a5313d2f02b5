//! How a game looks: its sky, lights, materials, effects and particles. A tick can read and write all of it, but only whoever
//! presents the game makes anything of it.

mod effects;
mod flourishes;
mod library;
mod lights;
mod material;
mod particles;
mod presets;
mod sky;

pub use self::effects::{Detail, Effects, FocusOn};
pub use self::flourishes::{Beam, Decal, Flourish, Skid, Trail};
pub use self::library::Looks;
pub(crate) use self::library::PackedPictures;
pub use self::lights::{Light, LightKind, Probe};
pub use self::material::{Blending, Edges, MadeTexture, Material};
pub use self::particles::{ParticlePreset, ParticleShape, Particles};
pub(crate) use self::sky::advance;
pub use self::sky::{Sky, SkyKind, SkyPreset};
use super::asset;
use super::ruling::ruling;
use crate::engine::Engine;

asset! {
    /// An image file in `assets`.
    PictureName = "picture"
}

asset! {
    /// A file in `materials`.
    MaterialName = "material"
}

pub(super) fn install(engine: &mut Engine) {
    sky::install(engine);
    effects::install(engine);
    lights::install(engine);
    material::install(engine);
    particles::install(engine);
    flourishes::install(engine);
}
