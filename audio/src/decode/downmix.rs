//! Makes decoded samples fit to mix.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

use crate::block::flushed;

/// 12 dB over full scale. Float files do go over, but beyond this a sample is damage.
const LOUDEST: f32 = 4.0;

/// Leaves one or two planes of ordinary numbers.
pub(super) fn to_playable(planes: &mut Vec<Vec<f32>>, channels: &Channels) {
    for sample in planes.iter_mut().flatten() {
        *sample = if sample.is_finite() { flushed(sample.clamp(-LOUDEST, LOUDEST)) } else { 0.0 };
    }
    if planes.len() <= 2 {
        return;
    }
    let shares: Vec<[f32; 2]> = match channels {
        Channels::Positioned(positions) => positions.iter().map(shares).collect(),
        _ => vec![[FRAC_1_SQRT_2; 2]; planes.len()],
    };
    let side = |side: usize| {
        // Keeps the power of unrelated channels.
        let scale = shares.iter().map(|share| share[side] * share[side]).sum::<f32>().max(1.0).sqrt().recip();
        let mut sum = vec![0.0; planes[0].len()];
        for (plane, share) in planes.iter().zip(&shares) {
            sum.iter_mut().zip(plane).for_each(|(sum, sample)| *sum += sample * share[side] * scale);
        }
        sum
    };
    *planes = vec![side(0), side(1)];
}

/// What the left and the right get of one loudspeaker.
fn shares(position: Position) -> [f32; 2] {
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER => [FRAC_1_SQRT_2, 0.0],
        Position::REAR_RIGHT | Position::SIDE_RIGHT | Position::FRONT_RIGHT_CENTER => [0.0, FRAC_1_SQRT_2],
        Position::LFE1 => [0.0; 2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
