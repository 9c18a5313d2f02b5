//! One play of a game, and the order of a tick.

use std::fmt;
use std::sync::Arc;

use wirework_ecs::{Entity, Text, Type, Value, World};
use wirework_graph::{Host, Linked, Machine, Progress, Recipient, TICKS_PER_SECOND, show};
use wirework_physics::Lanes;

use crate::Error;
use crate::cue::{Cue, CueKind};
use crate::features::bodies::{self, Bodies};
use crate::features::outcome::Outcome;
use crate::features::spawning;
use crate::game::Game;
use crate::input::Input;
use crate::stage::{Play, Stage};

/// The length of a tick, in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

enum Phase {
    /// Runs the graphs' queue until it is empty. A tick can be suspended only here.
    Graphs,
    System(fn(&mut Stage, &mut Machine)),
}

/// Everything that a tick does once its input's events are queued, in order.
const TICK: &[Phase] = &[
    Phase::System(queue_time),
    Phase::Graphs,
    Phase::System(bodies::step),
    Phase::Graphs,
    Phase::System(|_, machine| machine.watch()),
    Phase::Graphs,
    Phase::System(restart_if_asked),
    // Last, so that between ticks the physics and the entities agree and a snapshot needs no change stamps.
    Phase::System(|stage, _| bodies::sync(stage)),
];

/// How a game begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The level's name; `None` is the one that `game.toml` names.
    pub level: Option<String>,
    /// What every random number comes from.
    pub seed: u64,
}

/// A game being played. The same game, [`Start`] and inputs give the same [`hash`](Simulation::hash) at every tick.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) stage: Stage,
    pub(crate) machine: Machine,
    /// The place in [`TICK`] of a tick that has begun and not finished.
    pub(crate) phase: Option<usize>,
}

/// An expression's value. It displays as it would in a graph's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluated {
    /// The value.
    pub value: Value,
    shown: String,
}

impl fmt::Display for Evaluated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl Simulation {
    /// The game with its level in place. Its graphs start in the first tick.
    pub fn new(game: Arc<Game>, start: &Start) -> Result<Simulation, Error> {
        let named = |typed: &str| {
            game.names.level(typed).map_err(|help| Error(format!("there is no level `{typed}`; {help}")))
        };
        let level = start.level.as_deref().map_or_else(|| Ok(game.start.clone()), named)?;
        let (stage, machine) = open_level(game, Play { level, seed: start.seed, ..Play::default() })?;
        Ok(Simulation { stage, machine, phase: None })
    }

    /// Runs one whole tick.
    pub fn tick(&mut self, input: &Input) {
        self.begin_tick(input);
        self.proceed(None);
    }

    /// Begins a tick for [`resume`](Simulation::resume) to run. One that was suspended is finished first.
    pub fn begin_tick(&mut self, input: &Input) {
        self.proceed(None);
        let Self { stage, machine, .. } = self;
        (stage.play.tick, stage.ordinal, stage.spawned) = (stage.play.tick + 1, 0, Default::default());
        machine.begin_tick();
        stage.game.wires.input.deliver(input, &mut stage.play.held, machine);
        self.phase = Some(0);
    }

    /// Goes on with the tick for at most `steps` node steps, which are taken off that count.
    pub fn resume(&mut self, steps: &mut u64) -> Progress {
        self.proceed(Some(steps))
    }

    fn proceed(&mut self, mut steps: Option<&mut u64>) -> Progress {
        let game = self.stage.game.clone();
        while let Some(place) = self.phase {
            match (&TICK[place], steps.as_deref_mut()) {
                (Phase::System(system), _) => system(&mut self.stage, &mut self.machine),
                (Phase::Graphs, None) => self.machine.run(&game.names.engine.nodes, &mut self.stage),
                (Phase::Graphs, Some(steps)) => {
                    if self.machine.run_steps(&game.names.engine.nodes, &mut self.stage, steps)
                        == Progress::Suspended
                    {
                        return Progress::Suspended;
                    }
                }
            }
            for fault in self.machine.take_faults() {
                let owner = (fault.owner != Entity::NONE).then(|| self.stage.name_of(fault.owner));
                self.stage.announce(fault.owner, CueKind::of_fault(&fault, owner));
            }
            self.phase = Some(place + 1).filter(|&next| next < TICK.len());
        }
        Progress::Done
    }

