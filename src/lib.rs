//! Wirework's command line. The `wirework` program is one call of [`main`]; a program of your own can make the
//! same call with an [`Engine`] that has more components, systems and nodes, as `examples/fuel` does.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     wirework::main(wirework::Engine::new())
//! }
//! ```

mod arguments;
mod bench;
mod check;
mod debug;
#[cfg(feature = "editor")]
mod drawing;
mod edit;
mod models;
mod reference;
mod run;
mod ship;
mod sounds;
mod templates;
mod test;
mod texts;

use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use wirework_player::command::Failure;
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
        Some(Command::Run { game, flags }) => run::run(&engine, &game, &flags),
        Some(Command::Check { game, json }) => check::check(&engine, &game, json),
        Some(Command::Fmt { game, check }) => check::format(&engine, &game, check),
        Some(Command::Test { game }) => test::test(&engine, &game),
        Some(Command::Texts { game, language }) => texts::texts(&engine, &game, language.as_deref()),
        Some(Command::Debug { game, play }) => debug::debug(&engine, &game, &play),
        Some(Command::Screenshot(arguments)) => run::screenshot(&engine, &arguments),
        Some(Command::Bench(arguments)) => bench::bench(&engine, &arguments),
        Some(Command::Inspect { file, json, .. }) if wirework_import::is_sound(&file.to_string_lossy()) => {
            sounds::inspect(&file, json)
        }
        Some(Command::Inspect { file, json, moment }) => models::inspect(&engine, &file, &moment, json),
        Some(Command::Ship { game, output, target, player }) => {
            ship::ship(&engine, game, output, target, player)
        }
        Some(Command::Relay { port }) => run::relay(&port),
        Some(Command::Export { game, output }) => ship::export(&game, &output),
        Some(Command::Nodes { word, json, markdown }) => {
            reference::print(&engine, word.as_deref(), json, markdown)
        }
    };
    result.map_or_else(Failure::exit, |()| ExitCode::SUCCESS)
}

/// `1 error`, `2 errors`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
