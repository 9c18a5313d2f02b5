//! Draws the backdrop, and puts it and the mirrored panoramas among the surroundings.

use std::ffi::CStr;
use std::rc::Rc;

use ash::vk::Format;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use wirework_assets::texture;

use super::surroundings::Surroundings;
use super::tools::{LIGHT, Stages};
use super::{PREPARED, Preparing, Recording};
use crate::gpu::{Blend, PipelineDesc, Sampling, shader};
use crate::resources::{StoredPicture, Texture};
use crate::sky::Daylight;
use crate::{Backdrop, Result, Sky};

/// `Heavens` in `sky.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Heavens {
    sun_and_clouds: Vec4,
    sun_disc_and_stars: Vec4,
    moon_and_disc: Vec4,
    cloud_light: Vec3,
    turn: f32,
    cloud_shade: Vec3,
    strength: f32,
    land: Vec3,
    layout: u32,
    drift: Vec2,
    padding: Vec2,
}

enum Source {
    Table(Texture),
    Panorama(Rc<StoredPicture>),
}

/// A sky, with all that was worked out from it.
struct Lit {
    sky: Sky,
    daylight: Daylight,
    source: Source,
    /// Whether the surroundings have it.
    is_gathered: bool,
}

#[derive(Default)]
pub(super) struct SkyPass {
    stages: Stages,
    clouds: Option<Texture>,
    lit: Option<Lit>,
    heavens: Heavens,
    /// Each with its row.
    mirrored: Vec<(Rc<StoredPicture>, u32)>,
}

impl Lit {
    fn of(gpu: &mut Preparing<'_>, sky: Sky) -> Result<Lit> {
        let (daylight, resources) = (Daylight::of(&sky), &mut *gpu.resources);
        let source = match (&daylight.table, sky.panorama()) {
            (Some(table), _) => {
                let format = Format::E5B9G9R9_UFLOAT_PACK32;
                Source::Table(resources.uploads.texture(
                    gpu.layouts,
                    table.size,
                    format,
                    &table.pixels,
                    Sampling::Clamped,
                )?)
            }
            (None, picture) => Source::Panorama(resources.pictures.get(
                gpu.layouts,
                &mut resources.uploads,
                picture,
                true,
            )?),
        };
        Ok(Lit { sky, daylight, source, is_gathered: false })
    }

    /// Its texture; and the stages that draw it behind the scene, and all round.
    fn drawn(&self) -> (&Texture, [&'static CStr; 2]) {
        match &self.source {
            Source::Table(table) => {
                (table, [if self.daylight.moon > 0.0 { c"night" } else { c"day" }, c"round_sky"])
            }
            Source::Panorama(picture) => (&picture.texture, [c"panorama", c"round_panorama"]),
        }
    }
}

impl SkyPass {
    /// Until a panorama has arrived, a plain sky stands in for it.
    pub(super) fn prepare(&mut self, gpu: &mut Preparing<'_>, sky: &Sky, has_arrived: bool) -> Result<()> {
        let (budget, grey) = (gpu.quality.budget(), wirework_assets::Color::linear(0.3, 0.3, 0.3));
        let backdrop =
            if has_arrived { sky.backdrop.clone() } else { Backdrop::Colors { zenith: grey, horizon: grey } };
        let sky = Sky { backdrop, ..sky.clone() };
        if self.lit.as_ref().is_none_or(|lit| !lit.sky.is_like(&sky, budget.sun_step)) {
            let lit = Lit::of(gpu, sky.clone())?;
            gpu.queue.retire(self.lit.replace(lit));
        }
        if self.clouds.is_none() {
            let (image, format) = (texture::clouds(), Format::R8G8B8A8_UNORM);
            self.clouds = Some(gpu.resources.uploads.texture(
                gpu.layouts,
                image.size(),
                format,
                image.bytes(),
                Sampling::TILED,
            )?);
        }
        self.mirrored.extend(gpu.resources.pictures.take_unfilled(&gpu.resources.uploads));
        let lit = self.lit.as_ref().expect("it was just made");
        let ([behind, round], shader, daylight) = (lit.drawn().1, shader!("sky", gpu.quality), &lit.daylight);
        self.stages.need(
            gpu,
            behind,
            budget.format,
            PipelineDesc { shader, depth: true, samples: budget.samples, ..Default::default() },
        )?;
        for name in [round].into_iter().chain(self.mirrored.first().map(|_| c"round_panorama")) {
            self.stages.need_cover(gpu, shader, name, LIGHT, Blend::Replace)?;
        }
        self.heavens = Heavens {
            sun_and_clouds: sky.sun().extend(sky.clouds.clamp(0.0, 1.0)),
            sun_disc_and_stars: daylight.sun_disc.extend(daylight.stars),
            moon_and_disc: sky.moon().extend(daylight.moon),
            cloud_light: daylight.clouds[0],
            cloud_shade: daylight.clouds[1],
            land: daylight.land,
            drift: sky.drift,
            ..Heavens::default()
        };
        if let (&Backdrop::Panorama { turn, strength, .. }, Source::Panorama(picture)) =
            (&sky.backdrop, &lit.source)
        {
            self.heavens = Heavens { turn, strength, layout: picture.layout as u32, ..self.heavens };
        }
        Ok(())
    }

    pub(super) fn daylight(&self) -> &Daylight {
        &self.lit.as_ref().expect(PREPARED).daylight
    }

    /// Fills the rows that are out of date, and says whether there were any.
    pub(super) fn record_light(&mut self, gpu: &Recording<'_>, surroundings: &mut Surroundings) -> bool {
        let (lit, clouds) = (self.lit.as_mut().expect(PREPARED), self.clouds.as_ref().expect(PREPARED));
        let has_work = !lit.is_gathered || !self.mirrored.is_empty();
        if !std::mem::replace(&mut lit.is_gathered, true) {
            // Clouds that had drifted meanwhile would make reflections jump whenever this is done again.
            let ((texture, [_, round]), heavens) =
                (lit.drawn(), Heavens { drift: Vec2::ZERO, ..self.heavens });
            surroundings.fill(gpu, 0, || gpu.cover(self.stages.get(round), &[texture, clouds], &heavens));
        }
        for (panorama, row) in self.mirrored.drain(..) {
            let heavens = Heavens { strength: 1.0, layout: panorama.layout as u32, ..Heavens::default() };
            surroundings.fill(gpu, row, || {
                gpu.cover(self.stages.get(c"round_panorama"), &[&panorama.texture], &heavens)
            });
        }
        has_work
    }

    /// It goes in the scene's pass, behind what that has drawn.
    pub(super) fn record(&self, gpu: &Recording<'_>) {
        let (texture, [behind, _]) = self.lit.as_ref().expect(PREPARED).drawn();
        gpu.cover(self.stages.get(behind), &[texture, self.clouds.as_ref().expect(PREPARED)], &self.heavens);
    }
}
