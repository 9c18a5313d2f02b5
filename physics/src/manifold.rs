//! The points at which two bodies touch, in a form that stays good while they move a little.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Pose;
use crate::lanes::Row;
use crate::narrow_phase::Patch;

pub(crate) const MAX_POINTS: usize = 4;
/// The gap of an unused point, in metres: so wide that it never pushes.
const UNUSED: f32 = 1e9;
/// A point this many metres farther off than the nearest has no say in where friction acts.
const FRICTION_DEPTH: f32 = 0.01;

/// Up to four points on a plane, fixed to both bodies at its centre. The solver reads it as five rows.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Manifold {
    /// From A to B, in A's frame.
    pub normal: Vec3,
    pub friction: f32,
    /// The plane's x axis, in A's frame. Its y axis is `normal × tangent`.
    pub tangent: Vec3,
    pub bounce: f32,
    /// The centre in A's frame.
    pub anchor_a: Vec3,
    /// How many points are in use.
    pub count: u32,
    /// The centre in B's frame.
    pub anchor_b: Vec3,
    padding: u32,
    /// The points, on the plane.
    pub x: [f32; MAX_POINTS],
    pub y: [f32; MAX_POINTS],
    /// The distance between the surfaces at each point when it was found; negative where they overlap.
    pub gaps: [f32; MAX_POINTS],
    /// The normal in B's frame, which shows how far B has tilted since.
    pub normal_b: Vec3,
    more_padding: u32,
    /// The impulses of the last substep, from which the next starts: at each point, along the plane (in the
    /// world's frame), and about the normal.
    pub impulses: [f32; MAX_POINTS],
    pub slide_impulse: Vec3,
    pub twist_impulse: f32,
}

impl Manifold {
    pub(crate) const EMPTY: Self = Self { gaps: [UNUSED; MAX_POINTS], ..bytemuck::must_cast([0u32; 40]) };

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[Row; 5] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub(crate) fn set_impulses(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [Row; 5]>(self)[4] = row;
    }

    /// Point `i`'s offset from the centre, in A's frame.
    #[inline]
    pub(crate) fn offset(&self, i: usize) -> Vec3 {
        self.tangent * self.x[i] + self.normal.cross(self.tangent) * self.y[i]
    }

    /// Takes the points of `patch`, found with B at `relative`, and hands them the old points' impulses.
    pub(crate) fn refresh(&mut self, patch: &Patch, relative: Pose) {
        let (old, points) = (*self, patch.points());
        let nearest = points.iter().fold(f32::MAX, |gap, point| gap.min(point.gap));
        let (sum, total) = points.iter().fold((Vec3::ZERO, 0.0), |(sum, total), point| {
            let weight = (FRICTION_DEPTH - (point.gap - nearest)).max(0.0);
            (sum + point.position * weight, total + weight)
        });
        let (centre, back) = (sum / total, relative.rotation.conjugate());
        let tangent = patch.normal.any_orthonormal_vector();
        *self = Self {
            normal: patch.normal,
            tangent,
            anchor_a: centre,
            anchor_b: back * (centre - relative.position),
            normal_b: back * patch.normal,
            count: points.len() as u32,
            friction: old.friction,
            bounce: old.bounce,
            ..Self::EMPTY
        };
        let across = patch.normal.cross(tangent);
        for (i, point) in points.iter().enumerate() {
            let offset = point.position - centre;
            (self.x[i], self.y[i], self.gaps[i]) = (offset.dot(tangent), offset.dot(across), point.gap);
        }
        self.inherit(&old, patch);
    }

    /// Gives each old impulse to the nearest new point. Unlike matching by feature, this keeps the whole
    /// load when the corners of two flush boxes trade places.
    fn inherit(&mut self, old: &Self, patch: &Patch) {
        /// The cosine of the angle beyond which old impulses push the wrong way.
        const SAME_SIDE: f32 = 0.9;
        // A rolling body turns the normal in its own frame, but not in the other's.
        if old.normal.dot(self.normal).max(old.normal_b.dot(self.normal_b)) < SAME_SIDE {
            return;
        }
        for i in (0..MAX_POINTS).filter(|&i| old.impulses[i] > 0.0) {
            let position = old.anchor_a + old.offset(i);
            self.impulses[patch.best_point(|point| -point.position.distance_squared(position))] +=
                old.impulses[i];
        }
        (self.slide_impulse, self.twist_impulse) = (old.slide_impulse, old.twist_impulse);
    }

    pub(crate) fn clear(&mut self) {
        *self = Self { friction: self.friction, bounce: self.bounce, ..Self::EMPTY };
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.count as usize <= MAX_POINTS && self.rows().as_flattened().iter().all(|value| value.is_finite())
    }
}
