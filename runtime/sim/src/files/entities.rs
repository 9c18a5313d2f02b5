//! Levels and prefabs: entities by name, with components, graphs and placed prefabs.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::de::DeTable;
use wirework_ecs::{ComponentId, ComponentInfo, Entity, FieldInfo, Reflect, Text, Type, Value, Vec3, World};
use wirework_graph::{Environment, choose, suggest};

use super::document::{Document, Key, Node, entries, one_or_many};
use super::graphs::Graphs;
use super::settings::ENTITY_KEYS;
use super::values::Values;
use crate::features::bodies::{Bodies, Body};
use crate::features::names::{Groups, Name};
use crate::features::shapes::Shape;
use crate::features::spawning::{Blueprint, Part, resolved, stand_in};

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
/// The strongest gravity along an axis, in m/s².
const MAX_GRAVITY: f32 = 1000.0;
/// How many entities prefabs may bring a file to.
const MAX_PARTS: usize = 100_000;
/// How deeply prefabs may be placed in prefabs.
const MAX_NESTING: usize = 32;

/// The names of a file's entities and of their groups, which graphs need before the file can be read.
pub(super) fn mentioned<'d>(document: &'d Document<'_>) -> impl Iterator<Item = (&'d str, Vec<&'d str>)> {
    let entities = document.root.get("entities").and_then(|node| node.get_ref().as_table());
    entities.into_iter().flatten().map(|(key, entity)| {
        let entity = entity.get_ref();
        let lists =
            [entity.get("groups"), entity.get("Groups").and_then(|groups| groups.get_ref().get("names"))];
        (
            key.get_ref().as_ref(),
            lists
                .into_iter()
                .flatten()
                .flat_map(one_or_many)
                .filter_map(|name| name.get_ref().as_str())
                .collect(),
        )
    })
}

