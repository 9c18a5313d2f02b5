//! Vectors, rotations and matrices with one value in each lane.

use std::ops::{Add, Mul, Sub};

use glam::Vec3;

use super::Wide;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Vector<F> {
    pub x: F,
    pub y: F,
    pub z: F,
}

impl<F: Wide> Vector<F> {
    #[inline(always)]
    pub(crate) fn new(x: F, y: F, z: F) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub(crate) fn splat(v: Vec3) -> Self {
        Self::new(F::splat(v.x), F::splat(v.y), F::splat(v.z))
    }

    /// The vectors at columns 0 and 4 of gathered rows.
    #[inline(always)]
    pub(crate) fn pair(c: [F; 8]) -> (Self, Self) {
        (Self::new(c[0], c[1], c[2]), Self::new(c[4], c[5], c[6]))
    }

    #[inline(always)]
    pub(crate) fn dot(self, o: Self) -> F {
        self.x * o.x + self.y * o.y + self.z * o.z
    }

    /// Axis by axis.
    #[inline(always)]
    pub(crate) fn times(self, o: Self) -> Self {
        Self::new(self.x * o.x, self.y * o.y, self.z * o.z)
    }

    #[inline(always)]
    pub(crate) fn cross(self, o: Self) -> Self {
        Self::new(self.y * o.z - self.z * o.y, self.z * o.x - self.x * o.z, self.x * o.y - self.y * o.x)
    }
}

impl<F: Wide> Add for Vector<F> {
    type Output = Self;

    #[inline(always)]
    fn add(self, o: Self) -> Self {
        Self::new(self.x + o.x, self.y + o.y, self.z + o.z)
    }
}

impl<F: Wide> Sub for Vector<F> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, o: Self) -> Self {
        Self::new(self.x - o.x, self.y - o.y, self.z - o.z)
    }
}

impl<F: Wide> Mul<F> for Vector<F> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: F) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
    }
}

/// A unit quaternion.
#[derive(Clone, Copy)]
pub(crate) struct Rotation<F> {
    pub axis: Vector<F>,
    pub w: F,
}

impl<F: Wide> Mul<Vector<F>> for Rotation<F> {
    type Output = Vector<F>;

    #[inline(always)]
    fn mul(self, v: Vector<F>) -> Vector<F> {
        let twice = self.axis.cross(v + v);
        v + twice * self.w + self.axis.cross(twice)
    }
}

/// A symmetric 3x3 matrix, as `xx, yy, zz, xy, xz, yz`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Symmetric<F>(pub [F; 6]);

impl<F: Wide> Mul<Vector<F>> for &Symmetric<F> {
    type Output = Vector<F>;

    #[inline(always)]
    fn mul(self, v: Vector<F>) -> Vector<F> {
        let [xx, yy, zz, xy, xz, yz] = self.0;
        Vector::new(
            Vector::new(xx, xy, xz).dot(v),
            Vector::new(xy, yy, yz).dot(v),
            Vector::new(xz, yz, zz).dot(v),
        )
    }
}
