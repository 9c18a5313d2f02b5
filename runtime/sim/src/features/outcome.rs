//! Winning, losing and quitting.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Reflect, Text, reflect_enum};
use wirework_graph::{Call, Environment, GlobalId, nodes};

use super::menus::Menus;
use super::ruling::ruling_or_usual;
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::stage::Stage;

reflect_enum! {
    /// How a game stands.
    #[derive(Default)]
    pub enum Outcome {
        /// Neither won nor lost.
        #[default]
        Playing = "playing",
        /// A graph ran `win`.
        Won = "won",
        /// A graph ran `lose`.
        Lost = "lost",
    }
}

impl Outcome {
    pub(crate) fn declare(environment: &mut Environment) -> GlobalId {
        environment.add_reading(
            "outcome",
            Outcome::ty(),
            "How the game stands: \"playing\", \"won\" or \"lost\".",
        )
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub outcome: Outcome,
    pub message: Text,
}

fn end(call: &mut Call<'_, Stage>, outcome: Outcome, message: Text) {
    let ending = &mut call.host.play.ending;
    if ending.outcome == Outcome::Playing {
        (ending.outcome, ending.message) = (outcome, message);
        call.machine.set_global(call.host.game.wires.outcome, outcome.to_value());
        if ruling_or_usual::<Menus>(&call.host.world).endings {
            let name = if outcome == Outcome::Won { "win" } else { "lose" }.into();
            call.host.announce(
                Entity::NONE,
                CueKind::Sound { name, at: None, follows: Entity::NONE, volume: 1.0, pitch: 1.0 },
            );
        }
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Game", call;
        /// Wins the game, unless it is already won or lost. The message is shown, its first line as a title;
        /// graphs and physics go on behind it.
        #[shows = "message"]
        Step win(message: Text = "You win!".into()) { end(call, Outcome::Won, message) }
        /// Loses the game, unless it is already won or lost. The message is shown, its first line as a title;
        /// graphs and physics go on behind it.
        #[also = "game_over fail"]
        #[shows = "message"]
        Step lose(message: Text = "Game over".into()) { end(call, Outcome::Lost, message) }
        /// Closes the game's window.
        #[also = "exit"]
        Step quit() { call.host.cue(call.owner(), CueKind::Quit)? }
    }
}
