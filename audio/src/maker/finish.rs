//! What is done to a made sound as a whole: its echo, brightness, offset and loudness.

use std::f32::consts::TAU;

use super::SAMPLE_RATE;
use super::layer::{Purpose, Score};
use super::recipe::Tweaks;
use crate::block::peak;

/// The level of each repeat of an echo.
const REPEATS: [f32; 3] = [0.3, 0.15, 0.07];
/// Tones that start together and decay leave an offset, which is filtered out below this, in Hz.
const RUMBLE: f32 = 30.0;
/// What full brightness adds of the treble, as a factor.
const TREBLE_BOOST: f32 = 6.0;
/// Frames over which an effect is brought to exactly zero.
const LAST_FADE: usize = 96;
/// Frames of a loop's end that a filter hears first, so that it comes to the seam as it will leave it.
const WARM_UP: usize = 4800;
/// Below this the ear, and a small loudspeaker, make little of a sound. In Hz.
const BASS: f32 = 120.0;
/// Loudness is summed in stretches of this many frames, 10 ms.
const STRETCH: usize = 480;
/// The ear judges a short sound by about this many stretches.
const MOMENT: usize = 10;
/// No sound is raised past this peak, however quiet it seems.
const PEAK: f32 = 0.8;

/// The root mean square that each kind of sound is brought to: an effect in its loudest moment, a loop over
/// its whole length. Stereo is played 3 dB louder than mono, so music lies 8 dB under the effects.
fn target(purpose: Purpose) -> f32 {
    match purpose {
        Purpose::Effect => 0.16,
        Purpose::Machine => 0.12,
        Purpose::Ambience => 0.035,
        Purpose::Music => 0.045,
    }
}

pub(super) fn finish(channels: &mut [Vec<f32>], score: &Score, tweaks: &Tweaks) {
    if let (Some(seconds), [left, right]) = (score.echo, &mut *channels) {
        echo([left, right], (seconds * tweaks.length * SAMPLE_RATE) as usize);
    }
    let looped = score.is_looped();
    for samples in &mut *channels {
        if tweaks.brightness != 0.0 {
            tilt(samples, tweaks.brightness, looped);
        }
        let mut rumble = LowPass::new(RUMBLE);
        filter(samples, looped, |sample| sample - rumble.next(sample));
        for (frame, sample) in samples.iter_mut().rev().take(if looped { 0 } else { LAST_FADE }).enumerate() {
            *sample *= frame as f32 / LAST_FADE as f32;
        }
    }
    let highest =
        |measure: &dyn Fn(&[f32]) -> f32| channels.iter().map(|it| measure(it)).fold(1e-9, f32::max);
    let scale = (target(score.purpose) / highest(&|it| loudness(it, looped))).min(PEAK / highest(&peak));
    channels.iter_mut().flatten().for_each(|sample| *sample *= scale);
}

/// Adds repeats that cross from side to side, round the loop.
fn echo(sides: [&mut Vec<f32>; 2], frames: usize) {
    let dry = [sides[0].clone(), sides[1].clone()];
    for (side, samples) in sides.into_iter().enumerate() {
        for (repeat, level) in (1..).zip(REPEATS) {
            let (source, delay) = (&dry[(side + repeat) % 2], repeat * frames % samples.len());
            let (early, late) = source.split_at(source.len() - delay);
            for (part, from) in [(0, late), (delay, early)] {
                samples[part..].iter_mut().zip(from).for_each(|(sum, sample)| *sum += sample * level);
            }
        }
    }
}

/// Turns what lies above the sound's own centre up or down, so that it acts on a low sound as on a high one.
fn tilt(samples: &mut [f32], brightness: f32, looped: bool) {
    let power: f32 = samples.iter().map(|sample| sample * sample).sum();
    let slope: f32 = samples.array_windows().map(|[a, b]| (b - a) * (b - a)).sum();
    let centre = (slope / power.max(1e-9)).sqrt() * SAMPLE_RATE / TAU;
    let mut poles = [LowPass::new(centre); 2];
    if brightness < 0.0 {
        let kept = (1.0 + brightness) * (1.0 + brightness);
        filter(samples, looped, |sample| {
            sample * kept + poles.iter_mut().fold(sample, |low, pole| pole.next(low)) * (1.0 - kept)
        });
    } else {
        filter(samples, looped, |sample| {
            sample
                + poles.iter_mut().fold(sample, |high, pole| high - pole.next(high))
                    * brightness
                    * TREBLE_BOOST
        });
    }
}

fn filter(samples: &mut [f32], looped: bool, mut next: impl FnMut(f32) -> f32) {
    if looped {
        for &sample in &samples[samples.len().saturating_sub(WARM_UP)..] {
            next(sample);
        }
    }
    samples.iter_mut().for_each(|sample| *sample = next(*sample));
}

fn loudness(samples: &[f32], looped: bool) -> f32 {
    let mut bass = LowPass::new(BASS);
    let mut energy = |stretch: &[f32]| stretch.iter().map(|&it| it - bass.next(it)).map(|it| it * it).sum();
    let energies: Vec<f32> = samples.chunks(STRETCH).map(&mut energy).collect();
    let span = if looped { energies.len() } else { MOMENT };
    let most = energies.windows(span.min(energies.len())).map(|it| it.iter().sum()).fold(0.0, f32::max);
    (most / (span * STRETCH) as f32).sqrt()
}

/// A one-pole filter.
#[derive(Clone, Copy)]
struct LowPass {
    pole: f32,
    value: f32,
}

impl LowPass {
    /// Far below hearing, and enough to keep the value from going denormal in a silence.
    const FLOOR: f32 = 1e-15;

    fn new(cutoff: f32) -> Self {
        Self { pole: libm::expf(-TAU * cutoff / SAMPLE_RATE), value: 0.0 }
    }

    fn next(&mut self, input: f32) -> f32 {
        self.value = self.value * self.pole + (input * (1.0 - self.pole) + Self::FLOOR);
        self.value
    }
}
