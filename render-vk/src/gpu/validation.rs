//! Collects what the validation layer says.

use std::ffi::c_void;
use std::sync::{Arc, Mutex, PoisonError};

use ash::vk;

/// A fault is usually repeated every frame, so only the first messages are kept.
const MAX_MESSAGES: usize = 100;

type Messages = Mutex<Vec<String>>;

/// The validation layer's warnings and errors. A clone outlives the renderer, and so also hears
/// about anything that it leaks.
#[derive(Clone, Debug, Default)]
pub struct Validation(Arc<Messages>);

impl Validation {
    /// Removes and returns the messages so far, of which the first 100 are kept.
    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Describes a messenger that writes here. It must be destroyed before `self` is dropped.
    pub(super) fn messenger(&self) -> vk::DebugUtilsMessengerCreateInfoEXT<'_> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            // The remaining kind is the loader's remarks on what else is installed.
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(record))
            .user_data(Arc::as_ptr(&self.0).cast_mut().cast())
    }
}

unsafe extern "system" fn record(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: The layer's data and strings are valid for the call, and `messages` is the pointer
    // from `messenger`, whose owner outlives the messenger.
    let (id, text, messages) = unsafe {
        ((*data).message_id_name_as_c_str(), (*data).message_as_c_str(), &*messages.cast::<Messages>())
    };
    let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < MAX_MESSAGES {
        let [id, text] = [id, text].map(|part| part.unwrap_or_default().to_string_lossy());
        messages.push(format!("{id}: {text}"));
    }
    vk::FALSE
}

#[cfg(test)]
mod tests {
    use crate::gpu::{Buffer, Device, Queue, Vulkan};

    #[test]
    fn a_planted_hazard_is_reported() {
        let device = Device::new(Vulkan::new(true, None).unwrap(), None).unwrap();
        let validation = device.vulkan.validation.clone().unwrap();
        let source = Buffer::staging(&device, &[7; 64]).unwrap();
        let target = Buffer::readback(&device, 64).unwrap();
        let mut queue = Queue::new(&device).unwrap();
        queue.wait_for_slot().unwrap();
        let commands = queue.begin().unwrap();
        commands.copy_buffer(&source, target.handle());
        assert_eq!(validation.take_messages(), [""; 0]);

        // A second write, with no barrier after the first.
        commands.copy_buffer(&source, target.handle());
        let messages = validation.take_messages();
        assert!(messages.iter().any(|text| text.contains("SYNC-HAZARD-WRITE-AFTER-WRITE")), "{messages:?}");
    }
}
