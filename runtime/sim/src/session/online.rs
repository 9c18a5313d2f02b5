//! A session that is played with others: how it comes to be, keeps time, and ends.

use wirework_graph::TICKS_PER_SECOND;

use super::{Driver, Session};
use crate::Error;
use crate::choice::Choice;
use crate::controls::Controls;
use crate::cue::{Cue, CueKind};
use crate::input::Command;
use crate::online::frames::MOST_ACTIONS;
use crate::online::guest::Guest;
use crate::online::host::{Host, LONGEST_FRAME};
use crate::online::timeline::Timeline;
use crate::online::{Link, MOST_GUESSED, Meeting, Network, PERIOD, Standing, Wish};
use crate::replay::Replay;
use crate::simulation::Simulation;

/// The share of its lag that a guest makes up in a second.
const CATCHING_UP: f32 = 2.0;
/// How many replays of mismatches one play keeps.
const MOST_REPLAYS: u32 = 3;

enum Role {
    Host(Host),
    /// With the game as it was before it joined, which it goes back to.
    Guest(Guest, Box<Simulation>),
}

pub(super) struct Online {
    link: Box<dyn Link>,
    role: Role,
    timeline: Timeline,
    /// The seconds until the next batch is sent.
    due: f32,
    /// Those of this machine's choices that no frame has taken yet.
    choices: Vec<Command>,
}

impl Session {
    /// This session, which has not yet ticked, able to host and join games. Nothing is opened until that is asked for.
    pub fn with_network(mut self, network: impl Network + 'static) -> Session {
        // It is what a mismatch is reported with.
        if self.simulation.game().about.seats > 1 {
            self.recording.get_or_insert_with(|| Replay::of(&self.simulation));
        }
        Session { network: Some(Box::new(network)), ..self }
    }

    /// Does as is wished. How it goes is told by [`standing`](Session::standing) and [`trouble`](Session::trouble).
    pub fn grant(&mut self, wish: &Wish) -> Result<(), Error> {
        match wish {
            Wish::Host(meeting, players) => self.go_online(meeting, Some(*players))?,
            Wish::Join(meeting) => self.go_online(meeting, None)?,
            Wish::Leave => self.go_offline(None),
            Wish::Lobby if self.online.is_none() => self.interface.open_lobby(&self.simulation.stage),
            Wish::Lobby => {}
        }
        Ok(())
    }

    /// How its play with others stands, if it is in one.
    pub fn standing(&self) -> Option<&Standing> {
        self.online.as_ref().map(|it| &it.timeline.standing)
    }

    /// Why its last play with others ended or never began, unless that was asked for.
    pub fn trouble(&self) -> Option<&str> {
        self.interface.lobby.trouble.as_deref()
    }

    /// How many times its simulation has been replaced by a corrected one.
    pub fn corrections(&self) -> u64 {
        self.corrections
    }

    /// Whether a tick has been run, and no guest still lacks it.
    pub fn has_reached(&self, tick: u64) -> bool {
        match &self.online {
            None => self.simulation.ticks() >= tick,
            Some(Online { timeline, .. }) if timeline.tick() < tick || timeline.is_in_doubt() => false,
            Some(Online { role: Role::Host(host), timeline, .. }) => host.has_told_all(timeline),
            Some(_) => true,
        }
    }

    /// With a number of players it hosts, and a game that is waiting goes on with fewer.
    fn go_online(&mut self, meeting: &Meeting, players: Option<u8>) -> Result<(), Error> {
        let game = self.simulation.game().clone();
        match (&mut self.online, players) {
            (Some(Online { role: Role::Host(host), .. }), Some(players)) => {
                host.wanted = host.wanted.min(players);
                return Ok(());
            }
            (Some(_), _) => return Ok(()),
            (None, _) => {}
        }
        let refusal = match game.about.seats {
            1 => Some("this game is for one player; handle `player_joined` in a graph, or set `players` in game.toml".to_owned()),
            seats if players.is_some_and(|it| it > seats) => Some(format!("this game is for at most {seats} players")),
            _ => (game.actions().count() > MOST_ACTIONS).then(|| format!("a game that is played online can have {MOST_ACTIONS} actions")),
        };
        refusal.map_or(Ok(()), |it| Err(Error(it)))?;
        let network = self.network.as_mut().ok_or(Error(
            "this play has no network; use `wirework run`, or in the editor, Play online".to_owned(),
        ))?;
        let (link, timeline) = (
            network.open(meeting, players.is_some()),
            Timeline::new(self.simulation.clone(), players.is_some().into()),
        );
        let role = players.map_or_else(
            || Role::Guest(Guest::default(), self.simulation.clone().into()),
            |it| Role::Host(Host::new(&timeline, it)),
        );
        self.interface.lobby.trouble = None;
        players.is_none().then(|| self.interface.lobby.remember(meeting));
        self.interface.follow_standing(Some(&timeline.standing));
        self.online = Some(Online { link, role, timeline, due: 0.0, choices: Vec::new() });
        Ok(())
    }

