//! The canvas, worked with no window.

mod arranging;
mod commands;
mod fixture;
mod forks;
mod functions;
mod gestures;
mod merging;
mod random;
mod rebuilding;
mod searching;
mod states;
