//! All that enters a tick from outside. A player, a scenario, a replay and a bot fill the same struct.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Reflect, Text, Type, Value, Vec2, Vec3};
use wirework_graph::{Environment, EventId, GlobalId, Machine, Recipient};

use crate::choice::Choice;
use crate::engine::add_news;
use crate::features::players::Player;
use crate::stage::Stage;

/// Adding this turns -0 into 0. Inputs that compare equal are stored once in a replay, so they must play the same.
const NO_NEGATIVE_ZERO: f32 = 0.0;

/// One tick's input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// By player, from the first. One who is absent touches nothing.
    pub players: Vec<PlayerInput>,
    /// What happens as the tick begins, in order.
    pub commands: Vec<Command>,
}

impl Input {
    /// Each choice among its commands, with its player.
    pub(crate) fn choices(&self) -> impl Iterator<Item = (u8, &Choice)> {
        self.commands.iter().filter_map(|it| {
            if let Command::Choice { player, choice } = it { Some((*player, choice)) } else { None }
        })
    }
}

/// What comes into a game from its menus and its [`Storage`](crate::Storage). A replay holds these, and so needs no saved files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Command {
    /// What was kept before the game began: its slots' names, and its file of best scores and unlocked levels.
    Stored { slots: Vec<Text>, records: Vec<u8> },
    /// This slot has been written.
    Saved(Text),
    /// This slot could not be, for a reason that the player is shown.
    SaveFailed { slot: Text, reason: Text },
    /// The saved game in this file takes the place of the one that is being played.
    Load { slot: Text, bytes: Vec<u8> },
    /// This slot could not be read.
    LoadFailed { slot: Text, reason: Text },
    /// Something else went wrong that the player should know of.
    Warn(Text),
    /// The player has closed the window, so this tick is the last.
    Close,
    /// A player, counted from 1, has chosen something.
    Choice { player: u8, choice: Choice },
}

/// One player's part of an [`Input`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput {
    /// In the order of [`Game::actions`](crate::Game::actions). A button is 0 or 1 in `x`, and an axis uses `x`
    /// alone. A press or a release is a change from the tick before.
    pub actions: Vec<Vec2>,
    /// The view's yaw and pitch, in hundredths of a degree.
    pub view: [i16; 2],
    /// Where the line through the pointer starts.
    pub aim_from: Vec3,
    /// Its direction.
    pub aim_direction: Vec3,
    /// Whether the pointer is on a screen, and so points at nothing in the world.
    pub is_on_screen: bool,
}

impl PlayerInput {
    /// How many units of [`PlayerInput::view`] make a degree.
    pub(crate) const PER_DEGREE: f32 = 100.0;

    pub(crate) fn action(&self, place: usize) -> Vec2 {
        self.actions.get(place).copied().unwrap_or_default()
    }
}

/// Whether an action counts as pressed: an axis does from half way.
pub(crate) fn is_down(value: Vec2) -> bool {
    value.length_squared() >= 0.25
}

/// An action's value as a [`PlayerInput`] holds it.
pub(crate) fn as_input(value: Value) -> Vec2 {
    match value {
        Value::Bool(true) => Vec2::X,
        Value::Float(value) => Vec2::new(value, 0.0),
        Value::Vec2(value) => value,
        _ => Vec2::ZERO,
    }
}

/// One of the game's actions, and how graphs see it.
#[derive(Clone)]
pub(crate) struct Action {
    pub name: Text,
    pub ty: Type,
    value: GlobalId,
    pressed: EventId,
    released: EventId,
}

/// The values and events through which graphs see the input.
#[derive(Clone)]
pub(crate) struct InputWires {
    pub actions: Vec<Action>,
    view: [GlobalId; 2],
    aim: [GlobalId; 2],
}

