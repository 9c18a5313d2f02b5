//! Which bodies are near each other, and which are near a ray.
//!
//! The state is one padded box for each body. The tree over them is only an index: no answer depends on
//! its shape, so it is left out of snapshots and can be replaced without changing a hash.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use crate::Lanes;
use crate::error::{Error, ensure};
use crate::slot_set::SlotSet;
use crate::tree::{Beam, Bounds, Tree};

/// The room that a body has to move in before it looks for neighbours again, in metres.
const PADDING: f32 = 0.04;
/// A box whose girth exceeds its body's needs by this many metres is left over from a fast flight.
const EXCESS_GIRTH: f32 = 2.0;
/// How many boxes a shape can pass through before its cast allocates.
const USUALLY_MET: usize = 64;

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

    /// Has a body look for neighbours again, though it has not moved.
    pub(crate) fn stir(&mut self, slot: u32) {
        self.changed.insert(slot);
    }

    /// Readies the tree for searches, and lists the bodies that have to look for new neighbours.
    pub(crate) fn begin_search(&mut self, seekers: &mut Vec<u32>) {
        self.tree.maintain(&self.bounds);
        seekers.clear();
        seekers.extend(self.changed.iter());
    }

    /// Visits a seeker's neighbours in no stated order. A pair of seekers comes up for only one of them.
    #[inline]
    pub(crate) fn neighbours(&self, lanes: Lanes, slot: u32, mut visit: impl FnMut(u32)) {
        self.tree.overlapping(lanes, self.bounds[slot as usize], |other| {
            if other > slot || !self.changed.contains(other) {
                visit(other);
            }
        });
    }

    pub(crate) fn end_search(&mut self) {
        self.changed.clear();
    }

    /// Visits the bodies whose boxes overlap `bounds`, in no stated order.
    pub(crate) fn within(&self, lanes: Lanes, bounds: Bounds, visit: &mut dyn FnMut(u32)) {
        self.tree.overlapping(lanes, bounds, visit);
    }

    /// Offers `test` each body whose box the beam enters. `test` returns the new reach.
    pub(crate) fn along(&self, lanes: Lanes, beam: Beam, mut test: impl FnMut(u32) -> f32) {
        self.tree.along(lanes, beam, |slot, _| test(slot));
    }

    /// The same for a `test` whose answer depends, in its last bits, on the reach that is left. It goes by where the beam
    /// enters each box and then by slot, and not by the tree's shape.
    pub(crate) fn along_in_order(&self, lanes: Lanes, beam: Beam, mut test: impl FnMut(u32) -> f32) {
        let mut met = SmallVec::<[(f32, u32); USUALLY_MET]>::new();
        self.tree.along(lanes, beam, |slot, entry| {
            met.push((entry, slot));
            beam.reach
        });
        met.sort_unstable_by_key(|&(entry, slot)| (entry.to_bits(), slot));
        let mut reach = beam.reach;
        for &(entry, slot) in &met {
            if entry > reach {
                break;
            }
            reach = test(slot);
        }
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
            self.within(Lanes::best(), self.bounds[slot as usize], &mut |other| found.push(other));
            let known = |&other: &u32| other <= slot || self.changed.contains(other) || paired(slot, other);
            ensure(found.iter().all(known), "two neighbours have no contact")?;
        }
        Ok(())
    }
}
