//! The names of keys, buttons and sticks.

#![expect(missing_docs, reason = "each variant is its own name")]

use serde::{Deserialize, Serialize};
use wirework_ecs::reflect_enum;

use super::DeviceEvent;

reflect_enum! {
    /// A key, by its place: the name is what that place has on a US keyboard, so WASD is a cluster on any.
    pub enum Key {
        A = "A", B = "B", C = "C", D = "D", E = "E", F = "F", G = "G", H = "H", I = "I", J = "J", K = "K",
        L = "L", M = "M", N = "N", O = "O", P = "P", Q = "Q", R = "R", S = "S", T = "T", U = "U", V = "V",
        W = "W", X = "X", Y = "Y", Z = "Z", Digit0 = "0", Digit1 = "1", Digit2 = "2", Digit3 = "3",
        Digit4 = "4", Digit5 = "5", Digit6 = "6", Digit7 = "7", Digit8 = "8", Digit9 = "9", Space = "Space",
        Enter = "Enter", Escape = "Escape", Tab = "Tab", Backspace = "Backspace", Up = "Up", Down = "Down",
        Left = "Left", Right = "Right", LeftShift = "LeftShift", RightShift = "RightShift",
        LeftCtrl = "LeftCtrl", RightCtrl = "RightCtrl", LeftAlt = "LeftAlt", RightAlt = "RightAlt",
        CapsLock = "CapsLock", Insert = "Insert", Delete = "Delete", Home = "Home", End = "End",
        PageUp = "PageUp", PageDown = "PageDown", Minus = "Minus", Equal = "Equal",
        LeftBracket = "LeftBracket", RightBracket = "RightBracket", Backslash = "Backslash",
        Semicolon = "Semicolon", Quote = "Quote", Backquote = "Backquote", Comma = "Comma",
        Period = "Period", Slash = "Slash", F1 = "F1", F2 = "F2", F3 = "F3", F4 = "F4", F5 = "F5",
        F6 = "F6", F7 = "F7", F8 = "F8", F9 = "F9", F10 = "F10", F11 = "F11", F12 = "F12",
        Numpad0 = "Numpad0", Numpad1 = "Numpad1", Numpad2 = "Numpad2", Numpad3 = "Numpad3",
        Numpad4 = "Numpad4", Numpad5 = "Numpad5", Numpad6 = "Numpad6", Numpad7 = "Numpad7",
        Numpad8 = "Numpad8", Numpad9 = "Numpad9", NumpadAdd = "NumpadAdd",
        NumpadSubtract = "NumpadSubtract", NumpadMultiply = "NumpadMultiply", NumpadDivide = "NumpadDivide",
        NumpadDecimal = "NumpadDecimal", NumpadEnter = "NumpadEnter",
    }
}

reflect_enum! {
    /// A button of the mouse. Each notch of its wheel is a tap of one of the last two.
    pub enum MouseButton {
        Left = "left", Right = "right", Middle = "middle", Back = "back", Forward = "forward", WheelUp = "wheel_up", WheelDown = "wheel_down",
    }
}

reflect_enum! {
    /// A button of a gamepad. The four on the right are named by their place, as makers letter them differently.
    pub enum PadButton {
        South = "south", East = "east", West = "west", North = "north",
        Up = "up", Down = "down", Left = "left", Right = "right",
        LeftBumper = "left_bumper", RightBumper = "right_bumper",
        LeftStick = "left_stick", RightStick = "right_stick",
        Start = "start", Select = "select",
    }
}

reflect_enum! {
    /// One of a gamepad's two sticks or triggers.
    pub enum Side { Left = "left", Right = "right" }
}

/// Anything on a device that a controls graph can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Button {
    Key(Key),
    Mouse(MouseButton),
    Pad(PadButton),
    Trigger(Side),
    Stick(Side),
}

impl Button {
    fn all() -> impl Iterator<Item = Button> {
        let (keys, mouse) = (
            Key::ALL.iter().map(|&it| Button::Key(it)),
            MouseButton::ALL.iter().map(|&it| Button::Mouse(it)),
        );
        let sides = Side::ALL.iter().flat_map(|&it| [Button::Trigger(it), Button::Stick(it)]);
        keys.chain(mouse).chain(PadButton::ALL.iter().map(|&it| Button::Pad(it))).chain(sides)
    }

