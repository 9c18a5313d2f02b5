//! Choosing one name from a list.

use std::cell::RefCell;

use imgui::{Key, ListClipper, StyleColor, StyleVar, Ui};

use super::{elided, hint, literal, matches, search_box};
use crate::internals;
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};

/// A list longer than this has a search box, and shows this many rows at once.
const SHORT_LIST: usize = 9;

thread_local! {
    /// What has been typed in the open list, and the row that Enter would take.
    static SEARCH: RefCell<(String, usize)> = const { RefCell::new((String::new(), 0)) };
}

/// A field that shows `chosen`, and opens a list when clicked. `choices` is asked only while that is open. The empty
/// name is shown as "None". The rows' landmarks are `choice/NAME`.
pub(crate) fn picker(
    ui: &Ui,
    name: &str,
    chosen: &str,
    choices: impl FnOnce() -> Vec<String>,
) -> Option<String> {
    let _id = ui.push_id(name);
    let (width, [left, top]) = (ui.calc_item_width(), ui.cursor_screen_pos());
    let colors =
        [(StyleColor::Button, StyleColor::FrameBg), (StyleColor::ButtonHovered, StyleColor::FrameBgHovered)]
            .map(|(part, like)| ui.push_style_color(part, ui.style_color(like)));
    if ui.button_with_size("##picker", [width, 0.0]) {
        ui.open_popup("choices");
    }
    drop(colors);
    landmark(ui, name);
    {
        let (list, y) = (ui.get_window_draw_list(), top + px(4.0));
        let (text, color) = if chosen.is_empty() { ("None", theme::DIM) } else { (chosen, theme::TEXT) };
        list.add_text(
            [left + px(8.0), y],
            theme::unless_greyed(ui, color),
            elided(ui, text, width - px(30.0)),
        );
        list.add_text([left + width - px(20.0), y], theme::DIM, Icon::ChevronDown.unicode().to_string());
    }
    if !internals::popup_is_open(ui, "choices") {
        return None;
    }
    hang_popup(ui, [left, top], width.max(px(200.0)));
    let _popup = ui.begin_popup("choices")?;
    choice_list(ui, chosen, &choices())
}

/// Hangs the next popup from the field whose top left corner is given: on the roomier side, and never past the window's
/// right edge.
pub(super) fn hang_popup(ui: &Ui, [left, top]: [f32; 2], width: f32) {
    let [across, down] = ui.io().display_size;
    let (y, pivot) =
        if top > down * 0.5 { (top - px(2.0), 1.0) } else { (top + ui.frame_height() + px(2.0), 0.0) };
    internals::place_next_window(ui, [left.min(across - width - px(4.0)), y], [0.0, pivot]);
    internals::limit_next_window(ui, [width, 0.0], [width, down]);
}

/// The inside of a popup that offers names: typing narrows them, the arrows move and Enter takes. It closes the popup.
pub(crate) fn choice_list(ui: &Ui, chosen: &str, choices: &[String]) -> Option<String> {
    let (mut search, mut lit) = SEARCH.take();
    let mut moved = ui.is_window_appearing();
    if moved {
        (search, lit) = (String::new(), choices.iter().position(|choice| choice == chosen).unwrap_or(0));
    }
    if choices.len() > SHORT_LIST {
        if moved {
            ui.set_keyboard_focus_here();
        }
        ui.set_next_item_width(-f32::MIN_POSITIVE);
        if search_box(ui, "choice/search", &mut search, "Search") {
            (lit, moved) = (0, true);
        }
    }
    let mut found: Vec<&String> = choices.iter().filter(|choice| matches(&search, choice)).collect();
    if !search.is_empty() {
        found.sort_by_key(|choice| choice.len());
    }
    for (key, step) in [(Key::DownArrow, 1), (Key::UpArrow, -1)] {
        if ui.is_key_pressed(key) {
            (lit, moved) = (lit.saturating_add_signed(step).min(found.len().saturating_sub(1)), true);
        }
    }
    let entered = ui.is_key_pressed_no_repeat(Key::Enter) && !ui.is_window_appearing();
    let taken = rows(ui, &found, lit, moved).or(entered.then_some(lit)).and_then(|row| found.get(row));
    if taken.is_some() || ui.is_key_pressed(Key::Escape) {
        ui.close_current_popup();
    }
    SEARCH.set((search, lit));
    taken.map(|&choice| choice.clone())
}

fn rows(ui: &Ui, found: &[&String], lit: usize, scroll_to_lit: bool) -> Option<usize> {
    if found.is_empty() {
        hint(ui, "Nothing to choose");
        return None;
    }
    let height = ui.frame_height();
    let _spacing = ui.push_style_var(StyleVar::ItemSpacing([0.0, 0.0]));
    let _align = ui.push_style_var(StyleVar::SelectableTextAlign([0.0, 0.5]));
    let _rows = ui.child_window("rows").size([0.0, height * found.len().min(SHORT_LIST) as f32]).begin()?;
    if scroll_to_lit {
        ui.set_scroll_y(height * lit.saturating_sub(SHORT_LIST / 2) as f32);
    }
    let mut clicked = None;
    for row in ListClipper::new(found.len() as i32).items_height(height).begin(ui).iter() {
        let (row, _id) = (row as usize, ui.push_id_int(row));
        let name = if found[row].is_empty() { "None" } else { found[row] };
        if ui
            .selectable_config(format!("  {}", literal(name)))
            .selected(row == lit)
            .size([0.0, height])
            .build()
        {
            clicked = Some(row);
        }
        landmark(ui, format_args!("choice/{name}"));
    }
    clicked
}
