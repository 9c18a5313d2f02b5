//! Contacts that involve a cylinder, a cone, a ramp or a hull.
//!
//! Most are with a flat face, whose normal is known exactly. parry's search proposes the normal of the rest.
//! Every proposal is judged by the gap that it shows between the true shapes, so a poor one does no harm. The
//! points are the corners of what the two facing sides share when seen along the normal.

use std::cell::RefCell;

use glam::Vec3;
use parry3d::query::epa::EPA;
use parry3d::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d::shape::SupportMap;

use super::patch::{Patch, Point};
use super::{GRAZE, ON_LINE};
use crate::Pose;
use crate::shape::{Convex, Side, Vectors};

/// Another normal must beat a face's by this many metres, so that rounding never picks between the two.
pub(super) const PREFERENCE: f32 = 5e-4;
/// A face that is pressed in by less than this many metres, under the other shape's deepest point, is the contact.
pub(super) const SHALLOW: f32 = 5e-3;
/// The search is unsure of shapes that barely touch, so it is then given them with this many metres pared off.
const SKIN: f32 = 0.01;
/// A normal within this many radians of square to an edge is tried exactly square to it.
const SQUARE: f32 = 0.05;
/// The cosine of the steepest angle at which a face is worth clipping to.
const FACING: f32 = 0.3;

/// A direction from A to B, and how far apart the shapes are along it.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub normal: Vec3,
    pub gap: f32,
}

/// Two shapes, with B at `relative` in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    pub relative: Pose,
}

/// Finds the gap, the normal, and the points less than `margin` apart.
pub(super) fn collide(pair: &Pair<'_>, margin: f32, patch: &mut Patch) {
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
    complete(closest, margin, patch);
}

/// Whether a patch has a point where its shapes are closest.
pub(super) fn reaches(patch: &Patch) -> bool {
    patch.nearest() < patch.gap + PREFERENCE
}

/// Gives it one if not.
pub(super) fn complete(closest: Vec3, margin: f32, patch: &mut Patch) {
    if patch.gap < margin && !reaches(patch) {
        patch.merge(Point { position: closest, gap: patch.gap });
    }
}

