//! Smooth random fields, from arithmetic that every processor does alike.

use glam::{FloatExt, IVec2, Vec2};

#[inline]
pub(crate) fn scramble(x: u32, y: u32, seed: u32) -> u32 {
    let mut bits = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ seed.wrapping_mul(0xc2b2_ae3d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    bits ^ (bits >> 16)
}

/// 0 at `from`, 1 at `to`, and an S-curve between.
#[inline]
pub(crate) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From about -1 to 1, with bumps that are about 1 across.
#[inline]
pub(crate) fn bumps(at: Vec2, seed: u32) -> f32 {
    // Truncated and put right, as `floor` is a call on the oldest processors.
    let near = at.as_ivec2();
    let cell = near - IVec2::from(at.cmplt(near.as_vec2()));
    let within = at - cell.as_vec2();
    let slope = |x: i32, y: i32| {
        let bits = scramble(cell.x.wrapping_add(x) as u32, cell.y.wrapping_add(y) as u32, seed);
        Vec2::new(f32::from(bits as i16), f32::from((bits >> 16) as i16))
            .dot(within - IVec2::new(x, y).as_vec2())
    };
    let share = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    slope(0, 0).lerp(slope(1, 0), share.x).lerp(slope(0, 1).lerp(slope(1, 1), share.x), share.y) / 18_000.0
}

/// Layers of [`bumps`], each about twice as fine as the last and `gain` times as strong, after `fold` has had each.
#[inline]
pub(crate) fn layers(mut at: Vec2, seed: u32, (count, gain): (u32, f32), fold: impl Fn(f32) -> f32) -> f32 {
    let (mut sum, mut total, mut strength) = (0.0, 0.0, 1.0);
    for layer in 0..count {
        // Turned and moved, so that no two lattices line up.
        at += 17.31;
        (sum, total) =
            (sum + strength * fold(bumps(at, seed.wrapping_mul(16).wrapping_add(layer))), total + strength);
        (at, strength) = (at.rotate(Vec2::new(1.6, 1.2)), strength * gain);
    }
    sum / total
}
