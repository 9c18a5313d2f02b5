//! Finds the way for walkers: where one of some size can stand, how it gets from place to place, and how it keeps out of
//! the way of others. Units are metres and seconds, and up is +Y.
//!
//! A [`Mesh`] is measured from a [`Level`] in square tiles, each when it is first needed. It is only a cache: every answer
//! follows from the level as it is, and not from which tiles have been measured, or in what order. So nothing here belongs
//! in a snapshot.
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod area;
mod columns;
mod crowd;
mod mesh;
mod route;
mod search;
mod strokes;
mod tile;

use glam::{Vec2, Vec3, Vec4};

pub use crate::crowd::{Crowd, Member};
pub use crate::mesh::{Map, Mesh, Spot};
pub use crate::route::{Corner, Route};
pub use crate::strokes::Stroke;

/// The size of a walker, and what it can get over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walker {
    /// Half its width.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest ledge that it walks onto.
    pub step: f32,
    /// The cosine of the steepest slope that it can stand on.
    pub slope: f32,
    /// The furthest that it lets itself fall.
    pub drop: f32,
}

impl Walker {
    /// The side of a cell. Two cells are kept clear on each side, so a way of five is just as wide as the walker.
    fn cell(self) -> f32 {
        self.radius.clamp(0.1, 20.0) / 2.5
    }
}

/// A convex piece of a level.
#[derive(Clone, Copy, Debug)]
pub struct Solid<'a> {
    /// Each is a unit normal that points out, and how far along that the face is.
    pub planes: &'a [Vec4],
    /// The lowest and the highest corner of the box that holds it.
    pub bounds: [Vec3; 2],
    /// Whether it is a triangle, whose first plane is its surface, and whose others only trim that.
    pub is_sheet: bool,
}

/// What there is to walk on and round.
pub trait Level {
    /// Visits at least the solids that reach over a rectangle of X and Z, in an order that depends on the level alone.
    fn solids(&self, region: [Vec2; 2], visit: &mut dyn FnMut(Solid<'_>));
}

/// The steps in X and Z that cross each side of a cell or an area. Opposite sides are two apart.
const SIDES: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
/// In place of an index.
const NONE: u32 = u32::MAX;
