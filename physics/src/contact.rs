//! The graph of contacts: one for each pair of bodies that are near each other.

use serde::{Deserialize, Serialize};

use crate::Pose;
use crate::body::{Bodies, Body};
use crate::error::{Error, ensure};
use crate::manifold::{Manifold, Manifolds};
use crate::narrow_phase::{MARGIN, MAX_MANIFOLDS};
use crate::slot_set::SlotSet;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contact {
    /// The slots of A and B. A is the one with triangles, or else the larger, so that little moves in its frame.
    pub bodies: [u32; 2],
    /// Where this contact is in each body's list of edges.
    links: [u32; 2],
    /// B in A's frame when the shapes were last compared.
    pub relative: Pose,
    /// The shapes were at least this far apart then.
    pub gap: f32,
    /// How far B can move from there before the manifold is stale. Negative if it cannot be reused at all.
    pub tolerance: f32,
    /// The contact needs no look until its bodies' [`Bodies::mileage`] adds up to this.
    pub due: f64,
    /// The manifold has points, so the solver takes it and it joins islands.
    pub solid: bool,
    /// It has more than one manifold.
    pub has_more: bool,
    /// `Began` has been reported, and `Ended` has not.
    pub touching: bool,
    /// The parts that were reported with it.
    pub parts: [u16; 2],
    pub trigger: bool,
    /// Facts about the bodies, kept here so that passes over all contacts need not fetch them.
    pub dynamic: [bool; 2],
    pub bouncy: bool,
    pub resists_rolling: bool,
}

impl Contact {
    /// How far the bodies can move from `relative` before their shapes must be compared again.
    #[inline]
    pub(crate) fn leeway(&self) -> f32 {
        if self.solid || self.gap < MARGIN { self.tolerance } else { self.gap - MARGIN }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub other: u32,
    pub contact: u32,
}

/// Contacts keep their slot for life. Manifolds lie apart, as most passes read only one or the other.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contacts {
    pub pairs: Vec<Contact>,
    /// Each contact's first, and the rest.
    pub manifolds: Vec<Manifold>,
    pub more: Vec<Vec<Manifold>>,
    free: Vec<u32>,
    /// By body slot.
    edges: Vec<Vec<Edge>>,
    /// Holds every contact of an awake body. The narrow phase drops the rest after one last look.
    pub active: SlotSet,
    /// Those that are [`Contact::solid`].
    pub solid: SlotSet,
}

impl Contacts {
    pub(crate) fn make_room_for(&mut self, bodies: &Bodies) {
        self.edges.resize_with(bodies.slot_count(), Vec::new);
    }

    #[inline]
    pub(crate) fn edges(&self, body: u32) -> &[Edge] {
        &self.edges[body as usize]
    }

    /// Those of a contact's manifolds that have points.
    pub(crate) fn manifolds_of(&self, slot: u32) -> impl Iterator<Item = &Manifold> {
        let all = std::iter::once(&self.manifolds[slot as usize]).chain(&self.more[slot as usize]);
        all.filter(|manifold| manifold.count > 0)
    }

    pub(crate) fn open(&mut self, slot: u32) -> (&mut Contact, Manifolds<'_>) {
        let slot = slot as usize;
        (&mut self.pairs[slot], Manifolds { first: &mut self.manifolds[slot], more: &mut self.more[slot] })
    }

    #[inline]
    pub(crate) fn are_paired(&self, a: u32, b: u32) -> bool {
        // The floor has an edge to everything, so search from the other end.
        let (from, to) = if self.edges(a).len() <= self.edges(b).len() { (a, b) } else { (b, a) };
        self.edges(from).iter().any(|edge| edge.other == to)
    }

    pub(crate) fn insert(&mut self, ends: [u32; 2], bodies: &Bodies) {
        let slot = self.free.pop().unwrap_or(self.pairs.len() as u32);
        let links = [0, 1].map(|side| {
            let edges = &mut self.edges[ends[side] as usize];
            edges.push(Edge { other: ends[1 - side], contact: slot });
            edges.len() as u32 - 1
        });
        let contact = Contact {
            bodies: ends,
            links,
            relative: Pose::default(),
            gap: 0.0,
            tolerance: 0.0,
            due: 0.0,
            dynamic: [false; 2],
            bouncy: false,
            resists_rolling: false,
            solid: false,
            has_more: false,
            parts: [0; 2],
            touching: false,
            trigger: bodies[ends[0]].trigger || bodies[ends[1]].trigger,
        };
        if let Some(vacant) = self.pairs.get_mut(slot as usize) {
            *vacant = contact;
        } else {
            self.pairs.push(contact);
            self.manifolds.push(Manifold::EMPTY);
            self.more.push(Vec::new());
        }
        self.reset(slot, bodies);
    }

