//! The editor, worked with mouse and keys but with no window.

mod files;
mod play;
mod shell;
mod viewport;
