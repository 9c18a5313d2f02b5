//! Axis-aligned boxes.

use glam::{Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// Overlaps nothing, and adds nothing to a union.
    pub(crate) const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    #[inline]
    pub(crate) fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    #[inline]
    pub(crate) fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    #[inline]
    pub(crate) fn half(self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    /// The distance from the origin to its farthest corner.
    pub(crate) fn reach(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }

    /// By positive factors.
    #[inline]
    pub(crate) fn scaled(self, by: Vec3) -> Self {
        Self { min: self.min * by, max: self.max * by }
    }

    /// A box that holds this one once it is put at `pose`.
    #[inline]
    pub(crate) fn placed(self, pose: Pose) -> Self {
        Self::around(pose.point(self.centre()), Mat3::from_quat(pose.rotation).abs() * self.half())
    }

    #[inline]
    pub(crate) fn padded(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// All that the box covers on its way along `travel`.
    #[inline]
    pub(crate) fn swept(self, travel: Vec3) -> Self {
        self.union(Self { min: self.min + travel, max: self.max + travel })
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The sum of the three sides.
    #[inline]
    pub(crate) fn girth(self) -> f32 {
        (self.max - self.min).element_sum()
    }
}
