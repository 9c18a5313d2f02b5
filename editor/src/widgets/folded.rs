//! The editors of records and maps. Each is a field that sums its value up, and opens when clicked.

use std::sync::Arc;

use imgui::{StyleColor, StyleVar, Ui};
use wirework_ecs::{RecordType, Type, Value};
use wirework_graph::show;

use super::picker::hang_popup;
use super::value::{first_item, list};
use super::{Edited, Hints, button, elided, hint, icon_button, labelled, popup, property, value};
use crate::internals;
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};

/// The width of the open editor, before scaling.
const WIDTH: f32 = 340.0;
/// The share of a map's row that its key takes.
const KEY_SHARE: f32 = 0.38;

/// A list, a map or a record on one line. Its landmark is `name/open`, and its parts' are `name/PART`.
pub(super) fn folded(ui: &Ui, name: &str, ty: &Type, shown: &Value, hints: Hints<'_>) -> Option<Edited> {
    let (width, [left, top]) = (ui.calc_item_width(), ui.cursor_screen_pos());
    let colors =
        [(StyleColor::Button, StyleColor::FrameBg), (StyleColor::ButtonHovered, StyleColor::FrameBgHovered)]
            .map(|(part, like)| ui.push_style_color(part, ui.style_color(like)));
    if ui.button_with_size("##folded", [width, 0.0]) {
        ui.open_popup("parts");
    }
    drop(colors);
    landmark(ui, format_args!("{name}/open"));
    if ui.is_item_visible() {
        let (list, y, text) = (ui.get_window_draw_list(), top + px(4.0), show(shown, ty, &|_| String::new()));
        let inside: String =
            text.chars().skip(1).take(text.chars().count().saturating_sub(2).min(200)).collect();
        let (text, color) = if inside.is_empty() { ("Empty", theme::DIM) } else { (&*inside, theme::TEXT) };
        list.add_text(
            [left + px(8.0), y],
            theme::unless_greyed(ui, color),
            elided(ui, text, width - px(30.0)),
        );
        let icon = if matches!(ty, Type::List(_)) { Icon::Brackets } else { Icon::Braces };
        list.add_text([left + width - px(21.0), y], theme::DIM, icon.unicode().to_string());
    }
    if !internals::popup_is_open(ui, "parts") {
        return None;
    }
    hang_popup(ui, [left, top], width.max(px(WIDTH)));
    let _popup = popup(ui, "parts")?;
    let _close = ui.push_style_var(StyleVar::ItemSpacing([px(6.0), px(3.0)]));
    hint(ui, &ty.to_string());
    ui.set_next_item_width(ui.content_region_avail()[0]);
    let hints = Hints { folds_lists: false, ..hints };
    match (ty, shown) {
        (Type::List(item), Value::List(items)) => list(ui, name, item, items, hints),
        (Type::Map(types), Value::Map(entries)) => map(ui, name, types, entries, hints),
        (Type::Record(fields), Value::Record(values)) => record(ui, name, fields, values, hints),
        _ => None,
    }
}

fn replaced(
    values: &[Value],
    at: std::ops::Range<usize>,
    new: impl IntoIterator<Item = Value>,
) -> Arc<Vec<Value>> {
    let mut values = values.to_vec();
    values.splice(at, new);
    Arc::new(values)
}

fn record(ui: &Ui, name: &str, ty: &RecordType, values: &[Value], hints: Hints<'_>) -> Option<Edited> {
    let mut edited = None;
    for (at, ((field, ty), old)) in ty.fields.iter().zip(values).enumerate() {
        property(ui, field, &ty.to_string());
        if let Some(new) = value(ui, &format!("{name}/{field}"), ty, old, Hints { range: None, ..hints }) {
            edited = Some(new.map(|new| Value::Record(replaced(values, at..at + 1, [new]))));
        }
    }
    edited
}

/// The entries' landmarks are `name/0/key`, `name/0` and so on. They come back as they are shown, not in order of key.
fn map(ui: &Ui, name: &str, [key, item]: &[Type; 2], entries: &[Value], hints: Hints<'_>) -> Option<Edited> {
    let (width, mut edited) = (ui.calc_item_width() - ui.frame_height() - px(6.0), None);
    for row in 0..entries.len() / 2 {
        let name = format!("{name}/{row}");
        let parts = [(format!("{name}/key"), key, KEY_SHARE), (name.clone(), item, 1.0 - KEY_SHARE)];
        for (at, (name, ty, share)) in (2 * row..).zip(parts) {
            let (left, width) = (ui.cursor_pos()[0], (width * share).floor());
            ui.set_next_item_width(width);
            if let Some(new) = value(ui, &name, ty, &entries[at], Hints { folds_lists: true, ..hints }) {
                edited = Some(new.map(|new| Value::Map(replaced(entries, at..at + 1, [new]))));
            }
            ui.same_line();
            ui.set_cursor_pos([left + width + px(3.0), ui.cursor_pos()[1]]);
        }
        if icon_button(ui, &format!("{name}/remove"), Icon::X, "Remove this entry", "") {
            edited = Some(Edited::Finished(Value::Map(replaced(entries, 2 * row..2 * row + 2, []))));
        }
    }
    let free = free_key(key, entries, hints);
    let _greyed = ui.begin_disabled(free.is_none());
    if button(ui, &format!("{name}/add"), &labelled(Icon::Plus, "Add")) {
        let new = [free?, first_item(item, hints)];
        edited = Some(Edited::Finished(Value::Map(replaced(entries, entries.len()..entries.len(), new))));
    }
    edited
}

fn free_key(ty: &Type, entries: &[Value], hints: Hints<'_>) -> Option<Value> {
    let is_free = |key: &Value| entries.iter().step_by(2).all(|taken| taken != key);
    match ty {
        Type::Bool => [false, true].map(Value::Bool).into_iter().find(is_free),
        Type::Int => (0..).map(Value::Int).find(is_free),
        Type::Enum(choices) => (0..choices.variants.len() as u32).map(Value::Enum).find(is_free),
        Type::Text => (1..).map(|number| Value::Text(format!("key_{number}").into())).find(is_free),
        _ => (hints.choices)(ty).into_iter().map(|name| Value::Text(name.into())).find(is_free),
    }
}
