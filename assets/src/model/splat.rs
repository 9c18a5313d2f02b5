//! Gaussian splats: the soft, coloured blobs that a captured place is made of.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec4};

/// A size is stored as this many steps for each doubling, from two to the power of minus `LEAST`. `splats.wgsl` has the same.
const STEPS: f32 = 1024.0;
const LEAST: f32 = 32.0;
/// Questions about the whole of a capture are answered from about this many of its splats.
const SAMPLE: usize = 30_000;
/// A capture has strays far out, so one in this many on each side is not counted in its bounds.
const STRAYS: usize = 500;

/// One splat, as the renderer reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Splat {
    /// Its middle.
    pub position: Vec3,
    /// sRGB, and its opacity in the middle.
    pub color: [u8; 4],
    rotation: [i16; 4],
    size: [u16; 4],
}

impl Splat {
    /// The most that a model may have. They fit the buffer that every device allows.
    pub const MOST: usize = 4_000_000;

    /// `size` is the standard deviation along each of its axes, and `color` is from 0 to 1. The rotation may be of any length.
    pub fn new(position: Vec3, rotation: Quat, size: Vec3, color: Vec4) -> Splat {
        Splat {
            position,
            color: color.to_array().map(crate::color::to_byte),
            rotation: Vec4::from(rotation)
                .normalize_or(Vec4::W)
                .to_array()
                .map(|it| (it * 32767.0).round() as i16),
            size: size.extend(0.0).to_array().map(|it| ((libm::log2f(it) + LEAST) * STEPS).round() as u16),
        }
    }

    /// Its standard deviation along each of its axes.
    pub fn size(&self) -> Vec3 {
        [0, 1, 2].map(|axis| libm::exp2f(f32::from(self.size[axis]) / STEPS - LEAST)).into()
    }

    /// How those are turned.
    pub fn rotation(&self) -> Quat {
        Quat::from_vec4(Vec4::from(self.rotation.map(f32::from)).normalize_or(Vec4::W))
    }

    fn sample(all: &[Splat]) -> impl Iterator<Item = &Splat> {
        all.iter().step_by(all.len() / SAMPLE + 1)
    }

    /// The lowest and highest corners of the box that holds the middles of some, but for their strays.
    pub(super) fn bounds(all: &[Splat]) -> Option<[Vec3; 2]> {
        let ends = |axis: usize| {
            let mut along: Vec<f32> = Splat::sample(all).map(|it| it.position[axis]).collect();
            along.sort_unstable_by(f32::total_cmp);
            let strays = along.len() / STRAYS;
            Some([*along.get(strays)?, along[along.len() - 1 - strays]])
        };
        let [x, y, z] = [ends(0)?, ends(1)?, ends(2)?];
        Some([0, 1].map(|end| Vec3::new(x[end], y[end], z[end])))
    }

    /// About how many times `direction` a ray goes before it meets one of some that can be seen well.
    pub fn first_met(all: &[Splat], origin: Vec3, direction: Vec3) -> Option<f32> {
        let met = |it: &Splat| {
            let along = (it.position - origin).dot(direction) / direction.length_squared();
            let miss = it.position.distance(origin + direction * along);
            // Only some are tried, so the ray is a narrow cone.
            let is_near =
                miss < 0.01 * along * direction.length() || miss < 1.0 && miss < it.size().min_element();
            (along > 0.0 && is_near).then_some(along)
        };
        Splat::sample(all).filter(|it| it.color[3] > 64).filter_map(met).reduce(f32::min)
    }
}
