//! Finding a vehicle's wheels among its children, and where they are drawn.

use serde::{Deserialize, Serialize};
use wirework_assets::skeleton::words;
use wirework_ecs::{Entity, Quat, Transform, Vec3, World};
use wirework_physics::{Pose, Wheel, WheelView};

use super::Vehicle;
use super::model_wheels::wheels_of;
use crate::features::bodies::Body;
use crate::features::hierarchy::upwards;
use crate::features::models::{Models, Shown};
use crate::features::names::Name;
use crate::features::shapes::Shape;

/// A wheel, and what is drawn as it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FoundWheel {
    pub wheel: Wheel,
    pub parts: Vec<Entity>,
    /// Each with the entity whose model it is of.
    pub nodes: Vec<(Entity, usize)>,
    /// Whether it is drawn as one with the wheel across from it, and so cannot be seen to steer.
    pub is_axle: bool,
}

impl FoundWheel {
    fn of(wheel: Wheel, parts: Vec<Entity>) -> FoundWheel {
        FoundWheel { wheel, parts, nodes: Vec::new(), is_axle: false }
    }
}

/// Whether a name says that it is a road wheel or a part of one, if it says either way.
pub(crate) fn is_wheel(name: &str) -> Option<bool> {
    let spaced = words(name).join(" ");
    let has = |wanted: &[&str]| spaced.split(' ').any(|word| wanted.contains(&word.trim_end_matches('s')));
    let is_named = spaced.contains("wheel") || spaced.contains("tyre") || has(&["tire", "rim"]);
    is_named.then(|| !spaced.contains("steering") && !has(&["spare", "arch", "well", "guard"]))
}

/// Whether a body is named as a wheel of a vehicle above it.
pub(crate) fn is_loose_wheel(world: &World, body: Entity) -> bool {
    upwards(world, body).skip(1).any(|it| world.get::<Vehicle>(it).is_some())
        && world.get::<Name>(body).and_then(|name| is_wheel(&name.text)) == Some(true)
}

/// Those in the Model of an entity that has a `scale` in the world, and below it. Those whose middles are within a larger one turn with it.
pub(crate) fn find_wheels(world: &World, models: &Models, entity: Entity, scale: Vec3) -> Vec<FoundWheel> {
    let across = world.get::<Vehicle>(entity).map_or(Vec3::X, |it| it.forward().cross(Vec3::Y).abs());
    let own = Transform { scale, ..Transform::IDENTITY };
    let in_model = |entity, place| {
        Shown::of(world, models, entity).map(|it| wheels_of(&it, place, across)).unwrap_or_default()
    };
    let (mut shapes, mut waiting) = (in_model(entity, own), vec![(entity, own, false)]);
    while let Some((parent, outer, is_within)) = waiting.pop() {
        for &child in world.children(parent).iter().filter(|&&child| world.get::<Body>(child).is_none()) {
            let place = world.get::<Transform>(child).map_or(outer, |local| local.then(outer));
            let is_part = world.get::<Name>(child).and_then(|name| is_wheel(&name.text)).unwrap_or(is_within);
            let of_shape = world.get::<Shape>(child).map(|it| (Vec3::ZERO, it.reach(place.scale)));
            let of_model = || {
                Shown::of(world, models, child)
                    .map(|it| it.bounds())
                    .map(|[low, high]| (low.midpoint(high), (high - low) / 2.0 * place.scale))
            };
            match of_shape.or_else(of_model).filter(|_| is_part) {
                Some((middle, reach)) => {
                    let half: Vec3 =
                        Vec3::AXES.map(|axis| (place.rotation * (axis * reach)).abs()).into_iter().sum();
                    let wheel = Wheel {
                        position: place.transform_point(middle),
                        radius: half.y,
                        width: 2.0 * half.dot(across),
                    };
                    shapes.push(FoundWheel::of(wheel, vec![child]));
                }
                None => shapes.extend(in_model(child, place)),
            }
            waiting.push((child, place, is_part));
        }
    }
    shapes.sort_by(|a, b| b.wheel.radius.total_cmp(&a.wheel.radius));
    let mut wheels: Vec<FoundWheel> = Vec::new();
    for found in shapes {
        let holds = |it: &&mut FoundWheel| {
            it.wheel.position.distance(found.wheel.position) < it.wheel.radius.max(it.wheel.width / 2.0)
        };
        match wheels.iter_mut().find(holds) {
            Some(larger) => {
                larger.parts.extend(found.parts);
                larger.nodes.extend(found.nodes);
            }
            None => wheels.push(found),
        }
    }
    wheels
}

/// Four unseen wheels at the lower corners of a box.
pub(crate) fn corner_wheels([low, high]: [Vec3; 2]) -> Vec<FoundWheel> {
    let (middle, half) = ((low + high) / 2.0, (high - low) / 2.0);
    let radius = 0.16 * half.x.max(half.z);
    let inset = if half.z >= half.x { Vec3::new(0.9, 0.0, 0.7) } else { Vec3::new(0.7, 0.0, 0.9) };
    let wheel = |(x, z): (f32, f32)| {
        let position = (middle + half * inset * Vec3::new(x, 0.0, z)).with_y(low.y + 0.4 * radius);
        FoundWheel::of(Wheel { position, radius, width: 0.7 * radius }, Vec::new())
    };
    [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(wheel).into()
}

/// Where a wheel's middle is, and how it is turned from its rest, on a vehicle at `car` that faces its own `forward`.
pub(crate) fn wheel_pose(wheel: &Wheel, state: WheelView, car: Pose, forward: Vec3) -> Pose {
    let own =
        Quat::from_rotation_y(state.steering) * Quat::from_axis_angle(Vec3::Y.cross(forward), state.angle);
    Pose {
        position: car.point(wheel.position + Vec3::Y * state.raised),
        rotation: car.rotation * own * car.rotation.conjugate(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn wheels_are_told_by_name_as_people_and_their_tools_write_it() {
        for name in ["wheel", "Wheel_FL", "frontLeftTire", "TYRE.003", "rim 2", "rearwheel", "Rims"] {
            assert_eq!(super::is_wheel(name), Some(true), "{name}");
        }
        for name in ["SteeringWheel", "spare_tyre", "wheel_arch"] {
            assert_eq!(super::is_wheel(name), Some(false), "{name}");
        }
        for name in ["trim", "entire_body", "primary"] {
            assert_eq!(super::is_wheel(name), None, "{name}");
        }
    }
}
