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
//! the points' impulses. So does the torque that resists rolling.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::colouring::{Entry, ManifoldId};
use super::motion::{Aligned, STILL, Tables, Twist, gather_rows};
use super::{BOUNCE_SPEED, MAX_PUSH_SPEED, Plan, TOUCH};
use crate::body::Bodies;
use crate::lanes::{Rotation, Symmetric, Vector, Wide};
use crate::manifold::{MAX_POINTS, Manifold};
use crate::threads::Share;

/// Sweeps over a manifold's points in each pass. One favours the last point, which sets towers swaying.
const SWEEPS: usize = 2;
/// The same when it bounces. They start cold, and a flat landing must leave level.
const BOUNCE_SWEEPS: usize = 8;
/// Points that end a step within this many metres bounce together. A hit leaves even a flat side a little askew.
const BOUNCE_GAP: f32 = 0.01;
/// A change of load from one substep to the next is part of a hit if it would change the bodies' speed by this many m/s.
const HIT_SPEED: f32 = 0.3;
/// The share of a load that is kept once it is falling off after a hit.
const AFTER_HIT: f32 = 0.25;
/// A point that locks leave with less than this share of its mobility cannot be pushed, and is left alone.
const JAMMED: f32 = 0.01;

/// A thread's way to the manifolds.
pub(super) struct ManifoldShares<'a> {
    pub first: Share<'a, Manifold>,
    pub more: Share<'a, Vec<Manifold>>,
}

impl ManifoldShares<'_> {
    #[inline(always)]
    fn get(&self, id: ManifoldId) -> &Manifold {
        let later = || self.more.get(id.contact() as usize)?.get(id.nth() - 1);
        self.first.get(id.if_first()).or_else(later).unwrap_or(&Manifold::EMPTY)
    }

    #[inline(always)]
    fn get_mut(&mut self, id: ManifoldId) -> Option<&mut Manifold> {
        self.first
            .get_mut(id.if_first())
            .or_else(|| self.more.get_mut(id.contact() as usize)?.get_mut(id.nth() - 1))
    }
}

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
    /// The impulse for `HIT_SPEED`, and the least and the largest load that this substep can have without a hit.
    hit: F,
    steady: [F; 2],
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
    /// The rest is used only in steps whose `Plan` says so. One for each axis that a body can move along.
    freedom: [Vector<F>; 2],
    /// The most torque against rolling for each unit of load.
    roll_lever: F,
    roll_mass: F,
    roll_impulse: Vector<F>,
}

#[allow(unsafe_code)]
// SAFETY: every field is `F`, or a `repr(C)` struct or array of `F` alone, and `F` is `Pod`.
unsafe impl<F: Wide> Zeroable for Batch<F> {}
#[allow(unsafe_code)]
// SAFETY: as above; fields of one alignment leave no padding.
unsafe impl<F: Wide> Pod for Batch<F> {}

#[inline(always)]
fn gather<F: Wide>(
    table: &(impl std::ops::Index<usize, Output = Aligned> + ?Sized),
    entries: &[Entry],
) -> [Twist<F>; 2] {
    [Twist::gather(table, |lane| entries[lane].rows[0]), Twist::gather(table, |lane| entries[lane].rows[1])]
}

#[inline(always)]
fn scatter<F: Wide>([a, b]: [Twist<F>; 2], table: &mut Share<'_, Aligned>, entries: &[Entry]) {
    a.scatter(table, |lane| entries[lane].rows[0]);
    b.scatter(table, |lane| entries[lane].rows[1]);
}

/// An `idle` lane must stay as it would in a batch that was skipped, down to the sign of a zero.
#[inline(always)]
fn scatter_all_but<F: Wide>(
    idle: u32,
    [a, b]: [Twist<F>; 2],
    table: &mut Share<'_, Aligned>,
    entries: &[Entry],
) {
    let rows = |lane: usize| if idle >> lane & 1 == 1 { [STILL; 2] } else { entries[lane].rows };
    a.scatter(table, |lane| rows(lane)[0]);
    b.scatter(table, |lane| rows(lane)[1]);
}

