//! Feeds a simulation, at sixty ticks a second whatever the frame rate.

use std::sync::Arc;

use wirework_ecs::{Entity, Transform, Vec2};
use wirework_graph::TICKS_PER_SECOND;

use crate::Error;
use crate::controls::{Controls, DeviceEvent};
use crate::cue::Cue;
use crate::features::camera::Viewpoint;
use crate::game::Game;
use crate::input::{Command, Input};
use crate::problem::Problem;
use crate::replay::Replay;
use crate::scenario::Scenario;
use crate::simulation::{DT, Simulation, Start};
use crate::storage::Storage;

/// The shape of the window that scenarios are played in.
const SCENARIO_ASPECT: f32 = 16.0 / 9.0;
/// The most game time that one frame makes up for, in seconds. After a longer stall the game is simply late.
pub(crate) const LONGEST_FRAME: f64 = 0.25;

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
    pub(crate) controls: Controls,
    pub(crate) driver: Driver,
    recording: Option<Replay>,
    witness: Option<Witness>,
    storage: Storage,
    /// The last tick whose input was made here. Only its orders are carried out, so one that is run again saves nothing.
    live_tick: Option<u64>,
    failures: Vec<Problem>,
    pub(crate) aspect: f32,
    /// The ticks, whole and in part, that time has earned and that have not been run.
    owed: f64,
}

impl Session {
    /// Begins a game. A replay has a start of its own, which it uses instead.
    pub fn new(game: Arc<Game>, start: &Start, driver: Driver) -> Result<Session, Error> {
        let start = if let Driver::Replay(replay) = &driver { &replay.start(&game)? } else { start };
        let (controls, simulation) = (Controls::new(game.clone()), Simulation::new(game, start)?);
        let mut session = Session {
            simulation,
            controls,
            driver,
            recording: None,
            witness: None,
            storage: Storage::in_memory(),
            live_tick: None,
            failures: Vec::new(),
            aspect: SCENARIO_ASPECT,
            owed: 0.0,
        };
        session.check_expectations();
        Ok(session)
    }

    /// This session, which has not yet ticked, keeping its inputs for [`Session::recording`].
    pub fn recorded(self) -> Session {
        Session { recording: Some(Replay::of(&self.simulation)), ..self }
    }

    /// This session, which has not yet ticked, with somewhere to keep saved games. Without, they last as long as it does.
    pub fn with_storage(self, storage: Storage) -> Session {
        Session { storage, ..self }
    }

    /// This session, which shows each input to `witness` before its tick runs.
    pub fn witnessed(self, witness: impl FnMut(&Input) + 'static) -> Session {
        Session { witness: Some(Box::new(witness)), ..self }
    }

