//! Submits frames, two at a time, and keeps what they use alive until they finish.

use std::any::Any;
use std::sync::Arc;

use ash::vk;

use super::owned::Owned;
use super::swapchain::Acquired;
use super::timer::Timer;
use super::{Commands, Device};
use crate::{Result, Statistics};

/// One is recorded while the other is drawn.
const FRAMES_IN_FLIGHT: usize = 2;

/// One `T` for each frame in flight, indexed by [`Queue::slot`].
pub(crate) struct PerFrame<T>(Vec<T>);

impl<T> PerFrame<T> {
    pub(crate) fn new(mut make: impl FnMut() -> Result<T>) -> Result<Self> {
        (0..FRAMES_IN_FLIGHT).map(|_| make()).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn get(&self, slot: usize) -> &T {
        &self.0[slot]
    }

    pub(crate) fn get_mut(&mut self, slot: usize) -> &mut T {
        &mut self.0[slot]
    }
}

struct Slot {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    finished: Owned<vk::Fence>,
    /// Whether `finished` will be signalled. A submission that fails leaves nothing to wait for.
    submitted: bool,
    image_ready: Owned<vk::Semaphore>,
    timer: Timer,
    retired: Vec<Box<dyn Any>>,
}

impl Slot {
    fn new(device: &Arc<Device>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
        // SAFETY: The family is the device's, and the rest takes no parameters.
        unsafe {
            let pool = Owned::<vk::CommandPool>::new(device, &info)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool.handle).command_buffer_count(1);
            Ok(Self {
                buffer: device.raw.allocate_command_buffers(&info)?[0],
                pool,
                finished: Owned::new(device, &vk::FenceCreateInfo::default())?,
                submitted: false,
                image_ready: Owned::new(device, &vk::SemaphoreCreateInfo::default())?,
                timer: Timer::new(device)?,
                retired: Vec::new(),
            })
        }
    }
}

pub(crate) struct Queue {
    device: Arc<Device>,
    slots: PerFrame<Slot>,
    slot: usize,
    pub(crate) is_timed: bool,
    pub(crate) statistics: Statistics,
    retired: Vec<Box<dyn Any>>,
}

impl Queue {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            slots: PerFrame::new(|| Slot::new(device))?,
            slot: 0,
            is_timed: false,
            statistics: Statistics::default(),
            retired: Vec::new(),
        })
    }

    /// The slot of the frame that will be submitted next.
    pub(crate) fn slot(&self) -> usize {
        self.slot
    }

    /// Drops `resource` once the next frame, and so every earlier one, has finished.
    pub(crate) fn retire(&mut self, resource: impl Any) {
        self.retired.push(Box::new(resource));
    }

    /// Waits for the last frame that used the next slot, whose buffers may then be written.
    pub(crate) fn wait_for_slot(&mut self) -> Result<()> {
        self.wait_for(self.slot)
    }

    /// Waits for every frame.
    pub(crate) fn finish(&mut self) -> Result<()> {
        (0..FRAMES_IN_FLIGHT).try_for_each(|ahead| self.wait_for((self.slot + ahead) % FRAMES_IN_FLIGHT))
    }

    fn wait_for(&mut self, slot: usize) -> Result<()> {
        let slot = self.slots.get_mut(slot);
        if slot.submitted {
            // SAFETY: The fence was submitted, and is not reset until it is signalled.
            unsafe {
                self.device.raw.wait_for_fences(&[slot.finished.handle], true, u64::MAX)?;
                self.device.raw.reset_fences(&[slot.finished.handle])?;
            }
            slot.submitted = false;
            slot.retired.clear();
            self.statistics.passes = slot.timer.take()?.unwrap_or_default();
        }
        Ok(())
    }

    pub(super) fn image_ready(&self) -> vk::Semaphore {
        self.slots.get(self.slot).image_ready.handle
    }

    pub(crate) fn begin(&mut self) -> Result<Commands> {
        self.wait_for_slot()?;
        let slot = self.slots.get(self.slot);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: The slot's last frame has finished.
        unsafe {
            self.device.raw.reset_command_pool(slot.pool.handle, vk::CommandPoolResetFlags::empty())?;
            self.device.raw.begin_command_buffer(slot.buffer, &info)?;
        }
        let stamps = (self.is_timed && self.device.clock.is_some()).then_some(slot.timer.pool.handle);
        let (passes, drawn) = Default::default();
        let commands = Commands { device: self.device.clone(), buffer: slot.buffer, stamps, passes, drawn };
        commands.start_timing();
        Ok(commands)
    }

    /// Submits a frame, which draws into `window`'s image if there is one, and moves to the next slot.
    pub(crate) fn submit(&mut self, commands: Commands, window: Option<&Acquired>) -> Result<()> {
        let at_output = |semaphore| {
            let stage = vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT;
            vk::SemaphoreSubmitInfo::default().semaphore(semaphore).stage_mask(stage)
        };
        let (wait, signal) =
            window.map(|image| (at_output(self.image_ready()), at_output(image.drawn))).unzip();
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(commands.buffer)];
        let info = vk::SubmitInfo2::default()
            .wait_semaphore_infos(wait.as_slice())
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signal.as_slice());
        let slot = self.slots.get_mut(self.slot);
        // SAFETY: `begin` left the fence unsignalled, and acquiring the image will signal `image_ready`.
        unsafe {
            self.device.raw.end_command_buffer(commands.buffer)?;
            self.device.raw.queue_submit2(self.device.queue, &[info], slot.finished.handle)?;
        }
        (slot.submitted, slot.timer.passes) = (true, commands.passes.into_inner());
        [self.statistics.draws, self.statistics.triangles] = commands.drawn.get();
        slot.retired.append(&mut self.retired);
        self.slot = (self.slot + 1) % FRAMES_IN_FLIGHT;
        Ok(())
    }
}
