//! How shaders reach their data. Every pipeline has the frame's own in set 0, and push constants. One for surfaces then has a
//! model's morph targets and a material; any other has a texture and its sampler in each of two sets.

use std::sync::Arc;

use ash::vk::{self, DescriptorType as Kind};
use wirework_assets::model::Wrap;

use super::owned::Owned;
use super::{Device, GpuImage, ImageRef};
use crate::Result;

pub(super) const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);
/// The least that a device may offer.
const PUSH_CONSTANT_BYTES: u32 = 128;
/// More than this is hard to see.
const ANISOTROPY: f32 = 8.0;

const WRAPS: [vk::SamplerAddressMode; 3] = [
    vk::SamplerAddressMode::REPEAT,
    vk::SamplerAddressMode::MIRRORED_REPEAT,
    vk::SamplerAddressMode::CLAMP_TO_EDGE,
];
/// How many textures a material has.
pub(crate) const MAPS: usize = 7;

/// A kind of descriptor set.
#[derive(Clone, Copy)]
pub(crate) enum Set {
    /// The view; the lamps, the instances and the poses; the sun's and the lamps' shadows; and the surroundings.
    Frame,
    Texture,
    Storage,
    /// Its numbers, and its textures.
    Material,
}

impl Set {
    const ALL: [Set; 4] = [Set::Frame, Set::Texture, Set::Storage, Set::Material];

    fn kinds(self) -> Vec<Kind> {
        let (uniform, texture) = (&[Kind::UNIFORM_BUFFER][..], &[Kind::SAMPLED_IMAGE, Kind::SAMPLER][..]);
        match self {
            Set::Frame => {
                [uniform, &[Kind::STORAGE_BUFFER; 3], &[Kind::SAMPLED_IMAGE], texture, texture].concat()
            }
            Set::Texture => texture.to_vec(),
            Set::Storage => vec![Kind::STORAGE_BUFFER],
            Set::Material => [uniform, &texture.repeat(MAPS)].concat(),
        }
    }
}

/// What one descriptor points to.
#[derive(Clone, Copy)]
pub(crate) enum Held {
    Buffer(vk::Buffer),
    Image(ImageRef),
    Sampler(Sampling),
}

/// How a texture is read.
#[derive(Clone, Copy)]
pub(crate) enum Sampling {
    /// Filtered, and held at its edges.
    Clamped,
    /// The filtered share of texels that are no nearer than a given depth.
    Shadow,
    /// Wrapped so across and down; and pixelated from near, or else filtered anisotropically if that is quick.
    Laid([Wrap; 2], bool),
}

impl Sampling {
    pub(crate) const TILED: Sampling = Sampling::Laid([Wrap::Repeat; 2], false);

    /// Each, at its [`place`](Self::place).
    fn all() -> impl Iterator<Item = Sampling> {
        let wrap = |place: usize| [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][place % 3];
        let laid = (0..18).map(move |place| Sampling::Laid([wrap(place / 3), wrap(place)], place >= 9));
        [Sampling::Clamped, Sampling::Shadow].into_iter().chain(laid)
    }

    fn place(self) -> usize {
        match self {
            Sampling::Clamped => 0,
            Sampling::Shadow => 1,
            Sampling::Laid([across, down], pixelated) => {
                2 + 9 * usize::from(pixelated) + 3 * across as usize + down as usize
            }
        }
    }
}

pub(crate) struct Layouts {
    pub(super) pipeline: Owned<vk::PipelineLayout>,
    pub(super) surface_pipeline: Owned<vk::PipelineLayout>,
    sets: Vec<Owned<vk::DescriptorSetLayout>>,
    samplers: Vec<Owned<vk::Sampler>>,
}

/// A resource, with the descriptor set that points to it.
pub(crate) struct Binding<T> {
    pub(super) set: vk::DescriptorSet,
    kind: Set,
    _pool: Owned<vk::DescriptorPool>,
    pub(crate) resource: T,
}

