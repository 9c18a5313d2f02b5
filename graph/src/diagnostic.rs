//! What is wrong, where, and what to do about it.

use crate::model::NodeId;

/// A stretch of source text. Nodes that were never text have the default, empty span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset just past the last byte.
    pub end: usize,
    /// The line of `start`, counted from 1.
    pub line: u32,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// Whether a diagnostic keeps a game from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The game does not run until this is fixed.
    Error,
    /// The game runs, but probably not as meant.
    Warning,
}

/// One finding of the parser or the checker.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// Where in the text.
    pub span: Span,
    /// Error or warning.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// The suggested fix.
    pub help: String,
    /// The node at fault; syntax errors have none.
    pub node: Option<NodeId>,
}

impl Diagnostic {
    pub(crate) fn error(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        Diagnostic { span, severity: Severity::Error, message: message.into(), help: help.into(), node: None }
    }
}

/// Whether a word is one of some others, which have spaces between them.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

/// The choice that `name` is probably a slip for.
pub fn nearest<'a>(name: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = folded(name);
    let allowed = (typed.chars().count() / 3).clamp(1, 4);
    let distance = |choice: &str| {
        let choice = folded(choice);
        let edits = strsim::osa_distance(&typed, &choice);
        let part =
            typed.len() >= 3 && choice.len() >= 3 && (choice.contains(&typed) || typed.contains(&choice));
        (edits <= allowed || part).then_some(edits)
    };
    choices.into_iter().filter_map(|choice| Some((distance(choice)?, choice))).min().map(|(_, choice)| choice)
}

/// In lower case, and cut short where it is too long to be a slip and would be slow to compare.
fn folded(name: &str) -> String {
    name.chars().take(200).flat_map(char::to_lowercase).collect()
}

/// The help for a name that is not one of `choices`: the likeliest, or else a list of them.
pub fn suggest<S: AsRef<str>>(name: &str, choices: impl IntoIterator<Item = S>) -> String {
    /// More choices than this are no help as a list.
    const LISTED: usize = 12;

    let choices: Vec<S> = choices.into_iter().collect();
    let mut choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
    choices.dedup();
    match nearest(name, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None if choices.is_empty() => "there are none to choose from".to_owned(),
        None if choices.len() <= LISTED => format!("the choices are `{}`", choices.join("`, `")),
        None => {
            choices.sort_by_cached_key(|choice| strsim::osa_distance(&folded(name), &folded(choice)));
            format!("the nearest of {} choices are `{}`", choices.len(), choices[..3].join("`, `"))
        }
    }
}
