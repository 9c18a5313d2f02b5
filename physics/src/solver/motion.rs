//! The awake bodies during a step, as rows that any constraint can gather into lanes.

use std::ops::{Index, Range};

use glam::{Quat, Vec3};

use crate::Pose;
use crate::backstop::STRAY_SHARE;
use crate::body::{Bodies, Body, unlocked};
use crate::error::{MAX_SPEED, MAX_SPIN, WORLD_LIMIT, limited};
use crate::lanes::{Row, Vector, Wide};
use crate::threads::{Loan, Share};

/// Marks the number of a row that constraints cannot change. Any number of them may read it at once, and none writes it.
pub(super) const FIXED_ROW: u32 = 1 << 31;
/// The row of everything that is at rest and cannot be pushed.
pub(super) const STILL: u32 = FIXED_ROW;

/// A row that never straddles a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Aligned(pub Row);

impl Aligned {
    #[inline]
    pub(super) fn new(linear: Vec3, extra: f32, angular: Vec3, more: f32) -> Self {
        Self([linear.x, linear.y, linear.z, extra, angular.x, angular.y, angular.z, more])
    }

    #[inline]
    pub(super) fn vectors(&self) -> (Vec3, Vec3) {
        (Vec3::from_slice(&self.0), Vec3::from_slice(&self.0[4..]))
    }
}

/// A linear and an angular quantity of one body in each lane, with the two numbers that ride along.
#[derive(Clone, Copy)]
pub(super) struct Twist<F> {
    pub linear: Vector<F>,
    pub angular: Vector<F>,
    pub inverse_mass: F,
    pub gravity_scale: F,
}

impl<F: Wide> Twist<F> {
    #[inline(always)]
    pub(super) fn gather(
        table: &(impl Index<usize, Output = Aligned> + ?Sized),
        row: impl Fn(usize) -> u32,
    ) -> Self {
        let columns = gather_rows(table, row);
        let (linear, angular) = Vector::pair(columns);
        Self { linear, angular, inverse_mass: columns[3], gravity_scale: columns[7] }
    }

    /// Leaves fixed rows alone.
    #[inline(always)]
    pub(super) fn scatter(self, table: &mut Share<'_, Aligned>, row: impl Fn(usize) -> u32) {
        let Self { linear: v, angular: w, inverse_mass, gravity_scale } = self;
        let columns = [v.x, v.y, v.z, inverse_mass, w.x, w.y, w.z, gravity_scale];
        F::scatter(columns, |lane, values| {
            if let Some(row) = table.get_mut(row(lane) as usize) {
                row.0 = values;
            }
        });
    }
}

#[inline(always)]
pub(super) fn gather_rows<F: Wide>(
    table: &(impl Index<usize, Output = Aligned> + ?Sized),
    row: impl Fn(usize) -> u32,
) -> [F; 8] {
    F::gather(|lane| &table[(row(lane) & !FIXED_ROW) as usize].0)
}

/// What stays the same through a step, by row.
#[derive(Default)]
pub(super) struct Givens {
    /// The velocity at the start of the step.
    pub initial: Vec<Aligned>,
    /// In the world's frame, in the order of `Symmetric`.
    pub inverse_inertia: Vec<Aligned>,
    /// One for each axis that it can move along, and else zero. It is empty if no body has such a lock.
    pub freedom: Vec<Aligned>,
    /// What a substep adds to the velocity, and then multiplies it by.
    forces: Vec<[Aligned; 2]>,
}

#[derive(Default)]
pub(crate) struct Motions {
    /// The row of each awake body, by slot.
    rows: Vec<u32>,
    /// By row: the slot, and the square of the distance beyond which the body is a stray.
    leashes: Vec<(u32, f32)>,
    givens: Givens,
    /// Those of [`Tables`], in its order.
    changing: [Vec<Aligned>; 4],
}

/// A thread's way to the rows.
pub(super) struct Tables<'a> {
    pub velocity: Share<'a, Aligned>,
    /// The velocity in this substep before any contact.
    pub untouched: Share<'a, Aligned>,
    /// The velocity that stored impulses add in the first substep.
    pub push: Share<'a, Aligned>,
    /// The distance and the rotation vector covered so far.
    pub travel: Share<'a, Aligned>,
    pub givens: &'a Givens,
}

