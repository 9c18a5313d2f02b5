//! The triangles, lines or points of one material.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::as_bytes;
use crate::Simpler;

/// One vertex of a model.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Corner {
    /// In its node's space.
    pub position: Vec3,
    /// Out of the surface. It is zero on a line or a point that is not to be lit.
    pub normal: Vec3,
    /// The way that the normal map's red leans; and last, 1 if its green leans along `normal × tangent`, or else -1.
    pub tangent: [f32; 4],
    /// Two sets of texture coordinates, from the top left.
    pub uvs: [Vec2; 2],
    /// Linear red, green, blue and opacity, out of 65,535.
    pub color: [u16; 4],
    /// Places in its node's skin.
    pub joints: [u16; 4],
    /// How much it follows each, out of 65,535.
    pub weights: [u16; 4],
}

/// How far a morph target moves a corner.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Delta {
    /// Added to its position.
    pub position: Vec3,
    /// Added to its normal.
    pub normal: Vec3,
}

/// Another shape of a primitive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Morph {
    /// It may be empty.
    pub name: String,
    /// One for each corner.
    #[serde(with = "as_bytes")]
    pub deltas: Vec<Delta>,
}

/// What indices are taken as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Topology {
    /// Each three are a triangle, anticlockwise from its front.
    #[default]
    Triangles,
    /// Each two are a line.
    Lines,
    /// Each is a dot.
    Points,
}

/// The triangles, lines or points of one material.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Primitive {
    /// Its vertices.
    #[serde(with = "as_bytes")]
    pub corners: Vec<Corner>,
    /// Places among those.
    #[serde(with = "as_bytes")]
    pub indices: Vec<u32>,
    /// What they make.
    pub topology: Topology,
    /// With none, it has [`Material::default`](super::Material::default).
    pub material: Option<u32>,
    /// Its other shapes.
    pub morphs: Vec<Morph>,
    /// What stands for its triangles from far off, each simpler than the last.
    pub simpler: Vec<Simpler>,
}

impl Corner {
    /// White, with no normal, and following only its skin's first joint.
    pub const fn at(position: Vec3) -> Corner {
        Corner {
            position,
            normal: Vec3::ZERO,
            tangent: [1.0, 0.0, 0.0, 1.0],
            uvs: [Vec2::ZERO; 2],
            color: [u16::MAX; 4],
            joints: [0; 4],
            weights: [u16::MAX, 0, 0, 0],
        }
    }

    /// Has it follow the four heaviest of some joints, whose weights need not add up to 1. With none it stays as it is.
    pub fn bind(&mut self, joints: &mut [(u16, f32)]) {
        joints.sort_by(|a, b| b.1.total_cmp(&a.1));
        let heaviest = || joints.iter().filter(|it| it.1 > 0.0).take(4);
        let total: f32 = heaviest().map(|it| it.1).sum();
        if total.is_normal() {
            (self.joints, self.weights) = Default::default();
            for (place, &(joint, weight)) in heaviest().enumerate() {
                (self.joints[place], self.weights[place]) = (joint, (weight / total * 65535.0) as u16);
            }
            self.weights[0] = self.weights[1..].iter().fold(u16::MAX, |left, it| left.saturating_sub(*it));
        }
    }
}

impl Primitive {
    /// The corners of each triangle. Lines and points have none.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }
}
