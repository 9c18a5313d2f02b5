//! From a text in the game's state to what a player reads: in that player's language, with the buttons of the device in use.

use wirework_screens::{Phrase, Phrasebook};

use super::{Device, Preferences};
use crate::controls::{Binding, Bindings, Button};
use crate::features::menus::SAVED;
use crate::game::Game;

macro_rules! own_words {
    ($($name:ident = $text:literal,)+) => {
        /// What the engine says.
        #[derive(Clone, Copy)]
        pub(super) enum Own { $($name),+ }
        const OWN: &[&str] = &[$($text),+];
    };
}

own_words! {
    Play = "Play",
    Continue = "Continue",
    Settings = "Settings",
    Quit = "Quit",
    Paused = "Paused",
    Resume = "Resume",
    Save = "Save",
    Load = "Load",
    RestartLevel = "Restart level",
    RestartGame = "Restart game",
    AskRestart = "Start the whole game again?",
    Yes = "Yes",
    No = "No",
    Join = "Press a button on another gamepad to join",
    Leave = "Drop out",
    Back = "Back",
    Sound = "Sound",
    Picture = "Picture",
    Controls = "Controls",
    Language = "Language",
    Volume = "Volume",
    Music = "Music",
    Effects = "Effects",
    Ambience = "Ambience",
    Mute = "Mute",
    Fullscreen = "Full screen",
    Vsync = "Vertical sync",
    Quality = "Quality",
    Auto = "Automatic",
    Low = "Low",
    Medium = "Medium",
    High = "High",
    LookSpeed = "Look speed",
    InvertLook = "Invert looking up",
    Rumble = "Rumble",
    Keyboard = "Keyboard and mouse",
    Gamepad = "Gamepad",
    Reset = "Reset",
    PressOne = "Press a button…",
    CancelHint = "Esc, Start or a tap leaves it as it is",
    PlayAgain = "Play again",
    NextLevel = "Next level",
    KeepPlaying = "Look around",
    Won = "You win!",
    Lost = "Game over",
    Space = "Space",
    Erase = "Erase",
    Capitals = "Capitals",
    Done = "Done",
    Keys = "1234567890 qwertyuiop asdfghjkl' zxcvbnm-.!",
    Stick = "Stick",
    // The rest are said only online.
    Online = "Play online",
    Address = "Address",
    AddressHint = "To join: the host's address, or with a relay, its room's code",
    Password = "Password",
    PasswordHint = "The same for everyone, or none",
    Relay = "Relay",
    RelayHint = "The address and port of a relay, if players cannot reach the host",
    Host = "Host",
    JoinGame = "Join",
    Connecting = "Connecting…",
    Waiting = "Waiting for players",
    HostStarts = "The game begins when all are here, or when the host starts it",
    Room = "Room",
    Start = "Start now",
    Cancel = "Cancel",
    You = "You are player",
    Menu = "Menu",
    StopHosting = "Stop hosting",
}

/// All that the engine can say in a game, the names of its buttons too.
pub(crate) fn own_words(game: &Game) -> impl Iterator<Item = Phrase> {
    let buttons = game
        .names
        .bindings
        .0
        .iter()
        .filter(|it| !it.action.is_empty())
        .filter(|it| !matches!(it.button, Button::Pad(_)));
    let named = buttons.map(|it| it.button.label()).filter(|it| it.chars().any(char::is_lowercase));
    let is_said = move |&(place, _): &(usize, &&str)| match place {
        _ if place == Own::Join as usize => game.about.players > 1,
        _ => game.about.seats > 1 || place < Own::Online as usize && place != Own::Leave as usize,
    };
    OWN.iter()
        .enumerate()
        .filter(is_said)
        .map(|it| it.1)
        .chain([&SAVED])
        .map(|it| Phrase::plain(it))
        .chain(named.map(|it| Phrase::plain(&it)))
}

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub book: &'a Phrasebook,
    /// What players have typed, which is shown as it is.
    pub typed: &'a [&'a str],
    pub bindings: &'a Bindings,
    pub preferences: &'a Preferences,
    pub device: Device,
}

impl Words<'_> {
    pub(super) fn own(&self, words: Own) -> String {
        self.book.translate(OWN[words as usize], &[])
    }

    /// A name that comes from the controls graph.
    pub(super) fn name(&self, text: &str) -> String {
        self.book.translate(text, &[])
    }

    pub(super) fn say(&self, text: &str) -> String {
        let (cap, rest) = self.say_with_cap(text);
        if cap.is_empty() { rest } else { format!("[{cap}] {rest}") }
    }

    /// The button that a text begins with, if any, apart from the rest of it.
    pub(super) fn say_with_cap(&self, text: &str) -> (String, String) {
        let translated = self.book.translate(text, self.typed);
        let is_typed = |at: usize| {
            self.typed.iter().any(|it| {
                translated.match_indices(it).any(|(start, _)| (start..start + it.len()).contains(&at))
            })
        };
        let (mut cap, mut said, mut done) = (String::new(), String::new(), 0);
        for (at, _) in translated.match_indices('[').filter(|it| !is_typed(it.0)) {
            let Some((action, _)) = translated[at + 1..].split_once(']').filter(|_| at >= done) else {
                continue;
            };
            let Some(button) = self.button(action) else { continue };
            said += &translated[done..at];
            done = at + action.len() + 2;
            if cap.is_empty()
                && said.trim_start_matches('\u{200f}').is_empty()
                && translated[done..].starts_with(' ')
            {
                (cap, done) = (button, translated.len() - translated[done..].trim_start().len());
            } else {
                said += &format!("[{button}]");
            }
        }
        (cap, said + &translated[done..])
    }

    /// What the player presses for an action.
    fn button(&self, action: &str) -> Option<String> {
        let all = self.bindings.of_action(action);
        let on_device = all.clone().filter(|it| it.button.is_on_pad() == (self.device == Device::Pad));
        let first = on_device.clone().next().or(all.clone().next())?;
        let label = |it: &Binding| self.name(&self.preferences.label(it.button));
        Some(match self.device {
            Device::Touch if all.clone().any(Binding::is_of_stick) => self.own(Own::Stick),
            Device::Touch => self.name(&first.label()),
            _ if first.way.is_empty() => label(first),
            _ => {
                let mut ways: Vec<&Binding> = Vec::new();
                on_device
                    .for_each(|it| ways.extend(ways.iter().all(|other| other.way != it.way).then_some(it)));
                ways.into_iter().map(label).collect::<Vec<_>>().join(" ")
            }
        })
    }
}
