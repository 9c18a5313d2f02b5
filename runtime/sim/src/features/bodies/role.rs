//! Bodies that move by themselves: characters and vehicles.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, World};
use wirework_physics::{self as physics, BodyDef, BodyId};

use super::{Body, Motion};
use crate::features::animation::Limp;
use crate::features::characters::Character;
use crate::features::land::{Building, Scatter, Terrain, Water};
use crate::features::models::{ModelPart, PartRole};
use crate::features::vehicles::{FoundWheel, Vehicle};

/// What of a Character or a Vehicle its body is built for. The rest can change without building it again.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Plain,
    Character { gravity_scale: f32 },
    Vehicle { front: u8 },
}

impl Role {
    pub(super) fn of(world: &World, entity: Entity, body: &Body) -> Role {
        match (world.get::<Character>(entity), world.get::<Vehicle>(entity)) {
            _ if body.motion != Motion::Dynamic || body.trigger || world.get::<Limp>(entity).is_some() => {
                Role::Plain
            }
            (_, Some(vehicle)) => Role::Vehicle { front: vehicle.front as u8 },
            (Some(character), None) => Role::Character { gravity_scale: character.gravity_scale },
            (None, None) => Role::Plain,
        }
    }

    pub(super) fn shapes(self, def: BodyDef) -> BodyDef {
        match self {
            Role::Plain => def,
            Role::Vehicle { .. } => BodyDef { mass: def.mass.or(Some(Vehicle::MASS)), ..def },
            Role::Character { gravity_scale } => BodyDef {
                mass: def.mass.or(Some(Character::MASS)),
                gravity_scale: def.gravity_scale * gravity_scale,
                ..def
            },
        }
    }

    /// Hands the physics an entity's settings. Those that it has already change nothing.
    pub(super) fn tune(
        self,
        (world, entity): (&World, Entity),
        (physics, id): (&mut physics::World, BodyId),
        wheels: &[FoundWheel],
    ) -> Result<(), physics::Error> {
        match (self, world.get::<Character>(entity), world.get::<Vehicle>(entity)) {
            (Role::Character { .. }, Some(character), _) => physics.set_character(id, &character.settings()),
            (Role::Vehicle { .. }, _, Some(vehicle)) => {
                physics.set_vehicle(id, &vehicle.settings(wheels.iter().map(|it| it.wheel).collect()))
            }
            _ => Ok(()),
        }
    }
}

/// Gives a character, a vehicle, land, a building or a part that is a trigger a Body, if it has none.
pub(super) fn embody(world: &mut World, entity: Entity) {
    let body = match world.get::<ModelPart>(entity).map(|part| part.role) {
        _ if world.get::<Body>(entity).is_some() => return,
        _ if world.get::<Vehicle>(entity).is_some() => {
            Body { friction: Vehicle::FRICTION, ..Body::default() }
        }
        _ if world.get::<Character>(entity).is_some() => Body::default(),
        _ if world.get::<Terrain>(entity).is_some()
            || world.get::<Building>(entity).is_some()
            || world.get::<Scatter>(entity).is_some_and(|it| it.solid) =>
        {
            Body { motion: Motion::Static, ..Body::default() }
        }
        _ if world.get::<Water>(entity).is_some() => {
            Body { motion: Motion::Static, trigger: true, ..Body::default() }
        }
        Some(PartRole::Trigger) => Body { motion: Motion::Static, trigger: true, ..Body::default() },
        _ => return,
    };
    world.insert(entity, body);
}
