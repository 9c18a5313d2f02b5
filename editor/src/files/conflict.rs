//! The question about a file that has changed both here and on disk.

use imgui::{Key, StyleColor, Ui};
use wirework_project::{Conflict, Project, Settlement};

use crate::request::Request;
use crate::theme::{self, Font, px};
use crate::widgets::{button, dialog, elided, heading, hint, primary_button, tooltip};

/// How many of each side's changed lines are shown.
const LINES: usize = 6;

#[derive(Default)]
pub(crate) struct ConflictDialog {
    /// The files that the user has put off until the next save.
    postponed: Vec<String>,
    shown: Option<Shown>,
}

/// What is worked out once for a conflict.
struct Shown {
    file: String,
    /// The editor's and the disk's.
    versions: [Option<String>; 2],
    changes: [Vec<String>; 2],
    merges: bool,
}

impl Shown {
    fn of(conflict: Conflict<'_>) -> Shown {
        let versions = [conflict.mine, conflict.theirs];
        Shown {
            file: conflict.file.to_owned(),
            versions: versions.map(|version| version.map(str::to_owned)),
            changes: versions.map(|version| conflict.changed_lines(version)),
            merges: conflict.merged().is_some(),
        }
    }

    fn is_of(&self, conflict: Conflict<'_>) -> bool {
        self.file == conflict.file
            && self.versions.each_ref().map(Option::as_deref) == [conflict.mine, conflict.theirs]
    }

    fn side(&self, ui: &Ui, side: usize, title: &str) {
        ui.dummy([0.0, px(2.0)]);
        heading(ui, title);
        if self.versions[side].is_none() {
            return ui.text_colored(theme::ERROR, "The file is deleted.");
        }
        let (changes, font) = (&self.changes[side], theme::font(ui, Font::Mono));
        for line in changes.iter().take(LINES) {
            let color = if line.starts_with('+') { theme::GOOD } else { theme::ERROR };
            let _color = ui.push_style_color(StyleColor::Text, color);
            ui.text(elided(ui, line, ui.content_region_avail()[0]));
        }
        font.pop();
        if changes.len() > LINES {
            hint(ui, &format!("and {} more", changes.len() - LINES));
        }
    }

    /// `Some(None)` puts it off. Enter chooses nothing, as the dialog can come up while the user is typing.
    fn buttons(&self, ui: &Ui) -> Option<Option<Settlement>> {
        ui.dummy([0.0, px(8.0)]);
        let mut answer =
            (button(ui, "conflict/later", "Later") || ui.is_key_pressed(Key::Escape)).then_some(None);
        tooltip(ui, "Nothing can be saved until this is settled", "Esc");
        let choices = [
            (
                Settlement::TakeTheirs,
                "conflict/theirs",
                "Take the disk's",
                "Drops your changes. Undo brings them back",
            ),
            (Settlement::KeepMine, "conflict/mine", "Keep mine", "The next save overwrites what is on disk"),
            (Settlement::Merge, "conflict/merge", "Keep both", "Merges the two, line by line"),
        ];
        let choices = &choices[..if self.merges { 3 } else { 2 }];
        let width: f32 = choices.iter().map(|(_, _, label, _)| ui.calc_text_size(label)[0] + px(31.0)).sum();
        ui.same_line_with_pos(ui.content_region_max()[0] - width + px(4.0));
        for &(how, name, label, tip) in choices {
            if if how == Settlement::Merge {
                primary_button(ui, name, label)
            } else {
                button(ui, name, label)
            } {
                answer = Some(Some(how));
            }
            tooltip(ui, tip, "");
            ui.same_line();
        }
        answer
    }
}

impl ConflictDialog {
    /// Asks again about what was put off.
    pub(crate) fn insist(&mut self) {
        self.postponed.clear();
    }

    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        self.postponed.retain(|file| project.conflicts().any(|conflict| conflict.file == file));
        let conflict =
            project.conflicts().find(|conflict| !self.postponed.iter().any(|file| file == conflict.file));
        let Some(conflict) = conflict else {
            // Another program can end a conflict too, and the dialog must still be closed.
            if self.shown.take().is_some() && crate::internals::popup_is_open(ui, "conflict") {
                dialog(ui, "conflict", "", 0.0, || Some(()));
            }
            return;
        };
        self.shown.take_if(|shown| !shown.is_of(conflict));
        let shown = self.shown.get_or_insert_with(|| Shown::of(conflict));
        let answer = dialog(ui, "conflict", &format!("{} has changed on disk", shown.file), 620.0, || {
            let advice = match shown.merges {
                true => "They are to different lines, so you can keep both.",
                false => "The two overlap, so only one can be kept.",
            };
            hint(
                ui,
                &format!("Another program changed it while you had changes that are not saved. {advice}"),
            );
            shown.side(ui, 0, "Yours");
            shown.side(ui, 1, "On disk");
            shown.buttons(ui)
        });
        match answer {
            Some(Some(how)) => requests.push(Request::Settle(shown.file.clone(), how)),
            Some(None) => self.postponed.push(shown.file.clone()),
            None => {}
        }
    }
}
