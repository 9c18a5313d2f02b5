//! What entities are called, and the groups that they are in.

use wirework_ecs::{Entity, List, Text, World, component};
use wirework_graph::{Refusal, nodes};

use super::asset;
use crate::engine::Engine;

component! {
    /// What an entity is called: its key in its level or prefab.
    pub struct Name {
        /// The name.
        text: Text = Text::default(),
    }
}

component! {
    /// The groups that an entity is in. A file can give them as `groups = [...]`.
    pub struct Groups {
        /// Their names.
        names: List<Text> = List::new() => asset(GroupName::KIND),
    }
}

asset! {
    /// The name of an entity in some level or prefab.
    EntityName = "name"
}

asset! {
    /// The name of a group that some entity of a level or prefab is in, or that a graph adds one to.
    GroupName = "group"
}

impl Groups {
    pub(crate) fn has(&self, group: &GroupName) -> bool {
        self.names.iter().any(|name| name == group.0)
    }
}

/// A name in small letters, with its numbers all as long.
fn counted(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| match String::from_utf8_lossy(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>12}"),
        letters => letters.to_lowercase(),
    };
    runs.map(padded).collect()
}

pub(super) fn in_name_order(world: &World, entities: Vec<Entity>) -> Vec<Entity> {
    let keyed = |entity| (world.get::<Name>(entity).map(|it| counted(&it.text)), entity);
    let mut all: Vec<(Option<String>, Entity)> = entities.into_iter().map(keyed).collect();
    all.sort_unstable();
    all.into_iter().map(|it| it.1).collect()
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Name>();
    engine.register::<Groups>();
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// Whether an entity is in a group.
        #[also = "is_in_group actor_has_tag has_tag"]
        #[reads = "Groups"]
        Pure in_group(entity: Entity, group: GroupName) -> bool {
            call.host.world.get::<Groups>(entity).is_some_and(|groups| groups.has(&group))
        }
        /// Some entities in the order of their names, in which `post 9` comes before `post 10`.
        #[also = "sort_by_name waypoints alphabetical"]
        #[example = "by_name(children_of(self))"]
        #[reads = "Name"]
        Pure by_name(entities: List<Entity>) -> List<Entity> {
            call.spend(20 * entities.len())?;
            in_name_order(&call.host.world, entities.iter().collect()).into_iter().collect()
        }
        /// Puts an entity in a group, unless it is in it.
        #[also = "add_tag join_group"]
        Step add_to_group(entity: Entity, group: GroupName) {
            call.host.check_alive(entity)?;
            if group.0.is_empty() {
                return Err(Refusal("no group has been chosen".to_owned()));
            }
            let mut groups = call.host.world.get::<Groups>(entity).cloned().unwrap_or_default();
            if !groups.has(&group) {
                groups.names.push(group.0);
                call.host.world.insert(entity, groups);
            }
        }
        /// Takes an entity out of a group, if it is in it.
        #[also = "remove_tag leave_group"]
        Step remove_from_group(entity: Entity, group: GroupName) {
            call.host.check_alive(entity)?;
            if let Some(groups) = call.host.world.get_mut::<Groups>(entity) {
                groups.names = groups.names.iter().filter(|name| *name != group.0).collect();
            }
        }
    }
}
