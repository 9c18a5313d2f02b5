//! Edits of entities' fields, components and groups, and of a level's own settings.

use std::collections::HashMap;
use std::collections::btree_map::Entry;

use wirework_ecs::{ComponentId, Entity, Reflect, Registry, Text, Transform, Type, Value, Vec3};
use wirework_sim::{
    Blueprint, Body, Building, Character, Collider, Groups, Joint, Material, Model, Motion, Name, Part,
    Shape, Shown, Vehicle,
};

use super::writer::formulas;
use super::{Scene, index_of};
use crate::toml_text::{tidied, written};
use crate::{Edit, Place, Project, Refusal, Table};

/// How many steps a metre is cut into when a place is worked out and not typed.
const STEPS_IN_A_METRE: f64 = 10_000.0;

impl Scene {
    /// What the files give an entity's field, which is named by its place in its component.
    pub fn field(&self, entity: Entity, component: ComponentId, field: usize) -> Option<Value> {
        match self.part(entity).components.get(&component) {
            Some(values) => values.get(field).cloned(),
            None => self.values(self.part(entity), component)?.into_iter().nth(field),
        }
    }

    /// Sets one field of several entities, each to its own value, in place of any formula. Those without the component are passed over.
    pub fn set_field(
        &self,
        component: ComponentId,
        field: usize,
        values: &[(Entity, Value)],
    ) -> Result<Edit, Refusal> {
        let entities: Vec<Entity> = values.iter().map(|(entity, _)| *entity).collect();
        let mut values = values.iter();
        let files = self.rewritten(&entities, |_, part, _| match values.next() {
            Some((_, value)) => self.put(part, component, field, value),
            None => Ok(()),
        })?;
        let name = &self.world.registry().info(component).fields[field].name;
        Ok(self.edit(files, &format!("Set {} of", name.replace('_', " ")), &entities))
    }

    /// A Material that is given a file takes all its values from that. One that loses its file keeps them.
    pub(super) fn put(
        &self,
        part: &mut Part,
        component: ComponentId,
        field: usize,
        value: &Value,
    ) -> Result<(), Refusal> {
        let Some(mut values) = self.values(part, component) else { return Ok(()) };
        let info = &self.world.registry().info(component).fields[field];
        values[field] = tidied(value, &values[field], &info.ty, info.range)?;
        if field == 0 && values[0] != info.default {
            values = self.files.shared_material(component, &values[0]).unwrap_or(values);
        }
        part.components.insert(component, values);
        part.formulas.remove(&(component, field));
        Ok(())
    }

    /// Where the files put an entity in the world, whatever is being previewed.
    pub fn world_transform(&self, entity: Entity) -> Transform {
        self.ancestors(entity)
            .map(|above| self.local(self.part(above)))
            .fold(self.local(self.part(entity)), Transform::then)
    }

    pub(super) fn local(&self, part: &Part) -> Transform {
        match part.components.get(&ComponentId::TRANSFORM).map(Vec::as_slice) {
            Some(&[Value::Vec3(position), Value::Rotation(rotation), Value::Vec3(scale)]) => {
                Transform { position, rotation, scale }
            }
            _ => Transform::IDENTITY,
        }
    }

    /// Gives a part a transform that was worked out, without the digits that only arithmetic gave it. Its formulas stay.
    pub(super) fn put_transform(&self, part: &mut Part, new: Transform) -> Result<(), Refusal> {
        let old = self.local(part);
        let settled = |new: Vec3, old: Vec3| {
            let rounded = new.map(|x| ((f64::from(x) * STEPS_IN_A_METRE).round() / STEPS_IN_A_METRE) as f32);
            let noise = old.abs() * 4.0 * f32::EPSILON + (0.5 / STEPS_IN_A_METRE) as f32;
            Value::Vec3(Vec3::select((new - old).abs().cmplt(noise), old, rounded))
        };
        let values = [
            settled(new.position, old.position),
            Value::Rotation(new.rotation),
            settled(new.scale, old.scale),
        ];
        for (field, value) in values.iter().enumerate() {
            if !part.formulas.contains_key(&(ComponentId::TRANSFORM, field)) {
                self.put(part, ComponentId::TRANSFORM, field, value)?;
            }
        }
        Ok(())
    }

