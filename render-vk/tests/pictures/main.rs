//! Draws small scenes with validation on, and compares their colours with what they should be.
//! These tests need a Vulkan driver and the validation layer, and fail without them.

mod embedding;
mod lifetime;
mod lighting;
mod models;
mod overlay;
mod seeing;
mod shadows;
mod stage;
mod startup;
mod statistics;
mod surfaces;