/// Reads the files of one game, each prefab once.
pub(super) struct Reader<'a> {
    environment: &'a Environment,
    graphs: &'a Graphs,
    prefab_names: &'a [Text],
    prefab_files: &'a [Option<Document<'a>>],
    /// By prefab, once it has been read: `None` if it has errors.
    prefabs: BTreeMap<usize, Option<Blueprint>>,
    /// The prefabs being read, outermost first.
    open: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        environment: &'a Environment,
        graphs: &'a Graphs,
        prefab_names: &'a [Text],
        prefab_files: &'a [Option<Document<'a>>],
    ) -> Self {
        Reader { environment, graphs, prefab_names, prefab_files, prefabs: BTreeMap::new(), open: Vec::new() }
    }

    pub(super) fn level(&mut self, document: &Document<'_>) -> Option<Blueprint> {
        document.only_keys(&document.root, "a level", &["entities", "graphs", "gravity"]);
        let mut level = self.blueprint(document, document.section(&document.root, "entities"))?;
        if let Some(node) = document.root.get("gravity") {
            let gravity = node
                .get_ref()
                .is_array()
                .then_some(node)
                .or_else(|| document.mistyped(node, "3 numbers", "[0, -9.81, 0]"))?;
            level.gravity = document.numbers(gravity, "[0, -9.81, 0]")?.into();
            if level.gravity.abs().max_element() > MAX_GRAVITY {
                return document.error(
                    node.span(),
                    "this gravity is too strong",
                    format!("keep each number within {MAX_GRAVITY} of zero"),
                );
            }
        }
        Some(level)
    }

    pub(super) fn prefab(&mut self, index: usize) -> Option<&Blueprint> {
        if !self.prefabs.contains_key(&index) {
            self.open.push(index);
            let prefab = self.prefab_files[index].as_ref().and_then(|document| self.read_prefab(document));
            self.open.pop();
            self.prefabs.insert(index, prefab);
        }
        self.prefabs[&index].as_ref()
    }

    fn read_prefab(&mut self, document: &Document<'_>) -> Option<Blueprint> {
        document.only_keys(&document.root, "a prefab", &["entities"]);
        let mut entities = document.section(&document.root, "entities");
        let is_child = |node: &Node<'_>| node.get_ref().get("parent").is_some();
        entities.sort_by_key(|(_, node)| is_child(node));
        match entities[..] {
            [] => document.error(0..0, "this prefab has no entity", "give it one: `[entities.thing]`"),
            [(root, _), (second, node), ..] if !is_child(node) => document.error(
                second.span(),
                "a prefab has one entity without a parent, and this is a second",
                format!("add `parent = \"{root}\"`"),
            ),
            _ => self.blueprint(document, entities),
        }
    }

    fn blueprint(
        &mut self,
        document: &Document<'_>,
        entities: Vec<(&Key<'_>, &Node<'_>)>,
    ) -> Option<Blueprint> {
        let names: BTreeMap<&str, usize> =
            entities.iter().enumerate().map(|(index, (key, _))| (key.get_ref().as_ref(), index)).collect();
        let values = Values { document, environment: self.environment, entities: &names };
        let mut blueprint =
            Blueprint { parts: vec![Part::default(); entities.len()], graphs: Vec::new(), gravity: GRAVITY };
        self.graphs.attach(values, &document.root, &mut blueprint.graphs);
        // By part: the key of the entity that it is, or that placed it.
        let mut places: Vec<Range<usize>> = entities.iter().map(|(key, _)| key.span()).collect();
        for (index, (key, node)) in entities.into_iter().enumerate() {
            let Some(table) = document.table(node) else { continue };
            if let Some(path) = table.get("prefab") {
                self.place(document, path, index, &mut blueprint.parts);
                places.resize(blueprint.parts.len(), key.span());
            }
            self.entity(values, key, table, &mut blueprint.parts[index]);
        }
        if !document.problems.has_errors() {
            self.try_out(document, &blueprint, &places);
        }
        Some(blueprint)
    }

    /// Makes `parts[at]` a copy of a prefab's root, and adds the prefab's other parts at the end.
    fn place(
        &mut self,
        document: &Document<'_>,
        path: &Node<'_>,
        at: usize,
        parts: &mut Vec<Part>,
    ) -> Option<()> {
        let name = document.text(path)?;
        let Some(index) = choose(name, self.prefab_names) else {
            return document.error(
                path.span(),
                format!("there is no prefab `{name}`"),
                suggest(name, self.prefab_names.iter().map(Text::as_str)),
            );
        };
        if self.open.contains(&index) {
            return document.error(
                path.span(),
                format!("`{name}` would contain itself"),
                "spawn it from a graph instead",
            );
        } else if self.open.len() == MAX_NESTING {
            return document.error(
                path.span(),
                format!("prefabs are nested more than {MAX_NESTING} deep"),
                "use fewer levels",
            );
        }
        let prefab = self.prefab(index)?;
        if parts.len() + prefab.parts.len() > MAX_PARTS {
            return document.error(
                path.span(),
                format!("this makes more than {MAX_PARTS} entities"),
                "use fewer",
            );
        }
        let moved: Vec<Entity> =
            [at].into_iter().chain(parts.len()..).take(prefab.parts.len()).map(stand_in).collect();
        let mut copies = prefab.parts.iter().cloned().map(|mut part| {
            part.parent = part.parent.map(|parent| moved[parent].index() as usize);
            let given = part.graphs.iter_mut().flat_map(|graph| &mut graph.given).map(|(_, value)| value);
            part.components
                .values_mut()
                .flatten()
                .chain(given)
                .for_each(|value| *value = resolved(value, &moved));
            part
        });
        parts[at] = copies.next()?;
        parts.extend(copies);
        Some(())
    }

    /// Reads an entity's table on top of what its prefab gave it.
    fn entity(&self, values: Values<'_>, name: &Key<'_>, table: &DeTable<'_>, part: &mut Part) -> Option<()> {
        let (document, registry) = (values.document, self.environment.registry());
        part.components.insert(registry.id::<Name>()?, vec![Text::from(name.get_ref().as_ref()).to_value()]);
        self.graphs.attach(values, table, &mut part.graphs);
        for (key, node) in entries(table) {
            match (key.get_ref().as_ref(), registry.find(key.get_ref())) {
                ("prefab" | "graphs", _) => {}
                ("parent", _) => part.parent = values.entity(node).flatten(),
                ("groups", _) => {
                    let names = one_or_many(node)
                        .iter()
                        .filter_map(|name| Some(Value::Text(document.text(name)?.into())));
                    part.components.insert(
                        registry.id::<Groups>()?,
                        vec![Value::List(names.collect::<Vec<_>>().into())],
                    );
                }
                (_, Some(id)) => read_component(values, id, node, part),
                (key_text, None) => {
                    match registry.iter().find(|&(id, _)| registry.field(id, key_text).is_some()) {
                        Some((_, owner)) => document.error(
                            key.span(),
                            format!("`{key}` is not a component"),
                            format!("it is a field of one: `{} = {{ {key} = ... }}`", owner.name),
                        ),
                        None => document.unknown(
                            key,
                            format!("there is no component `{key}`"),
                            registry.iter().map(|(_, info)| info.name.as_str()).chain(ENTITY_KEYS),
                        ),
                    }
                    .unwrap_or(())
                }
            }
        }
        Some(())
    }

    /// Builds a blueprint once, to report now what would otherwise go wrong in play.
    fn try_out(&self, document: &Document<'_>, blueprint: &Blueprint, places: &[Range<usize>]) -> Option<()> {
        let parents =
            |index: usize| std::iter::successors(Some(index), |&child| blueprint.parts[child].parent);
        if let Some(index) =
            (0..places.len()).find(|&index| parents(index).nth(places.len().min(1000)).is_some())
        {
            return document.error(
                places[index].clone(),
                "this entity's parents go round in a circle, or are more than 1000 deep",
                "remove one `parent`",
            );
        }
        let mut world = World::new(self.environment.registry().clone());
        let mut bodies = Bodies::new(&mut world, GRAVITY);
        let entities = blueprint
            .place(&mut world)
            .map_or_else(|refusal| document.error(0..0, refusal.0, "use fewer entities or parents"), Some)?;
        let place = |entity: Entity| {
            entities
                .iter()
                .position(|&other| other == entity)
                .map(|index| places[index].clone())
                .unwrap_or_default()
        };
        for (entity, _) in
            world.query::<(Entity, &Body)>().filter(|&(entity, _)| world.get::<Shape>(entity).is_none())
        {
            document.error::<()>(
                place(entity),
                "this entity has a `Body` but no `Shape`",
                "give it one: `Shape = { box = [1, 1, 1] }`",
            );
        }
        for (entity, error) in bodies.sync(&mut world) {
            document.error::<()>(
                place(entity),
                format!("this entity cannot be a body: {error}"),
                "check its size, scale, position and density",
            );
        }
        Some(())
    }
}

