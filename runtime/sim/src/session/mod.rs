//! Feeds a simulation, at sixty ticks a second whatever the frame rate.

mod devices;
mod online;
mod scripted;
mod seating;
mod showing;

use std::sync::Arc;

use wirework_ecs::{Entity, Vec2};
use wirework_graph::TICKS_PER_SECOND;

use self::seating::Seating;
pub use self::showing::View;
use crate::Error;
use crate::controls::Controls;
use crate::cue::Cue;
use crate::game::Game;
use crate::input::{Command, Input};
use crate::interface::{Interface, SCENARIO_WINDOW};
use crate::online::{Member, Network};
use crate::problem::Problem;
use crate::replay::Replay;
use crate::scenario::Scenario;
use crate::simulation::{DT, Simulation, Start};
use crate::storage::Storage;

/// The most game time that one frame makes up for, in seconds. After a longer stall the game is simply late.
pub const LONGEST_FRAME: f64 = 0.25;

/// Where a session's input comes from. When a scenario or a replay is over, the devices take its place.
pub enum Driver {
    /// [`Session::device_event`].
    Devices,
    /// A scenario's steps, through the controls graph.
    Scenario(Scenario),
    /// A recording of what the controls graph gave.
    Replay(Replay),
}

type Witness = Box<dyn FnMut(&Input)>;

/// A simulation with its controls, its clock and its recording. It is told the time, and reads no clock.
pub struct Session {
    pub(crate) simulation: Simulation,
    /// The first player's, which a debugger can stop in, and those of the others.
    pub(crate) controls: Controls,
    guests: Vec<Controls>,
    seating: Seating,
    /// The gamepad that was last used.
    last_pad: u32,
    pub(crate) interface: Interface,
    pub(crate) driver: Driver,
    recording: Option<Replay>,
    witness: Option<Witness>,
    storage: Storage,
    network: Option<Box<dyn Network>>,
    online: Option<Member>,
    corrections: u64,
    /// The last tick whose input was made here. Only its orders are carried out, so one that is run again saves nothing.
    live_tick: Option<u64>,
    failures: Vec<Problem>,
    /// That of the window, in pixels.
    size: Vec2,
    /// The ticks, whole and in part, that time has earned and that have not been run.
    owed: f64,
}

impl Session {
    /// Begins a game. A replay has a start of its own, which it uses instead.
    pub fn new(game: Arc<Game>, start: &Start, driver: Driver) -> Result<Session, Error> {
        let start = if let Driver::Replay(replay) = &driver { &replay.start(&game)? } else { start };
        let guests = (2..=game.about.players).map(|player| Controls::new(game.clone(), player)).collect();
        let (controls, simulation) = (Controls::new(game.clone(), 1), Simulation::new(game, start)?);
        let mut session = Session {
            simulation,
            controls,
            guests,
            seating: Seating::default(),
            last_pad: 0,
            interface: Interface::new(),
            driver,
            recording: None,
            witness: None,
            storage: Storage::in_memory(),
            network: None,
            online: None,
            corrections: 0,
            live_tick: None,
            failures: Vec::new(),
            size: SCENARIO_WINDOW,
            owed: 0.0,
        };
        if let Driver::Scenario(scenario) = &session.driver {
            session.interface.chosen_language = scenario.language.clone();
            if scenario.has_title {
                session = session.with_title();
            }
        }
        session.check_expectations();
        Ok(session)
    }

    /// This session, which has not yet ticked, waiting on its title screen if it has one.
    pub fn with_title(mut self) -> Session {
        if !self.interface.is_in_menu() {
            self.interface.open_title(&self.simulation.stage);
        }
        self
    }

    /// This session, which has not yet ticked, keeping its inputs for [`Session::recording`].
    pub fn recorded(self) -> Session {
        Session { recording: Some(Replay::of(&self.simulation)), ..self }
    }

    /// This session, which has not yet ticked, with somewhere to keep saved games and the player's settings. Without, they last as long as it does.
    pub fn with_storage(mut self, mut storage: Storage) -> Session {
        self.interface.preferences = storage.read_preferences();
        Session { storage, ..self }
    }

    /// This session, which shows each input to `witness` before its tick runs.
    pub fn witnessed(self, witness: impl FnMut(&Input) + 'static) -> Session {
        Session { witness: Some(Box::new(witness)), ..self }
    }

    /// The play so far, if it is being recorded.
    pub fn recording(&self) -> Option<Replay> {
        let mut replay = self.recording.clone()?;
        replay.hash = (replay.ticks() == self.simulation.ticks()).then(|| self.simulation.hash());
        Some(replay)
    }

    /// The game's state.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The same, to evaluate in or to replace with a restored one.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// How many ticks the scenario or replay lasts.
    pub fn length(&self) -> Option<u64> {
        match &self.driver {
            Driver::Devices => None,
            Driver::Scenario(scenario) => Some(scenario.ticks()),
            Driver::Replay(replay) => Some(replay.ticks()),
        }
    }

    pub(crate) fn is_scripted(&self) -> bool {
        self.length().is_some_and(|length| self.simulation.ticks() < length)
    }

    /// Sets the window's size in pixels, by which the pointer becomes a line in the world or a place on a screen.
    pub fn set_size(&mut self, size: Vec2) {
        self.size = size.max(Vec2::ONE);
    }

