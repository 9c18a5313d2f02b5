//! Waiting, sending, destroying and chance.

use wirework_ecs::{Entity, Type};

use crate::catalog::{Declaration, Fallback, Pin, PinType, Role};
use crate::library::{Library, Refusal};
use crate::nodes;
use crate::vm::Host;

pub(super) fn add<H: Host>(library: &mut Library<H>) {
    let mut instruction = |name, synonyms, role, description: &str, inputs| {
        let description = description.to_owned();
        library.add_instruction(Declaration {
            name,
            category: "Flow",
            description,
            synonyms,
            role,
            inputs,
            unnamed: 1,
            outputs: Vec::new(),
        });
    };
    instruction(
        "wait",
        "sleep delay pause",
        Role::Wait,
        "Holds this run for a time, while the game goes on. The shortest wait is one tick.",
        vec![Pin::new("seconds", PinType::Is(Type::Float))],
    );
    instruction(
        "send",
        "emit broadcast signal fire trigger",
        Role::Send,
        "Sends one of the game's events to everyone, or only `to` some entities. The event's values are further inputs.",
        vec![
            Pin::new("event", PinType::Event),
            Pin { fallback: Fallback::Optional, ..Pin::new("to", PinType::Entities) },
        ],
    );

    nodes! { library, "Entities", call;
        /// Removes an entity and its children, once what is already queued has run. Its graphs end with it.
        #[also = "delete remove kill despawn free"]
        Step destroy(entity: Entity) { call.machine.destroy(entity)? }
        /// Whether an entity is in the game: not none, and not destroyed.
        #[also = "alive is_valid valid"]
        Pure exists(entity: Entity) -> bool { call.host.world().contains(entity) }
    }
    nodes! { library, "Chance", call;
        /// A random number between two others. The same seed gives the same numbers.
        #[also = "rand randf"]
        Step random(from: f32 = 0.0, to: f32 = 1.0) -> f32 {
            let fraction = (call.random() >> 40) as f32 / (1 << 24) as f32;
            from + (to - from) * fraction
        }
        /// A random whole number; both ends can come up.
        Step random_int(from: i32, to: i32) -> i32 {
            let choices = u64::try_from(i64::from(to) - i64::from(from));
            let choices = choices.map_err(|_| Refusal(format!("`from` is {from}, which is above `to`, {to}")))? + 1;
            from.wrapping_add((call.random() % choices) as i32)
        }
    }
}
