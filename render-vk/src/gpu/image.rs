//! Images on the device.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::owned::{Memory, Owned};
use super::{DEPTH_FORMAT, Device};
use crate::Result;

#[derive(Clone, Copy)]
pub(crate) struct ImageDesc {
    pub(crate) size: [u32; 2],
    pub(crate) format: vk::Format,
    pub(crate) usage: vk::ImageUsageFlags,
    pub(crate) samples: u32,
    pub(crate) levels: u32,
}

impl ImageDesc {
    /// Something to draw into, and then to read in a shader.
    pub(crate) fn target(size: [u32; 2], format: vk::Format, samples: u32) -> Self {
        let attachment = match format {
            DEPTH_FORMAT => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            _ => vk::ImageUsageFlags::COLOR_ATTACHMENT,
        };
        Self { size, format, usage: attachment | vk::ImageUsageFlags::SAMPLED, samples, levels: 1 }
    }

    /// The same with all its mipmaps.
    pub(crate) fn mipmapped(self) -> Self {
        let usage = self.usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST;
        Self { usage, levels: self.size[0].max(self.size[1]).max(1).ilog2() + 1, ..self }
    }
}

/// What commands need to know of an image, whether it is ours or the swapchain's.
#[derive(Clone, Copy)]
pub(crate) struct ImageRef {
    pub(super) image: vk::Image,
    pub(super) view: vk::ImageView,
    /// Of its largest level alone, to draw into.
    pub(super) top: vk::ImageView,
    pub(super) aspect: vk::ImageAspectFlags,
    pub(crate) size: [u32; 2],
    pub(crate) levels: u32,
}

pub(crate) struct GpuImage {
    reference: ImageRef,
    _views: [Option<Owned<vk::ImageView>>; 2],
    _raw: Owned<vk::Image>,
    _memory: Memory,
}

impl GpuImage {
    pub(crate) fn new(device: &Arc<Device>, desc: ImageDesc) -> Result<Self> {
        device.check_size(desc.size)?;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(vk::Extent3D { width: desc.size[0], height: desc.size[1], depth: 1 })
            .mip_levels(desc.levels)
            .array_layers(1)
            .samples(vk::SampleCountFlags::from_raw(desc.samples))
            .usage(desc.usage);
        // SAFETY: The size was checked. Vulkan requires the formats and sample counts in use, but for
        // depth, which the device was chosen for. The image is bound once, to memory made for it.
        let (raw, memory) = unsafe {
            let raw = Owned::<vk::Image>::new(device, &info)?;
            let requirements = device.raw.get_image_memory_requirements(raw.handle);
            let memory = Memory::new(device, requirements, MemoryLocation::GpuOnly, false)?;
            device.raw.bind_image_memory(
                raw.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            (raw, memory)
        };
        let (whole, mut reference) = view(device, raw.handle, &desc)?;
        let needs_top = desc.levels > 1 && desc.usage.contains(vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let top = needs_top
            .then(|| view(device, raw.handle, &ImageDesc { levels: 1, ..desc }))
            .transpose()?
            .map(|it| it.0);
        reference.top = top.as_ref().unwrap_or(&whole).handle;
        Ok(Self { reference, _views: [Some(whole), top], _raw: raw, _memory: memory })
    }

    pub(crate) fn get(&self) -> ImageRef {
        self.reference
    }
}

/// A view of all of an image. One with only a red channel is read as white, with that as opacity.
pub(super) fn view(
    device: &Arc<Device>,
    image: vk::Image,
    desc: &ImageDesc,
) -> Result<(Owned<vk::ImageView>, ImageRef)> {
    use vk::ComponentSwizzle as Take;
    let aspect =
        if desc.format == DEPTH_FORMAT { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
    let components = match desc.format {
        vk::Format::R8_UNORM => vk::ComponentMapping { r: Take::ONE, g: Take::ONE, b: Take::ONE, a: Take::R },
        _ => vk::ComponentMapping::default(),
    };
    let range =
        vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(desc.levels).layer_count(1);
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(vk::ImageViewType::TYPE_2D)
        .format(desc.format)
        .components(components)
        .subresource_range(range);
    // SAFETY: `desc` describes the image, which has memory.
    let view = unsafe { Owned::<vk::ImageView>::new(device, &info) }?;
    let reference =
        ImageRef { image, view: view.handle, top: view.handle, aspect, size: desc.size, levels: desc.levels };
    Ok((view, reference))
}
