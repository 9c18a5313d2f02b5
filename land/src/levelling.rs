//! Level ground, for something to stand on.

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Vec2};

use crate::ground::Ground;
use crate::noise::ramp;

/// A rectangle of level ground.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Pad {
    /// Its middle.
    pub middle: Vec2,
    /// The unit direction of its first side.
    pub axis: Vec2,
    /// Half of each side.
    pub half: Vec2,
    /// Its height.
    pub height: f32,
    /// Over how many metres the ground round it eases back to its own shape.
    pub ease: f32,
}

impl Pad {
    /// How far a point is outside it.
    #[inline]
    pub fn distance(&self, point: Vec2) -> f32 {
        let offset = point - self.middle;
        (Vec2::new(offset.dot(self.axis), offset.perp_dot(self.axis)).abs() - self.half)
            .max(Vec2::ZERO)
            .length()
    }
}

impl Ground {
    /// Makes some rectangles level. The slope round one never covers another.
    pub fn level(&mut self, pads: &[Pad]) {
        // Every triangle that reaches into one is level.
        let rim = 1.42 * self.cell();
        for (pad, ease) in pads.iter().map(|it| (it, it.ease)).chain(pads.iter().map(|it| (it, 0.0))) {
            let reach = pad.half.length() + rim + ease;
            let [columns, rows] = self.corners_within(pad.middle - reach, pad.middle + reach);
            for corner in rows.flat_map(|z| columns.clone().map(move |x| [x, z])) {
                let (index, share) =
                    (self.index(corner), ramp(rim + ease + 1e-3, rim, pad.distance(self.place(corner))));
                self.heights[index] =
                    if share < 1.0 { self.heights[index].lerp(pad.height, share) } else { pad.height };
            }
        }
    }
}
