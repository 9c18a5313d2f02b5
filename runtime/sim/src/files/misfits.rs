//! What is wrong with a character or a vehicle, and what to do about it.

use wirework_ecs::{Entity, Vec3, World};

use crate::features::bodies::{Bodies, Body, Motion};
use crate::features::characters::Character;
use crate::features::models::Models;
use crate::features::vehicles::{Vehicle, find_wheels, is_loose_wheel};

pub(super) type Misfit = (String, &'static str);

/// For an entity that has nothing to collide as.
pub(super) fn shapeless(world: &World, entity: Entity) -> Misfit {
    let (component, help) = match () {
        _ if world.get::<Vehicle>(entity).is_some() => {
            ("Vehicle", "give it one: `Shape = { box = [1.8, 0.7, 4] }`")
        }
        _ if world.get::<Character>(entity).is_some() => {
            ("Character", "give it one: `Shape = { capsule = [0.8, 1.8, 0.8] }`")
        }
        _ => ("Body", "give it one: `Shape = { box = [1, 1, 1] }`"),
    };
    (format!("this entity has a `{component}` but no `Shape`"), help)
}

pub(super) fn misfit(world: &World, made: (&Bodies, &Models), entity: Entity, body: &Body) -> Option<Misfit> {
    let (walks, vehicle) = (world.get::<Character>(entity).is_some(), world.get::<Vehicle>(entity));
    match vehicle {
        Some(_) if walks => Some((
            "this entity is both a Character and a Vehicle, so it only drives".to_owned(),
            "remove one of them",
        )),
        _ if (walks || vehicle.is_some()) && (body.motion != Motion::Dynamic || body.trigger) => Some((
            format!(
                "this {} cannot move, as its Body is not dynamic or is a trigger",
                if walks { "Character" } else { "Vehicle" }
            ),
            "make the Body's `motion` dynamic, unless a graph will",
        )),
        Some(vehicle) => out_of_reach(vehicle).or_else(|| useless_wheels(world, made, entity)),
        None => is_loose_wheel(world, entity).then(|| {
            ("this wheel has a `Body`, so it is no part of its Vehicle".to_owned(), "remove the Body")
        }),
    }
}

fn out_of_reach(vehicle: &Vehicle) -> Option<Misfit> {
    let [starting, stopping] = vehicle.least_times();
    let (what, time, least) =
        [("time_to_100", vehicle.time_to_100, starting), ("stopping_time", vehicle.stopping_time, stopping)]
            .into_iter()
            .find(|&(_, time, least)| time < 0.9 * least)?;
    Some((
        format!("this Vehicle's `{what}` is {time} s, but its tyres need about {least:.1} s"),
        "give it more `grip`, or more time",
    ))
}

fn useless_wheels(world: &World, (bodies, models): (&Bodies, &Models), entity: Entity) -> Option<Misfit> {
    let found =
        find_wheels(world, models, entity, world.world_transform(entity).map_or(Vec3::ONE, |it| it.scale));
    let [underside, _] = bodies.physics.body(bodies.id(entity)?)?.shape().corners();
    match found.len() {
        0 => None,
        count @ 1..3 => Some((
            format!("this Vehicle needs 3 wheels and has {count}, so it rides on four unseen ones"),
            "put `wheel` in the name of each of its wheels",
        )),
        _ => found.iter().all(|it| it.wheel.position.y - it.wheel.radius >= underside.y).then(|| {
            (
                "this Vehicle lies on its underside, as no wheel reaches below that".to_owned(),
                "move its wheels down",
            )
        }),
    }
}
