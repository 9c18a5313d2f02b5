//! All of the play as a line, along which the present can be dragged.

use glam::Vec2;
use imgui::{MouseCursor, Ui};
use wirework_sim::TICKS_PER_SECOND;
use wirework_sim::debug::{Debugger, EntryKind, Moment};

use super::Order;
use super::trace::looks;
use crate::bars::Action;
use crate::landmark::landmark;
use crate::theme::{self, px};
use crate::widgets::tooltip;

/// The fewest ticks that the line stands for.
const SHORTEST: u64 = 120;

fn clock(tick: u64) -> String {
    let tenths = tick * 10 / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// Fills `width` of the status bar.
pub(crate) fn timeline(ui: &Ui, width: f32, debugger: &Debugger, actions: &mut Vec<Action>) {
    let (now, recorded, height) = (debugger.moment(), debugger.recorded(), ui.frame_height() - px(2.0));
    let end = recorded.max(debugger.session().length().unwrap_or(0));
    let takes_over = debugger.is_in_past() || debugger.session().length().is_some_and(|it| now.tick < it);
    let (corner, words_width) = (Vec2::from(ui.cursor_screen_pos()), px(232.0));
    let (left, length) = (corner.x + px(8.0), (width - words_width - px(16.0)).max(1.0));
    let x = |tick: u64| (left + length * tick as f32 / end.max(SHORTEST) as f32).round();

    ui.invisible_button("timeline", [length + px(16.0), height]);
    landmark(ui, "timeline");
    let pointed = ((ui.io().mouse_pos[0] - left) / length * end.max(SHORTEST) as f32)
        .round()
        .clamp(0.0, end as f32) as u64;
    // Far back, where keyframes are few, a drag goes from one to the next.
    let wanted = match () {
        _ if ui.is_item_deactivated() => Some(pointed),
        _ if ui.is_item_active() => Some(debugger.nearest_quick_tick(pointed)),
        _ => None,
    };
    let wanted = wanted.map(Moment::after).filter(|&it| it != now || debugger.halt().is_none());
    actions.extend(wanted.map(|moment| Action::Debug(Order::Goto(moment, None))));
    if ui.is_item_hovered() {
        ui.set_mouse_cursor(Some(MouseCursor::Hand));
        tooltip(ui, &format!("{}, tick {pointed}. Drag to wind the game back or on.", clock(pointed)), "");
    }

    let (list, middle) = (ui.get_window_draw_list(), (corner.y + height / 2.0).round());
    let bar = |to: f32, color| {
        list.add_rect([left, middle - px(2.0)], [to, middle + px(2.0)], color)
            .filled(true)
            .rounding(px(2.0))
            .build();
    };
    bar(left + length, theme::RAISED);
    bar(x(recorded), theme::mix(theme::BORDER, theme::ACCENT, 0.35));
    bar(x(now.tick), theme::ACCENT);
    let mut last = None;
    for entry in
        debugger.trace().filter(|it| matches!(it.kind, EntryKind::Fault | EntryKind::Event | EntryKind::Log))
    {
        let at = x(entry.moment.tick);
        if last.replace((at, entry.kind)) != Some((at, entry.kind)) {
            list.add_rect([at, middle - px(9.0)], [at + px(1.5), middle - px(4.0)], looks(entry.kind).1)
                .filled(true)
                .build();
        }
    }
    list.add_circle([x(now.tick), middle], px(6.0), theme::TEXT).filled(true).build();
    drop(list);

    ui.same_line();
    let words = match debugger.searching() {
        Some(tick) => format!("Looking back, at {}", clock(tick)),
        None if debugger.halt().is_some() => now.to_string(),
        None => clock(now.tick),
    };
    ui.set_cursor_screen_pos([ui.cursor_screen_pos()[0], corner.y + px(3.0)]);
    ui.text_colored(theme::TEXT, &words);
    landmark(ui, format_args!("timeline/{words}"));
    if takes_over && debugger.searching().is_none() {
        ui.same_line();
        ui.set_cursor_screen_pos([corner.x + width - px(80.0), corner.y]);
        let _padding = ui.push_style_var(imgui::StyleVar::FramePadding([px(7.0), px(3.0)]));
        actions.extend(ui.button("Take over").then_some(Action::Debug(Order::TakeOver)));
        landmark(ui, "timeline/take over");
        tooltip(ui, "Forget what comes after this moment, and play on from it yourself.", "");
    }
}
