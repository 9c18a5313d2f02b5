//! What there is to hear of vehicles.

use wirework_ecs::{Entity, Vec3};
use wirework_physics::ContactKind;

use super::{KMH, Vehicle};
use crate::features::bodies::entity_of;
use crate::{CueKind, Simulation, Stage};

/// A knock is heard from the first speed, and is at its loudest from the second, in km/h.
const KNOCKS: [f32; 2] = [8.0, 70.0];

/// How one vehicle sounded in the last tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Noise {
    /// Which.
    pub entity: Entity,
    /// From 0 at idle to 1 at the engine's limit.
    pub revs: f32,
    /// How far its throttle is down, unless nobody drives it.
    pub throttle: Option<f32>,
    /// How much its tyres screech, from 0 to 1.
    pub screech: f32,
}

impl Simulation {
    /// Each vehicle that can move, with its settings.
    pub fn noises(&self) -> impl Iterator<Item = (Noise, &Vehicle)> {
        self.world().query::<(Entity, &Vehicle)>().filter_map(|(entity, vehicle)| {
            let view = self.stage.vehicle_view(entity)?;
            let pressed = self.stage.throttles.iter().rfind(|it| it.0 == entity).map(|it| it.1);
            let throttle = pressed.or((vehicle.driver != Entity::NONE).then_some(0.0));
            let speed = self.velocity_of(entity).length();
            let screech = if view.wheels_down > 0 { view.slip * (speed / 6.0).min(1.0) } else { 0.0 };
            Some((Noise { entity, revs: view.revs, throttle, screech }, vehicle))
        })
    }

    /// That of the body that an entity is part of, in m/s.
    pub fn velocity_of(&self, entity: Entity) -> Vec3 {
        let bodies = &self.stage.bodies;
        let id = crate::features::hierarchy::upwards(self.world(), entity).find_map(|above| bodies.id(above));
        id.and_then(|id| bodies.physics.body(id)).map_or(Vec3::ZERO, |body| body.velocity())
    }
}

/// Has the knocks of the last step heard: one for a pair, however many vehicles are in it.
pub(crate) fn sound_knocks(stage: &mut Stage) {
    let began = stage
        .bodies
        .physics
        .events()
        .iter()
        .filter(|it| it.kind == ContactKind::Began && !it.trigger && it.speed * KMH > KNOCKS[0]);
    let knocks: Vec<_> = began
        .filter_map(|contact| {
            let (entity, vehicle) = contact
                .users
                .into_iter()
                .map(entity_of)
                .find_map(|it| Some((it, stage.world.get::<Vehicle>(it)?)))?;
            let hardness = ((contact.speed * KMH - KNOCKS[0]) / (KNOCKS[1] - KNOCKS[0])).min(1.0);
            let (volume, pitch) = (vehicle.crash_volume * (0.15 + 0.85 * hardness), 1.25 - 0.4 * hardness);
            (volume > 0.0).then(|| {
                (
                    entity,
                    CueKind::Sound {
                        name: "crash".into(),
                        at: Some(contact.point),
                        follows: Entity::NONE,
                        volume,
                        pitch,
                    },
                )
            })
        })
        .collect();
    knocks.into_iter().for_each(|(entity, sound)| stage.announce(entity, sound));
}