    /// Puts entities at places in the world. `verb` starts the label: `Move`, `Rotate` or `Scale`.
    pub fn set_transforms(&self, verb: &str, in_world: &[(Entity, Transform)]) -> Result<Edit, Refusal> {
        let entities: Vec<Entity> = in_world.iter().map(|&(entity, _)| entity).collect();
        let wanted: HashMap<Entity, Transform> = in_world.iter().copied().collect();
        let files = self.rewritten(&entities, |entity, part, _| {
            let mut outer = Transform::IDENTITY;
            for above in self.ancestors(entity) {
                if let Some(&moved) = wanted.get(&above) {
                    outer = outer.then(moved);
                    break;
                }
                outer = outer.then(self.local(&self.blueprint.parts[index_of(above)]));
            }
            self.put_transform(part, wanted[&entity].relative_to(outer))
        })?;
        let edit = self.edit(files, verb, &entities);
        let has_formula =
            |entity: &&Entity| formulas(self.part(**entity), ComponentId::TRANSFORM).next().is_some();
        let is_moved = |entity: &&Entity| wanted[*entity] != self.world_transform(**entity);
        match entities.iter().filter(has_formula).find(is_moved).filter(|_| edit.files.is_empty()) {
            Some(&derived) => Err(Refusal(format!(
                "A formula decides that for `{}`. Change it in the Inspector.",
                self.name(derived)
            ))),
            None => Ok(edit),
        }
    }

    /// Whether a component is one that users add and remove. The rest are an entity's place, name and groups.
    pub fn is_optional(&self, component: ComponentId) -> bool {
        let registry = self.world.registry();
        ![Some(ComponentId::TRANSFORM), registry.id::<Name>(), registry.id::<Groups>()]
            .contains(&Some(component))
    }

    /// Gives a component to those of some entities that lack it. A `Body` brings a `Shape` unless there is a `Model` or a `Collider`,
    /// and a `Joint` brings both unless there is a `Body` at or above it. It makes a static one of its own dynamic. A `Material`
    /// starts as the `Shape` looks.
    pub fn add_component(&self, entities: &[Entity], component: ComponentId) -> Result<Edit, Refusal> {
        let [shape, body, joint] = [Registry::id::<Shape>, Registry::id::<Body>, Registry::id::<Joint>]
            .map(|id| id(self.world.registry()));
        let is_mover = [Registry::id::<Character>, Registry::id::<Vehicle>]
            .iter()
            .any(|id| id(self.world.registry()) == Some(component));
        self.change_components(entities, component, "Add", "to", |entity, part, base| {
            let needs_body = Some(component) == body
                || Some(component) == joint && Body::holder(&self.world, entity).is_none();
            let needed = [
                shape.filter(|_| {
                    !self.has_collider(entity)
                        && !Shown::is_on(&self.world, entity)
                        && (needs_body || is_mover)
                }),
                body.filter(|_| needs_body),
            ]
            .into_iter()
            .flatten();
            if self.world.registry().id::<Material>() == Some(component)
                && base.is_none_or(|it| !it.components.contains_key(&component))
            {
                part.components.extend(self.values_of(self.material(entity)));
            }
            for id in needed.chain([component]) {
                if let Entry::Vacant(entry) = part.components.entry(id) {
                    let inherited = base.and_then(|base| base.components.get(&id).cloned());
                    entry.insert(inherited.unwrap_or_else(|| self.defaults(id)));
                    part.formulas.extend(base.into_iter().flat_map(|base| formulas(base, id)));
                }
            }
            if let Some(values) = body
                .filter(|_| Some(component) == joint || is_mover)
                .and_then(|body| part.components.get_mut(&body))
                && values[0] == Motion::Static.to_value()
            {
                values[0] = Motion::Dynamic.to_value();
            }
        })
    }

    /// Declares a component of the game's own, with no fields yet, and gives it to some entities.
    pub fn add_new_component(
        &self,
        project: &Project,
        entities: &[Entity],
        name: &str,
    ) -> Result<Edit, Refusal> {
        let mut files = self.files.clone();
        files.take(project.add_table(&Table::Component(name.trim().to_owned()))?);
        files.reload();
        let component = files.registry().find(name.trim());
        let component =
            component.ok_or_else(|| Refusal(format!("`{name}` cannot be a component's name.")))?;
        Scene::of(files, &self.file).add_component(entities, component)
    }

