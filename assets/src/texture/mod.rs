//! Generated textures.
//!
//! A [`Surface`] packs a pattern's colour and relief into one texture, so that drawing it costs one
//! look-up. The material's base colour supplies the hue.

mod land;
mod maker;
mod masonry;
mod noise;
mod sprites;
mod wood;

use glam::Vec2;

pub use self::land::{grains, ripples};
pub use self::maker::{Design, Recipe};
pub use self::masonry::{bricks, stone};
pub use self::sprites::{SpriteShape, sprite_sheet};
pub use self::wood::wooden_crate;
use crate::Image;
use crate::color::to_byte;

/// Texels along a surface's side: 2 mm on a crate of 1 m.
const SIDE: usize = 512;
/// How far a ridge keeps light from the ground beside it, in texels.
const CAVITY_REACH: usize = 22;

/// A square pattern that is tinted by a material.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Linear data, not sRGB. Red is brightness, where 2/3 leaves the base colour as it is. Green
    /// and blue are the normal along +u and +v, about 1/2. Alpha is a tone for each board or block,
    /// about 1/2, by which one copy can be made to differ from the next.
    pub texels: Image,
    /// The side of one repeat in metres, or `None` if it is stretched once over each face.
    pub tile_size: Option<f32>,
}

/// One point of a pattern, before its relief is turned into normals.
#[derive(Clone, Copy)]
struct Texel {
    /// Multiplies the base colour, 0 to 1.5.
    brightness: f32,
    /// As a fraction of the texture's side.
    height: f32,
    /// 0 to 1.
    tone: f32,
}

/// Samples `paint` over the unit square. `cavity` is the darkening for each unit of height by which
/// a point lies below its surroundings.
fn bake(tile_size: Option<f32>, cavity: f32, paint: impl Fn(Vec2) -> Texel) -> Surface {
    let centre = |at: usize| (Vec2::new((at % SIDE) as f32, (at / SIDE) as f32) + 0.5) / SIDE as f32;
    let texels: Vec<Texel> = (0..SIDE * SIDE).map(|at| paint(centre(at))).collect();
    let heights: Vec<f32> = texels.iter().map(|texel| texel.height).collect();
    // Each pass transposes, so four blur twice along each axis, which gives a smooth falloff.
    let surroundings = (0..4).fold(heights.clone(), |heights, _| blur_and_transpose(&heights));
    let height = |x: usize, y: usize| heights[y % SIDE * SIDE + x % SIDE];
    let texels = Image::from_fn([SIDE as u32; 2], |x, y| {
        let (x, y) = (x as usize, y as usize);
        let (texel, around) = (texels[y * SIDE + x], surroundings[y * SIDE + x]);
        let fall =
            Vec2::new(height(x + SIDE - 1, y) - height(x + 1, y), height(x, y + SIDE - 1) - height(x, y + 1));
        let normal = (fall * (SIDE as f32 / 2.0)).extend(1.0).normalize() * 0.5 + 0.5;
        let open = (-cavity * (around - texel.height).max(0.0)).exp();
        [texel.brightness * open / 1.5, normal.x, normal.y, texel.tone].map(to_byte)
    });
    Surface { texels, tile_size }
}

fn blur_and_transpose(values: &[f32]) -> Vec<f32> {
    let mut blurred = vec![0.0; SIDE * SIDE];
    let width = 2 * CAVITY_REACH + 1;
    for (y, row) in values.chunks_exact(SIDE).enumerate() {
        let mut sum: f32 = row[..width].iter().sum();
        for x in 0..SIDE {
            blurred[(x + CAVITY_REACH) % SIDE * SIDE + y] = sum / width as f32;
            sum += row[(x + width) % SIDE] - row[x];
        }
    }
    blurred
}

/// A seamless field of cloud, as linear data. Red is its density, and green and blue are how the
/// density grows along +u and +v, about 1/2, from which the side that faces the sun is found.
pub fn clouds() -> Image {
    Image::from_fn([SIDE as u32; 2], |x, y| {
        let at = Vec2::new(x as f32, y as f32) / SIDE as f32;
        let bulk = |at: Vec2| noise::fractal(at, [8, 8], 3, 11);
        let (here, step) = (bulk(at), 0.012);
        let growth = |axis: Vec2| 0.5 + (bulk(at + axis * step) - here) * 2.5;
        let density = 0.5 + (here - 0.5) * 1.5 + (noise::fractal(at, [40, 40], 3, 23) - 0.5) * 0.3;
        [density, growth(Vec2::X), growth(Vec2::Y), 1.0].map(to_byte)
    })
}

/// 0 below `from`, 1 above `to`, and an S-curve between.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean change in the red channel between two columns, or two rows.
    fn step(image: &Image, from: u32, to: u32, rows: bool) -> f32 {
        let red = |a, b| f32::from(if rows { image.pixel(b, a) } else { image.pixel(a, b) }[0]);
        (0..SIDE as u32).map(|at| (red(from, at) - red(to, at)).abs()).sum::<f32>() / SIDE as f32
    }

    #[test]
    fn repeating_textures_have_no_seam() {
        for image in [stone().texels, bricks().texels, clouds()] {
            for rows in [false, true] {
                let inside = (0..8).map(|at| step(&image, at, at + 1, rows)).fold(0.0, f32::max);
                assert!(step(&image, SIDE as u32 - 1, 0, rows) <= inside * 1.5);
            }
        }
    }

    #[test]
    fn surfaces_keep_roughly_the_base_colour_and_lean_no_way() {
        for surface in [wooden_crate(), stone(), bricks()] {
            let pixels = surface.texels.bytes().as_chunks::<4>().0;
            let mean = |c: usize| pixels.iter().map(|p| f64::from(p[c])).sum::<f64>() / pixels.len() as f64;
            assert!((120.0..190.0).contains(&mean(0)), "brightness {}", mean(0));
            assert!((mean(1) - 127.5).abs() < 2.0 && (mean(2) - 127.5).abs() < 2.0);
        }
    }
}
