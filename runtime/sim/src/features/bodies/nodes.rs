//! The nodes that push bodies and cast rays. Each sees what graphs have changed earlier in the tick.

use wirework_ecs::{Entity, Vec3};
use wirework_graph::{Host, Library, Optional, Refusal, nodes};
use wirework_physics::{BodyId, BodyView, Motion};

use super::link::entity_of;
use super::sync;
use crate::stage::Stage;

impl Stage {
    fn body(&mut self, entity: Entity) -> Result<(BodyId, BodyView<'_>), Refusal> {
        sync(self);
        self.bodies
            .id(entity)
            .and_then(|id| Some((id, self.bodies.physics.body(id)?)))
            .ok_or_else(|| self.lacks(entity, "Body"))
    }

    fn dynamic_body(&mut self, entity: Entity) -> Result<BodyId, Refusal> {
        match self.body(entity)? {
            (id, body) if body.motion() == Motion::Dynamic => Ok(id),
            _ => Err(Refusal(format!(
                "`{}` is not dynamic; move it by setting its Transform",
                self.name_of(entity)
            ))),
        }
    }
}

pub(super) fn install(library: &mut Library<Stage>) {
    nodes! { library, "Physics", call;
        /// Gives a body a push, in kilogram metres a second. A push `at` a point off its middle also spins it.
        /// Only a dynamic body gives way.
        #[also = "push add_force apply_force kick"]
        Step apply_impulse(entity: Entity, impulse: Vec3; at: Optional<Vec3>) {
            let id = call.host.body(entity)?.0;
            call.host.bodies.physics.apply_impulse(id, impulse, at.0)?;
        }
        /// Sets how fast a dynamic body moves, in metres a second.
        Step set_velocity(entity: Entity, velocity: Vec3) {
            let id = call.host.dynamic_body(entity)?;
            call.host.bodies.physics.set_velocity(id, velocity)?;
        }
        /// Sets how fast a dynamic body turns about each of the world's axes, in degrees a second.
        Step set_spin(entity: Entity, spin: Vec3) {
            let id = call.host.dynamic_body(entity)?;
            call.host.bodies.physics.set_angular_velocity(id, spin.map(f32::to_radians))?;
        }
        /// How fast a body moves, in metres a second.
        Pure velocity_of(entity: Entity) -> Vec3 { call.host.body(entity)?.1.velocity() }
        /// How fast a body turns about each of the world's axes, in degrees a second.
        Pure spin_of(entity: Entity) -> Vec3 { call.host.body(entity)?.1.angular_velocity().map(f32::to_degrees) }
        /// A dynamic body's mass in kilograms; 0 for any other.
        Pure mass_of(entity: Entity) -> f32 {
            let body = call.host.body(entity)?.1;
            if body.motion() == Motion::Dynamic { body.mass() } else { 0.0 }
        }
        /// Whether a body has come to rest, and costs nothing until something disturbs it.
        Pure is_asleep(entity: Entity) -> bool { call.host.body(entity)?.1.is_asleep() }
        /// The first solid body along a line, passing through triggers and `ignore`. With no hit, `point` and
        /// `distance` are those of the line's end.
        #[also = "trace line_trace"]
        Pure raycast(; from: Vec3, direction: Vec3, distance: f32 = 100.0, ignore: Entity = Entity::NONE)
            => (hit: bool, entity: Entity, point: Vec3, normal: Vec3, distance: f32)
        {
            sync(call.host);
            let direction = direction.try_normalize().ok_or_else(|| Refusal("the input `direction` has no length".to_owned()))?;
            match call.host.bodies.physics.cast_ray(from, direction, distance, |user| entity_of(user) != ignore) {
                Some(hit) => (true, entity_of(hit.user), hit.point, hit.normal, hit.distance),
                None => (false, Entity::NONE, from + direction * distance, Vec3::ZERO, distance),
            }
        }
    }
}
