//! What a saved game keeps of the physics, beside the components: how bodies move, which of them touch,
//! how joints were made, and which layers graphs have parted or joined.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, Vec3, World};
use wirework_physics::Motion;

use super::{Bodies, entity_of};
use crate::features::joints::SavedJoint;

/// Two entities that graphs have been told have met, the lesser first, and whether one is a trigger.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Meeting(pub [Entity; 2], pub bool);

impl Meeting {
    pub(super) fn new(users: [u64; 2], is_trigger: bool) -> Meeting {
        let [a, b] = users.map(entity_of);
        Meeting([a.min(b), a.max(b)], is_trigger)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedBodies {
    /// Each that moves, with its velocity and its spin.
    moving: Vec<(Entity, Vec3, Vec3)>,
    meetings: BTreeSet<Meeting>,
    joints: Vec<SavedJoint>,
    /// Each pair that is not as `game.toml` says, and whether it collides.
    layers: Vec<([Text; 2], bool)>,
}

impl Bodies {
    pub(crate) fn save(&self) -> SavedBodies {
        let moving = self.all().filter_map(|(entity, id)| {
            let body =
                self.physics.body(id).filter(|it| it.motion() == Motion::Dynamic && !it.is_asleep())?;
            Some((entity, body.velocity(), body.angular_velocity()))
        });
        let meetings = self.physics.meetings().map(|(users, is_trigger)| Meeting::new(users, is_trigger));
        let names = || self.layers.names().iter();
        let layers = names().flat_map(|a| names().map(move |b| (a, b))).filter_map(|(a, b)| {
            let [first, second] = self.layers.pair(a, b);
            let collide = self.physics.layers_met_by(first) >> second & 1 == 1;
            (a <= b && collide != self.layers.collide(a, b)).then(|| ([a.clone(), b.clone()], collide))
        });
        SavedBodies {
            joints: self.joints.save(&self.physics),
            layers: layers.collect(),
            moving: moving.collect(),
            meetings: meetings.chain(self.remembered.iter().copied()).collect(),
        }
    }

    /// Comes before a loaded game's bodies are made.
    pub(crate) fn load_rules(&mut self, saved: &SavedBodies, world: &World) {
        self.joints.load(&saved.joints, world);
        for ([a, b], collide) in
            saved.layers.iter().filter(|(names, _)| names.iter().all(|name| self.layers.has(name)))
        {
            let [a, b] = self.layers.pair(a, b);
            _ = self.physics.set_layers_meet(a, b, *collide);
        }
    }

    /// Sets them moving again.
    pub(crate) fn load(&mut self, saved: &SavedBodies) {
        for &(entity, velocity, spin) in &saved.moving {
            // One that an update has made static stays at rest.
            let is_dynamic = |id: &_| self.physics.body(*id).is_some_and(|it| it.motion() == Motion::Dynamic);
            if let Some(id) = self.id(entity).filter(is_dynamic) {
                _ = self
                    .physics
                    .set_velocity(id, velocity)
                    .and_then(|()| self.physics.set_angular_velocity(id, spin));
            }
        }
        self.remembered.clone_from(&saved.meetings);
    }

    /// What an entity touched in a game that has just been loaded.
    pub(super) fn remembered_by(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.remembered
            .iter()
            .filter(move |it| it.0.contains(&entity))
            .map(move |it| it.0[usize::from(it.0[0] == entity)])
    }
}
