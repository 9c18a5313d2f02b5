//! How a character is described, told what to do, and read.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, MAX_SPEED, check};

/// How a character moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterSettings {
    /// How quickly it gets going on the ground, in m/s². Default 40.
    pub acceleration: f32,
    /// How quickly it slows there, in m/s². Default 50.
    pub braking: f32,
    /// The share of its acceleration that it has in the air. Default 0.4.
    pub air_control: f32,
    /// How quickly it faces a new way, in rad/s. Default 4π.
    pub turn_speed: f32,
    /// The steepest slope that it can stand on, in radians. Default 46°.
    pub steepest_slope: f32,
    /// The highest ledge that it walks onto, in metres. Default 0.45.
    pub step_height: f32,
    /// In metres. Default 1.3.
    pub jump_height: f32,
    /// How many more jumps it has in the air. Default 0.
    pub extra_jumps: u32,
    /// For how many seconds after it has walked off an edge it can still jump. Default 0.12.
    pub grace_after_edge: f32,
    /// For how many seconds a jump that is asked for too early is kept. Default 0.12.
    pub grace_before_landing: f32,
    /// The share of its upward speed that a jump keeps when it is ended early. Default 0.5.
    pub early_release: f32,
    /// In m/s. Default 50.
    pub fastest_fall: f32,
    /// Its height when it crouches, as a share. It is never lower than it is wide. Default 0.6.
    pub crouch_height: f32,
    /// Whether it wants to crouch. It stands up only where there is room.
    pub crouching: bool,
    /// The most that it pushes with, as a factor on what it weighs on Earth. Default 1.
    pub push_strength: f32,
    /// How many metres above the ground it floats. Default 0.
    pub hover_height: f32,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            acceleration: 40.0,
            braking: 50.0,
            air_control: 0.4,
            turn_speed: 720_f32.to_radians(),
            steepest_slope: 46_f32.to_radians(),
            step_height: 0.45,
            jump_height: 1.3,
            extra_jumps: 0,
            grace_after_edge: 0.12,
            grace_before_landing: 0.12,
            early_release: 0.5,
            fastest_fall: 50.0,
            crouch_height: 0.6,
            crouching: false,
            push_strength: 1.0,
            hover_height: 0.0,
        }
    }
}

impl CharacterSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        [
            ("acceleration", self.acceleration, 1e5),
            ("braking", self.braking, 1e5),
            ("air control", self.air_control, 1.0),
            ("the turning speed", self.turn_speed, 1e5),
            ("the steepest slope", self.steepest_slope, 1.5),
            ("the step height", self.step_height, 100.0),
            ("the jump height", self.jump_height, 1000.0),
            ("the grace after an edge", self.grace_after_edge, 10.0),
            ("the grace before landing", self.grace_before_landing, 10.0),
            ("the early release", self.early_release, 1.0),
            ("the fastest fall", self.fastest_fall, MAX_SPEED),
            ("the crouching height", self.crouch_height, 1.0),
            ("the push strength", self.push_strength, 1000.0),
            ("the hovering height", self.hover_height, 1000.0),
        ]
        .into_iter()
        .try_for_each(|(what, value, most)| check(what, value, 0.0..=most))
    }
}

/// What a character is to do in one step. Only the level part of each vector counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    /// How fast it wants to go over the ground, in m/s.
    pub velocity: Vec3,
    /// Where it turns its -Z. With zero, it does not turn.
    pub facing: Vec3,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// The body's user value.
    pub user: u64,
    /// Out of the surface.
    pub normal: Vec3,
}

/// A character as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterView {
    /// `None` in the air.
    pub ground: Option<Footing>,
    /// Against its ground, or the ground that it last had.
    pub own_velocity: Vec3,
    /// The point under it, from its origin.
    pub feet: f32,
    /// Its height when it stands, and now, in metres.
    pub heights: [f32; 2],
    /// How far steps and the ground raised it at once in that step, beside what its velocity did, in metres.
    pub stepped: f32,
    /// If it jumped in that step: how many extra jumps it has then used.
    pub jumped: Option<u32>,
    /// If it landed in that step: how fast it was falling, in m/s.
    pub landed: Option<f32>,
}
