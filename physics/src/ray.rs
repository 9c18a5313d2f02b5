//! Ray casts.

use glam::Vec3;
use parry3d::query::Ray;
use parry3d::query::details::local_ray_intersection_with_support_map_with_params as search_along;
use parry3d::query::gjk::VoronoiSimplex;

use crate::outline::Convex;
use crate::{BodyId, Pose, Shape, World};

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

impl Shape {
    /// How far along the unit `direction` a ray first meets the shape at `pose`, and the normal there. A ray that
    /// starts inside meets it at once, with a normal that points back along it.
    #[inline]
    pub fn cast_ray(&self, pose: Pose, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let back = pose.rotation.conjugate();
        let ray = Ray::new(back * (origin - pose.position), back * direction);
        let (distance, normal) =
            match self.with_parry(|it| it.cast_local_ray_and_get_normal(&ray, f32::MAX, true)) {
                Some(hit) => hit.map(|hit| (hit.time_of_impact, hit.normal)),
                None => self.search_along(ray),
            }?;
        Some((distance, if distance > 0.0 { pose.rotation * normal } else { -direction }))
    }

    fn search_along(&self, ray: Ray) -> Option<(f32, Vec3)> {
        // The search is more exact from close by.
        let lead = (-ray.origin.dot(ray.dir) - 1.5 * self.outer_radius()).max(0.0);
        let near = Ray::new(ray.point_at(lead), ray.dir);
        let hit = search_along(&Convex(*self), &mut VoronoiSimplex::new(), &near, f32::MAX, true)?;
        Some((lead + hit.time_of_impact, self.normal_at(near.point_at(hit.time_of_impact))))
    }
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
            if body.trigger || !filter(body.user) {
                return reach;
            }
            // A tie goes to the lower slot, whichever the tree offers first.
            if let Some((distance, normal)) = body.shape.cast_ray(body.pose(), origin, direction)
                && (distance, slot) < (reach, nearest.map_or(u32::MAX, |(slot, _)| slot))
            {
                (reach, nearest) = (distance, Some((slot, normal)));
            }
            reach
        });
        let (slot, normal) = nearest?;
        let body = &self.bodies[slot];
        Some(RayHit {
            body: self.bodies.id(slot),
            user: body.user,
            point: origin + direction * reach,
            normal,
            distance: reach,
        })
    }
}
