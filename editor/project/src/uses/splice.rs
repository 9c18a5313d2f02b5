//! Writes a new name over the old, each time in the form that its place needs.

use std::collections::BTreeMap;
use std::ops::Range;

use toml_edit::{Key, Value};
use wirework_graph::Interface;
use wirework_graph::model::Graph;

use super::Spelling;

/// `text` with `name` at each of these places, which are in order.
pub(super) fn splice(text: &str, places: Vec<(&Range<usize>, &Spelling)>, name: &str) -> String {
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (span, spelling) in places {
        spliced += &text[std::mem::replace(&mut done, span.end)..span.start];
        spliced += &match spelling {
            Spelling::Bare => name.to_owned(),
            Spelling::WireText => wire_text(name),
            Spelling::GraphName(inner) => splice("", vec![(&(0..0), inner)], &Interface::name_of(name)),
            Spelling::MadeBy(make) => make(name).to_string(),
            Spelling::Key => Key::new(name).to_string(),
            Spelling::Within(value, parts) => {
                let changed =
                    splice(value, parts.iter().map(|(span, spelling)| (span, spelling)).collect(), name);
                toml_string(&text[span.clone()], value, &changed)
            }
        };
    }
    spliced + &text[done..]
}

fn wire_text(name: &str) -> String {
    let escaped = name.chars().flat_map(|c| "\"\\{}".contains(c).then_some('\\').into_iter().chain([c]));
    format!("\"{}\"", escaped.collect::<String>())
}

/// A string keeps its kind of quotes, if those can hold its new value.
fn toml_string(written: &str, old: &str, new: &str) -> String {
    let holds = |text: &String| text.parse::<Value>().is_ok_and(|value| value.as_str() == Some(new));
    let plain = written.rsplit_once(old).map(|(open, close)| [open, new, close].concat());
    let escaped =
        written.starts_with('"').then(|| format!("\"{}\"", new.replace('\\', "\\\\").replace('"', "\\\"")));
    plain.into_iter().chain(escaped).find(holds).unwrap_or_else(|| Value::from(new).to_string())
}

/// A layout file for a graph whose nodes are as they were, but may have new keys. A line's key is its first text
/// in double quotes; a frame has a title there, and then the key of its state.
pub(super) fn rekey(layout: &str, before: &Graph, after: &Graph) -> String {
    let mut new = after.keys();
    let keys: BTreeMap<String, String> =
        before.keys().into_iter().filter_map(|(id, key)| Some((key, new.remove(&id)?))).collect();
    let line = |line: &str| match line.splitn(3, '"').collect::<Vec<_>>()[..] {
        [head, key, rest] if let Some(key) = keys.get(key).filter(|_| !head.starts_with("frame")) => {
            format!("{head}\"{key}\"{rest}")
        }
        _ if let Some((frame, rest)) = line.rsplit_once("\" ").filter(|_| line.starts_with("frame"))
            && let Some(key) = keys.get(rest.trim_end()) =>
        {
            format!("{frame}\" {key}{}", &rest[rest.trim_end().len()..])
        }
        _ => line.to_owned(),
    };
    layout.split_inclusive('\n').map(line).collect()
}
