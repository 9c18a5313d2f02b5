//! Changes that other programs make to the game's files.

use std::collections::BTreeMap;
use std::io;

use similar::{ChangeTag, TextDiff, TextMerge};

use super::folder::Found;
use super::listed;
use crate::edit::Place;
use crate::history::Content;
use crate::project::{Closed, Project};

/// A file that has changed both in the editor and on disk. A version that is `None` has no such file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict<'a> {
    /// Its name in the game.
    pub file: &'a str,
    /// What both started from.
    pub base: Option<&'a str>,
    /// What the editor has.
    pub mine: Option<&'a str>,
    /// What the disk has.
    pub theirs: Option<&'a str>,
}

/// What the user makes of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settlement {
    /// The next save overwrites what is on disk.
    KeepMine,
    /// The editor takes what is on disk, as a step that can be undone.
    TakeTheirs,
    /// The editor takes [`Conflict::merged`]. Where there is no such text, the conflict stays.
    Merge,
}

impl Conflict<'_> {
    /// The file with both sets of changes, if they are to different lines.
    pub fn merged(&self) -> Option<String> {
        let merge = TextMerge::from_lines(self.base?, self.mine?, self.theirs?);
        (!merge.is_conflicted()).then(|| merge.to_string())
    }

    /// The lines that [`Conflict::mine`] or [`Conflict::theirs`] removes and adds, each after `- ` or `+ `.
    pub fn changed_lines(&self, version: Option<&str>) -> Vec<String> {
        let diff = TextDiff::from_lines(self.base.unwrap_or_default(), version.unwrap_or_default());
        let changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
        changes.map(|change| format!("{} {}", change.tag(), change.value().trim())).collect()
    }
}

impl Project {
    /// The files that have changed both here and on disk. Nothing is saved until each is settled.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict<'_>> {
        self.dirty_names().filter_map(|name| {
            let file = self.files.get(name).filter(|file| file.closed.is_none())?;
            let (mine, theirs) = (file.text.as_deref(), file.saved.as_deref());
            Some(Conflict { file: name, base: file.conflict.as_ref()?.as_deref(), mine, theirs })
        })
    }

    /// Ends a file's conflict. It writes nothing.
    pub fn settle(&mut self, name: &str, how: Settlement) {
        let Some(conflict) = self.conflicts().find(|conflict| conflict.file == name) else { return };
        let (label, text) = match how {
            Settlement::KeepMine => return self.alter(name, |file| file.conflict = None),
            Settlement::TakeTheirs => (format!("Reload {name}"), conflict.theirs.map(Into::into)),
            Settlement::Merge => match conflict.merged() {
                Some(merged) => (format!("Merge {name}"), Some(merged.into())),
                None => return,
            },
        };
        self.alter(name, |file| file.conflict = None);
        self.record(label, Place::File(name.to_owned()), [(name.to_owned(), text)].into(), false);
    }

    /// Takes in what has been done to the folder now, without waiting for [`Project::tend`].
    pub fn look_at_folder(&mut self) {
        // A folder that cannot be read has had its notice.
        _ = self.look_outside();
        self.take_imports();
    }

    /// Gives whether anything had changed.
    pub(super) fn look_outside(&mut self) -> io::Result<bool> {
        let Some(disk) = &mut self.disk else { return Ok(false) };
        disk.models.look();
        let changes = disk.folder.changes();
        let told = std::mem::replace(&mut disk.listing_fails, changes.is_err());
        if let (Err(error), false) = (&changes, told) {
            self.notices.push(format!("The game's folder cannot be read: {error}."));
        }
        let changes = changes?;
        let changed = !changes.is_empty();
        let reloaded = self.take_in(changes);
        if !reloaded.is_empty() {
            self.notices.push(format!("Reloaded {}, changed outside the editor.", listed(&reloaded)));
        }
        Ok(changed)
    }

    /// Reloads the files that have no unsaved work, as one step, and gives their names.
    pub(super) fn take_in(&mut self, changes: Vec<(String, Found)>) -> Vec<String> {
        let mut reloaded: BTreeMap<String, Content> = BTreeMap::new();
        for (name, found) in changes {
            let theirs: Content = match found {
                Found::Text(text) => Some(text.into()),
                Found::Gone => None,
                Found::NotText => {
                    self.alter(&name, |file| file.closed = Some(Closed::NotText));
                    continue;
                }
                Found::Unreadable(error) => {
                    self.notices.push(format!("{name} cannot be read: {error}. It is left as it is."));
                    self.alter(&name, |file| file.closed = Some(Closed::Unreadable(error.into())));
                    continue;
                }
            };
            self.alter(&name, |file| {
                file.closed = None;
                let before = std::mem::replace(&mut file.saved, theirs.clone());
                if file.text != before {
                    file.conflict = file.conflict.take().or(Some(before)).filter(|base| *base != theirs);
                } else if theirs != before {
                    reloaded.insert(name.clone(), theirs);
                }
            });
        }
        let names: Vec<String> = reloaded.keys().cloned().collect();
        if let Some(first) = names.first() {
            self.record(format!("Reload {}", listed(&names)), Place::File(first.clone()), reloaded, false);
        }
        names
    }
}
