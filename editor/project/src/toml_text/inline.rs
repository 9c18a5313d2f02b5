//! Edits inside one value: a `{ ... }` or a `[ ... ]`, on one line or several.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::cursor::Cursor;
use super::{Later, common, dotted, key, nested, table_of};

struct Item<'a> {
    /// Its dotted key; in a list, its index.
    keys: Vec<Cow<'a, str>>,
    start: usize,
    last_key: Range<usize>,
    value: Range<usize>,
    /// Just past its comma, if it has one.
    comma: Option<usize>,
}

impl Item<'_> {
    fn holds(&self, path: &[&str]) -> bool {
        common(&self.keys, path) == self.keys.len()
    }

    fn is_under(&self, path: &[&str]) -> bool {
        common(&self.keys, path) == path.len()
    }
}

fn items(text: &str) -> Vec<Item<'_>> {
    let (mut cursor, mut items) = (Cursor::new(text), Vec::new());
    let is_list = cursor.take(TokenKind::LeftSquareBracket);
    if !is_list && !cursor.take(TokenKind::LeftCurlyBracket) {
        return items;
    }
    loop {
        cursor.skip_filler();
        if matches!(
            cursor.kind(),
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket | TokenKind::Eof
        ) {
            return items;
        }
        let (start, mut keys, mut last_key) = (cursor.at(), Vec::new(), 0..0);
        match is_list {
            true => keys.push(items.len().to_string().into()),
            false => last_key = cursor.keys(&mut keys),
        }
        let value = cursor.value();
        cursor.skip_filler();
        let comma = cursor.take(TokenKind::Comma).then(|| cursor.at());
        items.push(Item { keys, start, last_key, value, comma });
    }
}

fn spliced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

/// The spaces before `at`, if nothing else is before it on its line.
fn indent(text: &str, at: usize) -> Option<&str> {
    Some(text[..at].rsplit_once('\n')?.1).filter(|before| before.trim().is_empty())
}

pub(super) fn get(text: &str, path: &[&str]) -> Option<String> {
    if path.is_empty() {
        return Some(text.to_owned());
    }
    let items = items(text);
    if let Some(item) = items.iter().find(|item| item.holds(path)) {
        return get(&text[item.value.clone()], &path[item.keys.len()..]);
    }
    let under = items.iter().filter(|item| item.is_under(path));
    let pairs: Vec<String> = under
        .map(|item| format!("{} = {}", dotted(&item.keys[path.len()..]), &text[item.value.clone()]))
        .collect();
    (!pairs.is_empty()).then(|| table_of(&pairs))
}

/// The first part of each key, or each index. A key with several dotted lines comes several times.
pub(super) fn keys(text: &str) -> Vec<String> {
    items(text).into_iter().filter_map(|item| Some(item.keys.first()?.to_string())).collect()
}

pub(super) fn set(text: &str, path: &[&str], value: &str, later: Later<'_>) -> String {
    if path.is_empty() {
        return value.to_owned();
    }
    let items = items(text);
    if let Some(item) = items.iter().find(|item| item.holds(path)) {
        let inner = set(&text[item.value.clone()], &path[item.keys.len()..], value, later);
        return spliced(text, item.value.clone(), &inner);
    } else if !text.starts_with('{') {
        return nested(path, value);
    } else if let Some(index) = items.iter().position(|item| item.is_under(path)) {
        return set(&without(text, &items, index), path, value, later);
    }
    let shared = items.iter().map(|item| common(&item.keys, path)).max().unwrap_or(0);
    let before = items.iter().position(|item| {
        shared + 1 == path.len() && item.is_under(&path[..shared]) && later(&item.keys[shared])
    });
    with(
        text,
        &items,
        before,
        &format!("{} = {}", dotted(&path[..=shared]), nested(&path[shared + 1..], value)),
    )
}

pub(super) fn push(list: &str, value: &str) -> String {
    with(list, &items(list), None, value)
}

/// Adds an item before another, or at the end, laid out as its neighbour is.
fn with(text: &str, items: &[Item<'_>], before: Option<usize>, new: &str) -> String {
    if let Some(&Item { start, .. }) = before.map(|index| &items[index]) {
        let gap = indent(text, start).map_or(" ".to_owned(), |indent| format!("\n{indent}"));
        return spliced(text, start..start, &format!("{new},{gap}"));
    }
    let close = text.len() - 1;
    let Some(last) = items.last() else {
        return match (text[1..close].trim(), text.starts_with('{')) {
            ("", true) => format!("{{ {new} }}"),
            ("", false) => format!("[{new}]"),
            _ => spliced(text, close..close, &format!("  {new},\n")),
        };
    };
    let end = last.comma.unwrap_or(last.value.end);
    match (indent(text, last.start), text[end..].find('\n').map(|length| end + length)) {
        (Some(indent), Some(line_end)) => {
            let (old_comma, new_comma) = if last.comma.is_some() { ("", ",") } else { (",", "") };
            spliced(
                text,
                end..line_end,
                &format!("{old_comma}{}\n{indent}{new}{new_comma}", &text[end..line_end]),
            )
        }
        _ => spliced(text, last.value.end..last.value.end, &format!(", {new}")),
    }
}

fn without(text: &str, items: &[Item<'_>], index: usize) -> String {
    let item = &items[index];
    let end = item.comma.unwrap_or(item.value.end);
    let (open, close) = (&text[..1], &text[text.len() - 1..]);
    if text[1..item.start].trim().is_empty() && text[end..].trim() == close {
        return format!("{open}{close}");
    }
    let after = text[end..].trim_start_matches([' ', '\t']);
    let next = text.len() - after.len();
    let gone = match (indent(text, item.start), index.checked_sub(1)) {
        (Some(indent), _) if after.starts_with('\n') => item.start - indent.len()..next + 1,
        (None, Some(previous)) if after.starts_with(['\n', '#', ']', '}']) => {
            items[previous].comma.map_or(item.start, |comma| comma - 1)..item.value.end
        }
        _ => item.start..next,
    };
    spliced(text, gone, "")
}

/// Removes what is at `path`. The table that held it stays, even one that only its dotted key had made.
pub(super) fn remove(text: &str, path: &[&str]) -> String {
    let items = items(text);
    if let Some(item) = items.iter().find(|item| item.holds(path) && item.keys.len() < path.len()) {
        return spliced(
            text,
            item.value.clone(),
            &remove(&text[item.value.clone()], &path[item.keys.len()..]),
        );
    }
    let Some(index) = items.iter().position(|item| item.is_under(path)) else { return text.to_owned() };
    let parent = &path[..path.len() - 1];
    match items.iter().filter(|item| item.is_under(parent)).count() {
        1 if !parent.is_empty() => {
            spliced(text, items[index].start..items[index].value.end, &format!("{} = {{}}", dotted(parent)))
        }
        _ if text.starts_with('[') => without(text, &items, index),
        _ => remove(&without(text, &items, index), path),
    }
}

pub(super) fn rename(text: &str, path: &[&str], name: &str) -> String {
    match items(text).into_iter().find(|item| item.holds(path)) {
        Some(item) if item.keys.len() == path.len() => spliced(text, item.last_key, &key(name)),
        Some(item) => {
            spliced(text, item.value.clone(), &rename(&text[item.value], &path[item.keys.len()..], name))
        }
        None => text.to_owned(),
    }
}
