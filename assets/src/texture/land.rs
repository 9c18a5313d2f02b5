//! The textures of ground and of water. Both repeat, and are linear data.

use glam::Vec2;

use super::noise::{fractal, smooth};
use super::{SIDE, ramp};
use crate::Image;
use crate::color::to_byte;

fn square(side: u32, texel: impl Fn(Vec2) -> [f32; 4]) -> Image {
    Image::from_fn([side; 2], |x, y| texel(Vec2::new(x as f32, y as f32) / side as f32).map(to_byte))
}

/// How bright grass, rock, earth and sand are from place to place, one in each channel, about 1/2.
pub fn grains() -> Image {
    square(SIDE as u32, |at| {
        let (fine, patches) = (smooth(at, [220, 220], 5) - 0.5, fractal(at, [7, 7], 3, 1) - 0.5);
        let blades = smooth(at, [150, 48], 7).max(smooth(at, [52, 140], 8)) - 0.62;
        let warped = at + Vec2::new(0.0, 0.06 * patches);
        let cracks = ramp(0.035, 0.0, (fractal(warped, [5, 9], 3, 21) - 0.5).abs());
        let strata = fractal(warped, [4, 26], 3, 31) - 0.5;
        let pebbles = ramp(0.7, 0.8, smooth(at, [64, 64], 41));
        [
            0.5 + 0.42 * patches + 0.42 * blades + 0.12 * fine,
            0.52 + 0.62 * strata + 0.25 * patches - 0.2 * cracks + 0.08 * fine,
            0.48 + 0.3 * (fractal(at, [12, 12], 3, 51) - 0.5) + 0.13 * pebbles + 0.14 * fine,
            0.5 + 0.1 * (smooth(warped, [6, 34], 61) - 0.5) + 0.08 * fine,
        ]
    })
}

/// The slopes of ripples along u and v in red and green, about 1/2; and in blue, where foam gathers.
pub fn ripples() -> Image {
    square(SIDE as u32 / 2, |at| {
        let height = |at: Vec2| fractal(at, [7, 10], 3, 71);
        let slope = |axis: Vec2| 0.5 + (height(at + axis * 0.004) - height(at - axis * 0.004)) * 3.0;
        [slope(Vec2::X), slope(Vec2::Y), fractal(at, [18, 18], 3, 81), 1.0]
    })
}
