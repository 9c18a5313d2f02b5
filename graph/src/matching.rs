//! Finds a graph's nodes again after its text was edited elsewhere, which may have shifted their keys.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use crate::key::{Section, title};
use crate::model::{Graph, NodeId, Source};

/// How many wires back a node's formula is looked at, to tell it from others of its kind.
const DEPTH: usize = 4;

impl Graph {
    /// For each key of `old` whose node is still here, perhaps moved or changed, the key that it has now.
    ///
    /// Items are paired first, then the steps of each pair, and then what those read, pin by pin.
    pub fn keys_since(&self, old: &Graph) -> BTreeMap<String, String> {
        let (before, after) = (Side::new(old), Side::new(self));
        let mut pairs = BTreeMap::new();
        for (from, to) in pair(&before.items(), &after.items()) {
            let (from, to) = (&before.sections[from], &after.sections[to]);
            let steps = pair(&before.steps(from), &after.steps(to))
                .into_iter()
                .map(|(a, b)| (from.steps[a], to.steps[b]));
            pairs.insert(from.item.node(), to.item.node());
            pairs.extend(steps);
        }
        let mut claimed: BTreeSet<NodeId> = pairs.values().copied().collect();
        let mut readers: Vec<(NodeId, NodeId)> = pairs.iter().map(|(&from, &to)| (from, to)).collect();
        while let Some((from, to)) = readers.pop() {
            for input in &old[from].inputs {
                if let (&Source::Wire(a, _), Some(&Source::Wire(b, _))) =
                    (&input.source, self[to].input(&input.pin).map(|input| &input.source))
                    && !pairs.contains_key(&a)
                    && title(&old[a]) == title(&self[b])
                    && claimed.insert(b)
                {
                    pairs.insert(a, b);
                    readers.push((a, b));
                }
            }
        }
        let (old_keys, new_keys) = (old.keys(), self.keys());
        pairs
            .iter()
            .filter_map(|(from, to)| Some((old_keys.get(from)?.clone(), new_keys.get(to)?.clone())))
            .collect()
    }
}

/// What a node is recognised by, as hashes.
#[derive(Clone, Copy)]
struct Looks {
    title: u64,
    /// The title, and all that is on its pins or, for an item, in its steps.
    whole: u64,
}

struct Side<'a> {
    graph: &'a Graph,
    sections: Vec<Section>,
    formulas: BTreeMap<NodeId, u64>,
}

impl Side<'_> {
    fn new(graph: &Graph) -> Side<'_> {
        let mut formulas: BTreeMap<NodeId, u64> =
            graph.nodes().map(|(id, node)| (id, hash(title(node)))).collect();
        for _ in 0..DEPTH {
            let source = |source: &Source| match source {
                Source::Wire(from, pin) => hash((formulas[from], pin)),
                Source::Literal(literal) => hash(format!("{literal:?}")),
            };
            let deeper = graph.nodes().map(|(id, node)| {
                let inputs: BTreeMap<&String, u64> =
                    node.inputs.iter().map(|input| (&input.pin, source(&input.source))).collect();
                (id, hash((title(node), inputs)))
            });
            formulas = deeper.collect();
        }
        Side { graph, sections: graph.sections(), formulas }
    }

    fn items(&self) -> Vec<Looks> {
        let looks = |section: &Section| {
            let title = hash(self.graph.item_title(section.item));
            Looks {
                title,
                whole: hash((title, section.steps.iter().map(|id| self.formulas[id]).collect::<Vec<_>>())),
            }
        };
        self.sections.iter().map(looks).collect()
    }

    fn steps(&self, section: &Section) -> Vec<Looks> {
        section
            .steps
            .iter()
            .map(|&id| Looks { title: hash(title(&self.graph[id])), whole: self.formulas[&id] })
            .collect()
    }
}

/// Only compared within one call, so it need not be the same in another build.
fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Pairs two sequences by index, on the strongest evidence first: unchanged and after the same neighbour,
/// unchanged, of one title and after the same neighbour, of one title.
fn pair(old: &[Looks], new: &[Looks]) -> BTreeMap<usize, usize> {
    let (mut pairs, mut taken) = (BTreeMap::new(), vec![false; new.len()]);
    for (unchanged, in_place) in [(true, true), (true, false), (false, true), (false, false)] {
        let evidence = |all: &[Looks], index: usize| {
            let neighbour = index.checked_sub(1).filter(|_| in_place).map(|before| all[before].whole);
            (if unchanged { all[index].whole } else { all[index].title }, neighbour)
        };
        let mut candidates: BTreeMap<_, VecDeque<usize>> = BTreeMap::new();
        (0..new.len())
            .filter(|&index| !taken[index])
            .for_each(|index| candidates.entry(evidence(new, index)).or_default().push_back(index));
        for index in 0..old.len() {
            if !pairs.contains_key(&index)
                && let Some(found) = candidates.get_mut(&evidence(old, index)).and_then(VecDeque::pop_front)
            {
                taken[found] = true;
                pairs.insert(index, found);
            }
        }
    }
    pairs
}
