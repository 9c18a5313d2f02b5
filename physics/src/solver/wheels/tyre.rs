//! One wheel. It has three rows: along the ground's normal, forwards, and to the right. Each starts from its last impulse.
//!
//! ```text
//! spring   λ = h · (preload + k · x - (c + k · h) · v)     and whatever more keeps x under its stop
//! tread    v - w + C · λ = 0     with w' = w + (drive + brake - λ) / m, and a brake that can only bring w to 0
//! side     v + C · λ = 0         and the last two together are at most μ · N · h
//! ```

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use super::{Twist, push_from_outside};
use crate::WheelView;
use crate::body::{Bodies, Body, unlocked};
use crate::solver::SUBSTEPS;
use crate::solver::motion::{FIXED_ROW, Motions, STILL, Tables};
use crate::vehicle::Corner;
use crate::vehicle::tyre::{BRAKING_SHARE, TRACTION_SHARE, curve, under_load};

/// A damper gives no more above this many m/s, so that a kerb does not throw the vehicle.
const BLOW_OFF: f32 = 2.5;
/// How fast a wheel that is past its stop is pushed back, in 1/s and at most in m/s; and how fast one in the air drops.
const STOP_RATE: f32 = 15.0;
const STOP_SPEED: f32 = 0.8;
const DROP_SPEED: f32 = 2.0;
/// The shares of a tyre's grip that traction control and ABS allow, however hard it corners.
const LEAST_FOR_DRIVE: f32 = 0.75;
const LEAST_FOR_BRAKE: f32 = 0.45;

/// Where a tyre meets the ground.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub ground: u32,
    pub point: Vec3,
    /// Those of the three rows, and how far from `point` each acts on the vehicle.
    pub directions: Mat3,
    pub lifts: [Vec3; 3],
    /// How far the spring moves for each metre along the normal.
    pub slant: f32,
    /// `x`, and the forward speed, as the step begins.
    pub raised: f32,
    pub speed: f32,
    pub grip: f32,
    pub best_slip: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spring {
    pub preload: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// The stiffness against differing from the wheel that is `across`.
    pub anti_roll: f32,
    pub across: usize,
    /// How far it moves each way.
    pub room: f32,
}

/// One body's part in the rows, with a column for each: the angular half of the Jacobian, and what a unit of impulse does.
#[derive(Clone, Copy, Default)]
struct Lever {
    arms: Mat3,
    turns: Mat3,
    /// Along each of the world's axes.
    inverse_mass: Vec3,
}

#[derive(Default)]
pub(crate) struct Tyre {
    pub patch: Option<Patch>,
    spring: Spring,
    /// The forces at its tread, and the tread speed at which the first stops.
    pub drive: f32,
    pub brake: f32,
    pub fastest: f32,
    pub limits_drive: bool,
    pub limits_brake: bool,
    /// `m`, which is its inertia as a mass at its tread; and the inverse.
    mass: [f32; 2],
    radius: f32,
    state: WheelView,
    impulses: Vec3,
    own: Lever,
    under: Lever,
    ground_row: u32,
    /// By row: the speed that a unit of impulse gives.
    answers: Vec3,
    /// The inverses of the spring's implicit factor, of the first answer, and of its impulse at rest.
    yielding: f32,
    inertia: f32,
    per_usual: f32,
}

impl Lever {
    #[inline]
    fn of(body: &Body, inertia: &Mat3, patch: &Patch, lifts: &[Vec3; 3]) -> Self {
        let arm =
            |row: usize| (patch.point + lifts[row] - body.place.position).cross(patch.directions.col(row));
        let arms = Mat3::from_cols(arm(0), arm(1), arm(2));
        Self {
            arms,
            turns: *inertia * arms,
            inverse_mass: unlocked(body.locks.movement, Vec3::splat(body.inverse_mass)),
        }
    }

    #[inline]
    fn answers(&self, directions: &Mat3) -> Vec3 {
        let answer = |row: usize| {
            self.inverse_mass.dot(directions.col(row) * directions.col(row))
                + self.turns.col(row).dot(self.arms.col(row))
        };
        Vec3::new(answer(0), answer(1), answer(2))
    }

    #[inline(always)]
    fn along(&self, directions: &Mat3, (linear, angular): Twist) -> Vec3 {
        directions.mul_transpose_vec3(linear) + self.arms.mul_transpose_vec3(angular)
    }

