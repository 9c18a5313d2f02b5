//! Finds the ground under each wheel.
//!
//! A wheel is swept down as a ball of its radius, from where it will be when the step ends. So it bridges gaps and rolls over
//! edges, and is drawn on the ground at any speed.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3};

use super::def::MAX_WHEELS;
use super::{Vehicle, WHEEL_SHARE, Wheel, axes, tyre};
use crate::World;
use crate::query::{Feeler, Found, Underlay};
use crate::solver::{Patch, Spring, Tyre, turned};
use crate::tree::Bounds;

/// The cosine of the steepest ground, against the vehicle's own floor, that a wheel stands on.
const STEEPEST: f32 = 0.35;
/// The dampers, as a share of what would stop all bouncing.
const DAMPING_RATIO: f32 = 0.55;

impl World {
    pub(super) fn sweep_wheels(&mut self, slot: u32, vehicle: &mut Vehicle, tyres: &mut Vec<Tyre>, dt: f32) {
        let mut underlay = std::mem::take(&mut self.scratch.underlay);
        let (body, first, feeler) = (&self.bodies[slot], tyres.len(), Feeler { world: self, slot });
        let (mass, is_moving) = (body.inverse_mass.recip(), body.rest_time == 0.0);
        let weight = mass * (self.settings.gravity.length() * body.gravity_scale.abs());
        // Forces keep their direction through the step, so they are given that of its middle.
        let [right, up, forward] =
            axes(turned(body.place.rotation, body.angular_velocity * (dt / 2.0)), vehicle.settings.forward);
        let (turn, wheelbase, rear) = (vehicle.turn_wheel(dt), vehicle.wheelbase(), vehicle.axles()[0]);
        let Vehicle { settings, corners, is_lost, .. } = vehicle;
        let (room, pulse, count) = (settings.travel / 2.0, TAU * settings.firmness, corners.len() as f32);
        // Each wheel's place at rest, and how far that will go over its ground.
        let (mut paths, mut region) = ([(Vec3::ZERO, Vec3::ZERO); MAX_WHEELS], Bounds::EMPTY);
        for ((corner, wheel), path) in corners.iter().zip(&settings.wheels).zip(&mut paths) {
            let place = corner.mount.place;
            let middle = body.place.position + right * place.x + up * place.y + forward * place.z;
            let floor = corner
                .ground
                .and_then(|ground| self.body(ground))
                .map_or(Vec3::ZERO, |it| it.velocity_at(middle));
            *path = (middle, (body.velocity - floor) * dt);
            let lowest = Bounds::around(path.0 + path.1 - up * room, Vec3::splat(wheel.radius));
            region = region.union(lowest.swept(up * (room + height(wheel, room))));
        }
        underlay.gather(feeler, region);
        for ((corner, wheel), (middle, lead)) in corners.iter_mut().zip(&settings.wheels).zip(paths) {
            let (place, sprung) = (corner.mount.place, mass * corner.mount.share);
            // Each front wheel points round the same centre.
            let way = Vec2::new(wheelbase + turn * place.x, turn * (place.z - rear)).normalize_or(Vec2::X);
            let way = if corner.mount.is_front { way } else { Vec2::X };
            corner.state.steering = if way.y == 0.0 { 0.0 } else { libm::atan2f(way.y, way.x) };
            let (heading, axle) = (forward * way.x - right * way.y, right * way.x + forward * way.y);
            let ground = sweep((feeler, &mut underlay), wheel, middle + lead, [axle, up], room);
            corner.ground = ground.map(|(found, ..)| self.bodies.id(found.slot));
            let (best_slip, grip) = tyre::traits(corner.mount.is_front);
            let patch = ground.map(|(found, normal, raised)| {
                let raised = raised + lead.dot(normal) / normal.dot(up);
                let (under, ahead) =
                    (&self.bodies[found.slot], heading.reject_from_normalized(normal).normalize_or(heading));
                let point = middle + up * raised.min(room) - normal * wheel.radius;
                let speed = (body.velocity_at(point - body.place.position)
                    - under.velocity_at(point - under.place.position))
                .dot(ahead);
                if *is_lost {
                    corner.state.speed = speed;
                }
                // Tyres pull from higher up than the road, or any grip worth having would roll it over.
                let below = up * (body.place.position - point).dot(up);
                let lifts = [
                    Vec3::ZERO,
                    below * (0.25 + 0.4 * settings.flatness),
                    below * (0.3 + 0.55 * settings.flatness),
                ];
                Patch {
                    ground: found.slot,
                    point,
                    directions: Mat3::from_cols(normal, ahead, ahead.cross(normal)),
                    lifts,
                    slant: normal.dot(up).recip(),
                    raised,
                    speed,
                    grip: tyre::grip_on(under.friction) * grip * settings.grip,
                    best_slip,
                }
            });
            let spring = Spring {
                preload: weight * corner.mount.share,
                stiffness: sprung * pulse * pulse,
                damping: sprung * 2.0 * DAMPING_RATIO * pulse,
                anti_roll: sprung * pulse * pulse * 0.5 * settings.flatness,
                across: corner.mount.across as usize,
                room,
            };
            tyres.push(Tyre::new(corner, patch, spring, mass * WHEEL_SHARE / count, wheel.radius));
        }
        (*is_lost, self.scratch.underlay) = (false, underlay);
        let loose = tyres[first..].iter().filter_map(|tyre| tyre.patch).map(|patch| patch.ground);
        self.scratch
            .islands
            .queue
            .extend(loose.filter(|&ground| is_moving && self.bodies[ground].is_dynamic()));
    }
}

/// How far above its place at rest a wheel's sweep starts: above its stop, to tell how far past that it is.
fn height(wheel: &Wheel, room: f32) -> f32 {
    room + wheel.radius / 2.0
}

/// What a wheel whose place at rest is `middle` stands on, the normal that it is pushed along, and how far that raises it.
fn sweep(
    (feeler, underlay): (Feeler<'_>, &mut Underlay),
    wheel: &Wheel,
    middle: Vec3,
    [axle, up]: [Vec3; 2],
    room: f32,
) -> Option<(Found, Vec3, f32)> {
    /// The cosine of the angle up to which an edge passes for a slope.
    const GENTLE: f32 = 0.97;
    let height = height(wheel, room);
    let (origin, reach) = (middle + up * height, height + room);
    let found = underlay.ball(feeler, wheel.radius, origin, -up, reach)?;
    let slope = found.normal.dot(up);
    if slope > STEEPEST && found.normal.dot(axle).abs() * wheel.radius <= wheel.width / 2.0 {
        // The edge of a kerb lifts a wheel. To push it back too would stop a fast vehicle dead.
        let top = (slope < GENTLE)
            .then(|| feeler.surface(&found, up).filter(|top| top.dot(up) > STEEPEST).unwrap_or(up));
        return Some((found, top.unwrap_or(found.normal), height - found.distance));
    }
    // The ball has met a wall, or something beside the tread.
    let found =
        feeler.ray(origin, -up, reach + wheel.radius).filter(|found| found.normal.dot(up) > STEEPEST)?;
    Some((found, found.normal, height + wheel.radius - found.distance))
}
