//! The few numbers that a made sound is saved as.

/// A kind of sound. Those from [`Wind`](Self::Wind) on are seamless loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    /// A rising chirp.
    Jump,
    /// Two bright notes.
    Coin,
    /// A falling zap.
    Shoot,
    /// A punch.
    Hit,
    /// A blast and its rumble.
    Explosion,
    /// A quick climb of notes.
    PowerUp,
    /// A button's tick.
    Click,
    /// A heel and a toe.
    Footstep,
    /// A knock on a wooden crate.
    Impact,
    /// A thud on the ground.
    Land,
    /// Something swung through the air.
    Whoosh,
    /// Something dropped in water.
    Splash,
    /// A struck bell.
    Bell,
    /// A slow hinge.
    Creak,
    /// Stone dragged over stone.
    Grind,
    /// A thump, and metal clanking.
    Crash,
    /// One plain note.
    Beep,
    /// A short fanfare.
    Win,
    /// Four sinking notes.
    Lose,
    /// A loop of gusts.
    Wind,
    /// A loop of steady rain.
    Rain,
    /// A loop of machinery.
    Hum,
    /// A loop of flames and crackling.
    Fire,
    /// A loop of water dripping in a hollow place.
    Drips,
    /// A loop of birdsong.
    Birds,
    /// A loop of surf.
    Waves,
    /// A slow loop in a major key.
    CalmMusic,
    /// A brisk loop in a major key.
    BrightMusic,
    /// A driving loop in a minor key.
    TenseMusic,
    /// A sparse loop of chimes in a minor key.
    MysteryMusic,
}

impl Preset {
    /// Effects, then ambience, then music.
    pub const ALL: [Self; 30] = [
        Self::Jump,
        Self::Coin,
        Self::Shoot,
        Self::Hit,
        Self::Explosion,
        Self::PowerUp,
        Self::Click,
        Self::Footstep,
        Self::Impact,
        Self::Land,
        Self::Whoosh,
        Self::Splash,
        Self::Bell,
        Self::Creak,
        Self::Grind,
        Self::Crash,
        Self::Beep,
        Self::Win,
        Self::Lose,
        Self::Wind,
        Self::Rain,
        Self::Hum,
        Self::Fire,
        Self::Drips,
        Self::Birds,
        Self::Waves,
        Self::CalmMusic,
        Self::BrightMusic,
        Self::TenseMusic,
        Self::MysteryMusic,
    ];

    /// In snake case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Coin => "coin",
            Self::Shoot => "shoot",
            Self::Hit => "hit",
            Self::Explosion => "explosion",
            Self::PowerUp => "power_up",
            Self::Click => "click",
            Self::Footstep => "footstep",
            Self::Impact => "impact",
            Self::Land => "land",
            Self::Whoosh => "whoosh",
            Self::Splash => "splash",
            Self::Bell => "bell",
            Self::Creak => "creak",
            Self::Grind => "grind",
            Self::Crash => "crash",
            Self::Beep => "beep",
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Wind => "wind",
            Self::Rain => "rain",
            Self::Hum => "hum",
            Self::Fire => "fire",
            Self::Drips => "drips",
            Self::Birds => "birds",
            Self::Waves => "waves",
            Self::CalmMusic => "calm_music",
            Self::BrightMusic => "bright_music",
            Self::TenseMusic => "tense_music",
            Self::MysteryMusic => "mystery_music",
        }
    }
}

/// The shape of a tone. Each is band-limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    /// Pure.
    Sine,
    /// Soft.
    Triangle,
    /// Hollow.
    Square,
    /// Buzzing.
    Saw,
    /// A band of noise around the pitch.
    Noise,
}

impl Wave {
    /// From the purest to the roughest.
    pub const ALL: [Self; 5] = [Self::Sine, Self::Triangle, Self::Square, Self::Saw, Self::Noise];
}

/// A preset, varied and tweaked. A tweak that is not a finite number is left at its default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// The kind of sound.
    pub preset: Preset,
    /// 0 is the plain sound, and each other number is a little different. For music it is another tune.
    pub variation: u32,
    /// Replaces the preset's own waves.
    pub wave: Option<Wave>,
    /// A factor on every frequency, held between 1/8 and 8. The default is 1.
    pub pitch: f32,
    /// Octaves added over its length, up to 4 either way. A loop goes there and back. The default is 0.
    pub slide: f32,
    /// A factor on every time, held between 1/8 and 4. The default is 1.
    pub length: f32,
    /// From -1, dull, to 1, sharp. The default is 0.
    pub brightness: f32,
    /// Vibrato and tremolo, from 0, the default, to 1.
    pub wobble: f32,
}

impl Recipe {
    /// The preset as it comes.
    pub fn of(preset: Preset) -> Self {
        let Tweaks { wave, pitch, slide, length, brightness, wobble } = Tweaks::NONE;
        Self { preset, variation: 0, wave, pitch, slide, length, brightness, wobble }
    }

    pub(super) fn tweaks(&self) -> Tweaks {
        let held = |value: f32, default, least, most| {
            if value.is_finite() { value.clamp(least, most) } else { default }
        };
        Tweaks {
            wave: self.wave,
            pitch: held(self.pitch, 1.0, 0.125, 8.0),
            slide: held(self.slide, 0.0, -4.0, 4.0),
            length: held(self.length, 1.0, 0.125, 4.0),
            brightness: held(self.brightness, 0.0, -1.0, 1.0),
            wobble: held(self.wobble, 0.0, 0.0, 1.0),
        }
    }
}

/// A recipe's tweaks, within their limits.
pub(super) struct Tweaks {
    pub(super) wave: Option<Wave>,
    pub(super) pitch: f32,
    pub(super) slide: f32,
    pub(super) length: f32,
    pub(super) brightness: f32,
    pub(super) wobble: f32,
}

impl Tweaks {
    pub(super) const NONE: Self =
        Self { wave: None, pitch: 1.0, slide: 0.0, length: 1.0, brightness: 0.0, wobble: 0.0 };
}
