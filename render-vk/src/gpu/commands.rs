//! Records a frame's commands.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;

use ash::vk::{self, AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
use bytemuck::Pod;

use super::descriptors::STAGES;
use super::timer::STAMPS;
use super::{Binding, Buffer, Device, ImageRef, Layouts, Pipeline};
use crate::frame::Pixels;

/// What an image is being used for, from which its barriers follow.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    ColorTarget,
    DepthTarget,
    Sampled,
    CopySource,
    CopyTarget,
    Present,
}

impl Use {
    fn scope(self) -> (Stage, Access, Layout) {
        match self {
            Self::ColorTarget => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            Self::DepthTarget => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
                Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Sampled => (
                Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
                Access::SHADER_READ,
                Layout::SHADER_READ_ONLY_OPTIMAL,
            ),
            Self::CopySource => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyTarget => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            // The stage at which the swapchain's semaphores are waited for and signalled.
            Self::Present => (Stage::COLOR_ATTACHMENT_OUTPUT, Access::NONE, Layout::PRESENT_SRC_KHR),
        }
    }
}

/// What a pass finds in its colour target.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Start {
    Black,
    /// Anything: it is wholly drawn over.
    Unknown,
    /// What it held.
    Kept,
}

/// A command buffer that is being recorded.
pub(crate) struct Commands {
    pub(super) device: Arc<Device>,
    pub(super) buffer: vk::CommandBuffer,
    /// Where its timestamps go, if it is timed, and the passes that have ended.
    pub(super) stamps: Option<vk::QueryPool>,
    pub(super) passes: RefCell<Vec<&'static str>>,
    /// Its draw calls, and their triangles.
    pub(super) drawn: Cell<[u64; 2]>,
}

/// Calls one of the device's recording functions.
macro_rules! record {
    ($commands:ident . $function:ident ( $($argument:expr),* )) => {
        // SAFETY: The buffer is recording, and the lifetime and recording rules cover the arguments.
        unsafe { $commands.device.raw.$function($commands.buffer, $($argument),*) }
    };
}

/// Measuring.
impl Commands {
    pub(super) fn start_timing(&self) {
        if let Some(pool) = self.stamps {
            record!(self.cmd_reset_query_pool(pool, 0, STAMPS));
            record!(self.cmd_write_timestamp2(Stage::ALL_COMMANDS, pool, 0));
        }
    }

    /// Names all that has been recorded since the last such call, for timing. It goes outside any pass.
    pub(crate) fn end_part(&self, name: &'static str) {
        let mut passes = self.passes.borrow_mut();
        if let Some(pool) = self.stamps.filter(|_| passes.len() + 1 < STAMPS as usize) {
            passes.push(name);
            record!(self.cmd_write_timestamp2(Stage::ALL_COMMANDS, pool, passes.len() as u32));
        }
    }

    fn count(&self, triangles: u64) {
        self.drawn.update(|[draws, before]| [draws + 1, before + triangles]);
    }
}

/// Barriers and copies.
impl Commands {
    /// Waits for one use of an image before the next, and keeps its contents.
    pub(crate) fn transition(&self, image: ImageRef, from: Use, to: Use) {
        self.image_barrier(image, 0..image.levels, from.scope(), to);
    }

    /// Waits for an earlier frame's use of an image, and throws its contents away.
    pub(crate) fn discard(&self, image: ImageRef, from: Use, to: Use) {
        let (stage, access, _) = from.scope();
        self.image_barrier(image, 0..image.levels, (stage, access, Layout::UNDEFINED), to);
    }

