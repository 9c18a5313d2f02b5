//! The stages of a step, in order.

use glam::Vec3;

use crate::body::{Body, Motion};
use crate::character::Character;
use crate::error::{MAX_SPEED, MAX_SPIN, limited};
use crate::islands::{Islands, REST_SPEED};
use crate::narrow_phase::{MARGIN, first_overlap};
use crate::pairing::Worker;
use crate::query::Underlay;
use crate::shove::Shoves;
use crate::solver::Solver;
use crate::tree::Bounds;
use crate::vehicle::Vehicle;
use crate::{ContactEvent, ContactKind, World};

/// The shortest and longest step, in seconds.
const STEPS: (f32, f32) = (1e-5, 0.1);

/// Buffers that are kept only to save allocating them. A copy of a world starts with none.
#[derive(Default)]
pub(crate) struct Scratch {
    pub islands: Islands,
    /// One for each thread.
    pub workers: Vec<Worker>,
    pub shoves: Shoves,
    pub solver: Solver,
    pub underlay: Underlay,
    /// The bodies that are looking for neighbours.
    pub due: Vec<u32>,
    /// The contacts of triggers that may be entered in this step.
    pub crossings: Vec<u32>,
    /// The bodies that may go through a wall in it.
    pub strays: Vec<u32>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl World {
    /// Advances the world by `dt` seconds, which works best at a steady 1/60 or less, and forgets the forces, strides
    /// and pedals that were given for it.
    ///
    /// A step is at most 0.1 s. With `dt` under 10 µs, or NaN, time stands still and nothing is reported.
    pub fn step(&mut self, dt: f32) {
        self.step_keeping_forces(dt);
        for slot in self.forced.drain(..) {
            (self.bodies[slot].force, self.bodies[slot].torque) = (Vec3::ZERO, Vec3::ZERO);
        }
        self.characters.values_mut().for_each(Character::forget_stride);
        self.vehicles.values_mut().for_each(Vehicle::release_pedals);
    }

    /// The same, but those act in the next step too.
    pub fn step_keeping_forces(&mut self, dt: f32) {
        self.events.clear();
        self.broken_joints.clear();
        self.moved.clear();
        if dt >= STEPS.0 {
            let dt = dt.min(STEPS.1);
            self.events.append(&mut self.pending_events);
            self.steer_platforms(dt);
            self.start_strides(dt);
            self.ready_vehicles(dt);
            self.predict(dt);
            self.find_pairs();
            self.update_contacts(dt);
            self.foresee_shoves(dt);
            self.solve(dt);
            self.stop_strays();
            self.cross_triggers();
            self.move_bodies(dt);
            self.finish_strides(dt);
            self.tend_joints();
            if self.settings.sleeping {
                self.scratch.islands.sleep_rested(&mut self.bodies, &self.contacts, &self.joints);
            }
            // Within a step, a pair can part and then meet, but not the reverse.
            self.events.sort_unstable_by_key(|event| (event.bodies, event.kind == ContactKind::Began));
        }
    }

    /// Gives kinematic bodies their velocity.
    fn steer_platforms(&mut self, dt: f32) {
        self.bodies.retain_awake(|_, body| {
            if body.motion == Motion::Kinematic {
                steer(body, dt);
            }
            true
        });
    }

    /// Stretches each awake body's box over its path.
    fn predict(&mut self, dt: f32) {
        let queue = &mut self.scratch.islands.queue;
        self.bodies.plan_awake(|slot, body| {
            if !body.is_dynamic() {
                queue.extend(self.joints.partners(slot));
            }
            body.stray = (body.angular_velocity.length() * dt).min(1.0) * body.swing;
            self.broad_phase.cover(slot, path_bounds(body, dt), ahead(body.velocity * dt));
            body.velocity.length() * dt + body.stray
        });
        queue.retain(|&slot| self.bodies[slot].is_dynamic());
        self.wake_queued();
    }

    /// Works out the step, and reports the bodies that meet in it.
    fn solve(&mut self, dt: f32) {
        let mut solver = std::mem::take(&mut self.scratch.solver);
        solver.solve(self, dt);
        let (began, others) = solver.began.split_at_mut(1);
        others.iter_mut().for_each(|other| began[0].append(other));
        began[0].sort_unstable_by_key(|id| (id.contact(), id.nth()));
        for touched in began[0].chunk_by(|a, b| a.contact() == b.contact()) {
            let (contact, mut manifolds) = self.contacts.open(touched[0].contact());
            let hit = |nth: usize| {
                let manifold = manifolds.get(nth);
                contact.parts = manifold.parts;
                (ContactEvent::hit(contact, manifold, &self.bodies, dt), manifold.parts)
            };
            let hardest =
                touched.iter().map(|id| id.nth()).map(hit).max_by(|a, b| a.0.speed.total_cmp(&b.0.speed));
            if let Some((event, parts)) = hardest {
                (contact.touching, contact.parts) = (true, parts);
                self.events.push(event);
            }
        }
        began[0].clear();
        self.scratch.solver = solver;
    }

    /// Reports what is in a trigger at any time in the step, however briefly.
    fn cross_triggers(&mut self) {
        for slot in self.scratch.crossings.drain(..) {
            let contact = &mut self.contacts.pairs[slot as usize];
            let [a, b] = contact.bodies.map(|slot| &self.bodies[slot]);
            let [shift_a, shift_b] =
                contact.bodies.map(|slot| self.scratch.solver.motions.shift(slot, &self.bodies));
            let travel = a.place.rotation.conjugate() * (shift_b - shift_a);
            if let Some(overlap) = first_overlap([&a.shape, &b.shape], a.pose().relative(b.pose()), travel) {
                (contact.touching, contact.parts, contact.due) = (true, overlap.parts, 0.0);
                self.events.push(ContactEvent::entered(contact, overlap, &self.bodies));
            }
        }
    }

    /// Stores the solver's results. Static and kinematic bodies that stand still need no more visits.
    fn move_bodies(&mut self, dt: f32) {
        self.bodies.retain_awake(|slot, body| {
            let distance = self.scratch.solver.motions.store(slot, body);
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
    body.shape.bounds(body.pose()).padded(0.5 * MARGIN)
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
