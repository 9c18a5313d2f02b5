//! What presets are written in. Times are in seconds, frequencies in Hz, and levels are relative.

use super::random::Random;
use super::recipe::Wave;

/// A ringing layer falls by this many nepers over its length, which is 52 dB.
const RING_OUT: f32 = 6.0;
/// The width of the noise that [`Wave::Noise`] makes of a tone, as Q: narrow enough to keep the tune.
const TONE_Q: f32 = 8.0;

/// How a score is used, which sets its channels, its loudness and whether it loops.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Effect,
    /// A mono loop, as loud as an effect.
    Machine,
    Ambience,
    Music,
}

pub(super) struct Score {
    pub(super) purpose: Purpose,
    pub(super) seconds: f32,
    pub(super) layers: Vec<Layer>,
    /// The time between repeats that cross from side to side, in a stereo loop.
    pub(super) echo: Option<f32>,
}

impl Score {
    /// An effect that ends with its last layer. A variation moves its pitch and its length.
    pub(super) fn effect(layers: impl IntoIterator<Item = Layer>, random: &mut Random) -> Self {
        let (pitch, time) = (random.vary(0.25), random.vary(0.25));
        let layers: Vec<_> = layers.into_iter().map(|layer| layer.scaled(pitch, time)).collect();
        let seconds = layers.iter().map(|layer| layer.start + layer.seconds).fold(0.0, f32::max);
        Self { purpose: Purpose::Effect, seconds, layers, echo: None }
    }

    pub(super) fn looped(purpose: Purpose, seconds: f32) -> Self {
        Self { purpose, seconds, layers: Vec::new(), echo: None }
    }

    pub(super) fn is_looped(&self) -> bool {
        self.purpose != Purpose::Effect
    }

    pub(super) fn is_stereo(&self) -> bool {
        matches!(self.purpose, Purpose::Ambience | Purpose::Music)
    }

    /// Sounds a band of noise all the way round a loop, differently on each side of a stereo one.
    pub(super) fn bed(&mut self, noise: Layer) {
        let overlap = self.seconds / 8.0;
        let layer = Layer { seconds: self.seconds + overlap, ..noise }.swell(overlap, overlap);
        let pans: &[f32] = if self.is_stereo() { &[-0.9, 0.9] } else { &[0.0] };
        self.layers.extend(pans.iter().map(|&pan| layer.pan(pan)));
    }

    /// Sounds a tone all the way round a loop.
    pub(super) fn drone(&mut self, tone: Layer) {
        self.layers.push(Layer { seconds: self.seconds, is_drone: true, ..tone }.swell(0.0, 0.0));
    }
}

/// A tone or a band of noise, with an envelope.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub(super) wave: Wave,
    /// Whether the recipe's wave leaves this one alone.
    pub(super) keeps_wave: bool,
    /// Whether it fills a loop, and so must hold a whole number of cycles.
    pub(super) is_drone: bool,
    pub(super) start: f32,
    pub(super) seconds: f32,
    pub(super) frequency: f32,
    /// The frequency at its end, as a factor.
    pub(super) glide: f32,
    /// A noise's frequency over its bandwidth.
    pub(super) q: f32,
    /// A tone has no harmonics above this.
    pub(super) top: f32,
    pub(super) level: f32,
    /// From -1, left, to 1.
    pub(super) pan: f32,
    pub(super) attack: f32,
    pub(super) release: f32,
    /// In nepers over its length.
    pub(super) decay: f32,
    /// How often its random unsteadiness turns, in Hz, and the share of the level and of the pitch that it moves.
    pub(super) unsteady: f32,
    pub(super) flutter: f32,
    pub(super) waver: f32,
}

/// A tone that starts sharply and holds.
pub(super) fn tone(wave: Wave, frequency: f32, seconds: f32) -> Layer {
    Layer {
        wave,
        keeps_wave: false,
        is_drone: false,
        start: 0.0,
        seconds,
        frequency,
        glide: 1.0,
        q: TONE_Q,
        top: 10_000.0,
        level: 1.0,
        pan: 0.0,
        attack: 0.001,
        release: seconds / 4.0,
        decay: 0.0,
        unsteady: 0.0,
        flutter: 0.0,
        waver: 0.0,
    }
}

pub(super) fn noise(frequency: f32, q: f32, seconds: f32) -> Layer {
    Layer { q, ..tone(Wave::Noise, frequency, seconds) }
}

/// One mode of something struck.
pub(super) fn ping(frequency: f32, seconds: f32) -> Layer {
    tone(Wave::Sine, frequency, seconds).fall(RING_OUT)
}

pub(super) fn burst(frequency: f32, q: f32, seconds: f32) -> Layer {
    noise(frequency, q, seconds).fall(RING_OUT)
}

/// The frequency of a MIDI note.
pub(super) fn note(number: i32) -> f32 {
    440.0 * libm::exp2f((number - 69) as f32 / 12.0)
}

impl Layer {
    pub(super) fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    pub(super) fn level(self, level: f32) -> Self {
        Self { level, ..self }
    }

    pub(super) fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    pub(super) fn glide(self, glide: f32) -> Self {
        Self { glide, ..self }
    }

    pub(super) fn top(self, top: f32) -> Self {
        Self { top, ..self }
    }

    pub(super) fn fall(self, decay: f32) -> Self {
        Self { decay, ..self }
    }

    pub(super) fn attack(self, attack: f32) -> Self {
        Self { attack, ..self }
    }

    pub(super) fn swell(self, attack: f32, release: f32) -> Self {
        Self { attack, release, ..self }
    }

    pub(super) fn unsteady(self, unsteady: f32, flutter: f32, waver: f32) -> Self {
        Self { unsteady, flutter, waver, ..self }
    }

    pub(super) fn keep_wave(self) -> Self {
        Self { keeps_wave: true, ..self }
    }

    pub(super) fn scaled(self, pitch: f32, time: f32) -> Self {
        Self {
            frequency: self.frequency * pitch,
            top: self.top * pitch,
            start: self.start * time,
            seconds: self.seconds * time,
            attack: self.attack * time,
            release: self.release * time,
            ..self
        }
    }
}
