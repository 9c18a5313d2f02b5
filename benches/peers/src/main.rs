//! The peers in the `ecs/` cases. A peer is one module and one entry of the list below.

mod bevy;
mod hecs;

use std::process::ExitCode;

use wirework_cases::{Engine, serve};

fn main() -> ExitCode {
    serve(&[Engine::ecs::<hecs::Hecs>("hecs"), Engine::ecs::<bevy::Bevy>("bevy_ecs")])
}
