//! A map from Rust types, for the paths that run once an entity.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

/// The table is kept this many times larger than its contents, so that most lookups take one probe.
const SLACK: usize = 4;

/// An open-addressed table keyed by [`TypeId`].
///
/// A `TypeId` is a hash already and is known at compile time, so a lookup is a mask and a comparison. There is
/// no iteration, since the order would differ between builds.
#[derive(Clone, Debug)]
pub(crate) struct TypeMap<V> {
    /// Empty, or a power of two long.
    slots: Vec<Option<(TypeId, V)>>,
    len: usize,
}

impl<V> TypeMap<V> {
    pub(crate) const fn new() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: TypeId) -> Option<&V> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut probe = home(key);
        loop {
            let (found, value) = self.slots.get(probe & mask)?.as_ref()?;
            if *found == key {
                return Some(value);
            }
            std::hint::cold_path();
            probe = probe.wrapping_add(1);
        }
    }

    /// Adds a key that is not in the map.
    pub(crate) fn insert(&mut self, key: TypeId, value: V) {
        self.len += 1;
        if self.len * SLACK > self.slots.len() {
            let larger = (0..(self.len * SLACK).next_power_of_two()).map(|_| None).collect();
            for (key, value) in std::mem::replace(&mut self.slots, larger).into_iter().flatten() {
                self.place(key, value);
            }
        }
        self.place(key, value);
    }

    fn place(&mut self, key: TypeId, value: V) {
        let mask = self.slots.len() - 1;
        let mut probe = home(key) & mask;
        while self.slots[probe].is_some() {
            probe = (probe + 1) & mask;
        }
        self.slots[probe] = Some((key, value));
    }
}

#[inline(always)]
fn home(key: TypeId) -> usize {
    let mut hasher = PassThrough(0);
    key.hash(&mut hasher);
    hasher.finish() as usize
}

struct PassThrough(u64);

impl Hasher for PassThrough {
    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 ^= word;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
