//! Keeps imported models by the content of their files, so that each is imported once.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use wirework_assets::model::{Imported, Model};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::Outcome;
use crate::folder::{Folder, ending};
use crate::job::{Job, Lookup};

/// Raise the number whenever an importer would give another model for the same file. An entry of any other version is
/// never opened.
const VERSION: &str = concat!("WWMC 3 ", env!("CARGO_PKG_VERSION"));
/// Past this many bytes, the oldest entries go.
const LARGEST: u64 = 4 << 30;
const BYTES_A_THREAD: u64 = 16 << 20;
const MOST_HELPERS: u64 = 3;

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
                let mut entry = run(&folder, &bytes, largest_texture, progress)?;
                path.inspect(|path| _ = keep(path, &mut entry));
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

/// The parts of an entry that are stored after the rest, so that each is read straight into its own memory.
fn bulk(entry: &mut Entry) -> impl Iterator<Item = &mut Vec<u8>> {
    entry.model.pictures.iter_mut().flat_map(|it| [&mut it.pixels, &mut it.file])
}

/// Where a part of an entry's file is. Before it are its length and its checksum, as 64 bits each.
#[derive(Clone, Copy)]
struct Part {
    start: u64,
    length: u64,
    checksum: u64,
}

impl Part {
    fn after(file: &mut File, end: u64) -> Option<Part> {
        let mut head = [[0; 8]; 2];
        file.seek(SeekFrom::Start(end)).and_then(|_| file.read_exact(head.as_flattened_mut())).ok()?;
        let ([length, checksum], start) = (head.map(u64::from_le_bytes), end + size_of_val(&head) as u64);
        (length <= file.metadata().ok()?.len()).then_some(Part { start, length, checksum })
    }

    fn read(self, path: &Path) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::with_capacity(self.length as usize));
        file.seek(SeekFrom::Start(self.start))
            .and_then(|_| file.take(self.length).read_to_end(&mut bytes))
            .ok()?;
        (xxh3_64(&bytes) == self.checksum).then_some(bytes)
    }
}

fn write_part(file: &mut File, part: &[u8]) -> io::Result<()> {
    file.write_all([part.len() as u64, xxh3_64(part)].map(u64::to_le_bytes).as_flattened())?;
    file.write_all(part)
}

/// An entry that is whole, and whose other files are as they were.
fn open(path: &Path, folder: &Folder) -> Option<Entry> {
    let mut file = File::open(path).ok()?;
    let mut part = Part::after(&mut file, 0)?;
    let mut entry: Entry = postcard::from_bytes(&part.read(path)?).ok()?;
    let mut parts = Vec::new();
    for place in bulk(&mut entry) {
        part = Part::after(&mut file, part.start + part.length)?;
        parts.push((part, place));
    }
    // Large textures spend their time being given memory, which cores do side by side.
    let helpers = ((part.start + part.length) / BYTES_A_THREAD).min(MOST_HELPERS);
    let waiting = Mutex::new(parts.into_iter());
    let work = || {
        let next = || waiting.lock().ok()?.next();
        std::iter::from_fn(next).try_for_each(|(part, place)| part.read(path).map(|bytes| *place = bytes))
    };
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map(|_| scope.spawn(work)).collect();
        helpers.into_iter().fold(work(), |all, helper| all.and(helper.join().ok().flatten()))
    })?;
    let hash = |typed: &str| Some(xxh3_64(&folder.read(&folder.find(typed)?).ok()?));
    (entry.lookups.iter().all(|it| hash(&it.typed) == it.hash) && entry.model.check().is_ok())
        .then_some(entry)
}

/// An entry that is cut off fails its checksum, so it need not be written atomically.
fn keep(path: &Path, entry: &mut Entry) -> io::Result<()> {
    let (folder, parts) = (path.parent().unwrap_or(path), Vec::from_iter(bulk(entry).map(std::mem::take)));
    let head = postcard::to_stdvec(entry).map_err(io::Error::other);
    bulk(entry).zip(parts).for_each(|(place, part)| *place = part);
    std::fs::create_dir_all(folder)?;
    let mut file = File::create(path)?;
    write_part(&mut file, &head?)?;
    bulk(entry).try_for_each(|part| write_part(&mut file, part))?;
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
