//! The description of one picture.

use glam::{Vec2, Vec3};
use wirework_assets::Color;
use wirework_assets::model::SharedPicture;

use crate::{Camera, Canvas, Decal, Effects, Lamp, Probe, Scene, Sky, Sprite};

/// Everything in one picture.
#[derive(Clone, Default)]
pub struct Frame<'a> {
    /// Where the scene is seen from.
    pub camera: Camera,
    /// The backdrop, the air, and the light of the sun.
    pub sky: Sky,
    /// What is done to the picture of the scene.
    pub effects: Effects,
    /// Its meshes and models.
    pub scene: Option<&'a Scene>,
    /// In any order. The 512 that reach nearest to the camera, of those that light anything in view, count.
    pub lamps: &'a [Lamp],
    /// In any order. The eight that are nearest to the camera count.
    pub probes: &'a [Probe],
    /// Each lies over those before it.
    pub decals: &'a [Decal],
    /// In any order.
    pub sprites: &'a [Sprite],
    /// Those that its sprites and decals name.
    pub pictures: &'a [SharedPicture],
    /// Names all of the above. While it and the viewport's size stay the same, the scene is not drawn again, and a frame costs
    /// little more than its overlay. With `None` it is always drawn.
    pub revision: Option<u64>,
    /// Drawn over the scene, in order.
    pub lines: &'a [Line],
    /// The part of the picture that shows the scene; `None` is all of it. The rest is black.
    pub viewport: Option<Rect>,
    /// Drawn over the whole picture, after tone mapping; what comes before its [`Canvas::scene`] is under the scene.
    pub overlay: Option<&'a Canvas>,
}

/// A straight line in the world, unlit, and equally wide at any distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// Where it starts and ends. One that is not finite is left out.
    pub ends: [Vec3; 2],
    /// Its colour and opacity at each end.
    pub colors: [Color; 2],
    /// In pixels.
    pub width: f32,
    /// A factor on its opacity wherever an instance is in front of it: with 0 it is hidden there.
    pub hidden: f32,
}

/// A rectangle in pixels, from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From the left and top edges, and the size.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// The whole pixels that the rectangle covers in a picture of `size`, if there are any.
    pub(crate) fn pixels(self, size: [u32; 2]) -> Option<Pixels> {
        let snap = |corner: Vec2| corner.round().as_uvec2().min(size.into());
        let (min, max) = (snap(self.min), snap(self.max));
        min.cmplt(max).all().then(|| Pixels { origin: min.into(), size: (max - min).into() })
    }
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pixels {
    pub(crate) origin: [u32; 2],
    pub(crate) size: [u32; 2],
}

impl Pixels {
    pub(crate) fn all(size: [u32; 2]) -> Self {
        Self { origin: [0, 0], size }
    }
}
