//! How well typed words match a name, forgiving slips.

/// The words of a name or a sentence, in lower case.
pub(crate) fn words(text: &str) -> Vec<String> {
    let parts =
        text.split(|c: char| c.is_whitespace() || "_.,:;`\"()/".contains(c)).filter(|word| !word.is_empty());
    parts.map(str::to_lowercase).collect()
}

/// Whether some letters only inflect a word, perhaps after doubling its last.
fn is_ending(letters: &str) -> bool {
    ["s", "d", "r", "ed", "er", "ing"]
        .iter()
        .any(|ending| letters.strip_suffix(ending).is_some_and(|rest| rest.len() <= 1))
}

/// From 0 to 100: how well one typed word, in lower case, matches the best of some others.
pub(crate) fn score(typed: &str, words: &[String]) -> u32 {
    let length = typed.chars().count();
    let of_word = |word: &String| {
        let allowed = 1 + usize::from(length >= 8);
        // Each letter that the word lacks is a slip, and those are quick to count.
        let may_be_near = || typed.chars().filter(|&it| !word.contains(it)).nth(allowed).is_none();
        let slips = || {
            let start: String = word.chars().take(length).collect();
            strsim::osa_distance(typed, word)
                .min(strsim::osa_distance(typed, &start) + usize::from(length < 5))
        };
        match word.find(typed) {
            Some(0) if word.len() == typed.len() => 100,
            Some(0) => 85,
            // `touching` finds `touch`.
            _ if word.len() >= 4 && typed.strip_prefix(word.as_str()).is_some_and(is_ending) => 70,
            Some(_) if length >= 3 => 55,
            _ if length >= 4 && may_be_near() && slips() <= allowed => 50,
            _ => 0,
        }
    };
    // `plsnd` finds `play sound`.
    let skipping = || {
        let mut letters = words.iter().flat_map(|word| word.chars()).peekable();
        length >= 3
            && letters.peek().copied() == typed.chars().next()
            && words.len() <= 4
            && typed.chars().all(|c| letters.any(|letter| letter == c))
    };
    words
        .iter()
        .map(of_word)
        .max()
        .filter(|&best| best > 0)
        .unwrap_or_else(|| if skipping() { 25 } else { 0 })
}
