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
/// Weights in each table. It makes 512 phases of the first kernel, and fits a first-level cache.
const TABLE: usize = 8192;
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

pub(crate) struct Kernel {
    taps: usize,
    phases: u64,
    weights: Box<[f32]>,
}

impl Kernel {
    fn new(taps: usize) -> Self {
        let (phases, reach) = (TABLE / taps, taps as f32 / 2.0);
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
        Self { taps, phases: phases as u64, weights: weights.into() }
    }

    /// How many frames before a position's own the window begins.
    pub(crate) fn lead(&self) -> usize {
        self.taps / 2 - 1
    }

    /// How many frames a block needs that starts `fraction` into a frame and moves by `stride`.
    pub(crate) fn window(&self, fraction: u64, stride: u64) -> usize {
        ((fraction + stride * BLOCK as u64) / FRAME) as usize + self.taps
    }

    pub(crate) fn resample(&self, window: &[f32], fraction: u64, stride: u64, output: &mut Block) {
        if (fraction, stride) == (0, FRAME) {
            return output.copy_from_slice(&window[self.lead()..][..BLOCK]);
        }
        let mut sums = [[0.0; LANES]; BLOCK];
        // The common widths are spelt out, so that each gets an unrolled copy.
        match self.taps {
            16 => self.convolve(16, window, fraction, stride, &mut sums),
            20 => self.convolve(20, window, fraction, stride, &mut sums),
            24 => self.convolve(24, window, fraction, stride, &mut sums),
            28 => self.convolve(28, window, fraction, stride, &mut sums),
            32 => self.convolve(32, window, fraction, stride, &mut sums),
            taps => self.convolve(taps, window, fraction, stride, &mut sums),
        }
        // Adding up the lanes in a pass of its own keeps both loops in SIMD.
        for (sample, [a, b, c, d]) in output.iter_mut().zip(&sums) {
            *sample = (a + b) + (c + d);
        }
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
        for sum in sums {
            let phase = (at % FRAME * self.phases / FRAME) as usize;
            let (weights, _) = self.weights[phase * taps..][..taps].as_chunks::<LANES>();
            let (samples, _) = window[(at / FRAME) as usize..][..taps].as_chunks::<LANES>();
            // Adding to negative zero changes nothing, so the first addition compiles away.
            let mut lanes = [-0.0; LANES];
            for (weights, samples) in weights.iter().zip(samples) {
                for lane in 0..LANES {
                    lanes[lane] += weights[lane] * samples[lane];
                }
            }
            *sum = lanes;
            at += stride;
        }
    }
}

/// The modified Bessel function I₀, by its series.
fn bessel(x: f32) -> f32 {
    (1..=12).rev().fold(1.0, |sum, term| 1.0 + sum * (x * x / (4 * term * term) as f32))
}
