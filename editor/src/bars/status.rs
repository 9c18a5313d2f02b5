//! The status bar: problems, the timeline of a play, and whether the work is saved.

use imgui::{Condition, StyleColor, StyleVar, Ui, WindowFlags};
use wirework_import::Progress;
use wirework_project::Project;
use wirework_sim::debug::Debugger;

use super::{Action, BOTTOM, counted};
use crate::debug::timeline;
use crate::dock::Panel;
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};
use crate::widgets::{labelled, tooltip};

pub(crate) fn status_bar(
    ui: &Ui,
    project: &Project,
    faults: usize,
    importing: Option<Progress>,
    debugger: Option<&Debugger>,
    actions: &mut Vec<Action>,
) {
    let [width, height] = ui.io().display_size;
    let looks = [
        StyleVar::WindowPadding([px(6.0), px(1.0)]),
        StyleVar::WindowRounding(0.0),
        StyleVar::WindowBorderSize(0.0),
        StyleVar::WindowMinSize([1.0; 2]),
    ]
    .map(|look| ui.push_style_var(look));
    let fill = if debugger.is_none() { theme::APP } else { theme::mix(theme::APP, theme::GOOD, 0.16) };
    let fill = ui.push_style_color(StyleColor::WindowBg, fill);
    let flags = WindowFlags::NO_DECORATION
        | WindowFlags::NO_MOVE
        | WindowFlags::NO_DOCKING
        | WindowFlags::NO_NAV
        | WindowFlags::NO_SCROLL_WITH_MOUSE
        | WindowFlags::NO_FOCUS_ON_APPEARING
        | WindowFlags::NO_SAVED_SETTINGS;
    let window = ui.window("status").flags(flags).position([0.0, height - px(BOTTOM)], Condition::Always);
    let shown = window.size([width, px(BOTTOM)], Condition::Always).begin();
    drop((looks, fill));
    let Some(_window) = shown else { return };

    let flat = |name: &str, color, label: &str| {
        let _colors = [
            (StyleColor::Text, color),
            (StyleColor::Button, theme::CLEAR),
            (StyleColor::ButtonHovered, theme::RAISED),
        ]
        .map(|(part, color)| ui.push_style_color(part, color));
        let _padding = ui.push_style_var(StyleVar::FramePadding([px(6.0), px(3.0)]));
        let pressed = ui.button(format!("{label}###{name}"));
        landmark(ui, name);
        pressed
    };
    let problems = &project.loaded().problems;
    let errors = problems.iter().filter(|problem| problem.is_error()).count();
    let counts = [
        ("status/errors", errors, "error", Icon::CircleX, theme::ERROR),
        ("status/faults", faults, "fault", Icon::CircleAlert, theme::ERROR),
        ("status/warnings", problems.len() - errors, "warning", Icon::TriangleAlert, theme::WARNING),
    ];
    let mut shown: Vec<_> = counts
        .into_iter()
        .filter(|&(_, count, ..)| count > 0)
        .map(|(name, count, noun, icon, color)| (name, color, labelled(icon, &counted(count, noun))))
        .collect();
    if shown.is_empty() {
        shown.push(("status/no problems", theme::DIM, labelled(Icon::CircleCheck, "No problems")));
    }
    for (name, color, label) in shown {
        actions.extend(flat(name, color, &label).then_some(Action::Open(Panel::Console)));
        tooltip(ui, "Show the console", "");
        ui.same_line();
    }
    if let Some(Progress { name, done, waiting }) = importing.filter(|_| debugger.is_none()) {
        let more = if waiting > 0 { format!(", and {waiting} more") } else { String::new() };
        let label = labelled(Icon::Import, &format!("Importing {name}: {:.0}%{more}", done * 100.0));
        actions
            .extend(flat("status/importing", theme::ACCENT, &label).then_some(Action::Open(Panel::Assets)));
        let ([left, _], [right, bottom]) = (ui.item_rect_min(), ui.item_rect_max());
        ui.get_window_draw_list()
            .add_rect([left, bottom - px(2.0)], [left + (right - left) * done, bottom], theme::ACCENT)
            .filled(true)
            .build();
    }
    if let Some(debugger) = debugger {
        let state = if debugger.halt().is_some() { "Paused" } else { "Playing" };
        let left = ui.cursor_pos()[0].max(px(150.0));
        ui.set_cursor_pos([left, ui.cursor_pos()[1]]);
        ui.text_colored(theme::GOOD, state);
        landmark(ui, format_args!("status/{}", state.to_lowercase()));
        tooltip(ui, "Graphs can be changed as the game plays. Levels are locked until you stop.", "");
        ui.set_cursor_pos([left + px(56.0), px(1.0)]);
        timeline(ui, width - left - px(56.0 + 140.0), debugger, actions);
    }

    let unsaved: Vec<&str> = project.dirty_names().collect();
    let (name, color, label) = match unsaved.len() {
        0 => ("status/saved", theme::DIM, labelled(Icon::Check, "Saved")),
        count => ("status/unsaved", theme::SELECTION, labelled(Icon::Save, &counted(count, "unsaved file"))),
    };
    ui.set_cursor_pos([width - ui.calc_text_size(&label)[0] - px(20.0), px(1.0)]);
    actions.extend(flat(name, color, &label).then_some(Action::Save));
    tooltip(ui, &unsaved.join("\n"), "Ctrl+S");
}
