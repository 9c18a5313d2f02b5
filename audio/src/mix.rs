//! The settings of the whole mix.

use crate::play::MAX_VOLUME;

pub(crate) const MOST_VOICES: usize = 128;

/// A group of sounds with one volume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Bus {
    /// What happens in the game. It is heard through the room.
    #[default]
    Effects,
    /// It has no reverb, and may go on in a pause.
    Music,
    /// The sound of a place. It is heard through the room.
    Ambience,
}

/// The space that effects and ambience ring in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Room {
    /// Outdoors: no reverb.
    #[default]
    None,
    /// Rings for 0.5 s.
    Small,
    /// Rings for 1.8 s.
    Hall,
    /// Rings for 3.2 s, darkly.
    Cave,
    /// Rings for 5.5 s.
    Cathedral,
}

impl Room {
    /// From the driest to the longest.
    pub const ALL: [Self; 5] = [Self::None, Self::Small, Self::Hall, Self::Cave, Self::Cathedral];
}

/// What a pause holds. A held voice fades out in milliseconds, keeps its place, and goes on later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Hold {
    /// There is no pause.
    #[default]
    Nothing,
    /// Effects, ambience and the reverb.
    AllButMusic,
    /// Music too.
    Everything,
}

/// Volumes are factors, held between 0 and 16, and 1 by default. A mix with a NaN or an infinity is ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mix {
    /// The volume of everything.
    pub master: f32,
    /// The volume of [`Bus::Effects`].
    pub effects: f32,
    /// The volume of [`Bus::Music`].
    pub music: f32,
    /// The volume of [`Bus::Ambience`].
    pub ambience: f32,
    /// The reverb.
    pub room: Room,
    /// The reverb's level, from 0 to 1, at which it is about as loud as the sound. The default is 0.5.
    pub echo: f32,
    /// How many sounds play at once, from 1 to 128. The default is 64.
    pub voices: usize,
    /// What is paused.
    pub hold: Hold,
}

impl Default for Mix {
    fn default() -> Self {
        Self {
            master: 1.0,
            effects: 1.0,
            music: 1.0,
            ambience: 1.0,
            room: Room::None,
            echo: 0.5,
            voices: 64,
            hold: Hold::Nothing,
        }
    }
}

impl Mix {
    /// Held to its limits, if it is all numbers.
    pub(crate) fn checked(self) -> Option<Self> {
        let volumes = [self.master, self.effects, self.music, self.ambience];
        let [master, effects, music, ambience] = volumes.map(|volume| volume.clamp(0.0, MAX_VOLUME));
        let (echo, voices) = (self.echo.clamp(0.0, 1.0), self.voices.clamp(1, MOST_VOICES));
        let finite = volumes.into_iter().all(f32::is_finite) && self.echo.is_finite();
        finite.then_some(Self { master, effects, music, ambience, echo, voices, ..self })
    }

    pub(crate) fn volume(&self, bus: Bus) -> f32 {
        match bus {
            Bus::Effects => self.effects,
            Bus::Music => self.music,
            Bus::Ambience => self.ambience,
        }
    }

    pub(crate) fn holds(&self, bus: Bus) -> bool {
        self.hold == Hold::Everything || self.hold == Hold::AllButMusic && bus != Bus::Music
    }
}
