//! A graph's functions in the inspector, and the inputs and outputs of the one that is selected.

use imgui::Ui;
use wirework_canvas::{Amendment, Command, Piece, PinChange, Sheet, Side, cards_in};
use wirework_graph::model::{Kind, NodeId, pin};

use super::details::type_picker;
use super::entry::{new_name, tidied_name};
use super::tab::{Tab, Wish};
use crate::dragged::{Dragged, drag_source};
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, hint, icon_button, labelled, list_row, section, text_field, tooltip};

impl Tab {
    pub(super) fn functions(&self, ui: &Ui, sheet: &Sheet, wishes: &mut Vec<Wish>) {
        if !section(ui, "graph/functions", Icon::SquareFunction, "Functions") {
            return;
        }
        let chosen = cards_in(&self.gestures.selection).next().and_then(|id| sheet.function_around(id));
        for (name, head) in sheet.graph().functions() {
            let _id = ui.push_id(sheet.key(head).unwrap_or_default());
            let detail = sheet.function(name).map_or("", |(_, function)| match function {
                _ if function.waits => "waits",
                _ if function.declaration.role.is_step() => "step",
                _ => "value",
            });
            let (icon, is_selected) =
                ((Icon::SquareFunction, theme::ACCENT), self.gestures.selection.contains(&Piece::Card(head)));
            if list_row(ui, &format!("graph/function/{name}"), icon, name, detail, is_selected) {
                wishes.push(Wish::Show(head));
            }
            tooltip(ui, "Click to change its inputs and outputs. Drag it to the board to call it.", "");
            drag_source(ui, || Dragged::Variable(format!("{name}()")));
            self.member_menu(ui, head, wishes);
            if chosen == Some(head) {
                signature(ui, sheet, head, wishes);
            }
        }
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        if let Some(typed) = text_field(ui, "graph/new function", "", "Name a new function") {
            wishes.push(new_name(sheet, &typed).map_or_else(
                |refusal| Wish::Request(Request::Notice(refusal.0)),
                |name| Wish::Run(Command::Declare(format!("fn {name}() {{}}"))),
            ));
        }
    }
}

fn signature(ui: &Ui, sheet: &Sheet, head: NodeId, wishes: &mut Vec<Wish>) {
    let Kind::Function { inputs, outputs, .. } = &sheet.graph()[head].kind else { return };
    ui.indent_by(px(10.0));
    for (side, word, heading, pins) in
        [(Side::Input, "input", "Takes", inputs), (Side::Output, "output", "Gives", outputs)]
    {
        let mut amend = |pin: &str, change| {
            wishes.push(Wish::Run(Command::Amend(head, Amendment { side, pin: pin.to_owned(), change })))
        };
        if !pins.is_empty() {
            hint(ui, heading);
        }
        for (place, (name, ty)) in pins.iter().enumerate() {
            pin_row(ui, sheet, &format!("graph/{word}/{name}"), name, ty, place == 0)
                .into_iter()
                .for_each(|change| amend(name, change));
        }
        if button(ui, &format!("graph/add {word}"), &labelled(Icon::Plus, &format!("Add an {word}"))) {
            let first = (side == Side::Output && pins.is_empty()).then(|| pin::RESULT.to_owned());
            let mut names =
                first.into_iter().chain((pins.len() + 1..).map(|number| format!("{word}_{number}")));
            names
                .find(|name| pins.iter().all(|(taken, _)| taken != name))
                .into_iter()
                .for_each(|name| amend(&name, PinChange::Add("float".to_owned())));
        }
    }
    ui.unindent_by(px(10.0));
}

fn pin_row(ui: &Ui, sheet: &Sheet, mark: &str, name: &str, ty: &str, is_first: bool) -> Option<PinChange> {
    let gap = px(4.0);
    let width = ((ui.content_region_avail()[0] - 2.0 * ui.frame_height() - 3.0 * gap) / 2.0).floor().max(1.0);
    ui.set_next_item_width(width);
    let renamed =
        text_field(ui, &format!("{mark}/name"), name, "").map(|typed| PinChange::Rename(tidied_name(&typed)));
    ui.same_line_with_spacing(0.0, gap);
    ui.set_next_item_width(width);
    let retyped = type_picker(ui, sheet, &format!("{mark}/type"), ty).map(PinChange::Retype);
    ui.same_line_with_spacing(0.0, gap);
    let first = ui.begin_disabled(is_first);
    let raised =
        icon_button(ui, &format!("{mark}/raise"), Icon::ArrowUp, "Move it up, here and in every call", "");
    first.end();
    ui.same_line_with_spacing(0.0, gap);
    let removed =
        icon_button(ui, &format!("{mark}/delete"), Icon::X, "Delete it, here and in every call", "");
    renamed.or(retyped).or(raised.then_some(PinChange::Raise)).or(removed.then_some(PinChange::Remove))
}
