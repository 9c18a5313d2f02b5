//! Which entities have each name, and which are in each group.
//!
//! It follows from the world alone, and so is no part of the state. Change stamps say where to look for news.

use std::collections::{BTreeMap, BTreeSet};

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

#[derive(Clone, Default)]
pub(crate) struct Directory<T> {
    entries: BTreeMap<Text, Entry>,
    /// By entity index: what is filed.
    filed: Vec<Option<(Entity, T)>>,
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
                self.filed.resize(self.filed.len().max(index + 1), None);
                self.filed[index] = Some((entity, now.clone()));
                for word in now.words() {
                    let entry = self.entries.entry(word).or_default();
                    entry.entities.insert(entity);
                    entry.list = None;
                }
            }
        }
    }

    fn unfile(&mut self, index: usize) {
        let Some((entity, was)) = self.filed.get_mut(index).and_then(Option::take) else { return };
        for word in was.words() {
            let Some(entry) = self.entries.get_mut(&word) else { continue };
            entry.entities.remove(&entity);
            entry.list = None;
            if entry.entities.is_empty() {
                self.entries.remove(&word);
            }
        }
    }

    pub(super) fn entities(&self, word: &str) -> &BTreeSet<Entity> {
        static NOBODY: BTreeSet<Entity> = BTreeSet::new();
        self.entries.get(word).map_or(&NOBODY, |entry| &entry.entities)
    }

    pub(super) fn list(&mut self, word: &str) -> List<Entity> {
        let Some(Entry { entities, list }) = self.entries.get_mut(word) else { return List::new() };
        list.get_or_insert_with(|| entities.iter().copied().collect()).clone()
    }
}
