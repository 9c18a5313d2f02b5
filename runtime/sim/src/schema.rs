//! The names behind the numbers by which a pack or a saved game refers to components and fields.

use serde::{Deserialize, Serialize};
use wirework_ecs::{ComponentId, FieldId, Registry, Text, Type, Value};
use wirework_graph::Linked;

/// Each component of a registry in its order, with its fields.
#[derive(Serialize, Deserialize)]
pub(crate) struct Schema(Vec<(Text, Vec<(Text, Type)>)>);

/// What a schema's numbers mean in a game, whose components may have changed.
pub(crate) struct Fitted<'a> {
    schema: &'a Schema,
    registry: &'a Registry,
    linked: &'a Linked,
    /// By stored component: what it is now, and each stored field's id and place.
    found: Vec<Option<(ComponentId, Vec<Option<Placed>>)>>,
}

type Placed = (FieldId, usize);

impl Schema {
    pub(crate) fn of(registry: &Registry) -> Schema {
        let fields = |id| registry.fields(id).map(|(_, it)| (it.name.clone(), it.ty.clone())).collect();
        Schema(registry.iter().map(|(id, info)| (info.name.clone(), fields(id))).collect())
    }

    pub(crate) fn fit<'a>(&'a self, registry: &'a Registry, linked: &'a Linked) -> Fitted<'a> {
        let component = |(name, fields): &(Text, Vec<(Text, Type)>)| {
            let id = registry.find(name)?;
            let field = |(name, _): &(Text, Type)| {
                registry
                    .fields(id)
                    .zip(0..)
                    .find(|((_, it), _)| it.name == *name)
                    .map(|((id, _), place)| (id, place))
            };
            Some((id, fields.iter().map(field).collect()))
        };
        Fitted { schema: self, registry, linked, found: self.0.iter().map(component).collect() }
    }
}

impl Fitted<'_> {
    pub(crate) fn component(&self, stored: ComponentId) -> Option<ComponentId> {
        Some(self.found.get(stored.index())?.as_ref()?.0)
    }

    /// What a stored component was called.
    pub(crate) fn name(&self, stored: ComponentId) -> Option<&Text> {
        Some(&self.schema.0.get(stored.index())?.0)
    }

    /// A stored field as it is now, with as much of its value as still applies.
    pub(crate) fn field(&self, stored: ComponentId, place: usize, value: &Value) -> Option<(Placed, Value)> {
        let found = (*self.found.get(stored.index())?.as_ref()?.1.get(place)?)?;
        let (from, to) = (&self.schema.0[stored.index()].1[place].1, &self.registry.field_info(found.0)?.ty);
        Some((found, self.linked.convert(value, from, to)?))
    }

    pub(crate) fn defaults(&self, component: ComponentId) -> Vec<Value> {
        self.registry.info(component).defaults()
    }
}