    #[inline(always)]
    fn effect(&self, directions: &Mat3, impulses: Vec3) -> Twist {
        (*directions * impulses * self.inverse_mass, self.turns * impulses)
    }
}

impl Tyre {
    #[inline]
    pub(crate) fn new(corner: &Corner, patch: Option<Patch>, spring: Spring, mass: f32, radius: f32) -> Self {
        Self {
            patch,
            spring,
            mass: [mass, mass.recip()],
            radius,
            state: corner.state,
            impulses: patch.map_or(Vec3::ZERO, |_| corner.impulses),
            ground_row: STILL,
            ..Self::default()
        }
    }

    pub(super) fn across(&self) -> usize {
        self.spring.across
    }

    pub(super) fn raised(&self) -> f32 {
        self.state.raised
    }

    #[inline]
    pub(super) fn prepare(
        &mut self,
        (body, inertia): (&Body, &Mat3),
        bodies: &Bodies,
        motions: &Motions,
        h: f32,
    ) {
        let Some(patch) = &self.patch else { return };
        (self.own, self.ground_row) =
            (Lever::of(body, inertia, patch, &patch.lifts), motions.row(patch.ground, bodies));
        // A body that is locked every way must not divide by zero.
        self.answers = self.own.answers(&patch.directions).max(Vec3::splat(1e-3 * body.inverse_mass));
        if self.ground_row != STILL {
            let ground = &bodies[patch.ground];
            self.under = Lever::of(ground, &ground.world_inverse_inertia(), patch, &[Vec3::ZERO; 3]);
            self.answers += self.under.answers(&patch.directions);
        }
        let Spring { preload, stiffness, damping, .. } = self.spring;
        (self.yielding, self.inertia) =
            ((1.0 + h * (damping + stiffness * h) * self.answers.x).recip(), self.answers.x.recip());
        self.per_usual = (preload * h).max(1e-9).recip();
    }

    /// `x`, once the two bodies have travelled so far.
    #[inline(always)]
    fn raised_after(&self, patch: &Patch, own: Twist, ground: impl FnOnce() -> Twist) -> f32 {
        let along = |lever: &Lever, (shift, turn): Twist| {
            shift.dot(patch.directions.x_axis) + turn.dot(lever.arms.x_axis)
        };
        let floor = if self.ground_row == STILL { 0.0 } else { along(&self.under, ground()) };
        patch.raised - (along(&self.own, own) - floor) * patch.slant
    }

    #[inline(always)]
    fn apply(&self, patch: &Patch, impulses: Vec3, twist: &mut Twist, tables: &mut Tables<'_>) {
        let (linear, angular) = self.own.effect(&patch.directions, impulses);
        *twist = (twist.0 + linear, twist.1 + angular);
        if self.ground_row & FIXED_ROW == 0 {
            push_from_outside(
                tables,
                self.ground_row as usize,
                self.under.effect(&patch.directions, -impulses),
            );
        }
    }

    /// Measures its spring, and gives its last impulses again.
    #[inline(always)]
    pub(super) fn begin(&mut self, travel: Twist, twist: &mut Twist, tables: &mut Tables<'_>, h: f32) {
        let Some(patch) = &self.patch else {
            self.state.raised = (self.state.raised - DROP_SPEED * h).max(-self.spring.room);
            return;
        };
        self.state.raised = self
            .raised_after(patch, travel, || tables.travel[(self.ground_row & !FIXED_ROW) as usize].vectors());
        self.apply(patch, self.impulses, twist, tables);
    }

