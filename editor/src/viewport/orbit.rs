//! The editor's own camera.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{EulerRot, Quat, Vec2, Vec3};
use wirework_render_vk::Camera;

use super::lens::Ray;

const FIELD_OF_VIEW: f32 = 50.0_f32.to_radians();
/// How near and how far the pivot can be, in metres. Zooming in further carries it along.
const DISTANCES: (f32, f32) = (0.5, 20_000.0);
/// The share of the way that is left after one notch of the wheel.
const ZOOM_STEP: f32 = 0.84;
/// A zoom heeds the surface under the pointer only up to this many times the pivot's distance.
const ZOOM_REACH: f32 = 3.0;
/// How many times its own radius a framed thing has around it.
const FRAME_MARGIN: f32 = 1.25;
const GLIDE_SECONDS: f32 = 0.28;

/// An upright camera that looks at a pivot. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Orbit {
    pub pivot: Vec3,
    pub yaw: f32,
    /// Negative when it looks down.
    pub pitch: f32,
    pub distance: f32,
}

impl Default for Orbit {
    fn default() -> Orbit {
        Orbit { pivot: Vec3::ZERO, yaw: 0.55, pitch: -0.45, distance: 12.0 }
    }
}

impl Orbit {
    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn back(&self) -> Vec3 {
        self.rotation() * Vec3::Z
    }

    pub(super) fn eye(&self) -> Vec3 {
        self.pivot + self.back() * self.distance
    }

    pub(super) fn camera(&self) -> Camera {
        Camera {
            position: self.eye(),
            rotation: self.rotation(),
            vertical_fov: FIELD_OF_VIEW,
            near: 0.02,
            parallel: None,
        }
    }

    /// The view from a place, with its pivot as far ahead as this one's.
    pub(super) fn with_eye(self, eye: Vec3, rotation: Quat) -> Orbit {
        let (yaw, pitch, _) = rotation.to_euler(EulerRot::YXZ);
        Orbit { pivot: eye + rotation * Vec3::NEG_Z * self.distance, yaw, pitch, ..self }
    }

