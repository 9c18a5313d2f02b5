//! Between the window's pixels and the world.

use glam::{Vec2, Vec3};
use wirework_render_vk::{Camera, Rect};

/// A camera, and the part of the window that shows what it sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lens {
    pub camera: Camera,
    pub area: Rect,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Lens {
    pub(super) fn size(&self) -> Vec2 {
        self.area.max - self.area.min
    }

    fn middle(&self) -> Vec2 {
        self.area.min.midpoint(self.area.max)
    }

    /// How many pixels a metre takes, one metre ahead.
    fn focal_length(&self) -> f32 {
        self.size().y / 2.0 / (self.camera.vertical_fov / 2.0).tan()
    }

    pub(super) fn forward(&self) -> Vec3 {
        self.camera.rotation * Vec3::NEG_Z
    }

    /// The unit direction from a point to the eye.
    pub(super) fn towards_eye(&self, point: Vec3) -> Vec3 {
        (self.camera.position - point).normalize_or(-self.forward())
    }

    pub(super) fn ray(&self, pixel: Vec2) -> Ray {
        let across = (pixel - self.middle()) / self.focal_length();
        let direction = (self.camera.rotation * Vec3::new(across.x, -across.y, -1.0)).normalize();
        Ray { origin: self.camera.position, direction }
    }

    /// The pixel at which a point appears, unless it is behind the camera.
    pub(super) fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.camera.rotation.conjugate() * (point - self.camera.position);
        (-seen.z > self.camera.near)
            .then(|| self.middle() + Vec2::new(seen.x, -seen.y) * self.focal_length() / -seen.z)
    }

    /// Whether some of a ball is in view, or nearly.
    pub(super) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let reach = radius / self.pixel_size(centre);
        let grown = Rect { min: self.area.min - reach, max: self.area.max + reach };
        centre.distance(self.camera.position) < radius
            || self.project(centre).is_some_and(|at| contains(grown, at))
    }

    /// How many metres a pixel covers at a point.
    pub(super) fn pixel_size(&self, point: Vec3) -> f32 {
        (point - self.camera.position).dot(self.forward()).max(self.camera.near) / self.focal_length()
    }
}

impl Ray {
    pub(super) fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets a plane, if it does so ahead.
    pub(super) fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance > 0.0 && distance.is_finite()).then(|| self.at(distance))
    }
}

pub(super) fn contains(rect: Rect, pixel: Vec2) -> bool {
    rect.min.cmple(pixel).all() && pixel.cmple(rect.max).all()
}

/// The square that reaches `reach` pixels each way from `centre`.
pub(super) fn around(centre: Vec2, reach: f32) -> Rect {
    Rect { min: centre - reach, max: centre + reach }
}

#[cfg(test)]
impl Lens {
    /// A view of the origin from `eye`, in a panel that is not at the window's corner.
    pub(super) fn from_eye(eye: Vec3) -> Lens {
        Lens { camera: Camera::looking_at(eye, Vec3::ZERO), area: Rect::new(200.0, 50.0, 800.0, 600.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_projects_as_the_renderer_does_and_its_rays_lead_back() {
        let (lens, point) = (Lens::from_eye(Vec3::new(4.0, 3.0, 9.0)), Vec3::new(-2.0, 1.0, 0.5));
        let pixel = lens.project(point).unwrap();
        assert!(pixel.abs_diff_eq(lens.area.min + lens.camera.project(point, [800, 600]).unwrap(), 0.01));
        assert!(lens.ray(pixel).on_plane(point, Vec3::Y).unwrap().abs_diff_eq(point, 1e-4));
        assert_eq!(lens.project(lens.camera.position * 2.0), None);
    }
}
