//! Damages what the crate reads. Whatever it accepts must then work without a panic or a hang.

mod bytecode;
mod snapshots;
mod text;

use crate::game::Game;
use crate::well_typed::Case;

/// A random game with few instances, but still enough for a batch.
fn small_case(seed: u64) -> Case {
    let mut case = Case::new(seed);
    case.attachments.truncate(25);
    case
}

/// Runs some ticks, and reads all that a host can.
fn exercise(game: &mut Game, ticks: u32) {
    for _ in 0..ticks {
        game.run(1);
    }
    let owners: Vec<_> =
        game.stage.world.entities_with(game.stage.world.registry().find("Transform").unwrap()).collect();
    for (program, instance) in owners.into_iter().take(30).flat_map(|owner| game.machine.instances_on(owner))
    {
        for (index, variable) in game.linked.programs()[program].variables().iter().enumerate() {
            if let Some(value) = game.machine.variable(instance, index) {
                wirework_graph::show(&value, &variable.ty, &|entity| entity.to_string());
            }
        }
    }
    game.setting.variables().for_each(|(_, global)| _ = game.machine.global(global));
}
