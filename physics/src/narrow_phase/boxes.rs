//! Contacts between two boxes: a fast path, tested against parry.
//!
//! The normal is the best of the fifteen separating axes. The points are the corners of the area that the
//! two facing sides share when seen along it.

use glam::{Mat3, Vec3};

use super::convex::Axis;
use super::patch::{Patch, Point};
use super::{GRAZE, ON_LINE};
use crate::Pose;

/// A later axis must be better by this many metres, so that rounding never picks between flush faces.
const PREFERENCE: f32 = 5e-4;
/// Edges whose cross product has a smaller squared length are parallel, and a face's axis covers them.
const PARALLEL: f32 = 1e-4;

/// The axis that shows the widest gap.
pub(super) struct Widest {
    pub axis: Axis,
    /// B's face is the better of the two boxes'.
    on_b: bool,
    grazing: bool,
}

/// Gives up, with no normal, once a face shows a gap over `margin`. `turn` and `offset` are B's.
#[inline(always)]
pub(super) fn widest(a: Vec3, b: Vec3, turn: &Mat3, offset: Vec3, margin: f32) -> Widest {
    let spread = turn.abs();
    let gaps_a = offset.abs() - a - spread * b;
    let gaps_b = (turn.transpose() * offset).abs() - b - spread.transpose() * a;
    let (gap_a, gap_b) = (gaps_a.max_element(), gaps_b.max_element());
    let on_b = gap_b > gap_a + PREFERENCE;
    let (gaps, gap) = if on_b { (gaps_b, gap_b) } else { (gaps_a, gap_a) };
    if gap > margin {
        return Widest { axis: Axis { normal: Vec3::ZERO, gap }, on_b, grazing: false };
    }
    let (axis, gap, grazing) = match best_edge_axis(a, b, turn, offset, gap + PREFERENCE) {
        Some((axis, gap)) => (axis, gap, false),
        None => {
            let face = gaps.max_position();
            let grazing = gaps.cmpgt(Vec3::splat(-GRAZE)).bitmask().count_ones() > 1;
            (if on_b { turn.col(face) } else { Vec3::AXES[face] }, gap, grazing)
        }
    };
    Widest { axis: Axis { normal: if axis.dot(offset) < 0.0 { -axis } else { axis }, gap }, on_b, grazing }
}

/// Finds the gap and the normal, and, if the gap is under `near`, the points less than `margin` apart.
pub(super) fn collide(a: Vec3, b: Vec3, relative: Pose, near: f32, margin: f32, patch: &mut Patch) {
    let (turn, offset) = (Mat3::from_quat(relative.rotation), relative.position);
    let Widest { axis: Axis { normal, gap }, on_b, grazing } = widest(a, b, &turn, offset, margin);
    patch.start(normal, gap);
    if gap > near || grazing {
        return;
    }
    if on_b {
        let back = turn.transpose();
        clip_faces(b, a, &back, -(back * offset), back * -normal, margin, |position, gap| {
            patch.push(Point { position: turn * position + offset, gap });
        });
    } else {
        clip_faces(a, b, &turn, offset, normal, margin, |position, gap| patch.push(Point { position, gap }));
    }
}

/// The axis across an edge of each box that shows the widest gap, if that exceeds `to_beat`.
#[inline(always)]
fn best_edge_axis(a: Vec3, b: Vec3, turn: &Mat3, offset: Vec3, to_beat: f32) -> Option<(Vec3, f32)> {
    let next = |v: Vec3| Vec3::new(v.y, v.z, v.x);
    let last = |v: Vec3| Vec3::new(v.z, v.x, v.y);
    let edges = [turn.x_axis, turn.y_axis, turn.z_axis];
    // Each row holds one edge of B against the three of A. Signed squares order gaps with no square root.
    let mut squared = [Vec3::ZERO; 3];
    for (j, edge) in edges.into_iter().enumerate() {
        let (k, l) = ((j + 1) % 3, (j + 2) % 3);
        let radius_a = next(a) * last(edge).abs() + last(a) * next(edge).abs();
        let radius_b = edges[l].abs() * b[k] + edges[k].abs() * b[l];
        let (gaps, lengths) =
            (edge.cross(offset).abs() - radius_a - radius_b, next(edge * edge) + last(edge * edge));
        squared[j] =
            Vec3::select(lengths.cmpgt(Vec3::splat(PARALLEL)), gaps * gaps.abs() / lengths, Vec3::MIN);
    }
    let widest = Vec3::new(squared[0].max_element(), squared[1].max_element(), squared[2].max_element());
    let best = widest.max_element();
    (best > to_beat * to_beat.abs()).then(|| {
        let j = widest.max_position();
        (Vec3::AXES[squared[j].max_position()].cross(edges[j]).normalize(), best.abs().sqrt().copysign(best))
    })
}

