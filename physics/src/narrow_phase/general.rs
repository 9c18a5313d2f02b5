//! Contacts among boxes, spheres and capsules, and sweeps of any two shapes, from parry.

use glam::Vec3;
use parry3d::query::details::cast_shapes_support_map_support_map;
use parry3d::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, QueryDispatcher, ShapeCastOptions,
};

use super::patch::{Patch, Point};
use crate::outline::Convex;
use crate::{Pose, Shape};

/// parry's output buffer. It is emptied before each use, so it carries no state.
pub(super) type Buffer = ContactManifold<(), ()>;

/// Finds the points less than `margin` apart, with `b` at `relative` in `a`'s frame.
pub(super) fn collide(
    a: &Shape,
    b: &Shape,
    relative: Pose,
    margin: f32,
    buffer: &mut Buffer,
    patch: &mut Patch,
) {
    buffer.clear();
    buffer.local_n1 = Vec3::ZERO;
    let pose = relative.to_parry();
    let supported = a.with_parry(|a| {
        b.with_parry(|b| {
            DefaultQueryDispatcher.contact_manifold_convex_convex(&pose, a, b, None, None, margin, buffer)
        })
    });
    debug_assert!(matches!(supported, Some(Some(Ok(())))), "parry has these shapes");
    patch.start(buffer.local_n1, margin);
    for found in buffer.points.iter().filter(|found| found.dist < margin) {
        let position = found.local_p1 + patch.normal * (0.5 * found.dist);
        patch.gap = patch.gap.min(found.dist);
        patch.push_if_new(Point { position, gap: found.dist });
    }
}

/// The share of `travel` after which `b`, starting at `relative` and not turning, first meets `a`.
pub(super) fn sweep(a: &Shape, b: &Shape, relative: Pose, travel: Vec3) -> Option<f32> {
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let pose = relative.to_parry();
    let hit =
        a.with_parry(|a| b.with_parry(|b| DefaultQueryDispatcher.cast_shapes(&pose, travel, a, b, options)));
    let hit = match hit.flatten() {
        Some(hit) => hit.ok()?,
        None => cast_shapes_support_map_support_map(&pose, travel, &Convex(*a), &Convex(*b), options),
    };
    Some(hit?.time_of_impact)
}
