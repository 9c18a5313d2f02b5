//! A glTF mesh's primitives, plain or compressed with Draco.

use std::ops::Range;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::{Vec2, Vec3, Vec4};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked;
use serde_json::Value;
use wirework_assets::model::{Corner, Delta, Morph, Primitive, Topology};

use super::accessors::{Items, full_scale};
use super::buffers::Data;
use super::{extension, nth, valid, whole};
use crate::Outcome;
use crate::job::Job;
use crate::polygons::vertex_color;
use crate::surfaces::add_flat_normals;

/// Draco stores a mesh of any real shape in more bytes than one for this many points or faces.
const DENSEST: u64 = 200;
const MOST_DECODED: u64 = 8_000_000;

struct Reader<'a> {
    data: &'a Data<'a>,
    primitive: &'a mesh::Primitive,
    /// What Draco decoded, and the extension's table of its attributes.
    draco: Option<(draco_core::Mesh, &'a Value)>,
}

/// Adds a mesh's primitives, and gives their places.
pub(super) fn read(job: &mut Job<'_>, data: &Data<'_>, mesh: &mesh::Mesh) -> Outcome<Range<u32>> {
    let first = job.model.primitives.len() as u32;
    for primitive in &mesh.primitives {
        let packed = extension!(primitive, "KHR_draco_mesh_compression");
        let draco = whole(&packed["bufferView"]).map(|view| decode(job, data.view(view)?.0)).transpose()?;
        Reader { data, primitive, draco: draco.map(|mesh| (mesh, &packed["attributes"])) }.read(job)?;
    }
    Ok(first..job.model.primitives.len() as u32)
}

fn decode(job: &mut Job<'_>, bytes: &[u8]) -> Outcome<draco_core::Mesh> {
    let (most, mut mesh) = (MOST_DECODED.min(bytes.len() as u64 * DENSEST), draco_core::Mesh::new());
    let limits =
        DecodeLimits::default().with_max_points(most).with_max_faces(most).with_max_decoded_bytes(400 << 20);
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    decoded.map_err(|error| format!("its Draco data is damaged: {error}"))?;
    job.spend(mesh.num_points() + mesh.num_faces(), 32)?;
    Ok(mesh)
}

/// Strips, fans and loops, written out.
fn listed(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let (topology, each) = match mode {
        Mode::Points => (Topology::Points, 1),
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => (Topology::Lines, 2),
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => (Topology::Triangles, 3),
    };
    indices.extend(indices.first().copied().filter(|_| mode == Mode::LineLoop));
    let threes = indices.windows(3).enumerate();
    let mut listed: Vec<u32> = match mode {
        Mode::LineLoop | Mode::LineStrip => indices.windows(2).flatten().copied().collect(),
        Mode::TriangleStrip => threes.flat_map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect(),
        Mode::TriangleFan => indices.windows(3).flat_map(|it| [it[1], it[2], indices[0]]).collect(),
        _ => indices,
    };
    listed.truncate(listed.len() / each * each);
    (topology, listed)
}

