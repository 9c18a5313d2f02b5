//! Reading a game's folder.
//!
//! `load` gives the order. `document` and `values` read TOML with its places, for `settings`, `types`,
//! `tables`, `sounds`, `languages`, `entities`, `copies`, `components` and `scenario`; `programs` compiles the `.wire` files, `graphs` attaches
//! and formats them, and `parameters` describes them. `formulas` compiles derived fields, `models` and `looks` have models and pictures imported, and `excerpt` spares reading a
//! level again. A function that returns `None` has already said why.

mod components;
mod copies;
mod document;
mod entities;
mod excerpt;
mod formulas;
mod graphs;
mod languages;
mod load;
mod looks;
mod mentions;
mod misfits;
mod models;
mod parameters;
mod portals;
mod programs;
mod scenario;
mod settings;
mod slips;
mod sounds;
mod tables;
mod trial;
mod types;
mod values;

use std::path::Path;

use wirework_assets::Source;

pub(crate) use self::excerpt::Memory;
pub use self::graphs::{Reformatted, reformat};
pub(crate) use self::load::load;
pub use self::parameters::crossing;
pub(crate) use self::scenario::read_scenario;
use crate::problem::{Problem, TextFile};

const SETTINGS: &str = "game.toml";
const CONTROLS: &str = "controls.wire";
const FOLDERS: [&str; 9] =
    ["assets", "graphs", "languages", "levels", "materials", "prefabs", "sounds", "tables", "tests"];

/// The files of the game in a folder.
pub fn open_folder(folder: &Path) -> Result<Source, Problem> {
    let problem = |message: String, help: String| Problem::in_file(folder.to_owned(), message, help);
    let make = "give a game's folder, or make one with `wirework new`".to_owned();
    if folder.is_file() {
        let game = folder.ancestors().find(|above| above.join(SETTINGS).is_file());
        let game = game.map(|game| if game.as_os_str().is_empty() { Path::new(".") } else { game });
        let help = match game {
            _ if folder.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) => {
                "unpack it, as `wirework edit` does, and give the folder".to_owned()
            }
            Some(game) => format!("give the game's folder: `{}`", game.display()),
            None => make,
        };
        return Err(problem("this is a file, and a game is a folder".to_owned(), help));
    }
    let source = Source::folder(folder, &FOLDERS)
        .map_err(|error| problem(format!("this folder cannot be read: {error}"), make.clone()))?;
    match file_named(&source, SETTINGS) {
        Some(_) => Ok(source),
        None => Err(problem(format!("this folder is not a game: it has no {SETTINGS}"), make)),
    }
}

/// A file of the game's own folder, whatever its letter case.
fn file_named<'a>(source: &'a Source, name: &str) -> Option<&'a str> {
    source.names().filter(|found| found.eq_ignore_ascii_case(name)).max()
}

/// The files of one kind, whatever the letter case of their folder and their ending.
pub(crate) fn names_in<'a>(
    source: &'a Source,
    folder: &'a str,
    ending: &'a str,
) -> impl Iterator<Item = &'a str> {
    source.names().filter(move |name| {
        name.split_once('/').is_some_and(|(first, _)| first.eq_ignore_ascii_case(folder))
            && name.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(ending))
    })
}

pub(crate) fn text_file(source: &Source, name: &str) -> Result<TextFile, Problem> {
    TextFile::new(source.path(name), source.text(name))
}

/// A file's name without its first folder and its ending.
fn stem(file: &str) -> &str {
    let inside = file.split_once('/').map_or(file, |(_, rest)| rest);
    inside.rsplit_once('.').map_or(inside, |(stem, _)| stem)
}

/// `levels/main.toml` as `main`.
pub(crate) fn level_name(file: &str) -> &str {
    let inside = file
        .split_once('/')
        .filter(|(folder, _)| folder.eq_ignore_ascii_case("levels"))
        .map_or(file, |(_, rest)| rest);
    inside
        .rsplit_once('.')
        .filter(|(_, ending)| ending.eq_ignore_ascii_case("toml"))
        .map_or(inside, |(stem, _)| stem)
}
