//! Brings a contact's manifold up to date with its bodies.

mod boxes;
mod convex;
mod general;
mod patch;

use glam::Vec3;

use crate::body::Body;
use crate::contact::Contact;
use crate::manifold::Manifold;
use crate::{Pose, Shape};
pub(crate) use patch::Patch;

/// Surfaces closer than this many metres get contact points even at rest, so that the solver can stop them
/// before they meet. Bodies that touched have parted once they are farther apart.
pub(crate) const MARGIN: f32 = 0.02;
/// Faces that meet over a strip narrower than this many metres slide past each other. Otherwise a crate would
/// trip on the seam between two flush floor tiles.
const GRAZE: f32 = 1.5e-3;
/// A corner this many metres over the edge of a face is on it. Cutting there would split the edges of flush
/// boxes at places that rounding picks.
const ON_LINE: f32 = 1e-3;
/// Two boxes keep their manifold until one has moved this share of the smaller's radius against the other.
const RECYCLE_SHARE: f32 = 0.005;
/// The most that this comes to, in metres. It is well under `MARGIN`, so no point that matters is missed.
const RECYCLE_LIMIT: f32 = 0.005;

/// Buffers, with no state between calls.
#[derive(Default)]
pub(crate) struct NarrowPhase {
    pub patch: Patch,
    buffer: general::Buffer,
}

/// How two bodies stand and move at the start of a step.
pub(crate) struct Approach {
    /// B in A's frame.
    relative: Pose,
    /// How far B will go against A, in the world's frame.
    travel: Vec3,
    /// The gap that could close with no travel.
    stray: f32,
    /// The gap that could close in all.
    pub reach: f32,
}

impl Approach {
    #[inline]
    pub(crate) fn new(a: &Body, b: &Body, dt: f32) -> Self {
        let (travel, stray) = ((b.velocity - a.velocity) * dt, a.stray + b.stray);
        Self { relative: a.pose().relative(b.pose()), travel, stray, reach: travel.length() + stray }
    }

    /// How much farther the bodies can move before the last comparison of their shapes is stale, or `None` if
    /// it will not last this step. `radius` is B's.
    #[inline]
    pub(crate) fn leeway(&self, contact: &Contact, radius: f32) -> Option<f32> {
        let (then, now) = (contact.relative, self.relative);
        let drift =
            then.position.distance(now.position) + 2.0 * radius * (then.rotation - now.rotation).length();
        let recycled = drift <= contact.tolerance && drift + self.reach < MARGIN;
        let clear = !contact.solid && drift + self.reach + MARGIN < contact.gap;
        (recycled || clear).then(|| contact.leeway() - drift)
    }
}

impl NarrowPhase {
    /// Compares the shapes afresh, and leaves what it found in `self.patch`.
    pub(crate) fn update(
        &mut self,
        contact: &mut Contact,
        manifold: &mut Manifold,
        [a, b]: [&Body; 2],
        approach: &Approach,
    ) {
        let (near, margin) = (MARGIN + approach.stray, MARGIN + approach.reach);
        let mut found_at = approach.relative;
        self.collide(&a.shape, &b.shape, found_at, near, margin);
        let gap = self.patch.gap;
        // A round shape's points move as it rolls, so only flat sides can keep theirs.
        let flat = matches!((&a.shape, &b.shape), (Shape::Box { .. }, Shape::Box { .. })) && !contact.trigger;
        contact.tolerance =
            if flat && gap < MARGIN { (RECYCLE_SHARE * b.place.radius).min(RECYCLE_LIMIT) } else { -1.0 };
        (contact.relative, contact.gap, contact.due) = (found_at, gap, 0.0);
        if contact.trigger {
            return;
        }
        if gap < margin && (gap > near || self.patch.points().is_empty() && approach.reach > MARGIN) {
            let travel = a.place.rotation.conjugate() * approach.travel;
            self.look_ahead(&a.shape, &b.shape, &mut found_at, travel, margin);
            contact.tolerance = -1.0;
        }
        let solid = !self.patch.points().is_empty();
        if solid {
            self.patch.reduce();
            manifold.refresh(&self.patch, found_at);
        } else if contact.solid {
            manifold.clear();
        }
        contact.solid = solid;
    }

    /// Finds the points where B will hit A in this step, if it will, and moves `relative` there. The plane
    /// between the closest points of today would also stop a fast body that is only passing by.
    fn look_ahead(&mut self, a: &Shape, b: &Shape, relative: &mut Pose, travel: Vec3, margin: f32) {
        let (normal, gap) = (self.patch.normal, self.patch.gap);
        let closes = gap > 0.0 && gap + travel.dot(normal) < 0.0;
        let Some(time) = closes.then(|| general::sweep(a, b, *relative, travel)).flatten() else {
            return self.patch.start(normal, gap);
        };
        relative.position += travel * time;
        self.collide(a, b, *relative, margin, margin);
        if self.patch.points().is_empty() {
            // Boxes that meet edge to edge show only a little later whether they hit or slide past.
            relative.position += travel.clamp_length_max(MARGIN);
            self.collide(a, b, *relative, margin, margin);
        }
    }

    /// Points are needed only if the gap is under `near`, and then all that are under `margin`.
    #[inline]
    fn collide(&mut self, a: &Shape, b: &Shape, relative: Pose, near: f32, margin: f32) {
        match (a, b) {
            (&Shape::Box { half_extents: a }, &Shape::Box { half_extents: b }) => {
                boxes::collide(a, b, relative, near, margin, &mut self.patch);
            }
            (Shape::Cylinder { .. } | Shape::Cone { .. } | Shape::Ramp { .. }, _)
            | (_, Shape::Cylinder { .. } | Shape::Cone { .. } | Shape::Ramp { .. }) => {
                convex::collide(a, b, relative, margin, &mut self.patch);
            }
            _ => general::collide(a, b, relative, margin, &mut self.buffer, &mut self.patch),
        }
    }
}
