//! Sorts contacts into colours, within which no two share a dynamic body.
//!
//! Contacts of one colour cannot affect each other, so any number of them can be solved at once with the
//! same result. The colours depend on the contacts' order alone.

/// Colours for contacts between two dynamic bodies. Those of a body with more go one at a time.
const SHARED: u32 = 48;
/// Further colours, for contacts with what cannot be pushed. They go last, so that the floor has the last
/// word over whatever presses a body into it.
const FIXED: u32 = u64::BITS - SHARED;

/// A contact's slot, and its bodies' slots and rows.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub contact: u32,
    pub slots: [u32; 2],
    pub rows: [u32; 2],
}

impl Entry {
    /// Fills a batch: no manifold, between two immovable bodies. Slot 0 is read for its pose alone.
    const PADDING: Self = Self { contact: u32::MAX, slots: [0; 2], rows: [0; 2] };
}

#[derive(Default)]
pub(super) struct Colouring {
    /// The colours in use at each row.
    used: Vec<u64>,
    colours: Vec<Vec<Entry>>,
    overflow: Vec<Entry>,
    /// Whole batches, in the order of solving.
    pub entries: Vec<Entry>,
}

impl Colouring {
    pub(super) fn start(&mut self, rows: usize) {
        self.used.clear();
        self.used.resize(rows, 0);
        self.colours.resize_with((SHARED + FIXED) as usize, Vec::new);
        self.colours.iter_mut().for_each(Vec::clear);
        self.overflow.clear();
    }

    #[inline]
    pub(super) fn add(&mut self, entry: Entry, dynamic: [bool; 2]) {
        let [a, b] = entry.rows.map(|row| row as usize);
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

    /// Lays the colours out so that no batch of `width` spans two.
    pub(super) fn finish(&mut self, width: usize) {
        self.entries.clear();
        for colour in self.overflow.chunks(1).chain(self.colours.iter().map(Vec::as_slice)) {
            self.entries.extend_from_slice(colour);
            self.entries.resize(self.entries.len().next_multiple_of(width), Entry::PADDING);
        }
    }
}
