//! Makes one sample of each pixel's four, and shades the places where things meet.

use ash::vk::Format;

use super::tools::{LIGHT, Stages, Target};
use super::world::Film;
use super::{Preparing, Recording};
use crate::effects::within;
use crate::gpu::{Blend, ImageDesc, Start, shader};
use crate::{Occlusion, Quality, Result};

const OCCLUSION: Format = Format::R16G16_SFLOAT;

#[derive(Default)]
pub(super) struct ResolvePass {
    stages: Stages,
    occlusion: Target,
    /// The radius and the strength of that, while it is on.
    settings: Option<[f32; 2]>,
    resolved: Target,
    is_needed: bool,
}

impl ResolvePass {
    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        size: [u32; 2],
        occlusion: Option<Occlusion>,
    ) -> Result<()> {
        self.is_needed = gpu.quality.budget().samples > 1;
        self.settings = occlusion
            .filter(|_| gpu.quality == Quality::High)
            .map(|it| [within(it.radius, 0.01, 100.0), within(it.strength, 0.0, 10.0)]);
        if self.settings.is_some() {
            self.occlusion.fit(gpu, ImageDesc::target(size, OCCLUSION, 1))?;
            self.stages.need_cover(
                gpu,
                shader!("occlusion", gpu.quality),
                c"fragment",
                OCCLUSION,
                Blend::Replace,
            )?;
        }
        if self.is_needed {
            self.resolved.fit(gpu, ImageDesc::target(size, LIGHT, 1))?;
            self.stages.need_cover(
                gpu,
                shader!("resolve", gpu.quality),
                self.stage(),
                LIGHT,
                Blend::Replace,
            )?;
        }
        Ok(())
    }

    fn stage(&self) -> &'static std::ffi::CStr {
        if self.settings.is_some() { c"occluded" } else { c"plain" }
    }

    /// Where the scene is, once this has been recorded.
    pub(super) fn scene<'a>(&'a self, film: &'a Film) -> &'a Target {
        if self.is_needed { &self.resolved } else { &film.light }
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, film: &Film) {
        let mut textures = vec![film.light.get()];
        if let Some(settings) = &self.settings {
            gpu.draw_into(&self.occlusion, Start::Unknown, || {
                gpu.cover(self.stages.get(c"fragment"), &[film.depth.get()], settings)
            });
            gpu.commands.end_part("ambient occlusion");
            textures.push(self.occlusion.get());
        }
        if self.is_needed {
            gpu.draw_into(&self.resolved, Start::Unknown, || {
                gpu.cover(self.stages.get(self.stage()), &textures, &0_u32)
            });
            gpu.commands.end_part("resolve");
        }
    }
}
