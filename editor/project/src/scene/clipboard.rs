//! Duplicating entities, and copying and pasting them as the text of a level.

use std::collections::HashMap;

use wirework_ecs::{Entity, Type};

use super::adding::Namer;
use super::writer::{Writer, after, table_of};
use super::{Scene, index_of};
use crate::staged::Staged;
use crate::toml_text::{TomlText, join, quoted};
use crate::typed::Walk;
use crate::{Edit, Refusal};

/// Copies an entity's table, with its comments and its children's overrides.
pub(super) fn transplant(from: &TomlText<'_>, table: &[&str], to: &mut TomlText<'_>, new: &[&str]) {
    to.open(new);
    to.take_comments(new, from, table, false);
    let keys = from.keys(table);
    for key in keys.iter().filter(|key| *key != "children") {
        let (old, new) = (join(table, &[key]), join(new, &[key]));
        to.set(&new, &from.get(&old).unwrap_or_default());
        to.take_comments(&new, from, &old, true);
    }
    for child in &from.keys(&join(table, &["children"])) {
        transplant(from, &join(table, &["children", child]), to, &join(new, &["children", child]));
    }
}

/// Replaces each name of an entity in a table by what `new` gives for it.
pub(super) fn rename_references(
    toml: &mut TomlText<'_>,
    files: &Staged,
    table: &[&str],
    new: &dyn Fn(&str) -> String,
) {
    let visit = |toml: &mut TomlText<'_>, path: &[&str], ty: &Type| {
        if let Type::Map(_) = ty {
            // All at once, as one key's new name may be another's old one.
            let renamed = |key: &String| {
                let name = if key.is_empty() {
                    String::new()
                } else {
                    Some(new(key)).filter(|name| !name.is_empty())?
                };
                Some((name, toml.get(&join(path, &[key]))?))
            };
            let keys = toml.keys(path);
            if keys.iter().any(|key| !key.is_empty() && new(key) != *key) {
                let entries: Vec<_> = keys.iter().filter_map(renamed).collect();
                toml.set(path, "{}");
                entries.iter().for_each(|(key, item)| toml.set(&join(path, &[key]), item));
            }
        } else if let Some(name) = toml.texts(path).pop() {
            match if name.is_empty() { name.clone() } else { new(&name) } {
                // That is a `parent`.
                renamed if renamed.is_empty() && path.len() == 3 => toml.remove(path),
                renamed if renamed != name => toml.set(path, &quoted(&renamed)),
                _ => {}
            }
        }
    };
    Walk { wanted: &Type::Entity, visit: &visit }.entity(toml, files, table);
}

impl Scene {
    /// Copies entities, with all that is below them, to the same places under new names.
    pub fn duplicate(&self, entities: &[Entity]) -> Result<Edit, Refusal> {
        let tops = self.topmost(entities);
        self.own(&tops, "duplicated")?;
        let (files, added) = self.insert(&self.tables_of(&tops)?)?;
        let names = tops.iter().filter_map(|&top| added.get(self.name(top)).cloned()).collect();
        Ok(self.edit_named(files, "Duplicate", names))
    }

    /// A text with the tables of some entities, and of all that is below them.
    pub(super) fn tables_of(&self, tops: &[Entity]) -> Result<TomlText<'static>, Refusal> {
        let all = self.with_descendants(tops);
        let (toml, mut tables) = (self.files.toml_near(&self.file, &all)?, TomlText::new(""));
        for entity in all.into_iter().filter(|&entity| !self.is_inherited(entity)) {
            let table = table_of(&self.part(entity).keys);
            transplant(&toml, &table, &mut tables, &table);
        }
        Ok(tables)
    }

    /// Entities and all that is below them, as the text of a level in which they have the same places in the world.
    pub fn copy(&self, entities: &[Entity]) -> Result<String, Refusal> {
        let tops = self.topmost(entities);
        self.own(&tops, "copied")?;
        let mut tables = self.tables_of(&tops)?;
        let mut writer = Writer::new(&mut tables, &self.files, &self.blueprint.parts);
        for &top in tops.iter().filter(|&&top| self.world.parent(top).is_some()) {
            let (old, mut new) = (self.part(top), self.part(top).clone());
            new.parent = None;
            self.put_transform(&mut new, self.world_transform(top))?;
            writer.entity(old, &new, self.files.inherited(old).as_ref());
        }
        Ok(tables.to_string())
    }

    /// Adds the entities in the text of a level or a prefab, under names that are free. A name of an entity that is
    /// neither there nor here is cleared.
    pub fn paste(&self, text: &str) -> Result<Edit, Refusal> {
        self.paste_as(text, "Paste")
    }

    pub(super) fn paste_as(&self, text: &str, verb: &str) -> Result<Edit, Refusal> {
        let text = text.replace("\r\n", "\n");
        let tables = toml_edit::Document::parse(&text).ok();
        let tables = tables.filter(|found| {
            found
                .get("entities")
                .and_then(|item| item.as_table_like())
                .is_some_and(|all| all.iter().all(|(_, entity)| entity.is_table_like()))
        });
        let tables = tables.map(|_| TomlText::new(&text));
        let tables = tables.filter(|tables| !tables.keys(&["entities"]).is_empty());
        let tables = tables.ok_or_else(|| Refusal("The clipboard holds no entities.".to_owned()))?;
        let (files, added) = self.insert(&tables)?;
        let is_top = |name: &String| {
            tables.texts(&["entities", name, "parent"]).iter().all(|it| owner(it, &added).is_none())
        };
        let tops =
            tables.keys(&["entities"]).into_iter().filter(is_top).map(|name| added[&name].clone()).collect();
        Ok(self.edit_named(files.checked(&self.files)?, verb, tops))
    }

    /// Adds entities' tables, and gives the name that each has got.
    fn insert(&self, tables: &TomlText<'_>) -> Result<(Staged, HashMap<String, String>), Refusal> {
        let (names, mut namer) = (tables.keys(&["entities"]), Namer::new(self));
        let added: HashMap<String, String> =
            names.iter().map(|name| (name.clone(), namer.name(name))).collect();
        let renamed = |name: &str| match owner(name, &added) {
            Some(key) => format!("{}{}", added[key], &name[key.len()..]),
            None => self.find(name).map(|_| name.to_owned()).unwrap_or_default(),
        };
        let root = self.roots.first().filter(|&&root| self.is_prefab() && index_of(root) == 0);
        let mut files = self.files.clone();
        files.change_near(&self.file, self.last().as_slice(), |toml, files| {
            for name in &names {
                let table = ["entities", &added[name]];
                transplant(tables, &["entities", name], toml, &table);
                rename_references(toml, files, &table, &renamed);
                if let Some(&root) = root.filter(|_| !toml.has(&join(&table, &["parent"]))) {
                    toml.set_before(&join(&table, &["parent"]), &quoted(self.name(root)), &after("parent"));
                }
            }
            Ok(())
        })?;
        Ok((files, added))
    }
}

/// The key among `keys` that a name is, or is the path of a child of.
pub(super) fn owner<'a, T>(name: &'a str, keys: &HashMap<String, T>) -> Option<&'a str> {
    let starts = name.rmatch_indices('/').map(|(at, _)| &name[..at]);
    [name].into_iter().chain(starts).find(|key| keys.contains_key(*key))
}
