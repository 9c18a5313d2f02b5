//! One level or prefab as the editor sees it, and the edits of it.
//!
//! Most edits change a copy of an entity's [`Part`], and `writer` turns the difference into text. Those that move
//! entities between files change the structure first, and `carry` then restores every value.

mod adding;
mod carry;
mod clipboard;
mod fields;
mod formulas;
mod graphs;
mod land;
mod looks;
mod order;
mod overrides;
mod placeless;
mod prefabs;
mod sounds;
mod structure;
mod writer;

use std::collections::HashMap;
use std::sync::Arc;

use wirework_ecs::{ComponentId, Entity, Text, Transform, Value, World};
use wirework_sim::{Blueprint, Draft, Models, Part, Socket};

pub use self::adding::NewEntity;
pub use self::graphs::{Attached, Holder};
pub use self::land::NewLand;
pub use self::order::Way;
pub use self::overrides::Override;
pub use self::placeless::Placeless;
pub(crate) use self::writer::{Writer, graph_of, table_of};
use crate::staged::Staged;
use crate::{Edit, Place, Project, Refusal};

/// A level or a prefab, with a world of its entities in which no graph runs.
///
/// An entity's name is its key in the file; a child that a copy has from its prefab is named by its path, such as
/// `car/wheel`. Names last from one revision to the next, and [`Entity`] handles do not. A method that returns an
/// [`Edit`] changes nothing itself. The edit's place names the entities to select afterwards.
pub struct Scene {
    file: String,
    files: Staged,
    revision: u64,
    blueprint: Arc<Blueprint>,
    world: World,
    roots: Vec<Entity>,
    by_name: HashMap<Text, Entity>,
    /// The components that a preview has changed in the world.
    previewed: Vec<(Entity, ComponentId)>,
}

/// The entity of the part at `index`.
fn entity_at(index: usize) -> Entity {
    Entity::new(index as u32, 1)
}

fn index_of(entity: Entity) -> usize {
    entity.index() as usize
}

impl Scene {
    /// The level or prefab in `file`. It is empty if the file is missing or is not TOML.
    pub fn new(project: &Project, file: &str) -> Scene {
        Scene { revision: project.revision(), ..Scene::of(Staged::of(project), file) }
    }

    pub(crate) fn of(files: Staged, file: &str) -> Scene {
        let blueprint = files.blueprint(file).cloned().unwrap_or_default();
        let mut world = blueprint.to_world(files.registry().clone());
        Socket::place_all(&mut world, files.draft.names.models());
        let entities = (0..blueprint.parts.len()).map(entity_at);
        Scene {
            file: file.to_owned(),
            files,
            revision: 0,
            roots: entities.clone().filter(|&entity| world.parent(entity).is_none()).collect(),
            by_name: entities
                .rev()
                .map(|entity| (blueprint.parts[index_of(entity)].path.clone(), entity))
                .collect(),
            blueprint,
            world,
            previewed: Vec::new(),
        }
    }

    /// Catches up with the project, and says whether that made a new world. It is free if nothing has changed.
    pub fn refresh(&mut self, project: &Project) -> bool {
        if self.revision == project.revision() {
            return false;
        }
        let files = Staged::of(project);
        let is_same = files.blueprint(&self.file).is_some_and(|new| Arc::ptr_eq(new, &self.blueprint));
        match is_same {
            true => {
                Socket::place_all(&mut self.world, files.draft.names.models());
                self.files = files;
            }
            false => *self = Scene::of(files, &self.file),
        }
        self.revision = project.revision();
        !is_same
    }

    /// Its file, such as `levels/main.toml`.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The revision of the project that it shows.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether it is a prefab, and not a level.
    pub fn is_prefab(&self) -> bool {
        self.prefab_index().is_some()
    }

    fn prefab_index(&self) -> Option<usize> {
        self.files.draft.prefabs.iter().position(|prefab| *prefab.file == *self.file)
    }

    /// Whether its file is there, and is TOML.
    pub fn is_readable(&self) -> bool {
        self.files.blueprint(&self.file).is_some()
    }

    /// The game that it is part of.
    pub fn draft(&self) -> &Draft {
        &self.files.draft
    }

    /// The game's models.
    pub fn models(&self) -> &Models {
        self.files.draft.names.models()
    }

