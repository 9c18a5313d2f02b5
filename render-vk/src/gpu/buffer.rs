//! Buffers.

use std::sync::Arc;

use ash::vk::{self, BufferUsageFlags as Usage};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;

use super::Device;
use super::owned::{Memory, Owned};
use crate::Result;

pub(crate) struct Buffer {
    raw: Owned<vk::Buffer>,
    memory: Memory,
    pub(crate) len: usize,
}

impl Buffer {
    /// Memory on the device, to be filled by a copy.
    pub(crate) fn resident(device: &Arc<Device>, len: usize, usage: Usage) -> Result<Self> {
        Self::new(device, len, usage | Usage::TRANSFER_DST, MemoryLocation::GpuOnly)
    }

    /// Memory that the host writes and the device reads.
    pub(crate) fn mapped(device: &Arc<Device>, len: usize, usage: Usage) -> Result<Self> {
        Self::new(device, len, usage, MemoryLocation::CpuToGpu)
    }

    /// The source of a copy.
    pub(crate) fn staging(device: &Arc<Device>, bytes: &[u8]) -> Result<Self> {
        let mut buffer = Self::mapped(device, bytes.len(), Usage::TRANSFER_SRC)?;
        buffer.write(bytes);
        Ok(buffer)
    }

    /// The target of a copy that the host will read.
    pub(crate) fn readback(device: &Arc<Device>, len: usize) -> Result<Self> {
        Self::new(device, len, Usage::TRANSFER_DST, MemoryLocation::GpuToCpu)
    }

    fn new(device: &Arc<Device>, len: usize, usage: Usage, location: MemoryLocation) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(len.max(1) as u64).usage(usage);
        // SAFETY: The size is above zero, and the buffer is bound once, to memory made for it.
        unsafe {
            let raw = Owned::<vk::Buffer>::new(device, &info)?;
            let memory =
                Memory::new(device, device.raw.get_buffer_memory_requirements(raw.handle), location, true)?;
            device.raw.bind_buffer_memory(
                raw.handle,
                memory.allocation.memory(),
                memory.allocation.offset(),
            )?;
            Ok(Self { raw, memory, len })
        }
    }

    pub(crate) fn handle(&self) -> vk::Buffer {
        self.raw.handle
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        self.write_at(0, bytes);
    }

    /// The allocator's mapped memory is coherent, so nothing is flushed.
    pub(crate) fn write_at(&mut self, offset: usize, bytes: &[u8]) {
        let mapped = self.memory.allocation.mapped_slice_mut().expect("only mapped buffers are written");
        mapped[offset..][..bytes.len()].copy_from_slice(bytes);
    }

    pub(crate) fn read(&self) -> &[u8] {
        &self.memory.allocation.mapped_slice().expect("only mapped buffers are read")[..self.len]
    }
}

/// What is written anew each frame, in a buffer that grows to fit.
pub(crate) struct StreamBuffer(Buffer);

impl StreamBuffer {
    pub(crate) fn new(device: &Arc<Device>) -> Result<Self> {
        Self::of(device, 4096)
    }

    fn of(device: &Arc<Device>, len: usize) -> Result<Self> {
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC;
        Buffer::mapped(device, len, usage).map(Self)
    }

    pub(crate) fn fill<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        self.fill_with([bytemuck::cast_slice(items)])
    }

    /// Puts some parts end to end.
    pub(crate) fn fill_with<'a>(
        &mut self,
        parts: impl IntoIterator<Item = &'a [u8], IntoIter: Clone>,
    ) -> Result<()> {
        let (parts, mut offset) = (parts.into_iter(), 0);
        let len: usize = parts.clone().map(<[u8]>::len).sum();
        if len > self.0.len {
            *self = Self::of(&self.0.raw.device, len.next_power_of_two())?;
        }
        for part in parts {
            self.0.write_at(offset, part);
            offset += part.len();
        }
        Ok(())
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        &self.0
    }
}
