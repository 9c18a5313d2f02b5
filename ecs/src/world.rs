//! Spawning and despawning, and components by their Rust type.

#![allow(unsafe_code)]

use std::fmt;
use std::sync::Arc;

use crate::archetype::Archetype;
use crate::archetypes::{Archetypes, EMPTY};
use crate::changes::Removals;
use crate::hierarchy::Hierarchy;
use crate::slots::{Location, Slots};
use crate::stamp::Clock;
use crate::{Bundle, Component, ComponentId, Entity, Registry};

/// Entities and their components.
///
/// Everything that a world does follows from the calls made to it: two worlds given the same calls hand out
/// the same entities and iterate in the same order, in any build.
//
// The unsafe code rests on two things. A live entity's slot names an archetype, and the row there that holds
// the entity. Every archetype was made with `registry`.
pub struct World {
    pub(crate) registry: Arc<Registry>,
    pub(crate) slots: Slots,
    pub(crate) archetypes: Archetypes,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) removals: Removals,
    pub(crate) clock: Clock,
}

impl World {
    /// An empty world that can hold the registry's components.
    pub fn new(registry: Arc<Registry>) -> Self {
        Self {
            slots: Slots::default(),
            archetypes: Archetypes::new(&registry),
            hierarchy: Hierarchy::default(),
            removals: Removals::default(),
            clock: Clock::new(),
            registry,
        }
    }

    /// The components that this world can hold.
    #[inline]
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The number of live entities.
    pub fn len(&self) -> usize {
        self.slots.alive()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `entity` is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.locate(entity).is_some()
    }

