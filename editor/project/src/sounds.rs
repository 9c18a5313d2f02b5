//! The game's sounds: making them, and changing their settings.

use wirework_ecs::Value;
use wirework_sim::{SoundKind, SoundSettings};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::staged::Staged;
use crate::toml_text::{TomlText, tidied, written_field};
use crate::{Edit, FileKind, Place, Project, Refusal, name_in_fields, short_name};

/// A variation that is picked at random is below this, so that it is easy to note down.
const VARIATIONS: u64 = 10_000;

/// Whether a sound's file has the name of a built-in sound.
pub(crate) fn is_built_in(file: &str) -> bool {
    FileKind::of(file) == FileKind::Sound
        && SoundKind::ALL.iter().any(|kind| kind.name().eq_ignore_ascii_case(short_name(file)))
}

impl Project {
    /// The file of every sound: the game's own, its sound files, and then the built-in ones, whose files are not there.
    pub fn sounds(&self) -> Vec<String> {
        self.loaded().draft.names.media().names().iter().map(|name| self.file_of_sound(name)).collect()
    }

    /// The file of the sound that fields call `name`. It need not exist.
    pub fn file_of_sound(&self, name: &str) -> String {
        let own = self.names().find(|file| FileKind::of(file).is_sound() && name_in_fields(file) == name);
        own.map(str::to_owned)
            .or_else(|| self.new_file_name(FileKind::Sound, name).ok())
            .unwrap_or_else(|| format!("sounds/{name}.toml"))
    }

    /// The settings of the sound in a file, or of the built-in one whose place that would take.
    pub fn sound(&self, file: &str) -> Option<SoundSettings> {
        self.loaded()
            .draft
            .names
            .media()
            .sound(name_in_fields(file))
            .filter(|_| FileKind::of(file).is_sound())
    }

    /// Whether a file stands for a built-in sound that the game has not changed.
    pub fn is_built_in_sound(&self, file: &str) -> bool {
        is_built_in(file) && self.names().all(|name| name != file)
    }

    /// Whether a file of the game takes the place of a built-in sound.
    pub fn stands_in_for_built_in(&self, file: &str) -> bool {
        is_built_in(file) && !self.is_built_in_sound(file)
    }

    /// Makes a sound that starts as a built-in one, and is named after that.
    pub fn new_sound(&self, kind: SoundKind) -> Result<Edit, Refusal> {
        self.add_sound(kind.name(), &SoundSettings::built_in(kind))
    }

    /// Makes a sound that starts as another. That of a sound file plays the file.
    pub fn copy_sound(&self, file: &str) -> Result<Edit, Refusal> {
        match self.text(file) {
            Some(_) => self.duplicate_file(file),
            None => self.add_sound(short_name(file), &self.sound_to_change(file)?),
        }
    }

    fn add_sound(&self, wish: &str, settings: &SoundSettings) -> Result<Edit, Refusal> {
        let mut file = self.numbered_file_name(FileKind::Sound, wish)?;
        if is_built_in(&file) {
            file = self.numbered_file_name(FileKind::Sound, &format!("{wish}_2"))?;
        }
        let mut toml = TomlText::new("");
        write_sound(&mut toml, &SoundSettings::default(), settings);
        self.new_file(FileKind::Sound, &file, &toml.to_string())
    }

    fn sound_to_change(&self, file: &str) -> Result<SoundSettings, Refusal> {
        self.sound(file).ok_or_else(|| Refusal(format!("There is no sound {}.", short_name(file))))
    }

    /// Sets one of a sound's settings, by its place among them. A built-in sound gets a file, which takes its place.
    pub fn set_sound_field(&self, file: &str, field: usize, value: &Value) -> Result<Edit, Refusal> {
        let (mut values, info) =
            (self.sound_to_change(file)?.to_values(), &SoundSettings::info().fields[field]);
        values[field] = tidied(value, &values[field], &info.ty, info.range)?;
        let new = SoundSettings::from_values(&values).expect("each value is of its field's type");
        self.change_sound(file, &format!("Set {} of", info.name.replace('_', " ")), &new)
    }

    /// Gives a made sound another variation, which `dice` picks.
    pub fn vary_sound(&self, file: &str, dice: u64) -> Result<Edit, Refusal> {
        let old = self.sound_to_change(file)?;
        let stride = 1 + roll(dice, "variation") % (VARIATIONS - 1);
        let variation = ((old.variation as u64 + stride) % VARIATIONS) as i32;
        self.change_sound(file, "Vary", &SoundSettings { variation, ..old })
    }

    /// Moves the pitch, slide, length, brightness and wobble of a made sound a little, as `dice` has it.
    pub fn tweak_sound(&self, file: &str, dice: u64) -> Result<Edit, Refusal> {
        let mut values = self.sound_to_change(file)?.to_values();
        for (info, value) in SoundSettings::info().fields.iter().zip(&mut values) {
            let (&mut Value::Float(old), Some((least, most))) = (&mut *value, info.range) else { continue };
            let reach = match info.name.as_str() {
                "pitch" | "length" => old * 0.12,
                "slide" | "brightness" => 0.15,
                "wobble" => 0.06,
                _ => continue,
            };
            let share = (roll(dice, &info.name) % 2001) as f32 / 1000.0 - 1.0;
            *value = Value::Float((((old + reach * share) * 100.0).round() / 100.0).clamp(least, most));
        }
        let new = SoundSettings::from_values(&values).expect("each value is of its field's type");
        self.change_sound(file, "Tweak", &new)
    }

    fn change_sound(&self, file: &str, verb: &str, new: &SoundSettings) -> Result<Edit, Refusal> {
        let (mut old, mut files) = (self.sound_to_change(file)?, Staged::of(self));
        if self.is_built_in_sound(file) && old != *new {
            files.write(&self.new_file_name(FileKind::Sound, file)?, Some(String::new()));
            old = SoundSettings::default();
        }
        if !self.is_built_in_sound(file) || files.has(file) {
            files.change(file, |toml, _| {
                write_sound(toml, &old, new);
                Ok(())
            })?;
        }
        Ok(files.into_edit(format!("{verb} {}", short_name(file)), Place::File(file.to_owned())))
    }
}

fn roll(dice: u64, purpose: &str) -> u64 {
    xxh3_64_with_seed(purpose.as_bytes(), dice)
}

/// Writes what differs. A made sound always says its kind, and one that is a file says nothing of how to make it.
fn write_sound(toml: &mut TomlText<'_>, old: &SoundSettings, new: &SoundSettings) {
    let (fields, is_made) = (&SoundSettings::info().fields, new.file.is_empty());
    for (index, (old, new)) in old.to_values().into_iter().zip(new.to_values()).enumerate() {
        let (field, key) = (&fields[index], fields[index].name.as_str());
        let is_later = |other: &str| fields[index + 1..].iter().any(|later| *later.name == *other);
        match key {
            _ if !is_made && SoundSettings::ONLY_IF_MADE.contains(&key) => toml.remove(&[key]),
            _ if old == new && (key != "kind" || toml.has(&[key])) => {}
            _ if new == field.default && key != "kind" => toml.remove(&[key]),
            _ => toml.set_before(&[key], &written_field(&new, &field.ty, &|_| String::new()), &is_later),
        }
    }
}
