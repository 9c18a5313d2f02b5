//! Contacts for bodies that are about to be knocked off their course.
//!
//! Contacts are found along the path that each body is on. A crate at rest has no path, so a fast ball would
//! drive it deep into the crate behind before the next step noticed. So a body that is about to be hit hard
//! gets contacts with all that it could then reach, and those bodies in their turn.

use glam::Vec3;

use crate::World;
use crate::narrow_phase::Approach;
use crate::step::path_bounds;

/// A knock is ignored unless it could add this share of a body's radius to how far it strays.
pub(crate) const SHOVE_SHARE: f32 = 0.2;
/// How many bodies deep a knock is followed in one step.
const ROUNDS: usize = 4;
/// The farthest that a shoved body looks, in metres, which bounds the number of its contacts.
const MAX_STRAY: f32 = 1.0;

/// Buffers, with no state between steps.
#[derive(Default)]
pub(crate) struct Shoves {
    /// Solid contacts that may close fast.
    pub hits: Vec<u32>,
    shoved: Vec<u32>,
}

impl World {
    pub(crate) fn foresee_shoves(&mut self, dt: f32) {
        let mut shoves = std::mem::take(&mut self.scratch.shoves);
        for _ in 0..ROUNDS {
            shoves.hits.drain(..).for_each(|contact| self.shove(contact, dt, &mut shoves.shoved));
            if shoves.shoved.is_empty() {
                break;
            }
            self.find_pairs();
            shoves.shoved.drain(..).for_each(|body| self.surround(body, dt, &mut shoves.hits));
            self.wake_queued();
        }
        shoves.hits.clear();
        self.scratch.shoves = shoves;
    }

    /// Shares the overlap that a contact will prevent between its bodies, by mass.
    fn shove(&mut self, slot: u32, dt: f32, shoved: &mut Vec<u32>) {
        let contact = &self.contacts.pairs[slot as usize];
        let [a, b] = contact.bodies.map(|body| &self.bodies[body]);
        let normal = a.place.rotation * self.contacts.manifolds[slot as usize].normal;
        let overshoot = (a.velocity - b.velocity).dot(normal) * dt - contact.gap.max(0.0);
        let strays = [(a, b), (b, a)].map(|(body, other)| {
            let stray = (overshoot + other.stray) * body.inverse_mass / (a.inverse_mass + b.inverse_mass);
            (stray > body.stray + SHOVE_SHARE * body.place.radius).then(|| stray.min(MAX_STRAY))
        });
        for (slot, stray) in contact.bodies.into_iter().zip(strays) {
            if let Some(stray) = stray {
                let body = &mut self.bodies[slot];
                body.stray = body.stray.max(stray);
                self.broad_phase.cover(slot, path_bounds(body, dt), Vec3::ZERO);
                shoved.push(slot);
            }
        }
    }

    /// Gives a shoved body contact points with whatever is now within its reach, and wakes that.
    fn surround(&mut self, body: u32, dt: f32, hits: &mut Vec<u32>) {
        for index in 0..self.contacts.edges(body).len() {
            let slot = self.contacts.edges(body)[index].contact;
            let (contact, manifolds) = self.contacts.open(slot);
            let [a, b] = contact.bodies.map(|body| &self.bodies[body]);
            if !contact.solid && !contact.trigger {
                self.scratch.workers[0].narrow_phase.update(
                    contact,
                    manifolds,
                    [a, b],
                    &Approach::new(a, b, dt),
                );
            }
            if contact.solid {
                self.contacts.solid.insert(slot);
                hits.push(slot);
            }
        }
        self.scratch.islands.queue_neighbours(body, &self.bodies, &self.contacts, &self.joints);
    }
}
