//! Reading again only the entities of a level whose text has changed, so that a large one is quick to edit.
//!
//! This is tried only on a level that had no problems. Whenever anything is in doubt it gives `None`, and the game
//! is then read from the beginning, so what comes of it is always what that would give.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use toml::de::DeValue;
use wirework_ecs::{ComponentId, ComponentInfo, Text, Type, Value};
use wirework_graph::{Environment, VariableKind};

use super::document::{Document, Key, Node};
use super::graphs::Graphs;
use crate::draft::BlueprintFile;
use crate::features::names::{EntityName, GroupName};
use crate::features::spawning::{Blueprint, Copied, Part};
use crate::problem::TextFile;

/// What one reading of a game leaves for the next.
#[derive(Default)]
pub(crate) struct Memory {
    pub(super) context: Context,
    /// The text of each level that had no problems.
    pub(super) levels: BTreeMap<Text, (String, Arc<Blueprint>)>,
}

type Variables = Vec<(Text, Type, VariableKind)>;

/// All that a level's meaning depends on, beside its text and the names of entities and groups.
#[derive(Default, PartialEq)]
pub(super) struct Context {
    components: Vec<ComponentInfo>,
    /// Each with its default, and the names that it can have if it is a kind of asset.
    types: Vec<(Type, Value, Vec<Text>)>,
    graphs: Vec<(Text, Variables)>,
    arrivals: BTreeSet<(usize, usize)>,
    /// With its text, and whether it is whole.
    prefabs: Vec<(Text, Option<String>, bool)>,
    knows_names: bool,
}

impl Context {
    pub(super) fn new(
        environment: &Environment,
        graphs: &Graphs,
        prefabs: impl Iterator<Item = (Option<String>, BlueprintFile)>,
        knows_names: bool,
    ) -> Context {
        let variables = graphs.compiled.iter().map(|compiled| {
            let all = compiled.iter().flat_map(|compiled| &compiled.variables);
            all.map(|variable| (variable.name.clone(), variable.ty.clone(), variable.kind)).collect()
        });
        let described = |ty: Type| {
            let names = match &ty {
                Type::Asset(kind) if ![EntityName::KIND, GroupName::KIND].contains(&kind.as_str()) => {
                    environment.assets(kind).to_vec()
                }
                _ => Vec::new(),
            };
            (ty.clone(), environment.default_of(&ty), names)
        };
        Context {
            types: environment.types().map(described).collect(),
            components: environment.registry().iter().map(|(_, info)| info.clone()).collect(),
            graphs: graphs.names.iter().cloned().zip(variables).collect(),
            arrivals: graphs.arrivals.clone(),
            prefabs: prefabs
                .map(|(text, read)| (read.file, text, read.blueprint.is_some_and(|it| it.whole)))
                .collect(),
            knows_names,
        }
    }
}

/// The names of entities and groups that only one of two readings has, as `choose` would compare them.
pub(super) fn changed_names(old: &Environment, new: &Environment) -> BTreeSet<String> {
    let mut changed = BTreeSet::new();
    for kind in
        [EntityName::KIND, GroupName::KIND].into_iter().filter(|kind| old.assets(kind) != new.assets(kind))
    {
        let [old, new] =
            [old, new].map(|environment| environment.assets(kind).iter().collect::<BTreeSet<_>>());
        changed.extend(old.symmetric_difference(&new).map(|name| folded(name)));
    }
    changed
}

fn folded(name: &str) -> String {
    name.trim().to_lowercase().replace('\\', "/")
}

