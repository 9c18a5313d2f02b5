//! Names for widgets, by which tests find them on the screen.

use std::cell::RefCell;

use glam::Vec2;
use imgui::Ui;
use wirework_render_vk::Rect;

thread_local! {
    /// This frame's landmarks, while somebody wants them.
    static FOUND: RefCell<Option<Vec<(String, Rect)>>> = const { RefCell::new(None) };
}

/// Names the last widget, if it is in view. Pass `format_args!(..)` for a made-up name: it costs nothing unless
/// landmarks are being recorded.
pub(crate) fn landmark(ui: &Ui, name: impl std::fmt::Display) {
    if recording() && ui.is_item_visible() {
        landmark_at(Rect { min: Vec2::from(ui.item_rect_min()), max: Vec2::from(ui.item_rect_max()) }, name);
    }
}

/// Names something that is painted, and is no widget.
pub(crate) fn landmark_at(rect: Rect, name: impl std::fmt::Display) {
    FOUND.with_borrow_mut(|found| {
        if let Some(found) = found {
            found.push((name.to_string(), rect));
        }
    });
}

/// Whether it is worth working out where things are.
pub(crate) fn recording() -> bool {
    FOUND.with_borrow(Option::is_some)
}

/// Runs a frame, and returns its landmarks if they are `wanted`.
pub(crate) fn record(wanted: bool, frame: impl FnOnce()) -> Vec<(String, Rect)> {
    FOUND.set(wanted.then(Vec::new));
    frame();
    FOUND.take().unwrap_or_default()
}
