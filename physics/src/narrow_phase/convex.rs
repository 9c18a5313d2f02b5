//! Contacts that involve a cylinder, a cone or a ramp.
//!
//! Most are with a flat face, whose normal is known exactly. parry's search proposes the normal of the rest.
//! Every proposal is judged by the gap that it shows between the true shapes, so a poor one does no harm. The
//! points are the corners of what the two facing sides share when seen along the normal.

use glam::Vec3;
use parry3d::query::details::contact_support_map_support_map;

use super::patch::{Patch, Point};
use super::{GRAZE, ON_LINE};
use crate::outline::{Convex, Side, Vectors};
use crate::{Pose, Shape};

/// Another normal must beat a face's by this many metres, so that rounding never picks between the two.
const PREFERENCE: f32 = 5e-4;
/// A face that is pressed in by less than this many metres, under the other shape's deepest point, is the contact.
const SHALLOW: f32 = 5e-3;
/// The search is unsure of shapes that barely touch, so it is then given them with this many metres pared off.
const SKIN: f32 = 0.01;
/// A normal within this many radians of square to an edge is tried exactly square to it.
const SQUARE: f32 = 0.05;
/// The cosine of the steepest angle at which a face is worth clipping to.
const FACING: f32 = 0.3;

/// A direction from A to B, and how far apart the shapes are along it.
#[derive(Clone, Copy)]
struct Axis {
    normal: Vec3,
    gap: f32,
}

/// Two shapes, with B at `relative` in A's frame.
struct Pair<'a> {
    a: &'a Shape,
    b: &'a Shape,
    relative: Pose,
}

/// Finds the gap, the normal, and the points less than `margin` apart.
pub(super) fn collide(a: &Shape, b: &Shape, relative: Pose, margin: f32, patch: &mut Patch) {
    let pair = Pair { a, b, relative };
    let (face, other_face) = pair.best_faces();
    patch.start(face.normal, face.gap);
    if face.gap > margin {
        return;
    }
    // Two faces show a gap, as when a crate nears the toe of a ramp. The wider gap would be a wall to it.
    if let Some(other) = other_face {
        if face.gap > GRAZE {
            let narrower = if other.gap < face.gap { other } else { face };
            patch.start(narrower.normal, narrower.gap.max(f32::EPSILON));
            pair.clip_sides(narrower, margin, patch);
        }
        return;
    }
    pair.clip_sides(face, margin, patch);
    let reaches = |patch: &Patch| patch.points().iter().any(|point| point.gap < patch.gap + PREFERENCE);
    if face.gap > -SHALLOW && reaches(patch) {
        return;
    }
    let Some((axis, closest)) = pair.search(margin).filter(|(axis, _)| axis.gap > face.gap - PREFERENCE)
    else {
        return;
    };
    if face.gap.abs() < GRAZE {
        // What is level with a face passes over its edge, as at a seam in a floor.
        patch.gap = axis.gap.max(face.gap);
        return;
    }
    if axis.gap > face.gap + PREFERENCE {
        patch.start(axis.normal, axis.gap);
        pair.clip_sides(axis, margin, patch);
    }
    if patch.gap < margin && !reaches(patch) {
        patch.push_if_new(Point { position: closest, gap: patch.gap });
    }
}

