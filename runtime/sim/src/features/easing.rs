//! Values that catch up with others over time.

use serde::{Deserialize, Serialize};

/// The share of a gap that is closed in `dt` by something that lags by so many seconds.
pub(crate) fn share_closed(lag: f32, dt: f32) -> f32 {
    if lag > 0.0 { 1.0 - libm::expf(-dt / lag) } else { 1.0 }
}

/// A value that returns to zero as fast as it can without overshooting.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Spring {
    pub value: f32,
    pub speed: f32,
}

impl Spring {
    /// `rate` is in rad/s.
    pub(crate) fn settle(&mut self, rate: f32, dt: f32) {
        /// Under this it is at rest, so that what follows it stops changing.
        const NOTHING: f32 = 1e-6;
        let (left, drift) = (libm::expf(-rate * dt), (self.speed + rate * self.value) * dt);
        *self = Spring { value: (self.value + drift) * left, speed: (self.speed - rate * drift) * left };
        if self.value.abs() + self.speed.abs() < NOTHING {
            *self = Spring::default();
        }
    }
}
