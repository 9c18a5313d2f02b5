//! Turns cues into sounds, for a device or for a file.

use std::path::Path;

use wirework_audio::{Listener, Mixer, Play, Sound, write_wav};
use wirework_sim::{Cue, CueKind, Session, TICKS_PER_SECOND, Viewpoint};

use crate::Error;

/// How many different impacts there are, so that a heap of them does not ring like one.
const IMPACTS: u64 = 8;
const SAMPLE_RATE: u32 = 48_000;

/// The built-in sounds.
pub(crate) struct Sounds {
    impacts: Vec<Sound>,
}

impl Sounds {
    pub(crate) fn new() -> Sounds {
        Sounds { impacts: (0..IMPACTS).map(Sound::impact).collect() }
    }

    /// What a cue asks to have played, if anything.
    pub(crate) fn of(&self, cue: &Cue) -> Option<(&Sound, Play)> {
        let CueKind::Sound { name, at, volume, pitch } = &cue.kind else { return None };
        let sound = (name.as_str() == "impact")
            .then(|| &self.impacts[((cue.tick + u64::from(cue.ordinal)) % IMPACTS) as usize])?;
        Some((sound, Play { volume: *volume, pitch: *pitch, position: *at }))
    }
}

pub(crate) fn listener(viewpoint: Viewpoint) -> Listener {
    Listener { position: viewpoint.position, rotation: viewpoint.rotation }
}

/// The sound of a game, rendered tick by tick with no device.
pub struct Soundtrack {
    sounds: Sounds,
    mixer: Mixer,
    /// Left and right in turn.
    samples: Vec<f32>,
}

impl Soundtrack {
    /// Adds one tick's length of sound, starting what that tick's cues ask for.
    pub fn add_tick(&mut self, session: &Session, cues: &[Cue]) {
        self.mixer.set_listener(listener(session.viewpoint()));
        for (sound, play) in cues.iter().filter_map(|cue| self.sounds.of(cue)) {
            self.mixer.play(sound, play);
        }
        let start = self.samples.len();
        self.samples.resize(start + 2 * (SAMPLE_RATE / TICKS_PER_SECOND) as usize, 0.0);
        self.mixer.render(&mut self.samples[start..]);
    }

    /// Writes it as a stereo WAV file.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        Ok(write_wav(path, SAMPLE_RATE, &self.samples)?)
    }
}

impl Default for Soundtrack {
    fn default() -> Soundtrack {
        Soundtrack { sounds: Sounds::new(), mixer: Mixer::new(SAMPLE_RATE), samples: Vec::new() }
    }
}
