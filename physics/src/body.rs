//! Bodies: how they are described, stored and read.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, MAX_SPEED, MAX_SPIN, check, check_vector, ensure};
use crate::slot_set::SlotSet;
use crate::{Pose, Shape};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    /// Nothing.
    Static,
    /// The game, by a target or a velocity. It pushes dynamic bodies, and nothing pushes it.
    Kinematic,
    /// Gravity, contacts and impulses.
    #[default]
    Dynamic,
}

/// A handle that goes stale, and stays so, when its body is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    slot: u32,
    generation: u32,
}

/// Everything that makes a body. The default is a dynamic 1 m crate at the origin.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyDef {
    /// Its solid.
    pub shape: Shape,
    /// What moves it.
    pub motion: Motion,
    /// Where it starts.
    pub pose: Pose,
    /// In m/s. A static body has none.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub angular_velocity: Vec3,
    /// In kg/m³. Default 1000.
    pub density: f32,
    /// Coulomb's coefficient; a pair uses the geometric mean of its two. Default 0.6.
    pub friction: f32,
    /// The share of closing speed that a hit gives back, 0 to 1; a pair uses the larger. Default 0.
    pub bounce: f32,
    /// The rate at which velocity decays, in 1/s. Default 0.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, in 1/s. Default 0.
    pub angular_damping: f32,
    /// Multiplies the world's gravity. Default 1.
    pub gravity_scale: f32,
    /// A dynamic body that never turns.
    pub upright: bool,
    /// It collides with nothing, and reports the solid dynamic and kinematic bodies that overlap it.
    pub trigger: bool,
    /// The caller's name for the body, given back in events, hits and moves.
    pub user: u64,
}

impl Default for BodyDef {
    fn default() -> Self {
        Self {
            shape: Shape::Box { half_extents: Vec3::splat(0.5) },
            motion: Motion::Dynamic,
            pose: Pose::default(),
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            density: 1000.0,
            friction: 0.6,
            bounce: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            upright: false,
            trigger: false,
            user: 0,
        }
    }
}

/// A pose and a size, laid out as one row of lanes.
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
    pub shape: Shape,
    pub motion: Motion,
    pub trigger: bool,
    pub upright: bool,
    /// The velocity came from a target, and so lasts one step.
    pub steered: bool,
    /// Zero unless the body is dynamic.
    pub inverse_mass: f32,
    /// About the shape's principal axes. Zero unless the body is dynamic and may turn.
    pub inverse_inertia: Vec3,
    pub friction: f32,
    pub bounce: f32,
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
        def.shape.check()?;
        check("density", def.density, 1e-3..=1e7)?;
        check_vector("velocity", def.velocity, MAX_SPEED)?;
        check_vector("angular velocity", def.angular_velocity, MAX_SPIN)?;
        let Pose { position, rotation } = def.pose.checked()?;
        let (volume, inertia) = def.shape.volume_and_inertia();
        let dynamic = def.motion == Motion::Dynamic;
        let (mass, upright) = (volume * def.density, dynamic && def.upright);
        if dynamic {
            check("mass", mass, 1e-6..=1e12)?;
        }
        let mut body = Self {
            place: Place { position, radius: def.shape.outer_radius(), rotation },
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            stray: 0.0,
            shape: def.shape,
            motion: def.motion,
            trigger: def.trigger,
            upright,
            steered: false,
            inverse_mass: if dynamic { mass.recip() } else { 0.0 },
            inverse_inertia: if dynamic && !upright { (inertia * mass).recip() } else { Vec3::ZERO },
            friction: def.friction,
            bounce: def.bounce,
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

    fn check_material(&self) -> Result<(), Error> {
        check("friction", self.friction, 0.0..=1000.0)?;
        check("bounce", self.bounce, 0.0..=1.0)?;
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
        let derived =
            [self.stray, self.rest_time, self.odometer as f32, self.inverse_mass, self.place.radius];
        let sound = |value: f32| value.is_finite() && value >= 0.0;
        ensure(
            derived.into_iter().chain(self.inverse_inertia.to_array()).all(sound),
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

    #[inline]
    pub(crate) fn pose(&self) -> Pose {
        Pose { position: self.place.position, rotation: self.place.rotation }
    }

    #[inline]
    pub(crate) fn set_pose(&mut self, pose: Pose) {
        self.place.position = pose.position;
        self.place.rotation = pose.rotation;
    }

    /// Takes as much of the velocities as the body's kind allows.
    pub(crate) fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        if self.motion != Motion::Static {
            self.velocity = linear;
            self.angular_velocity = if self.upright { Vec3::ZERO } else { angular };
        }
    }

    pub(crate) fn velocity_at(&self, offset: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(offset)
    }

    #[inline]
    pub(crate) fn world_inverse_inertia(&self) -> Mat3 {
        let (axes, i) = (self.shape.principal_axes(self.place.rotation), self.inverse_inertia);
        Mat3::from_cols(axes.x_axis * i.x, axes.y_axis * i.y, axes.z_axis * i.z) * axes.transpose()
    }

    /// Whether the two can collide, or one can notice the other.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        match (self.trigger, other.trigger) {
            (false, false) => self.is_dynamic() || other.is_dynamic(),
            (true, false) => other.motion != Motion::Static,
            (false, true) => self.motion != Motion::Static,
            (true, true) => false,
        }
    }
}

