//! Meshes made from bare triangles, which have neither normals nor texture coordinates.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use crate::{Mesh, Vertex};

impl Mesh {
    /// Triangles that are lit as one smooth surface wherever they meet at less than `crease` radians. Patterns fall on each
    /// along the axis that it most faces.
    pub fn from_triangles(triangles: &[[Vec3; 3]], crease: f32) -> Self {
        Self::smoothed(triangles, crease.cos(), |normal| {
            Vec3::AXES[normal.abs().max_position()] * normal.signum()
        })
    }

    /// The same for ground: it is smooth all over, and patterns fall from above.
    pub fn ground(triangles: &[[Vec3; 3]]) -> Self {
        Self::smoothed(triangles, -1.0, |_| Vec3::Y)
    }

    fn smoothed(triangles: &[[Vec3; 3]], least_cosine: f32, facing: fn(Vec3) -> Vec3) -> Self {
        let bits = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
        let faces = || {
            triangles.iter().filter_map(|&[a, b, c]| Some(([a, b, c], (b - a).cross(c - a).try_normalize()?)))
        };
        // At each corner, its faces' normals and their angles there.
        let mut around: HashMap<[u32; 3], Vec<(Vec3, f32)>> = HashMap::new();
        for ([a, b, c], normal) in faces() {
            for [at, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
                around.entry(bits(at)).or_default().push((normal, (next - at).angle_between(last - at)));
            }
        }
        let (mut mesh, mut known) = (Self::default(), HashMap::new());
        for (corners, own) in faces() {
            let facing = facing(own);
            let across = if facing.y == 0.0 { Vec3::Y.cross(facing) } else { Vec3::X };
            let uv_size = Vec2::from(
                [across, across.cross(facing)].map(|axis| -1.0 - axis.abs().max_position() as f32),
            );
            for position in corners {
                let alike =
                    around[&bits(position)].iter().filter(|(other, _)| other.dot(own) >= least_cosine);
                let normal = alike.map(|&(other, angle)| other * angle).sum::<Vec3>().normalize_or(own);
                let index = known.entry([position, normal, facing].map(bits)).or_insert_with(|| {
                    let uv = Vec2::new(position.dot(across), position.dot(across.cross(facing))) + 0.5;
                    let tangent = across.reject_from_normalized(normal).normalize_or(across);
                    mesh.vertices.push(Vertex { position, normal, tangent, uv, uv_size });
                    mesh.vertices.len() as u32 - 1
                });
                mesh.indices.push(*index);
            }
        }
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bare(mesh: &Mesh) -> Vec<[Vec3; 3]> {
        mesh.indices
            .as_chunks()
            .0
            .iter()
            .map(|corners: &[u32; 3]| corners.map(|at| mesh.vertices[at as usize].position))
            .collect()
    }

    #[test]
    fn a_cube_keeps_its_edges_and_a_ball_is_smooth() {
        let (cube, made) = (Mesh::cube(), Mesh::from_triangles(&bare(&Mesh::cube()), 0.7));
        let unsized_corners: Vec<_> =
            made.vertices.iter().map(|&it| Vertex { uv_size: Vec2::ONE, ..it }).collect();
        assert_eq!((&unsized_corners, &made.indices), (&cube.vertices, &cube.indices));
        let ball = Mesh::from_triangles(&bare(&Mesh::sphere()), 0.7);
        ball.check().unwrap();
        assert!(ball.vertices.iter().all(|vertex| vertex.normal.dot(vertex.position) > 0.995));
    }
}
