//! The contact constraint, one manifold in each lane.
//!
//! With `v` and `w` the linear and angular velocity of B against A at the manifold's centre, the point at
//! `(x, y)` on the plane opens at
//!
//! ```text
//! u · (1, x, y),   where u = (v·n, w·ex, w·ey)
//! ```
//!
//! and an impulse `λ` there changes `u` by `K (1, x, y) λ`, for one 3x3 matrix `K`. That gives how each point
//! answers to each other, so the four are solved among themselves and the bodies are touched once for all of
//! them. Friction acts once too: a slide along the plane at the centre, and a twist about `n`, each limited by
//! the points' impulses.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::colouring::Entry;
use super::motion::{Aligned, Motions, Twist};
use super::{BOUNCE_SPEED, MAX_PUSH_SPEED, Softness, TOUCH};
use crate::body::Bodies;
use crate::lanes::{Rotation, Symmetric, Vector, Wide};
use crate::manifold::{MAX_POINTS, Manifold};

/// Sweeps over a manifold's points in each pass. One favours the last point, which sets towers swaying.
const SWEEPS: usize = 2;
/// The same when it bounces. They start cold, and a flat landing must leave level.
const BOUNCE_SWEEPS: usize = 8;
/// Points that end a step within this many metres bounce together. A hit leaves even a flat side a little askew.
const BOUNCE_GAP: f32 = 0.01;

#[derive(Clone, Copy)]
#[repr(C)]
struct Point<F> {
    x: F,
    y: F,

    /// The impulse that changes the point's speed by one.
    mass: F,
    /// At the start of the step.
    gap: F,
    impulse: F,
}

impl<F: Wide> Point<F> {
    #[inline(always)]
    fn opening(&self, u: Vector<F>) -> F {
        u.x + self.x * u.y + self.y * u.z
    }

    /// What `impulse` here comes to at the centre: along `n`, and about `ex` and `ey`.
    #[inline(always)]
    fn at_centre(&self, impulse: F) -> Vector<F> {
        Vector::new(impulse, self.x * impulse, self.y * impulse)
    }
}

/// Where a symmetric 4x4 matrix keeps each entry, among ten.
const PACKED: [[usize; MAX_POINTS]; MAX_POINTS] = [[0, 1, 2, 3], [1, 4, 5, 6], [2, 5, 7, 8], [3, 6, 8, 9]];

