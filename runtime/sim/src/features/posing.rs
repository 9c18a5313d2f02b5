//! Where entities are drawn. That is where they are, but for the parts of characters and the wheels of vehicles.

use wirework_ecs::{Entity, Transform, Vec3};

use super::hierarchy::upwards;
use super::shapes::pose_of;
use super::vehicles::{Vehicle, wheel_pose};
use crate::simulation::Simulation;
use crate::stage::Stage;

impl Stage {
    pub(crate) fn drawn(&self, entity: Entity) -> Option<Transform> {
        let (place, movers) = (self.world.world_transform(entity)?, &self.bodies.movers);
        let Some((mover, figure)) = upwards(&self.world, entity)
            .take_while(|_| !movers.is_empty())
            .find_map(|it| movers.get_key_value(&it))
        else {
            return Some(place);
        };
        let outer = self.world.world_transform(*mover)?;
        Some(match self.character_view(*mover) {
            Some(view) => {
                figure.draw(place, outer.position + Vec3::Y * view.feet, self.crouches_by_clip(entity))
            }
            None => self.on_wheel(entity, place, *mover, outer).unwrap_or(place),
        })
    }

    fn on_wheel(
        &self,
        entity: Entity,
        place: Transform,
        vehicle: Entity,
        outer: Transform,
    ) -> Option<Transform> {
        let mut wheels =
            self.bodies.wheels(vehicle).iter().zip(self.bodies.physics.wheels(self.bodies.id(vehicle)?));
        let ((found, state), car) = (wheels.find(|(it, _)| it.parts.contains(&entity))?, pose_of(outer));
        let moved = wheel_pose(&found.wheel, state, car, self.world.get::<Vehicle>(vehicle)?.forward());
        let position = moved.point(place.position - car.point(found.wheel.position));
        Some(Transform { position, rotation: moved.rotation * place.rotation, ..place })
    }
}

impl Simulation {
    /// Where in the world an entity is drawn, as the last tick left it. Wheels spin and characters glide over steps only
    /// here, and not in their Transforms.
    pub fn drawn(&self, entity: Entity) -> Option<Transform> {
        self.stage.drawn(entity)
    }

    /// Adds the entities that may be drawn in a new place though no Transform has changed.
    pub fn posed(&self, entities: &mut Vec<Entity>) {
        let mut next = entities.len();
        entities.extend(self.stage.bodies.movers.keys());
        while let Some(&parent) = entities.get(next) {
            entities.extend_from_slice(self.stage.world.children(parent));
            next += 1;
        }
    }
}
