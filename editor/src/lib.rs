//! Wirework's editor.
//!
//! `workspace` holds the open game and its panels, and opens an imgui window for each: a panel's `show` only fills
//! the window that is current, and returns what it wants done as `Request`s.

mod dragged;
mod internals;
mod keyboard;
mod landmark;
mod paint;
mod request;
mod theme;
mod widgets;
