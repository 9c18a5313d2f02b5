//! Where bodies are kept.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Body;
use crate::error::{Error, ensure};
use crate::passing::Layers;
use crate::slot_set::SlotSet;
use crate::{BodyView, Passing, Shape};

/// A handle that goes stale, and stays so, when its body is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId {
    slot: u32,
    generation: u32,
}

impl BodyId {
    pub(crate) fn slot(self) -> u32 {
        self.slot
    }
}

/// Every body, by slot. A free slot keeps its last body, unread.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    slots: Vec<Body>,
    generations: Vec<u32>,
    passing: Vec<Passing>,
    pub layers: Layers,
    free: Vec<u32>,
    /// The most that each odometer can read by the end of the step. It lies apart as every contact reads it.
    mileage: Vec<f64>,
    pub live: SlotSet,
    /// The bodies that a step visits: dynamic ones that are not asleep, and others that move or were just
    /// placed.
    pub awake: SlotSet,
}

impl Bodies {
    pub(crate) fn insert(&mut self, body: Body, passing: &Passing) -> u32 {
        let slot = if let Some(slot) = self.free.pop() {
            self[slot] = body;
            slot
        } else {
            self.slots.push(body);
            self.generations.push(0);
            self.passing.push(Passing::default());
            self.mileage.push(0.0);
            self.slots.len() as u32 - 1
        };
        self.live.insert(slot);
        self.set_passing(slot, passing);
        slot
    }

    /// Returns whether that is a change.
    pub(crate) fn set_passing(&mut self, slot: u32, passing: &Passing) -> bool {
        (self[slot].layer, self[slot].is_picky) = (passing.layer, passing.is_picky());
        std::mem::replace(&mut self.passing[slot as usize], passing.clone()) != *passing
    }

    /// Whether layers or lists have two bodies pass through each other.
    #[inline]
    pub(crate) fn pass(&self, a: u32, b: u32) -> bool {
        let avoids = |a: u32, b: u32| {
            self[a].is_picky && self.passing[a as usize].avoids(&self.passing[b as usize], self[b].user)
        };
        !self.layers.meet(self[a].layer, self[b].layer) || avoids(a, b) || avoids(b, a)
    }

    /// Whether the two can collide, or one can notice the other, unless a joint says otherwise.
    #[inline]
    pub(crate) fn meet(&self, a: u32, b: u32) -> bool {
        self[a].meets(&self[b]) && !self.pass(a, b)
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        self.generations[slot as usize] = self.generations[slot as usize].wrapping_add(1);
        // A free slot must not keep a mesh alive.
        self[slot].shape = Shape::Sphere { radius: 1.0 };
        self.live.remove(slot);
        self.awake.remove(slot);
        self.free.push(slot);
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn id(&self, slot: u32) -> BodyId {
        BodyId { slot, generation: self.generations[slot as usize] }
    }

    /// Whether a body that was asleep is now awake, or gone.
    pub(crate) fn has_stirred(&self, id: BodyId) -> bool {
        !self.slot(id).is_ok_and(|slot| !self.awake.contains(slot))
    }

    pub(crate) fn slot(&self, id: BodyId) -> Result<u32, Error> {
        if self.live.contains(id.slot) && self.id(id.slot) == id {
            Ok(id.slot)
        } else {
            Err(Error::NoSuchBody)
        }
    }

    pub(crate) fn view(&self, slot: u32) -> BodyView<'_> {
        BodyView { id: self.id(slot), body: &self[slot], awake: self.awake.contains(slot) }
    }

    /// Visits the awake bodies in slot order. Those for which `visit` says no stop being awake.
    #[inline]
    pub(crate) fn retain_awake(&mut self, mut visit: impl FnMut(u32, &mut Body) -> bool) {
        self.awake.retain(|slot| visit(slot, &mut self.slots[slot as usize]));
    }

    /// Visits the awake bodies in slot order. `visit` returns how far any point of the body may go in this step.
    #[inline]
    pub(crate) fn plan_awake(&mut self, mut visit: impl FnMut(u32, &mut Body) -> f32) {
        for slot in self.awake.iter() {
            let body = &mut self.slots[slot as usize];
            self.mileage[slot as usize] = f64::from(visit(slot, body)) + body.odometer;
        }
    }

    #[inline]
    pub(crate) fn mileage(&self, slot: u32) -> f64 {
        self.mileage[slot as usize]
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let mut listed: Vec<u32> = self.live.iter().chain(self.free.iter().copied()).collect();
        listed.sort_unstable();
        ensure(listed.into_iter().eq(0..self.slots.len() as u32), "a body slot is not either live or free")?;
        ensure(
            [self.generations.len(), self.mileage.len(), self.passing.len()] == [self.slots.len(); 3],
            "a body slot is incomplete",
        )?;
        self.layers.validate()?;
        ensure(self.awake.iter().all(|slot| self.live.contains(slot)), "a removed body is awake")?;
        self.live.iter().try_for_each(|slot| {
            ensure(self.awake.contains(slot) || self[slot].is_still(), "a sleeping body has a velocity")?;
            self[slot].validate()
        })
    }
}

impl Index<u32> for Bodies {
    type Output = Body;

    #[inline]
    fn index(&self, slot: u32) -> &Body {
        &self.slots[slot as usize]
    }
}

impl IndexMut<u32> for Bodies {
    #[inline]
    fn index_mut(&mut self, slot: u32) -> &mut Body {
        &mut self.slots[slot as usize]
    }
}
