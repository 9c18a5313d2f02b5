//! Where a body is and which way it faces.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::error::{Error, WORLD_LIMIT, check, check_vector};

/// A position and a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion. One that is a little off is normalised as it enters the world.
    pub rotation: Quat,
}

impl Pose {
    /// At `position`, unturned.
    pub fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check_vector("position", self.position, WORLD_LIMIT)?;
        let length = self.rotation.length();
        check("the length of the rotation", length, 0.5..=2.0)?;
        // Normalising is not idempotent, and a pose read from the world must go back in unchanged.
        let rotation = if (length - 1.0).abs() < 1e-6 { self.rotation } else { self.rotation / length };
        Ok(Self { rotation, ..self })
    }

    /// `other`, as seen from this pose.
    #[inline]
    pub fn relative(self, other: Self) -> Self {
        let back = self.rotation.conjugate();
        Self { position: back * (other.position - self.position), rotation: back * other.rotation }
    }

    /// Where `inner` is, if it is given as seen from this pose.
    #[inline]
    pub fn place(self, inner: Self) -> Self {
        Self { position: self.point(inner.position), rotation: self.rotation * inner.rotation }
    }

    /// The same for a point.
    #[inline]
    pub fn point(self, inner: Vec3) -> Vec3 {
        self.position + self.rotation * inner
    }

    /// Moved by `offset` along its own axes. No offset leaves every bit as it is.
    #[inline]
    pub(crate) fn shifted(self, offset: Vec3) -> Self {
        if offset == Vec3::ZERO { self } else { Self { position: self.point(offset), ..self } }
    }

    /// Moved by `travel` along the outer axes.
    #[inline]
    pub(crate) fn moved(self, travel: Vec3) -> Self {
        Self { position: self.position + travel, ..self }
    }

    pub(crate) fn to_parry(self) -> parry3d::math::Pose {
        parry3d::math::Pose::from_parts(self.position, self.rotation)
    }
}
