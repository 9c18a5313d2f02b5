//! Drag and drop between panels.

use std::cell::RefCell;

use imgui::{DragDropFlags, MouseButton, Ui};

use crate::theme::Icon;
use crate::widgets::{file_icon, labelled};

/// imgui's payloads are plain bytes, so it carries only this tag, and the thing itself waits in `CARRIED`.
const TAG: &str = "wirework";

thread_local! {
    static CARRIED: RefCell<Option<Dragged>> = const { RefCell::new(None) };
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Dragged {
    /// Entities of the open level or prefab, by name.
    Entities(Vec<String>),
    /// A file, by its name in the game.
    File(String),
    /// A variable, as an expression such as `game.score`.
    Variable(String),
    Event(String),
    Group(String),
}

impl Dragged {
    fn caption(&self) -> String {
        match self {
            Dragged::Entities(names) if let [name] = &names[..] => labelled(Icon::Box, name),
            Dragged::Entities(names) => labelled(Icon::Boxes, &format!("{} entities", names.len())),
            Dragged::File(name) => labelled(file_icon(name), name),
            Dragged::Variable(name) => labelled(Icon::Variable, name),
            Dragged::Event(name) => labelled(Icon::Zap, name),
            Dragged::Group(name) => labelled(Icon::Tags, name),
        }
    }
}

/// Lets the last widget be dragged. `what` is asked once, as the drag begins.
pub(crate) fn drag_source(ui: &Ui, what: impl FnOnce() -> Dragged) {
    if let Some(_preview) = ui.drag_drop_source_config(TAG).flags(DragDropFlags::SOURCE_ALLOW_NULL_ID).begin()
    {
        let carried = CARRIED.take().unwrap_or_else(what);
        ui.text(carried.caption());
        CARRIED.set(Some(carried));
    }
}

/// Makes the last widget a place to drop what it `accepts`, and returns what was dropped on it.
pub(crate) fn drop_target(ui: &Ui, accepts: impl FnOnce(&Dragged) -> bool) -> Option<Dragged> {
    let carried = CARRIED.with_borrow(Option::is_some).then(|| ui.drag_drop_target()).flatten();
    let target = carried?;
    let carried = dragged().filter(accepts)?;
    target.accept_payload_empty(TAG, DragDropFlags::empty()).map(|_| carried)
}

/// What is being dragged now.
pub(crate) fn dragged() -> Option<Dragged> {
    CARRIED.with_borrow(Clone::clone)
}

pub(crate) fn end_frame(ui: &Ui) {
    if !ui.is_mouse_down(MouseButton::Left) {
        CARRIED.set(None);
    }
}
