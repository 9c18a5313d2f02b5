//! Bodies.

mod def;
mod store;
mod view;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

pub use self::def::{BodyDef, Locks, Motion};
pub(crate) use self::store::Bodies;
pub use self::store::BodyId;
pub use self::view::BodyView;
use crate::error::{Error, MAX_PUSH, MAX_SPEED, MAX_SPIN, check, check_vector, ensure};
use crate::shape::Convex;
use crate::{LAYERS, Pose, Shape};

/// Where a centre of mass is, and a size, laid out as one row of lanes.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Place {
    pub position: Vec3,
    /// [`Shape::outer_radius`].
    pub radius: f32,
    pub rotation: Quat,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub place: Place,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// How far its surface may leave a straight path in this step, by turning or being hit, in metres.
    pub stray: f32,
    /// The most that its surface moves for each radian that it turns, in metres.
    pub swing: f32,
    /// A ball that is inside it, from its centre of mass.
    pub core: Vec3,
    pub core_radius: f32,
    pub shape: Shape,
    /// Its centre of mass, from its origin.
    pub centre: Vec3,
    pub is_round: bool,
    pub motion: Motion,
    pub trigger: bool,
    /// None unless it is dynamic.
    pub locks: Locks,
    /// Of its `Passing`: the layer, and whether that has lists.
    pub layer: u8,
    pub is_picky: bool,
    /// The velocity came from a target, and so lasts one step.
    pub steered: bool,
    /// Zero unless the body is dynamic.
    pub inverse_mass: f32,
    /// In its own frame, whatever its locks. Zero unless the body is dynamic.
    pub inverse_inertia: Mat3,
    /// What acts on it in the next step, beside gravity.
    pub force: Vec3,
    pub torque: Vec3,
    pub friction: f32,
    pub bounce: f32,
    pub rolling_resistance: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    /// How long it has been slow enough to sleep, in seconds.
    pub rest_time: f32,
    /// The most that any point of it has travelled since it was defined, in metres.
    pub odometer: f64,
    pub target: Option<Pose>,
    pub user: u64,
}

impl Body {
    pub(crate) fn new(def: &BodyDef) -> Result<Self, Error> {
        let shape = Self::shape_for(&def.shape, def.motion, def.trigger)?;
        check("density", def.density, 1e-3..=1e7)?;
        check_vector("velocity", def.velocity, MAX_SPEED)?;
        check_vector("angular velocity", def.angular_velocity, MAX_SPIN)?;
        def.passing.check()?;
        let Pose { position, rotation } = def.pose.checked()?.shifted(shape.centre_of_mass()).checked()?;
        let (dynamic, radius) = (def.motion == Motion::Dynamic, shape.outer_radius());
        let (inverse_mass, inverse_inertia) =
            if dynamic { inverse_masses(&shape, def)? } else { (0.0, Mat3::ZERO) };
        let (core, core_radius) = if dynamic { shape.core() } else { Default::default() };
        let mut body = Self {
            place: Place { position, radius, rotation },
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            stray: 0.0,
            swing: radius - shape.convex().map_or(0.0, Convex::rounding),
            core,
            core_radius,
            is_round: shape.is_round(),
            centre: shape.centre_of_mass(),
            shape,
            motion: def.motion,
            trigger: def.trigger,
            locks: if dynamic { def.locks } else { Locks::default() },
            layer: def.passing.layer,
            is_picky: def.passing.is_picky(),
            steered: false,
            inverse_mass,
            inverse_inertia,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            friction: def.friction,
            bounce: def.bounce,
            rolling_resistance: def.rolling_resistance,
            linear_damping: def.linear_damping,
            angular_damping: def.angular_damping,
            gravity_scale: def.gravity_scale,
            rest_time: 0.0,
            odometer: 0.0,
            target: None,
            user: def.user,
        };
        body.set_velocities(def.velocity, def.angular_velocity);
        body.check_material()?;
        Ok(body)
    }

    /// What a body that is defined with `shape` collides as.
    pub(crate) fn shape_for(shape: &Shape, motion: Motion, trigger: bool) -> Result<Shape, Error> {
        shape.check()?;
        if motion == Motion::Dynamic || trigger { shape.filled() } else { Ok(shape.clone()) }
    }

    fn check_material(&self) -> Result<(), Error> {
        check("friction", self.friction, 0.0..=1000.0)?;
        check("bounce", self.bounce, 0.0..=1.0)?;
        check("rolling resistance", self.rolling_resistance, 0.0..=1.0)?;
        check("linear damping", self.linear_damping, 0.0..=1e6)?;
        check("angular damping", self.angular_damping, 0.0..=1e6)?;
        check("gravity scale", self.gravity_scale, -1000.0..=1000.0)
    }

    fn validate(&self) -> Result<(), Error> {
        self.shape.check()?;
        self.check_material()?;
        self.pose().checked()?;
        self.target.map(Pose::checked).transpose()?;
        check_vector("velocity", self.velocity, MAX_SPEED)?;
        check_vector("angular velocity", self.angular_velocity, MAX_SPIN)?;
        check_vector("force", self.force, MAX_PUSH)?;
        check_vector("torque", self.torque, MAX_PUSH)?;
        let derived = [
            self.stray,
            self.swing,
            self.core.length(),
            self.centre.length(),
            self.core_radius,
            self.rest_time,
            self.odometer as f32,
            self.inverse_mass,
            self.place.radius,
        ];
        let sound = |value: f32| value.is_finite() && value >= 0.0;
        ensure(
            derived.into_iter().all(sound)
                && self.inverse_inertia.is_finite()
                && usize::from(self.layer) < LAYERS,
            "a body has a bad number",
        )?;
        ensure(self.is_dynamic() == (self.inverse_mass > 0.0), "a body's mass does not fit its motion")
    }

