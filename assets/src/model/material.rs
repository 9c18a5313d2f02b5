//! How a model's surfaces look.

use glam::{Affine2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// A metallic-roughness surface. Each texture multiplies the numbers that it goes with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// It may be empty.
    pub name: String,
    /// Linear red, green, blue and opacity.
    pub color: Vec4,
    /// From 0 to 1.
    pub metallic: f32,
    /// From 0 to 1.
    pub roughness: f32,
    /// The light that it gives off.
    pub emissive: Vec3,
    /// A factor on the normal map's slopes.
    pub bumps: f32,
    /// How much the occlusion map counts, from 0 to 1.
    pub occlusion: f32,
    /// What its opacity does.
    pub alpha: Alpha,
    /// Whether its back is drawn too.
    pub double_sided: bool,
    /// Whether it shows its colour whatever the light.
    pub unlit: bool,
    /// By [`Slot`].
    pub textures: [Option<Texture>; 5],
}

/// What a material's texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// sRGB colour, and opacity.
    Color,
    /// Roughness in green, and metal in blue.
    Finish,
    /// Normals in tangent space.
    Normal,
    /// In red.
    Occlusion,
    /// sRGB light given off.
    Emissive,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// What has less than this is cut out.
    Mask(f32),
    /// What is behind shows through.
    Blend,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Wrap {
    /// Itself again.
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge, drawn out.
    Clamp,
}

/// A picture, and how it is laid on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// Its place among the model's.
    pub picture: u32,
    /// Whether it takes the second set of coordinates.
    pub second_uvs: bool,
    /// What is done to those.
    pub transform: Affine2,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels stay square from near.
    pub pixelated: bool,
}

impl Slot {
    /// In order.
    pub const ALL: [Slot; 5] = [Slot::Color, Slot::Finish, Slot::Normal, Slot::Occlusion, Slot::Emissive];
}

impl Texture {
    /// Smooth and repeating, by the first set of coordinates.
    pub fn of(picture: u32) -> Texture {
        let (transform, wrap) = (Affine2::IDENTITY, [Wrap::Repeat; 2]);
        Texture { picture, second_uvs: false, transform, wrap, pixelated: false }
    }
}

/// Light grey paint.
impl Default for Material {
    fn default() -> Material {
        Material {
            name: String::new(),
            color: Vec4::new(0.6, 0.6, 0.6, 1.0),
            metallic: 0.0,
            roughness: 0.7,
            emissive: Vec3::ZERO,
            bumps: 1.0,
            occlusion: 1.0,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            textures: [None; 5],
        }
    }
}
