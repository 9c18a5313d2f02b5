//! Wirework's editor. [`run`] opens it in a window; a [`Rig`] works it with none.
//!
//! `workspace` holds the open game and its panels, and opens an imgui window for each: a panel's `show` only fills
//! the window that is current, and returns what it wants done as `Request`s.
//!
//! ```no_run
//! use wirework_editor::{Setup, Templates};
//!
//! let setup = Setup::for_user(wirework_sim::Engine::new().into(), Templates::default());
//! wirework_editor::run(setup, Some("my-game".as_ref()))?;
//! # Ok::<(), wirework_editor::Error>(())
//! ```

mod assets;
mod bars;
mod chooser;
mod debug;
mod dock;
mod dragged;
mod editor;
mod files;
mod game;
mod graph;
mod grid;
mod hearing;
mod help;
mod hierarchy;
mod inspector;
mod internals;
mod keyboard;
mod landmark;
mod languages;
mod levels;
mod paint;
mod play;
mod preferences;
mod prompt;
mod reports;
mod request;
mod rig;
mod shipping;
mod theme;
mod toasts;
mod viewport;
mod widgets;
mod window;
mod workspace;

pub use imgui::{Key, MouseButton};

pub use crate::chooser::{Template, Templates};
pub use crate::editor::Setup;
pub use crate::rig::Rig;
pub use crate::window::run;

/// Why the editor could not start, or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder holds no game.
    #[error("{}: {}", .0.path.display(), .0.message)]
    Game(Box<wirework_sim::Problem>),
    /// There is no display, or it refused a window.
    #[error(
        "no window can be opened: {0}.\nThe editor needs a desktop; over SSH, connect with `ssh -X`. \
         `wirework --help` lists the commands that work without one."
    )]
    Window(String),
    /// The renderer failed.
    #[error(transparent)]
    Renderer(#[from] wirework_render_vk::Error),
    /// Validation was switched on, and found something.
    #[error("Vulkan's validation layer reported:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
    /// The file that `WIREWORK_LANDMARKS` names cannot be written.
    #[error("cannot write the landmarks to {}: {}", .0.display(), .1)]
    Landmarks(std::path::PathBuf, std::io::Error),
}
