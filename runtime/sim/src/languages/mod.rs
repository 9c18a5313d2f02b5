//! The languages that a game can be played in, and the texts that there are to translate.

mod known;
mod texts;

use serde::{Deserialize, Serialize};
use wirework_ecs::Text;
use wirework_screens::{Phrase, Phrasebook};

pub use self::known::{KNOWN_LANGUAGES, is_language_code};
pub use self::texts::PlayerText;

/// One of a game's languages.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Language {
    /// Such as `fr` or `pt-BR`.
    pub code: Text,
    /// What it calls itself.
    pub name: Text,
    /// Its file in `languages`. The game's own language need not have one.
    pub file: Option<Text>,
    /// A font in `assets` that takes the place of the Theme's, if any.
    pub font: Text,
    /// Its translations.
    pub book: Phrasebook,
}

/// Its code, name and font, whether it is read from the right, and its entries.
#[derive(Serialize, Deserialize)]
pub(crate) struct PackedLanguage([Text; 3], bool, Vec<[String; 2]>);

/// `pt_br.UTF-8` as `pt-br`.
fn folded(code: &str) -> String {
    code.trim().split(['.', '@']).next().unwrap_or_default().to_lowercase().replace('_', "-")
}

impl Language {
    /// A code without its region: `pt` of `pt-BR`.
    pub fn family(code: &str) -> String {
        folded(code).split('-').next().unwrap_or_default().to_owned()
    }

    /// One with no translations, named and written as its code suggests.
    pub(crate) fn of(code: &str) -> Language {
        let known = KNOWN_LANGUAGES.iter().find(|it| it.0 == Language::family(code));
        let name = match known {
            Some((_, name, _)) if let Some((_, region)) = code.split_once(['-', '_']) => {
                format!("{name} ({region})")
            }
            known => known.map_or(code, |it| it.1).to_owned(),
        };
        let book = Phrasebook::new([], known::RIGHT_TO_LEFT.contains(&&*Language::family(code)));
        Language { code: code.into(), name: name.into(), book, ..Language::default() }
    }

    /// Whether a code is this one's, however it is written.
    pub fn is(&self, code: &str) -> bool {
        folded(&self.code) == folded(code)
    }

    /// The place of the language that is nearest to a code: itself, or else one of its family.
    pub(crate) fn nearest(all: &[Language], code: &str) -> Option<usize> {
        all.iter()
            .position(|it| it.is(code))
            .or_else(|| all.iter().position(|it| Language::family(&it.code) == Language::family(code)))
    }

    pub(crate) fn pack(&self) -> PackedLanguage {
        let entries = self.book.entries().map(|entry| entry.each_ref().map(Phrase::to_string)).collect();
        PackedLanguage(
            [&self.code, &self.name, &self.font].map(Text::clone),
            self.book.is_right_to_left(),
            entries,
        )
    }
}

impl PackedLanguage {
    pub(crate) fn open(self) -> Language {
        let PackedLanguage([code, name, font], is_right_to_left, entries) = self;
        let entries = entries
            .iter()
            .filter_map(|[from, to]| Some([Phrase::parse(from).ok()?, Phrase::parse(to).ok()?]));
        Language { code, name, file: None, font, book: Phrasebook::new(entries, is_right_to_left) }
    }
}
