//! The unit of mixing. Settings move once a block, and gains run in a straight line across it.

use std::ops::RangeInclusive;

/// The rates of sounds and of mixers, in Hz.
pub(crate) const SAMPLE_RATES: RangeInclusive<u32> = 4_000..=384_000;
/// Frames in a block: 2.7 ms at 48 kHz, too short to hear as steps or as delay.
pub(crate) const BLOCK: usize = 128;
/// The time constant of a change of setting, in seconds. About a frame, so that a game's steps run together.
const GLIDE: f32 = 0.015;
/// A glide this near its target arrives, so that silence is exact.
const ARRIVED: f32 = 1e-5;
/// The shortest fade that does not click, in seconds.
pub(crate) const QUICK_FADE: f32 = 0.008;

pub(crate) type Block = [f32; BLOCK];
pub(crate) type Stereo = [Block; 2];
pub(crate) const SILENCE: Stereo = [[0.0; BLOCK]; 2];

/// What a block comes to at one sample rate.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) sample_rate: u32,
    /// The length of a block.
    pub(crate) seconds: f32,
    /// The share of a glide that a block covers.
    share: f32,
}

impl Pace {
    pub(crate) fn new(sample_rate: u32) -> Self {
        let sample_rate = sample_rate.clamp(*SAMPLE_RATES.start(), *SAMPLE_RATES.end());
        let seconds = BLOCK as f32 / sample_rate as f32;
        Self { sample_rate, seconds, share: 1.0 - libm::expf(-seconds / GLIDE) }
    }

    /// Moves `value` a block's worth towards `target`, ever more slowly.
    pub(crate) fn glide(self, value: &mut f32, target: f32) -> Ramp {
        let from = *value;
        let next = from + (target - from) * self.share;
        *value = if (target - next).abs() < ARRIVED * target.max(1.0) { target } else { next };
        Ramp { from, to: *value }
    }

    /// Moves `gate` a block's worth towards 1 or 0, at a speed that takes `seconds` for the whole way.
    pub(crate) fn swing(self, gate: &mut f32, open: bool, seconds: f32) -> Ramp {
        let (from, step) = (*gate, self.seconds / seconds);
        *gate = (from + if open { step } else { -step }).clamp(0.0, 1.0);
        Ramp { from, to: *gate }
    }
}

/// A factor at the start and at the end of a block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ramp {
    pub(crate) from: f32,
    pub(crate) to: f32,
}

/// How far through a block each frame is.
const PROGRESS: Block = {
    let (mut progress, mut frame) = ([0.0; BLOCK], 0);
    while frame < BLOCK {
        progress[frame] = frame as f32 / BLOCK as f32;
        frame += 1;
    }
    progress
};

impl Ramp {
    pub(crate) const ZERO: Self = Self { from: 0.0, to: 0.0 };

    pub(crate) fn times(self, other: Self) -> Self {
        Self { from: self.from * other.from, to: self.to * other.to }
    }

    pub(crate) fn at(self, frame: usize) -> f32 {
        self.from + (self.to - self.from) * PROGRESS[frame]
    }

    pub(crate) fn scale(self, block: &mut Block) {
        for (frame, sample) in block.iter_mut().enumerate() {
            *sample *= self.at(frame);
        }
    }

    /// Adds `input`, scaled, to `output`.
    pub(crate) fn add(self, input: &Block, output: &mut Block) {
        for frame in 0..BLOCK {
            output[frame] += input[frame] * self.at(frame);
        }
    }
}

pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| if sample.abs() > peak { sample.abs() } else { peak })
}

/// Zero for a value far below hearing, before a filter's decay makes it denormal, and slow.
pub(crate) fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}
