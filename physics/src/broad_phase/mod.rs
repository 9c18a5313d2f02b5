//! Which bodies are near each other, and which are near a ray.
//!
//! The state is one padded box for each body. The tree over them is only an index: no answer depends on
//! its shape, so it is left out of snapshots and can be replaced without changing a hash.

mod bounds;
mod search;
mod tree;

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Lanes;
use crate::error::{Error, ensure};
use crate::slot_set::SlotSet;
pub(crate) use bounds::Bounds;
use tree::Tree;

/// The room that a body has to move in before it looks for neighbours again, in metres.
const PADDING: f32 = 0.04;
/// A box whose girth exceeds its body's needs by this many metres is left over from a fast flight.
const EXCESS_GIRTH: f32 = 2.0;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct BroadPhase {
    /// By body slot; empty for a free one.
    bounds: Vec<Bounds>,
    /// Bodies that have yet to look for new neighbours.
    changed: SlotSet,
    #[serde(skip)]
    tree: Tree,
}

impl<'de> Deserialize<'de> for BroadPhase {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct BroadPhase {
            bounds: Vec<Bounds>,
            changed: SlotSet,
        }
        let BroadPhase { bounds, changed } = BroadPhase::deserialize(deserializer)?;
        let mut tree = Tree::default();
        tree.rebuild(&bounds);
        Ok(Self { bounds, changed, tree })
    }
}

impl BroadPhase {
    /// Adds a body, or moves one that has jumped.
    pub(crate) fn place(&mut self, slot: u32, needed: Bounds) {
        if slot as usize >= self.bounds.len() {
            self.bounds.resize(slot as usize + 1, Bounds::EMPTY);
        }
        self.remove(slot);
        self.bounds[slot as usize] = needed.padded(PADDING);
        self.changed.insert(slot);
        self.tree.insert(slot, &self.bounds);
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        if std::mem::replace(&mut self.bounds[slot as usize], Bounds::EMPTY) != Bounds::EMPTY {
            self.tree.remove(slot);
        }
        self.changed.remove(slot);
    }

    /// Makes sure that a body's box holds `needed`. A new box also allows for `ahead`.
    #[inline]
    pub(crate) fn cover(&mut self, slot: u32, needed: Bounds, ahead: Vec3) {
        let bounds = &mut self.bounds[slot as usize];
        if !bounds.contains(needed) || bounds.girth() > needed.girth() + EXCESS_GIRTH {
            *bounds = needed.swept(ahead).padded(PADDING);
            self.changed.insert(slot);
            self.tree.update(slot, *bounds);
        }
    }

    #[inline]
    pub(crate) fn are_near(&self, a: u32, b: u32) -> bool {
        self.bounds[a as usize].overlaps(self.bounds[b as usize])
    }

    /// Gives each body whose box has changed, in slot order, with its neighbours in no stated order. A pair
    /// comes up once.
    pub(crate) fn find_neighbours(&mut self, lanes: Lanes, mut visit: impl FnMut(u32, &mut Vec<u32>)) {
        self.tree.maintain(&self.bounds);
        let mut found = std::mem::take(&mut self.tree.found);
        for slot in self.changed.iter() {
            found.clear();
            self.tree.overlapping(lanes, self.bounds[slot as usize], &mut found);
            found.retain(|&other| other > slot || !self.changed.contains(other));
            visit(slot, &mut found);
        }
        self.tree.found = found;
        self.changed.clear();
    }

    /// Offers `test` each body whose box the ray enters within `reach`. `test` returns the new reach.
    pub(crate) fn cast_ray(
        &self,
        lanes: Lanes,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        test: impl FnMut(u32) -> f32,
    ) {
        self.tree.cast_ray(lanes, origin, direction, reach, test);
    }

    /// `needed` is what each slot's box must hold, and `paired` says whether a pair is known.
    pub(crate) fn validate(
        &self,
        needed: &[Option<Bounds>],
        paired: impl Fn(u32, u32) -> bool,
    ) -> Result<(), Error> {
        ensure(self.bounds.len() == needed.len(), "the broad phase has the wrong number of bodies")?;
        let is_live = |slot: u32| needed.get(slot as usize).is_some_and(Option::is_some);
        ensure(self.changed.iter().all(is_live), "a removed body is looking for neighbours")?;
        let fits = |(bounds, needed): (&Bounds, &Option<Bounds>)| match needed {
            Some(needed) => bounds.contains(*needed) && bounds.girth().is_finite(),
            None => *bounds == Bounds::EMPTY,
        };
        ensure(self.bounds.iter().zip(needed).all(fits), "a body is outside its box")?;
        self.tree.validate(&self.bounds)?;
        let mut found = Vec::new();
        for slot in (0..needed.len() as u32).filter(|&slot| is_live(slot) && !self.changed.contains(slot)) {
            found.clear();
            self.tree.overlapping(Lanes::best(), self.bounds[slot as usize], &mut found);
            let known = |&other: &u32| other <= slot || self.changed.contains(other) || paired(slot, other);
            ensure(found.iter().all(known), "two neighbours have no contact")?;
        }
        Ok(())
    }
}
