//! Menus and lists that open over a panel.

use imgui::{Key, PopupToken, StyleVar, Ui};

use crate::internals;
use crate::theme::px;

/// The width of a list that opens from a button, before scaling.
const LIST_WIDTH: f32 = 280.0;

/// The popup of that name while it is open. Escape closes it, and it takes no spacing from the panel under it.
pub(crate) fn popup<'ui>(ui: &'ui Ui, name: &str) -> Option<Popup<'ui>> {
    let token = ui.begin_popup(name)?;
    if ui.is_key_pressed(Key::Escape) {
        ui.close_current_popup();
    }
    Some(Popup { _spacing: ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(5.0)])), _token: token })
}

/// Ends its popup when it is dropped.
pub(crate) struct Popup<'ui> {
    _spacing: imgui::StyleStackToken<'ui>,
    _token: PopupToken<'ui>,
}

/// A menu that hangs from the last widget.
pub(crate) fn popup_below<'ui>(ui: &'ui Ui, name: &str) -> Option<Popup<'ui>> {
    if !internals::popup_is_open(ui, name) {
        return None;
    }
    let ([across, down], [left, top], [right, bottom]) =
        (ui.io().display_size, ui.item_rect_min(), ui.item_rect_max());
    let (x, sideways) = if left > across * 0.7 { (right, 1.0) } else { (left, 0.0) };
    let (y, upwards) = if top > down * 0.55 { (top - px(2.0), 1.0) } else { (bottom + px(2.0), 0.0) };
    internals::place_next_window(ui, [x, y], [sideways, upwards]);
    popup(ui, name)
}

/// A popup of a fixed width beside the last widget, for rows that fill whatever width there is.
pub(crate) fn list_popup<'ui>(ui: &'ui Ui, name: &str) -> Option<Popup<'ui>> {
    if !internals::popup_is_open(ui, name) {
        return None;
    }
    let ([across, down], [left, top], width) = (ui.io().display_size, ui.item_rect_min(), px(LIST_WIDTH));
    let below = ui.item_rect_max()[1] + px(2.0);
    let (y, pivot, room) =
        if top > down * 0.55 { (top - px(2.0), 1.0, top) } else { (below, 0.0, down - below) };
    internals::place_next_window(ui, [left.min(across - width - px(8.0)), y], [0.0, pivot]);
    internals::limit_next_window(ui, [width, 0.0], [width, room - px(8.0)]);
    popup(ui, name)
}
