//! Deleting entities, and changing their parents.

use wirework_ecs::{Entity, Transform};

use super::carry::{Moves, carry_over};
use super::{Scene, index_of, table_of};
use crate::{Edit, Refusal};

impl Scene {
    /// Deletes entities and all that is below them. Fields and parameters that name one are cleared, in every file;
    /// a graph that names one gets an error.
    pub fn delete(&self, entities: &[Entity]) -> Result<Edit, Refusal> {
        let tops = self.topmost(entities);
        self.own(&tops, "deleted")?;
        self.keep_root(&tops, "deleted")?;
        let doomed = self.with_descendants(&tops);
        let mut files = self.files.clone();
        files.change_near(&self.file, &doomed, |toml, _| {
            let own = doomed.iter().filter(|&&entity| !self.is_inherited(entity));
            own.for_each(|&entity| toml.delete(&table_of(&self.part(entity).keys)));
            Ok(())
        })?;
        let moves: Moves = doomed.into_iter().map(|entity| (index_of(entity), None)).collect();
        Ok(self.edit(carry_over(&self.files, files, &self.file, moves)?, "Delete", &tops))
    }

    fn keep_root(&self, entities: &[Entity], done: &str) -> Result<(), Refusal> {
        match entities.iter().find(|&&entity| self.is_prefab() && index_of(entity) == 0) {
            Some(&root) => {
                Err(Refusal(format!("`{}` is this prefab's root, so it cannot be {done}.", self.name(root))))
            }
            None => Ok(()),
        }
    }

    /// Why entities cannot be made children of `parent`, if they cannot.
    pub fn can_reparent(&self, entities: &[Entity], parent: Option<Entity>) -> Result<(), Refusal> {
        let tops = self.topmost(entities);
        self.own(&tops, "given another parent")?;
        self.keep_root(&tops, "given a parent")?;
        let mut above =
            parent.into_iter().flat_map(|parent| [parent].into_iter().chain(self.ancestors(parent)));
        match above.find(|above| tops.contains(above)) {
            Some(entity) => Err(Refusal(format!("`{}` cannot go inside itself.", self.name(entity)))),
            None => Ok(()),
        }
    }

    /// Makes entities children of `parent`, or of nothing, and leaves them where they are in the world.
    pub fn reparent(&self, entities: &[Entity], parent: Option<Entity>) -> Result<Edit, Refusal> {
        let parent = parent.or(self.roots.first().copied().filter(|_| self.is_prefab()));
        self.can_reparent(entities, parent)?;
        let outer = parent.map_or(Transform::IDENTITY, |parent| self.world_transform(parent));
        let files = self.rewritten(&self.topmost(entities), |entity, part, _| {
            match std::mem::replace(&mut part.parent, parent.map(index_of)) == part.parent {
                true => Ok(()),
                false => self.put_transform(part, self.world_transform(entity).relative_to(outer)),
            }
        })?;
        Ok(self.edit(files, "Change parent of", entities))
    }
}
