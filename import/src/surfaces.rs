//! Normals and tangents for triangles that came without.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::Vec3;
use wirework_assets::model::{Corner, Delta, Primitive};

use crate::Outcome;
use crate::job::Job;

/// How many of a point's corners are compared with a new one. It keeps the tip of a huge fan quick.
const COMPARED: usize = 24;
/// About what MikkTSpace takes for each index, in bytes.
const TANGENT_WORK: usize = 64;
const NONE: u32 = u32::MAX;

/// Gathers corners, of which those that are equal and come from one point are kept once.
#[derive(Default)]
pub(crate) struct Welder {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
    /// By corner: its point, and the corner before it that has the same.
    pub points: Vec<u32>,
    earlier: Vec<u32>,
    /// By point: its latest corner.
    latest: std::collections::HashMap<u32, u32>,
}

impl Welder {
    pub(crate) fn add(&mut self, point: u32, corner: Corner) {
        let latest = self.latest.entry(point).or_insert(NONE);
        let alike = std::iter::successors(Some(*latest), |&it| self.earlier.get(it as usize).copied());
        let known = alike.take(COMPARED).find(|&it| self.corners.get(it as usize) == Some(&corner));
        self.indices.push(known.unwrap_or(self.corners.len() as u32));
        if known.is_none() {
            self.earlier.push(std::mem::replace(latest, self.corners.len() as u32));
            self.corners.push(corner);
            self.points.push(point);
        }
    }
}

/// Gives each of the indices its own corner, by its place among them, and joins those that stay equal.
fn split(
    job: &mut Job<'_>,
    primitive: &mut Primitive,
    change: impl Fn(usize, Corner) -> Corner,
) -> Outcome<()> {
    let mut welder = Welder::default();
    job.spend(primitive.indices.len(), size_of::<Corner>())?;
    for (place, &index) in primitive.indices.iter().enumerate() {
        welder.add(index, change(place, primitive.corners[index as usize]));
    }
    job.spend(welder.points.len() * primitive.morphs.len(), size_of::<Delta>())?;
    for morph in &mut primitive.morphs {
        morph.deltas = welder.points.iter().map(|&point| morph.deltas[point as usize]).collect();
    }
    (primitive.corners, primitive.indices) = (welder.corners, welder.indices);
    Ok(())
}

pub(crate) fn add_flat_normals(job: &mut Job<'_>, primitive: &mut Primitive) -> Outcome<()> {
    let normal = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| primitive.corners[index as usize].position);
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    };
    let normals: Vec<Vec3> = primitive.triangles().iter().map(normal).collect();
    split(job, primitive, |place, corner| Corner { normal: normals[place / 3], ..corner })
}

struct Tangents<'a> {
    primitive: &'a Primitive,
    uvs: usize,
    made: Vec<[f32; 4]>,
}

impl Tangents<'_> {
    fn corner(&self, face: usize, vertex: usize) -> &Corner {
        &self.primitive.corners[self.primitive.indices[3 * face + vertex] as usize]
    }
}

impl Geometry for Tangents<'_> {
    fn num_faces(&self) -> usize {
        self.primitive.triangles().len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, vertex: usize) -> [f32; 3] {
        self.corner(face, vertex).position.into()
    }

    fn normal(&self, face: usize, vertex: usize) -> [f32; 3] {
        self.corner(face, vertex).normal.into()
    }

    /// It counts from the bottom, as the tools that bake normal maps do.
    fn tex_coord(&self, face: usize, vertex: usize) -> [f32; 2] {
        let uv = self.corner(face, vertex).uvs[self.uvs];
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, vertex: usize) {
        let tangent = space.map(|it| it.tangent_encoded()).filter(|it| it.iter().all(|it| it.is_finite()));
        self.made[3 * face + vertex] = tangent.unwrap_or(self.corner(face, vertex).tangent);
    }
}

/// By MikkTSpace, from one of the sets of texture coordinates.
pub(crate) fn add_tangents(job: &mut Job<'_>, primitive: &mut Primitive, uvs: usize) -> Outcome<()> {
    let is_finite =
        |it: &Corner| (it.position.length() + it.normal.length() + it.uvs[uvs].length()).is_finite();
    if primitive.triangles().is_empty() || !primitive.corners.iter().all(is_finite) {
        return Ok(());
    }
    job.spend(primitive.indices.len(), TANGENT_WORK)?;
    let mut tangents = Tangents { primitive, uvs, made: vec![[1.0, 0.0, 0.0, 1.0]; primitive.indices.len()] };
    generate_tangents(&mut tangents).map_err(|error| format!("its tangents cannot be made: {error:?}"))?;
    let made = tangents.made;
    split(job, primitive, |place, corner| Corner { tangent: made[place], ..corner })
}
