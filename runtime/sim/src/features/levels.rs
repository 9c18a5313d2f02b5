//! Opening levels, and going from one to another at the end of a tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Reflect, Text, World};
use wirework_graph::{Machine, Optional, Recipient, Refusal, nodes};

use super::bodies::Bodies;
use super::names::EntityName;
use super::origins::{Built, Origins};
use super::outcome::{Ending, Outcome};
use super::{asset, navigation, spawning};
use crate::Error;
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::game::Game;
use crate::simulation::DT;
use crate::stage::{Play, Stage};

asset! {
    /// A file in `levels`, without its folder and ending.
    LevelName = "level"
}

/// What a graph has asked to happen at the end of this tick.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Change {
    /// A level, and the name of the entity that players come in at, if any.
    Level(Text, Text),
    /// This level again, with the variables that it started with.
    Retry,
    Restart,
}

/// A new world with the game's first level in it, and new graphs about to start.
pub(crate) fn begin(game: Arc<Game>, mut play: Play) -> Result<(Stage, Machine), Error> {
    let mut machine = Machine::new(game.linked.clone(), play.seed ^ play.restarts.rotate_right(24));
    machine.set_global(game.wires.dt, DT.to_value());
    let mut world = World::new(game.names.environment.registry().clone());
    let (bodies, level) = (
        Bodies::new(&mut world, game.levels[&play.first_level].gravity, &game.names),
        play.first_level.clone(),
    );
    let attached = spawning::attach(&game.graphs, Entity::NONE, &[], &mut machine);
    play.own_graphs = machine.instances_on(Entity::NONE).map(|(_, instance)| instance).collect();
    let mut stage = Stage::new(game, world, bodies, play);
    let opened = attached.and_then(|()| build(level.clone(), &[], &mut stage, &mut machine));
    opened.map_err(|refusal| Error(format!("the level `{level}` cannot be opened: {}", refusal.0)))?;
    Ok((stage, machine))
}

/// `paces` are the speeds that the players come in with.
fn build(level: Text, paces: &[f32], stage: &mut Stage, machine: &mut Machine) -> Result<(), Refusal> {
    (stage.play.level, stage.play.has_started) = (level, false);
    let blueprint = &stage.game.levels[&stage.play.level];
    let entities = blueprint.build(&mut stage.world, machine, |_| Vec::new())?;
    stage.play.origins = Origins::of_level(Built::new(stage.play.level.clone(), blueprint, &entities, None));
    machine.post(stage.game.wires.level_started, Recipient::Everyone, Vec::new());
    stage.play.players().for_each(|player| stage.game.wires.players.tell(player, true, machine));
    stage.note_variables(machine);
    stage.settle();
    stage.bring_players_in(paces)?;
    navigation::survey(stage, machine);
    Ok(())
}

pub(crate) fn change_if_asked(stage: &mut Stage, machine: &mut Machine) {
    match stage.play.change.take() {
        Some(Change::Restart) => restart(stage, machine),
        Some(Change::Level(level, arrival)) => {
            stage.play.arrival = arrival;
            go_to(level, &stage.paces(), stage, machine);
        }
        Some(Change::Retry) => {
            stage.restore_variables(machine);
            go_to(stage.play.level.clone(), &[], stage, machine);
        }
        None => {}
    }
}

fn restart(stage: &mut Stage, machine: &mut Machine) {
    let play = Play { restarts: stage.play.restarts + 1, ..stage.play.lasting() };
    let fresh = begin(stage.game.clone(), play).expect("the level opened when the game began");
    stage.give_way_to(fresh, machine);
}

/// The world and the machine stay, so that no handle of the old level ever means an entity of the new one.
pub(crate) fn go_to(level: Text, paces: &[f32], stage: &mut Stage, machine: &mut Machine) {
    machine.keep_only(&stage.play.own_graphs);
    machine.set_paused(false);
    machine.set_speed(1.0);
    machine.set_global(stage.game.wires.outcome, Outcome::Playing.to_value());
    (stage.play.ending, stage.play.dialogue) = (Ending::default(), Default::default());
    stage.play.prompts.clear();
    stage.play.lines.clear();
    (stage.play.animations, stage.play.trips, stage.play.minds) = Default::default();

    let world = &mut stage.world;
    let roots: Vec<Entity> =
        world.query::<Entity>().filter(|&entity| world.parent(entity).is_none()).collect();
    roots.into_iter().for_each(|entity| _ = world.despawn(entity));
    let lanes = stage.bodies.physics.lanes();
    stage.bodies = Bodies::new(world, stage.game.levels[&level].gravity, &stage.game.names);
    stage.bodies.physics.set_threads(stage.game.names.engine.threads.clone());
    stage.bodies.physics.set_lanes(lanes);

    if let Err(Refusal(message)) = build(level.clone(), paces, stage, machine) {
        let place = format!("the level `{level}`");
        stage.announce(Entity::NONE, CueKind::Fault { place, owner: None, message, count: 1 });
    }
}

impl Stage {
    pub(crate) fn next_level(&self) -> Option<&Text> {
        self.game.level_order.iter().skip_while(|level| **level != self.play.level).nth(1)
    }

    pub(super) fn chosen_level(&self, level: Text) -> Result<Text, Refusal> {
        match level {
            level if self.game.levels.contains_key(&level) => Ok(level),
            level if level.is_empty() => Err(Refusal("no level has been chosen".to_owned())),
            level => Err(Refusal(format!("the game no longer has a level `{level}`"))),
        }
    }

    pub(crate) fn go_to_next_level(&mut self) -> Result<(), Refusal> {
        let last =
            || Refusal(format!("`{}` is the last level; ask `has_next_level()` first", self.play.level));
        let next = self.next_level().cloned().ok_or_else(last)?;
        self.unlock(next.clone());
        self.ask_for(next, Text::default())
    }

    fn ask_for(&mut self, level: Text, arrival: Text) -> Result<(), Refusal> {
        let level = self.chosen_level(level)?;
        self.check_arrival(&level, &arrival)?;
        self.play.change = Some(Change::Level(level, arrival));
        Ok(())
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Game", call;
        /// Replaces the level with another at the end of this tick. The game's variables and its own graphs carry on. With the name
        /// of an entity there to come in `at`, that level's players start at its foot, facing its way and as fast as they were going.
        #[also = "open_level load_level change_scene change_scene_to_file travel portal"]
        Step go_to_level(level: LevelName; at: Optional<EntityName>) { call.host.ask_for(level.0, at.0.map(|it| it.0).unwrap_or_default())? }
        /// Goes to the level after this one, in the game's order, at the end of this tick, and unlocks it.
        #[also = "next_scene advance"]
        Step next_level() { call.host.go_to_next_level()? }
        /// Whether there is a level after this one.
        #[also = "is_last_level"]
        #[reads = ""]
        Pure has_next_level() -> bool { call.host.next_level().is_some() }
        /// Builds this level afresh at the end of this tick. The game's variables and its own graphs carry on.
        #[also = "reload_current_scene reload_level retry"]
        Step restart_level() { call.host.ask_for(call.host.play.level.clone(), call.host.play.arrival.clone())? }
        /// The level that is being played.
        #[also = "get_current_level_name current_scene level_name"]
        #[reads = ""]
        Pure current_level() -> LevelName { LevelName(call.host.play.level.clone()) }
        /// Starts the whole game again at the end of this tick: in the level that it began in, with every variable and
        /// graph as it first was.
        #[also = "reset reload new_game"]
        Step restart() { call.host.play.change = Some(Change::Restart) }
    }
}
