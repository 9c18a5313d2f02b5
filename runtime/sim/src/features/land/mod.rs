//! Terrain, water, scattered plants and buildings. Each follows from its settings and from what is round it, so only settings are state.

mod building;
mod memory;
mod nodes;
mod scatter;
mod terrain;
mod water;

use wirework_ecs::{Component, Entity, Transform, Vec3, World};

pub use self::building::Building;
pub use self::scatter::{KeepsOff, Scatter, Thicket};
pub use self::terrain::{Land, Levelling, Plot, Terrain};
pub use self::water::Water;
use super::hiding::Hidden;
use super::looks::Looks;
use super::models::Models;
use crate::engine::Engine;
use crate::game::Names;

/// A world's terrain, water and plants. What it works out is remembered by a hash of all that went into it, so asking again is quick.
#[derive(Clone, Copy)]
pub struct Lands<'a> {
    pub(crate) world: &'a World,
    pub(crate) models: &'a Models,
    pub(crate) looks: &'a Looks,
}

impl<'a> Lands<'a> {
    /// Those of a world, in a game that has these names.
    pub fn of(world: &'a World, names: &'a Names) -> Lands<'a> {
        Lands { world, models: &names.models, looks: &names.looks }
    }

    /// Whether an entity has a Terrain, a Water or a Scatter.
    pub fn is_on(world: &World, entity: Entity) -> bool {
        world.get::<Terrain>(entity).is_some()
            || world.get::<Water>(entity).is_some()
            || world.get::<Scatter>(entity).is_some()
    }

    /// Where an entity is. Land takes no notice of scale.
    pub fn place(self, entity: Entity) -> Transform {
        Transform { scale: Vec3::ONE, ..self.world.world_transform(entity).unwrap_or_default() }
    }

    /// Each entity that has a `T` and is not hidden.
    fn all<T: Component>(self) -> impl Iterator<Item = (Entity, &'a T)> {
        self.world.query::<(Entity, &T)>().filter(move |it| !Hidden::covers(self.world, it.0))
    }

    /// Why an entity's land is not as its settings ask, if it is not, and what to do.
    pub(crate) fn fault(self, entity: Entity) -> Option<(String, &'static str)> {
        let terrain = self.world.get::<Terrain>(entity).and_then(|it| it.fault());
        let scatter = || Some((self.world.get::<Scatter>(entity)?.fault()?, "change its settings"));
        let is_scaled = Lands::is_on(self.world, entity)
            && self.world.get::<Transform>(entity).is_some_and(|it| it.scale != Vec3::ONE);
        let scaled = || ("land takes no notice of scale".to_owned(), "set its `size` or `area` instead");
        let building = || self.world.get::<Building>(entity)?.fault();
        terrain.or_else(scatter).or_else(building).or_else(|| is_scaled.then(scaled))
    }

    /// How many metres an entity would have to be raised for its position to be on the terrain, if it is under that.
    pub(crate) fn burial(self, entity: Entity, plots: &[Plot]) -> Option<f32> {
        let at = self.place(entity).position;
        Some(Plot::highest(plots, at)?.0.y - at.y).filter(|&metres| metres > 0.1)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Terrain>();
    engine.register::<Levelling>();
    engine.register::<Building>();
    engine.register::<Water>();
    engine.register::<Scatter>();
    nodes::install(&mut engine.nodes);
}
