//! From a search's areas to the few corners that a walker makes for.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::mesh::{Map, Spot};

/// How many metres from a goal a place to stand may be.
const REACH: f32 = 3.0;

/// A point at which a route turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// On the floor.
    pub point: Vec3,
    /// Whether it is got to by dropping from the corner before.
    pub is_landing: bool,
}

/// A way to walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// All but its start. There is at least one.
    pub corners: Vec<Corner>,
    /// Whether it ends at the place to stand that is nearest to its goal, and not only at the nearest that it can get to.
    pub is_whole: bool,
    /// About how many areas it took to find.
    pub work: u32,
}

/// An edge to be crossed: its left and its right end.
type Portal = [Spot; 2];

impl Map<'_> {
    /// A short way from a spot to a point, or as near to that as can be.
    pub fn route(&mut self, from: Spot, to: Vec3) -> Route {
        let goal = self.locate(to, REACH.max(4.0 * self.mesh.walker.radius));
        if let Some(Spot { point, .. }) = goal.filter(|&goal| self.is_clear(from, goal)) {
            let work = 2 + (from.point.distance(point) / 4.0) as u32;
            return Route { corners: vec![Corner { point, is_landing: false }], is_whole: true, work };
        }
        let (aim, mut nearest) = (goal.map_or(to, |it| it.point), (f32::MAX, 0, from));
        let work = self.search(from, (Some(aim), f32::MAX), &mut |map, number, visit| {
            let area = map.area(visit.area);
            let spot = Spot { point: area.floor(area.nearest(aim.xz())), area: visit.area };
            let is_there = goal.is_some_and(|it| it.area == visit.area);
            // Of two places that are about as near, the one that is sooner got to is better.
            let score = if is_there { -1.0 } else { spot.point.distance(aim) + 0.01 * visit.metres };
            nearest = if score < nearest.0 { (score, number, spot) } else { nearest };
            !is_there
        });
        let (score, last, end) = nearest;
        let visits = &self.mesh.search.visits;
        let mut steps: Vec<(u32, u32)> =
            std::iter::successors(visits.get(last as usize), |it| visits.get(it.before as usize))
                .filter_map(|it| Some((visits.get(it.before as usize)?.area, it.link)))
                .collect();
        let (mut corners, mut start, mut portals) = (Vec::new(), from, Vec::new());
        while let Some((before, link)) = steps.pop() {
            let link = self.mesh.measured.links[link as usize];
            let spot = |map: &Self, area: u32, end: usize| Spot {
                point: map.area(area).floor(link.ends[end]),
                area,
            };
            match link.side {
                Some(0 | 3) => portals.push([1, 0].map(|end| spot(self, link.to, end))),
                Some(_) => portals.push([0, 1].map(|end| spot(self, link.to, end))),
                None => {
                    self.add_corners(start, &mut portals, spot(self, before, 0), &mut corners);
                    start = spot(self, link.to, 1);
                    corners.push(Corner { point: start.point, is_landing: true });
                }
            }
        }
        self.add_corners(start, &mut portals, end, &mut corners);
        Route { corners, is_whole: score < 0.0, work: work + 4 }
    }

    /// Adds the corners of the way through some portals, which it uses up.
    fn add_corners(&mut self, start: Spot, portals: &mut Vec<Portal>, end: Spot, corners: &mut Vec<Corner>) {
        portals.push([end; 2]);
        let (taut, mut before) = (pull_taut(start, portals), start);
        portals.clear();
        for (&turn, next) in taut.iter().zip(&taut[1..]) {
            // Where areas meet in the open, a turn is only the search's doing.
            if !self.is_clear(before, *next) {
                let [inward, onward] = [turn.point - before.point, turn.point - next.point];
                let outward =
                    (inward.xz().normalize_or_zero() + onward.xz().normalize_or_zero()).normalize_or_zero();
                // It goes wide of the corner, as far as that is not into the other side of the way.
                let room = self.stride(turn, turn.point.xz() + outward * self.mesh.walker.radius);
                before = self.stride(turn, turn.point.xz().midpoint(room.point.xz()));
                corners.push(Corner { point: before.point, is_landing: false });
            }
        }
        corners.push(Corner { point: end.point, is_landing: false });
    }
}

/// The ends of portals that a string through them all would bend round, and then the last portal, which is a point.
fn pull_taut(start: Spot, portals: &[Portal]) -> Vec<Spot> {
    let (mut apex, mut turns) = (start.point.xz(), Vec::new());
    // The portals whose ends bound the funnel on each side, and the directions to those.
    let (mut bounds, mut next) = ([(0, Vec2::ZERO); 2], 0);
    'portals: while let Some(portal) = portals.get(next) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let way = portal[side].point.xz() - apex;
            if sign * bounds[side].1.perp_dot(way) > 0.0 {
                continue;
            }
            let (other, limit) = bounds[1 - side];
            if sign * limit.perp_dot(way) < 0.0 && other < next {
                turns.push(portals[other][1 - side]);
                (apex, next) = (portals[other][1 - side].point.xz(), other + 1);
                bounds = [(other, Vec2::ZERO); 2];
                continue 'portals;
            }
            bounds[side] = (next, way);
        }
        next += 1;
    }
    turns.extend(portals.last().map(|it| it[0]));
    turns
}
