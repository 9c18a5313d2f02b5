//! What a file in `sounds` says: how a sound is made, or which file it is, and how it is played.

use std::sync::{Arc, LazyLock};

use wirework_ecs::{ComponentId, ComponentInfo, Registry, Text, Value, World, component, reflect_enum};

use super::SoundFileName;

reflect_enum! {
    /// The sounds that every game has, and that its own are made from. From `wind` on, they go round with no seam.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum SoundKind {
        Jump = "jump", Coin = "coin", Shoot = "shoot", Hit = "hit", Explosion = "explosion", PowerUp = "power_up", Click = "click",
        Footstep = "footstep", Impact = "impact", Land = "land", Whoosh = "whoosh", Splash = "splash", Bell = "bell", Creak = "creak",
        Grind = "grind", Crash = "crash", Beep = "beep", Win = "win", Lose = "lose",
        Wind = "wind", Rain = "rain", Hum = "hum", Fire = "fire", Drips = "drips", Birds = "birds", Waves = "waves",
        CalmMusic = "calm_music", BrightMusic = "bright_music", TenseMusic = "tense_music", MysteryMusic = "mystery_music",
    }
}

reflect_enum! {
    /// The shape of a made sound's tone. `own` is that of its kind.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum Wave { Own = "own", Sine = "sine", Triangle = "triangle", Square = "square", Saw = "saw", Noise = "noise" }
}

reflect_enum! {
    /// Which volume a sound goes by. Music has no echo.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum Bus { Auto = "auto", Effects = "effects", Music = "music", Ambience = "ambience" }
}

component! {
    /// One of a game's sounds. It is a file's settings, and is on no entity.
    pub struct SoundSettings {
        /// A sound file in `assets`. With none, the sound is made.
        file: Text = Text::default() => asset(SoundFileName::KIND),
        /// What it is made from.
        kind: SoundKind = SoundKind::Coin,
        /// Each number is the same kind of sound, a little different. For music, it is another tune.
        variation: i32 = 0 => range(0.0, 1_000_000.0),
        /// The shape of its tone.
        wave: Wave = Wave::Own,
        /// How many octaves it rises over its length, beyond what its kind does.
        slide: f32 = 0.0 => range(-4.0, 4.0),
        /// A factor on how long it is.
        length: f32 = 1.0 => range(0.25, 4.0),
        /// From dull to sharp.
        brightness: f32 = 0.0 => range(-1.0, 1.0),
        /// How much it wavers.
        wobble: f32 = 0.0 => range(0.0, 1.0),
        /// How many variations it takes turns with, so that repeats do not sound alike.
        takes: i32 = 1 => range(1.0, 8.0),
        /// A factor on its pitch: 2 is an octave up. A file is then played twice as fast.
        pitch: f32 = 1.0 => range(0.125, 8.0),
        /// How far its pitch strays each time, as a share.
        vary_pitch: f32 = 0.0 => range(0.0, 0.5),
        /// A factor on its loudness.
        volume: f32 = 1.0 => range(0.0, 4.0),
        /// Which volume it goes by. `auto` follows its kind, and is `effects` for a file.
        bus: Bus = Bus::Auto,
        /// Whether it can play over itself. Otherwise it cuts off its last playing from the same entity.
        overlaps: bool = true,
        /// When too many sounds play, the lowest gives way.
        priority: i32 = 0 => range(-100.0, 100.0),
        /// Within this many metres it is at its loudest.
        near: f32 = 6.0 => range(0.1, 10_000.0),
        /// Beyond this many it is not heard.
        far: f32 = 90.0 => range(0.2, 10_000.0),
        /// How much it is heard from its side. With 0, it is in both ears alike.
        pan: f32 = 1.0 => range(0.0, 1.0),
        /// How much its pitch rises as it comes nearer.
        doppler: f32 = 1.0 => range(0.0, 4.0),
    }
}

static REGISTRY: LazyLock<(Arc<Registry>, ComponentId)> = LazyLock::new(|| {
    let mut registry = Registry::new();
    let id = registry.register::<SoundSettings>().expect("it is alone there");
    (registry.into(), id)
});

impl SoundSettings {
    /// The fields that only a made sound has a use for.
    pub const ONLY_IF_MADE: [&str; 8] =
        ["kind", "variation", "wave", "slide", "length", "brightness", "wobble", "takes"];

    pub(crate) fn registry() -> &'static (Arc<Registry>, ComponentId) {
        &REGISTRY
    }

    /// Its fields.
    pub fn info() -> &'static ComponentInfo {
        REGISTRY.0.info(REGISTRY.1)
    }

    /// From a value for each of those.
    pub fn from_values(values: &[Value]) -> Option<SoundSettings> {
        let mut world = World::new(REGISTRY.0.clone());
        let entity = world.spawn((SoundSettings::default(),));
        world.insert_values(entity, REGISTRY.1, values).ok()?;
        world.get(entity).cloned()
    }

    /// The inverse of [`SoundSettings::from_values`].
    pub fn to_values(&self) -> Vec<Value> {
        let mut world = World::new(REGISTRY.0.clone());
        let entity = world.spawn((self.clone(),));
        REGISTRY.0.fields(REGISTRY.1).filter_map(|(field, _)| world.field(entity, field).ok()).collect()
    }

    /// Those of the sound that every game has of a kind.
    pub fn built_in(kind: SoundKind) -> SoundSettings {
        let (takes, vary_pitch) = match kind {
            SoundKind::Impact => (8, 0.0),
            SoundKind::Footstep | SoundKind::Land | SoundKind::Hit | SoundKind::Crash | SoundKind::Splash => {
                (4, 0.06)
            }
            _ => (1, 0.0),
        };
        SoundSettings { kind, takes, vary_pitch, ..SoundSettings::default() }
    }

    /// The bus that it plays on, which is never `auto`.
    pub fn chosen_bus(&self) -> Bus {
        match (self.bus, self.kind as u32) {
            (Bus::Auto, kind) if !self.file.is_empty() || kind < SoundKind::Wind as u32 => Bus::Effects,
            (Bus::Auto, kind) if kind < SoundKind::CalmMusic as u32 => Bus::Ambience,
            (Bus::Auto, _) => Bus::Music,
            (bus, _) => bus,
        }
    }
}
