//! The order of entities that have one parent, which is that of their tables in the file.

use std::collections::HashSet;

use wirework_ecs::Entity;

use super::{Scene, table_of};
use crate::{Edit, Refusal};

/// Which way an entity moves among its siblings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    /// Towards the first.
    Up,
    /// Towards the last.
    Down,
}

impl Scene {
    /// The children of `parent`, or the roots, that have keys of their own in this file, in order.
    pub(super) fn own_children(&self, parent: Option<Entity>) -> Vec<Entity> {
        let all = parent.map_or(&self.roots[..], |parent| self.world.children(parent));
        all.iter().copied().filter(|&entity| !self.is_inherited(entity)).collect()
    }

    /// Each entity that has to go before a sibling, with that sibling, for some to move one place.
    fn overtakings(&self, entities: &[Entity], way: Way) -> Vec<[Entity; 2]> {
        let mut parents: Vec<Option<Entity>> = entities.iter().map(|&it| self.world.parent(it)).collect();
        parents.sort_unstable();
        parents.dedup();
        let (chosen, mut found) = (entities.iter().collect::<HashSet<&Entity>>(), Vec::new());
        for parent in parents {
            let mut siblings = self.own_children(parent);
            if way == Way::Down {
                siblings.reverse();
            }
            for place in 1..siblings.len() {
                let (passed, moving) = (siblings[place - 1], siblings[place]);
                if chosen.contains(&moving) && !chosen.contains(&passed) {
                    siblings.swap(place - 1, place);
                    found.push(if way == Way::Up { [moving, passed] } else { [passed, moving] });
                }
            }
        }
        found
    }

    /// Whether any of some entities has a sibling to pass.
    pub fn can_reorder(&self, entities: &[Entity], way: Way) -> bool {
        !self.overtakings(&self.topmost(entities), way).is_empty()
    }

    /// Moves entities one place among their siblings. Those that are at the end already stay there.
    pub fn reorder(&self, entities: &[Entity], way: Way) -> Result<Edit, Refusal> {
        let (tops, mut files) = (self.topmost(entities), self.files.clone());
        self.own(&tops, "put in another order")?;
        files.change(&self.file, |toml, _| {
            for [moving, passed] in self.overtakings(&tops, way) {
                // What is below it comes too, so that the file still reads as the tree does.
                for entity in self.with_descendants(&[moving]).into_iter().filter(|&it| !self.is_inherited(it)) {
                    if !toml.move_before(&table_of(&self.part(entity).keys), &table_of(&self.part(passed).keys)) {
                        return Err(Refusal(format!(
                            "`{}` and `{}` are written in different styles in {}. Change their order in its text.",
                            self.name(entity),
                            self.name(passed),
                            self.file
                        )));
                    }
                }
            }
            Ok(())
        })?;
        Ok(self.edit(files, if way == Way::Up { "Move up" } else { "Move down" }, entities))
    }
}