    /// The cues since this was last called.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.stage.cues)
    }

    /// The game that is being played.
    pub fn game(&self) -> &Arc<Game> {
        &self.stage.game
    }

    /// The entities.
    pub fn world(&self) -> &World {
        &self.stage.world
    }

    /// How many ticks have begun, through every restart.
    pub fn ticks(&self) -> u64 {
        self.stage.play.tick
    }

    /// Whether the level's graphs have started. Until they have, it is not worth drawing.
    pub fn has_started(&self) -> bool {
        self.machine.now() > 0
    }

    /// Whether the game is won or lost, and the words that go with that.
    pub fn outcome(&self) -> (Outcome, &Text) {
        (self.stage.play.ending.outcome, &self.stage.play.ending.message)
    }

    /// What `show_message` has on screen.
    pub fn message(&self) -> Option<&Text> {
        self.stage
            .play
            .message
            .as_ref()
            .filter(|message| self.ticks() < message.until)
            .map(|message| &message.text)
    }

    /// Chooses how many contacts the solver works on at once. It changes the speed and nothing else.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.stage.bodies.physics.set_lanes(lanes);
    }

    /// Chooses when handlers are batched. It changes the speed and nothing else.
    pub fn set_batching(&mut self, batching: wirework_graph::Batching) {
        self.machine.set_batching(batching);
    }

    /// The value of an expression of the graph language, between ticks.
    pub fn evaluate(&mut self, expression: &str) -> Result<Evaluated, Error> {
        let (linked, ty) = self.game().names.compile_expression(expression).map_err(|mut errors| {
            let first = errors.remove(0);
            Error(format!("{}; {}", first.message, first.help))
        })?;
        self.evaluate_compiled(&linked, &ty)
    }

    pub(crate) fn evaluate_compiled(
        &mut self,
        expression: &Arc<Linked>,
        ty: &Type,
    ) -> Result<Evaluated, Error> {
        let game = self.stage.game.clone();
        let value = self
            .machine
            .evaluate(expression, &game.names.engine.nodes, &mut self.stage)
            .map_err(|refusal| Error(refusal.0))?;
        Ok(Evaluated { shown: show(&value, ty, &|entity| self.stage.name_of(entity)), value })
    }
}

/// A new world with the level in it, and new graphs about to start.
fn open_level(game: Arc<Game>, play: Play) -> Result<(Stage, Machine), Error> {
    let level = &game.levels[&play.level];
    let mut machine = Machine::new(game.linked.clone(), play.seed ^ play.restarts.rotate_right(24));
    machine.set_global(game.wires.dt, Value::Float(DT));
    let mut world = World::new(game.names.environment.registry().clone());
    let bodies = Bodies::new(&mut world, level.gravity);
    let opened = spawning::attach(&game.graphs, Entity::NONE, &[], &mut machine)
        .and_then(|()| level.build(&mut world, &mut machine));
    opened.map_err(|refusal| Error(format!("the level `{}` cannot be opened: {}", play.level, refusal.0)))?;
    let mut stage =
        Stage { world, game, bodies, play, spawned: Default::default(), cues: Vec::new(), ordinal: 0 };
    bodies::sync(&mut stage);
    Ok((stage, machine))
}

fn queue_time(stage: &mut Stage, machine: &mut Machine) {
    let wires = &stage.game.wires;
    machine.set_global(wires.time, Value::Float(machine.time() as f32));
    machine.wake();
    machine.post(wires.tick, Recipient::Everyone, Vec::new());
}

fn restart_if_asked(stage: &mut Stage, machine: &mut Machine) {
    if !stage.play.ending.restart {
        return;
    }
    let play = Play {
        restarts: stage.play.restarts + 1,
        ending: Default::default(),
        message: None,
        ..stage.play.clone()
    };
    let (mut fresh, graphs) =
        open_level(stage.game.clone(), play).expect("the level opened when the game began");
    fresh.bodies.physics.set_lanes(stage.bodies.physics.lanes());
    (fresh.cues, fresh.ordinal) = (std::mem::take(&mut stage.cues), stage.ordinal);
    (*stage, *machine) = (fresh, graphs);
    stage.announce(Entity::NONE, CueKind::Restarted);
}
