//! The game's languages, and their translations.

use std::collections::BTreeMap;

use wirework_ecs::Text;
use wirework_sim::{KNOWN_LANGUAGES, Language, Phrase, PlayerText, is_language_code};

use crate::staged::Staged;
use crate::toml_text::{TomlText, quoted};
use crate::{Edit, FileKind, Place, Project, Refusal};

const TEXTS: &str = "texts";
/// The order of the keys at the top of a language's file.
const ORDER: [&str; 3] = ["name", "font", "right_to_left"];
/// The most letters of a text that a step's label quotes.
const QUOTED: usize = 32;

/// One line of a language's table.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    /// The text as the game has it, with its gaps in braces.
    pub original: String,
    /// What it is in this language. It may be empty.
    pub translated: String,
    /// The first file that has the original. The engine's own words have none, nor have those that are no longer used.
    pub file: Option<Text>,
    /// What there is to do about it.
    pub standing: Standing,
}

/// How a [`Translation`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// A player sees the translation.
    Done,
    /// It is still to be made.
    Missing,
    /// A player sees the original, for this reason.
    Faulty(String),
    /// The original is in this language already.
    Needless,
    /// The game no longer has the original.
    Unused,
}

impl Standing {
    /// Whether it is left to translate.
    pub fn is_left(&self) -> bool {
        matches!(self, Standing::Missing | Standing::Faulty(_))
    }
}

/// `French (fr-CA)`, or only the code of a language that is not known.
pub fn language_in_english(code: &str) -> String {
    let known = KNOWN_LANGUAGES.iter().find(|(known, ..)| *known == Language::family(code));
    known.map_or(code.to_owned(), |(.., english)| format!("{english} ({code})"))
}

pub(crate) fn check_code(typed: &str) -> Result<&str, Refusal> {
    match typed.trim() {
        code if is_language_code(code) => Ok(code),
        other => {
            Err(Refusal(format!("`{other}` is not a language's code. Write one such as `fr` or `pt-BR`.")))
        }
    }
}

/// What an original is known by. The names of its gaps do not count, as a variable may have been renamed.
fn pieces(original: &str) -> Vec<String> {
    Phrase::parse(original).map_or_else(|_| vec![original.to_owned()], |phrase| phrase.pieces)
}

/// A translation that was made for `key`, with its gaps called as they are in `original`.
fn with_gaps_of(original: &Phrase, key: &str, translated: String) -> String {
    match (Phrase::parse(key), Phrase::parse(&translated)) {
        (Ok(key), Ok(mut phrase)) if key.gaps != original.gaps => {
            for gap in &mut phrase.gaps {
                let now = key.gaps.iter().zip(&original.gaps).find(|(was, _)| *was == gap);
                now.inspect(|(_, now)| gap.clone_from(now));
            }
            phrase.to_string()
        }
        _ => translated,
    }
}

fn standing_of(original: &Phrase, translated: &str) -> Standing {
    match Phrase::parse(translated) {
        _ if translated.trim().is_empty() => Standing::Missing,
        Err(cause) => Standing::Faulty(format!("It is not used, as {cause}.")),
        Ok(phrase) => original.stranger(&phrase).map_or(Standing::Done, |gap| {
            Standing::Faulty(format!("It is not used, as the original has no gap `{{{gap}}}`."))
        }),
    }
}

impl Project {
    /// The game's languages, from the one that it is written in.
    pub fn languages(&self) -> &[Language] {
        self.loaded().draft.names.languages()
    }

    fn language(&self, code: &str) -> Result<&Language, Refusal> {
        let found = self.languages().iter().find(|language| language.is(code));
        found.ok_or_else(|| Refusal(format!("The game has no language `{code}`.")))
    }

    /// Gives the game another language, with nothing translated yet.
    pub fn add_language(&self, code: &str) -> Result<Edit, Refusal> {
        self.new_file(FileKind::Language, self.free_code(code, None)?, &format!("[{TEXTS}]\n"))
    }

