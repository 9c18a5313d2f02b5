//! Textures that are made from a few settings.

use glam::{FloatExt, Vec2};

use super::{noise, ramp};
use crate::color::to_byte;
use crate::{Color, Image};

/// What a made texture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// Squares of two colours.
    Checker,
    /// Lines on a plain ground.
    Grid,
    /// Courses of bricks in mortar.
    Bricks,
    /// Boards with a grain.
    Planks,
    /// Square tiles in grout.
    Tiles,
    /// Mottling.
    Noise,
    /// From one colour to the other and back, downwards.
    Gradient,
}

/// All that a made texture depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recipe {
    /// What it shows.
    pub design: Design,
    /// That of the faces, and that of what lies between them.
    pub colors: [Color; 2],
    /// How many squares, courses, boards or blotches there are down one repeat, from 1 to 64. Where every other one differs, an
    /// odd number is made even.
    pub count: u32,
    /// The width of a joint or a line, as a share of one of those.
    pub gap: f32,
    /// How much each differs from the next, from 0 to 1.
    pub variation: f32,
    /// The pixels along a side, from 16 to 1,024.
    pub side: u32,
}

/// One point of a design.
struct Spot {
    /// How much of the second colour it has.
    between: f32,
    /// From -1 to 1: how much lighter the first is here.
    tone: f32,
    /// As a share of one square, course or board.
    height: f32,
}

impl Recipe {
    /// Its sRGB colours, and its normals, whose green leans up. Both repeat with no seam.
    pub fn make(&self) -> [Image; 2] {
        let (side, count) = (self.side.clamp(16, 1024), self.count.clamp(1, 64));
        let count = if matches!(self.design, Design::Checker | Design::Bricks) {
            count.next_multiple_of(2)
        } else {
            count
        };
        let centre = |at: u32| (Vec2::new((at % side) as f32, (at / side) as f32) + 0.5) / side as f32;
        let pixel = count as f32 / side as f32;
        let spots: Vec<Spot> = (0..side * side).map(|at| self.spot(centre(at), count, pixel)).collect();
        let spot = |x: u32, y: u32| &spots[(y % side * side + x % side) as usize];
        let [face, between] =
            self.colors.map(|it| glam::Vec4::from(it.to_srgb8().map(|byte| f32::from(byte) / 255.0)));
        let colors = Image::from_fn([side; 2], |x, y| {
            let Spot { between: share, tone, .. } = *spot(x, y);
            let face =
                (face.truncate() * (1.0 + 0.45 * tone * self.variation.clamp(0.0, 1.0))).extend(face.w);
            face.lerp(between, share).to_array().map(to_byte)
        });
        let normals = Image::from_fn([side; 2], |x, y| {
            let fall = Vec2::new(
                spot(x + side - 1, y).height - spot(x + 1, y).height,
                spot(x, y + 1).height - spot(x, y + side - 1).height,
            );
            ((fall / (2.0 * pixel)).extend(1.0).normalize() * 0.5 + 0.5).extend(1.0).to_array().map(to_byte)
        });
        [colors, normals]
    }

