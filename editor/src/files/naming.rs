//! The dialog that asks for a name: a new one for something, or that of a new file.

use imgui::{InputTextCallback, InputTextCallbackHandler, TextCallbackData, Ui};
use wirework_project::{Edit, FileKind, Project, Refusal, Role, Symbol, Use};

use crate::bars::counted;
use crate::landmark::landmark;
use crate::reports::{Line, lines, use_line};
use crate::request::Request;
use crate::theme::{self, px};
use crate::widgets::{Answer, dialog, dialog_buttons, marked};

/// How many uses are in view at once.
const ROWS: usize = 6;

enum Subject {
    Old(Symbol),
    New(FileKind),
}

pub(crate) struct Naming {
    subject: Subject,
    typed: String,
    /// What the name would do, as of the project's `revision`.
    outcome: Result<Edit, Refusal>,
    uses: Vec<Use>,
    revision: Option<u64>,
    has_been_typed_in: bool,
}

/// What was renamed, and what it is now.
pub(crate) struct Renamed(pub Symbol, pub Symbol);

impl Naming {
    pub(crate) fn rename(symbol: Symbol) -> Naming {
        Naming::new(symbol.name().to_owned(), Subject::Old(symbol))
    }

    /// `folder` is inside that of the kind, and is empty or ends in `/`.
    pub(crate) fn new_file(kind: FileKind, folder: String) -> Naming {
        Naming::new(folder, Subject::New(kind))
    }

    fn new(typed: String, subject: Subject) -> Naming {
        let outcome = Err(Refusal(String::new()));
        Naming { subject, typed, outcome, uses: Vec::new(), revision: None, has_been_typed_in: false }
    }

    /// Shows the dialog in `open`, if there is one, and takes it out once it is over.
    pub(crate) fn show(
        open: &mut Option<Naming>,
        ui: &Ui,
        project: &Project,
        requests: &mut Vec<Request>,
    ) -> Option<Renamed> {
        let answer = open.as_mut()?.ask(ui, project)?;
        let Naming { subject, typed, outcome, .. } = open.take().filter(|_| answer == Answer::Yes)?;
        let edit = outcome.ok()?;
        let place = edit.place.clone();
        requests.push(Request::Edit(edit));
        match subject {
            Subject::New(_) => {
                requests.push(Request::Reveal(place));
                None
            }
            Subject::Old(old @ Symbol::File(_)) => Some(Renamed(old, Symbol::File(place.file().to_owned()))),
            Subject::Old(old) => Some(Renamed(old.clone(), old.renamed(typed.trim()))),
        }
    }

    fn ask(&mut self, ui: &Ui, project: &Project) -> Option<Answer> {
        let (title, verb) = match &self.subject {
            Subject::Old(symbol) => (format!("Rename the {} “{}”", symbol.noun(), symbol.name()), "Rename"),
            Subject::New(FileKind::Language) => ("Add a language by its code".to_owned(), "Add"),
            Subject::New(kind) => (format!("New {}", kind.noun()), "Create"),
        };
        dialog(ui, "naming", &title, 540.0, || {
            let changed = self.field(ui);
            let is_stale = self.revision.replace(project.revision()) != Some(project.revision());
            if let (true, Subject::Old(symbol)) = (is_stale, &self.subject) {
                self.uses = project.uses(symbol);
            }
            if changed || is_stale {
                self.outcome = match &self.subject {
                    Subject::Old(symbol) => project.rename(symbol, &self.typed),
                    Subject::New(FileKind::Scenario) => project.new_scenario(&self.typed),
                    Subject::New(FileKind::Table) => project.new_table(&self.typed),
                    Subject::New(FileKind::Language) => project.add_language(&self.typed),
                    Subject::New(_) => project.new_graph(&self.typed),
                };
            }
            self.verdict(ui);
            let height = self.uses.len().min(ROWS) as f32 * Line::height();
            if height > 0.0
                && let Some(_list) = ui.child_window("uses").size([0.0, height]).begin()
            {
                lines(ui, self.uses.len(), |index| {
                    use_line(ui, format_args!("naming/{index}"), &self.uses[index], false);
                });
            }
            dialog_buttons(
                ui,
                "naming",
                verb,
                None,
                self.outcome.as_ref().is_ok_and(|edit| !edit.files.is_empty() || !edit.moves.is_empty()),
            )
        })
    }

    /// The field keeps the keyboard, so that a name that is refused can be put right at once.
    fn field(&mut self, ui: &Ui) -> bool {
        struct CursorAtEnd;
        impl InputTextCallbackHandler for CursorAtEnd {
            fn on_always(&mut self, mut data: TextCallbackData) {
                data.clear_selection();
                data.set_cursor_pos(data.str().len());
            }
        }

        let is_idle = !ui.is_any_item_active() && !ui.is_any_mouse_down();
        if is_idle {
            ui.set_keyboard_focus_here();
        }
        ui.set_next_item_width(-1.0);
        let selects = matches!(self.subject, Subject::Old(_)) && !self.has_been_typed_in;
        let was_active = crate::internals::is_active(ui, "##name");
        let hook = if selects || was_active { InputTextCallback::empty() } else { InputTextCallback::ALWAYS };
        let changed =
            ui.input_text("##name", &mut self.typed).hint("Name").callback(hook, CursorAtEnd).build();
        landmark(ui, "naming/name");
        self.has_been_typed_in |= changed;
        changed
    }

    fn verdict(&self, ui: &Ui) {
        let shared = self.uses.iter().filter(|found| found.role == Role::Shared).count();
        let changing = self.uses.iter().filter(|found| found.role == Role::Refers).count();
        let (color, mut words) = match (&self.outcome, &self.subject) {
            (Err(_), Subject::New(FileKind::Language)) if !self.has_been_typed_in => {
                (theme::DIM, "Such as `cy` for Welsh, or `pt-BR` for the Portuguese of Brazil.".to_owned())
            }
            (Err(_), Subject::New(_)) if !self.has_been_typed_in => {
                (theme::DIM, "A / in the name puts it in a folder.".to_owned())
            }
            (Err(refusal), _) => (theme::ERROR, refusal.0.clone()),
            (Ok(edit), Subject::New(_)) => (theme::DIM, format!("It will be {}.", edit.place.file())),
            (Ok(_), _) if changing == 0 && self.uses.len() <= 1 => {
                (theme::DIM, "Nothing else uses it.".to_owned())
            }
            (Ok(_), Subject::Old(Symbol::Group(_))) => {
                (theme::DIM, format!("{} will change, as one step.", counted(self.uses.len(), "use")))
            }
            (Ok(_), _) => {
                (theme::DIM, format!("{} will change with it, as one step.", counted(changing, "use")))
            }
        };
        if self.outcome.as_ref().is_ok_and(|edit| !edit.moves.is_empty()) {
            words += " The game is saved too.";
        }
        let warns = shared > 0 && self.outcome.is_ok();
        if warns {
            words += &format!(
                " {} will not, because another level or prefab has this name too.",
                counted(shared, "use")
            );
        }
        marked(ui, if warns { theme::WARNING } else { color }, &words, ui.content_region_avail()[0]);
        landmark(ui, if color == theme::ERROR { "naming/refusal" } else { "naming/verdict" });
        ui.dummy([0.0, px(2.0)]);
    }
}
