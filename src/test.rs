//! `test`.

use std::path::Path;
use std::sync::Arc;

use anstream::{eprintln, println};
use wirework_player::command::{Console, fast_forward, report};
use wirework_sim::{Driver, Engine, Game, Scenario, Session};

use crate::Failure;
use crate::run::{load, source};

pub(crate) fn test(engine: &Arc<Engine>, folder: &Path) -> Result<(), Failure> {
    let source = source(folder)?;
    let game = load(engine, &source)?;
    let (mut passed, mut failed) = (0, 0);
    for (name, scenario) in Scenario::all(&source, game.names()) {
        let result = match scenario {
            Ok(scenario) => passes(game.clone(), scenario)?,
            Err(problems) => {
                report(problems);
                false
            }
        };
        println!("{name} ... {}", if result { "ok" } else { "FAILED" });
        *(if result { &mut passed } else { &mut failed }) += 1;
    }
    if passed + failed == 0 {
        eprintln!(
            "note: this game has no scenarios; they are the .toml files in {}",
            source.path("tests").display()
        );
    }
    println!("{passed} passed, {failed} failed");
    Failure::unless(failed == 0)
}

/// A scenario passes if every expectation holds and nothing faults.
fn passes(game: Arc<Game>, scenario: Scenario) -> Result<bool, Failure> {
    let (start, ticks, mut console) = (scenario.start.clone(), scenario.ticks(), Console::default());
    let mut session = Session::new(game, &start, Driver::Scenario(scenario))?;
    fast_forward(&mut session, ticks, &mut console, &mut |_, _| ());
    report(session.failures());
    Ok(console.finish() && session.failures().is_empty())
}
