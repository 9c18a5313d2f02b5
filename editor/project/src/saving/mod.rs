//! Keeping the open game and the disk in step, so that neither's work is ever lost.
//!
//! `folder` reads and writes the game's files, in the bytes that `encoding` gives. `outside` takes in what
//! other programs did to them, `recovery` keeps unsaved work somewhere else, and `moving` renames assets.

mod encoding;
mod folder;
mod moving;
mod outside;
mod recovery;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wirework_graph::Severity;
use wirework_import::{Background, Cache};
use wirework_sim::{Engine, Problem, open_folder};

use self::folder::Folder;
pub use self::outside::{Conflict, Settlement};
use self::recovery::{Slot, Unsaved, Work};
use crate::edit::Place;
use crate::history::History;
use crate::kind::FileKind;
use crate::project::Project;

/// How often the folder is looked at, and unsaved work is put by.
const ROUND: Duration = Duration::from_secs(1);

pub(crate) struct Disk {
    pub folder: Folder,
    pub models: Background,
    /// Where unsaved work is kept, or why it cannot be.
    slot: Result<Slot, String>,
    /// What the recovery file holds.
    kept: Vec<Unsaved>,
    last_round: Option<Instant>,
    /// Whether the user has been told that autosave fails, or that the folder cannot be listed.
    autosave_fails: bool,
    listing_fails: bool,
}

/// Why the game was not saved, or not all of it. The work is still in the editor, and in its recovery file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SaveError {
    /// Nothing was written, as these files have [conflicts](Project::conflicts) to settle first.
    #[error("Nothing was saved, because {} also changed on disk. Choose which to keep.", listed(.0))]
    Conflicts(Vec<String>),
    /// One file could not be written.
    #[error("{file} was not saved: {cause}. Your work is still here.")]
    Failed {
        /// Its name in the game.
        file: String,
        /// What the system said.
        cause: String,
    },
}

impl Project {
    /// Opens the game in a folder, with any work that an editor left unsaved in `state_folder`.
    pub fn open(engine: Arc<Engine>, folder: &Path, state_folder: &Path) -> Result<Project, Problem> {
        open_folder(folder)?;
        let unlisted = |error: std::io::Error| Problem {
            severity: Severity::Error,
            path: folder.to_owned(),
            place: None,
            message: format!("this folder cannot be read: {error}"),
            help: "check that it is there, and that you may read it".to_owned(),
        };
        let mut folder = Folder::at(folder).map_err(unlisted)?;
        let found = folder.changes().map_err(unlisted)?;
        let slot = Slot::claim(state_folder, folder.root());
        if slot.as_ref().is_ok_and(Slot::is_alone) {
            folder.remove_unfinished_writes();
        }
        let mut project = Project::in_memory(engine, []);
        project.take_in(found);
        project.history = History::default();
        project.disk = Some(Disk {
            models: Background::new(folder.root(), Cache::for_user()),
            folder,
            slot: slot.map_err(|error| format!("{} cannot be used ({error})", state_folder.display())),
            kept: Vec::new(),
            last_round: None,
            autosave_fails: false,
            listing_fails: false,
        });
        project.recover();
        Ok(project)
    }

