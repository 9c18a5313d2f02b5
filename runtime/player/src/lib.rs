//! Presents a Wirework game: it turns a [`Session`](wirework_sim::Session)'s state and cues into pictures, sound
//! and a HUD, and devices into its events. [`play`] does so in a window; [`screenshot`] and [`Soundtrack`]
//! need no display or sound card. A program with a window of its own, such as the editor, uses the parts that
//! [`play`] is made of: [`Desk`], [`Playback`], [`Showing`], and for a world that is not being played [`Scenery`] and [`Hud`]. [`main`] is the whole of a shipped game.
//!
//! ```no_run
//! use wirework_sim::{Driver, Engine, Game, Session, Start, open_folder};
//!
//! let source = open_folder("my-game".as_ref()).unwrap();
//! let game = Game::load(Engine::new().into(), &source).game.unwrap();
//! let mut session = Session::new(game, &Start::default(), Driver::Devices)?;
//! wirework_player::play(&mut session, Default::default(), &false.into(), &mut |cue| println!("{cue:?}"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod command;
mod crash;
mod desk;
mod diagnostics;
mod flourishes;
mod hud;
mod interpolation;
mod network;
mod pads;
mod picture;
mod playback;
mod portrait;
mod remembered;
mod rumble;
mod scenery;
pub mod shipped;
mod showing;
mod sounds;
mod timing;
mod window;

pub use wirework_net::Relay;
pub use wirework_render_vk::Quality;

pub use crate::desk::Desk;
pub use crate::diagnostics::{clock, counts};
pub use crate::flourishes::Flourishes;
pub use crate::hud::{Hud, area};
pub use crate::picture::screenshot;
pub use crate::playback::{Playback, usual_threads};
pub use crate::portrait::Studio;
pub use crate::remembered::data_folder;
pub use crate::scenery::{Between, Preview, Scenery, camera};
pub use crate::shipped::main;
pub use crate::showing::{Diagrams, Showing};
pub use crate::sounds::{Audition, Soundtrack};
pub use crate::timing::{Timings, time_frames};
pub use crate::window::{WindowSetup, play};

/// Why a game cannot be shown or heard.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no display, or it refused a window.
    #[error("no window can be opened: {0}")]
    Window(String),
    /// The renderer failed.
    #[error(transparent)]
    Renderer(#[from] wirework_render_vk::Error),
    /// Validation was switched on, and found something.
    #[error("Vulkan's validation layer reported:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    /// A sound device could not be opened, or a sound file written.
    #[error(transparent)]
    Sound(#[from] wirework_audio::Error),
}
