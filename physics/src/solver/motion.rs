//! The awake bodies during a step, as rows that any constraint can gather into lanes.

use glam::{Quat, Vec3};

use crate::Pose;
use crate::body::{Bodies, Body};
use crate::error::{MAX_SPEED, MAX_SPIN, WORLD_LIMIT, limited};
use crate::lanes::{Row, Vector, Wide};

/// A row that never straddles a cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Aligned(pub Row);

impl Aligned {
    fn new(linear: Vec3, extra: f32, angular: Vec3, more: f32) -> Self {
        Self([linear.x, linear.y, linear.z, extra, angular.x, angular.y, angular.z, more])
    }

    fn vectors(&self) -> (Vec3, Vec3) {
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
    pub(super) fn gather(table: &[Aligned], row: impl Fn(usize) -> u32) -> Self {
        let columns = F::gather(|lane| &table[row(lane) as usize].0);
        let (linear, angular) = Vector::pair(columns);
        Self { linear, angular, inverse_mass: columns[3], gravity_scale: columns[7] }
    }

    /// Lanes may share a row only if it cannot be pushed, and then they all write what they read.
    #[inline(always)]
    pub(super) fn scatter(self, table: &mut [Aligned], row: impl Fn(usize) -> u32) {
        let Self { linear: v, angular: w, inverse_mass, gravity_scale } = self;
        let columns = [v.x, v.y, v.z, inverse_mass, w.x, w.y, w.z, gravity_scale];
        F::scatter(columns, |lane, values| table[row(lane) as usize].0 = values);
    }
}

/// Row 0 stands for everything that is at rest and cannot be pushed.
#[derive(Default)]
pub(super) struct Motions {
    /// The row of each awake body, by slot.
    rows: Vec<u32>,
    pub velocity: Vec<Aligned>,
    /// The velocity at the start of the step.
    pub initial: Vec<Aligned>,
    /// The velocity that the constraints added in the last substep.
    pub push: Vec<Aligned>,
    /// The distance and the rotation vector covered so far.
    pub travel: Vec<Aligned>,
    /// In the world's frame, in the order of `Symmetric`.
    pub inverse_inertia: Vec<Aligned>,
    /// The velocity in this substep before any constraint.
    unconstrained: Vec<Aligned>,
    /// What a substep adds to the velocity, and then multiplies it by.
    forces: Vec<[Aligned; 2]>,
}

impl Motions {
    pub(super) fn load(&mut self, bodies: &Bodies, gravity: Vec3, h: f32) {
        self.rows.resize(bodies.slot_count(), 0);
        for table in [&mut self.velocity, &mut self.inverse_inertia] {
            table.clear();
            table.push(Aligned::default());
        }
        self.forces.clear();
        self.forces.push(Default::default());
        for slot in bodies.awake.iter() {
            self.rows[slot as usize] = self.velocity.len() as u32;
            self.add(&bodies[slot], gravity, h);
        }
        self.initial.clone_from(&self.velocity);
        self.unconstrained.clone_from(&self.velocity);
        self.travel.clear();
        self.travel.resize(self.velocity.len(), Aligned::default());
        self.push.clear();
        let at_rest = |row: &Aligned| Aligned::new(Vec3::ZERO, row.0[3], Vec3::ZERO, 0.0);
        self.push.extend(self.velocity.iter().map(at_rest));
    }

    #[inline]
    fn add(&mut self, body: &Body, gravity: Vec3, h: f32) {
        let [scale, linear, angular] = if body.is_dynamic() {
            [body.gravity_scale, body.linear_damping, body.angular_damping]
        } else {
            [0.0; 3]
        };
        // Adding zero turns -0 into +0. A zero impulse would too, but only in whichever lane wrote last.
        self.velocity.push(Aligned::new(
            body.velocity + 0.0,
            body.inverse_mass,
            body.angular_velocity + 0.0,
            scale,
        ));
        let keep = |damping: f32| Vec3::splat((1.0 + h * damping).recip());
        let fall = Aligned::new(gravity * (scale * h), 0.0, Vec3::ZERO, 0.0);
        self.forces.push([fall, Aligned::new(keep(linear), 1.0, keep(angular), 1.0)]);
        let i = body.world_inverse_inertia();
        let (x, y, z) = (i.x_axis, i.y_axis, i.z_axis);
        self.inverse_inertia.push(Aligned([x.x, y.y, z.z, x.y, x.z, y.z, 0.0, 0.0]));
    }

    #[inline]
    pub(super) fn row(&self, slot: u32, bodies: &Bodies) -> u32 {
        if bodies.awake.contains(slot) { self.rows[slot as usize] } else { 0 }
    }

    /// Applies gravity and damping, and the last substep's impulses again.
    ///
    /// Jacobians and masses hold for the whole step, so what those impulses do to a body is what they did
    /// last time. Warm starting is then one addition a body, and no pass over the constraints.
    #[inline(always)]
    pub(super) fn accelerate(&mut self) {
        const MOTION: Row = [1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0];
        let rows = self.velocity.iter_mut().zip(&mut self.unconstrained).zip(&self.push).zip(&self.forces);
        for (((velocity, unconstrained), push), [fall, keep]) in rows {
            let free: Row = std::array::from_fn(|i| (velocity.0[i] + fall.0[i]) * keep.0[i]);
            velocity.0 = std::array::from_fn(|i| free[i] + push.0[i] * MOTION[i]);
            unconstrained.0 = free;
        }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, h: f32) {
        for (travel, velocity) in self.travel.iter_mut().zip(&self.velocity) {
            travel.0 = std::array::from_fn(|i| travel.0[i] + velocity.0[i] * h);
        }
    }

    #[inline(always)]
    pub(super) fn measure_push(&mut self) {
        for ((push, velocity), unconstrained) in
            self.push.iter_mut().zip(&self.velocity).zip(&self.unconstrained)
        {
            push.0 = std::array::from_fn(|i| velocity.0[i] - unconstrained.0[i]);
        }
    }

    /// Moves `body` to where the step has taken it. Returns the most that any point of it moved.
    #[inline]
    pub(super) fn store(&self, slot: u32, body: &mut Body) -> f32 {
        let row = self.rows[slot as usize] as usize;
        let ((linear, angular), (shift, turn)) = (self.velocity[row].vectors(), self.travel[row].vectors());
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

#[inline]
fn turned(rotation: Quat, turn: Vec3) -> Quat {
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
