//! Asking for sounds. Whoever presents the game plays them. What goes on sounding is state, so it is there again after a load or a
//! step back; what sounds once is a cue.

mod library;
mod settings;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, Vec3, component, reflect_enum};
use wirework_graph::{Optional, nodes};

pub use self::library::Media;
pub(crate) use self::library::PackedMedia;
pub use self::settings::{Bus, SoundKind, SoundSettings, Wave};
use super::asset;
use super::ruling::{ruling, ruling_or_usual};
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::simulation::Simulation;
use crate::stage::Stage;

asset! {
    /// A file in `sounds`, without its folder and ending; a sound file in `assets`; or a built-in sound.
    SoundName = "sound"
}

asset! {
    /// A sound file in `assets`.
    SoundFileName = "sound_file"
}

component! {
    /// Plays a sound from its entity for as long as it is on: a fire, a radio, a machine.
    pub struct Speaker {
        /// Which.
        sound: Text = "hum".into() => asset(SoundName::KIND),
        /// Whether it plays. It starts from the beginning each time that it is switched on.
        on: bool = true,
        /// Whether it goes round and round.
        repeats: bool = true,
        /// A factor on its loudness.
        volume: f32 = 1.0 => range(0.0, 4.0),
        /// A factor on its speed: 2 is an octave up.
        pitch: f32 = 1.0 => range(0.125, 8.0),
        /// Whether it is heard alike from anywhere.
        everywhere: bool = false,
        /// Beyond this many metres it is not heard. With 0, that is the sound's own `far`.
        range: f32 = 0.0 => range(0.0, 10_000.0),
        /// How many seconds it takes to fade in and out.
        fade: f32 = 0.2 => range(0.0, 60.0),
    }
}

reflect_enum! {
    /// The space that effects and ambience ring in.
    #[expect(missing_docs, reason = "each variant is its own name")]
    pub enum Room { None = "none", Small = "small", Hall = "hall", Cave = "cave", Cathedral = "cathedral" }
}

component! {
    /// How a level sounds. Its first counts.
    pub struct Soundscape {
        /// What plays round and round, until `play_music` takes over. It goes on into a level that has the same.
        music: Text = Text::default() => asset(SoundName::KIND),
        /// What plays round and round behind everything, such as wind.
        ambience: Text = Text::default() => asset(SoundName::KIND),
        /// How many seconds either takes to give way to another.
        fade: f32 = 1.5 => range(0.0, 60.0),
        /// The space that effects and ambience ring in.
        room: Room = Room::None,
        /// How much of that is heard.
        echo: f32 = 0.5 => range(0.0, 1.0).only_if("room=small|hall|cave|cathedral"),
        /// A factor on the loudness of everything. The player's own settings come on top.
        volume: f32 = 1.0 => range(0.0, 2.0),
        /// A factor on that of music.
        music_volume: f32 = 1.0 => range(0.0, 2.0),
        /// A factor on that of effects.
        effects_volume: f32 = 1.0 => range(0.0, 2.0),
        /// A factor on that of ambience.
        ambience_volume: f32 = 1.0 => range(0.0, 2.0),
        /// How many sounds can play at once.
        voices: i32 = 64 => range(1.0, 128.0),
    }
}

/// What `play_music` or `stop_music` last asked for. It outlasts levels.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Music {
    sound: Text,
    fade: f32,
}

/// How much of a game's sound stands still with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hush {
    /// None.
    Nothing,
    /// All but its music, as behind a screen or the title.
    World,
    /// All of it: the game is paused.
    Everything,
}

impl Simulation {
    /// The level's Soundscape, with the music that is to play now.
    pub fn soundscape(&self) -> Soundscape {
        let own: Soundscape = ruling_or_usual(self.world());
        match self.stage.play.music.clone().filter(|_| own.music.is_empty()) {
            Some(Music { sound, fade }) => Soundscape { music: sound, fade, ..own },
            None => own,
        }
    }
}

impl Stage {
    fn play_music(&mut self, sound: Text, fade: f32) {
        let own = ruling::<Soundscape>(&self.world).map_or(Entity::NONE, |it| it.0);
        self.world.get_mut::<Soundscape>(own).into_iter().for_each(|it| it.music = Text::default());
        self.play.music = Some(Music { sound, fade });
    }
}

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Speaker>();
    engine.register::<Soundscape>();
    let library = &mut engine.nodes;
    nodes! { library, "Sound", call;
        /// Plays a sound once: `at` a point, or `from` an entity that it goes along with, or else everywhere. A `pitch` of 2 is an octave
        /// up. With none chosen, it does nothing.
        #[also = "play_sound_at_location play_sound_2d audio sfx one_shot"]
        Step play_sound(sound: SoundName; at: Optional<Vec3>, from: Optional<Entity>, volume: f32 = 1.0, pitch: f32 = 1.0) {
            let (place, follows) = (from.0.map(|it| call.host.placement(it)).transpose()?, from.0.unwrap_or_default());
            if !sound.0.is_empty() {
                call.host.cue(call.owner(), CueKind::Sound { name: sound.0, at: place.map(|it| it.position).or(at.0), follows, volume, pitch })?;
            }
        }
        /// Fades out every playing of a sound that `play_sound` has started.
        #[also = "silence cut"]
        Step stop_sound(sound: SoundName; fade: f32 = 0.1) { call.host.cue(call.owner(), CueKind::StopSound { name: sound.0, fade })? }
        /// Fades from the music that plays to another, which goes round and round, and on into levels that have none of their own.
        #[also = "cross_fade soundtrack song bgm"]
        Step play_music(sound: SoundName; fade: f32 = 1.5) { call.host.play_music(sound.0, fade) }
        /// Fades the music out.
        Step stop_music(; fade: f32 = 1.5) { call.host.play_music(Text::default(), fade) }
        /// Sets the space that effects and ambience ring in, and how much of it is heard, from 0 to 1.
        #[also = "reverb echo acoustics"]
        Step set_room(room: Room; echo: f32 = 0.5) {
            let own = call.host.ruling_mut::<Soundscape>("soundscape")?;
            (own.room, own.echo) = (room, echo.clamp(0.0, 1.0));
        }
    }
}
