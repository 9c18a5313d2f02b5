//! The bar of menus and tools at the top, the status bar at the bottom, and the shortcuts that do the same.

mod status;
mod top;

use std::path::PathBuf;

use imgui::{Key, Ui};

pub(crate) use self::status::status_bar;
pub(crate) use self::top::TopBar;
use crate::debug::{Order, step_shortcut};
use crate::dock::Panel;
use crate::keyboard::{self, Shortcut};
use crate::shipping::Product;

/// The bars' heights, before scaling.
pub(crate) const TOP: f32 = 37.0;
pub(crate) const BOTTOM: f32 = 25.0;

/// What the user asks of the editor as a whole.
#[derive(Clone, PartialEq)]
pub(crate) enum Action {
    Save,
    Undo,
    Redo,
    Leave(Destination),
    /// Starts the game, or lets a paused one go on.
    Play,
    Pause,
    Stop,
    Debug(Order),
    /// Plays again from the start, with the present text.
    Restart,
    /// Asks for assets to import.
    Import,
    /// Opens the Ship dialog.
    Ship(Option<Product>),
    StartShipping,
    /// Has plays use the saved games, or start with none.
    ToggleSaves,
    DeleteSaves,
    /// Plays as a host and a guest, side by side.
    PlayOnline,
    /// Has plays begin at the title screen, or in the level.
    ToggleTitle,
    /// Has previews and plays be in the language of a code.
    ShowIn(String),
    OpenControls,
    OpenLanguages,
    Open(Panel),
    Close(Panel),
    /// Puts the panels away, or brings them back.
    TogglePanels,
    ResetLayout,
    Zoom(isize),
    /// With `None`, the one that suits the device.
    Quality(Option<wirework_render_vk::Quality>),
    ListShortcuts,
    CloseMenus,
}

/// Where the user goes from the open game.
#[derive(Clone, PartialEq)]
pub(crate) enum Destination {
    /// The page of templates and recent games. The game stays open behind it.
    Chooser,
    /// The dialog that finds a game, over the open one.
    Browser,
    /// From the chooser to the game that is still open.
    Back,
    Game(PathBuf),
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Editing,
    Playing,
    Paused,
}

const SAVE: Shortcut = Shortcut::ctrl(Key::S);

/// The action whose keys were just pressed. Saving and the keys of play also work while typing.
pub(crate) fn shortcut(ui: &Ui, mode: Mode) -> Option<Action> {
    let ctrl = Shortcut::ctrl;
    let always = [
        (Shortcut::key(Key::F5), if mode == Mode::Editing { Action::Play } else { Action::Stop }),
        (Shortcut::key(Key::F6), if mode == Mode::Paused { Action::Play } else { Action::Pause }),
    ];
    let when_free = [
        (ctrl(Key::Z), Action::Undo),
        (ctrl(Key::Y), Action::Redo),
        (ctrl(Key::Z).shift(), Action::Redo),
        (ctrl(Key::N), Action::Leave(Destination::Chooser)),
        (ctrl(Key::O), Action::Leave(Destination::Browser)),
        (ctrl(Key::Q), Action::Leave(Destination::Quit)),
        (ctrl(Key::Space), Action::TogglePanels),
        (Shortcut::key(Key::F1), Action::ListShortcuts),
    ];
    let in_popup = crate::internals::any_popup_is_open(ui);
    let always = always.into_iter().find(|(keys, _)| keys.struck(ui) && !in_popup);
    let found = always.or_else(|| when_free.into_iter().find(|(keys, _)| keys.pressed(ui)));
    let step = || step_shortcut(ui).filter(|_| !in_popup && mode != Mode::Editing);
    found
        .map(|(_, action)| action)
        .or_else(step)
        .or((SAVE.struck(ui) && !keyboard::claimed(ui)).then_some(Action::Save))
}

/// The step of zoom whose keys were just pressed.
pub(crate) fn zoom_shortcut(ui: &Ui) -> Option<isize> {
    let keys =
        [(Key::Equal, 1), (Key::KeypadAdd, 1), (Key::Minus, -1), (Key::KeypadSubtract, -1), (Key::Alpha0, 0)];
    let struck = |key| Shortcut::ctrl(key).struck(ui) || Shortcut::ctrl(key).shift().struck(ui);
    keys.into_iter().find(|&(key, _)| struck(key) && !keyboard::claimed(ui)).map(|(_, step)| step)
}

/// `1 error`, `2 errors`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
