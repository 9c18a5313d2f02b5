//! Wirework's command line. The `wirework` program is one call of [`main`]; a program of your own can make the
//! same call with an [`Engine`] that has more components, systems and nodes, as `examples/fuel` does.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     wirework::main(wirework::Engine::new())
//! }
//! ```

mod arguments;
mod check;
mod console;
mod debug;
#[cfg(feature = "editor")]
mod drawing;
mod edit;
mod reference;
mod run;
mod templates;
mod test;

use std::process::ExitCode;
use std::sync::Arc;

use anstream::eprintln;
use clap::Parser;
pub use wirework_sim::Engine;

use crate::arguments::{Arguments, Command};

/// Does what the process's arguments ask. The status is 0 for success, 1 if the game or a file is at fault,
/// and 2 for wrong usage.
pub fn main(engine: Engine) -> ExitCode {
    let engine = Arc::new(engine);
    let result = match Arguments::parse().command {
        None => edit::edit(&engine, None),
        Some(Command::Edit { game }) => edit::edit(&engine, game.as_deref()),
        Some(Command::New { game, template }) => templates::new(&game, &template),
        Some(Command::Templates) => templates::list(),
        Some(Command::Run(arguments)) => run::run(&engine, &arguments),
        Some(Command::Check { game, json }) => check::check(&engine, &game, json),
        Some(Command::Fmt { game, check }) => check::format(&engine, &game, check),
        Some(Command::Test { game }) => test::test(&engine, &game),
        Some(Command::Debug { game, play }) => debug::debug(&engine, &game, &play),
        Some(Command::Screenshot(arguments)) => run::screenshot(&engine, &arguments),
        Some(Command::Nodes { word, json, markdown }) => {
            reference::print(&engine, word.as_deref(), json, markdown)
        }
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Cause(cause)) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

/// Why a command did not succeed.
enum Failure {
    /// It has already said why.
    Reported,
    Cause(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::Cause(error.to_string())
    }
}

impl Failure {
    /// For `map_err`: an error about one file.
    fn at<E: std::fmt::Display>(path: &std::path::Path) -> impl FnOnce(E) -> Failure {
        move |error| Failure::Cause(format!("{}: {error}", path.display()))
    }

    fn unless(succeeded: bool) -> Result<(), Failure> {
        if succeeded { Ok(()) } else { Err(Failure::Reported) }
    }
}
