//! Windowed-sinc resampling, from tables of phases.
//!
//! A sound read faster than the output's rate must first lose what would fold back. So there is a kernel for
//! each band of speeds, whose cut-off is lower, and whose taps are more, in step with the speed.

use std::f32::consts::PI;
use std::sync::OnceLock;

use crate::block::{BLOCK, Block};

/// One frame of a sound, in the fixed-point units of a position. Whole numbers never drift.
pub(crate) const FRAME: u64 = 1 << 32;
/// The taps of each kernel, in multiples of [`LANES`]. The first serves every speed up to 1.
const TAPS: [usize; 17] = [16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96, 128, 160, 192, 256, 384, 512];
/// The width of baseline SIMD.
const LANES: usize = 4;
/// Frames of a sound for each frame of output.
pub(crate) const TOP_SPEED: f32 = 32.0;
/// How many frames to either side of a position the widest kernel reads.
pub(crate) const LONGEST_REACH: usize = TAPS[TAPS.len() - 1] / 2;
/// The most frames that one block reads.
pub(crate) const LONGEST_WINDOW: usize = BLOCK * TOP_SPEED as usize + 2 * LONGEST_REACH + 2;
/// How far past its own speed a kernel is still used, as a factor, so that a slight Doppler shift does not dull
/// a sound. What then folds back is above 19 kHz.
const SLACK: f32 = 1.04;
/// Positions between two frames that have a row of weights. The nearest is used, which leaves noise 55 dB
/// under a tone at 12 kHz and 77 dB under one at 1 kHz. More rows would not fit the first-level cache.
const PHASES: usize = 256;
/// Where the gain is a half, as a share of the lower of the two rates.
const CUTOFF: f32 = 0.45;
/// The shape of the Kaiser window, for a stop band 65 dB down.
const BETA: f32 = 6.5;

pub(crate) struct Kernels(Vec<Kernel>);

impl Kernels {
    pub(crate) fn shared() -> &'static Self {
        static KERNELS: OnceLock<Kernels> = OnceLock::new();
        KERNELS.get_or_init(|| Self(TAPS.map(Kernel::new).into()))
    }

    pub(crate) fn for_speed(&self, speed: f32) -> &Kernel {
        let taps = speed / SLACK * TAPS[0] as f32;
        &self.0[TAPS.iter().position(|&enough| enough as f32 >= taps).unwrap_or(TAPS.len() - 1)]
    }
}

/// Aligned, so that baseline SIMD can multiply straight from memory.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Weights([f32; LANES]);

/// Room for a block's partial sums.
pub(crate) struct Sums {
    lanes: [[f32; LANES]; BLOCK],
    pairs: [f32; 2 * BLOCK],
}

impl Sums {
    pub(crate) const NEW: Self = Self { lanes: [[0.0; LANES]; BLOCK], pairs: [0.0; 2 * BLOCK] };
}

pub(crate) struct Kernel {
    taps: usize,
    weights: Box<[Weights]>,
}

impl Kernel {
    fn new(taps: usize) -> Self {
        let (phases, reach) = (phases(taps), taps as f32 / 2.0);
        let cutoff = CUTOFF * TAPS[0] as f32 / taps as f32;
        let mut weights = vec![0.0; phases * taps];
        for (phase, row) in weights.chunks_mut(taps).enumerate() {
            let centre = reach - 1.0 + (phase as f32 + 0.5) / phases as f32;
            for (tap, weight) in row.iter_mut().enumerate() {
                let away = tap as f32 - centre;
                let window = bessel(BETA * (1.0 - (away / reach) * (away / reach)).max(0.0).sqrt());
                *weight = window * libm::sinf(2.0 * PI * cutoff * away) / away;
            }
            let sum: f32 = row.iter().sum();
            row.iter_mut().for_each(|weight| *weight /= sum);
        }
        Self { taps, weights: weights.as_chunks().0.iter().copied().map(Weights).collect() }
    }

    /// How many frames before a position's own the window begins.
    pub(crate) fn lead(&self) -> usize {
        self.taps / 2 - 1
    }

    /// How many frames a block needs that starts `fraction` into a frame and moves by `stride`.
    pub(crate) fn window(&self, fraction: u64, stride: u64) -> usize {
        ((fraction + stride * BLOCK as u64) / FRAME) as usize + self.taps
    }

    pub(crate) fn resample(
        &self,
        window: &[f32],
        fraction: u64,
        stride: u64,
        sums: &mut Sums,
        output: &mut Block,
    ) {
        if (fraction, stride) == (0, FRAME) {
            return output.copy_from_slice(&window[self.lead()..][..BLOCK]);
        }
        let Sums { lanes, pairs } = sums;
        // The common widths are spelt out, so that each gets an unrolled copy.
        match self.taps {
            16 => self.convolve(16, window, fraction, stride, lanes),
            20 => self.convolve(20, window, fraction, stride, lanes),
            24 => self.convolve(24, window, fraction, stride, lanes),
            28 => self.convolve(28, window, fraction, stride, lanes),
            32 => self.convolve(32, window, fraction, stride, lanes),
            taps => self.convolve(taps, window, fraction, stride, lanes),
        }
        // Adding up the lanes in passes of their own, a pair at a time, keeps every loop in SIMD.
        add_pairs(lanes.as_flattened(), pairs);
        add_pairs(pairs, output);
    }

    #[inline(always)]
    fn convolve(
        &self,
        taps: usize,
        window: &[f32],
        mut at: u64,
        stride: u64,
        sums: &mut [[f32; LANES]; BLOCK],
    ) {
        let (phases, width) = (phases(taps), taps / LANES);
        let rows = &self.weights[..phases * width];
        let Some(last) = window.len().checked_sub(taps) else { return };
        for sum in sums {
            let phase = (at % FRAME * phases as u64 / FRAME) as usize;
            let weights = &rows[phase * width..][..width];
            // The limit is never reached, but spares two checks of bounds.
            let (samples, _) = window[((at / FRAME) as usize).min(last)..][..taps].as_chunks::<LANES>();
            // Adding to negative zero changes nothing, so the first addition compiles away.
            let mut lanes = [-0.0; LANES];
            for (Weights(weights), samples) in weights.iter().zip(samples) {
                for lane in 0..LANES {
                    lanes[lane] += weights[lane] * samples[lane];
                }
            }
            *sum = lanes;
            at += stride;
        }
    }
}

/// A kernel twice as wide is twice as smooth, and needs half the rows.
const fn phases(taps: usize) -> usize {
    PHASES >> (taps / TAPS[0]).ilog2()
}

#[inline(never)]
fn add_pairs(pairs: &[f32], sums: &mut [f32]) {
    for (sum, [a, b]) in sums.iter_mut().zip(pairs.as_chunks().0) {
        *sum = a + b;
    }
}

/// The modified Bessel function I₀, by its series.
fn bessel(x: f32) -> f32 {
    (1..=12).rev().fold(1.0, |sum, term| 1.0 + sum * (x * x / (4 * term * term) as f32))
}
