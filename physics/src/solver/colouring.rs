//! Sorts manifolds into colours, within which no two share a dynamic body.
//!
//! Those of one colour cannot affect each other, so any number of them can be solved at once, in lanes or on threads,
//! with the same result. The colours depend on the contacts' order alone.

use std::ops::Range;

use super::motion::{FIXED_ROW, STILL};

/// Colours for contacts between two dynamic bodies. Those of a body with more go one at a time.
const SHARED: u32 = 48;
/// Further colours, for contacts with what cannot be pushed. They go last, so that the floor has the last
/// word over whatever presses a body into it.
const FIXED: u32 = u64::BITS - SHARED;
/// About how many manifolds a thread takes at a time.
const GRAIN: usize = 128;

/// A contact's slot, and in the top three bits, which of its manifolds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ManifoldId(u32);

impl ManifoldId {
    const SHIFT: u32 = 29;
    const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub(super) fn new(contact: u32, nth: usize) -> Self {
        Self(contact | (nth as u32) << Self::SHIFT)
    }

    #[inline(always)]
    pub(crate) fn contact(self) -> u32 {
        self.0 & ((1 << Self::SHIFT) - 1)
    }

    #[inline(always)]
    pub(crate) fn nth(self) -> usize {
        (self.0 >> Self::SHIFT) as usize
    }

    /// Its place among first manifolds, or else a place beyond them all.
    #[inline(always)]
    pub(super) fn if_first(self) -> usize {
        self.0 as usize
    }
}

/// A manifold, and its bodies' slots and rows.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub manifold: ManifoldId,
    pub slots: [u32; 2],
    pub rows: [u32; 2],
}

impl Entry {
    /// Fills a batch: no manifold, between two immovable bodies. Slot 0 is read for its pose alone.
    const PADDING: Self = Self { manifold: ManifoldId::NONE, slots: [0; 2], rows: [STILL; 2] };
}

/// Batches that are solved before any later ones, in blocks of `grain` that may be solved in any order.
pub(super) struct Stage {
    pub batches: Range<usize>,
    pub grain: usize,
}

#[derive(Default)]
pub(super) struct Colouring {
    /// The colours in use at each row.
    used: Vec<u64>,
    colours: Vec<Vec<Entry>>,
    overflow: Vec<Entry>,
    /// Whole batches, in the order of solving.
    pub entries: Vec<Entry>,
    pub stages: Vec<Stage>,
}

impl Colouring {
    pub(super) fn start(&mut self, rows: usize) {
        self.used.clear();
        self.used.resize(rows, 0);
        self.colours.resize_with((SHARED + FIXED) as usize, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        self.overflow.clear();
    }

    #[inline(always)]
    pub(super) fn add(&mut self, entry: Entry) {
        let (dynamic, [a, b]) =
            (entry.rows.map(|row| row & FIXED_ROW == 0), entry.rows.map(|row| (row & !FIXED_ROW) as usize));
        let shared = (1 << SHARED) - 1;
        let allowed: u64 = if dynamic == [true; 2] { shared } else { !shared };
        let free = allowed & !(self.used[a] | self.used[b]);
        if free == 0 {
            return self.overflow.push(entry);
        }
        let colour = free.trailing_zeros();
        self.used[a] |= u64::from(dynamic[0]) << colour;
        self.used[b] |= u64::from(dynamic[1]) << colour;
        self.colours[colour as usize].push(entry);
    }

    /// Lays the colours out so that no batch of `width` spans two. A run of small ones is a stage of one block.
    pub(super) fn finish(&mut self, width: usize) {
        self.entries.clear();
        self.stages.clear();
        for colour in
            self.overflow.chunks(1).chain(self.colours.iter().map(Vec::as_slice).filter(|it| !it.is_empty()))
        {
            let start = self.entries.len() / width;
            self.entries.extend_from_slice(colour);
            self.entries.resize(self.entries.len().next_multiple_of(width), Entry::PADDING);
            let (end, grain) =
                (self.entries.len() / width, if colour.len() > GRAIN { GRAIN / width } else { usize::MAX });
            match self.stages.last_mut() {
                Some(last) if (last.grain, grain) == (usize::MAX, usize::MAX) => last.batches.end = end,
                _ => self.stages.push(Stage { batches: start..end, grain }),
            }
        }
    }
}
