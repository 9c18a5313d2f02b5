//! The peers in the `physics/`, `quality/` and `movers/` cases. A peer is one module and one entry of the list below.

mod box3d;
mod jolt;
mod rapier;
mod rapier_movers;

use std::process::ExitCode;

use wirework_cases::{Engine, serve};

fn main() -> ExitCode {
    let engines = [
        Engine::physics::<rapier::Rapier>("rapier"),
        Engine::physics::<box3d::Box3d>("box3d"),
        Engine::physics::<jolt::Jolt>("jolt"),
        Engine::walking::<rapier_movers::Walkers>("rapier"),
        Engine::driving::<rapier_movers::Cars>("rapier"),
    ];
    serve(if cfg!(feature = "threaded-rapier") { &engines[..1] } else { &engines })
}
