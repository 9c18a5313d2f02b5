//! Shapes, and what follows from their geometry alone.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use glam::{Mat3, Quat, Vec2, Vec3};
use parry3d::shape::{Ball, Capsule, Cuboid};
use serde::{Deserialize, Serialize};

use crate::error::{Error, WORLD_LIMIT, check};

/// Half extents and radii, in metres. Anything thinner would be lost in the contact tolerances.
const SIZES: RangeInclusive<f32> = 0.002..=WORLD_LIMIT;

/// A solid, whose centre of mass is at its body's position.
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
    /// A cylinder along Y with flat ends.
    Cylinder {
        /// In metres.
        radius: f32,
        /// Half its length, in metres.
        half_height: f32,
    },
    /// A cone whose tip points along +Y.
    Cone {
        /// Of its base, in metres.
        radius: f32,
        /// Half the distance from its base to its tip, in metres.
        half_height: f32,
    },
    /// Half a box, cut so that its top rises from nothing at +Z to its full height at -Z.
    Ramp {
        /// Half the size of the whole box along each axis, in metres.
        half_extents: Vec3,
    },
}

impl Shape {
    /// Where its centre of mass is, from the middle of the box that just holds it.
    #[inline]
    pub fn centre_of_mass(&self) -> Vec3 {
        match *self {
            Self::Cone { half_height, .. } => Vec3::new(0.0, -half_height / 2.0, 0.0),
            Self::Ramp { half_extents } => half_extents.with_x(0.0) / -3.0,
            _ => Vec3::ZERO,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        match *self {
            Self::Box { half_extents } | Self::Ramp { half_extents } => {
                half_extents.to_array().into_iter().try_for_each(|half| check("a half extent", half, SIZES))
            }
            Self::Sphere { radius } => check("radius", radius, SIZES),
            Self::Capsule { radius, half_height } => {
                check("radius", radius, SIZES)?;
                check("half height", half_height, 0.0..=WORLD_LIMIT)
            }
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                check("radius", radius, SIZES)?;
                check("half height", half_height, SIZES)
            }
        }
    }

    /// The volume, and the moments of inertia of one kilogram about the shape's principal axes.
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
            Self::Cylinder { radius: r, half_height: h } => {
                let across = r * r / 4.0 + h * h / 3.0;
                (2.0 * PI * r * r * h, Vec3::new(across, r * r / 2.0, across))
            }
            Self::Cone { radius: r, half_height: h } => {
                let across = 0.15 * (r * r + h * h);
                (2.0 / 3.0 * PI * r * r * h, Vec3::new(across, 0.3 * r * r, across))
            }
            Self::Ramp { half_extents: half } => {
                // The mean squared distances from the centre along each principal axis.
                let (x, mean) = (half.x * half.x / 3.0, (half.y * half.y + half.z * half.z) / 9.0);
                let y = mean + ramp_skew(half).length() / 9.0;
                let z = half.y * half.z / 27.0 * (half.y * half.z / y);
                (4.0 * half.element_product(), Vec3::new(y + z, x + z, x + y))
            }
        }
    }

    /// The principal axes of a body that is turned by `rotation`. Only a ramp's are not its own.
    #[inline]
    pub(crate) fn principal_axes(&self, rotation: Quat) -> Mat3 {
        Mat3::from_quat(match *self {
            Self::Ramp { half_extents } => rotation * ramp_tilt(half_extents),
            _ => rotation,
        })
    }

    /// The most that the surface moves for each radian that the shape turns, in metres.
    pub(crate) fn swing(&self) -> f32 {
        match *self {
            Self::Box { half_extents } => half_extents.length(),
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_height, .. } => half_height,
            Self::Cylinder { radius, half_height } => Vec2::new(radius, half_height).length(),
            Self::Cone { radius, half_height } => {
                Vec2::new(radius, half_height / 2.0).length().max(1.5 * half_height)
            }
            Self::Ramp { half_extents: half } => {
                let [toe, crest] =
                    [Vec3::new(3.0, 2.0, 4.0), Vec3::new(3.0, 4.0, 2.0)].map(|thirds| half * thirds / 3.0);
                toe.length().max(crest.length())
            }
        }
    }

    /// The distance from the centre to the farthest point.
    pub(crate) fn outer_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => self.swing() + radius,
            _ => self.swing(),
        }
    }

    /// Half the size of the axis-aligned box, centred on the body, that holds the turned shape.
    #[inline]
    pub(crate) fn half_bounds(&self, rotation: Quat) -> Vec3 {
        match *self {
            Self::Box { half_extents } => Mat3::from_quat(rotation).abs() * half_extents,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => (rotation * Vec3::Y).abs() * half_height + radius,
            _ => self.farthest_along_axes(rotation),
        }
    }

    #[inline(never)]
    fn farthest_along_axes(&self, rotation: Quat) -> Vec3 {
        Vec3::from_array(Vec3::AXES.map(|axis| {
            let way = rotation.conjugate() * axis;
            self.farthest(way).dot(way).max(-self.farthest(-way).dot(way))
        }))
    }

    /// Asks parry about its own form of the shape, if we use one.
    #[inline]
    pub(crate) fn with_parry<T>(&self, query: impl FnOnce(&dyn parry3d::shape::Shape) -> T) -> Option<T> {
        match *self {
            Self::Box { half_extents } => Some(query(&Cuboid::new(half_extents))),
            Self::Sphere { radius } => Some(query(&Ball::new(radius))),
            Self::Capsule { radius, half_height } => Some(query(&Capsule::new_y(half_height, radius))),
            Self::Cylinder { .. } | Self::Cone { .. } | Self::Ramp { .. } => None,
        }
    }
}

/// Mohr's circle for a ramp's triangle, times nine: its angle is twice that from Y to the longer principal axis.
fn ramp_skew(half: Vec3) -> Vec2 {
    Vec2::new(half.y * half.y - half.z * half.z, -half.y * half.z)
}

#[inline(never)]
fn ramp_tilt(half: Vec3) -> Quat {
    let skew = ramp_skew(half);
    Quat::from_rotation_x(libm::atan2f(skew.y, skew.x) / 2.0)
}
