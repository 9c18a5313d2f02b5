//! Levels and prefabs: entities by name, with components, graphs and placed prefabs.

use std::collections::BTreeMap;
use std::sync::Arc;

use toml::de::DeTable;
use wirework_ecs::{Reflect, Text, Value, Vec3, World};
use wirework_graph::{Environment, choose, suggest};

use super::components::read_component;
use super::copies::{keys_within, leave_out, write_out};
use super::document::{Document, Key, Node, entries, one_or_many};
use super::excerpt::{Excerpt, starts};
use super::graphs::Graphs;
use super::settings::ENTITY_KEYS;
use super::trial::{Origin, Trial};
use super::values::Values;
use crate::features::looks::Looks;
use crate::features::models::Models;
use crate::features::names::{Groups, Name};
use crate::features::spawning::{Blueprint, Part};

/// How many entities prefabs may bring a file to.
const MAX_PARTS: usize = 100_000;
/// How deeply prefabs may be placed in prefabs.
const MAX_NESTING: usize = 32;

fn gravity(document: &Document<'_>) -> Option<Vec3> {
    let node = document.root.get("gravity")?;
    if !node.get_ref().is_array() {
        return document.mistyped(node, "3 numbers", "[0, -9.81, 0]");
    }
    let gravity = Vec3::from(document.numbers(node, "[0, -9.81, 0]")?);
    if gravity.abs().max_element() > Blueprint::MAX_GRAVITY {
        let help = format!("keep each number within {} of zero", Blueprint::MAX_GRAVITY);
        return document.error(node.span(), "this gravity is too strong", help);
    }
    Some(gravity)
}

fn kept(part: &Part) -> Origin {
    Origin { span: 0..0, placed: part.copied.is_some(), kept: true }
}

