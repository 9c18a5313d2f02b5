//! A saved game: what play has changed, by names.
//!
//! An entity that came from a level or a prefab is held as its differences from that part, and a graph on it as the
//! variables that are not as the file gives them. Loading builds the level as it is now and makes those changes again, so
//! an update reaches all that the player had not touched. Entities keep their handles, so nothing that refers to one has
//! to be found and changed. `writing` makes a save, `reading` loads it, and `graphs` does both for attached graphs.

mod graphs;
mod reading;
mod writing;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{ComponentId, Entity, Roster, Text, Value};
use wirework_graph::SavedMachine;

use self::graphs::SavedAttachment;
use crate::Error;
use crate::features::animation::Animations;
use crate::features::bodies::SavedBodies;
use crate::features::dialogue::Dialogue;
use crate::features::origins::Built;
use crate::features::outcome::Ending;
use crate::features::screens::Screens;
use crate::features::senses::Minds;
use crate::features::sounds::Music;
use crate::schema::Schema;
use crate::sealed::Format;

const FORMAT: Format = Format { noun: "saved game", magic: *b"WWSV", version: 1 };

#[derive(Serialize, Deserialize)]
pub(crate) struct Save {
    game: Text,
    /// The version that the game had.
    version: Text,
    ending: Ending,
    view: [i16; 2],
    schema: Schema,
    roster: Roster,
    /// Every living entity, each after its parent and its elder siblings.
    entities: Vec<SavedEntity>,
    level: SavedCopy,
    arrival: Text,
    spawned: Vec<SavedCopy>,
    own_graphs: Vec<SavedAttachment>,
    level_graphs: Vec<SavedAttachment>,
    machine: SavedMachine,
    bodies: SavedBodies,
    animations: Animations,
    minds: Minds,
    players: Vec<u8>,
    variables_at_start: Vec<(Text, Value)>,
    screens: Screens,
    dialogue: Dialogue,
    music: Option<Music>,
}

/// A level or a spawned prefab, and by part, the graphs that its file gave it.
#[derive(Serialize, Deserialize)]
struct SavedCopy {
    built: Arc<Built>,
    graphs: Vec<Vec<SavedAttachment>>,
}

/// How an entity differs from its part, or from nothing if it has none. Components are numbered as in the schema.
#[derive(Serialize, Deserialize)]
struct SavedEntity {
    entity: Entity,
    /// [`Entity::NONE`] if it has left the parent that it had.
    parent: Option<Entity>,
    removed: Vec<ComponentId>,
    /// Each with its changed fields, by their places.
    changed: Vec<(ComponentId, Vec<(usize, Value)>)>,
}

impl Save {
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        FORMAT.seal_compressed(self)
    }

    /// Whether a file is of this format and version, with its checksum right.
    pub(crate) fn is_whole(bytes: &[u8]) -> bool {
        FORMAT.unwrap(bytes).is_ok()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Save, Error> {
        FORMAT.open_compressed(bytes)
    }
}
