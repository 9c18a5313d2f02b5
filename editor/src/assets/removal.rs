//! The question before models, or another asset, are removed.

use imgui::Ui;
use wirework_project::{Edit, FileKind, Project, Refusal, Symbol};
use wirework_ship::size_in_words;

use crate::bars::counted;
use crate::request::Request;
use crate::theme;
use crate::widgets::{Answer, dialog, dialog_buttons, file_icon, hint, list_row, marked};

/// How many models are in view at once.
const ROWS: usize = 8;

pub(super) struct Removal {
    models: Vec<String>,
    uses: usize,
    /// What it would do, as of a revision of the project.
    made: Option<(u64, Result<Edit, Refusal>)>,
}

impl Removal {
    pub(super) fn of(project: &Project, model: &str) -> Removal {
        Removal {
            models: vec![model.to_owned()],
            uses: project.uses(&Symbol::File(model.to_owned())).len(),
            made: None,
        }
    }

    pub(super) fn of_unused(project: &Project, requests: &mut Vec<Request>) -> Option<Removal> {
        requests.push(Request::Notice(match project.unused_models() {
            Ok(models) if models.is_empty() => "The game has no model of its own that is unused.".to_owned(),
            Ok(models) => return Some(Removal { models, uses: 0, made: None }),
            Err(refusal) => refusal.0,
        }));
        None
    }

    /// True once it is over.
    pub(super) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) -> bool {
        let kind = FileKind::of(&self.models[0]);
        self.made.take_if(|it| it.0 != project.revision());
        let make = || {
            if !kind.is_imported() {
                project.delete_file(&self.models[0])
            } else {
                project.remove_models(&self.models)
            }
        };
        let made = &self.made.get_or_insert_with(|| (project.revision(), make())).1;
        let title = format!("Remove {}?", counted(self.models.len(), kind.noun()));
        let answer = dialog(ui, "remove", &title, 520.0, || {
            let height = self.models.len().min(ROWS) as f32 * ui.frame_height_with_spacing();
            if let Some(_list) = ui.child_window("models").size([0.0, height]).begin() {
                for model in &self.models {
                    let size = project.size_of_asset(model).map(size_in_words).unwrap_or_default();
                    list_row(
                        ui,
                        &format!("remove/{model}"),
                        (file_icon(model), theme::DIM),
                        model,
                        &size,
                        false,
                    );
                }
            }
            let is_stand_in = project.stands_in_for_built_in(&self.models[0]);
            let used = (self.uses > 0 && !is_stand_in)
                .then(|| format!("It is used in {}, which will have errors.", counted(self.uses, "place")));
            for warning in used.iter().chain(made.as_ref().err().map(|it| &it.0)) {
                marked(ui, theme::WARNING, warning, ui.content_region_avail()[0]);
            }
            hint(
                ui,
                match kind {
                    FileKind::Model => {
                        "Textures that nothing else needs go too. All move to `.removed` in the game's folder, and the game is saved. Undo brings them back."
                    }
                    _ if is_stand_in => {
                        "The built-in sound of this name is heard again. Undo brings this one back."
                    }
                    FileKind::Sound => "Undo brings it back.",
                    _ if kind.is_imported() => {
                        "It moves to `.removed` in the game's folder, and the game is saved. Undo brings it back."
                    }
                    _ => "Its pictures stay. Undo brings it back.",
                },
            );
            dialog_buttons(ui, "remove", "Remove", None, made.is_ok())
        });
        requests.extend((answer == Some(Answer::Yes)).then(|| made.clone().into()));
        answer.is_some()
    }
}