/// Reads the files of one game, each prefab once.
pub(super) struct Reader<'a> {
    environment: &'a Environment,
    models: &'a Arc<Models>,
    looks: &'a Looks,
    graphs: &'a Graphs,
    prefab_names: &'a [Text],
    prefab_files: &'a [Option<Document<'a>>],
    /// By prefab, once it has been read: `None` if it is not TOML.
    prefabs: BTreeMap<usize, Option<Arc<Blueprint>>>,
    /// The prefabs being read, outermost first.
    open: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        (environment, models, looks): (&'a Environment, &'a Arc<Models>, &'a Looks),
        graphs: &'a Graphs,
        prefab_names: &'a [Text],
        prefab_files: &'a [Option<Document<'a>>],
    ) -> Self {
        Reader {
            environment,
            models,
            looks,
            graphs,
            prefab_names,
            prefab_files,
            prefabs: BTreeMap::new(),
            open: Vec::new(),
        }
    }

    /// With an `excerpt`, the document is only that, and `None` says that the whole file has to be read.
    pub(super) fn level(
        &mut self,
        document: &Document<'_>,
        excerpt: Option<&Excerpt<'_>>,
    ) -> Option<Arc<Blueprint>> {
        if let Some(excerpt) = excerpt.filter(|excerpt| excerpt.is_unchanged) {
            // Only what its graphs listen for can have changed, and that is only a matter of warnings.
            let blueprint = excerpt.old;
            self.graphs.warn_without_entity(document, &blueprint.graphs);
            let origins: Vec<Origin> = blueprint.parts.iter().map(kept).collect();
            self.try_out(document, blueprint, &origins, true);
            return Some(blueprint.clone());
        }
        document.only_keys(&document.root, "a level", &["entities", "graphs", "gravity"]);
        let entities = document.section(&document.root, "entities");
        let starts = starts(document, &entities);
        Some(Arc::new(Blueprint {
            starts: excerpt.map_or(Some(starts.clone()), |excerpt| excerpt.starts(&starts))?,
            gravity: gravity(document).unwrap_or(Blueprint::GRAVITY),
            ..self.blueprint(document, entities, excerpt, true)?
        }))
    }

    pub(super) fn prefab(&mut self, index: usize) -> Option<Arc<Blueprint>> {
        if !self.prefabs.contains_key(&index) {
            self.open.push(index);
            let prefab = self.prefab_files[index].as_ref().map(|document| self.read_prefab(document).into());
            self.open.pop();
            self.prefabs.insert(index, prefab);
        }
        self.prefabs[&index].clone()
    }

    fn read_prefab(&mut self, document: &Document<'_>) -> Blueprint {
        document.only_keys(&document.root, "a prefab", &["entities"]);
        let mut entities = document.section(&document.root, "entities");
        let is_child = |node: &Node<'_>| {
            node.get_ref().get("parent").is_some_and(|parent| parent.get_ref().as_str() != Some(""))
        };
        entities.sort_by_key(|(_, node)| is_child(node));
        let has_one_root = match entities[..] {
            [] => document.error(0..0, "this prefab has no entity", "give it one: `[entities.thing]`"),
            [(root, _), (second, node), ..] if !is_child(node) => document.error(
                second.span(),
                "a prefab has one entity without a parent, and this is a second",
                format!("add `parent = \"{root}\"`"),
            ),
            _ => Some(()),
        };
        let prefab =
            self.blueprint(document, entities.clone(), None, false).expect("only an excerpt can be in doubt");
        // The children that a root has from another prefab are overridden by their bare names too.
        for part in prefab.parts.iter().filter(|part| part.keys.len() > 1) {
            if let [name] = keys_within(&prefab, part)
                && let Some((key, _)) = entities[1..].iter().find(|(key, _)| **key.get_ref() == **name)
            {
                let message = format!("this prefab already has a `{name}`, from the prefab of its root");
                document.error::<()>(key.span(), message, "rename this one");
            }
        }
        Blueprint { whole: prefab.whole && has_one_root.is_some(), ..prefab }
    }

    fn blueprint(
        &mut self,
        document: &Document<'_>,
        entities: Vec<(&Key<'_>, &Node<'_>)>,
        excerpt: Option<&Excerpt<'_>>,
        is_level: bool,
    ) -> Option<Blueprint> {
        let losses = document.problems.losses();
        let named = |(key, _): &(&Key<'_>, _)| {
            let path = Text::from(key.get_ref().as_ref());
            Part { keys: vec![path.clone()], path, ..Part::default() }
        };
        let [before, after] = excerpt.map(Excerpt::around).unwrap_or_default();
        let mut parts: Vec<Part> =
            before.iter().cloned().chain(entities.iter().map(named)).chain(after.iter().cloned()).collect();
        let mut origins: Vec<Origin> = parts.iter().map(kept).collect();
        for index in 0..parts.len() {
            if let Some((key, node)) = index.checked_sub(before.len()).and_then(|read| entities.get(read)) {
                let path = node.get_ref().get("prefab");
                if path.is_some_and(|path| self.place(document, path, index, &mut parts) != Some(true)) {
                    document.problems.note_loss();
                }
                origins[index] = Origin { span: key.span(), placed: path.is_some(), kept: false };
            } else {
                excerpt?.add_children(index, &mut parts);
            }
            origins.resize(parts.len(), origins[index].clone());
        }
        let paths: Vec<Text> = parts.iter().map(|part| part.path.clone()).collect();
        let mut names =
            BTreeMap::from_iter(paths.iter().enumerate().map(|(index, path)| (path.as_str(), index)));
        if names.len() < paths.len() {
            excerpt.is_none().then_some(())?;
            // Backwards, so that a key with a `/` in it wins over a child with the same path.
            names.extend(paths.iter().enumerate().rev().map(|(index, path)| (path.as_str(), index)));
        }
        for (part, _) in parts.iter_mut().zip(&origins).filter(|(_, origin)| origin.kept) {
            excerpt?.renumber(part, &names)?;
        }
        let values = Values { document, environment: self.environment, entities: &names };
        let graphs = self.graphs.without_entity(values);
        let name = self.environment.registry().id::<Name>();
        for (index, (_, node)) in (before.len()..).zip(entities) {
            parts[index].components.extend(name.map(|id| (id, vec![paths[index].to_value()])));
            self.entity(values, node, index, &mut parts);
        }
        let blueprint = Blueprint { parts, graphs, ..Blueprint::default() };
        if document.problems.losses() == losses {
            self.try_out(document, &blueprint, &origins, is_level);
        }
        Some(Blueprint { whole: document.problems.losses() == losses, ..blueprint })
    }

    fn try_out(&self, document: &Document<'_>, blueprint: &Blueprint, origins: &[Origin], is_level: bool) {
        Trial {
            is_level,
            document,
            graphs: self.graphs,
            models: self.models,
            looks: self.looks,
            blueprint,
            origins,
        }
        .run(World::new(self.environment.registry().clone()));
    }

    /// Makes `parts[at]` a copy of a prefab, and says whether that prefab is whole.
    fn place(
        &mut self,
        document: &Document<'_>,
        path: &Node<'_>,
        at: usize,
        parts: &mut Vec<Part>,
    ) -> Option<bool> {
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
        write_out(&prefab, index, at, parts);
        Some(prefab.whole)
    }

    /// Reads the table of an entity, or of a copy's child, on top of what its prefab gave it.
    fn entity(&self, values: Values<'_>, node: &Node<'_>, index: usize, parts: &mut [Part]) -> Option<()> {
        let (document, registry) = (values.document, self.environment.registry());
        let (table, part) = (document.table(node)?, &mut parts[index]);
        let (is_child, is_copy) = (part.keys.len() > 1, table.contains_key("prefab"));
        leave_out(values, self.graphs, table, part);
        self.graphs.attach(values, table, &mut part.graphs);
        for (key, node) in entries(table) {
            match (key.get_ref().as_ref(), registry.find(key.get_ref())) {
                ("prefab" | "parent", _) if is_child => {
                    let message = format!("a copy cannot change the `{key}` of one of its children");
                    document.error::<()>(key.span(), message, "change it in the prefab");
                }
                ("children" | "without", _) if !is_child && !is_copy => {
                    let help = match key.get_ref().as_ref() {
                        "children" => "to make a child, give an entity a `parent`",
                        _ => "remove it",
                    };
                    document.error::<()>(key.span(), format!("only a copy of a prefab has `{key}`"), help);
                }
                ("prefab" | "graphs" | "children" | "without", _) => {}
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
                (_, Some(id)) => {
                    super::looks::start_from_file(self.environment, self.looks, (id, node), part);
                    read_component(values, id, node, part);
                }
                (_, None) => _ = self.no_component(document, key),
            }
        }
        self.children(values, table, index, parts)
    }

    fn children(&self, values: Values<'_>, table: &DeTable<'_>, of: usize, parts: &mut [Part]) -> Option<()> {
        let copied = parts[of].copied?;
        let copy = copied.rest..copied.place_of(self.prefabs[&copied.prefab].as_ref()?.parts.len());
        for (key, node) in values.document.section(table, "children") {
            let children = copy.clone().filter_map(|index| {
                let (name, above) = parts[index].keys.split_last()?;
                (*above == parts[of].keys).then_some((index, name))
            });
            match children.clone().find(|(_, name)| ***name == **key.get_ref()) {
                Some((index, _)) => self.entity(values, node, index, parts),
                None => {
                    let message = format!("`{}` has no child `{key}` from its prefab", parts[of].path);
                    values.document.unknown(key, message, children.map(|(_, name)| name))
                }
            };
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
