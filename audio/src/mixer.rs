//! The game's end of a mixer.

use std::sync::mpsc::Sender;

use crate::block::BLOCK;
use crate::device::{Follower, System};
use crate::error::Error;
use crate::listener::{Audience, Listener};
use crate::mix::Mix;
use crate::play::{LONGEST_FADE, Play, Tone, VoiceId};
use crate::remote::Remote;
use crate::renderer::{Command, Renderer};
use crate::sound::Sound;
use crate::stream::{self, Feed};

/// The rate at which time passes until there is a device, in Hz.
const USUAL_RATE: u32 = 48_000;

/// Plays sounds, until it is dropped. Once it is made, no call waits for a device.
pub struct Mixer {
    // First, so that the callback has stopped before the queues go.
    output: Output,
    remote: Remote,
}

enum Output {
    Offline { renderer: Box<Renderer>, feeds: Vec<Feed> },
    Device { _follower: Option<Follower>, worker: Option<Sender<Feed>> },
}

impl Mixer {
    /// A mixer with no device and no thread. The same calls give the same samples, in blocks of any size.
    ///
    /// The rate is held between 4 and 384 kHz.
    pub fn offline(sample_rate: u32) -> Self {
        let (remote, renderer) = Remote::connect(sample_rate);
        Self { output: Output::Offline { renderer, feeds: Vec::new() }, remote }
    }

    /// A mixer on the system's default device, whichever that is from moment to moment.
    ///
    /// It waits up to a second for the first attempt. The error says why it is silent for now; it goes on trying.
    pub fn on_device() -> (Self, Option<Error>) {
        let (remote, renderer) = Remote::connect(USUAL_RATE);
        let (follower, error) = Follower::start(System, renderer);
        (Self { output: Output::Device { _follower: follower, worker: None }, remote }, error)
    }

    /// Writes an offline mixer's next samples, left then right. A mixer on a device writes silence.
    pub fn render(&mut self, stereo: &mut [f32]) {
        stereo.fill(0.0);
        if let Output::Offline { renderer, feeds } = &mut self.output {
            for frames in stereo.as_chunks_mut().0.chunks_mut(BLOCK) {
                feeds.retain_mut(Feed::top_up);
                renderer.render(frames);
            }
        }
        self.tend();
    }

    /// Starts a sound. If there is no voice for it, it takes one that matters no more, or is dropped.
    pub fn play(&mut self, sound: &Sound, play: Play) -> VoiceId {
        self.tend();
        let (id, feed) = self.remote.play(sound, play, matches!(self.output, Output::Device { .. }));
        match (&mut self.output, feed) {
            (_, None) => {}
            (Output::Offline { feeds, .. }, Some(feed)) => feeds.push(feed),
            (Output::Device { worker, .. }, Some(feed)) => {
                *worker = worker.take().or_else(|| stream::start_worker().ok());
                // With no worker the feed is dropped, which ends its voice.
                worker.take_if(|worker| worker.send(feed).is_err());
            }
        }
        self.tend();
        id
    }

    /// Glides a playing sound to another tone.
    pub fn change(&mut self, voice: VoiceId, tone: Tone) {
        if let Some(tone) = tone.checked().filter(|_| self.is_playing(voice)) {
            self.send(Command::Change(voice, tone));
        }
    }

    /// Fades a sound out, over 8 ms at least. With a [`play`](Self::play) that fades in as long, the power stays
    /// even. A sound that is held ends at once.
    pub fn stop(&mut self, voice: VoiceId, fade_seconds: f32) {
        if self.is_playing(voice) {
            self.send(Command::Stop(voice, fade_seconds.clamp(0.0, LONGEST_FADE)));
        }
    }

    /// True from [`play`](Self::play) until the sound has ended, been stolen or been refused, as of the last
    /// [`tend`](Self::tend).
    pub fn is_playing(&self, voice: VoiceId) -> bool {
        self.remote.is_playing(voice)
    }

    /// Sets up to four listeners. Each sound is heard by the nearest. One with a NaN or an infinity is left
    /// out, and with none the last ones stay.
    pub fn set_listeners(&mut self, listeners: &[Listener]) {
        if let Some(audience) = Audience::of(listeners) {
            self.send(Command::Listen(audience));
        }
    }

    /// Glides to another mix.
    pub fn set_mix(&mut self, mix: Mix) {
        if let Some(mix) = mix.checked() {
            self.send(Command::Mix(mix));
        }
    }

    /// Frees the voices that have ended, and sends what a full queue held back. Call it once a frame.
    pub fn tend(&mut self) {
        if let Output::Offline { renderer, .. } = &mut self.output {
            renderer.take_commands();
        }
        self.remote.tend();
    }

    fn send(&mut self, command: Command) {
        self.remote.send(command);
        self.tend();
    }
}