fn read_component(values: Values<'_>, id: ComponentId, node: &Node<'_>, part: &mut Part) {
    let info = values.environment.registry().info(id);
    let fields = part
        .components
        .entry(id)
        .or_insert_with(|| info.fields.iter().map(|field| field.default.clone()).collect());
    let mut given = Vec::new();
    for (key, node) in values.document.table(node).map(entries).unwrap_or_default() {
        let named = info.fields.iter().position(|field| *field.name == **key.get_ref());
        let index = match (named, shorthands(info).find(|shorthand| shorthand.key == key.get_ref())) {
            (Some(index), _) => index,
            (None, Some(Shorthand { field, choice, variant, .. })) => {
                fields[choice] = Value::Enum(variant);
                field
            }
            (None, None) => {
                let known = info
                    .fields
                    .iter()
                    .map(|field| field.name.as_str())
                    .chain(shorthands(info).map(|shorthand| shorthand.key));
                values.document.unknown::<(), _>(key, format!("`{}` has no field `{key}`", info.name), known);
                continue;
            }
        };
        if given.contains(&index) {
            values.document.error::<()>(
                key.span(),
                format!("this gives `{}` its `{}` a second time", info.name, info.fields[index].name),
                "remove one of the two",
            );
        }
        given.push(index);
        if let Some(value) = read_field(values, &info.fields[index], node) {
            fields[index] = value;
        }
    }
}

fn read_field(values: Values<'_>, field: &FieldInfo, node: &Node<'_>) -> Option<Value> {
    let value = values.read(node, &field.ty)?;
    let numbers = match value {
        Value::Float(number) => vec![number],
        Value::Int(number) => vec![number as f32],
        Value::Vec3(numbers) => numbers.to_array().to_vec(),
        _ => Vec::new(),
    };
    match field.range {
        Some((least, most)) if numbers.iter().any(|number| !(least..=most).contains(number)) => {
            values.document.error(
                node.span(),
                format!("`{}` is out of range", field.name),
                format!("keep it from {least} to {most}"),
            )
        }
        _ => Some(value),
    }
}

/// A key that sets an enum field and another together, as `box = [4, 3, 1]` does.
struct Shorthand<'a> {
    key: &'a str,
    field: usize,
    choice: usize,
    variant: u32,
}

fn shorthands(info: &ComponentInfo) -> impl Iterator<Item = Shorthand<'_>> {
    let keyed = info.fields.iter().enumerate().filter_map(|(field, keyed)| {
        let choice = info.fields.iter().position(|other| Some(&other.name) == keyed.keyed_by.as_ref())?;
        let Type::Enum(choices) = &info.fields[choice].ty else { return None };
        Some(choices.variants.iter().zip(0..).map(move |(key, variant)| Shorthand {
            key,
            field,
            choice,
            variant,
        }))
    });
    keyed.flatten()
}
