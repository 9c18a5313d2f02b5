//! All that enters a tick from outside. A player, a scenario, a replay and a bot fill the same struct.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Reflect, Text, Type, Value, Vec2, Vec3};
use wirework_graph::{Environment, EventId, GlobalId, Machine, Recipient};

use crate::engine::add_event;
use crate::stage::Play;

/// Adding this turns -0 into 0. Inputs that compare equal are stored once in a replay, so they must play the same.
const NO_NEGATIVE_ZERO: f32 = 0.0;

/// One tick's input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// By player. Graphs read the first; one who is absent touches nothing.
    pub players: Vec<PlayerInput>,
    /// What happens as the tick begins, in order.
    pub commands: Vec<Command>,
}

/// What comes into a game from its [`Storage`](crate::Storage). A replay holds these, and so needs no saved files.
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
}

impl PlayerInput {
    /// How many units of [`PlayerInput::view`] make a degree.
    pub(crate) const PER_DEGREE: f32 = 100.0;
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
        let mut declare = |(name, ty): &(Text, Type)| Action {
            name: name.clone(),
            ty: ty.clone(),
            value: environment.add_reading(
                &format!("input.{name}"),
                ty.clone(),
                "An action's value, as the controls graph gives it.",
            ),
            pressed: add_event(environment, &format!("pressed {name}"), "An action went down.", &[]),
            released: add_event(environment, &format!("released {name}"), "An action came up again.", &[]),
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

    /// An action's value in the last input, by its place.
    pub(crate) fn value(&self, action: usize, machine: &Machine) -> Vec2 {
        as_input(machine.global(self.actions[action].value))
    }

    /// The view that the last input had.
    pub(crate) fn view(&self, machine: &Machine) -> [i16; 2] {
        let degrees = |global| f32::from_value(&machine.global(global)).unwrap_or_default();
        self.view.map(|global| (degrees(global) * PlayerInput::PER_DEGREE).round() as i16)
    }

    /// Shows graphs the input, and queues an event for each action that differs from the last tick.
    pub(crate) fn deliver(
        &self,
        input: &Input,
        Play { held, pressed, .. }: &mut Play,
        machine: &mut Machine,
    ) {
        let absent = PlayerInput::default();
        let player = input.players.first().unwrap_or(&absent);
        pressed.clear();
        held.resize(self.actions.len(), false);
        for (index, (action, held)) in self.actions.iter().zip(held).enumerate() {
            let value =
                player.actions.get(index).copied().filter(|value| value.is_finite()).unwrap_or_default();
            let (value, down) = (value + NO_NEGATIVE_ZERO, is_down(value));
            machine.set_global(
                action.value,
                match action.ty {
                    Type::Bool => Value::Bool(down),
                    Type::Float => Value::Float(value.x),
                    _ => Value::Vec2(value),
                },
            );
            if std::mem::replace(held, down) != down {
                pressed.extend(down.then_some(index));
                machine.post(
                    if down { action.pressed } else { action.released },
                    Recipient::Everyone,
                    Vec::new(),
                );
            }
        }
        for (global, angle) in self.view.into_iter().zip(player.view) {
            machine.set_global(global, Value::Float(f32::from(angle) / PlayerInput::PER_DEGREE));
        }
        let from = if player.aim_from.is_finite() { player.aim_from } else { Vec3::ZERO };
        machine.set_global(self.aim[0], Value::Vec3(from + NO_NEGATIVE_ZERO));
        machine.set_global(
            self.aim[1],
            Value::Vec3(player.aim_direction.normalize_or(Vec3::NEG_Z) + NO_NEGATIVE_ZERO),
        );
    }
}
