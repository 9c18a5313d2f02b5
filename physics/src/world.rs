//! The world, and the calls that change it between steps.

use std::collections::BTreeMap;
use std::hash::Hasher;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::body::{Bodies, Body};
use crate::broad_phase::BroadPhase;
use crate::character::Character;
use crate::contact::Contacts;
use crate::error::{check_count, check_vector, ensure};
use crate::joint::Joints;
use crate::pairing::belong_together;
use crate::slot_set::SlotSet;
use crate::step::{Scratch, bounds};
use crate::vehicle::Vehicle;
use crate::{
    BodyDef, BodyId, BodyView, BrokenJoint, ContactEvent, Error, LAYERS, Lanes, Motion, Passing, Pose, Shape,
    Threads,
};

/// The strongest gravity along each axis, in m/s².
const MAX_GRAVITY: f32 = 1000.0;

/// What holds for a whole world.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// In m/s². Default 9.81 downwards.
    pub gravity: Vec3,
    /// Whether bodies at rest stop being simulated. Default true.
    pub sleeping: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: Vec3::new(0.0, -9.81, 0.0), sleeping: true }
    }
}

/// Bodies, joints and contacts. A clone, or a copy that has been through serde and [`World::restore`], goes on bit for bit
/// as this one does.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) bodies: Bodies,
    pub(crate) contacts: Contacts,
    pub(crate) joints: Joints,
    /// By the slots of their bodies.
    pub(crate) characters: BTreeMap<u32, Character>,
    pub(crate) vehicles: BTreeMap<u32, Vehicle>,
    pub(crate) broad_phase: BroadPhase,
    /// The bodies that have a force or a torque on them.
    pub(crate) forced: Vec<u32>,
    pub(crate) broken_joints: Vec<BrokenJoint>,
    pub(crate) moved: SlotSet,
    pub(crate) events: Vec<ContactEvent>,
    /// Partings caused since the last step, for the next to report.
    pub(crate) pending_events: Vec<ContactEvent>,
    #[serde(skip)]
    pub(crate) lanes: Lanes,
    #[serde(skip)]
    pub(crate) threads: Threads,
    #[serde(skip)]
    pub(crate) scratch: Scratch,
}

impl World {
    /// An empty world. It has no gravity if [`World::set_gravity`] would refuse that of `settings`.
    pub fn new(settings: Settings) -> Self {
        let gravity =
            check_vector("gravity", settings.gravity, MAX_GRAVITY).map_or(Vec3::ZERO, |()| settings.gravity);
        Self { settings: Settings { gravity, ..settings }, ..Self::default() }
    }