/// What a pass asks of one point.
#[derive(Clone, Copy)]
struct Demand<F> {
    /// How much faster it should be opening.
    shortfall: F,
    /// The impulse that makes up one unit of shortfall, and the reverse.
    mass: F,
    yielding: F,
    impulse: F,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Batch<F> {
    normal: Vector<F>,
    ex: Vector<F>,
    ey: Vector<F>,
    /// From each body's centre to the manifold's.
    arms: [Vector<F>; 2],
    inverse_inertia: [Symmetric<F>; 2],
    points: [Point<F>; MAX_POINTS],
    /// The speed that a unit impulse at one point gives another, as `PACKED`.
    coupling: [F; 10],
    /// `u`, integrated over the substeps so far.
    moved: Vector<F>,
    /// The largest load so far.
    peak: F,
    friction: F,
    /// The inverse of the 2x2 matrix for sliding, as `xx, yy, xy`.
    slide_mass: [F; 3],
    /// The least mass that sliding meets in any direction.
    even_mass: F,
    slide_impulse: [F; 2],
    twist_mass: F,
    /// How much the centre slides for a unit of twisting impulse.
    twist_slide: [F; 2],
    twist_impulse: F,
    /// Each point's distance from the centre.
    levers: [F; MAX_POINTS],
}

#[allow(unsafe_code)]
// SAFETY: every field is `F`, or a `repr(C)` struct or array of `F` alone, and `F` is `Pod`.
unsafe impl<F: Wide> Zeroable for Batch<F> {}
#[allow(unsafe_code)]
// SAFETY: as above; fields of one alignment leave no padding.
unsafe impl<F: Wide> Pod for Batch<F> {}

#[inline(always)]
fn gather<F: Wide>(table: &[Aligned], entries: &[Entry]) -> [Twist<F>; 2] {
    [Twist::gather(table, |lane| entries[lane].rows[0]), Twist::gather(table, |lane| entries[lane].rows[1])]
}

#[inline(always)]
fn scatter<F: Wide>([a, b]: [Twist<F>; 2], table: &mut [Aligned], entries: &[Entry]) {
    a.scatter(table, |lane| entries[lane].rows[0]);
    b.scatter(table, |lane| entries[lane].rows[1]);
}

#[inline(always)]
fn gather_manifolds<F: Wide>(manifolds: &[Manifold], entries: &[Entry], row: usize) -> [F; 8] {
    F::gather(|lane| &manifolds.get(entries[lane].contact as usize).unwrap_or(&Manifold::EMPTY).rows()[row])
}

#[inline(always)]
fn gather_poses<F: Wide>(bodies: &Bodies, entries: &[Entry], side: usize) -> (Vector<F>, Rotation<F>) {
    let columns = F::gather(|lane| bytemuck::cast_ref(&bodies[entries[lane].slots[side]].place));
    let (position, axis) = Vector::pair(columns);
    (position, Rotation { axis, w: columns[7] })
}

impl<F: Wide> Batch<F> {
    /// Sets the batch up for a step, and adds what its stored impulses do to `motions.push`.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        entries: &[Entry],
        manifolds: &[Manifold],
        bodies: &Bodies,
        motions: &mut Motions,
    ) {
        self.place(entries, manifolds, bodies);
        for side in 0..2 {
            let [xx, yy, zz, xy, xz, yz, ..] =
                F::gather(|lane| &motions.inverse_inertia[entries[lane].rows[side] as usize].0);
            self.inverse_inertia[side] = Symmetric([xx, yy, zz, xy, xz, yz]);
        }
        let mut pushes = gather::<F>(&motions.push, entries);
        self.weigh(pushes[0].inverse_mass + pushes[1].inverse_mass);

        let stored = gather_manifolds::<F>(manifolds, entries, 4);
        let mut total = Vector::splat(Vec3::ZERO);
        for (point, &impulse) in self.points.iter_mut().zip(&stored) {
            point.impulse = impulse;
            total = total + point.at_centre(impulse);
        }
        let slide = Vector::pair(stored).1;
        (self.slide_impulse, self.twist_impulse) = ([slide.dot(self.ex), slide.dot(self.ey)], stored[7]);
        let linear = self.normal * total.x + self.along_plane(self.slide_impulse);
        self.apply(
            &mut pushes,
            linear,
            self.along_plane([total.y, total.z]) + self.normal * self.twist_impulse,
        );
        scatter(pushes, &mut motions.push, entries);
        (self.moved, self.peak) = (Vector::splat(Vec3::ZERO), F::zero());
    }

    /// Turns the manifolds into the world's frame, and corrects their gaps for any motion since they were found.
    #[inline(always)]
    fn place(&mut self, entries: &[Entry], manifolds: &[Manifold], bodies: &Bodies) {
        let (position_a, rotation_a) = gather_poses::<F>(bodies, entries, 0);
        let (position_b, rotation_b) = gather_poses::<F>(bodies, entries, 1);
        let axes = gather_manifolds::<F>(manifolds, entries, 0);
        let (normal, tangent) = Vector::pair(axes);
        let (normal, tangent) = (rotation_a * normal, rotation_a * tangent);
        (self.normal, self.ex, self.ey, self.friction) = (normal, tangent.cross(normal), tangent, axes[3]);
        let (anchor_a, anchor_b) = Vector::pair(gather_manifolds(manifolds, entries, 1));
        self.arms = [rotation_a * anchor_a, rotation_b * anchor_b];

        let gaps = gather_manifolds::<F>(manifolds, entries, 3);
        let tilt = normal.cross(rotation_b * Vector::pair(gaps).1);
        let lift = (position_b - position_a + self.arms[1] - self.arms[0]).dot(normal);
        let since = Vector::new(lift, tilt.dot(self.ex), tilt.dot(self.ey));
        let plane = gather_manifolds::<F>(manifolds, entries, 2);
        for (i, point) in self.points.iter_mut().enumerate() {
            (point.x, point.y) = (plane[i], plane[MAX_POINTS + i]);
            point.gap = gaps[i] + point.opening(since);
            self.levers[i] = (point.x * point.x + point.y * point.y).sqrt();
        }
    }

