//! Iterating over the entities that match a query.

#![allow(unsafe_code)]

use std::iter::FusedIterator;
use std::slice;

use crate::archetype::Archetype;
use crate::{Query, ReadOnlyQuery, World};

impl World {
    /// Visits the entities that match `Q`, in storage order: archetype by archetype, and row by row.
    ///
    /// It cannot write:
    ///
    /// ```compile_fail,E0277
    /// # use wirework_ecs::*;
    /// # let world = World::new(Registry::new().into());
    /// world.query::<(Entity, Option<&mut Transform>)>();
    /// ```
    #[inline]
    pub fn query<Q: ReadOnlyQuery>(&self) -> QueryIter<'_, Q> {
        // SAFETY: `Q` only reads, and the world is borrowed.
        unsafe { QueryIter::new(Q::ids(&self.registry), &self.archetypes.list) }
    }

    /// As [`query`](Self::query), but `Q` may write. All that it could write is stamped as changed.
    ///
    /// Entities cannot come and go meanwhile. [`Commands`](crate::Commands) puts that off until later.
    ///
    /// ```compile_fail,E0499
    /// # use wirework_ecs::*;
    /// # let mut world = World::new(Registry::new().into());
    /// for (entity, _) in world.query_mut::<(Entity, &mut Transform)>() {
    ///     world.despawn(entity);
    /// }
    /// ```
    ///
    /// # Panics
    /// If `Q` writes a component that it also borrows elsewhere, as `(&mut T, &T)` does.
    #[inline]
    pub fn query_mut<Q: Query>(&mut self) -> QueryIter<'_, Q> {
        refuse_aliasing::<Q>();
        let (ids, now) = (Q::ids(&self.registry), self.clock.now());
        for archetype in &mut self.archetypes.list {
            if Q::columns(ids, archetype).is_some() {
                Q::touch(ids, archetype, now);
            }
        }
        // SAFETY: the borrow is exclusive, and `Q` does not alias itself.
        unsafe { QueryIter::new(ids, &self.archetypes.list) }
    }
}

/// Everything here is known at compile time, so an optimised build keeps none of it.
#[inline(always)]
fn refuse_aliasing<Q: Query>() {
    Q::borrows(&mut |component, name, writes| {
        let mut borrows = 0;
        Q::borrows(&mut |other, _, _| borrows += usize::from(other == component));
        assert!(!writes || borrows == 1, "a query cannot write `{name}` and also borrow it again");
    });
}

/// The iterator of [`World::query`] and [`World::query_mut`].
///
/// Prefer `for_each` to `for` in a hot loop. It and the other folds run one counted loop for each archetype,
/// which the compiler can vectorise, with AVX2 where the processor has it.
pub struct QueryIter<'w, Q: Query> {
    ids: Q::Ids,
    /// Those not yet begun.
    archetypes: slice::Iter<'w, Archetype>,
    columns: Q::Columns,
    row: usize,
    len: usize,
}

impl<'w, Q: Query> QueryIter<'w, Q> {
    /// # Safety
    /// `ids` are from the archetypes' registry. For `'w` nothing else, nor another part of `Q`, writes what `Q`
    /// reads or uses what it writes.
    #[inline(always)]
    unsafe fn new(ids: Q::Ids, archetypes: &'w [Archetype]) -> Self {
        Self { ids, archetypes: archetypes.iter(), columns: Q::DANGLING, row: 0, len: 0 }
    }

    /// Begins the next archetype that matches.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        loop {
            let archetype = self.archetypes.next()?;
            if let Some(columns) = Q::columns(self.ids, archetype) {
                (self.columns, self.row, self.len) = (columns, 0, archetype.len());
                return Some(());
            }
        }
    }

    #[inline(always)]
    fn fold_rows<A>(mut self, mut folded: A, mut step: impl FnMut(A, Q::Item<'w>) -> A) -> A {
        loop {
            for row in self.row..self.len {
                // SAFETY: the row is the archetype's, and is yielded only once.
                folded = step(folded, unsafe { Q::item(self.columns, row) });
            }
            if self.advance().is_none() {
                return folded;
            }
        }
    }

    /// With only SSE2 the compiler will not vectorise across rows of three floats. The results are the same,
    /// because it neither reorders nor fuses float arithmetic.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn fold_rows_avx2<A>(self, start: A, step: impl FnMut(A, Q::Item<'w>) -> A) -> A {
        self.fold_rows(start, step)
    }
}

impl<'w, Q: Query> Iterator for QueryIter<'w, Q> {
    type Item = Q::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.row == self.len {
            std::hint::cold_path();
            self.advance()?;
        }
        self.row += 1;
        // SAFETY: the row is the archetype's, and is yielded only once.
        Some(unsafe { Q::item(self.columns, self.row - 1) })
    }

    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, start: A, step: F) -> A {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { self.fold_rows_avx2(start, step) };
        }
        self.fold_rows(start, step)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let matching = self.archetypes.clone().filter(|archetype| Q::columns(self.ids, archetype).is_some());
        let left = self.len - self.row + matching.map(Archetype::len).sum::<usize>();
        (left, Some(left))
    }
}

impl<Q: Query> ExactSizeIterator for QueryIter<'_, Q> {}

impl<Q: Query> FusedIterator for QueryIter<'_, Q> {}
