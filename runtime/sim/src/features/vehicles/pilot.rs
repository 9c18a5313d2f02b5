//! Steering and braking for a route.

use wirework_ecs::{Vec2, Vec3};
use wirework_physics::{self as physics, BodyId, BodyView, Filter, Motion, Pedals, Pose, VehicleView};

use super::Vehicle;
use super::vehicle::KMH;

/// What a tyre of grip 1 is trusted with on a road, in m/s²: in a corner, and under braking.
const CORNERING: f32 = 9.5;
const BRAKING: f32 = 7.0;
/// It steers for the point of its route that is this many metres ahead, and this many seconds more.
const LOOK_AHEAD: (f32, f32) = (4.0, 0.45);
/// After this many seconds of getting nowhere, it tries the other way.
const PATIENCE: f32 = 0.7;
/// In m/s: the least that it slows to for a turn.
const CREEP: f32 = 3.5;
/// How many points of a route it considers.
pub(super) const MOST_POINTS: usize = 16;

pub(super) struct Pilot<'a> {
    pub physics: &'a physics::World,
    pub id: BodyId,
    pub vehicle: &'a Vehicle,
    /// Where it set out from, the point that it is making for, and those after that. It stops at the last.
    pub route: &'a [Vec3],
    /// The share of the vehicle's speed and grip that it uses.
    pub effort: f32,
    /// How near to a point is near enough, in metres.
    pub within: f32,
}

fn level(vector: Vec3) -> Vec2 {
    Vec2::new(vector.x, vector.z)
}

