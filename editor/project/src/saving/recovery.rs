//! The file that holds an editor's unsaved work, outside the game's folder.
//!
//! Each game has a folder of numbered slots. An editor locks one for as long as it runs, and the system lets
//! go of the lock however it ends. So work in a slot that can be locked is work that somebody left.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wirework_assets::{remove_unfinished_writes, write_file};
use xxhash_rust::xxh3::xxh3_64;

use crate::history::Content;
use crate::kind::{is_in_game, is_text};

const FORMAT: u32 = 1;

/// The recovery file, as JSON.
#[derive(Serialize, Deserialize)]
pub(super) struct Work {
    format: u32,
    /// The game's folder, for a person who finds the file.
    game: String,
    /// Whether these files were being saved.
    pub saving: bool,
    pub files: Vec<Unsaved>,
}

#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Unsaved {
    pub name: String,
    /// What the disk had when the work began.
    pub base: Content,
    pub text: Content,
}

impl Work {
    pub(super) fn new(game: &Path, saving: bool, files: Vec<Unsaved>) -> Work {
        Work { format: FORMAT, game: game.display().to_string(), saving, files }
    }

    fn read(bytes: &[u8]) -> Result<Work, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |error: serde_json::Error| format!("it is damaged ({error})");
        let Version { format } = serde_json::from_slice(bytes).map_err(damaged)?;
        if format != FORMAT {
            return Err(format!("it is in format {format}, and this Wirework reads format {FORMAT}"));
        }
        let work: Work = serde_json::from_slice(bytes).map_err(damaged)?;
        match work.files.iter().find(|file| !is_in_game(&file.name) || !is_text(&file.name)) {
            Some(file) => Err(format!("{} is not a text file of the game", file.name)),
            None => Ok(work),
        }
    }
}

pub(super) struct Slot {
    path: PathBuf,
    lock: File,
    alone: bool,
    others_wait: bool,
}

impl Slot {
    /// Locks a slot that has work left in it, or else any that is free.
    pub(super) fn claim(state_folder: &Path, game: &Path) -> io::Result<Slot> {
        let hash = xxh3_64(game.canonicalize()?.as_os_str().as_encoded_bytes());
        let folder = state_folder.join("recovery").join(format!("{hash:016x}"));
        fs::create_dir_all(&folder)?;
        let (mut free, mut alone) = (Vec::new(), true);
        for number in 1.. {
            let path = folder.join(format!("{number}.json"));
            let lock = path.with_extension("lock");
            if !free.is_empty() && !lock.exists() && !path.exists() {
                break;
            }
            let lock = File::options().create(true).truncate(false).write(true).open(lock)?;
            match lock.try_lock() {
                Ok(()) => free.push((path, lock)),
                Err(TryLockError::WouldBlock) => alone = false,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        if alone {
            remove_unfinished_writes(&folder);
        }
        free.sort_by_key(|(path, _)| !path.exists());
        let others_wait = free.get(1).is_some_and(|(path, _)| path.exists());
        let (path, lock) = free.swap_remove(0);
        Ok(Slot { path, lock, alone, others_wait })
    }

    /// Whether no other editor had the game open.
    pub(super) fn is_alone(&self) -> bool {
        self.alone
    }

    /// Whether work was left in another slot too.
    pub(super) fn others_wait(&self) -> bool {
        self.others_wait
    }

    /// The work that was left here. What cannot be read is set aside, and the error is a notice that says so.
    pub(super) fn take_up(&self) -> Result<Option<Work>, String> {
        let read = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| error.to_string()),
        };
        read.and_then(|bytes| Work::read(&bytes)).map(Some).map_err(|cause| {
            let mut names = (1..).map(|number| self.path.with_extension(format!("unreadable-{number}.json")));
            let aside = names.find(|path| !path.exists()).filter(|path| fs::rename(&self.path, path).is_ok());
            let place = aside.as_ref().unwrap_or(&self.path).display();
            format!("Unsaved work could not be recovered: {cause}. Its file is kept as {place}.")
        })
    }

    /// Replaces the recovery file, or removes it if there is no work.
    pub(super) fn keep(&self, work: &Work) -> Result<(), String> {
        let kept = match work.files.is_empty() {
            true if !self.path.exists() => Ok(()),
            true => fs::remove_file(&self.path),
            false => {
                serde_json::to_vec(work).map_err(Into::into).and_then(|json| write_file(&self.path, &json))
            }
        };
        kept.map_err(|error| format!("{} cannot be written ({error})", self.path.display()))
    }
}

impl Drop for Slot {
    /// Closing the file would not do while a program that is being started has a copy of its handle.
    fn drop(&mut self) {
        _ = self.lock.unlock();
    }
}
