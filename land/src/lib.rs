//! Makes land from settings: [`Ground`] of some [`Form`], what brushes and buildings do to it, the meshes that it and its water are
//! drawn as, where plants stand, and the buildings themselves, each from a [`Plan`]. Units are metres, up is +Y, and a point on the level is its X and Z.
//!
//! The same settings give the same bits on every machine, so none of it belongs in a snapshot.
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod buildings;
mod chunks;
mod cover;
mod forms;
mod ground;
mod levelling;
mod noise;
mod sowing;
mod strokes;
mod water;

pub use crate::buildings::{BuildingKind, DoorSide, Glazing, Plan, Roof, Walling};
pub use crate::chunks::Chunk;
pub use crate::cover::{GroundLayer, Palette, Zones};
pub use crate::forms::{Form, Landform};
pub use crate::ground::Ground;
pub use crate::levelling::Pad;
pub use crate::sowing::{Plant, Sowing};
pub use crate::strokes::{Brush, Stroke};
pub use crate::water::water_surface;
