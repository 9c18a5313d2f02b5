//! Components of which one stands for the whole level, such as its sky.

use wirework_ecs::{Component, Entity, Transform, World};
use wirework_graph::Refusal;

use super::hiding::Hidden;
use super::names::Name;
use crate::stage::Stage;

/// The entity whose `T` stands for the whole level: the first that has one and is not hidden.
pub(crate) fn ruling<T: Component>(world: &World) -> Option<(Entity, &T)> {
    world.query::<(Entity, &T)>().filter(|it| !Hidden::covers(world, it.0)).min_by_key(|it| it.0.index())
}

/// That `T`, or else one with its defaults.
pub(crate) fn ruling_or_usual<T: Component>(world: &World) -> T {
    ruling::<T>(world).map(|it| it.1.clone()).unwrap_or_default()
}

impl Stage {
    /// The level's `T`. If it has none, it gets one on a new entity of this name.
    pub(super) fn ruling_mut<T: Component>(&mut self, name: &str) -> Result<&mut T, Refusal> {
        let entity = match ruling::<T>(&self.world) {
            Some((entity, _)) => entity,
            None => {
                let entity = self.add_entity(Transform::IDENTITY)?;
                self.world.insert(entity, (T::default(), Name { text: name.into() }));
                entity
            }
        };
        Ok(self.world.get_mut(entity).expect("it was found or given"))
    }
}
