//! Gathers the open spans of a tile into areas, and finds their gates.

use glam::{IVec2, Vec2};

use crate::area::{Area, Beyond, Gate};
use crate::columns::{CELLS, Columns, Top};
use crate::{Level, NONE, SIDES, Walker};

/// A ledge has a drop for every so many cells.
const DROP_CELLS: usize = 8;

/// An area before it is known which others lie beside it.
struct Patch {
    first: IVec2,
    size: IVec2,
    /// Where its spans begin among all patches', row by row.
    start: usize,
    heights: [f32; 2],
}

struct Cutter {
    columns: Columns,
    walker: Walker,
    /// By span: its area.
    owners: Vec<u32>,
    taken: Vec<u32>,
}

/// Measures a tile, and adds what it finds.
pub(crate) fn measure(
    tile: IVec2,
    walker: Walker,
    level: &dyn Level,
    areas: &mut Vec<Area>,
    gates: &mut Vec<Gate>,
) {
    let mut columns = Columns::over(tile, walker, level);
    let place = |cell: IVec2| (tile * CELLS + cell).as_vec2() * walker.cell();
    let mut add = |[low, high]: [Vec2; 2], corners, heights, own: &[Gate]| {
        let range = gates.len() as u32..(gates.len() + own.len()) as u32;
        gates.extend_from_slice(own);
        Area { tile, low, high, corners, heights, gates: range, links: None }
    };
    if let Some(height) = columns.plain() {
        let bounds = [0, CELLS].map(|it| place(IVec2::splat(it)));
        let gate = |side| Gate { side, ends: bounds.map(|it| it[1 - side % 2]), beyond: Beyond::NextTile };
        return areas.push(add(bounds, [[height; 2]; 2], [height; 2], &[0, 1, 2, 3].map(gate)));
    } else if columns.is_void() {
        return;
    }
    columns.measure();
    let mut cutter = Cutter { owners: vec![NONE; columns.spans.len()], columns, walker, taken: Vec::new() };
    let mut own = Vec::new();
    for patch in cutter.cut(areas.len() as u32) {
        own.clear();
        (0..4).for_each(|side| cutter.find_gates(&patch, side, &place, &mut own));
        let height = |x, z| cutter.columns.spans[cutter.span(&patch, IVec2::new(x, z)) as usize].high;
        let corners = [0, patch.size.y - 1].map(|z| [0, patch.size.x - 1].map(|x| height(x, z)));
        areas.push(add([patch.first, patch.first + patch.size].map(place), corners, patch.heights, &own));
    }
}

impl Cutter {
    fn span(&self, patch: &Patch, at: IVec2) -> u32 {
        self.taken[patch.start + (at.y * patch.size.x + at.x) as usize]
    }

    fn is_free(&self, span: u32) -> bool {
        self.columns.spans.get(span as usize).is_some_and(|it| it.is_open())
            && self.owners[span as usize] == NONE
    }

    fn cut(&mut self, first_area: u32) -> Vec<Patch> {
        let mut patches = Vec::new();
        for cell in (0..CELLS).flat_map(|z| (0..CELLS).map(move |x| IVec2::new(x, z))) {
            loop {
                let Some(seed) = self.columns.column(cell).find(|&it| self.is_free(it)) else { break };
                let (patch, area) = (self.grow(cell, seed), first_area + patches.len() as u32);
                self.taken[patch.start..].iter().for_each(|&span| self.owners[span as usize] = area);
                patches.push(patch);
            }
        }
        patches
    }

    /// Takes all that it can along X, and then as many whole rows as it can. Level floor is kept apart from slopes, and no
    /// patch rises so far that it could be mistaken for the storey above.
    fn grow(&mut self, first: IVec2, seed: u32) -> Patch {
        let (like, start) = (self.columns.spans[seed as usize], self.taken.len());
        let most = if like.top == Top::Level { 0.03 } else { self.walker.height / 3.0 };
        let widened = |cutter: &Cutter, [low, high]: [f32; 2], span: u32| {
            let it = cutter.is_free(span).then(|| &cutter.columns.spans[span as usize])?;
            let heights = [low.min(it.high), high.max(it.high)];
            (it.top == like.top && heights[1] - heights[0] <= most).then_some(heights)
        };
        let (mut size, mut heights, mut next) = (IVec2::Y, [like.high; 2], seed);
        while let Some(wider) = widened(self, heights, next).filter(|_| first.x + size.x < CELLS) {
            self.taken.push(next);
            (size.x, heights, next) = (size.x + 1, wider, self.columns.spans[next as usize].beside[0]);
        }
        while first.y + size.y < CELLS {
            let row = self.taken.len() - size.x as usize..self.taken.len();
            let onward =
                |cutter: &Cutter, at: usize| cutter.columns.spans[cutter.taken[at] as usize].beside[1];
            let Some(wider) = row.clone().try_fold(heights, |it, at| widened(self, it, onward(self, at)))
            else {
                break;
            };
            row.for_each(|at| self.taken.push(onward(self, at)));
            (size.y, heights) = (size.y + 1, wider);
        }
        Patch { first, size, start, heights }
    }

    fn beyond(&self, cell: IVec2, span: u32, side: usize) -> Option<Beyond> {
        let (next, there) = (self.columns.spans[span as usize].beside[side], cell + IVec2::from(SIDES[side]));
        match self.columns.spans[next as usize].is_open() {
            false => self.columns.ledge(cell, span, side).map(|(cells, height)| Beyond::Drop(cells, height)),
            true if there.min_element() < 0 || there.max_element() >= CELLS => Some(Beyond::NextTile),
            true => Some(Beyond::Area(self.owners[next as usize])),
        }
    }

    fn find_gates(&self, patch: &Patch, side: usize, place: &dyn Fn(IVec2) -> Vec2, gates: &mut Vec<Gate>) {
        let (axis, mut run) = (1 - side % 2, 0);
        let mut at = (patch.size - 1) * IVec2::from(SIDES[side]).max(IVec2::ZERO);
        for along in 0..patch.size[axis] {
            at[axis] = along;
            let Some(beyond) = self.beyond(patch.first + at, self.span(patch, at), side) else {
                run = 0;
                continue;
            };
            let ends = [0, 1].map(|end| place(patch.first + at + end)[axis]);
            let goes_on = |last: &&mut Gate| match (last.beyond, beyond) {
                (Beyond::Drop(..), Beyond::Drop(..)) => run < DROP_CELLS,
                (before, now) => before == now,
            };
            match gates.last_mut().filter(|_| run > 0).filter(goes_on) {
                Some(last) => (last.ends[1], run) = (ends[1], run + 1),
                None => {
                    gates.push(Gate { side, ends, beyond });
                    run = 1;
                }
            }
        }
    }
}
