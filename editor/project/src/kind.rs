//! What a file is, going by its name, and which names a file may have.

use std::ffi::OsStr;
use std::path::Path;

use wirework_import::{is_font, is_model, is_picture, is_sound};
use wirework_sim::Models;

use crate::edit::Refusal;

pub(crate) const SETTINGS: &str = "game.toml";
pub(crate) const CONTROLS: &str = "controls.wire";
/// The folders that belong to a game.
pub(crate) const FOLDERS: [&str; 9] =
    ["assets", "graphs", "languages", "levels", "materials", "prefabs", "sounds", "tables", "tests"];
/// What follows a graph's name in that of its layout.
pub(crate) const LAYOUT: &str = ".layout";
/// The longest name of a file or a folder, in bytes. Systems allow 255, and a layout's name is longer.
const MAX_NAME: usize = 200;

/// What a file of a game holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// `game.toml`.
    Settings,
    /// `controls.wire`.
    Controls,
    /// `graphs/*.wire`.
    Graph,
    /// Where a graph's nodes are drawn: `*.wire.layout`.
    Layout,
    /// `levels/*.toml`.
    Level,
    /// `prefabs/*.toml`.
    Prefab,
    /// `tables/*.toml`.
    Table,
    /// `tests/*.toml`.
    Scenario,
    /// A model in `assets`, or the name of a built-in one.
    Model,
    /// What is beside that: `assets/*.toml`.
    ModelSettings,
    /// An image in `assets`.
    Picture,
    /// `materials/*.toml`.
    Material,
    /// `sounds/*.toml`. A built-in sound goes by the name of the file that would take its place.
    Sound,
    /// A recording in `assets`.
    SoundFile,
    /// A font in `assets`.
    Font,
    /// `languages/*.toml`.
    Language,
    /// Anything else.
    Other,
}

impl FileKind {
    /// The kind of the file with this name, whatever its letter case.
    pub fn of(name: &str) -> FileKind {
        let inside = |kind: &FileKind| {
            kind.home().is_some_and(|(folder, ending)| {
                name.split_once('/').is_some_and(|(first, _)| first.eq_ignore_ascii_case(folder))
                    && without_ending(name, ending).is_some()
            })
        };
        let is_asset = name.split_once('/').is_some_and(|(first, _)| first.eq_ignore_ascii_case("assets"));
        if name.eq_ignore_ascii_case(SETTINGS) {
            FileKind::Settings
        } else if name.eq_ignore_ascii_case(CONTROLS) {
            FileKind::Controls
        } else if without_ending(name, ".wire.layout").is_some() {
            FileKind::Layout
        } else if is_asset && is_model(name) || Models::is_built_in(name) {
            FileKind::Model
        } else if is_asset && is_picture(name) {
            FileKind::Picture
        } else if is_asset && is_sound(name) {
            FileKind::SoundFile
        } else if is_asset && is_font(name) {
            FileKind::Font
        } else if is_asset && without_ending(name, ".toml").is_some() {
            FileKind::ModelSettings
        } else {
            let kinds = [
                FileKind::Graph,
                FileKind::Level,
                FileKind::Prefab,
                FileKind::Table,
                FileKind::Scenario,
                FileKind::Material,
                FileKind::Sound,
                FileKind::Language,
            ];
            kinds.into_iter().find(inside).unwrap_or(FileKind::Other)
        }
    }

    /// The folder and the ending of a kind of which a game can have many: `("graphs", ".wire")`.
    pub fn home(self) -> Option<(&'static str, &'static str)> {
        match self {
            FileKind::Graph => Some(("graphs", ".wire")),
            FileKind::Level => Some(("levels", ".toml")),
            FileKind::Prefab => Some(("prefabs", ".toml")),
            FileKind::Table => Some(("tables", ".toml")),
            FileKind::Scenario => Some(("tests", ".toml")),
            FileKind::Material => Some(("materials", ".toml")),
            FileKind::Sound => Some(("sounds", ".toml")),
            FileKind::Language => Some(("languages", ".toml")),
            _ => None,
        }
    }

