//! Reports of bodies meeting and parting.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::{Bodies, BodyId};
use crate::contact::Contact;
use crate::manifold::Manifold;
use crate::narrow_phase::Overlap;

/// Points within this many metres of the deepest hit together with it.
const SIMULTANEOUS: f32 = 0.002;

/// Whether two bodies met or parted. For any pair the two alternate, starting with `Began`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ContactKind {
    /// They touched, or one entered the other's trigger.
    Began,
    /// They are clear of each other again, or one was removed.
    Ended,
}

/// Two bodies meeting or parting.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactEvent {
    /// Which of the two it was.
    pub kind: ContactKind,
    /// The bodies, the lesser handle first. One that was removed is stale by now.
    pub bodies: [BodyId; 2],
    /// Their user values, in the same order.
    pub users: [u64; 2],
    /// Those of the parts that first met. A body that is no compound is its own part.
    pub parts: [u64; 2],
    /// One of them is a trigger.
    pub trigger: bool,
    /// Where they met. For `Ended`, the centre of the smaller body.
    pub point: Vec3,
    /// From the first to the second. Zero for `Ended`.
    pub normal: Vec3,
    /// How fast they were closing at `point` before the step, in m/s. Never negative; zero for `Ended`.
    pub speed: f32,
}

impl ContactEvent {
    pub(crate) fn ended(contact: &Contact, bodies: &Bodies) -> Self {
        Self::new(
            ContactKind::Ended,
            contact,
            bodies,
            bodies[contact.bodies[1]].place.position,
            Vec3::ZERO,
            0.0,
        )
    }

    /// Call before the bodies have moved, and once the contact has the manifold's parts.
    pub(crate) fn hit(contact: &Contact, manifold: &Manifold, bodies: &Bodies, dt: f32) -> Self {
        let gaps = &manifold.gaps[..manifold.count as usize];
        let deepest = gaps.iter().fold(f32::MAX, |deepest, &gap| deepest.min(gap));
        let first = || (0..gaps.len()).filter(|&i| gaps[i] <= deepest + SIMULTANEOUS);
        let offset = first().map(|i| manifold.offset(i)).sum::<Vec3>() / first().count() as f32;
        let [a, b] = contact.bodies.map(|slot| &bodies[slot]);
        let (normal, offset) = (a.place.rotation * manifold.normal, a.place.rotation * offset);
        let arms =
            [a.place.rotation * manifold.anchor_a + offset, b.place.rotation * manifold.anchor_b + offset];
        let speed = (a.velocity_at(arms[0]) - b.velocity_at(arms[1])).dot(normal);
        // The anchors of a hit that was foreseen are still apart, and meet later in the step.
        let apart = (b.place.position + arms[1] - a.place.position - arms[0]).dot(normal);
        let delay = if speed > 0.0 { (apart / speed).clamp(0.0, dt) } else { 0.0 };
        Self::new(
            ContactKind::Began,
            contact,
            bodies,
            a.place.position + arms[0] + a.velocity * delay,
            normal,
            speed,
        )
    }

    /// Likewise.
    pub(crate) fn entered(contact: &Contact, overlap: Overlap, bodies: &Bodies) -> Self {
        let [a, b] = contact.bodies.map(|slot| &bodies[slot]);
        let (point, normal) = (a.pose().point(overlap.point), a.place.rotation * overlap.normal);
        let closing = a.velocity_at(point - a.place.position) - b.velocity_at(point - b.place.position);
        Self::new(ContactKind::Began, contact, bodies, point, normal, closing.dot(normal))
    }

    /// `normal` runs from the contact's A to its B.
    fn new(
        kind: ContactKind,
        contact: &Contact,
        bodies: &Bodies,
        point: Vec3,
        normal: Vec3,
        speed: f32,
    ) -> Self {
        let [a, b] = contact.bodies;
        let (sides, normal) = if a < b { ([0, 1], normal) } else { ([1, 0], -normal) };
        let slots = sides.map(|side| contact.bodies[side]);
        Self {
            kind,
            bodies: slots.map(|slot| bodies.id(slot)),
            users: slots.map(|slot| bodies[slot].user),
            parts: sides.map(|side| bodies[contact.bodies[side]].user_of(contact.parts[side])),
            trigger: contact.trigger,
            point,
            normal,
            speed: if speed > 0.0 { speed } else { 0.0 },
        }
    }
}
