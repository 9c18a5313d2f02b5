//! What lies under one vehicle, gathered once for all its wheels. It is a fast path, tested against the general cast.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::{Feeler, Found, Nearest};
use crate::Pose;
use crate::shape::nearest_on_triangle;
use crate::tree::Bounds;

/// In metres: a gap that is as good as none, and a hit that is as good as the nearest.
const CLOSE_ENOUGH: f32 = 2e-4;

/// A triangle of a mesh or a height field, in the world.
struct Facet {
    slot: u32,
    corners: [Vec3; 3],
    normal: Vec3,
    bounds: Bounds,
}

/// Buffers, with no state between vehicles.
#[derive(Default)]
pub(crate) struct Underlay {
    facets: Vec<Facet>,
    /// Whether there are bodies of other kinds too.
    has_solids: bool,
    /// The facets that are near a ball's path, with the distance at which it meets their planes.
    near: Vec<(usize, f32)>,
}

impl Underlay {
    pub(crate) fn gather(&mut self, feeler: Feeler<'_>, region: Bounds) {
        let world = feeler.world;
        self.facets.clear();
        self.has_solids = false;
        world.broad_phase.within(world.lanes, region, &mut |slot| {
            let (body, pose) = (&world.bodies[slot], world.bodies[slot].pose());
            if !feeler.meets(slot) {
                return;
            }
            let is_turned = pose.rotation != Quat::IDENTITY;
            let local = if is_turned {
                region.placed(pose.relative(Pose::default()))
            } else {
                Bounds::around(region.centre() - pose.position, region.half())
            };
            let placed = |corner: Vec3| if is_turned { pose.point(corner) } else { corner + pose.position };
            self.has_solids |= !body.shape.is_surface();
            body.shape.corners_within(local, |[a, b, c]| {
                let (a, b, c) = (placed(a), placed(b), placed(c));
                let (normal, bounds) = (
                    (b - a).cross(c - a).normalize_or_zero(),
                    Bounds { min: a.min(b).min(c), max: a.max(b).max(c) },
                );
                self.facets.push(Facet { slot, corners: [a, b, c], normal, bounds });
            });
        });
    }

    /// As [`Feeler::ball`], for a path within the region.
    pub(crate) fn ball(
        &mut self,
        feeler: Feeler<'_>,
        radius: f32,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
    ) -> Option<Found> {
        let (mut nearest, path) = (
            Nearest { reach, found: None },
            Bounds::around(origin, Vec3::splat(radius)).swept(direction * reach),
        );
        // Each pass is written not to branch on what it finds, which no processor could guess.
        self.near.resize(self.near.len().max(self.facets.len()), (0, 0.0));
        let mut count = 0;
        for (index, facet) in self.facets.iter().enumerate() {
            self.near[count].0 = index;
            count += usize::from(
                (facet.bounds.min - path.max).max(path.min - facet.bounds.max).max_element() <= 0.0,
            );
        }
        let (near, mut best) = (&mut self.near[..count], (f32::INFINITY, 0));
        for (index, earliest) in near.iter_mut() {
            let (found, is_on_face) = self.facets[*index].plane_met(radius, origin, direction);
            let is_best = is_on_face
                & ((found.distance < best.0)
                    | (found.distance == best.0) & (found.slot < self.facets[best.1].slot));
            (*earliest, best) = (found.distance, if is_best { (found.distance, *index) } else { best });
        }
        if best.0 <= reach {
            nearest.offer(self.facets[best.1].plane_met(radius, origin, direction).0);
        }
        let limit = nearest.reach - CLOSE_ENOUGH;
        for &(index, earliest) in near.iter().filter(|(_, earliest)| *earliest < limit) {
            self.facets[index]
                .edge_met(radius, origin, direction, earliest..limit)
                .into_iter()
                .for_each(|found| nearest.offer(found));
        }
        if self.has_solids {
            feeler
                .ball_among_solids(radius, origin, direction, nearest.reach)
                .into_iter()
                .for_each(|found| nearest.offer(found));
        }
        nearest.found
    }
}

