//! A recorded play: how it began, and every tick's input.

use serde::{Deserialize, Serialize};
use wirework_ecs::Text;

use crate::Error;
use crate::game::Game;
use crate::input::{Input, PlayerInput};
use crate::sealed::Format;
use crate::simulation::{Simulation, Start};

const FORMAT: Format = Format { noun: "replay", magic: *b"WWRP", version: 1 };

/// The inputs of one play. It names its actions, so it still plays after the game has been edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    game: Text,
    level: Text,
    seed: u64,
    actions: Vec<Text>,
    /// Each input, after the tick up to which it holds.
    inputs: Vec<(u64, Input)>,
    pub(crate) hash: u64,
}

impl Replay {
    pub(crate) fn of(simulation: &Simulation) -> Replay {
        let (game, play) = (simulation.game(), &simulation.stage.play);
        let actions = game.actions().cloned().collect();
        Replay {
            game: game.name.clone(),
            level: play.level.clone(),
            seed: play.seed,
            actions,
            inputs: Vec::new(),
            hash: 0,
        }
    }

    pub(crate) fn push(&mut self, input: &Input) {
        let tick = self.ticks() + 1;
        match self.inputs.last_mut() {
            Some((until, last)) if last == input => *until = tick,
            _ => self.inputs.push((tick, input.clone())),
        }
    }

    /// How many ticks it holds.
    pub fn ticks(&self) -> u64 {
        self.inputs.last().map_or(0, |&(until, _)| until)
    }

    /// The hash that the recorded game ended with.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub(crate) fn start(&self, game: &Game) -> Result<Start, Error> {
        if self.game != game.name {
            return Err(Error(format!(
                "this is a replay of `{}`, and the game is `{}`",
                self.game, game.name
            )));
        }
        Ok(Start { level: Some(self.level.to_string()), seed: self.seed })
    }

    /// The input of a tick, counted from 1, with its actions in the order that `game` has now.
    pub(crate) fn input(&self, tick: u64, game: &Game) -> Option<Input> {
        let (_, recorded) = self.inputs.get(self.inputs.partition_point(|&(until, _)| until < tick))?;
        let reorder = |player: &PlayerInput| {
            let value = |name: &Text| {
                self.actions.iter().zip(&player.actions).find(|(recorded, _)| *recorded == name)
            };
            PlayerInput {
                actions: game
                    .actions()
                    .map(|name| value(name).map(|(_, &value)| value).unwrap_or_default())
                    .collect(),
                ..*player
            }
        };
        Some(Input { players: recorded.players.iter().map(reorder).collect() })
    }

    /// The replay as a file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    /// Reads what [`Replay::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, Error> {
        FORMAT.open(bytes)
    }
}
