//! How a copy differs from its prefab, and giving that to the prefab or throwing it away.

use std::collections::BTreeSet;

use wirework_ecs::{ComponentId, Entity, Value};
use wirework_sim::{Attachment, Name, Part};

use super::carry::{refers, remapped};
use super::graphs::{Attached, give, given};
use super::writer::{Writer, formulas};
use super::{Scene, entity_at, index_of};
use crate::toml_text::same;
use crate::{Edit, Refusal, short_name};

/// One way in which an entity of a copy differs from its prefab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Override {
    /// A field, by its place in its component, has another value.
    Field(ComponentId, usize),
    /// Only one of the two has a component.
    Component(ComponentId),
    /// A parameter, by its index, has another value.
    Parameter(Attached, usize),
    /// Only one of the two has a graph.
    Graph(Attached),
}

/// Whether a field is the position or the rotation of a copy, which are its own and never an override.
pub(super) fn belongs_to_copy(part: &Part, component: ComponentId, field: usize) -> bool {
    component == ComponentId::TRANSFORM && field < 2 && part.copied.is_some_and(|copied| copied.part == 0)
}

impl Scene {
    /// How one entity differs from its prefab.
    pub fn overrides(&self, entity: Entity) -> Vec<Override> {
        let part = self.part(entity);
        let Some(base) = self.files.inherited(part) else { return Vec::new() };
        let mut found = Vec::new();
        let ids: BTreeSet<ComponentId> =
            part.components.keys().chain(base.components.keys()).copied().collect();
        for id in ids.into_iter().filter(|&id| Some(id) != self.world.registry().id::<Name>()) {
            match [part, &base].map(|part| self.held(part, id)) {
                [Some(own), Some(inherited)] => {
                    let differs = |&field: &usize| match [part, &base].map(|it| it.formulas.get(&(id, field)))
                    {
                        [None, None] => {
                            !same(&own[field], &inherited[field]) && !belongs_to_copy(part, id, field)
                        }
                        [own, inherited] => own != inherited,
                    };
                    found.extend((0..own.len()).filter(differs).map(|field| Override::Field(id, field)));
                }
                _ => found.push(Override::Component(id)),
            }
        }
        for (which, graph) in Attached::all(&part.graphs) {
            let Some(inherited) = which.find(&base.graphs) else {
                found.push(Override::Graph(which));
                continue;
            };
            for parameter in &self.draft().graphs[which.graph].parameters {
                let [own, inherited] = [graph, inherited]
                    .map(|graph| given(graph, parameter.index).or(parameter.default.as_ref()));
                if own != inherited {
                    found.push(Override::Parameter(which, parameter.index));
                }
            }
        }
        let dropped = Attached::all(&base.graphs).filter(|(which, _)| which.find(&part.graphs).is_none());
        found.extend(dropped.map(|(which, _)| Override::Graph(which)));
        found
    }

    /// A component's values, where having no groups counts as having an empty list of them.
    fn held(&self, part: &Part, id: ComponentId) -> Option<Vec<Value>> {
        part.components.get(&id).cloned().or_else(|| (!self.is_optional(id)).then(|| self.defaults(id)))
    }

    /// How the copy that an entity is, or came with, differs from its prefab, its children included.
    pub fn overrides_of_copy(&self, entity: Entity) -> Vec<(Entity, Override)> {
        let Some(copied) = self.part(entity).copied else { return Vec::new() };
        let count =
            self.draft().prefabs[copied.prefab].blueprint.as_ref().map_or(0, |prefab| prefab.parts.len());
        let entities = (0..count).map(|part| entity_at(copied.place_of(part)));
        entities
            .flat_map(|entity| self.overrides(entity).into_iter().map(move |found| (entity, found)))
            .collect()
    }

    /// Makes `to` like `from` in one respect, with its entities as `place` numbers them.
    fn take_over(&self, to: &mut Part, from: &Part, what: Override, place: &impl Fn(usize) -> Option<usize>) {
        let moved =
            |values: Vec<Value>| values.iter().map(|value| remapped(value, place)).collect::<Vec<_>>();
        match what {
            Override::Field(id, field) => {
                if let Some((mut values, new)) = self.held(to, id).zip(self.held(from, id)) {
                    values[field] = remapped(&new[field], place);
                    to.components.insert(id, values);
                    to.formulas.remove(&(id, field));
                    to.formulas.extend(formulas(from, id).filter(|&(key, _)| key == (id, field)));
                }
            }
            Override::Component(id) => match self.held(from, id) {
                Some(values) => {
                    to.components.insert(id, moved(values));
                    to.formulas.extend(formulas(from, id));
                }
                None => _ = to.components.remove(&id),
            },
            Override::Parameter(which, index) => {
                let value = which.find(&from.graphs).and_then(|graph| given(graph, index));
                if let Some(at) = which.position(&to.graphs) {
                    give(&mut to.graphs[at], index, value.map(|value| remapped(value, place)));
                }
            }
            Override::Graph(which) => match (which.find(&from.graphs), which.position(&to.graphs)) {
                (Some(graph), None) => {
                    let given = graph.given.iter().map(|(index, value)| (*index, remapped(value, place)));
                    to.graphs.push(Attachment { program: graph.program, given: given.collect() });
                }
                (None, Some(at)) => _ = to.graphs.remove(at),
                _ => {}
            },
        }
    }

