//! A test of a game: timed device input, and expectations as expressions.

mod events;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use wirework_assets::{Source, read_text};
use wirework_ecs::{Text, Type, Value, Vec2, Vec3};
use wirework_graph::Linked;

pub(crate) use self::events::{Condition, ExpectedEvent, Observed};
use crate::choice::Choice;
use crate::controls::DeviceEvent;
use crate::files;
use crate::game::{Game, Names};
use crate::input::{Command, PlayerInput};
use crate::problem::{Problem, TextFile};
use crate::simulation::{Simulation, Start};

/// A file of a game's `tests` folder.
#[derive(Clone)]
pub struct Scenario {
    /// The level and seed that it asks for.
    pub start: Start,
    /// Whether it begins on the title screen.
    pub(crate) has_title: bool,
    /// The code of the language that it is played in.
    pub(crate) language: Option<String>,
    /// In order of time.
    pub(crate) steps: Vec<Step>,
    pub(crate) expected_events: Vec<ExpectedEvent>,
    /// All that the steps so far have given.
    pub(crate) given: Given,
}

/// Input that a scenario gives past the controls graph. Each part holds until it is given again.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Given {
    pub actions: BTreeMap<Text, Vec2>,
    pub view: Option<[i16; 2]>,
    /// Where the line through the pointer starts, and its direction.
    pub aim: Option<[Vec3; 2]>,
}

#[derive(Clone)]
pub(crate) struct Step {
    /// How many ticks have run when it happens.
    pub tick: u64,
    pub expectations: Vec<Expectation>,
    /// Words that are to be in the window, or not, and what to report otherwise.
    pub texts: Vec<(String, bool, Problem)>,
    /// The gamepad that it uses, from 0.
    pub pad: u32,
    pub acts: Vec<Act>,
    pub given: Given,
}

/// One thing that a step does.
#[derive(Clone)]
pub(crate) enum Act {
    Device(DeviceEvent),
    /// A click or a tap on whatever has some words, and what to report if nothing has.
    Press {
        words: String,
        by_touch: bool,
        failure: Box<Problem>,
    },
    /// One player's choice, past the menus.
    Choose(u8, Choice),
}

#[derive(Clone)]
pub(crate) struct Expectation {
    pub condition: Arc<Linked>,
    /// The parts of the condition whose values explain a failure, each with its text.
    pub parts: Vec<(String, Arc<Linked>, Type)>,
    /// What to report, but for its help.
    pub failure: Problem,
}

impl Scenario {
    /// Reads a scenario from anywhere.
    pub fn open(path: &Path, names: &Names) -> Result<Scenario, Vec<Problem>> {
        files::read_scenario(TextFile::new(path.to_owned(), read_text(path)), names)
    }

    /// Every scenario in a game's `tests` folder, by its file's name.
    pub fn all(source: &Source, names: &Names) -> Vec<(String, Result<Scenario, Vec<Problem>>)> {
        let found = files::names_in(source, "tests", "toml");
        found
            .map(|name| (name.to_owned(), files::read_scenario(files::text_file(source, name), names)))
            .collect()
    }

    /// How many ticks it lasts: until its last step, and one more if that has input.
    pub fn ticks(&self) -> u64 {
        self.steps
            .iter()
            .map(|step| step.tick + u64::from(!step.acts.is_empty() || step.given != Given::default()))
            .max()
            .unwrap_or(0)
    }

    /// Puts what has been given by the end of a tick in place of what the controls gave, and says whether that includes the view.
    pub(crate) fn overrule(&mut self, player: &mut PlayerInput, done: u64, game: &Game) -> bool {
        let mut given = std::mem::take(&mut self.given);
        for step in self.steps_at(done) {
            given.actions.extend(step.given.actions.clone());
            (given.view, given.aim) = (step.given.view.or(given.view), step.given.aim.or(given.aim));
        }
        for (name, value) in game.actions().zip(&mut player.actions) {
            *value = given.actions.get(name).copied().unwrap_or(*value);
        }
        player.view = given.view.unwrap_or(player.view);
        [player.aim_from, player.aim_direction] =
            given.aim.unwrap_or([player.aim_from, player.aim_direction]);
        self.given = given;
        self.given.view.is_some()
    }

    /// One that pauses past the menus is not to be resumed by them.
    pub(crate) fn lets_menus_say(&self, command: &Command) -> bool {
        !matches!(command, Command::Choice { choice: Choice::Resume, .. })
            || self
                .steps
                .iter()
                .flat_map(|step| &step.acts)
                .all(|act| !matches!(act, Act::Choose(_, Choice::Pause)))
    }

    /// Drops what was compiled for the game as it was, which has been edited.
    pub(crate) fn forget_expectations(&mut self) {
        self.expected_events.clear();
        self.steps.iter_mut().for_each(|step| step.expectations.clear());
    }

    /// Has the next tick keep the events that are expected.
    pub(crate) fn observe(&self, simulation: &mut Simulation) {
        let open = self.expected_events.iter().filter(|it| it.during.contains(&simulation.ticks()));
        let events: Vec<_> = open.map(|it| it.event).collect();
        simulation.machine.observe(&events);
    }

    /// The expectations that are due now and do not hold.
    pub(crate) fn check(&mut self, simulation: &mut Simulation) -> Vec<Problem> {
        let due = self.steps_at(simulation.ticks()).iter().flat_map(|step| &step.expectations);
        let mut failures: Vec<Problem> = due.filter_map(|it| it.check(simulation).err()).collect();
        let observed = std::mem::take(&mut simulation.observed);
        failures
            .extend(self.expected_events.iter_mut().filter_map(|it| it.after_tick(&observed, simulation)));
        failures
    }

    pub(crate) fn steps_at(&self, tick: u64) -> &[Step] {
        let [from, to] = [tick, tick + 1].map(|tick| self.steps.partition_point(|step| step.tick < tick));
        &self.steps[from..to]
    }
}

impl Expectation {
    fn check(&self, simulation: &mut Simulation) -> Result<(), Problem> {
        let help = match simulation.evaluate_compiled(&self.condition, &Type::Bool) {
            Ok(found) if found.value == Value::Bool(true) => return Ok(()),
            Ok(_) if self.parts.is_empty() => "it is false".to_owned(),
            Ok(_) => {
                let values = self.parts.iter().filter_map(|(text, part, ty)| {
                    Some(format!("`{text}` is {}", simulation.evaluate_compiled(part, ty).ok()?))
                });
                values.collect::<Vec<_>>().join(", ")
            }
            Err(error) => error.to_string(),
        };
        Err(Problem { help, ..self.failure.clone() })
    }
}
