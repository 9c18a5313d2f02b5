//! The parts of the viewport's window that editing and play share: a bar, the picture below it, and notes on that.

use glam::Vec2;
use imgui::{ButtonFlags, Ui};
use wirework_render_vk::Rect;

use crate::landmark::landmark_at;
use crate::paint::{self, Layer};
use crate::theme::{self, Font, Rgba, px};

/// Between a note and the picture's edge, in pixels before scaling.
pub(crate) const MARGIN: f32 = 8.0;
pub(crate) const PLATE: Rgba = theme::faded(theme::APP, 0.97);

/// Shows a row of widgets across the top of the window, and returns the whole pixels below it that are on the screen.
pub(crate) fn bar(ui: &Ui, fill: Rgba, widgets: impl FnOnce()) -> Option<Rect> {
    let (corner, room) = (Vec2::from(ui.cursor_screen_pos()), Vec2::from(ui.content_region_avail()));
    let below = corner + Vec2::Y * (ui.frame_height() + px(8.0));
    let strip = Rect { min: corner, max: below + Vec2::X * room.x };
    crate::internals::clipped(ui, strip, || {
        ui.get_window_draw_list()
            .add_rect(strip.min.to_array(), strip.max.to_array(), fill)
            .filled(true)
            .build();
    });
    ui.set_cursor_screen_pos((corner + Vec2::new(px(6.0), px(4.0))).to_array());
    widgets();
    let (min, max) =
        (below.max(Vec2::ZERO).round(), (corner + room).min(ui.io().display_size.into()).round());
    min.cmplt(max).all().then_some(Rect { min, max })
}

/// Has the scene drawn in `area`, which takes every button of the mouse and is the last widget afterwards.
pub(crate) fn picture(ui: &Ui, area: Rect) {
    paint::mark(ui, Layer::Viewport, area);
    ui.set_cursor_screen_pos(area.min.to_array());
    let buttons =
        ButtonFlags::MOUSE_BUTTON_LEFT | ButtonFlags::MOUSE_BUTTON_RIGHT | ButtonFlags::MOUSE_BUTTON_MIDDLE;
    ui.invisible_button_flags("picture", (area.max - area.min).to_array(), buttons);
    landmark_at(area, "viewport/picture");
}

/// Words on a plate beside the pointer, kept inside `area`. `detail` follows them, dimly.
pub(crate) fn tag(ui: &Ui, area: Rect, words: &str, detail: &str) -> Rect {
    let (padding, size) = (Vec2::new(px(8.0), px(4.0)), Vec2::from(ui.calc_text_size(words)));
    let gap = if detail.is_empty() { 0.0 } else { px(8.0) };
    let whole = size + Vec2::X * (gap + ui.calc_text_size(detail)[0]) + 2.0 * padding;
    let min = (Vec2::from(ui.io().mouse_pos) + px(18.0)).min(area.max - whole).max(area.min).round();
    let (list, plate) = (ui.get_window_draw_list(), Rect { min, max: min + whole });
    list.add_rect(min.to_array(), plate.max.to_array(), PLATE)
        .filled(true)
        .rounding(px(theme::ROUNDING))
        .build();
    list.add_text((min + padding).to_array(), theme::TEXT, words);
    list.add_text((min + padding + Vec2::X * (size.x + gap)).to_array(), theme::DIM, detail);
    plate
}

/// A line at the bottom left that says what some controls do: as many as fit.
pub(crate) fn hints(ui: &Ui, area: Rect, controls: &[(&str, &str)]) {
    let _font = theme::font(ui, Font::Small);
    let (padding, gap, width) = (Vec2::new(px(8.0), px(3.0)), px(14.0), |text| ui.calc_text_size(text)[0]);
    let min =
        Vec2::new(area.min.x + px(MARGIN), area.max.y - px(MARGIN) - ui.text_line_height() - 2.0 * padding.y);
    let (mut pieces, mut x) = (Vec::new(), min.x + padding.x);
    for &(control, meaning) in controls {
        let after = x + width(control) + px(5.0);
        if after + width(meaning) + padding.x > area.max.x - px(MARGIN) {
            break;
        }
        pieces
            .extend([(x, control, theme::TEXT), (after, meaning, theme::mix(theme::DIM, theme::TEXT, 0.2))]);
        x = after + width(meaning) + gap;
    }
    if !pieces.is_empty() {
        let (list, max) = (ui.get_window_draw_list(), [x - gap + padding.x, area.max.y - px(MARGIN)]);
        list.add_rect(min.to_array(), max, PLATE).filled(true).rounding(px(theme::ROUNDING)).build();
        pieces
            .into_iter()
            .for_each(|(x, text, color)| list.add_text([x.round(), min.y + padding.y], color, text));
    }
}
