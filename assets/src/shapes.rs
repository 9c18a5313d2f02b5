//! The basic shapes, centred on the origin.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use crate::{Mesh, Vertex};

/// Metres. Wide enough to catch the light from across a level, narrow enough to read as an edge.
const BOX_BEVEL: f32 = 0.035;
/// Segments around a round shape. The outline strays from a circle by under 0.5% of the radius.
const SEGMENTS: u32 = 32;
/// Bands from a pole to the equator, as fine as the segments.
const CAP_BANDS: u32 = SEGMENTS / 4;

impl Mesh {
    /// A cube with sides of 1 m. Scale it into any box: its bevel keeps its width.
    pub fn cube() -> Self {
        let mut mesh = Self { bevel: BOX_BEVEL, ..Self::default() };
        let sides =
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y.cross(normal)));
        for (normal, tangent) in sides.into_iter().chain([(Vec3::Y, Vec3::X), (Vec3::NEG_Y, Vec3::X)]) {
            let first = mesh.vertices.len() as u32;
            mesh.indices.extend([0, 2, 1, 1, 2, 3].map(|corner| first + corner));
            mesh.vertices.extend([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|uv| Vertex {
                position: normal * 0.5 + tangent * (uv.x - 0.5) + tangent.cross(normal) * (uv.y - 0.5),
                normal,
                tangent,
                uv,
                uv_size: Vec2::ONE,
            }));
        }
        mesh
    }

    /// A sphere of radius 1 m.
    pub fn sphere() -> Self {
        Self::capsule(1.0, 2.0)
    }

    /// An upright capsule. `height` is from tip to tip; under `2 * radius` it gives a sphere.
    ///
    /// Make one for each proportion: scaling it unevenly would squash the caps.
    pub fn capsule(radius: f32, height: f32) -> Self {
        let barrel = (height - 2.0 * radius).max(0.0);
        let uv_size = Vec2::new(TAU * radius, PI * radius + barrel);
        let top = (0..=CAP_BANDS).map(|band| (band, 0.0));
        let bottom = (CAP_BANDS + u32::from(barrel == 0.0)..=2 * CAP_BANDS).map(|band| (band, barrel));
        let mut mesh = Self::default();
        for (band, drop) in top.chain(bottom) {
            let from_pole = FRAC_PI_2 * band as f32 / CAP_BANDS as f32;
            let (out, up) = from_pole.sin_cos();
            mesh.vertices.extend((0..=SEGMENTS).map(|segment| {
                // The seam's two sides get the very same position, so that no crack can open.
                let (sin, cos) = (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos();
                let normal = Vec3::new(out * sin, up, out * cos);
                Vertex {
                    position: normal * radius + Vec3::Y * (barrel / 2.0 - drop),
                    normal,
                    tangent: Vec3::new(cos, 0.0, -sin),
                    uv: Vec2::new(segment as f32 / SEGMENTS as f32, (from_pole * radius + drop) / uv_size.y),
                    uv_size,
                }
            }));
        }
        mesh.indices = join_rings(mesh.vertices.len() as u32 / (SEGMENTS + 1));
        mesh
    }
}

/// Triangles between each ring of vertices and the next, where the first and last rings are poles.
fn join_rings(rings: u32) -> Vec<u32> {
    let mut indices = Vec::new();
    for ring in 0..rings - 1 {
        for segment in 0..SEGMENTS {
            let upper = ring * (SEGMENTS + 1) + segment;
            let lower = upper + SEGMENTS + 1;
            if ring > 0 {
                indices.extend([upper, lower, upper + 1]);
            }
            if ring < rings - 2 {
                indices.extend([upper + 1, lower, lower + 1]);
            }
        }
    }
    indices
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangles(mesh: &Mesh) -> impl Iterator<Item = [Vertex; 3]> {
        mesh.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|i| mesh.vertices[i as usize]))
    }

    #[test]
    fn shapes_face_outwards_and_enclose_their_volume() {
        let ball = 4.0 / 3.0 * PI;
        for (mesh, volume) in
            [(Mesh::cube(), 1.0), (Mesh::sphere(), ball), (Mesh::capsule(1.0, 5.0), ball + 3.0 * PI)]
        {
            mesh.check().unwrap();
            let mut enclosed = 0.0;
            for [a, b, c] in triangles(&mesh) {
                let facing = (b.position - a.position).cross(c.position - a.position);
                assert!(facing.normalize().dot(a.normal) > 0.95);
                enclosed += facing.dot(a.position) / 6.0;
            }
            assert!((enclosed / volume - 1.0).abs() < 0.02, "{enclosed} is not {volume}");
        }
    }

    #[test]
    fn texture_coordinates_grow_along_the_tangent_frame() {
        for mesh in [Mesh::cube(), Mesh::capsule(0.5, 3.0)] {
            for [a, b, _] in triangles(&mesh) {
                let along = (b.uv - a.uv) * a.uv_size;
                let expected = a.tangent * along.x + a.tangent.cross(a.normal) * along.y;
                assert!(expected.dot(b.position - a.position) > 0.0);
            }
        }
    }

    #[test]
    fn capsule_caps_are_round_at_any_proportion() {
        for (radius, height) in [(0.1, 9.0), (0.4, 1.8), (3.0, 6.5), (2.0, 1.0)] {
            let half_barrel = f32::max(height / 2.0 - radius, 0.0);
            for vertex in Mesh::capsule(radius, height).vertices {
                let spine = Vec3::Y * vertex.position.y.clamp(-half_barrel, half_barrel);
                assert!((vertex.position - spine).abs_diff_eq(vertex.normal * radius, 1e-5));
            }
        }
    }
}
