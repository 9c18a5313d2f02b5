//! Keeps imported models by the content of their files, so that each is imported once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wirework_assets::model::{Imported, Model};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Outcome;
use crate::folder::{Folder, ending};
use crate::job::{Job, Lookup};

/// Raise the number whenever an importer would give another model for the same file. An entry of any other version is
/// never opened.
const VERSION: &str = concat!("WWMC 1 ", env!("CARGO_PKG_VERSION"));
/// Past this many bytes, the oldest entries go.
const LARGEST: u64 = 4 << 30;

#[derive(Serialize, Deserialize)]
struct Entry {
    lookups: Vec<Lookup>,
    warnings: Vec<String>,
    model: Model,
}

/// A folder of imported models. It is safe to delete, and one that cannot be written only makes imports slower.
#[derive(Clone, Debug)]
pub struct Cache(Option<PathBuf>);

impl Cache {
    /// In the folder that the system gives its user for such things.
    pub fn for_user() -> Cache {
        Cache(dirs::cache_dir().map(|folder| folder.join("wirework").join("models")))
    }

    /// In this folder.
    pub fn at(folder: impl Into<PathBuf>) -> Cache {
        Cache(Some(folder.into()))
    }

    /// One that keeps nothing.
    pub fn none() -> Cache {
        Cache(None)
    }

    /// As [`import`](crate::import). `progress` is told what share of the work is done.
    pub fn import(
        &self,
        folder: &Path,
        name: &str,
        largest_texture: u32,
        progress: &dyn Fn(f32),
    ) -> Result<Imported, String> {
        let folder = Folder::new(folder, name);
        let bytes = folder.read(name)?;
        let content = xxh3_64(&bytes);
        let key =
            xxh3_64_with_seed(format!("{VERSION} {} {largest_texture}", ending(name)).as_bytes(), content);
        let path = self.0.as_ref().map(|cache| cache.join(format!("{key:016x}")));
        let Entry { lookups, warnings, model } = match path.as_deref().and_then(|path| open(path, &folder)) {
            Some(entry) => entry,
            None => {
                let entry = run(&folder, &bytes, largest_texture, progress)?;
                path.inspect(|path| _ = keep(path, &entry));
                entry
            }
        };
        let digest = lookups
            .iter()
            .filter_map(|it| it.hash)
            .fold(content, |all, it| xxh3_64_with_seed(&it.to_le_bytes(), all));
        let mut needs: Vec<String> = lookups.iter().filter_map(|it| folder.find(&it.typed)).collect();
        needs.sort();
        needs.dedup();
        Ok(Imported { model: Arc::new(model), digest, warnings, needs })
    }
}

/// Other people's decoders see the file, and no fault of theirs may cost a user unsaved work.
fn run(folder: &Folder, bytes: &[u8], largest_texture: u32, progress: &dyn Fn(f32)) -> Outcome<Entry> {
    let job = catch_unwind(AssertUnwindSafe(|| Job::run(folder, bytes, largest_texture, progress)));
    let Job { lookups, warnings, model, .. } =
        job.map_err(|_| "it is damaged in a way that stopped its decoder")??;
    Ok(Entry { lookups, warnings, model })
}

/// An entry that is whole, and whose other files are as they were.
fn open(path: &Path, folder: &Folder) -> Option<Entry> {
    let bytes = std::fs::read(path).ok()?;
    let (data, checksum) = bytes.split_last_chunk()?;
    (xxh3_64(data) == u64::from_le_bytes(*checksum)).then_some(())?;
    let entry: Entry = postcard::from_bytes(data).ok()?;
    let hash = |typed: &str| Some(xxh3_64(&folder.read(&folder.find(typed)?).ok()?));
    (entry.lookups.iter().all(|it| hash(&it.typed) == it.hash) && entry.model.check().is_ok())
        .then_some(entry)
}

/// An entry that is cut off fails its checksum, so it need not be written atomically.
fn keep(path: &Path, entry: &Entry) -> std::io::Result<()> {
    let (folder, mut bytes) =
        (path.parent().unwrap_or(path), postcard::to_stdvec(entry).map_err(std::io::Error::other)?);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    std::fs::create_dir_all(folder)?;
    std::fs::write(path, bytes)?;
    let about = |it: std::fs::DirEntry| {
        Some((it.metadata().ok()?.modified().ok()?, it.metadata().ok()?.len(), it.path()))
    };
    let (mut entries, mut total): (Vec<_>, _) = (folder.read_dir()?.flatten().filter_map(about).collect(), 0);
    entries.sort();
    for (_, size, path) in entries.into_iter().rev() {
        total += size;
        if total > LARGEST {
            std::fs::remove_file(path)?;
        }
    }
    Ok(())
}
