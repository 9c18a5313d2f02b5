//! Brings a contact's manifolds up to date with its bodies.

mod boxes;
mod convex;
mod general;
mod patch;
mod pieces;
mod sweep;
mod triangle;
mod trigger;

use glam::Vec3;

use crate::body::Body;
use crate::contact::Contact;
use crate::manifold::{Manifold, Manifolds};
use crate::shape::Convex;
use crate::{Pose, Shape};
use convex::Axis;
pub(crate) use convex::Pair;
pub(crate) use patch::Patch;
use pieces::Cluster;
pub(crate) use pieces::{MAX_MANIFOLDS, each_pair};
pub(crate) use trigger::{Overlap, first_overlap};

/// Surfaces closer than this many metres get contact points even at rest, so that the solver can stop them
/// before they meet. Bodies that touched have parted once they are farther apart.
pub(crate) const MARGIN: f32 = 0.02;
/// Faces that meet over a strip narrower than this many metres slide past each other. Otherwise a crate would
/// trip on the seam between two flush floor tiles.
const GRAZE: f32 = 1.5e-3;
/// A corner this many metres over the edge of a face is on it. Cutting there would split the edges of flush
/// boxes at places that rounding picks.
const ON_LINE: f32 = 1e-3;
/// Two flat-sided shapes keep their manifolds until one has moved this share of the smaller's radius against the other.
const RECYCLE_SHARE: f32 = 0.005;
/// The most that this comes to, in metres. It is well under `MARGIN`, so no point that matters is missed.
const RECYCLE_LIMIT: f32 = 0.005;
/// The same for all but two boxes, where a point that was left out can be next to touch.
const UNEVEN_RECYCLE_LIMIT: f32 = 0.0005;

/// Buffers, with no state between calls.
#[derive(Default)]
pub(crate) struct NarrowPhase {
    patch: Patch,
    clusters: Vec<Cluster>,
    buffer: general::Buffer,
}

/// How two bodies stand and move at the start of a step.
pub(crate) struct Approach {
    /// B in A's frame.
    pub relative: Pose,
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
    /// Compares the shapes afresh.
    pub(crate) fn update(
        &mut self,
        contact: &mut Contact,
        manifolds: Manifolds<'_>,
        [a, b]: [&Body; 2],
        approach: &Approach,
    ) {
        (contact.relative, contact.tolerance, contact.due) = (approach.relative, -1.0, 0.0);
        if contact.trigger {
            contact.gap = trigger::gap([&a.shape, &b.shape], approach.relative);
            return;
        }
        let travel = a.place.rotation.conjugate() * approach.travel;
        let is_of_now = match (a.shape.convex(), b.shape.convex()) {
            (Some(a), Some(b)) => self.update_one(
                contact,
                manifolds.first,
                Pair { a, b, relative: approach.relative },
                travel,
                approach,
            ),
            _ => self.update_many(contact, manifolds, [a, b], travel, approach),
        };
        // A round shape's points move as it rolls, so only flat sides can keep theirs.
        if is_of_now && contact.gap < MARGIN && !(a.is_round || b.is_round) {
            let is_plain = matches!((&a.shape, &b.shape), (Shape::Box { .. }, Shape::Box { .. }));
            let most = if is_plain { RECYCLE_LIMIT } else { UNEVEN_RECYCLE_LIMIT };
            contact.tolerance = (RECYCLE_SHARE * a.place.radius.min(b.place.radius)).min(most);
        }
    }

    /// Returns whether the points are those of now, and not of later in the step.
    #[inline]
    fn update_one(
        &mut self,
        contact: &mut Contact,
        manifold: &mut Manifold,
        pair: Pair<'_>,
        travel: Vec3,
        approach: &Approach,
    ) -> bool {
        let (gap, shift) = self.examine(&pair, travel, approach);
        let solid = !self.patch.points().is_empty();
        if solid {
            self.patch.reduce();
            let old = manifold.load();
            manifold.refresh(&self.patch, pair.relative.moved(shift.unwrap_or_default()), [0; 2]);
            manifold.inherit(&old, &self.patch);
        } else if contact.solid {
            manifold.clear();
        }
        (contact.gap, contact.solid) = (gap, solid);
        shift.is_none()
    }

