//! Keeps what is slow to make, by a hash of all that it is made from. Forgetting any of it changes no result.

use std::sync::{Arc, Mutex, PoisonError};

use wirework_ecs::Transform;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Beyond the last few things, it keeps this many bytes of them.
const FEW: usize = 4;
const BYTES: usize = 256 << 20;

/// Each thing with its key and its bytes, the one that was last used first; and the most that it keeps.
pub(super) struct Memory<T>(Mutex<Vec<(u64, usize, Arc<T>)>>, usize);

impl<T> Memory<T> {
    pub(super) const fn new(most: usize) -> Self {
        Memory(Mutex::new(Vec::new()), most)
    }

    pub(super) fn recall(&self, key: u64) -> Option<Arc<T>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = all.iter().position(|it| it.0 == key)?;
        all[..=place].rotate_right(1);
        Some(all[0].2.clone())
    }

    pub(super) fn keep(&self, key: u64, bytes: usize, thing: T) -> Arc<T> {
        let (mut all, thing) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), Arc::new(thing));
        all.insert(0, (key, bytes, thing.clone()));
        while all.len() > self.1 || all.len() > FEW && all.iter().map(|it| it.1).sum::<usize>() > BYTES {
            all.pop();
        }
        thing
    }
}

/// A hash of some numbers, after all that `key` is a hash of.
pub(super) fn chained(key: u64, numbers: &[f32]) -> u64 {
    xxh3_64_with_seed(bytemuck::cast_slice(numbers), key)
}

/// The same for a place, without its scale.
pub(super) fn chained_place(key: u64, place: Transform) -> u64 {
    chained(chained(key, &place.position.to_array()), &place.rotation.to_array())
}
