//! Asking for changes to the window. A tick cannot read how it is.

use wirework_ecs::reflect_enum;
use wirework_graph::{Optional, nodes};

use crate::cue::CueKind;
use crate::engine::Engine;

reflect_enum! {
    /// How much work is spent on each picture.
    pub enum Quality {
        /// Whichever suits the computer.
        Auto = "auto",
        /// For a computer with no graphics card.
        Low = "low",
        /// For one whose graphics are in its processor.
        Medium = "medium",
        /// Everything.
        High = "high",
    }
}

pub(super) fn install(engine: &mut Engine) {
    let library = &mut engine.nodes;
    nodes! { library, "Game", call;
        /// Has the game fill the screen, or not; left empty, it changes over, as F11 does. The player's computer remembers.
        #[also = "toggle_fullscreen window_mode windowed"]
        Step set_fullscreen(on: Optional<bool>) { call.host.cue(call.owner(), CueKind::Fullscreen(on.0))? }
        /// Has pictures wait for the screen's refresh, or not; left empty, it changes over. The player's computer remembers.
        #[also = "vertical_sync tearing"]
        Step set_vsync(on: Optional<bool>) { call.host.cue(call.owner(), CueKind::Vsync(on.0))? }
        /// Sets how much work is spent on each picture. The player's computer remembers.
        #[also = "graphics_settings scalability performance"]
        Step set_quality(quality: Quality) { call.host.cue(call.owner(), CueKind::Quality(quality))? }
    }
}
