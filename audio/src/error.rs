//! What can go wrong.

use std::path::PathBuf;

/// Why sound could not be read, played or saved. Each is one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file has no bytes, or no samples.
    #[error("the sound is empty")]
    Empty,
    /// The file ends before its header says that it does.
    #[error("the sound is cut off before its end")]
    CutOff,
    /// The file begins like no known kind of sound.
    #[error("this is not a sound in WAV, Ogg Vorbis, MP3, FLAC or AAC")]
    NotSound,
    /// The file is a sound of a kind that is not read, which is named.
    #[error("{0} is not supported; convert the sound to Ogg Vorbis, FLAC or 16-bit WAV")]
    Unsupported(String),
    /// The file's rate, channels or length are out of bounds.
    #[error("the sound has {0}")]
    Limit(String),
    /// The file's data make no sense.
    #[error("the sound is damaged: {0}")]
    Damaged(String),
    /// There is no sound device, or it cannot be used.
    #[error("cannot open a sound device: {0}")]
    Device(String),
    /// A WAV file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Wav {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
}
