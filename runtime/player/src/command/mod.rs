//! Playing a game from a command line, as `wirework run` and a shipped game both do.

mod console;
mod flags;
mod playing;

use std::path::Path;
use std::process::ExitCode;

use anstream::eprintln;

pub use self::console::{Console, report};
pub(crate) use self::flags::wish;
pub use self::flags::{Online, Play, QualityWish, Run};
pub(crate) use self::playing::run_watched;
pub use self::playing::{INTERRUPTED, begin, can_be_written, fast_forward, run};

/// Why a command did not succeed.
pub enum Failure {
    /// It has already said why.
    Reported,
    /// This is yet to be said.
    Cause(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Cause(error.to_string())
    }
}

impl Failure {
    /// For `map_err`: an error about one file.
    pub fn at<E: std::fmt::Display>(path: &Path) -> impl FnOnce(E) -> Failure {
        move |error| Failure::Cause(format!("{}: {error}", path.display()))
    }

    /// The result of a command that has said all that there is to say.
    pub fn unless(succeeded: bool) -> Result<(), Failure> {
        if succeeded { Ok(()) } else { Err(Failure::Reported) }
    }

    /// Prints the cause, and gives the status that the program ends with.
    pub fn exit(self) -> ExitCode {
        if let Failure::Cause(cause) = self {
            eprintln!("error: {cause}");
        }
        ExitCode::FAILURE
    }
}
