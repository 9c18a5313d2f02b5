//! A sound whose samples are all in memory.

use crate::block::peak;
use crate::bridge::{self, BRIDGE};

/// How many frames share one entry of `peaks_to_come`.
const STRETCH: usize = 1024;

pub(crate) struct Clip {
    channels: Vec<Channel>,
    /// The highest sample from each stretch to the end.
    peaks_to_come: Vec<f32>,
}

/// Samples, and the offsets that bridge their joins.
struct Channel {
    samples: Box<[f32]>,
    start: f32,
    seam: f32,
    end: f32,
}

impl Clip {
    /// Takes one or two channels, of the same length and not empty.
    pub(crate) fn new(channels: Vec<Vec<f32>>) -> Self {
        let mut peaks_to_come = vec![0.0; channels[0].len().div_ceil(STRETCH)];
        for samples in &channels {
            let mut highest = 0.0;
            for (to_come, stretch) in peaks_to_come.iter_mut().zip(samples.chunks(STRETCH)).rev() {
                highest = peak(stretch).max(highest);
                *to_come = highest.max(*to_come);
            }
        }
        let channels = channels.into_iter().map(|samples| Channel {
            start: bridge::offset(&[], &samples),
            // A loop shorter than a bridge is one cycle of a waveform, whose step is its timbre.
            seam: if samples.len() < BRIDGE { 0.0 } else { bridge::offset(&samples, &samples) },
            end: bridge::offset(&samples, &[]),
            samples: samples.into(),
        });
        Self { channels: channels.collect(), peaks_to_come }
    }

    pub(crate) fn frames(&self) -> usize {
        self.channels[0].samples.len()
    }

    pub(crate) fn peak_from(&self, frame: usize) -> f32 {
        self.peaks_to_come.get(frame / STRETCH).copied().unwrap_or(0.0)
    }

    pub(crate) fn outline(&self, columns: usize) -> Vec<f32> {
        let edge = |column: usize| (column as u64 * self.frames() as u64 / columns as u64) as usize;
        let highest = |column| {
            let stretch = edge(column)..edge(column + 1).max(edge(column) + 1);
            self.channels.iter().map(|channel| peak(&channel.samples[stretch.clone()])).fold(0.0, f32::max)
        };
        (0..columns).map(highest).collect()
    }

    /// What [`read`](Self::read) would give of the first channel, without a copy, if it is clear of every join.
    pub(crate) fn lend(&self, first: i64, looped: bool, frames: usize) -> Option<&[f32]> {
        let first = usize::try_from(first).ok()?;
        let first = if looped { first % self.frames() } else { first };
        self.channels[0].samples.get(first..first + frames).filter(|_| first >= BRIDGE)
    }

    /// Fills `window` with a channel as it is played, from frame `first`: silence, the sound once or for ever,
    /// and silence.
    pub(crate) fn read(&self, channel: usize, first: i64, looped: bool, window: &mut [f32]) {
        let Channel { samples, start, seam, end } = &self.channels[channel];
        let (length, last) = (samples.len() as i64, first + window.len() as i64);
        window.fill(0.0);
        let passes = if looped { first.max(0) / length..=last / length } else { 0..=0 };
        for begin in passes.map(|pass| pass * length) {
            let (from, to) = (begin.max(first), (begin + length).min(last));
            if from < to {
                window[(from - first) as usize..(to - first) as usize]
                    .copy_from_slice(&samples[(from - begin) as usize..(to - begin) as usize]);
            }
            if begin > 0 {
                bridge::add(*seam, first - begin, window);
            }
        }
        bridge::add(*start, first, window);
        if !looped {
            bridge::add(*end, first - length, window);
        }
    }
}
