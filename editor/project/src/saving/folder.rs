//! The game's folder: what has changed in it, and writing to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use wirework_assets::{Source, decode_text, read_text_bytes, remove_unfinished_writes, write_file};
use xxhash_rust::xxh3::xxh3_64;

use super::encoding::encode_like;
use crate::kind::{FOLDERS, is_text};

pub(crate) struct Folder {
    root: PathBuf,
    /// The files that were there when it was last looked at.
    seen: BTreeMap<String, Seen>,
    /// Each file as another program last wrote it. It outlives the file, so that undoing anything gives the
    /// same bytes again.
    originals: BTreeMap<String, Original>,
    /// The folders that saving has made, which go again once they are empty.
    made: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Seen {
    /// The time and size at which it was read. Without them, it is read again.
    stamp: Option<(SystemTime, u64)>,
    /// The hash of its bytes, or why there are none.
    content: Option<Result<u64, io::ErrorKind>>,
}

struct Original {
    /// It may spell accents in another way than the file's name does.
    path: PathBuf,
    bytes: Arc<[u8]>,
}

/// What a name was found to stand for.
pub(super) enum Found {
    Text(String),
    NotText,
    Unreadable(io::Error),
    Gone,
}

impl Folder {
    pub(super) fn at(root: &Path) -> io::Result<Folder> {
        let root = std::path::absolute(root)?;
        Ok(Folder { root, seen: BTreeMap::new(), originals: BTreeMap::new(), made: BTreeSet::new() })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The files that have come, gone or changed since the last call, other than by [`Folder::store`].
    pub(super) fn changes(&mut self) -> io::Result<Vec<(String, Found)>> {
        let listing = Source::folder(&self.root, &FOLDERS)?;
        let mut before = std::mem::take(&mut self.seen);
        let mut changes = Vec::new();
        for name in listing.names() {
            let known = before.remove(name);
            let is_new = known.is_none();
            let mut seen = known.unwrap_or_default();
            let found = match is_text(name) {
                true => self.read(name, listing.path(name), &mut seen),
                false => is_new.then_some(Found::NotText),
            };
            changes.extend(found.map(|found| (name.to_owned(), found)));
            self.seen.insert(name.to_owned(), seen);
        }
        changes.extend(before.into_keys().map(|name| (name, Found::Gone)));
        Ok(changes)
    }

    fn read(&mut self, name: &str, path: PathBuf, seen: &mut Seen) -> Option<Found> {
        // Taken before the file is read, so that a write in between is noticed next time.
        let stamp = path.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok();
        if stamp.is_some() && stamp == seen.stamp {
            return None;
        }
        let bytes = read_text_bytes(&path);
        let content = Some(bytes.as_deref().map(xxh3_64).map_err(io::Error::kind));
        // Being allowed to read a file changes neither its time nor its size.
        seen.stamp = stamp.filter(|_| content != Some(Err(io::ErrorKind::PermissionDenied)));
        if std::mem::replace(&mut seen.content, content) == content {
            return None;
        }
        Some(match bytes.and_then(|bytes| Ok((decode_text(&bytes)?, bytes))) {
            Ok((text, bytes)) => {
                self.originals.insert(name.to_owned(), Original { path, bytes: bytes.into() });
                Found::Text(text)
            }
            Err(error) => Found::Unreadable(error),
        })
    }

    /// Has a file read again even if its time and size are as they were.
    pub(super) fn distrust(&mut self, name: &str) {
        if let Some(seen) = self.seen.get_mut(name) {
            seen.stamp = None;
        }
    }

    /// Has a new file written in the manner of the one that it replaces.
    pub(crate) fn inherit(&mut self, old: &str, new: &str) {
        if let Some(bytes) = self.originals.get(old).map(|original| original.bytes.clone()) {
            self.originals.entry(new.to_owned()).or_insert(Original { path: self.root.join(new), bytes });
        }
    }

    /// Writes a file, or deletes it.
    pub(super) fn store(&mut self, name: &str, text: Option<&str>) -> io::Result<()> {
        let original = self.originals.get(name);
        let path = original.map_or_else(|| self.root.join(name), |original| original.path.clone());
        if path.metadata().is_ok_and(|about| about.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let Some(text) = text else {
            fs::remove_file(&path)?;
            self.seen.remove(name);
            for folder in path.ancestors().skip(1).take_while(|folder| self.made.contains(*folder)) {
                // This fails, as it should, while anything else is in it.
                _ = fs::remove_dir(folder);
            }
            return Ok(());
        };
        // Where letter case does not count, a new name can stand for a file that is there already.
        if !self.seen.contains_key(name) && path.is_file() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "another file has that name"));
        }
        let bytes = encode_like(original.map_or(&[], |original| &original.bytes), text);
        self.made.extend(path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Path::to_owned));
        fs::create_dir_all(path.parent().unwrap_or(&self.root))?;
        write_file(&path, &bytes)?;
        self.seen.insert(name.to_owned(), Seen { stamp: None, content: Some(Ok(xxh3_64(&bytes))) });
        Ok(())
    }

    /// Clears up after a save that was killed, which may have been making the first file of a new folder.
    pub(super) fn remove_unfinished_writes(&self) {
        let mut waiting = vec![self.root.clone()];
        while let Some(folder) = waiting.pop() {
            remove_unfinished_writes(&folder);
            let belongs = |entry: &fs::DirEntry| {
                entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && (folder != self.root
                        || FOLDERS.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)))
            };
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            waiting.extend(entries.filter(belongs).map(|entry| entry.path()));
        }
    }
}
