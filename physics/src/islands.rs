//! Sleep. Dynamic bodies joined by contacts and joints form an island, which sleeps and wakes as one.
//!
//! Islands are not stored: waking follows those outwards, and sleeping groups the awake bodies only in
//! steps where one of them is ready.

use glam::Vec3;

use crate::body::Bodies;
use crate::contact::Contacts;
use crate::joint::Joints;

/// A body is at rest while no point of it moves faster than this, in m/s.
pub(crate) const REST_SPEED: f32 = 0.05;
/// An island sleeps once all its bodies have been at rest for this many seconds.
const REST_TIME: f32 = 0.5;

/// Buffers, with no state between calls.
#[derive(Default)]
pub(crate) struct Islands {
    /// Bodies to be woken by [`Islands::wake_queued`].
    pub queue: Vec<u32>,
    /// A union-find forest by slot, in which a restless body is never below a rested one.
    parents: Vec<u32>,
}

impl Islands {
    /// Queues the dynamic bodies that `slot` may be holding up.
    pub(crate) fn queue_neighbours(
        &mut self,
        slot: u32,
        bodies: &Bodies,
        contacts: &Contacts,
        joints: &Joints,
    ) {
        let solid = contacts.edges(slot).iter().filter(|edge| contacts.pairs[edge.contact as usize].solid);
        self.queue.extend(
            solid
                .map(|edge| edge.other)
                .chain(joints.partners(slot))
                .filter(|&other| bodies[other].is_dynamic()),
        );
    }

    /// Wakes the queued bodies and their islands, and starts their wait for sleep again.
    pub(crate) fn wake_queued(&mut self, bodies: &mut Bodies, contacts: &mut Contacts, joints: &Joints) {
        while let Some(slot) = self.queue.pop() {
            bodies[slot].rest_time = 0.0;
            if bodies.awake.insert(slot) {
                contacts.activate_around(slot);
                if bodies[slot].is_dynamic() {
                    self.queue_neighbours(slot, bodies, contacts, joints);
                }
            }
        }
    }

    pub(crate) fn sleep_rested(&mut self, bodies: &mut Bodies, contacts: &Contacts, joints: &Joints) {
        let rested = |bodies: &Bodies, slot: u32| bodies[slot].rest_time >= REST_TIME;
        if !bodies.awake.iter().any(|slot| rested(bodies, slot)) {
            return;
        }
        self.parents.resize(bodies.slot_count(), 0);
        bodies.awake.iter().for_each(|slot| self.parents[slot as usize] = slot);
        let mut unite = |pair: [u32; 2]| {
            if pair.iter().all(|&slot| bodies.awake.contains(slot)) {
                let [a, b] = pair.map(|slot| self.root(slot));
                let (child, parent) = if rested(bodies, b) { (b, a) } else { (a, b) };
                self.parents[child as usize] = parent;
            }
        };
        contacts.active.each_shared_with(&contacts.solid, |slot| {
            let contact = &contacts.pairs[slot as usize];
            if contact.dynamic == [true; 2] {
                unite(contact.bodies);
            }
        });
        for slot in
            bodies.awake.iter().filter(|&slot| !joints.of(slot).is_empty() && bodies[slot].is_dynamic())
        {
            joints
                .partners(slot)
                .filter(|&other| bodies[other].is_dynamic())
                .for_each(|other| unite([slot, other]));
        }
        for slot in bodies.awake.iter() {
            if rested(bodies, self.root(slot)) {
                self.queue.push(slot);
            }
        }
        for slot in self.queue.drain(..) {
            bodies.awake.remove(slot);
            let body = &mut bodies[slot];
            (body.velocity, body.angular_velocity, body.stray) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        }
    }

    fn root(&mut self, mut slot: u32) -> u32 {
        while self.parents[slot as usize] != slot {
            let grandparent = self.parents[self.parents[slot as usize] as usize];
            self.parents[slot as usize] = grandparent;
            slot = grandparent;
        }
        slot
    }
}
