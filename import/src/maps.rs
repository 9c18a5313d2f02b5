//! The older formats have an image for each thing. This packs them into a material's textures.

use glam::Vec3;
use wirework_assets::model::{Alpha, Material, Picture, Slot, Texture};

use crate::Outcome;
use crate::job::Job;

/// The slope of a height map that goes from black to white in one pixel.
const RELIEF: f32 = 4.0;
/// Opacity that is nearly all or nothing is cut out, which needs no sorting. This share of pixels may lie between.
const SOFT_EDGES: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Maps {
    pub color: Option<Texture>,
    pub opacity: Option<Texture>,
    pub roughness: Option<Texture>,
    pub metal: Option<Texture>,
    /// Normals, or if it is grey, heights.
    pub bumps: Option<Texture>,
    pub occlusion: Option<Texture>,
    pub emissive: Option<Texture>,
}

fn pixels(picture: &Picture) -> &[[u8; 4]] {
    picture.pixels.as_chunks().0
}

/// The pixel at a place in a picture of another size.
fn pixel(picture: &Picture, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> [u8; 4] {
    let (x, y) = (x % width * picture.size[0] / width, y % height * picture.size[1] / height);
    pixels(picture)[(y * picture.size[0] + x) as usize]
}

fn paint(size: [u32; 2], pixel: impl Fn([u32; 2]) -> [u8; 4]) -> Picture {
    let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| [x, y]));
    Picture { size, pixels: places.flat_map(pixel).collect(), ..Picture::default() }
}

impl Job<'_> {
    fn picture_of(&self, texture: Texture) -> &Picture {
        &self.model.pictures[texture.picture as usize]
    }

    /// One texture from two, laid on as the first that there is. One that is not there counts as white.
    fn join(
        &mut self,
        both: [Option<Texture>; 2],
        mix: impl Fn([[u8; 4]; 2]) -> [u8; 4],
    ) -> Outcome<Option<Texture>> {
        let (Some(first), pictures) = (both[0].or(both[1]), both.map(|it| Some(self.picture_of(it?)))) else {
            return Ok(None);
        };
        let size = pictures.iter().flatten().map(|it| it.size).max().unwrap_or([1; 2]);
        let joined =
            paint(size, |at| mix(pictures.map(|it| it.map_or([u8::MAX; 4], |it| pixel(it, at, size)))));
        Ok(Some(Texture { picture: self.keep_picture(joined, 0)?, ..first }))
    }

    fn normals(&mut self, texture: Texture) -> Outcome<Texture> {
        let heights = self.picture_of(texture);
        if pixels(heights).iter().any(|it| it[0].abs_diff(it[2]) > 8) {
            return Ok(texture);
        }
        let [width, height] = heights.size;
        let normals = paint(heights.size, |[x, y]| {
            let at =
                |x: u32, y: u32| f32::from(pixel(heights, [x, y], heights.size)[0]) / 255.0 * RELIEF / 2.0;
            let lean =
                Vec3::new(at(x + width - 1, y) - at(x + 1, y), at(x, y + 1) - at(x, y + height - 1), 1.0);
            (lean.normalize() * 127.5 + 128.0).extend(255.0).to_array().map(|it| it as u8)
        });
        Ok(Texture { picture: self.keep_picture(normals, 0)?, ..texture })
    }

    /// Adds a material, in which each map takes the place of the number that it goes with.
    pub(crate) fn add_material(&mut self, mut material: Material, maps: Maps) -> Outcome<u32> {
        let Maps { mut color, opacity, roughness, metal, bumps, occlusion, emissive } = maps;
        if color.is_some() {
            material.color = Vec3::ONE.extend(material.color.w);
        }
        material.alpha = if material.color.w < 1.0 { Alpha::Blend } else { Alpha::Opaque };
        if let Some(opacity) = opacity {
            let has_own = pixels(self.picture_of(opacity)).iter().any(|it| it[3] < u8::MAX);
            if color.is_none_or(|color| color.picture != opacity.picture) {
                let channel = if has_own { 3 } else { 0 };
                color =
                    self.join([color, Some(opacity)], |[it, other]| [it[0], it[1], it[2], other[channel]])?;
            }
            let all = color.map_or(&[][..], |color| pixels(self.picture_of(color)));
            let soft = all.iter().filter(|it| (16..240).contains(&it[3])).count() as f32 / all.len() as f32;
            (material.color.w, material.alpha) =
                (1.0, if soft < SOFT_EDGES { Alpha::Mask(0.5) } else { Alpha::Blend });
        }
        material.roughness = roughness.map_or(material.roughness, |_| 1.0);
        material.metallic = metal.map_or(material.metallic, |_| 1.0);
        if emissive.is_some() && material.emissive == Vec3::ZERO {
            material.emissive = Vec3::ONE;
        }
        let finish =
            self.join([roughness, metal], |[rough, metal]| [u8::MAX, rough[0], metal[0], u8::MAX])?;
        let normals = bumps.map(|it| self.normals(it)).transpose()?;
        for (slot, texture) in Slot::ALL.into_iter().zip([color, finish, normals, occlusion, emissive]) {
            material.textures[slot as usize] = texture;
        }
        self.spend(1, size_of::<Material>())?;
        self.model.materials.push(material);
        Ok(self.model.materials.len() as u32 - 1)
    }
}

/// The roughness of a surface that has this Phong exponent.
pub(crate) fn roughness_of(shininess: f32) -> f32 {
    (2.0 / (shininess.max(0.0) + 2.0)).sqrt().sqrt()
}
