//! The order in which derived fields are worked out.
//!
//! A field *needs* another that it certainly reads, and a circle of needs is an error. It *wishes* to follow one that it
//! only may read: one in another file, on an entity that play will choose, or through a node that does not say. Wishes
//! are granted until one of them has to give way.

use std::collections::{BTreeMap, BTreeSet};

use wirework_ecs::{ComponentId, Entity, Text, Value};

use super::Field;
use super::reads::{Read, What, Whom};
use crate::features::hierarchy::MAX_DEPTH;
use crate::features::spawning::{Blueprint, Part};

/// A blueprint and one of its parts, by their places.
type At = (usize, usize);

/// One derived field of one entity.
pub(crate) struct Use<'a> {
    pub at: At,
    pub field: Field,
    pub reads: &'a [Read],
}

pub(crate) struct Order {
    /// By use. It comes after those of lower ranks.
    pub ranks: Vec<usize>,
    /// In each, every use reads the next, and the last reads the first.
    pub cycles: Vec<Vec<usize>>,
}

/// The first `prefabs` of the blueprints are prefabs, and the rest levels. `name` is the component that `find` reads.
pub(crate) fn order(
    blueprints: &[&Blueprint],
    prefabs: usize,
    name: Option<ComponentId>,
    uses: &[Use<'_>],
) -> Order {
    let mut named: BTreeMap<&Text, BTreeMap<usize, usize>> = BTreeMap::new();
    for (index, blueprint) in blueprints.iter().enumerate() {
        for (place, part) in blueprint.parts.iter().enumerate() {
            if let Some([Value::Text(name)]) = name.and_then(|id| part.components.get(&id)).map(Vec::as_slice)
            {
                named.entry(name).or_default().entry(index).or_insert(place);
            }
        }
    }
    let fields: BTreeSet<Field> = uses.iter().map(|it| it.field).collect();
    let scene = Scene {
        blueprints,
        prefabs,
        named,
        uses: uses.iter().map(|it| (it.at, it.field)).zip(0..).collect(),
        everyones: fields.into_iter().zip(uses.len()..).collect(),
    };
    let mut edges = vec![Edges::default(); uses.len() + scene.everyones.len()];
    for (index, it) in uses.iter().enumerate() {
        edges[scene.everyones[&it.field]].needs.insert(index);
        it.reads.iter().for_each(|read| scene.follow(it.at, read, &mut edges[index]));
        edges[index].wishes.remove(&index);
    }
    rank(&edges, uses)
}

#[derive(Clone, Default)]
struct Edges {
    needs: BTreeSet<usize>,
    wishes: BTreeSet<usize>,
}

struct Scene<'a> {
    blueprints: &'a [&'a Blueprint],
    prefabs: usize,
    /// By name and blueprint, the first part that has it.
    named: BTreeMap<&'a Text, BTreeMap<usize, usize>>,
    uses: BTreeMap<(At, Field), usize>,
    /// After the uses, one that stands for all those of each field.
    everyones: BTreeMap<Field, usize>,
}

