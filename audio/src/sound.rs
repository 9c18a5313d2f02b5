//! A sound held in memory.

use std::fmt;
use std::sync::Arc;

/// How many frames share an entry of the loudness table: about 5 ms.
const LOUDNESS_BLOCK: usize = 256;

/// A mono sound. Clones share its samples.
#[derive(Clone)]
pub struct Sound(Arc<Data>);

struct Data {
    sample_rate: u32,
    /// One zero, the samples, and two zeros, so that every frame has the neighbours that interpolation reads.
    padded: Box<[f32]>,
    /// For each block, the highest peak from there to the end.
    peak_to_come: Box<[f32]>,
}

impl Sound {
    pub(crate) fn new(sample_rate: u32, samples: &[f32]) -> Self {
        let mut peaks: Vec<f32> = samples.chunks(LOUDNESS_BLOCK).map(peak).collect();
        for block in (1..peaks.len()).rev() {
            peaks[block - 1] = peaks[block - 1].max(peaks[block]);
        }
        let padded = [&[0.0], samples, &[0.0; 2]].concat().into();
        Self(Arc::new(Data { sample_rate, padded, peak_to_come: peaks.into() }))
    }

    pub(crate) fn sample_rate(&self) -> u32 {
        self.0.sample_rate
    }

    pub(crate) fn frames(&self) -> usize {
        self.0.padded.len() - 3
    }

    /// The value `fraction` of the way from `frame` to the next, on a Catmull-Rom curve; `None` past the end.
    pub(crate) fn sample(&self, frame: usize, fraction: f32) -> Option<f32> {
        let &[a, b, c, d] = self.0.padded.get(frame..)?.first_chunk()?;
        let cubic = 3.0 * (b - c) + d - a;
        let square = 2.0 * a - 5.0 * b + 4.0 * c - d;
        Some(b + 0.5 * fraction * (c - a + fraction * (square + fraction * cubic)))
    }

    /// The highest peak from about `frame` on.
    pub(crate) fn peak_from(&self, frame: usize) -> f32 {
        self.0.peak_to_come.get(frame / LOUDNESS_BLOCK).copied().unwrap_or(0.0)
    }

    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn has_clones(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sound({} frames at {} Hz)", self.frames(), self.sample_rate())
    }
}

pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}
