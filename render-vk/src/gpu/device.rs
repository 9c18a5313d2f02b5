//! Picks the best device, and opens it.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::{Surface, Vulkan};
use crate::{Error, Quality, Result};

/// For the scene and its shadows. Vulkan requires all that is asked of the other formats in use.
pub(crate) const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// The size of the blocks that memory is taken in, so that a small game takes little.
const BLOCK_BYTES: u64 = 32 << 20;

/// An open device, with one queue that draws and presents.
pub(crate) struct Device {
    pub(super) raw: ash::Device,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) queue: vk::Queue,
    pub(super) queue_family: u32,
    /// `None` where anisotropic filtering is missing, or too slow to use.
    pub(super) max_anisotropy: Option<f32>,
    /// The nanoseconds in a tick of its timestamps, and how many bits those have, if the queue has any.
    pub(super) clock: Option<(f32, u32)>,
    pub(crate) name: String,
    pub(crate) is_software: bool,
    is_integrated: bool,
    max_image_side: u32,
    allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(crate) vulkan: Arc<Vulkan>,
}

struct Candidate {
    physical: vk::PhysicalDevice,
    properties: vk::PhysicalDeviceProperties,
    name: String,
    queue_family: u32,
    stamp_bits: u32,
}

impl Device {
    pub(crate) fn new(vulkan: Arc<Vulkan>, surface: Option<&Surface>) -> Result<Arc<Self>> {
        let instance = &vulkan.instance;
        let Candidate { physical, properties, name, queue_family, stamp_bits } = choose(instance, surface)?;
        let is_software = properties.device_type == vk::PhysicalDeviceType::CPU;
        // SAFETY: The device is one of this instance's.
        let offered = unsafe { instance.get_physical_device_features(physical) };
        let anisotropy = offered.sampler_anisotropy == vk::TRUE && !is_software;

        let features = vk::PhysicalDeviceFeatures::default().sampler_anisotropy(anisotropy);
        let mut features_1_3 =
            vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let extensions = surface.map(|_| khr::swapchain::NAME.as_ptr());
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(extensions.as_slice())
            .enabled_features(&features)
            .push_next(&mut features_1_3);
        // SAFETY: `examine` found the queue family and the extension; Vulkan 1.3 requires the features.
        let raw = unsafe { instance.create_device(physical, &info, None) }?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: raw.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(BLOCK_BYTES, BLOCK_BYTES),
        })?;
        let limits = properties.limits;
        Ok(Arc::new(Self {
            // SAFETY: The device was made with this queue.
            queue: unsafe { raw.get_device_queue(queue_family, 0) },
            max_anisotropy: anisotropy.then_some(limits.max_sampler_anisotropy),
            clock: (stamp_bits > 0).then_some((limits.timestamp_period, stamp_bits)),
            max_image_side: (limits.max_image_dimension2_d)
                .min(limits.max_framebuffer_width)
                .min(limits.max_framebuffer_height),
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            raw,
            physical,
            queue_family,
            name,
            is_software,
            is_integrated: properties.device_type == vk::PhysicalDeviceType::INTEGRATED_GPU,
            vulkan,
        }))
    }

    pub(crate) fn suited_quality(&self) -> Quality {
        match (self.is_software, self.is_integrated) {
            (true, _) => Quality::Low,
            (_, true) => Quality::Medium,
            _ => Quality::High,
        }
    }

    /// Refuses a size that no image can have.
    pub(crate) fn check_size(&self, size: [u32; 2]) -> Result<()> {
        let fits = size.iter().all(|side| (1..=self.max_image_side).contains(side));
        if fits { Ok(()) } else { Err(Error::Size { size, limit: self.max_image_side }) }
    }

    pub(crate) fn wait_idle(&self) -> Result<()> {
        // SAFETY: The queue is used only through the renderer's `&mut self`, so not at the same time.
        Ok(unsafe { self.raw.device_wait_idle() }?)
    }

    pub(crate) fn allocated_bytes(&self) -> u64 {
        self.allocator().generate_report().total_allocated_bytes
    }

    pub(super) fn allocator(&self) -> MutexGuard<'_, Allocator> {
        self.allocator.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: Every object holds an `Arc` of its device, so none is left. The allocator frees
        // its blocks through the device, so it goes first, and is not used again.
        unsafe {
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}

fn choose(instance: &ash::Instance, surface: Option<&Surface>) -> Result<Candidate> {
    // SAFETY: A query on a live instance.
    let devices = match unsafe { instance.enumerate_physical_devices() } {
        // What the loader says when no installed driver has its hardware.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        devices => devices?,
    };
    let mut refusals = Vec::new();
    let candidates = devices.into_iter().filter_map(|physical| {
        examine(instance, physical, surface).map_err(|refusal| refusals.push(refusal)).ok()
    });
    let best = candidates.min_by_key(|candidate| match candidate.properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::CPU => 3,
        _ => 2,
    });
    best.ok_or_else(|| {
        if refusals.is_empty() { Error::NoDriver } else { Error::NoSuitableDevice(refusals.join("; ")) }
    })
}

/// Finds the device's queue family, or says what the device lacks.
fn examine(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    surface: Option<&Surface>,
) -> std::result::Result<Candidate, String> {
    // SAFETY: Queries on one of this instance's devices.
    let (properties, families, depth, extensions) = unsafe {
        (
            instance.get_physical_device_properties(physical),
            instance.get_physical_device_queue_family_properties(physical),
            instance.get_physical_device_format_properties(physical, DEPTH_FORMAT),
            instance.enumerate_device_extension_properties(physical).unwrap_or_default(),
        )
    };
    let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
    if properties.api_version < vk::API_VERSION_1_3 {
        return Err(format!("{name} lacks Vulkan 1.3"));
    }
    let depth_needs =
        vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT | vk::FormatFeatureFlags::SAMPLED_IMAGE;
    if !depth.optimal_tiling_features.contains(depth_needs) {
        return Err(format!("{name} lacks 32-bit depth"));
    }
    let has_swapchain = extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(khr::swapchain::NAME));
    let presents = |family: u32, surface: &Surface| {
        // SAFETY: The family is one of the device's, and the surface is of the same instance.
        let support =
            unsafe { surface.api.get_physical_device_surface_support(physical, family, surface.handle) };
        has_swapchain && support == Ok(true)
    };
    let suits = |&family: &u32| {
        families[family as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS)
            && surface.is_none_or(|surface| presents(family, surface))
    };
    match (0..families.len() as u32).find(suits) {
        Some(queue_family) => {
            let stamp_bits = families[queue_family as usize].timestamp_valid_bits;
            Ok(Candidate { physical, properties, name, queue_family, stamp_bits })
        }
        None => Err(format!("{name} cannot draw to this display")),
    }
}
