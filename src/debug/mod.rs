//! `debug`: the debugger, by commands from standard input.

mod breaking;
mod commands;
mod moving;
mod showing;

use std::io::{BufRead, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use anstream::{eprintln, print, println};
use wirework_player::command::{Console, INTERRUPTED, Play, begin, report};
use wirework_sim::debug::{Breakpoint, Debugger, Watching};
use wirework_sim::{Engine, Game, Source};

use self::commands::Outcome;
use crate::Failure;
use crate::run::{load, source};

struct Terminal<'a> {
    engine: &'a Arc<Engine>,
    folder: &'a Path,
    debugger: Debugger,
    /// The game as it was last read without errors, and its files.
    game: Arc<Game>,
    source: Source,
    /// What was last said to be wrong with them, so that it is said once.
    complaint: String,
    console: Console,
    breakpoints: Vec<Breakpoint>,
    numbered: u32,
    /// The expressions that are shown at each stop.
    watches: Vec<String>,
    /// The call of the stack that `print` and `set` are in.
    call: usize,
    /// The tick that `continue` never goes past.
    last_tick: Option<u64>,
    /// How many of the scenario's failures have been reported.
    failures: usize,
}

/// What is watched between commands.
fn usual() -> Watching {
    Watching { traces: true, ..Watching::default() }
}

pub(crate) fn debug(engine: &Arc<Engine>, folder: &Path, play: &Play) -> Result<(), Failure> {
    let source = source(folder)?;
    let game = load(engine, &source)?;
    let (session, _) = begin(game.clone(), folder, play)?;
    let mut terminal = Terminal {
        engine,
        folder,
        last_tick: play.ticks.or(session.length()),
        debugger: Debugger::new(session),
        game,
        source,
        complaint: String::new(),
        console: Console::default(),
        breakpoints: Vec::new(),
        numbered: 0,
        watches: Vec::new(),
        call: 0,
        failures: 0,
    };
    terminal.debugger.watch(usual());
    let is_typed = std::io::stdin().is_terminal();
    if is_typed {
        ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?;
        println!("`{}` is about to begin. `help` lists the commands.", terminal.game.name());
    }
    let mut lines = std::io::stdin().lock().split(b'\n');
    loop {
        if is_typed {
            print!("(wirework) ");
            std::io::stdout().flush()?;
        }
        let Some(line) = lines.next().transpose()? else { return Ok(()) };
        let line = wirework_assets::decode_text(&line).map_err(|error| error.to_string());
        match line.and_then(|line| terminal.obey(&line)) {
            Ok(Outcome::Done) => {}
            Ok(Outcome::Quit) => return Ok(()),
            Err(cause) => eprintln!("error: {cause}"),
        }
    }
}

impl Terminal<'_> {
    /// Has files that have changed take effect from the next tick.
    fn follow_files(&mut self) {
        let Ok(source) = crate::run::open(self.folder) else { return };
        let loaded = Game::load(self.engine.clone(), &source);
        let errors: Vec<_> = loaded.problems.iter().filter(|it| it.is_error()).collect();
        let complaint = match loaded.game.map(|game| (self.debugger.reload(&game), game)) {
            Some((Ok(()), game)) => {
                if !game.is_same_as(&self.game) {
                    println!("the files have changed, and take effect from the next tick");
                }
                (self.game, self.source) = (game, source);
                String::new()
            }
            Some((Err(error), _)) => error.to_string(),
            None => errors.iter().map(ToString::to_string).collect(),
        };
        if complaint != self.complaint && !complaint.is_empty() {
            if errors.is_empty() {
                eprintln!("error: {complaint}")
            } else {
                _ = report(errors)
            }
            println!("the game runs on as it was");
        }
        self.complaint = complaint;
    }

    /// Prints what the game has logged, and the expectations that it has failed.
    fn hear(&mut self) {
        self.debugger.take_cues().iter().for_each(|cue| self.console.show(cue));
        let failures = self.debugger.session().failures();
        report(&failures[std::mem::replace(&mut self.failures, failures.len())..]);
    }
}
