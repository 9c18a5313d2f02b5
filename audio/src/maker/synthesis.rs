//! Plays a score into samples.

use std::f32::consts::{PI, TAU};

use libm::{cosf, exp2f, expf, powf, sinf, tanf};

use super::SAMPLE_RATE;
use super::layer::{Layer, Purpose, Score};
use super::random::{Random, wander};
use super::recipe::{Tweaks, Wave};
use super::wavetable::Wavetable;

/// Frames between changes of pitch and corners of an envelope: a third of a millisecond.
const STEP: usize = 16;
const STEPS_A_SECOND: f32 = SAMPLE_RATE / STEP as f32;
/// Every frequency is held to this range, in Hz, which is what can be heard.
const LOWEST: f32 = 16.0;
const HIGHEST: f32 = 20_000.0;
/// In Hz. A short effect wobbles faster, so that [`FEWEST_WOBBLES`] fit in it.
const WOBBLE_RATE: f32 = 7.0;
const FEWEST_WOBBLES: f32 = 3.0;
/// At full wobble: the octaves that pitch swings each way, and the share that level does.
const VIBRATO: f32 = 0.25;
const TREMOLO: f32 = 0.4;
/// Music is out of tune at more than this share of that vibrato.
const MUSIC_VIBRATO: f32 = 0.2;
/// A whole cycle of phase.
const CYCLE: f32 = (1_u64 << 32) as f32;

type Step = [f32; STEP];

/// What the slide and the wobble do in one step, as factors.
#[derive(Clone, Copy)]
struct Bend {
    pitch: f32,
    level: f32,
}

pub(super) fn play(score: &Score, tweaks: &Tweaks, random: &mut Random) -> Vec<Vec<f32>> {
    let length = steps(score.seconds * tweaks.length).max(2);
    let bends = bends(score, tweaks, length);
    let mut channels = vec![vec![[0.0; STEP]; length]; 1 + usize::from(score.is_stereo())];
    for layer in &score.layers {
        let mut layer = layer.scaled(tweaks.pitch, tweaks.length);
        layer.wave = tweaks.wave.filter(|_| !layer.keeps_wave).unwrap_or(layer.wave);
        // A drone of noise would not meet itself at the seam, so it fades across it.
        if layer.is_drone && layer.wave == Wave::Noise {
            let overlap = layer.seconds / 8.0;
            layer =
                Layer { seconds: layer.seconds + overlap, is_drone: false, ..layer }.swell(overlap, overlap);
        }
        let first = steps(layer.start);
        let count = match (layer.is_drone, score.is_looped()) {
            (true, _) => length,
            (false, true) => steps(layer.seconds).max(2),
            (false, false) => steps(layer.seconds).max(2).min(length.saturating_sub(first)),
        };
        let path = trace(&layer, count, bends.iter().cycle().skip(first % length), random);
        add(&layer, &path, first % length, &mut channels, random);
    }
    channels.into_iter().map(Vec::into_flattened).collect()
}

fn steps(seconds: f32) -> usize {
    (seconds * STEPS_A_SECOND).round() as usize
}

fn bends(score: &Score, tweaks: &Tweaks, length: usize) -> Vec<Bend> {
    if tweaks.slide == 0.0 && tweaks.wobble == 0.0 {
        return vec![Bend { pitch: 1.0, level: 1.0 }; length];
    }
    let wobbles = (WOBBLE_RATE * length as f32 / STEPS_A_SECOND).round().max(FEWEST_WOBBLES);
    let vibrato = VIBRATO * if score.purpose == Purpose::Music { MUSIC_VIBRATO } else { 1.0 };
    let bend = |step| {
        let way = step as f32 / length as f32;
        let slid = if score.is_looped() { 0.5 - 0.5 * cosf(TAU * way) } else { way };
        let wobble = tweaks.wobble * sinf(TAU * (wobbles * way).fract());
        Bend { pitch: exp2f(tweaks.slide * slid + vibrato * wobble), level: 1.0 + TREMOLO * wobble }
    };
    (0..length).map(bend).collect()
}

