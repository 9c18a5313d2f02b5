//! Games as the player shows them, with no window.

mod scenery;
mod smoothness;
mod sounds;
