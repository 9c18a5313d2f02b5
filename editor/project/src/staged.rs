//! A game's files at one moment, on which an edit is worked out, in stages if need be.

use std::collections::BTreeMap;
use std::sync::Arc;

use wirework_ecs::{ComponentId, Entity, Registry, Value};
use wirework_sim::{Blueprint, Draft, Engine, Game, Loaded, Material, Part, Source};

use crate::toml_text::TomlText;
use crate::{Edit, FileKind, Place, Project, Refusal};

#[derive(Clone)]
pub(crate) struct Staged {
    engine: Arc<Engine>,
    /// What the files said when they were last read.
    pub draft: Arc<Draft>,
    texts: BTreeMap<String, Arc<str>>,
    /// The errors in the settings, levels, prefabs, tables and materials then.
    errors: Vec<String>,
    /// The files that have been written or deleted since the project was looked at.
    changed: Vec<String>,
}

fn errors_of(loaded: &Loaded) -> Vec<String> {
    let errors = loaded.problems.iter().filter(|problem| problem.is_error());
    let kinds = [FileKind::Settings, FileKind::Level, FileKind::Prefab, FileKind::Table, FileKind::Material];
    let in_toml = errors.filter(|error| kinds.contains(&FileKind::of(&error.path.to_string_lossy())));
    in_toml.map(|error| format!("{}; {}", error.message, error.help)).collect()
}

impl Staged {
    pub(crate) fn of(project: &Project) -> Staged {
        let texts = project.names().filter_map(|name| Some((name.to_owned(), project.text(name)?.clone())));
        Staged {
            engine: project.engine().clone(),
            draft: project.loaded().draft.clone(),
            texts: texts.collect(),
            errors: errors_of(project.loaded()),
            changed: Vec::new(),
        }
    }

    pub(crate) fn registry(&self) -> &Arc<Registry> {
        self.draft.names.environment().registry()
    }

    pub(crate) fn has(&self, file: &str) -> bool {
        self.texts.contains_key(file)
    }

    pub(crate) fn blueprint(&self, file: &str) -> Option<&Arc<Blueprint>> {
        self.draft.blueprints().find(|found| *found.file == *file)?.blueprint.as_ref()
    }

    /// A part as its prefab gives it.
    pub(crate) fn inherited(&self, part: &Part) -> Option<Part> {
        let copied = part.copied?;
        Some(copied.inherit(self.draft.prefabs[copied.prefab].blueprint.as_ref()?))
    }

    /// If a component is a Material: the values that it has from a shared file, or else its defaults.
    pub(crate) fn shared_material(&self, component: ComponentId, file: &Value) -> Option<Vec<Value>> {
        let (Value::Text(file), true) = (file, self.registry().id::<Material>() == Some(component)) else {
            return None;
        };
        let defaults = || self.registry().info(component).defaults();
        Some(self.draft.names.looks().material(file).map_or_else(defaults, <[Value]>::to_vec))
    }

    /// A file that is ready to be edited.
    pub(crate) fn toml(&self, file: &str) -> Result<TomlText<'_>, Refusal> {
        Ok(TomlText::new(self.stretch(file, &[])?[1]))
    }

    /// Enough of a file to hold the tables of some of its entities.
    pub(crate) fn toml_near(&self, file: &str, entities: &[Entity]) -> Result<TomlText<'_>, Refusal> {
        Ok(TomlText::new(self.stretch(file, entities)?[1]))
    }

    /// A file's text in three pieces, of which the second has the tables of some entities. With none, it is all of it.
    fn stretch(&self, file: &str, entities: &[Entity]) -> Result<[&str; 3], Refusal> {
        let is_toml = |text: &str| self.blueprint(file).is_some() || toml_edit::Document::parse(text).is_ok();
        let text = self.texts.get(file).filter(|text| is_toml(text)).ok_or_else(|| {
            Refusal(format!("{file} cannot be read, so it is left as it is. The console says what to mend."))
        })?;
        let near = || {
            let level =
                self.blueprint(file).filter(|_| self.changed.iter().all(|changed| changed != file))?;
            let own = entities.iter().map(|entity| entity.index() as usize);
            let own = own.map(|index| level.parts[index].copied.map_or(index, |copied| copied.root));
            // With a neighbour on each side, as the comments above an entity lie in the stretch before its own.
            let (first, last) = (own.clone().min()?.saturating_sub(1), own.max()? + 2);
            let from = if first == 0 { 0 } else { *level.starts.get(first)? };
            Some((from, *level.starts.get(last).or(level.starts.last())?))
        };
        let (from, to) = near().unwrap_or((0, text.len()));
        Ok([&text[..from], &text[from..to], &text[to..]])
    }

    /// Changes one TOML file. The draft stays as it was until [`Staged::reload`].
    pub(crate) fn change(
        &mut self,
        file: &str,
        change: impl FnOnce(&mut TomlText<'_>, &Staged) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        self.change_near(file, &[], change)
    }

    /// As [`Staged::change`], but quicker, for a change of only the tables of some entities, or just after them.
    pub(crate) fn change_near(
        &mut self,
        file: &str,
        entities: &[Entity],
        change: impl FnOnce(&mut TomlText<'_>, &Staged) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let [before, near, after] = self.stretch(file, entities)?;
        let mut toml = TomlText::new(near);
        change(&mut toml, self)?;
        let text = [before, &toml.to_string(), after].concat();
        self.write(file, Some(text));
        Ok(())
    }

    pub(crate) fn write(&mut self, file: &str, text: Option<String>) {
        if self.texts.get(file).map(|old| &**old) == text.as_deref() {
            return;
        }
        match text {
            Some(text) => self.texts.insert(file.to_owned(), text.into()),
            None => self.texts.remove(file),
        };
        if !self.changed.iter().any(|name| name == file) {
            self.changed.push(file.to_owned());
        }
    }

    /// Makes another edit part of this one.
    pub(crate) fn take(&mut self, edit: Edit) {
        edit.files.into_iter().for_each(|(file, text)| self.write(&file, text));
    }

    pub(crate) fn reload(&mut self) {
        let files = self.texts.iter().map(|(name, text)| (name.clone(), Ok(text.clone())));
        let source = Source::already_read(files).with_importer(self.draft.names.models().importer().cloned());
        let loaded = Game::reload(self.engine.clone(), &source, &self.draft);
        (self.errors, self.draft) = (errors_of(&loaded), loaded.draft);
    }

    /// Refuses changes that put an error in the settings, a level, a prefab or a table which `before` did not have.
    pub(crate) fn checked(mut self, before: &Staged) -> Result<Staged, Refusal> {
        self.reload();
        match self.errors.iter().find(|error| !before.errors.contains(error)) {
            Some(error) if self.errors.len() > before.errors.len() => {
                Err(Refusal(format!("That cannot be done: {error}.")))
            }
            _ => Ok(self),
        }
    }

    pub(crate) fn into_edit(self, label: impl Into<String>, place: Place) -> Edit {
        let files =
            self.changed.iter().map(|file| (file.clone(), self.texts.get(file).map(|text| text.to_string())));
        Edit { label: label.into(), place, files: files.collect(), joins: false, moves: Vec::new() }
    }
}

/// A name without the number that makes it unique: `box` for `box_2`.
pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('_')
        .filter(|(stem, end)| !stem.is_empty() && end.parse::<u32>().is_ok())
        .map_or(name, |(stem, _)| stem)
}
