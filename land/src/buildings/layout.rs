//! Where a building's stairs, rooms, door and windows go.

use glam::Vec2;

use super::{BuildingKind, DoorSide, Glazing, Plan, Roof};

/// In metres: the thickness of a floor, and of a wall between rooms.
pub(super) const SLAB: f32 = 0.15;
pub(super) const PARTITION: f32 = 0.12;
/// A doorway's width and height. A person is 0.8 m wide, and those who find their own way need a little more.
pub(super) const DOORWAY: Vec2 = Vec2::new(1.3, 2.2);
/// The width of a flight, and the length of the landing at each end of it.
pub(super) const LANE: f32 = 1.3;
/// The most that a step rises; and the least and the most that it goes on.
const RISE: f32 = 0.22;
const TREADS: [f32; 2] = [0.21, 0.3];
const NARROWEST_ROOM: f32 = 2.0;
/// The least wall that is left beside an opening.
const PIER: f32 = 0.2;

/// A flight of stairs. Flights take turns at the back and the front wall, so that none is over another.
#[derive(Clone, Copy)]
pub(super) struct Flight {
    /// Where it begins and ends along X.
    pub ends: [f32; 2],
    /// Along Z: its open side, and the wall that it is against.
    pub sides: [f32; 2],
    pub steps: u32,
}

/// A hole in a wall: from where to where along that, and from how high to how high above its storey's floor.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub along: [f32; 2],
    pub heights: [f32; 2],
}

impl Opening {
    pub(super) fn doorway(middle: f32, width: f32) -> Opening {
        Opening { along: [middle - width / 2.0, middle + width / 2.0], heights: [0.0, DOORWAY.y] }
    }

    pub(super) fn is_door(&self) -> bool {
        self.heights[0] == 0.0
    }
}

pub(super) struct Layout<'a> {
    pub plan: &'a Plan,
    /// Half its size outside the walls, and inside them.
    pub outer: Vec2,
    pub inner: Vec2,
    rooms: u32,
    steps: u32,
}

impl<'a> Layout<'a> {
    pub(super) fn of(plan: &'a Plan) -> Layout<'a> {
        let (outer, inner) = (plan.size / 2.0, plan.size / 2.0 - plan.thickness);
        let rooms = plan.rooms.min((2.0 * inner.x / NARROWEST_ROOM) as u32).max(1);
        Layout { plan, outer, inner, rooms, steps: (plan.storey_height / RISE).ceil() as u32 }
    }

    /// The height of a storey's floor, counted from 0. The one after the last is a flat roof.
    pub(super) fn floor(&self, storey: u32) -> f32 {
        SLAB + storey as f32 * self.plan.storey_height
    }

    fn wanted_flights(&self) -> u32 {
        if self.plan.stairs { self.plan.storeys - u32::from(self.plan.roof != Roof::Flat) } else { 0 }
    }

    /// The least size that has room for its stairs, and for a way past them.
    fn size_for_stairs(&self) -> Vec2 {
        let lanes = self.wanted_flights().min(2) as f32 + 1.0;
        Vec2::new(2.0 * LANE + (self.steps - 1) as f32 * TREADS[0], lanes * LANE) + 2.0 * self.plan.thickness
    }

    /// The one that goes up from a storey.
    pub(super) fn flight(&self, storey: u32) -> Option<Flight> {
        (storey < self.wanted_flights() && self.plan.size.cmpge(self.size_for_stairs()).all()).then(|| {
            let side =
                if storey.is_multiple_of(2) == (self.plan.door != DoorSide::Back) { 1.0 } else { -1.0 };
            let (top, longest) = (self.inner.x - LANE, (self.steps - 1) as f32 * TREADS[1]);
            Flight {
                ends: [side * (top - longest).max(-top), side * top],
                sides: [side * (self.inner.y - LANE), side * self.inner.y],
                steps: self.steps,
            }
        })
    }

    /// The one that comes up to it.
    pub(super) fn flight_to(&self, storey: u32) -> Option<Flight> {
        self.flight(storey.checked_sub(1)?)
    }

    /// From where to where each room is along X.
    pub(super) fn rooms(&self) -> impl Iterator<Item = [f32; 2]> + Clone + use<> {
        let (start, width) = (-self.inner.x, 2.0 * self.inner.x / self.rooms as f32);
        (0..self.rooms).map(move |room| [room, room + 1].map(|edge| start + edge as f32 * width))
    }

    /// Those of a storey's outer wall, in order.
    pub(super) fn openings(&self, side: DoorSide, storey: u32) -> Vec<Opening> {
        let mut bays: Vec<[f32; 2]> = match side {
            DoorSide::Front | DoorSide::Back => self.rooms().collect(),
            _ => vec![[-self.inner.y, self.inner.y]],
        };
        let mut all = Vec::new();
        if side == self.plan.door && storey == 0 {
            let wanted = self.plan.door_at * bays[bays.len() - 1][1];
            let nth = bays.iter().position(|bay| wanted <= bay[1]).unwrap_or(bays.len() - 1);
            let [from, to] = bays.remove(nth);
            let half = (DOORWAY.x / 2.0).min((to - from) / 2.0 - 0.1);
            let door = Opening::doorway(wanted.min(to - half - 0.1).max(from + half + 0.1), 2.0 * half);
            bays.extend([[from, door.along[0]], [door.along[1], to]]);
            all.push(door);
        }
        // Its width and its heights; and the metres of wall for each.
        let (width, heights, spacing) = match self.plan.kind {
            BuildingKind::Shop if side == self.plan.door && storey == 0 => (1.9, [0.55, DOORWAY.y], 2.3),
            BuildingKind::House | BuildingKind::Shop => (1.05, [0.9, DOORWAY.y], 2.7),
            BuildingKind::Hut => (0.7, [1.15, 1.85], 3.0),
            BuildingKind::Tower => (0.45, [0.9, 2.1], 3.0),
        };
        let has_room =
            |bay: &[f32; 2]| self.plan.windows != Glazing::None && bay[1] - bay[0] >= width + 2.0 * PIER;
        for [from, to] in bays.into_iter().filter(has_room) {
            let count = ((to - from) / spacing).floor().max(1.0);
            let middles = (0..count as u32).map(|nth| from + (to - from) * (nth as f32 + 0.5) / count);
            all.extend(middles.map(|it| Opening { along: [it - width / 2.0, it + width / 2.0], heights }));
        }
        all.sort_by(|a, b| a.along[0].total_cmp(&b.along[0]));
        all
    }

    pub(super) fn shortfall(&self) -> Option<String> {
        let least = (self.size_for_stairs() * 10.0).ceil() / 10.0;
        if self.wanted_flights() > 0 && self.flight(0).is_none() {
            return Some(format!("its stairs need a width of {} m and a depth of {} m", least.x, least.y));
        }
        (self.rooms < self.plan.rooms)
            .then(|| format!("each of its rooms needs {NARROWEST_ROOM} m of its width"))
    }
}
