//! The table of all entities that have one set of components.

#![allow(unsafe_code)]

use std::ptr::NonNull;

use crate::bundle::Plan;
use crate::column::Column;
use crate::registry::Place;
use crate::stamp::{Stamp, Stamps};
use crate::type_map::TypeMap;
use crate::{Component, ComponentId, Entity, Registry};

/// Rows that an archetype first makes room for. Most archetypes in a game hold only a few entities.
const FIRST_CAPACITY: usize = 8;

/// What an archetype knows of one of the registry's components, whether or not it has it.
#[derive(Clone, Copy, Default)]
struct Lookup {
    /// A copy of the column's pointer, which saves a dependent load on every access.
    data: Option<NonNull<u8>>,
    column: u16,
    /// The archetype that differs only in this component, once known, plus one.
    neighbour: u32,
}

/// Entities as rows and components as columns.
///
/// Every column has room for `capacity` rows and holds a value in each row below `len()`, except between an
/// unsafe method that says otherwise and the writes that it asks for.
pub struct Archetype {
    entities: Vec<Entity>,
    capacity: usize,
    /// In order of the components' names.
    columns: Box<[Column]>,
    /// By [`ComponentId`].
    lookup: Box<[Lookup]>,
    /// Entities arriving in rows. One stamp here stands for one in every column.
    arrivals: Stamps,
    /// What inserting a bundle does to an entity here, by the bundle's type.
    pub(crate) plans: TypeMap<Plan>,
}

// SAFETY: an archetype owns what its pointers point to, and every `Stored` type is `Send`.
unsafe impl Send for Archetype {}
// SAFETY: every `Stored` type is `Sync`, and rows are written only under an exclusive borrow of the world.
unsafe impl Sync for Archetype {}

impl Archetype {
    /// An empty table of `components`, which are distinct and in order of name.
    pub(crate) fn new(registry: &Registry, components: &[ComponentId]) -> Self {
        let mut archetype = Self {
            entities: Vec::new(),
            capacity: 0,
            columns: components.iter().map(|&component| Column::new(registry, component)).collect(),
            lookup: vec![Lookup::default(); registry.iter().len()].into(),
            arrivals: Stamps::default(),
            plans: TypeMap::new(),
        };
        archetype.link_columns();
        archetype
    }

    /// A clone. `registry` is the one that this was made with.
    pub(crate) fn duplicate(&self, registry: &Registry) -> Self {
        // SAFETY: each column holds `len()` values, in room for `capacity`.
        let duplicate = |column: &Column| unsafe { column.duplicate(registry, self.len(), self.capacity) };
        let mut copy = Self {
            entities: self.entities.clone(),
            capacity: self.capacity,
            columns: self.columns.iter().map(duplicate).collect(),
            lookup: self.lookup.clone(),
            arrivals: self.arrivals.clone(),
            plans: self.plans.clone(),
        };
        copy.link_columns();
        copy
    }

