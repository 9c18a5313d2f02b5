//! The controls graph, which turns devices into named actions and turns the view.
//!
//! It runs outside the tick and outside the snapshot: its actions after every device event, so that even
//! the shortest tap is seen, and its `frame` handlers once a frame, so that looking around is drawn at once.

mod buttons;
mod devices;
mod nodes;

use std::collections::VecDeque;
use std::sync::Arc;

use wirework_ecs::{Entity, Registry, Text, Type, Value, Vec2, World};
use wirework_graph::{Environment, EventId, InstanceId, Linked, Machine, Recipient, Variable, VariableKind};

pub use self::buttons::{Key, MouseButton, PadButton, Side};
pub use self::devices::DeviceEvent;
pub(crate) use self::devices::Devices;
pub(crate) use self::nodes::library;
use crate::cue::{Cue, CueKind};
use crate::engine::add_event;
use crate::features::camera::Viewpoint;
use crate::game::Game;
use crate::input::{PlayerInput, is_down};

/// How many presses and releases of one action wait for ticks to take them. It is even, so that dropping
/// the oldest two keeps them alternating.
const MAX_LATCHED: usize = 16;

/// What the controls graph can see, and its event `frame`.
pub(crate) fn environment() -> (Environment, EventId) {
    let mut environment = Environment::new(Arc::new(Registry::new()));
    environment.allow_actions();
    let description = "Once for each picture drawn, with its length, the pixels that the mouse moved (right and up) and the notches that its wheel turned.";
    let frame = add_event(
        &mut environment,
        "frame",
        description,
        &[("seconds", Type::Float), ("mouse", Type::Vec2), ("wheel", Type::Float)],
    );
    (environment, frame)
}

/// The actions among a controls graph's variables, each with its place there.
pub(crate) fn actions(variables: &[Variable]) -> impl Iterator<Item = (usize, (Text, Type))> {
    let actions = variables.iter().enumerate().filter(|(_, variable)| variable.kind == VariableKind::Action);
    actions.map(|(index, action)| (index, (action.name.clone(), action.ty.clone())))
}

/// A game's compiled controls graph.
pub(crate) struct ControlsGraph {
    pub linked: Arc<Linked>,
    pub frame: EventId,
}

/// One action, between the devices and the ticks.
struct Latch {
    variable: usize,
    now: Vec2,
    /// Its value at each press and release that no tick has taken yet.
    changes: VecDeque<Vec2>,
}

/// One player's running controls graph.
pub(crate) struct Controls {
    game: Arc<Game>,
    machine: Machine,
    instance: InstanceId,
    devices: Devices,
    latches: Vec<Latch>,
}

impl Controls {
    pub(crate) fn new(game: Arc<Game>) -> Controls {
        let linked = &game.controls.linked;
        let latch = |(variable, _)| Latch { variable, now: Vec2::ZERO, changes: VecDeque::new() };
        let latches = actions(linked.programs()[0].variables()).map(latch).collect();
        let mut machine = Machine::new(linked.clone(), 0);
        let instance = machine.attach(0, Entity::NONE, &[]).expect("an empty machine has room for a graph");
        Controls { game, machine, instance, devices: Devices::new(), latches }
    }

    pub(crate) fn handle(&mut self, event: DeviceEvent) {
        self.devices.apply(event);
        self.refresh();
    }

    pub(crate) fn frame(&mut self, seconds: f32) {
        let (mouse, wheel) = self.devices.end_frame(seconds);
        self.machine.begin_tick();
        self.machine.post(
            self.game.controls.frame,
            Recipient::Everyone,
            vec![Value::Float(seconds), Value::Vec2(mouse), Value::Float(wheel)],
        );
        self.refresh();
    }

    fn refresh(&mut self) {
        self.machine.refresh_actions(self.instance);
        self.machine.run(&self.game.names.engine.control_nodes, &mut self.devices);
        for latch in &mut self.latches {
            let now = match self.machine.variable(self.instance, latch.variable) {
                Some(Value::Bool(true)) => Vec2::X,
                Some(Value::Float(value)) => Vec2::new(value, 0.0),
                Some(Value::Vec2(value)) => value,
                _ => Vec2::ZERO,
            };
            if is_down(std::mem::replace(&mut latch.now, now)) != is_down(now) {
                if latch.changes.len() == MAX_LATCHED {
                    latch.changes.drain(..2);
                }
                latch.changes.push_back(now);
            }
        }
    }

    /// The next tick's input. Each tick takes one change of each action, so a tap lasts at least a tick.
    pub(crate) fn take_input(&mut self, world: &World, aspect: f32) -> PlayerInput {
        let take = |latch: &mut Latch| {
            latch.changes.pop_front().filter(|_| !latch.changes.is_empty()).unwrap_or(latch.now)
        };
        let viewpoint = Viewpoint::at_rest(world, self.devices.turned);
        PlayerInput {
            actions: self.latches.iter_mut().map(take).collect(),
            view: (viewpoint.angles() * PlayerInput::PER_DEGREE).round().as_i16vec2().into(),
            aim_from: viewpoint.position,
            aim_direction: viewpoint.through(self.devices.pointer, aspect),
        }
    }

    /// Turns the view and moves the pointer to where a recorded player had them.
    pub(crate) fn look_as(&mut self, player: &PlayerInput, world: &World, aspect: f32) {
        let angles = Vec2::from(player.view.map(f32::from)) / PlayerInput::PER_DEGREE;
        self.devices.turned = angles - Viewpoint::at_rest(world, Vec2::ZERO).angles();
        self.devices.apply(DeviceEvent::PointerAt(
            Viewpoint::at_rest(world, self.devices.turned).pointer_at(player.aim_direction, aspect),
        ));
    }

    pub(crate) fn take_cues(&mut self, tick: u64) -> Vec<Cue> {
        let faults = self.machine.take_faults().into_iter().map(|fault| CueKind::of_fault(&fault, None));
        let kinds = self.devices.log.drain(..).map(CueKind::Log).chain(faults);
        // Counted down from the top, where no tick's own ordinals reach.
        kinds
            .zip((0..u32::MAX).rev())
            .map(|(kind, ordinal)| Cue { tick, ordinal, source: Entity::NONE, kind })
            .collect()
    }

    pub(crate) fn turned(&self) -> Vec2 {
        self.devices.turned
    }

    pub(crate) fn pointer(&self) -> Vec2 {
        self.devices.pointer
    }
}
