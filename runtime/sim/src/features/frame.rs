//! Where an entity's feet, middle and eyes are, for those that walk to it, look for it or shoot at it.

use wirework_ecs::{Entity, Vec3, World};
use wirework_graph::Refusal;
use wirework_physics::Shape;

use super::bodies::Bodies;
use super::characters::Character;
use crate::stage::Stage;

/// Eyes are at this share of a character's height.
const EYES: f32 = 0.9;

/// An upright post that stands for an entity: its capsule, the box round its body, or with no body, just its position.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub feet: Vec3,
    pub height: f32,
    pub radius: f32,
    pub eyes: Vec3,
}

impl Frame {
    pub(crate) fn middle(&self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }
}

/// Entities and their bodies: those of a game that is being played, or of a level that is being edited.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub world: &'a World,
    pub bodies: &'a Bodies,
}

impl Setting<'_> {
    pub(crate) fn frame(self, entity: Entity) -> Option<Frame> {
        let solid =
            self.bodies.id(entity).and_then(|id| self.bodies.physics.body(id)).filter(|it| !it.is_trigger());
        if let Some(body) = solid
            && let Shape::Capsule { radius, half_height } = *body.shape()
            && self.world.get::<Character>(entity).is_some()
        {
            let height = 2.0 * (radius + half_height);
            let feet = body.centre_of_mass() - Vec3::Y * (height / 2.0);
            return Some(Frame { feet, height, radius, eyes: feet + Vec3::Y * (EYES * height) });
        }
        let eyes = self.world.world_transform(entity)?.position;
        let [low, high] = solid.map_or([eyes; 2], |body| body.shape().corners_at(body.shape_pose()));
        let (size, feet) = (high - low, low.midpoint(high).with_y(low.y));
        Some(Frame { feet, height: size.y, radius: size.x.min(size.z) / 2.0, eyes })
    }
}

impl Stage {
    pub(crate) fn setting(&self) -> Setting<'_> {
        Setting { world: &self.world, bodies: &self.bodies }
    }

    pub(crate) fn frame(&self, entity: Entity) -> Option<Frame> {
        self.setting().frame(entity)
    }

    /// The same, refusing an entity that is none or destroyed.
    pub(crate) fn frame_of(&self, entity: Entity) -> Result<Frame, Refusal> {
        self.frame(entity).ok_or_else(|| self.lacks(entity, "Transform"))
    }
}
