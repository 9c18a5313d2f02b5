//! What a player does on a screen or in a menu, as it enters a tick. It names things, so a replay outlasts a change of layout, of
//! language or of window.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use wirework_ecs::Text;
use wirework_graph::Machine;

use crate::features::levels::Change;
use crate::features::menus::SLOT;
use crate::features::{players, pointing};
use crate::stage::Stage;

/// A screen or a widget: its entity's name, and its place among those of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "see above")]
pub struct Named {
    pub name: Text,
    pub nth: u32,
}

/// What is done to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Use {
    /// A screen is closed.
    Close,
    /// A button or a toggle is pressed, or Enter in a field.
    Press,
    /// A slider is set.
    Set(f32),
    /// A character is added to a field.
    Type(char),
    /// Its last is taken away.
    Erase,
    /// The item at this place is picked.
    Pick(u32),
}

/// One thing that a player has chosen. It displays, and is parsed, as a scenario writes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Choice {
    /// The title, the pause menu or the settings have come up, so game time stands still.
    Pause,
    /// They have gone.
    Resume,
    /// The game starts again.
    Restart,
    /// The level starts again, with the variables that it started with.
    RestartLevel,
    /// The next level starts.
    NextLevel,
    /// The game is saved in the usual slot.
    Save,
    /// That is loaded.
    Load,
    /// This player joins.
    Join,
    /// This player leaves.
    Leave,
    /// Whatever in the world is under the pointer is clicked.
    Click,
    /// A line of dialogue has been read.
    Continue,
    /// The answer with these words is picked.
    Answer(Text),
    /// A screen or a widget is used.
    Use(Named, Use),
}

const WORDS: [(&str, Choice); 11] = [
    ("pause", Choice::Pause),
    ("resume", Choice::Resume),
    ("restart", Choice::Restart),
    ("restart_level", Choice::RestartLevel),
    ("next_level", Choice::NextLevel),
    ("save", Choice::Save),
    ("load", Choice::Load),
    ("join", Choice::Join),
    ("leave", Choice::Leave),
    ("click", Choice::Click),
    ("continue", Choice::Continue),
];

impl Choice {
    /// Takes in those that decide whether, and for whom, this tick's game time passes.
    pub(crate) fn obey_early(&self, player: u8, stage: &mut Stage, machine: &mut Machine) {
        match self {
            Choice::Pause | Choice::Resume => stage.play.is_interrupted = *self == Choice::Pause,
            Choice::Join | Choice::Leave => {
                players::join_or_leave(player, *self == Choice::Join, stage, machine)
            }
            _ => {}
        }
    }

    /// Takes in the rest, once the tick has its input. One that cannot be carried out is passed over.
    pub(crate) fn obey(&self, player: u8, stage: &mut Stage, machine: &mut Machine) {
        match self {
            _ if stage.play.players().all(|it| it != player) => {}
            Choice::Restart => stage.play.change = Some(Change::Restart),
            Choice::RestartLevel => stage.retry_level(),
            Choice::NextLevel => _ = stage.go_to_next_level(),
            Choice::Save => stage.save_from_menu(),
            Choice::Load => stage.play.shelf.wanted = Some(SLOT.into()),
            Choice::Click => pointing::click(player, stage, machine),
            Choice::Continue => stage.play.dialogue.reply(player, None),
            Choice::Answer(text) => stage.play.dialogue.reply(player, Some(text.clone())),
            Choice::Use(named, how) => stage.use_named(named, *how, player, machine),
            Choice::Pause | Choice::Resume | Choice::Join | Choice::Leave => {}
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Named { name, nth }, how) = match self {
            Choice::Answer(text) => return write!(f, "answer {text}"),
            Choice::Use(named, how) => (named, how),
            _ => return f.write_str(WORDS.iter().find(|it| it.1 == *self).map_or("", |it| it.0)),
        };
        match how {
            Use::Close => write!(f, "close "),
            Use::Press => write!(f, "press "),
            Use::Erase => write!(f, "erase "),
            Use::Set(value) => write!(f, "set {value} "),
            Use::Type(letter) => write!(f, "type {} ", u32::from(*letter)),
            Use::Pick(index) => write!(f, "pick {index} "),
        }?;
        write!(f, "{name}#{nth}")
    }
}

impl FromStr for Choice {
    type Err = ();

    fn from_str(text: &str) -> Result<Choice, ()> {
        let Some((verb, rest)) = text.split_once(' ') else {
            return WORDS.into_iter().find(|it| it.0 == text).map(|it| it.1).ok_or(());
        };
        let (number, after) = rest.split_once(' ').unwrap_or_default();
        let (how, target) = match verb {
            "answer" => return Ok(Choice::Answer(rest.into())),
            "close" => (Some(Use::Close), rest),
            "press" => (Some(Use::Press), rest),
            "erase" => (Some(Use::Erase), rest),
            "set" => (number.parse().ok().map(Use::Set), after),
            "type" => (number.parse().ok().and_then(char::from_u32).map(Use::Type), after),
            "pick" => (number.parse().ok().map(Use::Pick), after),
            _ => (None, rest),
        };
        let (name, nth) = target
            .rsplit_once('#')
            .and_then(|(name, nth)| Some((name, nth.parse().ok()?)))
            .unwrap_or((target, 0));
        Ok(Choice::Use(Named { name: name.into(), nth }, how.ok_or(())?))
    }
}
