//! The game's models: their settings, and removing them.

use std::collections::BTreeSet;

use wirework_assets::model::Import;
use wirework_ecs::{Entity, Reflect, Text, Value};
use wirework_import::Progress;
use wirework_sim::{ClipSettings, ModelSettings, Models};

use crate::staged::Staged;
use crate::toml_text::{TomlText, written};
use crate::{Edit, FileKind, Place, Project, Refusal, Symbol, short_name};

/// Where removed assets go. Like any folder whose name starts with a dot, it is no part of the game.
const REMOVED: &str = ".removed";

impl Project {
    /// The game's models, the built-in ones too. One that is asked for is imported in the background.
    pub fn models(&self) -> &Models {
        self.loaded().draft.names.models()
    }

    /// What is being imported, if anything is.
    pub fn importing(&self) -> Option<Progress> {
        self.disk.as_ref()?.models.progress()
    }

    /// How many bytes an imported file has on disk, with those that it is known to need.
    pub fn size_of_asset(&self, model: &str) -> Option<u64> {
        let disk = &self.disk.as_ref()?.models;
        Some(
            disk.size(model)?
                + self.needs(model).unwrap_or_default().iter().filter_map(|it| disk.size(it)).sum::<u64>(),
        )
    }

    fn needs(&self, model: &str) -> Option<&[String]> {
        match self.models().import(model)? {
            Import::Done(imported) => Some(&imported.needs),
            Import::Failed(_) => Some(&[]),
            Import::Pending => None,
        }
    }

    /// A model that is known to need a file.
    pub(crate) fn model_that_needs(&self, file: &str) -> Option<&str> {
        let needs_it = |model: &&str| self.needs(model).is_some_and(|all| all.iter().any(|it| it == file));
        self.names_of(FileKind::Model).filter(|_| FileKind::of(file) != FileKind::Model).find(needs_it)
    }

    /// The file of a model's settings, in the letter case that this game gives it. It need not exist.
    pub fn settings_of_model(&self, model: &str) -> String {
        let name = ModelSettings::file_of(model);
        self.names_of(FileKind::ModelSettings)
            .find(|it| it.to_lowercase() == name.to_lowercase())
            .map_or(name.clone(), str::to_owned)
    }

    /// Changes a model's settings, as a step that is labelled with a `verb` and the model's name.
    pub fn change_model(
        &self,
        model: &str,
        verb: &str,
        change: impl FnOnce(&mut ModelSettings),
    ) -> Result<Edit, Refusal> {
        let old =
            self.models().settings(model).ok_or_else(|| Refusal(format!("There is no model {model}.")))?;
        let (mut new, mut files, file) = (old.clone(), Staged::of(self), self.settings_of_model(model));
        change(&mut new);
        if self.read_error(&file).is_none() && !files.has(&file) {
            files.write(&file, Some(String::new()));
        }
        let mut toml = files.toml(&file)?;
        write_settings(&mut toml, old, &new);
        let text = Some(toml.to_string()).filter(|it| !it.trim().is_empty());
        files.write(&file, text);
        Ok(files.into_edit(format!("{verb} {}", short_name(model)), Place::File(model.to_owned())))
    }

    /// The models in `assets` that nothing names, but for others of them. It is refused while a file that may name one
    /// cannot be understood.
    pub fn unused_models(&self) -> Result<Vec<String>, Refusal> {
        let mut unused = Vec::new();
        for model in self.names_of(FileKind::Model) {
            unused.push((model, self.users_of(&Symbol::File(model.to_owned()))?));
        }
        loop {
            let going: BTreeSet<String> = unused.iter().map(|it| self.settings_of_model(it.0)).collect();
            unused.retain(|(_, users)| users.is_subset(&going));
            if unused.len() == going.len() {
                return Ok(unused.into_iter().map(|it| it.0.to_owned()).collect());
            }
        }
    }

