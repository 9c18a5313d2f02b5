//! What a player would be shown as it is written, though its writer meant it to be filled in.

use wirework_graph::{Environment, nearest};

use crate::features::screens::ActionName;

/// Each word of a text that stands alone in square brackets.
pub(super) fn bracketed(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |it: &&str| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_');
    text.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).filter(is_word)
}

/// The cause and the help, if a text has nearly the name of an action in square brackets.
pub(super) fn misspelt_action(text: &str, environment: &Environment) -> Option<(String, String)> {
    let actions = || environment.assets(ActionName::KIND).iter().map(|it| it.as_str());
    bracketed(text).filter(|word| actions().all(|it| it != *word)).find_map(|word| {
        let meant = nearest(word, actions())?;
        Some((
            format!("there is no action `{word}`, so no button is shown here"),
            format!("did you mean `[{meant}]`?"),
        ))
    })
}

/// The same, if a field's plain text has one of the game's values in braces.
pub(super) fn unfilled_gap(text: &str, environment: &Environment) -> Option<(String, String)> {
    let mut gaps = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let gap = gaps.find(|it| it.contains('.') && environment.global(it.trim()).is_some())?;
    Some((
        format!("`{{{gap}}}` is shown as it is written, as this is no formula"),
        format!("make it one: ={text:?}"),
    ))
}
