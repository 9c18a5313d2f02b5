//! What a query can ask for, and how each part finds its data.

#![allow(unsafe_code)]

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use crate::archetype::Archetype;
use crate::{Component, ComponentId, Entity, Registry, Stamp};

/// What to fetch from each entity, and so which entities to visit.
///
/// | Part | Visits entities | Yields |
/// | --- | --- | --- |
/// | [`Entity`] | all | the entity |
/// | `&T`, `&mut T` | that have `T` | the component |
/// | `Option<Q>` | all | `Some` where `Q` would visit |
/// | [`With<T>`], [`Without<T>`] | that have, or lack, `T` | `()` |
/// | a tuple of up to 12 | that every part visits | a tuple |
///
/// No entity has a component that is not registered.
pub trait Query: Fetch {
    /// What is yielded for one entity.
    type Item<'w>;

    /// # Safety
    /// `columns` came from an archetype that has `row` and stays as it is for `'w`. For that long nothing else
    /// writes what this reads, or uses what this writes.
    #[doc(hidden)]
    unsafe fn item<'w>(columns: Self::Columns, row: usize) -> Self::Item<'w>;
}

/// A [`Query`] with no `&mut` in it.
pub trait ReadOnlyQuery: Query + Reads {}

impl<Q: Query + Reads> ReadOnlyQuery for Q {}

/// Marks the parts that write nothing. Like [`Fetch`], it cannot be named outside this crate.
#[diagnostic::on_unimplemented(message = "this query writes to components: use `query_mut`")]
pub trait Reads {}

/// The steps from a query's type to its columns.
pub trait Fetch {
    /// The components' ids.
    type Ids: Copy;
    /// Pointers into one archetype.
    type Columns: Copy;
    /// Stands for the columns of no archetype.
    const DANGLING: Self::Columns;

    /// Looks the components up.
    fn ids(registry: &Registry) -> Self::Ids;

    /// The pointers, if the archetype matches.
    fn columns(ids: Self::Ids, archetype: &Archetype) -> Option<Self::Columns>;

    /// Stamps the columns that this writes.
    #[inline(always)]
    fn touch(_: Self::Ids, _: &mut Archetype, _: Stamp) {}

    /// Calls `visit` with each borrowed component's type and name, and whether it is written.
    #[inline(always)]
    fn borrows(_visit: &mut impl FnMut(TypeId, &'static str, bool)) {}
}

impl Reads for Entity {}

impl Fetch for Entity {
    type Ids = ();
    type Columns = NonNull<Entity>;
    const DANGLING: Self::Columns = NonNull::dangling();

    #[inline(always)]
    fn ids(_: &Registry) {}

    #[inline(always)]
    fn columns((): (), archetype: &Archetype) -> Option<Self::Columns> {
        Some(NonNull::from(archetype.entities()).cast())
    }
}

impl Query for Entity {
    type Item<'w> = Entity;

    #[inline(always)]
    unsafe fn item<'w>(entities: Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the archetype has the row.
        unsafe { entities.add(row).read() }
    }
}

impl<T: Component> Reads for &T {}

impl<T: Component> Fetch for &T {
    type Ids = Option<ComponentId>;
    type Columns = NonNull<T>;
    const DANGLING: Self::Columns = NonNull::dangling();

    #[inline(always)]
    fn ids(registry: &Registry) -> Self::Ids {
        registry.id::<T>()
    }

    #[inline(always)]
    fn columns(id: Self::Ids, archetype: &Archetype) -> Option<Self::Columns> {
        Some(archetype.data(id?)?.cast())
    }

    #[inline(always)]
    fn borrows(visit: &mut impl FnMut(TypeId, &'static str, bool)) {
        visit(TypeId::of::<T>(), T::NAME, false);
    }
}

impl<T: Component> Query for &T {
    type Item<'w> = &'w T;

    #[inline(always)]
    unsafe fn item<'w>(column: Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the row holds a `T` that nothing writes.
        unsafe { column.add(row).as_ref() }
    }
}

impl<T: Component> Fetch for &mut T {
    type Ids = Option<ComponentId>;
    type Columns = NonNull<T>;
    const DANGLING: Self::Columns = NonNull::dangling();

    #[inline(always)]
    fn ids(registry: &Registry) -> Self::Ids {
        registry.id::<T>()
    }

    #[inline(always)]
    fn columns(id: Self::Ids, archetype: &Archetype) -> Option<Self::Columns> {
        <&T>::columns(id, archetype)
    }

