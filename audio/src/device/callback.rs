//! What a device calls for samples.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};

use cpal::{FromSample, Sample};

use crate::block::BLOCK;
use crate::renderer::Renderer;

#[derive(Default)]
pub(crate) struct Health {
    /// Set whenever the device takes samples.
    pub(super) called: AtomicBool,
    pub(super) failed: AtomicBool,
}

/// A renderer on loan, which goes back when this is dropped.
pub(crate) struct Callback {
    renderer: Option<Box<Renderer>>,
    owner: SyncSender<Box<Renderer>>,
    pub(super) health: Arc<Health>,
    channels: usize,
}

impl Callback {
    pub(super) fn lend(renderer: Box<Renderer>) -> (Self, Arc<Health>, Receiver<Box<Renderer>>) {
        let ((owner, returned), health) = (mpsc::sync_channel(1), Arc::<Health>::default());
        (Self { renderer: Some(renderer), owner, health: health.clone(), channels: 2 }, health, returned)
    }

    /// Gets ready for a device, before that first calls.
    pub(super) fn suit(&mut self, sample_rate: u32, channels: u16) {
        self.channels = channels.max(1).into();
        if let Some(renderer) = &mut self.renderer {
            renderer.restart(sample_rate);
        }
    }

    /// Fills a device's buffer. One channel gets both sides; of more than two, the front pair is used.
    pub(super) fn fill<T: Sample + FromSample<f32>>(&mut self, buffer: &mut [T]) {
        self.health.called.store(true, Ordering::Relaxed);
        buffer.fill(T::EQUILIBRIUM);
        let Some(renderer) = &mut self.renderer else { return };
        let mut stereo = [[0.0; 2]; BLOCK];
        for block in buffer.chunks_mut(BLOCK * self.channels) {
            let stereo = &mut stereo[..block.len() / self.channels];
            renderer.render(stereo);
            for (frame, &[left, right]) in block.chunks_mut(self.channels).zip(&*stereo) {
                match frame.first_chunk_mut() {
                    Some(front) => *front = [left, right].map(T::from_sample),
                    None => frame[0] = T::from_sample((left + right) / 2.0),
                }
            }
        }
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if let Some(renderer) = self.renderer.take() {
            let _ = self.owner.try_send(renderer);
        }
    }
}