impl Reader<'_> {
    /// It has no items if the primitive lacks it, and otherwise `count` of them, if that is known.
    fn attribute(
        &self,
        job: &mut Job<'_>,
        which: Semantic,
        widths: [usize; 2],
        count: Option<usize>,
    ) -> Outcome<Items<f32>> {
        let name = which.to_string();
        let Some(index) = self.primitive.attributes.get(&Checked::Valid(which)).map(|it| it.value()) else {
            return Ok(Items::default());
        };
        let items = match self.draco.as_ref().and_then(|(mesh, table)| Some((mesh, whole(&table[&name])?))) {
            Some((mesh, id)) => {
                let (accessor, lacks) = (nth(&self.data.root.accessors, index, "accessor")?, || {
                    format!("its Draco data lacks {name}")
                });
                let fits = |it: &&draco_core::PointAttribute| usize::from(it.num_components()) >= widths[0];
                let attribute = mesh.attribute_by_unique_id(id as u32).filter(fits).ok_or_else(lacks)?;
                let width = usize::from(attribute.num_components()).min(widths[1]);
                let scale =
                    full_scale(valid(&accessor.component_type, "a component type")?.0, accessor.normalized);
                let is_float = attribute.data_type() == draco_core::DataType::Float32;
                let values = attribute.read_f32s(mesh.num_points(), width).into_iter();
                Items { values: values.map(|it| if is_float { it } else { it / scale }).collect(), width }
            }
            None => self.data.floats(job, index, widths)?,
        };
        match count.filter(|&count| count != items.each().len()) {
            Some(count) => Err(format!("it has {count} positions, and {} of {name}", items.each().len())),
            None => Ok(items),
        }
    }

    /// It also says whether they have normals, and tangents.
    fn corners(&self, job: &mut Job<'_>) -> Outcome<(Vec<Corner>, bool, bool)> {
        let positions = self.attribute(job, Semantic::Positions, [3, 3], None)?;
        job.spend(positions.each().len(), size_of::<Corner>())?;
        let mut corners: Vec<Corner> = positions.each().map(|it| Corner::at(Vec3::from_slice(it))).collect();
        let count = Some(corners.len()).filter(|&count| count > 0);
        let mut fill = |which, widths, set: &dyn Fn(&mut Corner, &[f32])| {
            let items = self.attribute(job, which, widths, count)?;
            corners.iter_mut().zip(items.each()).for_each(|(corner, item)| set(corner, item));
            Outcome::Ok(items.width > 0)
        };
        let has_normals = fill(Semantic::Normals, [3, 3], &|it, item| {
            it.normal = Vec3::from_slice(item).normalize_or(Vec3::Y)
        })?;
        let has_tangents = fill(Semantic::Tangents, [4, 4], &|it, item| {
            it.tangent = Vec3::from_slice(item).normalize_or(Vec3::X).extend(1_f32.copysign(item[3])).into();
        })?;
        fill(Semantic::TexCoords(0), [2, 2], &|it, item| it.uvs = [Vec2::from_slice(item); 2])?;
        fill(Semantic::TexCoords(1), [2, 2], &|it, item| it.uvs[1] = Vec2::from_slice(item))?;
        fill(Semantic::Colors(0), [3, 4], &|it, item| {
            it.color =
                vertex_color(Vec4::new(item[0], item[1], item[2], item.get(3).copied().unwrap_or(1.0)));
        })?;
        let mut sets = Vec::new();
        for set in 0..2 {
            sets.push(
                [Semantic::Joints(set), Semantic::Weights(set)]
                    .map(|it| self.attribute(job, it, [4, 4], count)),
            );
        }
        let sets: Vec<[Items<f32>; 2]> =
            sets.into_iter().map(|[a, b]| Ok([a?, b?])).collect::<Outcome<_>>()?;
        let mut pulls = Vec::new();
        for (index, corner) in corners.iter_mut().enumerate().filter(|_| sets[0][0].width > 0) {
            for [joints, weights] in &sets {
                let own = joints.each().nth(index).zip(weights.each().nth(index)).unwrap_or_default();
                pulls.extend(own.0.iter().zip(own.1).map(|(&joint, &weight)| (joint as u16, weight)));
            }
            corner.bind(&mut pulls);
            pulls.clear();
        }
        Ok((corners, has_normals, has_tangents && has_normals))
    }

    fn morph(&self, job: &mut Job<'_>, target: &mesh::MorphTarget, count: usize) -> Outcome<Morph> {
        job.spend(count, size_of::<Delta>())?;
        let mut deltas = vec![Delta::default(); count];
        for (index, is_normal) in [(target.positions, false), (target.normals, true)] {
            let Some(items) = index.map(|it| self.data.floats(job, it.value(), [3, 3])).transpose()? else {
                continue;
            };
            if items.each().len() != count {
                return Err(format!(
                    "it has {count} positions, and a morph target has {}",
                    items.each().len()
                ));
            }
            for (delta, item) in deltas.iter_mut().zip(items.each()) {
                *if is_normal { &mut delta.normal } else { &mut delta.position } = Vec3::from_slice(item);
            }
        }
        Ok(Morph { name: String::new(), deltas })
    }

    fn read(&self, job: &mut Job<'_>) -> Outcome<()> {
        let ((corners, has_normals, has_tangents), it) = (self.corners(job)?, self.primitive);
        if corners.is_empty() {
            return Ok(());
        }
        let (mode, indices) = match (&self.draco, it.indices) {
            (Some((mesh, _)), _) => {
                (Mode::Triangles, mesh.faces().iter().flatten().map(|point| point.0).collect())
            }
            (None, Some(index)) => (valid(&it.mode, "its mode")?, self.data.indices(job, index.value())?),
            (None, None) => (valid(&it.mode, "its mode")?, (0..corners.len() as u32).collect()),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= corners.len()) {
            return Err(format!("it uses vertex {index}, and has only {}", corners.len()));
        }
        job.spend(indices.len(), 8)?;
        let material = it
            .material
            .map(|it| nth(&job.model.materials, it.value(), "material").map(|_| it.value() as u32));
        let (material, (topology, indices)) = (material.transpose()?, listed(mode, indices));
        let morphs = it
            .targets
            .iter()
            .flatten()
            .map(|it| self.morph(job, it, corners.len()))
            .collect::<Outcome<_>>()?;
        let mut primitive = Primitive { corners, indices, topology, material, morphs, simpler: Vec::new() };
        if !has_normals && topology == Topology::Triangles {
            add_flat_normals(job, &mut primitive)?;
        }
        job.add_primitive(primitive, has_tangents)
    }
}