    /// What its file says, with each entity's part at that entity's index.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Its entities, with any preview.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Every entity: the file's own in its order, and then the children of its copies.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> + use<> {
        (0..self.blueprint.parts.len()).map(entity_at)
    }

    /// The entities without a parent, in file order. The world has each one's children.
    pub fn roots(&self) -> &[Entity] {
        &self.roots
    }

    /// The entity with a name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.by_name.get(name).copied()
    }

    /// The entities of a selection that still exist.
    pub fn find_all(&self, names: &[String]) -> Vec<Entity> {
        names.iter().filter_map(|name| self.find(name)).collect()
    }

    /// An entity's name. It panics for an entity of another world.
    pub fn name(&self, entity: Entity) -> &str {
        &self.part(entity).path
    }

    /// What the files say of an entity. It panics for an entity of another world.
    pub fn part(&self, entity: Entity) -> &Part {
        &self.blueprint.parts[index_of(entity)]
    }

    /// The copy that an entity is, or came with, and that copy's prefab.
    pub fn copy_of(&self, entity: Entity) -> Option<(Entity, &str)> {
        let copied = self.part(entity).copied?;
        Some((entity_at(copied.root), &self.files.draft.prefabs[copied.prefab].file))
    }

    /// Whether it is a child that a copy has from its prefab, and so has no key of its own in this file.
    pub fn is_inherited(&self, entity: Entity) -> bool {
        self.part(entity).keys.len() > 1
    }

    /// An entity's parent, that one's parent, and so on.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.world.parent(entity), |&below| self.world.parent(below))
    }

    /// Those of some entities that are not below another of them.
    pub fn topmost(&self, entities: &[Entity]) -> Vec<Entity> {
        let chosen: std::collections::HashSet<Entity> = entities.iter().copied().collect();
        let is_top = |&entity: &Entity| !self.ancestors(entity).any(|above| chosen.contains(&above));
        entities.iter().copied().filter(is_top).collect()
    }

    /// Some entities and all that is below them, in file order.
    pub fn with_descendants(&self, entities: &[Entity]) -> Vec<Entity> {
        let (mut all, mut next) = (self.topmost(entities), 0);
        while let Some(&entity) = all.get(next) {
            all.extend(self.world.children(entity));
            next += 1;
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Shows an entity at a place in the world, until [`Scene::end_preview`] or the next edit.
    pub fn preview_transform(&mut self, entity: Entity, in_world: Transform) {
        if self.world.set_world_transform(entity, in_world) {
            self.previewed.push((entity, ComponentId::TRANSFORM));
        }
    }

    /// Shows a value in a field, given by its place in its component, until then too.
    pub fn preview_field(&mut self, entity: Entity, component: ComponentId, field: usize, value: &Value) {
        let id = self.world.registry().fields(component).nth(field).map(|(id, _)| id);
        if id.is_some_and(|id| self.world.set_field(entity, id, value).is_ok()) {
            self.previewed.push((entity, component));
        }
    }

    /// The value that a field is shown with, while its component is being previewed.
    pub fn previewed_field(&self, entity: Entity, component: ComponentId, field: usize) -> Option<Value> {
        let (id, _) = self.world.registry().fields(component).nth(field)?;
        self.world.field(entity, id).ok().filter(|_| self.previewed.contains(&(entity, component)))
    }

    /// Makes the world what the files say again.
    pub fn end_preview(&mut self) {
        for (entity, component) in std::mem::take(&mut self.previewed) {
            if let Some(values) = self.values(self.part(entity), component) {
                self.world.insert_values(entity, component, &values).expect("they were there before");
            }
        }
    }

    /// The file's last entity, after which new ones go.
    fn last(&self) -> Option<Entity> {
        self.blueprint.parts.iter().rposition(|part| part.keys.len() == 1).map(entity_at)
    }

    fn defaults(&self, component: ComponentId) -> Vec<Value> {
        self.world.registry().info(component).defaults()
    }

    /// A part's values for a component, if it has that component.
    fn values(&self, part: &Part, component: ComponentId) -> Option<Vec<Value>> {
        let always = || (component == ComponentId::TRANSFORM).then(|| self.defaults(component));
        part.components.get(&component).cloned().or_else(always)
    }

    /// The files after `change` has had each entity's part, beside what its prefab gives it.
    fn rewritten(
        &self,
        entities: &[Entity],
        mut change: impl FnMut(Entity, &mut Part, Option<&Part>) -> Result<(), Refusal>,
    ) -> Result<Staged, Refusal> {
        let mut files = self.files.clone();
        files.change_near(&self.file, entities, |toml, files| {
            let mut writer = Writer::new(toml, files, &self.blueprint.parts);
            for &entity in entities {
                let (old, base) = (self.part(entity), files.inherited(self.part(entity)));
                let mut new = old.clone();
                change(entity, &mut new, base.as_ref())?;
                writer.entity(old, &new, base.as_ref());
            }
            Ok(())
        })?;
        Ok(files)
    }

    /// An edit that is labelled `Move coin` or `Move 3 entities`.
    fn edit(&self, files: Staged, verb: &str, entities: &[Entity]) -> Edit {
        self.edit_named(files, verb, entities.iter().map(|&entity| self.name(entity).to_owned()).collect())
    }

    fn edit_named(&self, files: Staged, verb: &str, names: Vec<String>) -> Edit {
        let label = match &names[..] {
            [one] => format!("{verb} {one}"),
            several => format!("{verb} {} entities", several.len()),
        };
        files.into_edit(label, Place::Entities(self.file.clone(), names))
    }

    /// Refuses what only an entity with a key of its own can have done to it.
    fn own(&self, entities: &[Entity], done: &str) -> Result<(), Refusal> {
        match entities.iter().find(|&&entity| self.is_inherited(entity)) {
            Some(&child) => Err(Refusal(format!(
                "`{}` comes with its prefab, so it cannot be {done} here. Open the prefab, or unlink the copy.",
                self.name(child)
            ))),
            None => Ok(()),
        }
    }
}
