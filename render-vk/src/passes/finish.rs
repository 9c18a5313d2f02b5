//! Brings the scene into the finished picture: resolved and tone mapped at full quality, and
//! stretched to size at fast quality.

use ash::vk;

use super::Recording;
use crate::frame::Pixels;
use crate::gpu::{Layouts, Pipeline, PipelineDesc, shader};
use crate::{Quality, Result};

pub(super) struct FinishPass {
    pipeline: Pipeline,
}

impl FinishPass {
    pub(super) fn new(layouts: &Layouts, quality: Quality, format: vk::Format) -> Result<Self> {
        let shader = quality.pick(shader!("upscale"), shader!("resolve"));
        let desc = PipelineDesc { shader, color: Some((c"fragment", format)), ..Default::default() };
        Ok(Self { pipeline: Pipeline::new(layouts, desc)? })
    }

    /// The scene's light must be bound, and its occlusion if it has any.
    pub(super) fn record(&self, gpu: &Recording<'_>, area: Pixels) {
        gpu.commands.pipeline(&self.pipeline);
        gpu.commands.viewport(area);
        gpu.commands.cover_viewport();
    }
}