impl InputWires {
    pub(crate) fn declare(environment: &mut Environment, actions: &[(Text, Type)]) -> InputWires {
        environment.add_scope("input", "add it to the actions of the controls graph");
        let who = [("player", Type::Int)];
        let mut declare = |(name, ty): &(Text, Type)| Action {
            name: name.clone(),
            ty: ty.clone(),
            value: environment.add_reading(
                &format!("input.{name}"),
                ty.clone(),
                "An action's value, as the controls graph gives it.",
            ),
            pressed: add_news(
                environment,
                &format!("pressed {name}"),
                "An action went down. A player's entity hears only that player's.",
                &who,
            ),
            released: add_news(environment, &format!("released {name}"), "An action came up again.", &who),
        };
        InputWires {
            actions: actions.iter().map(&mut declare).collect(),
            view: [
                environment.add_reading(
                    "view.yaw",
                    Type::Float,
                    "How far left the player is looking, in degrees.",
                ),
                environment.add_reading(
                    "view.pitch",
                    Type::Float,
                    "How far up the player is looking, in degrees.",
                ),
            ],
            aim: [
                environment.add_reading(
                    "aim.from",
                    Type::Vec3,
                    "Where the line through the pointer starts: at the camera.",
                ),
                environment.add_reading(
                    "aim.direction",
                    Type::Vec3,
                    "The direction of the line through the pointer.",
                ),
            ],
        }
    }

    fn readings(&self) -> impl Iterator<Item = GlobalId> {
        self.actions.iter().map(|it| it.value).chain(self.view).chain(self.aim)
    }

    /// Has each graph read the input of its own entity's player.
    pub(crate) fn make_personal(&self, environment: &mut Environment) {
        self.readings().for_each(|reading| environment.make_personal(reading));
    }

    /// Each reading, as an input gives it.
    pub(crate) fn read<'a>(&'a self, input: &'a PlayerInput) -> impl Iterator<Item = (GlobalId, Value)> {
        let actions =
            self.actions.iter().enumerate().map(|(place, action)| match (&action.ty, input.action(place)) {
                (Type::Bool, value) => Value::Bool(is_down(value)),
                (Type::Float, value) => Value::Float(value.x),
                (_, value) => Value::Vec2(value),
            });
        let view = input.view.map(|angle| Value::Float(f32::from(angle) / PlayerInput::PER_DEGREE));
        self.readings().zip(actions.chain(view).chain([input.aim_from, input.aim_direction].map(Value::Vec3)))
    }

    /// The view that the last input had.
    pub(crate) fn view(&self, machine: &Machine) -> [i16; 2] {
        let degrees = |global| f32::from_value(&machine.global(global)).unwrap_or_default();
        self.view.map(|global| (degrees(global) * PlayerInput::PER_DEGREE).round() as i16)
    }

    /// Shows graphs the input, and queues an event for each action that differs from the last tick.
    pub(crate) fn deliver(&self, input: &Input, stage: &mut Stage, machine: &mut Machine) {
        let (absent, Stage { play, world, game, .. }) = (PlayerInput::default(), stage);
        for (seat, player) in play.seats.iter_mut().zip(1..=game.about.seats) {
            let given = input
                .players
                .get(usize::from(player) - 1)
                .filter(|_| player == 1 || seat.is_taken)
                .unwrap_or(&absent);
            let kept = &mut seat.input;
            seat.pressed.clear();
            kept.actions.resize(self.actions.len(), Vec2::ZERO);
            for (place, (action, before)) in self.actions.iter().zip(&mut kept.actions).enumerate() {
                let value = Some(given.action(place)).filter(|it| it.is_finite()).unwrap_or_default()
                    + NO_NEGATIVE_ZERO;
                let down = is_down(value);
                if is_down(std::mem::replace(before, value)) != down {
                    seat.pressed.extend(down.then_some(place));
                    let event = if down { action.pressed } else { action.released };
                    let to = if game.about.seats == 1 {
                        Recipient::Everyone
                    } else {
                        let all = machine.listeners(event).into_iter();
                        Recipient::Entities(
                            all.filter(|&it| [0, player].contains(&Player::of(world, it))).collect(),
                        )
                    };
                    machine.post(event, to, vec![Value::Int(player.into())]);
                }
            }
            (kept.view, kept.is_on_screen) = (given.view, given.is_on_screen);
            kept.aim_from =
                if given.aim_from.is_finite() { given.aim_from } else { Vec3::ZERO } + NO_NEGATIVE_ZERO;
            kept.aim_direction = given.aim_direction.normalize_or(Vec3::NEG_Z) + NO_NEGATIVE_ZERO;
        }
        self.read(&play.seat(1).input).for_each(|(reading, value)| machine.set_global(reading, value));
    }
}
