//! Wirework's mixer and sound synthesis.
