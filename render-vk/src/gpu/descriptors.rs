//! How shaders reach their data. A pipeline has a uniform buffer in set 0, a texture and its sampler in each of the next
//! two, and push constants. One for models has a material in place of the second texture, and the frame's poses after that.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use wirework_assets::model::{Texture, Wrap};

use super::owned::Owned;
use super::{Buffer, Device, GpuImage, ImageRef};
use crate::Result;

pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);
/// The least that a device may offer.
const PUSH_CONSTANT_BYTES: u32 = 128;
/// More than this is hard to see.
const ANISOTROPY: f32 = 8.0;

const UNIFORM: &[Kind] = &[Kind::UNIFORM_BUFFER];
const TEXTURE: &[Kind] = &[Kind::SAMPLED_IMAGE, Kind::SAMPLER];
const STORAGE: &[Kind] = &[Kind::STORAGE_BUFFER];
const WRAPS: [vk::SamplerAddressMode; 3] = [
    vk::SamplerAddressMode::REPEAT,
    vk::SamplerAddressMode::MIRRORED_REPEAT,
    vk::SamplerAddressMode::CLAMP_TO_EDGE,
];

/// Its numbers, its model's morph targets, and five textures.
fn material_kinds() -> Vec<Kind> {
    [UNIFORM, STORAGE, &TEXTURE.repeat(5)].concat()
}

/// How a texture is read.
#[derive(Clone, Copy)]
pub(crate) enum Sampling {
    /// Filtered, and held at its edges.
    Clamped,
    /// Filtered, anisotropically if that is quick, and repeated.
    Tiled,
    /// The filtered share of texels that are no nearer than a given depth.
    Shadow,
}

pub(crate) struct Layouts {
    pub(super) pipeline: Owned<vk::PipelineLayout>,
    uniform: Owned<vk::DescriptorSetLayout>,
    texture: Owned<vk::DescriptorSetLayout>,
    samplers: [Owned<vk::Sampler>; 3],
    pub(super) model_pipeline: Owned<vk::PipelineLayout>,
    material: Owned<vk::DescriptorSetLayout>,
    storage: Owned<vk::DescriptorSetLayout>,
    /// Smooth and then pixelated, each with every wrap across, and each of those with every wrap down.
    model_samplers: Vec<Owned<vk::Sampler>>,
}

/// A resource, with the descriptor set that points to it.
pub(crate) struct Binding<T> {
    pub(super) set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    pub(crate) resource: T,
}

