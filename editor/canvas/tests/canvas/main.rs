//! The canvas, worked with no window.

mod arranging;
mod commands;
mod fixture;
mod gestures;
mod merging;
mod random;
mod rebuilding;
mod searching;
