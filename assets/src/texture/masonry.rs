//! Walls of blocks laid in courses.

use glam::{FloatExt, Vec2};

use super::{Surface, Texel, bake, noise, ramp};

/// How a wall is laid. Lengths are in metres.
struct Bond {
    tile_size: f32,
    /// Courses in one repeat; an even number, as every other one is shifted.
    courses: u32,
    /// Blocks in one repeat of a course.
    blocks: u32,
    /// How far an upright joint may stray, as a fraction of a block.
    stray: f32,
    joint_width: f32,
    /// How much of a block's edge is worn round.
    wear: f32,
    mortar_brightness: f32,
}

/// Dressed stone in courses of 0.5 m, with blocks of uneven length.
pub fn stone() -> Surface {
    lay(&Bond {
        tile_size: 3.0,
        courses: 6,
        blocks: 3,
        stray: 0.4,
        joint_width: 0.024,
        wear: 0.045,
        mortar_brightness: 0.55,
    })
}

/// Bricks of 25 by 8.3 cm, joint included.
pub fn bricks() -> Surface {
    lay(&Bond {
        tile_size: 1.0,
        courses: 12,
        blocks: 4,
        stray: 0.0,
        joint_width: 0.01,
        wear: 0.007,
        mortar_brightness: 0.6,
    })
}

fn lay(bond: &Bond) -> Surface {
    bake(Some(bond.tile_size), 70.0, |at| {
        let (tone, edge) = block_at(bond, at);
        let chipped = edge + (noise::fractal(at, [24, 24], 2, 3) - 0.5) * bond.wear * 0.5;
        let joint = bond.joint_width / 2.0;
        let mottle = noise::fractal(at + tone, [10, 14], 3, 7);
        let grit = noise::smooth(at, [170, 170], 13);
        let face = (0.82 + 0.36 * tone) * (0.72 + 0.56 * mottle);
        let raised = ramp(0.0, joint + bond.wear, chipped) * bond.wear * (0.3 + 0.35 * mottle);
        Texel {
            brightness: bond.mortar_brightness.lerp(face, ramp(joint * 0.6, joint * 1.4, chipped))
                * (0.93 + 0.14 * grit),
            height: raised / bond.tile_size + 0.0005 * grit,
            tone,
        }
    })
}

/// The tone of the block at a point, and how many metres the point is from the block's edge.
fn block_at(bond: &Bond, at: Vec2) -> (f32, f32) {
    let down = at.y * bond.courses as f32;
    let course = down as u32;
    let along = (at.x + 1.0) * bond.blocks as f32 + (course % 2) as f32 * 0.5;
    let joint = |n: u32| n as f32 + (noise::random(n % bond.blocks, course, 1) - 0.5) * bond.stray;
    let nearest = along.round() as u32;
    let block = if along < joint(nearest) { nearest - 1 } else { nearest };
    let to_upright = (along - joint(nearest)).abs() / bond.blocks as f32;
    let to_bed = (0.5 - (down.fract() - 0.5).abs()) / bond.courses as f32;
    (noise::random(block % bond.blocks, course, 2), to_upright.min(to_bed) * bond.tile_size)
}
