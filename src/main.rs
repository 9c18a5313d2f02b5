//! The `wirework` program.
fn main() {}
