//! Seamless value noise.

use glam::{FloatExt, Vec2};

/// A number from 0 to 1 that depends only on the arguments.
pub(super) fn random(x: u32, y: u32, seed: u32) -> f32 {
    let mut bits = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1 that repeats with the unit square, which it divides into `cells`.
pub(super) fn smooth(at: Vec2, cells: [u32; 2], seed: u32) -> f32 {
    // Shifted to be positive, so that truncating finds the cell, and by the seed, so that the
    // lattices of different layers do not line up.
    let axis = |at: f32, cells: u32| {
        let at = (at + 4.0) * cells as f32 + (seed % 8) as f32 * 0.37;
        let (cell, t) = (at as u32, at - at as u32 as f32);
        (cell % cells, (cell + 1) % cells, t * t * (3.0 - 2.0 * t))
    };
    let ((left, right, across), (top, bottom, down)) = (axis(at.x, cells[0]), axis(at.y, cells[1]));
    let row = |y| random(left, y, seed).lerp(random(right, y, seed), across);
    row(top).lerp(row(bottom), down)
}

/// Layers of [`smooth`] noise, each twice as fine and half as strong as the one before.
pub(super) fn fractal(at: Vec2, cells: [u32; 2], layers: u32, seed: u32) -> f32 {
    let layer = |n: u32| smooth(at, cells.map(|count| count << n), seed + n) / (1 << n) as f32;
    (0..layers).map(layer).sum::<f32>() / (2.0 - 2.0 / (1 << layers) as f32)
}