impl Pair<'_> {
    fn in_b(&self, direction: Vec3) -> Vec3 {
        self.relative.rotation.conjugate() * direction
    }

    fn axis(&self, normal: Vec3) -> Axis {
        let back = self.in_b(-normal);
        let reach = self.a.farthest(normal).dot(normal) + self.b.farthest(back).dot(back);
        Axis { normal, gap: self.relative.position.dot(normal) - reach }
    }

    /// The face that shows the widest gap; and, of other faces that keep the shapes apart, the narrowest.
    fn best_faces(&self) -> (Axis, Option<Axis>) {
        /// The cosine of the angle within which two faces are as one.
        const ALIKE: f32 = 0.99;
        let (of_a, of_b) = (self.a.faces(), self.b.faces().map(|normal| self.relative.rotation * -normal));
        let mut best = Axis { normal: Vec3::Y, gap: f32::MIN };
        let mut apart = Vectors::default();
        for axis in of_a.iter().chain(of_b.iter()).map(|&normal| self.axis(normal)) {
            if axis.gap > best.gap + PREFERENCE {
                best = axis;
            }
            if axis.gap > -GRAZE {
                apart.push(axis.normal);
            }
        }
        let others = apart.iter().filter(|normal| normal.dot(best.normal) < ALIKE);
        (best, others.map(|&normal| self.axis(normal)).min_by(|a, b| a.gap.total_cmp(&b.gap)))
    }

    /// The best normal that parry finds, and the point midway between the closest points.
    fn search(&self, margin: f32) -> Option<(Axis, Vec3)> {
        let (near, centre) = self.near_part_of_a(margin);
        let pose = Pose { position: self.relative.position - centre, ..self.relative }.to_parry();
        let mut best: Option<(Axis, Vec3)> = None;
        for skin in [0.0, SKIN] {
            let ((a, radius_a), (b, radius_b)) = (core(&near, skin), core(self.b, skin));
            let found = contact_support_map_support_map(&pose, &Convex(a), &Convex(b), f32::MAX);
            let Some(found) = found.filter(|found| found.normal1.is_normalized()) else { continue };
            let axis = self.squared(self.axis(found.normal1));
            let closest = found.point1 + centre + found.normal1 * (found.dist + radius_a - radius_b) / 2.0;
            if best.is_none_or(|(best, _)| axis.gap > best.gap) {
                best = Some((axis, closest));
            }
            let distance = found.dist - radius_a - radius_b;
            if (axis.gap - distance).abs() < PREFERENCE {
                break;
            }
        }
        best
    }

    /// A, or if it is a box only its part around B, and that part's centre. The search loses its way on a floor
    /// that is hundreds of times as large as what lies on it.
    fn near_part_of_a(&self, margin: f32) -> (Shape, Vec3) {
        let &Shape::Box { half_extents: half } = self.a else { return (*self.a, Vec3::ZERO) };
        let reach = 2.0 * (self.b.outer_radius() + margin);
        let nearest = self.relative.position.clamp(-half, half);
        let (low, high) = ((nearest - reach).max(-half), (nearest + reach).min(half));
        (Shape::Box { half_extents: (high - low) / 2.0 }, (low + high) / 2.0)
    }

    /// The same, or better if it is turned square to the edges that it is nearly square to.
    fn squared(&self, found: Axis) -> Axis {
        let of_a = self.a.edges(found.normal);
        let of_b = self.b.edges(self.in_b(-found.normal)).map(|edge| self.relative.rotation * edge);
        let is_near = |edge: &&Vec3| edge.dot(found.normal).abs() < SQUARE;
        let edges = || of_a.iter().chain(of_b.iter()).filter(is_near);
        let to_one = edges().map(|&edge| found.normal.reject_from_normalized(edge));
        let to_two =
            of_a.iter().filter(is_near).flat_map(|a| of_b.iter().filter(is_near).map(|&b| a.cross(b)));
        let normals = to_one.chain(to_two).filter_map(|way| (way * way.dot(found.normal)).try_normalize());
        normals
            .map(|normal| self.axis(normal))
            .fold(found, |best, next| if next.gap > best.gap { next } else { best })
    }

    /// Adds the points where the sides that face each other along `axis` lie one over the other.
    fn clip_sides(&self, Axis { normal, gap: least }: Axis, margin: f32, patch: &mut Patch) {
        let (Pose { position, rotation }, a) = (self.relative, self.a.side(normal));
        let b = self.b.side(self.in_b(-normal));
        let b = Side { corners: b.corners.map(|at| position + rotation * at), normal: rotation * b.normal };
        let on_b = -b.normal.dot(normal) > a.normal.dot(normal) + PREFERENCE;
        let (base, over, up) = if on_b { (&b, &a, -normal) } else { (&a, &b, normal) };
        let mut emit = |corner: Vec3, gap: f32| {
            let gap = gap.max(least);
            if gap < margin {
                patch.push_if_new(Point { position: corner - up * (0.5 * gap), gap });
            }
        };
        match (&*base.corners, &*over.corners) {
            (corners, _) if base.normal.dot(up) > FACING => {
                let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
                let mut kept = over.corners;
                for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    let across = (to - from).cross(up).normalize_or_zero();
                    kept = clip(&kept, from, across * across.dot(from - middle).signum());
                }
                kept.iter()
                    .for_each(|&at| emit(at, (at - corners[0]).dot(base.normal) / base.normal.dot(up)));
            }
            (&[from, to], &[start, end]) if are_parallel(to - from, end - start) => {
                let along = (to - from).normalize();
                let kept = clip(&clip(&over.corners, to, along), from, -along);
                for &at in kept.iter() {
                    emit(at, (at - from).reject_from_normalized(along).dot(up));
                }
            }
            _ => {}
        }
    }
}

fn are_parallel(a: Vec3, b: Vec3) -> bool {
    a.cross(b).length_squared() < SQUARE * SQUARE * a.length_squared() * b.length_squared()
}

/// The part of a point, a line or a polygon that is not beyond the plane through `origin`.
fn clip(corners: &Vectors, origin: Vec3, outwards: Vec3) -> Vectors {
    let mut kept = Vectors::default();
    let beyond = |corner: Vec3| (corner - origin).dot(outwards) - ON_LINE;
    for (index, &to) in corners.iter().enumerate() {
        let from = corners[index.checked_sub(1).unwrap_or(corners.len() - 1)];
        let (start, end) = (beyond(from), beyond(to));
        // A line has one edge, not one there and one back.
        if (start > 0.0) != (end > 0.0) && (corners.len() > 2 || index == 1) {
            kept.push(from + (to - from) * (start / (start - end)));
        }
        if end <= 0.0 {
            kept.push(to);
        }
    }
    kept
}

/// A shape without its roundness or its `skin`, and about how far inside the true surface that lies.
fn core(shape: &Shape, skin: f32) -> (Shape, f32) {
    let pared = |size: f32| (size - skin).max(size / 2.0);
    let scale = pared(shape.outer_radius()) / shape.outer_radius();
    match *shape {
        Shape::Sphere { radius } => (Shape::Sphere { radius: 0.0 }, radius),
        Shape::Capsule { radius, half_height } => (Shape::Capsule { radius: 0.0, half_height }, radius),
        Shape::Box { half_extents } => (Shape::Box { half_extents: half_extents.map(pared) }, skin),
        Shape::Cylinder { radius, half_height } => {
            (Shape::Cylinder { radius: pared(radius), half_height: pared(half_height) }, skin)
        }
        Shape::Cone { radius, half_height } => {
            (Shape::Cone { radius: radius * scale, half_height: half_height * scale }, skin)
        }
        Shape::Ramp { half_extents } => (Shape::Ramp { half_extents: half_extents * scale }, skin),
    }
}
