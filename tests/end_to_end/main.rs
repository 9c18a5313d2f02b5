//! Tests of the `wirework` program and its templates, as a user meets them.

mod commands;
mod determinism;
mod manual;
mod pictures;
mod program;
mod templates;
mod window;
