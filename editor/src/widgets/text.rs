//! Headings, hints and tooltips.

use std::borrow::Cow;

use imgui::{ItemHoveredFlags, StyleVar, Ui};
use wirework_project::FileKind;

use super::marked;
use crate::paint;
use crate::theme::{self, Font, Icon, px};

/// The width at which a tooltip's lines are broken, before scaling.
const TOOLTIP_WIDTH: f32 = 340.0;

/// A user's text as a label. imgui would hide all that follows `##`.
pub(crate) fn literal(text: &str) -> Cow<'_, str> {
    if text.contains('#') { text.replace('#', "#\u{200b}").into() } else { text.into() }
}

/// An icon and a user's text, as a label.
pub(crate) fn labelled(icon: Icon, text: &str) -> String {
    format!("{}  {}", icon.unicode(), literal(text))
}

/// The icon for a file of the game.
pub(crate) fn file_icon(name: &str) -> Icon {
    match name.split('/').next() {
        Some("controls.wire") => Icon::Gamepad2,
        Some("game.toml") => Icon::Settings,
        _ if name.ends_with(".wire") => Icon::Workflow,
        _ if FileKind::of(name) == FileKind::Model => Icon::Rabbit,
        _ if FileKind::of(name) == FileKind::Picture => Icon::Image,
        _ if FileKind::of(name) == FileKind::SoundFile => Icon::FileMusic,
        _ if FileKind::of(name) == FileKind::Font => Icon::CaseSensitive,
        Some("sounds") => Icon::AudioLines,
        Some("languages") => Icon::Languages,
        Some("materials") => Icon::Palette,
        Some("levels") => Icon::Map,
        Some("prefabs") => Icon::Package,
        Some("tables") => Icon::Table,
        Some("tests") => Icon::FlaskConical,
        _ => Icon::File,
    }
}

/// Whether a text has every word of a search, in any case.
pub(crate) fn matches(search: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// As much of a text as fits a width, ending in an ellipsis if that is not all.
pub(crate) fn elided<'a>(ui: &Ui, text: &'a str, width: f32) -> Cow<'a, str> {
    if ui.calc_text_size(text)[0] <= width {
        return text.into();
    }
    let room = width - ui.calc_text_size("…")[0];
    let ends: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let fitting = ends.partition_point(|&end| ui.calc_text_size(&text[..end])[0] <= room);
    format!("{}…", &text[..ends.get(fitting.saturating_sub(1)).copied().unwrap_or(0)]).into()
}

/// A text broken between words into lines that fit a width.
pub(crate) fn wrapped(ui: &Ui, text: &str, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().map(|line| (format!("{line} {word}"), line)) {
            Some((longer, line)) if ui.calc_text_size(&longer)[0] <= width => *line = longer,
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

pub(crate) fn heading(ui: &Ui, text: &str) {
    let _font = theme::font(ui, Font::Strong);
    ui.text(text);
}

/// Dim, wrapped words of explanation.
pub(crate) fn hint(ui: &Ui, text: &str) {
    marked(ui, theme::DIM, text, ui.content_region_avail()[0]);
}

/// What a panel with nothing in it says: why, and what to do. Each line is centred.
pub(crate) fn empty_state(ui: &Ui, icon: Icon, text: &str) {
    let [width, height] = ui.content_region_avail();
    ui.dummy([0.0, (height * 0.3 - px(30.0)).clamp(0.0, px(60.0))]);
    let lines = [icon.unicode().to_string()].into_iter().chain(wrapped(ui, text, width - px(16.0)));
    let _spacing = ui.push_style_var(StyleVar::ItemSpacing([0.0, px(3.0)]));
    for line in lines {
        let [x, y] = ui.cursor_pos();
        ui.set_cursor_pos([x + ((width - ui.calc_text_size(&line)[0]) / 2.0).max(0.0).round(), y]);
        ui.text_colored(theme::DIM, line);
    }
}

/// Explains the last widget once the pointer has rested on it. `shortcut` may be empty.
pub(crate) fn tooltip(ui: &Ui, text: &str, shortcut: &str) {
    let hovered = ItemHoveredFlags::ALLOW_WHEN_DISABLED;
    if text.is_empty() || !ui.is_item_hovered_with_flags(hovered) || ui.is_any_mouse_down() {
        return;
    }
    if !ui.is_item_hovered_with_flags(hovered | ItemHoveredFlags::DELAY_NORMAL) {
        return paint::again_in(ui.io().hover_delay_normal / 2.0);
    }
    let _opaque = ui.push_style_var(StyleVar::Alpha(1.0));
    let _padding = ui.push_style_var(StyleVar::WindowPadding([px(9.0), px(6.0)]));
    let _font = theme::font(ui, Font::Body);
    ui.tooltip(|| {
        // A tooltip is measured in its first frame, and seen in its second.
        if ui.is_window_appearing() {
            paint::again();
        }
        marked(ui, theme::TEXT, text, px(TOOLTIP_WIDTH));
        if !shortcut.is_empty() {
            ui.same_line_with_spacing(0.0, px(12.0));
            ui.text_colored(theme::DIM, shortcut);
        }
    });
}
