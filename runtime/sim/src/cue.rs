//! What a tick tells whoever presents the game. The simulation never calls presentation.

use wirework_ecs::{Entity, Text, Vec2, Vec3};
use wirework_graph::Fault;

use crate::{Flourish, Quality, Wish};

/// Something to play, print or react to. Running a tick again gives the same cues, so a listener can drop a
/// repeat by its tick and ordinal.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// The tick that gave it, counted from 1.
    pub tick: u64,
    /// Its place among that tick's cues.
    pub ordinal: u32,
    /// The entity that it came from, if any.
    pub source: Entity,
    /// What it is.
    pub kind: CueKind,
}

/// What a [`Cue`] is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueKind {
    /// A sound starts.
    Sound {
        /// Which sound.
        name: Text,
        /// Where, unless it is everywhere.
        at: Option<Vec3>,
        /// The entity that it goes along with, or none.
        follows: Entity,
        /// A factor on its amplitude.
        volume: f32,
        /// A factor on its speed.
        pitch: f32,
    },
    /// Every playing of a sound fades out.
    StopSound {
        /// Which sound.
        name: Text,
        /// In seconds.
        fade: f32,
    },
    /// A menu makes a sound, which is heard even in a pause.
    MenuSound {
        /// A factor on its amplitude.
        volume: f32,
        /// A factor on its speed.
        pitch: f32,
    },
    /// A gamepad shakes, less and less.
    Rumble {
        /// Whose, or with 0 everyone's.
        player: u8,
        /// At first, from 0 to 1.
        strength: f32,
        /// For how long.
        seconds: f32,
    },
    /// A graph or a button asks for the settings screen.
    Settings,
    /// The view shakes.
    Shake {
        /// By how many degrees at first.
        strength: f32,
        /// For how long.
        seconds: f32,
    },
    /// The view is kicked by some degrees, right and up, and settles again.
    Recoil(Vec2),
    /// A graph's `log` node ran.
    Log(Text),
    /// A graph's run was stopped, or the physics refused a body. The game goes on.
    Fault {
        /// The graph's file, line and node; or the physics.
        place: String,
        /// The name of the entity that it happened to.
        owner: Option<String>,
        /// What went wrong.
        message: String,
        /// How many times it happened there in this part of the tick.
        count: u64,
    },
    /// The engine has something to report, such as the runs that an edit has cancelled, or a save that failed.
    Notice(Text),
    /// The whole game began again, or a saved one was loaded. Every entity is new, though it may have an old one's handle.
    Restarted,
    /// A graph asks for the window to fill the screen or not, or with `None` to change over.
    Fullscreen(Option<bool>),
    /// Likewise, for pictures to wait for the screen's refresh.
    Vsync(Option<bool>),
    /// Likewise, for a quality of picture.
    Quality(Quality),
    /// Particles, a flash or a mark are to be shown.
    Flourish(Box<Flourish>),
    /// A graph asks to play with others, or not to.
    Online(Box<Wish>),
    /// A graph's `quit` node ran.
    Quit,
}

impl CueKind {
    pub(crate) fn of_fault(fault: &Fault, owner: Option<String>) -> CueKind {
        CueKind::Fault {
            place: format!("{}:{}, node `{}`", fault.path, fault.line, fault.node),
            owner,
            message: fault.message.clone(),
            count: fault.count,
        }
    }
}
