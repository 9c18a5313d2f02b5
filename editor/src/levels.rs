//! The Levels panel: the game's levels in their order, and where it starts.

use imgui::{MouseButton, StyleVar, Ui};
use wirework_project::{FileKind, Place, Project, Symbol, short_name};

use crate::dragged::{Dragged, drag_source, drop_target};
use crate::keyboard::{self, Command};
use crate::prompt::Question;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{button, labelled, list_row_beside, menu_item, popup, tinted_icon_button, tooltip};

/// `open` is the file that the viewport shows.
pub(crate) fn show_levels(ui: &Ui, project: &Project, open: Option<&str>, requests: &mut Vec<Request>) {
    let (levels, start) = (project.levels(), project.start_level());
    if let Some((command, file)) = keyboard::command(ui).zip(open.filter(|open| levels.contains(open))) {
        requests.extend(carry_out(command, project, file));
    }
    if button(ui, "levels/add", &labelled(Icon::Plus, "New level")) {
        requests.push(Request::Ask(Question::Level));
    }
    let Some(_list) = ui.child_window("rows").begin() else { return };
    for (place, &file) in levels.iter().enumerate() {
        let (_id, name) = (ui.push_id(file), format!("levels/level/{}", short_name(file)));
        let close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), 0.0]));
        let icon = (Icon::Map, if open == Some(file) { theme::ACCENT } else { theme::DIM });
        if list_row_beside(ui, &name, icon, short_name(file), "", open == Some(file), 2) {
            requests.push(Request::Reveal(Place::File(file.to_owned())));
        }
        let mut opens = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
        drag_source(ui, || Dragged::File(file.to_owned()));
        let is_level =
            |dragged: &Dragged| matches!(dragged, Dragged::File(it) if FileKind::of(it) == FileKind::Level);
        if let Some(Dragged::File(moved)) = drop_target(ui, is_level) {
            requests.push(project.move_level(&moved, place).into());
        }
        tooltip(ui, &format!("{file}\nClick to open it, or drag it to another place in the order."), "");
        ui.same_line_with_spacing(0.0, 0.0);
        let (color, tip) = match start == Some(file) {
            true => (theme::WARNING, "The game starts here"),
            false => (theme::faded(theme::DIM, 0.45), "Start the game here"),
        };
        if tinted_icon_button(ui, &format!("{name}/start"), Icon::Star, color, tip, "") {
            requests.push(project.set_start_level(file).into());
        }
        ui.same_line_with_spacing(0.0, 0.0);
        opens |= tinted_icon_button(
            ui,
            &format!("{name}/more"),
            Icon::Ellipsis,
            theme::DIM,
            "Rename, duplicate, move or delete",
            "",
        );
        close.pop();
        if opens {
            ui.open_popup("menu");
        }
        if let Some(_menu) = popup(ui, "menu") {
            menu(ui, project, &levels, place, requests);
        }
    }
}

fn carry_out(command: Command, project: &Project, file: &str) -> Option<Request> {
    match command {
        Command::Rename => Some(Request::Rename(Symbol::File(file.to_owned()))),
        Command::Duplicate => Some(project.duplicate_level(file).into()),
        Command::Delete => Some(project.delete_level(file).into()),
        _ => None,
    }
}

fn menu(ui: &Ui, project: &Project, levels: &[&str], place: usize, requests: &mut Vec<Request>) {
    let file = levels[place];
    let commands = [
        ("level/rename", Icon::Pencil, "Rename…", Command::Rename),
        ("level/duplicate", Icon::CopyPlus, "Duplicate", Command::Duplicate),
        ("level/delete", Icon::Trash2, "Delete", Command::Delete),
    ];
    for (name, icon, label, command) in commands {
        if menu_item(ui, name, icon, label, "") {
            requests.extend(carry_out(command, project, file));
        }
    }
    ui.separator();
    let moves = [
        ("level/up", Icon::ArrowUp, "Move up", place.checked_sub(1)),
        ("level/down", Icon::ArrowDown, "Move down", Some(place + 1).filter(|&next| next < levels.len())),
    ];
    for (name, icon, label, to) in moves {
        let _greyed = ui.begin_disabled(to.is_none());
        if menu_item(ui, name, icon, label, "") {
            requests.extend(to.map(|to| project.move_level(file, to).into()));
        }
    }
}
