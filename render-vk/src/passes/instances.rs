//! The device's copy of a scene's instances and poses.

use ash::vk::{BufferCopy, BufferUsageFlags as Usage};
use glam::Vec4;

use super::{Preparing, Recording};
use crate::gpu::{Buffer, Held, Layouts, PerFrame, StreamBuffer};
use crate::scene::{BLOCK, InstanceData};
use crate::{Result, Scene};

pub(super) struct Instances {
    kept: Buffer,
    /// The number of the scene that it is a copy of, and how many of that one's changes it has; and what it will have once the
    /// prepared frame has been recorded.
    has: Option<(u64, u64)>,
    will_have: Option<(u64, u64)>,
    changes: PerFrame<StreamBuffer>,
    parts: Vec<BufferCopy>,
    poses: PerFrame<StreamBuffer>,
}

impl Instances {
    pub(super) fn new(layouts: &Layouts) -> Result<Instances> {
        let stream = || PerFrame::new(|| StreamBuffer::new(layouts.device()));
        let kept =
            Buffer::resident(layouts.device(), BLOCK * size_of::<InstanceData>(), Usage::STORAGE_BUFFER)?;
        Ok(Instances {
            kept,
            has: None,
            will_have: None,
            changes: stream()?,
            parts: Vec::new(),
            poses: stream()?,
        })
    }

    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, scene: &Scene) -> Result<()> {
        let (bytes, slot) = (bytemuck::cast_slice::<_, u8>(&scene.data), gpu.queue.slot());
        if bytes.len() > self.kept.len {
            let larger = Buffer::resident(
                gpu.layouts.device(),
                bytes.len().next_power_of_two(),
                Usage::STORAGE_BUFFER,
            )?;
            gpu.queue.retire(std::mem::replace(&mut self.kept, larger));
            self.has = None;
        }
        let since = self.has.filter(|it| it.0 == scene.number).map_or(0, |it| it.1);
        let (block, mut staged) = ((BLOCK * size_of::<InstanceData>()) as u64, 0);
        self.parts.clear();
        for (dst_offset, _) in (0..).step_by(block as usize).zip(&scene.written).filter(|it| *it.1 > since) {
            let size = block.min(bytes.len() as u64 - dst_offset);
            match self.parts.last_mut() {
                Some(last) if last.dst_offset + last.size == dst_offset => last.size += size,
                _ => self.parts.push(BufferCopy { src_offset: staged, dst_offset, size }),
            }
            staged += size;
        }
        self.changes
            .get_mut(slot)
            .fill_with(self.parts.iter().map(|it| &bytes[it.dst_offset as usize..][..it.size as usize]))?;
        self.will_have = Some((scene.number, scene.changes));

        let poses = &scene.poses.all;
        let starts = poses.iter().scan(poses.len(), |next, pose| {
            Some(Vec4::splat(std::mem::replace(next, *next + pose.len()) as f32))
        });
        let starts: Vec<Vec4> = starts.collect();
        self.poses
            .get_mut(slot)
            .fill_with([&starts].into_iter().chain(poses).map(|it| bytemuck::cast_slice(it)))
    }

    /// The instances, and the poses.
    pub(super) fn held(&self, slot: usize) -> [Held; 2] {
        [&self.kept, self.poses.get(slot).buffer()].map(|it| Held::Buffer(it.handle()))
    }

    pub(super) fn record(&mut self, gpu: &Recording<'_>) {
        if !self.parts.is_empty() {
            gpu.commands.patch_buffer(self.changes.get(gpu.slot).buffer(), &self.kept, &self.parts);
        }
        self.has = self.will_have;
    }
}
