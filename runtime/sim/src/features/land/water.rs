//! Lakes, rivers and seas.

use glam::Vec3Swizzles;
use wirework_assets::model::Primitive;
use wirework_ecs::{Color, Entity, Transform, Vec2, Vec3, component};

use super::memory::{chained, chained_place};
use super::{Lands, Plot};

component! {
    /// Still water, whose surface is at its entity and ends where a Terrain rises out of it. It is a trigger.
    pub struct Water {
        /// Its metres along X and Z. Its entity's scale is ignored.
        area: Vec2 = Vec2::new(200.0, 200.0) => range(0.1, 50_000.0),
        /// How many metres down it goes.
        depth: f32 = 10.0 => range(0.05, 10_000.0),
        /// Its colour where it is deep.
        color: Color = Color::rgb(0.1, 0.36, 0.46),
        /// How many metres can be seen down into it.
        clarity: f32 = 1.5 => range(0.01, 1000.0),
        /// How strong its ripples are.
        ripples: f32 = 1.0 => range(0.0, 5.0),
    }
}

impl Water {
    /// The size of the box that it fills, under its entity.
    pub fn extent(&self) -> Vec3 {
        Vec3::new(self.area.x, self.depth, self.area.y).abs()
    }

    /// Whether a point is in it or less than some metres over it, where its entity is at a place.
    #[inline]
    pub(super) fn covers(&self, place: &Transform, point: Vec3, metres: f32) -> bool {
        let own = place.rotation.conjugate() * (point - place.position);
        own.xz().abs().cmple(self.area / 2.0).all() && (-self.depth..metres).contains(&own.y)
    }
}

impl Lands<'_> {
    /// A hash of all that the surface of an entity's water among some terrains is made from, and what makes that.
    pub fn surface(
        self,
        entity: Entity,
        plots: &[Plot],
    ) -> Option<(u64, impl FnOnce() -> Option<Primitive>)> {
        let (&Water { area, depth, .. }, place) = (self.world.get(entity)?, self.place(entity));
        let banks = plots
            .iter()
            .map(|it| chained_place(it.land.key, it.place.relative_to(place)))
            .fold(0, u64::wrapping_add);
        let depth_at = move |at: Vec2| {
            let point = place.transform_point(Vec3::new(at.x, 0.0, at.y));
            Plot::highest(plots, point).map_or(depth, |it| (point.y - it.0.y).min(depth))
        };
        Some((chained(banks, &[area.x, area.y, depth]), move || {
            wirework_land::water_surface(area.abs(), depth_at)
        }))
    }
}
