//! Whether something is in a trigger, or has gone through it.

use glam::Vec3;

use super::convex::Pair;
use super::pieces::each_pair;
use super::{GRAZE, MARGIN};
use crate::{Pose, Shape};

/// Where two shapes overlap, in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct Overlap {
    pub point: Vec3,
    pub normal: Vec3,
    pub parts: [u16; 2],
}

/// How far apart two shapes are at least, which is negative if they overlap.
pub(super) fn gap(shapes: [&Shape; 2], relative: Pose) -> f32 {
    if let [Some(a), Some(b)] = shapes.map(Shape::convex) {
        return Pair { a, b, relative }.separation().gap;
    }
    let mut gap = MARGIN;
    each_pair(shapes, relative, Vec3::ZERO, MARGIN, &mut |pair, _| {
        if gap >= 0.0 {
            gap = gap.min(pair.separation().gap);
        }
    });
    gap
}

/// Where B first overlaps A on its way from `relative` along `travel`, which may be none.
pub(crate) fn first_overlap(shapes: [&Shape; 2], relative: Pose, travel: Vec3) -> Option<Overlap> {
    let (mut limit, mut first) = (1.0, None);
    each_pair(shapes, relative, travel, 0.0, &mut |pair, [of_a, of_b]| {
        let (now, travel) = (pair.separation(), of_a.pose.rotation.conjugate() * travel);
        let met =
            if now.gap < 0.0 { Some((0.0, now)) } else { pair.sweep(travel, -GRAZE, (0.0, now), limit) };
        if let Some((time, _)) = met.filter(|&(time, _)| time < limit || first.is_none()) {
            let (axis, point) = pair.after(travel * time).closest();
            let normal = of_a.pose.rotation * axis.normal;
            (limit, first) = (
                time,
                Some(Overlap { point: of_a.pose.point(point), normal, parts: [of_a.part, of_b.part] }),
            );
        }
    });
    first
}
