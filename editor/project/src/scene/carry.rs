//! After entities have got other keys, or gone, makes every file say of each what it said before.
//!
//! The edit itself only changes which entities there are. The game is then read again, leniently, and the
//! difference between what each entity is and what it was gets written: in that file, and then in each file that
//! places it.

use std::collections::{BTreeMap, HashMap};

use wirework_ecs::{Entity, Text, Value};
use wirework_sim::{Attachment, Blueprint, Draft, Part};

use super::writer::{UNKNOWN, Writer, table_of};
use super::{entity_at, index_of};
use crate::Refusal;
use crate::staged::Staged;

/// The new keys of those parts of a file whose keys change; `None` for a part that is gone.
pub(super) type Moves = BTreeMap<usize, Option<Vec<Text>>>;

/// `value` with each entity replaced. One that becomes none is dropped from a list, or from a map's keys.
pub(super) fn remapped(value: &Value, new: &impl Fn(usize) -> Option<usize>) -> Value {
    match value {
        &Value::Entity(entity) if entity != Entity::NONE => {
            Value::Entity(new(index_of(entity)).map_or(Entity::NONE, entity_at))
        }
        Value::List(items) => {
            let pairs = items.iter().map(|item| (item, remapped(item, new)));
            let kept = pairs.filter(|(old, new)| *new != Value::Entity(Entity::NONE) || new == *old);
            Value::List(kept.map(|(_, new)| new).collect::<Vec<_>>().into())
        }
        Value::Record(fields) => {
            Value::Record(fields.iter().map(|field| remapped(field, new)).collect::<Vec<_>>().into())
        }
        Value::Map(entries) => Value::map(entries.chunks_exact(2).filter_map(|entry| {
            let key = remapped(&entry[0], new);
            (key != Value::Entity(Entity::NONE) || key == entry[0]).then(|| (key, remapped(&entry[1], new)))
        })),
        _ => value.clone(),
    }
}

/// Whether a value names a part that is `wanted`.
pub(super) fn refers(value: &Value, wanted: &impl Fn(usize) -> bool) -> bool {
    match value {
        &Value::Entity(entity) => entity != Entity::NONE && wanted(index_of(entity)),
        Value::List(items) | Value::Record(items) | Value::Map(items) => {
            items.iter().any(|item| refers(item, wanted))
        }
        _ => false,
    }
}

fn values_of(part: &Part) -> impl Iterator<Item = &Value> {
    part.components
        .values()
        .flatten()
        .chain(part.graphs.iter().flat_map(|graph| &graph.given).map(|(_, value)| value))
}

/// `before` is the game that `moves` is about, and `files` has the new structure of `file`.
pub(super) fn carry_over(
    before: &Staged,
    mut files: Staged,
    file: &str,
    moves: Moves,
) -> Result<Staged, Refusal> {
    let draft = &before.draft;
    let mut all: HashMap<&str, Moves> = HashMap::new();
    let mut order: Vec<(&str, &Blueprint)> = draft
        .blueprints()
        .filter_map(|found| Some((found.file.as_str(), found.blueprint.as_deref()?)))
        .collect();
    let is_prefab = |file: &str| draft.prefabs.iter().any(|prefab| *prefab.file == *file);
    order.retain(|(other, _)| *other == file || is_prefab(file));
    order.sort_by_cached_key(|&(file, blueprint)| (!is_prefab(file), nesting(draft, blueprint)));
    let (mut moves, mut is_stale) = (Some(moves), true);
    for (name, old) in order {
        let moves = moves.take_if(|_| name == file).unwrap_or_else(|| inherited_moves(draft, old, &all));
        let has_moved = |index: usize| moves.contains_key(&index);
        let is_touched = |(index, part): (usize, &Part)| match moves.get(&index) {
            Some(keys) => keys.is_some() || name != file,
            None => {
                part.parent.is_some_and(has_moved) || values_of(part).any(|value| refers(value, &has_moved))
            }
        };
        let own = Part { graphs: old.graphs.clone(), ..Part::default() };
        if !moves.is_empty() && old.parts.iter().chain([&own]).enumerate().any(is_touched) {
            if is_stale {
                files.reload();
            }
            restore(&mut files, name, old, &moves, name != file)?;
            is_stale = is_prefab(name);
        }
        all.insert(name, moves);
    }
    Ok(files)
}

