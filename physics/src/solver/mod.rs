//! Advances the awake bodies by one step, in substeps, under gravity and their contacts.

mod colouring;
mod contacts;
mod motion;

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::body::{Bodies, Body};
use crate::contact::Contacts;
use crate::lanes::{Kernel, Lanes, Wide};
use crate::slot_set::bits;
use colouring::{Colouring, Entry};
use contacts::Batch;
use motion::Motions;

/// Stiffness grows with the square of this. With fewer than six, a tower of 30 buckles under its own weight.
const SUBSTEPS: usize = 6;
/// The natural frequency of an overlapping point, in cycles a substep. Above 0.25, stacks begin to shiver.
const CONTACT_FREQUENCY: f32 = 0.24;
/// Far over critical, so that an overlap eases apart and never rings.
const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// The fastest that an overlap is pushed apart, in m/s.
const MAX_PUSH_SPEED: f32 = 3.0;
/// Hits slower than this many m/s do not bounce, so that bouncing ends.
const BOUNCE_SPEED: f32 = 1.0;
/// Surfaces within this many metres are touching.
const TOUCH: f32 = 1e-3;

/// A spring and damper, integrated implicitly over a substep.
struct Softness {
    /// The speed asked for each metre of overlap, in 1/s.
    push_rate: f32,
    /// How much more a point yields to an impulse than a rigid one would, as a share.
    give: f32,
    /// Substeps a second.
    substep_rate: f32,
}

impl Softness {
    fn new(h: f32) -> Self {
        let phase = TAU * CONTACT_FREQUENCY;
        let drag = 2.0 * CONTACT_DAMPING_RATIO + phase;
        Self { push_rate: phase / drag / h, give: (phase * drag).recip(), substep_rate: h.recip() }
    }
}

/// Memory that batches of any width can be laid over.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

/// Buffers, with no state between steps.
#[derive(Default)]
pub(crate) struct Solver {
    motions: Motions,
    colouring: Colouring,
    batches: Vec<Line>,
    /// The contacts whose bodies have touched in this step and were not touching before, in no stated order.
    pub began: Vec<u32>,
}

impl Solver {
    /// Works out the step. Bodies are left as they were until [`Solver::store`].
    pub(crate) fn solve(
        &mut self,
        lanes: Lanes,
        bodies: &Bodies,
        contacts: &mut Contacts,
        gravity: Vec3,
        dt: f32,
    ) {
        let h = dt / SUBSTEPS as f32;
        self.motions.load(bodies, gravity, h);
        self.colouring.start(self.motions.velocity.len());
        let mut bouncy = false;
        for slot in contacts.active.iter() {
            let contact = &contacts.pairs[slot as usize];
            if !contact.solid {
                continue;
            }
            let rows =
                [self.motions.row(contact.bodies[0], bodies), self.motions.row(contact.bodies[1], bodies)];
            let dynamic = [contact.dynamic[0] & (rows[0] != 0), contact.dynamic[1] & (rows[1] != 0)];
            if dynamic != [false; 2] {
                self.colouring.add(Entry { contact: slot, slots: contact.bodies, rows }, dynamic);
                bouncy |= contact.bouncy;
            }
        }
        self.began.clear();
        lanes.run(Substeps { solver: self, bodies, contacts, gravity, h, bouncy });
    }

    /// Moves an awake body to the end of the step. Returns the most that any point of it moved.
    #[inline]
    pub(crate) fn store(&self, slot: u32, body: &mut Body) -> f32 {
        self.motions.store(slot, body)
    }
}

struct Substeps<'a> {
    solver: &'a mut Solver,
    bodies: &'a Bodies,
    contacts: &'a mut Contacts,
    gravity: Vec3,
    h: f32,
    bouncy: bool,
}

impl Kernel for Substeps<'_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        let Solver { motions, colouring, batches, began } = self.solver;
        let Contacts { pairs, manifolds, .. } = self.contacts;
        colouring.finish(F::WIDTH);
        let entries = colouring.entries.chunks_exact(F::WIDTH);
        let batches = lay_over::<Batch<F>>(batches, entries.len());
        let soft = Softness::new(self.h);

        for (batch, entries) in batches.iter_mut().zip(entries.clone()) {
            batch.prepare(entries, manifolds, self.bodies, motions);
        }
        for substep in 1..=SUBSTEPS {
            motions.accelerate();
            for (batch, entries) in batches.iter_mut().zip(entries.clone()) {
                batch.solve(entries, motions, &soft);
            }
            motions.advance(self.h);
            // Braking for a hit that belongs to the next step would hide its speed from the event and the bounce.
            let horizon = if substep == SUBSTEPS { TOUCH } else { f32::INFINITY };
            for (batch, entries) in batches.iter_mut().zip(entries.clone()) {
                batch.relax(entries, motions, &soft, horizon);
            }
            motions.measure_push();
        }
        for (batch, entries) in batches.iter().zip(entries) {
            if self.bouncy {
                batch.bounce(entries, manifolds, motions, self.gravity);
            }
            let touched =
                bits(batch.store(entries, manifolds).into()).map(|lane| entries[lane as usize].contact);
            began.extend(
                touched.filter(|&contact| pairs.get(contact as usize).is_some_and(|pair| !pair.touching)),
            );
        }
    }
}

/// `count` values over `memory`, holding whatever was there.
fn lay_over<T: Pod>(memory: &mut Vec<Line>, count: usize) -> &mut [T] {
    let bytes = count * size_of::<T>();
    memory.resize(memory.len().max(bytes.div_ceil(size_of::<Line>())), Line::zeroed());
    bytemuck::cast_slice_mut(&mut bytemuck::cast_slice_mut::<_, u8>(memory)[..bytes])
}
