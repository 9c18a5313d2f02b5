//! What follows from where a vehicle's wheels are.

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Corner, Vehicle, VehicleSettings};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Mount {
    /// From the centre of mass: to the right, up and forwards.
    pub place: Vec3,
    /// The share of the vehicle's weight that it bears.
    pub share: f32,
    pub is_front: bool,
    /// The wheel at the other end of its axle, or itself.
    pub across: u32,
}

impl Mount {
    pub(super) fn is_sound(self, wheels: usize) -> bool {
        self.place.is_finite()
            && self.share > 0.0
            && self.share.is_finite()
            && (self.across as usize) < wheels
    }
}

pub(super) fn mount(settings: &VehicleSettings, centre: Vec3, corners: &mut [Corner]) {
    let (count, right) = (corners.len() as f32, settings.forward.cross(Vec3::Y));
    let place = |index: usize| {
        let offset = settings.wheels[index].position - centre;
        Vec3::new(offset.dot(right), offset.y, offset.dot(settings.forward))
    };
    // Loads that change evenly across the vehicle, add up to its weight and do not tip it: it then stands level.
    let lever = |index: usize| place(index).with_y(1.0);
    let moments: Mat3 =
        (0..corners.len()).map(lever).map(|it| Mat3::from_cols(it * it.x, it * it.y, it * it.z)).sum();
    let (slope, middle) =
        (moments.inverse() * Vec3::Y, (0..corners.len()).map(|it| place(it).z).sum::<f32>() / count);
    for (index, corner) in corners.iter_mut().enumerate() {
        let (own, share) = (place(index), slope.dot(lever(index)));
        let mirrored = |other: &usize| place(*other).distance_squared(own.with_x(-own.x));
        let across =
            (0..settings.wheels.len()).min_by(|a, b| mirrored(a).total_cmp(&mirrored(b))).unwrap_or(index);
        let share = if share.is_finite() { share.max(0.1 / count).min(1.0) } else { count.recip() };
        corner.mount = Mount { place: own, share, is_front: own.z > middle, across: across as u32 };
    }
}

impl Vehicle {
    /// How far ahead of the centre of mass its rearmost and its foremost wheels are.
    pub(super) fn axles(&self) -> [f32; 2] {
        self.corners.iter().fold([f32::MAX, f32::MIN], |[rear, front], it| {
            [rear.min(it.mount.place.z), front.max(it.mount.place.z)]
        })
    }

    pub(super) fn wheelbase(&self) -> f32 {
        let [rear, front] = self.axles();
        (front - rear).max(0.01)
    }

    /// How far it can steer at its present speed, in radians.
    pub(super) fn steering_lock(&self) -> f32 {
        let share = (self.speed.abs() / self.settings.top_speed).min(1.0);
        self.settings.steering / (1.0 + (self.settings.steering_at_speed.recip() - 1.0) * share)
    }
}
