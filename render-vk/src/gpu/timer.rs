//! Timestamps between the passes of one frame.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::Device;
use super::owned::Owned;
use crate::Result;

/// More than a frame has passes.
pub(super) const STAMPS: u32 = 24;

pub(super) struct Timer {
    pub(super) pool: Owned<vk::QueryPool>,
    /// The pass that ends at each stamp but the first, of the frame that was last submitted with it.
    pub(super) passes: Vec<&'static str>,
}

impl Timer {
    pub(super) fn new(device: &Arc<Device>) -> Result<Timer> {
        let info =
            vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(STAMPS);
        // SAFETY: Any device can make a pool of timestamps.
        Ok(Timer { pool: unsafe { Owned::new(device, &info) }?, passes: Vec::new() })
    }

    /// The time of each pass, if any were stamped. Their frame must have finished.
    pub(super) fn take(&mut self) -> Result<Option<Vec<(&'static str, Duration)>>> {
        let (passes, device) = (std::mem::take(&mut self.passes), &self.pool.device);
        let Some((nanoseconds, bits)) = device.clock.filter(|_| !passes.is_empty()) else { return Ok(None) };
        let mut stamps = vec![0_u64; passes.len() + 1];
        // SAFETY: The finished frame wrote one stamp for each pass, and one before them.
        unsafe {
            device.raw.get_query_pool_results(self.pool.handle, 0, &mut stamps, vk::QueryResultFlags::TYPE_64)
        }?;
        let lapse = |&[from, to]: &[u64; 2]| {
            let ticks = to.wrapping_sub(from) & (u64::MAX >> (u64::BITS - bits));
            Duration::from_nanos((ticks as f64 * f64::from(nanoseconds)) as u64)
        };
        Ok(Some(passes.into_iter().zip(stamps.array_windows().map(lapse)).collect()))
    }
}
