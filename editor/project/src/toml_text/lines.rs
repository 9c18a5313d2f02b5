//! A TOML file as a list of headers and `key = value` lines, each with the text around it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use toml_parser::lexer::TokenKind;

use super::common;
use super::cursor::Cursor;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// `[table]`. The first line of all is one with no text, for the file's own keys.
    Header,
    /// `[[list]]`, whose path ends in its index.
    Listed,
    Pair,
    /// Nothing but comments: the end of the file, or what is left of a line.
    #[default]
    Remark,
}

#[derive(Default)]
pub(super) struct Line<'a> {
    pub kind: Kind,
    /// Its keys from the top of the file.
    pub path: Vec<Cow<'a, str>>,
    /// How many of them its header gives.
    pub depth: usize,
    /// The blank lines and comments above it.
    pub above: Cow<'a, str>,
    /// From the start of the line to the value, or to the end of a header.
    pub head: Cow<'a, str>,
    pub value: Cow<'a, str>,
    /// The rest of the line, with its comment and its end.
    pub tail: Cow<'a, str>,
    pub previous: usize,
    pub next: usize,
}

impl Line<'_> {
    pub(super) fn is_under(&self, path: &[&str]) -> bool {
        self.kind != Kind::Remark && common(&self.path, path) == path.len()
    }

    pub(super) fn indent(&self) -> &str {
        &self.head[..self.head.len() - self.head.trim_start().len()]
    }

    /// The comment at its end, with the spaces before it.
    pub(super) fn beside(&self) -> &str {
        self.tail.trim_end()
    }

    /// What is above it: up to the last blank line, and the comments from there on, which are about it.
    pub(super) fn split_above(&self) -> (&str, &str) {
        let lines = self.above.split_inclusive('\n').rev();
        let own: usize = lines.take_while(|line| !line.trim().is_empty()).map(str::len).sum();
        self.above.split_at(self.above.len() - own)
    }
}

/// The lines in a ring that starts at index 0, so that adding one moves no other.
pub(super) struct Lines<'a> {
    pub all: Vec<Line<'a>>,
    /// By the second of its keys, which in a level is the entity's name.
    by_name: HashMap<Cow<'a, str>, Vec<usize>>,
    /// Those with one key, or none.
    short: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub(super) fn read(text: &'a str) -> Lines<'a> {
        let top = Line { kind: Kind::Header, ..Line::default() };
        let mut lines = Lines { all: vec![top], by_name: HashMap::new(), short: vec![0] };
        let (mut cursor, mut header) = (Cursor::new(text), 0);
        let mut listed: HashMap<Vec<Cow<'a, str>>, usize> = HashMap::new();
        loop {
            let (last, from) = (lines.all.len() - 1, cursor.at());
            cursor.skip_filler();
            if cursor.kind() == TokenKind::Eof {
                lines.insert(last, Line { above: text[from..].into(), ..Line::default() });
                return lines;
            }
            let start = text[from..cursor.at()].rfind('\n').map_or(from, |end| from + end + 1);
            let mut path = Vec::with_capacity(4);
            let (kind, value) = if cursor.take(TokenKind::LeftSquareBracket) {
                let is_listed = cursor.take(TokenKind::LeftSquareBracket);
                cursor.keys(&mut path);
                if is_listed {
                    cursor.take(TokenKind::RightSquareBracket);
                    let index = *listed.entry(path.clone()).and_modify(|index| *index += 1).or_default();
                    path.push(index.to_string().into());
                }
                header = lines.all.len();
                let end = text[..cursor.at()].trim_end().len();
                (if is_listed { Kind::Listed } else { Kind::Header }, end..end)
            } else {
                path.extend_from_slice(&lines.all[header].path);
                cursor.keys(&mut path);
                (Kind::Pair, cursor.value())
            };
            cursor.skip_line();
            let line = Line {
                kind,
                depth: lines.all.get(header).map_or(path.len(), |header| header.path.len()),
                path,
                above: text[from..start].into(),
                head: text[start..value.start].into(),
                tail: text[value.end..cursor.at()].into(),
                value: text[value].into(),
                ..Line::default()
            };
            lines.insert(last, line);
        }
    }

    pub(super) fn insert(&mut self, after: usize, line: Line<'a>) -> usize {
        let (index, next) = (self.all.len(), self.all[after].next);
        self.all.push(Line { previous: after, next, ..line });
        self.note_name(index);
        self.all[after].next = index;
        self.all[next].previous = index;
        index
    }

    /// Has a line found by the path that it now has.
    pub(super) fn note_name(&mut self, index: usize) {
        let known = match self.all[index].path.get(1) {
            Some(name) => self.by_name.entry(name.clone()).or_default(),
            None => &mut self.short,
        };
        if let Err(place) = known.binary_search(&index) {
            known.insert(place, index);
        }
    }

    /// Takes a line from where it is, and puts it just before another.
    pub(super) fn relink(&mut self, index: usize, next: usize) {
        let (before, after) = (self.all[index].previous, self.all[index].next);
        (self.all[before].next, self.all[after].previous) = (after, before);
        let previous = std::mem::replace(&mut self.all[next].previous, index);
        self.all[previous].next = index;
        (self.all[index].previous, self.all[index].next) = (previous, next);
    }

    /// The lines at or under a path, oldest first.
    pub(super) fn under(&self, path: &[&str]) -> Vec<usize> {
        let is_under = |index: &usize| self.all[*index].is_under(path);
        match path.get(1) {
            Some(&name) => self.named(name).filter(is_under).collect(),
            None => (0..self.all.len()).filter(is_under).collect(),
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    /// The pair whose value is, or has inside it, what a path names.
    pub(super) fn holder(&self, path: &[&str]) -> Option<usize> {
        let named = path.get(1).into_iter().flat_map(|name| self.named(name));
        self.short.iter().copied().chain(named).find(|&index| {
            let line = &self.all[index];
            line.kind == Kind::Pair && common(&line.path, path) == line.path.len()
        })
    }

    /// The lines that follow one, in order.
    pub(super) fn after(&self, index: usize) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.all[index].next).filter(|&next| next != 0);
        std::iter::successors(next(&index), next)
    }

    /// The lines that follow one, up to the next header.
    pub(super) fn section(&self, index: usize) -> impl Iterator<Item = usize> {
        self.after(index).take_while(|&index| matches!(self.all[index].kind, Kind::Pair | Kind::Remark))
    }

    /// Every line but the first, from the last.
    pub(super) fn backwards(&self) -> impl Iterator<Item = usize> {
        let previous = |&index: &usize| Some(self.all[index].previous).filter(|&previous| previous != 0);
        std::iter::successors(previous(&0), previous)
    }
}

impl fmt::Display for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut starts_blank) = (String::new(), true);
        for index in self.after(0) {
            let line = &self.all[index];
            let mut above = &*line.above;
            if above.is_empty() && line.head.is_empty() {
                starts_blank = false;
                continue;
            } else if text.is_empty() && !starts_blank {
                // The blank lines that set this apart from what was removed.
                above = above.trim_start_matches('\n');
            } else if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            text.extend([above, &line.head, &line.value, &line.tail]);
        }
        f.write_str(&text)
    }
}