    /// Throws overrides away, so that the copies are like their prefabs there.
    pub fn revert(&self, overrides: &[(Entity, Override)]) -> Result<Edit, Refusal> {
        let entities = entities_of(overrides)?;
        let files = self.rewritten(&entities, |entity, part, base| {
            for (&(_, what), base) in
                overrides.iter().rev().filter(|(of, _)| *of == entity).zip(base.iter().cycle())
            {
                self.take_over(part, base, what, &Some);
            }
            Ok(())
        })?;
        let has_components = overrides.iter().any(|(_, what)| matches!(what, Override::Component(_)));
        let files = if has_components { files.checked(&self.files)? } else { files };
        Ok(self.edit(files, "Revert", &self.copies(&entities)?))
    }

    /// Gives overrides of one copy to its prefab, and so to every copy that has none of its own there. One that names
    /// an entity outside the copy stays with the copy.
    pub fn apply(&self, overrides: &[(Entity, Override)]) -> Result<Edit, Refusal> {
        let copies = self.copies(&entities_of(overrides)?)?;
        let (&[copy], Some(copied)) = (&copies[..], self.part(copies[0]).copied) else {
            return Err(Refusal("Apply the changes of one copy at a time.".to_owned()));
        };
        let file = &self.draft().prefabs[copied.prefab];
        let parts = file.blueprint.as_ref().map_or(&[][..], |prefab| &prefab.parts);
        let inside = |index: usize| {
            self.blueprint.parts[index]
                .copied
                .filter(|other| other.root == copied.root)
                .map(|other| other.part)
        };
        let mut overrides = overrides.to_vec();
        overrides.retain(|&(entity, what)| {
            let value = match what {
                Override::Field(id, field) if self.formula(entity, id, field).is_none() => {
                    self.field(entity, id, field)
                }
                Override::Parameter(which, index) => {
                    which.find(&self.part(entity).graphs).and_then(|graph| given(graph, index)).cloned()
                }
                _ => None,
            };
            !value.is_some_and(|value| refers(&value, &|at| inside(at).is_none()))
        });
        let entities = entities_of(&overrides).map_err(|_| {
            Refusal("That names an entity outside the copy, which a prefab cannot do.".to_owned())
        })?;
        let applied = |to: &Part, entity: Entity, place: &dyn Fn(usize) -> Option<usize>| {
            let mut new = to.clone();
            for &(_, what) in overrides.iter().filter(|(of, _)| *of == entity) {
                self.take_over(&mut new, self.part(entity), what, &place);
            }
            new
        };
        let mut files = self.files.clone();
        files.change(&file.file, |toml, files| {
            let mut writer = Writer::new(toml, files, parts);
            for (entity, old) in
                entities.iter().filter_map(|&entity| Some((entity, &parts[inside(index_of(entity))?])))
            {
                writer.entity(old, &applied(old, entity, &inside), files.inherited(old).as_ref());
            }
            Ok(())
        })?;
        files.change(&self.file, |toml, files| {
            let mut writer = Writer::new(toml, files, &self.blueprint.parts);
            for &entity in &entities {
                let own = self.part(entity);
                let Some(base) = files.inherited(own) else { continue };
                // Written as if the copy had only now been given these values, which its prefab already has.
                let mut reverted = own.clone();
                for &(_, what) in overrides.iter().rev().filter(|(of, _)| *of == entity) {
                    self.take_over(&mut reverted, &base, what, &Some);
                }
                writer.entity(&reverted, own, Some(&applied(&base, entity, &|at| inside(at).map(|_| at))));
            }
            Ok(())
        })?;
        let label = format!("Apply to prefab {} from", short_name(&file.file));
        Ok(self.edit(files.checked(&self.files)?, &label, &[copy]))
    }
}

fn entities_of(overrides: &[(Entity, Override)]) -> Result<Vec<Entity>, Refusal> {
    let entities: BTreeSet<Entity> = overrides.iter().map(|&(entity, _)| entity).collect();
    match entities.is_empty() {
        true => Err(Refusal("This copy is already just like its prefab.".to_owned())),
        false => Ok(entities.into_iter().collect()),
    }
}
