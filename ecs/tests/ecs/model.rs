//! What a world should be, written in the plainest way: maps of values.

use std::collections::{BTreeMap, BTreeSet};

use wirework_ecs::*;

#[derive(Default)]
pub(crate) struct Record {
    pub(crate) components: BTreeMap<ComponentId, Vec<Value>>,
    pub(crate) parent: Option<Entity>,
    pub(crate) children: Vec<Entity>,
}

#[derive(Default)]
pub(crate) struct Model {
    pub(crate) alive: BTreeMap<Entity, Record>,
    /// Every entity there has been, in order.
    pub(crate) handles: Vec<Entity>,
    /// What has been written since the last mark.
    pub(crate) written: BTreeSet<(Entity, ComponentId)>,
    /// The entities whose place in the world may have changed since the last mark.
    pub(crate) moved: BTreeSet<Entity>,
    pub(crate) removed: BTreeMap<ComponentId, Vec<Entity>>,
    free: Vec<Entity>,
    slots: u32,
}

impl Model {
    pub(crate) fn spawn(&mut self) -> Entity {
        let entity = match self.free.pop() {
            Some(dead) => Entity::new(dead.index(), dead.generation() + 1),
            None => Entity::new(self.slots, 1),
        };
        self.slots = self.slots.max(entity.index() + 1);
        self.alive.insert(entity, Record::default());
        self.handles.push(entity);
        entity
    }

    pub(crate) fn despawn(&mut self, entity: Entity) -> bool {
        if self.set_parent(entity, None).is_err() {
            return false;
        }
        for member in self.branch(entity) {
            for component in self.alive.remove(&member).unwrap().components.into_keys() {
                self.removed.entry(component).or_default().push(member);
            }
            self.free.push(member);
        }
        true
    }

    pub(crate) fn insert(&mut self, entity: Entity, component: ComponentId, values: Vec<Value>) -> bool {
        let Some(record) = self.alive.get_mut(&entity) else { return false };
        record.components.insert(component, values);
        self.written.insert((entity, component));
        if component == ComponentId::TRANSFORM {
            self.moved.extend(self.branch(entity));
        }
        true
    }

    pub(crate) fn remove(&mut self, entity: Entity, component: ComponentId) -> Option<Vec<Value>> {
        let values = self.alive.get_mut(&entity)?.components.remove(&component)?;
        self.removed.entry(component).or_default().push(entity);
        if component == ComponentId::TRANSFORM {
            self.moved.extend(self.branch(entity));
        }
        Some(values)
    }

    pub(crate) fn values(&self, entity: Entity, component: ComponentId) -> Result<&Vec<Value>, AccessError> {
        self.alive
            .get(&entity)
            .ok_or(AccessError::Dead)?
            .components
            .get(&component)
            .ok_or(AccessError::Missing)
    }

    pub(crate) fn set(
        &mut self,
        entity: Entity,
        component: ComponentId,
        field: usize,
        value: Value,
    ) -> Result<(), AccessError> {
        let mut values = self.values(entity, component)?.clone();
        values[field] = value;
        self.insert(entity, component, values);
        Ok(())
    }

    pub(crate) fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<(), HierarchyError> {
        if !parent.iter().chain([&child]).all(|entity| self.alive.contains_key(entity)) {
            return Err(HierarchyError::Dead);
        }
        if parent.is_some_and(|parent| self.branch(child).contains(&parent)) {
            return Err(HierarchyError::Cycle);
        }
        if std::mem::replace(&mut self.alive.get_mut(&child).unwrap().parent, parent) != parent {
            for (&entity, record) in &mut self.alive {
                record.children.retain(|&other| other != child);
                record.children.extend((parent == Some(entity)).then_some(child));
            }
            self.moved.extend(self.branch(child));
        }
        Ok(())
    }

    /// An entity and its descendants, depth first.
    fn branch(&self, top: Entity) -> Vec<Entity> {
        let below = self.alive[&top].children.iter().flat_map(|&child| self.branch(child));
        [top].into_iter().chain(below).collect()
    }

    pub(crate) fn with(&self, component: ComponentId) -> Vec<Entity> {
        self.alive.keys().copied().filter(|&entity| self.values(entity, component).is_ok()).collect()
    }
}
