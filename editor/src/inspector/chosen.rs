//! What the selected entities have in common, worked out once for each selection and revision.

use std::collections::BTreeSet;

use wirework_ecs::{ComponentId, Entity, Text, Value};
use wirework_project::{Override, Scene};

/// Past this many entities, overrides are not marked.
const MOST_COMPARED: usize = 200;

pub(super) struct Shared {
    pub id: ComponentId,
    /// For each field: the last entity's value, and whether any other's differs.
    pub fields: Vec<(Value, bool)>,
}

#[derive(Default)]
pub(super) struct Chosen {
    made_from: (String, Option<u64>),
    pub names: Vec<String>,
    pub entities: Vec<Entity>,
    /// `Transform`, and then the components that all of them have.
    pub components: Vec<Shared>,
    /// Each group that any of them is in, and whether all are.
    pub groups: Vec<(Text, bool)>,
    /// Their own overrides.
    pub overrides: Vec<(Entity, Override)>,
    /// The copy that all of them belong to, with all its overrides.
    pub copy: Option<(Entity, Vec<(Entity, Override)>)>,
    /// Goes up when other entities are selected, so that what is being typed does not pass to them.
    pub serial: usize,
}

impl Chosen {
    /// Shows the place that a drag in the viewport has taken the last entity to, and afterwards its own again.
    pub(super) fn follow_drag(&mut self, scene: &Scene) {
        let id = ComponentId::TRANSFORM;
        let transform = self.components.iter_mut().find(|shared| shared.id == id);
        let (Some(transform), Some(&last)) = (transform, self.entities.last()) else { return };
        for (index, (value, _)) in transform.fields.iter_mut().enumerate() {
            if let Some(now) = scene.previewed_field(last, id, index).or_else(|| scene.field(last, id, index))
            {
                *value = now;
            }
        }
    }

    pub(super) fn update(&mut self, scene: &Scene, selection: &[String]) {
        let is_same = self.made_from.0 == scene.file() && self.names == selection;
        if is_same && self.made_from.1 == Some(scene.revision()) {
            return;
        }
        let entities = scene.find_all(selection);
        let shared = |(id, info): (ComponentId, &wirework_ecs::ComponentInfo)| {
            let last = *entities.last()?;
            entities.iter().all(|&entity| scene.world().has(entity, id)).then_some(())?;
            let field = |field: usize| {
                let value = scene.field(last, id, field)?;
                let formula = scene.formula(last, id, field);
                let is_mixed = entities.iter().any(|&entity| {
                    scene.formula(entity, id, field) != formula
                        || formula.is_none() && scene.field(entity, id, field).as_ref() != Some(&value)
                });
                Some((value, is_mixed))
            };
            Some(Shared { id, fields: (0..info.fields.len()).map(field).collect::<Option<_>>()? })
        };
        let listed = scene
            .world()
            .registry()
            .iter()
            .filter(|&(id, _)| id == ComponentId::TRANSFORM || scene.is_optional(id));
        let groups: Vec<Vec<Text>> = entities.iter().map(|&entity| scene.groups(entity)).collect();
        let any: BTreeSet<&Text> = groups.iter().flatten().collect();
        let root = |&entity: &Entity| scene.copy_of(entity).map(|(root, _)| root);
        let copy = entities
            .last()
            .and_then(root)
            .filter(|&copy| entities.iter().all(|other| root(other) == Some(copy)));
        let compared = entities.iter().filter(|_| entities.len() <= MOST_COMPARED);
        *self = Chosen {
            made_from: (scene.file().to_owned(), Some(scene.revision())),
            names: selection.to_vec(),
            components: listed.filter_map(shared).collect(),
            groups: any
                .into_iter()
                .map(|group| (group.clone(), groups.iter().all(|its| its.contains(group))))
                .collect(),
            overrides: compared
                .flat_map(|&entity| scene.overrides(entity).into_iter().map(move |it| (entity, it)))
                .collect(),
            copy: copy.map(|copy| (copy, scene.overrides_of_copy(copy))),
            serial: self.serial + usize::from(!is_same),
            entities,
        };
    }
}

/// Those of some overrides that are `what`.
pub(super) fn only(overrides: &[(Entity, Override)], what: Override) -> Vec<(Entity, Override)> {
    overrides.iter().copied().filter(|&(_, found)| found == what).collect()
}
