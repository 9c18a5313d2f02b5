//! Ray casts.

use glam::Vec3;
use parry3d::query::Ray;

use crate::{BodyId, World};

/// Where a ray first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The body.
    pub body: BodyId,
    /// Its user value.
    pub user: u64,
    /// On its surface, or the ray's origin if that is inside it.
    pub point: Vec3,
    /// Out of the surface, or back along the ray if it starts inside.
    pub normal: Vec3,
    /// From the origin, in metres.
    pub distance: f32,
}

impl World {
    /// The nearest hit within `max_distance` metres, among the solid bodies whose user value `filter` accepts.
    ///
    /// `direction` can have any length. A ray with no direction, or with a NaN in it, hits nothing. `filter`
    /// is asked about bodies in no stated order.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: impl Fn(u64) -> bool,
    ) -> Option<RayHit> {
        self.nearest_hit(origin, direction.try_normalize()?, max_distance, &filter)
    }

    /// Not generic, so that it is compiled here, once, with this crate's optimisation.
    fn nearest_hit(
        &self,
        origin: Vec3,
        direction: Vec3,
        limit: f32,
        filter: &dyn Fn(u64) -> bool,
    ) -> Option<RayHit> {
        if !(origin.is_finite() && limit >= 0.0) {
            return None;
        }
        let (mut reach, mut nearest) = (limit.min(f32::MAX), None);
        self.broad_phase.cast_ray(self.lanes, origin, direction, reach, |slot| {
            let body = &self.bodies[slot];
            let (back, offset) = (body.place.rotation.conjugate(), origin - body.place.position);
            if body.trigger || !filter(body.user) {
                return reach;
            }
            let ray = Ray::new(back * offset, back * direction);
            let hit =
                body.shape.with_parry(|shape| shape.cast_local_ray_and_get_normal(&ray, f32::MAX, true));
            // A tie goes to the lower slot, whichever the tree offers first.
            if let Some(hit) = hit
                && (hit.time_of_impact, slot) < (reach, nearest.map_or(u32::MAX, |(slot, _)| slot))
            {
                (reach, nearest) = (hit.time_of_impact, Some((slot, hit.normal)));
            }
            reach
        });
        let (slot, normal) = nearest?;
        let body = &self.bodies[slot];
        Some(RayHit {
            body: self.bodies.id(slot),
            user: body.user,
            point: origin + direction * reach,
            normal: if reach > 0.0 { body.place.rotation * normal } else { -direction },
            distance: reach,
        })
    }
}
