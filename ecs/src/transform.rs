//! The one built-in component.

use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};

crate::component! {
    /// Where an entity is, relative to its parent if it has one.
    #[derive(Copy, Serialize, Deserialize)]
    pub struct Transform {
        /// Its place, in metres.
        position: Vec3 = Vec3::ZERO,
        /// The way it is turned.
        rotation: Quat = Quat::IDENTITY,
        /// How much it is stretched along each of its own axes.
        scale: Vec3 = Vec3::ONE,
    }
}

impl Transform {
    /// No change.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, neither turned nor scaled.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// This followed by `outer`: `child.then(parent)` is the child in the space that the parent is in.
    ///
    /// Scales multiply axis by axis, so a turned child of an unevenly scaled parent is not sheared.
    #[inline]
    #[must_use]
    pub fn then(self, outer: Self) -> Self {
        Self {
            position: outer.transform_point(self.position),
            rotation: outer.rotation * self.rotation,
            scale: outer.scale * self.scale,
        }
    }

    /// Undoes [`then`](Self::then): this as seen from `outer`. Axes that `outer` flattens come out as zero.
    #[inline]
    #[must_use]
    pub fn relative_to(self, outer: Self) -> Self {
        Self {
            position: outer.inverse_transform_point(self.position),
            rotation: outer.rotation.conjugate() * self.rotation,
            scale: outer.unscale(self.scale),
        }
    }

    /// Takes a point from this transform's own space to the space that it is in.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * point)
    }

    /// Takes a point into this transform's own space. Axes of zero scale come out as zero.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.unscale(self.rotation.conjugate() * (point - self.position))
    }

    /// The matrix that scales, turns and then moves.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    #[inline]
    fn unscale(&self, vector: Vec3) -> Vec3 {
        Vec3::select(self.scale.cmpeq(Vec3::ZERO), Vec3::ZERO, vector / self.scale)
    }
}
