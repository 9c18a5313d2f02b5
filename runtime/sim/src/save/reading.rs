//! Builds a saved game's level and prefabs as they are now, and makes its changes again.

use std::collections::BTreeMap;

use wirework_ecs::{ComponentId, Entity, Text, Transform, World};
use wirework_graph::{Machine, Refusal};

use super::graphs::Attached;
use super::{FORMAT, Save, SavedCopy, SavedEntity};
use crate::Error;
use crate::cue::CueKind;
use crate::features::bodies::Bodies;
use crate::features::hierarchy::{MAX_DEPTH, upwards};
use crate::features::levels;
use crate::features::origins::{Built, Origins};
use crate::features::spawning::{Blueprint, MAX_ENTITIES};
use crate::game::Game;
use crate::schema::Fitted;
use crate::stage::{Play, Stage};

struct Reader<'a> {
    game: &'a Game,
    world: World,
    machine: Machine,
    /// The parent that its file gives each entity.
    parents: BTreeMap<Entity, Entity>,
    /// Those whose part, prefab or parent is no more.
    doomed: Vec<Entity>,
}

impl Save {
    /// Takes the place of a game, as a tick begins. If it cannot, that is left as it was. It need not be trusted.
    pub(crate) fn load(&self, slot: &Text, stage: &mut Stage, machine: &mut Machine) -> Result<(), Error> {
        if self.game != stage.game.name {
            return Err(Error(format!("it is of another game, “{}”", self.game)));
        }
        let loaded = self.rebuild(stage).map_err(|_| FORMAT.damaged())?;
        stage.give_way_to(loaded, machine);
        stage.loaded = Some((slot.clone(), self.view));
        Ok(())
    }

    fn rebuild(&self, old: &Stage) -> Result<(Stage, Machine), Refusal> {
        let (game, nothing) = (&old.game, Blueprint::default());
        let (level, blueprint) =
            self.level.built.among(&game.levels).unwrap_or((&self.level.built.name, &nothing));
        let registry = game.names.environment.registry();
        let (machine, cancelled) = Machine::load(game.linked.clone(), &self.machine)?;
        let mut world = World::with_roster(registry.clone(), &self.roster)?;
        for entity in world.query::<Entity>().collect::<Vec<_>>() {
            world.insert(entity, Transform::IDENTITY);
        }
        let mut reader = Reader { game, world, machine, parents: BTreeMap::new(), doomed: Vec::new() };

        let on_nothing = |graphs, entities| Attached { game, graphs, owner: Entity::NONE, entities };
        let own_graphs = on_nothing(&game.graphs, &[]).load(&self.own_graphs, &mut reader.machine)?;
        let entities = reader.copy(&self.level, blueprint)?;
        on_nothing(&blueprint.graphs, &entities).load(&self.level_graphs, &mut reader.machine)?;
        let mut origins = Origins::of_level(Built::new(level.clone(), blueprint, &entities, None));
        for copy in &self.spawned {
            let (name, prefab) = copy.built.among(&game.prefabs).unwrap_or((&copy.built.name, &nothing));
            let entities = reader.copy(copy, prefab)?;
            if entities.first().is_some_and(|&root| reader.world.contains(root)) {
                origins.add(Built::new(name.clone(), prefab, &entities, copy.built.placed));
            }
        }
        let fitted = self.schema.fit(registry, &game.linked);
        self.entities.iter().try_for_each(|entity| reader.change(entity, &fitted))?;
        std::mem::take(&mut reader.parents)
            .into_iter()
            .try_for_each(|(child, parent)| reader.adopt(child, parent))?;

        let Reader { mut world, mut machine, doomed, .. } = reader;
        doomed.into_iter().for_each(|entity| machine.destroy_now(entity, &mut world));
        let mut bodies = Bodies::new(&mut world, blueprint.gravity, &game.names);
        bodies.load_rules(&self.bodies, &world);
        let play = Play {
            level: level.clone(),
            own_graphs,
            ending: self.ending.clone(),
            origins,
            animations: self.animations.clone(),
            minds: self.minds.clone(),
            arrival: self.arrival.clone(),
            variables_at_start: self.variables_at_start.clone(),
            screens: self.screens.clone(),
            dialogue: self.dialogue.clone(),
            music: self.music.clone(),
            ..old.play.lasting()
        };
        let mut stage = Stage::new(game.clone(), world, bodies, play);
        stage.report_cancelled(cancelled, "an update of the game");
        if game.levels.contains_key(level) {
            stage.settle();
            stage.bodies.load(&self.bodies);
            for player in 2..=game.about.seats {
                let is_here = stage.play.seat(player).is_taken;
                if is_here != self.players.contains(&player) {
                    game.wires.players.tell(player, is_here, &mut machine);
                }
            }
        } else {
            let words =
                format!("the saved level `{level}` is no more, so the game goes on in `{}`", game.start);
            stage.announce(Entity::NONE, CueKind::Notice(Text::from(words)));
            levels::go_to(game.start.clone(), &[], &mut stage, &mut machine);
        }
        Ok((stage, machine))
    }
}

