//! How a sound is to be played.

use glam::Vec3;

use crate::mix::Bus;

/// 24 dB, as a factor.
pub(crate) const MAX_VOLUME: f32 = 16.0;
/// In seconds. A slower fade would be lost in rounding.
pub(crate) const LONGEST_FADE: f32 = 600.0;
/// Four octaves, up or down.
const MAX_PITCH: f32 = 16.0;
/// In metres. At zero, 1/distance would leave nothing to hear anywhere.
const MIN_NEAR: f32 = 0.1;

/// One playing of a sound. No two from a mixer are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VoiceId(pub(crate) u64);

/// What can change while a sound plays. One that holds a NaN or an infinity is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// A factor on the amplitude, held between 0 and 16. The default is 1.
    pub volume: f32,
    /// A factor on the speed, held between 1/16 and 16: 2 is an octave up. The default is 1.
    pub pitch: f32,
    /// A low-pass filter, from 0, muffled, to 1, open, which is the default.
    pub brightness: f32,
    /// Where the sound is, in metres. With `None`, the default, it is everywhere and keeps its stereo.
    pub position: Option<Vec3>,
    /// In metres a second, for the Doppler shift.
    pub velocity: Vec3,
    /// The distance within which it is at full volume, in metres. The default is 5.
    pub near: f32,
    /// The distance beyond which it is silent, in metres. The default is 80.
    pub far: f32,
    /// How much its direction pans it, from 0 to 1, which is the default.
    pub pan: f32,
    /// A factor on the speeds that make the Doppler shift. The default is 1.
    pub doppler: f32,
}

impl Default for Tone {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            brightness: 1.0,
            position: None,
            velocity: Vec3::ZERO,
            near: 5.0,
            far: 80.0,
            pan: 1.0,
            doppler: 1.0,
        }
    }
}

impl Tone {
    /// Held to its limits, if it is all numbers.
    pub(crate) fn checked(self) -> Option<Self> {
        let numbers = [self.volume, self.pitch, self.brightness, self.near, self.far, self.pan, self.doppler];
        let finite = numbers.into_iter().all(f32::is_finite)
            && self.velocity.is_finite()
            && self.position.is_none_or(Vec3::is_finite);
        finite.then(|| Self {
            volume: self.volume.clamp(0.0, MAX_VOLUME),
            pitch: self.pitch.clamp(1.0 / MAX_PITCH, MAX_PITCH),
            brightness: self.brightness.clamp(0.0, 1.0),
            near: self.near.max(MIN_NEAR),
            pan: self.pan.clamp(0.0, 1.0),
            doppler: self.doppler.max(0.0),
            ..self
        })
    }
}

/// How to start a sound. The default plays it once, at once, as an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// How it sounds at first.
    pub tone: Tone,
    /// Whose volume it follows.
    pub bus: Bus,
    /// When voices run out, the lowest gives way.
    pub priority: i32,
    /// Whether it repeats until it is stopped.
    pub looped: bool,
    /// In seconds.
    pub fade_in: f32,
    /// For a menu's sounds: it is never held, and has no reverb.
    pub plays_in_pause: bool,
}