    /// Works out the effective masses.
    #[inline(always)]
    fn weigh(&mut self, inverse_mass: F) {
        let (n, ex, ey, [a, b]) = (self.normal, self.ex, self.ey, self.arms);
        let [ia, ib] = &self.inverse_inertia;
        let mut both = *ia;
        for i in 0..6 {
            both.0[i] = ia.0[i] + ib.0[i];
        }
        let (an, bn) = (a.cross(n), b.cross(n));
        let (turn_a, turn_b, turn_x) = (ia * an, ib * bn, &both * ex);
        let (direct, turn) = (inverse_mass + an.dot(turn_a) + bn.dot(turn_b), turn_a + turn_b);
        let k = Symmetric([
            direct,
            ex.dot(turn_x),
            ey.dot(&both * ey),
            ex.dot(turn),
            ey.dot(turn),
            ey.dot(turn_x),
        ]);
        for (i, row) in PACKED.into_iter().enumerate() {
            let response = &k * self.points[i].at_centre(F::splat(1.0));
            for (point, &entry) in self.points.iter().zip(&row).skip(i) {
                self.coupling[entry] = point.opening(response);
            }
            self.points[i].mass = self.coupling[row[i]].recip_or_zero();
        }

        let (ax, bx, ay, by) = (a.cross(ex), b.cross(ex), a.cross(ey), b.cross(ey));
        let (turn_a, turn_b) = (ia * ax, ib * bx);
        let xx = inverse_mass + ax.dot(turn_a) + bx.dot(turn_b);
        let (roll_a, roll_b) = (ia * ay, ib * by);
        let yy = inverse_mass + ay.dot(roll_a) + by.dot(roll_b);
        self.twist_slide = [n.dot(turn_a + turn_b), n.dot(roll_a + roll_b)];
        let xy = ay.dot(turn_a) + by.dot(turn_b);
        let scale = (xx * yy - xy * xy).recip_or_zero();
        self.slide_mass = [yy * scale, xx * scale, F::zero() - xy * scale];
        let (mean, spread) = ((xx + yy) * F::splat(0.5), (xx - yy) * F::splat(0.5));
        self.even_mass = (mean + (spread * spread + xy * xy).sqrt()).recip_or_zero();
        self.twist_mass = n.dot(&both * n).recip_or_zero();
    }

    #[inline(always)]
    fn along_plane(&self, [x, y]: [F; 2]) -> Vector<F> {
        self.ex * x + self.ey * y
    }

    /// `v` and `w`.
    #[inline(always)]
    fn relative(&self, [a, b]: &[Twist<F>; 2]) -> (Vector<F>, Vector<F>) {
        let at_a = a.linear + a.angular.cross(self.arms[0]);
        (b.linear + b.angular.cross(self.arms[1]) - at_a, b.angular - a.angular)
    }

    /// `u`.
    #[inline(always)]
    fn opening(&self, pair: &[Twist<F>; 2]) -> Vector<F> {
        let (v, w) = self.relative(pair);
        Vector::new(v.dot(self.normal), w.dot(self.ex), w.dot(self.ey))
    }

    /// Gives B an impulse at the centre and an angular one, and A their opposites.
    #[inline(always)]
    fn apply(&self, [a, b]: &mut [Twist<F>; 2], linear: Vector<F>, angular: Vector<F>) {
        a.linear = a.linear - linear * a.inverse_mass;
        a.angular = a.angular - &self.inverse_inertia[0] * (self.arms[0].cross(linear) + angular);
        b.linear = b.linear + linear * b.inverse_mass;
        b.angular = b.angular + &self.inverse_inertia[1] * (self.arms[1].cross(linear) + angular);
    }

    /// Point `i` as a rigid contact that should open at `speed` or more, when the bodies move at `u`.
    #[inline(always)]
    fn demand(&self, i: usize, speed: F, u: Vector<F>) -> Demand<F> {
        let point = &self.points[i];
        Demand {
            shortfall: speed - point.opening(u),
            mass: point.mass,
            yielding: self.coupling[PACKED[i][i]],
            impulse: point.impulse,
        }
    }

