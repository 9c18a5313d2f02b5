//! A tile of the level as columns of solid spans, and which of their tops a walker can stand on.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{Level, NONE, SIDES, Solid, Walker};

/// The cells along a tile's side, and those that are measured beyond it, to see the walls and ledges there.
pub(crate) const CELLS: i32 = 48;
pub(crate) const BORDER: i32 = 4;
const WIDTH: i32 = CELLS + 2 * BORDER;
/// A plane whose normal rises by less than this is upright.
const UPRIGHT: f32 = 1e-3;
/// A step that is exactly as high as the limit is within it.
const SLACK: f32 = 0.005;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Top {
    Steep,
    Sloping,
    Level,
}

#[derive(Clone, Copy)]
pub(crate) struct Span {
    low: f32,
    pub high: f32,
    pub top: Top,
    /// The next in its column.
    above: u32,
    /// The one that can be walked onto across each side.
    pub beside: [u32; 4],
    /// By how many cells, up to 2, it is clear of walls and ledges.
    clearance: u8,
}

impl Span {
    /// Whether the walker's middle can be over it.
    pub(crate) fn is_open(&self) -> bool {
        self.clearance == 2
    }
}

/// A limit on a solid over a cell: the dot product of `rates` with the cell's X, its Z and 1.
#[derive(Clone, Copy)]
struct Limit {
    rates: Vec3,
    /// The Y of its normal.
    rise: f32,
}

/// A solid in a tile's cells. Each plane is moved out so far that a cell's middle is in it if any of the cell is.
struct Lump {
    limits: std::ops::Range<usize>,
    cells: [IVec2; 2],
    heights: [f32; 2],
    sheet_rise: Option<f32>,
}

pub(crate) struct Columns {
    walker: Walker,
    lumps: Vec<Lump>,
    limits: Vec<Limit>,
    /// The lowest span of each column.
    lowest: Vec<u32>,
    pub spans: Vec<Span>,
}

fn index(cell: IVec2) -> usize {
    ((cell.y + BORDER) * WIDTH + cell.x + BORDER) as usize
}

fn cells_between([low, high]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
}

const ALL: [IVec2; 2] = [IVec2::splat(-BORDER), IVec2::splat(CELLS + BORDER - 1)];

impl Columns {
    /// Gathers the solids over a tile.
    pub(crate) fn over(tile: IVec2, walker: Walker, level: &dyn Level) -> Columns {
        let (cell, (lumps, limits, lowest, spans)) = (walker.cell(), Default::default());
        let (origin, mut columns) =
            ((tile * CELLS).as_vec2() * cell, Columns { walker, lumps, limits, lowest, spans });
        let region = [ALL[0], ALL[1] + 1].map(|corner| origin + corner.as_vec2() * cell);
        level.solids(region, &mut |solid| columns.gather(solid, origin));
        columns
    }

    fn gather(&mut self, Solid { planes, bounds, is_sheet }: Solid<'_>, origin: Vec2) {
        /// Of a cell, so that a wall which lies along the border of two is in only one.
        const INSET: f32 = 0.002;
        let (cell, first) = (self.walker.cell(), self.limits.len());
        let [low, high] = bounds.map(|corner| (corner.xz() - origin) / cell);
        let [low, high] = [(low + INSET).min(high), (high - INSET).max(low)].map(|it| it.floor().as_ivec2());
        let cells = [low.min(high).max(ALL[0]), low.max(high).min(ALL[1])];
        if cells[0].cmpgt(cells[1]).any() {
            return;
        }
        self.limits.extend(planes.iter().map(|plane| {
            let across = Vec2::new(plane.x, plane.z);
            let room = plane.w - across.dot(origin + cell / 2.0) + across.abs().element_sum() * cell / 2.0;
            let rates = (-across * cell).extend(room);
            Limit { rates: if plane.y.abs() < UPRIGHT { rates } else { rates / plane.y }, rise: plane.y }
        }));
        let sheet_rise = planes.first().filter(|_| is_sheet).map(|it| it.y.abs());
        let (limits, heights) = (first..self.limits.len(), bounds.map(|it| it.y));
        self.lumps.push(Lump { limits, cells, heights, sheet_rise });
    }

    fn span_of(&self, lump: &Lump, cell: IVec2) -> Option<Span> {
        let (at, mut low, mut top) = (cell.as_vec2().extend(1.0), lump.heights[0], (f32::MAX, 0.0));
        for &Limit { rates, rise } in &self.limits[lump.limits.clone()] {
            let value = rates.dot(at);
            if rise >= UPRIGHT {
                top = if value < top.0 { (value, rise) } else { top };
            } else if rise <= -UPRIGHT {
                low = low.max(value);
            } else if value < 0.0 {
                return None;
            }
        }
        let (high, rise) = (top.0.min(lump.heights[1]), lump.sheet_rise.unwrap_or(top.1));
        let top = match rise {
            0.9999.. => Top::Level,
            _ if rise >= self.walker.slope - 1e-4 => Top::Sloping,
            _ => Top::Steep,
        };
        (low <= high + 1e-3).then_some(Span { low, high, top, above: NONE, beside: [NONE; 4], clearance: 0 })
    }

    /// Whether there is nothing here.
    pub(crate) fn is_void(&self) -> bool {
        self.lumps.is_empty()
    }