    /// Lets a frame's time pass, calling `after_tick` for each tick that falls due, up to `last_tick`. Returns how
    /// far the frame lies between the last tick and the next, from 0 to 1.
    pub fn advance(&mut self, seconds: f64, last_tick: u64, mut after_tick: impl FnMut(&mut Session)) -> f32 {
        let seconds = seconds.clamp(0.0, LONGEST_FRAME);
        if !self.is_scripted() {
            self.frame(seconds as f32);
        }
        self.owed += seconds * f64::from(TICKS_PER_SECOND);
        self.grant_wishes();
        self.advance_online(seconds as f32, last_tick, &mut after_tick);
        while self.online.is_none() && self.owed >= 1.0 && self.simulation.ticks() < last_tick {
            self.owed -= 1.0;
            self.run_tick();
            self.grant_wishes();
            after_tick(self);
        }
        self.owed.clamp(0.0, 1.0) as f32
    }

    /// Runs one tick, as one frame. Online, that time passes, and any tick that falls due is run.
    pub fn tick(&mut self) {
        if self.online.is_some() {
            self.advance(DT.into(), u64::MAX, |_| ());
            return;
        } else if !self.is_scripted() {
            self.frame(DT);
        }
        self.run_tick();
        self.grant_wishes();
    }

    /// Runs a last tick, in which graphs hear that the window was closed, if a player is in control.
    pub fn close(&mut self) {
        if self.leave_for_good() && !self.is_scripted() && self.simulation.has_started() {
            self.storage.news.push(Command::Close);
            self.tick();
        }
    }

    fn run_tick(&mut self) {
        self.feed_controls();
        let input = self.take_input();
        if let Some(recording) = &mut self.recording {
            recording.push(&input, self.simulation.game());
        }
        self.witness.iter_mut().for_each(|witness| witness(&input));
        self.before_tick();
        self.simulation.tick(&input);
        self.serve();
        self.after_tick();
    }

    /// The next tick's input.
    pub(crate) fn take_input(&mut self) -> Input {
        let (done, is_scripted) = (self.simulation.ticks(), self.is_scripted());
        self.recall(&[]);
        if let Driver::Replay(replay) = &self.driver
            && let Some(input) = replay.input(done + 1, self.simulation.game())
        {
            self.recall(&input.players);
            self.all_controls().for_each(Controls::keep_recalled);
            return input;
        }
        let (mut players, mut choices) = self.take_players();
        if let Driver::Scenario(scenario) = &mut self.driver
            && is_scripted
        {
            choices.retain(|it| scenario.lets_menus_say(it));
            if scenario.overrule(&mut players[0], done, self.simulation.game()) {
                self.recall(&players[..1]);
            }
        }
        self.live_tick = Some(done + 1);
        let mut commands = self.storage.commands(&self.simulation.stage.play);
        commands.extend(choices.into_iter().chain(self.scripted_choices()));
        Input { players, commands }
    }

    /// Has the camera follow the tick that has just ended. If that was played and not repeated, does what it asks of the
    /// storage and the view.
    pub(crate) fn serve(&mut self) {
        let stage = &self.simulation.stage;
        let is_live = self.live_tick.take_if(|tick| *tick == stage.play.tick).is_some();
        for controls in [&mut self.controls].into_iter().chain(&mut self.guests) {
            controls.follow(stage, self.simulation.machine.pace(), is_live);
        }
        self.interface.follow(stage, is_live);
        if is_live {
            if self.interface.is_at_rest() {
                self.storage.keep_preferences(&self.interface.preferences);
            }
            self.storage.carry_out(&stage.orders, &stage.play.shelf.records);
            stage.loaded.iter().for_each(|(_, view)| self.controls.look(*view, stage));
        }
    }

    pub(crate) fn before_tick(&mut self) {
        if let Driver::Scenario(scenario) = &self.driver {
            scenario.observe(&mut self.simulation);
        }
    }

    pub(crate) fn after_tick(&mut self) {
        self.check_expectations();
        if self.length() == Some(self.simulation.ticks()) {
            self.all_controls().for_each(Controls::keep_recalled);
            self.let_go();
        }
    }

    fn check_expectations(&mut self) {
        if let Driver::Scenario(scenario) = &mut self.driver {
            self.failures.extend(scenario.check(&mut self.simulation));
        }
        self.check_texts();
    }

    /// The scenario's expectations that have not held so far.
    pub fn failures(&self) -> &[Problem] {
        &self.failures
    }

    /// The cues of the controls graphs, the menus and the ticks, since this was last called.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        let (tick, mut kinds) = (self.simulation.ticks(), std::mem::take(&mut self.interface.cues));
        self.all_controls().for_each(|controls| kinds.extend(controls.take_cues()));
        // Counted down from the top, where no tick's own ordinals reach.
        let own = kinds.into_iter().zip((0..u32::MAX).rev()).map(|(kind, ordinal)| Cue {
            tick,
            ordinal,
            source: Entity::NONE,
            kind,
        });
        let online = self.online.iter_mut().flat_map(|it| it.take_cues(false));
        own.chain(self.simulation.take_cues()).chain(online).collect()
    }
}
