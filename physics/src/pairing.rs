//! The stages that find which bodies are near each other, and bring their contacts up to date.
//!
//! Threads only look and take notes. The notes are sorted before anything is added, removed or reported.

use crate::backstop::STRAY_SHARE;
use crate::body::Bodies;
use crate::broad_phase::BroadPhase;
use crate::contact::Contact;
use crate::joint::Joints;
use crate::manifold::Manifolds;
use crate::narrow_phase::{Approach, MARGIN, NarrowPhase};
use crate::shove::SHOVE_SHARE;
use crate::slot_set::bits;
use crate::step::Scratch;
use crate::threads::Loan;
use crate::{ContactEvent, World};

/// A body has left a trigger once it is this many metres clear, so that one resting on its edge stays in.
const TRIGGER_EXIT: f32 = 0.005;
/// How many bodies, and how many words of contacts, a thread takes at a time.
const GRAIN: usize = 64;
const WORD_GRAIN: usize = 4;
/// How many of each make another thread worth waking.
const BODIES_A_THREAD: usize = 300;
const CONTACTS_A_THREAD: usize = 1000;

/// What a look at a contact calls for, in the order in which that is done.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Note {
    /// One of its bodies is asleep, or moves without being dynamic; or neither is awake.
    Unsettled,
    Remove,
    SolidOrNot,
    ReportParting,
    MayCross,
    MayShove,
    /// A body is pressed so far into what cannot move that it might come out on the other side.
    Deep,
}

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct Worker {
    pub narrow_phase: NarrowPhase,
    pairs: Vec<[u32; 2]>,
    notes: Vec<(u32, Note)>,
}

/// Whether two bodies that are near each other have a contact.
#[inline]
pub(crate) fn belong_together(bodies: &Bodies, joints: &Joints, a: u32, b: u32) -> bool {
    bodies.meet(a, b) && !joints.keeps_from_meeting(a, b)
}

/// All the workers' items of one kind, in order, in the first one's list.
fn merged<T: Ord>(workers: &mut [Worker], list: fn(&mut Worker) -> &mut Vec<T>) -> &mut Vec<T> {
    let (first, others) = workers.split_at_mut(1);
    let all = list(&mut first[0]);
    others.iter_mut().for_each(|other| all.append(list(other)));
    all.sort_unstable();
    all
}

impl World {
    pub(crate) fn find_pairs(&mut self) {
        let Self {
            broad_phase,
            bodies,
            contacts,
            joints,
            lanes,
            threads,
            scratch: Scratch { due, workers, .. },
            ..
        } = self;
        broad_phase.begin_search(due);
        threads.run(due.len() / BODIES_A_THREAD, workers, |Worker { pairs, .. }, hand| {
            while let Some(block) = hand.next(&(0..due.len()), GRAIN) {
                for &slot in &due[block] {
                    broad_phase.neighbours(*lanes, slot, |other| {
                        if !contacts.are_paired(slot, other) && belong_together(bodies, joints, slot, other) {
                            pairs.push([slot.min(other), slot.max(other)]);
                        }
                    });
                }
            }
        });
        broad_phase.end_search();
        merged(workers, |worker| &mut worker.pairs).drain(..).for_each(|pair| contacts.insert(pair, bodies));
    }

