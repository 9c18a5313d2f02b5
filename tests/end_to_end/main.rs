//! Tests of the `wirework` program and its templates, as a user meets them.

mod commands;
#[cfg(target_os = "linux")]
mod desktop;
mod determinism;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod editor;
mod manual;
mod pictures;
mod program;
mod reference;
mod templates;
#[cfg(all(target_os = "linux", feature = "editor"))]
mod tutorial;
#[cfg(target_os = "linux")]
mod window;