    /// Forgets what was known of the shapes, but not whether they were touching.
    pub(crate) fn reset(&mut self, slot: u32, bodies: &Bodies) {
        let (contact, manifold) = (&mut self.pairs[slot as usize], &mut self.manifolds[slot as usize]);
        let [a, b]: [&Body; 2] = contact.bodies.map(|body| &bodies[body]);
        if (a.shape.is_hollow(), a.place.radius) < (b.shape.is_hollow(), b.place.radius) {
            contact.bodies.reverse();
            contact.parts.reverse();
            contact.links.reverse();
        }
        (contact.gap, contact.tolerance, contact.due, contact.solid) = (0.0, -1.0, 0.0, false);
        contact.dynamic = contact.bodies.map(|body| bodies[body].is_dynamic());
        if std::mem::take(&mut contact.has_more) {
            self.more[slot as usize].clear();
        }
        manifold.clear();
        manifold.friction = (a.friction * b.friction).sqrt();
        manifold.bounce = if a.bounce > b.bounce { a.bounce } else { b.bounce };
        manifold.rolling =
            if a.is_round || b.is_round { a.rolling_resistance.max(b.rolling_resistance) + 0.0 } else { 0.0 };
        (contact.bouncy, contact.resists_rolling) = (manifold.bounce > 0.0, manifold.rolling > 0.0);
        self.active.insert(slot);
        self.solid.remove(slot);
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        let Contact { bodies, links, .. } = self.pairs[slot as usize];
        for (body, link) in bodies.into_iter().zip(links) {
            let edges = &mut self.edges[body as usize];
            edges.swap_remove(link as usize);
            if let Some(moved) = edges.get(link as usize) {
                let moved = &mut self.pairs[moved.contact as usize];
                moved.links[usize::from(moved.bodies[1] == body)] = link;
            }
        }
        self.pairs[slot as usize].touching = false;
        if self.pairs[slot as usize].has_more {
            self.more[slot as usize].clear();
        }
        self.active.remove(slot);
        self.solid.remove(slot);
        self.free.push(slot);
    }

    pub(crate) fn activate_around(&mut self, body: u32) {
        for edge in &self.edges[body as usize] {
            self.active.insert(edge.contact);
        }
    }

    pub(crate) fn validate(&self, bodies: &Bodies) -> Result<(), Error> {
        let sized = self.edges.len() == bodies.slot_count()
            && [self.manifolds.len(), self.more.len()] == [self.pairs.len(); 2];
        ensure(sized, "the contact graph has the wrong size")?;
        let mut free = SlotSet::default();
        let once = self.free.iter().all(|&slot| (slot as usize) < self.pairs.len() && free.insert(slot));
        let once = once && self.free.iter().all(|&slot| self.more[slot as usize].is_empty());
        ensure(once, "the list of free contacts is wrong")?;
        let is_live = |slot: u32| (slot as usize) < self.pairs.len() && !free.contains(slot);
        ensure(self.active.iter().chain(self.solid.iter()).all(is_live), "a removed contact is active")?;
        let edges: usize = self.edges.iter().map(Vec::len).sum();
        ensure(edges == 2 * (self.pairs.len() - self.free.len()), "an edge has no contact")?;
        (0..self.pairs.len() as u32)
            .filter(|&slot| is_live(slot))
            .try_for_each(|slot| self.validate_one(slot, bodies))
    }

    fn validate_one(&self, slot: u32, bodies: &Bodies) -> Result<(), Error> {
        let (contact, manifold) = (&self.pairs[slot as usize], &self.manifolds[slot as usize]);
        let [a, b] = contact.bodies;
        ensure(a != b && bodies.live.contains(a) && bodies.live.contains(b), "a contact has lost a body")?;
        for (body, other, link) in [(a, b, contact.links[0]), (b, a, contact.links[1])] {
            let edge = Edge { other, contact: slot };
            ensure(self.edges(body).get(link as usize) == Some(&edge), "a contact has no edge")?;
            ensure(
                self.active.contains(slot) || !bodies.awake.contains(body),
                "an awake body's contact is idle",
            )?;
        }
        let trigger = bodies[a].trigger || bodies[b].trigger;
        let known =
            contact.trigger == trigger && contact.dynamic == [a, b].map(|body| bodies[body].is_dynamic());
        ensure(known && bodies.meet(a, b), "a contact does not fit its bodies")?;
        let more = &self.more[slot as usize];
        let fits = [manifold.count > 0, self.solid.contains(slot)] == [contact.solid; 2]
            && !(contact.solid && trigger);
        let is_sound = manifold.is_sound() && more.iter().all(|it| it.count > 0 && it.is_sound());
        let counted = contact.has_more != more.is_empty() && more.len() < MAX_MANIFOLDS;
        ensure(fits && is_sound && counted, "a contact's manifold is wrong")
    }
}
