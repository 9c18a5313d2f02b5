//! Finding entities: by name, by group, and where they are.

use wirework_ecs::{Entity, List, Text, Transform, Vec3, component};
use wirework_graph::{Host, Refusal, nodes};

use super::asset;
use crate::engine::Engine;
use crate::stage::Stage;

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
    /// The name of a group that some entity of a level or prefab is in.
    GroupName = "group"
}

impl Groups {
    fn has(&self, group: &GroupName) -> bool {
        self.names.iter().any(|name| name == group.0)
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Name>();
    engine.register::<Groups>();
    let library = &mut engine.nodes;
    nodes! { library, "Entities", call;
        /// The entity of that name, or none.
        #[also = "get get_node lookup"]
        Pure find(name: EntityName) -> Entity {
            let named = call.host.world.query::<(Entity, &Name)>().filter(|(_, found)| found.text == name.0);
            named.map(|(entity, _)| entity).min().unwrap_or_default()
        }
        /// Every entity in a group.
        #[also = "tag tagged"]
        Pure group(group: GroupName) -> List<Entity> {
            let members = call.host.world.query::<(Entity, &Groups)>().filter(|(_, groups)| groups.has(&group));
            let mut members: Vec<Entity> = members.map(|(entity, _)| entity).collect();
            members.sort_unstable();
            members.into_iter().collect()
        }
        /// Whether an entity is in a group.
        Pure in_group(entity: Entity, group: GroupName) -> bool {
            call.host.world.get::<Groups>(entity).is_some_and(|groups| groups.has(&group))
        }
        /// The entity that an entity is a child of, or none.
        Pure parent_of(entity: Entity) -> Entity { call.host.world.parent(entity).unwrap_or_default() }
        /// Where an entity is in the world, whatever its parents.
        Pure position_of(entity: Entity) -> Vec3 { call.host.placement(entity)?.position }
    }
}

impl Stage {
    fn placement(&self, entity: Entity) -> Result<Transform, Refusal> {
        self.world.world_transform(entity).ok_or_else(|| self.lacks(entity, "Transform"))
    }

    /// Why an entity that a node was given has no such component.
    pub(crate) fn lacks(&self, entity: Entity, component: &str) -> Refusal {
        Refusal(match entity {
            Entity::NONE => "the entity is none".to_owned(),
            _ if !self.world.contains(entity) => "the entity has been destroyed".to_owned(),
            _ => format!("`{}` has no `{component}`", self.name_of(entity)),
        })
    }
}