    /// A code that no language of the game has, but for the one in the file that is `leaving`.
    pub(crate) fn free_code<'a>(&self, typed: &'a str, leaving: Option<&str>) -> Result<&'a str, Refusal> {
        let code = check_code(typed)?;
        match self.language(code) {
            Ok(twin) if leaving.is_none() || twin.file.as_deref() != leaving => {
                Err(Refusal(format!("The game already has {}.", language_in_english(&twin.code))))
            }
            _ => Ok(code),
        }
    }

    /// A line for each of the game's `texts`, in their order; and then one for each translation of anything else.
    pub fn translations(&self, code: &str, texts: &[PlayerText]) -> Vec<Translation> {
        let Ok(language) = self.language(code) else { return Vec::new() };
        let mut written: BTreeMap<Vec<String>, (String, String)> = BTreeMap::new();
        let text = language.file.as_ref().and_then(|file| self.text(file));
        let document = text.and_then(|text| toml_edit::Document::parse(&**text).ok());
        for (key, item) in
            document.iter().filter_map(|it| it.get(TEXTS)?.as_table_like()).flat_map(|it| it.iter())
        {
            let translated = item.as_str().unwrap_or_default();
            // Of two for one original, the game takes the last that says anything.
            if !translated.trim().is_empty() || !written.contains_key(&pieces(key)) {
                written.insert(pieces(key), (key.to_owned(), translated.to_owned()));
            }
        }
        let is_written_in = |text: &PlayerText| match text.file {
            Some(_) => self.languages()[0].is(code),
            None => Language::family(code) == "en",
        };
        let line = |text: &PlayerText| {
            let found = written.remove(&text.phrase.pieces);
            let translated = found.map(|(key, it)| with_gaps_of(&text.phrase, &key, it)).unwrap_or_default();
            let standing = match standing_of(&text.phrase, &translated) {
                Standing::Missing if is_written_in(text) => Standing::Needless,
                standing => standing,
            };
            Translation { original: text.phrase.to_string(), translated, file: text.file.clone(), standing }
        };
        let mut lines: Vec<Translation> = texts.iter().map(line).collect();
        let unused = |(original, translated)| Translation {
            original,
            translated,
            file: None,
            standing: Standing::Unused,
        };
        lines.extend(written.into_values().map(unused));
        lines
    }

    /// Sets the translation of a text, even to one with a mistake, so that nothing typed is lost. An empty one removes it.
    pub fn translate(&self, code: &str, original: &str, translated: &str) -> Result<Edit, Refusal> {
        let mut words: String = original.replace('\n', " ").chars().take(QUOTED).collect();
        words.extend((original.chars().count() > QUOTED).then_some('…'));
        self.change_language(code, format!("Translate “{words}”"), |toml| {
            let mut keys = keys_of(toml, &[original]);
            if !translated.trim().is_empty() {
                let kept = keys.iter().position(|key| key == original).or(keys.len().checked_sub(1));
                let kept = kept.map(|place| keys.remove(place));
                if let Some(key) = kept.filter(|key| key != original) {
                    toml.rename(&[TEXTS, &key], original);
                }
                toml.open(&[TEXTS]);
                toml.set(&[TEXTS, original], &quoted(translated));
            }
            keys.iter().for_each(|key| toml.remove(&[TEXTS, key]));
        })
    }

    /// Removes the translations of some texts.
    pub fn forget_translations(&self, code: &str, originals: &[&str]) -> Result<Edit, Refusal> {
        self.change_language(code, "Remove unused translations".to_owned(), |toml| {
            keys_of(toml, originals).iter().for_each(|key| toml.delete(&[TEXTS, key]))
        })
    }

    /// Sets what a language is called in the game's settings. An empty name is the usual one.
    pub fn set_language_name(&self, code: &str, name: &str) -> Result<Edit, Refusal> {
        self.set_language_key(code, "name", Some(name.trim()).filter(|it| !it.is_empty()).map(quoted))
    }

    /// Sets the font in `assets` that a language is shown in. With none, it is the Theme's.
    pub fn set_language_font(&self, code: &str, font: &str) -> Result<Edit, Refusal> {
        self.set_language_key(code, "font", Some(font).filter(|it| !it.is_empty()).map(quoted))
    }

    /// Sets whether a language is read from the right.
    pub fn set_language_direction(&self, code: &str, is_right_to_left: bool) -> Result<Edit, Refusal> {
        self.set_language_key(code, "right_to_left", Some(is_right_to_left.to_string()))
    }

    fn set_language_key(&self, code: &str, key: &str, written: Option<String>) -> Result<Edit, Refusal> {
        let label = format!("Set {} of language {code}", key.replace('_', " "));
        let is_later = |other: &str| ORDER.iter().skip_while(|it| **it != key).any(|it| *it == other);
        self.change_language(code, label, |toml| match &written {
            Some(written) => toml.set_before(&[key], written, &is_later),
            None => toml.remove(&[key]),
        })
    }

    /// The game's own language gets a file when it first needs one.
    fn change_language(
        &self,
        code: &str,
        label: String,
        change: impl FnOnce(&mut TomlText<'_>),
    ) -> Result<Edit, Refusal> {
        let (language, mut files) = (self.language(code)?, Staged::of(self));
        let file = match &language.file {
            Some(file) => file.to_string(),
            None => self.new_file_name(FileKind::Language, &language.code)?,
        };
        if !files.has(&file) {
            files.write(&file, Some(format!("[{TEXTS}]\n")));
        }
        files.change(&file, |toml, _| {
            change(toml);
            Ok(())
        })?;
        Ok(files.into_edit(label, Place::File(file)))
    }
}

/// The keys under which a file has some originals.
fn keys_of(toml: &TomlText<'_>, originals: &[&str]) -> Vec<String> {
    let wanted: Vec<Vec<String>> = originals.iter().map(|it| pieces(it)).collect();
    toml.keys(&[TEXTS]).into_iter().filter(|key| wanted.contains(&pieces(key))).collect()
}