    fn image_barrier(&self, image: ImageRef, levels: Range<u32>, from: (Stage, Access, Layout), to: Use) {
        let to = to.scope();
        let range = vk::ImageSubresourceRange::default().aspect_mask(image.aspect).layer_count(1);
        let barrier = vk::ImageMemoryBarrier2::default()
            .image(image.image)
            .subresource_range(range.base_mip_level(levels.start).level_count(levels.len() as u32))
            .src_stage_mask(from.0)
            .src_access_mask(from.1)
            .old_layout(from.2)
            .dst_stage_mask(to.0)
            .dst_access_mask(to.1)
            .new_layout(to.2);
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().image_memory_barriers(&[barrier])));
    }

    /// Makes every copy so far visible to a later stage.
    pub(crate) fn finish_copies(&self, stage: Stage, access: Access) {
        self.memory_barrier(Stage::ALL_TRANSFER, (stage, access));
    }

    fn memory_barrier(&self, from: Stage, (stage, access): (Stage, Access)) {
        let barrier = vk::MemoryBarrier2::default()
            .src_stage_mask(from)
            .src_access_mask(Access::TRANSFER_WRITE)
            .dst_stage_mask(stage)
            .dst_access_mask(access);
        record!(self.cmd_pipeline_barrier2(&vk::DependencyInfo::default().memory_barriers(&[barrier])));
    }

    pub(crate) fn copy_buffer(&self, source: &Buffer, target: vk::Buffer) {
        record!(self.cmd_copy_buffer(
            source.handle(),
            target,
            &[vk::BufferCopy::default().size(source.len as u64)]
        ));
    }

    /// Changes parts of a buffer that vertex stages read, before and after.
    pub(crate) fn patch_buffer(&self, source: &Buffer, target: &Buffer, parts: &[vk::BufferCopy]) {
        self.memory_barrier(
            Stage::ALL_TRANSFER | Stage::VERTEX_SHADER,
            (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE),
        );
        record!(self.cmd_copy_buffer(source.handle(), target.handle(), parts));
        self.finish_copies(Stage::VERTEX_SHADER, Access::SHADER_READ);
    }

    /// Fills some rows of a new image, which are given from the top. After the last it is ready to sample.
    pub(crate) fn fill_rows(&self, source: &Buffer, image: ImageRef, rows: Range<u32>) {
        match rows.start {
            0 => self.discard(image, Use::CopyTarget, Use::CopyTarget),
            _ => self.transition(image, Use::CopyTarget, Use::CopyTarget),
        }
        let mut part = whole(image);
        (part.image_offset.y, part.image_extent.height) = (rows.start as i32, rows.len() as u32);
        record!(self.cmd_copy_buffer_to_image(
            source.handle(),
            image.image,
            Layout::TRANSFER_DST_OPTIMAL,
            &[part]
        ));
        if rows.end == image.size[1] {
            self.make_mipmaps(image);
        }
    }

    /// Shrinks an image that is a [`Use::CopyTarget`] into each of its smaller levels, and leaves it ready to sample.
    pub(crate) fn make_mipmaps(&self, image: ImageRef) {
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        let corners = |level: u32| {
            let [x, y] = image.size.map(|side| (side >> level).max(1) as i32);
            [vk::Offset3D::default(), vk::Offset3D { x, y, z: 1 }]
        };
        self.image_barrier(image, 0..1, Use::CopyTarget.scope(), Use::CopySource);
        for level in 1..image.levels {
            let blit = vk::ImageBlit {
                src_subresource: color_level(level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: color_level(level),
                dst_offsets: corners(level),
            };
            record!(self.cmd_blit_image(image.image, from, image.image, to, &[blit], vk::Filter::LINEAR));
            self.image_barrier(image, level..level + 1, Use::CopyTarget.scope(), Use::CopySource);
        }
        self.transition(image, Use::CopySource, Use::Sampled);
    }

    /// Copies an image that is a [`Use::CopySource`] to where the host can read it.
    pub(crate) fn read_back(&self, image: ImageRef, target: &Buffer) {
        let layout = Layout::TRANSFER_SRC_OPTIMAL;
        record!(self.cmd_copy_image_to_buffer(image.image, layout, target.handle(), &[whole(image)]));
        self.finish_copies(Stage::HOST, Access::HOST_READ);
    }
}

