//! Which entities are alive, and where each one's row is.

use crate::Entity;

/// Marks a slot with no entity in it.
const VACANT: u32 = u32::MAX;

/// An entity's row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub(crate) archetype: u32,
    pub(crate) row: usize,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// That of the entity here, or of the next one if the slot is vacant. Never 0.
    generation: u32,
    archetype: u32,
    row: u32,
}

/// A slot for each entity index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slots {
    slots: Vec<Slot>,
    /// The vacant slots. The last is reused first, while it is likely still in cache.
    free: Vec<u32>,
}

impl Slots {
    /// Slots that are all vacant until [`occupy`](Self::occupy) has filled those that are not in `free`.
    pub(crate) fn vacant(generations: &[u32], free: &[u32]) -> Self {
        let slots = generations.iter().map(|&generation| Slot { generation, archetype: VACANT, row: 0 });
        Self { slots: slots.collect(), free: free.to_vec() }
    }

    /// Puts an entity in a slot that exists and is vacant, leaving the free list alone.
    pub(crate) fn occupy(&mut self, index: u32, location: Location) -> Option<Entity> {
        let slot = self.slots.get_mut(index as usize).filter(|slot| slot.archetype == VACANT)?;
        (slot.archetype, slot.row) = (location.archetype, location.row as u32);
        Some(Entity::new(index, slot.generation))
    }

    pub(crate) fn alive(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(crate) fn free_list(&self) -> &[u32] {
        &self.free
    }

    /// Each slot's entity, or its next one, in order of index.
    pub(crate) fn handles(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.slots.iter().enumerate().map(|(index, slot)| Entity::new(index as u32, slot.generation))
    }

    /// The entity that is alive in a slot.
    pub(crate) fn occupant(&self, index: u32) -> Option<Entity> {
        let slot = self.slots.get(index as usize).filter(|slot| slot.archetype != VACANT)?;
        Some(Entity::new(index, slot.generation))
    }

    /// Where an entity is, if it is alive.
    #[inline(always)]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        let slot = self.slots.get(entity.index() as usize)?;
        (slot.generation == entity.generation() && slot.archetype != VACANT)
            .then_some(Location { archetype: slot.archetype, row: slot.row as usize })
    }

    #[inline(always)]
    pub(crate) fn allocate(&mut self, location: Location) -> Entity {
        let (archetype, row) = (location.archetype, location.row as u32);
        if let Some(index) = self.free.pop() {
            let slot = &mut self.slots[index as usize];
            (slot.archetype, slot.row) = (archetype, row);
            return Entity::new(index, slot.generation);
        }
        let index = u32::try_from(self.slots.len()).expect("a world holds at most 2^32 entities");
        self.slots.push(Slot { generation: 1, archetype, row });
        Entity::new(index, 1)
    }

    /// Records that a live entity has moved.
    #[inline(always)]
    pub(crate) fn relocate(&mut self, entity: Entity, location: Location) {
        let slot = &mut self.slots[entity.index() as usize];
        (slot.archetype, slot.row) = (location.archetype, location.row as u32);
    }

    /// Ends a live entity.
    #[inline]
    pub(crate) fn release(&mut self, entity: Entity) {
        let generation = entity.generation().checked_add(1).unwrap_or(1);
        self.slots[entity.index() as usize] = Slot { generation, archetype: VACANT, row: 0 };
        self.free.push(entity.index());
    }
}
