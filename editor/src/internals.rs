//! What Dear ImGui has and its Rust bindings lack. Nearly every function takes a `Ui`, which proves that there is a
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

/// Whether a popup has opened too recently to have been drawn. A menu that the pointer moves on to opens in one frame,
/// is measured in the next, and is seen in the third.
pub(crate) fn popup_is_new(ui: &Ui) -> bool {
    // SAFETY: a frame has begun, the stack has `Size` items, and nothing changes it during the read.
    unsafe {
        let open = (*sys::igGetCurrentContext()).OpenPopupStack;
        (0..open.Size as usize).any(|index| ui.frame_count() - (*open.Data.add(index)).OpenFrameCount < 2)
    }
}

pub(crate) fn close_menus(_: &Ui) {
    // SAFETY: a frame has begun.
    unsafe { sys::igClosePopupsExceptModals() }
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

/// The characters that were typed in this frame. The bindings' own makes a slice of a null pointer when there are none.
pub(crate) fn typed_characters(ui: &Ui) -> String {
    // SAFETY: there is a context, and nothing changes it during the read.
    let count = unsafe { (*sys::igGetIO()).InputQueueCharacters.Size };
    if count > 0 {
        ui.io().input_queue_characters().filter(|c| !c.is_control()).collect()
    } else {
        String::new()
    }
}

/// Leaves the field that is being typed in, which then reports what was typed.
pub(crate) fn leave_field(_: &Ui) {
    // SAFETY: a frame has begun.
    unsafe { sys::igClearActiveID() }
}

/// Keeps what `draw` adds to this window inside `area`. Unlike the bindings' own, it leaves the draw list free.
pub(crate) fn clipped(_: &Ui, area: wirework_render_vk::Rect, draw: impl FnOnce()) {
    // SAFETY: a frame has begun.
    unsafe { sys::igPushClipRect(area.min.to_array().into(), area.max.to_array().into(), false) };
    draw();
    // SAFETY: the window is the same, as `draw` ends whatever it begins.
    unsafe { sys::igPopClipRect() }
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

/// Switches off imgui's own Ctrl+Tab, whose list names windows that are no panels, and which a game may want.
pub(crate) fn forbid_window_cycling(_: &mut imgui::Context) {
    // SAFETY: the context that was given is the current one, and is borrowed for the write.
    let context = unsafe { &mut *sys::igGetCurrentContext() };
    (context.ConfigNavWindowingKeyNext, context.ConfigNavWindowingKeyPrev) = (0, 0);
}

/// Darkens what is behind a dialog now. imgui would fade it in, over frames that nothing else needs.
pub(crate) fn dim_at_once(_: &Ui) {
    // SAFETY: there is a context, and nothing else refers to it during the write.
    unsafe { (*sys::igGetCurrentContext()).DimBgRatio = 1.0 }
}

/// Comes at the end of a frame. One text can have more vertices than a run's 16-bit indices count, and imgui aborts
/// if that is the last thing in a window; so a new run is begun there. `paint` mends the indices.
pub(crate) fn end_long_runs(_: &Ui) {
    // SAFETY: a frame has begun, and each of the context's windows has a draw list. Reserving nothing writes no vertex.
    unsafe {
        let windows = (*sys::igGetCurrentContext()).Windows;
        for index in 0..windows.Size as usize {
            let list = (**windows.Data.add(index)).DrawList;
            if (*list)._VtxCurrentIdx > u16::MAX.into() {
                sys::ImDrawList_PrimReserve(list, 0, 0);
            }
        }
    }
}

/// Brings a window's tab to the front, and gives it the keyboard.
pub(crate) fn focus_window(_: &Ui, name: &str) {
    // SAFETY: a frame has begun, and the name outlives the call.
    unsafe { sys::igSetWindowFocus_Str(c_text(name).as_ptr()) }
}

/// Brings a docked window's tab to the front, and leaves the keyboard where it is, unless that is in the same place.
pub(crate) fn raise_tab(_: &Ui, name: &str) -> Option<()> {
    // SAFETY: a frame has begun. Each pointer is null, or to something that imgui keeps and is not using meanwhile.
    unsafe {
        let window = sys::igFindWindowByName(c_text(name).as_ptr()).as_ref()?;
        window.DockNode.as_ref()?.TabBar.as_mut()?.NextSelectedTabId = window.TabId;
    }
    Some(())
}

/// The corners of a docked window's tab.
pub(crate) fn tab_of(_: &Ui, name: &str) -> Option<[[f32; 2]; 2]> {
    // SAFETY: a frame has begun. A window lives as long as its context.
    let window = unsafe { sys::igFindWindowByName(c_text(name).as_ptr()).as_ref()? };
    window.DockIsActive().then_some([window.DockTabItemRect.Min.into(), window.DockTabItemRect.Max.into()])
}

/// Whether a window is docked, with another's tab in front of its own.
pub(crate) fn is_behind_a_tab(_: &Ui, name: &str) -> bool {
    // SAFETY: a frame has begun. A window lives as long as its context.
    let window = unsafe { sys::igFindWindowByName(c_text(name).as_ptr()).as_ref() };
    window.is_some_and(|window| window.DockIsActive() && !window.DockTabIsVisible())
}

/// Makes the current window's place in the dock at least this high, at the centre's cost.
pub(crate) fn heighten_dock(_: &Ui, height: f32) {
    // SAFETY: a window has begun. Its node is null, or one that imgui keeps and is not using meanwhile.
    if let Some(node) = unsafe { (*sys::igGetCurrentWindow()).DockNode.as_mut() } {
        node.SizeRef.y = node.SizeRef.y.max(height);
    }
}

/// A place in the dock: a set of tabs, or two places side by side.
#[derive(Clone, Copy)]
pub(crate) struct DockNode(pub u32);

impl DockNode {
    fn get(self, _: &Ui) -> Option<*mut sys::ImGuiDockNode> {
        // SAFETY: a frame has begun.
        Some(unsafe { sys::igDockBuilderGetNode(self.0) }).filter(|node| !node.is_null())
    }

    pub(crate) fn exists(self, ui: &Ui) -> bool {
        self.get(ui).is_some()
    }

    /// Makes this an empty dock of a size, whatever it held.
    pub(crate) fn clear(self, _: &Ui, size: [f32; 2]) {
        // SAFETY: a frame has begun, and the node is made before it is sized.
        unsafe {
            sys::igDockBuilderRemoveNode(self.0);
            sys::igDockBuilderAddNode(self.0, sys::ImGuiDockNodeFlags_DockSpace);
            sys::igDockBuilderSetNodeSize(self.0, [size[0].max(1.0), size[1].max(1.0)].into());
        }
    }

    /// Cuts a share off one side and returns it. This becomes the rest.
    pub(crate) fn cut(&mut self, _: &Ui, side: imgui::Direction, share: f32) -> DockNode {
        let (mut cut, mut rest) = (0, 0);
        // SAFETY: a frame has begun, and both pointers are to locals.
        unsafe { sys::igDockBuilderSplitNode(self.0, side as i32, share, &raw mut cut, &raw mut rest) };
        self.0 = rest;
        DockNode(cut)
    }

    pub(crate) fn put(self, _: &Ui, window: &str) {
        // SAFETY: a frame has begun, and the name outlives the call.
        unsafe { sys::igDockBuilderDockWindow(c_text(window).as_ptr(), self.0) }
    }

    pub(crate) fn finish(self, _: &Ui) {
        // SAFETY: a frame has begun.
        unsafe { sys::igDockBuilderFinish(self.0) }
    }

    /// Multiplies the sizes that its parts keep while the centre takes what is left.
    pub(crate) fn scale(self, ui: &Ui, factor: f32) {
        let mut nodes = Vec::from_iter(self.get(ui));
        while let Some(node) = nodes.pop() {
            // SAFETY: each pointer is to a live node of one tree, and nothing else refers to it meanwhile.
            let node = unsafe { &mut *node };
            node.SizeRef = [node.SizeRef.x * factor, node.SizeRef.y * factor].into();
            nodes.extend(node.ChildNodes.into_iter().filter(|child| !child.is_null()));
        }
    }

    /// Fills the current window with this dock. Returns its centre, and the middle of that one's bottom edge.
    pub(crate) fn show(self, _: &Ui) -> (DockNode, [f32; 2]) {
        let flags = sys::ImGuiDockNodeFlags_NoWindowMenuButton | sys::ImGuiDockNodeFlags_NoCloseButton;
        // SAFETY: a frame has begun, and the centre is read before anything can remove it.
        unsafe {
            sys::igDockSpace(self.0, [0.0, 0.0].into(), flags, std::ptr::null());
            sys::igDockBuilderGetCentralNode(self.0).as_ref().map_or((self, [0.0; 2]), |centre| {
                (DockNode(centre.ID), [centre.Pos.x + centre.Size.x / 2.0, centre.Pos.y + centre.Size.y])
            })
        }
    }
}
