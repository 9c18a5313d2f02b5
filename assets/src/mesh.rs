//! Indexed triangle meshes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// One corner of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    /// In metres.
    pub position: Vec3,
    /// The unit direction out of the surface.
    pub normal: Vec3,
    /// The unit direction in which `uv.x` grows. `uv.y` grows along `tangent × normal`.
    pub tangent: Vec3,
    /// Texture coordinates, from the top left.
    pub uv: Vec2,
    /// Metres of surface for each unit of `uv`, which lets a pattern be tiled by real size. Where `uv` is cast on to an
    /// uneven surface, each is instead -1, -2 or -3 for the axis that it follows: X, Y or Z.
    pub uv_size: Vec2,
}

/// Triangles that wind anticlockwise when seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vertex>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
    /// How wide a strip along the border of `uv`'s unit square is lit as a rounded edge, in metres
    /// after any scaling. It costs no triangles. Zero for a mesh whose faces are not rectangles.
    pub bevel: f32,
    /// What stands for it from far off, each simpler than the last.
    pub simpler: Vec<Simpler>,
}

/// Fewer triangles among the same vertices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Simpler {
    /// Three for each.
    #[serde(with = "crate::model::as_bytes")]
    pub indices: Vec<u32>,
    /// How far they stray from the true surface, as a share of the distance across the box that holds it.
    pub error: f32,
}

/// Why a mesh cannot be drawn.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// The number of indices is zero, or not a multiple of three.
    #[error("a mesh needs three indices a triangle and at least one triangle, but has {0} indices")]
    IndexCount(usize),
    /// An index names no vertex.
    #[error("the mesh uses vertex {0}, which it does not have")]
    IndexRange(u32),
    /// A vertex holds NaN or infinity.
    #[error("vertex {0} of the mesh holds a number that is not finite")]
    NotFinite(usize),
}

impl Mesh {
    /// The lowest and highest corners of the box that holds every vertex.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let grow = |(low, high): (Vec3, Vec3), v: &Vertex| (low.min(v.position), high.max(v.position));
        self.vertices.iter().fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow)
    }

    /// Checks that the mesh can be drawn.
    pub fn check(&self) -> Result<(), MeshError> {
        for indices in [&self.indices].into_iter().chain(self.simpler.iter().map(|it| &it.indices)) {
            if indices.is_empty() || !indices.len().is_multiple_of(3) {
                return Err(MeshError::IndexCount(indices.len()));
            }
            if let Some(&index) = indices.iter().find(|&&index| index as usize >= self.vertices.len()) {
                return Err(MeshError::IndexRange(index));
            }
        }
        let finite = |v: &Vertex| bytemuck::cast_slice::<_, f32>(&[*v]).iter().all(|n| n.is_finite());
        self.vertices.iter().position(|v| !finite(v)).map_or(Ok(()), |at| Err(MeshError::NotFinite(at)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn broken_meshes_are_refused() {
        assert_eq!(Mesh::default().check(), Err(MeshError::IndexCount(0)));
        let mut mesh = Mesh::cube();
        mesh.vertices[3].normal.x = f32::NAN;
        assert_eq!(mesh.check(), Err(MeshError::NotFinite(3)));
        mesh.indices[0] = 24;
        assert_eq!(mesh.check(), Err(MeshError::IndexRange(24)));
    }
}
