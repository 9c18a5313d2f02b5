//! Where a game's saves and records are kept, outside the tick.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use wirework_assets::{
    decode_text, escaped_name, read_bytes, remove_unfinished_writes, unescaped_name, write_file,
};
use wirework_ecs::Text;

use crate::features::records::Records;
use crate::features::saving::{Order, plain_name};
use crate::input::Command;
use crate::interface::Preferences;
use crate::save::Save;
use crate::sealed::MAX_INFLATED;
use crate::stage::Play;

const SAVE_ENDING: &str = ".save";
const RECORDS: &str = "records";
const SETTINGS: &str = "settings.toml";
/// What is added to the name of a file that cannot be read, in a copy that play will not write over.
const SET_ASIDE: &str = ".damaged";

/// One game's saved files. Each is written whole or not at all.
pub struct Storage {
    place: Place,
    /// What the next tick is to be told.
    pub(crate) news: Vec<Command>,
    /// The player's settings, as they were last read or written.
    preferences: Preferences,
}

enum Place {
    Memory(BTreeMap<String, Vec<u8>>),
    Folder(PathBuf),
}

fn file_of(slot: &str) -> String {
    escaped_name(slot) + SAVE_ENDING
}

fn slot_of(file: &str) -> Option<Text> {
    let slot = plain_name(&unescaped_name(file.to_lowercase().strip_suffix(SAVE_ENDING)?), "slot");
    slot.ok().filter(|_| !file.starts_with('.'))
}

impl Storage {
    /// Nothing is there at first, and nothing is left afterwards.
    pub fn in_memory() -> Storage {
        Storage {
            place: Place::Memory(BTreeMap::new()),
            news: Vec::new(),
            preferences: Preferences::default(),
        }
    }

    /// The folder is made when something is first written.
    pub fn in_folder(folder: PathBuf) -> Storage {
        remove_unfinished_writes(&folder);
        Storage { place: Place::Folder(folder), news: Vec::new(), preferences: Preferences::default() }
    }

    /// Deletes every saved game, best score and unlocked level, and says how many files that was.
    pub fn clear(&mut self) -> io::Result<usize> {
        let files: Vec<String> =
            self.place.names().into_iter().filter(|it| it == RECORDS || slot_of(it).is_some()).collect();
        files.iter().try_for_each(|file| self.place.remove(file)).map(|()| files.len())
    }

    /// A file that cannot be read is set aside, and the player is told.
    pub(crate) fn read_preferences(&mut self) -> Preferences {
        let Ok(bytes) = self.place.read(SETTINGS) else { return Preferences::default() };
        self.preferences = decode_text(&bytes)
            .map_err(|it| it.to_string())
            .and_then(|it| Preferences::parse(&it))
            .unwrap_or_else(|cause| {
                let aside = self.set_aside(SETTINGS, &bytes);
                self.news.push(Command::Warn(format!("Your settings cannot be read: {cause}{aside}").into()));
                Preferences::default()
            });
        self.preferences.clone()
    }

    pub(crate) fn keep_preferences(&mut self, now: &Preferences) {
        if *now != self.preferences {
            self.preferences = now.clone();
            let failure = self.place.write(SETTINGS, now.to_string().as_bytes()).err();
            self.news.extend(
                failure.map(|error| Command::Warn(format!("Your settings cannot be kept: {error}").into())),
            );
        }
    }

    /// Renames a file, and gives the words that say so if it could.
    fn set_aside(&mut self, file: &str, bytes: &[u8]) -> String {
        let copy = format!("{file}{SET_ASIDE}");
        let kept = self.place.write(&copy, bytes).and_then(|()| self.place.remove(file));
        if kept.is_ok() { format!("; it is now called {copy}") } else { String::new() }
    }