impl Pilot<'_> {
    /// What to do in this tick, or `None` once it has got to its point.
    pub(super) fn pedals(&self) -> Option<Pedals> {
        let (body, view) = self.physics.body(self.id).zip(self.physics.vehicle(self.id))?;
        let (here, forward) = (level(body.pose().position), body.pose().rotation * self.vehicle.forward());
        if self.has_arrived(here, view.speed) {
            return None;
        }
        let (heading, speed) = (level(forward).normalize_or(Vec2::NEG_Y), view.speed.max(0.0));
        let aim = self.aim(here, LOOK_AHEAD.0 + LOOK_AHEAD.1 * speed);
        let reach = 4.0 + 1.2 * speed;
        let (way, ahead) =
            (self.round(body, aim - here, reach), self.first_met(body, forward, reach, 1.0, false));
        // To the right, in radians.
        let angle = libm::atan2f(heading.perp_dot(way), heading.dot(way));
        if is_backing_up(view, angle, ahead.is_some_and(|(_, room)| room < 2.0)) {
            return Some(Pedals { throttle: -0.7, steering: -angle.clamp(-1.0, 1.0), ..Pedals::default() });
        }
        let curvature = 2.0 * libm::sinf(angle.clamp(-1.5, 1.5)) / way.length().max(1.0);
        // Tyres slip, so it steers more for whatever turn it is not getting.
        let missed = curvature + body.angular_velocity().y / speed.max(CREEP);
        let steering = self.physics.steering_for(self.id, curvature + 0.7 * missed)?.clamp(-1.0, 1.0);
        let for_turn = (1.2 * self.cornering() / curvature.abs().max(1e-6)).sqrt().max(CREEP);
        let behind = ahead.filter(|(other, _)| other.motion() == Motion::Dynamic);
        let for_traffic = behind.map_or(f32::MAX, |(other, room)| {
            other.velocity().dot(forward).max(0.0) + CREEP + (2.0 * self.braking() * room).sqrt()
        });
        let spare = self.fastest(here).min(for_turn).min(for_traffic) - view.speed;
        Some(Pedals {
            throttle: (0.6 * spare).clamp(0.0, 1.0),
            steering,
            brake: (-0.5 * spare).clamp(0.0, 1.0),
            handbrake: false,
        })
    }

    fn cornering(&self) -> f32 {
        (CORNERING * self.vehicle.grip * self.effort * self.effort).max(0.01)
    }

    fn braking(&self) -> f32 {
        (BRAKING * self.vehicle.grip).min(0.8 * 100.0 / KMH / self.vehicle.stopping_time).max(0.01)
    }

    fn has_arrived(&self, here: Vec2, speed: f32) -> bool {
        let [from, point] = [0, 1].map(|index| level(self.route[index]));
        let distance = here.distance(point);
        match self.route.get(2) {
            // Going back for one that it has just missed would be worse.
            Some(&next) => {
                distance <= self.within
                    || distance < 3.0 * self.within && (here - point).dot(level(next) - from) > 0.0
            }
            None => distance <= self.within && speed.abs() < 1.0,
        }
    }

    /// The point of the route that is some metres on.
    fn aim(&self, mut from: Vec2, mut metres: f32) -> Vec2 {
        for point in self.route[1..].iter().copied().map(level) {
            if from.distance(point) > metres {
                return from.move_towards(point, metres);
            }
            (metres, from) = (metres - from.distance(point), point);
        }
        from
    }

    /// The speed from which it can still brake for each corner, and for the end.
    fn fastest(&self, here: Vec2) -> f32 {
        let (mut fastest, mut distance) =
            (self.vehicle.top_speed / KMH * self.effort, here.distance(level(self.route[1])));
        for index in 1..self.route.len() {
            let [before, point] = [index - 1, index].map(|it| level(self.route[it]));
            let next = self.route.get(index + 1).copied().map(level);
            let squared = next.map_or(0.0, |next| self.cornering() * self.radius([before, point, next]));
            let room = distance - if next.is_some() { self.within } else { self.within / 2.0 };
            fastest = fastest.min((squared + 2.0 * self.braking() * room.max(0.0)).sqrt());
            distance += next.map_or(0.0, |next| next.distance(point));
        }
        fastest
    }

    /// That of the circle through three points, or less if that would be far off the lines between them.
    fn radius(&self, [before, point, next]: [Vec2; 3]) -> f32 {
        let [inward, onward] = [point - before, next - point].map(Vec2::normalize_or_zero);
        let half_cosine = ((1.0 + inward.dot(onward)) / 2.0).max(0.0).sqrt();
        let through = before.distance(next) / (2.0 * inward.perp_dot(onward).abs()).max(1e-4);
        through
            .min(0.8 * self.within * half_cosine / (1.0 - half_cosine).max(1e-4))
            .max(CREEP * CREEP / self.cornering())
    }

    /// What it would run into along a direction if it were some times as wide, other than the road, and how soon in metres.
    fn first_met(
        &self,
        body: BodyView<'_>,
        direction: Vec3,
        reach: f32,
        times: f32,
        is_loose: bool,
    ) -> Option<(BodyView<'_>, f32)> {
        let accepts = |other: BodyView<'_>| {
            other.id() != self.id
                && (!is_loose || other.motion() == Motion::Dynamic)
                && !self.physics.pass_through(self.id, other.id())
        };
        let ([low, high], across) = (body.shape().corners(), self.vehicle.forward().cross(Vec3::Y).abs());
        let probe = physics::Shape::Box {
            half_extents: (high - low) / 2.0 * (Vec3::new(1.0, 0.3, 1.0) + across * (times - 1.0)),
        };
        let from = body.pose().place(Pose::at((low + high) / 2.0));
        let hit = self.physics.cast_shape(&probe, from, direction, reach, Filter::only(&accepts)).ok()??;
        Some((self.physics.body(hit.body).filter(|_| hit.normal.y < 0.5)?, hit.distance))
    }

    /// The way to its aim, turned aside to get round something loose that it is catching up with.
    fn round(&self, body: BodyView<'_>, way: Vec2, reach: f32) -> Vec2 {
        /// In its own widths: the lane that it keeps clear, and how far from the middle of something it passes.
        const LANE: f32 = 1.8;
        const BERTH: f32 = 1.6;
        let direction = Vec3::new(way.x, 0.0, way.y).reject_from_normalized(body.pose().rotation * Vec3::Y);
        let is_slower =
            |(it, _): &(BodyView<'_>, f32)| (body.velocity() - it.velocity()).dot(direction) > 0.0;
        let Some((other, _)) = self.first_met(body, direction, reach, LANE, true).filter(is_slower) else {
            return way;
        };
        let ([low, high], offset) =
            (body.shape().corners(), level(other.centre_of_mass() - body.pose().position));
        let right = way.normalize_or_zero().perp();
        let aside = (BERTH * level(high - low).min_element() - offset.dot(right).abs())
            .max(0.0)
            .copysign(offset.dot(right));
        way - right * aside
    }
}

/// It backs up when it is stuck, until it faces its way and has room, or is stuck again.
fn is_backing_up(view: VehicleView, angle: f32, is_blocked: bool) -> bool {
    if view.gear < 0 {
        view.stuck < PATIENCE && (is_blocked || angle.abs() > 0.6)
    } else {
        view.stuck > PATIENCE
    }
}
