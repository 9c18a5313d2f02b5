//! Asking for sounds. Whoever presents the game plays them.

use wirework_ecs::Vec3;
use wirework_graph::{Optional, nodes};

use super::asset;
use crate::cue::CueKind;
use crate::engine::Engine;

asset! {
    /// One of [`BUILT_IN`].
    SoundName = "sound"
}

/// The sounds that every game has.
pub(crate) const BUILT_IN: [&str; 1] = ["impact"];

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Sound", call;
        /// Plays a sound, from a point in the world if `at` is given. A `pitch` of 2 is an octave up.
        Step play_sound(sound: SoundName; at: Optional<Vec3>, volume: f32 = 1.0, pitch: f32 = 1.0) {
            call.host.cue(call.owner(), CueKind::Sound { name: sound.0, at: at.0, volume, pitch })?;
        }
    }
}
