//! The peers of the `vm/` cases.

mod lua;
mod rust;

use std::process::ExitCode;

use wirework_cases::{Engine, serve};

fn main() -> ExitCode {
    let mut engines = vec![
        Engine::recursion::<lua::Fibonacci>(lua::NAME),
        Engine::steering_singly::<lua::Steerers>(lua::NAME),
    ];
    // One of the builds is enough.
    engines.extend(cfg!(feature = "luau").then(|| Engine::steering::<rust::Steerers>("rust")));
    serve(&engines)
}
