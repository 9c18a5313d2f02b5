//! The popup that finds a node, or takes a typed step.

use glam::Vec2;
use imgui::Ui;
use wirework_canvas::{Command, Palette, Port, Sheet};

use super::entry::Ask;
use super::line::{Line, Row, popup, rows};
use super::tab::{Tab, Wish};
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{marked, wrapped};

const ROWS: usize = 9;
const FOOT_LINES: usize = 3;

pub(super) struct Search {
    /// Where on the sheet the node goes, and the port that it is wired to.
    at: Vec2,
    from: Option<Port>,
    palette: Palette,
    line: Line,
    lit: Option<usize>,
    opened: bool,
}

impl Search {
    pub(super) fn new(sheet: &Sheet, at: Vec2, from: Option<Port>) -> Search {
        Search {
            at,
            palette: Palette::new(sheet, from.as_ref()),
            from,
            line: Line::default(),
            lit: Some(0),
            opened: false,
        }
    }

    /// The wire that waits for the node.
    pub(super) fn wire(&self) -> Option<(Port, Vec2)> {
        self.from.clone().map(|from| (from, self.at))
    }

    /// Returns whether it is still open.
    pub(super) fn show(&mut self, ui: &Ui, tab: &Tab, wishes: &mut Vec<Wish>) -> bool {
        let Some(sheet) = &tab.document.sheet else { return false };
        let size = [
            px(360.0),
            ui.frame_height() * (ROWS + 1) as f32 + ui.text_line_height() * FOOT_LINES as f32 + px(32.0),
        ];
        let Some(_popup) = popup(
            ui,
            "search",
            &mut self.opened,
            tab.on_screen(self.at) + Vec2::new(px(6.0), px(-20.0)),
            size,
        ) else {
            return false;
        };
        let is_code = self.line.text.contains(['.', '(', '=']);
        let completion =
            if is_code { sheet.complete(None, self.line.before_cursor()) } else { Default::default() };
        let suggested = completion.suggestions.first().map(|found| (completion.from, found.text.as_str()));
        let hint = if self.from.is_some() {
            "Search what fits this wire, or type it"
        } else {
            "Search, or type a step: game.score += 1"
        };
        let typed = self.line.show(ui, "search/field", hint, suggested);

        let statement = Palette::statement(sheet, &self.line.text);
        let (written, found) = (usize::from(statement == Some(Ok(()))), self.palette.search(&self.line.text));
        let count = written + found.len();
        let lit = if typed.changed { 0 } else { self.lit.unwrap_or(0).saturating_add_signed(typed.moved) };
        self.lit = Some(lit.min(count.saturating_sub(1)));
        let row = |index: usize| match index.checked_sub(written).map(|index| found[index]) {
            Some(entry) => Row {
                icon: Some((entry.icon(), theme::hex(entry.color()))),
                label: &entry.title,
                detail: (entry.category, theme::DIM),
            },
            None => Row {
                icon: Some((Icon::Code.into(), theme::ACCENT)),
                label: &self.line.text,
                detail: ("As typed", theme::DIM),
            },
        };
        let clicked = rows(
            ui,
            "search",
            [count, count.clamp(1, ROWS)],
            &mut self.lit,
            typed.changed || typed.moved != 0,
            row,
        );
        let entry = |index: usize| index.checked_sub(written).and_then(|index| found.get(index));

        let tab_hint = suggested
            .filter(|&(from, text)| self.line.before_cursor().get(from..) != Some(text))
            .map(|(_, text)| format!("Tab writes {text}\n"));
        let (color, foot) = match (self.lit.and_then(entry), &statement) {
            (Some(entry), _) => (theme::DIM, entry.description.clone()),
            (None, Some(Ok(()))) => (theme::DIM, "Enter adds the nodes for what you have typed.".to_owned()),
            (None, Some(Err(refusal))) => (theme::WARNING, refusal.0.clone()),
            (None, None) if self.from.is_some() => (
                theme::DIM,
                "Nothing like that fits this wire. Right-click the board to search every node.".to_owned(),
            ),
            (None, None) => (theme::DIM, "No node is like that. Try another word.".to_owned()),
        };
        ui.separator();
        let small = theme::font(ui, Font::Small);
        let mut lines: Vec<String> = tab_hint
            .iter()
            .chain([&foot])
            .flat_map(|text| wrapped(ui, text.trim_end(), ui.content_region_avail()[0]))
            .collect();
        lines.truncate(FOOT_LINES);
        marked(ui, color, &lines.join("\n"), ui.content_region_avail()[0]);
        small.pop();

        let taken = clicked.or(self.lit.filter(|_| typed.entered && count > 0));
        if let Some(index) = taken {
            let text = entry(index).map_or(&self.line.text, |entry| &entry.text).clone();
            wishes.push(match entry(index) {
                Some(entry) if entry.text.starts_with("action ") && self.from.is_none() => {
                    Wish::Ask(Ask::Action(self.at))
                }
                Some(entry) if entry.text.starts_with("state new_state") => {
                    Wish::Ask(Ask::State(self.at, self.from.clone()))
                }
                Some(entry) if entry.text.starts_with("fn ") => {
                    Wish::Ask(Ask::Head(self.at, self.from.clone()))
                }
                _ => Wish::Run(Command::Insert { text, at: self.at, from: self.from.clone() }),
            });
        }
        let is_over = taken.is_some() || typed.cancelled;
        if is_over {
            ui.close_current_popup();
        }
        !is_over
    }
}
