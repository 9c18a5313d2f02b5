//! The tiles that have been measured, how they link up, and where on them a point is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::area::{Area, Beyond, Gate, Link};
use crate::columns::{BORDER, CELLS};
use crate::search::Search;
use crate::{Level, SIDES, Walker, tile};

/// Forgotten areas and links keep their places until there are this many, and more than of the rest.
const MOST_WASTE: usize = 50_000;

#[derive(Clone, Default)]
pub(crate) struct Measured {
    tiles: BTreeMap<[i32; 2], Range<u32>>,
    pub areas: Vec<Area>,
    gates: Vec<Gate>,
    pub links: Vec<Link>,
    waste: usize,
}

/// What is known of where one size of walker can go. Clones share it until one of them learns more.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) walker: Walker,
    pub(crate) measured: Arc<Measured>,
    pub(crate) search: Search,
}

/// A mesh with the level that it is of, so that it can be asked things.
pub struct Map<'a> {
    pub(crate) mesh: &'a mut Mesh,
    level: &'a dyn Level,
}

/// A point where the walker can stand. It holds until the mesh is next told to forget.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    /// On the floor.
    pub point: Vec3,
    pub(crate) area: u32,
}

impl Mesh {
    /// One with nothing measured.
    pub fn new(walker: Walker) -> Mesh {
        Mesh { walker, measured: Arc::default(), search: Search::default() }
    }

    /// Whose it is.
    pub fn walker(&self) -> Walker {
        self.walker
    }

    /// Readies it for questions. It must have been told to [forget](Mesh::forget) wherever the level has changed.
    pub fn of<'a>(&'a mut self, level: &'a dyn Level) -> Map<'a> {
        Map { mesh: self, level }
    }

    fn tile_at(&self, point: Vec2) -> IVec2 {
        (point / (self.walker.cell() * CELLS as f32))
            .floor()
            .clamp(Vec2::splat(-1e7), Vec2::splat(1e7))
            .as_ivec2()
    }

    /// Drops what it knows round a rectangle of X and Z.
    pub fn forget(&mut self, [low, high]: [Vec2; 2]) {
        let border = (BORDER + 1) as f32 * self.walker.cell();
        let [low, high] = [low - border, high + border].map(|corner| self.tile_at(corner));
        let near = self.measured.tiles.range([low.x - 1, i32::MIN]..=[high.x + 1, i32::MAX]);
        let near: Vec<[i32; 2]> =
            near.map(|it| *it.0).filter(|it| (low.y - 1..=high.y + 1).contains(&it[1])).collect();
        for key in near {
            let Measured { tiles, areas, waste, .. } = Arc::make_mut(&mut self.measured);
            for area in tiles[&key].clone() {
                *waste += areas[area as usize].links.take().map_or(0, |it| it.len());
            }
            if IVec2::from(key).clamp(low, high) == key.into() {
                *waste += tiles.remove(&key).map_or(0, |it| it.len());
            }
        }
        let Measured { areas, links, waste, .. } = &*self.measured;
        if *waste > MOST_WASTE.max((areas.len() + links.len()) / 2) {
            self.measured = Arc::default();
        }
    }
}