    /// Updates the contacts whose bodies have moved enough to need it, and wakes what is being touched.
    pub(crate) fn update_contacts(&mut self, dt: f32) {
        let Self { broad_phase, bodies, contacts, threads, events, scratch, .. } = self;
        let Scratch { workers, crossings, shoves, islands, strays, .. } = scratch;
        let loans = (
            Loan::new(&mut contacts.pairs),
            Loan::new(&mut contacts.manifolds),
            Loan::new(&mut contacts.more),
        );
        let words = contacts.active.words();
        threads.run(contacts.active.len() / CONTACTS_A_THREAD, workers, |worker, hand| {
            #[allow(unsafe_code)]
            // SAFETY: a slot is in one word, and so in one block, which uses no other slots.
            let (mut pairs, mut first, mut more) =
                unsafe { (loans.0.share(), loans.1.share(), loans.2.share()) };
            while let Some(block) = hand.next(&(0..words.len()), WORD_GRAIN) {
                for index in block.filter(|&index| words[index] != 0) {
                    let slots = |word: u64| bits(word).map(|bit| 64 * index as u32 + bit);
                    // Which are due is found first, as a branch on it would be guessed wrong half the time.
                    let (mut due, mut unsettled) = (0, 0);
                    for slot in slots(words[index]) {
                        let Contact { bodies: [a, b], due: at, dynamic, .. } = pairs[slot as usize];
                        let awake = [bodies.awake.contains(a), bodies.awake.contains(b)];
                        due |= u64::from(bodies.mileage(a) + bodies.mileage(b) >= at) << (slot % 64);
                        unsettled |= u64::from((awake != dynamic) | (awake == [false; 2])) << (slot % 64);
                    }
                    for slot in slots(due) {
                        let manifolds =
                            Manifolds { first: &mut first[slot as usize], more: &mut more[slot as usize] };
                        worker.look_at(slot, &mut pairs[slot as usize], manifolds, (bodies, broad_phase), dt);
                    }
                    worker.notes.extend(slots(unsettled).map(|slot| (slot, Note::Unsettled)));
                }
            }
        });
        for (slot, note) in merged(workers, |worker| &mut worker.notes).drain(..) {
            let contact = &contacts.pairs[slot as usize];
            match note {
                Note::Unsettled => {
                    let awake = contact.bodies.map(|body| bodies.awake.contains(body));
                    // A sleeper that something awake touches wakes, and so does the rider of a platform, however slow.
                    let disturbed =
                        (0..2).filter(|&side| contact.solid && contact.dynamic[side] && awake[1 - side]);
                    islands.queue.extend(
                        disturbed
                            .filter(|&side| !(awake[side] && contact.dynamic[1 - side]))
                            .map(|side| contact.bodies[side]),
                    );
                    contacts.active.set(slot, awake != [false; 2]);
                }
                Note::Remove => contacts.remove(slot),
                Note::SolidOrNot => contacts.solid.set(slot, contact.solid),
                Note::ReportParting => events.push(ContactEvent::ended(contact, bodies)),
                Note::MayCross => crossings.push(slot),
                Note::MayShove => shoves.hits.push(slot),
                Note::Deep => {
                    strays.extend(contact.bodies.into_iter().filter(|&body| bodies[body].is_dynamic()))
                }
            }
        }
        self.wake_queued();
    }
}

impl Worker {
    /// Updates a contact's manifolds or its trigger's gap.
    #[inline]
    fn look_at(
        &mut self,
        slot: u32,
        contact: &mut Contact,
        manifolds: Manifolds<'_>,
        (bodies, broad_phase): (&Bodies, &BroadPhase),
        dt: f32,
    ) {
        if !contact.solid && !contact.touching && !broad_phase.are_near(contact.bodies[0], contact.bodies[1])
        {
            return self.notes.push((slot, Note::Remove));
        }
        let [a, b] = [&bodies[contact.bodies[0]], &bodies[contact.bodies[1]]];
        let approach = Approach::new(a, b, dt);
        let leeway = approach.leeway(contact, b.place.radius).unwrap_or_else(|| {
            let was_solid = contact.solid;
            self.narrow_phase.update(contact, manifolds, [a, b], &approach);
            if contact.solid != was_solid {
                self.notes.push((slot, Note::SolidOrNot));
            }
            if contact.dynamic != [true; 2]
                && -contact.gap > STRAY_SHARE * if contact.dynamic[0] { a } else { b }.core_radius
                && contact.solid
            {
                self.notes.push((slot, Note::Deep));
            }
            contact.leeway()
        });
        contact.due = a.odometer + b.odometer + f64::from(leeway);
        if contact.touching && contact.gap >= if contact.trigger { TRIGGER_EXIT } else { MARGIN } {
            contact.touching = false;
            self.notes.push((slot, Note::ReportParting));
        }
        if contact.trigger && !contact.touching && contact.gap <= approach.reach + MARGIN {
            self.notes.push((slot, Note::MayCross));
        }
        if contact.solid && approach.reach > SHOVE_SHARE * b.place.radius {
            self.notes.push((slot, Note::MayShove));
        }
    }
}
