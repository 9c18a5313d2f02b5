//! The peers' side of `./dev peers`. A peer is one module and one line of the list below.

mod bevy;
mod hecs;
mod rapier;

use std::process::ExitCode;

use wirework_cases::{Engine, serve};

fn main() -> ExitCode {
    serve(&[
        Engine::physics::<rapier::Rapier>("rapier"),
        Engine::ecs::<hecs::Hecs>("hecs"),
        Engine::ecs::<bevy::Bevy>("bevy_ecs"),
    ])
}
