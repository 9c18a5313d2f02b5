//! Changes to a world that wait until it is no longer borrowed.

use crate::{Bundle, Component, Entity, World};

enum Command {
    Despawn(Entity),
    Typed(Box<dyn FnOnce(&mut World) + Send + Sync>),
}

/// Changes for [`World::apply`] to make, in the order given. One whose entity is dead by then does nothing.
#[derive(Default)]
pub struct Commands {
    queue: Vec<Command>,
}

impl Commands {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether nothing is waiting.
    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// Puts off a [`World::spawn`].
    pub fn spawn(&mut self, bundle: impl Bundle) {
        self.queue.push(Command::Typed(Box::new(move |world| _ = world.spawn(bundle))));
    }

    /// Puts off a [`World::despawn`].
    pub fn despawn(&mut self, entity: Entity) {
        self.queue.push(Command::Despawn(entity));
    }

    /// Puts off a [`World::insert`].
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.queue.push(Command::Typed(Box::new(move |world| _ = world.insert(entity, bundle))));
    }

    /// Puts off a [`World::remove`].
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.queue.push(Command::Typed(Box::new(move |world| _ = world.remove::<T>(entity))));
    }
}

impl World {
    /// Makes the waiting changes, and leaves `commands` empty for reuse.
    pub fn apply(&mut self, commands: &mut Commands) {
        for command in commands.queue.drain(..) {
            match command {
                Command::Despawn(entity) => _ = self.despawn(entity),
                Command::Typed(change) => change(self),
            }
        }
    }
}
