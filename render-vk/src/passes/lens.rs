//! What a lens and a film do to the scene: depth of field, bloom, tone mapping, the grade, the vignette and grain.

use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::tools::{LIGHT, Stages, Target};
use super::{Preparing, Recording};
use crate::effects::within;
use crate::gpu::{Blend, ImageDesc, Start, shader};
use crate::resources::Texture;
use crate::{Frame, Grade, Quality, Result};

/// The radius of the widest blur, as a share of the picture's height.
const WIDEST_BLUR: f32 = 0.014;
/// Bloom is halved down to about this many pixels high, so that it reaches as far in a picture of any size; but only so often.
const SMALLEST_BLOOM: u32 = 12;
const MOST_HALVINGS: usize = 6;

/// `Film` in `develop.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Film {
    tint: Vec3,
    bloom: f32,
    contrast: f32,
    saturation: f32,
    vignette: f32,
    grain: f32,
    seed: [u32; 4],
}

#[derive(Default)]
pub(super) struct LensPass {
    stages: Stages,
    /// The constants of each that is on.
    focus: Option<[f32; 4]>,
    bloom: Option<[f32; 2]>,
    film: Option<Film>,
    blurred: Target,
    halves: Vec<Target>,
    developed: Target,
}

impl LensPass {
    pub(super) fn prepare(
        &mut self,
        gpu: &mut Preparing<'_>,
        size: [u32; 2],
        frame: &Frame<'_>,
    ) -> Result<()> {
        let effects = &frame.effects;
        let (format, is_low, smaller) =
            (gpu.quality.budget().format, gpu.quality == Quality::Low, |by: u32| {
                size.map(|side| side.div_ceil(by))
            });
        self.focus = effects.focus.map(|it| {
            [
                within(it.distance, 0.0, 1e5),
                within(it.range, 0.0, 1e5),
                WIDEST_BLUR * within(it.blur, 0.0, 1.0),
                frame.scene.map_or(0.0, |scene| scene.held_depth(&frame.camera)),
            ]
        });
        if self.focus.is_some() {
            self.blurred.fit(gpu, ImageDesc::target(smaller(2), format, 1))?;
            for (name, blend) in [(c"blur", Blend::Replace), (c"lay", Blend::Over)] {
                self.stages.need_cover(gpu, shader!("focus", gpu.quality), name, format, blend)?;
            }
        }
        self.bloom = effects
            .bloom
            .map(|it| [within(it.threshold, 0.0, 1e3), 0.3 + 0.55 * within(it.spread, 0.0, 1.0)]);
        if self.bloom.is_some() {
            let sizes = (1 + u32::from(is_low)..).map(|halvings| smaller(1 << halvings)).take(MOST_HALVINGS);
            let sizes: Vec<_> =
                sizes.enumerate().take_while(|(nth, size)| *nth == 0 || size[1] >= SMALLEST_BLOOM).collect();
            gpu.queue.retire(self.halves.split_off(sizes.len().min(self.halves.len())));
            self.halves.resize_with(sizes.len(), Target::default);
            for (nth, size) in sizes {
                self.halves[nth].fit(gpu, ImageDesc::target(size, LIGHT, 1))?;
            }
            for (name, blend) in
                [(c"take", Blend::Replace), (c"halve", Blend::Replace), (c"double", Blend::Over)]
            {
                self.stages.need_cover(gpu, shader!("bloom", gpu.quality), name, LIGHT, blend)?;
            }
        }
        let grade = effects.grade.unwrap_or(Grade { contrast: 0.0, saturation: 0.0, tint: Vec3::ONE });
        let film = Film {
            tint: grade.tint.map(|it| within(it, 0.0, 4.0)),
            bloom: effects.bloom.map_or(0.0, |it| within(it.strength, 0.0, 10.0)),
            contrast: within(grade.contrast, -1.0, 1.0),
            saturation: 1.0 + within(grade.saturation, -1.0, 1.0),
            vignette: within(effects.vignette, 0.0, 1.0),
            grain: within(effects.grain, 0.0, 1.0),
            seed: [effects.grain_seed; 4],
        };
        // The lowest quality has been tone mapped already.
        self.film = Some(film)
            .filter(|it| !is_low || effects.grade.is_some() || it.bloom + it.vignette + it.grain > 0.0);
        if self.film.is_some() {
            let format = if is_low { format } else { Format::R8G8B8A8_SRGB };
            self.developed.fit(gpu, ImageDesc::target(size, format, 1))?;
            self.stages.need_cover(
                gpu,
                shader!("develop", gpu.quality),
                c"fragment",
                format,
                Blend::Replace,
            )?;
        }
        Ok(())
    }

    /// The finished scene, once this has been recorded.
    pub(super) fn finished<'a>(&'a self, scene: &'a Target) -> &'a Texture {
        if self.film.is_some() { &self.developed } else { scene }.get()
    }

    pub(super) fn record(&self, gpu: &Recording<'_>, scene: &Target, depth: &Texture) {
        if let Some(lens) = &self.focus {
            gpu.draw_into(&self.blurred, Start::Unknown, || {
                gpu.cover(self.stages.get(c"blur"), &[depth, scene.get()], lens)
            });
            gpu.draw_into(scene, Start::Kept, || {
                gpu.cover(self.stages.get(c"lay"), &[depth, self.blurred.get()], lens)
            });
            gpu.commands.end_part("depth of field");
        }
        if let Some(bloom) = &self.bloom {
            let step = |name, from: &Target, to: &Target, start| {
                gpu.draw_into(to, start, || gpu.cover(self.stages.get(name), &[from.get()], bloom))
            };
            step(c"take", scene, &self.halves[0], Start::Unknown);
            self.halves
                .array_windows()
                .for_each(|[larger, smaller]| step(c"halve", larger, smaller, Start::Unknown));
            self.halves
                .array_windows()
                .rev()
                .for_each(|[larger, smaller]| step(c"double", smaller, larger, Start::Kept));
            gpu.commands.end_part("bloom");
        }
        if let Some(film) = &self.film {
            let textures = [scene.get(), self.bloom.map_or(scene, |_| &self.halves[0]).get()];
            gpu.draw_into(&self.developed, Start::Unknown, || {
                gpu.cover(self.stages.get(c"fragment"), &textures, film)
            });
            gpu.commands.end_part("tone and grade");
        }
    }
}