    /// Meets the points' demands in turn, with impulses that never pull, and applies what has changed.
    #[inline(always)]
    fn meet(
        &self,
        mut demands: [Demand<F>; MAX_POINTS],
        order: [usize; MAX_POINTS],
        sweeps: usize,
        pair: &mut [Twist<F>; 2],
    ) -> [F; MAX_POINTS] {
        let before = demands;
        for _ in 0..sweeps {
            for i in order {
                let Demand { shortfall, mass, yielding, impulse } = demands[i];
                let change = (mass * shortfall).max(F::zero() - impulse);
                demands[i].impulse = impulse + change;
                for (j, demand) in demands.iter_mut().enumerate() {
                    let answer = if i == j { yielding } else { self.coupling[PACKED[i][j]] };
                    demand.shortfall = demand.shortfall - answer * change;
                }
            }
        }
        let mut total = self.points[0].at_centre(demands[0].impulse - before[0].impulse);
        for i in 1..MAX_POINTS {
            total = total + self.points[i].at_centre(demands[i].impulse - before[i].impulse);
        }
        self.apply(pair, self.normal * total.x, self.along_plane([total.y, total.z]));
        [demands[0].impulse, demands[1].impulse, demands[2].impulse, demands[3].impulse]
    }

    #[inline(always)]
    fn keep(&mut self, impulses: [F; MAX_POINTS]) {
        for (point, impulse) in self.points.iter_mut().zip(impulses) {
            point.impulse = impulse;
        }
        self.peak = self.peak.max(self.load());
    }

    #[inline(always)]
    fn load(&self) -> F {
        (self.points[0].impulse + self.points[1].impulse) + (self.points[2].impulse + self.points[3].impulse)
    }

    /// The pass before bodies move: an open point may just close, and an overlap is a stiff, damped spring.
    #[inline(always)]
    pub(super) fn solve(&mut self, entries: &[Entry], motions: &mut Motions, soft: &Softness) {
        let mut pair = gather::<F>(&motions.velocity, entries);
        let (u, zero) = (self.opening(&pair), F::zero());
        let mut demands = [self.demand(0, zero, u); MAX_POINTS];
        for (i, point) in self.points.iter().enumerate() {
            let gap = point.gap + point.opening(self.moved);
            let spring = (gap * F::splat(-soft.push_rate)).min(F::splat(MAX_PUSH_SPEED));
            let rigid = self.demand(i, gap.if_above(zero, gap * F::splat(-soft.substep_rate), spring), u);
            let give = gap.if_above(zero, zero, rigid.yielding * F::splat(soft.give));
            demands[i] = Demand {
                shortfall: rigid.shortfall - give * rigid.impulse,
                mass: gap.if_above(zero, rigid.mass, rigid.mass * F::splat(1.0 / (1.0 + soft.give))),
                yielding: rigid.yielding + give,
                ..rigid
            };
        }
        self.keep(self.meet(demands, [0, 1, 2, 3], SWEEPS, &mut pair));
        scatter(pair, &mut motions.velocity, entries);
    }

    /// The pass after bodies have moved: takes back the speed that the springs gave, and applies friction.
    /// Points more than `horizon` apart are left as they are.
    #[inline(always)]
    pub(super) fn relax(&mut self, entries: &[Entry], motions: &mut Motions, soft: &Softness, horizon: f32) {
        self.moved = self.opening(&gather(&motions.travel, entries));
        let mut pair = gather::<F>(&motions.velocity, entries);
        let (u, zero) = (self.opening(&pair), F::zero());
        let mut demands = [self.demand(0, zero, u); MAX_POINTS];
        for (i, point) in self.points.iter().enumerate() {
            let gap = point.gap + point.opening(self.moved);
            demands[i] = self.demand(i, gap.max(zero) * F::splat(-soft.substep_rate), u);
            demands[i].mass = gap.if_above(F::splat(horizon), zero, point.mass);
        }
        self.keep(self.meet(demands, [3, 2, 1, 0], SWEEPS, &mut pair));
        self.rub(&mut pair);
        scatter(pair, &mut motions.velocity, entries);
    }

