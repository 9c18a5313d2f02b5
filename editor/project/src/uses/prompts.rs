//! Actions within what a player reads, where `[jump]` shows as a button.

use std::ops::Range;

use super::Search;
use crate::edit::Symbol;

impl Search<'_> {
    /// Where a text names the action that is sought, without the brackets.
    pub(super) fn prompts_in(&self, text: &str) -> Vec<Range<usize>> {
        let Symbol::Action(action) = &self.symbol else { return Vec::new() };
        text.match_indices(&format!("[{action}]")).map(|(at, found)| at + 1..at + found.len() - 1).collect()
    }

    /// The same in the texts of a graph or an expression, where brackets anywhere else are a list's.
    pub(super) fn prompts_in_code(&self, code: &str) -> Vec<Range<usize>> {
        let mut found = self.prompts_in(code);
        found.retain(|span| ends_within_words(&code[..span.start]));
        found
    }
}

/// Whether the start of some code ends inside a text, and not in one of its gaps. A text never outlasts its line.
fn ends_within_words(code: &str) -> bool {
    let (mut open, mut letters) = (Vec::new(), code.rsplit('\n').next().unwrap_or_default().chars());
    while let Some(letter) = letters.next() {
        match (open.last(), letter) {
            (Some('"'), '\\') => _ = letters.next(),
            (Some('"'), '"') | (Some('{'), '}') => _ = open.pop(),
            (Some(_), '{') | (_, '"') => open.push(letter),
            (None, '#') => return false,
            _ => {}
        }
    }
    open.last() == Some(&'"')
}