    /// `across` is how far the wheel at the other end of its axle is raised.
    #[inline(always)]
    pub(super) fn solve(&mut self, across: f32, twist: &mut Twist, tables: &mut Tables<'_>, h: f32) {
        let drive =
            if self.state.speed * 1_f32.copysign(self.drive) < self.fastest { self.drive * h } else { 0.0 };
        let Some(patch) = &self.patch else {
            let free = self.state.speed + if self.limits_drive { 0.0 } else { drive * self.mass[1] };
            let braking = if self.limits_brake { 0.0 } else { self.brake * h * self.mass[1] };
            (self.state.speed, self.state.slip) = (free - within(free, braking), 0.0);
            return;
        };
        let mut now = self.own.along(&patch.directions, *twist);
        if self.ground_row != STILL {
            now -= self
                .under
                .along(&patch.directions, tables.velocity[(self.ground_row & !FIXED_ROW) as usize].vectors());
        }
        let without = now - self.answers * self.impulses;
        let (load, total) = self.bear(across, without.x, h);
        let (firm, late) = under_load(self.impulses.x * self.per_usual);
        let (slip, best) =
            (Vec2::new(now.y - self.state.speed, now.z).length(), patch.best_slip * late * now.y.abs());
        let (grip, tread) = self.grip(drive, patch.grip * firm * load, curve(slip, best), without, h);
        self.apply(patch, Vec3::new(total, grip.x, grip.y) - self.impulses, twist, tables);
        // At a crawl, any slip at all would be many times the best.
        (self.impulses, self.state.speed, self.state.slip) =
            (Vec3::new(load, grip.x, grip.y), tread, slip / more(best, 1.0));
    }

    /// The spring's impulse, and that together with its stop's.
    #[inline(always)]
    fn bear(&self, across: f32, rising: f32, h: f32) -> (f32, f32) {
        let (Spring { preload, stiffness, damping, anti_roll, room, .. }, raised) =
            (self.spring, self.state.raised);
        if raised < -room {
            return (0.0, 0.0);
        }
        let pressed = less(raised, room);
        let force = preload + stiffness * pressed + anti_roll * (pressed - within(across, room));
        let spring =
            more(h * (force - (damping + stiffness * h) * within(rising, BLOW_OFF)) * self.yielding, 0.0);
        let least =
            if raised < room { (raised - room) / h } else { less((raised - room) * STOP_RATE, STOP_SPEED) };
        (spring, more(spring, (least - rising) * self.inertia))
    }

    /// The impulse along the ground, and the tread's new speed. `most` is `μ · N · h`, and `without` is the rows' speeds as they
    /// would be without this wheel.
    #[inline(always)]
    fn grip(
        &self,
        mut drive: f32,
        most: f32,
        (softness, share): (f32, f32),
        without: Vec3,
        h: f32,
    ) -> (Vec2, f32) {
        let (mut brake, [mass, per_mass]) = (self.brake * h, self.mass);
        let spare = more(most * most - self.impulses.z * self.impulses.z, 0.0).sqrt();
        if self.limits_drive {
            drive = within(drive, TRACTION_SHARE * share * more(spare, LEAST_FOR_DRIVE * most));
        }
        if self.limits_brake {
            brake = less(brake, BRAKING_SHARE * share * more(spare, LEAST_FOR_BRAKE * most));
        }
        // Multiplied through by `most`, which may be zero.
        let against =
            |speed: f32, answer: f32| -speed * most / more(softness + answer * most, f32::MIN_POSITIVE);
        let (sideways, momentum) = (against(without.z, self.answers.z), self.state.speed * mass + drive);
        let limited = |forwards: f32| Vec2::new(forwards, sideways).clamp_length_max(most * share);
        let mut turning = momentum;
        if momentum.abs() <= brake + most {
            let locked = limited(against(without.y, self.answers.y));
            turning -= locked.x;
            if turning.abs() <= brake {
                return (locked, 0.0);
            }
        }
        let free = (momentum - brake.copysign(turning)) * per_mass;
        let impulse = limited(against(without.y - free, self.answers.y + per_mass));
        (impulse, free - impulse.x * per_mass)
    }

    #[inline]
    pub(super) fn store(&self, corner: &mut Corner, travel: Twist, motions: &Motions, h: f32) {
        let raised = self.patch.as_ref().map_or(self.state.raised, |patch| {
            self.raised_after(patch, travel, || motions.travel(self.ground_row))
        });
        let angle = self.state.angle + self.state.speed / self.radius * h * SUBSTEPS as f32;
        let angle = if angle.abs() < TAU { angle } else { angle % TAU };
        corner.state = WheelView {
            raised: within(raised, self.spring.room),
            angle,
            load: self.impulses.x / h,
            ..self.state
        };
        corner.impulses = self.impulses;
    }
}

/// These are one instruction each, where `max` and `min` are three.
#[inline(always)]
fn more(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn less(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn within(value: f32, limit: f32) -> f32 {
    less(more(value, -limit), limit)
}
