//! Contacts among boxes, spheres and capsules, from parry.

use glam::Vec3;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

use super::patch::{Patch, Point};
use crate::Pose;
use crate::shape::Convex;

/// parry's output buffer. It is emptied before each use, so it carries no state.
pub(super) type Buffer = ContactManifold<(), ()>;

/// Finds the points less than `margin` apart, with `b` at `relative` in `a`'s frame.
pub(super) fn collide(
    a: Convex<'_>,
    b: Convex<'_>,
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
