//! Sums the voices.

use std::ops::RangeInclusive;

use crate::limiter::Limiter;
use crate::listener::Listener;
use crate::sound::Sound;
use crate::voice::{Play, Voice};

/// In Hz.
pub(crate) const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;
/// How many sounds play at once. More would not be told apart.
const MAX_VOICES: usize = 64;
/// How long a voice takes to follow the listener, or to fade when it is stolen, in seconds: too long to click,
/// and shorter than a drawn frame.
const GLIDE: f32 = 0.008;

/// Mixes up to 64 sounds into stereo.
///
/// The same calls at the same frames give the same samples, however the rendering is cut into blocks. Only
/// [`Mixer::new`] allocates.
pub struct Mixer {
    sample_rate: u32,
    glide_frames: u32,
    listener: Listener,
    voices: Vec<Voice>,
    /// Voices that have lost their place and are fading out.
    stolen: Vec<Voice>,
    limiter: Limiter,
}

impl Mixer {
    /// A silent mixer, with its listener at the origin. The rate is held between 1,000 and 768,000 Hz.
    pub fn new(sample_rate: u32) -> Self {
        let sample_rate = sample_rate.clamp(*SAMPLE_RATES.start(), *SAMPLE_RATES.end());
        Self {
            sample_rate,
            glide_frames: (GLIDE * sample_rate as f32) as u32,
            listener: Listener::default(),
            voices: Vec::with_capacity(MAX_VOICES),
            stolen: Vec::with_capacity(MAX_VOICES),
            limiter: Limiter::new(sample_rate),
        }
    }

    /// Starts a sound, which is heard 3 ms into the next render. If every voice is busy, the quietest of them
    /// and the new sound gives way.
    pub fn play(&mut self, sound: &Sound, play: Play) {
        if !play.is_valid() {
            return;
        }
        let voice = Voice::new(sound, play, &self.listener, self.sample_rate);
        if self.voices.len() < MAX_VOICES {
            self.voices.push(voice);
        } else {
            self.steal_for(voice);
        }
    }

    /// Moves the listener, and playing sounds follow smoothly. One that is not finite, or whose rotation is
    /// zero, is ignored.
    pub fn set_listener(&mut self, listener: Listener) {
        if listener.is_valid() {
            self.listener = listener;
            self.voices.iter_mut().for_each(|voice| voice.follow(&listener, self.glide_frames));
        }
    }

    /// Overwrites `output` with the next frames, left then right, which peak at -1 dB at most. An odd sample
    /// at the end is set to zero.
    pub fn render(&mut self, output: &mut [f32]) {
        output.fill(0.0);
        let (frames, _) = output.as_chunks_mut();
        for voice in self.voices.iter_mut().chain(&mut self.stolen) {
            voice.mix_into(frames);
        }
        self.voices.retain(|voice| !voice.has_ended());
        self.stolen.retain(|voice| !voice.has_ended() && voice.is_gliding());
        self.limiter.process(frames);
    }

    fn steal_for(&mut self, voice: Voice) {
        let quietest = self.voices.iter_mut().min_by(|a, b| a.loudness().total_cmp(&b.loudness()));
        let Some(victim) = quietest.filter(|victim| victim.loudness() < voice.loudness()) else { return };
        if !victim.has_begun() {
            *victim = voice;
        } else if self.stolen.len() < MAX_VOICES {
            // With no room to fade, the new sound is lost instead: in such a din that is not heard, but a
            // click would be.
            victim.fade_out(self.glide_frames);
            self.stolen.push(std::mem::replace(victim, voice));
        }
    }
}

#[cfg(test)]
mod tests;
