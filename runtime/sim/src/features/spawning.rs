//! Levels and prefabs as they are kept, and turning them into entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::{ComponentId, Entity, Quat, Transform, Value, Vec3, World};
use wirework_graph::{Machine, Optional, Refusal, nodes};

use super::asset;
use crate::engine::Engine;

/// How many entities a game may have.
const MAX_ENTITIES: usize = 1_000_000;
/// How many prefabs graphs may spawn in one tick.
const MAX_SPAWNS: u32 = 20_000;
/// How many of them in a row may be at one point. Bodies in one place all touch one another, so a loop that
/// never ends has to be stopped long before the limit above.
const MAX_SPAWNS_IN_ONE_PLACE: u32 = 500;

asset! {
    /// A file in `prefabs`.
    PrefabPath = "prefab"
}

/// A level or a prefab, with the prefabs placed in it written out. A prefab's root is its first part.
#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    pub parts: Vec<Part>,
    /// A level's own graphs.
    pub graphs: Vec<Attachment>,
    pub gravity: Vec3,
}

/// One entity of a [`Blueprint`]. Entities in its values are [`stand_in`]s for other parts.
#[derive(Clone, Default)]
pub(crate) struct Part {
    pub parent: Option<usize>,
    pub components: BTreeMap<ComponentId, Vec<Value>>,
    pub graphs: Vec<Attachment>,
}

/// A graph, and values for some of its parameters.
#[derive(Clone)]
pub(crate) struct Attachment {
    pub program: usize,
    pub given: Vec<(usize, Value)>,
}

/// What this tick has spawned.
#[derive(Clone, Default)]
pub(crate) struct SpawnCount {
    total: u32,
    last_place: Vec3,
    in_a_row: u32,
}

/// How a blueprint refers to its part at `index`.
pub(crate) fn stand_in(index: usize) -> Entity {
    Entity::new(index as u32, 1)
}

/// `value` with each stand-in replaced by its entry in `entities`.
pub(crate) fn resolved(value: &Value, entities: &[Entity]) -> Value {
    match value {
        Value::Entity(entity) if *entity != Entity::NONE => Value::Entity(entities[entity.index() as usize]),
        Value::List(items) => {
            Value::List(Arc::new(items.iter().map(|item| resolved(item, entities)).collect()))
        }
        _ => value.clone(),
    }
}

pub(crate) fn attach(
    graphs: &[Attachment],
    owner: Entity,
    entities: &[Entity],
    machine: &mut Machine,
) -> Result<(), Refusal> {
    for Attachment { program, given } in graphs {
        let given: Vec<(usize, Value)> =
            given.iter().map(|(index, value)| (*index, resolved(value, entities))).collect();
        machine.attach(*program, owner, &given)?;
    }
    Ok(())
}

impl Blueprint {
    /// Makes the entities, one for each part, without their graphs.
    pub(crate) fn place(&self, world: &mut World) -> Result<Vec<Entity>, Refusal> {
        if world.len() + self.parts.len() > MAX_ENTITIES {
            return Err(Refusal(format!("the game has reached its limit of {MAX_ENTITIES} entities")));
        }
        let entities: Vec<Entity> = self.parts.iter().map(|_| world.spawn((Transform::IDENTITY,))).collect();
        for (part, &entity) in self.parts.iter().zip(&entities) {
            for (&component, values) in &part.components {
                let values: Vec<Value> = values.iter().map(|value| resolved(value, &entities)).collect();
                world.insert_values(entity, component, &values)?;
            }
            if let Some(parent) = part.parent {
                world.set_parent(entity, Some(entities[parent]))?;
            }
        }
        Ok(entities)
    }

    /// Makes the entities, and attaches a level's graphs and then theirs.
    pub(crate) fn build(&self, world: &mut World, machine: &mut Machine) -> Result<Vec<Entity>, Refusal> {
        let entities = self.place(world)?;
        attach(&self.graphs, Entity::NONE, &entities, machine)?;
        for (part, &entity) in self.parts.iter().zip(&entities) {
            attach(&part.graphs, entity, &entities, machine)?;
        }
        Ok(entities)
    }
}

impl SpawnCount {
    fn add(&mut self, place: Vec3) -> Result<(), Refusal> {
        self.total += 1;
        self.in_a_row =
            if std::mem::replace(&mut self.last_place, place) == place { self.in_a_row + 1 } else { 1 };
        let (limit, what) = match self {
            SpawnCount { total, .. } if *total > MAX_SPAWNS => (MAX_SPAWNS, "things"),
            SpawnCount { in_a_row, .. } if *in_a_row > MAX_SPAWNS_IN_ONE_PLACE => {
                (MAX_SPAWNS_IN_ONE_PLACE, "things at one point")
            }
            _ => return Ok(()),
        };
        Err(Refusal(format!(
            "graphs have spawned {limit} {what} in one tick; is this in a loop that never ends?"
        )))
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// Puts a copy of a prefab in the game at once. Its graphs start after the steps that are already queued.
        #[also = "create instantiate clone"]
        Step spawn(prefab: PrefabPath; at: Vec3, rotation: Optional<Quat>) -> Entity {
            let stage = &mut *call.host;
            stage.spawned.add(at)?;
            let blueprint = stage.game.prefabs.get(&prefab.0).ok_or_else(|| Refusal("no prefab has been chosen".to_owned()))?;
            let root = blueprint.build(&mut stage.world, call.machine)?[0];
            if let Some(transform) = stage.world.get_mut::<Transform>(root) {
                (transform.position, transform.rotation) = (at, rotation.0.unwrap_or(transform.rotation));
            }
            root
        }
    }
}
