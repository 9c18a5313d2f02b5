//! Fits the sun's shadow cascades around the view.
//!
//! Each cascade is the square, as the sun sees it, around the sphere that holds the view out to some
//! distance. A sphere's size does not change as the camera turns, and its centre is snapped to whole
//! texels as the camera moves, so shadows do not crawl. A point uses the finest square that holds it.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::Camera;
use crate::draw_list::Bounds;

pub(crate) const CASCADES: usize = 4;

/// How far ahead each cascade is sure to reach, in metres. Shadows fade over the last fifth.
pub(crate) const REACH: [f32; CASCADES] = [5.0, 14.0, 36.0, 120.0];
/// As in `shadowing.wgsl`.
const USED_SHARE: f32 = 0.98;
/// How far towards the sun casters are looked for, in metres. More would cost depth precision.
const CASTER_REACH: f32 = 1000.0;

/// One cascade, in metres from the camera along the map's axes.
#[derive(Clone, Copy)]
pub(crate) struct Square {
    pub(crate) centre: Vec2,
    pub(crate) half_side: f32,
    pub(crate) texel: f32,
}

pub(crate) struct Cascades {
    /// The map's right and down, and the direction of the sun.
    pub(crate) axes: [Vec3; 3],
    pub(crate) squares: [Square; CASCADES],
    /// How far from the camera, away from the sun, depth reaches 0.
    behind: f32,
}

impl Cascades {
    /// `texels` is the side of one cascade.
    pub(crate) fn fit(camera: &Camera, aspect: f32, sun: Vec3, texels: u32) -> Self {
        let right = Vec3::Y.cross(sun).normalize_or(Vec3::X);
        let down = right.cross(sun);
        let flatten = |point: Vec3| Vec2::new(point.dot(right), point.dot(down));
        let forward = camera.rotation.normalize() * Vec3::NEG_Z;
        let corner = camera.spread(aspect).length();
        // The smallest sphere around a pyramid of height 1: through its tip, unless its base is wider.
        let ahead = f32::min((1.0 + corner * corner) / 2.0, 1.0);
        let radius = corner.hypot(1.0 - ahead);
        let eye = flatten(camera.position);
        let squares = REACH.map(|reach| {
            let half_side = radius * reach / USED_SHARE;
            let texel = 2.0 * half_side / texels as f32;
            let centre = ((eye + flatten(forward) * ahead * reach) / texel).round() * texel - eye;
            Square { centre, half_side, texel }
        });
        Self { axes: [right, down, sun], squares, behind: (ahead + 2.0 * radius) * REACH[CASCADES - 1] }
    }

    /// The scale and bias that turn metres towards the sun into depth.
    pub(crate) fn depth_mapping(&self) -> (f32, f32) {
        let scale = (CASTER_REACH + self.behind).recip();
        (scale, self.behind * scale)
    }

    pub(crate) fn clip_from_offset(&self, cascade: usize) -> Mat4 {
        let (Square { centre, half_side, .. }, (scale, bias)) = (self.squares[cascade], self.depth_mapping());
        let x = self.axes[0].extend(-centre.x) / half_side;
        let y = self.axes[1].extend(-centre.y) / half_side;
        Mat4::from_cols(x, y, (self.axes[2] * scale).extend(bias), Vec4::W).transpose()
    }

    /// A bit for each cascade in which something's shadow may be looked up.
    pub(crate) fn touched_by(&self, bounds: &Bounds) -> u8 {
        let [right, down, sun] = self.axes;
        if !(-self.behind - bounds.reach(sun)..CASTER_REACH + bounds.reach(sun))
            .contains(&bounds.centre.dot(sun))
        {
            return 0;
        }
        let centre = Vec2::new(bounds.centre.dot(right), bounds.centre.dot(down));
        let reach = Vec2::new(bounds.reach(right), bounds.reach(down));
        let mut touched = 0;
        for (index, square) in self.squares.iter().enumerate() {
            let apart = (centre - square.centre).abs();
            touched |= u8::from((apart - reach).max_element() < square.half_side) << index;
            // Its whole shadow falls where this cascade is used, beyond the next one's filter.
            let margin = 16.0 * square.texel;
            if (apart + reach).max_element() < square.half_side * USED_SHARE - margin {
                break;
            }
        }
        touched
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SUN: Vec3 = Vec3::new(0.6, 0.64, 0.48);

    fn wandering_cameras() -> impl Iterator<Item = Camera> {
        (0..40).map(|step| step as f32).map(|step| Camera {
            vertical_fov: 0.9,
            ..Camera::looking_at(Vec3::new(step * 0.37, 3.0 + step.sin(), step * -0.11), Vec3::X * 7.0)
        })
    }

    #[test]
    fn a_point_stays_in_the_same_part_of_its_texel_as_the_camera_moves() {
        for camera in wandering_cameras() {
            let cascades = Cascades::fit(&camera, 1.6, SUN, 1024);
            for cascade in 0..CASCADES {
                let texels =
                    cascades.clip_from_offset(cascade).transform_point3(-camera.position).truncate() * 512.0;
                assert!(texels.abs_diff_eq(texels.round(), 0.01), "{texels}");
            }
        }
    }

    #[test]
    fn each_cascade_holds_the_view_out_to_its_reach() {
        for (camera, aspect) in wandering_cameras().zip([0.5, 1.0, 1.8, 3.5].into_iter().cycle()) {
            let (cascades, spread) = (Cascades::fit(&camera, aspect, SUN, 1024), camera.spread(aspect));
            for (cascade, reach) in REACH.into_iter().enumerate() {
                let corners = [Vec2::ONE, -Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
                for corner in corners.map(|at| (at * spread).extend(-1.0)).into_iter().chain([Vec3::ZERO]) {
                    let clip =
                        cascades.clip_from_offset(cascade).transform_point3(camera.rotation * corner * reach);
                    assert!(
                        clip.truncate().abs().max_element() < 1.0 && (0.0..1.0).contains(&clip.z),
                        "{clip}"
                    );
                }
            }
        }
    }
}