    #[inline(always)]
    fn touch(id: Self::Ids, archetype: &mut Archetype, now: Stamp) {
        if let Some(id) = id {
            archetype.touch_all(id, now);
        }
    }

    #[inline(always)]
    fn borrows(visit: &mut impl FnMut(TypeId, &'static str, bool)) {
        visit(TypeId::of::<T>(), T::NAME, true);
    }
}

impl<T: Component> Query for &mut T {
    type Item<'w> = &'w mut T;

    #[inline(always)]
    unsafe fn item<'w>(column: Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the row holds a `T` that nothing else uses.
        unsafe { column.add(row).as_mut() }
    }
}

impl<Q: Reads> Reads for Option<Q> {}

impl<Q: Fetch> Fetch for Option<Q> {
    type Ids = Q::Ids;
    type Columns = Option<Q::Columns>;
    const DANGLING: Self::Columns = None;

    #[inline(always)]
    fn ids(registry: &Registry) -> Self::Ids {
        Q::ids(registry)
    }

    #[inline(always)]
    fn columns(ids: Self::Ids, archetype: &Archetype) -> Option<Self::Columns> {
        Some(Q::columns(ids, archetype))
    }

    #[inline(always)]
    fn touch(ids: Self::Ids, archetype: &mut Archetype, now: Stamp) {
        if Q::columns(ids, archetype).is_some() {
            Q::touch(ids, archetype, now);
        }
    }

    #[inline(always)]
    fn borrows(visit: &mut impl FnMut(TypeId, &'static str, bool)) {
        Q::borrows(visit);
    }
}

impl<Q: Query> Query for Option<Q> {
    type Item<'w> = Option<Q::Item<'w>>;

    #[inline(always)]
    unsafe fn item<'w>(columns: Self::Columns, row: usize) -> Self::Item<'w> {
        // SAFETY: the caller's promise covers `Q`.
        columns.map(|columns| unsafe { Q::item(columns, row) })
    }
}

macro_rules! filter {
    ($(#[$doc:meta])* $name:ident, $wanted:literal) => {
        $(#[$doc])*
        pub struct $name<T>(PhantomData<T>);

        impl<T: Component> Reads for $name<T> {}

        impl<T: Component> Fetch for $name<T> {
            type Ids = Option<ComponentId>;
            type Columns = ();
            const DANGLING: () = ();

            #[inline(always)]
            fn ids(registry: &Registry) -> Self::Ids {
                registry.id::<T>()
            }

            #[inline(always)]
            fn columns(id: Self::Ids, archetype: &Archetype) -> Option<()> {
                (id.is_some_and(|id| archetype.has(id)) == $wanted).then_some(())
            }
        }

        impl<T: Component> Query for $name<T> {
            type Item<'w> = ();

            #[inline(always)]
            unsafe fn item<'w>((): (), _: usize) -> Self::Item<'w> {}
        }
    };
}

filter! {
    /// Limits a query to entities that have a `T`, without borrowing it. It yields `()`.
    With, true
}
filter! {
    /// Limits a query to entities that have no `T`. It yields `()`.
    Without, false
}

macro_rules! tuple {
    ($($part:ident $index:tt),+) => {
        impl<$($part: Reads),+> Reads for ($($part,)+) {}

        impl<$($part: Fetch),+> Fetch for ($($part,)+) {
            type Ids = ($($part::Ids,)+);
            type Columns = ($($part::Columns,)+);
            const DANGLING: Self::Columns = ($($part::DANGLING,)+);

            #[inline(always)]
            fn ids(registry: &Registry) -> Self::Ids {
                ($($part::ids(registry),)+)
            }

            #[inline(always)]
            fn columns(ids: Self::Ids, archetype: &Archetype) -> Option<Self::Columns> {
                Some(($($part::columns(ids.$index, archetype)?,)+))
            }

            #[inline(always)]
            fn touch(ids: Self::Ids, archetype: &mut Archetype, now: Stamp) {
                $($part::touch(ids.$index, archetype, now);)+
            }

            #[inline(always)]
            fn borrows(visit: &mut impl FnMut(TypeId, &'static str, bool)) {
                $($part::borrows(visit);)+
            }
        }

        impl<$($part: Query),+> Query for ($($part,)+) {
            type Item<'w> = ($($part::Item<'w>,)+);

            #[inline(always)]
            unsafe fn item<'w>(columns: Self::Columns, row: usize) -> Self::Item<'w> {
                // SAFETY: the caller's promise covers every part.
                unsafe { ($($part::item(columns.$index, row),)+) }
            }
        }
    };
}

for_each_tuple!(tuple);