/// Where each entity's tables start, and then the end of the text; or nothing, unless each entity has a stretch of
/// the file to itself that starts with a header.
pub(super) fn starts(document: &Document<'_>, entities: &[(&Key<'_>, &Node<'_>)]) -> Vec<usize> {
    fn is_within(node: &Node<'_>, stretch: &Range<usize>) -> bool {
        match node.get_ref() {
            DeValue::Table(table) => table
                .iter()
                .all(|(key, node)| stretch.contains(&key.span().start) && is_within(node, stretch)),
            DeValue::Array(items) => {
                items.iter().all(|item| stretch.contains(&item.span().start) && is_within(item, stretch))
            }
            _ => true,
        }
    }
    let text = &document.file.text;
    let line = |(key, _): &(&Key<'_>, _)| text[..key.span().start].rfind('\n').map_or(0, |end| end + 1);
    let starts: Vec<usize> = entities.iter().map(line).chain([text.len()]).collect();
    let mut others = document.root.iter().filter(|(key, _)| key.get_ref() != "entities");
    let has_own = |(stretch, (_, node)): (&[usize], &(_, &Node<'_>))| {
        text[stretch[0]..].trim_start().starts_with('[') && is_within(node, &(stretch[0]..stretch[1]))
    };
    let is_orderly = others
        .all(|(key, node)| key.span().start < starts[0] && is_within(node, &(0..starts[0])))
        && starts.windows(2).zip(entities).all(has_own);
    if is_orderly { starts } else { Vec::new() }
}

/// The top of a level's file and the entities around a change, with the level as it was before.
pub(super) struct Excerpt<'m> {
    pub file: TextFile,
    pub old: &'m Arc<Blueprint>,
    /// The old level's own entities that it stands for.
    pub replaced: Range<usize>,
    pub is_unchanged: bool,
    /// How many bytes are left out after the top, and the length of the whole new text.
    skipped: usize,
    length: usize,
}

impl<'m> Excerpt<'m> {
    pub(super) fn of(name: &Text, file: &TextFile, memory: &'m Memory) -> Option<Excerpt<'m>> {
        let (was, old) = memory.levels.get(name)?;
        let (text, starts) = (&file.text, old.starts.split_last().filter(|(_, own)| !own.is_empty())?.1);
        let alike = |(a, b): &(u8, u8)| a == b;
        let (replaced, from, to) = if was == text {
            (0..0, starts[0], starts[0])
        } else {
            let front = was.bytes().zip(text.bytes()).take_while(alike).count();
            let back = was
                .bytes()
                .rev()
                .zip(text.bytes().rev())
                .take(was.len().min(text.len()) - front)
                .take_while(alike)
                .count();
            // A header that has changed may leave its lines to the entity above, so that one is read too.
            let first = starts.partition_point(|&start| start <= front).saturating_sub(2);
            let end = starts.partition_point(|&start| start <= was.len() - back);
            (first..end, starts[first], old.starts[end] + text.len() - was.len())
        };
        let (top, middle) =
            if replaced.start == 0 { ("", &text[..to]) } else { (&text[..starts[0]], &text[from..to]) };
        // Whether the rest of the file has this header too cannot be told from here.
        let is_bare = |line: &str| {
            line.trim_start().starts_with('[')
                && line.contains("entities")
                && !line.split('#').next().is_some_and(|header| header.contains('.'))
        };
        if was != text && middle.lines().any(is_bare) {
            return None;
        }
        let file = TextFile::new(file.path.clone(), Ok([top, middle].concat())).ok()?;
        Some(Excerpt {
            file,
            old,
            replaced,
            is_unchanged: was == text,
            skipped: from - starts[0],
            length: text.len(),
        })
    }

    /// The old level's own entities before it, and after it.
    pub(super) fn around(&self) -> [&'m [Part]; 2] {
        [
            &self.old.parts[..self.replaced.start],
            &self.old.parts[self.replaced.end..self.old.starts.len() - 1],
        ]
    }

    /// The parts that are not read again.
    pub(super) fn kept(&self) -> impl Iterator<Item = &'m Part> {
        let is_kept = |(index, part): &(usize, &Part)| {
            !self.replaced.contains(&part.copied.map_or(*index, |it| it.root))
        };
        self.old.parts.iter().enumerate().filter(is_kept).map(|(_, part)| part)
    }

    /// Whether a part that is kept has one of these names in a value. `name` is the component that only repeats its key.
    pub(super) fn mentions(&self, names: &BTreeSet<String>, name: Option<ComponentId>) -> bool {
        fn is_in(value: &Value, names: &BTreeSet<String>) -> bool {
            match value {
                Value::Text(text) => names.contains(&folded(text)),
                Value::List(items) | Value::Record(items) | Value::Map(items) => {
                    items.iter().any(|item| is_in(item, names))
                }
                _ => false,
            }
        }
        let given =
            |part: &'m Part| part.graphs.iter().flat_map(|graph| &graph.given).map(|(_, value)| value);
        let fields = |part: &'m Part| {
            part.components.iter().filter(move |(id, _)| Some(**id) != name).flat_map(|(_, all)| all)
        };
        let own = self.old.graphs.iter().flat_map(|graph| &graph.given).map(|(_, value)| value);
        !names.is_empty()
            && self
                .kept()
                .flat_map(|part| fields(part).chain(given(part)))
                .chain(own)
                .any(|it| is_in(it, names))
    }

    /// Adds the children that the kept part at `root` has from its prefab.
    pub(super) fn add_children(&self, root: usize, parts: &mut Vec<Part>) {
        let Some(old) = parts[root].copied else { return };
        let rest = parts.len();
        let children = self.old.parts[old.rest..].iter().map_while(|part| {
            let copied = part.copied.filter(|copied| copied.root == old.root)?;
            Some(Part { copied: Some(Copied { root, rest, ..copied }), ..part.clone() })
        });
        parts.extend(children);
        parts[root].copied = Some(Copied { root, rest, ..old });
    }

    /// Makes a kept part refer to the others by their new places, unless one is gone.
    pub(super) fn renumber(&self, part: &mut Part, places: &BTreeMap<&str, usize>) -> Option<()> {
        let is_lost = std::cell::Cell::new(false);
        part.renumber(|old| {
            let place = places.get(self.old.parts[old].path.as_str());
            is_lost.set(is_lost.get() || place.is_none());
            place.copied().unwrap_or(0)
        });
        (!is_lost.get()).then_some(())
    }

    /// Where the entities start in the whole text, from where they start in the excerpt.
    pub(super) fn starts(&self, within: &[usize]) -> Option<Vec<usize>> {
        let (old, (_, within)) = (&self.old.starts, within.split_last()?);
        // Lines before the first header would belong to the entity above, which was not read.
        if self.replaced.start > 0 && within.first() != Some(&old[0]) {
            return None;
        }
        let after = old[self.replaced.end..].iter().map(|start| start + self.length - old[old.len() - 1]);
        let within = within.iter().map(|start| start + self.skipped);
        Some(old[..self.replaced.start].iter().copied().chain(within).chain(after).collect())
    }
}
