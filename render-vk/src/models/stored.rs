//! A model on the device.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use ash::vk::{BufferUsageFlags as Usage, Format};
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec3, Vec4};
use wirework_assets::model::{Alpha, Delta, Material, Model, Primitive, Slot, Texture, Topology};

use crate::Result;
use crate::gpu::{Binding, Buffer, GpuImage, Layouts};
use crate::resources::{GpuMesh, Resources};

/// The fragment stages of `model.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Plain,
    Colored,
    Mapped,
    Cut,
}

/// `Finish` in `deform.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Finish {
    color: Vec4,
    emissive_and_cutoff: Vec4,
    metallic_roughness_bumps_and_occlusion: Vec4,
    blends_and_unlit: Vec4,
    layings: [[Vec4; 2]; 5],
}

pub(crate) struct StoredMaterial {
    pub(crate) binding: Binding<Buffer>,
    pub(crate) stage: Stage,
    pub(crate) blends: bool,
    pub(crate) double_sided: bool,
}

pub(crate) struct StoredPrimitive {
    pub(crate) mesh: GpuMesh,
    pub(crate) topology: Topology,
    pub(crate) material: usize,
    /// The end of `Batch` in `deform.wgsl`.
    pub(crate) first_delta_and_corners: [u32; 2],
    /// The farthest that each morph target moves a corner.
    pub(crate) reaches: Vec<f32>,
    /// The joints that it follows.
    pub(crate) joints: Vec<u16>,
}

pub(crate) struct StoredModel {
    pub(crate) primitives: Vec<StoredPrimitive>,
    /// The model's own; then the default; and last a white one, for a piece to tint.
    pub(crate) materials: Vec<StoredMaterial>,
    _deltas: Buffer,
    _images: Images,
}

/// By picture, or none for white, and whether it is sRGB.
type Images = BTreeMap<(Option<u32>, bool), GpuImage>;

fn finish(it: &Material) -> Finish {
    let laying = |texture: Option<Texture>| {
        let Texture { transform: Affine2 { matrix2, translation }, second_uvs, .. } =
            texture.unwrap_or(Texture::of(0));
        [matrix2.to_cols_array().into(), translation.extend(second_uvs.into()).extend(0.0)]
    };
    let bumps = it.textures[Slot::Normal as usize].map_or(0.0, |_| it.bumps);
    Finish {
        color: it.color,
        emissive_and_cutoff: it.emissive.extend(if let Alpha::Mask(cutoff) = it.alpha {
            cutoff
        } else {
            0.0
        }),
        metallic_roughness_bumps_and_occlusion: Vec4::new(it.metallic, it.roughness, bumps, it.occlusion),
        blends_and_unlit: Vec4::new((it.alpha == Alpha::Blend).into(), it.unlit.into(), 0.0, 0.0),
        layings: it.textures.map(laying),
    }
}

fn stage(it: &Material) -> Stage {
    match it.textures.iter().rposition(Option::is_some) {
        _ if matches!(it.alpha, Alpha::Mask(_)) => Stage::Cut,
        None => Stage::Plain,
        Some(0) => Stage::Colored,
        Some(_) => Stage::Mapped,
    }
}

impl Resources {
    /// The model must have been checked.
    pub(crate) fn store_model(&mut self, layouts: &Layouts, model: &Model) -> Result<StoredModel> {
        let (mut deltas, mut primitives) = (vec![Delta::default()], Vec::new());
        for primitive in &model.primitives {
            primitives.push(self.store_primitive(layouts, primitive, model.materials.len(), &mut deltas)?);
        }
        let deltas = self.upload_buffer(layouts, bytemuck::cast_slice(&deltas), Usage::STORAGE_BUFFER)?;
        let white = Material {
            color: Vec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            double_sided: true,
            ..Material::default()
        };
        let (mut images, mut materials) = (Images::new(), Vec::new());
        for it in model.materials.iter().chain([&Material::default(), &white]) {
            let mut textures = Vec::new();
            for (slot, texture) in Slot::ALL.into_iter().zip(it.textures) {
                let (picture, is_srgb) =
                    (texture.map(|it| it.picture), matches!(slot, Slot::Color | Slot::Emissive));
                let image = match images.entry((picture, is_srgb && picture.is_some())) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        let own = picture.map(|it| &model.pictures[it as usize]);
                        let (size, pixels) =
                            own.map_or(([1, 1], &[u8::MAX; 4][..]), |it| (it.size, &it.pixels));
                        let format = if is_srgb { Format::R8G8B8A8_SRGB } else { Format::R8G8B8A8_UNORM };
                        entry.insert(self.upload_image(layouts, size, format, pixels)?)
                    }
                };
                textures.push((image.get(), texture.unwrap_or(Texture::of(0))));
            }
            materials.push(StoredMaterial {
                binding: layouts.material(bytemuck::bytes_of(&finish(it)), &deltas, &textures)?,
                stage: stage(it),
                blends: it.alpha == Alpha::Blend,
                double_sided: it.double_sided,
            });
        }
        Ok(StoredModel { primitives, materials, _deltas: deltas, _images: images })
    }

    fn store_primitive(
        &mut self,
        layouts: &Layouts,
        it: &Primitive,
        default: usize,
        deltas: &mut Vec<Delta>,
    ) -> Result<StoredPrimitive> {
        let grow = |(low, high): (Vec3, Vec3), point: Vec3| (low.min(point), high.max(point));
        let bounds = it.corners.iter().map(|it| it.position).fold((Vec3::INFINITY, Vec3::NEG_INFINITY), grow);
        let first_delta = deltas.len() as u32;
        deltas.extend(it.morphs.iter().flat_map(|morph| &morph.deltas));
        let pulls =
            it.corners.iter().flat_map(|it| it.joints.into_iter().zip(it.weights)).filter(|it| it.1 > 0);
        let joints = pulls.map(|it| it.0).fold(std::collections::BTreeSet::new(), |mut all, joint| {
            all.insert(joint);
            all
        });
        Ok(StoredPrimitive {
            mesh: self.upload_mesh(layouts, bytemuck::cast_slice(&it.corners), &it.indices, bounds)?,
            topology: it.topology,
            material: it.material.map_or(default, |it| it as usize),
            first_delta_and_corners: [first_delta, it.corners.len() as u32],
            reaches: it
                .morphs
                .iter()
                .map(|it| it.deltas.iter().map(|it| it.position.length()).fold(0.0, f32::max))
                .collect(),
            joints: joints.into_iter().collect(),
        })
    }
}
