//! How a body is described.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Passing, Pose, Shape};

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

/// The world's axes that a body cannot move along, and cannot turn about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locks {
    /// X, Y and Z.
    pub movement: [bool; 3],
    /// X, Y and Z.
    pub turning: [bool; 3],
}

impl Locks {
    /// It never turns.
    pub const UPRIGHT: Self = Self { movement: [false; 3], turning: [true; 3] };
}

/// Everything that makes a body. The default is a dynamic 1 m crate at the origin.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyDef {
    /// Its solid.
    pub shape: Shape,
    /// What moves it.
    pub motion: Motion,
    /// Where its shape's origin starts.
    pub pose: Pose,
    /// Of its centre of mass, in m/s. A static body has none.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub angular_velocity: Vec3,
    /// In kg/m³. Default 1000.
    pub density: f32,
    /// In kilograms, in place of what the density would give.
    pub mass: Option<f32>,
    /// Coulomb's coefficient; a pair uses the geometric mean of its two. Default 0.6.
    pub friction: f32,
    /// The share of closing speed that a hit gives back, 0 to 1; a pair uses the larger. Default 0.
    pub bounce: f32,
    /// The force that slows a round shape's rolling, as a share of its load; a pair uses the larger. Default 0.
    pub rolling_resistance: f32,
    /// The rate at which velocity decays, in 1/s. Default 0.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, in 1/s. Default 0.
    pub angular_damping: f32,
    /// Multiplies the world's gravity. Default 1.
    pub gravity_scale: f32,
    /// The ways in which a dynamic body cannot move.
    pub locks: Locks,
    /// It collides with nothing, and reports the solid dynamic and kinematic bodies that overlap it.
    pub trigger: bool,
    /// What it passes through.
    pub passing: Passing,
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
            mass: None,
            rolling_resistance: 0.0,
            friction: 0.6,
            bounce: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            locks: Locks::default(),
            passing: Passing::default(),
            trigger: false,
            user: 0,
        }
    }
}
