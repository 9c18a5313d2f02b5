//! Levels and prefabs as they are kept, and turning them into entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{ComponentId, Entity, Quat, Registry, Text, Transform, Value, Vec3, World};
use wirework_graph::{Machine, Optional, Refusal, nodes};

use super::asset;
use super::hierarchy::check_parent;
use super::origins::Built;
use crate::engine::Engine;
use crate::stage::Stage;

/// How many entities a game may have.
pub(crate) const MAX_ENTITIES: usize = 1_000_000;
/// How many prefabs graphs may spawn in one tick.
const MAX_SPAWNS: u32 = 20_000;
/// How many of them in a row may be at one point. Bodies in one place all touch one another, so a loop that
/// never ends has to be stopped long before the limit above.
const MAX_SPAWNS_IN_ONE_PLACE: u32 = 500;

asset! {
    /// A file in `prefabs`.
    PrefabPath = "prefab"
}

/// A level or a prefab, with the prefabs placed in it written out.
#[derive(Clone, Default)]
pub struct Blueprint {
    /// The file's own entities in its order, and then the children of its copies. A prefab's root is first.
    pub parts: Vec<Part>,
    /// A level's own graphs.
    pub graphs: Vec<Attachment>,
    /// A level's gravity, in m/s².
    pub gravity: Vec3,
    /// Whether it holds all that its file and its prefabs say. What has an error is left out.
    pub whole: bool,
    /// Where in a level's text the tables of each of its own entities start, and then the end of the text. It is
    /// empty unless each has a stretch of the file to itself.
    pub starts: Vec<usize>,
}

impl Blueprint {
    /// What its entities are called. A pack has no keys, so they come from the paths.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|it| it.path.rsplit('/').next())
    }
}

/// One entity of a [`Blueprint`]. An entity in its values is the part at that entity's index.
#[derive(Clone, Default)]
pub struct Part {
    /// Its key in the file; or for a child of a copy, the copy's key and then its keys under `children`.
    pub keys: Vec<Text>,
    /// Those keys with `/` between, by which the file refers to it.
    pub path: Text,
    /// What it is a copy of.
    pub copied: Option<Copied>,
    /// The part that it is a child of.
    pub parent: Option<usize>,
    /// A value for each field of each component. `Transform` is absent where no file gives it.
    pub components: BTreeMap<ComponentId, Vec<Value>>,
    /// The formula of each derived field, by its component and its place there, without the `=`. Such a field's value
    /// is what the formula gives at time 0; or its default, if the game has errors or only play can tell.
    pub formulas: BTreeMap<(ComponentId, usize), Text>,
    /// Its graphs, those from its prefab first.
    pub graphs: Vec<Attachment>,
}

/// Where a [`Part`] of a placed prefab comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copied {
    /// The prefab, by its place in [`Draft::prefabs`](crate::Draft::prefabs).
    pub prefab: usize,
    /// Which of the prefab's parts this is.
    pub part: usize,
    /// The part that places the prefab.
    pub root: usize,
    /// Where the copies of the prefab's other parts begin.
    pub rest: usize,
}

/// A graph, and values for some of its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// The graph, by its place in [`Draft::graphs`](crate::Draft::graphs).
    pub program: usize,
    /// Each by its place among the graph's variables.
    pub given: Vec<(usize, Value)>,
}

impl Attachment {
    /// The values that it gives, where `entities` has one for each part of its blueprint.
    pub(crate) fn values(&self, entities: &[Entity]) -> impl Iterator<Item = (usize, Value)> {
        self.given.iter().map(|(index, value)| (*index, resolved(value, &|part| entities[part])))
    }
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

/// `value` with each stand-in replaced by the entity that `entity_at` gives for its part.
pub(crate) fn resolved(value: &Value, entity_at: &impl Fn(usize) -> Entity) -> Value {
    match value {
        Value::Entity(entity) if *entity != Entity::NONE => Value::Entity(entity_at(entity.index() as usize)),
        Value::List(items) => {
            Value::List(Arc::new(items.iter().map(|item| resolved(item, entity_at)).collect()))
        }
        Value::Record(fields) => {
            Value::Record(Arc::new(fields.iter().map(|field| resolved(field, entity_at)).collect()))
        }
        Value::Map(entries) => Value::map(
            entries
                .chunks_exact(2)
                .map(|entry| (resolved(&entry[0], entity_at), resolved(&entry[1], entity_at))),
        ),
        _ => value.clone(),
    }
}

impl Copied {
    /// Where this copy has one of the prefab's parts.
    pub fn place_of(self, part: usize) -> usize {
        part.checked_sub(1).map_or(self.root, |after_root| self.rest + after_root)
    }

    /// The part as `prefab` gives it, before any override, and without a name.
    pub fn inherit(self, prefab: &Blueprint) -> Part {
        let original = &prefab.parts[self.part];
        let mut part = Part {
            copied: Some(self),
            parent: original.parent.filter(|_| self.part > 0),
            components: original.components.clone(),
            formulas: original.formulas.clone(),
            graphs: original.graphs.clone(),
            ..Part::default()
        };
        part.renumber(|other| self.place_of(other));
        part
    }
}

impl Part {
    /// Gives an entity this part's components. `entities` has one for each part of the blueprint.
    pub(crate) fn furnish(
        &self,
        world: &mut World,
        entity: Entity,
        entities: &[Entity],
    ) -> Result<(), Refusal> {
        for (&component, values) in &self.components {
            let values: Vec<Value> =
                values.iter().map(|value| resolved(value, &|part| entities[part])).collect();
            world.insert_values(entity, component, &values)?;
        }
        Ok(())
    }

