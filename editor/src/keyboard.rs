//! Shortcuts, and who has the keyboard.

use std::cell::Cell;

use imgui::{Key, Ui, WindowFocusedFlags};

use crate::theme::Icon;
use winit::event::WindowEvent;
use wirework_player::Desk;
use wirework_render_vk::Rect;
use wirework_sim::DeviceEvent;

/// How many frames a command from the Edit menu waits for the focus to return to a panel.
const PATIENCE: i32 = 4;

thread_local! {
    /// The last frame in which something claimed every key.
    static CLAIMED: Cell<i32> = const { Cell::new(i32::MIN) };
    static SENT: Cell<Option<(Command, i32)>> = const { Cell::new(None) };
    static STRUCK: Cell<Option<wirework_sim::Key>> = const { Cell::new(None) };
}

/// A key with exactly these modifiers.
#[derive(Clone, Copy)]
pub(crate) struct Shortcut {
    key: Key,
    ctrl: bool,
    shift: bool,
}

impl Shortcut {
    pub(crate) const fn key(key: Key) -> Shortcut {
        Shortcut { key, ctrl: false, shift: false }
    }

    pub(crate) const fn ctrl(key: Key) -> Shortcut {
        Shortcut { key, ctrl: true, shift: false }
    }

    pub(crate) const fn shift(self) -> Shortcut {
        Shortcut { shift: true, ..self }
    }

    /// Whether it was just pressed, while the keyboard is [`free`]. A panel also asks whether it is [`focused`].
    pub(crate) fn pressed(self, ui: &Ui) -> bool {
        self.struck(ui) && free(ui)
    }

    /// Whether it was just pressed, whoever has the keyboard.
    pub(crate) fn struck(self, ui: &Ui) -> bool {
        let io = ui.io();
        ui.is_key_pressed_no_repeat(self.key)
            && (io.key_ctrl || io.key_super, io.key_shift, io.key_alt) == (self.ctrl, self.shift, false)
    }
}

/// Whether shortcuts may act: nobody is typing, no menu or dialog is open, and nothing has [`claim`]ed the keys.
pub(crate) fn free(ui: &Ui) -> bool {
    !ui.io().want_text_input && !claimed(ui) && !crate::internals::any_popup_is_open(ui)
}

/// Takes every key for this frame and the next. The playing game calls it each frame that it has the keyboard.
pub(crate) fn claim(ui: &Ui) {
    CLAIMED.set(ui.frame_count());
}

pub(crate) fn claimed(ui: &Ui) -> bool {
    CLAIMED.get() >= ui.frame_count() - 1
}

/// Whether the window being shown is the one that the keyboard goes to.
pub(crate) fn focused(ui: &Ui) -> bool {
    ui.is_window_focused_with_flags(WindowFocusedFlags::ROOT_AND_CHILD_WINDOWS)
}

/// What the Edit menu, or its shortcut, asks of the focused panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    SelectAll,
}

impl Command {
    /// Each with its name, and its shortcut in words and as keys.
    pub(crate) const ALL: [(Command, &str, &str, Shortcut); 7] = [
        (Command::Cut, "Cut", "Ctrl+X", Shortcut::ctrl(Key::X)),
        (Command::Copy, "Copy", "Ctrl+C", Shortcut::ctrl(Key::C)),
        (Command::Paste, "Paste", "Ctrl+V", Shortcut::ctrl(Key::V)),
        (Command::Duplicate, "Duplicate", "Ctrl+D", Shortcut::ctrl(Key::D)),
        (Command::Delete, "Delete", "Delete", Shortcut::key(Key::Delete)),
        (Command::Rename, "Rename", "F2", Shortcut::key(Key::F2)),
        (Command::SelectAll, "Select all", "Ctrl+A", Shortcut::ctrl(Key::A)),
    ];

    pub(crate) fn icon(self) -> Icon {
        match self {
            Command::Cut => Icon::Scissors,
            Command::Copy => Icon::Copy,
            Command::Paste => Icon::ClipboardPaste,
            Command::Duplicate => Icon::CopyPlus,
            Command::Delete => Icon::Trash2,
            Command::Rename => Icon::Pencil,
            Command::SelectAll => Icon::SquareDashed,
        }
    }

    /// Gives it to the panel that has the focus once the menu has closed.
    pub(crate) fn send(self, ui: &Ui) {
        SENT.set(Some((self, ui.frame_count())));
    }
}

/// The command for the window being shown, if it has the focus. Ask once a frame.
pub(crate) fn command(ui: &Ui) -> Option<Command> {
    if !focused(ui) {
        return None;
    }
    SENT.take()
        .map(|(command, _)| command)
        .or_else(|| Command::ALL.iter().find(|(.., keys)| keys.pressed(ui)).map(|&(command, ..)| command))
}

/// Whether a command from the Edit menu has just been given up on, as no panel took it. Ask once a frame.
pub(crate) fn command_was_lost(ui: &Ui) -> bool {
    let Some((_, sent)) = SENT.get() else { return false };
    crate::paint::again();
    let lost = ui.frame_count() - sent > PATIENCE;
    if lost {
        SENT.set(None);
    }
    lost
}

/// The key that went down in this frame, by its place on the keyboard, as a controls graph names it.
pub(crate) fn struck_key() -> Option<wirework_sim::Key> {
    STRUCK.get()
}

/// Notes the key that an event presses, as a game would hear it.
pub(crate) fn hear(event: &WindowEvent) {
    Desk::default().translate(event, Rect::new(0.0, 0.0, 1.0, 1.0), |heard| {
        if let DeviceEvent::Key(key, true) = heard {
            set_struck_key(Some(key));
        }
    });
}

pub(crate) fn set_struck_key(key: Option<wirework_sim::Key>) {
    STRUCK.set(key);
}

/// Forgets what belongs to an earlier imgui context, whose frames had other numbers.
pub(crate) fn reset() {
    CLAIMED.set(i32::MIN);
    SENT.set(None);
}
