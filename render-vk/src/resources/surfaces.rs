//! Materials on the device: those that were added, those of models, and the built-in patterns.

use std::rc::Rc;

use ash::vk::BufferUsageFlags as Usage;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3, Vec4};
use wirework_assets::model::{Picture, SharedPicture, Wrap};
use wirework_assets::texture;

use super::{Resources, StoredPicture};
use crate::gpu::{Binding, Buffer, Held, Layouts, MAPS, Sampling, Set};
use crate::{Blending, Map, Pattern, Result, Surface};

/// The fragment stages of `paint.wgsl`, `patterns.wgsl` and `land.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Plain,
    Colored,
    Bumpy,
    Mapped,
    Cut,
    Patterned,
    Grid,
    Ground,
    Water,
}

/// `Finish` in `surface.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Finish {
    pub(super) color: Vec4,
    emissive: Vec3,
    cutoff: f32,
    pub(super) metallic: f32,
    pub(super) roughness: f32,
    occlusion: f32,
    pub(super) glows_in_color: f32,
    bumps: Vec2,
    reflection: Vec2,
    blends: f32,
    share: f32,
    covers: f32,
    unlit: f32,
    by_size: f32,
    pub(super) has_tangents: f32,
    repeats: f32,
    padding: f32,
    pub(super) layings: [[Vec4; 2]; MAPS],
}

pub(crate) struct StoredSurface {
    pub(crate) binding: Binding<(Buffer, Vec<Rc<StoredPicture>>)>,
    pub(crate) stage: Stage,
    pub(crate) blending: Blending,
    pub(crate) double_sided: bool,
    pub(crate) by_size: bool,
    /// That of the last of its pictures to arrive. Until then it is drawn without any.
    pub(crate) ticket: u64,
}

impl StoredSurface {
    pub(crate) fn cuts(&self) -> bool {
        matches!(self.blending, Blending::Cutout(_))
    }

    pub(crate) fn blends(&self) -> bool {
        self.blending != Blending::Opaque && !self.cuts()
    }
}

pub(super) fn laying(Affine2 { matrix2, translation }: Affine2, second_uvs: bool) -> [Vec4; 2] {
    [matrix2.to_cols_array().into(), translation.extend(second_uvs.into()).extend(0.0)]
}

impl Finish {
    /// It multiplies nothing, and has no reflection.
    pub(super) fn of(it: &Surface) -> Finish {
        let (cutoff, blends, share, covers) = match it.blending {
            Blending::Opaque => (0.0, 0.0, 1.0, 1.0),
            Blending::Cutout(cutoff) => (cutoff, 0.0, 1.0, 1.0),
            Blending::Alpha => (0.0, 1.0, 1.0, 1.0),
            Blending::Average => (0.0, 1.0, 0.5, 1.0),
            Blending::Additive | Blending::Subtractive => (0.0, 1.0, 1.0, 0.0),
        };
        Finish {
            color: Vec4::ONE,
            emissive: it.glow_color,
            cutoff,
            metallic: 1.0,
            roughness: 1.0,
            occlusion: it.occlusion_strength,
            glows_in_color: it.glow.is_none().into(),
            bumps: it.bumps * f32::from(it.normal.is_some()),
            blends,
            share,
            covers,
            unlit: it.unlit.into(),
            by_size: it.by_size.into(),
            layings: [laying(Affine2::IDENTITY, false); MAPS],
            ..Zeroable::zeroed()
        }
    }
}

impl Resources {
    pub(crate) fn store_surface(&mut self, layouts: &Layouts, it: &Surface) -> Result<StoredSurface> {
        self.store_finished(layouts, it, Finish::of(it), true)
    }

    pub(super) fn store_finished(
        &mut self,
        layouts: &Layouts,
        it: &Surface,
        mut finish: Finish,
        color_is_srgb: bool,
    ) -> Result<StoredSurface> {
        let maps = [&it.color, &it.roughness, &it.metallic, &it.normal, &it.occlusion, &it.glow, &it.opacity];
        let mut buffer = Buffer::mapped(layouts.device(), size_of::<Finish>(), Usage::UNIFORM_BUFFER)?;
        let (mut held, mut pictures) = (vec![Held::Buffer(buffer.handle())], Vec::new());
        for (map, is_srgb) in maps.into_iter().zip([color_is_srgb, false, false, false, false, true, false]) {
            let picture =
                self.pictures.get(layouts, &mut self.uploads, map.as_ref().map(|it| &it.picture), is_srgb)?;
            let sampling = map.as_ref().map_or(Sampling::Clamped, |it| Sampling::Laid(it.wrap, it.pixelated));
            held.extend([Held::Image(picture.texture.resource.get()), Held::Sampler(sampling)]);
            pictures.push(picture);
        }
        if let Some((panorama, strength)) = &it.reflection {
            let panorama = self.pictures.get(layouts, &mut self.uploads, Some(panorama), true)?;
            finish.reflection =
                Vec2::new(self.pictures.row_of(&panorama).unwrap_or(0) as f32, strength.clamp(0.0, 1.0));
            pictures.push(panorama);
        }
        buffer.write(bytemuck::bytes_of(&finish));
        Ok(StoredSurface {
            ticket: pictures.iter().map(|it| it.ticket).max().unwrap_or(0),
            binding: layouts.bind(Set::Material, (buffer, pictures), &held)?,
            stage: match maps.iter().rposition(|it| it.is_some()) {
                _ if matches!(it.blending, Blending::Cutout(_)) => Stage::Cut,
                None => Stage::Plain,
                Some(0) => Stage::Colored,
                Some(3) if maps[1].is_none() && maps[2].is_none() => Stage::Bumpy,
                Some(_) => Stage::Mapped,
            },
            blending: it.blending,
            double_sided: it.double_sided,
            by_size: it.by_size,
        })
    }

    /// Makes a pattern's surface, unless that has been done.
    pub(crate) fn make_pattern(&mut self, layouts: &Layouts, pattern: Pattern) -> Result<()> {
        if self.patterns.contains_key(&pattern) {
            return Ok(());
        }
        let (stage, made) = match pattern {
            Pattern::Plain => (Stage::Plain, None),
            Pattern::Grid => (Stage::Grid, None),
            Pattern::Crate => (Stage::Patterned, Some(texture::wooden_crate())),
            Pattern::Stone => (Stage::Patterned, Some(texture::stone())),
            Pattern::Bricks => (Stage::Patterned, Some(texture::bricks())),
            Pattern::Ground => {
                (Stage::Ground, Some(texture::Surface { texels: texture::grains(), tile_size: None }))
            }
            Pattern::Water => {
                (Stage::Water, Some(texture::Surface { texels: texture::ripples(), tile_size: None }))
            }
        };
        let repeats = made.as_ref().and_then(|it| it.tile_size).map_or(0.0, f32::recip);
        let picture = made.map(|it| SharedPicture::from(Picture::from(it.texels)));
        let surface = Surface {
            color: picture.map(|picture| Map { picture, wrap: [Wrap::Repeat; 2], pixelated: false }),
            blending: if pattern == Pattern::Water { Blending::Alpha } else { Blending::Opaque },
            double_sided: pattern == Pattern::Water,
            ..Surface::default()
        };
        let stored =
            self.store_finished(layouts, &surface, Finish { repeats, ..Finish::of(&surface) }, false)?;
        self.patterns.insert(pattern, StoredSurface { stage, ..stored });
        Ok(())
    }
}
