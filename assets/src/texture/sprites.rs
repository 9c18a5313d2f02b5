//! The shapes of particles, trails and marks, on one sheet.

use glam::Vec2;

use super::{noise, ramp};
use crate::Image;
use crate::color::to_byte;

/// The pixels along the side of one shape.
const CELL: u32 = 128;

/// A white shape that fades out before the edge of its square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteShape {
    /// Bright in the middle.
    Glow,
    /// A puff of smoke.
    Puff,
    /// A ragged tongue of flame.
    Flame,
    /// A thin ring.
    Ring,
    /// A square with sharp edges.
    Square,
    /// A twinkle with four points.
    Star,
    /// A blot with a ragged edge.
    Splat,
    /// A level band that runs from side to side, so that many join up.
    Band,
}

impl SpriteShape {
    const ALL: [SpriteShape; 8] = {
        use SpriteShape::*;
        [Glow, Puff, Flame, Ring, Square, Star, Splat, Band]
    };

    /// Its top left and bottom right corners on the sheet, from 0 to 1.
    pub fn corners(self) -> [Vec2; 2] {
        let (cell, inset) = (
            Vec2::new((self as u8 % 4).into(), (self as u8 / 4).into()),
            f32::from(self == SpriteShape::Band) / 2.0,
        );
        [Vec2::new(inset, 0.0), Vec2::new(1.0 - inset, 1.0)].map(|it| (cell + it) / Vec2::new(4.0, 2.0))
    }

    /// Its brightness and its opacity at a point, from -1 to 1 each way.
    fn at(self, at: Vec2) -> (f32, f32) {
        let (radius, billow) = (at.length(), noise::fractal(at / 2.0, [4, 4], 4, self as u32));
        let within = |from: f32, to: f32, value: f32| 1.0 - ramp(from, to, value);
        let rim = within(0.8, 0.97, radius);
        match self {
            SpriteShape::Glow => (1.0, (-5.0 * radius * radius).exp() * rim),
            SpriteShape::Puff => {
                (0.72 + 0.5 * billow - 0.1 * at.y, within(0.1, 0.95, radius + (0.5 - billow) * 0.8) * rim)
            }
            SpriteShape::Flame => {
                (0.6 + 0.8 * billow, within(0.15, 0.75, radius + (0.5 - billow) * 1.2) * rim)
            }
            SpriteShape::Ring => (1.0, ramp(0.6, 0.88, radius).powi(3) * within(0.88, 0.95, radius)),
            SpriteShape::Square => (1.0, within(0.86, 0.9, at.abs().max_element())),
            SpriteShape::Star => (1.0, within(0.25, 1.0, at.abs().map(f32::sqrt).element_sum()) * rim),
            SpriteShape::Splat => {
                (0.7 + 0.5 * billow, within(0.42, 0.72, radius + (0.5 - billow) * 0.9) * rim)
            }
            SpriteShape::Band => (1.0, within(0.45, 0.95, at.y.abs()) * within(0.8, 0.97, at.x.abs())),
        }
    }
}

/// Every [`SpriteShape`].
pub fn sprite_sheet() -> Image {
    Image::from_fn([4 * CELL, 2 * CELL], |x, y| {
        let at = (Vec2::new((x % CELL) as f32, (y % CELL) as f32) + 0.5) / CELL as f32 * 2.0 - 1.0;
        let (brightness, opacity) = SpriteShape::ALL[(y / CELL * 4 + x / CELL) as usize].at(at);
        [brightness, brightness, brightness, opacity].map(to_byte)
    })
}
