//! What can go wrong.

use std::path::PathBuf;

/// Why sound could not be played or saved. Each is one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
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
