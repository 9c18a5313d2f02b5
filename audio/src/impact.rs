//! A knock on a wooden crate, by modal synthesis: a struck body rings as a sum of decaying sines, one for each
//! of its modes, and the contact itself adds a short burst of noise.

use std::f32::consts::{LN_10, PI, TAU};
use std::ops::Range;

use glam::Vec2;
use libm::{cosf, expf, sincosf};

use crate::sound::{Sound, peak};

const SAMPLE_RATE: u32 = 48_000;
/// In seconds. By then the slowest mode has fallen by about 50 dB.
const LENGTH: f32 = 0.32;
/// How long the surfaces take to meet, in seconds. Longer is duller.
const ATTACK: f32 = 0.0004;
/// The fade that brings the tail to exactly zero, in seconds.
const RELEASE: f32 = 0.08;
const PEAK: f32 = 0.8;

/// The lowest mode of a panel, in Hz.
const FUNDAMENTAL: Range<f32> = 190.0..270.0;
/// Each mode's frequency, as a multiple of the fundamental, and its strength. The first is the air in the box.
/// The rest are inharmonic, as a panel's are, and strong enough around 1 kHz to carry on small speakers.
const MODES: [(f32, f32); 14] = [
    (0.56, 0.45),
    (1.0, 0.9),
    (1.47, 0.8),
    (2.09, 1.0),
    (2.76, 0.9),
    (3.41, 0.85),
    (4.23, 0.8),
    (5.4, 0.7),
    (6.62, 0.6),
    (8.1, 0.5),
    (9.87, 0.42),
    (12.2, 0.34),
    (15.1, 0.26),
    (18.6, 0.18),
];
/// How far each mode may stray from its ratio, as a factor: no two planks are alike.
const DETUNE: Range<f32> = 0.95..1.05;
/// How hard each mode is driven, which depends on where the blow lands.
const DRIVE: Range<f32> = 0.45..1.0;
/// The loss factor η: a mode decays at π η f a second. This, more than pitch, tells wood from metal or glass.
const LOSS: Range<f32> = 0.02..0.03;
/// What the joints and the ground take from every mode, a second. It keeps the low ones from booming.
const MOUNT_DECAY: f32 = 14.0;

const NOISE_LEVEL: f32 = 3.0;
/// The noise's decay, a second: it is over in about 15 ms.
const NOISE_DECAY: f32 = 280.0;
/// The noise's band, in Hz.
const NOISE_BAND: Range<f32> = 700.0..4500.0;
/// Sines that start together and decay leave an offset, which is filtered out below this, in Hz.
const RUMBLE: f32 = 45.0;

impl Sound {
    /// A knock on wood, a third of a second long. Each seed is a different crate, struck in a different place.
    ///
    /// Making one takes about a millisecond, so make a handful at the start and keep them.
    pub fn impact(seed: u64) -> Self {
        Self::new(SAMPLE_RATE, &knock(seed))
    }
}

fn knock(seed: u64) -> Vec<f32> {
    let mut random = Random(seed);
    let mut samples = vec![0.0; (LENGTH * SAMPLE_RATE as f32) as usize];
    add_modes(&mut samples, &mut random);
    add_noise(&mut samples, &mut random);

    let end = seconds(samples.len() - 1);
    let mut rumble = LowPass::new(RUMBLE);
    for (frame, sample) in samples.iter_mut().enumerate() {
        let struck = *sample * ease(seconds(frame) / ATTACK);
        *sample = (struck - rumble.next(struck)) * ease((end - seconds(frame)) / RELEASE);
    }
    let scale = PEAK / peak(&samples);
    samples.iter_mut().for_each(|sample| *sample *= scale);
    samples
}

fn add_modes(samples: &mut [f32], random: &mut Random) {
    let (fundamental, loss) = (random.within(FUNDAMENTAL), random.within(LOSS));
    for (ratio, strength) in MODES {
        let frequency = fundamental * ratio * random.within(DETUNE);
        let decay = PI * loss * frequency + MOUNT_DECAY;
        // Mixed signs keep the modes from piling into one spike that would take all the headroom.
        let amplitude = (strength * random.within(DRIVE)).copysign(random.within(-1.0..1.0));
        // A decaying sine is the height of a point that turns and shrinks by the same amount every frame.
        let (sin, cos) = sincosf(TAU * frequency * seconds(1));
        let turn = Vec2::new(cos, sin) * expf(-decay * seconds(1));
        let mut point = Vec2::new(amplitude, 0.0);
        for sample in samples.iter_mut().take(audible_frames(decay)) {
            *sample += point.y;
            point = turn.rotate(point);
        }
    }
}

fn add_noise(samples: &mut [f32], random: &mut Random) {
    let mut below = LowPass::new(NOISE_BAND.start);
    let mut above = [LowPass::new(NOISE_BAND.end), LowPass::new(NOISE_BAND.end)];
    for (frame, sample) in samples.iter_mut().enumerate().take(audible_frames(NOISE_DECAY)) {
        let noise = above.iter_mut().fold(random.within(-1.0..1.0), |noise, filter| filter.next(noise));
        *sample += (noise - below.next(noise)) * NOISE_LEVEL * expf(-NOISE_DECAY * seconds(frame));
    }
}

/// How long a decay takes to fall by 120 dB.
fn audible_frames(decay: f32) -> usize {
    (6.0 * LN_10 / decay * SAMPLE_RATE as f32) as usize
}

fn seconds(frame: usize) -> f32 {
    frame as f32 / SAMPLE_RATE as f32
}

/// Rises smoothly from 0 at 0 to 1 at 1, and stays there.
fn ease(progress: f32) -> f32 {
    0.5 - 0.5 * cosf(PI * progress.min(1.0))
}

/// A one-pole filter.
struct LowPass {
    weight: f32,
    value: f32,
}

impl LowPass {
    fn new(cutoff: f32) -> Self {
        Self { weight: 1.0 - expf(-TAU * cutoff / SAMPLE_RATE as f32), value: 0.0 }
    }

    fn next(&mut self, input: f32) -> f32 {
        self.value += (input - self.value) * self.weight;
        self.value
    }
}

/// A SplitMix64 stream, in which neighbouring seeds have nothing in common.
struct Random(u64);

impl Random {
    fn within(&mut self, range: Range<f32>) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        range.start + (range.end - range.start) * (z >> 40) as f32 / (1 << 24) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_knock_is_sudden_dies_away_and_leaves_no_click_or_offset() {
        let frames = |milliseconds: usize| milliseconds * SAMPLE_RATE as usize / 1000;
        for seed in (0..30).chain([u64::MAX]) {
            let knock = knock(seed);
            let mean = knock.iter().sum::<f32>() / knock.len() as f32;
            assert!(mean.abs() < 1e-5, "seed {seed} has an offset of {mean}");
            assert_eq!((knock[0], knock[knock.len() - 1]), (0.0, 0.0));
            assert!((peak(&knock[..frames(15)]) - PEAK).abs() < 1e-6, "seed {seed} peaks late");
            assert!(peak(&knock[frames(30)..]) > 0.03, "seed {seed} does not ring");
            assert!(peak(&knock[frames(200)..]) < 0.01, "seed {seed} rings on");
            assert!(peak(&knock[knock.len() - frames(5)..]) < 1e-4, "seed {seed} is cut off");
        }
    }

    #[test]
    fn the_seed_decides_the_knock() {
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (one, two) = (knock(1), knock(2));
        assert_eq!(one, knock(1));
        assert!(dot(&one, &two).abs() < 0.6 * (dot(&one, &one) * dot(&two, &two)).sqrt());
    }
}