    #[inline(never)]
    fn update_many(
        &mut self,
        contact: &mut Contact,
        mut manifolds: Manifolds<'_>,
        [a, b]: [&Body; 2],
        travel: Vec3,
        approach: &Approach,
    ) -> bool {
        self.gather([&a.shape, &b.shape], approach, travel);
        let old = manifolds.replace(self.clusters.len());
        for (nth, Cluster { patch, shift, parts }) in self.clusters.iter_mut().enumerate() {
            patch.reduce();
            manifolds.get(nth).refresh(patch, approach.relative.moved(*shift), *parts);
        }
        for old in old.iter().flatten() {
            let likeness = |nth: usize| (manifolds.get(nth).likeness(old), nth);
            if let Some((_, nth)) = (0..self.clusters.len()).map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))
            {
                manifolds.get(nth).inherit(old, &self.clusters[nth].patch);
            }
        }
        (contact.solid, contact.has_more) = (!self.clusters.is_empty(), self.clusters.len() > 1);
        let nearest = self.clusters.iter().map(Cluster::gap).reduce(f32::min);
        contact.gap = nearest.unwrap_or(MARGIN);
        self.clusters.iter().all(|cluster| cluster.shift == Vec3::ZERO)
    }

    /// Leaves the points that matter in this step in `self.patch`, and returns the gap as the step begins. If they are
    /// those of later on, it also returns how far B has gone by then.
    ///
    /// The plane between the closest points of now would stop a fast body that is only passing by, and trip a ball at
    /// the seam between two tiles.
    #[inline]
    fn examine(&mut self, pair: &Pair<'_>, travel: Vec3, approach: &Approach) -> (f32, Option<Vec3>) {
        /// Steps, as the last substep looks a little past the end.
        const FORESIGHT: f32 = 1.25;
        /// A ball that goes sideways by fewer metres a step cannot be tripped.
        const CRAWL: f32 = 0.002;
        let (near, margin) = (MARGIN + approach.stray, MARGIN + approach.reach);
        self.collide(pair, near, margin);
        let (now, has_points) =
            (Axis { normal: self.patch.normal, gap: self.patch.gap }, !self.patch.points().is_empty());
        if now.gap >= margin {
            return (now.gap, None);
        }
        let closing = -travel.dot(now.normal);
        if has_points
            && (pair.a.is_round() || pair.b.is_round())
            && now.gap > -GRAZE
            && FORESIGHT * closing > now.gap.max(0.0) + 0.1 * GRAZE
            && travel.length_squared() - closing * closing > CRAWL * CRAWL
            && let Some((time, closest)) = pair.brush(travel, now)
        {
            self.collide(&pair.after(travel * time), margin, margin);
            let slope = travel.dot(self.patch.normal);
            if closest.gap + (slope * (1.0 - time)).min(-slope * time) < now.gap.min(0.0) - 2.0 * GRAZE {
                self.patch.start(now.normal, now.gap);
            }
            return (now.gap, Some(travel * time));
        }
        if now.gap <= near && (has_points || approach.reach <= MARGIN) {
            return (now.gap, None);
        }
        let Some((time, _)) = (now.gap > 0.0).then(|| pair.sweep(travel, 0.0, (0.0, now), 1.0)).flatten()
        else {
            self.patch.start(now.normal, now.gap);
            return (now.gap, Some(Vec3::ZERO));
        };
        let mut shift = travel * time;
        self.collide(&pair.after(shift), margin, margin);
        if self.patch.points().is_empty() {
            // Boxes that meet edge to edge show only a little later whether they hit or slide past.
            shift += travel.clamp_length_max(MARGIN);
            self.collide(&pair.after(shift), margin, margin);
        }
        (now.gap, Some(shift))
    }

    /// Points are needed only if the gap is under `near`, and then all that are under `margin`.
    #[inline]
    fn collide(&mut self, pair: &Pair<'_>, near: f32, margin: f32) {
        use Convex::{Box, Capsule, Sphere, Triangle};
        let (&Pair { a, b, relative }, patch) = (pair, &mut self.patch);
        match (a, b) {
            (Box { half_extents: a }, Box { half_extents: b }) => {
                boxes::collide(a, b, relative, near, margin, patch)
            }
            (Box { .. } | Sphere { .. } | Capsule { .. }, Box { .. } | Sphere { .. } | Capsule { .. }) => {
                general::collide(a, b, relative, margin, &mut self.buffer, patch);
            }
            (Triangle(triangle), _) => triangle::collide(triangle, pair, margin, patch),
            _ => convex::collide(pair, margin, patch),
        }
    }
}
