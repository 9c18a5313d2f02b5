//! The game's layers, and the matrix of which collide.

use imgui::{MouseButton, Ui};
use wirework_project::{Project, Symbol};
use wirework_sim::Layers;

use super::symbol_items;
use crate::landmark::landmark;
use crate::request::Request;
use crate::theme::{self, Icon, px};
use crate::widgets::{elided, hint, icon_button, menu_item, popup, tooltip};

/// The widest that a cell gets, and the least room that names keep.
const CELL: f32 = 22.0;
const NAME: f32 = 90.0;

/// A row for each layer, with a cell for it and for each above it. Columns are numbered, as names would not fit.
pub(super) fn show_layers(ui: &Ui, project: &Project, requests: &mut Vec<Request>) {
    let (layers, names) = (project.layers(), project.layers().names());
    if names.len() == 1 {
        return hint(ui, "Kinds of body that pass through each other, such as debris and the player.");
    }
    let (width, height) = (ui.content_region_avail()[0] - ui.frame_height(), ui.frame_height());
    let cell = ((width - px(NAME)) / names.len() as f32).clamp(px(4.0), px(CELL)).floor();
    let ([left, top], name_width) = (ui.cursor_screen_pos(), (width - cell * names.len() as f32).max(1.0));
    for (column, number) in (1..=names.len()).map(|it| it.to_string()).enumerate() {
        let spare = cell - ui.calc_text_size(&number)[0];
        if spare >= 0.0 {
            ui.get_window_draw_list().add_text(
                [left + name_width + cell * column as f32 + spare / 2.0, top],
                theme::DIM,
                number,
            );
        }
    }
    ui.dummy([0.0, ui.text_line_height()]);
    for (row, name) in names.iter().enumerate() {
        let (_id, [left, top]) = (ui.push_id(&**name), ui.cursor_screen_pos());
        ui.invisible_button("name", [name_width, height]);
        landmark(ui, format_args!("game/layer/{name}"));
        let mut opens = ui.is_item_hovered() && ui.is_mouse_released(MouseButton::Right);
        ui.get_window_draw_list().add_text(
            [left + px(4.0), top + px(4.0)],
            theme::DIM,
            (row + 1).to_string(),
        );
        ui.get_window_draw_list().add_text(
            [left + px(24.0), top + px(4.0)],
            theme::TEXT,
            elided(ui, name, name_width - px(26.0)),
        );
        for other in &names[..=row] {
            let collide = layers.collide(name, other);
            ui.same_line_with_spacing(0.0, 0.0);
            if show_cell(ui, &format!("game/layer/{name}/{other}"), [cell, height], collide) {
                requests.push(project.set_layers_collide([name, other], !collide).into());
            }
            tooltip(
                ui,
                &format!("{name} {} {other}", if collide { "collides with" } else { "passes through" }),
                "",
            );
        }
        if **name == *Layers::DEFAULT {
            continue;
        }
        ui.same_line_with_spacing(0.0, cell * (names.len() - row - 1) as f32);
        opens |= icon_button(
            ui,
            &format!("game/layer/{name}/more"),
            Icon::Ellipsis,
            "Rename, find uses or remove",
            "",
        );
        if opens {
            ui.open_popup("menu");
        }
        if let Some(_menu) = popup(ui, "menu") {
            symbol_items(ui, Symbol::Layer(name.to_string()), requests);
            if menu_item(ui, "declared/remove", Icon::Trash2, "Remove", "") {
                requests.push(project.remove_layer(name).into());
            }
        }
    }
    hint(ui, "A filled square means that the two collide.");
}

/// True if it is clicked.
fn show_cell(ui: &Ui, name: &str, size: [f32; 2], is_on: bool) -> bool {
    let [left, top] = ui.cursor_screen_pos();
    let clicked = ui.invisible_button(name, size);
    landmark(ui, name);
    let ([x, y], half) =
        ([left + size[0] / 2.0, top + size[1] / 2.0].map(f32::round), (size[0] * 0.36).round());
    let color = theme::mix(
        if is_on { theme::ACCENT } else { theme::DIM },
        theme::TEXT,
        if ui.is_item_hovered() { 0.4 } else { 0.0 },
    );
    ui.get_window_draw_list()
        .add_rect([x - half, y - half], [x + half, y + half], color)
        .filled(is_on)
        .rounding(px(3.0))
        .build();
    clicked
}
