//! Where joints are kept.

use serde::{Deserialize, Serialize};

use super::JointSettings;
use crate::body::Bodies;
use crate::error::{Error, ensure};
use crate::slot_set::SlotSet;

/// The most ways in which a joint holds its body.
pub(crate) const MAX_ROWS: usize = 6;

/// A handle that goes stale, and stays so, when its joint is removed or breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JointId {
    slot: u32,
    generation: u32,
}

/// What decides one of a joint's ways of moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Regime {
    /// Its motor, spring or friction, which is strong enough.
    #[default]
    Driven,
    /// The load, against all the strength of those, forwards or backwards. That may be none.
    Pushing,
    Pulling,
    /// Its lower limit, or its upper.
    Low,
    High,
}

/// What one step leaves for the next, and for reading.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct JointState {
    /// Those of the last substep.
    pub impulses: [f32; MAX_ROWS],
    pub regimes: [Regime; MAX_ROWS],
    pub position: f32,
    pub speed: f32,
    pub force: f32,
    pub torque: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub body: u32,
    pub other: Option<u32>,
    pub settings: JointSettings,
    pub state: JointState,
    generation: u32,
}

impl Joint {
    pub(crate) fn bodies(&self) -> impl Iterator<Item = u32> + use<> {
        [self.body].into_iter().chain(self.other)
    }

    /// Its body that is not `body`.
    pub(crate) fn across(&self, body: u32) -> Option<u32> {
        if body == self.body { self.other } else { Some(self.body) }
    }
}

/// Every joint, by slot. A free slot keeps its last joint, unread.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Joints {
    pub slots: Vec<Joint>,
    free: Vec<u32>,
    pub live: SlotSet,
    /// By body slot, as far as any body has had one.
    of_bodies: Vec<Vec<u32>>,
    /// What the solver has found in this step: the joints that have broken, and those whose motors are at work.
    #[serde(skip)]
    pub broken: Vec<u32>,
    #[serde(skip)]
    pub driving: Vec<u32>,
}

impl Joints {
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.len() == self.free.len()
    }

    pub(crate) fn insert(&mut self, body: u32, other: Option<u32>, settings: JointSettings) -> u32 {
        let mut joint = Joint { body, other, settings, state: JointState::default(), generation: 0 };
        let slot = self.free.pop().unwrap_or(self.slots.len() as u32);
        for body in joint.bodies().map(|body| body as usize) {
            self.of_bodies.resize_with(self.of_bodies.len().max(body + 1), Vec::new);
            self.of_bodies[body].push(slot);
        }
        match self.slots.get_mut(slot as usize) {
            Some(vacant) => {
                joint.generation = vacant.generation.wrapping_add(1);
                *vacant = joint;
            }
            None => self.slots.push(joint),
        }
        self.live.insert(slot);
        slot
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        for body in self.slots[slot as usize].bodies() {
            self.of_bodies[body as usize].retain(|&other| other != slot);
        }
        self.live.remove(slot);
        self.free.push(slot);
    }

    pub(crate) fn id(&self, slot: u32) -> JointId {
        JointId { slot, generation: self.slots[slot as usize].generation }
    }

    pub(crate) fn slot(&self, id: JointId) -> Result<u32, Error> {
        (self.live.contains(id.slot) && self.id(id.slot) == id).then_some(id.slot).ok_or(Error::NoSuchJoint)
    }

    #[inline]
    pub(crate) fn of(&self, body: u32) -> &[u32] {
        self.of_bodies.get(body as usize).map_or(&[], Vec::as_slice)
    }

    /// The bodies that one is joined to.
    #[inline]
    pub(crate) fn partners(&self, body: u32) -> impl Iterator<Item = u32> {
        self.of(body).iter().filter_map(move |&slot| self.slots[slot as usize].across(body))
    }

    /// Whether a joint has two bodies pass through each other.
    #[inline]
    pub(crate) fn keeps_from_meeting(&self, a: u32, b: u32) -> bool {
        let (from, to) = if self.of(a).len() <= self.of(b).len() { (a, b) } else { (b, a) };
        let mut joints = self.of(from).iter().map(|&slot| &self.slots[slot as usize]);
        joints.any(|joint| joint.across(from) == Some(to) && !joint.settings.collides)
    }

    pub(crate) fn validate(&self, bodies: &Bodies) -> Result<(), Error> {
        let mut listed: Vec<u32> = self.live.iter().chain(self.free.iter().copied()).collect();
        listed.sort_unstable();
        ensure(listed.into_iter().eq(0..self.slots.len() as u32), "a joint slot is not either live or free")?;
        let mut ends = 0;
        for (slot, joint) in self.live.iter().map(|slot| (slot, &self.slots[slot as usize])) {
            joint.settings.checked()?;
            let is_listed = |body| bodies.live.contains(body) && self.of(body).contains(&slot);
            ensure(
                joint.bodies().all(is_listed) && joint.other != Some(joint.body),
                "a joint has lost a body",
            )?;
            let JointState { impulses, position, speed, force, torque, .. } = joint.state;
            ensure(
                impulses.iter().chain(&[position, speed, force, torque]).all(|it| it.is_finite()),
                "a joint has a bad number",
            )?;
            ends += joint.bodies().count();
        }
        ensure(
            self.of_bodies.iter().map(Vec::len).sum::<usize>() == ends,
            "a body has a joint that is not its own",
        )
    }
}
