//! The pose that a model has at a moment, from what is playing on it.

use wirework_assets::model::Pose;
use wirework_assets::skeleton::Bone;
use wirework_ecs::{Entity, Quat, Transform, Vec3, World};

use super::Animator;
use super::gait::Gait;
use super::playing::Playing;
use super::takes::ClipMode;
use crate::features::models::{Clip, Rig, Shown};
use crate::simulation::Simulation;
use crate::stage::Stage;

/// Where entities are in the world.
pub(super) type Places<'a> = &'a dyn Fn(Entity) -> Option<Transform>;

/// Works out poses. Keep one, and use it for one model after another, to keep its memory.
#[derive(Default)]
pub struct Poser {
    pub(super) pose: Pose,
    other: Pose,
}

/// A clip's pose, moved back by how far it has gone.
fn sample(rig: &Rig, clip: Option<&Clip>, time: f32, gone: Vec3, pose: &mut Pose) {
    match clip {
        Some(clip) => clip.sample(rig, time, pose),
        None => pose.reset(rig.model()),
    }
    if gone != Vec3::ZERO {
        let tops = pose.locals.iter_mut().zip(&rig.model().nodes).filter(|(_, node)| node.parent.is_none());
        tops.for_each(|(local, _)| local.translation -= gone);
    }
}

impl Poser {
    /// That of a model in a world that is not being played: as its idle begins, or at rest.
    pub fn still<'a>(&'a mut self, world: &World, shown: &'a Shown<'_>) -> &'a Pose {
        let Some(animator) = world.get::<Animator>(shown.entity) else { return &shown.rig.rest };
        self.mix_gait(&shown.rig, animator, Gait::default());
        self.pose.settle(shown.rig.model());
        &self.pose
    }

    /// That which a clip gives some seconds after its start.
    pub fn of_clip(&mut self, rig: &Rig, clip: &Clip, time: f32) -> &Pose {
        rig.pose(Some(clip), time, &mut self.pose);
        &self.pose
    }

    /// Gives how far the legs have yet to be turned to the right, in degrees.
    fn mix_gait(&mut self, rig: &Rig, animator: &Animator, gait: Gait) -> f32 {
        let (model, mut total, (layers, twist)) = (rig.model(), 0.0, gait.layers(rig, animator));
        for layer in layers {
            // Evenly, so that the hips still sway about where the entity is.
            let gone = layer.clip.map_or(Vec3::ZERO, |it| {
                it.stride(rig).travel(1.0) * (layer.time / it.duration.max(1e-6)).min(1.0)
            });
            sample(
                rig,
                layer.clip,
                layer.time,
                gone,
                if total == 0.0 { &mut self.pose } else { &mut self.other },
            );
            if total > 0.0 {
                self.pose.blend(
                    model,
                    &self.other,
                    layer.weight / (total + layer.weight),
                    0..model.nodes.len(),
                );
            }
            total += layer.weight;
        }
        if total == 0.0 {
            self.pose.reset(model);
        }
        twist
    }

    /// Turns all of a person but what is above the waist. The pose need not be settled, and is not afterwards.
    fn turn_legs(&mut self, rig: &Rig, degrees: f32) -> Option<()> {
        let (model, body) = (rig.model(), rig.body.as_ref().filter(|_| degrees.abs() > 0.1)?);
        let (turn, waist) = (
            Quat::from_rotation_y(-degrees.to_radians()),
            body.get(Bone::Spine).or(body.get(Bone::Chest))?.node,
        );
        let (outer, hips) =
            (self.pose.turn(model, model.nodes[waist].parent? as usize), body.members[0].root.with_y(0.0));
        for (top, _) in
            self.pose.locals.iter_mut().zip(&model.nodes).filter(|(_, node)| node.parent.is_none())
        {
            (top.translation, top.rotation) = (hips + turn * (top.translation - hips), turn * top.rotation);
        }
        let own = &mut self.pose.locals[waist].rotation;
        *own = outer.conjugate() * turn.conjugate() * outer * *own;
        Some(())
    }

    /// Its clips alone, a share of the way through the last tick.
    pub(super) fn mix(&mut self, rig: &Rig, animator: &Animator, playing: &Playing, share: f32) {
        let (model, takes, at) =
            (rig.model(), &playing.takes.0, |[from, to]: [f32; 2]| from + (to - from) * share);
        let covering = takes.iter().rposition(|it| it.order.bone.is_empty() && at(it.weight) >= 1.0);
        let mut twist = 0.0;
        match covering {
            Some(_) => self.pose.reset(model),
            None => twist = self.mix_gait(rig, animator, playing.gait[0].lerp(playing.gait[1], share)),
        }
        for take in &takes[covering.unwrap_or(0)..] {
            let (Some(clip), weight, bone) = (rig.clip(&take.order.clip), at(take.weight), &take.order.bone)
            else {
                continue;
            };
            let loops = take.order.mode == ClipMode::Loop && clip.duration > 0.0;
            let time = if loops { at(take.time).rem_euclid(clip.duration) } else { at(take.time) };
            let gone =
                if animator.root_motion { clip.stride(rig).travel(time / clip.duration) } else { Vec3::ZERO };
            let nodes = if bone.is_empty() {
                0..model.nodes.len()
            } else {
                rig.bone(bone).map_or(0..0, |it| model.subtree(it))
            };
            sample(rig, Some(clip), time, gone, &mut self.other);
            self.pose.blend(model, &self.other, weight * weight * (3.0 - 2.0 * weight), nodes);
            twist *= if bone.is_empty() { 1.0 - weight } else { 1.0 };
        }
        self.turn_legs(rig, twist);
        self.pose.settle(model);
    }
}

impl Stage {
    /// A model's pose a share of the way through the last tick, with each entity where `places` says.
    pub(super) fn pose<'a>(
        &self,
        shown: &'a Shown<'_>,
        share: f32,
        places: Places<'_>,
        poser: &'a mut Poser,
    ) -> &'a Pose {
        let (rig, entity) = (&shown.rig, shown.entity);
        let (playing, animator) =
            (self.play.animations.playing.get(&entity), self.world.get::<Animator>(entity));
        let Some((playing, animator)) = playing.zip(animator) else {
            if self.bodies.has_wheels_in(entity, &self.world) {
                poser.pose.clone_from(&rig.rest);
                self.turn_wheels(shown, &mut poser.pose);
                return &poser.pose;
            }
            return poser.still(&self.world, shown);
        };
        poser.mix(rig, animator, playing, share);
        if let Some(body) = &rig.body {
            playing.reach[0].lerp(playing.reach[1], share).apply(rig.model(), body, &mut poser.pose);
        }
        if let Some((ragdoll, place)) = playing.ragdoll.as_ref().and_then(|it| Some((it, places(entity)?))) {
            ragdoll.apply(shown, place, (share, places), &mut poser.pose, &mut poser.other);
        }
        self.turn_wheels(shown, &mut poser.pose);
        &poser.pose
    }
}

impl Simulation {
    /// A model's pose, a share of the way from the last tick but one to the last, with each entity where `places` says.
    pub fn pose<'a>(
        &self,
        shown: &'a Shown<'_>,
        share: f32,
        places: &dyn Fn(Entity) -> Option<Transform>,
        poser: &'a mut Poser,
    ) -> &'a Pose {
        self.stage.pose(shown, share, places, poser)
    }
}
