//! Placed prefabs: writing one out, and what a copy leaves out of it.

use toml::de::DeTable;
use wirework_ecs::{ComponentId, Text};
use wirework_graph::{choose, suggest};

use super::document::one_or_many;
use super::graphs::Graphs;
use super::values::Values;
use crate::features::names::Name;
use crate::features::spawning::{Blueprint, Copied, Part};

/// Makes `parts[root]` a copy of the root of `prefab`, and adds the prefab's other parts at the end.
pub(super) fn write_out(prefab: &Blueprint, index: usize, root: usize, parts: &mut Vec<Part>) {
    let rest = parts.len();
    let Part { keys, path, .. } = parts[root].clone();
    for (part, original) in prefab.parts.iter().enumerate() {
        let keys: Vec<Text> = keys.iter().chain(keys_within(prefab, original)).cloned().collect();
        let inherited = Copied { prefab: index, part, root, rest }.inherit(prefab);
        match part {
            0 => parts[root] = Part { keys, path: path.clone(), ..inherited },
            _ => parts.push(Part { path: keys.join("/").into(), keys, ..inherited }),
        }
    }
}

/// The keys that lead from a copy to one of its prefab's parts. The root's own name is no part of them.
pub(super) fn keys_within<'a>(prefab: &Blueprint, part: &'a Part) -> &'a [Text] {
    part.keys.strip_prefix(&prefab.parts[0].keys[..]).unwrap_or(&part.keys)
}

/// Takes away the components and graphs that a table's `without` names. It is no error that the prefab has
/// since lost one.
pub(super) fn leave_out(values: Values<'_>, graphs: &Graphs, table: &DeTable<'_>, part: &mut Part) {
    let (document, registry) = (values.document, values.environment.registry());
    for node in table.get("without").map(one_or_many).unwrap_or_default() {
        let Some(name) = document.text(node) else { continue };
        match (registry.find(name), choose(name, &graphs.names)) {
            (Some(id), _) if id == ComponentId::TRANSFORM || Some(id) == registry.id::<Name>() => {
                document.error::<()>(node.span(), format!("every entity has a `{name}`"), "remove this");
            }
            (Some(id), _) => {
                part.components.remove(&id);
                part.formulas.retain(|&(component, _), _| component != id);
            }
            (_, Some(program)) => part.graphs.retain(|graph| graph.program != program),
            _ => {
                let known = registry.iter().map(|(_, info)| &info.name).chain(&graphs.names);
                let message = format!("there is no component or graph `{name}`");
                document.error::<()>(node.span(), message, suggest(name, known.map(Text::as_str)));
            }
        }
    }
}
