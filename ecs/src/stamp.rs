//! When blocks of rows last changed.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering};

/// Rows that share a stamp: few enough that one busy entity drags few others along, and enough that looking
/// over the stamps costs little beside reading the rows.
pub(crate) const BLOCK_ROWS: usize = 64;

/// A moment in one world's life, from [`World::stamp`](crate::World::stamp). The default is before everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stamp(u64);

/// The stamp that writes get, and a number that no other clock has. The stamp is atomic so that a reader can take a mark;
/// writers have it to themselves.
#[derive(Debug)]
pub(crate) struct Clock(AtomicU64, u64);

impl Clock {
    pub(crate) fn new() -> Self {
        Self::at(1)
    }

    fn at(stamp: u64) -> Self {
        static CLOCKS: AtomicU64 = AtomicU64::new(0);
        Self(AtomicU64::new(stamp), CLOCKS.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn number(&self) -> u64 {
        self.1
    }

    #[inline(always)]
    pub(crate) fn now(&mut self) -> Stamp {
        Stamp(*self.0.get_mut())
    }

    /// Returns the stamp that writes have been getting, and gives later ones a newer one.
    pub(crate) fn advance(&self) -> Stamp {
        Stamp(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Clock {
    fn clone(&self) -> Self {
        Self::at(self.0.load(Ordering::Relaxed))
    }
}

/// The stamps of a run of rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stamps {
    blocks: Vec<Stamp>,
    /// When all rows were last stamped at once.
    all: Stamp,
    /// The newest of the above.
    newest: Stamp,
}

impl Stamps {
    pub(crate) fn cover(&mut self, rows: usize) {
        self.blocks.resize(rows.div_ceil(BLOCK_ROWS), Stamp::default());
    }

    /// # Safety
    /// `row` is covered.
    #[inline(always)]
    pub(crate) unsafe fn touch(&mut self, row: usize, now: Stamp) {
        // SAFETY: a covered row has a block.
        let block = unsafe { self.blocks.get_unchecked_mut(row / BLOCK_ROWS) };
        // Most blocks have been stamped already, and later loads would wait to learn where these stores go.
        if *block != now {
            (*block, self.newest) = (now, now);
        }
    }

    #[inline]
    pub(crate) fn touch_all(&mut self, now: Stamp) {
        self.all = now;
        self.newest = now;
    }

    #[inline]
    pub(crate) fn any_after(&self, since: Stamp) -> bool {
        self.newest > since
    }

    #[inline]
    pub(crate) fn block_after(&self, block: usize, since: Stamp) -> bool {
        self.all.max(self.blocks[block]) > since
    }
}
