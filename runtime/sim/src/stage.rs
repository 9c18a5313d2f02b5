//! What graphs act on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, Value, World};
use wirework_graph::{Batching, GlobalId, Host, InstanceId, Machine, Refusal, TICKS_PER_SECOND};

use crate::cue::{Cue, CueKind};
use crate::features::animation::Animations;
use crate::features::bodies::{self, Bodies};
use crate::features::dialogue::Dialogue;
use crate::features::finding::Indexes;
use crate::features::hud::Message;
use crate::features::levels::Change;
use crate::features::lines::DebugLine;
use crate::features::names::Name;
use crate::features::navigation::Trips;
use crate::features::origins::Origins;
use crate::features::outcome::Ending;
use crate::features::players::{MAX_PLAYERS, Player, Seat};
use crate::features::saving::{Order, Shelf};
use crate::features::screens::Screens;
use crate::features::senses::Minds;
use crate::features::sounds::Music;
use crate::features::spawning::SpawnCount;
use crate::game::Game;

/// How many sounds and log lines graphs may ask for in one tick.
const MAX_CUES: u32 = 10_000;

/// A running game but for its graphs: what a node's code is handed.
#[derive(Clone)]
pub struct Stage {
    /// The entities.
    pub world: World,
    pub(crate) game: Arc<Game>,
    pub(crate) bodies: Bodies,
    pub(crate) indexes: Indexes,
    pub(crate) play: Play,
    /// What the machine was told, for the next one.
    pub(crate) batching: Batching,
    pub(crate) spawned: SpawnCount,
    pub(crate) cues: Vec<Cue>,
    /// Those of this tick that cameras answer. They are kept apart, as a debugger takes or drops the others in the middle of a tick.
    pub(crate) camera_cues: Vec<Cue>,
    /// What this tick asks of the storage.
    pub(crate) orders: Vec<Order>,
    /// If this tick has loaded a game: its slot, and the view that the player had in it.
    pub(crate) loaded: Option<(Text, [i16; 2])>,
    /// How many cues this tick has given.
    pub(crate) ordinal: u32,
    /// Whether a debugger is asking. The physics is then read as it is, as catching up early could change the game.
    pub(crate) is_inquired: bool,
    /// How far each vehicle that was driven in the last tick had its throttle down. It is only heard.
    pub(crate) throttles: Vec<(Entity, f32)>,
}

/// The state that belongs to no entity, body or graph.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Play {
    pub first_level: Text,
    pub level: Text,
    /// The name of the entity that the players came into it at, if any.
    pub arrival: Text,
    /// Whether the level has had a tick.
    pub has_started: bool,
    pub change: Option<Change>,
    /// The graphs of the game itself, which outlive its levels.
    pub own_graphs: Vec<InstanceId>,
    pub seed: u64,
    /// Ticks begun, through every restart.
    pub tick: u64,
    pub restarts: u64,
    /// By player.
    pub seats: [Seat; MAX_PLAYERS as usize],
    /// Whether the title, the pause menu or the settings are up.
    pub is_interrupted: bool,
    /// The game's variables as this level started.
    pub variables_at_start: Vec<(Text, Value)>,
    pub ending: Ending,
    pub messages: Vec<Message>,
    /// Each with its player, or 0.
    pub prompts: Vec<(u8, Text)>,
    pub screens: Screens,
    pub dialogue: Dialogue,
    pub music: Option<Music>,
    pub lines: Vec<DebugLine>,
    pub animations: Animations,
    pub trips: Trips,
    pub minds: Minds,
    pub origins: Origins,
    pub shelf: Shelf,
}

impl Play {
    /// Only what outlasts a restart or a load.
    pub(crate) fn lasting(&self) -> Play {
        let Play { ref first_level, seed, tick, restarts, ref seats, is_interrupted, ref shelf, .. } = *self;
        let seats = seats.clone().map(|seat| Seat { pointed: Entity::NONE, ..seat });
        Play {
            first_level: first_level.clone(),
            seed,
            tick,
            restarts,
            seats,
            is_interrupted,
            shelf: shelf.clone(),
            ..Play::default()
        }
    }

    /// Whether its counts are ones that a play could have come to, and so are far from running over.
    pub(crate) fn is_sound(&self) -> bool {
        self.tick.max(self.restarts) < 1 << 40
    }

    /// Every level that it names.
    pub(crate) fn levels(&self) -> impl Iterator<Item = &Text> {
        let next = if let Some(Change::Level(level, _)) = &self.change { Some(level) } else { None };
        [&self.first_level, &self.level].into_iter().chain(next)
    }

