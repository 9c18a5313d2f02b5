//! Tests of the `wirework` program and its templates, as a user meets them.

mod commands;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod debugging;
#[cfg(target_os = "linux")]
mod desktop;
mod determinism;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod editor;
mod enemies;
mod looks;
mod manual;
#[cfg(target_os = "linux")]
mod menus;
#[cfg(target_os = "linux")]
mod models;
mod online;
mod pictures;
mod program;
mod reference;
#[cfg(target_os = "linux")]
mod shipped;
#[cfg(target_os = "linux")]
mod shipping;
#[cfg(target_os = "linux")]
mod sounds;
mod source;
mod templates;
mod transcripts;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod tutorial;
#[cfg(target_os = "linux")]
mod window;
