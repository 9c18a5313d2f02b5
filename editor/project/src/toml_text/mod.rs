//! Edits TOML by the path of a value, and leaves every other byte as it is, whatever style the file is in.
//!
//! It splices text, and parses a value only when a path leads into it, so an edit of a large level costs little
//! more than lexing it. Values are passed as TOML text. An item of a list has its index as its key. The text must
//! be valid TOML to begin with.

mod cursor;
mod inline;
mod lines;
mod moving;
mod removing;
mod values;

use std::borrow::Cow;
use std::fmt;

use toml_writer::{ToTomlKey, TomlKeyBuilder};

pub(crate) use self::cursor::strings;
use self::lines::{Kind, Line, Lines};
pub use self::values::angles_of;
pub(crate) use self::values::{quoted, same, tidied, written, written_field, written_formula};

/// Says of a key that a new one belongs before it.
pub(crate) type Later<'a> = &'a dyn Fn(&str) -> bool;

pub(crate) struct TomlText<'a>(Lines<'a>);

/// `path` and then `keys`.
pub(crate) fn join<'a>(path: &[&'a str], keys: &[&'a str]) -> Vec<&'a str> {
    [path, keys].concat()
}

fn key(name: &str) -> String {
    let builder = TomlKeyBuilder::new(name);
    builder.as_unquoted().unwrap_or_else(|| builder.as_basic()).to_toml_key()
}

fn dotted(keys: &[impl AsRef<str>]) -> String {
    keys.iter().map(|name| key(name.as_ref())).collect::<Vec<_>>().join(".")
}

fn table_of(pairs: &[String]) -> String {
    if pairs.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", pairs.join(", ")) }
}

/// `value` inside an inline table for each key.
fn nested(keys: &[&str], value: &str) -> String {
    keys.iter().rfold(value.to_owned(), |value, name| format!("{{ {} = {value} }}", key(name)))
}

/// How many keys two paths start with alike.
fn common(keys: &[Cow<'_, str>], path: &[&str]) -> usize {
    keys.iter().zip(path).take_while(|(a, b)| a == b).count()
}

fn owned<'a>(path: &[&str]) -> Vec<Cow<'a, str>> {
    path.iter().map(|&name| name.to_owned().into()).collect()
}

impl<'a> TomlText<'a> {
    pub(crate) fn new(text: &'a str) -> TomlText<'a> {
        TomlText(Lines::read(text))
    }

    /// The value at a path, as it would be written on one side of an `=`.
    pub(crate) fn get(&self, path: &[&str]) -> Option<String> {
        if let Some(line) = self.0.holder(path).map(|index| &self.0.all[index]) {
            return inline::get(&line.value, &path[line.path.len()..]);
        }
        let first = &self.0.all[*self.0.under(path).first()?];
        let keys = self.keys(path);
        let values = keys.iter().filter_map(|name| Some((name, self.get(&join(path, &[name]))?)));
        Some(if first.kind == Kind::Listed && first.depth == path.len() + 1 {
            format!("[{}]", values.map(|(_, value)| value).collect::<Vec<_>>().join(", "))
        } else {
            table_of(&values.map(|(name, value)| format!("{} = {value}", key(name))).collect::<Vec<_>>())
        })
    }

    pub(crate) fn has(&self, path: &[&str]) -> bool {
        if self.0.holder(path).is_some() { self.get(path).is_some() } else { !self.0.under(path).is_empty() }
    }

    /// Whether a path leads to a value after an `=`, and not to a table that headers or dotted keys make.
    pub(crate) fn is_inline(&self, path: &[&str]) -> bool {
        self.0.holder(path).is_some()
    }

    /// The text at a path, or each text of a list there.
    pub(crate) fn texts(&self, path: &[&str]) -> Vec<String> {
        strings(&self.get(path).unwrap_or_default()).map(|(_, text)| text).collect()
    }

    /// The keys of a table, or the indices of a list.
    pub(crate) fn keys(&self, path: &[&str]) -> Vec<String> {
        let mut keys = match self.0.holder(path) {
            Some(_) => inline::keys(&self.get(path).unwrap_or_default()),
            None => (self.0.under(path).into_iter())
                .filter_map(|index| Some(self.0.all[index].path.get(path.len())?.to_string()))
                .collect(),
        };
        let mut seen = std::collections::HashSet::new();
        keys.retain(|name| seen.insert(name.clone()));
        keys
    }

    pub(crate) fn set(&mut self, path: &[&str], value: &str) {
        self.set_before(path, value, &|_| false);
    }

    /// Sets a value. If its key is new, it goes before the first of its neighbours that is `later`.
    pub(crate) fn set_before(&mut self, path: &[&str], value: &str, later: Later<'_>) {
        if let Some(line) = self.0.holder(path).map(|index| &mut self.0.all[index]) {
            line.value = inline::set(&line.value, &path[line.path.len()..], value, later).into();
            return;
        }
        self.0.under(path).into_iter().for_each(|index| self.erase(index, true));
        let (shared, lines) = (0..path.len())
            .rev()
            .map(|shared| (shared, self.0.under(&path[..shared])))
            .find(|(_, lines)| !lines.is_empty())
            .expect("the top of the file is under the empty path");
        let all = &self.0.all;
        let beside: Vec<usize> = lines.iter().copied().filter(|&index| all[index].depth <= shared).collect();
        let before = beside
            .iter()
            .map(|&index| &all[index])
            .find(|line| line.kind == Kind::Pair && shared + 1 == path.len() && later(&line.path[shared]));
        let (after, neighbour) = match (before, beside.last()) {
            (Some(line), _) => (line.previous, all[line.previous].next),
            (None, Some(&last)) => {
                let rest = self.0.section(last).filter(|&index| all[index].is_under(&path[..shared]));
                let last = rest.last().unwrap_or(last);
                (last, last)
            }
            (None, None) => {
                let header = self.add_header(all[lines[0]].previous, Kind::Header, &path[..shared]);
                (header, header)
            }
        };
        let (depth, indent) = (self.0.all[neighbour].depth, self.0.all[neighbour].indent());
        let line = Line {
            kind: Kind::Pair,
            path: owned(&path[..=shared]),
            depth,
            head: format!("{indent}{} = ", dotted(&path[depth..=shared])).into(),
            value: nested(&path[shared + 1..], value).into(),
            tail: "\n".into(),
            ..Line::default()
        };
        let added = self.0.insert(after, line);
        if after == 0 {
            self.keep_opening_comment_first(added);
        }
    }

    fn keep_opening_comment_first(&mut self, first: usize) {
        let all = &mut self.0.all;
        let next = all[first].next;
        let (opening, own) = all[next].split_above();
        let gap = if matches!(all[next].kind, Kind::Header | Kind::Listed) { "\n" } else { "" };
        (all[first].above, all[next].above) = (opening.to_owned().into(), format!("{gap}{own}").into());
    }

    /// Adds a header where it comes between no other header and its pairs.
    fn add_header(&mut self, after: usize, kind: Kind, path: &[&str]) -> usize {
        let after = self.0.section(after).last().unwrap_or(after);
        let head = match kind {
            Kind::Listed => format!("[[{}]]", dotted(&path[..path.len() - 1])),
            _ => format!("[{}]", dotted(path)),
        };
        let last = &self.0.all[after];
        let is_first = self.0.backwards().all(|index| {
            let line = &self.0.all[index];
            line.head.is_empty() && line.above.is_empty()
        });
        let has_gap =
            is_first || (last.head.is_empty() && (last.above == "\n" || last.above.ends_with("\n\n")));
        let line = Line {
            kind,
            path: owned(path),
            depth: path.len(),
            above: if has_gap || after == 0 { "" } else { "\n" }.into(),
            head: head.into(),
            tail: "\n".into(),
            ..Line::default()
        };
        self.0.insert(after, line)
    }

    /// Makes a table unless it is there, with a header of its own where TOML allows one.
    pub(crate) fn open(&mut self, path: &[&str]) {
        if self.has(path) {
            return;
        } else if self.0.holder(path).is_some() {
            return self.set(path, "{}");
        }
        let last_under = |shared: usize| match shared {
            2.. => self.0.under(&path[..shared]).pop(),
            _ => self.0.backwards().find(|&index| self.0.all[index].is_under(&path[..shared])),
        };
        let after = (0..path.len()).rev().find_map(last_under).unwrap_or(0);
        self.add_header(after, Kind::Header, path);
    }

    /// Makes the one value at a path a list of itself, as the files allow in place of a list.
    pub(crate) fn listify(&mut self, path: &[&str]) {
        if let Some(one) = self.get(path).filter(|value| !value.starts_with('[')) {
            self.set(path, &format!("[{one}]"));
        }
    }

    /// Adds a text to the list at a path. Under `[[headers]]` it becomes a table's `key`.
    pub(crate) fn push(&mut self, path: &[&str], text: &str, key: &str, later: Later<'_>) {
        self.listify(path);
        let mut under = self.0.under(path).into_iter();
        match under.rfind(|&index| self.0.all[index].kind == Kind::Listed) {
            Some(last) => {
                let index = self.0.all.len().to_string();
                self.add_header(last, Kind::Listed, &join(path, &[&index]));
                self.set(&join(path, &[&index, key]), &quoted(text));
            }
            None => {
                let list = inline::push(self.get(path).as_deref().unwrap_or("[]"), &quoted(text));
                self.set_before(path, &list, later);
            }
        }
    }

    /// Adds a table to the list at a path, on a line or under a header of its own, and gives its index.
    pub(crate) fn push_table(&mut self, path: &[&str], table: &str) -> String {
        let Some(last) =
            self.0.under(path).into_iter().rfind(|&index| self.0.all[index].kind == Kind::Listed)
        else {
            let (index, list) = (self.keys(path).len(), self.get(path).unwrap_or_default());
            let is_bare = list.trim_matches(|c: char| c.is_whitespace() || "[]".contains(c)).is_empty();
            self.set(path, &if is_bare { format!("[\n  {table},\n]") } else { inline::push(&list, table) });
            return index.to_string();
        };
        let index = self.0.all.len().to_string();
        self.add_header(last, Kind::Listed, &join(path, &[&index]));
        for key in &inline::keys(table) {
            self.set(&join(path, &[&index, key]), &inline::get(table, &[key]).unwrap_or_default());
        }
        index
    }

    /// Gives the last key of a path, which holds no table, another name.
    pub(crate) fn rename(&mut self, path: &[&str], name: &str) {
        let Some(index) = self.0.holder(path) else { return };
        let line = &mut self.0.all[index];
        if line.path.len() < path.len() {
            line.value = inline::rename(&line.value, &path[line.path.len()..], name).into();
        } else {
            line.path[path.len() - 1] = name.to_owned().into();
            line.head = format!("{}{} = ", line.indent(), dotted(&line.path[line.depth..])).into();
            self.0.note_name(index);
        }
    }

    /// Gives the line at `to` the comments of the lines at `path` in another text, and with `deep` those under it.
    pub(crate) fn take_comments(&mut self, to: &[&str], from: &TomlText<'_>, path: &[&str], deep: bool) {
        let target = self.0.under(to).into_iter().find(|&index| self.0.all[index].path.len() == to.len());
        let Some(target) = target.map(|index| &mut self.0.all[index]) else { return };
        for line in from.0.under(path).into_iter().map(|index| &from.0.all[index]) {
            let is_itself = line.path.len() == path.len();
            let above = line.above.lines().filter(|comment| !comment.trim().is_empty());
            match (deep, is_itself) {
                (true, _) => target.above.to_mut().extend(above.flat_map(|comment| [comment, "\n"])),
                (false, true) => target.above.to_mut().push_str(line.split_above().1),
                (false, false) => continue,
            }
            match line.beside() {
                "" => {}
                beside if is_itself => target.tail = format!("{beside}\n").into(),
                beside => target.above.to_mut().extend([beside.trim_start(), "\n"]),
            }
        }
    }
}

impl fmt::Display for TomlText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