    /// `pixel` is the side of one, as a share of a square.
    fn spot(&self, at: Vec2, count: u32, pixel: f32) -> Spot {
        let (cell, half_gap) = (at * count as f32, self.gap.clamp(0.0, 0.9) / 2.0);
        let to_edge = |at: f32| 0.5 - (at.fract() - 0.5).abs();
        let signed = |share: f32| share * 2.0 - 1.0;
        let mottle = || signed(noise::fractal(at, [count * 2; 2], 3, 5));
        // A block that is `edge` from its nearest joint, rounded over a width.
        let block = |edge: f32, rounding: f32, tone: f32, roughness: f32| {
            let inside = ramp(half_gap - pixel / 2.0, half_gap + pixel / 2.0, edge);
            let raised = ramp(half_gap - pixel, half_gap + rounding + pixel, edge);
            let between = if half_gap > 0.0 { 1.0 - inside } else { 0.0 };
            Spot { between, tone, height: raised * rounding * 0.6 + roughness }
        };
        let (column, row) = (cell.x as u32, cell.y as u32);
        match self.design {
            Design::Checker => {
                let (tone, edge) =
                    (signed(noise::random(column, row, 3)) * 0.5, to_edge(cell.x).min(to_edge(cell.y)));
                Spot {
                    between: ((column + row) % 2) as f32,
                    tone,
                    height: 0.006 * ramp(0.0, 0.02 + pixel, edge),
                }
            }
            Design::Grid => block(to_edge(cell.x).min(to_edge(cell.y)), 0.01, mottle() * 0.4, 0.0),
            Design::Tiles => {
                let tone = signed(noise::random(column, row, 3)) * 0.7 + mottle() * 0.3;
                block(to_edge(cell.x).min(to_edge(cell.y)), 0.04, tone, 0.0)
            }
            Design::Bricks => {
                let (along, grit) =
                    (cell.x / 2.0 + (row % 2) as f32 / 2.0, signed(noise::fractal(at, [count * 6; 2], 2, 9)));
                let tone = signed(noise::random(along as u32 % (count / 2), row, 3)) * 0.8
                    + mottle() * 0.5
                    + grit * 0.3;
                block((to_edge(along) * 2.0).min(to_edge(cell.y)) + grit * 0.02, 0.08, tone, grit * 0.012)
            }
            Design::Planks => {
                let (own, along) = (noise::random(0, row, 3), at.x + noise::random(1, row, 3));
                let grain = signed(noise::fractal(at + own, [2, count * 9], 3, row));
                let edge = to_edge(cell.y).min(to_edge(along) * count as f32);
                block(edge, 0.04, signed(own) * 0.6 + grain, grain * 0.008)
            }
            Design::Noise => {
                let level = noise::fractal(at, [count; 2], 5, 1);
                Spot {
                    between: ramp(0.25, 0.75, level),
                    tone: signed(noise::smooth(at, [count * 24; 2], 7)),
                    height: level * 0.15,
                }
            }
            Design::Gradient => {
                let level = to_edge(cell.y) * 2.0;
                Spot { between: level, tone: mottle() * 0.3, height: 0.0.lerp(0.05, ramp(0.0, 1.0, level)) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DESIGNS: [Design; 7] = {
        use Design::*;
        [Checker, Grid, Bricks, Planks, Tiles, Noise, Gradient]
    };

    fn recipe(design: Design, count: u32) -> Recipe {
        Recipe {
            design,
            colors: [0xc08050, 0x303030].map(Color::hex),
            count,
            gap: 0.1,
            variation: 0.6,
            side: 96,
        }
    }

    #[test]
    fn each_design_repeats_with_no_seam_and_has_relief() {
        for (design, count) in DESIGNS.into_iter().flat_map(|it| [(it, 3), (it, 4)]) {
            let made = recipe(design, count).make();
            for (image, channel, rows) in made.iter().flat_map(|it| [(it, 0, false), (it, 1, true)]) {
                let value = |a: u32, b: u32| if rows { image.pixel(b, a % 96) } else { image.pixel(a % 96, b) }[channel];
                let step = |at: u32| {
                    (0..96).map(|b| u32::from(value(at, b).abs_diff(value(at + 1, b)))).sum::<u32>()
                };
                let inside = (0..95).map(step).max().unwrap();
                assert!(step(95) <= inside + inside / 4, "{design:?} {count}: {} against {inside}", step(95));
            }
            let steepest = made[1].bytes().as_chunks::<4>().0.iter().map(|it| it[1].abs_diff(128)).max();
            assert!(steepest > Some(2), "{design:?} {count}: {steepest:?}");
        }
    }

    #[test]
    fn each_setting_changes_the_bricks_and_none_breaks_them() {
        let usual = recipe(Design::Bricks, 4);
        for other in [
            Recipe { count: 0, ..usual },
            Recipe { gap: f32::NAN, ..usual },
            Recipe { variation: 0.0, ..usual },
            Recipe { side: 0, ..usual },
            Recipe { colors: [Color::WHITE; 2], ..usual },
        ] {
            assert_ne!(other.make()[0], usual.make()[0], "{other:?}");
        }
    }
}
