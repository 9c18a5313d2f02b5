//! What drawing has cost.

use std::time::Duration;

/// What the renderer holds, and what its last frames asked of the device.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The device's time for each pass of the latest frame that it is known to have finished. It is empty unless passes
    /// are [timed](crate::Renderer::time_passes), and on a device that has no clock.
    pub passes: Vec<(&'static str, Duration)>,
    /// The processor's time to prepare and record the last frame, without any wait for the device or the display.
    pub recording: Duration,
    /// The last frame's draw calls, in all its passes.
    pub draws: u64,
    /// Their triangles.
    pub triangles: u64,
    /// The bytes of all buffers and images.
    pub bytes: u64,
}