impl Facet {
    /// Where a ball meets its plane, and whether that is on it.
    #[inline(always)]
    fn plane_met(&self, radius: f32, origin: Vec3, direction: Vec3) -> (Found, bool) {
        let [a, b, c] = self.corners;
        let height = (origin - a).dot(self.normal);
        let normal = self.normal * 1_f32.copysign(height);
        let (gap, closing) = (height.abs() - radius, -direction.dot(normal));
        let distance = gap.max(0.0) / closing.max(1e-20);
        let point = origin + direction * distance - normal * height.abs().min(radius);
        let is_within = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(self.normal) >= 0.0;
        let is_on_face = (closing > 0.0) & is_within(a, b) & is_within(b, c) & is_within(c, a);
        (Found { slot: self.slot, part: 0, point, normal, distance }, is_on_face)
    }

    /// Goes on each time as far as the plane that parts them, which is never too far.
    fn edge_met(&self, radius: f32, origin: Vec3, direction: Vec3, mut left: Range<f32>) -> Option<Found> {
        const MAX_STEPS: usize = 16;
        for _ in 0..MAX_STEPS {
            if left.is_empty() {
                break;
            }
            let middle = origin + direction * left.start;
            let point = nearest_on_triangle(self.corners, middle);
            let (normal, apart) = (middle - point).normalize_and_length();
            let (gap, closing) = (apart - radius, -direction.dot(normal));
            if closing <= CLOSE_ENOUGH || apart == 0.0 || self.normal == Vec3::ZERO {
                break;
            }
            if gap < CLOSE_ENOUGH {
                return Some(Found { slot: self.slot, part: 0, point, normal, distance: left.start });
            }
            left.start += gap / closing;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BodyDef, HeightField, Mesh, Motion, Shape, World};

    #[test]
    fn a_ball_lands_where_the_general_cast_says() {
        let mut rng = fastrand::Rng::with_seed(1);
        let field = HeightField::new(12, (0..144).map(|_| rng.f32() * 0.7).collect()).unwrap();
        let points: Vec<Vec3> = field.triangles().flatten().collect();
        let triangles: Vec<[u32; 3]> =
            (0..points.len() as u32).step_by(3).map(|it| [it, it + 1, it + 2]).collect();
        let turned = Pose { position: Vec3::X, rotation: Quat::from_rotation_z(0.1) };
        for (shape, pose) in [
            (Shape::Mesh(Mesh::new(&points, &triangles).unwrap()), turned),
            (Shape::HeightField(field), Pose::at(Vec3::Z)),
        ] {
            let (mut world, mut underlay, mut hits) = (World::default(), Underlay::default(), 0);
            world.add(&BodyDef { pose: Pose::at(Vec3::Y * 50.0), ..BodyDef::default() }).unwrap();
            world.add(&BodyDef { shape, pose, motion: Motion::Static, ..BodyDef::default() }).unwrap();
            world
                .add(&BodyDef { pose: Pose::at(Vec3::Y * 0.4), motion: Motion::Static, ..BodyDef::default() })
                .unwrap();
            let feeler = Feeler { world: &world, slot: 0 };
            for _ in 0..3000 {
                let mut signed = || rng.f32() * 2.0 - 1.0;
                let (origin, direction) = (
                    Vec3::new(signed() * 6.0, 2.0, signed() * 6.0),
                    Vec3::new(signed(), -4.0, signed()).normalize(),
                );
                underlay.gather(feeler, Bounds::around(origin, Vec3::splat(3.0)));
                let (fast, general) = (
                    underlay.ball(feeler, 0.33, origin, direction, 2.5),
                    feeler.ball(0.33, origin, direction, 2.5),
                );
                // They may differ over what a ball only brushes.
                if [fast, general].iter().flatten().all(|it| it.normal.dot(direction) < -0.2) {
                    let [fast, general] = [fast, general].map(|it| it.map_or(2.5, |it| it.distance));
                    assert!((fast - general).abs() < 0.003, "{fast} {general}");
                    hits += u32::from(fast < 2.5);
                }
            }
            assert!(hits > 2000, "{hits}");
        }
    }
}
