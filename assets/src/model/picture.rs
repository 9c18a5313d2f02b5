//! The pixels of textures and skies.

use std::ops::Deref;
use std::sync::{Arc, Weak};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Model;
use crate::Image;

/// An image that is laid on something.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green, blue and opacity, in rows from the top.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
    /// A PNG or JPEG file of just those pixels, if one is at hand.
    #[serde(with = "serde_bytes")]
    pub file: Vec<u8>,
    /// Whether it has been a JPEG, and so may be shipped as one.
    pub is_lossy: bool,
    /// Whether its pixels are instead linear light, which may be far past white, as [`Picture::of_light`] packs it.
    pub is_light: bool,
}

/// How a picture shows all that is round a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// As a map of the world: twice as wide as high.
    Sphere,
    /// As a box that is folded flat, four faces wide and three high: -X, +Z, +X and -Z, with +Y over +Z and -Y under it.
    Cross,
    /// As a row of six faces: +X, -X, +Y, -Y, +Z and -Z.
    Strip,
}

/// Each of red, green and blue has nine bits, and they share an exponent of five, with this bias.
const EXPONENT_BIAS: i32 = 24;

impl Picture {
    /// From linear light, in rows from the top. Each pixel is packed as Vulkan's `E5B9G9R9`, which holds up to 65,408.
    pub fn of_light(size: [u32; 2], light: impl IntoIterator<Item = Vec3>) -> Picture {
        let pack = |light: Vec3| {
            let light = light.to_array().map(|it| if it > 0.0 { it.min(65_408.0) } else { 0.0 });
            let exponent =
                (libm::frexpf(Vec3::from(light).max_element() + 1e-9).1 + EXPONENT_BIAS - 9).clamp(0, 31);
            let [red, green, blue] =
                light.map(|it| ((libm::ldexpf(it, EXPONENT_BIAS - exponent) + 0.5) as u32).min(511));
            ((exponent as u32) << 27 | blue << 18 | green << 9 | red).to_le_bytes()
        };
        Picture {
            size,
            pixels: light.into_iter().flat_map(pack).collect(),
            is_light: true,
            ..Picture::default()
        }
    }

    /// The linear light at a column and a row, which must be within it.
    pub fn light_at(&self, x: u32, y: u32) -> Vec3 {
        let pixel: [u8; 4] = self.pixels.as_chunks().0[y as usize * self.size[0] as usize + x as usize];
        let bits = u32::from_le_bytes(pixel);
        match self.is_light {
            true => [0, 9, 18]
                .map(|at| libm::ldexpf((bits >> at & 511) as f32, (bits >> 27) as i32 - EXPONENT_BIAS))
                .into(),
            false => crate::Color::from_srgb8(pixel).rgb,
        }
    }

    /// What its proportions say that it is, if it is a panorama.
    pub fn layout(&self) -> Option<Layout> {
        Layout::of(self.size)
    }
}

impl Layout {
    /// That which has the proportions of a size, to within one part in a hundred.
    pub fn of(size: [u32; 2]) -> Option<Layout> {
        let all = [(Layout::Sphere, 2.0), (Layout::Cross, 4.0 / 3.0), (Layout::Strip, 6.0)];
        all.into_iter().find(|it| (size[0] as f32 / size[1] as f32 / it.1 - 1.0).abs() < 0.01).map(|it| it.0)
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Picture({}x{})", self.size[0], self.size[1])
    }
}

impl From<Image> for Picture {
    fn from(image: Image) -> Picture {
        Picture { size: image.size(), pixels: image.bytes().to_vec(), ..Picture::default() }
    }
}

/// A picture that is cheap to copy. Two are equal only if one is a copy of the other.
#[derive(Clone)]
pub struct SharedPicture {
    model: Arc<Model>,
    index: usize,
}

impl SharedPicture {
    /// One of a model's, if it has that many.
    pub fn within(model: &Arc<Model>, index: usize) -> Option<SharedPicture> {
        (index < model.pictures.len()).then(|| SharedPicture { model: model.clone(), index })
    }

    /// What tells it from all others, for as long as it or its [`owner`](Self::owner) is kept.
    pub fn key(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.model).addr(), self.index)
    }

    /// What says whether any copy of it is left.
    pub fn owner(&self) -> Weak<Model> {
        Arc::downgrade(&self.model)
    }
}

impl From<Picture> for SharedPicture {
    fn from(picture: Picture) -> SharedPicture {
        SharedPicture { model: Arc::new(Model { pictures: vec![picture], ..Model::default() }), index: 0 }
    }
}

impl Deref for SharedPicture {
    type Target = Picture;

    fn deref(&self) -> &Picture {
        &self.model.pictures[self.index]
    }
}

impl PartialEq for SharedPicture {
    fn eq(&self, other: &SharedPicture) -> bool {
        self.key() == other.key()
    }
}

impl std::fmt::Debug for SharedPicture {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_keeps_nine_bits_from_starlight_to_the_sun() {
        let lights = [0.0, 2e-4, 0.37, 1.0, 0.9999, 60_000.0].map(|it| Vec3::new(1.0, 0.5, 0.25) * it);
        let picture = Picture::of_light([8, 1], lights.into_iter().chain([Vec3::NAN, Vec3::INFINITY]));
        for (x, light) in (0..).zip(lights) {
            assert!(picture.light_at(x, 0).abs_diff_eq(light, light.x / 256.0), "{light}");
        }
        assert_eq!([6, 7].map(|x| picture.light_at(x, 0).y), [0.0, 65_408.0]);
    }
}
