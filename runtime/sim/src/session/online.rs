//! A session that is played with others: how it comes to be, keeps time, and ends.

use super::{Driver, Session};
use crate::Error;
use crate::choice::Choice;
use crate::controls::Controls;
use crate::cue::CueKind;
use crate::online::{MOST_ACTIONS, Meeting, Member, Network, Standing, Wish};
use crate::replay::Replay;
use crate::simulation::Simulation;

/// The share of its lag that a guest makes up in a second.
const CATCHING_UP: f32 = 2.0;
/// How many replays of mismatches one play keeps.
const MOST_REPLAYS: u32 = 3;

impl Session {
    /// This session, which has not yet ticked, able to host and join games. Nothing is opened until that is asked for.
    pub fn with_network(mut self, network: impl Network + 'static) -> Session {
        // A mismatch is reported with a replay from the first tick, and hosting can begin at any later one.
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
        self.online.as_ref().map_or(self.simulation.ticks() >= tick, |it| it.has_reached(tick))
    }

    /// With a number of players it hosts, and a game that is waiting goes on with fewer.
    fn go_online(&mut self, meeting: &Meeting, players: Option<u8>) -> Result<(), Error> {
        if let Some(member) = &mut self.online {
            players.into_iter().for_each(|it| member.make_do_with(it));
            return Ok(());
        }
        let game = self.simulation.game();
        let refusal = match game.about.seats {
            1 => Some("this game is for one player; handle `player_joined` in a graph, or set `players` in game.toml".to_owned()),
            seats if players.is_some_and(|it| it > seats) => Some(format!("this game is for at most {seats} players")),
            _ => (game.actions().count() > MOST_ACTIONS).then(|| format!("a game that is played online can have {MOST_ACTIONS} actions")),
        };
        refusal.map_or(Ok(()), |it| Err(Error(it)))?;
        let network = self.network.as_mut().ok_or(Error(
            "this play has no network; use `wirework run`, or in the editor, Play online".to_owned(),
        ))?;
        let member = Member::new(network.open(meeting, players.is_some()), &self.simulation, players);
        self.interface.lobby.trouble = None;
        if !member.hosts() {
            self.interface.lobby.remember(meeting);
        }
        self.interface.follow_standing(Some(&member.timeline.standing));
        self.online = Some(member);
        Ok(())
    }

    /// A host plays on alone, and a guest goes back to where it was.
    fn go_offline(&mut self, trouble: Option<String>) {
        let Some(member) = self.online.take() else { return };
        let (was_host, (simulation, cues)) = (member.hosts(), member.leave());
        self.interface.cues.extend(cues);
        self.interface.follow_standing(None);
        (self.simulation, self.corrections, self.owed) = (simulation, self.corrections + 1, 0.0);
        if was_host {
            let guests = self.simulation.stage.play.players().skip(1);
            guests.for_each(|it| self.interface.choose(it, Choice::Leave));
        } else {
            self.controls = Controls::new(self.simulation.game().clone(), 1);
            self.interface.cues.push(CueKind::Restarted);
            self.interface.open_title(&self.simulation.stage);
        }
        if trouble.is_some() {
            self.interface.lobby.trouble = trouble;
            self.interface.open_lobby(&self.simulation.stage);
        }
    }

    /// Leaves the others as the window closes. It says whether the game is this machine's own, and so has a last tick.
    pub(super) fn leave_for_good(&mut self) -> bool {
        let was_guest = self.online.take_if(|it| !it.hosts()).is_some();
        self.go_offline(None);
        !was_guest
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
        let Some(member) = &mut self.online else { return };
        let was = member.timeline.standing.player;
        let heard = member.hear(seconds, last_tick);
        if let Some(lag) = member.lag(self.simulation.ticks()) {
            self.owed += (f64::from(lag) - self.owed) * f64::from((CATCHING_UP * seconds).min(1.0));
        }
        let standing = &member.timeline.standing;
        if standing.player != was {
            self.controls = Controls::new(self.simulation.game().clone(), standing.player);
        }
        self.interface.follow_standing(Some(standing));
        if let Err(cause) = heard {
            self.go_offline(Some(cause));
            return after_tick(self);
        }
        self.settle(last_tick);
        if self.mend() {
            after_tick(self);
        }
        while self.owed >= 1.0 && self.simulation.ticks() < last_tick && self.guess(seconds) {
            self.owed -= 1.0;
            after_tick(self);
        }
        self.owed = self.owed.min(1.0);
        self.settle(last_tick);
        if let Some(member) = &mut self.online {
            member.take_cues(true).for_each(|it| self.interface.hear(&it.kind));
            member.tell(self.simulation.ticks(), seconds);
        }
        if self.interface.take_quitting() && self.leave_for_good() && self.simulation.has_started() {
            self.close();
        }
        self.grant_wishes();
        after_tick(self);
    }

    /// Runs the ticks that all can agree on. Only the host records them, and saves.
    fn settle(&mut self, last_tick: u64) {
        let (Some(member), shown) = (&mut self.online, self.simulation.ticks()) else { return };
        member.follow_host(shown, last_tick);
        while let Some(input) = member.settle_next(shown, |play| self.storage.commands(play)) {
            self.recording.iter_mut().for_each(|it| it.add(&input));
            self.witness.iter_mut().for_each(|witness| witness(&input));
            let stage = &member.timeline.settled.stage;
            self.storage.carry_out(&stage.orders, &stage.play.shelf.records);
        }
        if let Some(tick) = member.take_mismatch()
            && member.timeline.standing.mismatches <= MOST_REPLAYS
            && let (Some(network), Some(mut replay)) = (&mut self.network, self.recording.clone())
        {
            replay.truncate(tick);
            member.timeline.note(network.keep_replay(tick, &replay.to_bytes()));
        }
    }

    /// Puts what is shown right if a guess was wrong, and says whether one was.
    fn mend(&mut self) -> bool {
        let world = |it: &Simulation| (it.level().clone(), it.stage.play.restarts);
        let before = world(&self.simulation);
        let was_wrong = self.online.as_mut().is_some_and(|it| it.timeline.mend(&mut self.simulation));
        if world(&self.simulation) != before {
            self.controls.forget_view();
        }
        self.corrections += u64::from(was_wrong);
        was_wrong
    }

    /// Shows one more tick, or else has the game wait for some seconds. It says whether it did.
    fn guess(&mut self, seconds: f32) -> bool {
        let done = self.simulation.ticks();
        // It is set aside while the rest of the session makes its input.
        let Some(mut member) = self.online.take_if(|it| it.may_guess(done, seconds)) else { return false };
        self.feed_controls();
        member.choose(self.scripted_choices());
        member.choose(self.interface.take_choices());
        while member.wants_input(done) {
            let mut input = self.input_of(member.timeline.standing.player);
            if let (true, Driver::Scenario(scenario)) = (self.is_scripted(), &mut self.driver) {
                scenario.overrule(&mut input, done, self.simulation.game());
            }
            member.add_input(&input);
        }
        self.before_tick();
        member.timeline.guess(&mut self.simulation);
        self.online = Some(member);
        self.controls.follow(&self.simulation.stage, self.simulation.machine.pace(), true);
        self.interface.follow(&self.simulation.stage, false);
        if self.interface.is_at_rest() {
            self.storage.keep_preferences(&self.interface.preferences);
        }
        self.after_tick();
        true
    }
}
