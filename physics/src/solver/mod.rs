//! Advances the awake bodies by one step, in substeps, under forces, wheels, joints and contacts.

mod colouring;
mod contacts;
mod joints;
mod motion;
mod wheels;

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

pub(crate) use self::colouring::ManifoldId;
use self::colouring::{Colouring, Entry};
use self::contacts::{Batch, ManifoldShares};
use self::joints::JointSolver;
pub(crate) use self::motion::turned;
use self::motion::{FIXED_ROW, Motions, Tables};
use self::wheels::Wheels;
pub(crate) use self::wheels::{Patch, Spring, Tyre};
use crate::World;
use crate::body::Bodies;
use crate::contact::{Contact, Contacts};
use crate::lanes::{Kernel, Wide};
use crate::slot_set::bits;
use crate::threads::{Hand, Loan, Share};

/// Stiffness grows with the square of this. With fewer than six, a tower of 30 buckles under its own weight.
pub(crate) const SUBSTEPS: usize = 6;
/// The natural frequency of an overlapping point, in cycles a substep. Above 0.25, stacks begin to shiver.
const CONTACT_FREQUENCY: f32 = 0.245;
/// Far over critical, so that an overlap eases apart and never rings.
const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// The fastest that an overlap is pushed apart, in m/s.
const MAX_PUSH_SPEED: f32 = 3.0;
/// Hits slower than this many m/s do not bounce, so that bouncing ends.
const BOUNCE_SPEED: f32 = 1.0;
/// Surfaces within this many metres are touching.
const TOUCH: f32 = 1e-3;
/// How many manifolds make another thread worth waking.
const MANIFOLDS_A_THREAD: usize = 800;
/// How many rows a thread takes at a time.
const ROW_GRAIN: usize = 1024;

/// What holds for a whole step.
struct Plan {
    gravity: Vec3,
    /// A substep's length, and substeps a second.
    h: f32,
    substep_rate: f32,
    /// An overlap is a spring and damper, integrated implicitly over a substep. This is the speed that it asks for each
    /// metre, in 1/s.
    push_rate: f32,
    /// How much more it yields to an impulse than a rigid point would, as a share.
    give: f32,
    /// Whether any contact needs these. They hold for every batch or none, so lane width cannot change a result.
    has_bounce: bool,
    has_rolling: bool,
    has_locks: bool,
}

impl Plan {
    fn new(gravity: Vec3, h: f32, has_locks: bool) -> Self {
        let phase = TAU * CONTACT_FREQUENCY;
        let drag = 2.0 * CONTACT_DAMPING_RATIO + phase;
        let (push_rate, give) = (phase / drag / h, (phase * drag).recip());
        Self {
            gravity,
            h,
            substep_rate: h.recip(),
            push_rate,
            give,
            has_bounce: false,
            has_rolling: false,
            has_locks,
        }
    }
}

/// Memory that batches of any width can be laid over.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([f32; 16]);

/// Buffers, with no state between steps.
#[derive(Default)]
pub(crate) struct Solver {
    pub motions: Motions,
    colouring: Colouring,
    joints: JointSolver,
    pub wheels: Wheels,
    batches: Vec<Line>,
    /// By thread: manifolds that have touched in this step, whose bodies were not touching before.
    pub began: Vec<Vec<ManifoldId>>,
}

impl Solver {
    /// Works out the step. Bodies are left as they were until [`Motions::store`].
    pub(crate) fn solve(&mut self, world: &mut World, dt: f32) {
        let World { bodies, contacts, joints, vehicles, lanes, threads, settings, .. } = world;
        let h = dt / SUBSTEPS as f32;
        self.motions.load(bodies, settings.gravity, h);
        let mut plan = Plan::new(settings.gravity, h, self.motions.has_locks());
        self.colour(bodies, contacts, &mut plan);
        self.colouring.finish(lanes.width());
        self.joints.load(joints, bodies, &self.motions, h);
        self.wheels.load(bodies, &self.motions, h);

        let Self { motions, colouring, joints: joint_solver, wheels, batches, began } = self;
        let (has_wheels, wheel_loan) = (!wheels.is_idle(), Loan::new(std::slice::from_mut(wheels)));
        let lines = (colouring.entries.len() * size_of::<Batch<f32>>()).div_ceil(size_of::<Line>());
        batches.resize(batches.len().max(lines), Line::zeroed());
        let (has_joints, (tables, givens)) = (!joint_solver.is_idle(), motions.lend());
        let (batches, joint_loan) =
            (Loan::new(bytemuck::cast_slice_mut(batches)), Loan::new(std::slice::from_mut(joint_solver)));
        let (first, more, pairs) =
            (Loan::new(&mut contacts.manifolds), Loan::new(&mut contacts.more), &contacts.pairs);
        threads.run(colouring.entries.len() / MANIFOLDS_A_THREAD, began, |began, hand| {
            #[allow(unsafe_code)]
            // SAFETY: `Substeps` uses shares only within blocks. A block has its rows or its batches to itself. The
            // batches of a stage of several blocks are of one colour, so they are of different contacts, write
            // different rows, and read besides only fixed ones. Wheels and joints are each a stage of one block.
            let ([velocity, untouched, push, travel], batches, joints, wheels, manifolds) = unsafe {
                let manifolds = ManifoldShares { first: first.share(), more: more.share() };
                (
                    tables.each_ref().map(|table| table.share()),
                    batches.share(),
                    joint_loan.share(),
                    wheel_loan.share(),
                    manifolds,
                )
            };
            let (tables, joints) =
                (Tables { velocity, untouched, push, travel, givens }, has_joints.then_some(joints));
            lanes.run(Substeps {
                hand,
                tables,
                batches,
                manifolds,
                joints,
                wheels: has_wheels.then_some(wheels),
                colouring,
                bodies,
                pairs,
                plan: &plan,
                began,
            });
        });
        self.joints.store(joints);
        self.wheels.store(vehicles, &self.motions, h);
    }