    /// Writes the files that have changed, and no others.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.end_step();
        let dirty: Vec<String> = self.dirty_names().map(str::to_owned).collect();
        if let Some(disk) = &mut self.disk {
            dirty.iter().for_each(|name| disk.folder.distrust(name));
        }
        let listing = self.look_outside();
        let saved = match (dirty.first(), listing) {
            (Some(file), Err(error)) => Err(SaveError::Failed {
                file: file.clone(),
                cause: format!("the game's folder cannot be read ({error})"),
            }),
            _ => self.write_dirty_files(),
        };
        self.autosave();
        saved
    }

    fn write_dirty_files(&mut self) -> Result<(), SaveError> {
        let conflicts: Vec<String> = self.conflicts().map(|conflict| conflict.file.to_owned()).collect();
        if !conflicts.is_empty() {
            return Err(SaveError::Conflicts(conflicts));
        }
        self.keep_work(true);
        let mut names: Vec<String> = self.dirty_names().map(str::to_owned).collect();
        // A renamed file is written before its old self goes, unless the system may take them for one file.
        let is_gone = |name: &String| self.files[name].text.is_none();
        let written: Vec<String> =
            names.iter().filter(|name| !is_gone(name)).map(|name| name.to_lowercase()).collect();
        names.sort_by_key(|name| match is_gone(name) {
            true if written.contains(&name.to_lowercase()) => 0,
            false => 1,
            true => 2,
        });
        let mut outcome = Ok(());
        for name in names {
            let text = self.files[&name].text.clone();
            let unreadable = self.read_error(&name).map(|error| format!("it cannot be read ({error})"));
            let stored = match (unreadable, &mut self.disk, &text) {
                (Some(cause), ..) => Err(cause),
                (None, None, _) => Ok(()),
                (None, _, None) if outcome.is_err() => continue,
                (None, Some(disk), _) => disk.folder.store(&name, text.as_deref()).map_err(|e| e.to_string()),
            };
            match stored {
                Ok(()) => self.alter(&name, |file| file.saved = text),
                Err(cause) => outcome = outcome.and(Err(SaveError::Failed { file: name, cause })),
            }
        }
        outcome
    }

    /// Takes in outside changes and puts unsaved work by, if it is time to. It can be called every frame, and
    /// must be by [`Project::next_due`]. It gives whether there may be something new to show.
    pub fn tend(&mut self, now: Instant) -> bool {
        let due = self.next_due().is_none_or(|due| due <= now);
        let Some(disk) = self.disk.as_mut().filter(|_| due) else { return false };
        disk.last_round = Some(now);
        let notices = self.notices.len();
        let changed = self.look_outside().unwrap_or(false);
        self.autosave();
        self.take_imports() || changed || self.notices.len() > notices
    }

    /// When [`Project::tend`] next has work, once it has been called.
    pub fn next_due(&self) -> Option<Instant> {
        Some(self.disk.as_ref()?.last_round? + ROUND)
    }

    /// Brings the recovery file up to date now.
    pub fn autosave(&mut self) {
        self.keep_work(false);
    }

    /// Goes back to what is saved, as a step, and removes the recovery file: the user has said not to save.
    pub fn discard_unsaved_work(&mut self) {
        let saved = self.dirty_names().map(|name| (name.to_owned(), self.files[name].saved.clone()));
        let (saved, place) = (saved.collect(), Place::File(self.settings_name().to_owned()));
        self.record("Discard unsaved work".to_owned(), place, saved, false);
        self.autosave();
    }

    fn keep_work(&mut self, saving: bool) {
        let unsaved = self.dirty_names().map(|name| {
            let file = &self.files[name];
            let base = file.conflict.as_ref().unwrap_or(&file.saved).clone();
            Unsaved { name: name.to_owned(), base, text: file.text.clone() }
        });
        let files: Vec<Unsaved> = unsaved.collect();
        let Some(disk) = &mut self.disk else { return };
        if files == disk.kept && (files.is_empty() || !saving) {
            return;
        }
        let work = Work::new(disk.folder.root(), saving, files);
        let kept = disk.slot.as_ref().map_err(String::clone).and_then(|slot| slot.keep(&work));
        let told = std::mem::replace(&mut disk.autosave_fails, kept.is_err());
        match kept {
            // What says that a save is under way is out of date as soon as that ends.
            Ok(()) if saving => disk.kept = vec![Unsaved::default()],
            Ok(()) => disk.kept = work.files,
            Err(_) if told => {}
            Err(cause) => self.notices.push(format!("Autosave is not working: {cause}. Save often.")),
        }
    }

    fn recover(&mut self) {
        let Some(Disk { slot: Ok(slot), kept, .. }) = &mut self.disk else { return };
        if slot.others_wait() {
            let notice = "Another window also left unsaved work. It comes back when the game is next opened.";
            self.notices.push(notice.to_owned());
        }
        let Work { saving, files, .. } = match slot.take_up() {
            Ok(Some(work)) => work,
            Ok(None) => return,
            Err(notice) => return self.notices.push(notice),
        };
        *kept = vec![Unsaved::default()];
        let is_saved = |unsaved: &Unsaved| {
            self.files.get(&unsaved.name).and_then(|file| file.saved.as_ref()) == unsaved.text.as_ref()
        };
        let names: Vec<String> =
            files.iter().filter(|unsaved| !is_saved(unsaved)).map(|unsaved| unsaved.name.clone()).collect();
        let Some(first) = names.iter().min_by_key(|name| FileKind::of(name) == FileKind::Layout) else {
            return self.autosave();
        };
        // The step starts where the work did, so that undoing it never leaves half of a rename.
        for Unsaved { name, base, text } in &files {
            self.alter(name, |file| {
                if file.saved == *text {
                    file.text = base.clone();
                }
            });
        }
        let texts = files.iter().map(|unsaved| (unsaved.name.clone(), unsaved.text.clone())).collect();
        self.record("Recover unsaved work".to_owned(), Place::File(first.clone()), texts, false);
        for Unsaved { name, base, .. } in files {
            self.alter(&name, |file| file.conflict = (file.saved != base).then_some(base));
        }
        let notice = if saving && self.save().is_ok() {
            format!("The last save was cut short. It has now been finished: {}.", listed(&names))
        } else {
            format!("Unsaved work was recovered in {}. Undo drops it.", listed(&names))
        };
        self.notices.push(notice);
        self.autosave();
    }
}

/// Some files' names, within a sentence.
fn listed(names: &[String]) -> String {
    match names {
        [first, second] => format!("{first} and {second}"),
        [first, others @ ..] if !others.is_empty() => format!("{first} and {} other files", others.len()),
        _ => names.concat(),
    }
}
