//! Fields of text, and the drafts that they and other editors keep while they are in use.

use std::cell::RefCell;

use imgui::{StyleColor, StyleVar, Ui};
use wirework_ecs::Value;

use super::Edited;
use super::shaped::{needs_shaping, shape_field};
use crate::landmark::landmark;
use crate::theme::{self, Icon, px};

thread_local! {
    /// What widgets have made of their values so far, each with the last frame in which it was shown.
    static DRAFTS: RefCell<Vec<(imgui::Id, i32, Value)>> = const { RefCell::new(Vec::new()) };
}

/// What a widget did in a frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Touch {
    pub changed: bool,
    /// Whether the user is still dragging it or typing in it.
    pub held: bool,
}

impl Touch {
    /// Adds the last widget.
    pub(super) fn and(self, ui: &Ui, changed: bool) -> Touch {
        Touch { changed: self.changed || changed, held: self.held || ui.is_item_active() }
    }
}

/// Lets `widget` work on a copy of a value that lasts until the user lets go, whether or not the caller previews it.
pub(super) fn drafted(ui: &Ui, value: &Value, widget: impl FnOnce(&mut Value) -> Touch) -> Option<Edited> {
    let (id, frame) = (ui.new_id_str("draft"), ui.frame_count());
    let earlier = DRAFTS.with_borrow_mut(|drafts| {
        drafts.retain(|&(_, shown, _)| (frame - 1..=frame).contains(&shown));
        drafts.iter().position(|&(owner, ..)| owner == id).map(|at| drafts.swap_remove(at).2)
    });
    let begun = earlier.is_some();
    let mut draft = earlier.unwrap_or_else(|| value.clone());
    let touch = widget(&mut draft);
    if !begun && !touch.changed {
        return None;
    }
    if !is_finite(&draft) {
        draft = value.clone();
    }
    if !touch.held {
        return Some(Edited::Finished(draft));
    }
    DRAFTS.with_borrow_mut(|drafts| drafts.push((id, frame, draft.clone())));
    Some(Edited::Changing(draft))
}

fn is_finite(value: &Value) -> bool {
    match value {
        Value::Float(number) => number.is_finite(),
        Value::Vec2(vector) => vector.is_finite(),
        Value::Vec3(vector) => vector.is_finite(),
        _ => true,
    }
}

/// Outlines the last widget while it has the keyboard.
pub(super) fn focus_ring(ui: &Ui) {
    if ui.is_item_active() {
        let list = ui.get_window_draw_list();
        list.add_rect(ui.item_rect_min(), ui.item_rect_max(), theme::ACCENT)
            .rounding(px(theme::ROUNDING))
            .build();
    }
}

/// A field that shows `text`, and returns what was typed once the user presses Enter or leaves it.
pub(crate) fn text_field(ui: &Ui, name: &str, text: &str, placeholder: &str) -> Option<String> {
    let _id = ui.push_id(name);
    let edited = text_editor(ui, &Value::Text(text.into()), placeholder);
    landmark(ui, name);
    match edited {
        Some(Edited::Finished(Value::Text(typed))) if typed != text => Some(typed.to_string()),
        _ => None,
    }
}

pub(super) fn text_editor(ui: &Ui, value: &Value, placeholder: &str) -> Option<Edited> {
    drafted(ui, value, |draft| {
        let mut text = if let Value::Text(text) = draft { text.to_string() } else { String::new() };
        let is_covered = needs_shaping(&text) && !crate::internals::is_active(ui, "##text");
        let unseen = is_covered.then(|| ui.push_style_color(StyleColor::Text, theme::CLEAR));
        let changed = ui.input_text("##text", &mut text).hint(placeholder).auto_select_all(true).build();
        drop(unseen);
        focus_ring(ui);
        if needs_shaping(&text) && ui.is_item_visible() {
            shape_field(ui, &text);
        }
        if changed {
            *draft = Value::Text(text.into());
        }
        Touch::default().and(ui, changed)
    })
}

/// A field with a magnifying glass, of the width that was set for the next item. True if the search has changed.
pub(crate) fn search_box(ui: &Ui, name: &str, search: &mut String, placeholder: &str) -> bool {
    let _id = ui.push_id(name);
    let padding = ui.push_style_var(StyleVar::FramePadding([px(27.0), px(4.0)]));
    let changed = ui.input_text("##search", search).hint(placeholder).build();
    padding.pop();
    focus_ring(ui);
    landmark(ui, name);
    let [x, y] = ui.item_rect_min();
    ui.get_window_draw_list().add_text(
        [x + px(7.0), y + px(4.0)],
        theme::DIM,
        Icon::Search.unicode().to_string(),
    );
    changed
}
