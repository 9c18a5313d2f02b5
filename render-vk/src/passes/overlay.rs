//! Draws a canvas over the finished picture.

use std::mem::offset_of;

use ash::vk::{Format, VertexInputRate};

use super::{PREPARED, Preparing, Recording};
use crate::canvas::Run;
use crate::frame::Pixels;
use crate::gpu::{
    Blend, Layouts, PerFrame, Pipeline, PipelineDesc, Sampling, StreamBuffer, VertexStream, shader,
};
use crate::resources::Texture;
use crate::{Canvas, CanvasVertex, Result};

const STREAMS: &[VertexStream] = &[VertexStream {
    stride: size_of::<CanvasVertex>(),
    rate: VertexInputRate::VERTEX,
    attributes: &[
        (Format::R32G32_SFLOAT, offset_of!(CanvasVertex, position)),
        (Format::R32G32_SFLOAT, offset_of!(CanvasVertex, uv)),
        (Format::R8G8B8A8_UNORM, offset_of!(CanvasVertex, color)),
    ],
}];

pub(super) struct OverlayPass {
    pipeline: Pipeline,
    vertices: PerFrame<StreamBuffer>,
    indices: PerFrame<StreamBuffer>,
    /// A copy of the glyph atlas, and its revision.
    glyphs: Option<(Texture, u64)>,
}

impl OverlayPass {
    pub(super) fn new(layouts: &Layouts, format: Format) -> Result<Self> {
        let color = Some((c"fragment", format));
        let desc = PipelineDesc {
            shader: shader!("overlay", crate::Quality::High),
            color,
            streams: STREAMS,
            blend: Blend::Over,
            ..Default::default()
        };
        let stream = || PerFrame::new(|| StreamBuffer::new(layouts.device()));
        Ok(Self {
            pipeline: Pipeline::new(layouts, desc)?,
            vertices: stream()?,
            indices: stream()?,
            glyphs: None,
        })
    }

    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, canvas: &Canvas) -> Result<()> {
        for id in canvas.runs.iter().filter_map(|run| run.texture) {
            gpu.resources.texture(id)?;
        }
        let atlas = canvas.typesetter.atlas();
        if self.glyphs.as_ref().is_none_or(|&(_, revision)| revision != atlas.revision()) {
            let texture = gpu.resources.uploads.texture(
                gpu.layouts,
                atlas.size(),
                Format::R8_UNORM,
                atlas.coverage(),
                Sampling::Clamped,
            )?;
            gpu.queue.retire(self.glyphs.replace((texture, atlas.revision())));
        }
        self.vertices.get_mut(gpu.queue.slot()).fill(&canvas.vertices)?;
        self.indices.get_mut(gpu.queue.slot()).fill(&canvas.indices)
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, runs: &[Run], size: [u32; 2]) {
        if runs.is_empty() {
            return;
        }
        let (commands, (glyphs, _)) = (gpu.commands, self.glyphs.as_ref().expect(PREPARED));
        commands.pipeline(&self.pipeline);
        commands.viewport(Pixels::all(size));
        commands.vertices(0, self.vertices.get(gpu.slot).buffer());
        commands.indices(self.indices.get(gpu.slot).buffer());
        for run in runs {
            let Some(area) = run.clip.map_or(Some(Pixels::all(size)), |clip| clip.pixels(size)) else {
                continue;
            };
            let (texture, uv_scale) = match run.texture {
                Some(id) => (gpu.resources.texture(id).expect(PREPARED), [1.0; 2]),
                None => (glyphs, glyphs.resource.get().size.map(|side| 1.0 / side as f32)),
            };
            commands.scissor(area);
            commands.bind(gpu.layouts, 1, texture);
            commands.constants(gpu.layouts, &[size.map(|side| 2.0 / side as f32), uv_scale]);
            commands.draw(run.indices.clone(), 0..1);
        }
    }
}