impl Pair<'_> {
    /// The direction that shows the widest gap, and the point midway between the closest points.
    #[inline]
    pub(crate) fn closest(&self) -> (Axis, Vec3) {
        self.closest_to_ball().unwrap_or_else(|| self.closest_by_search())
    }

    /// The same, if B is a ball whose middle is clear of a simple A.
    #[inline]
    pub(super) fn closest_to_ball(&self) -> Option<(Axis, Vec3)> {
        /// Nearer than this many metres, rounding would pick the direction.
        const CLEAR: f32 = 1e-3;
        let Convex::Sphere { radius } = self.b else { return None };
        let nearest = self.a.nearest(self.relative.position)?;
        let (normal, distance) = (self.relative.position - nearest).normalize_and_length();
        (distance > CLEAR).then(|| {
            (Axis { normal, gap: distance - radius }, nearest + normal * ((distance - radius) / 2.0))
        })
    }

    #[inline(never)]
    pub(super) fn closest_by_search(&self) -> (Axis, Vec3) {
        let face = self.best_faces().0;
        match self.search(face.gap.max(0.0)) {
            Some((axis, point)) => (if axis.gap > face.gap + f32::EPSILON { axis } else { face }, point),
            None => {
                let axis = if face.gap > f32::MIN {
                    face
                } else {
                    self.axis(self.relative.position.normalize_or(Vec3::Y))
                };
                (
                    axis,
                    self.relative.point(self.b.farthest(self.in_b(-axis.normal)))
                        - axis.normal * (axis.gap / 2.0),
                )
            }
        }
    }

    fn in_b(&self, direction: Vec3) -> Vec3 {
        self.relative.rotation.conjugate() * direction
    }

    pub(super) fn axis(&self, normal: Vec3) -> Axis {
        let back = self.in_b(-normal);
        let reach = self.a.farthest(normal).dot(normal) + self.b.farthest(back).dot(back);
        Axis { normal, gap: self.relative.position.dot(normal) - reach }
    }

    /// The face that shows the widest gap; and, of other faces that keep the shapes apart, the narrowest.
    fn best_faces(&self) -> (Axis, Option<Axis>) {
        /// The cosine of the angle within which two faces are as one.
        const ALIKE: f32 = 0.99;
        let mut best = Axis { normal: Vec3::Y, gap: f32::MIN };
        let mut apart = Vectors::default();
        let mut offer = |normal: Vec3, gap: f32| {
            if gap > best.gap + PREFERENCE {
                best = Axis { normal, gap };
            }
            if gap > -GRAZE {
                apart.push(normal);
            }
        };
        let Pose { position, rotation } = self.relative;
        self.a.faces(|normal, distance| {
            let back = self.in_b(-normal);
            offer(normal, position.dot(normal) - (distance + self.b.farthest(back).dot(back)));
        });
        self.b.faces(|back, distance| {
            let normal = rotation * -back;
            offer(normal, position.dot(normal) - (self.a.farthest(normal).dot(normal) + distance));
        });
        let others = apart.iter().filter(|normal| normal.dot(best.normal) < ALIKE);
        (best, others.map(|&normal| self.axis(normal)).min_by(|a, b| a.gap.total_cmp(&b.gap)))
    }

    /// The best normal that parry finds, and the point midway between the closest points.
    fn search(&self, margin: f32) -> Option<(Axis, Vec3)> {
        let (near, centre) = self.near_part_of_a(margin);
        let pose = Pose { position: self.relative.position - centre, ..self.relative }.to_parry();
        let mut best: Option<(Axis, Vec3)> = None;
        for skin in [0.0, SKIN] {
            let ((a, radius_a), (b, radius_b)) = (Core::of(near, skin), Core::of(self.b, skin));
            let Some((point, found)) = a.closest(&b, &pose).filter(|(_, found)| found.normal.is_normalized())
            else {
                continue;
            };
            let axis = self.squared(self.axis(found.normal));
            let closest = point + centre + found.normal * (found.gap + radius_a - radius_b) / 2.0;
            if best.is_none_or(|(best, _)| axis.gap > best.gap) {
                best = Some((axis, closest));
            }
            let distance = found.gap - radius_a - radius_b;
            if (axis.gap - distance).abs() < PREFERENCE {
                break;
            }
        }
        best
    }

    /// A, or if it is a box only its part around B, and that part's centre. The search loses its way on a floor
    /// that is hundreds of times as large as what lies on it.
    fn near_part_of_a(&self, margin: f32) -> (Convex<'_>, Vec3) {
        let Convex::Box { half_extents: half } = self.a else { return (self.a, Vec3::ZERO) };
        let reach = 2.0 * (self.b.outer_radius() + margin).max(SKIN);
        let nearest = self.relative.position.clamp(-half, half);
        let (low, high) = ((nearest - reach).max(-half), (nearest + reach).min(half));
        (Convex::Box { half_extents: (high - low) / 2.0 }, (low + high) / 2.0)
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
    pub(super) fn clip_sides(&self, axis: Axis, margin: f32, patch: &mut Patch) {
        let placed = |Side { corners, normal }: Side| Side {
            corners: corners.map(|at| self.relative.point(at)),
            normal: self.relative.rotation * normal,
        };
        let (back, depth) = (self.in_b(-axis.normal), margin - axis.gap);
        let (a, b) = (self.a.side(axis.normal), placed(self.b.side(back)));
        Self::clip_facing(&a, &b, axis, margin, patch);
        // A hull's next face can be all but level too, and it would rock for ever if that came as a surprise.
        let mut further = |a: &Side, b: &Side| {
            patch.is_uneven = true;
            Self::clip_facing(a, b, axis, margin, patch);
        };
        if let Convex::Hull(hull) = self.a {
            hull.other_sides(axis.normal, a.normal, depth).for_each(|side| further(&side, &b));
        }
        if let Convex::Hull(hull) = self.b {
            hull.other_sides(back, self.in_b(b.normal), depth).for_each(|side| further(&a, &placed(side)));
        }
    }

    fn clip_facing(a: &Side, b: &Side, Axis { normal, gap: least }: Axis, margin: f32, patch: &mut Patch) {
        let on_b = -b.normal.dot(normal) > a.normal.dot(normal) + PREFERENCE;
        let (base, over, up) = if on_b { (b, a, -normal) } else { (a, b, normal) };
        let mut emit = |corner: Vec3, gap: f32| {
            let gap = gap.max(least);
            if gap < margin {
                patch.merge(Point { position: corner - up * (0.5 * gap), gap });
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

/// A shape without its roundness or its skin, shrunk by a factor.
struct Core<'a>(Convex<'a>, f32);

impl<'a> Core<'a> {
    /// Its point that is closest to, or deepest in, another at `pose`, and the way to that one.
    fn closest(&self, other: &Self, pose: &parry3d::math::Pose) -> Option<(Vec3, Axis)> {
        thread_local! {
            /// parry's buffers for shapes that overlap. It empties them before each use.
            static BUFFERS: RefCell<EPA> = RefCell::new(EPA::new());
        }
        let mut simplex = VoronoiSimplex::new();
        simplex.reset(CsoPoint::from_shapes(pose, self, other, pose.translation.normalize_or(Vec3::X)));
        let (own, others, normal) = match gjk::closest_points(pose, self, other, f32::MAX, true, &mut simplex)
        {
            GJKResult::ClosestPoints(own, others, normal) => (own, others, normal),
            GJKResult::Intersection => {
                BUFFERS.with_borrow_mut(|epa| epa.closest_points(pose, self, other, &simplex))?
            }
            _ => return None,
        };
        Some((own, Axis { normal, gap: (others - own).dot(normal) }))
    }

    /// Also gives about how far inside the true surface it lies.
    fn of(shape: Convex<'a>, skin: f32) -> (Self, f32) {
        let pared = |size: f32| (size - skin).max(size / 2.0);
        match shape {
            Convex::Sphere { radius } => (Self(Convex::Sphere { radius: 0.0 }, 1.0), radius),
            Convex::Capsule { radius, half_height } => {
                (Self(Convex::Capsule { radius: 0.0, half_height }, 1.0), radius)
            }
            Convex::Triangle(_) => (Self(shape, 1.0), 0.0),
            Convex::Box { half_extents } => {
                (Self(Convex::Box { half_extents: half_extents.map(pared) }, 1.0), skin)
            }
            Convex::Cylinder { radius, half_height } => {
                (Self(Convex::Cylinder { radius: pared(radius), half_height: pared(half_height) }, 1.0), skin)
            }
            _ => (Self(shape, pared(shape.outer_radius()) / shape.outer_radius()), skin),
        }
    }
}

impl SupportMap for Core<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.farthest(direction) * self.1
    }
}
