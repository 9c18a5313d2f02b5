//! How a body is read.

use glam::Vec3;

use super::Body;
use crate::{BodyId, Motion, Pose, Shape};

/// A body's state, for reading.
#[derive(Clone, Copy, Debug)]
pub struct BodyView<'a> {
    pub(super) id: BodyId,
    pub(super) body: &'a Body,
    pub(super) awake: bool,
}

impl<'a> BodyView<'a> {
    /// Its handle.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Where the origin is of the shape that it was defined with.
    pub fn pose(&self) -> Pose {
        self.body.origin()
    }

    /// Where the origin of [`BodyView::shape`] is. Only for a character does it differ.
    pub fn shape_pose(&self) -> Pose {
        self.body.pose().shifted(-self.body.shape.centre_of_mass())
    }

    /// Where its centre of mass is.
    pub fn centre_of_mass(&self) -> Vec3 {
        self.body.place.position
    }

    /// What it collides as.
    pub fn shape(&self) -> &'a Shape {
        &self.body.shape
    }

    /// That of its point that is at `point` of the world, in m/s.
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.body.velocity_at(point - self.body.place.position)
    }

    /// That of its movement and its spin, in joules; zero unless it is dynamic.
    pub fn kinetic_energy(&self) -> f32 {
        let spin = self.body.place.rotation.conjugate() * self.angular_velocity();
        self.mass() * (self.velocity().length_squared() + spin.dot(self.body.shape.mass().inertia() * spin))
            / 2.0
    }

    /// The layer that it is on.
    pub fn layer(&self) -> u8 {
        self.body.layer
    }

    /// Whether things pass through it.
    pub fn is_trigger(&self) -> bool {
        self.body.trigger
    }

    /// Of its centre of mass, in m/s.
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
