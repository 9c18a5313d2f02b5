//! Entities that ride on bones.

use wirework_assets::model::Pose;
use wirework_ecs::{Entity, Quat, Transform, Vec3, World};

use super::{Poser, Socket};
use crate::features::models::{Models, Shown};
use crate::stage::Stage;

/// Where a pose has a node in its entity's space, and how it has turned it from rest, about that entity's axes.
pub(super) fn bone_place(shown: &Shown<'_>, pose: &Pose, node: usize) -> (Vec3, Quat) {
    let (model, frame) = (shown.rig.model(), shown.frame());
    let (change, turn) = (
        pose.turn(model, node) * shown.rig.rest.turn(model, node).conjugate(),
        frame.to_scale_rotation_translation().1,
    );
    (frame.transform_point3(pose.position(node)), (turn * change * turn.conjugate()).normalize())
}

/// Each socket that has a bone, with where it belongs on its parent in the pose that `pose` hands to its last argument.
fn places(
    world: &World,
    models: &Models,
    mut pose: impl FnMut(&Shown<'_>, &mut dyn FnMut(&Pose)),
) -> Vec<(Entity, Vec3, Quat)> {
    let mut places = Vec::new();
    for (entity, socket) in world.query::<(Entity, &Socket)>() {
        let Some(shown) = world.parent(entity).and_then(|parent| Shown::of(world, models, parent)) else {
            continue;
        };
        let Some(node) = shown.rig.bone(&socket.bone) else { continue };
        pose(&shown, &mut |pose| {
            let (at, turn) = bone_place(&shown, pose, node);
            places.push((entity, at + turn * socket.offset, turn * socket.rotation));
        });
    }
    places
}

fn put(world: &mut World, places: Vec<(Entity, Vec3, Quat)>) {
    for (entity, position, rotation) in places.into_iter().filter(|it| it.1.is_finite() && it.2.is_finite()) {
        if let Some(own) =
            world.get::<Transform>(entity).filter(|it| (it.position, it.rotation) != (position, rotation))
        {
            world.insert(entity, Transform { position, rotation, ..*own });
        }
    }
}

pub(super) fn place_all(stage: &mut Stage) {
    let mut poser = Poser::default();
    let found = places(&stage.world, &stage.game.names.models, |shown, take| {
        take(stage.pose(shown, 1.0, &|it| stage.world.world_transform(it), &mut poser));
    });
    put(&mut stage.world, found);
}

impl Socket {
    /// Puts each on its bone, in a world that is not being played.
    pub fn place_all(world: &mut World, models: &Models) {
        let mut poser = Poser::default();
        let found = places(world, models, |shown, take| take(poser.still(world, shown)));
        put(world, found);
    }
}