/// How deeply prefabs are placed in a blueprint.
fn nesting(draft: &Draft, blueprint: &Blueprint) -> usize {
    let depth = |part: &Part| {
        let original = |part: &&Part| {
            let copied = part.copied?;
            Some(&draft.prefabs[copied.prefab].blueprint.as_ref()?.parts[copied.part])
        };
        std::iter::successors(Some(part), original).count()
    };
    blueprint.parts.iter().map(depth).max().unwrap_or(0)
}

/// The moves in a file that follow from those in its prefabs.
fn inherited_moves(draft: &Draft, blueprint: &Blueprint, known: &HashMap<&str, Moves>) -> Moves {
    let moved = |(index, part): (usize, &Part)| {
        let copied = part.copied.filter(|copied| copied.part > 0)?;
        let prefab = &draft.prefabs[copied.prefab];
        let root = &prefab.blueprint.as_ref()?.parts[0].keys;
        let keys = known.get(prefab.file.as_str())?.get(&copied.part)?.as_ref();
        Some((
            index,
            keys.map(|keys| [&part.keys[..1], keys.strip_prefix(&root[..]).unwrap_or(keys)].concat()),
        ))
    };
    blueprint.parts.iter().enumerate().filter_map(moved).collect()
}

fn restore(
    files: &mut Staged,
    file: &str,
    old: &Blueprint,
    moves: &Moves,
    has_old_tables: bool,
) -> Result<(), Refusal> {
    let Some(now) = files.blueprint(file).cloned() else { return Ok(()) };
    let by_keys: HashMap<&[Text], usize> = now.parts.iter().map(|part| &part.keys[..]).zip(0..).collect();
    let place = |index: usize| match moves.get(&index) {
        Some(keys) => by_keys.get(&keys.as_ref()?[..]).copied(),
        None => by_keys.get(&old.parts[index].keys[..]).copied(),
    };
    let has_moved = |index: usize| moves.contains_key(&index);
    // A name that is no longer there reads as the default, so what was read says nothing of what is written.
    let forget = |was: &[Attachment], is: &mut [Attachment]| {
        for (was, (index, _)) in was.iter().flat_map(|was| {
            was.given.iter().filter(|(_, value)| refers(value, &has_moved)).map(move |given| (was, given))
        }) {
            for graph in is.iter_mut().filter(|graph| graph.program == was.program) {
                graph.given.retain(|(other, _)| other != index);
                graph.given.push((*index, UNKNOWN));
            }
        }
    };
    let carried = |graphs: &[Attachment]| -> Vec<Attachment> {
        let given = |graph: &Attachment| {
            graph.given.iter().map(|(index, value)| (*index, remapped(value, &place))).collect()
        };
        graphs.iter().map(|graph| Attachment { program: graph.program, given: given(graph) }).collect()
    };
    files.change(file, |toml, files| {
        for (&index, keys) in moves.iter().rev().filter(|_| has_old_tables) {
            let table = table_of(&old.parts[index].keys);
            if keys.as_ref() != Some(&old.parts[index].keys) {
                toml.remove(&table);
                (3..table.len()).rev().for_each(|length| toml.remove_if_empty(&table[..length]));
            }
        }
        let mut writer = Writer::new(toml, files, &now.parts);
        for (index, was) in old.parts.iter().enumerate() {
            let loses_parent = was.parent.is_some_and(has_moved);
            let is_touched =
                has_moved(index) || loses_parent || values_of(was).any(|value| refers(value, &has_moved));
            let Some(mut is) = place(index).filter(|_| is_touched).map(|at| now.parts[at].clone()) else {
                continue;
            };
            let mut wanted = Part {
                components: was.components.clone(),
                formulas: was.formulas.clone(),
                graphs: carried(&was.graphs),
                ..is.clone()
            };
            wanted.components.values_mut().flatten().for_each(|value| *value = remapped(value, &place));
            let above = std::iter::successors(was.parent, |&below| old.parts[below].parent);
            wanted.parent = above.take(old.parts.len()).find_map(place);
            for (id, values) in &mut is.components {
                for (value, was) in values.iter_mut().zip(was.components.get(id).into_iter().flatten()) {
                    if refers(was, &has_moved) {
                        *value = UNKNOWN;
                    }
                }
            }
            forget(&was.graphs, &mut is.graphs);
            is.parent = if loses_parent { Some(usize::MAX) } else { is.parent };
            writer.entity(&is, &wanted, files.inherited(&is).as_ref());
        }
        let mut graphs = now.graphs.clone();
        forget(&old.graphs, &mut graphs);
        writer.graphs(&[], &graphs, &carried(&old.graphs), &[]);
        Ok(())
    })
}
