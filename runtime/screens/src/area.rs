//! Rectangles.

use glam::Vec2;

/// A rectangle in pixels, from the window's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Area {
    /// All of a window.
    pub fn of(size: Vec2) -> Area {
        Area { min: Vec2::ZERO, max: size }
    }

    /// From its top left corner and its size.
    pub fn at(min: Vec2, size: Vec2) -> Area {
        Area { min, max: min + size }
    }

    /// From its middle and its size.
    pub fn around(middle: Vec2, size: Vec2) -> Area {
        Area::at(middle - size / 2.0, size)
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn middle(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether a point is in it.
    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmplt(self.max).all()
    }

    pub(crate) fn overlaps(self, other: Area) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn shrunk(self, by: Vec2) -> Area {
        Area { min: self.min + by, max: self.max - by }
    }

    /// One of some size within it, from (0, 0) at its top left to (1, 1).
    pub(crate) fn holding(self, size: Vec2, place: Vec2) -> Area {
        Area::at(self.min + (self.size() - size) * place, size)
    }

    /// What is to the left of a line so far from its left edge, and what is to the right.
    pub(crate) fn split(self, at: f32) -> [Area; 2] {
        let x = self.min.x + at;
        [Area { max: self.max.with_x(x), ..self }, Area { min: self.min.with_x(x), ..self }]
    }
}
