//! How a vehicle is described, driven and read.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Error, check, check_count, check_vector, require};

pub(super) const MAX_WHEELS: usize = 16;
/// 100 km/h in m/s.
pub(super) const HUNDRED: f32 = 100.0 / 3.6;

/// One of a vehicle's wheels. Those ahead of the middle of them all steer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wheel {
    /// Its middle from the body's origin, when the vehicle stands on level ground.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// In metres.
    pub width: f32,
}

/// Which wheels the engine turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drive {
    /// Those that steer.
    Front,
    /// The others.
    Rear,
    /// All of them.
    #[default]
    All,
}

/// How a vehicle drives. Its engine and brakes are worked out from the figures that it is to reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VehicleSettings {
    /// From 3 to 16.
    pub wheels: Vec<Wheel>,
    /// The way that it faces, square to the body's +Y. Default -Z.
    pub forward: Vec3,
    /// In m/s. Default 50.
    pub top_speed: f32,
    /// The seconds that it takes to reach 100 km/h, or nine tenths of its top speed if that is less. Default 6.
    pub time_to_100: f32,
    /// The seconds that it takes to stop from 100 km/h. Default 3.
    pub stopping_time: f32,
    /// In m/s. Default 10.
    pub reverse_speed: f32,
    /// Default 5.
    pub gears: u32,
    /// Which wheels are driven.
    pub drive: Drive,
    /// How far its wheels steer at a standstill, in radians. Default 34°.
    pub steering: f32,
    /// The share of that which is left at top speed. Default 0.15.
    pub steering_at_speed: f32,
    /// A factor on what its tyres can bear. Default 1, which is 1.2 times their load on ground of friction 0.6.
    pub grip: f32,
    /// The share of that which the rear tyres keep under the handbrake. Default 0.6.
    pub handbrake_grip: f32,
    /// Whether the brakes stop short of locking a wheel. Default true.
    pub abs: bool,
    /// Whether the engine stops short of spinning one. Default true.
    pub traction_control: bool,
    /// How far a wheel can move in all, half of it each way, in metres. Default 0.24.
    pub travel: f32,
    /// How many times a second it would bounce. Default 1.6.
    pub firmness: f32,
    /// From 0 to 1: how little it leans in corners. Default 0.5.
    pub flatness: f32,
    /// From 0 to 1: how strongly it levels itself in the air. Default 0.5.
    pub air_levelling: f32,
    /// Whether it gets back on its wheels from its side or its roof. Default true.
    pub rights_itself: bool,
}

impl Default for VehicleSettings {
    fn default() -> Self {
        Self {
            wheels: Vec::new(),
            forward: Vec3::NEG_Z,
            top_speed: 50.0,
            time_to_100: 6.0,
            stopping_time: 3.0,
            reverse_speed: 10.0,
            gears: 5,
            drive: Drive::All,
            steering: 34_f32.to_radians(),
            steering_at_speed: 0.15,
            grip: 1.0,
            handbrake_grip: 0.6,
            abs: true,
            traction_control: true,
            travel: 0.24,
            firmness: 1.6,
            flatness: 0.5,
            air_levelling: 0.5,
            rights_itself: true,
        }
    }
}

impl VehicleSettings {
    pub(super) fn check(&self) -> Result<(), Error> {
        check_count("the number of wheels", self.wheels.len(), 3..=MAX_WHEELS)?;
        check_count("the number of gears", self.gears as usize, 1..=12)?;
        require(
            self.forward.is_normalized() && self.forward.y == 0.0,
            "a vehicle's front must be a level unit vector",
        )?;
        for wheel in &self.wheels {
            check_vector("a wheel's position", wheel.position, 1000.0)?;
            check("a wheel's radius", wheel.radius, 0.005..=100.0)?;
            check("a wheel's width", wheel.width, 0.001..=200.0)?;
        }
        [
            ("the top speed", self.top_speed, 0.25..=300.0),
            ("the time to 100 km/h", self.time_to_100, 0.1..=1000.0),
            ("the stopping time", self.stopping_time, 0.1..=1000.0),
            ("the reversing speed", self.reverse_speed, 0.0..=300.0),
            ("the steering angle", self.steering, 0.0..=1.3),
            ("the steering at top speed", self.steering_at_speed, 0.01..=1.0),
            ("the grip", self.grip, 0.01..=10.0),
            ("the grip under the handbrake", self.handbrake_grip, 0.01..=1.0),
            ("the suspension's travel", self.travel, 0.001..=10.0),
            ("the firmness", self.firmness, 0.2..=10.0),
            ("the flatness", self.flatness, 0.0..=1.0),
            ("the levelling in the air", self.air_levelling, 0.0..=1.0),
        ]
        .into_iter()
        .try_for_each(|(what, value, range)| check(what, value, range))
    }
}

/// What a vehicle's driver does in one step. With nothing pressed it coasts, and at a walking pace it parks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pedals {
    /// From -1 to 1. Against the way that it is going, this brakes first.
    pub throttle: f32,
    /// From -1 for left to 1 for right.
    pub steering: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// It locks the rear wheels.
    pub handbrake: bool,
}

/// A vehicle as the last step left it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleView {
    /// Forwards over its ground, in m/s.
    pub speed: f32,
    /// From 0 at idle to 1 at the engine's limit.
    pub revs: f32,
    /// From 1, or -1 in reverse.
    pub gear: i32,
    /// From 0 while all its tyres grip, to 1 when one slides fully.
    pub slip: f32,
    /// How many wheels are on the ground.
    pub wheels_down: u32,
    /// For how many seconds it has had its throttle pressed and got nowhere.
    pub stuck: f32,
}

/// A wheel as the last step left it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WheelView {
    /// How far above its place at rest it is, in metres.
    pub raised: f32,
    /// To the left, in radians.
    pub steering: f32,
    /// How far it has rolled forwards, within one turn, in radians.
    pub angle: f32,
    /// How fast it rolls, as the speed of its tread in m/s.
    pub speed: f32,
    /// What the ground bears of it, in newtons.
    pub load: f32,
    /// How fast its tread slides, as a factor on the speed at which it grips best.
    pub slip: f32,
}