    #[inline(always)]
    fn rub(&mut self, pair: &mut [Twist<F>; 2]) {
        let (v, w) = self.relative(pair);
        let mut leverage = F::zero();
        for (point, &lever) in self.points.iter().zip(&self.levers) {
            leverage = leverage + point.impulse * lever;
        }
        let most = self.friction * leverage;
        let twist =
            (self.twist_impulse - self.twist_mass * w.dot(self.normal)).min(most).max(F::zero() - most);

        let ([xx, yy, xy], [old_x, old_y]) = (self.slide_mass, self.slide_impulse);
        // The slide answers to the new twist. Solved apart, the two feed each other under a lopsided body.
        let (twisted, [per_x, per_y]) = (twist - self.twist_impulse, self.twist_slide);
        let (vx, vy) = (v.dot(self.ex) + per_x * twisted, v.dot(self.ey) + per_y * twisted);
        let (x, y) = (old_x - (xx * vx + xy * vy), old_y - (xy * vx + yy * vy));
        let most = self.friction * self.load();
        // Scaling the impulse that would stick down to the limit leaves it askew where one way is easier than the
        // other, as at a corner, and so too weak. With one mass for both ways it settles against the sliding.
        let (excess, even) = (x * x + y * y - most * most, self.even_mass);
        let x = excess.if_above(F::zero(), old_x - even * vx, x);
        let y = excess.if_above(F::zero(), old_y - even * vy, y);
        let wanted = (x * x + y * y).sqrt();
        let share = wanted.if_above(most, most / wanted, F::splat(1.0));
        let (x, y) = (x * share, y * share);

        self.apply(pair, self.along_plane([x - old_x, y - old_y]), self.normal * twisted);
        (self.slide_impulse, self.twist_impulse) = ([x, y], twist);
    }

    /// Sends apart the points that were hit in this step. These impulses are not kept for warm starting.
    #[inline(always)]
    pub(super) fn bounce(
        &self,
        entries: &[Entry],
        manifolds: &[Manifold],
        motions: &mut Motions,
        gravity: Vec3,
    ) {
        let zero = F::zero();
        let bounce = self.peak.if_above(zero, gather_manifolds::<F>(manifolds, entries, 0)[7], zero);
        let initial = gather::<F>(&motions.initial, entries);
        let before = self.opening(&initial);
        let pull =
            Vector::splat(gravity).dot(self.normal) * (initial[0].gravity_scale - initial[1].gravity_scale);
        let (mut speeds, mut fastest) = ([zero; MAX_POINTS], zero);
        for (point, speed) in self.points.iter().zip(&mut speeds) {
            // It went on falling across the gap before it hit.
            let closing = zero - point.opening(before);
            let at_impact = (closing * closing + (pull + pull) * point.gap.max(zero)).max(zero).sqrt();
            let hit = (point.gap + point.opening(self.moved)).if_above(F::splat(BOUNCE_GAP), zero, closing);
            *speed = hit.if_above(F::splat(BOUNCE_SPEED), bounce * at_impact, zero);
            fastest = fastest.max(*speed);
        }
        let idle = fastest.at_most(zero);
        if idle.count_ones() as usize == F::WIDTH {
            return;
        }
        let mut pair = gather::<F>(&motions.velocity, entries);
        let u = self.opening(&pair);
        let mut demands = [self.demand(0, zero, u); MAX_POINTS];
        for (i, speed) in speeds.into_iter().enumerate() {
            let mass = speed.if_above(zero, self.points[i].mass, zero);
            demands[i] = Demand { mass, impulse: zero, ..self.demand(i, speed, u) };
        }
        self.meet(demands, [0, 1, 2, 3], BOUNCE_SWEEPS, &mut pair);
        // An idle lane must stay as it would in a batch that was skipped, down to the sign of a zero.
        for (side, twist) in pair.into_iter().enumerate() {
            twist.scatter(&mut motions.velocity, |lane| {
                if idle >> lane & 1 == 1 { 0 } else { entries[lane].rows[side] }
            });
        }
        motions.velocity[0] = Aligned::default();
    }

    /// Keeps the impulses for the next step. Returns a bit for each lane whose bodies have really touched.
    #[inline(always)]
    pub(super) fn store(&self, entries: &[Entry], manifolds: &mut [Manifold]) -> u32 {
        let ([a, b, c, d], slide) = (&self.points, self.along_plane(self.slide_impulse));
        let columns =
            [a.impulse, b.impulse, c.impulse, d.impulse, slide.x, slide.y, slide.z, self.twist_impulse];
        F::scatter(columns, |lane, row| {
            if let Some(manifold) = manifolds.get_mut(entries[lane].contact as usize) {
                manifold.set_impulses(row);
            }
        });
        let nearest = a.gap.min(b.gap).min(c.gap.min(d.gap));
        self.peak.if_above(F::zero(), F::zero(), nearest).at_most(F::splat(TOUCH))
    }
}
