//! Waiting, events, states and destroying. The compiler makes instructions of most of these.

use wirework_ecs::{Entity, Type};

use crate::catalog::{Declaration, Fallback, Pin, PinType, Role};
use crate::compile::Inline;
use crate::library::Library;
use crate::model::pin;
use crate::vm::Host;
use crate::{declaration, nodes};

pub(super) fn add<H: Host>(library: &mut Library<H>) {
    let wait = declaration! { "Flow";
        /// Holds this run for a time, while the game goes on. The shortest wait is one tick.
        #[also = "sleep delay"]
        Lasting wait(seconds: f32)
    };
    library.add_inline(wait, Inline::Wait);
    let wait_until = declaration! { "Flow";
        /// Holds this run until a condition is true. It is tested now, and then once a tick.
        #[also = "await"]
        Lasting wait_until(condition: bool)
    };
    library.add_inline(wait_until, Inline::WaitUntil);
    let destroy = declaration! { "Entities";
        /// Removes an entity and its children, once what is already queued has run. Its graphs end with it.
        #[also = "delete remove kill despawn free"]
        Step destroy(entity: Entity)
    };
    library.add_inline(destroy, Inline::Destroy);

    let named =
        |name: &str, role, inputs| Declaration { inputs, unnamed: 1, ..Declaration::new(name, "Flow", role) };
    let optional = |name, ty| Pin { fallback: Fallback::Optional, ..Pin::new(name, ty) };
    let event = || Pin::new("event", PinType::Event);
    let wait_for = named("wait_for", Role::Lasting, vec![event()])
        .doc("Holds this run until an event reaches this graph. The event's values are its outputs.")
        .also("await listen")
        .example("let bump = wait_for(hit)\nlog(bump.speed)");
    library.add_inline(wait_for, Inline::WaitFor);
    let send = named("send", Role::Step, vec![event(), optional("to", PinType::Entities), optional("after", PinType::Is(Type::Float))])
        .doc("Sends one of the game's events to everyone, or only `to` some entities; at once, or `after` some seconds.")
        .doc("The event's values are further inputs.")
        .also("emit broadcast signal fire trigger timer");
    library.add_inline(send, Inline::Send);
    let in_state = named("in_state", Role::Pure, vec![Pin::new("state", PinType::State)])
        .doc("Whether this graph is in a state, or in one that is inside it.");
    library.add_inline(
        Declaration { outputs: vec![Pin::new(pin::RESULT, PinType::Is(Type::Bool))], ..in_state },
        Inline::InState,
    );

    nodes! { library, "Entities", call;
        /// Whether an entity is in the game: not none, and not destroyed.
        #[also = "alive is_valid valid"]
        #[reads = ""]
        Pure exists(entity: Entity) -> bool { call.host.world().contains(entity) }
    }
}
