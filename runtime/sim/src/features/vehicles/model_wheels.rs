//! The wheels of a vehicle that are nodes of a model.

use glam::Affine3;
use wirework_assets::model::Pose;
use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_physics::{self as physics, Wheel};

use super::{FoundWheel, Vehicle, wheel_pose};
use crate::features::bodies::{Bodies, Body};
use crate::features::models::Shown;
use crate::stage::Stage;

/// What is this many times as wide as it is tall is a whole axle, with a wheel at each end.
const AXLE: f32 = 1.5;

/// Those of a model whose entity is at a place on a vehicle, whose width is along `across`.
pub(super) fn wheels_of(shown: &Shown<'_>, place: Transform, across: Vec3) -> Vec<FoundWheel> {
    let mut found = Vec::new();
    for (node, [low, high]) in shown.wheels(place) {
        let (size, position) = (high - low, low.midpoint(high));
        let (wheel, nodes) =
            (Wheel { position, radius: size.y / 2.0, width: size.dot(across) }, vec![(shown.entity, node)]);
        let is_axle = wheel.width > AXLE * size.y;
        if is_axle {
            let (width, aside) = (0.7 * wheel.radius, across * (wheel.width - 0.7 * wheel.radius) / 2.0);
            let end = |position, nodes| FoundWheel {
                wheel: Wheel { position, width, ..wheel },
                parts: Vec::new(),
                nodes,
                is_axle,
            };
            found.extend([end(position - aside, nodes), end(position + aside, Vec::new())]);
        } else {
            found.push(FoundWheel { wheel, parts: Vec::new(), nodes, is_axle });
        }
    }
    found
}

impl Bodies {
    /// Whether any node of an entity's model is a wheel of the vehicle that it is on.
    pub(crate) fn has_wheels_in(&self, entity: Entity, world: &World) -> bool {
        let wheels = Body::holder(world, entity)
            .filter(|_| !self.movers.is_empty())
            .map_or(&[][..], |it| self.wheels(it));
        wheels.iter().flat_map(|it| &it.nodes).any(|it| it.0 == entity)
    }
}

impl Stage {
    /// Spins, steers and lifts those nodes in a pose.
    pub(crate) fn turn_wheels(&self, shown: &Shown<'_>, pose: &mut Pose) -> Option<()> {
        let vehicle = Body::holder(&self.world, shown.entity).filter(|_| shown.rig.is_car())?;
        let (forward, states) = (
            self.world.get::<Vehicle>(vehicle)?.forward(),
            self.bodies.physics.wheels(self.bodies.id(vehicle)?),
        );
        let outer = Transform { scale: Vec3::ONE, ..self.world.world_transform(vehicle)? };
        let frame = shown.frame_at(self.world.world_transform(shown.entity)?.relative_to(outer));
        for (found, mut state) in self.bodies.wheels(vehicle).iter().zip(states) {
            if found.is_axle {
                state.steering = 0.0;
            }
            let moved = wheel_pose(&found.wheel, state, physics::Pose::default(), forward);
            let change =
                Affine3::from_rotation_translation(moved.rotation, moved.point(-found.wheel.position));
            for &(_, node) in found.nodes.iter().filter(|it| it.0 == shown.entity) {
                *pose.places.get_mut(node)? =
                    frame.inverse() * change * frame * *shown.rig.rest.places.get(node)?;
            }
        }
        Some(())
    }
}
