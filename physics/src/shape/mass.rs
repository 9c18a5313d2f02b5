//! How much a shape weighs, and how hard it is to turn.

use std::f32::consts::PI;

use glam::{Mat3, Vec3};

use super::Shape;
use crate::Pose;

/// At a density of one.
#[derive(Clone, Copy)]
pub(crate) struct Mass {
    pub volume: f32,
    /// The mean of `r rᵀ` over the solid, with `r` from its centre of mass.
    pub spread: Mat3,
}

fn outer(r: Vec3) -> Mat3 {
    Mat3::from_cols(r * r.x, r * r.y, r * r.z)
}

impl Mass {
    const NONE: Self = Self { volume: 0.0, spread: Mat3::ZERO };

    /// The inertia of one kilogram of it.
    pub(crate) fn inertia(&self) -> Mat3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.spread;
        // Not the trace less the spread, which would lose a needle's thin sides to rounding.
        Mat3::from_cols((-x).with_x(y.y + z.z), (-y).with_y(x.x + z.z), (-z).with_z(x.x + y.y))
    }

    /// The whole that some masses make, each with its centre at a pose, and the centre of that.
    pub(super) fn combined(masses: impl Iterator<Item = (Self, Pose)> + Clone) -> (Self, Vec3) {
        let volume: f32 = masses.clone().map(|(mass, _)| mass.volume).sum();
        if volume <= 0.0 {
            return (Self::NONE, Vec3::ZERO);
        }
        let centre: Vec3 = masses.clone().map(|(mass, pose)| pose.position * (mass.volume / volume)).sum();
        let spread = masses.map(|(mass, pose)| {
            let turn = Mat3::from_quat(pose.rotation);
            (turn * mass.spread * turn.transpose() + outer(pose.position - centre)) * (mass.volume / volume)
        });
        (Self { volume, spread: spread.sum() }, centre)
    }

    /// That of a tetrahedron, and where its centre is.
    pub(super) fn tetrahedron(corners: [Vec3; 4]) -> (Self, Pose) {
        let ([a, b, c, d], centre) = (corners, corners.iter().sum::<Vec3>() / 4.0);
        let spread = corners.into_iter().map(|corner| outer(corner - centre)).sum::<Mat3>() / 20.0;
        (Self { volume: (b - a).cross(c - a).dot(d - a).abs() / 6.0, spread }, Pose::at(centre))
    }
}

impl Shape {
    pub(crate) fn mass(&self) -> Mass {
        let plain = |volume: f32, squares: Vec3| Mass { volume, spread: Mat3::from_diagonal(squares) };
        let round = |volume: f32, across: f32, along: f32| plain(volume, Vec3::new(across, along, across));
        match *self {
            Self::Box { half_extents: half } => plain(8.0 * half.element_product(), half * half / 3.0),
            Self::Sphere { radius: r } => plain(4.0 / 3.0 * PI * r * r * r, Vec3::splat(0.2 * r * r)),
            Self::Capsule { radius: r, half_height: h } => {
                let (tube, ends) = (2.0 * PI * r * r * h, 4.0 / 3.0 * PI * r * r * r);
                let along = tube * h * h / 3.0 + ends * (0.2 * r * r + h * h + 0.75 * h * r);
                round(tube + ends, (0.25 * tube + 0.2 * ends) * r * r / (tube + ends), along / (tube + ends))
            }
            Self::Cylinder { radius: r, half_height: h } => {
                round(2.0 * PI * r * r * h, r * r / 4.0, h * h / 3.0)
            }
            Self::Cone { radius: r, half_height: h } => {
                round(2.0 / 3.0 * PI * r * r * h, 0.15 * r * r, 0.15 * h * h)
            }
            Self::Ramp { half_extents: half } => {
                let mut mass =
                    plain(4.0 * half.element_product(), half * half * Vec3::new(3.0, 2.0, 2.0) / 9.0);
                mass.spread.y_axis.z = -half.y * half.z / 9.0;
                mass.spread.z_axis.y = mass.spread.y_axis.z;
                mass
            }
            Self::Hull(ref hull) => hull.data.mass,
            Self::Compound(ref compound) => compound.data.mass,
            Self::Mesh(_) | Self::HeightField(_) => Mass::NONE,
        }
    }
}
