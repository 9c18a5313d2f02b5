//! Tabs that edit a data table as a grid.

use imgui::{ListClipper, MouseButton, StyleVar, Ui, WindowFlags};
use wirework_ecs::{Type, Value};
use wirework_project::{Declaration, Project, Symbol, Table, short_name};
use wirework_sim::TableFile;

use crate::dock::FRAMES_TO_FRONT;
use crate::dragged::{Dragged, drag_source};
use crate::game::declaration_menu;
use crate::inspector::Naming;
use crate::landmark::landmark;
use crate::prompt::Question;
use crate::reports::Line;
use crate::request::Request;
use crate::theme::{self, Font, Icon, px};
use crate::widgets::{
    button, elided, empty_state, icon_button, labelled, menu_item, picker, popup, text_field, tooltip,
};
use crate::{dock, internals, paint};

/// The space between cells, before scaling.
const GAP: f32 = 3.0;
const ORDERS: [&str; 2] = ["Rows in order", "Rows by name"];

/// Each open file, and for how many more frames it asks to be in front.
#[derive(Default)]
pub(crate) struct GridTabs(Vec<(String, u8)>);

impl GridTabs {
    pub(crate) fn open(&mut self, file: &str) {
        match self.0.iter_mut().find(|(open, _)| open == file) {
            Some((_, arriving)) => *arriving = FRAMES_TO_FRONT,
            None => self.0.push((file.to_owned(), FRAMES_TO_FRONT)),
        }
        paint::again();
    }

    /// Closes the tab of a file that has gone, and opens that of the file which it has become.
    pub(crate) fn follow_file(&mut self, gone: &str, successor: Option<&String>) {
        if self.0.extract_if(.., |(file, _)| file == gone).count() > 0 {
            successor.inspect(|file| self.open(file));
        }
    }

    /// New tabs go in the dock's node `centre`.
    pub(crate) fn show(&mut self, ui: &Ui, centre: u32, project: &Project, requests: &mut Vec<Request>) {
        self.0.retain_mut(|(file, arriving)| {
            let title =
                format!("{}###grid {}", labelled(Icon::Table, short_name(file)), file.replace('#', "\u{1}"));
            let (mut flags, mut open) = (WindowFlags::NO_SAVED_SETTINGS | WindowFlags::NO_SCROLLBAR, true);
            flags.set(WindowFlags::UNSAVED_DOCUMENT, project.is_dirty(file));
            internals::dock_next_window(ui, centre);
            dock::tab(ui, &format!("grid/{file}"), &title, flags, Some(&mut open), || {
                match project.table(file) {
                    Some(table) => Grid::new(ui, project, table, requests).show(),
                    None => empty_state(
                        ui,
                        Icon::Table,
                        "This table cannot be read. The console says what to mend.",
                    ),
                }
            });
            if *arriving > 0 {
                *arriving -= 1;
                internals::focus_window(ui, &title);
                paint::again();
            }
            open
        });
    }
}

/// Its landmarks are `grid/column/COLUMN`, `grid/default/COLUMN`, `grid/row/ROW` and `grid/ROW/COLUMN`, where a row is
/// its name or else its index.
struct Grid<'a> {
    ui: &'a Ui,
    project: &'a Project,
    table: &'a TableFile,
    declaring: Table,
    /// Each with its left edge and its width.
    columns: Vec<(Declaration, f32, f32)>,
    /// The width of a row's name or number with its menu, and of the whole row.
    head: f32,
    width: f32,
    requests: &'a mut Vec<Request>,
}

