//! The nodes that need no game.

mod arithmetic;
mod chance;
mod flow;
mod lists;
mod maps;
mod numbers;
mod rotations;
mod texts;
mod time;
mod vectors;

pub use rotations::{from_angles, to_angles};
pub use time::Easing;

use crate::library::Library;
use crate::vm::Host;

impl<H: Host> Library<H> {
    /// The nodes for numbers, vectors, rotations, colours, texts, lists and maps.
    pub fn maths() -> Library<H> {
        let mut library = Library { is_maths: true, ..Library::empty() };
        // Whole numbers come first among overloads, as a float's would take them too.
        numbers::add_whole(&mut library);
        arithmetic::add(&mut library);
        numbers::add(&mut library);
        vectors::add(&mut library);
        rotations::add(&mut library);
        texts::add(&mut library);
        lists::add(&mut library);
        maps::add(&mut library);
        Library { is_maths: false, ..library }
    }

    /// Those, and the nodes that any game has: time, events, states, destroying and chance.
    pub fn gameplay() -> Library<H> {
        let mut library = Library::maths();
        flow::add(&mut library);
        time::add(&mut library);
        chance::add(&mut library);
        library
    }
}
