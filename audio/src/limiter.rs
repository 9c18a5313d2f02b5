//! A look-ahead limiter. It turns the mix down before a peak arrives, and so never bends the waveform.
//!
//! Each frame needs some gain to stay under the ceiling. The limiter takes the lowest need in a recent window,
//! lets that recover slowly, and averages it over the look-ahead while the signal is delayed by as much. Every
//! term of the average that meets a frame is at most that frame's need, so the ceiling always holds.

use std::collections::VecDeque;

/// -1 dB, which leaves room for the peaks that a converter draws between samples.
const CEILING: f32 = 0.89;
/// How long the gain takes to come down, and so the delay, in seconds.
const LOOK_AHEAD: f32 = 0.003;
/// How long the gain stays down after a peak, in seconds: half a wave at 25 Hz, so that it does not follow the
/// waveform of low notes.
const HOLD: f32 = 0.02;
/// The time constant of its recovery, in seconds.
const RELEASE: f64 = 0.12;
/// A gain of 1 in the average, which is kept in whole numbers so that its running sum never drifts.
const UNITY: i64 = 1 << 30;

pub(crate) struct Limiter {
    needs: SlidingMinimum,
    gain: f64,
    /// The share of the way to the needed gain that is recovered each frame.
    recovery: f64,
    /// A ring of the latest frames, each with the gain at the time it came in.
    delayed: Box<[([f32; 2], i64)]>,
    oldest: usize,
    gain_sum: i64,
}

impl Limiter {
    pub(crate) fn new(sample_rate: u32) -> Self {
        let frames = |seconds: f32| ((seconds * sample_rate as f32).round() as usize).max(1);
        let look_ahead = frames(LOOK_AHEAD);
        Self {
            needs: SlidingMinimum::new(look_ahead + frames(HOLD)),
            gain: 1.0,
            recovery: 1.0 - libm::exp(-1.0 / (RELEASE * f64::from(sample_rate))),
            delayed: vec![([0.0; 2], UNITY); look_ahead].into(),
            oldest: 0,
            gain_sum: UNITY * look_ahead as i64,
        }
    }

    pub(crate) fn process(&mut self, frames: &mut [[f32; 2]]) {
        let per_unit = ((UNITY * self.delayed.len() as i64) as f64).recip();
        for frame in frames {
            let peak = frame[0].abs().max(frame[1].abs());
            let need = f64::from(self.needs.push(CEILING / peak.max(CEILING)));
            self.gain = need.min(self.gain + (need - self.gain) * self.recovery);

            let newest = (self.gain * UNITY as f64) as i64;
            let (due, expired) = std::mem::replace(&mut self.delayed[self.oldest], (*frame, newest));
            let gain = (self.gain_sum as f64 * per_unit) as f32;
            *frame = due.map(|sample| sample * gain);
            self.gain_sum = self.gain_sum + newest - expired;
            self.oldest = if self.oldest + 1 == self.delayed.len() { 0 } else { self.oldest + 1 };
        }
    }
}

/// The lowest of the last `window` values.
struct SlidingMinimum {
    /// The values that may yet be the lowest, rising, each with the count at which it leaves the window.
    candidates: VecDeque<(f32, u64)>,
    window: u64,
    count: u64,
}

impl SlidingMinimum {
    fn new(window: usize) -> Self {
        Self { candidates: VecDeque::with_capacity(window), window: window as u64, count: 0 }
    }

    fn push(&mut self, value: f32) -> f32 {
        self.count += 1;
        self.candidates.pop_front_if(|&mut (_, expiry)| expiry <= self.count);
        while self.candidates.pop_back_if(|&mut (other, _)| other >= value).is_some() {}
        self.candidates.push_back((value, self.count + self.window));
        self.candidates[0].0
    }
}
