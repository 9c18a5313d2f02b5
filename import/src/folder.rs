//! Finds the files that a model names, however another system spelt them, and never outside one folder.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use wirework_assets::{normalize_text, read_bytes};

use crate::Outcome;

/// The largest file that is read, in bytes.
pub const LARGEST_FILE: u64 = 512 << 20;
/// How deep, and through how many files, a texture is looked for by its name alone.
const SEARCH_DEPTH: usize = 3;
const SEARCH_FILES: usize = 20_000;

/// The files that one model can reach.
pub(crate) struct Folder {
    root: PathBuf,
    /// The model's own name, with `/` between folders.
    name: String,
    /// The files around the model, nearest first.
    nearby: OnceCell<Vec<String>>,
}

/// In lower case, without its point.
pub(crate) fn ending(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

fn folded(name: &str) -> String {
    normalize_text(name.to_lowercase())
}

/// The names of the files in a folder and below, without hidden ones.
pub(crate) fn names_in(root: &Path, folder: &Path, depth: usize) -> impl Iterator<Item = String> + use<> {
    let is_shown =
        |it: &walkdir::DirEntry| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.');
    let walk = walkdir::WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    let (root, entries) = (root.to_owned(), walk.into_iter().filter_entry(is_shown).flatten());
    entries.filter(|it| it.file_type().is_file()).filter_map(move |entry| {
        let parts = entry.path().strip_prefix(&root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<&str>>>()?.join("/"))
    })
}

impl Folder {
    pub(crate) fn new(root: &Path, name: &str) -> Folder {
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Folder { root: root.to_owned(), name: name.to_owned(), nearby: OnceCell::new() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn read(&self, name: &str) -> Outcome<Vec<u8>> {
        let path = self.root.join(name);
        match path.metadata() {
            Ok(about) if !about.is_file() => Err("it is not a file".to_owned()),
            _ => read_bytes(&path, LARGEST_FILE).map_err(|error| format!("it cannot be read: {error}")),
        }
    }

    fn home(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(home, _)| home)
    }

    /// The name in the folder of a file that the model calls `typed`: at that path in any letter case, or else of that
    /// name beside the model or below it.
    pub(crate) fn find(&self, typed: &str) -> Option<String> {
        let typed = typed.trim().replace('\\', "/");
        let by_name = || {
            let wanted = folded(typed.rsplit('/').next()?);
            let is_meant =
                |name: &&String| name.rsplit('/').next().is_some_and(|last| folded(last) == wanted);
            self.nearby().iter().filter(is_meant).find(|name| self.holds(name)).cloned()
        };
        self.follow(&typed).filter(|name| self.holds(name)).or_else(by_name)
    }

    fn follow(&self, typed: &str) -> Option<String> {
        (!typed.starts_with('/')).then_some(())?;
        let mut parts: Vec<String> =
            self.home().split('/').filter(|it| !it.is_empty()).map(str::to_owned).collect();
        for part in typed.split('/').filter(|part| !["", "."].contains(part)) {
            if part == ".." {
                parts.pop()?;
                continue;
            }
            let (entries, wanted) =
                (self.root.join(parts.join("/")).read_dir().ok()?.flatten(), folded(part));
            let fitting =
                entries.filter_map(|it| it.file_name().into_string().ok()).filter(|it| folded(it) == wanted);
            parts.push(fitting.min_by_key(|it| (it != part, it.clone()))?);
        }
        Some(parts.join("/"))
    }

    /// Whether a name is that of a file, which no link has put outside the folder and outside the model's own.
    fn holds(&self, name: &str) -> bool {
        let real = |name: &str| self.root.join(name).canonicalize().ok();
        let is_within =
            |path: &Path| ["", self.home()].into_iter().filter_map(real).any(|it| path.starts_with(it));
        real(name).is_some_and(|path| path.is_file() && is_within(&path))
    }

    /// Downloads often have the model in one folder and `textures` beside that.
    fn nearby(&self) -> &[String] {
        self.nearby.get_or_init(|| {
            let within =
                |folder: &str| names_in(&self.root, &self.root.join(folder), SEARCH_DEPTH).take(SEARCH_FILES);
            let mut names: Vec<String> = within(self.home()).collect();
            names.sort_by_key(|name| name.matches('/').count());
            names.extend(self.follow("../textures").iter().flat_map(|beside| within(beside)));
            names
        })
    }
}
