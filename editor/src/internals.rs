//! What Dear ImGui has and its Rust bindings lack. Each function takes a `Ui`, which proves that there is a
//! current context and that a frame has begun; that is all that these calls need.

#![allow(unsafe_code)]

use std::ffi::CString;

use imgui::{Ui, sys};

fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).expect("the zeros were removed")
}

pub(crate) fn any_popup_is_open(_: &Ui) -> bool {
    // SAFETY: a frame has begun.
    unsafe { sys::igIsPopupOpen_ID(0, sys::ImGuiPopupFlags_AnyPopup as i32) }
}

/// Whether the popup of this name, in the present ID scope, is open.
pub(crate) fn popup_is_open(_: &Ui, name: &str) -> bool {
    // SAFETY: a frame has begun, and the name outlives the call.
    unsafe { sys::igIsPopupOpen_Str(c_text(name).as_ptr(), 0) }
}

/// Whether the widget that is about to be shown with this label is being dragged or typed in.
pub(crate) fn is_active(_: &Ui, label: &str) -> bool {
    // SAFETY: a frame has begun, and the label outlives the call.
    unsafe { sys::igGetActiveID() == sys::igGetID_Str(c_text(label).as_ptr()) }
}

/// Leaves the field that is being typed in, which then reports what was typed.
pub(crate) fn leave_field(_: &Ui) {
    // SAFETY: a frame has begun.
    unsafe { sys::igClearActiveID() }
}

/// Puts the share `pivot` of the next window or popup at `position`.
pub(crate) fn place_next_window(_: &Ui, position: [f32; 2], pivot: [f32; 2]) {
    // SAFETY: a frame has begun.
    unsafe { sys::igSetNextWindowPos(position.into(), sys::ImGuiCond_Always as i32, pivot.into()) }
}

/// Keeps the size of the next window or popup between these.
pub(crate) fn limit_next_window(_: &Ui, least: [f32; 2], most: [f32; 2]) {
    // SAFETY: a frame has begun, and there is no callback.
    unsafe { sys::igSetNextWindowSizeConstraints(least.into(), most.into(), None, std::ptr::null_mut()) }
}

/// Makes the next window a tab of a dock node, whenever it appears.
pub(crate) fn dock_next_window(_: &Ui, node: u32) {
    // SAFETY: a frame has begun. imgui makes a node that does not exist.
    unsafe { sys::igSetNextWindowDockID(node, sys::ImGuiCond_Appearing as i32) }
}
