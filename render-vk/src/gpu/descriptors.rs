//! How shaders reach their data. Every pipeline has the same layout: a uniform buffer in set 0, a
//! texture and its sampler in each of the next sets, and push constants.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};

use super::owned::Owned;
use super::{Buffer, Device, GpuImage};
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
        let sets = [uniform.handle, texture.handle, texture.handle];
        let constants = [vk::PushConstantRange::default().stage_flags(STAGES).size(PUSH_CONSTANT_BYTES)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
        // SAFETY: The sets and the constants are within what every device offers.
        let pipeline = unsafe { Owned::new(device, &info) }?;
        let [clamped, tiled, shadow] =
            [Sampling::Clamped, Sampling::Tiled, Sampling::Shadow].map(|sampling| sampler(device, sampling));
        Ok(Self { pipeline, uniform, texture, samplers: [clamped?, tiled?, shadow?] })
    }

    pub(crate) fn device(&self) -> &Arc<Device> {
        &self.pipeline.device
    }

    /// A mapped uniform buffer of `len` bytes.
    pub(crate) fn uniform(&self, len: usize) -> Result<Binding<Buffer>> {
        let buffer = Buffer::mapped(self.device(), len, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        let info = [vk::DescriptorBufferInfo::default().buffer(buffer.handle()).range(vk::WHOLE_SIZE)];
        self.bind(buffer, &self.uniform, UNIFORM, vk::WriteDescriptorSet::default().buffer_info(&info))
    }

    pub(crate) fn texture(&self, image: GpuImage, sampling: Sampling) -> Result<Binding<GpuImage>> {
        let info = [vk::DescriptorImageInfo {
            sampler: self.samplers[sampling as usize].handle,
            image_view: image.get().view,
            image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        }];
        self.bind(image, &self.texture, TEXTURE, vk::WriteDescriptorSet::default().image_info(&info))
    }

    fn bind<T>(
        &self,
        resource: T,
        layout: &Owned<vk::DescriptorSetLayout>,
        kinds: &[Kind],
        write: vk::WriteDescriptorSet<'_>,
    ) -> Result<Binding<T>> {
        let (device, layouts) = (self.device(), [layout.handle]);
        let sizes: Vec<_> =
            kinds.iter().map(|&ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: The pool is made for this one set, which is new, and owns what it points to.
        unsafe {
            let pool = Owned::<vk::DescriptorPool>::new(device, &info)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
            let set = device.raw.allocate_descriptor_sets(&info)?[0];
            for (binding, &kind) in (0..).zip(kinds) {
                device.raw.update_descriptor_sets(
                    &[write.dst_set(set).dst_binding(binding).descriptor_type(kind)],
                    &[],
                );
            }
            Ok(Binding { set, _pool: pool, resource })
        }
    }
}

fn set_layout(device: &Arc<Device>, kinds: &[Kind]) -> Result<Owned<vk::DescriptorSetLayout>> {
    let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(STAGES);
    let bindings: Vec<_> =
        (0..).zip(kinds).map(|(at, &kind)| one.binding(at).descriptor_type(kind)).collect();
    // SAFETY: The bindings are numbered apart.
    unsafe { Owned::new(device, &vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings)) }
}

fn sampler(device: &Arc<Device>, sampling: Sampling) -> Result<Owned<vk::Sampler>> {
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
    unsafe { Owned::new(device, &info) }
}
