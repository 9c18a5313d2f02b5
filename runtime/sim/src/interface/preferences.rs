//! What a player has set in the menus. No tick reads it.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_writer::{ToTomlKey, ToTomlValue};

use crate::controls::{Button, Key};

const FORMAT: u32 = 1;

/// What a player has set in the menus, which the computer remembers.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preferences {
    format: u32,
    /// A language's code, or nothing until one is chosen.
    pub(crate) language: String,
    /// The volume of everything, from 0 to 1.
    pub volume: f32,
    /// That of music.
    pub music: f32,
    /// That of effects.
    pub effects: f32,
    /// That of ambience.
    pub ambience: f32,
    /// Whether all sound is off.
    pub mute: bool,
    /// Whether gamepads shake.
    pub rumble: bool,
    /// A factor on how far the view turns.
    pub(crate) look_speed: f32,
    /// Whether it turns down for up.
    pub(crate) invert_look: bool,
    /// By a button that the controls graph names: the one that stands for it. No two have the same.
    buttons: BTreeMap<String, String>,
    /// By key: what this keyboard has printed on it, where that is not its name.
    labels: BTreeMap<String, char>,
}

impl Default for Preferences {
    fn default() -> Preferences {
        let (language, buttons, labels) = Default::default();
        let [volume, music, effects, ambience, look_speed] = [1.0; 5];
        Preferences {
            format: FORMAT,
            language,
            volume,
            music,
            effects,
            ambience,
            mute: false,
            rumble: true,
            look_speed,
            invert_look: false,
            buttons,
            labels,
        }
    }
}

impl Preferences {
    pub(crate) const LOOK_SPEEDS: [f32; 2] = [0.2, 3.0];

    /// An error says what is wrong.
    pub(crate) fn parse(text: &str) -> Result<Preferences, String> {
        let mut read: Preferences = toml::from_str(text).map_err(|error| {
            let line = text[..error.span().map_or(0, |it| it.start)].matches('\n').count() + 1;
            format!("line {line}: {}", error.message())
        })?;
        if read.format != FORMAT {
            return Err(format!("it is of format {}, and this game reads format {FORMAT}", read.format));
        }
        // `max` takes the place of a NaN.
        let within = |value: f32, [least, most]: [f32; 2]| value.clamp(least, most).max(least);
        for volume in [&mut read.volume, &mut read.music, &mut read.effects, &mut read.ambience] {
            *volume = within(*volume, [0.0, 1.0]);
        }
        read.look_speed = within(read.look_speed, Self::LOOK_SPEEDS);
        for (named, pressed) in std::mem::take(&mut read.buttons) {
            let [named, pressed] = [named, pressed]
                .map(|name| Button::named(&name).ok_or_else(|| format!("there is no button `{name}`")));
            read.bind(named?, pressed?);
        }
        Ok(read)
    }

    /// A factor on each turn of the view, right and up.
    pub(crate) fn turning(&self) -> wirework_ecs::Vec2 {
        wirework_ecs::Vec2::new(1.0, if self.invert_look { -1.0 } else { 1.0 }) * self.look_speed
    }

    /// The button that a player presses for one that the controls graph names.
    pub(crate) fn pressed_for(&self, named: Button) -> Button {
        self.buttons.get(&named.to_string()).and_then(|it| Button::named(it)).unwrap_or(named)
    }

    /// The reverse.
    pub(crate) fn named_by(&self, pressed: Button) -> Button {
        let text = (!self.buttons.is_empty()).then(|| pressed.to_string());
        self.buttons
            .iter()
            .find(|it| Some(it.1) == text.as_ref())
            .and_then(|it| Button::named(it.0))
            .unwrap_or(pressed)
    }

    /// Whatever `pressed` stood for gets the button that this frees, so that nothing is ever left without one.
    pub(crate) fn bind(&mut self, named: Button, pressed: Button) {
        for (named, pressed) in [(self.named_by(pressed), self.pressed_for(named)), (named, pressed)] {
            self.buttons.insert(named.to_string(), pressed.to_string());
        }
        self.buttons.retain(|named, pressed| named != pressed);
    }

    pub(crate) fn reset_buttons(&mut self, on_pad: bool) {
        self.buttons.retain(|named, _| Button::named(named).is_some_and(|it| it.is_on_pad() != on_pad));
    }

    /// Digits keep their names, which are on them somewhere on every keyboard.
    pub(crate) fn note_label(&mut self, key: Key, label: char) {
        let (usual, label) = (Button::Key(key).label(), label.to_uppercase().next().unwrap_or(label));
        if usual.chars().eq([label]) {
            self.labels.remove(key.name());
        } else if usual.len() == 1
            && !usual.starts_with(|it: char| it.is_ascii_digit())
            && !label.is_control()
            && !label.is_whitespace()
        {
            self.labels.insert(key.name().to_owned(), label);
        }
    }

    /// What is on the button that a player presses for one that the controls graph names.
    pub(crate) fn label(&self, named: Button) -> String {
        match self.pressed_for(named) {
            Button::Key(key) if let Some(label) = self.labels.get(key.name()) => label.to_string(),
            other => other.label(),
        }
    }
}

/// As its file has it.
impl std::fmt::Display for Preferences {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Preferences {
            format,
            language,
            volume,
            music,
            effects,
            ambience,
            mute,
            rumble,
            look_speed,
            invert_look,
            buttons,
            labels,
        } = self;
        writeln!(f, "format = {format}\nlanguage = {}", language.to_toml_value())?;
        writeln!(
            f,
            "volume = {volume:?}\nmusic = {music:?}\neffects = {effects:?}\nambience = {ambience:?}\nmute = {mute}"
        )?;
        writeln!(
            f,
            "rumble = {rumble}\nlook_speed = {look_speed:?}\ninvert_look = {invert_look}\n\n[buttons]"
        )?;
        buttons.iter().try_for_each(|(named, pressed)| {
            writeln!(f, "{} = {}", named.to_toml_key(), pressed.to_toml_value())
        })?;
        writeln!(f, "\n[labels]")?;
        labels.iter().try_for_each(|(key, label)| {
            writeln!(f, "{} = {}", key.to_toml_key(), label.to_string().to_toml_value())
        })
    }
}
