//! What can go wrong, and what to do about it.

use std::time::{Duration, Instant};

use ash::vk;
use wirework_assets::MeshError;

const INSTALL_DRIVER: &str = if cfg!(windows) {
    "Install or update your graphics card's driver, from the website of its maker: AMD, Intel or NVIDIA."
} else if cfg!(target_os = "macos") {
    "Install the Vulkan SDK, whose MoltenVK draws through Metal."
} else {
    "Install or update your graphics card's driver. On Debian or Ubuntu, \
    `sudo apt install libvulkan1 mesa-vulkan-drivers` covers AMD and Intel, and also draws with no GPU at all."
};

/// The result of anything the renderer does.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the renderer could not start or draw.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The Vulkan library is not on this machine.
    #[error("Vulkan is not installed ({0}).\n{INSTALL_DRIVER}")]
    NoLoader(String),
    /// The Vulkan library found no driver.
    #[error("no Vulkan driver was found.\n{INSTALL_DRIVER}")]
    NoDriver,
    /// Each device lacks something, which the text lists.
    #[error("no Vulkan device can draw Wirework: {0}.\n{INSTALL_DRIVER}")]
    NoSuitableDevice(String),
    /// Validation was asked for and cannot be had.
    #[error(
        "Vulkan validation was asked for, but its layer is not installed.\nInstall the Vulkan SDK, or on \
         Debian or Ubuntu run `sudo apt install vulkan-validationlayers`; or unset WIREWORK_VALIDATE."
    )]
    NoValidationLayer,
    /// The window cannot be drawn to.
    #[error("cannot draw to this window: {0}")]
    Window(String),
    /// A picture or texture is empty, or larger than the device allows.
    #[error("cannot make an image of {}x{} pixels: each side must be from 1 to {limit}", size[0], size[1])]
    Size {
        /// The width and height that were asked for.
        size: [u32; 2],
        /// The longest side that the device allows.
        limit: u32,
    },
    /// A mesh is malformed.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// A model is malformed.
    #[error("cannot draw a model: {0}")]
    Model(String),
    /// The frame, or a call that prepares for one, holds something that cannot be drawn.
    #[error("cannot draw: {0}")]
    Invalid(&'static str),
    /// Device memory could not be had.
    #[error("cannot get graphics memory: {0}")]
    Memory(String),
    /// The device stopped. This renderer can draw no more, but a new one may.
    #[error("the graphics device was lost, as happens when its driver is reset or updated")]
    DeviceLost,
    /// The driver refused a call.
    #[error("the Vulkan driver failed: {0}")]
    Driver(String),
}

impl Error {
    /// Whether a new renderer may get past it: the device was lost, and not just after the `last` time, which this then is.
    pub fn is_worth_another_try(&self, last: &mut Option<Instant>) -> bool {
        matches!(self, Error::DeviceLost)
            && last.replace(Instant::now()).is_none_or(|last| last.elapsed() > Duration::from_secs(10))
    }
}

impl From<vk::Result> for Error {
    fn from(code: vk::Result) -> Self {
        if code == vk::Result::ERROR_DEVICE_LOST {
            Self::DeviceLost
        } else {
            Self::Driver(format!("{code} ({code:?})"))
        }
    }
}

impl From<gpu_allocator::AllocationError> for Error {
    fn from(error: gpu_allocator::AllocationError) -> Self {
        Self::Memory(error.to_string())
    }
}
