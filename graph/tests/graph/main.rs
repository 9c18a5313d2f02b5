//! Tests of the graph crate through its public surface, on a small made-up game.

mod agreement;
mod costs;
mod coverage;
mod fuzzing;
mod game;
mod keys;
mod machine;
mod programs;
mod random_graphs;
mod text;
mod trials;
mod walker;
mod well_typed;