    /// The play so far, if it is being recorded.
    pub fn recording(&self) -> Option<Replay> {
        let mut replay = self.recording.clone()?;
        replay.hash = Some(self.simulation.hash());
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

    /// Sets the window's width over its height, by which the pointer becomes a line in the world.
    pub fn set_aspect(&mut self, aspect: f32) {
        self.aspect = aspect;
    }

    /// Passes on what a device did. A press waits until a tick has taken it.
    pub fn device_event(&mut self, event: DeviceEvent) {
        if !self.is_scripted() {
            self.controls.handle(event);
        }
    }

    /// Lets a frame's time pass, calling `after_tick` for each tick that falls due, up to `last_tick`. Returns how
    /// far the frame lies between the last tick and the next, from 0 to 1.
    pub fn advance(&mut self, seconds: f64, last_tick: u64, mut after_tick: impl FnMut(&mut Session)) -> f32 {
        let seconds = seconds.clamp(0.0, LONGEST_FRAME);
        if !self.is_scripted() {
            self.controls.frame(seconds as f32);
        }
        self.owed += seconds * f64::from(TICKS_PER_SECOND);
        while self.owed >= 1.0 && self.simulation.ticks() < last_tick {
            self.owed -= 1.0;
            self.run_tick();
            after_tick(self);
        }
        self.owed.min(1.0) as f32
    }

    /// Runs one tick, as one frame.
    pub fn tick(&mut self) {
        if !self.is_scripted() {
            self.controls.frame(DT);
        }
        self.run_tick();
    }

    /// Runs a last tick, in which graphs hear that the window was closed, if a player is in control.
    pub fn close(&mut self) {
        if !self.is_scripted() && self.simulation.has_started() {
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

    /// Gives the controls graph what a scenario does before the next tick.
    pub(crate) fn feed_controls(&mut self) {
        if let Driver::Scenario(scenario) = &self.driver
            && self.is_scripted()
        {
            let events = scenario.steps_at(self.simulation.ticks()).iter().flat_map(|step| &step.events);
            events.for_each(|&event| self.controls.handle(event));
            self.controls.frame(DT);
        }
    }

    /// The next tick's input.
    pub(crate) fn take_input(&mut self) -> Input {
        let (done, stage, is_scripted) =
            (self.simulation.ticks(), &self.simulation.stage, self.is_scripted());
        self.controls.recall(None, stage, self.aspect);
        let player = match &mut self.driver {
            Driver::Replay(replay) if let Some(input) = replay.input(done + 1, self.simulation.game()) => {
                self.controls.recall(input.players.first(), stage, self.aspect);
                self.controls.keep_recalled();
                return input;
            }
            Driver::Scenario(scenario) if is_scripted => {
                let mut player = self.controls.take_input(stage, SCENARIO_ASPECT);
                if scenario.overrule(&mut player, done, self.simulation.game()) {
                    self.controls.recall(Some(&player), stage, self.aspect);
                }
                player
            }
            _ => self.controls.take_input(stage, self.aspect),
        };
        self.live_tick = Some(done + 1);
        Input { players: vec![player], commands: self.storage.commands(&self.simulation.stage.play) }
    }

    /// Has the camera follow the tick that has just ended. If that was played and not repeated, does what it asks of the
    /// storage and the view.
    pub(crate) fn serve(&mut self) {
        let stage = &self.simulation.stage;
        let is_live = self.live_tick.take_if(|tick| *tick == stage.play.tick).is_some();
        self.controls.follow(stage, self.simulation.machine.pace(), is_live);
        if is_live {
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
            self.controls.keep_recalled();
            [DeviceEvent::FocusLost, DeviceEvent::PadLost]
                .into_iter()
                .for_each(|event| self.controls.handle(event));
        }
    }

    fn check_expectations(&mut self) {
        if let Driver::Scenario(scenario) = &mut self.driver {
            self.failures.extend(scenario.check(&mut self.simulation));
        }
    }

    /// The scenario's expectations that have not held so far.
    pub fn failures(&self) -> &[Problem] {
        &self.failures
    }

    /// The cues of the controls graph and of the ticks, since this was last called.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        let mut cues = self.controls.take_cues(self.simulation.ticks());
        cues.append(&mut self.simulation.take_cues());
        cues
    }

    /// Where the player looks from, as the last tick left things.
    pub fn viewpoint(&self) -> Viewpoint {
        self.viewpoint_between(1.0, |entity| self.simulation.drawn(entity))
    }

    /// The same at a frame that lies a fraction of the way through that tick. `place` says where each entity is being drawn.
    pub fn viewpoint_between(&self, fraction: f32, place: impl Fn(Entity) -> Option<Transform>) -> Viewpoint {
        let viewpoint = self.controls.viewpoint(&self.simulation.stage, fraction, &place);
        Viewpoint { captures_pointer: viewpoint.captures_pointer && !self.is_scripted(), ..viewpoint }
    }

    /// The pointer, from (0, 0) at the window's top left to (1, 1).
    pub fn pointer(&self) -> Vec2 {
        self.controls.pointer()
    }
}
