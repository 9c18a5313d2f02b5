//! Wirework behind the traits of [`wirework_cases`], which holds the scenes, the measuring loops and the
//! checks. `./dev peers` runs these engines against those in `peers/`, and the criterion benchmarks in
//! `criterion/` build on the same scenes.

pub mod ecs;
pub mod graphs;
pub mod movers;
pub mod physics;

use wirework_cases::Engine;

/// The parts of Wirework that `./dev peers` measures.
///
/// Each is a type that implements a trait of [`wirework_cases`] in a module of this crate, and one line here.
pub fn engines() -> Vec<Engine> {
    vec![
        Engine::physics::<physics::Wirework>("wirework"),
        Engine::walking::<movers::Movers>("wirework"),
        Engine::driving::<movers::Movers>("wirework"),
        Engine::ecs::<ecs::Wirework>("wirework"),
        Engine::recursion::<graphs::Fibonacci>("wirework"),
        Engine::steering_singly::<graphs::Steerers<false>>("wirework"),
        Engine::steering::<graphs::Steerers<true>>("wirework"),
    ]
}
