//! Something to play.

use std::fmt;
use std::sync::Arc;

use crate::clip::Clip;
use crate::decode::Decoder;
use crate::error::Error;

/// A longer file is streamed, in seconds. Decoded, this much stereo is 6 MB.
const LONGEST_CLIP: u64 = 15;

/// A mono or stereo sound. Clones share its data.
#[derive(Clone)]
pub struct Sound {
    pub(crate) data: Data,
    pub(crate) sample_rate: u32,
    pub(crate) stereo: bool,
    frames: u64,
}

#[derive(Clone)]
pub(crate) enum Data {
    Clip(Arc<Clip>),
    /// A file, which each voice decodes as it plays.
    Encoded(Arc<[u8]>),
}

impl Sound {
    /// Reads a WAV, Ogg Vorbis, MP3, FLAC or AAC file, known by its content.
    ///
    /// Up to 15 seconds are decoded at once. A longer sound is streamed, so only its beginning is checked here;
    /// [`describe`](crate::describe) can check the rest.
    pub fn decode(bytes: Arc<[u8]>) -> Result<Self, Error> {
        let mut decoder = Decoder::open(bytes.clone())?;
        let (frames, sample_rate, stereo) = (decoder.frames(), decoder.sample_rate(), decoder.is_stereo());
        if frames > LONGEST_CLIP * u64::from(sample_rate) {
            decoder.next()?;
            return Ok(Self { data: Data::Encoded(bytes), sample_rate, stereo, frames });
        }
        let mut channels = vec![Vec::new(); 1 + usize::from(stereo)];
        while let Some(packet) = decoder.next()? {
            channels.iter_mut().zip(packet).for_each(|(all, more)| all.extend_from_slice(more));
        }
        Ok(Self::from_samples(sample_rate, channels))
    }

    pub(crate) fn from_samples(sample_rate: u32, channels: Vec<Vec<f32>>) -> Self {
        let (stereo, frames) = (channels.len() == 2, channels[0].len() as u64);
        Self { data: Data::Clip(Arc::new(Clip::new(channels))), sample_rate, stereo, frames }
    }

    /// Its length at a pitch of 1.
    pub fn seconds(&self) -> f32 {
        self.frames as f32 / self.sample_rate as f32
    }

    /// The peak of each of `columns` equal stretches, to draw. A streamed sound gives none.
    pub fn outline(&self, columns: usize) -> Vec<f32> {
        match &self.data {
            Data::Clip(clip) => clip.outline(columns),
            Data::Encoded(_) => Vec::new(),
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Sound({} frames at {} Hz)", self.frames, self.sample_rate)
    }
}
