//! Feet that find the ground, and a head that turns to look. Both are laid over the clips afresh for each pose.

use serde::{Deserialize, Serialize};
use wirework_assets::model::{Model, Pose};
use wirework_assets::skeleton::{Bone, Humanoid, Side};
use wirework_ecs::{Entity, Quat, Vec2, Vec3};
use wirework_physics::{BodyView, Filter};

use super::{Animator, Poser};
use crate::features::bodies::entity_of;
use crate::features::easing::share_closed;
use crate::features::hierarchy::upwards;
use crate::features::models::Shown;
use crate::stage::Stage;

/// In legs' lengths: how far above and below its own level a foot looks, and how far ahead of the ankle its toes are.
const STEP: f32 = 0.6;
const TOES: f32 = 0.18;
/// The seconds by which a foot lags behind the ground, and the head behind what it looks at.
const FOOT_LAG: f32 = 0.035;
const HEAD_LAG: f32 = 0.12;
/// In radians: how far a head turns aside and up, and how far round something may be for it to try.
const NECK: Vec2 = Vec2::new(1.3, 0.7);
const BEHIND: f32 = 2.1;
/// How much of a look each bone takes.
const LOOKING: [(Bone, f32); 3] = [(Bone::Chest, 0.2), (Bone::Neck, 0.3), (Bone::Head, 0.5)];

/// In the model's space.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Reach {
    /// For each foot: the X and Z of the ground's normal, and between them how much higher it is than the model's own.
    feet: [Vec3; 2],
    /// To the left, and up, in radians.
    gaze: Vec2,
}

impl Reach {
    pub(super) fn lerp(self, next: Reach, share: f32) -> Reach {
        Reach {
            feet: [0, 1].map(|it| self.feet[it].lerp(next.feet[it], share)),
            gaze: self.gaze.lerp(next.gaze, share),
        }
    }

    pub(super) fn apply(self, model: &Model, body: &Humanoid, pose: &mut Pose) {
        if self.feet != [Vec3::ZERO; 2] {
            let (ankles, hips) = (Side::BOTH.map(|side| body.ankle(model, pose, side)), body.members[0].node);
            pose.set_position(
                model,
                hips,
                pose.position(hips) + Vec3::Y * self.feet[0].y.min(self.feet[1].y),
            );
            for ((side, ankle), ground) in Side::BOTH.into_iter().zip(ankles).zip(self.feet) {
                let normal =
                    ground.with_y((1.0 - ground.x * ground.x - ground.z * ground.z).max(0.25).sqrt());
                body.plant(
                    model,
                    pose,
                    side,
                    ankle + Vec3::Y * ground.y,
                    Quat::from_rotation_arc(Vec3::Y, normal.normalize_or(Vec3::Y)),
                );
            }
        }
        if self.gaze != Vec2::ZERO {
            let whole = Quat::from_rotation_y(self.gaze.x)
                * Quat::from_axis_angle(body.front.cross(Vec3::Y), self.gaze.y);
            let bones = || LOOKING.iter().filter_map(|&(bone, share)| Some((body.get(bone)?.node, share)));
            let total: f32 = bones().map(|it| it.1).sum();
            bones().for_each(|(node, share)| {
                pose.turn_by(model, node, Quat::IDENTITY.slerp(whole, share / total))
            });
        }
    }
}

