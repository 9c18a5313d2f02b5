//! Walks each character that is on a trip: along its route, and round the others.

use glam::Vec3Swizzles;
use wirework_ecs::{Entity, Vec2, Vec3};
use wirework_graph::Machine;
use wirework_navigation::{Crowd, Member};
use wirework_physics::{BodyId, MAX_SPEED, Shape, Stride};

use super::trip::{Progress, Trip};
use super::{ASTRAY, Build};
use crate::features::characters::Character;
use crate::features::{bodies, sort_by_key};
use crate::simulation::DT;
use crate::stage::Stage;

/// No more routes are begun in a tick once they have taken this much work. The others wait, the oldest route first.
const WORK: u32 = 500;

/// A character that has a body.
struct Standing {
    entity: Entity,
    id: BodyId,
    is_grounded: bool,
    is_crouched: bool,
}

pub(crate) fn steer(stage: &mut Stage, machine: &mut Machine) {
    if machine.pace() == 0.0 || stage.play.trips.0.is_empty() {
        return;
    }
    bodies::sync(stage);
    let mut trips = std::mem::take(&mut stage.play.trips.0);
    trips.retain_mut(|trip| std::mem::take(&mut trip.is_wanted));
    let (standing, members): (Vec<Standing>, Vec<Member>) =
        stage.bodies.movers.keys().filter_map(|&entity| stage.standing(entity)).unzip();
    let (crowd, number_of) =
        (Crowd::new(members), |entity| standing.binary_search_by_key(&entity, |it| it.entity).ok());
    let numbers: Vec<Option<usize>> = trips.iter().map(|trip| number_of(trip.walker)).collect();

    let is_due = |&(place, number): &(usize, usize)| {
        (standing[number].is_grounded || trips[place].planned == 0)
            && trips[place].is_due(stage.play.tick, crowd.member(number).feet)
    };
    let mut due: Vec<(usize, usize)> =
        numbers.iter().enumerate().filter_map(|(place, it)| Some((place, (*it)?))).filter(is_due).collect();
    sort_by_key(&mut due, |it| trips[it.0].planned);
    let mut work = 0;
    for (place, number) in due {
        if work < WORK {
            work += stage.plan(&mut trips[place], crowd.member(number).feet);
        }
    }
    for (trip, number) in trips.iter_mut().zip(numbers).filter_map(|(trip, number)| Some((trip, number?))) {
        let sought = number_of(trip.errand.sought);
        let dodge = |wish, metres| crowd.steer(number, wish, metres, sought);
        stage.stride(trip, (&standing[number], &crowd.member(number)), &dodge, DT * machine.pace());
    }
    stage.play.trips.0 = trips;
}

impl Stage {
    fn standing(&self, entity: Entity) -> Option<(Standing, Member)> {
        let id = self.bodies.id(entity)?;
        let (body, view) = self.bodies.physics.body(id).zip(self.bodies.physics.character(id))?;
        let Shape::Capsule { radius, .. } = *body.shape() else { return None };
        let (height, velocity) = (view.heights[1], view.own_velocity.xz());
        Some((
            Standing {
                entity,
                id,
                is_grounded: view.ground.is_some(),
                is_crouched: height < view.heights[0],
            },
            Member { feet: body.centre_of_mass() - Vec3::Y * (height / 2.0), velocity, radius, height },
        ))
    }

    /// Returns the work that it took.
    fn plan(&mut self, trip: &mut Trip, feet: Vec3) -> u32 {
        let route =
            self.setting().build(trip.walker).and_then(|build| self.route(build, feet, trip.errand.goal));
        let work = route.as_ref().map_or(1, |it| it.work);
        trip.take_route(route, self.play.tick, feet);
        work
    }

    pub(super) fn route(&mut self, build: Build, from: Vec3, to: Vec3) -> Option<wirework_navigation::Route> {
        self.bodies.ask_map(build, |map| map.locate(from, ASTRAY).map(|from| map.route(from, to)))
    }

    fn stride(
        &mut self,
        trip: &mut Trip,
        (it, own): (&Standing, &Member),
        dodge: &dyn Fn(Vec2, f32) -> Vec2,
        dt: f32,
    ) {
        let Some(character) = self.world.get::<Character>(it.entity) else { return };
        let stoop = if it.is_crouched { character.crouch_speed } else { 1.0 };
        let (speed, braking) =
            ((character.speed * trip.errand.pace * stoop).clamp(0.0, MAX_SPEED), character.braking.max(1.0));
        // It turns as much before a corner as it would otherwise overshoot.
        trip.advance(own, (speed * speed / (2.0 * braking)).clamp(0.3 * own.radius, own.radius) + speed * dt);
        let (way, metres) = trip.heading(own);
        let wish = way * speed.min((2.0 * braking * metres).sqrt()).min(metres / dt);
        let mut velocity = if wish == Vec2::ZERO { wish } else { dodge(wish, metres) };
        if velocity.distance_squared(wish) > 0.04 * wish.length_squared() || trip.is_backing_off() {
            velocity = self.kept_on_mesh(it.entity, own, velocity, wish);
        }
        trip.note_headway(own, wish, dt);
        let watched = if trip.progress == Progress::Going { trip.errand.facing } else { trip.errand.sought };
        let facing = match self.world.world_transform(watched) {
            Some(other) => other.position - own.feet,
            None => (wish + velocity).extend(0.0).xzy(),
        };
        // Both are finite, and the speed is within the limit.
        _ = self.bodies.physics.walk(it.id, Stride { velocity: velocity.extend(0.0).xzy(), facing });
    }

    /// Making way must not take it over a ledge.
    fn kept_on_mesh(&mut self, walker: Entity, own: &Member, velocity: Vec2, wish: Vec2) -> Vec2 {
        /// In seconds.
        const AHEAD: f32 = 0.15;
        let Some(build) = self.setting().build(walker) else { return velocity };
        let kept = self.bodies.ask_map(build, |map| {
            let (from, to) = (map.locate(own.feet, own.radius)?, own.feet.xz() + velocity * AHEAD);
            let stopped = map.stride(from, to);
            // The mesh's edges run along X and Z, so this slides along them.
            let along = map.stride(stopped, stopped.point.xz().with_x(to.x));
            Some((map.stride(along, along.point.xz().with_y(to.y)).point - own.feet).xz() / AHEAD)
        });
        kept.unwrap_or(wish).clamp_length_max(wish.length())
    }
}
