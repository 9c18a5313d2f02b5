//! Where a scene is seen from.

use glam::{Mat3, Mat4, Quat, Vec2, Vec3};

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