impl Motions {
    pub(super) fn load(&mut self, bodies: &Bodies, gravity: Vec3, h: f32) {
        let Givens { initial, inverse_inertia, freedom, forces } = &mut self.givens;
        self.rows.resize(bodies.slot_count(), STILL);
        for table in [&mut *initial, &mut *inverse_inertia] {
            table.clear();
            table.push(Aligned::default());
        }
        forces.clear();
        forces.push(Default::default());
        self.leashes.clear();
        self.leashes.push((0, f32::INFINITY));
        let mut has_locks = false;
        for slot in bodies.awake.iter() {
            let body = &bodies[slot];
            let [scale, linear, angular] = if body.is_dynamic() {
                [body.gravity_scale, body.linear_damping, body.angular_damping]
            } else {
                [0.0; 3]
            };
            self.rows[slot as usize] = initial.len() as u32 | if body.is_dynamic() { 0 } else { FIXED_ROW };
            initial.push(Aligned::new(body.velocity, body.inverse_mass, body.angular_velocity, scale));
            let (i, keep) =
                (body.world_inverse_inertia(), |damping: f32| Vec3::splat((1.0 + h * damping).recip()));
            let pull =
                unlocked(body.locks.movement, gravity * (scale * h) + body.force * (body.inverse_mass * h));
            forces.push([
                Aligned::new(pull, 0.0, i * body.torque * h, 0.0),
                Aligned::new(keep(linear), 1.0, keep(angular), 1.0),
            ]);
            let (x, y, z) = (i.x_axis, i.y_axis, i.z_axis);
            inverse_inertia.push(Aligned([x.x, y.y, z.z, x.y, x.z, y.z, 0.0, 0.0]));
            // A core that is off the centre moves by turning too.
            let leash = if body.core == Vec3::ZERO {
                STRAY_SHARE * body.core_radius
            } else {
                STRAY_SHARE * body.core_radius - body.stray
            };
            self.leashes.push((slot, if body.is_dynamic() { leash * leash.abs() } else { f32::INFINITY }));
            has_locks |= body.locks.movement != [false; 3];
        }
        freedom.clear();
        if has_locks {
            let free = bodies.awake.iter().map(|slot| unlocked(bodies[slot].locks.movement, Vec3::ONE));
            freedom.extend(
                [Vec3::ONE].into_iter().chain(free).map(|free| Aligned::new(free, 0.0, Vec3::ZERO, 0.0)),
            );
        }
        let [velocity, untouched, push, travel] = &mut self.changing;
        velocity.clone_from(initial);
        untouched.resize(initial.len(), Aligned::default());
        travel.clear();
        travel.resize(initial.len(), Aligned::default());
        push.clear();
        push.extend(initial.iter().map(|row| Aligned::new(Vec3::ZERO, row.0[3], Vec3::ZERO, 0.0)));
    }

    pub(super) fn count(&self) -> usize {
        self.givens.initial.len()
    }

    pub(super) fn has_locks(&self) -> bool {
        !self.givens.freedom.is_empty()
    }

