//! From the flags to the last line, `tick N hash HEX`.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anstream::{eprintln, println};
use wirework_assets::{Image, write_file};
use wirework_sim::{Cue, Driver, Game, Outcome, Replay, Scenario, Session, Standing, Start, Storage};

use super::{Console, Failure, Play, Run, report};
use crate::crash::Watcher;
use crate::network::Internet;
use crate::{Error, Soundtrack, WindowSetup, data_folder, usual_threads};

/// Set by Ctrl-C while a play has files to write or is being debugged, so that it stops in good order.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The session that the flags ask for, and for a replay the hash that it was recorded with.
pub fn begin(game: Arc<Game>, folder: &Path, play: &Play) -> Result<(Session, Option<u64>), Failure> {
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
        (recorded, driver) = (replay.hash(), Driver::Replay(replay));
    }
    let start = Start { level: play.level.clone().or(start.level), seed: play.seed.unwrap_or(start.seed) };
    let mut session = Session::new(game.clone(), &start, driver)?;
    if let Some(code) = &play.language {
        if game.names().language(code).is_none() {
            let all: Vec<&str> = game.names().languages().iter().map(|it| it.code.as_str()).collect();
            return Err(Failure::Cause(format!(
                "the game has no language `{code}`\n  = help: it has {}",
                all.join(", ")
            )));
        }
        session.set_language(Some(code.clone()));
    }
    Ok((if play.title == Some(true) { session.with_title() } else { session }, recorded))
}

/// Runs up to a tick as fast as it goes; or while it is online, in real time. It stops short if it is put out of such a game.
pub fn fast_forward(
    session: &mut Session,
    last_tick: u64,
    console: &mut Console,
    after_tick: &mut dyn FnMut(&Session, &[Cue]),
) {
    let (mut last_frame, mut was_online) = (None, false);
    let mut show = |session: &mut Session| {
        let cues = session.take_cues();
        cues.iter().for_each(|cue| console.show(cue));
        after_tick(session, &cues);
    };
    while !(INTERRUPTED.load(Ordering::Relaxed)
        || was_online && session.trouble().is_some()
        || session.has_reached(last_tick))
    {
        was_online = session.standing().is_some();
        if was_online {
            std::thread::sleep(Duration::from_millis(4));
            let (now, before) = (Instant::now(), last_frame);
            last_frame = Some(now);
            session.advance((now - before.unwrap_or(now)).as_secs_f64(), last_tick, &mut show);
        } else {
            session.tick();
            show(session);
        }
    }
}

/// Plays a game as the flags say. A scenario that is not found from the working folder is looked for in `folder`.
pub fn run(game: Arc<Game>, folder: &Path, icon: Option<Image>, flags: &Run) -> Result<(), Failure> {
    run_watched(game, folder, icon, flags, None)
}

pub(crate) fn run_watched(
    game: Arc<Game>,
    folder: &Path,
    icon: Option<Image>,
    flags: &Run,
    watcher: Option<Watcher>,
) -> Result<(), Failure> {
    for path in flags.record.iter().chain(&flags.sound) {
        can_be_written(path)?;
    }
    if flags.record.is_some() || flags.sound.is_some() || !flags.headless {
        // A second Ctrl-C means now. 130 is how a shell reports an interrupted program.
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130)
            }
        })?;
    }
    game.threads().set_count(flags.threads.unwrap_or_else(usual_threads));
    let kept_in = flags.saves.clone().or_else(|| data_folder(game.name()));
    let (mut session, recorded) = begin(game, folder, &flags.play)?;
    // Otherwise a test would depend on what was played before it, and could write over that.
    let is_played_by_hand = !flags.headless && session.length().is_none();
    if let Some(folder) = kept_in.clone().filter(|_| is_played_by_hand || flags.saves.is_some()) {
        session = session.with_storage(Storage::in_folder(folder));
    }
    if is_played_by_hand {
        session.set_system_languages(sys_locale::get_locales().collect());
        let Play { ticks, level, title, .. } = &flags.play;
        if title.is_none() && ticks.is_none() && level.is_none() && flags.online.wish().is_none() {
            session = session.with_title();
        }
    }
    if flags.record.is_some() {
        session = session.recorded();
    }
    if let Some(watcher) = &watcher {
        session = watcher.follow(session);
    }
    if flags.play.replay.is_none() {
        session = session.with_network(Internet {
            weather: flags.online.weather(),
            folder: kept_in.clone().unwrap_or_default(),
        });
    }
    flags.online.wish().map(|it| session.grant(&it)).transpose()?;
    let (ticks, mut console) = (flags.play.ticks.or(session.length()), Console::default());
    let mut sound = flags.sound.as_ref().map(|_| Soundtrack::default());
    console.watcher = watcher;
    let played = if flags.headless {
        fast_forward(&mut session, ticks.unwrap_or(0), &mut console, &mut |session, cues| {
            sound.iter_mut().for_each(|it| it.add_tick(session, cues))
        });
        Ok(())
    } else {
        let fullscreen = (flags.fullscreen || flags.windowed).then_some(flags.fullscreen);
        let setup = WindowSetup {
            icon,
            folder: kept_in,
            fullscreen,
            vsync: flags.vsync,
            quality: flags.quality,
            last_tick: ticks,
        };
        crate::play(&mut session, setup, &INTERRUPTED, &mut |cue| console.show(cue))
    };
    // Before any error is passed on: a play that ended badly is the one most worth keeping.
    let replay = session.recording().filter(|replay| played.is_ok() || replay.ticks() > 0);
    if let Some((path, replay)) = flags.record.as_ref().zip(replay) {
        write_file(path, &replay.to_bytes()).map_err(Failure::at(path))?;
    }
    played.map_err(|error| match error {
        Error::Window(_) => {
            Failure::Cause(format!("{error}\n  = help: with `--headless --ticks N`, a game needs no display"))
        }
        _ => error.into(),
    })?;
    if let Some((path, sound)) = flags.sound.as_ref().zip(sound) {
        sound.save(path)?;
    }
    let faultless = console.finish();
    if let Some(trouble) = session.trouble().filter(|_| flags.headless) {
        return Err(Failure::Cause(format!("the game cannot be played online: {trouble}")));
    }
    report(session.failures());
    conclude(&session, recorded);
    Failure::unless(flags.play.scenario.is_none() || (faultless && session.failures().is_empty()))
}

/// Finds out before a long play, not after it, that its file has nowhere to go.
pub fn can_be_written(path: &Path) -> Result<(), Failure> {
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
    if let Some(&Standing { delay, repeated, stalled, mismatches, traffic: [up, down], player, .. }) =
        session.standing()
    {
        let late = u32::from(delay) * 1000 / wirework_sim::TICKS_PER_SECOND;
        let own = if player == 1 {
            format!("mismatches {mismatches}")
        } else {
            format!("bytes a second {up} up and {down} down")
        };
        eprintln!("online: keys {late} ms late, run again {repeated} ticks, waited {stalled:.1} s, {own}");
    }
    println!("tick {ticks} hash {hash:016x}");
}