    /// The settings in force.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes gravity, and wakes every body if it differs.
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), Error> {
        check_vector("gravity", gravity, MAX_GRAVITY)?;
        if gravity != self.settings.gravity {
            self.settings.gravity = gravity;
            self.scratch
                .islands
                .queue
                .extend(self.bodies.live.iter().filter(|&slot| self.bodies[slot].is_dynamic()));
            self.wake_queued();
        }
        Ok(())
    }

    /// Computes with `lanes`, or with the best narrower ones if this processor lacks them. A new or restored
    /// world uses [`Lanes::best`].
    pub fn set_lanes(&mut self, lanes: Lanes) {
        self.lanes = lanes.or_narrower();
    }

    /// The lanes in use.
    pub fn lanes(&self) -> Lanes {
        self.lanes
    }

    /// Steps on `threads`. A new or restored world uses only the caller's.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// The threads in use.
    pub fn threads(&self) -> &Threads {
        &self.threads
    }

    /// Says whether the bodies of two layers meet, or pass through each other. At first, all meet.
    pub fn set_layers_meet(&mut self, a: u8, b: u8, meet: bool) -> Result<(), Error> {
        check_count("layer", a.max(b).into(), 0..=LAYERS - 1)?;
        if self.bodies.layers.meet(a, b) != meet {
            self.bodies.layers.set(a, b, meet);
            let changed: Vec<u32> =
                self.bodies.live.iter().filter(|&slot| [a, b].contains(&self.bodies[slot].layer)).collect();
            for slot in changed {
                self.refilter(slot);
                self.wake(slot);
            }
        }
        Ok(())
    }

    /// A bit for each layer that one meets.
    pub fn layers_met_by(&self, layer: u8) -> u32 {
        self.bodies.layers.met_by(layer)
    }

    /// Changes what a body passes through, and wakes it if that is a change.
    pub fn set_passing(&mut self, id: BodyId, passing: &Passing) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        passing.check()?;
        if self.bodies.set_passing(slot, passing) {
            self.refilter(slot);
            self.wake(slot);
        }
        Ok(())
    }

    /// Whether layers, lists or a joint have two bodies pass through each other.
    pub fn pass_through(&self, a: BodyId, b: BodyId) -> bool {
        let (Ok(a), Ok(b)) = (self.bodies.slot(a), self.bodies.slot(b)) else { return true };
        self.bodies.pass(a, b) || self.joints.keeps_from_meeting(a, b)
    }

    /// Adds a body. Queries see it at once.
    pub fn add(&mut self, def: &BodyDef) -> Result<BodyId, Error> {
        let slot = self.bodies.insert(Body::new(def)?, &def.passing);
        self.contacts.make_room_for(&self.bodies);
        self.arrive(slot);
        Ok(self.bodies.id(slot))
    }

    /// Removes a body and its joints, and wakes what it touched or was joined to. The next step reports the partings.
    pub fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        self.wake_neighbours(slot);
        while let Some(&joint) = self.joints.of(slot).last() {
            self.drop_joint(joint);
        }
        self.forced.retain(|&other| other != slot);
        while let Some(edge) = self.contacts.edges(slot).last() {
            self.part(edge.contact);
        }
        self.characters.remove(&slot);
        self.vehicles.remove(&slot);
        self.broad_phase.remove(slot);
        self.moved.remove(slot);
        self.bodies.remove(slot);
        Ok(())
    }

    /// Replaces all of a body but its handle and its joints, and wakes it and what it touched. What it still touches
    /// afterwards gives no event. A character or a vehicle stays one, if it can.
    pub fn redefine(&mut self, id: BodyId, def: &BodyDef) -> Result<(), Error> {
        let (slot, body) = (self.bodies.slot(id)?, Body::new(def)?);
        self.wake_neighbours(slot);
        // Events name a pair by its users and say whether it is a trigger, so a change of either is a parting.
        let same = (body.trigger, body.user) == (self.bodies[slot].trigger, self.bodies[slot].user);
        while let Some(edge) = self.contacts.edges(slot).last().filter(|_| !same) {
            self.part(edge.contact);
        }
        self.bodies[slot] = body;
        if self.characters.get_mut(&slot).is_some_and(|it| !it.refit(&mut self.bodies[slot])) {
            self.characters.remove(&slot);
        }
        if self.vehicles.get_mut(&slot).is_some_and(|it| !it.refit(&self.bodies[slot])) {
            self.vehicles.remove(&slot);
        }
        self.bodies.set_passing(slot, &def.passing);
        self.refilter(slot);
        self.moved.remove(slot);
        self.arrive(slot);
        Ok(())
    }

    /// The body, unless it has been removed.
    pub fn body(&self, id: BodyId) -> Option<BodyView<'_>> {
        self.bodies.slot(id).ok().map(|slot| self.bodies.view(slot))
    }

    /// Puts a body somewhere else at once, keeping its velocity. Wakes it and what it touched.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        let pose = self.bodies[slot].centred(pose)?;
        self.wake_neighbours(slot);
        let (from, body) = (self.bodies[slot].place.position, &mut self.bodies[slot]);
        body.set_pose(pose);
        body.target = None;
        self.characters.get_mut(&slot).into_iter().for_each(|it| it.arrive(body, from));
        self.vehicles.get_mut(&slot).into_iter().for_each(Vehicle::arrive);
        self.arrive(slot);
        Ok(())
    }

    /// Has a kinematic body reach `target` in the next step, pushing and carrying what it touches. It stops
    /// there unless it is given another.
    pub fn move_to(&mut self, id: BodyId, target: Pose) -> Result<(), Error> {
        let slot = self.bodies.slot(id)?;
        let body = &mut self.bodies[slot];
        let target = body.centred(target)?;
        if body.motion != Motion::Kinematic {
            return Err(Error::NotKinematic);
        }
        // A platform that is told to stay where it is lets its riders sleep.
        body.target = (target != body.pose() || !body.is_still()).then_some(target);
        if body.target.is_some() {
            self.wake(slot);
        }
        Ok(())
    }

    /// The user value and pose of each dynamic body that was awake in the last step, in order of handle.
    pub fn moved(&self) -> impl Iterator<Item = (u64, Pose)> {
        self.moved.iter().map(|slot| (self.bodies[slot].user, self.bodies[slot].origin()))
    }

    /// Every body, in order of handle.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.bodies.live.iter().map(|slot| self.bodies.view(slot))
    }

    /// Each dynamic body that was last found more than `depth` metres inside a static one, with that one and how far.
    pub fn sunk(&self, depth: f32) -> impl Iterator<Item = (BodyView<'_>, BodyView<'_>, f32)> {
        let dynamic = self.bodies.live.iter().filter(|&slot| self.bodies[slot].is_dynamic());
        let edges = dynamic.flat_map(|slot| self.contacts.edges(slot).iter().map(move |edge| (slot, edge)));
        edges.filter_map(move |(slot, edge)| {
            let gaps = self.contacts.manifolds_of(edge.contact).flat_map(|manifold| manifold.gaps);
            let (deepest, other) = (-gaps.fold(0.0, f32::min), self.bodies.view(edge.other));
            (deepest > depth && other.motion() == Motion::Static)
                .then(|| (self.bodies.view(slot), other, deepest))
        })
    }

    /// Each point at which two bodies press on each other, with the normal there. Sleeping ones keep theirs.
    pub fn contact_points(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let touching = self.contacts.pairs.iter().zip(0..).filter(|(pair, _)| pair.touching);
        touching.flat_map(move |(pair, slot)| {
            let pose = self.bodies[pair.bodies[0]].pose();
            self.contacts.manifolds_of(slot).flat_map(move |manifold| {
                let pressed = (0..manifold.count as usize).filter(|&i| manifold.impulses[i] > 0.0);
                pressed.map(move |i| {
                    (pose.point(manifold.anchor_a + manifold.offset(i)), pose.rotation * manifold.normal)
                })
            })
        })
    }

    /// What met and parted in the last step, sorted by pair of handles.
    pub fn events(&self) -> &[ContactEvent] {
        &self.events
    }

    /// The user value of each body whose meeting with this one has been reported, and whose parting has not.
    pub fn touching(&self, id: BodyId) -> impl Iterator<Item = u64> {
        let edges = self.bodies.slot(id).map_or(&[][..], |slot| self.contacts.edges(slot));
        let touching = edges.iter().filter(|edge| self.contacts.pairs[edge.contact as usize].touching);
        touching.map(|edge| self.bodies[edge.other].user)
    }

    /// The user values of each pair that has been reported to meet and not yet to part, and whether one is a trigger.
    pub fn meetings(&self) -> impl Iterator<Item = ([u64; 2], bool)> {
        let touching = self.contacts.pairs.iter().filter(|pair| pair.touching);
        touching
            .map(|pair| (pair.bodies.map(|slot| self.bodies[slot].user), pair.trigger))
            .chain(self.pending_events.iter().map(|event| (event.users, event.trigger)))
    }

    /// Feeds `hasher` all that a snapshot holds, as bytes that are the same on every machine.
    pub fn hash_into(&self, hasher: &mut impl Hasher) {
        hasher.write(&self.encoded());
    }

    fn encoded(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a world is plain data of known length")
    }

    /// Readies a world that has been deserialised, and checks it. Serialising leaves out the data of hulls, meshes, height
    /// fields and compounds, so `shape_of` is asked for the shape that each such body was defined with, by its user value.
    pub fn restore(&mut self, mut shape_of: impl FnMut(u64) -> Option<Shape>) -> Result<(), Error> {
        for slot in 0..self.bodies.slot_count() as u32 {
            let is_live = self.bodies.live.contains(slot);
            let body = &mut self.bodies[slot];
            if is_live && !body.shape.is_whole() {
                let given = shape_of(body.user)
                    .map(|shape| Body::shape_for(&shape, body.motion, body.trigger))
                    .transpose()?;
                body.shape = given
                    .filter(|it| *it == body.shape)
                    .ok_or(Error::Damaged("a body's shape is not the one that it had"))?;
            }
        }
        self.validate()
    }

    /// Checks every structure against the others. A world that passes is safe to use.
    pub fn validate(&self) -> Result<(), Error> {
        check_vector("gravity", self.settings.gravity, MAX_GRAVITY)?;
        self.bodies.validate()?;
        self.contacts.validate(&self.bodies)?;
        self.joints.validate(&self.bodies)?;
        let mut movers = self.characters.keys().chain(self.vehicles.keys());
        ensure(movers.all(|&slot| self.bodies.live.contains(slot)), "a removed body walks or drives")?;
        self.characters.iter().try_for_each(|(&slot, it)| it.validate(&self.bodies[slot]))?;
        self.vehicles.iter().try_for_each(|(&slot, it)| it.validate(&self.bodies[slot]))?;
        ensure(
            self.forced.iter().all(|&slot| self.bodies.live.contains(slot)),
            "a removed body has a force",
        )?;
        ensure(self.moved.iter().all(|slot| self.bodies.live.contains(slot)), "a removed body has moved")?;
        let slots = 0..self.bodies.slot_count() as u32;
        let needed: Vec<_> =
            slots.map(|slot| self.bodies.live.contains(slot).then(|| bounds(&self.bodies[slot]))).collect();
        self.broad_phase.validate(&needed, |a, b| {
            !belong_together(&self.bodies, &self.joints, a, b) || self.contacts.are_paired(a, b)
        })
    }

    /// Parts a body from what it now passes through, and has it look for what it no longer does.
    pub(crate) fn refilter(&mut self, slot: u32) {
        for index in (0..self.contacts.edges(slot).len()).rev() {
            let edge = self.contacts.edges(slot)[index];
            if !belong_together(&self.bodies, &self.joints, slot, edge.other) {
                if self.contacts.pairs[edge.contact as usize].solid {
                    self.scratch
                        .islands
                        .queue
                        .extend([slot, edge.other].into_iter().filter(|&it| self.bodies[it].is_dynamic()));
                }
                self.part(edge.contact);
            }
        }
        self.wake_queued();
        self.broad_phase.stir(slot);
    }

    /// Settles a body into a pose that it did not travel to.
    pub(crate) fn arrive(&mut self, slot: u32) {
        self.broad_phase.place(slot, bounds(&self.bodies[slot]));
        for index in 0..self.contacts.edges(slot).len() {
            self.contacts.reset(self.contacts.edges(slot)[index].contact, &self.bodies);
        }
        self.wake(slot);
    }

    fn part(&mut self, contact: u32) {
        let pair = &self.contacts.pairs[contact as usize];
        if pair.touching {
            self.pending_events.push(ContactEvent::ended(pair, &self.bodies));
        }
        self.contacts.remove(contact);
    }

    pub(crate) fn wake(&mut self, slot: u32) {
        self.scratch.islands.queue.push(slot);
        self.wake_queued();
    }

    fn wake_neighbours(&mut self, slot: u32) {
        self.scratch.islands.queue_neighbours(slot, &self.bodies, &self.contacts, &self.joints);
        self.wake_queued();
    }

    pub(crate) fn wake_queued(&mut self) {
        self.scratch.islands.wake_queued(&mut self.bodies, &mut self.contacts, &self.joints);
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bodies = self.bodies.live.iter().count();
        f.debug_struct("World")
            .field("settings", &self.settings)
            .field("bodies", &bodies)
            .finish_non_exhaustive()
    }
}
