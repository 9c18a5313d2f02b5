//! The chance in a made sound.

use std::ops::Range;

/// A SplitMix64 stream, in which neighbouring variations have nothing in common.
pub(super) struct Random {
    state: u64,
    is_plain: bool,
}

impl Random {
    pub(super) fn new(variation: u32) -> Self {
        Self { state: variation.into(), is_plain: variation == 0 }
    }

    pub(super) fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.state)
    }

    pub(super) fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * share(self.bits())
    }

    /// A factor within `octaves` of 1, to either side.
    pub(super) fn spread(&mut self, octaves: f32) -> f32 {
        libm::exp2f(self.within(-octaves..octaves))
    }

    /// The same, but exactly 1 in the plain variation.
    pub(super) fn vary(&mut self, octaves: f32) -> f32 {
        if self.is_plain { 1.0 } else { self.spread(octaves) }
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.bits() % choices.len() as u64) as usize]
    }

    /// The same, but the first in the plain variation.
    pub(super) fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        if self.is_plain { choices[0] } else { self.pick(choices) }
    }
}

/// A smooth random curve between -1 and 1, which comes back to its start after `knots`.
pub(super) fn wander(seed: u64, knots: u32, at: f32) -> f32 {
    let knot = |index: u32| 2.0 * share(scramble(seed.wrapping_add((index % knots).into()))) - 1.0;
    let (index, way) = (at as u32, at - at as u32 as f32);
    knot(index) + (knot(index + 1) - knot(index)) * way * way * (3.0 - 2.0 * way)
}

fn scramble(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb)
}

fn share(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}
