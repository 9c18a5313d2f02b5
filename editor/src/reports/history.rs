//! The steps that can be undone and redone. A click goes to just after one.

use imgui::Ui;
use wirework_project::History;

use super::line::{Line, lines};
use crate::request::Request;
use crate::theme::{self, Icon};
use crate::widgets::file_icon;

#[derive(Default)]
pub(crate) struct HistoryPanel {
    /// How many steps were in effect when the list last scrolled to them.
    followed: usize,
}

impl HistoryPanel {
    pub(crate) fn show(&mut self, ui: &Ui, history: &History, requests: &mut Vec<Request>) {
        let Some(_list) = ui.child_window("lines").begin() else { return };
        let done = history.done();
        lines(ui, history.steps().len() + 1, |after| {
            let line = match after.checked_sub(1).and_then(|index| history.steps().nth(index)) {
                Some((label, place)) if after > done => {
                    let line = Line::new(Icon::Undo2, theme::DIM, label);
                    Line { color: theme::DIM, aside: "undone", place: place.file(), ..line }
                }
                Some((label, place)) => {
                    Line { place: place.file(), ..Line::new(file_icon(place.file()), theme::ACCENT, label) }
                }
                None => {
                    let aside = if history.steps().len() == 0 {
                        "Each edit is listed here. Click one to go back to it."
                    } else {
                        ""
                    };
                    Line { aside, ..Line::new(Icon::FolderOpen, theme::DIM, "As it was opened") }
                }
            };
            if (Line { chosen: after == done, ..line }).show(ui, format_args!("history/{after}")) {
                requests.push(Request::GoToStep(after));
            }
        });
        if std::mem::replace(&mut self.followed, done) != done {
            let top = done as f32 * Line::height();
            ui.set_scroll_y(ui.scroll_y().max(top + Line::height() - ui.window_size()[1]).min(top));
            crate::paint::again();
        }
    }
}
