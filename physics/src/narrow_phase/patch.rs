//! The result of comparing two shapes.

use glam::Vec3;

use crate::manifold::MAX_POINTS;
use crate::outline::MAX_CORNERS;

/// The corners of two clipped faces, and the closest pair.
const CAPACITY: usize = MAX_CORNERS + 1;
/// Points closer together than this many metres are one point.
const SAME_POINT: f32 = 1e-3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    /// Halfway between the surfaces.
    pub position: Vec3,
    pub gap: f32,
}

/// In the first shape's frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// From the first shape to the second.
    pub normal: Vec3,
    /// The shapes are at least this far apart; if negative, they overlap by so much.
    pub gap: f32,
    points: [Point; CAPACITY],
    count: usize,
}

impl Patch {
    #[inline]
    pub(super) fn start(&mut self, normal: Vec3, gap: f32) {
        (self.normal, self.gap, self.count) = (normal, gap, 0);
    }

    #[inline]
    pub(super) fn push(&mut self, point: Point) {
        if let Some(free) = self.points.get_mut(self.count) {
            *free = point;
            self.count += 1;
        }
    }

    pub(super) fn push_if_new(&mut self, new: Point) {
        if self
            .points()
            .iter()
            .all(|old| old.position.distance_squared(new.position) > SAME_POINT * SAME_POINT)
        {
            self.push(new);
        }
    }

    #[inline]
    pub(crate) fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    /// The index of the first point with the highest score.
    #[inline]
    pub(crate) fn best_point(&self, score: impl Fn(&Point) -> f32) -> usize {
        let scores = self.points().iter().map(score).enumerate();
        scores.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
    }

    /// Keeps the deepest point, the one farthest from it, and the farthest to either side of those two.
    pub(super) fn reduce(&mut self) {
        /// Metres of depth that one metre from the origin is worth, so that a level face keeps its choice.
        const STEADYING: Vec3 = Vec3::new(0.0013, 0.0007, 0.001);
        if self.count <= MAX_POINTS {
            return;
        }
        let first = self.take(|point| point.position.dot(STEADYING) - point.gap);
        let second = self.take(|point| point.position.distance_squared(first.position));
        let side = self.normal.cross(second.position - first.position);
        let third = self.take(|point| point.position.dot(side));
        let fourth = self.take(|point| -point.position.dot(side));
        self.points[..MAX_POINTS].copy_from_slice(&[first, second, third, fourth]);
        self.count = MAX_POINTS;
    }

    fn take(&mut self, score: impl Fn(&Point) -> f32) -> Point {
        let best = self.best_point(score);
        self.count -= 1;
        self.points.swap(best, self.count);
        self.points[self.count]
    }
}
