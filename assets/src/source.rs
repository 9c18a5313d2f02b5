//! Where a game's files come from, and how a file is written.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::model::Importer;

/// The largest text file that is read, in bytes.
const MAX_TEXT: u64 = 64 << 20;
/// How the name of a file that is still being written begins.
const UNFINISHED: &str = ".wirework-writing-";

/// A game's files: a folder, or a set of files in memory.
///
/// Files are named by their path within the game, with `/` between folders and accents composed, so that a
/// name is the same on every system.
#[derive(Clone, Debug)]
pub struct Source {
    root: PathBuf,
    files: BTreeMap<String, File>,
    importer: Option<Arc<dyn Importer>>,
}

#[derive(Clone, Debug)]
enum File {
    Disk(PathBuf),
    Memory(Vec<u8>),
    Read(Result<Arc<str>, Arc<io::Error>>),
}

impl Source {
    /// The files directly in `root`, and those at any depth in the named `folders`, whatever their letter
    /// case. Hidden files, such as editors and macOS leave, are passed over.
    pub fn folder(root: &Path, folders: &[&str]) -> io::Result<Source> {
        let wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let listed = folders.iter().any(|folder| folder.eq_ignore_ascii_case(&name));
            !name.starts_with('.') && (entry.depth() > 1 || listed || !entry.file_type().is_dir())
        };
        let mut files = BTreeMap::new();
        for entry in
            walkdir::WalkDir::new(root).min_depth(1).follow_links(true).into_iter().filter_entry(wanted)
        {
            let path = match entry {
                Ok(entry) if !entry.file_type().is_file() => continue,
                Ok(entry) => entry.into_path(),
                // A broken link is listed, and is an error only if something reads it.
                Err(error) => match error.path().filter(|_| error.depth() > 0) {
                    Some(path) => path.to_owned(),
                    None => return Err(error.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into())),
                },
            };
            let parts: Vec<_> =
                path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
            files.insert(parts.join("/").nfc().collect(), File::Disk(path));
        }
        Ok(Source { root: root.to_owned(), files, importer: None })
    }

    /// Files in memory, as (name, bytes). Messages say that they are in the folder `label`.
    pub fn memory<N: Into<String>, B: Into<Vec<u8>>>(
        label: &str,
        files: impl IntoIterator<Item = (N, B)>,
    ) -> Source {
        let files =
            files.into_iter().map(|(name, bytes)| (name.into(), File::Memory(bytes.into()))).collect();
        Source { root: label.into(), files, importer: None }
    }

    /// Files that have been read already, each as [`read_text`] gave it. Messages call them by their names.
    pub fn already_read(
        files: impl IntoIterator<Item = (String, Result<Arc<str>, Arc<io::Error>>)>,
    ) -> Source {
        let files = files.into_iter().map(|(name, read)| (name, File::Read(read))).collect();
        Source { root: PathBuf::new(), files, importer: None }
    }

    /// The same files, whose models this imports. Without one, a game has only the built-in models.
    #[must_use]
    pub fn with_importer(self, importer: Option<Arc<dyn Importer>>) -> Source {
        Source { importer, ..self }
    }

    /// What imports its models.
    pub fn importer(&self) -> Option<&Arc<dyn Importer>> {
        self.importer.as_ref()
    }

    /// Every file's name, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Where a user will find a file, or would put it.
    pub fn path(&self, name: &str) -> PathBuf {
        match self.files.get(name) {
            Some(File::Disk(path)) => path.clone(),
            _ => self.root.join(name),
        }
    }

    /// A file as [`read_text`] gives it.
    pub fn text(&self, name: &str) -> io::Result<String> {
        match self.files.get(name).ok_or(io::ErrorKind::NotFound)? {
            File::Disk(path) => read_text(path),
            File::Memory(bytes) => decode_text(bytes),
            File::Read(Ok(text)) => Ok(text.to_string()),
            File::Read(Err(error)) => Err(io::Error::new(error.kind(), error.clone())),
        }
    }
}

/// A text file with its byte order mark gone, its lines ending in `\n` and its accents composed.
pub fn read_text(path: &Path) -> io::Result<String> {
    decode_text(&read_text_bytes(path)?)
}

/// The bytes of a text file, unless it is too large to be one.
pub fn read_text_bytes(path: &Path) -> io::Result<Vec<u8>> {
    read_bytes(path, MAX_TEXT)
}

/// The bytes of a file, unless it has more than `limit`.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {} MB", limit >> 20),
        ));
    }
    Ok(bytes)
}

/// The bytes of a text file as [`read_text`] gives them.
pub fn decode_text(bytes: &[u8]) -> io::Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1;
        return Err(io::Error::new(io::ErrorKind::InvalidData, format!("line {line} is not UTF-8")));
    }
    Ok(normalize_text(text.into_owned()))
}

/// Text with its lines ending in `\n` and its accents composed.
pub fn normalize_text(text: String) -> String {
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

/// Writes a file so that, whatever happens, it holds either all of its old bytes or all of these.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a link to the file itself, so that the link stays one.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(UNFINISHED).make_in(path.parent().unwrap_or(&path), create)?;
    file.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Removes what [`write_file`] left in a folder when its process was killed. Nothing may be writing there.
pub fn remove_unfinished_writes(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            // One that stays is hidden, and harms nothing.
            _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_the_same_however_it_was_saved() {
        let utf16: Vec<u8> = "\u{feff}café\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in
            ["café\nb".as_bytes(), "\u{feff}café\r\nb".as_bytes(), "cafe\u{301}\rb".as_bytes(), &utf16]
        {
            assert_eq!(decode_text(saved).unwrap(), "café\nb");
        }
        assert_eq!(decode_text(b"a\ncaf\xe9").unwrap_err().to_string(), "line 2 is not UTF-8");
    }

    #[test]
    fn a_folder_lists_its_own_files_and_those_of_the_named_folders() {
        let root = tempfile::tempdir().unwrap();
        for name in ["game.toml", "Graphs/deep/cafe\u{301}.wire", "Graphs/._a.wire", "target/b.wire"] {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            write_file(&path, b"old").unwrap();
            write_file(&path, name.as_bytes()).unwrap();
        }
        let source = Source::folder(root.path(), &["graphs"]).unwrap();
        assert_eq!(source.names().collect::<Vec<_>>(), ["Graphs/deep/café.wire", "game.toml"]);
        assert_eq!(source.text("Graphs/deep/café.wire").unwrap(), "Graphs/deep/café.wire");
    }
}
