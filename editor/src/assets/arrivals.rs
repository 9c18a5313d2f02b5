//! Assets on their way into the game, and models from there into a level.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use glam::Vec3;
use imgui::Ui;
use wirework_assets::model::Import;
use wirework_import::{Cache, Progress, bring, is_font, is_model, is_sound};
use wirework_project::{Edit, FileKind, NewEntity, Place, Project, Refusal, Scene, Symbol, short_name};
use wirework_sim::Rig;

use crate::bars::counted;
use crate::chooser::{Browser, Purpose};
use crate::hierarchy::edit_and_select;
use crate::paint;
use crate::request::Request;
use crate::widgets::{Answer, dialog, dialog_buttons, hint};

/// How often work in the background is looked at, in seconds.
const GLANCE: f32 = 0.1;

#[derive(Default)]
pub(crate) struct Arrivals {
    browser: Option<Browser>,
    /// Where that was last used.
    browsed: Option<PathBuf>,
    dropped: Vec<PathBuf>,
    bringing: Option<JoinHandle<Vec<Result<String, String>>>>,
    progress: Arc<Mutex<Option<Progress>>>,
    /// Each model that is to stand on a point once it is imported, with whether its units have been asked about.
    placing: VecDeque<(String, Vec3, bool)>,
}

/// What makes a model's units doubtful, if they are.
pub(crate) fn units_in_words(rig: &Rig) -> Option<String> {
    let (units, _) = rig.likely_units()?;
    Some(format!("It is {} across, so it was probably made in {units}.", length(rig, 1.0)))
}

/// A model's longest side, at a scale.
fn length(rig: &Rig, scale: f32) -> String {
    match (rig.bounds()[1] - rig.bounds()[0]).max_element() * scale {
        metres @ 10.0.. => format!("{metres:.0} m"),
        metres @ 0.1.. => format!("{metres:.2} m"),
        metres => format!("{:.1} mm", metres * 1000.0),
    }
}

pub(crate) fn mend_units(project: &Project, model: &str, scale: f32) -> Result<Edit, Refusal> {
    project.change_model(model, "Mend the units of", |settings| settings.scale = scale)
}

impl Arrivals {
    pub(crate) fn browse(&mut self) {
        let start =
            self.browsed.clone().or_else(dirs::download_dir).filter(|it| it.is_dir()).or_else(dirs::home_dir);
        self.browser = Some(Browser::new(Purpose::Assets, &start.unwrap_or_default()));
    }

    /// Has a file or a folder copied into the game.
    pub(crate) fn take(&mut self, path: &Path) {
        self.dropped.push(path.to_owned());
    }

    pub(crate) fn place(&mut self, model: String, ground: Vec3) {
        self.placing.push_back((model, ground, false));
        paint::again();
    }

