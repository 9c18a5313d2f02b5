//! From the pedals to the force on each wheel.

use super::def::HUNDRED;
use super::engine::DRAG;
use super::{Corner, Drive, Pedals, ROLLING, Vehicle, WHEEL_SHARE, axes};
use crate::World;
use crate::solver::Tyre;

/// In m/s: under the first it parks if it is left alone, and under the second it can change direction.
const WALKING_PACE: f32 = 1.5;
const CRAWL: f32 = 0.7;
/// How the engine slows it with the throttle off, and how a locked brake could, in m/s².
const ENGINE_BRAKING: f32 = 0.7;
const LOCKED: f32 = 200.0;

impl Vehicle {
    /// Moves the steering wheel on. Returns the tangent of the angle by which it steers left.
    pub(super) fn turn_wheel(&mut self, dt: f32) -> f32 {
        /// In whole locks a second: away from the middle, and back towards it.
        const RATES: [f32; 2] = [4.0, 7.0];
        let change = self.pedals.steering - self.steering;
        let most = RATES[usize::from(change * self.steering < 0.0)] * dt;
        self.steering =
            if change.abs() <= most { self.pedals.steering } else { self.steering + most.copysign(change) };
        if self.steering == 0.0 { 0.0 } else { libm::tanf(-self.steering * self.steering_lock()) }
    }
}

impl World {
    pub(super) fn work_pedals(&mut self, slot: u32, vehicle: &mut Vehicle, tyres: &mut [Tyre], dt: f32) {
        let Vehicle { settings, corners, engine, pedals: Pedals { throttle, brake, handbrake, .. }, .. } =
            vehicle;
        let (body, mut throttle, mut brake) = (&self.bodies[slot], *throttle, *brake);
        let is_driven = |corner: &Corner| match settings.drive {
            Drive::Front => corner.mount.is_front,
            Drive::Rear => !corner.mount.is_front,
            Drive::All => true,
        };
        let wheels = || corners.iter().zip(&*tyres);
        let ground_speed = mean(wheels().filter_map(|(_, tyre)| Some(tyre.patch?.speed)));
        let tread = mean(
            wheels().filter(|(it, tyre)| is_driven(it) && tyre.patch.is_some()).map(|(it, _)| it.state.speed),
        );
        let speed =
            ground_speed.unwrap_or_else(|| body.velocity.dot(axes(body.place.rotation, settings.forward)[2]));
        let is_trying = throttle.abs() > 0.3
            && speed.abs() < CRAWL
            && !*handbrake
            && (throttle < 0.0) == engine.is_reversing;
        (vehicle.speed, vehicle.stuck) = (speed, if is_trying { vehicle.stuck + dt } else { 0.0 });
        if throttle * speed < 0.0 && speed.abs() > CRAWL {
            (brake, throttle) = (brake.max(throttle.abs()), 0.0);
        }
        let (mass, (push, fastest)) =
            (body.inverse_mass.recip(), engine.run(settings, throttle, [ground_speed, tread], dt));
        let is_parked = throttle == 0.0 && speed.abs() < WALKING_PACE;
        // The brakes add to what slows it anyway.
        let coasting = if throttle == 0.0 { ENGINE_BRAKING } else { 0.0 };
        let full =
            HUNDRED / settings.stopping_time * (1.0 + WHEEL_SHARE) - DRAG * speed * speed - ROLLING * 9.81;
        let slowing = coasting + brake * (full - coasting).max(0.0);
        // Each wheel gets its share by its load, except that the two of an axle get the same.
        let load = |corner: &Corner| {
            corner.state.load + corners[corner.mount.across as usize].state.load + 0.01 * mass
        };
        let (all, driven) = (
            corners.iter().map(load).sum::<f32>(),
            corners.iter().filter(|it| is_driven(it)).map(load).sum::<f32>(),
        );
        for (corner, tyre) in corners.iter().zip(tyres) {
            let is_held = *handbrake && !corner.mount.is_front;
            let rolling = tyre
                .patch
                .map_or(0.0, |it| self.bodies[it.ground].rolling_resistance.max(ROLLING) * corner.state.load);
            tyre.drive =
                if is_driven(corner) && !is_held { mass * push * load(corner) / driven } else { 0.0 };
            tyre.brake =
                mass * if is_held || is_parked { LOCKED } else { slowing } * load(corner) / all + rolling;
            (tyre.fastest, tyre.limits_drive) = (fastest, settings.traction_control);
            tyre.limits_brake = settings.abs && !is_held && speed.abs() > WALKING_PACE;
            if let Some(patch) = tyre.patch.as_mut().filter(|_| is_held && speed.abs() > WALKING_PACE) {
                patch.grip *= settings.handbrake_grip;
            }
        }
        let body = &mut self.bodies[slot];
        body.velocity /= 1.0 + DRAG * speed.abs() * dt;
    }
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f32)
}
