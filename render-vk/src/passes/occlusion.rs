//! Finds from the scene's depth where things meet, so that they can be shaded into their contacts.

use ash::vk::Format;

use super::{PREPARED, Preparing, Recording};
use crate::Result;
use crate::gpu::{Layouts, Pipeline, PipelineDesc, Use, shader};
use crate::resources::Texture;

const FORMAT: Format = Format::R16G16_SFLOAT;

pub(super) struct OcclusionPass {
    pipeline: Pipeline,
    target: Option<Texture>,
}

impl OcclusionPass {
    pub(super) fn new(layouts: &Layouts) -> Result<Self> {
        let desc = PipelineDesc {
            shader: shader!("occlusion"),
            color: Some((c"fragment", FORMAT)),
            ..Default::default()
        };
        Ok(Self { pipeline: Pipeline::new(layouts, desc)?, target: None })
    }

    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, size: [u32; 2]) -> Result<()> {
        gpu.fit_target(&mut self.target, size, FORMAT, 1)
    }

    /// The occlusion, which can be sampled once it has been recorded.
    pub(super) fn target(&self) -> &Texture {
        self.target.as_ref().expect(PREPARED)
    }

    /// The view must be bound.
    pub(super) fn record(&self, gpu: &Recording<'_>, depth: &Texture) {
        let (commands, target) = (gpu.commands, self.target());
        commands.discard(target.resource.get(), Use::Sampled, Use::ColorTarget);
        commands.pass(Some(target.resource.get()), None, false, || {
            commands.pipeline(&self.pipeline);
            commands.bind(gpu.layouts, 1, depth);
            commands.cover_viewport();
        });
        commands.transition(target.resource.get(), Use::ColorTarget, Use::Sampled);
    }
}
