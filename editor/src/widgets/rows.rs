//! The rows that panels are made of.

use imgui::{StyleColor, TreeNodeFlags, Ui};

use super::{elided, icon_button, tooltip};
use crate::landmark::landmark;
use crate::theme::{self, Font, Icon, Rgba, px};

/// The share of a property's row that its label takes, and the most that this may be, before scaling.
const LABEL_SHARE: f32 = 0.34;
const WIDEST_LABEL: f32 = 150.0;
/// The share that long labels may take.
const LONG_LABEL_SHARE: f32 = 0.58;

/// Starts a row with a label that `help` explains. The next widget fills the rest of it. Until then the label is
/// the last widget, so it can be given a context menu.
pub(crate) fn property(ui: &Ui, label: &str, help: &str) {
    property_among(ui, label, help, 0.0);
}

/// A [`property`] that lines up with others, whose widest label is so many pixels.
pub(crate) fn property_among(ui: &Ui, label: &str, help: &str, widest: f32) {
    let ([left, _], width) = (ui.cursor_pos(), ui.content_region_avail()[0]);
    let usual = (width * LABEL_SHARE).min(px(WIDEST_LABEL));
    let room = (widest + px(6.0)).min(width * LONG_LABEL_SHARE).max(usual).round();
    let shown = elided(ui, label, room - px(4.0));
    ui.align_text_to_frame_padding();
    ui.text_colored(theme::mix(theme::DIM, theme::TEXT, 0.35), &shown);
    tooltip(ui, if shown == label { help.to_owned() } else { format!("{label}\n{help}") }.trim_end(), "");
    ui.same_line();
    ui.set_cursor_pos([left + room, ui.cursor_pos()[1]]);
    ui.set_next_item_width(width - room);
}

/// A heading that folds what follows it away; true while that is shown. Buttons may be put over its right end.
pub(crate) fn section(ui: &Ui, name: &str, icon: Icon, title: &str) -> bool {
    section_with(ui, name, icon, title, TreeNodeFlags::DEFAULT_OPEN)
}

/// One that starts folded.
pub(crate) fn folded_section(ui: &Ui, name: &str, icon: Icon, title: &str) -> bool {
    section_with(ui, name, icon, title, TreeNodeFlags::empty())
}

fn section_with(ui: &Ui, name: &str, icon: Icon, title: &str, flags: TreeNodeFlags) -> bool {
    let _id = ui.push_id(name);
    let [left, top] = ui.cursor_screen_pos();
    let width = ui.content_region_avail()[0];
    // imgui keeps whether it is open, and takes the clicks; its own looks are not wanted.
    let open = {
        let _colors =
            [StyleColor::Text, StyleColor::Header, StyleColor::HeaderHovered, StyleColor::HeaderActive]
                .map(|part| ui.push_style_color(part, theme::CLEAR));
        ui.collapsing_header("##section", flags | TreeNodeFlags::ALLOW_ITEM_OVERLAP)
    };
    landmark(ui, name);
    let _font = theme::font(ui, Font::Strong);
    let (list, y) = (ui.get_window_draw_list(), top + px(4.0));
    let fill = if ui.is_item_hovered() { theme::HOVER } else { theme::RAISED };
    let corner = [left + width, top + ui.frame_height()];
    list.add_rect([left, top], corner, fill).filled(true).rounding(px(theme::ROUNDING)).build();
    let chevron = if open { Icon::ChevronDown } else { Icon::ChevronRight };
    list.add_text([left + px(4.0), y], theme::DIM, chevron.unicode().to_string());
    list.add_text([left + px(23.0), y], theme::ACCENT, icon.unicode().to_string());
    list.add_text([left + px(44.0), y], theme::TEXT, elided(ui, title, width - px(72.0)));
    open
}

/// A button over the right end of the last [`section`], with `place` others to its right.
pub(crate) fn section_button(ui: &Ui, name: &str, icon: Icon, tip: &str, place: u8) -> bool {
    ui.same_line();
    ui.set_cursor_pos([
        ui.content_region_max()[0] - f32::from(place + 1) * ui.frame_height(),
        ui.cursor_pos()[1],
    ]);
    icon_button(ui, name, icon, tip, "")
}

/// A row of a list, as high as a field: an icon, a label and, at the right, a dim `detail`. True when clicked.
/// It is the last widget afterwards, for drags and context menus.
pub(crate) fn list_row(
    ui: &Ui,
    name: &str,
    icon: (Icon, Rgba),
    label: &str,
    detail: &str,
    chosen: bool,
) -> bool {
    list_row_beside(ui, name, icon, label, detail, chosen, 0)
}

/// A [`list_row`] that leaves room at its right for some icon buttons.
pub(crate) fn list_row_beside(
    ui: &Ui,
    name: &str,
    icon: (Icon, Rgba),
    label: &str,
    detail: &str,
    chosen: bool,
    buttons: u8,
) -> bool {
    let _id = ui.push_id(name);
    let width = (ui.content_region_avail()[0] - f32::from(buttons) * ui.frame_height()).max(1.0);
    let [left, top] = ui.cursor_screen_pos();
    let clicked = ui.invisible_button("row", [width, ui.frame_height()]);
    if !ui.is_item_visible() {
        return clicked;
    }
    landmark(ui, name);
    let (list, y) = (ui.get_window_draw_list(), top + px(4.0));
    if let Some(fill) = chosen.then_some(theme::CHOSEN).or(ui.is_item_hovered().then_some(theme::HOVER)) {
        list.add_rect([left, top], ui.item_rect_max(), fill)
            .filled(true)
            .rounding(px(theme::ROUNDING))
            .build();
    }
    list.add_text([left + px(6.0), y], icon.1, icon.0.unicode().to_string());
    let label = elided(ui, label, width - px(32.0));
    list.add_text([left + px(28.0), y], theme::TEXT, &label);
    let room = width - px(46.0) - ui.calc_text_size(&label)[0];
    if room > px(24.0) {
        let detail = elided(ui, detail, room);
        list.add_text([left + width - px(6.0) - ui.calc_text_size(&detail)[0], y], theme::DIM, &detail);
    }
    clicked
}