    /// A host plays on alone, and a guest goes back to where it was.
    fn go_offline(&mut self, trouble: Option<String>) {
        let Some(Online { mut link, role, mut timeline, .. }) = self.online.take() else { return };
        self.interface.cues.extend(timeline.cues.drain(..).map(|it| it.kind).filter(CueKind::is_grave));
        self.interface.follow_standing(None);
        (self.corrections, self.owed) = (self.corrections + 1, 0.0);
        match role {
            Role::Host(mut host) => {
                host.dismiss(&mut *link, "the host has left");
                self.simulation = timeline.settled;
                self.simulation
                    .stage
                    .play
                    .players()
                    .skip(1)
                    .for_each(|it| self.interface.choose(it, Choice::Leave));
            }
            Role::Guest(_, before) => {
                self.simulation = *before;
                self.controls = Controls::new(self.simulation.game().clone(), 1);
                self.interface.cues.push(CueKind::Restarted);
                self.interface.open_title(&self.simulation.stage);
            }
        }
        if trouble.is_some() {
            self.interface.lobby.trouble = trouble;
            self.interface.open_lobby(&self.simulation.stage);
        }
    }

    /// Leaves the others as the window closes. It says whether the game is this machine's own, and so has a last tick.
    pub(super) fn leave_for_good(&mut self) -> bool {
        if self.standing().is_some_and(|it| it.player != 1) {
            self.online = None;
            return false;
        }
        self.go_offline(None);
        true
    }

    /// Does what the menus and the graphs have wished for.
    pub(super) fn grant_wishes(&mut self) {
        for wish in std::mem::take(&mut self.interface.lobby.wishes) {
            if let Err(Error(cause)) = self.grant(&wish) {
                self.interface.cues.push(CueKind::Notice(cause.as_str().into()));
                self.interface.lobby.trouble = Some(cause);
            }
        }
    }

    /// As [`Session::advance`]. `after_tick` is also called when no tick has been added, after a correction or for cues.
    pub(super) fn advance_online(
        &mut self,
        seconds: f32,
        last_tick: u64,
        after_tick: &mut dyn FnMut(&mut Session),
    ) {
        let Some(Online { link, role, timeline, .. }) = &mut self.online else { return };
        let (was, shown) = (timeline.standing.player, self.simulation.ticks());
        let heard = match role {
            Role::Host(host) => host.hear(&mut **link, timeline, seconds),
            Role::Guest(guest, _) => {
                // The host goes once it has said all, which may not all have been shown.
                let heard = guest
                    .hear(&mut **link, timeline, seconds)
                    .or_else(|it| if guest.newest(timeline) >= last_tick { Ok(()) } else { Err(it) });
                self.owed += f64::from(guest.lag(&**link, shown) - self.owed as f32)
                    * f64::from((CATCHING_UP * seconds).min(1.0));
                heard
            }
        };
        if timeline.standing.player != was {
            self.controls = Controls::new(self.simulation.game().clone(), timeline.standing.player);
        }
        self.interface.follow_standing(Some(&timeline.standing));
        if let Err(cause) = heard {
            self.go_offline(Some(cause));
            return after_tick(self);
        }
        self.settle(last_tick);
        self.mend(after_tick);
        while self.owed >= 1.0 && self.simulation.ticks() < last_tick && self.may_guess(seconds) {
            self.owed -= 1.0;
            self.guess();
            after_tick(self);
        }
        self.owed = self.owed.min(1.0);
        self.settle(last_tick);
        self.tell(seconds);
        if self.interface.take_quitting() && self.leave_for_good() && self.simulation.has_started() {
            self.close();
        }
        self.grant_wishes();
        after_tick(self);
    }