impl Map<'_> {
    pub(crate) fn area(&self, area: u32) -> &Area {
        &self.mesh.measured.areas[area as usize]
    }

    pub(crate) fn tile(&mut self, key: IVec2) -> Range<u32> {
        if let Some(known) = self.mesh.measured.tiles.get(&key.to_array()) {
            return known.clone();
        }
        let Measured { tiles, areas, gates, .. } = Arc::make_mut(&mut self.mesh.measured);
        let first = areas.len() as u32;
        tile::measure(key, self.mesh.walker, self.level, areas, gates);
        tiles.insert(key.into(), first..areas.len() as u32);
        first..areas.len() as u32
    }

    pub(crate) fn tiles_round(&self, point: Vec2, reach: f32) -> impl Iterator<Item = IVec2> + use<> {
        let [low, high] = [point - reach, point + reach].map(|corner| self.mesh.tile_at(corner));
        (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
    }

    /// The places of an area's links.
    #[inline]
    pub(crate) fn links(&mut self, area: u32) -> Range<usize> {
        let Range { start, end } = self.area(area).links.clone().unwrap_or_else(|| self.link(area));
        start as usize..end as usize
    }

    #[cold]
    fn link(&mut self, at: u32) -> Range<u32> {
        let (area, walker, mut found) = (self.area(at).clone(), self.mesh.walker, Vec::new());
        for gate in area.gates.clone() {
            let Gate { side, ends, beyond } = self.mesh.measured.gates[gate as usize];
            let across = |to, ends: [f32; 2]| Link {
                to,
                side: Some(side as u8),
                ends: ends.map(|along| area.on_side(side, along)),
            };
            match beyond {
                Beyond::Area(to) => found.push(across(to, ends)),
                Beyond::NextTile => {
                    for to in self.tile(area.tile + IVec2::from(SIDES[side])) {
                        let (Area { gates, .. }, rise) =
                            (self.area(to), self.area(to).rise_from(area.heights));
                        let facing = self.mesh.measured.gates[gates.start as usize..gates.end as usize]
                            .iter()
                            .filter(|it| it.beyond == Beyond::NextTile && it.side == (side + 2) % 4)
                            .filter(|_| rise.abs() <= walker.step.max(walker.height / 3.0) + 0.01);
                        let shared = facing.map(|it| [it.ends[0].max(ends[0]), it.ends[1].min(ends[1])]);
                        found.extend(shared.filter(|it| it[0] < it[1]).map(|ends| across(to, ends)));
                    }
                }
                Beyond::Drop(cells, height) => {
                    let from = area.on_side(side, (ends[0] + ends[1]) / 2.0);
                    // The cells that make this one open reach back to the ledge, so no wall can be between.
                    let landing =
                        from + IVec2::from(SIDES[side]).as_vec2() * (cells as f32 + 2.5) * walker.cell();
                    let under = self.tile(self.mesh.tile_at(landing)).find(|&to| {
                        let it = self.area(to);
                        it.nearest(landing) == landing
                            && it.rise_from([height; 2]).abs() <= walker.height / 3.0
                    });
                    found.extend(under.map(|to| Link { to, side: None, ends: [from, landing] }));
                }
            }
        }
        let Measured { areas, links, .. } = Arc::make_mut(&mut self.mesh.measured);
        let range = links.len() as u32..(links.len() + found.len()) as u32;
        links.append(&mut found);
        areas[at as usize].links.insert(range).clone()
    }

    /// The nearest place to stand, within `reach` metres as seen from above. A floor some way below the point is nearer than one
    /// as far above it.
    pub fn locate(&mut self, point: Vec3, reach: f32) -> Option<Spot> {
        let (Walker { step, height, .. }, flat) = (self.mesh.walker, point.xz());
        let mut best: Option<(f32, u32)> = None;
        // Most points are on a floor, or just off its edge.
        for reach in [0.0, self.mesh.walker.radius.min(reach), reach] {
            for tile in self.tiles_round(flat, reach) {
                for at in self.tile(tile) {
                    let (area, nearest) = (self.area(at), best.map_or(f32::MAX, |it| it.0));
                    let aside = area.nearest(flat).distance_squared(flat);
                    if aside <= reach * reach && aside < nearest {
                        let rise = area.rise_from([point.y - step.max(0.1), point.y + step.max(0.1)]);
                        let off = if rise > 0.0 { 2.0 * rise } else { 0.4 * rise };
                        if aside + off * off < nearest && off.abs() <= 2.0 * height.max(1.0) {
                            best = Some((aside + off * off, at));
                        }
                    }
                }
            }
            if best.is_some_and(|it| it.0 <= reach * reach) {
                break;
            }
        }
        best.map(|(_, area)| Spot { point: self.area(area).floor(self.area(area).nearest(flat)), area })
    }

    /// How far the walker gets from a spot straight towards a point of X and Z, without dropping.
    pub fn stride(&mut self, from: Spot, to: Vec2) -> Spot {
        /// In metres.
        const NEAR: f32 = 1e-3;
        let (start, mut at) = (from.point.xz(), from.area);
        let way = to - start;
        loop {
            let area = self.area(at);
            let ahead = Vec2::select(way.cmpgt(Vec2::ZERO), area.high, area.low) - start;
            let shares = Vec2::select(way.cmpeq(Vec2::ZERO), Vec2::INFINITY, ahead / way);
            if area.nearest(to) == to || !way.is_finite() {
                return Spot { point: area.floor(area.nearest(to)), area: at };
            }
            let exit = area.nearest(start + way * shares.min_element().clamp(0.0, 1.0));
            let stopped = Spot { point: area.floor(exit), area: at };
            let is_crossed = |link: &&Link| {
                link.side.is_some_and(|side| IVec2::from(SIDES[usize::from(side)]).as_vec2().dot(way) > 0.0)
                    && exit.cmpge(link.ends[0] - NEAR).all()
                    && exit.cmple(link.ends[1] + NEAR).all()
            };
            let links = self.links(at);
            match self.mesh.measured.links[links].iter().find(is_crossed) {
                Some(link) => at = link.to,
                None => return stopped,
            }
        }
    }

    /// Whether the walker can go straight from one spot to another.
    pub(crate) fn is_clear(&mut self, from: Spot, to: Spot) -> bool {
        let off = self.stride(from, to.point.xz()).point - to.point;
        off.xz().length_squared() < 1e-5 && off.y.abs() <= self.mesh.walker.height / 2.0
    }

    /// Measures all within some metres of a point now, so that no later question has to.
    pub fn prepare(&mut self, point: Vec3, reach: f32) {
        for tile in self.tiles_round(point.xz(), reach) {
            self.tile(tile).for_each(|area| _ = self.links(area));
        }
    }
}
