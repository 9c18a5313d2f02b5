//! Picks a decoder, or names the codec that has none.

use symphonia::core::codecs::audio::well_known::*;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as Fault;
use symphonia::default::codecs::{AacDecoder, FlacDecoder, MpaDecoder, PcmDecoder, VorbisDecoder};

use super::explain;
use crate::error::Error;

/// The decoder, and the name of the format.
pub(super) fn open(
    parameters: &AudioCodecParameters,
) -> Result<(Box<dyn AudioDecoder>, &'static str), Error> {
    let options = &AudioDecoderOptions::default();
    let refuse = |name: &str| Error::Unsupported(name.into());
    Ok(match parameters.codec {
        CODEC_ID_VORBIS => {
            (Box::new(VorbisDecoder::try_new(parameters, options).map_err(explain)?), "Ogg Vorbis")
        }
        CODEC_ID_MP3 => (Box::new(MpaDecoder::try_new(parameters, options).map_err(explain)?), "MP3"),
        CODEC_ID_FLAC => (Box::new(FlacDecoder::try_new(parameters, options).map_err(explain)?), "FLAC"),
        CODEC_ID_AAC => match AacDecoder::try_new(parameters, options) {
            Err(Fault::Unsupported(_)) => return Err(refuse("AAC other than mono or stereo AAC-LC")),
            decoder => (Box::new(decoder.map_err(explain)?), "AAC"),
        },
        CODEC_ID_OPUS => return Err(refuse("Opus")),
        CODEC_ID_ALAC => return Err(refuse("Apple Lossless")),
        CODEC_ID_AC3 | CODEC_ID_EAC3 => return Err(refuse("Dolby Digital")),
        CODEC_ID_MP1 | CODEC_ID_MP2 => return Err(refuse("MPEG layer I or II")),
        _ => (
            Box::new(PcmDecoder::try_new(parameters, options).map_err(|_| refuse("this file's codec"))?),
            "WAV",
        ),
    })
}