    /// The one that displays so, in any letter case.
    pub(crate) fn named(name: &str) -> Option<Button> {
        Button::all().find(|it| it.to_string().eq_ignore_ascii_case(name.trim()))
    }

    /// The one that an event is of, and how far down it is.
    pub(crate) fn of(event: DeviceEvent) -> Option<(Button, f32)> {
        match event {
            DeviceEvent::Key(key, down) => Some((Button::Key(key), down.into())),
            DeviceEvent::MouseButton(button, down) => Some((Button::Mouse(button), down.into())),
            DeviceEvent::PadButton(button, down) => Some((Button::Pad(button), down.into())),
            DeviceEvent::PadTrigger(side, by) => Some((Button::Trigger(side), by)),
            _ => None,
        }
    }

    /// The reverse.
    pub(crate) fn event(self, by: f32) -> DeviceEvent {
        match self {
            Button::Key(key) => DeviceEvent::Key(key, by >= 0.5),
            Button::Mouse(button) => DeviceEvent::MouseButton(button, by >= 0.5),
            Button::Pad(button) => DeviceEvent::PadButton(button, by >= 0.5),
            Button::Trigger(side) => DeviceEvent::PadTrigger(side, by),
            Button::Stick(side) => DeviceEvent::PadStick(side, wirework_ecs::Vec2::Y * by),
        }
    }

    pub(crate) fn is_on_pad(self) -> bool {
        !matches!(self, Button::Key(_) | Button::Mouse(_))
    }

    /// What a player would call it. A gamepad's are lettered as most are.
    pub(crate) fn label(self) -> String {
        const PAD: [&str; 14] = [
            "A",
            "B",
            "X",
            "Y",
            "D-pad ↑",
            "D-pad ↓",
            "D-pad ←",
            "D-pad →",
            "LB",
            "RB",
            "L3",
            "R3",
            "Start",
            "Select",
        ];
        const MOUSE: [&str; 7] =
            ["Left click", "Right click", "Middle click", "Mouse 4", "Mouse 5", "Wheel up", "Wheel down"];
        const SIGNS: [(Key, &str); 16] = [
            (Key::Up, "↑"),
            (Key::Down, "↓"),
            (Key::Left, "←"),
            (Key::Right, "→"),
            (Key::Escape, "Esc"),
            (Key::Minus, "-"),
            (Key::Equal, "="),
            (Key::LeftBracket, "["),
            (Key::RightBracket, "]"),
            (Key::Backslash, "\\"),
            (Key::Semicolon, ";"),
            (Key::Quote, "'"),
            (Key::Backquote, "`"),
            (Key::Comma, ","),
            (Key::Period, "."),
            (Key::Slash, "/"),
        ];
        match self {
            Button::Key(key) if let Some((_, sign)) = SIGNS.iter().find(|it| it.0 == key) => {
                (*sign).to_owned()
            }
            Button::Key(key) => {
                let spaced = key.name().char_indices().flat_map(|(at, it)| {
                    (at > 1 && !it.is_lowercase() && !key.name().starts_with('F'))
                        .then_some(' ')
                        .into_iter()
                        .chain([it])
                });
                spaced.collect()
            }
            Button::Mouse(button) => MOUSE[button as usize].to_owned(),
            Button::Pad(button) => PAD[button as usize].to_owned(),
            Button::Trigger(side) => ["LT", "RT"][side as usize].to_owned(),
            Button::Stick(side) => ["Left stick", "Right stick"][side as usize].to_owned(),
        }
    }
}

/// As a scenario and a player's settings write it.
impl std::fmt::Display for Button {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Button::Key(key) => write!(f, "key {}", key.name()),
            Button::Mouse(button) => write!(f, "mouse {}", button.name()),
            Button::Pad(button) => write!(f, "pad {}", button.name()),
            Button::Trigger(side) => write!(f, "pad {}_trigger", side.name()),
            Button::Stick(side) => write!(f, "stick {}", side.name()),
        }
    }
}