/// Drawing.
impl Commands {
    /// Runs `draw` on targets of one size. Depth starts at 0.
    pub(crate) fn pass(
        &self,
        color: Option<(ImageRef, Start)>,
        depth: Option<ImageRef>,
        draw: impl FnOnce(),
    ) {
        let attachment = |image: ImageRef, role: Use, start: Start, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.top)
                .image_layout(role.scope().2)
                .load_op(match start {
                    Start::Black => vk::AttachmentLoadOp::CLEAR,
                    Start::Unknown => vk::AttachmentLoadOp::DONT_CARE,
                    Start::Kept => vk::AttachmentLoadOp::LOAD,
                })
                .store_op(vk::AttachmentStoreOp::STORE)
                .clear_value(value)
        };
        let area = Pixels::all(color.map(|it| it.0).or(depth).expect("a pass has a target").size);
        let black = vk::ClearValue { color: vk::ClearColorValue { float32: [0.0, 0.0, 0.0, 1.0] } };
        let color = color.map(|(image, start)| attachment(image, Use::ColorTarget, start, black));
        let depth =
            depth.map(|image| attachment(image, Use::DepthTarget, Start::Black, vk::ClearValue::default()));
        let info = vk::RenderingInfo::default()
            .render_area(rect(area))
            .layer_count(1)
            .color_attachments(color.as_slice());
        record!(self.cmd_begin_rendering(&depth.as_ref().map_or(info, |depth| info.depth_attachment(depth))));
        self.viewport(area);
        self.mirror(false);
        draw();
        record!(self.cmd_end_rendering());
    }

    /// Maps clip space to `area`, and draws nothing outside it.
    pub(crate) fn viewport(&self, area: Pixels) {
        let ([x, y], [width, height]) = (area.origin.map(|n| n as f32), area.size.map(|n| n as f32));
        record!(
            self.cmd_set_viewport(0, &[vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }])
        );
        self.scissor(area);
    }

    pub(crate) fn scissor(&self, area: Pixels) {
        record!(self.cmd_set_scissor(0, &[rect(area)]));
    }

    /// Says whether what follows is mirrored, and so winds the other way.
    pub(crate) fn mirror(&self, mirrored: bool) {
        let front = if mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        record!(self.cmd_set_front_face(front));
    }

    pub(crate) fn pipeline(&self, pipeline: &Pipeline) {
        record!(self.cmd_bind_pipeline(vk::PipelineBindPoint::GRAPHICS, pipeline.raw.handle));
    }

    pub(crate) fn bind<T>(&self, layouts: &Layouts, set: u32, binding: &Binding<T>) {
        let (point, layout) = (vk::PipelineBindPoint::GRAPHICS, layouts.pipeline.handle);
        record!(self.cmd_bind_descriptor_sets(point, layout, set, &[binding.set], &[]));
    }

    /// The same for a pipeline of surfaces.
    pub(crate) fn bind_surface<T>(&self, layouts: &Layouts, set: u32, binding: &Binding<T>) {
        let (point, layout) = (vk::PipelineBindPoint::GRAPHICS, layouts.surface_pipeline.handle);
        record!(self.cmd_bind_descriptor_sets(point, layout, set, &[binding.set], &[]));
    }

    /// Says, for a pipeline of surfaces, whether the backs of what follows are drawn too.
    pub(crate) fn draw_backs(&self, draws: bool) {
        record!(self.cmd_set_cull_mode(if draws {
            vk::CullModeFlags::NONE
        } else {
            vk::CullModeFlags::BACK
        }));
    }

    pub(crate) fn constants(&self, layouts: &Layouts, value: &impl Pod) {
        record!(self.cmd_push_constants(layouts.pipeline.handle, STAGES, 0, bytemuck::bytes_of(value)));
    }

    pub(crate) fn vertices(&self, stream: u32, buffer: &Buffer) {
        record!(self.cmd_bind_vertex_buffers(stream, &[buffer.handle()], &[0]));
    }

    pub(crate) fn indices(&self, buffer: &Buffer) {
        record!(self.cmd_bind_index_buffer(buffer.handle(), 0, vk::IndexType::UINT32));
    }

    pub(crate) fn draw(&self, indices: Range<u32>, instances: Range<u32>) {
        self.count((indices.len() / 3 * instances.len()) as u64);
        record!(self.cmd_draw_indexed(
            indices.len() as u32,
            instances.len() as u32,
            indices.start,
            0,
            instances.start
        ));
    }

    /// Draws six vertices for each quad of some instances, from which a shader makes two triangles.
    pub(crate) fn quads(&self, each: u32, instances: Range<u32>) {
        self.count(u64::from(2 * each) * instances.len() as u64);
        record!(self.cmd_draw(6 * each, instances.len() as u32, 0, instances.start));
    }

    /// Draws the one triangle that a shader stretches over the viewport.
    pub(crate) fn cover_viewport(&self) {
        self.count(1);
        record!(self.cmd_draw(3, 1, 0, 0));
    }
}

fn rect(Pixels { origin: [x, y], size: [width, height] }: Pixels) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } }
}

fn color_level(mip_level: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        mip_level,
        base_array_layer: 0,
        layer_count: 1,
    }
}

fn whole(image: ImageRef) -> vk::BufferImageCopy {
    let extent = vk::Extent3D { width: image.size[0], height: image.size[1], depth: 1 };
    vk::BufferImageCopy::default().image_subresource(color_level(0)).image_extent(extent)
}
