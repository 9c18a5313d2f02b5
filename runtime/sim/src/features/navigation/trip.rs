//! Where a character has been sent, and how it is getting on.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Vec2, Vec3};
use wirework_navigation::{Member, Route};

/// A route is found again after so many ticks, in case the level has changed; and no sooner than so many, however its goal moves.
const STALE: u64 = 40;
const FRESH: u64 = 6;
/// After how many seconds of getting nowhere a walker backs off, for how long, and how many times before it gives up.
const PATIENCE: f32 = 0.6;
const BACKING: f32 = 0.5;
const TRIES: u8 = 3;

/// What a node asks of a character, in each tick for as long as it waits.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Errand {
    pub goal: Vec3,
    /// The entity that is there, if it is one that is meant.
    pub sought: Entity,
    /// How near is near enough, from its middle.
    pub within: f32,
    /// A factor on its speed.
    pub pace: f32,
    /// What it keeps facing, or none.
    pub facing: Entity,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Progress {
    Going,
    Arrived,
    /// It is as near as it can get.
    Thwarted,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trip {
    pub walker: Entity,
    pub errand: Errand,
    pub progress: Progress,
    /// Whether a node has asked for it since characters last moved.
    pub is_wanted: bool,
    /// Those still to come, the next one last, each with whether it is dropped to.
    pub corners: Vec<(Vec3, bool)>,
    /// The tick in which they were found, or 0; the goal as it was then; and the corner before the next.
    pub planned: u64,
    planned_for: Vec3,
    passed: Vec3,
    /// The seconds for which it has got nowhere; or below zero, those for which it has yet to back off.
    stalled: f32,
    tries: u8,
    stalled_at: Vec3,
}

/// In order of walker.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Trips(pub(super) Vec<Trip>);

impl Trips {
    pub(super) fn of(&self, walker: Entity) -> Option<&Trip> {
        self.0.binary_search_by_key(&walker, |it| it.walker).ok().map(|place| &self.0[place])
    }

    /// Has a character set out, or go on. Returns how it has got on with this errand so far.
    pub(super) fn ask(&mut self, walker: Entity, errand: Errand, is_new: bool) -> Progress {
        let place = self.0.binary_search_by_key(&walker, |it| it.walker).unwrap_or_else(|place| {
            self.0.insert(place, Trip::new(walker, errand));
            place
        });
        let trip = &mut self.0[place];
        let is_same = errand.sought == trip.errand.sought
            && (errand.sought != Entity::NONE || errand.goal == trip.errand.goal);
        if !is_same && errand.goal.distance(trip.errand.goal) > 1.0
            || is_new && trip.progress != Progress::Going
        {
            *trip = Trip::new(walker, errand);
        } else if !is_same {
            trip.progress = Progress::Going;
        }
        (trip.errand, trip.is_wanted) = (errand, true);
        trip.progress
    }
}

impl Trip {
    fn new(walker: Entity, errand: Errand) -> Trip {
        let (corners, planned, [planned_for, passed, stalled_at], stalled, tries) = Default::default();
        let progress = Progress::Going;
        Trip {
            walker,
            errand,
            progress,
            is_wanted: true,
            corners,
            planned,
            planned_for,
            passed,
            stalled,
            tries,
            stalled_at,
        }
    }

    /// Whether its route should be found again. In the middle of a drop, the mesh would only send it back to the ledge.
    pub(super) fn is_due(&self, tick: u64, feet: Vec3) -> bool {
        let (age, moved) = (tick.saturating_sub(self.planned), self.errand.goal.distance(self.planned_for));
        let is_dropping = self.corners.last().is_some_and(|it| it.1) && age < 8 * STALE;
        let has_moved = moved > 0.3_f32.max(0.2 * feet.distance(self.errand.goal));
        self.planned == 0 || !is_dropping && (age >= STALE || age >= FRESH && has_moved)
    }

    pub(super) fn take_route(&mut self, route: Option<Route>, tick: u64, feet: Vec3) {
        self.corners.clear();
        self.corners
            .extend(route.iter().flat_map(|it| it.corners.iter().rev()).map(|it| (it.point, it.is_landing)));
        (self.planned, self.planned_for, self.passed) = (tick, self.errand.goal, feet);
    }

    /// Ticks off the corners that it has got to, to within `early` metres, and sees whether it is there.
    pub(super) fn advance(&mut self, own: &Member, early: f32) {
        let (Errand { goal, within, .. }, here) = (self.errand, own.feet.xz());
        while let [.., (_, drops_next), (corner, is_landing)] = self.corners[..] {
            let (left, is_down) = (corner.xz() - here, !is_landing || own.feet.y - corner.y < 0.3);
            let is_past =
                left.dot(corner.xz() - self.passed.xz()) < 0.0 && left.length() < 3.0 * own.radius + early;
            if !(is_down
                && (is_past
                    || is_landing
                    || left.length() < early + if drops_next { own.radius } else { 0.0 }))
            {
                break;
            }
            self.passed = corner;
            self.corners.pop();
        }
        let is_near = |metres: f32| is_within(own, goal, metres);
        // One that follows does not start and stop at each step that its leader takes.
        let leeway = if self.progress == Progress::Arrived { 0.5 } else { 0.0 };
        let is_at_end =
            self.corners.len() <= 1 && self.corners.first().is_none_or(|it| it.0.xz().distance(here) < 0.15);
        let leads_there = |end: Vec3| {
            end.distance(self.planned_for.with_y(end.y)) <= 3.0 * own.radius + 0.3
                || here.distance(end.xz()) < 0.15
        };
        self.progress = match self.corners[..] {
            _ if self.planned == 0 => Progress::Going,
            [(end, _)] if is_near(within + leeway) && leads_there(end) => Progress::Arrived,
            _ if self.tries >= TRIES => Progress::Thwarted,
            _ if !is_at_end || goal.distance(self.planned_for) > 0.3 => Progress::Going,
            _ if is_near(within + 2.0 * own.radius) => Progress::Arrived,
            _ => Progress::Thwarted,
        };
    }

    /// The direction that it would like to go in, and how many metres that holds for.
    pub(super) fn heading(&self, own: &Member) -> (Vec2, f32) {
        let Some(&(corner, _)) = self.corners.last().filter(|_| self.progress == Progress::Going) else {
            return (Vec2::ZERO, 0.0);
        };
        let (way, metres) = (corner - own.feet).xz().normalize_and_length();
        match self.is_backing_off() {
            // Back and to one side, which is the other side each time.
            true => (way.rotate(Vec2::new(-0.6, if self.tries % 2 == 1 { 0.8 } else { -0.8 })), 1.0),
            false if self.corners.len() > 1 => (way, metres + 1.0),
            false => (way, metres),
        }
    }

    pub(super) fn is_backing_off(&self) -> bool {
        self.stalled < 0.0
    }

    /// Counts some seconds in which it wished for a velocity.
    pub(super) fn note_headway(&mut self, own: &Member, wish: Vec2, dt: f32) {
        if self.is_backing_off() {
            self.stalled = (self.stalled + dt).min(0.0);
        } else if own.velocity.dot(wish) < 0.15 * wish.length_squared() {
            self.stalled += dt;
        } else {
            self.stalled = (self.stalled - 2.0 * dt).max(0.0);
        }
        if own.feet.distance(self.stalled_at) > 3.0 || self.progress != Progress::Going {
            self.tries = 0;
        }
        // Of two that meet in a doorway, one has to give way first.
        if self.stalled > PATIENCE * (1.0 + (self.walker.index() % 4) as f32 / 3.0) {
            (self.stalled, self.tries, self.stalled_at) = (-BACKING, self.tries.saturating_add(1), own.feet);
        }
    }
}

/// Whether a point is within some metres of a walker as seen from above, and on its storey.
pub(super) fn is_within(own: &Member, point: Vec3, metres: f32) -> bool {
    let off = point - own.feet;
    off.xz().length() <= metres && (-own.height / 2.0..own.height + 0.3).contains(&off.y)
}
