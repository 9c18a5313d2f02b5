//! The basic shapes, centred on the origin.

use std::f32::consts::{FRAC_PI_2, PI, SQRT_2, TAU};

use glam::{Vec2, Vec3};

use crate::{Mesh, Simpler, Vertex};

/// Metres. Wide enough to catch the light from across a level, narrow enough to read as an edge.
const BOX_BEVEL: f32 = 0.035;
/// Segments around a round shape. The outline strays from a circle by under 0.5% of the radius.
const SEGMENTS: u32 = 32;
/// Bands from a pole to the equator, as fine as the segments.
const CAP_BANDS: u32 = SEGMENTS / 4;
/// The simpler levels of a round shape keep one segment and one band in this many.
const STRIDES: [u32; 2] = [2, 4];
/// The texture coordinates of a whole face, anticlockwise.
const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

impl Mesh {
    /// A cube with sides of 1 m. Scale it into any box: its bevel keeps its width.
    pub fn cube() -> Self {
        let mut mesh = Self { bevel: BOX_BEVEL, ..Self::default() };
        let sides =
            [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y.cross(normal)));
        for (normal, tangent) in sides.into_iter().chain([(Vec3::Y, Vec3::X), (Vec3::NEG_Y, Vec3::X)]) {
            mesh.add_face(normal * 0.5, normal, tangent, Vec2::ONE, &SQUARE);
        }
        mesh
    }

    /// Half of that cube, whose top rises from nothing at +Z to its full height at -Z.
    pub fn ramp() -> Self {
        let mut mesh = Self { bevel: BOX_BEVEL, ..Self::default() };
        let slope = Vec3::new(0.0, 1.0, 1.0).normalize();
        mesh.add_face(Vec3::ZERO, slope, Vec3::X, Vec2::new(1.0, SQRT_2), &SQUARE);
        for (normal, tangent, corners) in [
            (Vec3::NEG_Y, Vec3::X, &SQUARE[..]),
            (Vec3::NEG_Z, Vec3::NEG_X, &SQUARE),
            (Vec3::X, Vec3::NEG_Z, &[Vec2::Y, Vec2::ONE, Vec2::X]),
            (Vec3::NEG_X, Vec3::Z, &[Vec2::ZERO, Vec2::Y, Vec2::ONE]),
        ] {
            mesh.add_face(normal * 0.5, normal, tangent, Vec2::ONE, corners);
        }
        mesh
    }

    /// An upright cylinder, 1 m wide and 1 m tall.
    pub fn cylinder() -> Self {
        let mut mesh = Self::tube(0.5, 1);
        mesh.add_disc(Vec3::Y);
        mesh.add_disc(Vec3::NEG_Y);
        mesh
    }

    /// A cone with its tip upwards, 1 m wide and 1 m tall.
    pub fn cone() -> Self {
        let mut mesh = Self::tube(0.0, CAP_BANDS);
        mesh.add_disc(Vec3::NEG_Y);
        mesh
    }

    /// The curved side of a shape 1 m tall, which widens from `top_radius` to half a metre.
    fn tube(top_radius: f32, bands: u32) -> Self {
        let flare = 0.5 - top_radius;
        let uv_size = Vec2::new(PI, flare.hypot(1.0));
        let mut mesh = Self::of_rings(
            |stride| (0..=bands).step_by(stride.min(bands) as usize).collect(),
            [top_radius == 0.0, false],
        );
        for down in (0..=bands).map(|band| band as f32 / bands as f32) {
            mesh.vertices.extend((0..=SEGMENTS).map(|segment| {
                let (sin, cos) = around(segment);
                Vertex {
                    position: (Vec3::new(sin, 0.0, cos) * (top_radius + flare * down)).with_y(0.5 - down),
                    normal: Vec3::new(sin, flare, cos).normalize(),
                    tangent: Vec3::new(cos, 0.0, -sin),
                    uv: Vec2::new(segment as f32 / SEGMENTS as f32, down),
                    uv_size,
                }
            }));
        }
        mesh
    }

    /// Closes the top or the bottom of a tube.
    fn add_disc(&mut self, normal: Vec3) {
        let rim = (0..SEGMENTS).map(around).map(|(sin, cos)| Vec2::new(sin, cos * normal.y) / 2.0 + 0.5);
        let mut rim: Vec<_> = rim.collect();
        if normal.y < 0.0 {
            rim.reverse();
        }
        let (first, shift) = (self.vertices.len() as u32, u32::from(normal.y < 0.0));
        self.add_face(normal * 0.5, normal, Vec3::X, Vec2::ONE, &rim);
        for (simpler, stride) in self.simpler.iter_mut().zip(STRIDES) {
            let corner = |nth: u32| first + nth * stride + shift * (stride - 1);
            simpler.indices.extend((2..SEGMENTS / stride).flat_map(|last| [0, last - 1, last].map(corner)));
        }
    }

    /// The triangles of a round shape, for which `rings` gives those that are kept at a stride. It has no vertices yet.
    fn of_rings(rings: impl Fn(u32) -> Vec<u32>, poles: [bool; 2]) -> Self {
        let simpler = |stride: u32| Simpler {
            indices: join_rings(&rings(stride), stride, poles),
            // A chord's sag, in a box whose diagonal is three radii or more.
            error: (1.0 - (PI * stride as f32 / SEGMENTS as f32).cos()) / 3.0,
        };
        Self {
            indices: join_rings(&rings(1), 1, poles),
            simpler: STRIDES.map(simpler).into(),
            ..Self::default()
        }
    }

    /// Adds a convex polygon, given by its texture coordinates, of a rectangle of `uv_size` about `centre`.
    fn add_face(&mut self, centre: Vec3, normal: Vec3, tangent: Vec3, uv_size: Vec2, corners: &[Vec2]) {
        let first = self.vertices.len() as u32;
        self.indices
            .extend((2..corners.len() as u32).flat_map(|last| [first, first + last - 1, first + last]));
        self.vertices.extend(corners.iter().map(|&uv| {
            let along = (uv - 0.5) * uv_size;
            let position = centre + tangent * along.x + tangent.cross(normal) * along.y;
            Vertex { position, normal, tangent, uv, uv_size }
        }));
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
        let last = 2 * CAP_BANDS + u32::from(barrel > 0.0);
        let rings = |stride: u32| {
            let from_pole = (0..=CAP_BANDS).step_by(stride as usize);
            let rings = from_pole.flat_map(|ring| [ring, last - ring]);
            rings.collect::<std::collections::BTreeSet<u32>>().into_iter().collect()
        };
        let mut mesh = Self::of_rings(rings, [true; 2]);
        for (band, drop) in top.chain(bottom) {
            let from_pole = FRAC_PI_2 * band as f32 / CAP_BANDS as f32;
            let (out, up) = from_pole.sin_cos();
            mesh.vertices.extend((0..=SEGMENTS).map(|segment| {
                let (sin, cos) = around(segment);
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
        mesh
    }
}

/// The sine and cosine of a segment's angle. The seam's two sides get the very same, so that no crack can open.
fn around(segment: u32) -> (f32, f32) {
    (TAU * (segment % SEGMENTS) as f32 / SEGMENTS as f32).sin_cos()
}

/// Triangles between each ring of vertices and the next. `poles` says whether the first and last rings are points.
fn join_rings(rings: &[u32], stride: u32, poles: [bool; 2]) -> Vec<u32> {
    let mut indices = Vec::new();
    for (nth, pair) in rings.array_windows::<2>().enumerate() {
        for segment in (0..SEGMENTS).step_by(stride as usize) {
            let [upper, lower] = pair.map(|ring| ring * (SEGMENTS + 1) + segment);
            if nth > 0 || !poles[0] {
                indices.extend([upper, lower, upper + stride]);
            }
            if nth < rings.len() - 2 || !poles[1] {
                indices.extend([upper + stride, lower, lower + stride]);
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
        for (mesh, volume) in [
            (Mesh::cube(), 1.0),
            (Mesh::sphere(), ball),
            (Mesh::capsule(1.0, 5.0), ball + 3.0 * PI),
            (Mesh::cylinder(), PI / 4.0),
            (Mesh::cone(), PI / 12.0),
            (Mesh::ramp(), 0.5),
        ] {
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
    fn simpler_levels_are_closed_and_enclose_nearly_as_much() {
        for mesh in [Mesh::sphere(), Mesh::capsule(1.0, 5.0), Mesh::cylinder(), Mesh::cone()] {
            let measure = |indices: &Vec<u32>| {
                let level = Mesh { indices: indices.clone(), ..mesh.clone() };
                let facing =
                    |[a, b, c]: [Vertex; 3]| (b.position - a.position).cross(c.position - a.position);
                assert!(triangles(&level).map(facing).sum::<Vec3>().length() < 1e-4);
                triangles(&level).map(|it| facing(it).dot(it[0].position)).sum::<f32>()
            };
            for (simpler, least) in mesh.simpler.iter().zip([0.93, 0.75]) {
                assert!(simpler.indices.len() * 2 <= mesh.indices.len());
                assert!((least..1.0).contains(&(measure(&simpler.indices) / measure(&mesh.indices))));
            }
            assert_eq!(mesh.simpler.len(), 2);
        }
    }

    #[test]
    fn texture_coordinates_grow_along_the_tangent_frame() {
        for mesh in [Mesh::cube(), Mesh::capsule(0.5, 3.0), Mesh::cylinder(), Mesh::cone(), Mesh::ramp()] {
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
