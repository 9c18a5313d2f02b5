//! Making a prefab of entities, and entities of a prefab.

use std::collections::HashMap;

use wirework_ecs::{Entity, Text};

use super::adding::Namer;
use super::carry::{Moves, carry_over};
use super::clipboard::{owner, rename_references, transplant};
use super::writer::after;
use super::{Scene, entity_at, index_of, table_of};
use crate::staged::{Staged, stem};
use crate::toml_text::{TomlText, join, quoted};
use crate::{Edit, FileKind, Place, Project, Refusal, short_name};

impl Scene {
    /// A name for a prefab made of an entity, which no prefab has yet.
    pub fn prefab_name(&self, project: &Project, entity: Entity) -> String {
        let wish = stem(self.name(entity));
        project
            .numbered_file_name(FileKind::Prefab, wish)
            .map_or(wish.to_owned(), |file| short_name(&file).to_owned())
    }

    /// What could not be read would be lost by an edit that writes entities out afresh.
    pub(super) fn whole(&self) -> Result<(), Refusal> {
        let message = format!("{} or one of its prefabs has an error. Mend that first.", self.file);
        if self.blueprint.whole { Ok(()) } else { Err(Refusal(message)) }
    }

    /// Makes `prefabs/NAME.toml` of an entity and all that is below it, and makes the entity a copy of that.
    pub fn make_prefab(&self, project: &Project, entity: Entity, name: &str) -> Result<Edit, Refusal> {
        self.own(&[entity], "made a prefab")?;
        self.whole()?;
        let file = project.new_file_name(FileKind::Prefab, name)?;
        let (root, inside) = (self.name(entity), self.with_descendants(&[entity]));
        let own: HashMap<String, ()> =
            inside.iter().map(|&it| (self.part(it).keys[0].to_string(), ())).collect();

        let mut prefab = self.tables_of(&[entity])?;
        let kept = |name: &str| owner(name, &own).map(|_| name.to_owned()).unwrap_or_default();
        for key in &prefab.keys(&["entities"]) {
            rename_references(&mut prefab, &self.files, &["entities", key], &kept);
        }
        // The prefab keeps the rotation too, as the way that new copies face.
        let rotation = prefab.get(&["entities", root, "Transform", "rotation"]);
        prefab.remove(&["entities", root, "Transform", "position"]);
        prefab.remove_if_empty(&["entities", root, "Transform"]);

        let mut files = self.files.clone();
        files.write(&file, Some(prefab.to_string()));
        files.change(&self.file, |toml, _| {
            own.keys().filter(|key| *key != root).for_each(|key| toml.delete(&["entities", key]));
            for key in toml.keys(&["entities", root]).iter().filter(|key| *key != "parent") {
                toml.delete(&["entities", root, key]);
            }
            toml.set_before(&["entities", root, "prefab"], &quoted(&file), &after("prefab"));
            rotation.inspect(|angles| toml.set(&["entities", root, "Transform", "rotation"], angles));
            Ok(())
        })?;
        let key = &self.part(entity).keys[..];
        let moved = |inner: Entity| {
            let keys = &self.part(inner).keys;
            (index_of(inner), Some([key, keys.strip_prefix(key).unwrap_or(keys)].concat()))
        };
        let files = carry_over(&self.files, files, &self.file, inside.into_iter().map(moved).collect())?;
        Ok(self.edit(files.checked(&self.files)?, "Make a prefab of", &[entity]))
    }

    /// Makes ordinary entities of the copies that these entities are, or came with. Prefabs that are placed inside
    /// those stay linked.
    pub fn unlink(&self, entities: &[Entity]) -> Result<Edit, Refusal> {
        let copies = self.copies(entities)?;
        Ok(self.edit(self.unlinked(&copies)?.checked(&self.files)?, "Unlink", &copies))
    }

    /// The copies that some entities are, or came with.
    pub(super) fn copies(&self, entities: &[Entity]) -> Result<Vec<Entity>, Refusal> {
        let mut copies: Vec<Entity> =
            entities.iter().filter_map(|&entity| Some(self.copy_of(entity)?.0)).collect();
        copies.sort_unstable();
        copies.dedup();
        if copies.is_empty() {
            Err(Refusal("That is not a copy of a prefab.".to_owned()))
        } else {
            Ok(copies)
        }
    }

    fn unlinked(&self, copies: &[Entity]) -> Result<Staged, Refusal> {
        self.whole()?;
        let (mut files, mut namer, mut moves) = (self.files.clone(), Namer::new(self), Moves::new());
        let (before, prefabs) = (self.files.toml(&self.file)?, &self.files.draft.prefabs);
        files.change(&self.file, |toml, _| {
            for (root, copied) in
                copies.iter().filter_map(|&root| Some((self.name(root), self.part(root).copied?)))
            {
                let parts = prefabs[copied.prefab].blueprint.iter().flat_map(|prefab| &prefab.parts);
                let mut names: HashMap<&Text, Text> = HashMap::new();
                ["without", "children"].iter().for_each(|key| toml.delete(&["entities", root, key]));
                for (index, original) in parts.enumerate() {
                    let name = || if index == 0 { root.into() } else { namer.name(&original.keys[0]).into() };
                    let name = names.entry(&original.keys[0]).or_insert_with(name).clone();
                    let keys = [&[name], &original.keys[1..]].concat();
                    let (old, table) = (&self.blueprint.parts[copied.place_of(index)], table_of(&keys));
                    if index > 0 {
                        move_overrides(&before, &table_of(&old.keys), toml, &table);
                    }
                    match (original.copied, join(&table, &["prefab"])) {
                        _ if keys.len() > 1 => {}
                        (Some(inner), path) => {
                            toml.set_before(&path, &quoted(&prefabs[inner.prefab].file), &after("prefab"))
                        }
                        (None, path) => toml.remove(&path),
                    }
                    moves.insert(copied.place_of(index), Some(keys));
                }
            }
            Ok(())
        })?;
        carry_over(&self.files, files, &self.file, moves)
    }
}

/// Starts a child's new table from its old one, for the sake of the comments.
fn move_overrides(from: &TomlText<'_>, old: &[&str], to: &mut TomlText<'_>, new: &[&str]) {
    if new.len() == 2 || from.has(old) {
        transplant(from, old, to, new);
        ["without", "children"].iter().for_each(|key| to.delete(&join(new, &[key])));
        (3..=new.len()).rev().for_each(|length| to.remove_if_empty(&new[..length]));
    }
}

impl Project {
    /// Deletes a prefab. Its copies stay, as ordinary entities; a graph that spawns it gets an error.
    pub fn delete_prefab(&self, prefab: &str) -> Result<Edit, Refusal> {
        let mut files = Staged::of(self);
        let draft = files.draft.clone();
        let index = draft.prefabs.iter().position(|found| *found.file == *prefab);
        let index = index.ok_or_else(|| Refusal(format!("{prefab} is not a prefab.")))?;
        for file in draft.prefabs.iter().chain(&draft.levels).map(|found| found.file.as_str()) {
            let parts =
                files.blueprint(file).into_iter().flat_map(|blueprint| blueprint.parts.iter().enumerate());
            let copies =
                parts.filter(|(_, part)| part.copied.is_some_and(|it| it.prefab == index && it.part == 0));
            let copies: Vec<Entity> = copies.map(|(at, _)| entity_at(at)).collect();
            if !copies.is_empty() {
                files = Scene::of(files, file).unlinked(&copies)?;
                files.reload();
            }
        }
        files.write(prefab, None);
        Ok(files.into_edit(format!("Delete prefab {}", short_name(prefab)), Place::File(prefab.to_owned())))
    }
}
