//! Heights and paint on a square grid.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::cover::Coat;

/// A square of land, whose middle is at the origin. Each cell is two triangles, which meet along the diagonal from its +X corner to its +Z corner.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    size: f32,
    cells: usize,
    /// Rows along +X, one after another along +Z.
    pub(crate) heights: Vec<f32>,
    pub(crate) coats: Vec<Coat>,
}

impl Ground {
    pub(crate) fn new(size: f32, cells: usize, heights: Vec<f32>) -> Ground {
        Ground { size, cells, coats: vec![Coat::default(); heights.len()], heights }
    }

    /// The metres along a side.
    pub fn size(&self) -> f32 {
        self.size
    }

    /// The cells along a side.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// The metres along the side of a cell.
    #[inline]
    pub fn cell(&self) -> f32 {
        self.size / self.cells as f32
    }

    /// That of each corner: rows along +X, one after another along +Z.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    #[inline]
    pub(crate) fn index(&self, [x, z]: [usize; 2]) -> usize {
        z * (self.cells + 1) + x
    }

    #[inline]
    pub(crate) fn place(&self, corner: [usize; 2]) -> Vec2 {
        (Vec2::from(corner.map(|it| it as f32)) - self.cells as f32 / 2.0) * self.cell()
    }

    /// The columns and the rows of the corners that are between two points.
    pub(crate) fn corners_within(&self, low: Vec2, high: Vec2) -> [Range<usize>; 2] {
        let first_past = |metres: f32| {
            ((metres / self.cell() + self.cells as f32 / 2.0 + 1.0) as usize).min(self.cells + 1)
        };
        [0, 1].map(|axis| first_past(low[axis] - 1e-3)..first_past(high[axis]))
    }

    /// The cell that a point is in, and how far across that.
    #[inline]
    pub(crate) fn locate(&self, point: Vec2) -> Option<([usize; 2], Vec2)> {
        let at = point / self.cell() + self.cells as f32 / 2.0;
        let cell = at.to_array().map(|it| (it as usize).min(self.cells - 1));
        (point.abs().cmple(Vec2::splat(self.size / 2.0)).all())
            .then(|| (cell, at - Vec2::from(cell.map(|it| it as f32))))
    }

    /// The height and the normal of the triangle at a point, unless that is off its edge.
    #[inline]
    pub fn surface_at(&self, point: Vec2) -> Option<(f32, Vec3)> {
        let ([x, z], within) = self.locate(point)?;
        let [low, east, south, high] =
            [[x, z], [x + 1, z], [x, z + 1], [x + 1, z + 1]].map(|it| self.heights[self.index(it)]);
        let (height, rise) = if within.element_sum() <= 1.0 {
            let rise = Vec2::new(east - low, south - low);
            (low + rise.dot(within), rise)
        } else {
            let rise = Vec2::new(high - south, high - east);
            (high + rise.dot(within - 1.0), rise)
        };
        Some((height, Vec3::new(-rise.x, self.cell(), -rise.y).normalize()))
    }

    /// The normal that a corner is lit by.
    #[inline]
    pub(crate) fn normal(&self, [x, z]: [usize; 2]) -> Vec3 {
        let [(west, east), (north, south)] =
            [x, z].map(|it| (it.saturating_sub(1), (it + 1).min(self.cells)));
        let fall = |from: [usize; 2], to: [usize; 2], cells: usize| {
            (self.heights[self.index(from)] - self.heights[self.index(to)]) / cells as f32
        };
        Vec3::new(
            fall([west, z], [east, z], east - west),
            self.cell(),
            fall([x, north], [x, south], south - north),
        )
        .normalize()
    }

    /// How far along the unit `direction` a ray first goes into it from above.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let gap = |along: f32| {
            let point = origin + direction * along;
            self.surface_at(point.xz()).map(|it| point.y - it.0)
        };
        let flat = direction.xz().length();
        if flat < 1e-4 {
            return gap(0.0).filter(|&it| it > 0.0 && direction.y < 0.0);
        }
        let [a, b] = [-0.5, 0.5].map(|side| (side * self.size - origin.xz()) / direction.xz());
        let (start, end, step) =
            (a.min(b).max_element().max(0.0), a.max(b).min_element(), self.cell() / (2.0 * flat));
        let places = (0..=3 * self.cells).map(|nth| start + nth as f32 * step).take_while(|&it| it < end);
        let is_under = |along: f32| gap(along).is_some_and(|it| it <= 0.0);
        let mut span =
            places.map(|it| [it, (it + step).min(end)]).find(|it| !is_under(it[0]) && is_under(it[1]))?;
        for _ in 0..32 {
            let middle = span[0].midpoint(span[1]);
            span[usize::from(is_under(middle))] = middle;
        }
        gap(span[1]).filter(|&it| it > -0.5).map(|_| span[1])
    }
}
