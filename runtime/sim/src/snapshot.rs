//! A simulation's whole state: to keep, to go back to, and to hash.

use std::hash::Hasher;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_ecs::{World, WorldSnapshot};
use wirework_graph::{Machine, MachineSnapshot};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;
use crate::features::bodies::Bodies;
use crate::game::Game;
use crate::sealed::Format;
use crate::simulation::Simulation;
use crate::stage::{Play, Stage};

const FORMAT: Format = Format { noun: "snapshot", magic: *b"WWSN", version: 1 };

/// Everything that a game is between two ticks, waiting graphs and cached contacts included. It fits only
/// the very files that it was taken of.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    fingerprint: u64,
    play: Play,
    world: WorldSnapshot,
    bodies: Bodies,
    machine: MachineSnapshot,
}

impl Snapshot {
    /// The snapshot as a file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    /// Reads what [`Snapshot::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Snapshot, Error> {
        FORMAT.open(bytes)
    }

    /// As it is sent to another machine.
    pub(crate) fn to_packed_bytes(&self) -> Result<Vec<u8>, Error> {
        FORMAT.seal_compressed(self)
    }

    pub(crate) fn from_packed_bytes(bytes: &[u8]) -> Result<Snapshot, Error> {
        FORMAT.open_compressed(bytes)
    }
}

impl Simulation {
    /// The state, unless a tick is suspended.
    pub fn snapshot(&self) -> Result<Snapshot, Error> {
        if self.phase.is_some() {
            return Err(Error("a snapshot is taken between ticks, and a tick is under way".to_owned()));
        }
        let Stage { game, play, world, bodies, .. } = &self.stage;
        Ok(Snapshot {
            fingerprint: game.fingerprint,
            play: play.clone(),
            world: world.snapshot(),
            bodies: bodies.clone(),
            machine: self.machine.snapshot(),
        })
    }

    /// A simulation that goes on exactly as the one that the snapshot was taken of.
    pub fn restore(game: Arc<Game>, snapshot: Snapshot) -> Result<Simulation, Error> {
        let Snapshot { fingerprint, play, world, mut bodies, machine } = snapshot;
        if fingerprint != game.fingerprint || !play.levels().all(|level| game.levels.contains_key(level)) {
            return Err(Error(
                "this snapshot is of another game, or the game's files have changed".to_owned(),
            ));
        }
        if !play.is_sound() {
            return Err(FORMAT.damaged());
        }
        let damaged = |error: &dyn std::error::Error| Error(format!("this snapshot is damaged: {error}"));
        let world = World::restore(game.names.environment.registry().clone(), &world)
            .map_err(|error| damaged(&error))?;
        let machine = Machine::restore(game.linked.clone(), machine).map_err(|error| damaged(&error))?;
        bodies.restored(&world, &game.names).map_err(|error| damaged(&error))?;
        Ok(Simulation::of(Stage::new(game, world, bodies, play), machine))
    }

    /// A hash of the whole state, which is the same on every machine and in every build.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        let state = (self.stage.world.hash(), &self.stage.play, self.machine.snapshot());
        hasher.write(&postcard::to_stdvec(&state).expect("plain data always serialises"));
        self.stage.bodies.physics.hash_into(&mut hasher);
        hasher.finish()
    }
}
