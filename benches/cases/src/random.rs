//! Seeded random numbers that come out the same in every build.

/// A SplitMix64 stream.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A point in the cube from `-half_side` to `half_side`.
    pub(crate) fn in_cube<const N: usize>(&mut self, half_side: f32) -> [f32; N] {
        std::array::from_fn(|_| ((self.next() >> 40) as f32 / (1 << 23) as f32 - 1.0) * half_side)
    }

    /// A uniform unit vector: a direction in three dimensions, a rotation in four.
    pub(crate) fn unit<const N: usize>(&mut self) -> [f32; N] {
        loop {
            let point = self.in_cube::<N>(1.0);
            let length = length(point);
            if (0.1..=1.0).contains(&length) {
                return point.map(|x| x / length);
            }
        }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.next() % (last as u64 + 1)) as usize);
        }
    }
}

pub(crate) fn length<const N: usize>(vector: [f32; N]) -> f32 {
    vector.iter().map(|x| x * x).sum::<f32>().sqrt()
}

pub(crate) fn difference(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    std::array::from_fn(|axis| a[axis] - b[axis])
}
