//! Levels and prefabs: entities by name, with components, graphs and placed prefabs.

use std::collections::BTreeMap;

use toml::de::DeTable;
use wirework_ecs::{Entity, Reflect, Text, Value, Vec3, World};
use wirework_graph::{Environment, choose, suggest};

use super::components::read_component;
use super::document::{Document, Key, Node, entries, one_or_many};
use super::graphs::Graphs;
use super::settings::ENTITY_KEYS;
use super::trial::{Origin, Trial};
use super::values::Values;
use crate::features::names::{Groups, Name};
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
        let is_child = |node: &Node<'_>| {
            node.get_ref().get("parent").is_some_and(|parent| parent.get_ref().as_str() != Some(""))
        };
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
        let mut blueprint = Blueprint {
            parts: vec![Part::default(); entities.len()],
            graphs: self.graphs.without_entity(values),
            gravity: GRAVITY,
        };
        let origin = |(key, node): &(&Key<'_>, &Node<'_>)| Origin {
            span: key.span(),
            placed: node.get_ref().get("prefab").is_some(),
        };
        let mut origins: Vec<Origin> = entities.iter().map(origin).collect();
        for (index, (key, node)) in entities.into_iter().enumerate() {
            let Some(table) = document.table(node) else { continue };
            if let Some(path) = table.get("prefab") {
                self.place(document, path, index, &mut blueprint.parts);
                origins.resize(blueprint.parts.len(), origins[index].clone());
            }
            self.entity(values, key, table, &mut blueprint.parts[index]);
        }
        if !document.problems.has_errors() {
            let trial = Trial { document, graphs: self.graphs, blueprint: &blueprint, origins: &origins };
            trial.run(World::new(self.environment.registry().clone()));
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
                (_, None) => _ = self.no_component(document, key),
            }
        }
        Some(())
    }

    fn no_component(&self, document: &Document<'_>, key: &Key<'_>) -> Option<()> {
        let registry = self.environment.registry();
        let help = match registry.iter().find(|&(id, _)| registry.field(id, key.get_ref()).is_some()) {
            Some((_, owner)) => format!("it is a field of one: `{} = {{ {key} = ... }}`", owner.name),
            None if key.get_ref() == "gravity" => {
                "it is a setting of the level; move it above the first entity".to_owned()
            }
            None => {
                let known = registry.iter().map(|(_, info)| info.name.as_str()).chain(ENTITY_KEYS);
                return document.unknown(key, format!("there is no component `{key}`"), known);
            }
        };
        document.error(key.span(), format!("`{key}` is not a component"), help)
    }
}
