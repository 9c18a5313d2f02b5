//! The engine and its gearbox, which are sized backwards from a top speed and a time to 100 km/h.
//!
//! At speed `v` and full throttle, the engine makes up for drag and leaves `a = pull · (1 - (v / top)²) · torque(revs)`.

use serde::{Deserialize, Serialize};

use super::def::HUNDRED;
use super::tyre::{ROAD_GRIP, TRACTION_SHARE};
use super::{Drive, ROLLING, VehicleSettings, WHEEL_SHARE};

/// The seconds without drive at a change up.
const SHIFT: f32 = 0.12;
/// The revs at which it changes up, and those under which the gear below would be, for it to change down.
const CHANGE_UP: f32 = 0.95;
const CHANGE_DOWN: f32 = 0.8;
/// The air slows it by this times the square of its speed, in 1/m.
pub(super) const DRAG: f32 = 0.0003;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Engine {
    /// In m/s².
    pull: f32,
    /// From 0 for first.
    pub gear: u32,
    pub is_reversing: bool,
    /// The seconds that are left of a change.
    shifting: f32,
    pub revs: f32,
}

impl VehicleSettings {
    /// About the least `time_to_100` and `stopping_time` that its tyres allow on a road.
    pub fn least_times(&self) -> [f32; 2] {
        [self.goal() / self.traction(), HUNDRED / (9.81 * ROAD_GRIP * self.grip)]
    }

    /// The speed that its time is to.
    fn goal(&self) -> f32 {
        HUNDRED.min(0.9 * self.top_speed)
    }

    /// The most that its driven wheels can pull, in m/s².
    fn traction(&self) -> f32 {
        // Pulling away moves weight to the rear.
        let driven = match self.drive {
            Drive::Front => 0.42,
            Drive::Rear => 0.58,
            Drive::All => 1.0,
        };
        9.81 * ROAD_GRIP * self.grip * driven * TRACTION_SHARE
    }
}

impl Engine {
    /// Finds the pull that meets the settings' time, as nearly as the tyres allow.
    pub(super) fn size(&mut self, settings: &VehicleSettings) {
        const SLICES: usize = 24;
        let (goal, traction) = (settings.goal(), settings.traction());
        let gear_at = |speed: f32| {
            (0..settings.gears - 1).take_while(|&gear| speed > CHANGE_UP * limit(settings, gear)).count()
                as u32
        };
        let slices: [(f32, f32); SLICES] = std::array::from_fn(|slice| {
            let speed = goal * (slice as f32 + 0.5) / SLICES as f32;
            (
                shape(speed / settings.top_speed) * torque(speed / limit(settings, gear_at(speed))),
                (traction - losses(speed)).max(0.01),
            )
        });
        let time = |pull: f32| {
            slices.iter().map(|&(share, most)| goal / SLICES as f32 / (pull * share).min(most)).sum::<f32>()
        };
        let (wanted, mut bounds) =
            (settings.time_to_100 - gear_at(goal) as f32 * SHIFT, [1e-4, 4.0 * traction]);
        for _ in 0..16 {
            let middle = (bounds[0] * bounds[1]).sqrt();
            bounds[usize::from(time(middle) < wanted)] = middle;
        }
        (self.pull, self.gear) = (bounds[1], self.gear.min(settings.gears - 1));
    }

    /// Runs it for a step, at the speeds of the ground and of the driven treads. Returns the force on the wheels for each
    /// kilogram of the vehicle, and the tread speed at which that stops.
    pub(super) fn run(
        &mut self,
        settings: &VehicleSettings,
        throttle: f32,
        [speed, tread]: [Option<f32>; 2],
        dt: f32,
    ) -> (f32, f32) {
        /// How quickly the revs follow, in 1/s.
        const RESPONSE: f32 = 14.0;
        self.shifting = (self.shifting - dt).max(0.0);
        self.is_reversing = if throttle == 0.0 { self.is_reversing } else { throttle < 0.0 };
        if let Some(speed) = speed {
            if self.gear + 1 < settings.gears && speed > CHANGE_UP * limit(settings, self.gear) {
                (self.gear, self.shifting) = (self.gear + 1, SHIFT);
            } else if self.gear > 0 && speed < CHANGE_DOWN * limit(settings, self.gear - 1) {
                self.gear -= 1;
            }
        }
        let (top, fastest) = match self.is_reversing {
            true => (settings.reverse_speed.max(0.01), settings.reverse_speed * 1.05),
            false => (settings.top_speed, limit(settings, self.gear)),
        };
        // With the clutch slipping or the wheels in the air, it revs with the throttle.
        let revs = tread
            .map_or(throttle.abs(), |tread| (tread.abs() / fastest.max(0.01)).max(0.25 * throttle.abs()))
            .min(1.0);
        self.revs += (revs - self.revs) * (RESPONSE * dt).min(1.0);
        let speed = speed.unwrap_or(0.0).abs();
        let left = self.pull * shape(speed / top) * torque(speed / fastest.max(0.01));
        let force = (left * (1.0 + WHEEL_SHARE) + losses(speed)).max(0.0);
        (if self.shifting > 0.0 { 0.0 } else { force * throttle }, fastest)
    }

    pub(super) fn is_sound(&self, settings: &VehicleSettings) -> bool {
        (self.pull + self.shifting + self.revs).is_finite() && self.gear < settings.gears
    }
}

/// The speed at which a gear reaches the engine's limit.
fn limit(settings: &VehicleSettings, gear: u32) -> f32 {
    let share = (gear + 1) as f32 / settings.gears as f32;
    1.06 * settings.top_speed * (share * share.sqrt()).sqrt()
}

fn shape(share_of_top: f32) -> f32 {
    1.0 - share_of_top * share_of_top
}

/// It is strongest at seven tenths of its revs.
fn torque(revs: f32) -> f32 {
    1.0 - 0.5 * (revs.min(1.0) - 0.7) * (revs.min(1.0) - 0.7)
}

/// What the air and the tyres take on a road, in m/s².
fn losses(speed: f32) -> f32 {
    DRAG * speed * speed + ROLLING * 9.81
}
