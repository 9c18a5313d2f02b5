//! Lines that wait for the player, and answers to choose from.
//!
//! What is on screen is whatever `say` and `answer` nodes are waiting: each says so again in every tick. So a run that is cancelled takes
//! its line with it, and one that is loaded brings its line back.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text};
use wirework_graph::{Call, Optional, Refusal, Shown, nodes};

use super::players::meant;
use crate::engine::Engine;
use crate::stage::Stage;

/// How many lines and answers may wait at once.
const MAX_WAITING: usize = 256;

/// A line or an answer, for one player or with 0 for all.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub player: u8,
    pub who: Text,
    pub text: Text,
}

impl Line {
    pub(crate) fn is_for(&self, player: u8) -> bool {
        self.player == 0 || self.player == player
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Dialogue {
    /// Those that wait, of which a player sees the first.
    pub lines: Vec<Line>,
    pub answers: Vec<Line>,
    /// The last line that each player went on from, which stays above the answers that follow it.
    pub questions: Vec<Line>,
    /// What players have done in this tick: gone on, or picked an answer.
    replies: Vec<(u8, Option<Text>)>,
    /// Whether any answer could be given in the tick before.
    had_answers: bool,
    /// Whether any line or answer was waiting then.
    was_talking: bool,
    /// The entities whose graphs have one waiting: in this tick, and in the one before.
    speakers: [Vec<Entity>; 2],
}

impl Dialogue {
    /// Nodes do not run while game time stands still, so then all stays as it is.
    pub(crate) fn begin_tick(&mut self, is_still: bool) {
        self.replies.clear();
        (self.had_answers, self.was_talking) = (!self.answers.is_empty(), self.is_up());
        if !is_still {
            self.questions.retain(|it| self.answers.iter().any(|answer| answer.player == it.player));
            self.speakers.swap(0, 1);
            self.speakers[0].clear();
            self.lines.clear();
            self.answers.clear();
        }
    }

    fn is_up(&self) -> bool {
        !self.lines.is_empty() || !self.answers.is_empty()
    }

    pub(crate) fn is_up_for(&self, player: u8) -> bool {
        self.lines.iter().chain(&self.answers).any(|it| it.is_for(player))
    }

    pub(crate) fn reply(&mut self, player: u8, answer: Option<Text>) {
        self.replies.push((player, answer));
    }

    /// What a saved game keeps. It holds until the loaded game's first tick has had its nodes say so again.
    pub(crate) fn saved(&self) -> Dialogue {
        Dialogue { replies: Vec::new(), speakers: Default::default(), ..self.clone() }
    }

    fn take_reply(&mut self, line: &Line, answer: Option<&Text>) -> bool {
        let found = self
            .replies
            .iter()
            .position(|(player, picked)| line.is_for(*player) && picked.as_ref() == answer);
        found.map(|place| self.replies.remove(place)).is_some()
    }
}

fn show(all: &mut Vec<Line>, line: Line) -> Result<(), Refusal> {
    if all.len() >= MAX_WAITING {
        return Err(Refusal(format!(
            "{MAX_WAITING} lines are waiting; `ignore_while_running` keeps a handler to one"
        )));
    }
    all.extend((!all.contains(&line)).then_some(line));
    Ok(())
}

fn keep_waiting(call: &mut Call<'_, Stage>) -> Result<(), Refusal> {
    let (owner, [now, _]) = (call.owner(), &mut call.host.play.dialogue.speakers);
    now.extend((!now.contains(&owner)).then_some(owner));
    call.go_on()
}

fn say(call: &mut Call<'_, Stage>, line: Line) -> Result<(), Refusal> {
    let (is_first, dialogue) = (call.is_first(), &mut call.host.play.dialogue);
    if !is_first && dialogue.take_reply(&line, None) {
        dialogue.lines.retain(|it| *it != line);
        dialogue.questions.retain(|it| it.player != line.player);
        dialogue.questions.push(line);
        return Ok(());
    }
    show(&mut dialogue.lines, line)?;
    keep_waiting(call)
}

fn answer(call: &mut Call<'_, Stage>, line: Line, is_offered: bool) -> Result<(), Refusal> {
    let (is_first, dialogue) = (call.is_first(), &mut call.host.play.dialogue);
    if !is_first && is_offered && dialogue.take_reply(&line, Some(&line.text)) {
        dialogue.answers.retain(|it| it.player != line.player);
        return Ok(());
    } else if !is_first && !dialogue.had_answers {
        return Err(Refusal(
            "no answer can be given, as each has an `only_if` that does not hold".to_owned(),
        ));
    } else if is_offered {
        show(&mut dialogue.answers, line)?;
    }
    keep_waiting(call)
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Dialogue", call;
        /// Shows a line of dialogue, and waits until the player goes on. The game gets none of that player's input meanwhile.
        #[also = "speak talk dialog line subtitle text_box"]
        #[example = "say(\"Nobody comes here.\", who: \"Keeper\")"]
        #[shows = "text who"]
        Lasting say(text: Shown; who: Text = Text::default(), player: Optional<i32>) {
            say(call, Line { player: meant(call, player)?, who, text: text.0 })?
        }
        /// Offers the player an answer, unless `only_if` is false, and waits until it is picked. Begin each branch of a `choose` with one.
        #[also = "choice option reply response"]
        #[example = "choose {\n  answer(\"Yes\")\n  log(1)\n} or {\n  answer(\"No\", only_if: time > 5)\n}"]
        #[shows = "text"]
        Lasting answer(text: Shown; only_if: bool = true, player: Optional<i32>) {
            answer(call, Line { player: meant(call, player)?, who: Text::default(), text: text.0 }, only_if)?
        }
        /// Whether a line or an answer is waiting, or was as this tick began: any, or one from the graphs of a `speaker`.
        #[also = "in_dialogue is_speaking"]
        #[reads = ""]
        Pure is_talking(; speaker: Optional<Entity>) -> bool {
            let dialogue = &call.host.play.dialogue;
            speaker.0.map_or(dialogue.was_talking || dialogue.is_up(), |speaker| dialogue.speakers.iter().any(|it| it.contains(&speaker)))
        }
    }
}
