//! From a camera, what it follows, its sway and the player's look, to a viewpoint.

use wirework_ecs::{Entity, Quat, Transform, Vec2, Vec3, World};
use wirework_graph::from_angles;

use super::look::{angles, turn};
use super::{Camera, CameraKind, Look, Viewpoint};
use crate::features::hierarchy::facing;
use crate::features::vehicles::Vehicle;
use crate::stage::Stage;

/// The steepest that lifting makes a view, in degrees.
const STEEPEST: f32 = 85.0;

/// How a rig has moved a camera from where its settings alone would have it. Angles are in degrees.
#[derive(Clone, Copy, Default)]
pub(super) struct Sway {
    /// Of the point that it looks at.
    pub lag: Vec3,
    /// The yaw that a `follow` camera has swung to.
    pub heading: f32,
    pub lift: f32,
    /// The share of its distance that it has given up.
    pub pull: f32,
    pub widening: f32,
    /// How far it is down the sights, from 0 to 1.
    pub aiming: f32,
    /// Right and up.
    pub recoil: Vec2,
    /// What is only drawn, and not aimed with: pitch, yaw and roll; metres along its own axes; and the share of a blend that is left.
    pub jolt: Vec3,
    pub bob: Vec3,
    pub blending: f32,
}

impl Sway {
    pub(super) fn lerp(self, to: Sway, share: f32) -> Sway {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Sway {
            lag: self.lag.lerp(to.lag, share),
            heading: mix(self.heading, to.heading),
            lift: mix(self.lift, to.lift),
            pull: mix(self.pull, to.pull),
            widening: mix(self.widening, to.widening),
            aiming: mix(self.aiming, to.aiming),
            recoil: self.recoil.lerp(to.recoil, share),
            jolt: self.jolt.lerp(to.jolt, share),
            bob: self.bob.lerp(to.bob, share),
            blending: mix(self.blending, to.blending),
        }
    }
}

/// A camera sees through to the height on its subject that it looks at, up to this many metres. From the feet, the floor would be in the way.
const EYE_LEVEL: f32 = 1.0;

impl Camera {
    /// Where one that is `placed` looks from, untouched and at rest, when what it follows is at `target`.
    pub fn resting_place(&self, placed: Transform, target: Transform) -> Transform {
        let target = Some(Transform { scale: Vec3::ONE, ..target }).filter(|_| self.kind != CameraKind::Fly);
        let shot = Shot { entity: Entity::NONE, camera: *self, placed, subject: self.follow, target };
        let sway = Sway { heading: target.map_or(0.0, |it| angles(it.rotation).x), ..Sway::default() };
        let Viewpoint { position, rotation, .. } = shot.frame(&sway, &Look::default()).0;
        Transform { position, rotation, ..placed }
    }
}

/// The camera that is in use, and where it and its subject are.
#[derive(Clone, Copy)]
pub(super) struct Shot {
    pub entity: Entity,
    pub camera: Camera,
    pub placed: Transform,
    pub subject: Entity,
    /// The subject's place, with as its scale how much it is drawn squashed.
    pub target: Option<Transform>,
}

impl Shot {
    /// With each entity as the last tick left it drawn.
    pub(super) fn after_tick(stage: &Stage, player: u8) -> Shot {
        Shot::of(&stage.world, player, &|entity| stage.drawn(entity))
    }

    /// A level without a camera is seen from above its middle.
    pub(super) fn of(world: &World, player: u8, place: &dyn Fn(Entity) -> Option<Transform>) -> Shot {
        let above =
            Transform { rotation: from_angles(Vec3::X * -20.0), ..Transform::at(Vec3::new(0.0, 5.0, 12.0)) };
        let found = Camera::active(world, player)
            .and_then(|(entity, camera)| Some((entity, *camera, place(entity)?)));
        let (entity, mut camera, mut placed) = found.unwrap_or((Entity::NONE, Camera::default(), above));
        let (parent, is_first_person) = (world.parent(entity), camera.kind == CameraKind::FirstPerson);
        let mut subject = match parent {
            _ if camera.kind == CameraKind::Fly => Entity::NONE,
            Some(parent) if is_first_person && camera.follow == Entity::NONE => parent,
            _ => camera.follow,
        };
        // A subject that turns with the view must not turn the view in its turn.
        if let Some(own) = world.get::<Transform>(entity).filter(|_| parent == Some(subject)) {
            placed.rotation = own.rotation;
        }
        if let Some(vehicle) = Vehicle::ridden_by(world, subject) {
            subject = vehicle;
            if !matches!(camera.kind, CameraKind::TopDown | CameraKind::Fixed) {
                (camera.kind, camera.distance, camera.offset) =
                    (CameraKind::Follow, camera.distance.max(8.0), Vec3::Y);
                placed.rotation = from_angles(Vec3::X * angles(placed.rotation).y.min(-12.0));
            }
        }
        let squash = |drawn: Transform| {
            world.world_transform(subject).map(|it| drawn.scale / it.scale).filter(|it| it.is_finite())
        };
        let target =
            place(subject).map(|drawn| Transform { scale: squash(drawn).unwrap_or(Vec3::ONE), ..drawn });
        Shot { entity, camera, placed, subject, target }
    }