    fn link_columns(&mut self) {
        for (index, column) in self.columns.iter().enumerate() {
            let lookup = &mut self.lookup[column.component.index()];
            (lookup.data, lookup.column) = (Some(column.data()), index as u16);
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    #[inline(always)]
    pub(crate) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// The components, in order of name.
    pub(crate) fn components(&self) -> impl ExactSizeIterator<Item = ComponentId> {
        self.columns.iter().map(|column| column.component)
    }

    /// The first row of a component, if it is here.
    #[inline(always)]
    pub(crate) fn data(&self, component: ComponentId) -> Option<NonNull<u8>> {
        self.lookup.get(component.index())?.data
    }

    #[inline(always)]
    pub(crate) fn has(&self, component: ComponentId) -> bool {
        self.data(component).is_some()
    }

    /// Which column holds a component.
    #[inline(always)]
    pub(crate) fn column(&self, component: ComponentId) -> Option<u16> {
        let lookup = self.lookup.get(component.index())?;
        lookup.data.map(|_| lookup.column)
    }

    /// The address of a field. It can be used if `row` is below `len()`.
    #[inline(always)]
    pub(crate) fn field(&self, place: &Place, row: usize) -> Option<*mut u8> {
        Some(self.data(place.component)?.as_ptr().wrapping_add(row * place.stride + place.offset))
    }

    /// The archetype with `component` added or removed, if it has been looked for before.
    #[inline]
    pub(crate) fn neighbour(&self, component: ComponentId) -> Option<u32> {
        self.lookup[component.index()].neighbour.checked_sub(1)
    }

    pub(crate) fn set_neighbour(&mut self, component: ComponentId, archetype: u32) {
        self.lookup[component.index()].neighbour = archetype + 1;
    }

    /// The stamps that say when a component changed in a row: it did if either says so.
    #[inline]
    pub(crate) fn stamps(&self, component: ComponentId) -> Option<[&Stamps; 2]> {
        Some([&self.columns[usize::from(self.column(component)?)].stamps, &self.arrivals])
    }

    /// When each row last got its entity.
    pub(crate) fn arrivals(&self) -> &Stamps {
        &self.arrivals
    }

    /// Records a write to a component in one row.
    ///
    /// # Safety
    /// The component is here, and `row` is below `len()`.
    #[inline(always)]
    pub(crate) unsafe fn touch(&mut self, component: ComponentId, row: usize, now: Stamp) {
        // SAFETY: a component that is here has a lookup and a column, whose stamps cover the capacity.
        unsafe {
            let column = self.lookup.get_unchecked(component.index()).column;
            self.columns.get_unchecked_mut(usize::from(column)).stamps.touch(row, now);
        }
    }

    /// Records a write to a component in every row, if it is here.
    #[inline]
    pub(crate) fn touch_all(&mut self, component: ComponentId, now: Stamp) {
        if let Some(column) = self.column(component) {
            self.columns[usize::from(column)].stamps.touch_all(now);
        }
    }

    /// Makes room for `rows` in all.
    #[cold]
    pub(crate) fn grow(&mut self, rows: usize) {
        self.capacity = self.capacity.max(rows);
        self.entities.reserve_exact(self.capacity - self.len());
        self.arrivals.cover(self.capacity);
        self.columns.iter_mut().for_each(|column| column.grow(self.capacity));
        self.link_columns();
    }

    /// Adds a row at the end, and returns it.
    ///
    /// # Safety
    /// Before anything else uses the archetype, each column is given a value in the row.
    #[inline(always)]
    pub(crate) unsafe fn push(&mut self, entity: Entity, now: Stamp) -> usize {
        let row = self.len();
        if row == self.capacity {
            self.grow((row * 2).max(FIRST_CAPACITY));
        }
        self.entities.push(entity);
        // SAFETY: the stamps cover the capacity.
        unsafe { self.arrivals.touch(row, now) };
        row
    }

    /// Adds a row of blank components.
    pub(crate) fn push_blank(&mut self, entity: Entity, now: Stamp) {
        // SAFETY: every column is given a value in the new row.
        unsafe {
            let row = self.push(entity, now);
            self.columns.iter_mut().for_each(|column| column.blank(row));
        }
    }

    /// Gives a component a blank value in one row.
    ///
    /// # Safety
    /// `row` is below `len()`, and holds no value of `component`.
    pub(crate) unsafe fn blank(&mut self, component: ComponentId, row: usize) {
        if let Some(column) = self.column(component) {
            // SAFETY: as the caller promises.
            unsafe { self.columns[usize::from(column)].blank(row) };
        }
    }

    /// Stores a component in one row.
    ///
    /// # Safety
    /// `column` is that of `T`. `row` is below `len()`, and holds a value there exactly if `replaces` is true.
    #[inline(always)]
    pub(crate) unsafe fn store<T: Component>(
        &mut self,
        column: u16,
        row: usize,
        value: T,
        replaces: bool,
        now: Stamp,
    ) {
        // SAFETY: as the caller promises.
        unsafe {
            let column = self.columns.get_unchecked_mut(usize::from(column));
            if replaces {
                column.release(row);
                column.stamps.touch(row, now);
            }
            column.data().cast::<T>().add(row).write(value);
        }
    }

    /// Drops a row. Returns the entity that took its place, if it was not the last.
    pub(crate) fn remove(&mut self, row: usize, now: Stamp) -> Option<Entity> {
        assert!(row < self.len());
        // SAFETY: the row holds values, and is filled again once they are released.
        unsafe {
            self.columns.iter_mut().for_each(|column| column.release(row));
            self.fill(row, now)
        }
    }

    /// Moves a row to the end of `target`, dropping the components that `target` lacks. Returns the entity
    /// that took its place, if it was not the last.
    ///
    /// # Safety
    /// Both archetypes are of one registry. Before anything else uses `target`, each of its columns that is
    /// not here is given a value in its last row.
    #[inline]
    pub(crate) unsafe fn transfer(&mut self, row: usize, target: &mut Self, now: Stamp) -> Option<Entity> {
        // SAFETY: indexing checks the row. Each of its values is moved or released, and it is then filled.
        unsafe {
            let target_row = target.push(self.entities[row], now);
            for column in &mut self.columns {
                match target.data(column.component) {
                    Some(data) => column.move_out(row, data, target_row),
                    None => column.release(row),
                }
            }
            self.fill(row, now)
        }
    }

    /// Closes a gap with the last row.
    ///
    /// # Safety
    /// `row` is below `len()` and holds no values.
    #[inline(always)]
    unsafe fn fill(&mut self, row: usize, now: Stamp) -> Option<Entity> {
        self.entities.swap_remove(row);
        let moved = *self.entities.get(row)?;
        let last = self.len();
        // SAFETY: `last` is another row, which holds values and is no longer counted.
        unsafe {
            self.columns.iter_mut().for_each(|column| column.move_out(last, column.data(), row));
            self.arrivals.touch(row, now);
        }
        Some(moved)
    }
}

impl Drop for Archetype {
    fn drop(&mut self) {
        for column in &mut self.columns {
            // SAFETY: each row below `len()` holds a value, and the columns are about to be freed.
            (0..self.entities.len()).for_each(|row| unsafe { column.release(row) });
        }
    }
}
