//! Saving, and the question before unsaved work is left.

use imgui::Ui;

use super::{Workspace, game_name};
use crate::bars::{self, Destination};
use crate::toasts::Tone;
use crate::widgets::{Answer, dialog, dialog_buttons, file_icon, hint, labelled};

/// How many unsaved files the question about them names.
const FILES_NAMED: usize = 6;

impl Workspace {
    /// Returns whether everything is now saved.
    pub(super) fn save(&mut self) -> bool {
        let count = self.project.dirty_names().count();
        let saved = self.project.save();
        self.conflict.insist();
        match &saved {
            Ok(()) if count == 0 => self.toasts.say(Tone::Saved, "Everything is saved".to_owned()),
            Ok(()) => self.toasts.say(Tone::Saved, format!("Saved {}", bars::counted(count, "file"))),
            Err(error) => self.notify(Tone::Failure, error.to_string()),
        }
        saved.is_ok()
    }

    pub(super) fn ask_before_leaving(&mut self, ui: &Ui) -> Option<Destination> {
        let stays_open = matches!(self.leaving.as_ref()?, Destination::Chooser | Destination::Browser);
        if stays_open || !self.project.has_unsaved_work() {
            return self.leaving.take();
        }
        let title = format!("Save your changes to {}?", game_name(&self.project));
        let answer = dialog(ui, "unsaved", &title, 420.0, || {
            let unsaved: Vec<&str> = self.project.dirty_names().collect();
            for file in unsaved.iter().take(FILES_NAMED) {
                hint(ui, &labelled(file_icon(file), file));
            }
            if unsaved.len() > FILES_NAMED {
                hint(ui, &format!("and {} more", unsaved.len() - FILES_NAMED));
            }
            dialog_buttons(ui, "unsaved", "Save", Some("Don't save"), true)
        })?;
        let destination = self.leaving.take();
        match answer {
            Answer::Yes => destination.filter(|_| self.save()),
            Answer::No => destination.inspect(|_| self.project.discard_unsaved_work()),
            Answer::Cancel => None,
        }
    }
}
