//! Which entities have each name, and which are in each group.
//!
//! It follows from the world alone, and so is no part of the state. Change stamps say where to look for news.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use wirework_ecs::{Component, Entity, List, Stamp, Text, World};

use crate::features::names::{Groups, Name};

/// A component that files its entity under some words.
pub(crate) trait Filed: Component + PartialEq {
    fn words(&self) -> impl Iterator<Item = Text>;
}

impl Filed for Name {
    fn words(&self) -> impl Iterator<Item = Text> {
        std::iter::once(self.text.clone())
    }
}

impl Filed for Groups {
    fn words(&self) -> impl Iterator<Item = Text> {
        self.names.iter()
    }
}

#[derive(Clone, Default)]
struct Entry {
    entities: BTreeSet<Entity>,
    /// The same, if graphs have asked for them since they last changed.
    list: Option<List<Entity>>,
}

/// Clones share its parts until they change.
#[derive(Clone, Default)]
pub(crate) struct Directory<T> {
    entries: Arc<BTreeMap<Text, Entry>>,
    /// By entity index: what is filed.
    filed: Arc<Vec<Option<(Entity, T)>>>,
    seen: Stamp,
}

impl<T: Filed + Clone> Directory<T> {
    /// Takes in what has changed in a world that logs the removals of `T`.
    pub(super) fn refresh(&mut self, world: &mut World) {
        for entity in world.registry().id::<T>().map(|id| world.take_removed(id)).unwrap_or_default() {
            self.unfile(entity.index() as usize);
        }
        for (entity, now) in world.changed::<T>(std::mem::replace(&mut self.seen, world.stamp())) {
            let index = entity.index() as usize;
            if !matches!(self.filed.get(index), Some(Some((known, was))) if *known == entity && was == now) {
                self.unfile(index);
                let filed = Arc::make_mut(&mut self.filed);
                filed.resize(filed.len().max(index + 1), None);
                filed[index] = Some((entity, now.clone()));
                for word in now.words() {
                    let entry = Arc::make_mut(&mut self.entries).entry(word).or_default();
                    entry.entities.insert(entity);
                    entry.list = None;
                }
            }
        }
    }

    fn unfile(&mut self, index: usize) {
        let Some((entity, was)) = Arc::make_mut(&mut self.filed).get_mut(index).and_then(Option::take) else {
            return;
        };
        let entries = Arc::make_mut(&mut self.entries);
        for word in was.words() {
            let Some(entry) = entries.get_mut(&word) else { continue };
            entry.entities.remove(&entity);
            entry.list = None;
            if entry.entities.is_empty() {
                entries.remove(&word);
            }
        }
    }

    pub(super) fn entities(&self, word: &str) -> &BTreeSet<Entity> {
        static NOBODY: BTreeSet<Entity> = BTreeSet::new();
        self.entries.get(word).map_or(&NOBODY, |entry| &entry.entities)
    }

    pub(super) fn list(&mut self, word: &str) -> List<Entity> {
        if let Some(list) = self.entries.get(word).map_or(Some(List::new()), |entry| entry.list.clone()) {
            return list;
        }
        let Entry { entities, list } = Arc::make_mut(&mut self.entries).entry(word.into()).or_default();
        list.insert(entities.iter().copied().collect()).clone()
    }
}
