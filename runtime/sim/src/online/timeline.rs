//! Two plays of one game: the settled one, and the one that is shown, which is ahead of it by guesses.

use std::collections::{BTreeMap, VecDeque};

use super::Standing;
use super::echoes::Echoes;
use super::frames::{Frame, Sample};
use crate::cue::{Cue, CueKind};
use crate::features::players::Audience;
use crate::input::{Command, PlayerInput};
use crate::simulation::Simulation;

pub(crate) struct Timeline {
    pub settled: Simulation,
    /// Those of its last tick, by seat.
    pub samples: Vec<Sample>,
    /// This machine's frames for the ticks that are not settled, and its last sample.
    pub own: BTreeMap<u64, Frame>,
    last_own: Sample,
    /// What the shown play was given, from the tick after the settled one.
    guesses: VecDeque<Frame>,
    /// Whether one of those has turned out wrong.
    is_wrong: bool,
    echoes: Echoes,
    /// What is to be presented.
    pub cues: Vec<Cue>,
    pub standing: Standing,
}

impl Timeline {
    pub(crate) fn new(mut settled: Simulation, player: u8) -> Timeline {
        settled.take_cues();
        let (idle, (own, guesses, is_wrong, echoes, cues)) =
            (Sample::idle(settled.game().actions().count()), Default::default());
        let standing = Standing {
            player,
            waiting: Some([0; 2]),
            settled: settled.ticks(),
            delay: 1,
            ..Standing::default()
        };
        let samples = vec![idle.clone(); settled.game().about.seats.into()];
        Timeline { settled, samples, own, last_own: idle, guesses, is_wrong, echoes, cues, standing }
    }

    /// The last that is settled.
    pub(crate) fn tick(&self) -> u64 {
        self.settled.ticks()
    }

    pub(crate) fn actions(&self) -> usize {
        self.settled.game().actions().count()
    }

    /// This machine's place among a frame's samples.
    pub(crate) fn seat(&self) -> usize {
        usize::from(self.standing.player.max(1)) - 1
    }

    /// Notes something that the player is also to see.
    pub(crate) fn announce(&mut self, words: String) {
        self.standing.news = Some((words.clone(), self.tick()));
        self.note(words);
    }

    pub(crate) fn note(&mut self, words: String) {
        self.cues.push(Cue {
            tick: self.tick(),
            ordinal: u32::MAX,
            source: wirework_ecs::Entity::NONE,
            kind: CueKind::Notice(words.into()),
        });
    }

    /// The last tick that this machine's input has been taken for.
    pub(crate) fn newest_own(&self) -> u64 {
        self.own.last_key_value().map_or(self.tick(), |it| *it.0)
    }

    /// Takes it for the next. Sticks and the aim count in every other tick, and at each press: that halves what is sent, and what is guessed wrong.
    pub(crate) fn add_own(&mut self, input: &PlayerInput, commands: Vec<Command>) {
        let (tick, sample) = (self.newest_own() + 1, Sample::of(input, self.actions()));
        if tick.is_multiple_of(2) || !commands.is_empty() || !sample.presses_as(&self.last_own) {
            self.last_own = sample;
        }
        self.own.insert(tick, Frame { samples: vec![self.last_own.clone()], commands });
    }

    /// Runs the shown play's next tick, in which the others do as they last did.
    pub(crate) fn guess(&mut self, shown: &mut Simulation) {
        let mut frame = Frame { samples: self.samples.clone(), commands: Vec::new() };
        if let Some(own) = self.own.get(&(shown.ticks() + 1)) {
            (frame.samples[self.seat()], frame.commands) = (own.samples[0].clone(), own.commands.clone());
        }
        shown.tick(&frame.input());
        self.guesses.push_back(frame);
        self.cues
            .extend(shown.take_cues().into_iter().filter(|it| !it.kind.is_grave() && self.echoes.admits(it)));
    }

    pub(crate) fn is_in_doubt(&self) -> bool {
        self.is_wrong
    }

    fn doubt(&mut self) {
        if !std::mem::replace(&mut self.is_wrong, true) {
            self.echoes.rewind(self.settled.ticks());
        }
    }

    /// Runs the settled play's next tick.
    pub(crate) fn settle(&mut self, frame: Frame) {
        if self.guesses.pop_front().as_ref() != Some(&frame) {
            self.doubt();
        }
        self.settled.tick(&frame.input());
        for cue in self.settled.take_cues() {
            let is_heard = match &cue.kind {
                it if it.is_for_the_machine() => {
                    [0, self.standing.player].contains(&Audience::of(self.settled.world(), cue.source))
                }
                it => it.is_grave() || self.is_wrong && self.echoes.admits(&cue),
            };
            self.cues.extend(is_heard.then_some(cue));
        }
        self.go_on_from(frame.samples);
    }

    /// Has another play take the place of the settled one.
    pub(crate) fn replace(&mut self, settled: Simulation, samples: Vec<Sample>) {
        self.doubt();
        self.settled = settled;
        self.go_on_from(samples);
    }

    fn go_on_from(&mut self, samples: Vec<Sample>) {
        (self.samples, self.standing.settled) = (samples, self.tick());
        self.own = self.own.split_off(&(self.tick() + 1));
        self.echoes.settle(self.tick());
    }

    /// If a guess was wrong, makes the shown play again from the settled one, up to the tick that it was at. It says whether it did.
    pub(crate) fn mend(&mut self, shown: &mut Simulation) -> bool {
        let was_wrong = std::mem::take(&mut self.is_wrong);
        if was_wrong {
            let until = std::mem::replace(shown, self.settled.clone()).ticks().min(self.newest_own());
            self.guesses.clear();
            self.standing.repeated += until.saturating_sub(shown.ticks());
            (shown.ticks()..until).for_each(|_| self.guess(shown));
        }
        was_wrong
    }
}
