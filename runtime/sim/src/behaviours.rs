//! The graphs that every game can use without a file of its own, and the events by which they talk.

use wirework_ecs::{Text, Type};
use wirework_graph::{Environment, Event};

use crate::features::by_name;

/// A graph that is built in. A game's own graph of the same name hides it from other graphs.
#[derive(Clone, Copy, Debug)]
pub struct Behaviour {
    /// What it is attached as: `behaviours/NAME.wire`.
    pub path: &'static str,
    /// The graph.
    pub text: &'static str,
}

macro_rules! built_in {
    ($($name:literal),+) => {
        [$(Behaviour {
            path: concat!("behaviours/", $name, ".wire"),
            text: include_str!(concat!("../behaviours/", $name, ".wire")),
        }),+]
    };
}

pub(crate) fn built_in() -> Vec<Behaviour> {
    built_in![
        "checkpoint",
        "collectible",
        "damager",
        "door",
        "driver",
        "first_person",
        "follower",
        "guard",
        "health",
        "interactable",
        "level_exit",
        "marshal",
        "mover",
        "patrol",
        "portal",
        "projectile",
        "race_signs",
        "racer",
        "racetrack",
        "rival",
        "rotator",
        "spawner",
        "tank",
        "third_person",
        "timer",
        "top_down",
        "weapon"
    ]
    .into()
}

/// What `health` can do with an entity that has no points left.
const FATES: [&str; 5] = ["destroy", "hide", "respawn", "lose", "nothing"];

struct Shared {
    name: &'static str,
    description: &'static str,
    synonyms: &'static str,
    outputs: &'static [(&'static str, Type)],
    /// Whether it is news, which the level's and the game's graphs hear whoever it is sent to, rather than a request.
    is_news: bool,
}

const EVENTS: [Shared; 14] = [
    Shared {
        name: "damage",
        description: "Asks `health` to take some points. A `damager` sends it, and so can any graph.",
        synonyms: "attack harm any_damage apply_damage",
        outputs: &[("amount", Type::Int), ("by", Type::Entity)],
        is_news: false,
    },
    Shared {
        name: "heal",
        description: "Asks `health` to give back some points.",
        synonyms: "cure repair",
        outputs: &[("amount", Type::Int)],
        is_news: false,
    },
    Shared {
        name: "hurt",
        description: "An entity's `health` has lost points. It and the level hear this.",
        synonyms: "damaged wounded",
        outputs: &[("who", Type::Entity), ("amount", Type::Int), ("by", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "healed",
        description: "An entity's `health` has gained points. It and the level hear this.",
        synonyms: "cured",
        outputs: &[("who", Type::Entity), ("amount", Type::Int)],
        is_news: true,
    },
    Shared {
        name: "died",
        description: "An entity's `health` has run out. It and the level hear this, before it is destroyed.",
        synonyms: "die death dead killed",
        outputs: &[("who", Type::Entity), ("by", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "collected",
        description: "A `collectible` has been picked up. It, its collector and the level hear this, before it is destroyed.",
        synonyms: "picked_up",
        outputs: &[("item", Type::Entity), ("by", Type::Entity), ("kind", Type::Text), ("amount", Type::Int)],
        is_news: true,
    },
    Shared {
        name: "interact",
        description: "The player has used an entity that has the behaviour `interactable`. It and the level hear this.",
        synonyms: "use used activate",
        outputs: &[("who", Type::Entity), ("what", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "timer_done",
        description: "A `timer` has run out. Its entity and the level hear this.",
        synonyms: "timeout time_up",
        outputs: &[("timer", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "fired",
        description: "A `weapon` has attacked. Its entity, its holder and the level hear this.",
        synonyms: "shot_fired swung",
        outputs: &[("who", Type::Entity), ("weapon", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "reloaded",
        description: "A `weapon` has been reloaded. Its entity, its holder and the level hear this.",
        synonyms: "ammo magazine",
        outputs: &[("who", Type::Entity), ("weapon", Type::Entity)],
        is_news: true,
    },
    Shared {
        name: "take_over",
        description: "Asks a `guard` to stand still and notice nothing: for some seconds, or with 0, until `hand_back`.",
        synonyms: "stun sleep knock_out freeze",
        outputs: &[("seconds", Type::Float)],
        is_news: false,
    },
    Shared {
        name: "hand_back",
        description: "Asks a `guard` that has been taken over to go back to its duty.",
        synonyms: "wake release",
        outputs: &[],
        is_news: false,
    },
    Shared {
        name: "lap_done",
        description: "A `racer` has ended a lap, counted from 1, in some seconds. It, its `racetrack` and the level hear this.",
        synonyms: "lap_time",
        outputs: &[("who", Type::Entity), ("lap", Type::Int), ("seconds", Type::Float)],
        is_news: true,
    },
    Shared {
        name: "finished",
        description: "A `racer` has ended its last lap. It, its `racetrack` and the level hear this.",
        synonyms: "finish_line race_over",
        outputs: &[("who", Type::Entity), ("place", Type::Int), ("seconds", Type::Float)],
        is_news: true,
    },
];

impl Behaviour {
    /// Whether an event is one that the engine has for its behaviours, and not a game's own.
    pub fn has_event(event: &Event) -> bool {
        EVENTS.iter().any(|shared| event.name == shared.name && event.description == shared.description)
    }
}

/// Adds what behaviours need to an environment that has a game's own variables and events. An event that the game has
/// declared takes the place of the engine's, so that one that the engine gains never changes a game.
pub(crate) fn declare(environment: &mut Environment) {
    by_name::declare(environment);
    environment.set_assets("fate", Some(FATES.map(Text::from).into()));
    for Shared { name, description, synonyms, outputs, is_news } in EVENTS {
        if environment.event(name).is_none() {
            let outputs = outputs.iter().map(|(pin, ty)| (Text::from(*pin), ty.clone())).collect();
            let event = Event { name: name.into(), description: description.into(), outputs, sendable: true };
            let event = environment.add_event(event);
            environment.add_event_synonyms(name, synonyms);
            if is_news {
                environment.let_level_overhear(event);
            }
        }
    }
}