impl<'a> Grid<'a> {
    fn new(
        ui: &'a Ui,
        project: &'a Project,
        table: &'a TableFile,
        requests: &'a mut Vec<Request>,
    ) -> Grid<'a> {
        let (declaring, head) =
            (Table::Columns(table.file.to_string()), px(if table.has_names { 140.0 } else { 72.0 }));
        let mut right = head + px(GAP);
        let placed = |column: Declaration| {
            let least = px(match column.ty {
                Type::Bool | Type::Int | Type::Float => 72.0,
                Type::Color | Type::Enum(_) | Type::Vec2 => 116.0,
                _ => 168.0,
            });
            let words = ui.calc_text_size(format!("{}{}", column.name, column.ty))[0] + px(30.0);
            let width = words.clamp(least, px(240.0)).round();
            right += width + px(GAP);
            (column, right - width - px(GAP), width)
        };
        let columns = project.declarations(&declaring).into_iter().map(placed).collect();
        Grid { ui, project, table, declaring, columns, head, width: right, requests }
    }

    fn show(mut self) {
        let (ui, file) = (self.ui, self.table.file.as_str());
        self.toolbar();
        let problem = self.project.loaded().problems.iter().find(|problem| problem.path.as_os_str() == file);
        let _close = ui.push_style_var(StyleVar::ItemSpacing([px(GAP); 2]));
        let (start, pitch) = (ui.cursor_pos(), ui.frame_height() + px(GAP));
        // The rows come first, as the headings follow their scrolling.
        ui.set_cursor_pos([start[0], start[1] + 2.0 * pitch + px(GAP)]);
        ui.separator();
        let (below, mut scrolled) = (problem.map_or(0.0, |_| Line::height() + px(GAP)), 0.0);
        let rows = ui.child_window("rows").size([0.0, -below]).content_size([self.width, 0.0]);
        if let Some(_rows) = rows.horizontal_scrollbar(true).begin() {
            scrolled = ui.scroll_x();
            self.rows(pitch);
        }
        if let Some(problem) = problem {
            let line =
                Line { aside: &problem.help, ..Line::new(Icon::CircleAlert, theme::ERROR, &problem.message) };
            self.requests.extend(line.show(ui, "grid/problem").then(|| Request::OpenText(file.to_owned())));
        }
        ui.set_cursor_pos(start);
        let headings =
            ui.child_window("headings").size([0.0, 2.0 * pitch]).scroll_bar(false).scrollable(false);
        if let Some(_headings) = headings.begin() {
            self.headings(-scrolled, pitch);
        }
    }

    fn toolbar(&mut self) {
        let (ui, project, table) = (self.ui, self.project, self.table);
        if button(ui, "grid/add row", &labelled(Icon::Plus, "Row")) {
            self.requests.push(project.add_row(&table.file, None).into());
        }
        ui.same_line();
        if button(ui, "grid/add column", &labelled(Icon::Plus, "Column")) {
            self.requests.push(Request::Ask(Question::Declaration(self.declaring.clone())));
        }
        ui.same_line();
        ui.set_next_item_width(px(132.0));
        let picked = picker(ui, "grid/order", ORDERS[usize::from(table.has_names)], || {
            ORDERS.map(String::from).into()
        });
        tooltip(ui, "Whether graphs look a row up by its name, or go through the rows in order", "");
        self.requests.extend(picked.map(|order| project.name_rows(&table.file, order == ORDERS[1]).into()));

        let row = table.rows.first().map_or("name", |(name, _)| name);
        let row = if table.has_names { format!("\"{row}\"") } else { "0".to_owned() };
        let column = self.columns.first().map_or("column", |(column, ..)| &column.name);
        ui.same_line_with_spacing(0.0, px(12.0));
        let example = format!("{} tables.{}[{row}].{column}", Icon::GripVertical.unicode(), table.name);
        let (example, [left, top]) =
            (elided(ui, &example, ui.content_region_avail()[0]), ui.cursor_screen_pos());
        ui.invisible_button("example", [ui.calc_text_size(&example)[0].max(1.0), ui.frame_height()]);
        ui.get_window_draw_list().add_text([left, top + px(4.0)], theme::DIM, &example);
        drag_source(ui, || Dragged::Variable(format!("tables.{}", table.name)));
        tooltip(
            ui,
            &format!("How a graph reads it. Each row is a `{}`.\nDrag it into a graph.", table.row),
            "",
        );
    }

    fn headings(&mut self, shift: f32, pitch: f32) {
        let (ui, project) = (self.ui, self.project);
        ui.set_cursor_pos([shift + px(8.0), pitch + px(4.0)]);
        ui.text_colored(theme::DIM, "Default");
        tooltip(ui, "What a new row has, and each row that has no value of its own", "");
        for (column @ Declaration { name, ty, value }, left, width) in &self.columns {
            let _id = ui.push_id(name);
            ui.set_cursor_pos([shift + left, 0.0]);
            let clicked = ui.invisible_button("heading", [*width, ui.frame_height()]);
            landmark(ui, format_args!("grid/column/{name}"));
            paint_heading(ui, column, *width);
            if clicked || ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right) {
                ui.open_popup("menu");
            }
            tooltip(ui, &format!("{name}: {ty}\nClick to rename it, change its type or remove it"), "");
            if let Some(_menu) = popup(ui, "menu") {
                declaration_menu(ui, project, &self.declaring, column, self.requests);
            }
            ui.set_cursor_pos([shift + left, pitch]);
            let new = value
                .as_ref()
                .and_then(|value| self.cell(&format!("grid/default/{name}"), ty, value, *width));
            self.requests.extend(new.map(|new| project.set_declared(&self.declaring, name, &new).into()));
        }
    }

    fn cell(&self, name: &str, ty: &Type, value: &Value, width: f32) -> Option<Value> {
        self.ui.set_next_item_width(width);
        Naming::of(&self.project.loaded().draft, None).on_one_line(self.ui, name, ty, value)
    }

    fn rows(&mut self, pitch: f32) {
        let (ui, table) = (self.ui, self.table);
        if table.rows.is_empty() {
            let words = match self.columns.is_empty() {
                true => {
                    "A table holds what a game looks up: weapons, prices, waves. Start by adding a column."
                }
                false => "It has no rows yet. Add one above.",
            };
            return empty_state(ui, Icon::Table, words);
        }
        for index in ListClipper::new(table.rows.len() as i32).items_height(pitch).begin(ui).iter() {
            let (index, _id, top) = (index as usize, ui.push_id_int(index), ui.cursor_pos()[1]);
            let (name, Value::Record(cells)) = &table.rows[index] else { continue };
            let row = if table.has_names { name.to_string() } else { index.to_string() };
            self.row_head(index, &row);
            for (place, ((column, left, width), cell)) in self.columns.iter().zip(cells.iter()).enumerate() {
                ui.set_cursor_pos([*left, top]);
                let new = self.cell(&format!("grid/{row}/{}", column.name), &column.ty, cell, *width);
                self.requests
                    .extend(new.map(|new| self.project.set_cell(&table.file, index, place, &new).into()));
            }
        }
    }

    fn row_head(&mut self, index: usize, row: &str) {
        let (ui, project, TableFile { file, has_names, rows, .. }) = (self.ui, self.project, self.table);
        let (name, symbol) = (format!("grid/row/{row}"), Symbol::Row(file.to_string(), row.to_owned()));
        if icon_button(
            ui,
            &format!("{name}/more"),
            Icon::EllipsisVertical,
            "Copy, move or delete this row",
            "",
        ) {
            ui.open_popup("menu");
        }
        ui.same_line_with_spacing(0.0, 0.0);
        if *has_names {
            let _font = theme::font(ui, Font::Strong);
            ui.set_next_item_width(self.head - ui.frame_height());
            self.requests
                .extend(text_field(ui, &name, row, "Name").map(|new| project.rename(&symbol, &new).into()));
        } else {
            ui.align_text_to_frame_padding();
            ui.text_colored(theme::DIM, row);
        }
        let Some(_menu) = popup(ui, "menu") else { return };
        if menu_item(ui, "grid/menu/duplicate", Icon::Copy, "Duplicate", "") {
            self.requests.push(project.add_row(file, Some(index)).into());
        }
        let moves = [("up", Icon::ArrowUp, index.wrapping_sub(1)), ("down", Icon::ArrowDown, index + 1)];
        for (way, icon, other) in moves.into_iter().filter(|_| !has_names) {
            let _greyed = ui.begin_disabled(other >= rows.len());
            if menu_item(ui, &format!("grid/menu/{way}"), icon, &format!("Move {way}"), "") {
                self.requests.push(project.swap_rows(file, [index, other]).into());
            }
        }
        if *has_names && menu_item(ui, "grid/menu/uses", Icon::Search, "Find uses", "") {
            self.requests.push(Request::FindUses(symbol));
        }
        if menu_item(ui, "grid/menu/delete", Icon::Trash2, "Delete", "") {
            self.requests.push(project.delete_row(file, index).into());
        }
    }
}

/// Draws a column's name and type over the last widget.
fn paint_heading(ui: &Ui, Declaration { name, ty, .. }: &Declaration, width: f32) {
    let (list, [left, top]) = (ui.get_window_draw_list(), ui.item_rect_min());
    if ui.is_item_hovered() {
        list.add_rect([left, top], ui.item_rect_max(), theme::HOVER)
            .filled(true)
            .rounding(px(theme::ROUNDING))
            .build();
    }
    let font = theme::font(ui, Font::Strong);
    let (name, y) = (elided(ui, name, width - px(12.0)), top + px(4.0));
    let used = ui.calc_text_size(&name)[0] + px(14.0);
    list.add_text([left + px(8.0), y], theme::TEXT, &name);
    font.pop();
    if width - used > px(20.0) {
        list.add_text([left + used, y], theme::DIM, elided(ui, &ty.to_string(), width - used - px(4.0)));
    }
}