    /// Whether it is kept in `assets` as its tool wrote it, and is not held as text.
    pub fn is_imported(self) -> bool {
        matches!(self, FileKind::Model | FileKind::Picture | FileKind::SoundFile | FileKind::Font)
    }

    /// Whether it can be played.
    pub fn is_sound(self) -> bool {
        matches!(self, FileKind::Sound | FileKind::SoundFile)
    }

    /// What a sentence calls it.
    pub fn noun(self) -> &'static str {
        match self {
            FileKind::Settings => "settings file",
            FileKind::Controls => "controls graph",
            FileKind::Graph => "graph",
            FileKind::Layout => "layout",
            FileKind::Level => "level",
            FileKind::Prefab => "prefab",
            FileKind::Table => "table",
            FileKind::Scenario => "scenario",
            FileKind::Model => "model",
            FileKind::ModelSettings => "model's settings",
            FileKind::Picture => "picture",
            FileKind::Material => "material",
            FileKind::Sound => "sound",
            FileKind::SoundFile => "sound file",
            FileKind::Font => "font",
            FileKind::Language => "language",
            FileKind::Other => "file",
        }
    }
}

/// A file's name without the folder and the ending of its kind: `graphs/doors/gate.wire` as `doors/gate`. An imported
/// one's is without any of its folders.
pub fn short_name(file: &str) -> &str {
    match FileKind::of(file) {
        kind if kind.is_imported() => Path::new(file).file_stem().and_then(OsStr::to_str).unwrap_or(file),
        kind => kind.home().map_or(file, |(folder, end)| &file[folder.len() + 1..file.len() - end.len()]),
    }
}

/// What fields and graphs call a file. That is its whole name, but for a sound, a level or a language.
pub fn name_in_fields(file: &str) -> &str {
    match FileKind::of(file) {
        FileKind::Sound | FileKind::Level | FileKind::Language => short_name(file),
        _ => file,
    }
}

pub(crate) fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, last) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    last.eq_ignore_ascii_case(ending).then_some(stem)
}

/// Whether a file is loaded as text.
pub(crate) fn is_text(name: &str) -> bool {
    let kind = FileKind::of(name);
    !kind.is_imported() && kind != FileKind::Other
        || [".md", ".txt", ".toml", ".wire"].iter().any(|ending| without_ending(name, ending).is_some())
}

/// Whether a name is one that a listing of the game's folder could give. Only such a file is ever written.
pub(crate) fn is_in_game(name: &str) -> bool {
    let plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    let listed = |(first, _): (&str, _)| FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(first));
    name.split('/').all(plain)
        && name.split_once('/').is_none_or(listed)
        && !(cfg!(windows) && name.contains(['\\', ':']))
}

/// Refuses the name of a file or a folder that Linux, macOS or Windows would not take.
pub(crate) fn check_portable(part: &str) -> Result<(), Refusal> {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_device = match stem.as_bytes() {
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => ["con", "prn", "aux", "nul"].contains(&stem.as_str()),
    };
    Err(Refusal(match part.chars().find(|&c| c.is_control() || "<>:\"|?*".contains(c)) {
        Some(c) if c.is_control() => "A file's name cannot hold a tab or a line break.".to_owned(),
        Some(c) => format!("A file's name cannot hold `{c}`."),
        None if part.is_empty() => "A name is needed on each side of a `/`.".to_owned(),
        None if part.starts_with(['.', ' ']) || part.ends_with(['.', ' ']) => {
            "A file's name cannot start or end with a dot or a space.".to_owned()
        }
        None if is_device => format!("Windows does not allow a file called `{part}`."),
        None if part.len() > MAX_NAME => "This name is too long for a file.".to_owned(),
        None => return Ok(()),
    }))
}
