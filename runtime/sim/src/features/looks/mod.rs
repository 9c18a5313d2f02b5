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

use wirework_ecs::{Component, Entity, Transform, World};
use wirework_graph::Refusal;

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
use super::hiding::Hidden;
use super::names::Name;
use crate::engine::Engine;
use crate::stage::Stage;

asset! {
    /// An image file in `assets`.
    PictureName = "picture"
}

asset! {
    /// A file in `materials`.
    MaterialName = "material"
}

/// The entity whose `T` stands for the whole level: the first that has one and is not hidden.
fn ruling<T: Component>(world: &World) -> Option<(Entity, &T)> {
    world.query::<(Entity, &T)>().filter(|it| !Hidden::covers(world, it.0)).min_by_key(|it| it.0.index())
}

impl Stage {
    /// The level's `T`. If it has none, it gets one on a new entity of this name.
    fn ruling_mut<T: Component>(&mut self, name: &str) -> Result<&mut T, Refusal> {
        let entity = match ruling::<T>(&self.world) {
            Some((entity, _)) => entity,
            None => {
                let entity = self.add_entity(Transform::IDENTITY)?;
                self.world.insert(entity, (T::default(), Name { text: name.into() }));
                entity
            }
        };
        Ok(self.world.get_mut(entity).expect("it was found or given"))
    }
}

pub(super) fn install(engine: &mut Engine) {
    sky::install(engine);
    effects::install(engine);
    lights::install(engine);
    material::install(engine);
    particles::install(engine);
    flourishes::install(engine);
}
