//! Levels and prefabs as a pack holds them: with their copies written out, and nothing that only an editor needs.

use serde::{Deserialize, Serialize};
use wirework_ecs::{ComponentId, Entity, Text, Value, Vec3};
use wirework_graph::Linked;

use super::{FORMAT, lacking};
use crate::Error;
use crate::features::spawning::{Attachment, Blueprint, Part};
use crate::schema::Fitted;

#[derive(Serialize, Deserialize)]
pub(super) struct PackedBlueprint {
    gravity: Vec3,
    graphs: Vec<Attachment>,
    parts: Vec<PackedPart>,
}

#[derive(Serialize, Deserialize)]
struct PackedPart {
    path: Text,
    parent: Option<usize>,
    components: Vec<PackedComponent>,
    graphs: Vec<Attachment>,
}

pub(super) type PackedComponent = (ComponentId, Vec<Value>);

/// A component as this engine has it.
pub(super) fn open_component(
    fitted: &Fitted<'_>,
    (stored, values): PackedComponent,
) -> Result<PackedComponent, Error> {
    let name = fitted.name(stored).ok_or_else(|| FORMAT.damaged())?;
    let lacking = || lacking(&format!("the component `{name}` as it was"));
    let id = fitted.component(stored).ok_or_else(lacking)?;
    let mut fields = fitted.defaults(id);
    for (place, value) in values.iter().enumerate() {
        let ((_, place), value) = fitted.field(stored, place, value).ok_or_else(lacking)?;
        fields[place] = value;
    }
    Ok((id, fields))
}

impl PackedBlueprint {
    pub(super) fn of(blueprint: &Blueprint) -> PackedBlueprint {
        let part = |part: &Part| PackedPart {
            path: part.path.clone(),
            parent: part.parent,
            components: part.components.clone().into_iter().collect(),
            graphs: part.graphs.clone(),
        };
        let Blueprint { gravity, graphs, parts, .. } = blueprint;
        PackedBlueprint { gravity: *gravity, graphs: graphs.clone(), parts: parts.iter().map(part).collect() }
    }

    pub(super) fn open(self, fitted: &Fitted<'_>, linked: &Linked) -> Result<Blueprint, Error> {
        let count = self.parts.len();
        let part = |PackedPart { path, parent, components, graphs }| {
            let components =
                components.into_iter().map(|it| open_component(fitted, it)).collect::<Result<_, Error>>()?;
            let part = Part { path, parent, components, graphs, ..Part::default() };
            let is_sound = parent.is_none_or(|parent| parent < count)
                && part.components.values().flatten().all(|value| refers_within(value, count))
                && can_attach(&part.graphs, count, linked);
            if is_sound { Ok(part) } else { Err(FORMAT.damaged()) }
        };
        if !can_attach(&self.graphs, count, linked)
            || !self.gravity.abs().cmple(Vec3::splat(Blueprint::MAX_GRAVITY)).all()
        {
            return Err(FORMAT.damaged());
        }
        let parts = self.parts.into_iter().map(part).collect::<Result<_, _>>()?;
        Ok(Blueprint { parts, graphs: self.graphs, gravity: self.gravity, whole: true, starts: Vec::new() })
    }
}

/// Whether they name programs and variables that are there, and no part past the first `parts`.
pub(super) fn can_attach(graphs: &[Attachment], parts: usize, linked: &Linked) -> bool {
    graphs.iter().all(|Attachment { program, given }| {
        let fits = |variables: &[wirework_graph::Variable], (place, value): &(usize, Value)| {
            variables.get(*place).is_some_and(|it| it.ty.admits(value)) && refers_within(value, parts)
        };
        linked
            .programs()
            .get(*program)
            .is_some_and(|program| given.iter().all(|it| fits(program.variables(), it)))
    })
}

fn refers_within(value: &Value, parts: usize) -> bool {
    match value {
        Value::Entity(entity) => *entity == Entity::NONE || (entity.index() as usize) < parts,
        Value::List(items) | Value::Record(items) | Value::Map(items) => {
            items.iter().all(|it| refers_within(it, parts))
        }
        _ => true,
    }
}
