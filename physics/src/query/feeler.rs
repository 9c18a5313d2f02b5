//! How a character or a wheel feels for the ground.

use glam::Vec3;

use super::Found;
use crate::pairing::belong_together;
use crate::tree::Beam;
use crate::{BodyView, Filter, Pose, Shape, World};

/// Rays and balls that meet only what one body can collide with.
#[derive(Clone, Copy)]
pub(crate) struct Feeler<'a> {
    pub world: &'a World,
    pub slot: u32,
}

impl Feeler<'_> {
    pub(super) fn meets(self, other: u32) -> bool {
        other != self.slot
            && !self.world.bodies[other].trigger
            && belong_together(&self.world.bodies, &self.world.joints, self.slot, other)
    }

    /// `direction` is a unit vector.
    pub(crate) fn ball(self, radius: f32, origin: Vec3, direction: Vec3, reach: f32) -> Option<Found> {
        self.cast(radius, Beam { origin, direction, half: Vec3::ZERO, reach }, |_| true)
    }

    /// The same, passing through meshes and height fields.
    pub(super) fn ball_among_solids(
        self,
        radius: f32,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
    ) -> Option<Found> {
        self.cast(radius, Beam { origin, direction, half: Vec3::ZERO, reach }, |shape| !shape.is_surface())
    }

    fn cast(self, radius: f32, path: Beam, counts: fn(&Shape) -> bool) -> Option<Found> {
        let accepts = |body: BodyView<'_>| counts(body.shape()) && self.meets(body.id().slot());
        self.world.first_struck(
            &Shape::Sphere { radius },
            Pose::at(path.origin),
            path,
            0.0,
            &Filter::only(&accepts),
        )
    }

    /// What it starts inside is no hit.
    pub(crate) fn ray(self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Found> {
        let (ray, accepts) = (Beam { origin, direction, half: Vec3::ZERO, reach }, |body: BodyView<'_>| {
            self.meets(body.id().slot())
        });
        self.world.first_met(ray, &Filter::only(&accepts)).filter(|found| found.distance > 0.0)
    }

    /// The normal of the surface just beyond where a ball has landed, which at an edge is not the ball's own.
    pub(crate) fn surface(self, found: &Found, up: Vec3) -> Option<Vec3> {
        /// In metres: how far in from the edge it looks, and from how high.
        const INSET: f32 = 0.01;
        const ABOVE: f32 = 0.08;
        let origin =
            found.point - found.normal.reject_from_normalized(up).normalize_or_zero() * INSET + up * ABOVE;
        let (body, ray) = (
            &self.world.bodies[found.slot],
            Beam { origin, direction: -up, half: Vec3::ZERO, reach: 2.0 * ABOVE },
        );
        let (distance, normal, _) = body.shape.meet_ray(body.pose(), ray)?;
        (distance > 0.0 && distance <= ray.reach).then_some(normal)
    }
}
