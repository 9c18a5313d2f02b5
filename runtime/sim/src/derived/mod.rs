//! Derived fields: fields of components that a level or a prefab gives as formulas.
//!
//! Each distinct formula becomes a graph with one `handler`, of an event that nothing else hears. `reads` finds what a
//! formula looks at, and `order` links those graphs after the game's own so that each follows what it reads. They are
//! then batched, limited and kept in snapshots as any graph is.

mod handler;
mod order;
mod reads;

use std::sync::Arc;

use wirework_ecs::{ComponentId, Value};
use wirework_graph::{Machine, Recipient};

pub(crate) use self::handler::{Handler, declare_event, event_in};
pub(crate) use self::order::{Use, order};
use crate::features::bodies::Bodies;
use crate::features::spawning::{Blueprint, stand_in};
use crate::game::Game;
use crate::simulation::DT;
use crate::stage::{Play, Stage};

/// A component, and a place among its fields.
pub(crate) type Field = (ComponentId, usize);

/// Queues the evaluation of every formula.
pub(crate) fn queue(stage: &mut Stage, machine: &mut Machine) {
    if let Some(event) = stage.game.derive {
        machine.post(event, Recipient::Everyone, Vec::new());
    }
}

/// A blueprint whose derived fields hold what they are at time 0, as far as that can be known with no graph running.
/// `programs` are its formulas', each after the part that it is on.
pub(crate) fn at_start(game: &Arc<Game>, blueprint: &Blueprint, programs: &[(usize, usize)]) -> Blueprint {
    let registry = game.names.environment.registry();
    let mut world = blueprint.to_world(registry.clone());
    let bodies = Bodies::new(&mut world, blueprint.gravity, &game.names);
    let mut stage = Stage::new(game.clone(), world, bodies, Play::default());
    stage.indexes.refresh(&mut stage.world);
    let mut machine = Machine::new(game.linked.clone(), 0);
    machine.set_global(game.wires.dt, Value::Float(DT));
    for &(part, program) in programs {
        // Past the limit of instances, the level says so as it opens.
        _ = machine.attach(program, stand_in(part), &[]);
    }
    queue(&mut stage, &mut machine);
    machine.run(&game.names.engine.nodes, &mut stage);

    let mut blueprint = blueprint.clone();
    for (index, part) in blueprint.parts.iter_mut().enumerate() {
        for &(component, field) in part.formulas.keys() {
            let id = registry.fields(component).nth(field);
            let value = id.and_then(|(id, _)| stage.world.field(stand_in(index), id).ok());
            if let Some((values, value)) = part.components.get_mut(&component).zip(value) {
                values[field] = value;
            }
        }
    }
    blueprint
}