#[inline(always)]
fn gather_manifolds<F: Wide>(manifolds: &ManifoldShares<'_>, entries: &[Entry], row: usize) -> [F; 8] {
    F::gather(|lane| &manifolds.get(entries[lane].manifold).rows()[row])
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
        manifolds: &ManifoldShares<'_>,
        bodies: &Bodies,
        motions: &mut Tables<'_>,
        plan: &Plan,
    ) {
        self.place(entries, manifolds, bodies);
        for side in 0..2 {
            let [xx, yy, zz, xy, xz, yz, ..] =
                gather_rows(&motions.givens.inverse_inertia, |lane| entries[lane].rows[side]);
            self.inverse_inertia[side] = Symmetric([xx, yy, zz, xy, xz, yz]);
            if plan.has_locks {
                self.freedom[side] =
                    Vector::pair(gather_rows(&motions.givens.freedom, |lane| entries[lane].rows[side])).0;
            }
        }
        let mut pushes = gather::<F>(&motions.push, entries);
        self.weigh([pushes[0].inverse_mass, pushes[1].inverse_mass], plan);
        if plan.has_rolling {
            // The radius is the smaller body's, unless that cannot roll.
            let radius = pushes[1].inverse_mass.if_above(
                F::zero(),
                F::zero() - self.arms[1].dot(self.normal),
                self.arms[0].dot(self.normal),
            );
            self.roll_lever = gather_manifolds::<F>(manifolds, entries, 1)[7] * radius.max(F::zero());
            self.roll_impulse = Vector::splat(Vec3::ZERO);
        }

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
            plan,
        );
        scatter(pushes, &mut motions.push, entries);
        (self.moved, self.peak) = (Vector::splat(Vec3::ZERO), F::zero());
        self.expect(total.x, total.x);
    }

    /// Turns the manifolds into the world's frame, and corrects their gaps for any motion since they were found.
    #[inline(always)]
    fn place(&mut self, entries: &[Entry], manifolds: &ManifoldShares<'_>, bodies: &Bodies) {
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
    fn weigh(&mut self, [mass_a, mass_b]: [F; 2], plan: &Plan) {
        let (n, ex, ey, [a, b]) = (self.normal, self.ex, self.ey, self.arms);
        // How readily they move apart along `n`, `ex` and `ey`, and along `ex` for a push along `ey`.
        let whole = mass_a + mass_b;
        self.hit = whole.recip_or_zero() * F::splat(HIT_SPEED);
        let heaviest =
            mass_a.if_above(F::zero(), mass_a, whole).min(mass_b.if_above(F::zero(), mass_b, whole));
        let (mut along, least) = ([whole, whole, whole, F::zero()], heaviest * F::splat(JAMMED));
        if plan.has_locks {
            let free = self.freedom[0] * mass_a + self.freedom[1] * mass_b;
            let loose = Vector::new(free.x.max(least), free.y.max(least), free.z.max(least));
            along = [
                n.dot(n.times(free)),
                ex.dot(ex.times(loose)),
                ey.dot(ey.times(loose)),
                ex.dot(ey.times(loose)),
            ];
        }
        let [ia, ib] = &self.inverse_inertia;
        let mut both = *ia;
        for i in 0..6 {
            both.0[i] = ia.0[i] + ib.0[i];
        }
        let (an, bn) = (a.cross(n), b.cross(n));
        let (turn_a, turn_b, turn_x) = (ia * an, ib * bn, &both * ex);
        let (direct, turn) = (along[0] + an.dot(turn_a) + bn.dot(turn_b), turn_a + turn_b);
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
            let yielding = self.coupling[row[i]];
            self.points[i].mass = yielding.if_above(least, F::splat(1.0) / yielding, F::zero());
        }

        let (ax, bx, ay, by) = (a.cross(ex), b.cross(ex), a.cross(ey), b.cross(ey));
        let (turn_a, turn_b) = (ia * ax, ib * bx);
        let xx = along[1] + ax.dot(turn_a) + bx.dot(turn_b);
        let (roll_a, roll_b) = (ia * ay, ib * by);
        let yy = along[2] + ay.dot(roll_a) + by.dot(roll_b);
        self.twist_slide = [n.dot(turn_a + turn_b), n.dot(roll_a + roll_b)];
        let xy = along[3] + ay.dot(turn_a) + by.dot(turn_b);
        let scale = (xx * yy - xy * xy).recip_or_zero();
        self.slide_mass = [yy * scale, xx * scale, F::zero() - xy * scale];
        let (mean, spread) = ((xx + yy) * F::splat(0.5), (xx - yy) * F::splat(0.5));
        self.even_mass = (mean + (spread * spread + xy * xy).sqrt()).recip_or_zero();
        // Locks can leave a body all but unable to twist about `n`.
        let (twisting, turning) = (n.dot(&both * n), both.0[0] + both.0[1] + both.0[2]);
        self.twist_mass = twisting.max(turning * F::splat(JAMMED * JAMMED)).recip_or_zero();
        if plan.has_rolling {
            self.roll_mass = turning.recip_or_zero() * F::splat(1.5);
        }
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
    fn apply(&self, [a, b]: &mut [Twist<F>; 2], linear: Vector<F>, angular: Vector<F>, plan: &Plan) {
        let [on_a, on_b] = if plan.has_locks {
            [linear.times(self.freedom[0]), linear.times(self.freedom[1])]
        } else {
            [linear; 2]
        };
        a.linear = a.linear - on_a * a.inverse_mass;
        a.angular = a.angular - &self.inverse_inertia[0] * (self.arms[0].cross(linear) + angular);
        b.linear = b.linear + on_b * b.inverse_mass;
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
        plan: &Plan,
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
        self.apply(pair, self.normal * total.x, self.along_plane([total.y, total.z]), plan);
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
    pub(super) fn solve(&mut self, entries: &[Entry], motions: &mut Tables<'_>, plan: &Plan) {
        let mut pair = gather::<F>(&motions.velocity, entries);
        let (u, zero) = (self.opening(&pair), F::zero());
        let mut demands = [self.demand(0, zero, u); MAX_POINTS];
        for (i, point) in self.points.iter().enumerate() {
            let gap = point.gap + point.opening(self.moved);
            let spring = (gap * F::splat(-plan.push_rate)).min(F::splat(MAX_PUSH_SPEED));
            let rigid = self.demand(i, gap.if_above(zero, gap * F::splat(-plan.substep_rate), spring), u);
            let give = gap.if_above(zero, zero, rigid.yielding * F::splat(plan.give));
            demands[i] = Demand {
                shortfall: rigid.shortfall - give * rigid.impulse,
                mass: gap.if_above(zero, rigid.mass, rigid.mass * F::splat(1.0 / (1.0 + plan.give))),
                yielding: rigid.yielding + give,
                ..rigid
            };
        }
        self.keep(self.meet(demands, [0, 1, 2, 3], SWEEPS, &mut pair, plan));
        scatter(pair, &mut motions.velocity, entries);
    }

    /// The pass after bodies have moved: takes back the speed that the springs gave, and applies friction.
    /// Points more than `horizon` apart are left as they are.
    #[inline(always)]
    pub(super) fn relax(&mut self, entries: &[Entry], motions: &mut Tables<'_>, plan: &Plan, horizon: f32) {
        self.moved = self.opening(&gather(&motions.travel, entries));
        let mut pair = gather::<F>(&motions.velocity, entries);
        let (u, zero) = (self.opening(&pair), F::zero());
        let mut demands = [self.demand(0, zero, u); MAX_POINTS];
        for (i, point) in self.points.iter().enumerate() {
            let gap = point.gap + point.opening(self.moved);
            demands[i] = self.demand(i, gap.max(zero) * F::splat(-plan.substep_rate), u);
            demands[i].mass = gap.if_above(F::splat(horizon), zero, point.mass);
        }
        self.keep(self.meet(demands, [3, 2, 1, 0], SWEEPS, &mut pair, plan));
        if plan.has_rolling {
            self.resist_rolling(&mut pair);
        }
        self.rub(&mut pair, plan);
        scatter(pair, &mut motions.velocity, entries);
        let load = self.load();
        let warm = self.steady[0].if_above(load, load * F::splat(AFTER_HIT), load.min(self.steady[1]));
        let calm = load.at_most(warm);
        if calm.count_ones() as usize != F::WIDTH {
            self.forget(load.if_above(warm, warm / load, F::splat(1.0)), calm, entries, motions, plan);
        }
        self.expect(load, warm);
    }

    /// `warm` is how much of a substep's `load` the next starts with.
    #[inline(always)]
    fn expect(&mut self, load: F, warm: F) {
        self.steady = [warm - self.hit, load + load + self.hit];
    }

    /// Keeps all but a share of the impulses from being given again as the next substep's warm start.
    ///
    /// A hit's impulse is needed once. Two passes cannot take all of it back, and what is left is a bounce. A load that a
    /// light body hands on between heavy ones builds up over many substeps, and would take as many to fall off.
    #[inline(always)]
    fn forget(&mut self, kept: F, calm: u32, entries: &[Entry], motions: &mut Tables<'_>, plan: &Plan) {
        let (lost, mut total) = (F::splat(1.0) - kept, Vector::splat(Vec3::ZERO));
        for point in &mut self.points {
            total = total + point.at_centre(point.impulse);
            point.impulse = point.impulse * kept;
        }
        let linear = self.normal * total.x + self.along_plane(self.slide_impulse);
        let mut angular = self.along_plane([total.y, total.z]) + self.normal * self.twist_impulse;
        if plan.has_rolling {
            angular = angular + self.roll_impulse;
            self.roll_impulse = self.roll_impulse * kept;
        }
        self.slide_impulse = [self.slide_impulse[0] * kept, self.slide_impulse[1] * kept];
        self.twist_impulse = self.twist_impulse * kept;
        let mut pair = gather::<F>(&motions.untouched, entries);
        self.apply(&mut pair, linear * lost, angular * lost, plan);
        scatter_all_but(calm, pair, &mut motions.untouched, entries);
    }

    #[inline(always)]
    fn resist_rolling(&mut self, [a, b]: &mut [Twist<F>; 2]) {
        let (wanted, most) =
            (self.roll_impulse - (b.angular - a.angular) * self.roll_mass, self.roll_lever * self.load());
        let size = wanted.dot(wanted).sqrt();
        let impulse = wanted * size.if_above(most, most / size, F::splat(1.0));
        let change = impulse - std::mem::replace(&mut self.roll_impulse, impulse);
        a.angular = a.angular - &self.inverse_inertia[0] * change;
        b.angular = b.angular + &self.inverse_inertia[1] * change;
    }

    #[inline(always)]
    fn rub(&mut self, pair: &mut [Twist<F>; 2], plan: &Plan) {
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

        self.apply(pair, self.along_plane([x - old_x, y - old_y]), self.normal * twisted, plan);
        (self.slide_impulse, self.twist_impulse) = ([x, y], twist);
    }

    /// Sends apart the points that were hit in this step. These impulses are not kept for warm starting.
    #[inline(always)]
    pub(super) fn bounce(
        &self,
        entries: &[Entry],
        manifolds: &ManifoldShares<'_>,
        motions: &mut Tables<'_>,
        plan: &Plan,
    ) {
        let zero = F::zero();
        let bounce = self.peak.if_above(zero, gather_manifolds::<F>(manifolds, entries, 0)[7], zero);
        let initial = gather::<F>(&motions.givens.initial, entries);
        let before = self.opening(&initial);
        let pull = Vector::splat(plan.gravity).dot(self.normal)
            * (initial[0].gravity_scale - initial[1].gravity_scale);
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
        self.meet(demands, [0, 1, 2, 3], BOUNCE_SWEEPS, &mut pair, plan);
        scatter_all_but(idle, pair, &mut motions.velocity, entries);
    }

    /// Keeps the impulses for the next step. Returns a bit for each lane whose bodies have really touched.
    #[inline(always)]
    pub(super) fn store(&self, entries: &[Entry], manifolds: &mut ManifoldShares<'_>) -> u32 {
        let ([a, b, c, d], slide) = (&self.points, self.along_plane(self.slide_impulse));
        let columns =
            [a.impulse, b.impulse, c.impulse, d.impulse, slide.x, slide.y, slide.z, self.twist_impulse];
        F::scatter(columns, |lane, row| {
            if let Some(manifold) = manifolds.get_mut(entries[lane].manifold) {
                manifold.set_impulses(row);
            }
        });
        let nearest = a.gap.min(b.gap).min(c.gap.min(d.gap));
        self.peak.if_above(F::zero(), F::zero(), nearest).at_most(F::splat(TOUCH))
    }
}
