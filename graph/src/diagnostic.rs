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

/// The help for a name that is not one of `choices`: the likeliest, or else a list of them.
pub fn suggest<S: AsRef<str>>(name: &str, choices: impl IntoIterator<Item = S>) -> String {
    /// More choices than this are no help as a list.
    const LISTED: usize = 12;
    /// Past this length a name is no typo, and comparing it would be slow.
    const LONGEST: usize = 200;

    let choices: Vec<S> = choices.into_iter().collect();
    let mut choices: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
    choices.dedup();
    let typed: String = name.to_lowercase().chars().take(LONGEST).collect();
    let distance = |choice: &str| {
        let choice = choice.to_lowercase();
        let edits = strsim::osa_distance(&typed, &choice);
        let allowed = (typed.chars().count() / 3).clamp(1, 4);
        let part =
            typed.len() >= 3 && choice.len() >= 3 && (choice.contains(&typed) || typed.contains(&choice));
        (edits <= allowed || part).then_some(edits)
    };
    let nearest = choices.iter().filter_map(|&choice| Some((distance(choice)?, choice))).min();
    match nearest {
        Some((_, choice)) => format!("did you mean `{choice}`?"),
        None if choices.is_empty() => "there are none to choose from".to_owned(),
        None if choices.len() <= LISTED => format!("the choices are `{}`", choices.join("`, `")),
        None => {
            choices.sort_by_cached_key(|choice| strsim::osa_distance(&typed, choice));
            format!("the nearest of {} choices are `{}`", choices.len(), choices[..3].join("`, `"))
        }
    }
}