    /// The height of the floor, if one level floor is all that there is here.
    pub(crate) fn plain(&self) -> Option<f32> {
        let [lump @ Lump { cells: ALL, .. }] = &self.lumps[..] else { return None };
        let is_floor = |cell| self.span_of(lump, cell).is_some_and(|it| it.top == Top::Level);
        let corners = [ALL[0], ALL[1], ALL[0].with_x(ALL[1].x), ALL[1].with_x(ALL[0].x)];
        let is_flat = |cell| self.span_of(lump, cell).is_some_and(|it| lump.heights[1] - it.high < 0.01);
        corners.into_iter().all(|cell| is_floor(cell) && is_flat(cell)).then_some(lump.heights[1])
    }

    /// Makes the spans, joins them, and finds which are open.
    pub(crate) fn measure(&mut self) {
        self.lowest = vec![NONE; (WIDTH * WIDTH) as usize];
        self.spans.reserve(self.lowest.len());
        for lump in std::mem::take(&mut self.lumps) {
            for cell in cells_between(lump.cells) {
                if let Some(span) = self.span_of(&lump, cell) {
                    self.add(index(cell), span);
                }
            }
        }
        for cell in cells_between([ALL[0], ALL[1] - 1]) {
            [0, 1].into_iter().for_each(|side| self.join(cell, side));
        }
        for at in 0..self.spans.len() {
            let turns = |side: usize| {
                let next = self.spans.get(self.spans[at].beside[side] as usize);
                next.is_some_and(|next| next.beside[(side + 1) % 4] != NONE)
            };
            self.spans[at].clearance = (0..4).all(turns).into();
        }
        for at in 0..self.spans.len() {
            let Span { clearance, beside, .. } = self.spans[at];
            if clearance == 1 && beside.iter().all(|&it| self.spans[it as usize].clearance > 0) {
                self.spans[at].clearance = 2;
            }
        }
    }

    /// Spans with no room for the walker between them become one.
    fn add(&mut self, column: usize, mut new: Span) {
        let (Walker { height, step, .. }, mut under, mut next) = (self.walker, NONE, self.lowest[column]);
        while let Some(&old) = self.spans.get(next as usize).filter(|old| old.low < new.high + height) {
            if old.high + height <= new.low {
                under = next;
            } else {
                let [lower, upper] = if old.high > new.high { [new, old] } else { [old, new] };
                // The side of a step, or the foot of a bank, is as good as the floor that it stands on.
                let is_kerb = upper.top == Top::Steep && upper.high - lower.high <= step;
                let top = if is_kerb && lower.top != Top::Steep { Top::Sloping } else { upper.top };
                new = Span { low: lower.low.min(upper.low), top, ..upper };
            }
            next = old.above;
        }
        let at = self.spans.len() as u32;
        *self.spans.get_mut(under as usize).map_or(&mut self.lowest[column], |it| &mut it.above) = at;
        self.spans.push(Span { above: next, ..new });
    }

    /// The spans of a cell, from the lowest up.
    pub(crate) fn column(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        let some = |at: u32| (at != NONE).then_some(at);
        std::iter::successors(some(self.lowest[index(cell)]), move |&at| some(self.spans[at as usize].above))
    }

    fn ceiling(&self, span: &Span) -> f32 {
        self.spans.get(span.above as usize).map_or(f32::MAX, |it| it.low)
    }

    fn join(&mut self, cell: IVec2, side: usize) {
        let Walker { step, height, .. } = self.walker;
        let (mut here, mut there) =
            (self.lowest[index(cell)], self.lowest[index(cell + IVec2::from(SIDES[side]))]);
        while let Some((&a, &b)) = self.spans.get(here as usize).zip(self.spans.get(there as usize)) {
            // A walker that takes no steps still goes up slopes.
            let most =
                if a.top == Top::Level && b.top == Top::Level { step } else { step.max(self.stride()) };
            if a.top != Top::Steep
                && b.top != Top::Steep
                && (a.high - b.high).abs() <= most + SLACK
                && self.ceiling(&a).min(self.ceiling(&b)) - a.high.max(b.high) >= height
            {
                self.spans[here as usize].beside[side] = there;
                self.spans[there as usize].beside[side + 2] = here;
            }
            if a.high < b.high { here = a.above } else { there = b.above }
        }
    }

    /// How far the steepest slope rises in a cell.
    fn stride(&self) -> f32 {
        let slope = self.walker.slope.clamp(0.05, 1.0);
        self.walker.cell() * (1.0 - slope * slope).sqrt() / slope
    }

    /// If a ledge is just beyond a side of an open span: after how many cells, and the height of the floor below it.
    pub(crate) fn ledge(&self, mut cell: IVec2, mut at: u32, side: usize) -> Option<(i32, f32)> {
        for cells in 1..=BORDER {
            let span = &self.spans[at as usize];
            (cell, at) = (cell + IVec2::from(SIDES[side]), span.beside[side]);
            if at == NONE {
                let head = span.high + self.walker.height;
                let below =
                    self.column(cell).map(|it| &self.spans[it as usize]).take_while(|it| it.low < head);
                let below = below.last().filter(|it| it.top != Top::Steep)?;
                let fall = span.high - below.high;
                return (fall > 0.0 && fall <= self.walker.drop + SLACK).then_some((cells, below.high));
            }
        }
        None
    }
}
