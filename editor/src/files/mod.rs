//! The Files panel, and the dialogs and the tab that deal with whole files.

mod conflict;
mod deletion;
mod naming;
mod text_tab;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use imgui::{Key, ListClipper, MouseButton, StyleVar, Ui};
use wirework_project::{FileKind, Place, Project, Symbol};

pub(crate) use self::conflict::ConflictDialog;
use self::deletion::Deletion;
pub(crate) use self::naming::{Naming, Renamed};
pub(crate) use self::text_tab::{TextTab, TextTabs};
use self::tree::Row;
use crate::dragged::{Dragged, drag_source};
use crate::keyboard::{self, Command, Shortcut};
use crate::landmark::landmark;
use crate::reports::Line;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{elided, empty_state, file_icon, icon_button, menu_item, popup, search_box, tooltip};

/// How far each folder indents its rows, before scaling.
const INDENT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct FilesPanel {
    search: String,
    closed: BTreeSet<String>,
    chosen: Option<String>,
    rows: Vec<Row>,
    /// Each file's worst problem, and whether that is an error.
    problems: BTreeMap<String, (bool, String)>,
    /// The project's revision when those were worked out.
    revision: Option<u64>,
    deletion: Option<Deletion>,
}

impl FilesPanel {
    pub(crate) fn show(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        ui.set_next_item_width(ui.content_region_avail()[0] - 2.0 * ui.frame_height() - px(6.0));
        if search_box(ui, "files/search", &mut self.search, "Search files") {
            self.revision = None;
        }
        ui.same_line();
        if icon_button(ui, "files/new", Icon::Plus, "New graph", "") {
            requests.push(Request::NewFile(FileKind::Graph, String::new()));
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if icon_button(ui, "files/new table", Icon::Grid2x2Plus, "New table", "") {
            requests.push(Request::NewFile(FileKind::Table, String::new()));
        }
        self.refresh(project);
        self.keys(ui, project, requests);
        if let Some(_list) = ui.child_window("rows").begin() {
            self.list(ui, project, requests);
        }
        self.deletion.take_if(|deletion| deletion.show(ui, project, requests));
    }

    /// Chooses a file under the name that it has just been given.
    pub(crate) fn choose(&mut self, file: &str) {
        self.chosen = Some(file.to_owned());
    }

    fn refresh(&mut self, project: &Project) {
        if self.revision.replace(project.revision()) == Some(project.revision()) {
            return;
        }
        self.rows = tree::rows(project.names(), &self.search, &self.closed);
        let mut problems: Vec<_> = project.loaded().problems.iter().rev().collect();
        problems.sort_by_key(|problem| problem.is_error());
        let marks = problems.into_iter().map(|problem| {
            (problem.path.to_string_lossy().into_owned(), (problem.is_error(), problem.message.clone()))
        });
        self.problems = marks.collect();
    }

    fn keys(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        let command = keyboard::command(ui);
        let is_chosen = |row: &&Row| Some(&row.path) == self.chosen.as_ref() && !row.is_folder();
        let Some(file) = self.rows.iter().find(is_chosen).map(|row| row.path.clone()) else { return };
        match command {
            Some(command) => self.carry_out(command, file, project, requests),
            None if keyboard::focused(ui) && Shortcut::key(Key::Enter).pressed(ui) => {
                requests.push(Request::Reveal(Place::File(file)))
            }
            None => {}
        }
    }

    fn carry_out(&mut self, command: Command, file: String, project: &Project, requests: &mut Vec<Request>) {
        match command {
            Command::Rename => requests.push(Request::Rename(Symbol::File(file))),
            Command::Duplicate if FileKind::of(&file) == FileKind::Level => {
                requests.push(project.duplicate_level(&file).into())
            }
            Command::Duplicate if FileKind::of(&file) == FileKind::Language => {
                requests.push(Request::Notice(
                    "A game has one file for each language. Add another in the Game panel.".to_owned(),
                ))
            }
            Command::Duplicate => requests.push(project.duplicate_file(&file).into()),
            Command::Delete => self.deletion = Deletion::begin(project, &file, requests),
            _ => {}
        }
    }

    fn list(&mut self, ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
        if self.rows.is_empty() {
            return empty_state(ui, Icon::Search, "No file has that in its name.");
        }
        let rows = std::mem::take(&mut self.rows);
        for index in ListClipper::new(rows.len() as i32).items_height(Line::height()).begin(ui).iter() {
            let row = &rows[index as usize];
            let _id = ui.push_id(&row.path);
            self.row(ui, row, project, requests);
            if let Some(_menu) = popup(ui, "menu") {
                self.menu(ui, row, project, requests);
            }
        }
        self.rows = rows;
    }

    fn row(&mut self, ui: &Ui, row: &Row, project: &Project, requests: &mut Vec<Request>) {
        let close = ui.push_style_var(StyleVar::ItemSpacing([0.0; 2]));
        let clicked = ui.invisible_button("row", [ui.content_region_avail()[0].max(1.0), Line::height()]);
        close.pop();
        landmark(ui, format_args!("files/{}", row.path));
        let tip = self.paint(ui, row, project);
        let hovered = ui.is_item_hovered();
        if hovered && ui.is_mouse_released(MouseButton::Right) {
            ui.open_popup("menu");
            self.chosen = Some(row.path.clone());
        }
        if row.is_folder() && clicked {
            if !self.closed.remove(&row.path) {
                self.closed.insert(row.path.clone());
            }
            self.revision = None;
        } else if !row.is_folder() {
            if ui.is_item_activated() {
                self.chosen = Some(row.path.clone());
            }
            if hovered && ui.is_mouse_double_clicked(MouseButton::Left) {
                requests.push(Request::Reveal(Place::File(row.path.clone())));
            }
            drag_source(ui, || Dragged::File(row.path.clone()));
        }
        tooltip(ui, &tip, "");
    }

    /// Draws a row over the last widget, and gives what its marks mean.
    fn paint(&self, ui: &Ui, row: &Row, project: &Project) -> String {
        let (list, [left, top], [right, _]) =
            (ui.get_window_draw_list(), ui.item_rect_min(), ui.item_rect_max());
        let chosen = self.chosen.as_ref() == Some(&row.path);
        if let Some(fill) = chosen.then_some(theme::CHOSEN).or(ui.is_item_hovered().then_some(theme::HOVER)) {
            list.add_rect([left, top], ui.item_rect_max(), fill)
                .filled(true)
                .rounding(px(theme::ROUNDING))
                .build();
        }
        let is_open = row.is_folder() && !(self.closed.contains(&row.path) && self.search.trim().is_empty());
        let (mut end, y, mut tips) = (right - px(4.0), top + px(2.0), Vec::new());
        let problems = self.problems.iter().filter(|(file, _)| !is_open && row.covers(file));
        if let Some((_, (is_error, message))) = problems.max_by_key(|(_, (is_error, _))| is_error) {
            let (icon, color) = if *is_error {
                (Icon::CircleAlert, theme::ERROR)
            } else {
                (Icon::TriangleAlert, theme::WARNING)
            };
            end -= px(18.0);
            list.add_text([end + px(2.0), y], color, icon.unicode().to_string());
            tips.push(message.as_str());
        }
        if !is_open && project.dirty_names().any(|file| row.covers(file)) {
            end -= px(14.0);
            list.add_circle([end + px(7.0), top + Line::height() / 2.0], px(3.0), theme::TEXT)
                .filled(true)
                .build();
            tips.push("Not saved yet");
        }
        let (icon, color) = match row.is_folder() {
            true => (if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, theme::DIM),
            false if project.text(&row.path).is_none() => (file_icon(&row.path), theme::DIM),
            false => (file_icon(&row.path), theme::ACCENT),
        };
        let x = left + px(6.0 + INDENT * row.depth as f32);
        list.add_text([x, y], color, icon.unicode().to_string());
        let label = elided(ui, row.label(), end - x - px(24.0));
        list.add_text([x + px(22.0), y], if row.is_folder() { theme::DIM } else { theme::TEXT }, &label);
        if label != row.label() {
            tips.insert(0, &row.path);
        }
        tips.join("\n")
    }

    fn menu(&mut self, ui: &Ui, row: &Row, project: &Project, requests: &mut Vec<Request>) {
        let (file, kind) = (&row.path, FileKind::of(&row.path));
        if project.text(file).is_some() {
            if menu_item(ui, "files/menu/open", Icon::SquareArrowOutUpRight, "Open", "Enter") {
                requests.push(Request::Reveal(Place::File(file.clone())));
            }
            if menu_item(ui, "files/menu/text", Icon::FileText, "Edit as text", "") {
                requests.push(Request::OpenText(file.clone()));
            }
            ui.separator();
        }
        if project.text(file).is_some() && kind.home().is_some() {
            if kind != FileKind::Scenario && menu_item(ui, "files/menu/uses", Icon::Search, "Find uses", "") {
                requests.push(Request::FindUses(Symbol::File(file.clone())));
            }
            for (command, name, icon, label, keys) in [
                (Command::Rename, "files/menu/rename", Icon::Pencil, "Rename…", "F2"),
                (Command::Duplicate, "files/menu/duplicate", Icon::Copy, "Duplicate", "Ctrl+D"),
                (Command::Delete, "files/menu/delete", Icon::Trash2, "Delete", "Delete"),
            ] {
                if menu_item(ui, name, icon, label, keys) {
                    self.carry_out(command, file.clone(), project, requests);
                }
            }
            ui.separator();
        }
        for (new, name, icon, label) in [
            (FileKind::Graph, "files/menu/new graph", Icon::Workflow, "New graph…"),
            (FileKind::Table, "files/menu/new table", Icon::Table, "New table…"),
            (FileKind::Scenario, "files/menu/new scenario", Icon::FlaskConical, "New scenario…"),
        ] {
            if menu_item(ui, name, icon, label, "") {
                let (first, inside) = file.split_once('/').unwrap_or_default();
                let is_home = new.home().is_some_and(|(home, _)| home.eq_ignore_ascii_case(first));
                let folder = inside.rfind('/').filter(|_| is_home).map_or("", |end| &inside[..=end]);
                requests.push(Request::NewFile(new, folder.to_owned()));
            }
        }
    }
}