    #[inline]
    pub(crate) fn is_dynamic(&self) -> bool {
        self.motion == Motion::Dynamic
    }

    #[inline]
    pub(crate) fn is_still(&self) -> bool {
        self.velocity == Vec3::ZERO && self.angular_velocity == Vec3::ZERO
    }

    /// Where the origin is that it was defined with.
    #[inline]
    pub(crate) fn origin(&self) -> Pose {
        self.pose().shifted(-self.centre)
    }

    /// Where its centre of mass would be with its origin at `origin`.
    pub(crate) fn centred(&self, origin: Pose) -> Result<Pose, Error> {
        origin.checked()?.shifted(self.centre).checked()
    }

    /// The user value of one of its parts.
    pub(crate) fn user_of(&self, part: u16) -> u64 {
        self.shape.user_of(part).unwrap_or(self.user)
    }

    /// Where its centre of mass is.
    #[inline]
    pub(crate) fn pose(&self) -> Pose {
        Pose { position: self.place.position, rotation: self.place.rotation }
    }

    #[inline]
    pub(crate) fn set_pose(&mut self, pose: Pose) {
        self.place.position = pose.position;
        self.place.rotation = pose.rotation;
    }

    /// Makes it a capsule whose middle is at `centre` from its origin, which stays where it is.
    pub(crate) fn become_capsule(&mut self, radius: f32, half_height: f32, centre: Vec3) {
        self.place.position += self.place.rotation * (centre - self.centre);
        (self.shape, self.centre, self.is_round) = (Shape::Capsule { radius, half_height }, centre, true);
        (self.place.radius, self.swing) = (radius + half_height, half_height);
        (self.core, self.core_radius) = (Vec3::ZERO, radius);
    }

    /// The steady velocity that takes `point` where this body will carry it in the next step.
    pub(crate) fn carries(&self, point: Vec3, dt: f32) -> Vec3 {
        let offset = point - self.place.position;
        match self.motion {
            Motion::Kinematic if self.angular_velocity != Vec3::ZERO => {
                self.velocity + (Quat::from_scaled_axis(self.angular_velocity * dt) * offset - offset) / dt
            }
            _ => self.velocity_at(offset),
        }
    }

    /// Takes as much of the velocities as the body's kind allows.
    pub(crate) fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        if self.motion != Motion::Static {
            self.velocity = unlocked(self.locks.movement, linear);
            self.angular_velocity = unlocked(self.locks.turning, angular);
        }
    }

    pub(crate) fn velocity_at(&self, offset: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(offset)
    }

    #[inline(always)]
    pub(crate) fn world_inverse_inertia(&self) -> Mat3 {
        let axes = Mat3::from_quat(self.place.rotation);
        let free = axes * self.inverse_inertia * axes.transpose();
        if self.locks.turning == [false; 3] { free } else { held(free, self.locks.turning) }
    }

    /// Whether bodies of these kinds can collide, or one can notice the other.
    #[inline]
    fn meets(&self, other: &Self) -> bool {
        match (self.trigger, other.trigger) {
            (false, false) => self.is_dynamic() || other.is_dynamic(),
            (true, false) => other.motion != Motion::Static,
            (false, true) => self.motion != Motion::Static,
            (true, true) => false,
        }
    }
}

fn inverse_masses(shape: &Shape, def: &BodyDef) -> Result<(f32, Mat3), Error> {
    /// The least moment of inertia, as a share of the largest. A needle would otherwise spin on rounding errors.
    const THINNEST: f64 = 1e-5;
    let unit = shape.mass();
    let mass = def.mass.unwrap_or(unit.volume * def.density);
    check("mass", mass, 1e-6..=1e12)?;
    let inertia = unit.inertia().as_dmat3() * f64::from(mass);
    let least = glam::DMat3::IDENTITY * (THINNEST * inertia.diagonal().max_element());
    Ok((mass.recip(), (inertia + least).inverse().as_mat3()))
}

/// `vector` without its parts along locked axes.
#[inline]
pub(crate) fn unlocked(locks: [bool; 3], vector: Vec3) -> Vec3 {
    Vec3::select(locks.into(), Vec3::ZERO, vector)
}

/// An inverse inertia as it is once some axes are held, each by whatever torque that takes.
#[inline(never)]
fn held(mut inverse: Mat3, locks: [bool; 3]) -> Mat3 {
    for axis in (0..3).filter(|&axis| locks[axis]) {
        let answer = inverse.col(axis);
        if answer[axis] > 0.0 {
            let share = answer / answer[axis];
            inverse -= Mat3::from_cols(answer * share.x, answer * share.y, answer * share.z);
        }
    }
    let [x, y, z] =
        [0, 1, 2].map(|axis| if locks[axis] { Vec3::ZERO } else { unlocked(locks, inverse.col(axis)) });
    Mat3::from_cols(x, y, z)
}
