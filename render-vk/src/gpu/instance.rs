//! Loads Vulkan, and connects it to a window.

use std::ffi::CStr;
use std::sync::Arc;

use ash::{ext, khr, vk};
use raw_window_handle::{HandleError, HasDisplayHandle, HasWindowHandle};

use super::Validation;
use crate::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Anything that has a window's handles.
pub(crate) trait Window: HasDisplayHandle + HasWindowHandle {}
impl<T: HasDisplayHandle + HasWindowHandle> Window for T {}

/// The Vulkan library and an instance of it.
pub(crate) struct Vulkan {
    pub(super) instance: ash::Instance,
    pub(crate) validation: Option<Validation>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    entry: ash::Entry,
}

impl Vulkan {
    pub(crate) fn new(validate: bool, window: Option<&dyn Window>) -> Result<Arc<Self>> {
        // SAFETY: The system's Vulkan library is trusted, and `entry` outlives all that is made from it.
        let entry = unsafe { ash::Entry::load() }.map_err(|cause| Error::NoLoader(cause.to_string()))?;
        let validation = validate.then(Validation::default);
        let instance = create_instance(&entry, validation.as_ref(), window)?;
        let mut vulkan = Self { instance, validation, messenger: None, entry };
        if let Some(validation) = &vulkan.validation {
            let debug = ext::debug_utils::Instance::new(&vulkan.entry, &vulkan.instance);
            // SAFETY: The extension is enabled, and `drop` destroys the messenger before `validation`.
            let messenger = unsafe { debug.create_debug_utils_messenger(&validation.messenger(), None) }?;
            vulkan.messenger = Some(messenger);
        }
        Ok(Arc::new(vulkan))
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: Devices and surfaces hold an `Arc` of this, so they are gone.
        unsafe {
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
    }
}

fn create_instance(
    entry: &ash::Entry,
    validation: Option<&Validation>,
    window: Option<&dyn Window>,
) -> Result<ash::Instance> {
    let mut extensions = Vec::new();
    if let Some(window) = window {
        let display = window.display_handle().map_err(window_error)?;
        extensions.extend(ash_window::enumerate_required_extensions(display.as_raw())?);
    }
    let application =
        vk::ApplicationInfo::default().engine_name(c"Wirework").api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);

    let layers = [VALIDATION_LAYER.as_ptr()];

    let mut features = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let mut messenger = validation.map(Validation::messenger);
    if let Some(messenger) = &mut messenger {
        info = info.enabled_layer_names(&layers).push_next(messenger).push_next(&mut features);
        extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
    }
    // SAFETY: Everything that `info` points to outlives the call, and the caller keeps `validation`.
    unsafe { entry.create_instance(&info.enabled_extension_names(&extensions), None) }.map_err(|code| {
        match code {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDriver,
            // A window's extensions come from the driver, so they go missing with it.
            vk::Result::ERROR_EXTENSION_NOT_PRESENT if window.is_some() => Error::NoDriver,
            vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
            code => code.into(),
        }
    })
}

fn window_error(cause: HandleError) -> Error {
    Error::Window(cause.to_string())
}

/// A window, as Vulkan sees it.
pub(crate) struct Surface {
    pub(super) handle: vk::SurfaceKHR,
    pub(super) api: khr::surface::Instance,
    _vulkan: Arc<Vulkan>,
    _window: Box<dyn Window>,
}

impl Surface {
    /// `vulkan` must have been made for this window.
    pub(crate) fn new(vulkan: &Arc<Vulkan>, window: Box<dyn Window>) -> Result<Self> {
        let display = window.display_handle().map_err(window_error)?.as_raw();
        let handle = window.window_handle().map_err(window_error)?.as_raw();
        // SAFETY: The surface owns the window and shares the instance, so both outlive it.
        let handle =
            unsafe { ash_window::create_surface(&vulkan.entry, &vulkan.instance, display, handle, None) }?;
        let api = khr::surface::Instance::new(&vulkan.entry, &vulkan.instance);
        Ok(Self { handle, api, _vulkan: vulkan.clone(), _window: window })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: The swapchain owns the surface, and destroys itself first.
        unsafe { self.api.destroy_surface(self.handle, None) };
    }
}
