//! Components and fields by id, for graphs, files and the inspector.

#![allow(unsafe_code)]

use crate::fields::read_bits;
use crate::slots::Location;
use crate::{Bits, ComponentId, Entity, FieldId, Value, World};

/// Why a component or field cannot be read or written. The world is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AccessError {
    /// The entity is not alive.
    #[error("the entity does not exist")]
    Dead,
    /// The entity lacks the component, or the id is not one of the registry's.
    #[error("the entity does not have that component")]
    Missing,
    /// The value is not of the field's type.
    #[error("the value is not of the field's type")]
    WrongType,
}

impl World {
    /// Whether an entity is alive and has a component.
    #[inline]
    pub fn has(&self, entity: Entity, component: ComponentId) -> bool {
        self.row(entity).is_some_and(|(archetype, _)| archetype.has(component))
    }

    /// An entity's components, in order of name. A dead entity has none.
    pub fn components(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        self.row(entity).into_iter().flat_map(|(archetype, _)| archetype.components())
    }

    /// The entities that have a component, in storage order.
    pub fn entities_with(&self, component: ComponentId) -> impl Iterator<Item = Entity> {
        let matching = self.archetypes.list.iter().filter(move |archetype| archetype.has(component));
        matching.flat_map(|archetype| archetype.entities().iter().copied())
    }

    /// Gives an entity a component, or replaces the one that it has, from one value for each field.
    pub fn insert_values(
        &mut self,
        entity: Entity,
        component: ComponentId,
        values: &[Value],
    ) -> Result<(), AccessError> {
        let mut location = self.slots.locate(entity).ok_or(AccessError::Dead)?;
        if !self.registry.contains(component) {
            return Err(AccessError::Missing);
        }
        let fields = &self.registry.info(component).fields;
        if fields.len() != values.len()
            || !fields.iter().zip(values).all(|(field, value)| field.ty.admits(value))
        {
            return Err(AccessError::WrongType);
        }
        if !self.has(entity, component) {
            let target = self.archetypes.neighbour(&self.registry, location.archetype, component);
            // SAFETY: `component` is the one column that is new, and it is given a value at once.
            unsafe {
                location = self.transfer(entity, location, target);
                self.archetypes.list[target as usize].blank(component, location.row);
            }
        }
        let archetype = &mut self.archetypes.list[location.archetype as usize];
        for (place, value) in self.registry.places(component).iter().zip(values) {
            let field = archetype.field(place, location.row).ok_or(AccessError::Missing)?;
            // SAFETY: it is a field of the entity's row, and the borrow is exclusive.
            unsafe { place.form.write(field, value) };
        }
        // SAFETY: the entity has the component, in this row.
        unsafe { archetype.touch(component, location.row, self.clock.now()) };
        Ok(())
    }

    /// Reads a field.
    pub fn field(&self, entity: Entity, id: FieldId) -> Result<Value, AccessError> {
        let (archetype, row) = self.row(entity).ok_or(AccessError::Dead)?;
        let (place, info) =
            self.registry.place(id).zip(self.registry.field_info(id)).ok_or(AccessError::Missing)?;
        let field = archetype.field(place, row).ok_or(AccessError::Missing)?;
        // SAFETY: it is a field of the entity's row, whose place was made from this type.
        Ok(unsafe { place.form.read(field, &info.ty) })
    }

    /// Writes a field.
    pub fn set_field(&mut self, entity: Entity, id: FieldId, value: &Value) -> Result<(), AccessError> {
        let Location { archetype, row } = self.slots.locate(entity).ok_or(AccessError::Dead)?;
        let (place, info) =
            self.registry.place(id).zip(self.registry.field_info(id)).ok_or(AccessError::Missing)?;
        let archetype = &mut self.archetypes.list[archetype as usize];
        let field = archetype.field(place, row).ok_or(AccessError::Missing)?;
        if !info.ty.admits(value) {
            return Err(AccessError::WrongType);
        }
        // SAFETY: it is a field of the entity's row, and the borrow is exclusive.
        unsafe {
            place.form.write(field, value);
            archetype.touch(place.component, row, self.clock.now());
        }
        Ok(())
    }

    /// Reads a plain field as a register. Any other is of the wrong type.
    #[inline(always)]
    pub fn field_bits(&self, entity: Entity, id: FieldId) -> Result<Bits, AccessError> {
        let (archetype, row) = self.row(entity).ok_or(AccessError::Dead)?;
        // SAFETY: it is a living entity's row.
        unsafe { read_bits(archetype, row, self.registry.place(id)) }
    }

    /// Writes a plain field from a register, as [`Fields::set`](crate::Fields::set) does.
    #[inline(always)]
    pub fn set_field_bits(&mut self, entity: Entity, id: FieldId, bits: Bits) -> Result<(), AccessError> {
        self.fields(Entity::NONE).set(entity, id, bits)
    }
}
