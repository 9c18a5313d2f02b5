//! One play of a game in the editor. It has a simulation of its own, so stopping has nothing to put back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wirework_player::{Between, Playback};
use wirework_project::{Place, Project, short_name};
use wirework_sim::debug::{Debugger, Motion};
use wirework_sim::{Cue, Driver, Game, Replay, Scenario, Session, Start, Storage, Viewpoint};

/// How long a frame may spend on a search, or on other work that does not go by the clock.
const FRAME_BUDGET: Duration = Duration::from_millis(25);

/// Why a game cannot be played, and where to mend that.
#[derive(Debug)]
pub(crate) struct Unplayable {
    pub reason: String,
    pub place: Option<Place>,
}

/// Where a play's input comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Script {
    #[default]
    Devices,
    /// A file of the game's `tests`, by its name in the game.
    Scenario(String),
    Replay(std::path::PathBuf),
}

/// How a play with the devices begins.
#[derive(Default)]
pub(crate) struct Opening {
    /// The code of its language, which previews are in too. Any that the game lacks stands for its own.
    pub language: String,
    pub has_title: bool,
}

/// Why the project's text is not what is being played.
pub(super) enum Stale {
    HasErrors,
    NeedsRestart(String),
}

pub(super) struct Run {
    pub debugger: Debugger,
    pub playback: Playback,
    pub script: Script,
    pub stale: Option<Stale>,
    /// The project's revision when it was last offered to the game.
    revision: u64,
}

fn driver(project: &Project, game: &Arc<Game>, script: &Script) -> Result<Driver, String> {
    Ok(match script {
        Script::Devices => Driver::Devices,
        Script::Scenario(file) => {
            let found =
                Scenario::all(&project.source(), game.names()).into_iter().find(|(name, _)| name == file);
            let read = found.ok_or(format!("{file} is not there"))?.1;
            Driver::Scenario(read.map_err(|problems| format!("in {file}, {}", problems[0].message))?)
        }
        Script::Replay(path) => {
            let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
            Driver::Replay(Replay::from_bytes(&bytes).map_err(|error| error.to_string())?)
        }
    })
}

pub(super) fn refused(cause: String) -> Unplayable {
    Unplayable { reason: format!("The game cannot start: {cause}."), place: None }
}

/// Starts the project's present text in the level in a file, or else in its first. A script has a level and an opening
/// of its own, and does not touch the storage.
pub(super) fn begin(
    project: &Project,
    level: Option<&str>,
    script: &Script,
    opening: &Opening,
    storage: Storage,
) -> Result<Session, Unplayable> {
    let game = project.loaded().game.clone().ok_or_else(|| first_error(project))?;
    game.threads().set_count(wirework_player::usual_threads());
    let driver = driver(project, &game, script).map_err(refused)?;
    let start = match &driver {
        Driver::Scenario(scenario) => scenario.start.clone(),
        _ => Start { level: level.map(|file| short_name(file).to_owned()), ..Start::default() },
    };
    let mut session = Session::new(game, &start, driver).map_err(|error| refused(error.to_string()))?;
    if *script == Script::Devices {
        let all = project.languages();
        session = session.with_storage(storage);
        session.set_language(Some(
            all.iter().find(|it| it.is(&opening.language)).unwrap_or(&all[0]).code.to_string(),
        ));
        if opening.has_title {
            session = session.with_title();
        }
    }
    Ok(session)
}

/// Gives `show` what lies between a session's last two ticks.
pub(super) fn between<T>(session: &Session, playback: &Playback, show: impl FnOnce(Between<'_>) -> T) -> T {
    let place = |entity| playback.place(session, entity);
    show(Between { place: &place, share: playback.share(), flourishes: playback.flourishes() })
}

impl Run {
    pub(super) fn start(
        project: &Project,
        level: Option<&str>,
        script: Script,
        opening: &Opening,
        storage: Storage,
    ) -> Result<Run, Unplayable> {
        let session = begin(project, level, &script, opening, storage)?;
        let (playback, mut debugger) = (Playback::new(&session), Debugger::new(session));
        debugger.go(Motion::Continue);
        Ok(Run { debugger, playback, script, stale: None, revision: project.revision() })
    }

    pub(super) fn viewpoint(&self) -> Viewpoint {
        self.playback.viewpoint(self.debugger.session())
    }

    pub(super) fn advance(&mut self, seconds: f32, observe: &mut dyn FnMut(&Cue)) {
        let start = Instant::now();
        self.playback.advance_debugger(
            &mut self.debugger,
            seconds.into(),
            &|| start.elapsed() < FRAME_BUDGET,
            observe,
        );
    }

    /// Has the project's text take over from the next tick, if it has changed and can. Says whether it has.
    pub(super) fn follow(&mut self, project: &Project) -> bool {
        if std::mem::replace(&mut self.revision, project.revision()) == project.revision() {
            return false;
        }
        self.stale = match &project.loaded().game {
            None if !project.loaded().problems.iter().any(|it| it.is_error()) => return false,
            None => Some(Stale::HasErrors),
            Some(game) => {
                self.debugger.reload(game).err().map(|error| Stale::NeedsRestart(error.to_string()))
            }
        };
        self.stale.is_none()
    }
}

fn first_error(project: &Project) -> Unplayable {
    let Some(first) = project.loaded().problems.iter().find(|problem| problem.is_error()) else {
        return Unplayable {
            reason: "The game can play as soon as its models have been imported.".to_owned(),
            place: None,
        };
    };
    let file = first.path.to_string_lossy().into_owned();
    let line = first.place.as_ref().map(|place| place.line);
    let at = line.map_or(file.clone(), |line| format!("{file}, line {line}"));
    Unplayable {
        reason: format!(
            "The game cannot play until its errors are mended. The first is in {at}: {}.",
            first.message
        ),
        place: Some(line.map_or(Place::File(file.clone()), |line| Place::Line(file, line))),
    }
}
