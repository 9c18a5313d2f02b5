//! The editor, worked with mouse and keys but with no window.

mod fields;
mod files;
mod levels;
mod play;
mod shell;
mod viewport;
