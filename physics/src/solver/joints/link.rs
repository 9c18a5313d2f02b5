//! A body as joints see it.

use glam::{DMat3, DVec3, Quat, Vec3};

use super::super::motion::{Aligned, FIXED_ROW, STILL, Tables, turned};
use crate::Pose;
use crate::body::{Body, unlocked};
use crate::error::{MAX_SPEED, MAX_SPIN};

/// A linear and an angular velocity, impulse or Jacobian.
pub(super) type Six = [f64; 6];

#[inline]
pub(super) fn six(linear: DVec3, angular: DVec3) -> Six {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

#[inline]
pub(super) fn halves(six: &Six) -> (DVec3, DVec3) {
    (DVec3::from_slice(six), DVec3::from_slice(&six[3..]))
}

#[inline]
pub(super) fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

#[inline]
pub(super) fn add_scaled(sum: &mut Six, more: &Six, by: f64) {
    (0..6).for_each(|i| sum[i] += more[i] * by);
}

#[derive(Clone)]
pub(super) struct Link {
    row: u32,
    /// Where its centre of mass was as the step began, and how far it has turned since.
    start: Pose,
    turn: Quat,
    /// Where it is now.
    pub position: DVec3,
    pub rotation: Quat,
    /// Its inverse mass, and its least inverse inertia, whatever its locks.
    pub lightness: [f64; 2],
    inverse_mass: DVec3,
    pub inverse_inertia: DMat3,
    /// That in its own frame, unless it has locks, which do not turn with it.
    own_inverse_inertia: Option<DMat3>,
    /// The torque for each radian with which the pull of its joints turns it back, times the square of a substep.
    pub stiffness: DMat3,
    /// What damps its turning in this substep, the impulse that this has given, and its inverse inertia when damped.
    damper: DMat3,
    damped: DVec3,
    eased: DMat3,
    /// Its velocity as the last substep moved it.
    pub before: Six,
    pub velocity: Six,
    /// What `system` works in: its inverse mass matrix with all that hangs from it, a velocity, and two impulses.
    pub mobility: [Six; 6],
    pub trial: Six,
    pub pinned: Six,
    pub push: Six,
}

impl Link {
    pub(super) const WORLD: Self = Self {
        row: STILL,
        start: Pose { position: Vec3::ZERO, rotation: Quat::IDENTITY },
        turn: Quat::IDENTITY,
        position: DVec3::ZERO,
        rotation: Quat::IDENTITY,
        lightness: [0.0; 2],
        inverse_mass: DVec3::ZERO,
        inverse_inertia: DMat3::ZERO,
        own_inverse_inertia: None,
        stiffness: DMat3::ZERO,
        damper: DMat3::ZERO,
        damped: DVec3::ZERO,
        eased: DMat3::ZERO,
        before: [0.0; 6],
        velocity: [0.0; 6],
        mobility: [[0.0; 6]; 6],
        trial: [0.0; 6],
        pinned: [0.0; 6],
        push: [0.0; 6],
    };

    pub(super) fn new(body: &Body, row: u32) -> Self {
        let before = six(body.velocity.into(), body.angular_velocity.into());
        let fixed = Self {
            row,
            start: body.pose(),
            position: body.place.position.into(),
            rotation: body.place.rotation,
            before,
            ..Self::WORLD
        };
        if !fixed.is_movable() {
            return fixed;
        }
        Self {
            lightness: [body.inverse_mass, body.inverse_inertia.diagonal().min_element()].map(f64::from),
            inverse_mass: unlocked(body.locks.movement, Vec3::splat(body.inverse_mass)).into(),
            inverse_inertia: body.world_inverse_inertia().as_dmat3(),
            own_inverse_inertia: (body.locks.turning == [false; 3]).then(|| body.inverse_inertia.as_dmat3()),
            ..fixed
        }
    }

    pub(super) fn is_movable(&self) -> bool {
        self.row & FIXED_ROW == 0
    }

    fn index(&self) -> usize {
        (self.row & !FIXED_ROW) as usize
    }

    pub(super) fn read(&mut self, tables: &Tables<'_>) {
        let (linear, angular) = tables.velocity[self.index()].vectors();
        self.velocity = six(linear.into(), angular.into());
    }

    /// Joints start warm by themselves, as their Jacobians change, so what they do is hidden from the contacts' start.
    pub(super) fn write(&self, tables: &mut Tables<'_>) {
        if self.is_movable() {
            let (velocity, untouched) =
                (&mut tables.velocity[self.index()].0, &mut tables.untouched[self.index()].0);
            for (column, new) in [0, 1, 2, 4, 5, 6].into_iter().zip(self.velocity) {
                untouched[column] += new as f32 - std::mem::replace(&mut velocity[column], new as f32);
            }
        }
    }

    /// Follows the substep's move, which was at the velocity that it has just read.
    pub(super) fn advance(&mut self, tables: &Tables<'_>, h: f32) {
        self.before = self.velocity;
        self.turn = turned(self.turn, halves(&self.velocity).1.as_vec3() * h);
        self.position = self.start.position.as_dvec3() + tables.travel[self.index()].vectors().0.as_dvec3();
        self.rotation = self.turn * self.start.rotation;
    }

    /// Replaces the sum of its substeps' turns with what they really come to, one after another.
    pub(super) fn finish(&self, tables: &mut Tables<'_>) {
        if self.is_movable() {
            let travel = &mut tables.travel[self.index()];
            let turn = if self.turn.w < 0.0 { -self.turn } else { self.turn };
            *travel = Aligned::new(travel.vectors().0, 0.0, turn.to_scaled_axis(), 0.0);
        }
    }

    /// Applies an impulse, with no damping.
    pub(super) fn kick(&mut self, impulse: &Six) {
        let (linear, angular) = halves(impulse);
        add_scaled(&mut self.velocity, &six(self.inverse_mass * linear, self.inverse_inertia * angular), 1.0);
    }

    /// Begins a substep.
    pub(super) fn begin(&mut self, tables: &Tables<'_>) {
        self.read(tables);
        if let Some(own) = self.own_inverse_inertia {
            let axes = DMat3::from_quat(self.rotation.as_dquat());
            let turned = axes * own * axes.transpose();
            self.inverse_inertia = (turned + turned.transpose()) * 0.5;
        }
    }

    /// Fits a damper afresh, for a substep.
    pub(super) fn reset_damper(&mut self) {
        (self.damper, self.eased, self.damped) = (DMat3::ZERO, self.inverse_inertia, DVec3::ZERO);
        self.fit_damper(1.0);
    }

    /// A light link under a heavy load would rock faster than substeps can follow, and so ever wider. If its stiffness
    /// would turn it back by more than `most` times its angle in a substep, this damps it so that that is once.
    pub(super) fn fit_damper(&mut self, most: f64) -> bool {
        let stiffness = std::mem::replace(&mut self.stiffness, DMat3::ZERO);
        let rocking =
            |inverse: &DMat3| (0..3).map(|axis| inverse.col(axis).dot(stiffness.col(axis))).sum::<f64>();
        let is_needed = rocking(&self.eased) > most;
        if is_needed {
            self.damper += stiffness * (1.0 - rocking(&self.eased).recip());
            let eased =
                (DMat3::IDENTITY + self.inverse_inertia * self.damper).inverse() * self.inverse_inertia;
            self.eased = if eased.is_finite() { (eased + eased.transpose()) * 0.5 } else { DMat3::ZERO };
        }
        is_needed
    }

    /// Lets the damper answer to whatever has changed its spin.
    pub(super) fn damp(&mut self) {
        let (linear, angular) = halves(&self.velocity);
        self.settle(six(linear, angular - self.eased * (self.damper * angular + self.damped)));
    }

    /// Takes a velocity that the damper has had its say in.
    pub(super) fn settle(&mut self, velocity: Six) {
        (self.velocity, self.damped) = (velocity, -(self.damper * halves(&velocity).1));
    }

    /// Whether its trial velocity is one that a body can have.
    pub(super) fn is_sane(&self) -> bool {
        self.trial
            .iter()
            .zip([MAX_SPEED, MAX_SPIN].into_iter().flat_map(|most| [most; 3]))
            .all(|(speed, most)| speed.abs() <= 4.0 * f64::from(most))
    }

    /// Its velocity if it were given an impulse, with damping.
    pub(super) fn after(&self, impulse: &Six) -> Six {
        let ((linear, angular), mut velocity) = (halves(impulse), self.velocity);
        add_scaled(&mut velocity, &six(self.inverse_mass * linear, self.eased * angular), 1.0);
        velocity
    }

    pub(super) fn reset_mobility(&mut self) {
        for axis in 0..3 {
            self.mobility[axis] = six(DVec3::AXES[axis] * self.inverse_mass, DVec3::ZERO);
            self.mobility[axis + 3] = six(DVec3::ZERO, self.eased.col(axis));
        }
    }
}
