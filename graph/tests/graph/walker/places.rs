//! What names and paths mean, and reading and setting it. All of a path is worked out before any of it is read.

use std::sync::Arc;

use wirework_ecs::{AccessError, ComponentId, Entity, FieldId, Type, Value};
use wirework_graph::model::{Kind, NodeId, Operator, Source, pin};

use super::steps::{Frame, Went, result};
use super::{Datum, Instance};

pub(super) enum Place<'s> {
    Value(Datum),
    Local(NodeId),
    /// By graph, instance and name.
    Variable(usize, u64, &'s str),
    /// A global's path, or the first half of it.
    Global(String),
    /// A graph on an entity, or else on the level.
    Graph(usize, Option<Entity>),
    Foreign(usize, Option<Entity>, &'s str),
    Component(Entity, ComponentId),
    Field(Entity, FieldId),
    /// A record's field, or a vector's part.
    Part(Box<Place<'s>>, usize),
    Item(Box<Place<'s>>, Datum),
}

fn absence(entity: Entity) -> &'static str {
    if entity == Entity::NONE { "the entity is none" } else { "the entity has been destroyed" }
}

impl<'s> Frame<'s> {
    /// The place that an input is wired to.
    pub(super) fn place(&self, id: NodeId, pin: &str) -> Went<Place<'s>> {
        if let Source::Wire(from, _) = self.graph()[id].input(pin).unwrap().source {
            match self.graph()[from].kind {
                Kind::Local(_) => return Ok(Place::Local(from)),
                Kind::Value => return self.place(from, pin::VALUE),
                Kind::Get(_) | Kind::Field(_) | Kind::Index => return self.path(from),
                _ => {}
            }
        }
        self.read(id, pin).map(Place::Value)
    }

    pub(super) fn path(&self, id: NodeId) -> Went<Place<'s>> {
        let (scene, variables) = (self.scene, &self.scene.files[self.file].interface.variables);
        Ok(match &self.graph()[id].kind {
            Kind::Get(name) if variables.iter().any(|variable| variable.name == name.as_str()) => {
                Place::Variable(self.file, self.instance, name)
            }
            Kind::Get(name) if name == "self" => Place::Value(Datum::of(self.owner)),
            Kind::Get(name) if name == "none" => Place::Value(Datum::of(Entity::NONE)),
            Kind::Get(name) if let Some(graph) = scene.graph_named(name) => Place::Graph(graph, None),
            Kind::Get(name) => Place::Global(name.clone()),
            Kind::Field(name) => self.field(id, self.place(id, pin::OF)?, name)?,
            _ => Place::Item(Box::new(self.place(id, pin::LIST)?), self.read(id, pin::INDEX)?),
        })
    }

    fn field(&self, id: NodeId, of: Place<'s>, name: &'s str) -> Went<Place<'s>> {
        let (environment, registry) = (&self.scene.environment, self.scene.environment.registry());
        Ok(match of {
            Place::Global(scope) if environment.global(&scope).is_none() => {
                Place::Global(format!("{scope}.{name}"))
            }
            Place::Graph(graph, entity) => Place::Foreign(graph, entity, name),
            Place::Component(entity, component) => {
                Place::Field(entity, registry.field(component, name).unwrap())
            }
            of => match (self.type_of(&of), registry.find(name)) {
                (Type::Entity, Some(component)) => Place::Component(self.load(id, &of)?.entity(), component),
                (Type::Entity, None) => {
                    Place::Graph(self.scene.graph_named(name).unwrap(), Some(self.load(id, &of)?.entity()))
                }
                (Type::Record(record), _) => Place::Part(
                    Box::new(of),
                    record.fields.iter().position(|(field, _)| *field == name).unwrap(),
                ),
                _ => Place::Part(Box::new(of), "xyz".find(name).or("rgba".find(name)).unwrap()),
            },
        })
    }

    fn type_of(&self, place: &Place<'s>) -> Type {
        match place {
            Place::Value(value) => value.1.clone(),
            Place::Local(local) => self.outputs.borrow()[local][0].1.1.clone(),
            Place::Variable(graph, _, name) | Place::Foreign(graph, _, name) => self.scene.files[*graph]
                .interface
                .variables
                .iter()
                .find(|it| it.name == *name)
                .unwrap()
                .ty
                .clone(),
            Place::Global(path) => self.scene.environment.global(path).unwrap().1.ty.clone(),
            Place::Field(_, field) => {
                self.scene.environment.registry().field_info(*field).unwrap().ty.clone()
            }
            Place::Part(whole, index) if let Type::Record(record) = self.type_of(whole) => {
                record.fields[*index].1.clone()
            }
            Place::Part(..) => Type::Float,
            Place::Item(whole, _) if let Type::List(item) = self.type_of(whole) => (*item).clone(),
            Place::Item(whole, _) if let Type::Map(types) = self.type_of(whole) => types[1].clone(),
            _ => unreachable!("it is no value"),
        }
    }

    /// The oldest instance of a graph on an entity, or else on the level.
    pub(super) fn find(&self, id: NodeId, graph: usize, entity: Option<Entity>) -> Went<u64> {
        let path = &self.scene.files[graph].interface.path;
        let is_it = |it: &Instance| it.graph == graph && it.owner == entity.unwrap_or(Entity::NONE);
        let found =
            self.scene.instances.borrow().iter().find(|(_, it)| is_it(it)).map(|(&instance, _)| instance);
        match (found, entity) {
            (Some(instance), _) if entity != Some(Entity::NONE) => {
                self.scene.prepare(instance);
                Ok(instance)
            }
            (_, None) => self.fault(
                id,
                format!(
                    "`{path}` is not on the level or the game; put the entity that it is on before its name"
                ),
            ),
            (_, Some(entity)) if self.scene.stage.borrow().world.contains(entity) => {
                self.fault(id, format!("`{entity}` does not have `{path}`"))
            }
            (_, Some(entity)) => self.fault(id, format!("there is no `{path}`, as {}", absence(entity))),
        }
    }

    fn refused<T>(&self, id: NodeId, entity: Entity, field: FieldId, error: AccessError) -> Went<T> {
        let registry = self.scene.environment.registry();
        let (component, field) =
            (&registry.info(field.component()).name, &registry.field_info(field).unwrap().name);
        match error {
            AccessError::Dead => {
                self.fault(id, format!("there is no `{component}.{field}`, as {}", absence(entity)))
            }
            _ => self.fault(id, format!("`{entity}` has no `{component}`")),
        }
    }

    fn position(&self, id: NodeId, length: usize, index: i32) -> Went<usize> {
        match usize::try_from(index) {
            Ok(index) if index < length => Ok(index),
            _ if length == 0 => self.fault(id, format!("there is no item {index}, as the list is empty")),
            _ => {
                self.fault(id, format!("there is no item {index}: the list's items are 0 to {}", length - 1))
            }
        }
    }

    pub(super) fn load(&self, id: NodeId, place: &Place<'s>) -> Went<Datum> {
        self.fetch(id, place, false)
    }

    /// On the way `to_change` something, a map has every key.
    fn fetch(&self, id: NodeId, place: &Place<'s>, to_change: bool) -> Went<Datum> {
        let (scene, ty) = (self.scene, self.type_of(place));
        let value = match *place {
            Place::Value(ref value) => value.0.clone(),
            Place::Local(local) => self.outputs.borrow()[&local][0].1.0.clone(),
            Place::Variable(_, instance, name) => scene.instance(instance, |it| it.variables[name].clone()),
            Place::Foreign(graph, entity, name) => {
                scene.instance(self.find(id, graph, entity)?, |it| it.variables[name].clone())
            }
            Place::Global(ref path) if path == "whose" => Value::Entity(self.owner),
            Place::Global(ref path) => scene.globals.borrow()[path].clone(),
            Place::Field(entity, field) => scene
                .stage
                .borrow()
                .world
                .field(entity, field)
                .or_else(|error| self.refused(id, entity, field, error))?,
            Place::Part(ref whole, index) => match self.fetch(id, whole, to_change)? {
                Datum(Value::Record(fields), _) => fields[index].clone(),
                vector => Value::Float(vector.floats()[index]),
            },
            Place::Item(ref whole, ref key) => match self.fetch(id, whole, to_change)? {
                Datum(Value::List(items), _) => items[self.position(id, items.len(), key.int())?].clone(),
                map => match map.entries().into_iter().find(|(other, _)| *other == key.0) {
                    Some((_, item)) => item,
                    None if to_change => scene.environment.default_of(&ty),
                    None => self.fault(
                        id,
                        format!(
                            "the map has no key `{}`; test for it with `has_key`, or use `get`",
                            key.shown()
                        ),
                    )?,
                },
            },
            Place::Graph(..) | Place::Component(..) => unreachable!(),
        };
        Ok(Datum(value, ty))
    }

    pub(super) fn store(&self, id: NodeId, place: &Place<'s>, new: Datum) -> Went<()> {
        let scene = self.scene;
        match *place {
            Place::Local(local) => _ = self.outputs.borrow_mut().insert(local, result(new)),
            Place::Variable(_, instance, name) => {
                _ = scene.instance(instance, |it| it.variables.insert(name.to_owned(), new.0))
            }
            Place::Foreign(graph, entity, name) => {
                self.store(id, &Place::Variable(graph, self.find(id, graph, entity)?, name), new)?;
            }
            Place::Global(ref path) => _ = scene.globals.borrow_mut().insert(path.clone(), new.0),
            Place::Field(entity, field) => {
                let set = scene.stage.borrow_mut().world.set_field(entity, field, &new.0);
                set.or_else(|error| self.refused(id, entity, field, error))?;
            }
            Place::Part(ref whole, index) => {
                let mut changed = self.fetch(id, whole, true)?;
                if let Value::Record(fields) = &mut changed.0 {
                    Arc::make_mut(fields)[index] = new.0;
                } else {
                    let mut floats = changed.floats();
                    floats[index] = new.float();
                    changed = Datum::of_floats(&floats);
                }
                self.store(id, whole, changed)?;
            }
            Place::Item(ref whole, ref key) => {
                let mut changed = self.fetch(id, whole, true)?;
                if let Value::List(items) = &mut changed.0 {
                    let index = self.position(id, items.len(), key.int())?;
                    Arc::make_mut(items)[index] = new.0;
                } else {
                    changed.0 = Value::map(changed.entries().into_iter().chain([(key.0.clone(), new.0)]));
                }
                self.store(id, whole, changed)?;
            }
            _ => unreachable!("it cannot be set"),
        }
        Ok(())
    }

    pub(super) fn assign(&self, id: NodeId, operator: Option<Operator>) -> Went<()> {
        let place = self.place(id, pin::TARGET)?;
        let new = match operator {
            None => self.read_as(id, pin::VALUE, Some(&self.type_of(&place)))?,
            Some(operator) => {
                let change = self.read(id, pin::VALUE)?;
                self.operate(id, operator, &self.fetch(id, &place, true)?, &change)?
            }
        };
        self.store(id, &place, self.finite(id, new)?)
    }
}
