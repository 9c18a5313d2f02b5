//! The calls that set bodies moving.

use glam::Vec3;

use crate::body::Body;
use crate::error::{MAX_PUSH, MAX_SPEED, MAX_SPIN, WORLD_LIMIT, check, check_vector, limited};
use crate::{BodyId, Error, Filter, World};

/// An explosion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blast {
    /// Where it is.
    pub centre: Vec3,
    /// The distance at which it has faded to nothing, in metres. It fades evenly, up to each body's nearest point.
    pub radius: f32,
    /// What it gives a body at its centre, in m/s.
    pub speed: f32,
    /// A body of more kilograms than this gets only the impulse that one of this mass would.
    pub heaviest: f32,
}

impl World {
    /// Sets the velocity in m/s, and wakes the body. A kinematic body keeps it; a static one ignores it.
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) -> Result<(), Error> {
        check_vector("velocity", velocity, MAX_SPEED)?;
        self.change_velocities(id, |body| (velocity, body.angular_velocity))
    }

    /// Sets the angular velocity in rad/s, and wakes the body. Static bodies and locked axes ignore it.
    pub fn set_angular_velocity(&mut self, id: BodyId, angular_velocity: Vec3) -> Result<(), Error> {
        check_vector("angular velocity", angular_velocity, MAX_SPIN)?;
        self.change_velocities(id, |body| (body.velocity, angular_velocity))
    }

    /// Gives a body an impulse in N·s, at a point of the world or at its centre, and wakes it. Only a dynamic
    /// body is affected.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, at: Option<Vec3>) -> Result<(), Error> {
        check_vector("impulse", impulse, MAX_PUSH)?;
        check_vector("the impulse's point", at.unwrap_or_default(), WORLD_LIMIT)?;
        if !self.bodies[self.bodies.slot(id)?].is_dynamic() {
            return Ok(());
        }
        self.change_velocities(id, |body| {
            let moment = at.map_or(Vec3::ZERO, |at| (at - body.place.position).cross(impulse));
            let linear = body.velocity + impulse * body.inverse_mass;
            let angular = body.angular_velocity + body.world_inverse_inertia() * moment;
            (limited(linear, MAX_SPEED), limited(angular, MAX_SPIN))
        })
    }

    /// The same for an angular impulse in N·m·s.
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        check_vector("angular impulse", impulse, MAX_PUSH)?;
        if !self.bodies[self.bodies.slot(id)?].is_dynamic() {
            return Ok(());
        }
        self.change_velocities(id, |body| {
            (body.velocity, limited(body.angular_velocity + body.world_inverse_inertia() * impulse, MAX_SPIN))
        })
    }

    /// Has a force in newtons act on a dynamic body through the next step, at a point of the world or at its centre, and
    /// wakes it. Forces add up.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3, at: Option<Vec3>) -> Result<(), Error> {
        check_vector("force", force, MAX_PUSH)?;
        check_vector("the force's point", at.unwrap_or_default(), WORLD_LIMIT)?;
        let slot = self.bodies.slot(id)?;
        self.load(
            slot,
            force,
            at.map_or(Vec3::ZERO, |at| (at - self.bodies[slot].place.position).cross(force)),
        );
        Ok(())
    }

    /// The same for a torque in N·m.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        check_vector("torque", torque, MAX_PUSH)?;
        self.bodies.slot(id).map(|slot| self.load(slot, Vec3::ZERO, torque))
    }

    /// Throws the dynamic bodies that `filter` lets through away from a blast, and returns them in order of handle.
    pub fn explode(&mut self, blast: Blast, filter: Filter<'_>) -> Result<Vec<BodyId>, Error> {
        /// How far from a body's centre towards its nearest point it is struck. All the way would mostly spin it.
        const OFF_CENTRE: f32 = 0.3;
        let Blast { centre, radius, speed, heaviest } = blast;
        check_vector("the blast's centre", centre, WORLD_LIMIT)?;
        check("the blast's radius", radius, 1e-3..=WORLD_LIMIT)?;
        check("the blast's speed", speed, -MAX_SPEED..=MAX_SPEED)?;
        check("the blast's heaviest mass", heaviest, 0.0..=f32::INFINITY)?;
        let mut thrown = Vec::new();
        for hit in self.near(centre, radius, filter) {
            let body = &self.bodies[self.bodies.slot(hit.body)?];
            if body.is_dynamic() {
                let (way, mass) = (
                    (body.place.position - centre).normalize_or(Vec3::Y),
                    body.inverse_mass.recip().min(heaviest),
                );
                let impulse = way * (mass * speed * (1.0 - hit.distance / radius));
                let at = body
                    .place
                    .position
                    .lerp(hit.point, OFF_CENTRE)
                    .clamp(Vec3::splat(-WORLD_LIMIT), Vec3::splat(WORLD_LIMIT));
                self.apply_impulse(hit.body, limited(impulse, MAX_PUSH), Some(at))?;
                thrown.push(hit.body);
            }
        }
        Ok(thrown)
    }

    fn load(&mut self, slot: u32, force: Vec3, torque: Vec3) {
        let body = &mut self.bodies[slot];
        if body.is_dynamic() && (force, torque) != (Vec3::ZERO, Vec3::ZERO) {
            if (body.force, body.torque) == (Vec3::ZERO, Vec3::ZERO) {
                self.forced.push(slot);
            }
            // What would take it past its top speed in the shortest step is more than enough.
            let most = (MAX_SPEED * 1e5 / body.inverse_mass).min(MAX_PUSH);
            (body.force, body.torque) =
                (limited(body.force + force, most), limited(body.torque + torque, most));
            self.wake(slot);
        }
    }

    fn change_velocities(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&Body) -> (Vec3, Vec3),
    ) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        let body = &mut self.bodies[slot];
        if std::mem::take(&mut body.steered) {
            body.set_velocities(Vec3::ZERO, Vec3::ZERO);
        }
        let (linear, angular) = change(body);
        body.set_velocities(linear, angular);
        if body.is_dynamic() || !body.is_still() {
            self.wake(slot);
        }
        Ok(())
    }
}
