//! Buttons and menu items.

use imgui::{StyleColor, StyleVar, Ui};

use super::{labelled, literal, tooltip};
use crate::landmark::landmark;
use crate::theme::{self, Font, Icon, Rgba, px};

/// A button with words on it.
pub(crate) fn button(ui: &Ui, name: &str, label: &str) -> bool {
    let _id = ui.push_id(name);
    let _padding = ui.push_style_var(StyleVar::FramePadding([px(12.0), px(4.0)]));
    let pressed = ui.button(format!("{}###button", literal(label)));
    landmark(ui, name);
    pressed
}

/// The one button of a page or a dialog that most users want.
pub(crate) fn primary_button(ui: &Ui, name: &str, label: &str) -> bool {
    let _font = theme::font(ui, Font::Strong);
    let _colors = [
        (StyleColor::Text, theme::hex(0xffffff)),
        (StyleColor::Button, theme::DEEP_ACCENT),
        (StyleColor::ButtonHovered, theme::mix(theme::DEEP_ACCENT, theme::ACCENT, 0.45)),
        (StyleColor::ButtonActive, theme::mix(theme::DEEP_ACCENT, theme::APP, 0.2)),
    ]
    .map(|(part, color)| ui.push_style_color(part, color));
    button(ui, name, label)
}

/// A square button, as high as a field, that explains itself. `shortcut` may be empty.
pub(crate) fn icon_button(ui: &Ui, name: &str, icon: Icon, tip: &str, shortcut: &str) -> bool {
    tinted_icon_button(ui, name, icon, theme::mix(theme::DIM, theme::TEXT, 0.6), tip, shortcut)
}

pub(crate) fn tinted_icon_button(
    ui: &Ui,
    name: &str,
    icon: Icon,
    color: Rgba,
    tip: &str,
    shortcut: &str,
) -> bool {
    let pressed = square(ui, name, icon, color, [theme::CLEAR, theme::HOVER]);
    tooltip(ui, tip, shortcut);
    pressed
}

/// An icon button that is lit while it is `on`.
pub(crate) fn icon_toggle(ui: &Ui, name: &str, icon: Icon, on: bool, tip: &str, shortcut: &str) -> bool {
    if !on {
        return icon_button(ui, name, icon, tip, shortcut);
    }
    let lit = [theme::CHOSEN, theme::mix(theme::CHOSEN, theme::ACCENT, 0.2)];
    let pressed = square(ui, name, icon, theme::mix(theme::ACCENT, theme::TEXT, 0.5), lit);
    tooltip(ui, tip, shortcut);
    pressed
}

/// The next in a line of buttons that each hide one kind of thing from a list.
pub(crate) fn filter_toggle(ui: &Ui, name: &str, icon: Icon, things: &str, hidden: &mut bool) {
    let tip = format!("{} {things}", if *hidden { "Show" } else { "Hide" });
    ui.same_line();
    *hidden ^= icon_toggle(ui, name, icon, !*hidden, &tip, "");
}

fn square(ui: &Ui, name: &str, icon: Icon, color: Rgba, [resting, hovered]: [Rgba; 2]) -> bool {
    let side = ui.frame_height();
    let _id = ui.push_id(name);
    let _padding = ui.push_style_var(StyleVar::FramePadding([0.0, (side - ui.text_line_height()) / 2.0]));
    let _colors =
        [(StyleColor::Text, color), (StyleColor::Button, resting), (StyleColor::ButtonHovered, hovered)]
            .map(|(part, color)| ui.push_style_color(part, color));
    let pressed = ui.button_with_size(format!("{}###button", icon.unicode()), [side, side]);
    landmark(ui, name);
    pressed
}

/// A line of a menu. `shortcut` may be empty. To grey it, put it in `ui.begin_disabled`.
pub(crate) fn menu_item(ui: &Ui, name: &str, icon: Icon, label: &str, shortcut: &str) -> bool {
    let _id = ui.push_id(name);
    let _spacing = ui.push_style_var(StyleVar::ItemSpacing([px(10.0), px(8.0)]));
    let chosen = ui.menu_item_config(labelled(icon, label)).shortcut(shortcut).build();
    landmark(ui, name);
    chosen
}
