//! One playing of a sound.

use glam::{Vec2, Vec3};

use crate::listener::Listener;
use crate::sound::Sound;

const MAX_VOLUME: f32 = 16.0;
/// Four octaves, up or down.
const MAX_PITCH: f32 = 16.0;
/// One frame of a sound, in the fixed-point units of a voice's cursor. Whole numbers never drift.
const FRAME: u64 = 1 << 32;

/// How to play a sound. A sound with a value here that is not finite is not played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// A factor on the amplitude, held between 0 and 16. The default is 1.
    pub volume: f32,
    /// A factor on the speed, held between 1/16 and 16: 2 is an octave up. The default is 1.
    pub pitch: f32,
    /// Where the sound is, in metres. With `None`, the default, it is centred and never far away.
    pub position: Option<Vec3>,
}

impl Default for Play {
    fn default() -> Self {
        Self { volume: 1.0, pitch: 1.0, position: None }
    }
}

impl Play {
    pub(crate) fn is_valid(&self) -> bool {
        self.volume.is_finite() && self.pitch.is_finite() && self.position.is_none_or(Vec3::is_finite)
    }
}

pub(crate) struct Voice {
    sound: Sound,
    volume: f32,
    position: Option<Vec3>,
    /// How far into the sound it is, in [`FRAME`]s.
    cursor: u64,
    /// How far the cursor moves for each frame of output.
    stride: u64,
    gains: Glide,
}

impl Voice {
    pub(crate) fn new(sound: &Sound, play: Play, listener: &Listener, output_rate: u32) -> Self {
        let volume = play.volume.clamp(0.0, MAX_VOLUME);
        let pitch = f64::from(play.pitch.clamp(1.0 / MAX_PITCH, MAX_PITCH));
        let speed = pitch * f64::from(sound.sample_rate()) / f64::from(output_rate);
        Self {
            sound: sound.clone(),
            volume,
            position: play.position,
            cursor: 0,
            stride: (speed * FRAME as f64).round() as u64,
            gains: Glide { target: listener.gains(play.position) * volume, step: Vec2::ZERO, frames_left: 0 },
        }
    }

    /// Moves, over `frames`, to how `listener` hears it.
    pub(crate) fn follow(&mut self, listener: &Listener, frames: u32) {
        let target = listener.gains(self.position) * self.volume;
        self.gains.aim(target, if self.has_begun() { frames } else { 0 });
    }

    /// Fades to silence over `frames`.
    pub(crate) fn fade_out(&mut self, frames: u32) {
        self.gains.aim(Vec2::ZERO, frames);
    }

    /// Adds its next frames to `output`.
    pub(crate) fn mix_into(&mut self, output: &mut [[f32; 2]]) {
        for frame in output {
            let fraction = (self.cursor % FRAME) as f32 / FRAME as f32;
            let Some(sample) = self.sound.sample(self.frame(), fraction) else { break };
            *frame = (Vec2::from(*frame) + self.gains.next() * sample).into();
            self.cursor += self.stride;
        }
    }

    /// The loudest that it will yet be, so a sound that swells is not taken for a quiet one.
    pub(crate) fn loudness(&self) -> f32 {
        self.gains.target.length() * self.sound.peak_from(self.frame())
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.cursor > 0
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.frame() >= self.sound.frames()
    }

    pub(crate) fn is_gliding(&self) -> bool {
        self.gains.frames_left > 0
    }

    fn frame(&self) -> usize {
        (self.cursor / FRAME) as usize
    }
}

/// Left and right gains that change in a straight line, as a jump would click.
struct Glide {
    target: Vec2,
    step: Vec2,
    frames_left: u32,
}

impl Glide {
    fn aim(&mut self, target: Vec2, frames: u32) {
        *self = Self { target, step: (target - self.value()) / frames.max(1) as f32, frames_left: frames };
    }

    fn next(&mut self) -> Vec2 {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.value()
    }

    fn value(&self) -> Vec2 {
        self.target - self.step * self.frames_left as f32
    }
}