    /// The tick that comes some real seconds after this one.
    pub(crate) fn tick_after(&self, seconds: f32) -> u64 {
        self.tick.saturating_add((seconds * TICKS_PER_SECOND as f32).round() as u64)
    }
}

impl Stage {
    pub(crate) fn new(game: Arc<Game>, mut world: World, mut bodies: Bodies, play: Play) -> Stage {
        bodies.physics.set_threads(game.names.engine.threads.clone());
        let (indexes, (batching, spawned, cues, orders, loaded, ordinal, is_inquired)) =
            (Indexes::new(&mut world), Default::default());
        Stage {
            world,
            game,
            bodies,
            indexes,
            play,
            batching,
            spawned,
            cues,
            orders,
            loaded,
            ordinal,
            is_inquired,
            camera_cues: Vec::new(),
            throttles: Vec::new(),
        }
    }

    /// Has another play of the game take the place of this one, in the middle of a tick.
    pub(crate) fn give_way_to(&mut self, (mut fresh, mut graphs): (Stage, Machine), machine: &mut Machine) {
        fresh.bodies.physics.set_lanes(self.bodies.physics.lanes());
        graphs.set_batching(self.batching);
        graphs.observe(machine.observing());
        let (early, old) = (std::mem::take(&mut fresh.cues), std::mem::replace(self, fresh));
        (self.cues, self.ordinal, self.orders, self.batching) =
            (old.cues, old.ordinal, old.orders, old.batching);
        *machine = graphs;
        self.announce(Entity::NONE, CueKind::Restarted);
        early.into_iter().for_each(|cue| self.announce(cue.source, cue.kind));
    }

    /// Renews what holds for one tick.
    pub(crate) fn begin_tick(&mut self) {
        self.camera_cues.clear();
        let play = &mut self.play;
        play.tick += 1;
        play.prompts.clear();
        // A message waits for the player who is in a menu.
        play.messages
            .iter_mut()
            .for_each(|it| it.until = it.until.saturating_add(play.is_interrupted.into()));
        play.messages.retain(|it| play.tick < it.until);
        play.lines.retain(|line| play.tick < line.until);
        (play.shelf.wanted, self.loaded, self.ordinal, self.spawned) = Default::default();
        self.orders.clear();
    }

    /// Brings all that follows the entities up to date with them.
    pub(crate) fn settle(&mut self) {
        bodies::sync(self);
        self.indexes.refresh(&mut self.world);
    }

    /// Refuses an entity that is none or destroyed.
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<(), Refusal> {
        if self.world.contains(entity) { Ok(()) } else { Err(self.lacks(entity, "Transform")) }
    }

    /// Why an entity that a node was given has no such component.
    pub(crate) fn lacks(&self, entity: Entity, component: &str) -> Refusal {
        Refusal(match entity {
            Entity::NONE => "the entity is none".to_owned(),
            _ if !self.world.contains(entity) => "the entity has been destroyed".to_owned(),
            _ => format!("`{}` has no `{component}`", self.name_of(entity)),
        })
    }

    /// Tells presentation something on a graph's behalf.
    pub fn cue(&mut self, source: Entity, kind: CueKind) -> Result<(), Refusal> {
        if self.ordinal >= MAX_CUES {
            return Err(Refusal(format!(
                "graphs have asked for {MAX_CUES} sounds and log lines in one tick; is this in a loop that never ends?"
            )));
        }
        self.announce(source, kind);
        Ok(())
    }

    /// Tells presentation something on the engine's own behalf, which no limit refuses.
    pub(crate) fn announce(&mut self, source: Entity, kind: CueKind) {
        let cue = Cue { tick: self.play.tick, ordinal: self.ordinal, source, kind };
        if matches!(cue.kind, CueKind::Restarted | CueKind::Shake { .. } | CueKind::Recoil(_)) {
            self.camera_cues.push(cue.clone());
        }
        self.cues.push(cue);
        self.ordinal += 1;
    }
}

impl Host for Stage {
    fn world(&self) -> &World {
        &self.world
    }

    fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn personal(&self, reading: GlobalId, owner: Entity) -> Option<Value> {
        let input = &self.play.seat(Some(Player::of(&self.world, owner)).filter(|&it| it > 1)?).input;
        self.game.wires.input.read(input).find(|it| it.0 == reading).map(|it| it.1)
    }

    fn name_of(&self, entity: Entity) -> String {
        self.world
            .get::<Name>(entity)
            .map_or_else(|| format!("entity {entity}"), |name| name.text.to_string())
    }
}
