//! Rigid bodies: their components, the physics step, its events and its nodes.

mod body;
mod collider;
mod drawing;
mod events;
mod layers;
mod link;
mod nodes;
mod obstacles;
mod pieces;
mod queries;
mod role;
mod saved;

use wirework_ecs::Entity;
use wirework_graph::{Host, Machine};

pub use self::body::{Body, LockedAxes, Motion};
pub use self::collider::{Collider, ColliderKind};
pub(crate) use self::events::{BodySide, ContactEvents};
pub(crate) use self::layers::LayerName;
pub use self::layers::Layers;
pub(crate) use self::link::{Bodies, Refused};
pub(crate) use self::pieces::Makings;
pub(crate) use self::queries::unit;
pub(crate) use self::saved::SavedBodies;
use super::{characters, joints, vehicles};
use crate::cue::CueKind;
use crate::engine::Engine;
use crate::simulation::DT;
use crate::stage::Stage;

pub(super) fn install(engine: &mut Engine) {
    engine.register::<Body>();
    engine.register::<Collider>();
    nodes::install(&mut engine.nodes);
    queries::install(&mut engine.nodes);
}

pub(crate) fn entity_of(user: u64) -> Entity {
    Entity::new(user as u32, (user >> 32) as u32)
}

/// An entity's name in the physics.
pub(crate) fn user_of(entity: Entity) -> u64 {
    u64::from(entity.generation()) << 32 | u64::from(entity.index())
}

/// Brings the physics up to date with whatever graphs have changed. It costs nothing for what has not.
pub(crate) fn sync(stage: &mut Stage) {
    if stage.is_inquired {
        return;
    }
    for (entity, what, error) in stage.bodies.sync(&mut stage.world) {
        let (place, owner) = ("the physics".to_owned(), Some(stage.name_of(entity)));
        stage.announce(
            entity,
            CueKind::Fault { place, owner, message: format!("this {what} was refused: {error}"), count: 1 },
        );
    }
}

/// Moves the bodies on by the game time of this tick, in steps that are no longer than a tick.
pub(crate) fn step(stage: &mut Stage, machine: &mut Machine) {
    sync(stage);
    let steps = machine.pace().ceil();
    if steps > 0.0 {
        stage.bodies.joints.wind(&mut stage.world, &mut stage.bodies.physics, DT * machine.pace());
    }
    let mut broken = Vec::new();
    for left in (1..=steps as u32).rev() {
        let (bodies, dt) = (&mut stage.bodies, DT * machine.pace() / steps);
        if steps > 1.0 {
            bodies.aim_part_way(1.0 / left as f32);
        }
        if left > 1 {
            bodies.physics.step_keeping_forces(dt)
        } else {
            bodies.physics.step(dt)
        }
        bodies.write_back(&mut stage.world);
        broken.extend_from_slice(bodies.physics.broken_joints());
        events::post_changes(stage, machine);
        if !stage.bodies.movers.is_empty() {
            characters::after_step(stage, machine, dt);
            vehicles::after_step(stage, machine);
        }
    }
    if steps == 0.0 {
        // Forces would otherwise pile up through a pause.
        return stage.bodies.physics.step(0.0);
    }
    events::post_stays(stage, machine);
    broken
        .into_iter()
        .for_each(|joint| joints::report_break(stage, machine, entity_of(joint.user), joint.force));
}
