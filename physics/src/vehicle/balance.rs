//! Keeps a vehicle the right way up.

use glam::Vec3;

use super::{Vehicle, axes};
use crate::World;

/// The cosine of the tilt beyond which it is overturned.
const OVERTURNED: f32 = 0.45;
/// In seconds: how long it lies there, and the longest that one try at righting it takes.
const PATIENCE: f32 = 1.2;
const TRY: f32 = 1.0;

impl World {
    pub(super) fn keep_balance(&mut self, slot: u32, vehicle: &mut Vehicle, dt: f32) {
        let is_down = vehicle.corners.iter().any(|corner| corner.ground.is_some());
        let is_touching = || {
            self.contacts
                .edges(slot)
                .iter()
                .map(|edge| &self.contacts.pairs[edge.contact as usize])
                .any(|it| it.touching && !it.trigger)
        };
        let [_, up, forward] = axes(self.bodies[slot].place.rotation, vehicle.settings.forward);
        // On its wheels alone and at speed, it is driving along a wall or round a loop.
        let is_lying = vehicle.settings.rights_itself
            && up.y < OVERTURNED
            && (is_touching() || is_down && self.bodies[slot].velocity.length() < 2.0);
        let (is_flying, body) = (!is_down && !is_touching(), &mut self.bodies[slot]);
        vehicle.overturned = if is_lying && vehicle.righting == 0.0 { vehicle.overturned + dt } else { 0.0 };
        let (mut velocity, mut spin) = (body.velocity, body.angular_velocity);
        if vehicle.overturned > PATIENCE {
            // A hop, to give it room to roll.
            let width = vehicle.corners.iter().map(|it| it.mount.place.x.abs()).fold(0.0, f32::max);
            velocity.y =
                (2.0 * self.settings.gravity.length() * body.gravity_scale.abs() * 1.5 * width).sqrt();
            vehicle.righting = TRY;
        }
        let axis = up.cross(Vec3::Y);
        if vehicle.righting > 0.0 {
            /// In 1/s, and in rad/s.
            const EAGERNESS: f32 = 8.0;
            const FASTEST: f32 = 6.0;
            let way =
                if up.y < -0.8 { forward * axis.dot(forward).signum() } else { axis.normalize_or_zero() };
            spin = way * (libm::atan2f(axis.length(), up.y) * EAGERNESS).min(FASTEST);
            vehicle.righting = if is_down && up.y > 0.95 { 0.0 } else { (vehicle.righting - dt).max(0.0) };
        } else if is_flying && vehicle.settings.air_levelling > 0.0 {
            /// In rad/s, of a critically damped spring at full strength.
            const STIFFNESS: f32 = 6.0;
            let rate = STIFFNESS * vehicle.settings.air_levelling;
            spin += axis * (rate * rate * dt) - spin.with_y(0.0) * (2.0 * rate * dt).min(1.0);
        } else {
            return;
        }
        body.set_velocities(velocity, spin);
    }
}
