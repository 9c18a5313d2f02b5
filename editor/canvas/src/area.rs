//! Rectangles as things that take up room.

use glam::Vec2;
use wirework_render_vk::Rect;

/// Geometry of a [`Rect`].
pub trait Area: Sized {
    /// The rectangle of this size with its top left corner here.
    fn at(corner: Vec2, size: Vec2) -> Self;
    /// The least rectangle that holds all of these, if there are any.
    fn around(rects: impl IntoIterator<Item = Self>) -> Option<Self>;
    /// Its width and height.
    fn size(self) -> Vec2;
    /// Its middle.
    fn centre(self) -> Vec2;
    /// Larger by this much on every side.
    fn grown(self, by: f32) -> Self;
    /// The same, elsewhere.
    fn moved(self, by: Vec2) -> Self;
    /// Whether a point is in it.
    fn holds(self, point: Vec2) -> bool;
    /// Whether the two share any room.
    fn overlaps(self, other: Self) -> bool;
}

impl Area for Rect {
    fn at(corner: Vec2, size: Vec2) -> Rect {
        Rect { min: corner, max: corner + size }
    }

    fn around(rects: impl IntoIterator<Item = Rect>) -> Option<Rect> {
        rects.into_iter().reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    fn size(self) -> Vec2 {
        self.max - self.min
    }

    fn centre(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    fn grown(self, by: f32) -> Rect {
        Rect { min: self.min - by, max: self.max + by }
    }

    fn moved(self, by: Vec2) -> Rect {
        Rect { min: self.min + by, max: self.max + by }
    }

    fn holds(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    fn overlaps(self, other: Rect) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }
}

/// `rect`, moved down until it keeps `gap` clear of every obstacle.
pub(crate) fn clear_below(mut rect: Rect, obstacles: impl IntoIterator<Item = Rect>, gap: f32) -> Rect {
    let beside = |other: &Rect| other.min.x - gap < rect.max.x && rect.min.x < other.max.x + gap;
    let mut column: Vec<Rect> =
        obstacles.into_iter().filter(|other| other.max.y + gap > rect.min.y && beside(other)).collect();
    column.sort_by(|a, b| a.min.y.total_cmp(&b.min.y));
    for other in column {
        if other.grown(gap).overlaps(rect) {
            rect = rect.moved(Vec2::Y * (other.max.y + gap - rect.min.y));
        }
    }
    rect
}
