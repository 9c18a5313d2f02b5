//! How surfaces look: what each instance has of its own, and what many share.

use glam::{Affine2, Vec2, Vec3};
use wirework_assets::Color;
use wirework_assets::model::{SharedPicture, Wrap};

use crate::SurfaceId;

/// One instance's metallic-roughness surface. Instances that differ only in their numbers are drawn together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The surface's colour, which tints its pattern or its textures.
    pub color: Color,
    /// 0 for paint, wood or stone; 1 for bare metal.
    pub metallic: f32,
    /// 0 is a mirror, and 1 is chalk.
    pub roughness: f32,
    /// Light given off, as a multiple of its colour. At 1 it is about as bright as in full sun.
    pub glow: f32,
    /// The detail on a mesh that has no `surface`.
    pub pattern: Pattern,
    /// Its textures, and how it blends.
    pub surface: Option<SurfaceId>,
    /// What is done to the coordinates of those textures.
    pub laying: Affine2,
    /// Below 1, what is behind shows through; at 0 it is not seen. Its shadow is as dark whatever this is.
    pub opacity: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Color::linear(0.5, 0.5, 0.5),
            metallic: 0.0,
            roughness: 0.7,
            glow: 0.0,
            pattern: Pattern::Plain,
            surface: None,
            laying: Affine2::IDENTITY,
            opacity: 1.0,
        }
    }
}

/// Built-in surface detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    /// None.
    #[default]
    Plain,
    /// A wooden crate's face, stretched over each face of a box.
    Crate,
    /// Dressed stone blocks, tiled by real size.
    Stone,
    /// Bricks, tiled by real size.
    Bricks,
    /// Soft lines a metre apart in world space, for floors.
    Grid,
    /// Grass, rock, earth and sand, for a model. Its corners' first coordinates are in metres; their second are the shares of rock and of
    /// earth, and their opacity that of sand.
    Ground,
    /// Moving ripples, for a model with an opacity just under 1. Its corners' first coordinates are in metres, and their second begin with the
    /// depth. Its metallic is how strong the ripples are, and its glow how many metres can be seen down.
    Water,
}

/// How a surface meets what is behind it. Only the first two cast shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blending {
    /// It hides it.
    #[default]
    Opaque,
    /// It hides it, but is cut out where it has less opacity than this.
    Cutout(f32),
    /// It is laid over it by its opacity.
    Alpha,
    /// Its light is added to it.
    Additive,
    /// Its light is taken from it.
    Subtractive,
    /// The two count equally.
    Average,
}

/// A picture, and how it is laid on.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The picture.
    pub picture: SharedPicture,
    /// What lies past its edge, across and down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels stay square from near.
    pub pixelated: bool,
}

/// What instances must share to be drawn together. Each map multiplies the number that it goes with.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// sRGB colour, and opacity.
    pub color: Option<Map>,
    /// In green, so that it may be grey or packed as in glTF.
    pub roughness: Option<Map>,
    /// In blue.
    pub metallic: Option<Map>,
    /// Normals in tangent space.
    pub normal: Option<Map>,
    /// In red.
    pub occlusion: Option<Map>,
    /// sRGB light given off, in place of its colour.
    pub glow: Option<Map>,
    /// In green, or in its own opacity.
    pub opacity: Option<Map>,
    /// Factors on the slopes of the normals' red and green. Green leans up.
    pub bumps: Vec2,
    /// How much the occlusion counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// It multiplies the light that is given off.
    pub glow_color: Vec3,
    /// How it meets what is behind it.
    pub blending: Blending,
    /// Whether its back is drawn too.
    pub double_sided: bool,
    /// Whether it shows its colour whatever the light.
    pub unlit: bool,
    /// Whether its coordinates are in metres, and do not stretch with it.
    pub by_size: bool,
    /// A panorama that it mirrors in place of its surroundings, and how much of that shows head on, from 0 to 1. Seven
    /// panoramas can be mirrored at once, and a surface with another mirrors its surroundings.
    pub reflection: Option<(SharedPicture, f32)>,
}

impl Default for Surface {
    fn default() -> Surface {
        let [color, roughness, metallic, normal, occlusion, glow, opacity] = Default::default();
        Surface {
            color,
            roughness,
            metallic,
            normal,
            occlusion,
            glow,
            opacity,
            bumps: Vec2::ONE,
            occlusion_strength: 1.0,
            glow_color: Vec3::ONE,
            blending: Blending::Opaque,
            double_sided: false,
            unlit: false,
            by_size: false,
            reflection: None,
        }
    }
}
