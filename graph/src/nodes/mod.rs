//! The nodes that need no game.

mod flow;
mod numbers;
mod rotations;
mod vectors;

pub use rotations::{from_angles, to_angles};

use crate::library::Library;
use crate::vm::Host;

impl<H: Host> Library<H> {
    /// The pure nodes for numbers, vectors, rotations, colours and lists.
    pub fn maths() -> Library<H> {
        let mut library = Library::empty();
        numbers::add(&mut library);
        vectors::add(&mut library);
        rotations::add(&mut library);
        library
    }

    /// Those, and the steps that any game has: waiting, sending, destroying and random numbers.
    pub fn gameplay() -> Library<H> {
        let mut library = Library::maths();
        flow::add(&mut library);
        library
    }
}
