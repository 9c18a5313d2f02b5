//! Lines that show a shape.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::{Convex, Shape};
use crate::Pose;
use crate::tree::Bounds;

/// The straight pieces of a whole circle.
const SEGMENTS: usize = 24;

impl Shape {
    /// Hands `draw` the ends of lines on the surface of the shape at `pose`. Of one that has many pieces, it draws
    /// only those within about `reach` metres of `eye`.
    pub fn trace(&self, pose: Pose, eye: Vec3, reach: f32, draw: &mut dyn FnMut([Vec3; 2])) {
        let pose = pose.shifted(self.centre_of_mass());
        let region = Bounds::around(pose.relative(Pose::at(eye)).position, Vec3::splat(reach));
        self.pieces_within(region, &mut |piece| {
            let pose = pose.place(piece.pose).shifted(-piece.convex.lopsidedness());
            trace(piece.convex, &mut |from, to| draw([pose.point(from), pose.point(to)]));
        });
    }
}

fn trace(convex: Convex<'_>, line: &mut dyn FnMut(Vec3, Vec3)) {
    let around = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    match convex {
        Convex::Box { half_extents } => {
            prism(half_extents, &[[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]], line)
        }
        Convex::Ramp { half_extents } => prism(half_extents, &[[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0]], line),
        Convex::Sphere { radius } => {
            (0..3).for_each(|axis| {
                arc(Vec3::ZERO, [axis, (axis + 1) % 3].map(|it| Vec3::AXES[it] * radius), TAU, line)
            });
        }
        Convex::Capsule { radius, half_height } | Convex::Cylinder { radius, half_height } => {
            let top = Vec3::Y * half_height;
            around.into_iter().for_each(|side| line(side * radius - top, side * radius + top));
            for up in [Vec3::Y, Vec3::NEG_Y] {
                arc(up * half_height, [Vec3::X * radius, Vec3::Z * radius], TAU, line);
                if matches!(convex, Convex::Capsule { .. }) {
                    around[..2]
                        .iter()
                        .for_each(|&side| arc(up * half_height, [side * radius, up * radius], PI, line));
                }
            }
        }
        Convex::Cone { radius, half_height } => {
            let tip = Vec3::Y * half_height;
            around.into_iter().for_each(|side| line(side * radius - tip, tip));
            arc(-tip, [Vec3::X * radius, Vec3::Z * radius], TAU, line);
        }
        Convex::Hull(hull) => {
            for corners in hull.faces.iter().map(|face| &face.corners) {
                let edges = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from < to);
                edges.for_each(|(&from, &to)| line(hull.corner(from), hull.corner(to)));
            }
        }
        Convex::Triangle(triangle) => {
            (0..3).for_each(|edge| line(triangle.corners[edge], triangle.corners[(edge + 1) % 3]))
        }
    }
}

/// A polygon of the YZ plane, drawn out to `half` on each side.
fn prism(half: Vec3, corners: &[[f32; 2]], line: &mut dyn FnMut(Vec3, Vec3)) {
    let at = |x: f32, &[y, z]: &[f32; 2]| Vec3::new(x, y, z) * half;
    for (corner, next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        line(at(-1.0, corner), at(1.0, corner));
        [-1.0, 1.0].into_iter().for_each(|x| line(at(x, corner), at(x, next)));
    }
}

/// `angle` of the circle about `centre` that starts at `first`, and is at `second` a quarter-turn on.
fn arc(centre: Vec3, [first, second]: [Vec3; 2], angle: f32, line: &mut dyn FnMut(Vec3, Vec3)) {
    let at = |segment: usize| {
        let (sin, cos) = libm::sincosf(TAU * segment as f32 / SEGMENTS as f32);
        centre + first * cos + second * sin
    };
    (0..(SEGMENTS as f32 * angle / TAU).round() as usize)
        .for_each(|segment| line(at(segment), at(segment + 1)));
}
