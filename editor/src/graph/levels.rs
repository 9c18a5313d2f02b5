//! Going into a state and out again.

use imgui::{StyleColor, Ui};
use wirework_canvas::{Piece, Selection, cards_in};
use wirework_graph::model::NodeId;

use super::tab::{Tab, Wish};
use crate::theme::{self, Icon};
use crate::widgets::{button, literal, tooltip};

/// With more states than this above the one in view, the outer ones are left out of the trail.
const LONGEST_TRAIL: usize = 3;

impl Tab {
    /// Shows the inside of a state, or the top of the graph. The state that was left is selected, if it is in view.
    pub(super) fn look_into(&mut self, level: Option<NodeId>) {
        let Some(sheet) = self.document.sheet.as_mut().filter(|sheet| sheet.level() != level) else { return };
        let left = sheet.path_to(sheet.level());
        sheet.look_into(level);
        self.gestures.selection =
            left.into_iter().filter(|id| sheet.cards().contains_key(id)).map(Piece::Card).collect();
        self.gestures.cancel();
        self.popup = None;
        self.camera.iter_mut().for_each(|camera| camera.open_on(sheet));
    }

    /// Selects cards and brings them into view. If none is on this level, it goes to that of the first.
    pub(super) fn show_cards(&mut self, mut cards: Selection) {
        let Some(sheet) = &self.document.sheet else { return };
        let is_here = cards_in(&cards).any(|id| sheet.cards().contains_key(&id));
        if let Some(level) = cards_in(&cards).next().filter(|_| !is_here).map(|id| sheet.level_of(id)) {
            self.look_into(level);
        }
        let (Some(sheet), Some(camera)) = (&self.document.sheet, &mut self.camera) else { return };
        cards.retain(|piece| matches!(piece, Piece::Card(id) if sheet.cards().contains_key(id)));
        sheet.bounds_of(&cards).into_iter().for_each(|bounds| camera.show(sheet, bounds));
        self.gestures.selection = cards;
    }

    /// The way out of the state in view, if one is.
    pub(super) fn way_out(&self) -> Option<Wish> {
        let sheet = self.document.sheet.as_ref()?;
        Some(Wish::Look(sheet.graph()[sheet.level()?].within))
    }

    /// The graph's name and the states down to the one in view, each of which can be clicked.
    pub(super) fn trail(&self, ui: &Ui, wishes: &mut Vec<Wish>) {
        let Some(sheet) = self.document.sheet.as_ref().filter(|sheet| sheet.level().is_some()) else {
            return;
        };
        let path = sheet.path_to(sheet.level());
        let states =
            path.iter().skip(path.len().saturating_sub(LONGEST_TRAIL)).map(|&id| (Some(id), sheet.title(id)));
        let _plain = ui.push_style_color(StyleColor::Button, theme::CLEAR);
        for (level, name) in
            [(None, super::title_of(&self.document.file).to_owned())].into_iter().chain(states)
        {
            ui.same_line();
            if level.is_some() {
                ui.same_line_with_spacing(0.0, 0.0);
                ui.text_colored(theme::DIM, char::from(Icon::ChevronRight).to_string());
                ui.same_line_with_spacing(0.0, 0.0);
            }
            let is_here = level == sheet.level();
            let ink =
                ui.push_style_color(StyleColor::Text, if is_here { theme::TEXT } else { theme::ACCENT });
            if button(ui, &format!("graph/trail/{}", level.map_or("", |_| &name)), &literal(&name)) {
                wishes.push(Wish::Look(level));
            }
            ink.pop();
            if !is_here {
                tooltip(ui, "Go back out to here.", "Escape");
            }
        }
    }
}
