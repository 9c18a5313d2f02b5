//! Contacts with one triangle of a surface.
//!
//! Most are with its face. One with an edge or a corner counts only if the surface as a whole could push that way
//! there, which is what keeps the edges between triangles from being bumps.

use super::GRAZE;
use super::convex::{Pair, SHALLOW, complete, reaches};
use super::patch::Patch;
use crate::shape::Triangle;

/// The cosines of the angles from the face's normal within which another is the same, and is no wall.
const SAME: f32 = 1.0 - 1e-6;
const GENTLE: f32 = 0.95;
/// A point over the face is believed down to this many times the depth of the true overlap.
const DEPTH_FACTOR: f32 = 4.0;

/// `triangle` is the pair's A. With no points, the patch's gap is that along its normal, and need not be the widest.
pub(super) fn collide(triangle: &Triangle, pair: &Pair<'_>, margin: f32, patch: &mut Patch) {
    let is_behind = !triangle.is_ground && pair.relative.position.dot(triangle.normal) < 0.0;
    let face = pair.axis(if is_behind { -triangle.normal } else { triangle.normal });
    patch.start(face.normal, face.gap);
    if face.gap > margin || (0..3).any(|edge| pair.axis(triangle.outwards(edge)).gap > margin) {
        return;
    }
    pair.clip_sides(face, margin, patch);
    // A deep point may belong to something that only reaches round under the surface, as a leaning plank does.
    let is_sure = triangle.is_ground || patch.nearest() > -SHALLOW;
    if is_sure && (reaches(patch) || !triangle.has_ridge(face.normal)) {
        return;
    }
    let (axis, closest) = pair.closest();
    let facing = axis.normal.dot(face.normal);
    // What is level with a face passes over its border, as at a seam between two meshes.
    let passes_over = face.gap > -GRAZE && facing < GENTLE && pair.b.rounding() == 0.0;
    if facing < SAME && !passes_over && triangle.can_face(axis.normal) {
        patch.start(axis.normal, axis.gap);
        pair.clip_sides(axis, margin, patch);
        return complete(closest, margin, patch);
    }
    if !is_sure {
        patch.retain(|point| point.gap > DEPTH_FACTOR * axis.gap.min(0.0) - GRAZE);
    }
    if facing >= SAME {
        complete(closest, margin, patch);
    } else if patch.points().is_empty() && face.gap <= 0.0 {
        patch.start(axis.normal, axis.gap);
    }
}
