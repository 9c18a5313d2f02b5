//! Keeps the atlas of `surroundings.wgsl`.

use super::tools::{LIGHT, Stages, Target};
use super::{Preparing, Recording};
use crate::Result;
use crate::frame::Pixels;
use crate::gpu::{Blend, ImageDesc, ImageRef, Start, Use, shader};

/// As in `surroundings.wgsl`.
const ROWS: u32 = 16;

#[derive(Default)]
pub(super) struct Surroundings {
    atlas: Target,
    /// What is round one point, unfolded, with its mipmaps.
    source: Target,
    stages: Stages,
    is_begun: bool,
}

impl Surroundings {
    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, has_probe: bool) -> Result<()> {
        let (side, shader) = (gpu.quality.budget().row, shader!("gather", gpu.quality));
        self.atlas.fit(gpu, ImageDesc::target([2 * side, ROWS * side], LIGHT, 1))?;
        self.source.fit(gpu, ImageDesc::target([side; 2], LIGHT, 1).mipmapped())?;
        let mut names = [c"gather"].into_iter().chain(has_probe.then_some(c"darken"));
        names.try_for_each(|name| self.stages.need_cover(gpu, shader, name, LIGHT, Blend::Replace))
    }

    pub(super) fn atlas(&self) -> ImageRef {
        self.atlas.image()
    }

    /// Fills a row from what `draw` covers the viewport with, which is the light from each direction, unfolded.
    pub(super) fn fill(&mut self, gpu: &Recording<'_>, row: u32, draw: impl FnOnce()) {
        let (commands, source) = (gpu.commands, self.source.image());
        commands.discard(source, Use::Sampled, Use::ColorTarget);
        commands.pass(Some((source, Start::Unknown)), None, draw);
        commands.transition(source, Use::ColorTarget, Use::CopyTarget);
        commands.make_mipmaps(source);
        self.cover_row(gpu, row, c"gather");
    }

    pub(super) fn darken(&mut self, gpu: &Recording<'_>, row: u32) {
        self.cover_row(gpu, row, c"darken");
    }

    fn cover_row(&mut self, gpu: &Recording<'_>, row: u32, stage: &std::ffi::CStr) {
        let (side, start) =
            (self.source.image().size[0], if self.is_begun { Start::Kept } else { Start::Black });
        gpu.draw_into(&self.atlas, start, || {
            gpu.commands.viewport(Pixels { origin: [0, row * side], size: [2 * side, side] });
            gpu.cover(self.stages.get(stage), &[self.source.get()], &0_u32);
        });
        self.is_begun = true;
    }
}
