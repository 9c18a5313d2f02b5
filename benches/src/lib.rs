//! Wirework behind the traits of [`wirework_cases`], which holds the scenes, the measuring loops and the
//! checks. `./dev peers` runs these engines against those in `peers/`, and the criterion benchmarks in
//! `criterion/` build on the same scenes.

pub mod ecs;
pub mod physics;

use wirework_cases::Engine;

/// The parts of Wirework that `./dev peers` measures.
///
/// Each is a type that implements [`wirework_cases::Physics`] or [`wirework_cases::Ecs`] in a module of this
/// crate, as `peers/src/rapier.rs` and `peers/src/hecs.rs` do, and one line here:
/// `Engine::physics::<physics::Wirework>("wirework")` or `Engine::ecs::<ecs::Wirework>("wirework")`.
pub fn engines() -> Vec<Engine> {
    vec![Engine::physics::<physics::Wirework>("wirework"), Engine::ecs::<ecs::Wirework>("wirework")]
}