    fn colour(&mut self, bodies: &Bodies, contacts: &Contacts, plan: &mut Plan) {
        self.colouring.start(self.motions.count());
        contacts.active.each_shared_with(&contacts.solid, |slot| {
            let contact = &contacts.pairs[slot as usize];
            let rows =
                [self.motions.row(contact.bodies[0], bodies), self.motions.row(contact.bodies[1], bodies)];
            if rows[0] & rows[1] & FIXED_ROW == 0 {
                let entry = |nth| Entry { manifold: ManifoldId::new(slot, nth), slots: contact.bodies, rows };
                self.colouring.add(entry(0));
                if contact.has_more {
                    (1..=contacts.more[slot as usize].len()).for_each(|nth| self.colouring.add(entry(nth)));
                }
                plan.has_bounce |= contact.bouncy;
                plan.has_rolling |= contact.resists_rolling;
            }
        });
    }
}

/// One thread's part in the step.
struct Substeps<'a, 'h> {
    hand: &'a mut Hand<'h>,
    tables: Tables<'a>,
    batches: Share<'a, f32>,
    manifolds: ManifoldShares<'a>,
    joints: Option<Share<'a, JointSolver>>,
    wheels: Option<Share<'a, Wheels>>,
    colouring: &'a Colouring,
    bodies: &'a Bodies,
    pairs: &'a [Contact],
    plan: &'a Plan,
    began: &'a mut Vec<ManifoldId>,
}

impl Kernel for Substeps<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<F: Wide>(self) {
        let Self {
            hand,
            mut tables,
            mut batches,
            mut manifolds,
            mut joints,
            mut wheels,
            colouring,
            bodies,
            pairs,
            plan,
            began,
        } = self;
        let (floats, rows) = (size_of::<Batch<F>>() / size_of::<f32>(), 0..tables.velocity.len());
        // Not a function, as what works on lanes may not be a closure.
        macro_rules! each_batch {
            (|$batch:ident, $entries:ident| $work:expr) => {
                for stage in &colouring.stages {
                    while let Some(block) = hand.next(&stage.batches, stage.grain) {
                        let memory = batches.part(block.start * floats..block.end * floats);
                        let entries = colouring.entries[block.start * F::WIDTH..].chunks_exact(F::WIDTH);
                        for ($batch, $entries) in
                            bytemuck::cast_slice_mut::<_, Batch<F>>(memory).iter_mut().zip(entries)
                        {
                            $work
                        }
                    }
                }
            };
        }
        let mut on_joints =
            |hand: &mut Hand<'_>, tables: &mut Tables<'_>, work: fn(&mut JointSolver, &mut Tables<'_>)| {
                while let Some(joints) = joints.as_mut().filter(|_| hand.next(&(0..1), 1).is_some()) {
                    work(&mut joints[0], tables);
                }
            };

        each_batch!(|batch, entries| batch.prepare(entries, &manifolds, bodies, &mut tables, plan));
        for substep in 1..=SUBSTEPS {
            while let Some(rows) = hand.next(&rows, ROW_GRAIN) {
                tables.accelerate(rows, substep == 1);
            }
            while let Some(wheels) = wheels.as_mut().filter(|_| hand.next(&(0..1), 1).is_some()) {
                wheels[0].solve(&mut tables, plan.h);
            }
            on_joints(hand, &mut tables, JointSolver::solve);
            each_batch!(|batch, entries| batch.solve(entries, &mut tables, plan));
            while let Some(rows) = hand.next(&rows, ROW_GRAIN) {
                tables.advance(rows, plan.h);
            }
            on_joints(hand, &mut tables, JointSolver::relax);
            // Braking for a hit that belongs to the next step would hide its speed from the event and the bounce.
            let horizon = if substep == SUBSTEPS { TOUCH } else { f32::INFINITY };
            each_batch!(|batch, entries| batch.relax(entries, &mut tables, plan, horizon));
        }
        on_joints(hand, &mut tables, JointSolver::finish);
        if plan.has_bounce {
            each_batch!(|batch, entries| batch.bounce(entries, &manifolds, &mut tables, plan));
        }
        each_batch!(|batch, entries| {
            let touched =
                bits(batch.store(entries, &mut manifolds).into()).map(|lane| entries[lane as usize].manifold);
            began.extend(
                touched.filter(|id| pairs.get(id.contact() as usize).is_some_and(|pair| !pair.touching)),
            );
        });
    }
}
