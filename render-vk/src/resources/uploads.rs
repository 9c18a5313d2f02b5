//! Copies to the device. Buffers and small images go with the next frame; large pictures go some rows at a time.

use std::collections::VecDeque;
use std::ops::Range;

use ash::vk::{self, AccessFlags2 as Access, Format, PipelineStageFlags2 as Stage};
use wirework_assets::model::SharedPicture;

use super::Texture;
use crate::Result;
use crate::gpu::{Buffer, Commands, GpuImage, ImageDesc, ImageRef, Layouts, Queue, Sampling};

/// How many bytes of pictures go with one frame. Copying them takes the processor about a millisecond.
const BYTES_A_FRAME: usize = 4 << 20;

enum Destination {
    Buffer(vk::Buffer),
    Rows(ImageRef, Range<u32>),
}

#[derive(Default)]
pub(crate) struct Uploads {
    next: Vec<(Buffer, Destination)>,
    /// Each with how many of its rows have gone.
    waiting: VecDeque<(SharedPicture, ImageRef, u32)>,
    /// How many pictures have ever been given, and so the last ticket.
    tickets: u64,
    /// Whether the next frame is to take them all.
    pub(crate) is_hurried: bool,
}

/// All but a mask, which is drawn at its own size, and light, which cannot be shrunk, get mipmaps.
fn blank(layouts: &Layouts, size: [u32; 2], format: Format, sampling: Sampling) -> Result<Texture> {
    let desc =
        ImageDesc { size, format, usage: vk::ImageUsageFlags::SAMPLED, samples: 1, levels: 1 }.mipmapped();
    let levels =
        if matches!(format, Format::R8_UNORM | Format::E5B9G9R9_UFLOAT_PACK32) { 1 } else { desc.levels };
    layouts.texture(GpuImage::new(layouts.device(), ImageDesc { levels, ..desc })?, sampling)
}

impl Uploads {
    /// Runs `store`, and if that fails, copies nothing to the buffers that it made and has dropped.
    pub(crate) fn all_or_none<T>(&mut self, store: impl FnOnce(&mut Uploads) -> Result<T>) -> Result<T> {
        let before = self.next.len();
        store(self).inspect_err(|_| self.next.truncate(before))
    }

    /// A buffer for the caller to keep, and to retire rather than drop.
    pub(crate) fn buffer(
        &mut self,
        layouts: &Layouts,
        bytes: &[u8],
        usage: vk::BufferUsageFlags,
    ) -> Result<Buffer> {
        let buffer = Buffer::resident(layouts.device(), bytes.len(), usage)?;
        self.next.push((Buffer::staging(layouts.device(), bytes)?, Destination::Buffer(buffer.handle())));
        Ok(buffer)
    }

    /// Likewise a texture, which the next frame can use.
    pub(crate) fn texture(
        &mut self,
        layouts: &Layouts,
        size: [u32; 2],
        format: Format,
        bytes: &[u8],
        sampling: Sampling,
    ) -> Result<Texture> {
        let texture = blank(layouts, size, format, sampling)?;
        self.next.push((
            Buffer::staging(layouts.device(), bytes)?,
            Destination::Rows(texture.resource.get(), 0..size[1]),
        ));
        Ok(texture)
    }

    /// Likewise, with a ticket that says when it [has arrived](Uploads::has_arrived). It must be kept until then.
    pub(crate) fn picture(
        &mut self,
        layouts: &Layouts,
        picture: &SharedPicture,
        format: Format,
    ) -> Result<(Texture, u64)> {
        let texture = blank(layouts, picture.size, format, Sampling::Clamped)?;
        self.waiting.push_back((picture.clone(), texture.resource.get(), 0));
        self.tickets += 1;
        Ok((texture, self.tickets))
    }

    /// Whether the next frame can use the picture of a ticket, and all before it. 0 is no picture's.
    pub(crate) fn has_arrived(&self, ticket: u64) -> bool {
        ticket + self.waiting.len() as u64 <= self.tickets
    }

    pub(crate) fn are_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Has the next frame take about this many bytes of the waiting pictures, or all of them.
    pub(crate) fn advance(&mut self, layouts: &Layouts, all: bool) -> Result<()> {
        let mut left = if std::mem::take(&mut self.is_hurried) || all { usize::MAX } else { BYTES_A_FRAME };
        while let Some((picture, image, done)) = self.waiting.front_mut().filter(|_| left > 0) {
            let row = picture.size[0] as usize * 4;
            let rows = *done
                ..picture.size[1]
                    .min((*done as usize).saturating_add(left.div_ceil(row)).min(u32::MAX as usize) as u32);
            let bytes = &picture.pixels[rows.start as usize * row..rows.end as usize * row];
            self.next
                .push((Buffer::staging(layouts.device(), bytes)?, Destination::Rows(*image, rows.clone())));
            (left, *done) = (left.saturating_sub(bytes.len()), rows.end);
            self.waiting.pop_front_if(|(picture, _, done)| *done == picture.size[1]);
        }
        Ok(())
    }

    pub(crate) fn record(&mut self, commands: &Commands, queue: &mut Queue) {
        if self.next.is_empty() {
            return;
        }
        for (source, destination) in &self.next {
            match destination {
                Destination::Buffer(buffer) => commands.copy_buffer(source, *buffer),
                Destination::Rows(image, rows) => commands.fill_rows(source, *image, rows.clone()),
            }
        }
        let reads = Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ | Access::SHADER_READ;
        commands.finish_copies(Stage::VERTEX_INPUT | Stage::VERTEX_SHADER, reads);
        queue.retire(std::mem::take(&mut self.next));
    }
}
