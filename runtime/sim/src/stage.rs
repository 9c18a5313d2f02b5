//! What graphs act on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, World};
use wirework_graph::{Host, Refusal};

use crate::cue::{Cue, CueKind};
use crate::features::bodies::Bodies;
use crate::features::hud::Message;
use crate::features::names::Name;
use crate::features::outcome::Ending;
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
    pub(crate) play: Play,
    pub(crate) spawned: SpawnCount,
    pub(crate) cues: Vec<Cue>,
    /// How many cues this tick has given.
    pub(crate) ordinal: u32,
}

/// The state that belongs to no entity, body or graph.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Play {
    pub level: Text,
    pub seed: u64,
    /// Ticks begun, through every restart.
    pub tick: u64,
    pub restarts: u64,
    /// By action: whether it was down in the last tick.
    pub held: Vec<bool>,
    pub ending: Ending,
    pub message: Option<Message>,
}

impl Stage {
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
        self.cues.push(Cue { tick: self.play.tick, ordinal: self.ordinal, source, kind });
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

    fn name_of(&self, entity: Entity) -> String {
        self.world
            .get::<Name>(entity)
            .map_or_else(|| format!("entity {entity}"), |name| name.text.to_string())
    }
}
