//! What a mesh is made of: rectangles of floor, and the links between them.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// A rectangle of floor, anywhere over which the walker's middle can be.
#[derive(Clone)]
pub(crate) struct Area {
    pub tile: IVec2,
    pub low: Vec2,
    pub high: Vec2,
    /// The heights of its corners, by Z and then X; and the least and the most of any point.
    pub corners: [[f32; 2]; 2],
    pub heights: [f32; 2],
    pub gates: Range<u32>,
    /// `None` until they are needed, and again when a tile that they lead to is forgotten.
    pub links: Option<Range<u32>>,
}

/// A stretch of an area's side that can be crossed, as far as its own tile can tell.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub side: usize,
    /// Where along the side it begins and ends.
    pub ends: [f32; 2],
    pub beyond: Beyond,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Beyond {
    Area(u32),
    NextTile,
    /// A floor at some height, so many cells further on.
    Drop(i32, f32),
}

/// A way from one area to another.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub to: u32,
    /// `None` for a drop.
    pub side: Option<u8>,
    /// The lower and the higher end of the edge that they share; or where a drop begins and lands.
    pub ends: [Vec2; 2],
}

impl Area {
    /// Its point that is nearest to another, seen from above.
    pub(crate) fn nearest(&self, point: Vec2) -> Vec2 {
        point.max(self.low).min(self.high)
    }

    /// The floor under a point of it.
    pub(crate) fn floor(&self, point: Vec2) -> Vec3 {
        let share = (point - self.low) / (self.high - self.low);
        let [near, far] = self.corners.map(|[left, right]| left + (right - left) * share.x);
        point.extend(near + (far - near) * share.y).xzy()
    }

    /// A point of one of its sides.
    pub(crate) fn on_side(&self, side: usize, along: f32) -> Vec2 {
        let edge = if side < 2 { self.high } else { self.low };
        if side.is_multiple_of(2) { edge.with_y(along) } else { edge.with_x(along) }
    }

    /// How far it is above a span of heights, or below zero, under it.
    pub(crate) fn rise_from(&self, [low, high]: [f32; 2]) -> f32 {
        (self.heights[0] - high).max(0.0) + (self.heights[1] - low).min(0.0)
    }
}