    /// The commands of the tick that follows this state.
    pub(crate) fn commands(&mut self, play: &Play) -> Vec<Command> {
        if play.tick == 0 {
            self.take_stock();
        }
        if let Some(slot) = play.shelf.wanted.clone() {
            let file = self.file(&slot);
            let read = self.place.read(&file);
            if let Some(bytes) = read.as_ref().ok().filter(|bytes| !Save::is_whole(bytes)) {
                // The player is told that it cannot be loaded, whether or not this works.
                _ = self.place.write(&(file + SET_ASIDE), bytes);
            }
            self.news.push(match read {
                Ok(bytes) => Command::Load { slot, bytes },
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    Command::LoadFailed { slot, reason: "nothing has been saved there".into() }
                }
                Err(error) => Command::LoadFailed { slot, reason: error.to_string().into() },
            });
        }
        std::mem::take(&mut self.news)
    }

    /// A slot's file, which a player who copied it may have named with capitals.
    fn file(&self, slot: &Text) -> String {
        let (usual, names) = (file_of(slot), self.place.names());
        let other = names.iter().find(|file| slot_of(file).as_ref() == Some(slot));
        other.filter(|_| !names.contains(&usual)).cloned().unwrap_or(usual)
    }

    fn take_stock(&mut self) {
        let slots: Vec<Text> = self.place.names().iter().filter_map(|file| slot_of(file)).collect();
        let mut records = self.place.read(RECORDS).unwrap_or_default();
        if let Some(error) = Records::from_bytes(&records).err().filter(|_| !records.is_empty()) {
            let aside = self.set_aside(RECORDS, &std::mem::take(&mut records));
            self.news.push(Command::Warn(format!("The best scores cannot be read: {error}{aside}").into()));
        }
        if !slots.is_empty() || !records.is_empty() {
            self.news.push(Command::Stored { slots, records });
        }
    }

    pub(crate) fn carry_out(&mut self, orders: &[Order], records: &Records) {
        for order in orders {
            let warning = |what: &str, error: io::Error| Command::Warn(format!("{what}: {error}").into());
            let outcome = match order {
                Order::Write(slot, save) => {
                    let (file, slot) = (self.file(slot), slot.clone());
                    let written =
                        save.to_bytes().map_err(io::Error::other).and_then(|it| self.place.write(&file, &it));
                    Some(match written {
                        Ok(()) => Command::Saved(slot),
                        Err(error) => Command::SaveFailed { slot, reason: error.to_string().into() },
                    })
                }
                Order::Delete(slot) => self
                    .place
                    .remove(&self.file(slot))
                    .err()
                    .map(|it| warning(&format!("“{slot}” cannot be deleted"), it)),
                Order::Records => self
                    .place
                    .write(RECORDS, &records.to_bytes())
                    .err()
                    .map(|it| warning("Your progress cannot be kept", it)),
                Order::Save { .. } => None,
            };
            self.news.extend(outcome);
        }
    }
}

impl Place {
    /// In order.
    fn names(&self) -> Vec<String> {
        match self {
            Place::Memory(files) => files.keys().cloned().collect(),
            Place::Folder(folder) => {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                let mut names: Vec<String> =
                    entries.filter_map(|it| it.file_name().into_string().ok()).collect();
                names.sort_unstable();
                names
            }
        }
    }

    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match self {
            Place::Memory(files) => files.get(name).cloned().ok_or(io::ErrorKind::NotFound.into()),
            Place::Folder(folder) => read_bytes(&folder.join(name), MAX_INFLATED as u64),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        match self {
            Place::Memory(files) => _ = files.insert(name.to_owned(), bytes.to_vec()),
            Place::Folder(folder) => {
                std::fs::create_dir_all(&folder).and_then(|()| write_file(&folder.join(name), bytes))?
            }
        }
        Ok(())
    }

    /// One that is not there is as good as removed.
    fn remove(&mut self, name: &str) -> io::Result<()> {
        match self {
            Place::Memory(files) => _ = files.remove(name),
            Place::Folder(folder) if folder.join(name).exists() => std::fs::remove_file(folder.join(name))?,
            Place::Folder(_) => {}
        }
        Ok(())
    }
}