impl Reader<'_> {
    /// Gives each part of a blueprint its components and graphs, and a new part an entity. It returns their entities.
    fn copy(
        &mut self,
        SavedCopy { built, graphs }: &SavedCopy,
        blueprint: &Blueprint,
    ) -> Result<Vec<Entity>, Refusal> {
        let (places, mut lost) =
            (built.places_of(blueprint), built.parts.iter().map(|it| Some(it.1)).collect::<Vec<_>>());
        if self.world.len() + places.iter().filter(|place| place.is_none()).count() > MAX_ENTITIES {
            return Err(Refusal("it has too many entities".to_owned()));
        }
        let entity = |place: &Option<usize>| {
            place
                .and_then(|place| lost[place].take())
                .unwrap_or_else(|| self.world.spawn((Transform::IDENTITY,)))
        };
        let entities: Vec<Entity> = places.iter().map(entity).collect();
        self.doomed.extend(lost.into_iter().flatten());
        for ((part, place), &owner) in blueprint.parts.iter().zip(places).zip(&entities) {
            if self.world.contains(owner) {
                part.furnish(&mut self.world, owner, &entities)?;
                self.parents.extend(part.parent.map(|parent| (owner, entities[parent])));
                let saved = place.and_then(|place| graphs.get(place)).map_or(&[][..], Vec::as_slice);
                let attached = Attached { game: self.game, graphs: &part.graphs, owner, entities: &entities };
                attached.load(saved, &mut self.machine)?;
            }
        }
        Ok(entities)
    }

    fn change(&mut self, saved: &SavedEntity, fitted: &Fitted<'_>) -> Result<(), Refusal> {
        let (world, entity) = (&mut self.world, saved.entity);
        for component in saved.removed.iter().filter_map(|&it| fitted.component(it)) {
            _ = component != ComponentId::TRANSFORM && world.remove_id(entity, component);
        }
        for (stored, fields) in &saved.changed {
            let Some(component) = fitted.component(*stored) else { continue };
            if !world.has(entity, component) {
                world.insert_values(entity, component, &fitted.defaults(component))?;
            }
            for ((id, _), value) in
                fields.iter().filter_map(|(place, value)| fitted.field(*stored, *place, value))
            {
                world.set_field(entity, id, &value)?;
            }
        }
        let given = self.parents.remove(&entity);
        saved
            .parent
            .or(given)
            .filter(|&it| it != Entity::NONE)
            .map_or(Ok(()), |parent| self.adopt(entity, parent))
    }

    fn adopt(&mut self, child: Entity, parent: Entity) -> Result<(), Refusal> {
        if !self.world.contains(parent) {
            self.doomed.push(child);
        } else if upwards(&self.world, parent).nth(MAX_DEPTH).is_some() {
            return Err(Refusal("its parents are too deep".to_owned()));
        }
        // If play and an update have between them closed a circle, it is left open here.
        _ = self.world.set_parent(child, Some(parent));
        Ok(())
    }
}