    /// Takes a component from some entities. A `Body` goes with the last of its `Shape`, `Model`, `Building` and `Collider`.
    pub fn remove_component(&self, entities: &[Entity], component: ComponentId) -> Result<Edit, Refusal> {
        let [solids @ .., body] = [
            Registry::id::<Shape>,
            Registry::id::<Model>,
            Registry::id::<Building>,
            Registry::id::<Collider>,
            Registry::id::<Body>,
        ]
        .map(|id| id(self.world.registry()));
        self.change_components(entities, component, "Remove", "from", |entity, part, _| {
            part.components.remove(&component);
            let is_solid = !solids.contains(&Some(component))
                || part.components.keys().any(|&id| solids.contains(&Some(id)))
                || self.world.children(entity).iter().any(|&child| self.is_part(child));
            part.components.retain(|&id, _| is_solid || Some(id) != body);
        })
    }

    /// Whether an entity has a `Collider`, or would get one from below as a body.
    fn has_collider(&self, entity: Entity) -> bool {
        self.world.get::<Collider>(entity).is_some()
            || self.world.children(entity).iter().any(|&child| self.is_part(child))
    }

    fn is_part(&self, child: Entity) -> bool {
        self.world.get::<Body>(child).is_none() && self.has_collider(child)
    }

    fn change_components(
        &self,
        entities: &[Entity],
        component: ComponentId,
        verb: &str,
        preposition: &str,
        change: impl Fn(Entity, &mut Part, Option<&Part>),
    ) -> Result<Edit, Refusal> {
        let name = &self.world.registry().info(component).name;
        if !self.is_optional(component) {
            return Err(Refusal(format!("Every entity has a {name}.")));
        }
        let files = self.rewritten(entities, |entity, part, base| {
            change(entity, part, base);
            Ok(())
        })?;
        // The copies of a prefab have overrides of their own, which may not fit any more.
        let files = if self.is_prefab() { files.checked(&self.files)? } else { files };
        Ok(self.edit(files, &format!("{verb} {name} {preposition}"), entities))
    }

    /// The groups that an entity is in.
    pub fn groups(&self, entity: Entity) -> Vec<Text> {
        self.world.get::<Groups>(entity).map(|groups| groups.names.iter().collect()).unwrap_or_default()
    }

    /// Puts entities in a group, or takes them out of it.
    pub fn set_in_group(&self, entities: &[Entity], group: &str, is_in: bool) -> Result<Edit, Refusal> {
        let group = if is_in { group.trim() } else { group };
        let id = self.world.registry().id::<Groups>().filter(|_| !is_in || !group.is_empty());
        let id = id.ok_or_else(|| Refusal("Give the group a name.".to_owned()))?;
        let files = self.rewritten(entities, |entity, part, _| {
            let mut groups = self.groups(entity);
            match groups.iter().any(|name| **name == *group) {
                false if is_in => groups.push(group.into()),
                true if !is_in => groups.retain(|name| **name != *group),
                _ => return Ok(()),
            }
            let names: Vec<Value> = groups.into_iter().map(Value::Text).collect();
            part.components.insert(id, vec![Value::List(names.into())]);
            Ok(())
        })?;
        Ok(self.edit(files, "Change groups of", entities))
    }

    /// Sets a level's gravity, in m/s².
    pub fn set_gravity(&self, gravity: Vec3) -> Result<Edit, Refusal> {
        if self.is_prefab() {
            return Err(Refusal("Only a level has gravity.".to_owned()));
        }
        let [new, old] = [gravity, self.blueprint.gravity].map(Value::Vec3);
        let new = tidied(&new, &old, &Type::Vec3, Some((-Blueprint::MAX_GRAVITY, Blueprint::MAX_GRAVITY)))?;
        let mut files = self.files.clone();
        files.change(&self.file, |toml, _| {
            match new == Value::Vec3(Blueprint::GRAVITY) {
                true => toml.remove(&["gravity"]),
                false => toml.set(&["gravity"], &written(&new, &Type::Vec3, &|_| String::new())),
            }
            Ok(())
        })?;
        Ok(files.into_edit("Set gravity", Place::Entities(self.file.clone(), Vec::new())))
    }
}
