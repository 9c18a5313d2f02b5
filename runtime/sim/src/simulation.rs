//! One play of a game, and the order of a tick.

use std::fmt;
use std::sync::Arc;

use wirework_ecs::{Entity, Text, Type, Value, World};
use wirework_graph::debug::Watcher;
use wirework_graph::{Batching, Host, Linked, Machine, Progress, Recipient, TICKS_PER_SECOND, show};
use wirework_physics::Lanes;

use crate::Error;
use crate::cue::{Cue, CueKind};
use crate::derived;
use crate::features::animation;
use crate::features::bodies;
use crate::features::levels;
use crate::features::lines::DebugLine;
use crate::features::looks;
use crate::features::outcome::Outcome;
use crate::features::{navigation, pointing, saving, screens, senses};
use crate::game::Game;
use crate::input::Input;
use crate::scenario::Observed;
use crate::stage::{Play, Stage};

/// The length of a tick, in seconds.
pub(crate) const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

enum Phase {
    /// Runs the graphs' queue until it is empty. A tick can be suspended only here.
    Graphs,
    System(fn(&mut Stage, &mut Machine)),
}

/// Everything that a tick does once its input's events are queued, in order, each with what the debugger calls it.
const TICK: &[(&str, Phase)] = &[
    ("finding the way", Phase::System(navigation::survey)),
    (GRAPHS, Phase::System(queue_time)),
    (GRAPHS, Phase::Graphs),
    ("added systems", Phase::System(added_systems)),
    ("finding the way", Phase::System(navigation::steer)),
    ("animation", Phase::System(animation::advance)),
    ("physics", Phase::System(bodies::step)),
    ("animation", Phase::System(animation::settle)),
    ("senses", Phase::System(senses::watch)),
    (GRAPHS, Phase::Graphs),
    (GRAPHS, Phase::System(|_, machine| machine.watch())),
    (GRAPHS, Phase::Graphs),
    ("formulas", Phase::System(derived::queue)),
    ("formulas", Phase::Graphs),
    ("saving", Phase::System(saving::save_before_change)),
    ("level change", Phase::System(levels::change_if_asked)),
    ("saving", Phase::System(saving::save_the_rest)),
    // Last, so that between ticks the physics and the entities agree and a snapshot needs no change stamps.
    ("physics", Phase::System(|stage, _| stage.settle())),
];
pub(crate) const GRAPHS: &str = "graphs";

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
    /// The events of this tick that the machine was told to observe.
    pub(crate) observed: Vec<Observed>,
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
        let (stage, machine) =
            levels::begin(game, Play { first_level: level, seed: start.seed, ..Play::default() })?;
        Ok(Simulation::of(stage, machine))
    }

    pub(crate) fn of(stage: Stage, machine: Machine) -> Simulation {
        Simulation { stage, machine, phase: None, observed: Vec::new() }
    }

    /// Runs one whole tick.
    pub fn tick(&mut self, input: &Input) {
        self.begin_tick(input);
        self.proceed(None);
    }

    /// Begins a tick for [`resume`](Simulation::resume) to run. One that was suspended is finished first.
    pub fn begin_tick(&mut self, input: &Input) {
        self.proceed(None);
        let Self { stage, machine, observed, .. } = self;
        observed.clear();
        stage.begin_tick();
        input.commands.iter().for_each(|command| saving::obey(command, stage, machine));
        input.choices().for_each(|(player, choice)| choice.obey_early(player, stage, machine));
        // A level's first tick is never held, so that its graphs hear it start.
        let is_held = stage.play.is_interrupted || stage.has_pausing_screen();
        machine.set_held(std::mem::replace(&mut stage.play.has_started, true) && is_held);
        machine.begin_tick();
        let game = stage.game.clone();
        machine.set_global(game.wires.time, Value::Float(machine.time() as f32));
        machine.set_global(game.wires.dt, Value::Float(DT * machine.pace()));
        stage.play.dialogue.begin_tick(machine.pace() == 0.0);
        if machine.pace() > 0.0 {
            stage.throttles.clear();
        }
        game.wires.input.deliver(input, stage, machine);
        input.choices().for_each(|(player, choice)| choice.obey(player, stage, machine));
        self.phase = Some(0);
    }

    /// Goes on with the tick for at most `steps` node steps, which are taken off that count.
    pub fn resume(&mut self, steps: &mut u64) -> Progress {
        self.proceed(Some(steps))
    }

    fn proceed(&mut self, mut steps: Option<&mut u64>) -> Progress {
        let game = self.stage.game.clone();
        while self.phase.is_some() {
            if self.run_phase(&game, steps.as_deref_mut().map(|steps| steps as _)) == Progress::Suspended {
                return Progress::Suspended;
            }
        }
        Progress::Done
    }

    /// The name of the phase that the tick under way has got to.
    pub(crate) fn phase_name(&self) -> Option<&'static str> {
        self.phase.map(|place| TICK[place].0)
    }

    /// Goes on with that phase, until it is over or the watcher holds it up. `game` is this simulation's.
    pub(crate) fn run_phase(&mut self, game: &Game, watcher: Option<&mut dyn Watcher<Stage>>) -> Progress {
        let Some(place) = self.phase else { return Progress::Done };
        let nodes = &game.names.engine.nodes;
        match (&TICK[place].1, watcher) {
            (Phase::System(system), _) => system(&mut self.stage, &mut self.machine),
            (Phase::Graphs, None) => self.machine.run(nodes, &mut self.stage),
            (Phase::Graphs, Some(watcher)) => {
                if self.machine.run_watched(nodes, &mut self.stage, watcher) == Progress::Suspended {
                    return Progress::Suspended;
                }
            }
        }
        self.observed.append(&mut self.machine.take_observed());
        for fault in self.machine.take_faults() {
            let owner = (fault.owner != Entity::NONE).then(|| self.stage.name_of(fault.owner));
            self.stage.announce(fault.owner, CueKind::of_fault(&fault, owner));
        }
        self.phase = Some(place + 1).filter(|&next| next < TICK.len());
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

    /// The game's seconds, as graphs have them in `time`.
    pub fn time(&self) -> f64 {
        self.machine.time()
    }

    /// Whether game time stood still in the last tick.
    pub fn is_still(&self) -> bool {
        self.machine.pace() == 0.0
    }

    /// Whether the level's graphs have started. Until they have, it is not worth drawing.
    pub fn has_started(&self) -> bool {
        self.stage.play.has_started
    }

    /// The name of the level that is being played.
    pub fn level(&self) -> &Text {
        &self.stage.play.level
    }

    /// Whether the game is won or lost, and the words that go with that.
    pub fn outcome(&self) -> (Outcome, &Text) {
        (self.stage.play.ending.outcome, &self.stage.play.ending.message)
    }

    /// What `show_message` has on screen.
    pub fn message(&self) -> Option<&Text> {
        self.stage
            .play
            .messages
            .last()
            .filter(|message| self.ticks() < message.until)
            .map(|message| &message.text)
    }

    /// What `show_prompt` has on screen.
    pub fn prompt(&self) -> Option<&Text> {
        self.stage.play.prompts.last().map(|it| &it.1)
    }

    /// What `draw_line` has on screen.
    pub fn lines(&self) -> &[DebugLine] {
        &self.stage.play.lines
    }

    /// Chooses how many contacts the solver works on at once. It changes the speed and nothing else.
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.stage.bodies.physics.set_lanes(lanes);
    }

    /// Chooses when handlers are batched. It changes the speed and nothing else.
    pub fn set_batching(&mut self, batching: Batching) {
        self.stage.batching = batching;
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

fn added_systems(stage: &mut Stage, machine: &mut Machine) {
    let game = stage.game.clone();
    game.names
        .engine
        .systems
        .iter()
        .filter(|_| machine.pace() > 0.0)
        .for_each(|system| system(stage, machine.pace() * DT));
}

fn queue_time(stage: &mut Stage, machine: &mut Machine) {
    screens::advance(stage, machine);
    pointing::hover(stage, machine);
    looks::advance(stage, machine);
    machine.wake();
    machine.post(stage.game.wires.tick, Recipient::Everyone, Vec::new());
}