    pub(crate) fn progress(&self, project: &Project) -> Option<Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone().or_else(|| project.importing())
    }

    /// Takes in whatever has been imported, and gives the failures. It comes before the panels are shown.
    pub(crate) fn advance(&mut self, project: &mut Project, requests: &mut Vec<Request>) -> Vec<String> {
        if self.bringing.is_some() || !self.dropped.is_empty() || project.importing().is_some() {
            paint::again_in(GLANCE);
        }
        project.take_imports();
        if let Some(game) = project.folder().filter(|_| self.bringing.is_none() && !self.dropped.is_empty()) {
            let (game, dropped, progress) =
                (game.to_owned(), std::mem::take(&mut self.dropped), self.progress.clone());
            self.bringing = Some(std::thread::spawn(move || bring_all(&game, &dropped, &progress)));
        }
        let Some(finished) = self.bringing.take_if(|it| it.is_finished()) else { return Vec::new() };
        let outcomes = finished.join().unwrap_or_else(|_| vec![Err("The import stopped short".to_owned())]);
        project.look_at_folder();
        let brought: Vec<&String> = outcomes.iter().flatten().collect();
        requests.extend(brought.first().map(|&first| Request::Reveal(Place::File(first.clone()))));
        requests.extend(match brought[..] {
            [] => None,
            [only] if FileKind::of(only) == FileKind::Model => Some(Request::PlaceModel(only.clone(), None)),
            _ => Some(Request::Done(welcome(&brought))),
        });
        outcomes.into_iter().filter_map(Result::err).collect()
    }

    /// Shows its dialogs, and places the next model if that is ready.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        project: &Project,
        scene: Option<&Scene>,
        requests: &mut Vec<Request>,
    ) {
        if project.importing().is_some() {
            paint::again_in(GLANCE);
        }
        if let Some(answer) = self.browser.as_mut().and_then(|it| it.show(ui)) {
            self.browsed =
                answer.as_deref().and_then(Path::parent).map(Path::to_owned).or(self.browsed.take());
            self.dropped.extend(answer);
            self.browser = None;
            paint::again();
        }
        let Some((model, ground, is_asked)) = self.placing.front_mut() else { return };
        match (project.models().import(model), project.models().get(model), scene) {
            (Some(Import::Pending), ..) => return paint::again_in(GLANCE),
            (Some(Import::Failed(cause)), ..) => {
                requests.push(Request::Notice(format!("{model} cannot be imported: {cause}")))
            }
            (_, Some(rig), Some(scene)) => match rig.likely_units() {
                Some((_, scale)) if !*is_asked && project.uses(&Symbol::File(model.clone())).is_empty() => {
                    let Some(answer) = ask_about_units(ui, model, rig, scale) else { return };
                    requests
                        .extend((answer == Answer::Yes).then(|| mend_units(project, model, scale).into()));
                    *is_asked = true;
                    if answer != Answer::Cancel {
                        return paint::again();
                    }
                }
                _ => edit_and_select(scene.add(&NewEntity::Model(model.clone()), *ground, None), requests),
            },
            _ => {}
        }
        self.placing.pop_front();
    }
}

/// What has been imported, and what to do with it.
fn welcome(brought: &[&String]) -> String {
    let kind = FileKind::of(brought[0]);
    let (noun, advice) = match kind {
        _ if brought.iter().any(|it| FileKind::of(it) != kind) => ("file", "They are in Assets"),
        FileKind::Picture => ("picture", "Drag one from Assets on to an entity, or on to the sky"),
        FileKind::SoundFile => {
            ("sound", "Click one in Assets to hear it, and drag it into the level or a graph")
        }
        FileKind::Font => ("font", "Drag one from Assets into the level"),
        _ => ("model", "Drag them into the level from Assets"),
    };
    format!("Imported {}. {advice}", counted(brought.len(), noun))
}

fn ask_about_units(ui: &Ui, model: &str, rig: &Rig, scale: f32) -> Option<Answer> {
    dialog(ui, "units", &format!("Is {} the right size?", short_name(model)), 480.0, || {
        hint(
            ui,
            &format!("{} Its file is left as it is either way.", units_in_words(rig).unwrap_or_default()),
        );
        dialog_buttons(ui, "units", &format!("Make it {}", length(rig, scale)), Some("Keep its size"), true)
    })
}

/// A file that came along with a model, such as its texture, is no failure.
fn bring_all(
    game: &Path,
    dropped: &[PathBuf],
    progress: &Mutex<Option<Progress>>,
) -> Vec<Result<String, String>> {
    let report = |now: Option<Progress>| *progress.lock().unwrap_or_else(PoisonError::into_inner) = now;
    let is_any = |tests: &[fn(&str) -> bool], path: &Path| {
        tests.iter().any(|is| is(&path.to_string_lossy())) || path.is_dir()
    };
    let has_models = dropped.iter().any(|it| is_any(&[is_model], it));
    let wanted: Vec<&PathBuf> =
        dropped.iter().filter(|it| !has_models || is_any(&[is_model, is_sound, is_font], it)).collect();
    let mut outcomes = Vec::new();
    for (index, path) in wanted.iter().enumerate() {
        let tell = |name: &str, done: f32| {
            report(Some(Progress { name: name.to_owned(), done, waiting: wanted.len() - index - 1 }))
        };
        outcomes.extend(bring(game, path, &Cache::for_user(), &tell));
    }
    report(None);
    outcomes
}
