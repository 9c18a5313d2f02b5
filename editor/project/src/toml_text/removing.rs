//! Taking things out of a TOML file.

use super::lines::{Kind, Line};
use super::{TomlText, dotted, inline};

impl TomlText<'_> {
    /// Removes what is at a path, and keeps its comments.
    pub(crate) fn remove(&mut self, path: &[&str]) {
        self.take_out(path, true);
    }

    /// Removes what is at a path, with the comments that are about it.
    pub(crate) fn delete(&mut self, path: &[&str]) {
        self.take_out(path, false);
    }

    pub(crate) fn remove_if_empty(&mut self, path: &[&str]) {
        if self.keys(path).is_empty() && !self.get(path).is_some_and(|value| value.contains('#')) {
            self.remove(path);
        }
    }

    fn take_out(&mut self, path: &[&str], keep_comments: bool) {
        if let Some(line) = self.0.holder(path).map(|index| &mut self.0.all[index])
            && line.path.len() < path.len()
        {
            line.value = inline::remove(&line.value, &path[line.path.len()..]).into();
            return;
        }
        let (mut lines, parent) = (self.0.under(path), &path[..path.len() - 1]);
        // A table that only these lines had made would go with them, and being there is what an empty one means.
        if parent.len() > 1 && !lines.is_empty() && self.0.under(parent).len() == lines.len() {
            let line = &mut self.0.all[lines.remove(0)];
            let indent = line.indent();
            line.head = match line.kind {
                Kind::Pair => format!("{indent}{} = ", dotted(&parent[line.depth..])).into(),
                _ => format!("{indent}[{}]", dotted(parent)).into(),
            };
            match line.kind {
                Kind::Pair => line.value = "{}".into(),
                _ => (line.kind, line.depth) = (Kind::Header, parent.len()),
            }
            line.path.truncate(parent.len());
        }
        lines.into_iter().for_each(|index| self.erase(index, keep_comments));
    }

    pub(super) fn erase(&mut self, index: usize, keep_comments: bool) {
        let line = &mut self.0.all[index];
        let (apart, own) = line.split_above();
        let mut kept = apart.to_owned();
        // A comment that opens the file may be about all of it.
        if keep_comments || line.previous == 0 {
            kept.push_str(own);
        }
        if keep_comments && !line.beside().is_empty() {
            kept.extend([line.indent(), line.beside().trim_start(), "\n"]);
        }
        let kept = if kept.trim().is_empty() { String::new() } else { format!("{}\n", kept.trim_end()) };
        *line = Line { above: kept.into(), previous: line.previous, next: line.next, ..Line::default() };
    }
}
