//! Saves rendered sound.

use std::path::Path;

use cpal::Sample;
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::block::SAMPLE_RATES;
use crate::error::Error;

/// A WAV file counts its bytes in 32 bits, header included. At 48 kHz this is six hours.
const MAX_SAMPLES: usize = (u32::MAX as usize - 64) / size_of::<i16>();

/// Writes interleaved stereo samples, as [`Mixer::render`](crate::Mixer::render) gives them, to a 16-bit WAV
/// file.
pub fn write_wav(path: &Path, sample_rate: u32, samples: &[f32]) -> Result<(), Error> {
    let error = |cause: String| Error::Wav { path: path.to_owned(), cause };
    if !SAMPLE_RATES.contains(&sample_rate) {
        return Err(error(format!("a sample rate of {sample_rate} Hz is outside {SAMPLE_RATES:?}")));
    }
    if samples.len() > MAX_SAMPLES {
        return Err(error("the sound is longer than the 4 GB that a WAV file holds".into()));
    }
    let spec = WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let write = || {
        let mut writer = WavWriter::create(path, spec)?;
        samples.iter().try_for_each(|sample| writer.write_sample(sample.to_sample::<i16>()))?;
        writer.finalize()
    };
    write().map_err(|cause| error(cause.to_string()))
}
