//! Translates finished texts.
//!
//! A game's state holds its words as they were written, with their gaps filled. To translate one is to find the phrase that it was made
//! from, and so what filled each gap. That works wherever a text has been on its way: in a variable, a list or a function.

use std::collections::BTreeMap;

/// How deeply a text in a gap is translated in its turn.
const DEEPEST: usize = 3;
/// Longer texts are looked up only whole, in bytes. It bounds the search for their gaps.
const LONGEST_SEARCHED: usize = 4096;

/// Words with named gaps, such as `Hello, {name}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Phrase {
    /// What is before, between and after the gaps.
    pub pieces: Vec<String>,
    /// What is written in each gap.
    pub gaps: Vec<String>,
}

impl Phrase {
    /// One with no gaps.
    pub fn plain(text: &str) -> Phrase {
        Phrase { pieces: vec![text.to_owned()], gaps: Vec::new() }
    }

    /// Reads what it displays as. `\{` is a brace that opens no gap.
    pub fn parse(text: &str) -> Result<Phrase, &'static str> {
        let (mut phrase, mut depth, mut letters) = (Phrase::plain(""), 0, text.chars().peekable());
        while let Some(letter) = letters.next() {
            let brace = letters.next_if(|&next| letter == '\\' && next == '{' && depth == 0);
            depth -= usize::from(letter == '}' && depth > 0);
            let is_in_gap = phrase.gaps.len() == phrase.pieces.len();
            match (letter, depth) {
                ('{', 0) => phrase.gaps.push(String::new()),
                ('}', 0) if is_in_gap => phrase.pieces.push(String::new()),
                _ => if is_in_gap { phrase.gaps.last_mut() } else { phrase.pieces.last_mut() }
                    .into_iter()
                    .for_each(|part| part.push(brace.unwrap_or(letter))),
            }
            depth += usize::from(letter == '{');
        }
        phrase.gaps.iter_mut().for_each(|gap| *gap = gap.trim().to_owned());
        if depth == 0 { Ok(phrase) } else { Err("a `{` opens a gap that no `}` closes") }
    }

    /// The first gap of a translation that this does not have.
    pub fn stranger<'a>(&self, translation: &'a Phrase) -> Option<&'a String> {
        translation.gaps.iter().find(|gap| !self.gaps.contains(gap))
    }

    /// What fills each gap of a text that was made from this. A gap is as short as it can be, unless one of `typed` fits there.
    fn filling<'t>(&self, text: &'t str, typed: &[&str]) -> Option<Vec<&'t str>> {
        let (first, middle, last) =
            (self.pieces.first()?, self.pieces.get(1..self.gaps.len())?, self.pieces.last()?);
        let (mut rest, mut found) = (text.strip_prefix(&**first)?.strip_suffix(&**last)?, Vec::new());
        for piece in middle {
            let whole = typed
                .iter()
                .find(|it| rest.strip_prefix(**it).is_some_and(|after| after.starts_with(&**piece)));
            let length = whole.map(|it| it.len()).or_else(|| rest.find(&**piece))?;
            found.push(&rest[..length]);
            rest = &rest[length + piece.len()..];
        }
        found.push(rest);
        Some(found)
    }
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (nth, piece) in self.pieces.iter().enumerate() {
            f.write_str(&piece.replace('{', "\\{"))?;
            self.gaps.get(nth).map_or(Ok(()), |gap| write!(f, "{{{gap}}}"))?;
        }
        Ok(())
    }
}

/// One language's translations.
#[derive(Clone, Debug, Default)]
pub struct Phrasebook {
    /// By the pieces of each original. The names of gaps do not count, so a variable can be renamed.
    entries: BTreeMap<Vec<String>, [Phrase; 2]>,
    is_right_to_left: bool,
}

impl Phrasebook {
    /// From each original and its translation.
    pub fn new(entries: impl IntoIterator<Item = [Phrase; 2]>, is_right_to_left: bool) -> Phrasebook {
        Phrasebook {
            entries: entries.into_iter().map(|it| (it[0].pieces.clone(), it)).collect(),
            is_right_to_left,
        }
    }

    /// Whether its language is read from the right.
    pub fn is_right_to_left(&self) -> bool {
        self.is_right_to_left
    }

    /// Each original and its translation.
    pub fn entries(&self) -> impl Iterator<Item = &[Phrase; 2]> {
        self.entries.values()
    }

    /// The entry for an original, whatever its gaps are called there.
    pub fn entry(&self, original: &Phrase) -> Option<&[Phrase; 2]> {
        self.entries.get(&original.pieces)
    }

    /// A text in this language, or as it is if there is no entry for it. What a player has `typed` is never translated.
    pub fn translate(&self, text: &str, typed: &[&str]) -> String {
        match self.find(text, typed, DEEPEST) {
            // It may begin with a name or a number, which would turn its lines round.
            Some(found) if self.is_right_to_left => {
                found.split('\n').map(|line| format!("\u{200f}{line}")).collect::<Vec<_>>().join("\n")
            }
            found => found.unwrap_or_else(|| text.to_owned()),
        }
    }

    /// A translated text without the unseen marks that give its parts their directions.
    pub fn unmarked(text: &str) -> String {
        text.replace(['\u{200f}', '\u{2068}', '\u{2069}'], "")
    }

    fn find(&self, text: &str, typed: &[&str], depth: usize) -> Option<String> {
        if self.entries.is_empty() || typed.contains(&text) {
            return None;
        } else if let Some([_, translation]) = self.entries.get([text.to_owned()].as_slice()) {
            return Some(translation.pieces.concat());
        }
        let depth = depth.checked_sub(1).filter(|_| text.len() <= LONGEST_SEARCHED)?;
        let inner = |text: &str| self.find(text, typed, depth).unwrap_or_else(|| text.to_owned());
        let fitting = self.entries.values().filter_map(|entry| Some((entry, entry[0].filling(text, typed)?)));
        let likelihood = |(entry, filling): &(&[Phrase; 2], Vec<&str>)| {
            (
                filling.iter().any(|it| typed.contains(it)),
                entry[0].pieces.iter().map(String::len).sum::<usize>(),
            )
        };
        if let Some(([original, translation], filling)) = fitting.max_by_key(likelihood) {
            let fill = |gap: &String| {
                original.gaps.iter().position(|it| it == gap).map(|place| inner(filling[place]))
            };
            // Isolates keep a name, or a sum, in its own direction.
            let isolated =
                |text: String| if self.is_right_to_left { format!("\u{2068}{text}\u{2069}") } else { text };
            let gaps = translation
                .gaps
                .iter()
                .map(|gap| fill(gap).map(isolated).unwrap_or_default())
                .chain([String::new()]);
            return Some(
                translation.pieces.iter().zip(gaps).map(|(piece, gap)| format!("{piece}{gap}")).collect(),
            );
        }
        // A text with no words of its own, such as "{item}: {count}", is in no table, but its lines and their words may be.
        if text.contains('\n') {
            return Some(text.split('\n').map(inner).collect::<Vec<_>>().join("\n")).filter(|it| it != text);
        }
        let words = text.trim_matches(|it: char| !it.is_alphabetic());
        let is_part =
            !words.is_empty() && words.len() < text.len() && !typed.iter().any(|it| it.contains(words));
        Some(text.replacen(words, &is_part.then(|| self.find(words, typed, depth))??, 1))
    }
}