    /// Takes imported files out of the game, with their settings and the files that nothing else needs. They go to `.removed` in
    /// its folder. What uses one is left to show as a problem.
    pub fn remove_models(&self, models: &[String]) -> Result<Edit, Refusal> {
        let root = self.folder().filter(|_| !models.iter().any(|it| Models::is_built_in(it)));
        let root = root.ok_or_else(|| Refusal("A built-in model is no file of the game.".to_owned()))?;
        let (mut going, mut kept) = (BTreeSet::from_iter(models), BTreeSet::new());
        let all: Vec<_> = self.names_of(FileKind::Model).map(|it| (it, self.needs(it))).collect();
        for (model, needs) in all {
            let needs = needs.ok_or_else(|| {
                Refusal(format!("{model} is still being imported, so what it needs is not known yet."))
            })?;
            if models.iter().any(|it| it == model) { &mut going } else { &mut kept }.extend(needs);
        }
        if let Some(model) = models.iter().find_map(|it| self.model_that_needs(it)) {
            return Err(Refusal(format!("{model} needs it.")));
        }
        // A path in a model can lead to any file of the game.
        going.retain(|it| {
            let is_used = || !models.contains(it) && !self.uses(&Symbol::File(it.to_string())).is_empty();
            !kept.contains(it)
                && !is_used()
                && self.text(it).is_none()
                && it.to_lowercase().starts_with("assets/")
        });
        let folder = (1..)
            .map(|number| format!("{REMOVED}/{number}"))
            .find(|it| !root.join(it).exists())
            .unwrap_or_default();
        let settings =
            models.iter().map(|it| self.settings_of_model(it)).filter(|it| self.text(it).is_some());
        Ok(Edit {
            label: match models {
                [one] => format!("Remove {} {}", FileKind::of(one).noun(), short_name(one)),
                several => format!("Remove {} models", several.len()),
            },
            place: Place::File(models.first().cloned().unwrap_or_default()),
            files: settings.map(|it| (it, None)).collect(),
            joins: false,
            moves: going.into_iter().map(|it| [it.clone(), format!("{folder}/{it}")]).collect(),
        })
    }
}

/// Writes what differs.
pub(crate) fn write_settings(toml: &mut TomlText<'_>, old: &ModelSettings, new: &ModelSettings) {
    let values = |it: &ModelSettings| {
        let (side, lenders) =
            (it.largest_texture as i32, it.clips_from.iter().cloned().map(Value::Text).collect::<Vec<_>>());
        [Value::Float(it.scale), Value::Rotation(it.rotation), Value::Int(side), Value::List(lenders.into())]
            .map(Some)
    };
    let usual = values(&ModelSettings::default());
    for (index, key) in ["scale", "rotation", "largest_texture", "clips_from"].into_iter().enumerate() {
        let [old, new] =
            [old, new].map(|it| values(it)[index].clone().filter(|it| Some(it) != usual[index].as_ref()));
        put(toml, &[key], old, new);
    }
    for gone in old.clips.iter().filter(|it| new.clips.iter().all(|kept| kept.name != it.name)) {
        toml.delete(&["clips", &gone.name]);
    }
    for clip in &new.clips {
        let (before, table) = (
            old.clips.iter().find(|it| it.name == clip.name).cloned().unwrap_or_default(),
            ["clips", &clip.name],
        );
        toml.open(&table);
        let values =
            |it: &ClipSettings| [it.of.clone().map(Value::Text), it.from.map(seconds), it.to.map(seconds)];
        for (key, (old, new)) in
            ["of", "from", "to"].into_iter().zip(values(&before).into_iter().zip(values(clip)))
        {
            put(toml, &["clips", &clip.name, key], old, new);
        }
        for mark in before.marks.iter().chain(&clip.marks).map(|it| &it.0).collect::<BTreeSet<&Text>>() {
            let times = |it: &ClipSettings| match it
                .marks
                .iter()
                .filter(|it| it.0 == *mark)
                .map(|it| seconds(it.1))
                .collect::<Vec<_>>()
            {
                several if several.len() > 1 => Some(Value::List(several.into())),
                mut one => one.pop(),
            };
            put(toml, &["clips", &clip.name, "marks", mark], times(&before), times(clip));
        }
        toml.remove_if_empty(&["clips", &clip.name, "marks"]);
        toml.remove_if_empty(&table);
    }
    toml.remove_if_empty(&["clips"]);
}

fn seconds(time: f32) -> Value {
    Value::Float((time * 1000.0).round() / 1000.0)
}

fn put(toml: &mut TomlText<'_>, path: &[&str], old: Option<Value>, new: Option<Value>) {
    match new {
        _ if old == new => {}
        Some(value) => toml.set(path, &written(&value, &f32::ty(), &|_: Entity| String::new())),
        None => toml.remove(path),
    }
}
