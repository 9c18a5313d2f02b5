//! Resolves the scene's samples and tone maps them, straight into the finished picture.

use ash::vk;

use super::Recording;
use crate::frame::Pixels;
use crate::gpu::{Layouts, Pipeline, PipelineDesc, shader};
use crate::resources::Texture;
use crate::{Quality, Result};

pub(super) struct TonePass {
    pipeline: Pipeline,
}

impl TonePass {
    pub(super) fn new(layouts: &Layouts, quality: Quality, format: vk::Format) -> Result<Self> {
        let shader = quality.pick(shader!("tone_fast"), shader!("tone_full"));
        let desc = PipelineDesc { shader, color: Some((c"fragment", format)), ..Default::default() };
        Ok(Self { pipeline: Pipeline::new(layouts, desc)? })
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, light: &Texture, area: Pixels, exposure: f32) {
        gpu.commands.pipeline(&self.pipeline);
        gpu.commands.viewport(area);
        gpu.commands.bind(gpu.layouts, 1, light);
        gpu.commands.constants(gpu.layouts, &[area.origin[0] as f32, area.origin[1] as f32, exposure, 0.0]);
        gpu.commands.cover_viewport();
    }
}