/// Clips the side of the `other` box that faces `normal` to the facing side of the box at the origin.
#[inline]
fn clip_faces(
    half: Vec3,
    other: Vec3,
    turn: &Mat3,
    offset: Vec3,
    normal: Vec3,
    margin: f32,
    mut emit: impl FnMut(Vec3, f32),
) {
    let up = normal.abs().max_position();
    let (u, v, level) = ((up + 1) % 3, (up + 2) % 3, half[up].copysign(normal[up]));
    // Slides a vector along the normal on to the face: x and y are on the face, and z is how far it slid.
    let steepness = normal[up].recip();
    let flatten = |p: Vec3| {
        let gap = p[up] * steepness;
        Vec3::new(p[u] - normal[u] * gap, p[v] - normal[v] * gap, gap)
    };
    let facing = turn.transpose() * normal;
    let side = facing.abs().max_position();
    let half_edge = |i: usize| flatten(turn.col(i % 3) * other[i % 3]);
    let centre =
        flatten(offset - turn.col(side) * other[side].copysign(facing[side]) - Vec3::AXES[up] * level);
    let (p, q) = (half_edge(side + 1), half_edge(side + 2));

    let (mut polygon, mut spare) = (&mut Polygon::default(), &mut Polygon::default());
    polygon.corners[..4].copy_from_slice(&[centre + p + q, centre - p + q, centre - p - q, centre + p - q]);
    polygon.count = 4;
    let extent = p.abs() + q.abs();
    for (x, y, limit) in
        [(1.0, 0.0, half[u]), (-1.0, 0.0, half[u]), (0.0, 1.0, half[v]), (0.0, -1.0, half[v])]
    {
        let outside = |corner: Vec3| corner.x * x + corner.y * y - limit;
        if outside(centre) + if x == 0.0 { extent.y } else { extent.x } > 0.0 {
            polygon.clip(outside, spare);
            std::mem::swap(&mut polygon, &mut spare);
        }
    }
    let (along_u, along_v, middle) = (Vec3::AXES[u], Vec3::AXES[v], Vec3::AXES[up] * level);
    for corner in polygon.corners[..polygon.count].iter().filter(|corner| corner.z < margin) {
        let on_face = along_u * corner.x + along_v * corner.y + middle;
        emit(on_face + normal * (0.5 * corner.z), corner.z);
    }
}

/// A quadrilateral cut by four lines has at most eight corners. The rest is room to write without branching.
#[derive(Default)]
struct Polygon {
    corners: [Vec3; 10],
    count: usize,
}

impl Polygon {
    #[inline]
    fn push_if(&mut self, wanted: bool, corner: Vec3) {
        let last = self.corners.len() - 1;
        self.corners[self.count.min(last)] = corner;
        self.count = (self.count + usize::from(wanted)).min(last);
    }

    /// Writes the part that is not `outside` a line to `kept`.
    #[inline]
    fn clip(&self, outside: impl Fn(Vec3) -> f32, kept: &mut Self) {
        kept.count = 0;
        let corners = &self.corners[..self.count];
        let Some(&(mut from)) = corners.last() else { return };
        for &to in corners {
            let (start, end) = (outside(from), outside(to));
            let crosses = ((start > ON_LINE) & (end < 0.0)) | ((end > ON_LINE) & (start < 0.0));
            kept.push_if(crosses, from + (to - from) * (start / (start - end)));
            kept.push_if(end <= ON_LINE, to);
            from = to;
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::Quat;
    use parry3d::query::{PointQuery, cast_shapes};
    use parry3d::shape::Cuboid;

    use super::super::general;
    use super::*;
    use crate::shape::Convex;

    const MARGIN: f32 = 0.02;

    /// Two boxes, pushed together until they overlap by up to 3 cm. Half the pairs are nearly aligned.
    fn overlapping_pair(rng: &mut Rng) -> (Vec3, Vec3, Pose) {
        let (tilt, depth) = (if rng.bool() { 3.0 } else { 0.05 }, 0.002 + 0.028 * rng.f32());
        let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        let (a, b, rotation) =
            (vector() * 0.4 + 0.6, vector() * 0.4 + 0.6, Quat::from_scaled_axis(vector() * tilt));
        let (way, still) = (vector().normalize(), Pose::default().to_parry());
        let start = Pose { position: way * 4.0, rotation }.to_parry();
        let impact = cast_shapes(
            &still,
            Vec3::ZERO,
            &Cuboid::new(a),
            &start,
            -way,
            &Cuboid::new(b),
            Default::default(),
        );
        (a, b, Pose { position: way * (4.0 - impact.unwrap().unwrap().time_of_impact - depth), rotation })
    }

    #[test]
    fn depth_normal_and_points_are_parrys() {
        let (mut rng, mut ours, mut parrys) = (Rng::with_seed(1), Patch::default(), Patch::default());
        let (mut compared, mut points, mut unmatched) = (0, 0, 0);
        for _ in 0..5000 {
            let (a, b, pose) = overlapping_pair(&mut rng);
            let shapes = [a, b].map(|half_extents| Convex::Box { half_extents });
            collide(a, b, pose, MARGIN, MARGIN, &mut ours);
            general::collide(shapes[0], shapes[1], pose, MARGIN, &mut general::Buffer::new(), &mut parrys);
            assert!((ours.gap - parrys.gap).abs() < 2.1 * PREFERENCE, "{a} {b} {pose:?}");
            for point in ours.points() {
                let half = ours.normal * (0.5 * point.gap);
                let off_a = Cuboid::new(a).distance_to_local_point(point.position - half, false);
                let off_b = Cuboid::new(b).distance_to_point(&pose.to_parry(), point.position + half, false);
                assert!(off_a.abs().max(off_b.abs()) < 2e-3, "{a} {b} {pose:?}");
            }
            // Where two axes tie within `PREFERENCE`, either is right.
            if ours.normal.distance(parrys.normal) < 1e-4 && !ours.points().is_empty() {
                compared += 1;
                for (these, those) in [(&ours, &parrys), (&parrys, &ours)] {
                    for point in these.points().iter().filter(|point| point.gap < 0.0) {
                        let twin = those
                            .points()
                            .iter()
                            .any(|other| other.position.distance(point.position) < 0.003);
                        (points, unmatched) = (points + 1, unmatched + usize::from(!twin));
                    }
                }
            }
        }
        // Only a corner within `ON_LINE` of a nearly parallel edge is placed differently.
        assert!(unmatched * 200 < points, "{unmatched} of {points}");
        assert!(compared > 4500, "{compared}");
    }
}
