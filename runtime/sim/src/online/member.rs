//! One machine's part in a play with others, as its host or as a guest.

use std::collections::VecDeque;

use wirework_graph::TICKS_PER_SECOND;

use super::guest::Guest;
use super::host::{Host, LONGEST_FRAME};
use super::messages::PERIOD;
use super::timeline::Timeline;
use super::{Link, MOST_GUESSED};
use crate::choice::Choice;
use crate::cue::{Cue, CueKind};
use crate::input::{Command, Input, PlayerInput};
use crate::simulation::Simulation;
use crate::stage::Play;

/// The bytes of a guest's frame that are kept for its sample.
const SAMPLE_ROOM: usize = 100;

enum Role {
    Host(Host),
    /// With the game as it was before it joined, which it goes back to.
    Guest(Guest, Box<Simulation>),
}

pub(crate) struct Member {
    link: Box<dyn Link>,
    role: Role,
    pub timeline: Timeline,
    /// The seconds until the next batch is sent.
    due: f32,
    /// Those of this machine's choices that no frame has taken yet.
    choices: VecDeque<Command>,
}

impl Member {
    /// With a number of players to wait for it hosts the game, and otherwise it leaves that for another's.
    pub(crate) fn new(link: Box<dyn Link>, game: &Simulation, players: Option<u8>) -> Member {
        let timeline = Timeline::new(game.clone(), players.is_some().into());
        let role = match players {
            Some(players) => Role::Host(Host::new(&timeline, players)),
            None => Role::Guest(Guest::default(), game.clone().into()),
        };
        Member { link, role, timeline, due: 0.0, choices: VecDeque::new() }
    }

    pub(crate) fn hosts(&self) -> bool {
        matches!(self.role, Role::Host(_))
    }

    /// Has a host wait for no more than so many players.
    pub(crate) fn make_do_with(&mut self, players: u8) {
        if let Role::Host(host) = &mut self.role {
            host.wanted = host.wanted.min(players);
        }
    }

    /// Closes its link. It gives the game that this machine goes on with, and the cues that are still to be presented.
    pub(crate) fn leave(mut self) -> (Simulation, impl Iterator<Item = CueKind>) {
        let cues = self.timeline.cues.into_iter().map(|it| it.kind).filter(CueKind::is_grave);
        match self.role {
            Role::Host(mut host) => {
                host.dismiss(&mut *self.link, "the host has left");
                (self.timeline.settled, cues)
            }
            Role::Guest(_, before) => (*before, cues),
        }
    }

    /// Whether a tick is settled and shown as it was, and no guest still lacks it.
    pub(crate) fn has_reached(&self, tick: u64) -> bool {
        let has_told_all = match &self.role {
            Role::Host(host) => host.has_told_all(&self.timeline),
            Role::Guest(..) => true,
        };
        self.timeline.tick() >= tick && !self.timeline.is_in_doubt() && has_told_all
    }

    /// Takes in what has come in some seconds. It fails with the reason that the play is over.
    pub(crate) fn hear(&mut self, seconds: f32, last_tick: u64) -> Result<(), String> {
        let Member { link, role, timeline, .. } = self;
        match role {
            Role::Host(host) => host.hear(&mut **link, timeline, seconds),
            // The host goes once it has said all, which may not all have been shown.
            Role::Guest(guest, _) => guest
                .hear(&mut **link, timeline, seconds)
                .or_else(|cause| if guest.newest(timeline) >= last_tick { Ok(()) } else { Err(cause) }),
        }
    }

    /// For a guest: how many ticks the host is ahead of one that is shown here.
    pub(crate) fn lag(&self, shown: u64) -> Option<f32> {
        if let Role::Guest(guest, _) = &self.role { Some(guest.lag(&*self.link, shown)) } else { None }
    }

    /// For a guest: runs the ticks that the host has settled.
    pub(crate) fn follow_host(&mut self, shown: u64, last_tick: u64) {
        if let Role::Guest(guest, _) = &mut self.role {
            guest.settle(&mut *self.link, &mut self.timeline, shown, last_tick);
        }
    }

    /// For a host: settles the next tick if it has been shown and all have sent theirs, and gives its input. Some `commands` come first in it.
    pub(crate) fn settle_next(
        &mut self,
        shown: u64,
        commands: impl FnOnce(&Play) -> Vec<Command>,
    ) -> Option<Input> {
        let Member { link, role: Role::Host(host), timeline, .. } = self else { return None };
        let is_due = timeline.tick() < shown && host.is_ready(timeline);
        let commands = is_due.then(|| commands(&timeline.settled.stage.play))?;
        Some(host.settle(&mut **link, timeline, commands).input())
    }

    /// The tick of one that has not been reported.
    pub(crate) fn take_mismatch(&mut self) -> Option<u64> {
        if let Role::Host(host) = &mut self.role { host.mismatch.take() } else { None }
    }

    /// Whether the tick after the shown one may be guessed. If not, the game waits for these seconds.
    pub(crate) fn may_guess(&mut self, shown: u64, seconds: f32) -> bool {
        let Member { role, timeline, .. } = self;
        if timeline.standing.waiting.is_some() {
            return false;
        }
        let known = if let Role::Guest(guest, _) = role { guest.newest(timeline) } else { timeline.tick() };
        let may = shown < known + MOST_GUESSED;
        if !may {
            timeline.standing.stalled += seconds;
            if let Role::Host(host) = role {
                host.blame(timeline, seconds);
            }
        }
        may
    }

    /// Takes what has been chosen at this machine as its player's, but for what that player may not choose online.
    pub(crate) fn choose(&mut self, commands: impl IntoIterator<Item = Command>) {
        let player = self.timeline.standing.player;
        let fits =
            |it: &Command| postcard::to_stdvec(it).is_ok_and(|it| it.len() < LONGEST_FRAME - SAMPLE_ROOM);
        let own = commands.into_iter().filter_map(|it| match it {
            Command::Choice {
                choice: Choice::Pause | Choice::Resume | Choice::Join | Choice::Leave, ..
            } => None,
            Command::Choice { choice, .. } => Some(Command::Choice { player, choice }),
            _ => None,
        });
        self.choices.extend(own.filter(|it| player == 1 || it.is_allowed_for(player) && fits(it)));
    }

    /// Whether it needs more of this machine's input before the tick after the shown one. That is taken some ticks early.
    pub(crate) fn wants_input(&self, shown: u64) -> bool {
        self.timeline.newest_own() <= shown + u64::from(self.timeline.standing.delay)
    }

    pub(crate) fn add_input(&mut self, input: &PlayerInput) {
        self.timeline.add_own(input, self.choices.pop_front().into_iter().collect());
    }

    /// Sends a batch, if some seconds have brought that round.
    pub(crate) fn tell(&mut self, shown: u64, seconds: f32) {
        self.due -= seconds;
        // A frame that ends a little early is not waited past.
        if self.due <= 0.25 / TICKS_PER_SECOND as f32 {
            self.due = (self.due + PERIOD).max(0.0);
            match &mut self.role {
                Role::Host(host) => host.tell(&mut *self.link, &mut self.timeline, shown),
                Role::Guest(guest, _) => guest.tell(&mut *self.link, &self.timeline),
            }
        }
    }

    /// Either the cues that the menus act on, or all the others.
    pub(crate) fn take_cues(&mut self, for_menus: bool) -> impl Iterator<Item = Cue> {
        self.timeline.cues.extract_if(.., move |it| it.kind.is_for_the_menus() == for_menus)
    }
}
