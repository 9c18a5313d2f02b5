//! Finding what was written or removed, so that what stands still costs nothing.

#![allow(unsafe_code)]

use std::ops::Range;

use crate::archetype::Archetype;
use crate::stamp::BLOCK_ROWS;
use crate::{Component, ComponentId, Entity, Stamp, World};

/// For each watched component, the entities that have lost it. A game watches only a few.
#[derive(Clone, Debug, Default)]
pub(crate) struct Removals {
    pub(crate) logs: Vec<(ComponentId, Vec<Entity>)>,
}

impl Removals {
    #[inline]
    pub(crate) fn record(&mut self, entity: Entity, lost: impl Fn(ComponentId) -> bool) {
        for (component, log) in &mut self.logs {
            if lost(*component) {
                log.push(entity);
            }
        }
    }

    pub(crate) fn log(&mut self, component: ComponentId) -> Option<&mut Vec<Entity>> {
        self.logs.iter_mut().find(|(watched, _)| *watched == component).map(|(_, log)| log)
    }
}

impl World {
    /// Marks this moment: every later write is newer than the mark, and no earlier one is.
    ///
    /// A mark means something only to this world and to clones made after it. With a restored world, start
    /// again from `Stamp::default()`.
    pub fn stamp(&self) -> Stamp {
        self.clock.advance()
    }

    /// At least every entity whose `T` was written, inserted or spawned after `since`, in storage order.
    ///
    /// Others come too, as whole blocks of 64 rows are yielded, and a restored world has lost its stamps. So a
    /// simulation must do the same with an entity whether or not it turns up here unchanged.
    pub fn changed<T: Component>(&self, since: Stamp) -> impl Iterator<Item = (Entity, &T)> {
        let component = self.registry.id::<T>();
        let columns = self.archetypes.list.iter().filter_map(move |archetype| {
            let (component, data) = (component?, archetype.data(component?)?);
            // SAFETY: the column of `T`'s id holds a `T` in every row, and the world is borrowed.
            let values = unsafe { std::slice::from_raw_parts(data.cast::<T>().as_ptr(), archetype.len()) };
            Some((changed_rows(archetype, component, since), archetype.entities(), values))
        });
        columns.flat_map(|(blocks, entities, values)| {
            blocks.flat_map(move |rows| entities[rows.clone()].iter().copied().zip(&values[rows]))
        })
    }

    /// The entities that [`changed`](Self::changed) yields, a block at a time.
    pub(crate) fn changed_blocks(
        &self,
        component: ComponentId,
        since: Stamp,
    ) -> impl Iterator<Item = (&Archetype, &[Entity])> {
        self.archetypes.list.iter().flat_map(move |archetype| {
            changed_rows(archetype, component, since)
                .map(move |rows| (archetype, &archetype.entities()[rows]))
        })
    }

    /// Whether [`changed`](Self::changed) would yield this entity for this component.
    pub(crate) fn in_changed_block(&self, entity: Entity, component: ComponentId, since: Stamp) -> bool {
        self.row(entity).is_some_and(|(archetype, row)| {
            archetype
                .stamps(component)
                .iter()
                .flatten()
                .any(|stamps| stamps.block_after(row / BLOCK_ROWS, since))
        })
    }

    /// Starts to log the entities that lose a component. The log grows until it is taken.
    pub fn watch_removals(&mut self, component: ComponentId) {
        if self.registry.contains(component) && self.removals.log(component).is_none() {
            self.removals.logs.push((component, Vec::new()));
        }
    }

    /// The entities that have lost a watched component, or been despawned with it, since the last call.
    ///
    /// They are in order, once for each time. An entity may have been given the component again since.
    pub fn take_removed(&mut self, component: ComponentId) -> Vec<Entity> {
        self.removals.log(component).map(std::mem::take).unwrap_or_default()
    }
}

/// The rows of each block in which `component` changed after `since`.
fn changed_rows(
    archetype: &Archetype,
    component: ComponentId,
    since: Stamp,
) -> impl Iterator<Item = Range<usize>> {
    let len = archetype.len();
    let changed =
        archetype.stamps(component).filter(|both| both.iter().any(|stamps| stamps.any_after(since)));
    changed.into_iter().flat_map(move |both| {
        (0..len.div_ceil(BLOCK_ROWS))
            .filter(move |&block| both.iter().any(|stamps| stamps.block_after(block, since)))
            .map(move |block| block * BLOCK_ROWS..len.min((block + 1) * BLOCK_ROWS))
    })
}
