//! Tests of the graph crate through its public surface, on a small made-up game.

mod game;
mod keys;
mod machine;
mod programs;
mod random_graphs;
mod text;