impl Stage {
    /// The ground under each foot of a pose.
    fn footing_of(&self, shown: &Shown<'_>, body: &Humanoid, pose: &Pose) -> Option<[Vec3; 2]> {
        let mut views = upwards(&self.world, shown.entity).filter_map(|it| self.character_view(it));
        views.all(|it| it.ground.is_some()).then_some(())?;
        let (place, model) = (self.drawn(shown.entity)?, shown.rig.model());
        let (frame, floor) = (shown.frame_at(place), place.transform_point(Vec3::Y * shown.bounds()[0].y).y);
        let (size, inward) = (frame.matrix3.y_axis.length(), frame.matrix3.inverse());
        let (leg, is_ground) = (body.leg_length() * size, |it: BodyView<'_>| {
            let other = entity_of(it.user());
            !self.bodies.movers.contains_key(&other)
                && upwards(&self.world, shown.entity).all(|own| own != other)
        });
        let below = |point: Vec3| {
            let hit = self.bodies.physics.cast_ray(
                point.with_y(floor + STEP * leg),
                Vec3::NEG_Y,
                2.0 * STEP * leg,
                Filter::only(&is_ground),
            );
            hit.filter(|it| it.distance > 0.0 && it.normal.y > 0.5)
        };
        let ahead = frame.transform_vector3(body.front).with_y(0.0).normalize_or_zero() * TOES * leg;
        let feet = Side::BOTH.map(|side| {
            let ankle = frame.transform_point3(body.ankle(model, pose, side));
            let Some(heel) = below(ankle) else { return Vec3::ZERO };
            // Toes over a higher step stand on that. On a slope, the two give the same.
            let toes = below(ankle + ahead)
                .map_or(heel.point.y, |it| it.point.y + heel.normal.dot(ahead) / heel.normal.y);
            (inward * heel.normal).normalize_or_zero().with_y((heel.point.y.max(toes) - floor) / size)
        });
        feet.iter().all(|it| it.is_finite()).then_some(feet)
    }

    /// A person is looked in the face, and anything else at its origin.
    fn gaze_of(&self, shown: &Shown<'_>, body: &Humanoid, target: Entity) -> Option<Vec2> {
        let head = |shown: &Shown<'_>| {
            let head = shown.rig.body.as_ref()?.get(Bone::Head)?.root;
            Some(shown.frame_at(self.world.world_transform(shown.entity)?).transform_point3(head))
        };
        let face = Shown::within(&self.world, &self.game.names.models, target).as_ref().and_then(head);
        let way = face.or_else(|| Some(self.world.world_transform(target)?.position))? - head(shown)?;
        let way = (shown.frame_at(self.world.world_transform(shown.entity)?).matrix3.inverse() * way)
            .try_normalize()?;
        let aside = libm::atan2f(way.dot(Vec3::Y.cross(body.front)), way.dot(body.front));
        (aside.abs() < BEHIND)
            .then(|| Vec2::new(aside, libm::asinf(way.y.clamp(-1.0, 1.0))).clamp(-NECK, NECK))
    }
}

/// Has each model's feet and head follow, for some seconds, what they are meant to.
pub(super) fn probe(stage: &mut Stage, dt: f32) {
    let (mut all, mut poser) = (std::mem::take(&mut stage.play.animations.playing), Poser::default());
    for (&entity, playing) in all.iter_mut().filter(|_| dt > 0.0) {
        let wants = |it: &&Animator| {
            it.feet_on_ground || it.looks_at != Entity::NONE || playing.reach[1] != Reach::default()
        };
        let Some(animator) = stage.world.get::<Animator>(entity).filter(wants) else { continue };
        let Some(shown) = Shown::of(&stage.world, &stage.game.names.models, entity) else { continue };
        let (Some(body), is_up) = (&shown.rig.body, playing.ragdoll.is_none()) else { continue };
        let feet = (is_up && animator.feet_on_ground).then(|| {
            poser.mix(&shown.rig, animator, playing, 1.0);
            stage.footing_of(&shown, body, &poser.pose)
        });
        let gaze = stage.gaze_of(&shown, body, animator.looks_at).filter(|_| is_up).unwrap_or_default();
        let now = &mut playing.reach[1];
        for (foot, wanted) in now.feet.iter_mut().zip(feet.flatten().unwrap_or_default()) {
            *foot = foot.lerp(wanted, share_closed(FOOT_LAG, dt)).move_towards(wanted, 1e-5);
        }
        now.gaze = now.gaze.lerp(gaze, share_closed(HEAD_LAG, dt)).move_towards(gaze, 1e-4);
    }
    stage.play.animations.playing = all;
}
