//! Draws a frame's lines over the finished scene, at the picture's full sharpness.

use ash::vk::{Format, VertexInputRate};
use glam::{Vec2, Vec4};

use super::{Preparing, Recording};
use crate::gpu::{Blend, Layouts, PerFrame, Pipeline, PipelineDesc, StreamBuffer, VertexStream, shader};
use crate::resources::Texture;
use crate::{Camera, Line, Quality, Result};

const VEC4: Format = Format::R32G32B32A32_SFLOAT;
const STREAMS: &[VertexStream] = &[VertexStream {
    stride: size_of::<LineData>(),
    rate: VertexInputRate::INSTANCE,
    attributes: &[(VEC4, 0), (VEC4, 16), (VEC4, 32), (VEC4, 48)],
}];
/// Lines are cut this far out, as a share of the view, so that a wide one does not end short of the edge.
const OVERSCAN: f32 = 1.02;

/// `Line` in `lines.wgsl`.
type LineData = [Vec4; 4];

pub(super) struct LinePass {
    pipeline: Pipeline,
    buffers: PerFrame<StreamBuffer>,
    lines: Vec<LineData>,
    size: Vec2,
    slack: f32,
}

impl LinePass {
    pub(super) fn new(layouts: &Layouts, quality: Quality, format: Format) -> Result<Self> {
        let desc = PipelineDesc {
            shader: shader!("lines", quality),
            color: Some((c"fragment", format)),
            streams: STREAMS,
            blend: Blend::Over,
            ..Default::default()
        };
        let buffers = PerFrame::new(|| StreamBuffer::new(layouts.device()))?;
        Ok(Self {
            pipeline: Pipeline::new(layouts, desc)?,
            buffers,
            lines: Vec::new(),
            size: Vec2::ONE,
            slack: 0.0,
        })
    }

    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        lines: &[Line],
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<()> {
        self.size = Vec2::from(size.map(|side| side as f32));
        // An orthographic depth is spread evenly over kilometres.
        self.slack = if camera.parallel.is_some() { 1e-5 } else { 0.003 };
        let clip_from_offset = camera.clip_from_offset(self.size.x / self.size.y);
        self.lines.clear();
        self.lines.extend(lines.iter().filter_map(|line| {
            let [from, to] = line.ends.map(|end| clip_from_offset * (end - camera.position).extend(1.0));
            let shares = part_in_view(from, to)?;
            let [start, end] = shares.map(|share| {
                let at = from.lerp(to, share);
                let at = at.truncate() / at.w.max(camera.near.min(1.0));
                ((at.truncate() * 0.5 + 0.5) * self.size).extend(at.z)
            });
            let [first, last] = line.colors.map(|color| color.rgb.extend(color.alpha));
            let [first, last] = shares.map(|share| first.lerp(last, share));
            Some([start.extend(line.width), end.extend(line.hidden), first, last])
        }));
        self.buffers.get_mut(gpu.queue.slot()).fill(&self.lines)
    }

    /// The viewport must be the scene's.
    pub(super) fn record(&self, gpu: &Recording<'_>, depth: &Texture) {
        if !self.lines.is_empty() {
            gpu.commands.pipeline(&self.pipeline);
            gpu.commands.bind(gpu.layouts, 1, depth);
            gpu.commands.constants(gpu.layouts, &[self.size.x, self.size.y, self.slack]);
            gpu.commands.vertices(0, self.buffers.get(gpu.slot).buffer());
            gpu.commands.quads(1, 0..self.lines.len() as u32);
        }
    }
}

/// The shares of the way from one point of clip space to another between which the line is in view.
fn part_in_view(from: Vec4, to: Vec4) -> Option<[f32; 2]> {
    let insides = |at: Vec4| {
        let edge = at.w * OVERSCAN;
        [edge - at.x, edge + at.x, edge - at.y, edge + at.y, at.w - at.z]
    };
    let (mut first, mut last) = (0.0_f32, 1.0_f32);
    for (start, end) in insides(from).into_iter().zip(insides(to)) {
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => first = first.max(start / (start - end)),
            (false, true) => last = last.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (first < last && (from + to).is_finite()).then_some([first, last])
}
