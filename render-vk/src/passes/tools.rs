//! What passes use while they prepare and record.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::CStr;

use ash::vk::Format;
use bytemuck::Pod;

use crate::gpu::{
    Blend, Commands, GpuImage, ImageDesc, Layouts, Pipeline, PipelineDesc, Queue, Sampling, Start, Use,
};
use crate::resources::{Resources, Texture};
use crate::{Quality, Result};

/// What `record` says if it misses something that `prepare` made or checked.
pub(super) const PREPARED: &str = "the frame was prepared";
/// For light that has not been tone mapped.
pub(super) const LIGHT: Format = Format::R16G16B16A16_SFLOAT;

/// What a pass may use while it prepares.
pub(crate) struct Preparing<'a> {
    pub(crate) layouts: &'a Layouts,
    pub(crate) resources: &'a mut Resources,
    pub(crate) queue: &'a mut Queue,
    pub(crate) quality: Quality,
}

/// An image that is drawn into and then read. It is made when it is first fitted.
#[derive(Default)]
pub(super) struct Target(Option<Texture>);

impl Target {
    /// Makes it anew unless it is already of that size, and says whether it did.
    pub(super) fn fit(&mut self, gpu: &mut Preparing<'_>, desc: ImageDesc) -> Result<bool> {
        let is_new = self.0.as_ref().is_none_or(|it| it.resource.get().size != desc.size);
        if is_new {
            let image = GpuImage::new(gpu.layouts.device(), desc)?;
            gpu.queue.retire(self.0.replace(gpu.layouts.texture(image, Sampling::Clamped)?));
        }
        Ok(is_new)
    }

    pub(super) fn get(&self) -> &Texture {
        self.0.as_ref().expect(PREPARED)
    }

    pub(super) fn image(&self) -> crate::gpu::ImageRef {
        self.get().resource.get()
    }
}

/// Pipelines, by their fragment stages' names. Each is made when it is first needed.
#[derive(Default)]
pub(super) struct Stages(BTreeMap<&'static CStr, Pipeline>);

impl Stages {
    pub(super) fn need(
        &mut self,
        gpu: &Preparing<'_>,
        name: &'static CStr,
        format: Format,
        desc: PipelineDesc<'_>,
    ) -> Result<()> {
        if let Entry::Vacant(entry) = self.0.entry(name) {
            entry.insert(Pipeline::new(gpu.layouts, PipelineDesc { color: Some((name, format)), ..desc })?);
        }
        Ok(())
    }

    /// The same for one that covers its target.
    pub(super) fn need_cover(
        &mut self,
        gpu: &Preparing<'_>,
        shader: &[u8],
        name: &'static CStr,
        format: Format,
        blend: Blend,
    ) -> Result<()> {
        self.need(gpu, name, format, PipelineDesc { shader, blend, ..Default::default() })
    }

    pub(super) fn get(&self, name: &CStr) -> &Pipeline {
        self.0.get(name).expect(PREPARED)
    }
}

/// What a pass may use while it records.
pub(crate) struct Recording<'a> {
    pub(crate) layouts: &'a Layouts,
    pub(crate) resources: &'a Resources,
    pub(crate) commands: &'a Commands,
    pub(crate) slot: usize,
}

impl Recording<'_> {
    /// Runs `draw` on a target, and leaves that ready to sample.
    pub(super) fn draw_into(&self, target: &Target, start: Start, draw: impl FnOnce()) {
        match start {
            Start::Kept => self.commands.transition(target.image(), Use::Sampled, Use::ColorTarget),
            _ => self.commands.discard(target.image(), Use::Sampled, Use::ColorTarget),
        }
        self.commands.pass(Some((target.image(), start)), None, draw);
        self.commands.transition(target.image(), Use::ColorTarget, Use::Sampled);
    }

    /// Covers the viewport with a pipeline that reads some textures.
    pub(super) fn cover(&self, pipeline: &Pipeline, textures: &[&Texture], constants: &impl Pod) {
        self.commands.pipeline(pipeline);
        (1..).zip(textures).for_each(|(set, texture)| self.commands.bind(self.layouts, set, texture));
        self.commands.constants(self.layouts, constants);
        self.commands.cover_viewport();
    }
}
