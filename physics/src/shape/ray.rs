//! Rays against one shape.

use glam::Vec3;
use parry3d::query::Ray;
use parry3d::query::details::local_ray_intersection_with_support_map_with_params as search_along;
use parry3d::query::gjk::VoronoiSimplex;

use super::{Convex, Shape};
use crate::Pose;
use crate::tree::Beam;

impl Shape {
    /// How far along the unit `direction` a ray first meets the shape at `pose`, and the normal there. A ray that
    /// starts inside a solid meets it at once, with a normal that points back along it.
    pub fn cast_ray(&self, pose: Pose, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let ray = Beam { origin, direction, half: Vec3::ZERO, reach: f32::MAX };
        self.meet_ray(pose.shifted(self.centre_of_mass()), ray)
            .map(|(distance, normal, _)| (distance, normal))
    }

    /// The same with its centre at `pose`, and which part is met. A hit may lie beyond the ray's reach.
    #[inline(always)]
    pub(crate) fn meet_ray(&self, pose: Pose, ray: Beam) -> Option<(f32, Vec3, u16)> {
        let local = ray.seen_from(pose);
        let (distance, normal, part) = match *self {
            Self::Box { half_extents } => {
                meet_box(half_extents, local).map(|(distance, normal)| (distance, normal, 0))
            }
            _ => self.nearest_piece(local),
        }?;
        Some((distance, if distance > 0.0 { pose.rotation * normal } else { -ray.direction }, part))
    }

    #[inline(never)]
    fn nearest_piece(&self, ray: Beam) -> Option<(f32, Vec3, u16)> {
        if let Some(convex) = self.convex() {
            return convex.meet_ray(ray).map(|(distance, normal)| (distance, normal, 0));
        }
        let (mut reach, mut nearest) = (ray.reach, None);
        self.pieces_along(ray, &mut |piece| {
            if let Some((distance, normal)) = piece.convex.meet_ray(ray.seen_from(piece.pose))
                && (distance < reach || distance == reach && nearest.is_none())
            {
                (reach, nearest) = (distance, Some((distance, piece.pose.rotation * normal, piece.part)));
            }
            reach
        });
        nearest
    }
}

/// A fast path, tested against parry.
#[inline(always)]
fn meet_box(half: Vec3, Beam { origin, direction, .. }: Beam) -> Option<(f32, Vec3)> {
    let (slope, lead) = (direction.recip(), half.copysign(direction));
    let (near, far) = ((-lead - origin) * slope, (lead - origin) * slope);
    // A ray that lies in a face gives NaN, which these comparisons drop.
    let enter =
        near.to_array().into_iter().fold(0.0, |latest, next| if next > latest { next } else { latest });
    let leave =
        far.to_array().into_iter().fold(f32::MAX, |first, next| if next < first { next } else { first });
    (enter <= leave).then(|| {
        let axis = near.to_array().iter().position(|&it| it == enter).unwrap_or(0);
        (enter, Vec3::AXES[axis] * -direction[axis].signum())
    })
}

impl Convex<'_> {
    #[inline]
    fn meet_ray(self, beam: Beam) -> Option<(f32, Vec3)> {
        let Beam { origin, direction, .. } = beam;
        let ray = Ray::new(origin, direction);
        match self {
            Self::Box { half_extents } => meet_box(half_extents, beam),
            Self::Hull(hull) => hull.cast_ray(origin, direction),
            Self::Triangle(triangle) => triangle.cast_ray(origin, direction),
            _ => match self.with_parry(|it| it.cast_local_ray_and_get_normal(&ray, f32::MAX, true)) {
                Some(hit) => hit.map(|hit| (hit.time_of_impact, hit.normal)),
                None => self.search_along(ray),
            },
        }
    }

    #[inline(never)]
    fn search_along(self, ray: Ray) -> Option<(f32, Vec3)> {
        // The search is more exact from close by.
        let lead = (-ray.origin.dot(ray.dir) - 1.5 * self.outer_radius()).max(0.0);
        let near = Ray::new(ray.point_at(lead), ray.dir);
        let hit = search_along(&self, &mut VoronoiSimplex::new(), &near, f32::MAX, true)?;
        Some((lead + hit.time_of_impact, self.normal_at(near.point_at(hit.time_of_impact))))
    }
}

#[cfg(test)]
mod tests {
    use parry3d::query::RayCast;
    use parry3d::shape::Cuboid;

    use super::*;

    #[test]
    fn a_ray_meets_a_box_where_parry_says() {
        let (mut rng, mut hits) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..20_000 {
            let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let (half, origin) = (vector() * 0.5 + 0.6, vector() * 2.0);
            let direction = if round % 4 == 0 { -Vec3::AXES[round % 3] } else { vector().normalize() };
            let ours = meet_box(half, Beam { origin, direction, half: Vec3::ZERO, reach: f32::MAX });
            let parrys =
                Cuboid::new(half).cast_local_ray_and_get_normal(&Ray::new(origin, direction), f32::MAX, true);
            assert_eq!(ours.is_some(), parrys.is_some());
            if let Some(((distance, normal), hit)) = ours.zip(parrys) {
                hits += 1;
                assert!(
                    (distance - hit.time_of_impact).abs() < 1e-5 && (distance == 0.0 || normal == hit.normal)
                );
            }
        }
        assert!(hits > 1000);
    }
}
