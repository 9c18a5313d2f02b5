//! `run`, `relay` and `screenshot`.

use std::path::Path;
use std::sync::Arc;

use wirework_import::{Cache, Library};
use wirework_player::Flourishes;
use wirework_player::command::{self, Console, Play, Run, begin, can_be_written, fast_forward, report};
use wirework_sim::{Engine, Game, Problem, Session, Source, open_folder};

use crate::Failure;
use crate::arguments::Screenshot;

/// Reads a game, and prints whatever is wrong with it.
pub(crate) fn load(engine: &Arc<Engine>, source: &Source) -> Result<Arc<Game>, Failure> {
    let loaded = Game::load(engine.clone(), source);
    let failure = report(loaded.problems);
    loaded.game.ok_or(failure)
}

pub(crate) fn source(folder: &Path) -> Result<Source, Failure> {
    open(folder).map_err(|problem| report([*problem]))
}

/// A game's files, with its models.
pub(crate) fn open(folder: &Path) -> Result<Source, Box<Problem>> {
    Ok(open_folder(folder)?.with_importer(Some(Arc::new(Library::new(folder, Cache::for_user())))))
}

/// The game that a file is in, given its whole path.
pub(crate) fn game_around(file: &Path) -> Option<(&Path, Source)> {
    file.ancestors().skip(1).find_map(|folder| Some((folder, open(folder).ok()?)))
}

pub(crate) fn run(engine: &Arc<Engine>, folder: &Path, flags: &Run) -> Result<(), Failure> {
    let game = load(engine, &source(folder)?)?;
    let icon =
        |game: &Game| wirework_ship::icon(folder, game).inspect_err(|problem| _ = report([&**problem])).ok();
    let icon = if flags.headless { None } else { icon(&game) };
    command::run(game, folder, icon, flags)
}

pub(crate) fn relay(port: &str) -> Result<(), Failure> {
    let relay = wirework_player::Relay::open(port).map_err(Failure::Cause)?;
    anstream::println!("relaying at {}", relay.address()?);
    relay.serve()
}

pub(crate) fn screenshot(engine: &Arc<Engine>, arguments: &Screenshot) -> Result<(), Failure> {
    can_be_written(&arguments.output)?;
    if crate::models::names_model(&arguments.path) {
        return crate::models::screenshot(engine, arguments);
    }
    if arguments.moment.clip.is_some() || arguments.moment.time.is_some() {
        return Err(Failure::Cause(format!(
            "{} is no model, so it has no clips; `--ticks` moves a game on",
            arguments.path.display()
        )));
    }
    #[cfg(feature = "editor")]
    if crate::drawing::is_graph(&arguments.path) {
        return crate::drawing::screenshot(engine, arguments);
    }
    let (session, flourishes) =
        played(engine, &arguments.path, (&arguments.play, arguments.size), |session| {
            session.length().unwrap_or(0)
        })?;
    Ok(wirework_player::screenshot(&session, &flourishes, arguments.size, arguments.quality)?
        .save_png(&arguments.output)?)
}

/// A game that is ready to be drawn at a size, after the ticks that the flags ask for, or else the `usual` number.
pub(crate) fn played(
    engine: &Arc<Engine>,
    folder: &Path,
    (play, [width, height]): (&Play, [u32; 2]),
    usual: impl FnOnce(&Session) -> u64,
) -> Result<(Session, Flourishes), Failure> {
    let (mut session, _) = begin(load(engine, &source(folder)?)?, folder, play)?;
    session.set_size([width as f32, height as f32].into());
    // One tick at least, as graphs build and label things when they start.
    let (ticks, mut console, mut flourishes) =
        (play.ticks.unwrap_or_else(|| usual(&session)).max(1), Console::default(), Flourishes::default());
    fast_forward(&mut session, ticks, &mut console, &mut |session, cues| {
        flourishes.after_tick(session.simulation(), cues)
    });
    console.finish();
    Ok((session, flourishes))
}