impl Layouts {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        let sets: Vec<_> =
            Set::ALL.iter().map(|set| set_layout(device, &set.kinds())).collect::<Result<_>>()?;
        let constants = [vk::PushConstantRange::default().stage_flags(STAGES).size(PUSH_CONSTANT_BYTES)];
        let layout = |kinds: [Set; 3]| {
            let sets = kinds.map(|kind| sets[kind as usize].handle);
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
            // SAFETY: The sets and the constants are within what every device offers.
            unsafe { Owned::new(device, &info) }
        };
        Ok(Self {
            pipeline: layout([Set::Frame, Set::Texture, Set::Texture])?,
            surface_pipeline: layout([Set::Frame, Set::Storage, Set::Material])?,
            samplers: Sampling::all().map(|it| sampler(device, it)).collect::<Result<_>>()?,
            sets,
        })
    }

    pub(crate) fn device(&self) -> &Arc<Device> {
        &self.pipeline.device
    }

    pub(crate) fn texture(&self, image: GpuImage, sampling: Sampling) -> Result<Binding<GpuImage>> {
        let held = [Held::Image(image.get()), Held::Sampler(sampling)];
        self.bind(Set::Texture, image, &held)
    }

    /// What is held must live as long as the binding is used, as it does if it is in `resource`.
    pub(crate) fn bind<T>(&self, kind: Set, resource: T, held: &[Held]) -> Result<Binding<T>> {
        let (device, layouts) = (self.device(), [self.sets[kind as usize].handle]);
        let sizes: Vec<_> =
            kind.kinds().into_iter().map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        // SAFETY: The pool is made for this one set.
        let binding = unsafe {
            let pool = Owned::<vk::DescriptorPool>::new(device, &info)?;
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool.handle).set_layouts(&layouts);
            Binding { set: device.raw.allocate_descriptor_sets(&info)?[0], kind, _pool: pool, resource }
        };
        self.point(&binding, held);
        Ok(binding)
    }

    /// Points a binding's descriptors, in order, at something else.
    pub(crate) fn point<T>(&self, binding: &Binding<T>, held: &[Held]) {
        for ((place, kind), held) in (0..).zip(binding.kind.kinds()).zip(held) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(binding.set)
                .dst_binding(place)
                .descriptor_type(kind);
            let image =
                vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL);
            let (buffers, images);
            let write = match *held {
                Held::Buffer(buffer) => {
                    buffers = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                    write.buffer_info(&buffers)
                }
                Held::Image(it) => {
                    images = [image.image_view(it.view)];
                    write.image_info(&images)
                }
                Held::Sampler(it) => {
                    images = [image.sampler(self.samplers[it.place()].handle)];
                    write.image_info(&images)
                }
            };
            // SAFETY: By the lifetime rule no unfinished frame uses the set; by the recording rule each is of its kind.
            unsafe { self.device().raw.update_descriptor_sets(&[write], &[]) };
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
    let wrapped = |[across, down]: [Wrap; 2]| {
        vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::LINEAR)
            .max_lod(vk::LOD_CLAMP_NONE)
            .address_mode_u(WRAPS[across as usize])
            .address_mode_v(WRAPS[down as usize])
    };
    let clamped = wrapped([Wrap::Clamp; 2]);
    let info = match (sampling, device.max_anisotropy) {
        (Sampling::Clamped, _) => clamped,
        (Sampling::Laid(wrap, true), _) => wrapped(wrap).mag_filter(vk::Filter::NEAREST),
        (Sampling::Laid(wrap, false), None) => wrapped(wrap),
        (Sampling::Laid(wrap, false), Some(most)) => {
            wrapped(wrap).anisotropy_enable(true).max_anisotropy(most.min(ANISOTROPY))
        }
        (Sampling::Shadow, _) => (clamped.mipmap_mode(vk::SamplerMipmapMode::NEAREST).max_lod(0.0))
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL),
    };
    // SAFETY: Anisotropy is asked for only where it is enabled, and within its limit.
    unsafe { Owned::new(device, &info) }
}
