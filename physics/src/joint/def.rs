//! How a joint is described.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

use crate::error::{Error, MAX_PUSH, MAX_SPEED, WORLD_LIMIT, check, require};
use crate::{BodyId, Pose};

/// What a joint lets its body do. Each kind but `Fixed` has a position, which limits and motors act on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointKind {
    /// The frames stay as one.
    #[default]
    Fixed,
    /// It turns about the frames' X axis. Its position is that angle, which counts whole turns.
    Hinge,
    /// It moves along that axis. Its position is how far.
    Slider,
    /// It turns any way about the frames' origin. Its position is its twist about its X axis. While that is
    /// limited or driven, it swings by at most 150 degrees.
    Ball {
        /// The widest angle between the frames' X axes, if there is one.
        swing: Option<f32>,
    },
    /// It does anything. Its position is the distance between the frames' origins, so with limits it is a rope or a rod,
    /// and with [`Motor::Spring`] a spring.
    Distance,
}

/// What moves a joint's position, within its limits. A `strength` is the most force or torque that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Motor {
    /// Nothing.
    #[default]
    Off,
    /// It keeps up a speed.
    Speed {
        /// In m/s or rad/s.
        speed: f32,
        /// In N or N·m.
        strength: f32,
    },
    /// It goes to a position, and holds it.
    Target {
        /// In metres or radians.
        position: f32,
        /// The most that it uses.
        speed: f32,
        /// In N or N·m.
        strength: f32,
    },
    /// A spring pulls it to a position.
    Spring {
        /// In metres or radians.
        position: f32,
        /// At which the two bodies alone would swing, in hertz.
        frequency: f32,
        /// At 1 they would just fail to overshoot.
        damping_ratio: f32,
    },
}

/// All of a joint but what it joins. The default is unbreakable, and holds the bodies' origins as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JointSettings {
    /// What it allows.
    pub kind: JointKind,
    /// Where it is on its body, and on the other or in the world. Its position is zero where the two are as one.
    pub frames: [Pose; 2],
    /// The least and the greatest position.
    pub limits: Option<[f32; 2]>,
    /// How far those both move in a second, as a winch shortens a rope. What they hold gets that speed.
    pub reel: f32,
    /// What moves it.
    pub motor: Motor,
    /// The force or torque with which it resists any movement that no motor drives.
    pub friction: f32,
    /// It breaks in a step in which it would bear more than this many newtons, on average.
    pub breaking_force: Option<f32>,
    /// The same in N·m.
    pub breaking_torque: Option<f32>,
    /// Whether its bodies still collide.
    pub collides: bool,
    /// The caller's name for it.
    pub user: u64,
}

/// Everything that makes a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointDef {
    /// The body that it holds.
    pub body: BodyId,
    /// What it holds it to; with none, the world.
    pub other: Option<BodyId>,
    /// The rest.
    pub settings: JointSettings,
}

impl JointSettings {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let position = |what, value| check(what, value, -WORLD_LIMIT..=WORLD_LIMIT);
        let force = |what, value| check(what, value, 0.0..=MAX_PUSH);
        if let JointKind::Ball { swing: Some(swing) } = self.kind {
            check("swing", swing, 0.0..=PI)?;
        }
        if let Some([least, most]) = self.limits {
            position("a joint's lower limit", least).and(position("a joint's upper limit", most))?;
            require(least <= most, "a joint's lower limit is above its upper one")?;
        }
        match self.motor {
            Motor::Off => {}
            Motor::Speed { speed, strength } => {
                check("a motor's speed", speed, -MAX_SPEED..=MAX_SPEED)
                    .and(force("a motor's strength", strength))?;
            }
            Motor::Target { position: target, speed, strength } => {
                position("a motor's target", target)?;
                check("a motor's speed", speed, 0.0..=MAX_SPEED)
                    .and(force("a motor's strength", strength))?;
            }
            Motor::Spring { position: rest, frequency, damping_ratio } => {
                position("a spring's position", rest)?;
                check("a spring's frequency", frequency, 0.001..=1000.0).and(check(
                    "a spring's damping",
                    damping_ratio,
                    0.0..=100.0,
                ))?;
            }
        }
        check("a winch's speed", self.reel, -MAX_SPEED..=MAX_SPEED)?;
        force("a joint's friction", self.friction)?;
        [self.breaking_force, self.breaking_torque]
            .into_iter()
            .flatten()
            .try_for_each(|it| force("a breaking force", it))?;
        Ok(Self { frames: [self.frames[0].checked()?, self.frames[1].checked()?], ..self })
    }
}
