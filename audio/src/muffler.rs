//! The low-pass filter behind a voice's brightness: two equal poles on each side.

use std::f32::consts::TAU;

use crate::block::{BLOCK, Block, Pace, flushed};

/// The cut-off at a brightness of 0, in Hz: a sound through a wall.
const MUFFLED: f32 = 250.0;
/// The octaves from there to a brightness of 1, at the top of hearing.
const BRIGHTNESS_OCTAVES: f32 = 6.3;

/// The last output of each pole, on each side.
#[derive(Default)]
pub(crate) struct Muffler([[f32; 2]; 2]);

impl Muffler {
    /// Filters one side or both.
    pub(crate) fn process(&mut self, sides: &mut [Block], brightness: f32, pace: Pace) {
        for (side, state) in sides.iter_mut().zip(&mut self.0) {
            if brightness == 1.0 {
                *state = [side[BLOCK - 1]; 2];
            } else {
                let cutoff = MUFFLED * libm::exp2f(BRIGHTNESS_OCTAVES * brightness);
                filter(side, state, libm::expf(-TAU * cutoff / pace.sample_rate as f32));
            }
        }
        if sides.len() == 1 {
            self.0[1] = self.0[0];
        }
    }
}

fn filter(block: &mut Block, state: &mut [f32; 2], pole: f32) {
    let [mut first, mut second] = *state;
    for sample in block {
        first = first * pole + *sample * (1.0 - pole);
        second = second * pole + first * (1.0 - pole);
        *sample = second;
    }
    *state = [first, second].map(flushed);
}
