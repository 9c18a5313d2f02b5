//! Parents and children, and the world transforms that follow from them.

use std::iter;

use crate::{ComponentId, Entity, Stamp, Transform, World};

/// Why an entity cannot be given a parent. The world is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HierarchyError {
    /// The child or the parent is not alive.
    #[error("the entity does not exist")]
    Dead,
    /// The parent is the child, or is below it.
    #[error("an entity cannot be a child of itself or of one of its descendants")]
    Cycle,
}

#[derive(Clone, Debug, Default)]
struct Links {
    /// `Entity::NONE` at a root.
    parent: Entity,
    children: Vec<Entity>,
}

/// Links between live entities, which are all that its methods may be given.
///
/// They are kept by entity index and outside the archetypes, so that reparenting moves no rows. The table
/// reaches only as far as the last entity that was ever linked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hierarchy {
    links: Vec<Links>,
}

impl Hierarchy {
    #[inline]
    pub(crate) fn parent(&self, entity: Entity) -> Option<Entity> {
        Some(self.links.get(entity.index() as usize)?.parent).filter(|&parent| parent != Entity::NONE)
    }

    #[inline]
    pub(crate) fn children(&self, entity: Entity) -> &[Entity] {
        self.links.get(entity.index() as usize).map_or(&[], |links| &links.children)
    }

    /// The parent, its parent, and so on.
    #[inline]
    fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        iter::successors(self.parent(entity), |&ancestor| self.parent(ancestor))
    }

    /// Makes a root the last child of `parent`.
    pub(crate) fn attach(&mut self, child: Entity, parent: Entity) {
        let len = self.links.len().max(child.index().max(parent.index()) as usize + 1);
        self.links.resize_with(len, Links::default);
        self.links[child.index() as usize].parent = parent;
        self.links[parent.index() as usize].children.push(child);
    }

    /// Makes an entity a root.
    pub(crate) fn detach(&mut self, child: Entity) {
        if let Some(parent) = self.parent(child) {
            self.links[child.index() as usize].parent = Entity::NONE;
            self.links[parent.index() as usize].children.retain(|&sibling| sibling != child);
        }
    }

    /// Clears an entity's own links, and returns its children, whose links still name it.
    pub(crate) fn forget(&mut self, entity: Entity) -> Vec<Entity> {
        self.links.get_mut(entity.index() as usize).map(std::mem::take).unwrap_or_default().children
    }
}

impl World {
    /// Makes `child` the last child of `parent`, or a root. It keeps its [`Transform`], and so may move.
    ///
    /// Giving it the parent that it has changes nothing.
    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<(), HierarchyError> {
        if !self.contains(child) || parent.is_some_and(|parent| !self.contains(parent)) {
            return Err(HierarchyError::Dead);
        }
        if parent == self.hierarchy.parent(child) {
            return Ok(());
        }
        if parent.is_some_and(|parent| parent == child || self.is_below(parent, child)) {
            return Err(HierarchyError::Cycle);
        }
        self.hierarchy.detach(child);
        if let Some(parent) = parent {
            self.hierarchy.attach(child, parent);
        }
        self.touch_branch(child);
        Ok(())
    }

    fn is_below(&self, entity: Entity, top: Entity) -> bool {
        // Most entities are attached while they have no children, and those need no walk.
        !self.hierarchy.children(top).is_empty() && self.hierarchy.ancestors(entity).any(|above| above == top)
    }

    /// An entity's parent.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.hierarchy.parent(entity).filter(|_| self.contains(entity))
    }

    /// An entity's children, in the order in which they were attached.
    #[inline]
    pub fn children(&self, entity: Entity) -> &[Entity] {
        if self.contains(entity) { self.hierarchy.children(entity) } else { &[] }
    }

    /// Where an entity is in the world, if it has a [`Transform`]. An ancestor without one changes nothing.
    #[inline]
    pub fn world_transform(&self, entity: Entity) -> Option<Transform> {
        let local = *self.get::<Transform>(entity)?;
        Some(self.outer_transforms(entity).fold(local, Transform::then))
    }

    /// Sets an entity's [`Transform`], adding one if need be, so that it is at `transform` in the world.
    /// Returns false if it is not alive.
    pub fn set_world_transform(&mut self, entity: Entity, transform: Transform) -> bool {
        if !self.contains(entity) {
            return false;
        }
        let outer: Vec<Transform> = self.outer_transforms(entity).collect();
        self.insert(entity, outer.into_iter().rfold(transform, Transform::relative_to))
    }

    #[inline]
    fn outer_transforms(&self, entity: Entity) -> impl Iterator<Item = Transform> {
        self.hierarchy.ancestors(entity).filter_map(|ancestor| self.get::<Transform>(ancestor).copied())
    }

    /// Replaces the contents of `out` with at least every entity whose world transform changed after `since`,
    /// through its own [`Transform`], an ancestor's, or a change of parent.
    ///
    /// Each has a `Transform` and comes once, in order of index. As with [`changed`](Self::changed), some may not
    /// have moved.
    pub fn moved(&self, since: Stamp, out: &mut Vec<Entity>) {
        self.moved_with(ComponentId::TRANSFORM, since, out);
    }

    /// Those of [`moved`](Self::moved) that have a component. The others cost next to nothing.
    pub fn moved_with(&self, component: ComponentId, since: Stamp, out: &mut Vec<Entity>) {
        out.clear();
        let mut wanted = 0;
        for (archetype, entities) in self.changed_blocks(ComponentId::TRANSFORM, since) {
            if archetype.has(component) {
                out.extend_from_slice(entities);
                wanted += entities.len();
            } else if !self.hierarchy.links.is_empty() {
                out.extend(entities.iter().filter(|&&entity| !self.hierarchy.children(entity).is_empty()));
            }
        }
        let mut next = 0;
        while let Some(&entity) = out.get(next) {
            // A child in a changed block is in the list already, if it matters.
            let children = self.hierarchy.children(entity).iter();
            out.extend(
                children.filter(|&&child| !self.in_changed_block(child, ComponentId::TRANSFORM, since)),
            );
            next += 1;
        }
        if out.len() > wanted {
            out.retain(|&entity| self.has(entity, ComponentId::TRANSFORM) && self.has(entity, component));
        }
        out.sort_unstable_by_key(|entity| entity.index());
    }

    /// Stamps the topmost transforms at or below `top`, so that [`moved`](Self::moved) finds the whole branch.
    pub(crate) fn touch_branch(&mut self, top: Entity) {
        let mut pending = Vec::new();
        let mut next = Some(top);
        while let Some(entity) = next {
            if self.get_mut::<Transform>(entity).is_none() {
                pending.extend_from_slice(self.hierarchy.children(entity));
            }
            next = pending.pop();
        }
    }
}
