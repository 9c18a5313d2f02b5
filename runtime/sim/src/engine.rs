//! The components, nodes and events that every game has.

use std::sync::Arc;

use wirework_ecs::{Component, Registry, Text, Type};
use wirework_graph::{Catalog, Environment, Event, EventId, GlobalId, Library};
use wirework_physics::Threads;

use crate::behaviours::{self, Behaviour};
use crate::controls::{self, Devices};
use crate::features::{
    self, animation::ClipEvents, bodies::ContactEvents, characters::CharacterEvents, checkpoints, combat,
    joints, outcome::Outcome, players::PlayerEvents, pointing::PointerEvents, saving::SavingEvents,
    screens::ScreenEvents, senses::SenseEvents, vehicles,
};
use crate::input::InputWires;
use crate::stage::Stage;

/// What games are made of. A Rust program adds components and nodes of its own to one before loading a game.
pub struct Engine {
    /// The components. A game adds those that it declares in data to a copy.
    pub components: Registry,
    /// The nodes of game graphs.
    pub nodes: Library<Stage>,
    /// What a program adds to the tick. They run in this order, after the `tick` handlers and before the physics, and not
    /// while game time stands still. Each is told how many seconds of it the tick is.
    pub systems: Vec<fn(&mut Stage, f32)>,
    /// The graphs that every game can use.
    pub behaviours: Vec<Behaviour>,
    /// What the physics of a large scene is shared among: at first, only the caller's own thread.
    pub threads: Threads,
    pub(crate) control_nodes: Library<Devices>,
}

impl Engine {
    /// The engine as it ships.
    pub fn new() -> Engine {
        let mut engine = Engine {
            components: Registry::new(),
            nodes: Library::gameplay(),
            systems: Vec::new(),
            behaviours: behaviours::built_in(),
            threads: Threads::default(),
            control_nodes: controls::library(),
        };
        features::install(&mut engine);
        engine
    }

    pub(crate) fn register<T: Component>(&mut self) {
        self.components.register::<T>().expect("built-in components have names of their own");
    }

    /// The nodes of the controls graph.
    pub fn control_catalog(&self) -> &Catalog {
        self.control_nodes.catalog()
    }

    /// The events and values of a game that declares nothing but one action, which is called `ACTION`.
    pub fn environment(&self) -> Environment {
        let mut environment = Environment::new(Arc::new(self.components.clone()));
        Wires::declare(&mut environment, &[("ACTION".into(), Type::Bool)]);
        behaviours::declare(&mut environment);
        environment
    }

    /// The events and values of the controls graph.
    pub fn control_environment(&self) -> Environment {
        controls::environment().0
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

/// The values that the engine sets for graphs, and the events that it sends them.
#[derive(Clone)]
pub(crate) struct Wires {
    pub tick: EventId,
    pub level_started: EventId,
    pub time: GlobalId,
    pub dt: GlobalId,
    pub outcome: GlobalId,
    pub contacts: ContactEvents,
    pub input: InputWires,
    pub saving: SavingEvents,
    pub respawned: EventId,
    pub joint_broke: EventId,
    pub characters: CharacterEvents,
    pub crashed: EventId,
    pub clips: ClipEvents,
    pub players: PlayerEvents,
    pub pointer: PointerEvents,
    pub screens: ScreenEvents,
    pub senses: SenseEvents,
    pub struck: EventId,
}

impl Wires {
    pub(crate) fn declare(environment: &mut Environment, actions: &[(Text, Type)]) -> Wires {
        environment.add_scope("game", "add it to the game's variables");
        environment.add_event_synonyms("tick", "update step process frame");
        environment.add_event_synonyms("start", "begin play ready init create spawn");
        environment.add_event_synonyms("hit", "collision collide touching contact bump");
        environment.add_event_synonyms("trigger_enter", "collision touch overlap pickup collect zone");
        environment.add_event_synonyms("trigger_exit", "leave");
        environment.add_event_hint("pressed released key click input", "declare an action in controls.wire, as in `action jump = key(\"Space\")`, and write `on pressed jump`");
        Wires {
            tick: add_event(
                environment,
                "tick",
                "Sixty times a second, before the physics moves things.",
                &[],
            ),
            level_started: add_event(environment, "level_started", "A level's graphs have started. It is how the game's own graphs learn of each level.", &[]),
            time: environment.add_reading(
                "time",
                Type::Float,
                "The game's seconds since it started, or started again. It goes on from level to level.",
            ),
            dt: environment.add_reading("dt", Type::Float, "How far `time` moves in this tick: a sixtieth of a second at normal speed, and 0 while paused."),
            outcome: Outcome::declare(environment),
            contacts: ContactEvents::declare(environment),
            input: InputWires::declare(environment, actions),
            saving: SavingEvents::declare(environment),
            respawned: checkpoints::declare_respawned(environment),
            joint_broke: joints::declare_broke(environment),
            characters: CharacterEvents::declare(environment),
            crashed: vehicles::declare_crashed(environment),
            clips: ClipEvents::declare(environment),
            players: PlayerEvents::declare(environment),
            pointer: PointerEvents::declare(environment),
            screens: ScreenEvents::declare(environment),
            senses: SenseEvents::declare(environment),
            struck: combat::declare_struck(environment),
        }
    }
}

/// Adds an event that only the engine sends.
pub(crate) fn add_event(
    environment: &mut Environment,
    name: &str,
    description: &str,
    outputs: &[(&str, Type)],
) -> EventId {
    let outputs = outputs.iter().map(|(pin, ty)| (Text::from(*pin), ty.clone())).collect();
    environment.add_event(Event {
        name: name.into(),
        description: description.into(),
        outputs,
        sendable: false,
    })
}

/// The same for one that the level hears too, whoever it is sent to.
pub(crate) fn add_news(
    environment: &mut Environment,
    name: &str,
    description: &str,
    outputs: &[(&str, Type)],
) -> EventId {
    let event = add_event(environment, name, description, outputs);
    environment.let_level_overhear(event);
    event
}
