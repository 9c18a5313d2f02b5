//! Changes the bytes of snapshots in which runs wait, within functions and forks.

use fastrand::Rng;
use wirework_graph::Machine;

use super::{exercise, small_case};
use crate::trials::for_seeds;

const MUTANTS_PER_SEED: u64 = 60;

#[test]
fn whatever_snapshot_is_restored_runs() {
    let (mut refused, mut restored) = (0, 0);
    let seeds = for_seeds(10, |seed| {
        let (mut game, mut rng) = (small_case(seed).game(), Rng::with_seed(seed));
        game.run(rng.u32(..5));
        game.begin_tick();
        let (bytes, stage) = (game.state().0, game.stage.clone());
        for _ in 0..MUTANTS_PER_SEED {
            let mut damaged = bytes.clone();
            for _ in 0..rng.u32(1..4) {
                // The waits, the letters and the queue come last, and have the most to go wrong.
                let tail = rng.usize(1..=bytes.len());
                let at = bytes.len() - rng.usize(1..=tail);
                damaged[at] =
                    [bytes[at] ^ 1 << rng.u32(..8), bytes[at].wrapping_add(1), 0, rng.u8(..)][rng.usize(..4)];
            }
            let Ok(snapshot) = postcard::from_bytes(&damaged) else { continue };
            let Ok(machine) = Machine::restore(game.linked.clone(), snapshot) else {
                refused += 1;
                continue;
            };
            (game.machine, game.stage, restored) = (machine, stage.clone(), restored + 1);
            exercise(&mut game, 4);
            game.restore();
        }
    });
    println!("{} mutants: {refused} refused by the machine, {restored} run", seeds * MUTANTS_PER_SEED);
    assert!(refused > 0 && restored > seeds, "{refused} refused, {restored} run");
}
