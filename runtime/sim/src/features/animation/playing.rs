//! What is playing on each model. It is state: snapshots and saves hold it, and it names clips and bones by their names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Value, Vec2, Vec3};
use wirework_graph::{Machine, Recipient};
use wirework_physics::{MAX_SPEED, Motion, Stride};

use super::Animator;
use super::gait::{Gait, Going};
use super::ragdoll::Ragdoll;
use super::reaching::Reach;
use super::takes::Takes;
use crate::features::bodies::{self, Body};
use crate::features::hierarchy::upwards;
use crate::features::models::{Clip, Shown};
use crate::stage::Stage;

/// Anything that goes farther in a tick, in metres, has been put there and has not walked.
const LEAP: f32 = 2.0;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Animations {
    /// By the entity that has the Model.
    pub(super) playing: BTreeMap<Entity, Playing>,
    /// How many takes have been started, which numbers the next.
    pub(super) started: i32,
}

/// Each pair is how things stood before the last tick, and after it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Playing {
    pub gait: [Gait; 2],
    pub reach: [Reach; 2],
    pub takes: Takes,
    pub ragdoll: Option<Ragdoll>,
    /// Whether it has a clip to crouch by.
    pub can_crouch: bool,
    was_at: Option<Vec3>,
}

/// Tells a model's entity what its clips have come to.
pub(super) struct Teller<'a> {
    stage: &'a Stage,
    machine: &'a mut Machine,
    entity: Entity,
}

impl Teller<'_> {
    /// The marks that lie after one time and up to another, in a clip that repeats or does not.
    pub(super) fn marks(&mut self, clip: &Clip, [from, to]: [f32; 2], loops: bool) {
        let turns = |time: f32, mark: f32| {
            if loops { ((time - mark) / clip.duration).floor() } else { f32::from(time >= mark) }
        };
        for (mark, _) in
            clip.marks.iter().filter(|mark| (turns(from, mark.1) - turns(to, mark.1)).abs() >= 1.0)
        {
            let values =
                vec![Value::Entity(self.entity), Value::Text(clip.name.clone()), Value::Text(mark.clone())];
            self.machine.post(self.stage.game.wires.clips.mark, Recipient::Entity(self.entity), values);
        }
    }

    pub(super) fn ended(&mut self, clip: &Clip) {
        let values = vec![Value::Entity(self.entity), Value::Text(clip.name.clone())];
        self.machine.post(self.stage.game.wires.clips.ended, Recipient::Entity(self.entity), values);
    }
}

impl Playing {
    /// Gives how far root motion takes it, in the world, while a take has it.
    pub(super) fn advance(
        &mut self,
        stage: &Stage,
        (shown, animator): (&Shown<'_>, &Animator),
        machine: &mut Machine,
        dt: f32,
    ) -> Option<Vec3> {
        let place = stage.world.world_transform(shown.entity)?;
        let (frame, was_at) = (shown.frame_at(place), self.was_at.replace(place.position));
        let view = upwards(&stage.world, shown.entity).find_map(|it| stage.character_view(it));
        let moved = was_at.map(|it| place.position - it).filter(|it| dt > 0.0 && it.length() < LEAP);
        let velocity = view.map_or_else(|| moved.map_or(Vec3::ZERO, |it| it / dt), |it| it.own_velocity);
        let own = place.rotation.conjugate() * velocity;
        let going = Going {
            velocity: Vec2::new(own.x, -own.z),
            size: frame.matrix3.y_axis.length(),
            rise: view.filter(|it| it.ground.is_none()).map(|_| velocity.y),
            is_crouched: view.is_some_and(|it| it.heights[1] < it.heights[0]),
        };
        let mut teller = Teller { stage, machine, entity: shown.entity };
        (self.gait[0], self.reach[0]) = (self.gait[1], self.reach[1]);
        let is_heard = !self.takes.cover_all() && self.ragdoll.is_none();
        self.can_crouch = Gait::advance(
            &mut self.gait,
            (&shown.rig, animator),
            &going,
            is_heard.then_some(&mut teller),
            dt,
        );
        self.ragdoll.take_if(|it| it.fade(dt));
        let travel = self.takes.advance((&shown.rig, animator), &mut teller, dt);
        travel.filter(|_| dt > 0.0 && self.ragdoll.is_none()).map(|it| frame.transform_vector3(it))
    }
}

impl Stage {
    /// Whether an entity is, or is on, a model whose clips show its crouching.
    pub(crate) fn crouches_by_clip(&self, entity: Entity) -> bool {
        upwards(&self.world, entity)
            .any(|it| self.play.animations.playing.get(&it).is_some_and(|it| it.can_crouch))
    }

    /// Takes a model's entity, or the body that it is on, some way over the ground in this tick.
    pub(super) fn carry(&mut self, entity: Entity, by: Vec3, dt: f32) {
        bodies::sync(self);
        let (holder, velocity) =
            (Body::holder(&self.world, entity), (by / dt).with_y(0.0).clamp_length_max(MAX_SPEED));
        let (id, view) =
            (holder.and_then(|it| self.bodies.id(it)), holder.and_then(|it| self.character_view(it)));
        let physics = &mut self.bodies.physics;
        // What the physics refuses is a number that is not finite, and then nothing moves.
        match id
            .and_then(|id| physics.body(id))
            .filter(|it| it.motion() == Motion::Dynamic)
            .map(|it| (it.id(), it.velocity()))
        {
            Some((id, now)) => {
                let own = view.map_or(now, |it| it.own_velocity).with_y(0.0);
                _ = physics.set_velocity(id, now - own + velocity);
                _ = physics.walk(id, Stride { velocity, facing: Vec3::ZERO });
            }
            None => {
                let moved = holder.unwrap_or(entity);
                _ = self.placement(moved).and_then(|place| self.put(moved, Some(place.position + by), None));
            }
        }
    }
}
