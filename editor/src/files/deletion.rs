//! The question before a file that is in use is deleted.

use imgui::Ui;
use wirework_project::{Edit, FileKind, Project, Refusal, Symbol, Use};

use crate::bars::counted;
use crate::reports::{Line, lines, use_line};
use crate::request::Request;
use crate::widgets::{Answer, dialog, dialog_buttons, hint};

/// How many uses are in view at once.
const ROWS: usize = 7;

pub(super) struct Deletion {
    file: String,
    uses: Vec<Use>,
}

fn delete(project: &Project, file: &str) -> Result<Edit, Refusal> {
    match FileKind::of(file) {
        FileKind::Level => project.delete_level(file),
        FileKind::Prefab => project.delete_prefab(file),
        _ => project.delete_file(file),
    }
}

impl Deletion {
    /// Deletes a file that nothing uses, and otherwise gives the question.
    pub(super) fn begin(project: &Project, file: &str, requests: &mut Vec<Request>) -> Option<Deletion> {
        let uses = project.uses(&Symbol::File(file.to_owned()));
        match delete(project, file) {
            Ok(_) if !uses.is_empty() => return Some(Deletion { file: file.to_owned(), uses }),
            made => requests.push(made.into()),
        }
        None
    }

    /// True once it is over.
    pub(super) fn show(&self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) -> bool {
        let answer = dialog(ui, "delete", &format!("Delete {}?", self.file), 560.0, || {
            let (kind, places) = (FileKind::of(&self.file), counted(self.uses.len(), "place"));
            let outcome = match kind {
                FileKind::Level => {
                    "It leaves the game's list of levels, and a scenario that plays it gets an error."
                }
                FileKind::Prefab => {
                    "Its copies stay as ordinary entities, and a graph that spawns it gets an error."
                }
                FileKind::Table => "Whatever reads it gets an error.",
                FileKind::Sound if project.stands_in_for_built_in(&self.file) => {
                    "The built-in sound of its name is heard there again."
                }
                FileKind::Sound => "Whatever plays it gets an error.",
                FileKind::Language => "A scenario that is played in it gets an error.",
                _ => "Whatever runs it gets an error.",
            };
            hint(ui, &format!("This {} is used in {places}. {outcome} Undo brings it back.", kind.noun()));
            let height = self.uses.len().min(ROWS) as f32 * Line::height();
            if let Some(_list) = ui.child_window("uses").size([0.0, height]).begin() {
                lines(ui, self.uses.len(), |index| {
                    use_line(ui, format_args!("delete/{index}"), &self.uses[index], false);
                });
            }
            dialog_buttons(ui, "delete", "Delete", None, true)
        });
        if answer == Some(Answer::Yes) {
            requests.push(delete(project, &self.file).into());
        }
        answer.is_some()
    }
}
