//! The face of a wooden crate. Lengths are fractions of its side.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;

use super::{Surface, Texel, bake, noise, ramp};

const FRAME_WIDTH: f32 = 0.13;
const BRACE_WIDTH: f32 = 0.135;
const PLANKS: f32 = 4.0;
const NAIL_RADIUS: f32 = 0.014;

/// Where a point lies on one piece of wood.
struct Board {
    id: u32,
    /// Along the grain, and across it.
    at: Vec2,
    /// The distance to the nearest edge that meets another board.
    edge: f32,
    height: f32,
    brightness: f32,
}

/// A crate's face: a frame around planks, with a diagonal brace, grain and nails.
pub fn wooden_crate() -> Surface {
    bake(None, 80.0, |at| {
        let board = board_at(at);
        let grain = grain(&board);
        let tone = noise::random(board.id, 0, 5);
        let joint = 1.0 - ramp(0.001, 0.007, board.edge);
        let nail = 1.0 - ramp(NAIL_RADIUS * 0.7, NAIL_RADIUS, nail_distance(at));
        let wood = board.brightness * (0.9 + 0.2 * tone) * (0.62 + 0.76 * grain);
        let rounding = 0.007 * (1.0 - ramp(0.0, 0.016, board.edge));
        Texel {
            brightness: wood * (1.0 - 0.7 * joint) * (1.0 - 0.8 * nail),
            height: board.height - rounding + 0.0012 * grain + 0.002 * nail,
            tone,
        }
    })
}

fn board_at(at: Vec2) -> Board {
    let inset = at.min(1.0 - at) - FRAME_WIDTH;
    let frame = |id, at, edge| Board { id, at, edge, height: 0.03, brightness: 1.18 };
    if inset.y < 0.0 {
        return frame(u32::from(at.y > 0.5), at, -inset.y);
    }
    if inset.x < 0.0 {
        return frame(2 + u32::from(at.x > 0.5), Vec2::new(at.y, at.x), inset.y.min(-inset.x));
    }
    let diagonal = Vec2::new(at.x - at.y, at.x + at.y - 1.0) * FRAC_1_SQRT_2;
    let inside_brace = BRACE_WIDTH / 2.0 - diagonal.y.abs();
    if inside_brace > 0.0 {
        let edge = inside_brace.min(inset.min_element());
        return Board { id: 4, at: diagonal, edge, height: 0.025, brightness: 1.1 };
    }
    let plank_width = (1.0 - 2.0 * FRAME_WIDTH) / PLANKS;
    let plank = (at.y - FRAME_WIDTH) / plank_width;
    let edge = (0.5 - (plank.fract() - 0.5).abs()) * plank_width;
    Board { id: 5 + plank as u32, at, edge, height: 0.006, brightness: 0.76 }
}

/// 0 to 1: wandering growth rings, under fine fibres.
fn grain(board: &Board) -> f32 {
    let seed = board.id * 16;
    let rings = (noise::fractal(board.at, [2, 9], 2, seed) * 7.0 + (board.at.y + 1.0) * 14.0).fract();
    let late_wood = ramp(0.0, 0.25, rings) * (1.0 - 0.6 * rings);
    0.35 * late_wood + 0.62 * noise::fractal(board.at, [4, 70], 2, seed + 4)
}

fn nail_distance(at: Vec2) -> f32 {
    // The frame's nails are alike in all four quarters, and the brace's at both its ends.
    let quarter = at.min(1.0 - at);
    let middle = FRAME_WIDTH / 2.0;
    let frame = [Vec2::splat(middle), Vec2::new(0.5, middle), Vec2::new(middle, 0.2)];
    let brace = [Vec2::new(0.21, 0.79), Vec2::new(0.79, 0.21)];
    let distances = frame.map(|nail| nail.distance(quarter)).into_iter().chain(brace.map(|n| n.distance(at)));
    distances.fold(f32::MAX, f32::min)
}
