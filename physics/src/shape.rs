//! Shapes, and what follows from their geometry alone.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::{Mat3, Quat, Vec3};
use parry3d::shape::{Ball, Capsule, Cuboid};
use serde::{Deserialize, Serialize};

use crate::error::{Error, WORLD_LIMIT, check};

/// Half extents and radii, in metres. Anything thinner would be lost in the contact tolerances.
const SIZES: RangeInclusive<f32> = 0.002..=WORLD_LIMIT;

/// A solid, centred on its body's position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A rectangular box.
    Box {
        /// Half its size along each axis, in metres.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A cylinder along Y with round ends.
    Capsule {
        /// In metres.
        radius: f32,
        /// Half the length of the straight part, in metres.
        half_height: f32,
    },
}

impl Shape {
    pub(crate) fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Box { half_extents } => {
                half_extents.to_array().into_iter().try_for_each(|half| check("a half extent", half, SIZES))
            }
            Self::Sphere { radius } => check("radius", radius, SIZES),
            Self::Capsule { radius, half_height } => {
                check("radius", radius, SIZES)?;
                check("half height", half_height, 0.0..=WORLD_LIMIT)
            }
        }
    }

    /// The volume, and the moments of inertia of one kilogram about the shape's axes.
    pub(crate) fn volume_and_inertia(&self) -> (f32, Vec3) {
        match *self {
            Self::Box { half_extents } => {
                let s = half_extents * half_extents;
                (8.0 * half_extents.element_product(), Vec3::new(s.y + s.z, s.x + s.z, s.x + s.y) / 3.0)
            }
            Self::Sphere { radius: r } => (4.0 / 3.0 * PI * r * r * r, Vec3::splat(0.4 * r * r)),
            Self::Capsule { radius: r, half_height: h } => {
                let (tube, ends) = (2.0 * PI * r * r * h, 4.0 / 3.0 * PI * r * r * r);
                let along = (0.5 * tube + 0.4 * ends) * r * r;
                let across = tube * (r * r / 4.0 + h * h / 3.0) + ends * (0.4 * r * r + h * h + 0.75 * h * r);
                (tube + ends, Vec3::new(across, along, across) / (tube + ends))
            }
        }
    }

    /// The most that the surface moves for each radian that the shape turns, in metres.
    pub(crate) fn swing(&self) -> f32 {
        match *self {
            Self::Box { half_extents } => half_extents.length(),
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_height, .. } => half_height,
        }
    }

    /// The distance from the centre to the farthest point.
    pub(crate) fn outer_radius(&self) -> f32 {
        match *self {
            Self::Box { .. } => self.swing(),
            Self::Sphere { radius } | Self::Capsule { radius, .. } => self.swing() + radius,
        }
    }

    /// Half the size of the axis-aligned box around the turned shape.
    #[inline]
    pub(crate) fn half_bounds(&self, rotation: Quat) -> Vec3 {
        match *self {
            Self::Box { half_extents } => Mat3::from_quat(rotation).abs() * half_extents,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => (rotation * Vec3::Y).abs() * half_height + radius,
        }
    }

    #[inline]
    pub(crate) fn with_parry<T>(&self, query: impl FnOnce(&dyn parry3d::shape::Shape) -> T) -> T {
        match *self {
            Self::Box { half_extents } => query(&Cuboid::new(half_extents)),
            Self::Sphere { radius } => query(&Ball::new(radius)),
            Self::Capsule { radius, half_height } => query(&Capsule::new_y(half_height, radius)),
        }
    }
}
