//! Games as the player shows them, with no window.

mod portals;
mod scenery;
mod smoothness;
mod sounds;
