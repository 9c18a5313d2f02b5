//! Sounds to play, and ways to measure what comes out.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DVec2, Vec3};
use wirework_audio::{Mixer, Play, Sound, Tone};

pub(crate) const RATE: usize = 48_000;
/// The limiter's look-ahead, in frames.
pub(crate) const DELAY: usize = 144;
pub(crate) const CEILING: f32 = 0.89;
/// Frames in which every glide arrives.
pub(crate) const SETTLE: usize = RATE / 4;

/// A WAV file of interleaved floats.
pub(crate) fn wav(rate: usize, channels: u16, samples: impl IntoIterator<Item = f32>) -> Arc<[u8]> {
    let data = Vec::from_iter(samples.into_iter().flat_map(f32::to_le_bytes));
    let (rate, size, frame) = (rate as u32, data.len() as u32, 4 * u32::from(channels));
    let format =
        [16, 3 | u32::from(channels) << 16, rate, rate * frame, frame | 32 << 16].map(u32::to_le_bytes);
    let (outer, inner) = ((size + 36).to_le_bytes(), size.to_le_bytes());
    [b"RIFF", &outer[..], b"WAVEfmt ", format.as_flattened(), b"data", &inner, &data].concat().into()
}

pub(crate) fn mono(rate: usize, samples: impl IntoIterator<Item = f32>) -> Sound {
    Sound::decode(wav(rate, 1, samples)).unwrap()
}

pub(crate) fn wave(frequency: f64, rate: usize, frames: usize) -> impl Iterator<Item = f32> {
    (0..frames).map(move |frame| (TAU * frequency * frame as f64 / rate as f64).sin() as f32)
}

/// A tenth of a second at full scale, which loops without a seam if the frequency is a multiple of ten.
pub(crate) fn sine(frequency: f64) -> Sound {
    mono(RATE, wave(frequency, RATE, RATE / 10))
}

/// A constant 1, which shows a voice's gains directly.
pub(crate) fn level() -> Sound {
    mono(RATE, [1.0; 1000])
}

pub(crate) fn mixer() -> Mixer {
    Mixer::offline(RATE as u32)
}

pub(crate) fn volume(volume: f32) -> Tone {
    Tone { volume, ..Tone::default() }
}

pub(crate) fn at(position: Vec3) -> Tone {
    Tone { position: Some(position), ..Tone::default() }
}

pub(crate) fn once(tone: Tone) -> Play {
    Play { tone, ..Play::default() }
}

pub(crate) fn looped(tone: Tone) -> Play {
    Play { looped: true, ..once(tone) }
}

/// The left and right channels of the next frames.
pub(crate) fn render(mixer: &mut Mixer, frames: usize) -> [Vec<f32>; 2] {
    let mut output = vec![f32::NAN; 2 * frames];
    mixer.render(&mut output);
    assert!(output.iter().all(|sample| sample.is_finite()));
    [0, 1].map(|channel| output.iter().skip(channel).step_by(2).copied().collect())
}

pub(crate) fn left(mixer: &mut Mixer, frames: usize) -> Vec<f32> {
    let [left, _] = render(mixer, frames);
    left
}

/// A fifth of a second of the left channel, once all has settled.
pub(crate) fn settled(mixer: &mut Mixer) -> Vec<f32> {
    left(mixer, SETTLE + RATE / 5).split_off(SETTLE)
}

/// The left channel of a sound that plays alone.
pub(crate) fn alone(sound: &Sound, play: Play, frames: usize) -> Vec<f32> {
    let mut mixer = mixer();
    mixer.play(sound, play);
    left(&mut mixer, DELAY + frames).split_off(DELAY)
}

pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

pub(crate) fn rms(samples: &[f32]) -> f32 {
    (samples.iter().map(|&sample| f64::from(sample * sample)).sum::<f64>() / samples.len() as f64).sqrt()
        as f32
}

pub(crate) fn decibels(factor: f32) -> f32 {
    20.0 * factor.log10()
}

pub(crate) fn slopes(samples: &[f32]) -> Vec<f32> {
    samples.array_windows().map(|[a, b]| b - a).collect()
}

pub(crate) fn largest_jump(samples: &[f32]) -> f32 {
    peak(&slopes(samples))
}

/// The amplitude of one frequency.
pub(crate) fn amplitude(samples: &[f32], frequency: f64) -> f32 {
    let terms = samples.iter().enumerate().map(|(frame, &sample)| {
        DVec2::from_angle(TAU * frequency * frame as f64 / RATE as f64) * f64::from(sample)
    });
    (2.0 * terms.sum::<DVec2>().length() / samples.len() as f64) as f32
}

/// The frequency of a lone tone, by its crossings of zero.
pub(crate) fn frequency(samples: &[f32]) -> f32 {
    let rising = samples.array_windows().enumerate().filter(|(_, [a, b])| *a < 0.0 && *b >= 0.0);
    let times = Vec::from_iter(rising.map(|(frame, [a, b])| frame as f32 + a / (a - b)));
    (times.len() - 1) as f32 * RATE as f32 / (times[times.len() - 1] - times[0])
}

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub(crate) fn assert_below(found: f32, limit: f32) {
    assert!(found < limit, "{found} is not below {limit}");
}
