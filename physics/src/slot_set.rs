//! A set of slot numbers that is visited in ascending order, whatever order it was filled in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
}

impl SlotSet {
    #[inline]
    pub(crate) fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// Returns whether the slot is new to the set.
    #[inline]
    pub(crate) fn insert(&mut self, slot: u32) -> bool {
        let (index, new) = (slot as usize / 64, !self.contains(slot));
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        self.words[index] |= 1 << (slot % 64);
        new
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(word) = self.words.get_mut(slot as usize / 64) {
            *word &= !(1 << (slot % 64));
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: u32, is_in: bool) {
        if is_in { _ = self.insert(slot) } else { self.remove(slot) }
    }

    /// Word `n` has a bit for each of the 64 slots from `64 * n`.
    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The slots that are in both.
    #[inline]
    pub(crate) fn each_shared_with(&self, other: &Self, mut visit: impl FnMut(u32)) {
        for ((own, others), first) in self.words.iter().zip(&other.words).zip((0..).step_by(64)) {
            bits(own & others).for_each(|bit| visit(first + bit));
        }
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(0);
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = u32> {
        let (mut word, mut next) = (0_u64, 0);
        std::iter::from_fn(move || {
            while word == 0 {
                word = *self.words.get(next)?;
                next += 1;
            }
            let bit = word.trailing_zeros();
            word &= word - 1;
            Some((next as u32 - 1) * 64 + bit)
        })
    }

    /// Visits each slot in order, and drops those for which `keep` says no.
    #[inline]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        for (word, first) in self.words.iter_mut().zip((0..).step_by(64)) {
            for bit in bits(*word) {
                *word &= !(u64::from(!keep(first + bit)) << bit);
            }
        }
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros())?;
        word &= word - 1;
        Some(bit)
    })
}