    /// Swings the eye round the pivot, by angles to the right and down on the screen.
    pub(super) fn swing(&mut self, angles: Vec2) {
        self.yaw = (self.yaw - angles.x + PI).rem_euclid(TAU) - PI;
        self.pitch = (self.pitch - angles.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns the eye where it is.
    pub(super) fn look(&mut self, angles: Vec2) {
        let eye = self.eye();
        self.swing(angles);
        self.pivot = eye - self.back() * self.distance;
    }

    /// Moves by metres along the camera's own axes.
    pub(super) fn shift(&mut self, way: Vec3) {
        self.pivot += self.rotation() * way;
    }

    /// Moves along `ray`, keeping what is on it where it is on the screen. `surface` is how far along it that is.
    pub(super) fn zoom(&mut self, notches: f32, ray: Ray, surface: Option<f32>) {
        let slant = ray.direction.dot(-self.back());
        let depth = surface
            .map_or(self.distance, |along| along * slant)
            .clamp(DISTANCES.0, self.distance * ZOOM_REACH);
        let left = (depth * ZOOM_STEP.powf(notches)).min(DISTANCES.1.max(depth));
        let eye = ray.at((depth - left) / slant);
        // Zooming out must not pull the pivot away to whatever is far behind it.
        let distance = if notches > 0.0 { left } else { self.distance * left / depth };
        self.distance = distance.clamp(DISTANCES.0, DISTANCES.1);
        self.pivot = eye - self.back() * self.distance;
    }

    /// The same view of a ball, which fits a viewport of this width over its height.
    pub(super) fn framing(self, centre: Vec3, radius: f32, aspect: f32) -> Orbit {
        let half_angle = ((FIELD_OF_VIEW / 2.0).tan() * aspect.min(1.0)).atan();
        let distance = (radius * FRAME_MARGIN / half_angle.sin()).clamp(DISTANCES.0, DISTANCES.1);
        Orbit { pivot: centre, distance, ..self }
    }

    /// The same view of a point, from half as far away.
    pub(super) fn approaching(self, point: Vec3) -> Orbit {
        Orbit {
            pivot: point,
            distance: (self.eye().distance(point) / 2.0).clamp(DISTANCES.0, DISTANCES.1),
            ..self
        }
    }

    /// The view of the pivot from the side that a unit vector points to.
    pub(super) fn seen_from(self, side: Vec3) -> Orbit {
        Orbit { yaw: (side.x + 0.0).atan2(side.z + 0.0), pitch: -side.y.asin(), ..self }
    }
}

/// A camera on its way from one view to another.
pub(super) struct Glide {
    from: Orbit,
    to: Orbit,
    /// From 0 to 1.
    progress: f32,
}

impl Glide {
    pub(super) fn new(from: Orbit, to: Orbit) -> Glide {
        Glide { from, to, progress: 0.0 }
    }

    /// Moves `orbit` on, and returns whether there is still a way to go.
    pub(super) fn advance(&mut self, orbit: &mut Orbit, seconds: f32) -> bool {
        self.progress += seconds / GLIDE_SECONDS;
        let (from, to, share) = (self.from, self.to, 1.0 - (1.0 - self.progress).powi(3));
        let on_the_way = Orbit {
            pivot: from.pivot.lerp(to.pivot, share),
            yaw: from.yaw + ((to.yaw - from.yaw + PI).rem_euclid(TAU) - PI) * share,
            pitch: from.pitch + (to.pitch - from.pitch) * share,
            distance: from.distance + (to.distance - from.distance) * share,
        };
        *orbit = if self.progress < 1.0 { on_the_way } else { to };
        self.progress < 1.0
    }
}

#[cfg(test)]
mod tests {
    use wirework_render_vk::Rect;

    use super::super::lens::{Lens, contains};
    use super::*;

    fn lens(orbit: Orbit) -> Lens {
        Lens { camera: orbit.camera(), area: Rect::new(0.0, 0.0, 400.0, 600.0) }
    }

    #[test]
    fn swinging_keeps_the_pivot_and_looking_keeps_the_eye() {
        let (mut swung, mut turned) = (Orbit::default(), Orbit::default());
        swung.swing(Vec2::new(2.0, 9.0));
        turned.look(Vec2::new(2.0, -0.3));
        assert!(swung.eye().abs_diff_eq(Vec3::Y * 12.0, 1e-4));
        assert!(turned.eye().abs_diff_eq(Orbit::default().eye(), 1e-4) && turned.pivot.length() > 10.0);
    }

    #[test]
    fn zoom_holds_the_point_under_the_pointer_and_never_sticks() {
        let (mut orbit, pixel) = (Orbit::default(), Vec2::new(90.0, 420.0));
        let ground = |orbit| lens(orbit).ray(pixel).on_plane(Vec3::ZERO, Vec3::Y);
        let zoom = |orbit: &mut Orbit, notches| {
            orbit.zoom(notches, lens(*orbit).ray(pixel), ground(*orbit).map(|at| at.distance(orbit.eye())));
        };
        let point = ground(orbit).unwrap();
        zoom(&mut orbit, 3.0);
        assert!(lens(orbit).project(point).unwrap().abs_diff_eq(pixel, 0.1));
        (0..40).for_each(|_| zoom(&mut orbit, 1.0));
        assert!(orbit.eye().y < 0.0, "it goes on through the ground");
        (0..500).for_each(|_| zoom(&mut orbit, -1.0));
        assert!(orbit.eye().is_finite() && orbit.eye().length() > 1000.0);
        (0..90).for_each(|_| zoom(&mut orbit, 1.0));
        assert!(orbit.eye().y < 1.0);
    }

    #[test]
    fn what_is_framed_fits_a_narrow_viewport() {
        let centre = Vec3::new(40.0, 3.0, -7.0);
        let lens = lens(Orbit::default().framing(centre, 5.0, 400.0 / 600.0));
        let edge = lens.project(centre + lens.camera.rotation * Vec3::X * 5.0).unwrap();
        assert!(contains(lens.area, edge) && edge.x > 330.0);
    }

    #[test]
    fn a_glide_turns_the_short_way_and_ends_exactly() {
        let mut orbit = Orbit { yaw: -3.0, ..Orbit::default() };
        let behind = orbit.seen_from(Vec3::NEG_Z);
        let mut glide = Glide::new(orbit, behind);
        while glide.advance(&mut orbit, 0.016) {
            assert!(orbit.eye().z < -10.0);
        }
        assert!(orbit == behind && orbit.eye().abs_diff_eq(Vec3::Z * -12.0, 1e-4));
    }
}