    pub(super) fn lend(&mut self) -> ([Loan<'_, Aligned>; 4], &Givens) {
        (self.changing.each_mut().map(|table| Loan::new(table)), &self.givens)
    }

    #[inline]
    pub(super) fn row(&self, slot: u32, bodies: &Bodies) -> u32 {
        if bodies.awake.contains(slot) { self.rows[slot as usize] } else { STILL }
    }

    /// How far the step has moved and turned a row's body.
    pub(super) fn travel(&self, row: u32) -> (Vec3, Vec3) {
        self.changing[3][(row & !FIXED_ROW) as usize].vectors()
    }

    /// How far the step has taken a body's centre.
    pub(crate) fn shift(&self, slot: u32, bodies: &Bodies) -> Vec3 {
        self.travel(self.row(slot, bodies)).0
    }

    /// Adds the dynamic bodies that the step takes far, for their size.
    pub(crate) fn find_strays(&self, strays: &mut Vec<u32>) {
        let far = self
            .leashes
            .iter()
            .zip(&self.changing[3])
            .filter(|((_, leash), travel)| travel.vectors().0.length_squared() > *leash);
        strays.extend(far.map(|((slot, _), _)| slot));
    }

    /// Where the step takes an awake, dynamic body.
    pub(crate) fn end_pose(&self, slot: u32, body: &Body) -> Pose {
        let (shift, turn) = self.changing[3][self.rows[slot as usize] as usize].vectors();
        Pose { position: body.place.position + shift, rotation: turned(body.place.rotation, turn) }
    }

    /// Takes `excess` off its move, and its speed against `normal` off its velocity.
    pub(crate) fn hold_back(&mut self, slot: u32, body: &Body, excess: Vec3, normal: Vec3) {
        let (row, [velocity, _, _, travel]) = (self.rows[slot as usize] as usize, &mut self.changing);
        let ((linear, angular), (shift, turn)) = (velocity[row].vectors(), travel[row].vectors());
        let [excess, into] =
            [excess, normal * linear.dot(normal).min(0.0)].map(|it| unlocked(body.locks.movement, it));
        (velocity[row], travel[row]) =
            (Aligned::new(linear - into, 0.0, angular, 0.0), Aligned::new(shift - excess, 0.0, turn, 0.0));
    }

    /// Moves `body` to where the step has taken it. Returns the most that any point of it moved.
    #[inline]
    pub(crate) fn store(&self, slot: u32, body: &mut Body) -> f32 {
        let (row, [velocity, _, _, travel]) =
            ((self.rows[slot as usize] & !FIXED_ROW) as usize, &self.changing);
        let ((linear, angular), (shift, turn)) = (velocity[row].vectors(), travel[row].vectors());
        let free = body.place.position + shift;
        let position = free.clamp(Vec3::splat(-WORLD_LIMIT), Vec3::splat(WORLD_LIMIT));

        let rotation = turned(body.place.rotation, turn);
        let pose = body.target.take().unwrap_or(Pose { position, rotation });
        let distance = pose.position.distance(body.place.position) + turn.length() * body.place.radius;
        body.set_pose(pose);
        let inside = free.abs().max_element() < WORLD_LIMIT;
        body.velocity = if inside { limited(linear, MAX_SPEED) } else { Vec3::ZERO };
        body.angular_velocity = if inside { limited(angular, MAX_SPIN) } else { Vec3::ZERO };
        distance
    }
}

impl Tables<'_> {
    /// Applies forces and damping, and what contacts did in the last substep again.
    ///
    /// Jacobians and masses hold for the whole step, so what those impulses do to a body is what they did
    /// last time. Warm starting is then one addition a body, and no pass over the contacts.
    #[inline(always)]
    pub(super) fn accelerate(&mut self, rows: Range<usize>, is_first: bool) {
        const MOTION: Row = [1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0];
        let changed = self.velocity.part(rows.clone()).iter_mut().zip(self.untouched.part(rows.clone()));
        let given = self.push.part(rows.clone()).iter().zip(&self.givens.forces[rows]);
        for ((velocity, untouched), (stored, [pull, keep])) in changed.zip(given) {
            let push: Row =
                if is_first { stored.0 } else { std::array::from_fn(|i| velocity.0[i] - untouched.0[i]) };
            let free: Row = std::array::from_fn(|i| (velocity.0[i] + pull.0[i]) * keep.0[i]);
            velocity.0 = std::array::from_fn(|i| free[i] + push[i] * MOTION[i]);
            untouched.0 = free;
        }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, rows: Range<usize>, h: f32) {
        for (travel, velocity) in self.travel.part(rows.clone()).iter_mut().zip(self.velocity.part(rows)) {
            travel.0 = std::array::from_fn(|i| travel.0[i] + velocity.0[i] * h);
        }
    }
}

#[inline]
pub(crate) fn turned(rotation: Quat, turn: Vec3) -> Quat {
    /// Below this squared angle, two terms of the series for tan(θ/2) are exact to an `f32`.
    const SMALL: f32 = 0.003;
    let squared = turn.length_squared();
    if squared == 0.0 {
        rotation
    } else if squared < SMALL {
        (Quat::from_vec4((turn * (0.5 + squared / 24.0)).extend(1.0)) * rotation).normalize()
    } else {
        (Quat::from_scaled_axis(turn) * rotation).normalize()
    }
}
