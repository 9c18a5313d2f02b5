//! Ground, as heights on a grid.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::shared::Shared;
use super::{Piece, Triangle};
use crate::error::{Error, WORLD_LIMIT, check, check_count, require};
use crate::tree::{Beam, Bounds};

const MAX_SIDE: usize = 4097;
/// A cell's two triangles: the steps along X and Z to each corner, and to the far corner across each edge.
const HALVES: [[[[i32; 2]; 3]; 2]; 2] = [
    [[[0, 0], [0, 1], [1, 0]], [[-1, 1], [1, 1], [1, -1]]],
    [[[1, 1], [1, 0], [0, 1]], [[2, 0], [0, 0], [0, 2]]],
];

/// Heights on a grid of 1 m squares, whose middle is at the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeightField {
    pub(super) data: Shared<Grid>,
    pub(super) scale: Vec3,
}

pub(super) struct Grid {
    heights: Vec<f32>,
    /// Along X and along Z.
    cells: [i32; 2],
    pub bounds: Bounds,
}

impl HeightField {
    /// Rows of `columns` heights that run along +X, one after another along +Z; from 2 to 4,097 each way.
    pub fn new(columns: usize, heights: Vec<f32>) -> Result<Self, Error> {
        check_count("the number of heights in a row", columns, 2..=MAX_SIDE)?;
        require(heights.len().is_multiple_of(columns), "the rows of a height field must be equally long")?;
        check_count("the number of rows of heights", heights.len() / columns, 2..=MAX_SIDE)?;
        heights.iter().try_for_each(|&height| check("a height", height, -WORLD_LIMIT..=WORLD_LIMIT))?;
        let cells = [columns, heights.len() / columns].map(|points| points as i32 - 1);
        let half = Vec3::new(cells[0] as f32, 0.0, cells[1] as f32) / 2.0;
        let span = Bounds::of(heights.iter().map(|&height| Vec3::Y * height));
        let (bounds, source) =
            (Bounds { min: span.min - half, max: span.max + half }, (columns as u32, &heights));
        let data = Shared::new(&source, Grid { heights: heights.clone(), cells, bounds });
        Ok(Self { data, scale: Vec3::ONE })
    }

    /// The same, stretched about its origin by positive factors. Nothing is copied.
    pub fn scaled(&self, by: Vec3) -> Self {
        Self { data: self.data.clone(), scale: self.scale * by }
    }

    /// The corners of each triangle, anticlockwise from above.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let [columns, rows] = self.data.cells;
        let cells = (0..rows).flat_map(move |z| (0..columns).map(move |x| [x, z]));
        cells.flat_map(|cell| {
            HALVES.map(|[corners, _]| corners.map(|step| self.point(cell, step).unwrap_or_default()))
        })
    }

    #[inline]
    fn height(&self, x: i32, z: i32) -> f32 {
        self.data.heights[(z * (self.data.cells[0] + 1) + x) as usize]
    }

    #[inline]
    fn point(&self, cell: [i32; 2], step: [i32; 2]) -> Option<Vec3> {
        let (x, z, Grid { cells, bounds, .. }) = (cell[0] + step[0], cell[1] + step[1], &*self.data);
        ((0..=cells[0]).contains(&x) && (0..=cells[1]).contains(&z)).then(|| {
            Vec3::new(bounds.min.x + x as f32, self.height(x, z), bounds.min.z + z as f32) * self.scale
        })
    }

    /// The cells along X (0) or Z (1) that lie between two unscaled coordinates.
    fn cells(&self, axis: usize, low: f32, high: f32) -> Range<i32> {
        /// Of a cell, so that rounding loses none.
        const SLACK: f32 = 1e-3;
        let (first, count) = (self.data.bounds.min[2 * axis], self.data.cells[axis]);
        ((low - first - SLACK) as i32).max(0)..((high - first + 1.0 + SLACK) as i32).min(count)
    }

    /// Offers a cell's triangles, unless it is wholly outside some unscaled heights. Returns the last answer.
    fn offer<T>(
        &self,
        [x, z]: [i32; 2],
        [low, high]: [f32; 2],
        visit: &mut dyn FnMut(Piece<'_>) -> T,
    ) -> Option<T> {
        let heights =
            [self.height(x, z), self.height(x + 1, z), self.height(x, z + 1), self.height(x + 1, z + 1)];
        if heights.iter().all(|&it| it < low) || heights.iter().all(|&it| it > high) {
            return None;
        }
        let half = |[corners, beyond]: [[[i32; 2]; 3]; 2]| {
            let corners = corners.map(|step| self.point([x, z], step).unwrap_or_default());
            Triangle::offer(corners, beyond.map(|step| self.point([x, z], step)), true, visit)
        };
        let [first, second] = HALVES.map(half);
        second.or(first)
    }

    pub(super) fn pieces_within(&self, region: Bounds, visit: &mut dyn FnMut(Piece<'_>)) {
        let Bounds { min, max } = region.scaled(self.scale.recip());
        for z in self.cells(1, min.z, max.z) {
            for x in self.cells(0, min.x, max.x) {
                self.offer([x, z], [min.y, max.y], visit);
            }
        }
    }

    pub(super) fn corners_within(&self, region: Bounds, mut visit: impl FnMut([Vec3; 3])) {
        let Bounds { min, max } = region.scaled(self.scale.recip());
        for z in self.cells(1, min.z, max.z) {
            for x in self.cells(0, min.x, max.x) {
                let point = |step: [i32; 2]| self.point([x, z], step).unwrap_or_default();
                HALVES.into_iter().for_each(|[[a, b, c], _]| visit([point(a), point(b), point(c)]));
            }
        }
    }

    /// Goes strip by strip, across whichever of X and Z the beam runs more along.
    pub(super) fn pieces_along(&self, beam: Beam, test: &mut dyn FnMut(Piece<'_>) -> f32) {
        /// In unscaled height, so that rounding loses no level cell.
        const SLACK: f32 = 1e-3;
        let Beam { origin, direction, half, mut reach } = beam.shrunk(self.scale);
        reach = reach.min((origin.length() + half.length() + self.data.bounds.reach()) / direction.length());
        let main = usize::from(direction.z.abs() > direction.x.abs());
        let (start, speed, width) = (origin[2 * main], direction[2 * main], half[2 * main]);
        let between = |from: f32, to: f32| {
            Bounds::around(origin + direction * from, half).swept(direction * (to - from))
        };
        let whole = between(0.0, reach);
        let mut strips = self.cells(main, whole.min[2 * main], whole.max[2 * main]);
        while let Some(strip) = if speed < 0.0 { strips.next_back() } else { strips.next() } {
            let edge = self.data.bounds.min[2 * main] + strip as f32 - start;
            let (a, b) = ((edge - width - SLACK) / speed, (edge + 1.0 + width + SLACK) / speed);
            let (enter, leave) =
                if speed == 0.0 { (0.0, reach) } else { (a.min(b).max(0.0), a.max(b).min(reach)) };
            if enter > reach {
                break;
            }
            let Bounds { min, max } = between(enter, leave.max(enter));
            for across in self.cells(1 - main, min[2 - 2 * main], max[2 - 2 * main]) {
                let cell = if main == 0 { [strip, across] } else { [across, strip] };
                reach =
                    self.offer(cell, [min.y - SLACK, max.y + SLACK], test).map_or(reach, |it| it.min(reach));
            }
        }
    }
}
