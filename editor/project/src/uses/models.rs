//! Renaming a model, or another imported file.

use wirework_ecs::Text;
use wirework_sim::{ClipSettings, Models, Rig};

use super::Search;
use crate::edit::{Edit, Place, Refusal};
use crate::kind::{check_portable, short_name, without_ending};
use crate::models::write_settings;
use crate::toml_text::TomlText;

impl Search<'_> {
    /// It stays in its folder, where the paths in it still lead to its textures.
    pub(super) fn rename_model(&self, old: &str, typed: &str) -> Result<Edit, Refusal> {
        let (project, stem) = (self.project, short_name(old));
        let Some((folder, ending)) =
            old.rsplit_once('/').filter(|_| !Models::is_built_in(old)).map(|it| (it.0, &it.1[stem.len()..]))
        else {
            return Err(Refusal("A built-in model keeps its name.".to_owned()));
        };
        if let Some(model) = project.model_that_needs(old) {
            return Err(Refusal(format!("{model} finds this file by its name.")));
        }
        let typed = without_ending(typed, ending).unwrap_or(typed);
        if typed.is_empty() || typed.contains(['/', '\\']) {
            return Err(Refusal(
                "It needs a name with no slash in it, as it stays in its folder.".to_owned(),
            ));
        }
        check_portable(typed)?;
        let new = format!("{folder}/{typed}{ending}");
        let mut edit = Edit {
            label: format!("Rename {stem} to {typed}"),
            place: Place::File(new.clone()),
            files: Vec::new(),
            joins: false,
            moves: Vec::new(),
        };
        let (old_settings, new_settings) = (project.settings_of_model(old), format!("{new}.toml"));
        let is_taken = |it: &&str| {
            ![old, &old_settings].contains(it)
                && [&new, &new_settings].iter().any(|new| new.to_lowercase() == it.to_lowercase())
        };
        if let Some(other) = project.names().find(is_taken) {
            return Err(Refusal(format!("There is already a file called {other}.")));
        } else if new == old {
            return Ok(edit);
        }
        let mut files = self.respelt(&new)?;
        for borrower in project.models().names() {
            if let Some(Some(text)) = files.get_mut(&project.settings_of_model(borrower)) {
                *text = self.keeping_clip(borrower, text, stem, typed);
            }
        }
        if project.names().any(|it| it == old_settings) {
            let text = project.text_to_change(&old_settings)?;
            let text = files.insert(old_settings, None).flatten().unwrap_or_else(|| text.to_owned());
            files.insert(new_settings, Some(text));
        }
        (edit.files, edit.moves) = (files.into_iter().collect(), vec![[old.to_owned(), new]]);
        Ok(edit)
    }

    /// A file's only clip is called after that file. These settings keep the name by which graphs know it.
    fn keeping_clip(&self, borrower: &str, text: &str, old: &str, new: &str) -> String {
        let (models, mut toml) = (self.project.models(), TomlText::new(text));
        let is_old = |name: &Text| name.eq_ignore_ascii_case(old);
        let is_own = |rig: &Rig| rig.model().clips.iter().any(|it| it.name.eq_ignore_ascii_case(old));
        let is_lent = models.get(borrower).is_some_and(|rig| rig.clip(old).is_some() && !is_own(rig));
        if let Some(before) = models.settings(borrower).filter(|_| is_lent) {
            let mut after = before.clone();
            if !after.clips.iter().any(|it| is_old(&it.name)) {
                let mut clip = ClipSettings::default();
                clip.name = old.into();
                after.clips.push(clip);
            }
            let cut = after.clips.iter_mut().filter(|it| is_old(it.of.as_ref().unwrap_or(&it.name)));
            cut.for_each(|it| it.of = Some(new.into()));
            write_settings(&mut toml, before, &after);
        }
        toml.to_string()
    }
}
