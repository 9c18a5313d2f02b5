//! The editor, worked with mouse and keys but with no window.

mod data;
mod debugging;
mod enemies;
mod fields;
mod files;
mod graphs;
mod land;
mod languages;
mod levels;
mod looks;
mod models;
mod monkey;
mod physics;
mod play;
mod screens;
mod shell;
mod shipping;
mod sounds;
mod viewport;
