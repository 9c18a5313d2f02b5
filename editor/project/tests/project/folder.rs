//! A game in a temporary folder, with a state folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use tempfile::TempDir;
use wirework_project::{Edit, Place, Project};
use wirework_sim::Engine;

pub(crate) static ENGINE: LazyLock<Arc<Engine>> = LazyLock::new(|| Engine::new().into());

pub(crate) type Bytes = BTreeMap<String, Vec<u8>>;
/// How a template's text is put on disk.
pub(crate) type Style = fn(&str) -> Vec<u8>;

pub(crate) const PLAIN: Style = |text| text.into();
pub(crate) const WINDOWS: Style = |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into();
pub(crate) const UTF_16: Style = |text| {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
};
/// Line ends of two kinds, and none at the end of a last line that has a decomposed accent.
pub(crate) const MIXED: Style = |text| {
    let lines =
        text.lines().zip(["\r\n", "\n", "\n"].into_iter().cycle()).flat_map(|(line, end)| [line, end]);
    lines.chain(["# cafe\u{301}"]).collect::<String>().into()
};

pub(crate) struct Folder {
    pub root: TempDir,
}

impl Folder {
    pub(crate) fn of(template: &str, style: Style) -> Folder {
        let folder = Folder { root: TempDir::new().unwrap() };
        for (name, text) in template_files(template) {
            folder.write(&name, style(&text));
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("game").join(name)
    }

    pub(crate) fn state(&self) -> PathBuf {
        self.root.path().join("state")
    }

    pub(crate) fn open(&self) -> Project {
        Project::open(ENGINE.clone(), &self.path(""), &self.state()).unwrap()
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Changes a file as another program would.
    pub(crate) fn replace(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from));
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    /// Every file of the game, hidden ones too.
    pub(crate) fn bytes(&self) -> Bytes {
        bytes_under(&self.path(""))
    }

    pub(crate) fn recovery_files(&self) -> Vec<PathBuf> {
        let names = bytes_under(&self.state()).into_keys().filter(|name| !name.ends_with(".lock"));
        names.map(|name| self.state().join(name)).collect()
    }
}

fn bytes_under(folder: &Path) -> Bytes {
    let mut files = Bytes::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            files.extend(
                bytes_under(&path).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

pub(crate) fn template_files(template: &str) -> BTreeMap<String, String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../templates").join(template);
    let texts =
        bytes_under(&folder).into_iter().map(|(name, bytes)| Some((name, String::from_utf8(bytes).ok()?)));
    texts.flatten().collect()
}

pub(crate) fn texts(project: &Project) -> BTreeMap<String, String> {
    project.names().filter_map(|name| Some((name.to_owned(), project.text(name)?.to_string()))).collect()
}

pub(crate) fn set_text(name: &str, text: String) -> Edit {
    let (label, place) = (format!("Edit {name}"), Place::File(name.to_owned()));
    Edit { label, place, files: vec![(name.to_owned(), Some(text))], joins: false, moves: Vec::new() }
}

pub(crate) fn replace(project: &mut Project, name: &str, from: &str, to: &str) {
    let text = project.text(name).unwrap();
    assert!(text.contains(from), "{name} has no {from}");
    project.apply(set_text(name, text.replacen(from, to, 1)));
}

/// Lets the time pass until the project next looks at its folder and puts its work by.
pub(crate) fn wait(project: &mut Project) -> bool {
    project.tend(project.next_due().unwrap_or_else(Instant::now))
}