    /// Changes the index by which it refers to each other part.
    pub(crate) fn renumber(&mut self, place: impl Fn(usize) -> usize) {
        self.parent = self.parent.map(&place);
        let given = self.graphs.iter_mut().flat_map(|graph| &mut graph.given).map(|(_, value)| value);
        for value in self.components.values_mut().flatten().chain(given) {
            if matches!(value, Value::Entity(_) | Value::List(_) | Value::Record(_) | Value::Map(_)) {
                *value = resolved(value, &|part| stand_in(place(part)));
            }
        }
    }
}

pub(crate) fn attach(
    graphs: &[Attachment],
    owner: Entity,
    entities: &[Entity],
    machine: &mut Machine,
) -> Result<(), Refusal> {
    attach_with(graphs, owner, entities, machine, |_| Vec::new())
}

/// The same, with the `further` values for each program on top of those in the file.
fn attach_with(
    graphs: &[Attachment],
    owner: Entity,
    entities: &[Entity],
    machine: &mut Machine,
    further: impl Fn(usize) -> Vec<(usize, Value)>,
) -> Result<(), Refusal> {
    for graph in graphs {
        let given: Vec<(usize, Value)> = graph.values(entities).chain(further(graph.program)).collect();
        machine.attach(graph.program, owner, &given)?;
    }
    Ok(())
}

impl Blueprint {
    /// The gravity of a level that gives none, in m/s².
    pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
    /// The strongest gravity along an axis.
    pub const MAX_GRAVITY: f32 = 1000.0;

    /// A new world with an entity for each part, at that part's index, and no graphs. A parent that would
    /// close a circle is left out.
    pub fn to_world(&self, registry: Arc<Registry>) -> World {
        let mut world = World::new(registry);
        for part in &self.parts {
            let entity = world.spawn((Transform::IDENTITY,));
            for (&component, values) in &part.components {
                world.insert_values(entity, component, values).expect("it was read with this registry");
            }
        }
        for (index, part) in self.parts.iter().enumerate() {
            _ = world.set_parent(stand_in(index), part.parent.map(stand_in));
        }
        world
    }

    /// Makes the entities, one for each part, without their graphs.
    fn place(&self, world: &mut World) -> Result<Vec<Entity>, Refusal> {
        if world.len() + self.parts.len() > MAX_ENTITIES {
            return Err(Refusal(format!("the game has reached its limit of {MAX_ENTITIES} entities")));
        }
        let mut entities: Vec<Entity> =
            self.parts.iter().map(|_| world.spawn((Transform::IDENTITY,))).collect();
        // Used slots come back in any order, and the order of the file decides among cameras, labels and names.
        entities.sort_unstable();
        for (part, &entity) in self.parts.iter().zip(&entities) {
            part.furnish(world, entity, &entities)?;
            if let Some(parent) = part.parent {
                world.set_parent(entity, Some(entities[parent]))?;
            }
        }
        Ok(entities)
    }

    /// Makes the entities, and attaches a level's graphs and then theirs. Those on a prefab's root get the `further`
    /// values for their program.
    pub(crate) fn build(
        &self,
        world: &mut World,
        machine: &mut Machine,
        further: impl Fn(usize) -> Vec<(usize, Value)>,
    ) -> Result<Vec<Entity>, Refusal> {
        let entities = self.place(world)?;
        attach(&self.graphs, Entity::NONE, &entities, machine)?;
        for (index, (part, &entity)) in self.parts.iter().zip(&entities).enumerate() {
            attach_with(&part.graphs, entity, &entities, machine, |program| {
                if index == 0 { further(program) } else { Vec::new() }
            })?;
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

impl Stage {
    pub(crate) fn add_entity(&mut self, place: Transform) -> Result<Entity, Refusal> {
        if self.world.len() >= MAX_ENTITIES {
            return Err(Refusal(format!("the game has reached its limit of {MAX_ENTITIES} entities")));
        }
        Ok(self.world.spawn((place,)))
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// Puts a copy of a prefab in the game at once. The parameters of the graphs on its root are further inputs, and
        /// those graphs start after the steps that are already queued. `at` and `rotation` are in the world, whatever the
        /// `parent`.
        #[also = "create instantiate clone spawn_actor_from_class"]
        #[parameters = "prefab"]
        Step spawn(prefab: PrefabPath; at: Vec3, rotation: Optional<Quat>, parent: Optional<Entity>) -> Entity {
            let (parent, given) = (parent.0.filter(|&parent| parent != Entity::NONE), call.parameters()?);
            parent.map(|parent| check_parent(call, parent)).transpose()?;
            call.host.spawned.add(at)?;
            let game = call.host.game.clone();
            let blueprint = game.prefabs.get(&prefab.0).ok_or_else(|| Refusal("no prefab has been chosen".to_owned()))?;
            let entities = blueprint.build(&mut call.host.world, call.machine, |program| game.arguments(program, &given).collect())?;
            let root = entities[0];
            call.host.world.set_parent(root, parent)?;
            call.host.put(root, Some(at), rotation.0)?;
            let placed = (at, call.host.placement(root)?.rotation);
            call.host.play.origins.add(Built::new(prefab.0, blueprint, &entities, Some(placed)));
            root
        }
        /// Makes an entity that has only a place, for `add_component` to make something of.
        #[also = "create new_entity blank"]
        Step spawn_empty(; at: Vec3) -> Entity {
            call.host.spawned.add(at)?;
            call.host.add_entity(Transform::at(at))?
        }
    }
}
