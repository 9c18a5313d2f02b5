//! The result of comparing two shapes.

use glam::Vec3;

use crate::manifold::MAX_POINTS;
use crate::shape::MAX_CORNERS;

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
    /// Its points are of several faces, so one in the middle can be nearer than those round it.
    pub is_uneven: bool,
    points: [Point; CAPACITY],
    count: usize,
}

impl Patch {
    #[inline]
    pub(super) fn start(&mut self, normal: Vec3, gap: f32) {
        (self.normal, self.gap, self.is_uneven, self.count) = (normal, gap, false, 0);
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

    /// The same, once there is room for it.
    pub(super) fn merge(&mut self, new: Point) {
        if self.count == CAPACITY {
            self.reduce();
        }
        self.push_if_new(new);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Point) -> bool) {
        for index in 0..std::mem::take(&mut self.count) {
            if keep(&self.points[index]) {
                self.push(self.points[index]);
            }
        }
    }

    /// The least gap of any point.
    #[inline]
    pub(crate) fn nearest(&self) -> f32 {
        self.points().iter().fold(f32::MAX, |gap, point| gap.min(point.gap))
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
    /// Where it is uneven, a point counts for less the farther it is from touching, so those are kept that would touch next.
    pub(super) fn reduce(&mut self) {
        /// The gap in metres, over the deepest's, at which a point counts half.
        const HALVING: f32 = 0.001;
        /// Metres of depth that one metre from the origin is worth, so that a level face keeps its choice.
        const STEADYING: Vec3 = Vec3::new(0.0013, 0.0007, 0.001);
        if self.count <= MAX_POINTS {
            return;
        }
        let (steadying, fading) =
            if self.is_uneven { (0.1 * STEADYING, HALVING.recip()) } else { (STEADYING, 0.0) };
        let first = self.take(|point| point.position.dot(steadying) - point.gap);
        let doubt = |point: &Point| 1.0 + fading * (point.gap - first.gap).max(0.0);
        let second = self
            .take(|point| point.position.distance_squared(first.position) / (doubt(point) * doubt(point)));
        let side = self.normal.cross(second.position - first.position);
        let third = self.take(|point| (point.position - first.position).dot(side) / doubt(point));
        let fourth = self.take(|point| (first.position - point.position).dot(side) / doubt(point));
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
