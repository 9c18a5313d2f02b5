//! `run` and `screenshot`.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{eprintln, println};
use wirework_assets::write_file;
use wirework_player::Soundtrack;
use wirework_sim::{Driver, Engine, Game, Outcome, Replay, Scenario, Session, Source, Start, open_folder};

use crate::Failure;
use crate::arguments::{Play, Run, Screenshot};
use crate::console::{Console, report};

/// Set by Ctrl-C while a play has files to write or is being debugged, so that it stops in good order.
pub(crate) static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Reads a game, and prints whatever is wrong with it.
pub(crate) fn load(engine: &Arc<Engine>, source: &Source) -> Result<Arc<Game>, Failure> {
    let loaded = Game::load(engine.clone(), source);
    let failure = report(loaded.problems);
    loaded.game.ok_or(failure)
}

pub(crate) fn source(folder: &Path) -> Result<Source, Failure> {
    open_folder(folder).map_err(|problem| report([problem]))
}

/// The session that the flags ask for, and for a replay the hash that it was recorded with.
pub(crate) fn begin(game: Arc<Game>, folder: &Path, play: &Play) -> Result<(Session, Option<u64>), Failure> {
    let (mut start, mut driver, mut recorded) = (Start::default(), Driver::Devices, None);
    if let Some(path) = &play.scenario {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("replay")) {
            return Err(Failure::at(path)("this is a replay; give it to `--replay`"));
        }
        // `test` names scenarios from the game's folder, so that works here too.
        let path = Some(folder.join(path))
            .filter(|inside| !path.exists() && inside.exists())
            .unwrap_or_else(|| path.clone());
        let scenario = Scenario::open(&path, game.names()).map_err(report)?;
        (start, driver) = (scenario.start.clone(), Driver::Scenario(scenario));
    } else if let Some(path) = &play.replay {
        let replay = Replay::from_bytes(&std::fs::read(path).map_err(Failure::at(path))?)
            .map_err(Failure::at(path))?;
        (recorded, driver) = (Some(replay.hash()), Driver::Replay(replay));
    }
    let start = Start { level: play.level.clone().or(start.level), seed: play.seed.unwrap_or(start.seed) };
    Ok((Session::new(game, &start, driver)?, recorded))
}

/// Runs ticks as fast as they go.
pub(crate) fn fast_forward(
    session: &mut Session,
    ticks: u64,
    console: &mut Console,
    mut sound: Option<&mut Soundtrack>,
) {
    for _ in (0..ticks).take_while(|_| !INTERRUPTED.load(Ordering::Relaxed)) {
        session.tick();
        let cues = session.take_cues();
        cues.iter().for_each(|cue| console.show(cue));
        if let Some(sound) = &mut sound {
            sound.add_tick(session, &cues);
        }
    }
}

pub(crate) fn run(engine: &Arc<Engine>, arguments: &Run) -> Result<(), Failure> {
    play(load(engine, &source(&arguments.game)?)?, arguments)
}

fn play(game: Arc<Game>, arguments: &Run) -> Result<(), Failure> {
    for path in arguments.record.iter().chain(&arguments.sound) {
        can_be_written(path)?;
    }
    if arguments.record.is_some() || arguments.sound.is_some() {
        // A second Ctrl-C means now. 130 is how a shell reports an interrupted program.
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130)
            }
        })?;
    }
    let (mut session, recorded) = begin(game, &arguments.game, &arguments.play)?;
    if arguments.record.is_some() {
        session = session.recorded();
    }
    let (ticks, mut console) = (arguments.play.ticks.or(session.length()), Console::default());
    let mut sound = arguments.sound.as_ref().map(|_| Soundtrack::default());
    let played = if arguments.headless {
        fast_forward(&mut session, ticks.unwrap_or(0), &mut console, sound.as_mut());
        Ok(())
    } else {
        wirework_player::play(&mut session, ticks, &INTERRUPTED, &mut |cue| console.show(cue))
    };
    // Before any error is passed on: a play that ended badly is the one most worth keeping.
    if let Some((path, replay)) = arguments
        .record
        .as_ref()
        .zip(session.recording())
        .filter(|(_, replay)| played.is_ok() || replay.ticks() > 0)
    {
        write_file(path, &replay.to_bytes()).map_err(Failure::at(path))?;
    }
    played.map_err(|error| match error {
        wirework_player::Error::Window(_) => Failure::Cause(format!(
            "{error}\n  = help: `run GAME --headless --ticks N` and `screenshot` need no display"
        )),
        _ => error.into(),
    })?;
    if let Some((path, sound)) = arguments.sound.as_ref().zip(sound) {
        sound.save(path)?;
    }
    let faultless = console.finish();
    report(session.failures());
    conclude(&session, recorded);
    Failure::unless(arguments.play.scenario.is_none() || (faultless && session.failures().is_empty()))
}

/// Finds out before a long play, not after it, that its file has nowhere to go.
fn can_be_written(path: &Path) -> Result<(), Failure> {
    match std::path::absolute(path).map_err(Failure::at(path))?.parent() {
        _ if path.is_dir() => Err(Failure::at(path)("this is a folder; give a file's name")),
        Some(folder) if !folder.is_dir() => Err(Failure::at(path)("its folder does not exist")),
        _ => Ok(()),
    }
}

fn conclude(session: &Session, recorded: Option<u64>) {
    let simulation = session.simulation();
    let (ticks, hash) = (simulation.ticks(), simulation.hash());
    if session.length() == Some(ticks) && recorded.is_some_and(|recorded| recorded != hash) {
        eprintln!("note: this ended unlike the recording, so the game or the engine has changed since");
    }
    if let (outcome @ (Outcome::Won | Outcome::Lost), _) = simulation.outcome() {
        println!("the game is {}", outcome.name());
    }
    println!("tick {ticks} hash {hash:016x}");
}

pub(crate) fn screenshot(engine: &Arc<Engine>, arguments: &Screenshot) -> Result<(), Failure> {
    can_be_written(&arguments.output)?;
    #[cfg(feature = "editor")]
    if crate::drawing::is_graph(&arguments.path) {
        return crate::drawing::screenshot(engine, arguments);
    }
    let (mut session, _) = begin(load(engine, &source(&arguments.path)?)?, &arguments.path, &arguments.play)?;
    let [width, height] = arguments.size;
    session.set_aspect(width as f32 / height as f32);
    // One tick at least, as graphs build and label things when they start.
    let (ticks, mut console) =
        (arguments.play.ticks.or(session.length()).unwrap_or(0).max(1), Console::default());
    fast_forward(&mut session, ticks, &mut console, None);
    console.finish();
    Ok(wirework_player::screenshot(&session, arguments.size)?.save_png(&arguments.output)?)
}
