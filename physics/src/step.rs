//! The stages of a step, in order.

use glam::Vec3;

use crate::body::{Body, Motion};
use crate::broad_phase::Bounds;
use crate::contact::Contact;
use crate::error::{MAX_SPEED, MAX_SPIN, limited};
use crate::islands::{Islands, REST_SPEED};
use crate::narrow_phase::{Approach, MARGIN, NarrowPhase};
use crate::shove::{SHOVE_SHARE, Shoves};
use crate::solver::Solver;
use crate::{ContactEvent, ContactKind, World};

/// The shortest and longest step, in seconds.
const STEPS: (f32, f32) = (1e-5, 0.1);
/// A body has left a trigger once it is this many metres clear, so that one resting on its edge stays in.
const TRIGGER_EXIT: f32 = 0.005;

/// Buffers that are kept only to save allocating them. A copy of a world starts with none.
#[derive(Default)]
pub(crate) struct Scratch {
    pub islands: Islands,
    pub narrow_phase: NarrowPhase,
    pub shoves: Shoves,
    solver: Solver,
    due: Vec<u32>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl World {
    /// Advances the world by `dt` seconds, which works best at a steady 1/60 or less.
    ///
    /// A step is at most 0.1 s. With `dt` under 10 µs, or NaN, time stands still and nothing is reported.
    pub fn step(&mut self, dt: f32) {
        self.events.clear();
        self.moved.clear();
        if dt >= STEPS.0 {
            let dt = dt.min(STEPS.1);
            self.events.append(&mut self.pending_events);
            self.predict(dt);
            self.find_pairs();
            self.update_contacts(dt);
            self.foresee_shoves(dt);
            self.solve(dt);
            self.move_bodies(dt);
            if self.settings.sleeping {
                self.scratch.islands.sleep_rested(&mut self.bodies, &self.contacts);
            }
            // Within a step, a pair can part and then meet, but not the reverse.
            self.events.sort_unstable_by_key(|event| (event.bodies, event.kind == ContactKind::Began));
        }
    }

    /// Gives kinematic bodies their velocity, and stretches each awake body's box over its path.
    fn predict(&mut self, dt: f32) {
        self.bodies.plan_awake(|slot, body| {
            if body.motion == Motion::Kinematic {
                steer(body, dt);
            }
            body.stray = (body.angular_velocity.length() * dt).min(1.0) * body.shape.swing();
            self.broad_phase.cover(slot, path_bounds(body, dt), ahead(body.velocity * dt));
            body.velocity.length() * dt + body.stray
        });
    }

    pub(crate) fn find_pairs(&mut self) {
        let Self { broad_phase, bodies, contacts, .. } = self;
        broad_phase.find_neighbours(self.lanes, |slot, others| {
            others.retain(|&other| !contacts.are_paired(slot, other) && bodies[slot].meets(&bodies[other]));
            others.sort_unstable();
            others.iter().for_each(|&other| contacts.insert([slot.min(other), slot.max(other)], bodies));
        });
    }

    /// Updates the contacts whose bodies have moved enough to need it, and wakes what is being touched.
    fn update_contacts(&mut self, dt: f32) {
        let mut due = std::mem::take(&mut self.scratch.due);
        due.extend(self.contacts.active.iter().filter(|&slot| {
            let Contact { bodies: [a, b], due, .. } = self.contacts.pairs[slot as usize];
            self.bodies.mileage(a) + self.bodies.mileage(b) >= due
        }));
        due.drain(..).for_each(|slot| self.update_contact(slot, dt));
        self.scratch.due = due;

        let Self { bodies, contacts, scratch: Scratch { islands, .. }, .. } = self;
        contacts.active.retain(|slot| {
            let contact = &contacts.pairs[slot as usize];
            let awake = [bodies.awake.contains(contact.bodies[0]), bodies.awake.contains(contact.bodies[1])];
            if (awake, contact.dynamic) != ([true; 2], [true; 2]) && contact.solid {
                islands.queue_disturbed(contact, awake);
            }
            awake != [false; 2]
        });
        islands.wake_queued(bodies, contacts);
    }

    /// Updates a manifold or a trigger, or drops a pair that has drifted apart.
    fn update_contact(&mut self, slot: u32, dt: f32) {
        let (contact, narrow_phase) =
            (&mut self.contacts.pairs[slot as usize], &mut self.scratch.narrow_phase);
        if !contact.solid
            && !contact.touching
            && !self.broad_phase.are_near(contact.bodies[0], contact.bodies[1])
        {
            return self.contacts.remove(slot);
        }
        let [a, b] = [&self.bodies[contact.bodies[0]], &self.bodies[contact.bodies[1]]];
        let approach = Approach::new(a, b, dt);
        let leeway = approach.leeway(contact, b.place.radius).unwrap_or_else(|| {
            narrow_phase.update(contact, &mut self.contacts.manifolds[slot as usize], [a, b], &approach);
            if contact.trigger && !contact.touching && contact.gap < 0.0 {
                contact.touching = true;
                self.events.push(ContactEvent::entered(contact, &narrow_phase.patch, &self.bodies));
            }
            contact.leeway()
        });
        contact.due = a.odometer + b.odometer + f64::from(leeway);
        if contact.touching && contact.gap >= if contact.trigger { TRIGGER_EXIT } else { MARGIN } {
            contact.touching = false;
            self.events.push(ContactEvent::ended(contact, &self.bodies));
        }
        if contact.solid && approach.reach > SHOVE_SHARE * b.place.radius {
            self.scratch.shoves.hits.push(slot);
        }
    }

    fn solve(&mut self, dt: f32) {
        let solver = &mut self.scratch.solver;
        solver.solve(self.lanes, &self.bodies, &mut self.contacts, self.settings.gravity, dt);
        for &slot in &solver.began {
            let (contact, manifold) =
                (&mut self.contacts.pairs[slot as usize], &self.contacts.manifolds[slot as usize]);
            contact.touching = true;
            self.events.push(ContactEvent::hit(contact, manifold, &self.bodies, dt));
        }
    }

    /// Stores the solver's results. Static and kinematic bodies that stand still need no more visits.
    fn move_bodies(&mut self, dt: f32) {
        self.bodies.retain_awake(|slot, body| {
            let distance = self.scratch.solver.store(slot, body);
            body.odometer += f64::from(distance);
            // Rays are cast between steps, and a hit may have sent the body out of its box.
            self.broad_phase.cover(slot, bounds(body), Vec3::ZERO);
            if body.is_dynamic() {
                let speed = body.velocity.length() + body.angular_velocity.length() * body.place.radius;
                let resting = distance < REST_SPEED * dt && speed < REST_SPEED;
                body.rest_time = if resting { body.rest_time + dt } else { 0.0 };
                self.moved.insert(slot);
            }
            body.is_dynamic() || !body.is_still()
        });
    }
}

/// The box within which another body's box means that the two may be within `MARGIN`.
#[inline]
pub(crate) fn bounds(body: &Body) -> Bounds {
    Bounds::around(body.place.position, body.shape.half_bounds(body.place.rotation) + 0.5 * MARGIN)
}

/// The same, over all that the body may do in a step.
#[inline]
pub(crate) fn path_bounds(body: &Body, dt: f32) -> Bounds {
    bounds(body).swept(body.velocity * dt).padded(body.stray)
}

/// The further travel that a new box allows for, so that a moving body need not replace it every step.
fn ahead(travel: Vec3) -> Vec3 {
    /// In metres. More would pair a fast body with many that it never meets.
    const MOST: f32 = 0.25;
    limited(travel * 2.0, MOST)
}

/// Derives a kinematic body's velocity from its target.
fn steer(body: &mut Body, dt: f32) {
    if let Some(target) = body.target {
        let turn = target.rotation * body.place.rotation.conjugate();
        let (axis, sine) = (turn.xyz().normalize_or_zero() * turn.w.signum(), turn.xyz().length());
        let angle =
            if target.rotation == body.place.rotation { 0.0 } else { 2.0 * libm::atan2f(sine, turn.w.abs()) };
        body.velocity = limited((target.position - body.place.position) / dt, MAX_SPEED);
        body.angular_velocity = limited(axis * (angle / dt), MAX_SPIN);
    } else if body.steered {
        body.set_velocities(Vec3::ZERO, Vec3::ZERO);
    }
    body.steered = body.target.is_some();
}
