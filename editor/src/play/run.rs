//! One play of a game in the editor. It has a simulation of its own, so stopping has nothing to put back.

use std::sync::Arc;

use wirework_player::Playback;
use wirework_project::{Place, Project, short_name};
use wirework_sim::{Cue, Driver, Session, Start};

/// How many of the game's variables are shown.
const MOST_VARIABLES: usize = 24;

/// Why a game cannot be played, and where to mend that.
#[derive(Debug)]
pub(crate) struct Unplayable {
    pub reason: String,
    pub place: Option<Place>,
}

pub(super) struct Run {
    pub session: Session,
    pub playback: Playback,
    pub paused: bool,
    /// The game's variables by name, as the last tick left them.
    pub variables: Vec<(String, String)>,
    /// How many more of them there are.
    pub unlisted: usize,
}

impl Run {
    /// Starts the project's present text in the level in a file, or else in its first.
    pub(super) fn start(project: &Project, level: Option<&str>) -> Result<Run, Unplayable> {
        let game = project.loaded().game.clone().ok_or_else(|| first_error(project))?;
        let paths = game.names().environment().globals().iter().map(|global| &global.path);
        let names = paths.filter_map(|path| path.strip_prefix("game.")).filter(|name| !name.starts_with('_'));
        let mut variables: Vec<_> = names.map(|name| (name.to_owned(), String::new())).collect();
        let unlisted = variables.len().saturating_sub(MOST_VARIABLES);
        variables.truncate(MOST_VARIABLES);
        let start = Start { level: level.map(|file| short_name(file).to_owned()), ..Start::default() };
        let session = Session::new(game, &start, Driver::Devices).map_err(|error| Unplayable {
            reason: format!("The game cannot start: {error}."),
            place: None,
        })?;
        let mut run = Run { playback: Playback::new(&session), session, paused: false, variables, unlisted };
        run.read_variables();
        Ok(run)
    }

    /// Lets time pass, unless it is paused.
    pub(super) fn advance(&mut self, seconds: f32, observe: &mut dyn FnMut(&Cue)) {
        let before = self.ticks();
        if !self.paused {
            self.playback.advance(&mut self.session, seconds.into(), u64::MAX, observe);
        }
        if self.ticks() != before {
            self.read_variables();
        }
    }

    /// Pauses, and runs one tick.
    pub(super) fn step(&mut self, observe: &mut dyn FnMut(&Cue)) {
        self.paused = true;
        self.playback.step(&mut self.session, observe);
        self.read_variables();
    }

    pub(super) fn ticks(&self) -> u64 {
        self.session.simulation().ticks()
    }

    /// Whether the project's text is no longer what is being played.
    pub(super) fn is_stale(&self, project: &Project) -> bool {
        project.loaded().game.as_ref().is_none_or(|game| !Arc::ptr_eq(game, self.session.simulation().game()))
    }

    fn read_variables(&mut self) {
        for (name, shown) in &mut self.variables {
            let value = self.session.simulation_mut().evaluate(&format!("game.{name}"));
            *shown = value.map_or_else(|error| error.to_string(), |value| value.to_string());
        }
    }
}

fn first_error(project: &Project) -> Unplayable {
    let Some(first) = project.loaded().problems.iter().find(|problem| problem.is_error()) else {
        return Unplayable { reason: "The game cannot be read.".to_owned(), place: None };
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
