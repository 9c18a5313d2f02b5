//! Changes compiled programs operand by operand, so that many get past the verifier and run.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value as Json;
use wirework_graph::{Batching, Program};

use super::{exercise, small_case};
use crate::game::Game;
use crate::trials::for_seeds;

const MUTANTS_PER_SEED: u64 = 25;

/// The parts of a program by the names of their fields: what could stand in one another's places.
type Spares<'a> = BTreeMap<&'a str, Vec<&'a Json>>;

fn collect<'a>(json: &'a Json, name: &'a str, spares: &mut Spares<'a>) {
    spares.entry(name).or_default().push(json);
    match json {
        Json::Array(items) => items.iter().for_each(|item| collect(item, name, spares)),
        Json::Object(fields) => fields.iter().for_each(|(name, field)| collect(field, name, spares)),
        _ => {}
    }
}

fn mutate(json: &mut Json, name: &str, spares: &Spares<'_>, rng: &mut Rng) {
    let goes_deeper = rng.u32(..8) > 0;
    match json {
        Json::Array(items) if !items.is_empty() => {
            let [here, there] = [(); 2].map(|()| rng.usize(..items.len()));
            match rng.u32(..16) {
                0 => items.swap(here, there),
                1 => items[here] = items[there].clone(),
                2 => items.insert(here, items[there].clone()),
                3 => drop(items.remove(here)),
                _ => mutate(&mut items[here], name, spares, rng),
            }
        }
        Json::Object(fields) if goes_deeper && !fields.is_empty() => {
            let place = rng.usize(..fields.len());
            let (name, field) = fields.iter_mut().nth(place).unwrap();
            mutate(field, name, spares, rng);
        }
        Json::Number(number) if goes_deeper => {
            let old = number.as_i64().unwrap_or(0);
            let edge = [255, 4095, 32767, 65535, i64::from(i32::MAX), i64::from(u32::MAX)][rng.usize(..6)];
            *json = [old + 1, old - 1, old + rng.i64(-9..10), 0, rng.i64(0..=old.abs()), edge]
                [rng.usize(..6)]
            .into();
        }
        Json::Bool(flag) => *flag ^= true,
        _ => {
            *json =
                spares.get(name).and_then(|spares| rng.choice(spares)).map_or(Json::Null, |&it| it.clone())
        }
    }
}

#[test]
fn whatever_bytecode_verifies_runs_singly_and_batched_and_is_restored() {
    let (mut refused, mut linked) = (0, 0);
    let seeds = for_seeds(12, |seed| {
        let (case, mut rng) = (small_case(seed), Rng::with_seed(seed));
        let programs: Vec<Program> = case.checked.programs.iter().flatten().cloned().collect();
        let trees: Vec<Json> =
            programs.iter().map(|program| serde_json::to_value(program).unwrap()).collect();
        let mut spares = Spares::new();
        trees.iter().for_each(|tree| collect(tree, "", &mut spares));
        for _ in 0..MUTANTS_PER_SEED {
            let (mut programs, victim) = (programs.clone(), [0, 0, 0, 1, 2, 3][rng.usize(..6)]);
            let mut tree = trees[victim].clone();
            for _ in 0..rng.u32(1..5) {
                let parts = [
                    "code",
                    "code",
                    "code",
                    "operations",
                    "operations",
                    "routines",
                    "states",
                    "variables",
                    "",
                ];
                let name = parts[rng.usize(..parts.len())];
                let Some(part) = (if name.is_empty() { Some(&mut tree) } else { tree.get_mut(name) }) else {
                    break;
                };
                mutate(part, name, &spares, &mut rng);
            }
            let Ok(mutant) = serde_json::from_value(tree) else { continue };
            programs[victim] = mutant;
            let Some(game) = Game::link(programs, &case.checked.setting) else {
                refused += 1;
                continue;
            };
            linked += 1;
            let mut game = case.populated(game);
            for batching in [Batching::Auto, Batching::Never, Batching::Portable] {
                game.machine.set_batching(batching);
                exercise(&mut game, 2);
                game.restore();
            }
        }
    });
    println!("{} mutants: {refused} refused by the verifier, {linked} run", seeds * MUTANTS_PER_SEED);
    assert!(refused > seeds && linked > seeds, "{refused} refused, {linked} run");
}