    /// The point that it looks at, before any lag.
    pub(super) fn focus(&self) -> Option<Vec3> {
        let Camera { kind, eye_height, offset, .. } = self.camera;
        let offset = if kind == CameraKind::FirstPerson { Vec3::Y * eye_height } else { offset };
        self.target.map(|it| it.position + offset * it.scale)
    }

    pub(super) fn magnification(&self, aiming: f32) -> f32 {
        1.0 + (self.camera.aim_zoom.max(1.0) - 1.0) * aiming
    }

    /// The way that it looks before the player turns it.
    pub(super) fn base(&self, sway: &Sway) -> Quat {
        match (self.camera.kind, self.focus()) {
            (CameraKind::Follow, Some(_)) => {
                from_angles(Vec3::new(angles(self.placed.rotation).y, sway.heading + self.camera.angle, 0.0))
            }
            (CameraKind::Fixed, Some(focus)) => facing(focus + sway.lag - self.placed.position),
            _ => self.placed.rotation,
        }
    }

    /// The view that is aimed with, and the point that it stands off from.
    pub(super) fn frame(&self, sway: &Sway, look: &Look) -> (Viewpoint, Vec3) {
        let (Shot { camera, placed, subject, .. }, base, focus) = (*self, self.base(sway), self.focus());
        let lift = sway.lift.min((STEEPEST + angles(base).y + look.turned.y).max(0.0));
        let rotation = turn(base, look.turned + Vec2::new(-sway.recoil.x, sway.recoil.y - lift));
        let aiming = sway.aiming * sway.aiming * (3.0 - 2.0 * sway.aiming);
        let zoom = libm::expf(look.zoom) * (1.0 + (camera.aim_distance - 1.0) * aiming);
        let distance = camera.distance * if camera.kind.stands_off() { zoom } else { 1.0 };
        let side = match camera.kind {
            CameraKind::Shoulder => camera.side * (1.0 - sway.pull),
            CameraKind::Orbit => camera.side * (1.0 - sway.pull) * aiming,
            _ => 0.0,
        };
        let (pivot, back) = match (camera.kind, focus) {
            (CameraKind::TopDown, None) => (placed.position, distance - camera.distance),
            (CameraKind::FirstPerson, Some(_)) if camera.follow == Entity::NONE => (placed.position, 0.0),
            (CameraKind::FirstPerson, Some(focus)) => (focus, 0.0),
            (CameraKind::Fixed, _) | (_, None) => (placed.position, 0.0),
            (_, Some(focus)) => (focus + sway.lag, distance * (1.0 - sway.pull)),
        };
        let is_inside = camera.kind == CameraKind::FirstPerson && focus.is_some();
        let viewpoint = Viewpoint {
            position: pivot + look.moved + rotation * Vec3::new(side, 0.0, back),
            rotation,
            field_of_view: ((camera.field_of_view + sway.widening) / self.magnification(aiming))
                .clamp(1.0, 170.0),
            parallel: camera.orthographic.then_some(distance.max(0.01)),
            subject,
            is_inside,
            sees_through_to: self
                .target
                .filter(|_| camera.see_through > 0.0 && !is_inside)
                .map(|it| it.position + Vec3::Y * camera.offset.y.min(EYE_LEVEL)),
            captures_pointer: camera.captures_pointer,
            crosshair: camera.crosshair,
            aiming,
            kick: sway.recoil.length(),
        };
        (viewpoint, pivot)
    }
}
