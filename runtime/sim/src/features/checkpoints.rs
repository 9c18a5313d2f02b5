//! Checkpoints, and going back to them.

use wirework_ecs::{ComponentId, Entity, Quat, Transform, Type, Value, Vec3, component};
use wirework_graph::{Call, Environment, EventId, Optional, Recipient, Refusal, nodes};

use super::hierarchy::upwards;
use crate::engine::{Engine, add_news};
use crate::stage::Stage;

component! {
    /// Where `respawn` puts an entity, in place of where it began. `set_checkpoint` gives it one.
    pub struct Checkpoint {
        /// A point of the world.
        position: Vec3 = Vec3::ZERO,
        /// How it is turned there.
        rotation: Quat = Quat::IDENTITY,
    }
}

pub(crate) fn declare_respawned(environment: &mut Environment) -> EventId {
    let description = "An entity has been put back by `respawn`. It and the level hear this.";
    add_news(environment, "respawned", description, &[("who", Type::Entity)])
}

impl Stage {
    /// The position and rotation that its level or prefab gives an entity, which are relative to its parent.
    fn first_pose(&self, entity: Entity) -> Option<(Vec3, Quat)> {
        let Stage { game, play, world, .. } = self;
        let prefabs = upwards(world, entity).filter_map(|above| play.origins.rooted_at(above));
        let prefabs = prefabs.map(|built| (built, built.among(&game.prefabs)));
        let part = prefabs.chain([(&*play.origins.level, play.origins.level.among(&game.levels))]).find_map(
            |(built, blueprint)| {
                let (path, _) = built.parts.iter().find(|(_, other)| *other == entity)?;
                blueprint?.1.parts.iter().find(|part| part.path == *path)
            },
        )?;
        Some(match part.components.get(&ComponentId::TRANSFORM).map(Vec::as_slice) {
            Some([Value::Vec3(position), Value::Rotation(rotation), ..]) => (*position, *rotation),
            _ => (Vec3::ZERO, Quat::IDENTITY),
        })
    }
}

fn respawn(call: &mut Call<'_, Stage>, entity: Entity) -> Result<(), Refusal> {
    call.spend(call.host.play.origins.level.parts.len())?;
    let stage = &mut *call.host;
    let (own, _) = stage.frames(entity)?;
    stage.forget_limpness(entity);
    let checkpoint = stage.world.get::<Checkpoint>(entity).map(|it| (it.position, it.rotation));
    match checkpoint.or_else(|| stage.play.origins.rooted_at(entity)?.placed) {
        Some((position, rotation)) => stage.put(entity, Some(position), Some(rotation))?,
        None => {
            let (position, rotation) = stage.first_pose(entity).unwrap_or((own.position, own.rotation));
            stage.set_transform(entity, Transform { position, rotation, ..own })?;
        }
    }
    stage.bodies.drop_body(entity)?;
    call.machine.send(stage.game.wires.respawned, Recipient::Entity(entity), vec![Value::Entity(entity)])
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Checkpoint>();
    let library = &mut engine.nodes;
    nodes! { library, "Saving", call;
        /// Sets where `respawn` will put an entity: where it is now, or `at` a point of the world. A saved game keeps it.
        #[also = "spawn_point respawn_point player_start"]
        #[example = "set_checkpoint(find_player(), at: position_of(self))"]
        Step set_checkpoint(entity: Entity; at: Optional<Vec3>, rotation: Optional<Quat>) {
            let now = call.host.placement(entity)?;
            let checkpoint = Checkpoint { position: at.0.unwrap_or(now.position), rotation: rotation.0.unwrap_or(now.rotation) };
            call.host.world.insert(entity, checkpoint);
        }
        /// Puts an entity at its checkpoint, or else where it began, and brings it to rest. It then hears `respawned`, on
        /// which `health` fills up.
        #[also = "revive restart_player reset_position"]
        #[example = "respawn(find_player())"]
        Step respawn(entity: Entity) { respawn(call, entity)? }
    }
}
