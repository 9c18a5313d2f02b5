//! Fits the sun's shadow cascades around the view.
//!
//! Each cascade is the square, as the sun sees it, around the sphere that holds the view out to some
//! distance. A sphere's size does not change as the camera turns, and its centre is snapped to whole
//! texels as the camera moves, so shadows do not crawl. A point uses the finest square that holds it.

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::Camera;
use crate::bounds::Volume;

pub(crate) const CASCADES: usize = 4;

/// How far ahead the first cascade reaches, in metres, unless the last reaches over this many times as far.
const NEAREST: f32 = 5.0;
const WIDEST_RATIO: f32 = 150.0;
/// As in `shadowing.wgsl`.
const USED_SHARE: f32 = 0.98;
const SOLE_SHARE: f32 = 0.88;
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
    /// How far ahead each is sure to reach, in metres.
    pub(crate) reaches: [f32; CASCADES],
    /// How far from the camera, away from the sun, depth reaches 0.
    behind: f32,
}

impl Cascades {
    /// They reach `far` metres. Without an `aspect` they hold all that is round the camera. `texels` is the side of one.
    pub(crate) fn fit(camera: &Camera, aspect: Option<f32>, far: f32, sun: Vec3, texels: u32) -> Self {
        let nearest = (far / WIDEST_RATIO).max(NEAREST).min(far / 4.0);
        // Nearer cascades are closer together, as most of a picture is near.
        let reaches = [0.0, 0.28, 0.6, 1.0].map(|share: f32| nearest * (far / nearest).powf(share));
        let right = Vec3::Y.cross(sun).normalize_or(Vec3::X);
        let down = right.cross(sun);
        let flatten = |point: Vec3| Vec2::new(point.dot(right), point.dot(down));
        let forward = camera.rotation.normalize() * Vec3::NEG_Z;
        // The smallest sphere around a pyramid of height 1: through its tip, unless its base is wider.
        let (ahead, radius) = aspect.map_or((0.0, 1.0), |aspect| {
            let corner = camera.spread(aspect).length();
            let ahead = f32::min((1.0 + corner * corner) / 2.0, 1.0);
            (ahead, corner.hypot(1.0 - ahead))
        });
        let eye = flatten(camera.position);
        let squares = reaches.map(|reach| {
            let half_side = radius * reach / USED_SHARE;
            let texel = 2.0 * half_side / texels as f32;
            let centre = ((eye + flatten(forward) * ahead * reach) / texel).round() * texel - eye;
            Square { centre, half_side, texel }
        });
        Self { axes: [right, down, sun], squares, reaches, behind: (ahead + 2.0 * radius) * far }
    }

    /// The scale and bias that turn metres towards the sun into depth.
    pub(crate) fn depth_mapping(&self) -> (f32, f32) {
        let scale = (CASTER_REACH.max(self.behind) + self.behind).recip();
        (scale, self.behind * scale)
    }

    pub(crate) fn clip_from_offset(&self, cascade: usize) -> Mat4 {
        let (Square { centre, half_side, .. }, (scale, bias)) = (self.squares[cascade], self.depth_mapping());
        let x = self.axes[0].extend(-centre.x) / half_side;
        let y = self.axes[1].extend(-centre.y) / half_side;
        Mat4::from_cols(x, y, (self.axes[2] * scale).extend(bias), Vec4::W).transpose()
    }

    /// What casts shadows that may be looked up in a cascade: all in the first volume, but for what is wholly in the second,
    /// whose shadow falls where only the cascade before is used, beyond this one's filter.
    pub(crate) fn casters(&self, cascade: usize, eye: Vec3) -> (Volume, Option<Volume>) {
        let finer = cascade.checked_sub(1).map(|finer| {
            let margin = 4.0 * self.squares[cascade].texel / self.squares[finer].half_side;
            Volume::of(self.clip_from_offset(finer), eye, SOLE_SHARE - margin)
        });
        (Volume::of(self.clip_from_offset(cascade), eye, 1.0), finer)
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
            let cascades = Cascades::fit(&camera, Some(1.6), 300.0, SUN, 1024);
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
            let (cascades, spread) =
                (Cascades::fit(&camera, Some(aspect), 300.0, SUN, 1024), camera.spread(aspect));
            for (cascade, reach) in cascades.reaches.into_iter().enumerate() {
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