impl Layouts {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        let (uniform, texture) = (set_layout(device, UNIFORM)?, set_layout(device, TEXTURE)?);
        let (material, storage) = (set_layout(device, &material_kinds())?, set_layout(device, STORAGE)?);
        let constants = [vk::PushConstantRange::default().stage_flags(STAGES).size(PUSH_CONSTANT_BYTES)];
        let layout = |sets: &[vk::DescriptorSetLayout]| {
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&constants);
            // SAFETY: The sets and the constants are within what every device offers.
            unsafe { Owned::new(device, &info) }
        };
        let pipeline = layout(&[uniform.handle, texture.handle, texture.handle])?;
        let model_pipeline = layout(&[uniform.handle, texture.handle, material.handle, storage.handle])?;
        let [clamped, tiled, shadow] =
            [Sampling::Clamped, Sampling::Tiled, Sampling::Shadow].map(|it| sampler(device, it, |info| info));
        let of_models = |place: usize| {
            sampler(device, if place < 9 { Sampling::Tiled } else { Sampling::Clamped }, |info| {
                let filter = if place < 9 { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
                info.mag_filter(filter).address_mode_u(WRAPS[place / 3 % 3]).address_mode_v(WRAPS[place % 3])
            })
        };
        let (samplers, model_samplers) =
            ([clamped?, tiled?, shadow?], (0..18).map(of_models).collect::<Result<_>>()?);
        Ok(Self { pipeline, uniform, texture, samplers, model_pipeline, material, storage, model_samplers })
    }

    pub(crate) fn device(&self) -> &Arc<Device> {
        &self.pipeline.device
    }

    /// A mapped uniform buffer of `len` bytes.
    pub(crate) fn uniform(&self, len: usize) -> Result<Binding<Buffer>> {
        let buffer = Buffer::mapped(self.device(), len, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        let info = whole(&buffer);
        self.bind(buffer, &self.uniform, UNIFORM, &[vk::WriteDescriptorSet::default().buffer_info(&info)])
    }

    /// The same for a storage buffer.
    pub(crate) fn storage(&self, len: usize) -> Result<Binding<Buffer>> {
        let buffer = Buffer::mapped(self.device(), len, vk::BufferUsageFlags::STORAGE_BUFFER)?;
        let info = whole(&buffer);
        self.bind(buffer, &self.storage, STORAGE, &[vk::WriteDescriptorSet::default().buffer_info(&info)])
    }

    pub(crate) fn texture(&self, image: GpuImage, sampling: Sampling) -> Result<Binding<GpuImage>> {
        let info = sampled(image.get(), &self.samplers[sampling as usize]);
        self.bind(image, &self.texture, TEXTURE, &[vk::WriteDescriptorSet::default().image_info(&info); 2])
    }

    /// A model's material, from its uniform's bytes. The deltas and the five images must live as long as it does.
    pub(crate) fn material(
        &self,
        bytes: &[u8],
        deltas: &Buffer,
        textures: &[(ImageRef, Texture)],
    ) -> Result<Binding<Buffer>> {
        let mut buffer = Buffer::mapped(self.device(), bytes.len(), vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        buffer.write(bytes);
        let sampler = |it: &Texture| {
            let [across, down] = it.wrap.map(|wrap: Wrap| wrap as usize);
            &self.model_samplers[9 * usize::from(it.pixelated) + 3 * across + down]
        };
        let (buffers, write) = ([whole(&buffer), whole(deltas)], vk::WriteDescriptorSet::default());
        let images: Vec<_> = textures.iter().map(|(image, it)| sampled(*image, sampler(it))).collect();
        let writes = buffers
            .iter()
            .map(|it| write.buffer_info(it))
            .chain(images.iter().flat_map(|it| [write.image_info(it); 2]));
        self.bind(buffer, &self.material, &material_kinds(), &writes.collect::<Vec<_>>())
    }

    fn bind<T>(
        &self,
        resource: T,
        layout: &Owned<vk::DescriptorSetLayout>,
        kinds: &[Kind],
        writes: &[vk::WriteDescriptorSet<'_>],
    ) -> Result<Binding<T>> {
        let (device, layouts) = (self.device(), [layout.handle]);
        let sizes: Vec<_> =
            kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: The pool is made for this one set, which is new, and what it points to lives as long.
        unsafe {
            let pool = Owned::<vk::DescriptorPool>::new(device, &info)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
            let set = device.raw.allocate_descriptor_sets(&info)?[0];
            for ((binding, &kind), write) in (0..).zip(kinds).zip(writes) {
                device.raw.update_descriptor_sets(
                    &[write.dst_set(set).dst_binding(binding).descriptor_type(kind)],
                    &[],
                );
            }
            Ok(Binding { set, _pool: pool, resource })
        }
    }
}

fn whole(buffer: &Buffer) -> [vk::DescriptorBufferInfo; 1] {
    [vk::DescriptorBufferInfo::default().buffer(buffer.handle()).range(vk::WHOLE_SIZE)]
}

fn sampled(image: ImageRef, sampler: &Owned<vk::Sampler>) -> [vk::DescriptorImageInfo; 1] {
    let image_layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
    [vk::DescriptorImageInfo { sampler: sampler.handle, image_view: image.view, image_layout }]
}

fn set_layout(device: &Arc<Device>, kinds: &[Kind]) -> Result<Owned<vk::DescriptorSetLayout>> {
    let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(STAGES);
    let bindings: Vec<_> =
        (0..).zip(kinds).map(|(at, &kind)| one.binding(at).descriptor_type(kind)).collect();
    // SAFETY: The bindings are numbered apart.
    unsafe { Owned::new(device, &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings)) }
}

fn sampler(
    device: &Arc<Device>,
    sampling: Sampling,
    change: impl Fn(vk::SamplerCreateInfo<'static>) -> vk::SamplerCreateInfo<'static>,
) -> Result<Owned<vk::Sampler>> {
    let tiled = vk::SamplerCreateInfo::default()
        .mag_filter(vk::Filter::LINEAR)
        .min_filter(vk::Filter::LINEAR)
        .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
        .max_lod(vk::LOD_CLAMP_NONE);
    let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
    let clamped = tiled.address_mode_u(clamp).address_mode_v(clamp);
    let info = match (sampling, device.max_anisotropy) {
        (Sampling::Clamped, _) => clamped,
        (Sampling::Tiled, None) => tiled,
        (Sampling::Tiled, Some(most)) => tiled.anisotropy_enable(true).max_anisotropy(most.min(ANISOTROPY)),
        (Sampling::Shadow, _) => (clamped.mipmap_mode(vk::SamplerMipmapMode::NEAREST).max_lod(0.0))
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL),
    };
    // SAFETY: Anisotropy is asked for only where it is enabled, and within its limit.
    unsafe { Owned::new(device, &change(info)) }
}