    fn settle(&mut self, last_tick: u64) {
        let (Some(Online { link, role, timeline, .. }), shown) = (&mut self.online, self.simulation.ticks())
        else {
            return;
        };
        let host = match role {
            Role::Guest(guest, _) => return guest.settle(&mut **link, timeline, shown, last_tick),
            Role::Host(host) => host,
        };
        while timeline.tick() < shown && host.is_ready(timeline) {
            let commands = self.storage.commands(&timeline.settled.stage.play);
            let input = host.settle(&mut **link, timeline, commands).input();
            self.recording.iter_mut().for_each(|it| it.add(&input));
            self.witness.iter_mut().for_each(|witness| witness(&input));
            self.storage
                .carry_out(&timeline.settled.stage.orders, &timeline.settled.stage.play.shelf.records);
        }
        let mismatch = host.mismatch.take().filter(|_| timeline.standing.mismatches <= MOST_REPLAYS);
        if let (Some(tick), Some(network), Some(mut replay)) =
            (mismatch, &mut self.network, mismatch.and_then(|_| self.recording.clone()))
        {
            replay.truncate(tick);
            timeline.note(network.keep_replay(tick, &replay.to_bytes()));
        }
    }

    fn mend(&mut self, after_tick: &mut dyn FnMut(&mut Session)) {
        let world = |it: &Simulation| (it.level().clone(), it.stage.play.restarts);
        let before = world(&self.simulation);
        if self.online.as_mut().is_some_and(|it| it.timeline.mend(&mut self.simulation)) {
            if world(&self.simulation) != before {
                self.controls.forget_view();
            }
            self.corrections += 1;
            after_tick(self);
        }
    }

    /// If not, the game waits for these seconds.
    fn may_guess(&mut self, seconds: f32) -> bool {
        let Some(Online { role, timeline, .. }) =
            self.online.as_mut().filter(|it| it.timeline.standing.waiting.is_none())
        else {
            return false;
        };
        let known = if let Role::Guest(guest, _) = role { guest.newest(timeline) } else { timeline.tick() };
        let may = self.simulation.ticks() < known + MOST_GUESSED;
        if !may {
            timeline.standing.stalled += seconds;
            if let Role::Host(host) = role {
                host.blame(timeline, seconds);
            }
        }
        may
    }

    fn guess(&mut self) {
        let Some(&Standing { player, delay, .. }) = self.standing() else { return };
        self.feed_controls();
        let (done, mut choices) = (self.simulation.ticks(), self.scripted_choices());
        choices.extend(self.interface.take_choices());
        let own = choices
            .into_iter()
            .filter_map(|it| if let Command::Choice { choice, .. } = it { Some(choice) } else { None });
        let own =
            own.filter(|it| !matches!(it, Choice::Pause | Choice::Resume | Choice::Join | Choice::Leave));
        let fits = |it: &Command| postcard::to_stdvec(it).is_ok_and(|it| it.len() < LONGEST_FRAME - 100);
        let own = own
            .map(|choice| Command::Choice { player, choice })
            .filter(|it| player == 1 || it.is_allowed_for(player) && fits(it));
        self.online.iter_mut().zip([own]).for_each(|(it, own)| it.choices.extend(own));
        while self.online.as_ref().is_some_and(|it| it.timeline.newest_own() <= done + u64::from(delay)) {
            let mut input = self.input_of(player);
            if let (true, Driver::Scenario(scenario)) = (self.is_scripted(), &mut self.driver) {
                scenario.overrule(&mut input, done, self.simulation.game());
            }
            self.online.iter_mut().for_each(|it| {
                it.timeline.add_own(&input, it.choices.drain(..it.choices.len().min(1)).collect())
            });
        }
        self.before_tick();
        self.online.iter_mut().for_each(|it| it.timeline.guess(&mut self.simulation));
        self.controls.follow(&self.simulation.stage, self.simulation.machine.pace(), true);
        self.interface.follow(&self.simulation.stage, false);
        if self.interface.is_at_rest() {
            self.storage.keep_preferences(&self.interface.preferences);
        }
        self.after_tick();
    }

    fn tell(&mut self, seconds: f32) {
        let Some(Online { link, role, timeline, due, .. }) = &mut self.online else { return };
        for cue in &timeline.cues {
            self.interface.hear(&cue.kind);
        }
        timeline.cues.retain(|it| !matches!(it.kind, CueKind::Settings | CueKind::Online(_)));
        *due -= seconds;
        // A frame that ends a little early is not waited past.
        if *due <= 0.25 / TICKS_PER_SECOND as f32 {
            *due = (*due + PERIOD).max(0.0);
            match role {
                Role::Host(host) => host.tell(&mut **link, timeline, self.simulation.ticks()),
                Role::Guest(guest, _) => guest.tell(&mut **link, timeline),
            }
        }
    }

    /// Those of the ticks and the network, but for what is yet to be acted on here.
    pub(super) fn take_online_cues(&mut self) -> Vec<Cue> {
        let is_done = |it: &mut Cue| !matches!(it.kind, CueKind::Settings | CueKind::Online(_));
        self.online.as_mut().map_or(Vec::new(), |it| it.timeline.cues.extract_if(.., is_done).collect())
    }
}
