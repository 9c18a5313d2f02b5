//! The rows of the Files panel, from the files' names.

use std::collections::BTreeSet;

use wirework_project::FileKind;

use crate::widgets::matches;

pub(super) struct Row {
    /// A file's name, or a folder's with a `/` at its end.
    pub path: String,
    pub depth: usize,
}

impl Row {
    pub(super) fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    pub(super) fn label(&self) -> &str {
        self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }

    /// Whether a file is this one or its layout, or is in this folder.
    pub(super) fn covers(&self, file: &str) -> bool {
        file.strip_prefix(&self.path)
            .is_some_and(|rest| self.is_folder() || rest.is_empty() || rest.eq_ignore_ascii_case(".layout"))
    }
}

/// The game's own files, and then each folder with its folders before its files, and the assets last.
/// A search opens every folder.
pub(super) fn rows<'a>(
    names: impl Iterator<Item = &'a str>,
    search: &str,
    closed: &BTreeSet<String>,
) -> Vec<Row> {
    let mut names: Vec<&str> =
        names.filter(|name| FileKind::of(name) != FileKind::Layout && matches(search, name)).collect();
    names.sort_by_cached_key(|name| {
        let rank =
            [FileKind::Settings, FileKind::Controls].iter().position(|&kind| kind == FileKind::of(name));
        let parts = name.split_inclusive('/').map(|part| (!part.ends_with('/'), part.to_lowercase(), part));
        let is_asset = name.to_lowercase().starts_with("assets/");
        (rank.unwrap_or(2), is_asset, parts.collect::<Vec<_>>())
    });
    let (mut rows, mut listed) = (Vec::new(), BTreeSet::new());
    for name in names {
        let ends = name.match_indices('/').map(|(at, _)| at + 1).chain([name.len()]);
        for (depth, path) in ends.map(|end| &name[..end]).enumerate() {
            if listed.insert(path) {
                rows.push(Row { path: path.to_owned(), depth });
            }
            if search.trim().is_empty() && closed.contains(path) {
                break;
            }
        }
    }
    rows
}