/// A layer's frequency through each step, in cycles a frame, and its level at the end of it.
fn trace<'a>(
    layer: &Layer,
    count: usize,
    bends: impl Iterator<Item = &'a Bend>,
    random: &mut Random,
) -> Vec<(f32, f32)> {
    let share = 1.0 / count as f32;
    let (glide, decay) = (powf(layer.glide, share), expf(-layer.decay * share));
    let (attack, release) =
        ((layer.attack * STEPS_A_SECOND).max(1.0), (layer.release * STEPS_A_SECOND).max(1.0));
    let (seed, knots) = (random.bits(), (layer.unsteady * layer.seconds).ceil() as u32);
    // Close to a quarter of a sine, so that noises that overlap keep their power.
    let ease = |way: f32| if way < 1.0 { way * (1.5 - 0.5 * way * way) } else { 1.0 };
    let (mut frequency, mut level) = (layer.frequency, layer.level);
    let point = |(step, bend): (usize, &Bend)| {
        let done = (step + 1) as f32;
        let stray = if knots == 0 { 0.0 } else { wander(seed, knots, done * share * knots as f32) };
        let edges =
            if layer.is_drone { 1.0 } else { ease(done / attack) * ease((count as f32 - done) / release) };
        (frequency, level) = (frequency * glide, level * decay);
        let hertz = frequency * bend.pitch * (1.0 + layer.waver * stray);
        (
            hertz.clamp(LOWEST, HIGHEST) / SAMPLE_RATE,
            level * edges * bend.level * (1.0 + layer.flutter * stray),
        )
    };
    let mut path: Vec<_> = bends.take(count).enumerate().map(point).collect();
    if layer.is_drone {
        let cycles = path.iter().map(|&(frequency, _)| f64::from(frequency)).sum::<f64>() * STEP as f64;
        let fit = (cycles.round().max(1.0) / cycles) as f32;
        path.iter_mut().for_each(|(frequency, _)| *frequency *= fit);
    }
    path
}

fn add(layer: &Layer, path: &[(f32, f32)], mut at: usize, channels: &mut [Vec<Step>], random: &mut Random) {
    let highest = path.iter().fold(0.0, |highest, &(frequency, _)| frequency.max(highest)) * SAMPLE_RATE;
    // However low the top, a wave keeps the third harmonic that tells it from a sine.
    let table = (layer.wave != Wave::Noise)
        .then(|| Wavetable::of(layer.wave, (layer.top / highest).max(3.0).min(HIGHEST / highest)));
    let mut band = Band { seed: random.bits() as u32, ..Band::default() };
    let pans = if channels.len() == 1 { [1.0; 2] } else { [1.0 - layer.pan, 1.0 + layer.pan].map(f32::sqrt) };
    // Every path ends at the level that it starts from: silence, or a drone's own.
    let (mut phase, mut from) = (0_u32, path.last().map_or(0.0, |&(_, level)| level));
    let ways: Step = std::array::from_fn(|frame| frame as f32 / STEP as f32);
    for &(frequency, to) in path {
        let mut samples = [0.0; STEP];
        match table {
            None => band.fill(&mut samples, frequency, layer.q),
            Some(table) => {
                let stride = (frequency * CYCLE) as u32;
                for sample in &mut samples {
                    *sample = table.at(phase);
                    phase = phase.wrapping_add(stride);
                }
            }
        }
        samples.iter_mut().zip(ways).for_each(|(sample, way)| *sample *= from + (to - from) * way);
        for (channel, pan) in channels.iter_mut().zip(pans) {
            channel[at].iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample * pan);
        }
        (from, at) = (to, if at + 1 == channels[0].len() { 0 } else { at + 1 });
    }
}

/// White noise through a state-variable band-pass filter, with the power of a sine whatever its band.
#[derive(Default)]
struct Band {
    seed: u32,
    band: f32,
    low: f32,
}

impl Band {
    fn fill(&mut self, samples: &mut Step, frequency: f32, q: f32) {
        let g = tanf(PI * frequency);
        let a = 1.0 / (1.0 + g * (g + 1.0 / q));
        // The filter passes a power of g a q, and the noise has a third.
        let gain = (1.5 / (g * a * q)).sqrt();
        // The trapezoidal update, multiplied out so that each frame waits on only two operations.
        let (keep, turn, feed) = (2.0 * a - 1.0, 2.0 * g * a, 2.0 * g * g * a);
        for sample in samples {
            self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let white = self.seed as i32 as f32 * (2.0 / CYCLE);
            let band = (keep * self.band + turn * white) - turn * self.low;
            self.low = (turn * self.band + feed * white) + (1.0 - feed) * self.low;
            *sample = (band + self.band) * (gain / 2.0);
            self.band = band;
        }
    }
}