/// A body's state, for reading.
#[derive(Clone, Copy, Debug)]
pub struct BodyView<'a> {
    body: &'a Body,
    awake: bool,
}

impl BodyView<'_> {
    /// Where it is.
    pub fn pose(&self) -> Pose {
        self.body.pose()
    }

    /// Of its centre, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// In rad/s, about the world's axes.
    pub fn angular_velocity(&self) -> Vec3 {
        self.body.angular_velocity
    }

    /// In kilograms; zero unless it is dynamic.
    pub fn mass(&self) -> f32 {
        if self.body.is_dynamic() { self.body.inverse_mass.recip() } else { 0.0 }
    }

    /// What moves it.
    pub fn motion(&self) -> Motion {
        self.body.motion
    }

    /// Whether it is a dynamic body that has come to rest and is no longer simulated.
    pub fn is_asleep(&self) -> bool {
        self.body.is_dynamic() && !self.awake
    }

    /// The value it was defined with.
    pub fn user(&self) -> u64 {
        self.body.user
    }
}

/// Every body, by slot. A free slot keeps its last body, unread.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    slots: Vec<Body>,
    generations: Vec<u32>,
    free: Vec<u32>,
    /// The most that each odometer can read by the end of the step. It lies apart as every contact reads it.
    mileage: Vec<f64>,
    pub live: SlotSet,
    /// The bodies that a step visits: dynamic ones that are not asleep, and others that move or were just
    /// placed.
    pub awake: SlotSet,
}

impl Bodies {
    pub(crate) fn insert(&mut self, body: Body) -> u32 {
        let slot = if let Some(slot) = self.free.pop() {
            self[slot] = body;
            slot
        } else {
            self.slots.push(body);
            self.generations.push(0);
            self.mileage.push(0.0);
            self.slots.len() as u32 - 1
        };
        self.live.insert(slot);
        slot
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        self.generations[slot as usize] = self.generations[slot as usize].wrapping_add(1);
        self.live.remove(slot);
        self.awake.remove(slot);
        self.free.push(slot);
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.generations[slot as usize] }
    }

    pub(crate) fn slot(&self, id: BodyId) -> Result<u32, Error> {
        if self.live.contains(id.slot) && self.id(id.slot) == id {
            Ok(id.slot)
        } else {
            Err(Error::NoSuchBody)
        }
    }

    pub(crate) fn view(&self, slot: u32) -> BodyView<'_> {
        BodyView { body: &self[slot], awake: self.awake.contains(slot) }
    }

    /// Visits the awake bodies in slot order. Those for which `visit` says no stop being awake.
    #[inline]
    pub(crate) fn retain_awake(&mut self, mut visit: impl FnMut(u32, &mut Body) -> bool) {
        self.awake.retain(|slot| visit(slot, &mut self.slots[slot as usize]));
    }

    /// Visits the awake bodies in slot order. `visit` returns how far any point of the body may go in this step.
    #[inline]
    pub(crate) fn plan_awake(&mut self, mut visit: impl FnMut(u32, &mut Body) -> f32) {
        for slot in self.awake.iter() {
            let body = &mut self.slots[slot as usize];
            self.mileage[slot as usize] = f64::from(visit(slot, body)) + body.odometer;
        }
    }

    #[inline]
    pub(crate) fn mileage(&self, slot: u32) -> f64 {
        self.mileage[slot as usize]
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let mut listed: Vec<u32> = self.live.iter().chain(self.free.iter().copied()).collect();
        listed.sort_unstable();
        ensure(listed.into_iter().eq(0..self.slots.len() as u32), "a body slot is not either live or free")?;
        ensure(
            [self.generations.len(), self.mileage.len()] == [self.slots.len(); 2],
            "a body slot is incomplete",
        )?;
        ensure(self.awake.iter().all(|slot| self.live.contains(slot)), "a removed body is awake")?;
        self.live.iter().try_for_each(|slot| {
            ensure(self.awake.contains(slot) || self[slot].is_still(), "a sleeping body has a velocity")?;
            self[slot].validate()
        })
    }
}

impl Index<u32> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, slot: u32) -> &Body {
        &self.slots[slot as usize]
    }
}

impl IndexMut<u32> for Bodies {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        &mut self.slots[slot as usize]
    }
}
