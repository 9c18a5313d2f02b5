//! Finds what play has changed.

use std::sync::Arc;

use wirework_ecs::{ComponentId, Entity, Value, World};
use wirework_graph::Machine;

use super::graphs::Attached;
use super::{Save, SavedCopy, SavedEntity};
use crate::features::origins::Built;
use crate::features::spawning::{Blueprint, Part, resolved};
use crate::schema::Schema;
use crate::stage::Stage;

struct Writer<'a> {
    stage: &'a Stage,
    machine: &'a Machine,
    /// By entity index: those that are parts.
    parts: Vec<Option<SavedEntity>>,
}

impl Save {
    /// The game as it stands between ticks.
    pub(crate) fn of(stage: &Stage, machine: &Machine) -> Save {
        let Stage { game, play, world, .. } = stage;
        let mut writer = Writer { stage, machine, parts: Vec::new() };
        let blueprint = &game.levels[&play.level];
        let (level, entities) = writer.copy(&play.origins.level, blueprint);
        // A prefab that a live edit has removed leaves entities that are parts of nothing.
        let spawned =
            play.origins.spawned(world).filter_map(|it| Some(writer.copy(it, it.among(&game.prefabs)?.1).0));
        let on_nothing = |graphs, is_own: bool| {
            let attached = Attached { game, graphs, owner: Entity::NONE, entities: &entities };
            attached.save(machine, |instance| play.own_graphs.contains(&instance) == is_own)
        };
        Save {
            game: game.name.clone(),
            version: game.about.version.clone(),
            ending: play.ending.clone(),
            view: game.wires.input.view(machine),
            schema: Schema::of(world.registry()),
            roster: world.roster(),
            level,
            spawned: spawned.collect(),
            entities: writer.entities(),
            own_graphs: on_nothing(&game.graphs, true),
            level_graphs: on_nothing(&blueprint.graphs, false),
            machine: machine.save(),
            bodies: stage.bodies.save(),
            animations: play.animations.clone(),
            minds: play.minds.clone(),
            players: play.players().collect(),
            arrival: play.arrival.clone(),
            variables_at_start: play.variables_at_start.clone(),
            screens: play.screens.clone(),
            dialogue: play.dialogue.saved(),
            music: play.music.clone(),
        }
    }
}

impl Writer<'_> {
    /// It also gives the entity of each of the blueprint's parts.
    fn copy(&mut self, built: &Arc<Built>, blueprint: &Blueprint) -> (SavedCopy, Vec<Entity>) {
        let (Stage { game, world, .. }, places) = (self.stage, built.places_of(blueprint));
        let entities: Vec<Entity> =
            places.iter().map(|it| it.map_or(Entity::NONE, |it| built.parts[it].1)).collect();
        let mut graphs: Vec<_> = built.parts.iter().map(|_| Vec::new()).collect();
        for ((part, place), &owner) in blueprint.parts.iter().zip(places).zip(&entities) {
            let Some(place) = place.filter(|_| world.contains(owner)) else { continue };
            graphs[place] = Attached { game, graphs: &part.graphs, owner, entities: &entities }
                .save(self.machine, |_| true);
            let index = owner.index() as usize;
            self.parts.resize_with(self.parts.len().max(index + 1), || None);
            self.parts[index] = Some(difference(world, owner, part, &entities));
        }
        (SavedCopy { built: built.clone(), graphs }, entities)
    }

    fn entities(mut self) -> Vec<SavedEntity> {
        let world = &self.stage.world;
        let mut order: Vec<Entity> =
            world.query::<Entity>().filter(|&it| world.parent(it).is_none()).collect();
        order.sort_unstable();
        let mut next = 0;
        while let Some(&parent) = order.get(next) {
            order.extend(world.children(parent));
            next += 1;
        }
        let save = |entity: Entity| {
            let part = self.parts.get_mut(entity.index() as usize).and_then(Option::take);
            part.unwrap_or_else(|| difference(world, entity, &Part::default(), &[]))
        };
        order.into_iter().map(save).collect()
    }
}

fn difference(world: &World, entity: Entity, part: &Part, entities: &[Entity]) -> SavedEntity {
    let changes = |component: ComponentId| {
        // Every entity has a Transform, whether or not its file gives one.
        let (given, is_always) = (part.components.get(&component), component == ComponentId::TRANSFORM);
        let changed = world.registry().fields(component).zip(0..).filter_map(|((id, field), place)| {
            let first = given.map(|values| resolved(&values[place], &|part| entities[part]));
            let first: Option<Value> = first.or_else(|| is_always.then(|| field.default.clone()));
            Some((place, world.field(entity, id).ok().filter(|now| first.as_ref() != Some(now))?))
        });
        let changed: Vec<(usize, Value)> = changed.collect();
        (!changed.is_empty() || given.is_none() && !is_always).then_some((component, changed))
    };
    let parent = world.parent(entity);
    SavedEntity {
        entity,
        parent: (parent != part.parent.map(|parent| entities[parent])).then(|| parent.unwrap_or_default()),
        removed: part.components.keys().copied().filter(|&component| !world.has(entity, component)).collect(),
        changed: world.components(entity).filter_map(changes).collect(),
    }
}
