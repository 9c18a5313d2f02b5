//! Keeping a camera's subject in sight, once seeing through things is not enough.

use wirework_ecs::Vec3;
use wirework_physics::{self as physics, BodyView, Filter, Hit, Motion, Pose};

use super::shot::{Shot, Sway};
use super::{CameraKind, Look};
use crate::features::bodies::entity_of;
use crate::features::hierarchy::upwards;
use crate::features::land::Building;
use crate::features::models::Model;
use crate::features::shapes::Shape;
use crate::stage::Stage;

/// How far from things the eye stays, and the nearest that it comes to its subject, in metres.
const ROOM: f32 = 0.25;
const NEAREST: f32 = 0.4;
/// Surfaces whose normals point up more than this are ground.
const GROUND: f32 = 0.5;
/// In how many steps it tries lifting.
const LIFTS: u8 = 6;

impl Shot {
    fn avoids_things(&self) -> bool {
        self.target.is_some()
            && matches!(self.camera.kind, CameraKind::Orbit | CameraKind::Follow | CameraKind::Shoulder)
    }

    /// The first thing that is seen and is a building or longer than `least` metres, on the way from the pivot to the eye.
    fn obstacle(&self, stage: &Stage, [pivot, eye]: [Vec3; 2], least: f32) -> Option<Hit> {
        let accepts = |body: BodyView<'_>| {
            let ([low, high], entity) = (body.shape().corners(), entity_of(body.user()));
            body.motion() != Motion::Dynamic
                && ((high - low).max_element() > least || stage.world.get::<Building>(entity).is_some())
                && (stage.world.get::<Model>(entity).map(|model| model.visible))
                    .unwrap_or(stage.world.get::<Shape>(entity).is_none_or(|shape| shape.visible))
                && upwards(&stage.world, entity).all(|above| above != self.subject)
        };
        let ball = physics::Shape::Sphere { radius: ROOM };
        stage
            .bodies
            .physics
            .cast_shape(&ball, Pose::at(pivot), eye - pivot, eye.distance(pivot), Filter::only(&accepts))
            .ok()?
    }

    /// The lift and the pull that would clear the view, if it is blocked by something that is too long to see through.
    pub(super) fn way_to_see(&self, stage: &Stage, sway: &Sway, look: &Look) -> Option<[f32; 2]> {
        let blocked = |lift: f32| {
            let (view, pivot) = self.frame(&Sway { lift, pull: 0.0, ..*sway }, look);
            let hit = self
                .obstacle(stage, [pivot, view.position], self.camera.see_through)
                .filter(|hit| hit.normal.y < GROUND)?;
            Some(1.0 - (hit.distance.max(NEAREST) / view.position.distance(pivot)).min(1.0))
        };
        let pull = self.avoids_things().then(|| blocked(0.0))??;
        let mut lifts = (1..=LIFTS).map(|step| self.camera.lift * f32::from(step) / f32::from(LIFTS));
        Some(
            lifts
                .find(|&lift| blocked(lift).is_none())
                .map_or([0.0, if self.camera.pulls_in { pull } else { 0.0 }], |lift| [lift, 0.0]),
        )
    }

    /// Where an eye has to stop, so as not to go into the ground or through a building. This holds at once, as the player turns the view.
    pub(super) fn above_ground(&self, stage: &Stage, [pivot, eye]: [Vec3; 2]) -> Vec3 {
        let hit = (self.avoids_things() && self.camera.pulls_in)
            .then(|| self.obstacle(stage, [pivot, eye], 0.0))
            .flatten();
        hit.filter(|hit| hit.normal.y >= GROUND || stage.world.get::<Building>(entity_of(hit.user)).is_some())
            .map_or(eye, |hit| pivot.move_towards(eye, hit.distance.max(NEAREST)))
    }
}
