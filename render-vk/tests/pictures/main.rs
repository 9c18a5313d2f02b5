//! Draws small scenes with validation on, and compares their colours with what they should be.
//! These tests need a Vulkan driver and the validation layer, and fail without them.

mod effects;
mod embedding;
mod furnace;
mod lamps;
mod lifetime;
mod lighting;
mod materials;
mod models;
mod overlay;
mod probes;
mod scale;
mod seeing;
mod shaders;
mod shadows;
mod sky;
mod splats;
mod sprites;
mod stage;
mod startup;
mod statistics;
mod surfaces;