impl Scene<'_> {
    fn part(&self, (blueprint, part): At) -> &Part {
        &self.blueprints[blueprint].parts[part]
    }

    fn parent(&self, of: At) -> Option<At> {
        self.part(of).parent.map(|parent| (of.0, parent))
    }

    /// Who a formula on `own` may mean; `None` if that could be anyone.
    fn resolve(&self, own: At, whom: &Whom) -> Option<Vec<At>> {
        let each = |whom: &Whom, step: &dyn Fn(At) -> Option<At>| {
            self.resolve(own, whom)?.into_iter().map(step).collect()
        };
        match whom {
            Whom::Itself => Some(vec![own]),
            Whom::Named(name) => {
                let all = self.named.get(name)?;
                let can_meet = |&(other, _): &At| own.0.min(other) < self.prefabs;
                let elsewhere = || all.iter().map(|(&other, &part)| (other, part)).filter(can_meet).collect();
                Some(all.get(&own.0).map_or_else(elsewhere, |&part| vec![(own.0, part)]))
            }
            Whom::ParentOf(child) => each(child, &|child| self.parent(child)),
            Whom::HeldIn(holder, field) => each(holder, &|holder| {
                let part = Some(self.part(holder)).filter(|part| !part.formulas.contains_key(field))?;
                match part.components.get(&field.0)?[field.1] {
                    Value::Entity(held) if held != Entity::NONE => Some((holder.0, held.index() as usize)),
                    _ => None,
                }
            }),
            Whom::Unknown => None,
        }
    }

    fn follow(&self, own: At, Read(whom, what): &Read, edges: &mut Edges) {
        let is_read = |field: Field, is_above: bool| match *what {
            What::Field(read) => field == read && !is_above,
            // A position is moved by all three fields of a parent, and a rotation only by its rotation.
            What::InWorld(read) => {
                field.0 == ComponentId::TRANSFORM && (field.1 == read || (is_above && read == 0))
            }
            What::Anything => field.0 == ComponentId::TRANSFORM || !is_above,
        };
        let Some(entities) = self.resolve(own, whom) else {
            let read =
                self.everyones.iter().filter(|&(&field, _)| is_read(field, false) || is_read(field, true));
            return edges.wishes.extend(read.map(|(_, &all)| all));
        };
        let depth = if matches!(what, What::Field(_)) { 1 } else { MAX_DEPTH };
        for entity in entities {
            let is_certain = entity.0 == own.0 && !matches!(what, What::Anything);
            for at in std::iter::successors(Some(entity), |&child| self.parent(child)).take(depth) {
                let read = self.part(at).formulas.keys().filter(|&&field| is_read(field, at != entity));
                let read = read.filter_map(|&field| self.uses.get(&(at, field)));
                if is_certain { &mut edges.needs } else { &mut edges.wishes }.extend(read);
            }
        }
    }
}

/// Takes the uses in waves, each of all that wait for nothing, so that those which share a formula share a rank too.
fn rank(edges: &[Edges], uses: &[Use<'_>]) -> Order {
    let mut readers = vec![Vec::new(); edges.len()];
    for (reader, Edges { needs, wishes }) in edges.iter().enumerate() {
        needs.iter().for_each(|&read| readers[read].push((reader, 0)));
        wishes.iter().for_each(|&read| readers[read].push((reader, 1)));
    }
    let mut left: Vec<[usize; 2]> = edges.iter().map(|it| [it.needs.len(), it.wishes.len()]).collect();
    let mut waiting: BTreeSet<usize> = (0..edges.len()).collect();
    let mut wave: Vec<usize> = (0..edges.len()).filter(|&index| left[index] == [0, 0]).collect();
    let mut order = Order { ranks: vec![0; edges.len()], cycles: Vec::new() };
    for rank in 0.. {
        let Some(&first) = waiting.first() else { break };
        if wave.is_empty() {
            // A `Transform` gives way first, as it is what others most often follow.
            let wishing = || waiting.range(..uses.len()).copied().filter(|&index| left[index][0] == 0);
            let field = wishing().map(|index| uses[index].field).min();
            wave = wishing().filter(|&index| Some(uses[index].field) == field).collect();
        }
        if wave.is_empty() {
            wave = cycle_from(first, |index| edges[index].needs.intersection(&waiting).next().copied());
            order.cycles.push(wave.clone());
        }
        for done in &wave {
            waiting.remove(done);
            order.ranks[*done] = rank;
        }
        for &(reader, kind) in std::mem::take(&mut wave).into_iter().flat_map(|done| &readers[done]) {
            left[reader][kind] -= 1;
            wave.extend((left[reader] == [0, 0] && waiting.contains(&reader)).then_some(reader));
        }
    }
    order
}

fn cycle_from(first: usize, next: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut seen = BTreeSet::new();
    let again = std::iter::successors(Some(first), |&at| next(at)).find(|&at| !seen.insert(at));
    let again = again.expect("each that is stuck needs another");
    std::iter::successors(Some(again), |&at| next(at).filter(|&at| at != again)).collect()
}
