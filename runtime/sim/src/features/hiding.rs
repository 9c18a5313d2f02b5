//! Entities that are out of sight and out of the way.

use wirework_ecs::{Entity, World, component};
use wirework_graph::nodes;

use super::hierarchy::upwards;
use crate::engine::Engine;

component! {
    /// Takes an entity and its children out of sight and out of the way: they are not drawn, have no bodies, and are
    /// nearest to nothing. Their graphs go on. `hide` adds it, and `show` removes it.
    pub struct Hidden;
}

impl Hidden {
    /// Whether an entity is hidden, or is below one that is.
    pub fn covers(world: &World, entity: Entity) -> bool {
        upwards(world, entity).any(|above| world.get::<Hidden>(above).is_some())
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Hidden>();
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// Takes an entity and its children out of sight and out of the way. Their graphs go on.
        #[also = "invisible disable deactivate set_actor_hidden_in_game"]
        Step hide(entity: Entity) {
            call.host.check_alive(entity)?;
            call.host.world.insert(entity, Hidden {});
        }
        /// Undoes `hide`. A child that was hidden by itself stays so.
        #[also = "visible unhide reveal enable activate set_visibility"]
        Step show(entity: Entity) {
            call.host.check_alive(entity)?;
            call.host.world.remove::<Hidden>(entity);
        }
        /// Whether an entity is hidden, or is below one that is.
        #[also = "is_visible is_visible_in_tree"]
        #[reads = "Hidden"]
        Pure is_hidden(entity: Entity) -> bool { Hidden::covers(&call.host.world, entity) }
    }
}