    /// Makes an entity with these components.
    ///
    /// # Panics
    /// If one of them is not in the registry.
    #[inline]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        let now = self.clock.now();
        let plan = self.archetypes.plan::<B>(&self.registry, EMPTY);
        let archetype = &mut self.archetypes.list[plan.target as usize];
        let entity = self.slots.allocate(Location { archetype: plan.target, row: archetype.len() });
        // SAFETY: the plan starts from no components, so the bundle fills every column of the new row.
        unsafe {
            let row = archetype.push(entity, now);
            bundle.store(archetype, row, &plan, now);
        }
        entity
    }

    /// Ends an entity and then its descendants, depth first. Returns false if it was not alive.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        if !self.contains(entity) {
            return false;
        }
        self.hierarchy.detach(entity);
        let mut pending = Vec::new();
        let mut next = Some(entity);
        while let Some(entity) = next {
            pending.extend(self.hierarchy.forget(entity).into_iter().rev());
            self.despawn_one(entity);
            next = pending.pop();
        }
        true
    }

    fn despawn_one(&mut self, entity: Entity) {
        let location = self.slots.locate(entity).expect("the hierarchy holds only live entities");
        let archetype = &mut self.archetypes.list[location.archetype as usize];
        self.removals.record(entity, |component| archetype.has(component));
        if let Some(moved) = archetype.remove(location.row, self.clock.now()) {
            self.slots.relocate(moved, location);
        }
        self.slots.release(entity);
    }

    /// Gives an entity these components, replacing those that it has. Returns false if it is not alive.
    ///
    /// # Panics
    /// If one of them is not in the registry.
    #[inline]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> bool {
        let Some(mut location) = self.slots.locate(entity) else { return false };
        let plan = self.archetypes.plan::<B>(&self.registry, location.archetype);
        // SAFETY: the plan starts from the entity's archetype, so the bundle fills the columns that are new.
        unsafe {
            if plan.target != location.archetype {
                location = self.transfer(entity, location, plan.target);
            }
            let archetype = &mut self.archetypes.list[plan.target as usize];
            bundle.store(archetype, location.row, &plan, self.clock.now());
        }
        true
    }

    /// Takes a component from an entity.
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        let value = self.get::<T>(entity)?.clone();
        self.remove_id(entity, self.registry.id::<T>()?);
        Some(value)
    }

    /// Drops one of an entity's components. Returns false if it is not alive or has none.
    pub fn remove_id(&mut self, entity: Entity, component: ComponentId) -> bool {
        let Some(location) = self.slots.locate(entity) else { return false };
        if !self.archetypes.list[location.archetype as usize].has(component) {
            return false;
        }
        let target = self.archetypes.neighbour(&self.registry, location.archetype, component);
        // SAFETY: the target has no column that the source lacks.
        unsafe { self.transfer(entity, location, target) };
        self.removals.record(entity, |watched| watched == component);
        if component == ComponentId::TRANSFORM {
            self.touch_branch(entity);
        }
        true
    }

    /// Moves a live entity from `source`, where it is, to another archetype.
    ///
    /// # Safety
    /// Before the world is used again, each column that only `target` has is given a value in the new row.
    pub(crate) unsafe fn transfer(&mut self, entity: Entity, source: Location, target: u32) -> Location {
        let both = self.archetypes.list.get_disjoint_mut([source.archetype as usize, target as usize]);
        let [from, to] = both.expect("the archetypes exist and differ");
        let location = Location { archetype: target, row: to.len() };
        // SAFETY: as the caller promises.
        if let Some(moved) = unsafe { from.transfer(source.row, to, self.clock.now()) } {
            self.slots.relocate(moved, source);
        }
        self.slots.relocate(entity, location);
        location
    }

    /// An entity's component.
    ///
    /// The world cannot change while it is borrowed:
    ///
    /// ```compile_fail,E0502
    /// # use wirework_ecs::*;
    /// # let mut world = World::new(Registry::new().into());
    /// let entity = world.spawn(Transform::IDENTITY);
    /// let transform = world.get::<Transform>(entity);
    /// world.despawn(entity);
    /// println!("{transform:?}");
    /// ```
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let component = self.registry.id::<T>()?;
        let (archetype, row) = self.row(entity)?;
        // SAFETY: the column of `T`'s id holds a `T` in the entity's row, and the world is borrowed.
        Some(unsafe { archetype.data(component)?.cast::<T>().add(row).as_ref() })
    }

    /// An entity's component, to change. It is stamped as changed whether or not it is then written.
    ///
    /// Only one can be borrowed at a time:
    ///
    /// ```compile_fail,E0499
    /// # use wirework_ecs::*;
    /// # let mut world = World::new(Registry::new().into());
    /// let entity = world.spawn(Transform::IDENTITY);
    /// let first = world.get_mut::<Transform>(entity);
    /// let second = world.get_mut::<Transform>(entity);
    /// assert_eq!(first, second);
    /// ```
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let component = self.registry.id::<T>()?;
        let Location { archetype, row } = self.slots.locate(entity)?;
        // SAFETY: the slot names a row, where the column of `T`'s id holds a `T`. The borrow is exclusive.
        unsafe {
            let archetype = self.archetypes.list.get_unchecked_mut(archetype as usize);
            let data = archetype.data(component)?;
            archetype.touch(component, row, self.clock.now());
            Some(data.cast::<T>().add(row).as_mut())
        }
    }

    /// A live entity's archetype, and its row there.
    #[inline(always)]
    pub(crate) fn row(&self, entity: Entity) -> Option<(&Archetype, usize)> {
        let Location { archetype, row } = self.slots.locate(entity)?;
        // SAFETY: a live entity's slot names an archetype.
        Some((unsafe { self.archetypes.list.get_unchecked(archetype as usize) }, row))
    }
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            registry: self.registry.clone(),
            slots: self.slots.clone(),
            archetypes: self.archetypes.duplicate(&self.registry),
            hierarchy: self.hierarchy.clone(),
            removals: self.removals.clone(),
            clock: self.clock.clone(),
        }
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let archetypes = self.archetypes.list.len();
        f.debug_struct("World").field("entities", &self.len()).field("archetypes", &archetypes).finish()
    }
}
