//! The names of keys, buttons and sticks.

#![expect(missing_docs, reason = "each variant is its own name")]

use wirework_ecs::reflect_enum;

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
    /// A button of the mouse.
    pub enum MouseButton { Left = "left", Right = "right", Middle = "middle", Back = "back", Forward = "forward" }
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
