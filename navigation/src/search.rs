//! Goes through the areas that can be reached from a spot, the most promising first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::NONE;
use crate::area::Link;
use crate::columns::CELLS;
use crate::mesh::{Map, Spot};

/// A search gives up after this much work. An area is 1, and up to [`TILE_WORK`] more for its size.
const MOST_WORK: u32 = 30_000;
const TILE_WORK: f32 = 20.0;
/// A search for a goal takes a route that may be this many times the shortest, for far less work.
const HASTE: f32 = 1.1;
/// What a drop counts as, in metres, beside its length.
const DROP_COST: f32 = 1.5;

/// A way into an area.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    pub area: u32,
    pub entry: Vec3,
    /// How far it is from the start.
    pub metres: f32,
    /// That, and about how far it is on to the goal. Of two ways into a large area, the shorter need not be the better.
    promise: f32,
    /// The visit before, and the link from that.
    pub before: u32,
    pub link: u32,
    is_done: bool,
}

/// Room for searching, which a clone starts without.
#[derive(Default)]
pub(crate) struct Search {
    pub visits: Vec<Visit>,
    /// By area: its best visit, if that is among `visits` and is of that area.
    best: Vec<u32>,
    /// The bits of a distance, and a visit. So a tie never depends on where an area is kept.
    open: BinaryHeap<Reverse<u64>>,
}

impl Clone for Search {
    fn clone(&self) -> Search {
        Search::default()
    }
}

impl Search {
    fn best(&self, area: u32) -> Option<&Visit> {
        self.visits.get(*self.best.get(area as usize)? as usize).filter(|it| it.area == area)
    }

    fn offer(&mut self, visit: Visit) {
        if self.best(visit.area).is_none_or(|old| !old.is_done && visit.promise < old.promise) {
            self.best.resize(self.best.len().max(visit.area as usize + 1), NONE);
            self.best[visit.area as usize] = self.visits.len() as u32;
            self.open.push(Reverse(u64::from(visit.promise.to_bits()) << 32 | self.visits.len() as u64));
            self.visits.push(visit);
        }
    }
}

/// The point of an edge by which the way between two others is shortest.
fn crossing([low, high]: [Vec2; 2], side: u8, from: Vec2, to: Vec2) -> Vec2 {
    let across = usize::from(side % 2);
    let [near, far] = [from, to].map(|it| (it[across] - low[across]).abs());
    from.lerp(to, near / (near + far).max(1e-6)).max(low).min(high)
}

impl Map<'_> {
    /// Hands `take` each visit with its number, until that is false or the next is further than some `metres`. Returns its work.
    pub(crate) fn search(
        &mut self,
        from: Spot,
        (goal, metres): (Option<Vec3>, f32),
        take: &mut dyn FnMut(&Self, u32, &Visit) -> bool,
    ) -> u32 {
        let (mut search, tile) =
            (std::mem::take(&mut self.mesh.search), self.mesh.walker.cell() * CELLS as f32);
        search.visits.clear();
        search.open.clear();
        let first = Visit {
            area: from.area,
            entry: from.point,
            metres: 0.0,
            promise: 0.0,
            before: NONE,
            link: NONE,
            is_done: false,
        };
        search.offer(first);
        let (mut work, mut spread) = (0, 0.0);
        while let Some(Reverse(key)) = search.open.pop().filter(|_| work + (spread as u32) < MOST_WORK) {
            let (number, visit) = (key as u32, search.visits[key as u32 as usize]);
            if search.best[visit.area as usize] != number {
                continue;
            } else if visit.metres > metres || !take(self, number, &visit) {
                break;
            }
            search.visits[number as usize].is_done = true;
            let area = self.area(visit.area);
            (work, spread) =
                (work + 1, spread + TILE_WORK * ((area.high - area.low) / tile).element_product());
            for link in self.links(visit.area) {
                let (Link { to, side, ends }, here) = (self.mesh.measured.links[link], visit.entry.xz());
                if search.best(to).is_some_and(|it| it.is_done) {
                    continue;
                }
                let entry =
                    side.map_or(ends[1], |side| crossing(ends, side, here, goal.map_or(here, Vec3::xz)));
                let entry = self.area(to).floor(entry);
                let metres = visit.metres + visit.entry.distance(entry) + side.map_or(DROP_COST, |_| 0.0);
                let promise = metres + goal.map_or(0.0, |goal| HASTE * entry.distance(goal));
                search.offer(Visit {
                    area: to,
                    entry,
                    metres,
                    promise,
                    before: number,
                    link: link as u32,
                    is_done: false,
                });
            }
        }
        self.mesh.search = search;
        work
    }

    /// The points of a square lattice that can be walked to within some metres, each with about how far that is.
    pub fn places(&mut self, from: Spot, metres: f32, spacing: f32) -> Vec<(Vec3, f32)> {
        let mut places = Vec::new();
        self.search(from, (None, metres), &mut |map, _, visit| {
            let (area, left) = (map.area(visit.area), metres - visit.metres);
            let [low, high] = [area.low.max(visit.entry.xz() - left), area.high.min(visit.entry.xz() + left)]
                .map(|corner| (corner / spacing).ceil().as_ivec2());
            for (x, z) in (low.y..high.y).flat_map(|z| (low.x..high.x).map(move |x| (x, z))) {
                let point = area.floor(Vec2::new(x as f32, z as f32) * spacing);
                places.extend(
                    Some((point, visit.metres + point.distance(visit.entry))).filter(|it| it.1 <= metres),
                );
            }
            true
        });
        places
    }
}
