//! A game's models, imported as they are asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wirework_assets::model::{AssetKind, Import, Importer};
use wirework_assets::normalize_text;

use crate::folder::names_in;
use crate::{Cache, kind_of};

/// The models in the `assets` folder of a game. Whoever asks for one waits until it is imported.
#[derive(Debug)]
pub struct Library {
    folder: PathBuf,
    cache: Cache,
    /// By its name in the game: each asset's name as the disk spells it.
    files: BTreeMap<String, String>,
}

/// Each file in a game's `assets` folder: its name in the game, and as the disk spells it.
pub(crate) fn assets_in(game: &Path) -> impl Iterator<Item = (String, String)> {
    let entries = game.read_dir().into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("assets"));
    folders
        .flat_map(move |it| names_in(game, &it.path(), usize::MAX))
        .map(|name| (normalize_text(name.clone()), name))
}

impl Library {
    /// Those of the game in a folder.
    pub fn new(game: &Path, cache: Cache) -> Library {
        Library { folder: game.to_owned(), cache, files: assets_in(game).collect() }
    }
}

impl Importer for Library {
    fn names(&self, kind: AssetKind) -> Vec<String> {
        self.files.keys().filter(|name| kind_of(name) == Some(kind)).cloned().collect()
    }

    fn bytes(&self, name: &str) -> Result<Arc<[u8]>, String> {
        crate::whole::read(&self.folder, self.files.get(name).map_or(name, String::as_str))
    }

    fn import(&self, name: &str, largest_texture: u32) -> Import {
        let name = self.files.get(name).map_or(name, String::as_str);
        let imported = self.cache.import(&self.folder, name, largest_texture, &|_| ());
        imported.map_or_else(Import::Failed, |it| Import::Done(Arc::new(it)))
    }
}
