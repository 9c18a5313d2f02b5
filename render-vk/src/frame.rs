//! The description of one picture.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use wirework_assets::Color;

use crate::{Canvas, MeshId, Models, Sky};

/// Everything in one picture. Only meshes, models, textures and the last scene are kept from one frame to the next.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    /// Where the scene is seen from.
    pub camera: Camera,
    /// The backdrop, and all the light.
    pub sky: Sky,
    /// What is in the scene, in any order.
    pub instances: &'a [Instance],
    /// The models in it.
    pub models: Option<&'a Models>,
    /// Names this camera, sky, instances and models. While it and the viewport's size stay the same, the scene is not
    /// drawn again, and a frame costs little more than its overlay. With `None` it is always drawn.
    pub revision: Option<u64>,
    /// Drawn over the scene, in order.
    pub lines: &'a [Line],
    /// The part of the picture that shows the scene; `None` is all of it. The rest is black.
    pub viewport: Option<Rect>,
    /// Drawn over the whole picture, after tone mapping; what comes before its [`Canvas::scene`] is under the scene.
    pub overlay: Option<&'a Canvas>,
}

/// How far an orthographic camera sees, in metres: behind it, and ahead. `view.wgsl` has the same.
pub(crate) const PARALLEL_RANGE: [f32; 2] = [-500.0, 3500.0];

/// A camera that looks along its own -Z, with +Y up. In perspective, it has no far limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In metres.
    pub position: Vec3,
    /// Turns the camera's axes into the world's.
    pub rotation: Quat,
    /// The angle from the bottom of the view to its top, in radians.
    pub vertical_fov: f32,
    /// Nothing nearer than this many metres is drawn.
    pub near: f32,
    /// Makes it orthographic: all is drawn at the size that it would have this many metres away.
    pub parallel: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        let position = Vec3::new(0.0, 2.0, 8.0);
        Self {
            position,
            rotation: Quat::IDENTITY,
            vertical_fov: 50_f32.to_radians(),
            near: 0.05,
            parallel: None,
        }
    }
}

impl Camera {
    /// An upright camera at `position` that faces `target`.
    pub fn looking_at(position: Vec3, target: Vec3) -> Self {
        let back = (position - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        Self { position, rotation, ..Self::default() }
    }

    /// The pixel at which `point` appears in a view of `size`, or `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, size: [u32; 2]) -> Option<Vec2> {
        let size = Vec2::new(size[0] as f32, size[1] as f32);
        let clip = self.clip_from_offset(size.x / size.y) * (point - self.position).extend(1.0);
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, clip.y) / clip.w * 0.5 + 0.5) * size)
    }

    /// Projects an offset from the camera. Depth is 1 at the nearest that it sees, and 0 at the farthest.
    pub(crate) fn clip_from_offset(&self, aspect: f32) -> Mat4 {
        let flat = |distance: f32| {
            let ([near, far], half) = (PARALLEL_RANGE, self.spread(aspect) * distance);
            Mat4::from_translation(Vec3::Z * (far / (far - near)))
                * Mat4::from_scale(Vec3::new(half.x, -half.y, far - near).recip())
        };
        self.parallel.map_or_else(
            || {
                glam::camera::rh::proj::vulkan::perspective_infinite_reverse(
                    self.vertical_fov,
                    aspect,
                    self.near,
                )
            },
            flat,
        ) * Mat4::from_quat(self.rotation.normalize().inverse())
    }

    /// Half the view's width and height, one metre ahead.
    pub(crate) fn spread(&self, aspect: f32) -> Vec2 {
        Vec2::new(aspect, 1.0) * (self.vertical_fov / 2.0).tan()
    }

    pub(crate) fn fault(&self) -> Option<&'static str> {
        if !self.position.is_finite() || !self.rotation.normalize().is_finite() {
            Some("the camera's position or rotation is not finite")
        } else if !(self.vertical_fov > 0.0 && self.vertical_fov < std::f32::consts::PI) {
            Some("the camera's field of view must be above 0 and below 180 degrees")
        } else if !(self.near > 0.0 && self.near.is_finite()) {
            Some("the camera's near distance must be above 0")
        } else if self.parallel.is_some_and(|distance| !(distance > 0.0 && distance.is_finite())) {
            Some("an orthographic camera's distance must be above 0")
        } else {
            None
        }
    }
}

/// One copy of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// Its shape.
    pub mesh: MeshId,
    /// From the mesh's space to the world's. It may scale unevenly, or mirror. An instance whose
    /// transform is not finite is left out.
    pub transform: Mat4,
    /// Its surface.
    pub material: Material,
    /// Varies a textured pattern a little. Keep it the same for an object from frame to frame.
    pub seed: u32,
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

/// A metallic-roughness surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// The surface's colour, which tints its pattern.
    pub color: Color,
    /// 0 for paint, wood or stone; 1 for bare metal.
    pub metallic: f32,
    /// 0 is a mirror, and 1 is chalk.
    pub roughness: f32,
    /// Light given off, as a multiple of `color`. At 1 it is about as bright as in full sun.
    pub glow: f32,
    /// The detail on the surface.
    pub pattern: Pattern,
    /// Below 1, what is behind shows through; at 0 it is not seen. Its shadow is as dark whatever this is.
    pub opacity: f32,
}

impl Default for Material {
    fn default() -> Self {
        let color = Color::linear(0.5, 0.5, 0.5);
        Self { color, metallic: 0.0, roughness: 0.7, glow: 0.0, pattern: Pattern::Plain, opacity: 1.0 }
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
