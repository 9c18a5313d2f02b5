//! The editor, worked with mouse and keys but with no window.

mod data;
mod debugging;
mod fields;
mod files;
mod graphs;
mod levels;
mod looks;
mod models;
mod monkey;
mod physics;
mod play;
mod shell;
mod shipping;
mod viewport;
