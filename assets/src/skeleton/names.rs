//! What the name of a bone says, whichever tool gave it.

use super::Side;

/// Nodes with these words steer a rig, or lie beside its bones.
const HELPERS: [&str; 13] =
    ["ik", "ctrl", "control", "pole", "target", "twist", "roll", "mch", "tweak", "fk", "end", "nub", "slot"];

/// A name's words and numbers in lower case: `LeftUpLeg_03` is `left`, `up`, `leg` and `03`.
pub fn words(name: &str) -> Vec<String> {
    let (letters, mut words): (Vec<char>, _) = (name.chars().collect(), Vec::<String>::new());
    for (at, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_alphanumeric()) {
        let goes_on = at.checked_sub(1).map(|before| letters[before]).is_some_and(|before| {
            let starts_word =
                !before.is_uppercase() || letters.get(at + 1).is_some_and(|it| it.is_lowercase());
            before.is_alphanumeric()
                && before.is_numeric() == letter.is_numeric()
                && !(letter.is_uppercase() && starts_word)
        });
        match words.last_mut().filter(|_| goes_on) {
            Some(word) => word.extend(letter.to_lowercase()),
            None => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

/// A name without the namespace that a tool put before it.
pub(super) fn bare(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

pub(super) struct Reading {
    pub side: Option<Side>,
    /// Its words but for the side, run together.
    text: String,
    words: Vec<String>,
}

impl Reading {
    /// A helper's name says nothing.
    pub(super) fn of(name: &str) -> Reading {
        let (mut words, mut side) = (words(bare(name)), None);
        if words.iter().any(|word| HELPERS.contains(&word.as_str())) {
            words.clear();
        }
        for word in &mut words {
            for (name, which) in [("left", Side::Left), ("right", Side::Right)] {
                if *word == name[..1] || word.starts_with(name) {
                    side = Some(which);
                    word.drain(..name.len().min(word.len()));
                }
            }
        }
        Reading { side, text: words.concat().replace("armature", ""), words }
    }

    pub(super) fn says(&self, any: &[&str]) -> bool {
        any.iter().any(|part| self.text.contains(part))
    }

    /// Which finger, from the thumb. 3ds Max numbers them.
    pub(super) fn finger(&self) -> Option<u8> {
        let named = [&["thumb"][..], &["index"], &["middle"], &["ring"], &["pinky", "little"]];
        let numbered = || {
            let number = self.words.iter().skip_while(|word| *word != "finger").nth(1)?;
            number.chars().next()?.to_digit(5).map(|digit| digit as usize)
        };
        let place = named.iter().position(|names| self.says(names)).or_else(numbered)?;
        (!self.says(&["metacarpal", "palm"])).then_some(place as u8)
    }
}
