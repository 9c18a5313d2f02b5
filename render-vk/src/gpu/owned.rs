//! Vulkan handles and memory that are freed when dropped.

use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Device;
use crate::Result;

pub(super) trait Handle: Copy {
    type Info<'a>;

    /// # Safety
    /// `info` must be valid for the device.
    unsafe fn create(device: &ash::Device, info: &Self::Info<'_>) -> ash::prelude::VkResult<Self>;

    /// # Safety
    /// The handle must be the device's, and no longer in use.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! handles {
    ($($handle:ident, $info:ident, $create:path, $destroy:ident;)*) => {$(
        impl Handle for vk::$handle {
            type Info<'a> = vk::$info<'a>;

            unsafe fn create(device: &ash::Device, info: &Self::Info<'_>) -> ash::prelude::VkResult<Self> {
                // SAFETY: The caller's promise.
                unsafe { $create(device, info, None) }
            }

            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: The caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

handles! {
    Buffer, BufferCreateInfo, ash::Device::create_buffer, destroy_buffer;
    CommandPool, CommandPoolCreateInfo, ash::Device::create_command_pool, destroy_command_pool;
    DescriptorPool, DescriptorPoolCreateInfo, ash::Device::create_descriptor_pool, destroy_descriptor_pool;
    DescriptorSetLayout, DescriptorSetLayoutCreateInfo, ash::Device::create_descriptor_set_layout,
        destroy_descriptor_set_layout;
    Fence, FenceCreateInfo, ash::Device::create_fence, destroy_fence;
    Image, ImageCreateInfo, ash::Device::create_image, destroy_image;
    ImageView, ImageViewCreateInfo, ash::Device::create_image_view, destroy_image_view;
    Pipeline, GraphicsPipelineCreateInfo, create_pipeline, destroy_pipeline;
    PipelineLayout, PipelineLayoutCreateInfo, ash::Device::create_pipeline_layout, destroy_pipeline_layout;
    QueryPool, QueryPoolCreateInfo, ash::Device::create_query_pool, destroy_query_pool;
    Sampler, SamplerCreateInfo, ash::Device::create_sampler, destroy_sampler;
    Semaphore, SemaphoreCreateInfo, ash::Device::create_semaphore, destroy_semaphore;
    ShaderModule, ShaderModuleCreateInfo, ash::Device::create_shader_module, destroy_shader_module;
}

/// Gives pipelines, which Vulkan makes in batches, the signature of the other handles.
unsafe fn create_pipeline(
    device: &ash::Device,
    info: &vk::GraphicsPipelineCreateInfo<'_>,
    callbacks: Option<&vk::AllocationCallbacks<'_>>,
) -> ash::prelude::VkResult<vk::Pipeline> {
    // SAFETY: The promise made to `Handle::create`.
    let made = unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[*info], callbacks) };
    made.map(|pipelines| pipelines[0]).map_err(|(_, code)| code)
}

pub(super) struct Owned<T: Handle> {
    pub(super) handle: T,
    pub(super) device: Arc<Device>,
}

impl<T: Handle> Owned<T> {
    /// # Safety
    /// `info` must be valid for the device.
    pub(super) unsafe fn new(device: &Arc<Device>, info: &T::Info<'_>) -> Result<Self> {
        // SAFETY: The caller's promise.
        Ok(Self { handle: unsafe { T::create(&device.raw, info) }?, device: device.clone() })
    }
}

impl<T: Handle> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: This device made it, and the lifetime rule says that it is not in use.
        unsafe { self.handle.destroy(&self.device.raw) };
    }
}

pub(super) struct Memory {
    pub(super) allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    /// `linear` is true for buffers, and false for images.
    pub(super) fn new(
        device: &Arc<Device>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let desc =
            AllocationCreateDesc { name: "wirework", requirements, location, linear, allocation_scheme };
        Ok(Self { allocation: device.allocator().allocate(&desc)?, device: device.clone() })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let freed = self.device.allocator().free(std::mem::take(&mut self.allocation));
        debug_assert!(freed.is_ok(), "{freed:?}");
    }
}
