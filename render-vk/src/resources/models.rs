//! A model on the device.

use std::collections::BTreeSet;
use std::sync::Arc;

use ash::vk::BufferUsageFlags as Usage;
use glam::{Vec2, Vec3};
use wirework_assets::model::{
    Alpha, Corner, Delta, Material, Model, Primitive, SharedPicture, Slot, Texture, Topology,
};

use super::surfaces::{Finish, laying};
use super::{GpuMesh, Resources, StoredSurface, Uploads};
use crate::bounds::Bounds;
use crate::gpu::{Binding, Buffer, Held, Layouts, Set};
use crate::{Blending, Error, Map, Result, Surface};

pub(crate) struct StoredPrimitive {
    pub(crate) mesh: GpuMesh,
    pub(crate) topology: Topology,
    pub(crate) material: usize,
    /// As in `Batch` of `surface.wgsl`.
    pub(crate) first_delta_and_corners: [u32; 2],
    /// The farthest that each morph target moves a corner.
    pub(crate) reaches: Vec<f32>,
    /// The joints that it follows.
    pub(crate) joints: Vec<u16>,
    /// The metres of its surface for each unit of its texture coordinates, on average.
    pub(crate) uv_size: f32,
}

pub(crate) struct StoredSplats {
    pub(crate) binding: Binding<Buffer>,
    pub(crate) middles: Arc<[Vec3]>,
    pub(crate) bounds: Bounds,
}

pub(crate) struct StoredModel {
    pub(crate) splats: Option<StoredSplats>,
    pub(crate) primitives: Vec<StoredPrimitive>,
    /// The model's own, and then the default.
    pub(crate) materials: Vec<StoredSurface>,
    pub(crate) deltas: Binding<Buffer>,
}

fn surface(model: &Arc<Model>, it: &Material) -> (Surface, Finish) {
    let slots = [Slot::Color, Slot::Finish, Slot::Finish, Slot::Normal, Slot::Occlusion, Slot::Emissive];
    let textures = slots.map(|slot| it.textures[slot as usize]);
    let map = |it: Texture| {
        Some(Map {
            picture: SharedPicture::within(model, it.picture as usize)?,
            wrap: it.wrap,
            pixelated: it.pixelated,
        })
    };
    let [color, roughness, metallic, normal, occlusion, glow] = textures.map(|it| it.and_then(map));
    let surface = Surface {
        color,
        roughness,
        metallic,
        normal,
        occlusion,
        glow,
        bumps: Vec2::splat(it.bumps),
        occlusion_strength: it.occlusion,
        glow_color: it.emissive,
        blending: match it.alpha {
            Alpha::Opaque => Blending::Opaque,
            Alpha::Mask(cutoff) => Blending::Cutout(cutoff),
            Alpha::Blend => Blending::Alpha,
        },
        double_sided: it.double_sided,
        unlit: it.unlit,
        ..Surface::default()
    };
    let mut finish = Finish::of(&surface);
    (finish.color, finish.metallic, finish.roughness) = (it.color, it.metallic, it.roughness);
    (finish.glows_in_color, finish.has_tangents) = (0.0, 1.0);
    for (own, texture) in finish.layings.iter_mut().zip(textures) {
        *own = texture.map_or(*own, |it| laying(it.transform, it.second_uvs));
    }
    (surface, finish)
}

fn uv_size(it: &Primitive) -> f32 {
    let areas = |corners: &[u32; 3]| {
        let [a, b, c]: [&Corner; 3] = corners.map(|index| &it.corners[index as usize]);
        Vec2::new(
            (b.position - a.position).cross(c.position - a.position).length(),
            (b.uvs[0] - a.uvs[0]).perp_dot(c.uvs[0] - a.uvs[0]).abs(),
        )
    };
    let sum: Vec2 = it.triangles().iter().map(areas).sum();
    Some((sum.x / sum.y).sqrt()).filter(|it| it.is_normal()).unwrap_or(1.0)
}

fn bounds_of(points: impl Iterator<Item = Vec3>) -> Bounds {
    Bounds::between(
        points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it))),
    )
}

fn storage(layouts: &Layouts, uploads: &mut Uploads, bytes: &[u8]) -> Result<Binding<Buffer>> {
    let buffer = uploads.buffer(layouts, bytes, Usage::STORAGE_BUFFER)?;
    let held = [Held::Buffer(buffer.handle())];
    layouts.bind(Set::Storage, buffer, &held)
}

fn store_primitive(
    layouts: &Layouts,
    uploads: &mut Uploads,
    it: &Primitive,
    default: usize,
    deltas: &mut Vec<Delta>,
) -> Result<StoredPrimitive> {
    let bounds = bounds_of(it.corners.iter().map(|it| it.position));
    let (first_delta, mut joints) = (deltas.len() as u32, BTreeSet::new());
    deltas.extend(it.morphs.iter().flat_map(|morph| &morph.deltas));
    joints.extend(
        it.corners
            .iter()
            .flat_map(|it| it.joints.into_iter().zip(it.weights))
            .filter(|it| it.1 > 0)
            .map(|it| it.0),
    );
    Ok(StoredPrimitive {
        mesh: GpuMesh::new(
            layouts,
            uploads,
            bytemuck::cast_slice(&it.corners),
            (&it.indices, &it.simpler),
            bounds,
        )?,
        topology: it.topology,
        material: it.material.map_or(default, |it| it as usize),
        first_delta_and_corners: [first_delta, it.corners.len() as u32],
        reaches: it
            .morphs
            .iter()
            .map(|it| it.deltas.iter().map(|it| it.position.length()).fold(0.0, f32::max))
            .collect(),
        joints: joints.into_iter().collect(),
        uv_size: uv_size(it),
    })
}

impl Resources {
    pub(crate) fn store_model(&mut self, layouts: &Layouts, model: &Arc<Model>) -> Result<StoredModel> {
        model.check().map_err(Error::Model)?;
        let mut materials = Vec::new();
        for (surface, finish) in
            model.materials.iter().chain([&Material::default()]).map(|it| surface(model, it))
        {
            materials.push(self.store_finished(layouts, &surface, finish, true)?);
        }
        self.uploads.all_or_none(|uploads| {
            let mut deltas = vec![Delta::default()];
            let store = |it| store_primitive(layouts, uploads, it, model.materials.len(), &mut deltas);
            let primitives = model.primitives.iter().map(store).collect::<Result<_>>()?;
            let middles: Arc<[Vec3]> = model.splats.iter().map(|it| it.position).collect();
            let splats =
                (!middles.is_empty()).then(|| storage(layouts, uploads, bytemuck::cast_slice(&model.splats)));
            let splats = splats.transpose()?.map(|binding| StoredSplats {
                binding,
                bounds: bounds_of(middles.iter().copied()),
                middles,
            });
            Ok(StoredModel {
                splats,
                primitives,
                materials,
                deltas: storage(layouts, uploads, bytemuck::cast_slice(&deltas))?,
            })
        })
    }
}
