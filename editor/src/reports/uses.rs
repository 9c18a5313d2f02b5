//! Every use of one name, kept current.

use imgui::Ui;
use wirework_project::{Project, Role, Symbol, Use};

use super::line::{Line, lines};
use crate::bars::counted;
use crate::request::Request;
use crate::theme::{self, Font, Icon};
use crate::widgets::{empty_state, file_icon, heading, icon_button};

#[derive(Default)]
pub(crate) struct UsesPanel {
    symbol: Option<Symbol>,
    /// As of the project's `revision`.
    found: Vec<Use>,
    revision: Option<u64>,
    chosen: Option<usize>,
}

/// Shows a use as one of [`lines`]. True when clicked.
pub(crate) fn use_line(ui: &Ui, name: impl std::fmt::Display, found: &Use, chosen: bool) -> bool {
    let (color, aside) = match found.role {
        Role::Declares => (theme::ACCENT, ""),
        Role::Refers => (theme::DIM, ""),
        Role::Shared => (theme::WARNING, "also finds another entity of this name"),
    };
    let (file, font) = (found.place.file(), Font::Mono);
    let place = &format!("{file}:{}", found.line);
    Line { font, aside, place, chosen, ..Line::new(file_icon(file), color, &found.text) }.show(ui, name)
}

impl UsesPanel {
    pub(crate) fn find(&mut self, symbol: Symbol) {
        *self = UsesPanel { symbol: Some(symbol), ..UsesPanel::default() };
    }

    /// Goes on listing something that has been renamed.
    pub(crate) fn follow(&mut self, old: &Symbol, new: Symbol) {
        if self.symbol.as_ref() == Some(old) {
            self.find(new);
        }
    }

    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        let Some(symbol) = &self.symbol else {
            let words = "Right-click a variable, an event, an entity or a file, and choose Find uses.";
            return empty_state(ui, Icon::Search, words);
        };
        if self.revision.replace(project.revision()) != Some(project.revision()) {
            self.found = project.uses(symbol);
        }
        ui.align_text_to_frame_padding();
        heading(ui, symbol.name());
        ui.same_line();
        let summary = match self.found.len() {
            0 => format!("Nothing uses this {}", symbol.noun()),
            count => format!("This {} is named in {}", symbol.noun(), counted(count, "place")),
        };
        ui.text_colored(theme::DIM, summary);
        ui.same_line();
        if icon_button(ui, "uses/rename", Icon::Pencil, "Rename it everywhere", "") {
            requests.push(Request::Rename(symbol.clone()));
        }
        let Some(_list) = ui.child_window("lines").begin() else { return };
        lines(ui, self.found.len(), |index| {
            let found = &self.found[index];
            if use_line(ui, format_args!("uses/{index}"), found, self.chosen == Some(index)) {
                self.chosen = Some(index);
                requests.push(Request::Reveal(found.place.clone()));
            }
        });
    }
}
