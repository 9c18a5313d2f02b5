//! A shape as convex solids, each given by the planes that bound it.

use glam::{Vec3, Vec4};

use super::{Convex, Shape};
use crate::Pose;
use crate::tree::Bounds;

/// How many sides something round is given, at each of three heights.
const SIDES: usize = 12;

impl Shape {
    /// The lowest and the highest corner of the box that just holds it, with its origin at `pose`.
    pub fn corners_at(&self, pose: Pose) -> [Vec3; 2] {
        let Bounds { min, max } = self.bounds(pose.shifted(self.centre_of_mass()));
        [min, max]
    }

    /// Visits at least the convex pieces that reach into a box, in an order that depends on the shape alone. Each is its planes, as a
    /// normal and a distance; the corners of its box; and whether it is a triangle, whose surface is then its first plane. What is round
    /// comes out a little larger.
    pub fn planes_within(
        &self,
        pose: Pose,
        [min, max]: [Vec3; 2],
        mut visit: impl FnMut(&[Vec4], [Vec3; 2], bool),
    ) {
        let (pose, mut planes) = (pose.shifted(self.centre_of_mass()), Vec::new());
        let own = self.bounds(pose);
        let region = Bounds { min: min.max(own.min), max: max.min(own.max) };
        if region.min.cmpgt(region.max).any() {
            return;
        }
        self.pieces_within(region.placed(pose.relative(Pose::default())).padded(0.01), &mut |piece| {
            let (pose, convex) = (pose.place(piece.pose), piece.convex);
            let mut add = |normal: Vec3, distance: f32| {
                let normal = pose.rotation * normal;
                planes.push(normal.extend(distance + normal.dot(pose.position)));
            };
            convex.faces(&mut add);
            let mut touch = |normal: Vec3| add(normal, convex.farthest(normal).dot(normal));
            if let Convex::Triangle(it) = convex {
                let outwards = |edge: usize| (it.corners[(edge + 1) % 3] - it.corners[edge]).cross(it.normal);
                (0..3).filter_map(|edge| outwards(edge).try_normalize()).for_each(&mut touch);
            } else if convex.is_round() {
                for side in 0..SIDES {
                    let (sin, cos) = libm::sincosf(std::f32::consts::TAU * side as f32 / SIDES as f32);
                    [-0.8, 0.0, 0.8].into_iter().for_each(|y| touch(Vec3::new(cos, y, sin).normalize()));
                }
                [Vec3::Y, Vec3::NEG_Y].into_iter().for_each(touch);
            }
            let Bounds { min, max } = convex.bounds(pose);
            visit(&planes, [min, max], matches!(convex, Convex::Triangle(_)));
            planes.clear();
        });
    }
}
