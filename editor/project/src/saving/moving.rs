//! Renaming assets, which are too large to be held until the game is saved.

use std::path::Path;
use std::{fs, io};

use wirework_assets::Source;

use crate::history::Side;
use crate::kind::FOLDERS;
use crate::project::Project;

impl Project {
    /// Gives each asset its name on one side of a step. If any cannot have it, none does, and there is a notice.
    pub(crate) fn move_assets(&mut self, label: &str, moves: &[[String; 2]], side: Side) -> bool {
        let pairs = moves.iter().map(|names| (&*names[1 - side as usize], &*names[side as usize]));
        let outcome = match (self.conflicts().next(), self.folder()) {
            (Some(conflict), _) => {
                Err(format!("{} has also changed on disk, and that has to be settled first", conflict.file))
            }
            (None, Some(root)) => move_all(root, pairs),
            (None, None) => Err("the game has no folder".to_owned()),
        };
        outcome.map_err(|cause| self.notices.push(format!("{label} was not done: {cause}."))).is_ok()
    }

    /// The files on disk would otherwise name what is no longer there.
    pub(crate) fn save_after_moving(&mut self) {
        if let Err(error) = self.save() {
            self.notices.push(error.to_string());
        }
        self.take_imports();
    }
}

fn move_all<'a>(root: &Path, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Result<(), String> {
    let (listing, mut done) =
        (Source::folder(root, &FOLDERS).map_err(|error| error.to_string())?, Vec::new());
    for (old, new) in pairs {
        let (from, to) = (listing.path(old), root.join(new));
        // Where letter case does not count, a file's new name may already stand for that file.
        let is_taken =
            listing.names().any(|it| it == new) || to.exists() && old.to_lowercase() != new.to_lowercase();
        let moved = match is_taken {
            true => Err(io::Error::other(format!("there is already a file called {new}"))),
            false => fs::create_dir_all(to.parent().unwrap_or(root)).and_then(|()| fs::rename(&from, &to)),
        };
        if let Err(error) = moved {
            done.iter().for_each(|(from, to)| _ = fs::rename(to, from));
            return Err(format!("{old} cannot be moved ({error})"));
        }
        done.push((from, to));
    }
    Ok(())
}
