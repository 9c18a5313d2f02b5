//! Packs, snapshots and saved games that have been cut off or altered.

use std::sync::Arc;

use wirework_sim::{Command, Engine, Game, Input, Pack, Simulation, Snapshot, Start};

use crate::formats::{fixture, fixture_game};
use crate::packs::{inflated, pack};

/// `u64::MAX`, as it is stored.
const GREATEST: [u8; 10] = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01];

/// The data with the header of `like`, and the checksum that it should have. Only a deliberate change gets this far.
fn sealed(like: &[u8], data: &[u8]) -> Vec<u8> {
    let bytes = [&like[..8], &miniz_oxide::deflate::compress_to_vec(data, 1)].concat();
    [&bytes[..], &xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes()].concat()
}

fn mutants(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    altered(inflated(whole)).map(|data| sealed(whole, &data))
}

/// `WIREWORK_FUZZ_ROUNDS` makes a longer run.
fn altered(data: Vec<u8>) -> impl Iterator<Item = Vec<u8>> {
    let rounds = std::env::var("WIREWORK_FUZZ_ROUNDS").map_or(1500, |it| it.parse().unwrap());
    (0..rounds).map(move |seed| {
        let (mut random, mut data) = (fastrand::Rng::with_seed(seed), data.clone());
        for _ in 0..random.usize(1..=2) {
            let at = random.usize(..data.len());
            match random.u8(..8) {
                0 => data[at] = random.u8(..),
                1 => drop(data.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
                2 => drop(data.splice(at..=at, GREATEST)),
                3 => data[at] = 0,
                _ => data[at] = data[at].wrapping_add_signed(random.i8(-2..=2)),
            }
        }
        data
    })
}

fn cut_or_flipped(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 1 << (at % 8)], &whole[at + 1..]].concat();
    (0..whole.len()).flat_map(move |at| [whole[..at].to_vec(), flipped(at)])
}

/// Loads a file, plays on a little, and gives what the player is told of it.
fn load(game: &Arc<Game>, bytes: Vec<u8>) -> Option<String> {
    let mut simulation = Simulation::new(game.clone(), &Start::default()).unwrap();
    simulation.tick(&Input { commands: vec![Command::Load { slot: "x".into(), bytes }], ..Input::default() });
    let message = simulation.message().map(ToString::to_string);
    (0..message.as_ref().map_or(45, |_| 0)).for_each(|_| simulation.tick(&Input::default()));
    message
}

/// Whether some data is taken for a snapshot, under the header of `like`. If it is, it is played on a little.
fn restores(game: &Arc<Game>, like: &[u8], data: &[u8]) -> bool {
    let bytes = [&like[..8], data].concat();
    let bytes = [&bytes[..], &xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes()].concat();
    let restored = Snapshot::from_bytes(&bytes).and_then(|it| Simulation::restore(game.clone(), it));
    restored.map(|mut it| (0..35).for_each(|_| it.tick(&Input::default()))).is_ok()
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused_with_a_reason() {
    let (game, engine) = (fixture_game(), Arc::new(Engine::new()));
    let is_clear = |words: &str| {
        ["damaged or cut off", "is not a Wirework", "is of format"].iter().any(|it| words.contains(it))
    };
    for bytes in cut_or_flipped(&fixture("1.pack")) {
        assert!(is_clear(&Pack::from_bytes(engine.clone(), &bytes).err().unwrap().to_string()));
    }
    for bytes in cut_or_flipped(&fixture("1.save")) {
        assert!(is_clear(&load(&game, bytes).unwrap()));
    }
}

#[test]
fn a_save_that_was_altered_on_purpose_is_refused_or_played() {
    let game = fixture_game();
    let refused: Vec<bool> = mutants(&fixture("1.save")).map(|bytes| load(&game, bytes).is_some()).collect();
    assert!(
        [true, false].iter().all(|kind| refused.iter().filter(|it| *it == kind).count() > refused.len() / 10)
    );
}

#[test]
fn a_pack_that_was_altered_on_purpose_is_refused_or_played() {
    let (engine, mut played) = (Arc::new(Engine::new()), 0);
    for bytes in mutants(&pack(fixture_game()).to_bytes().unwrap()) {
        let Ok(pack) = Pack::from_bytes(engine.clone(), &bytes) else { continue };
        if let Ok(mut simulation) = Simulation::new(pack.game, &Start::default()) {
            (0..35).for_each(|_| simulation.tick(&Input::default()));
            played += 1;
        }
    }
    assert!(played > 100, "{played}");
}

/// It is what a guest takes from a host.
#[test]
fn a_snapshot_that_was_altered_on_purpose_is_refused_or_played() {
    let (game, whole, mut counts) = (fixture_game(), fixture("1.snapshot"), [0; 2]);
    for data in altered(whole[8..whole.len() - 8].to_vec()) {
        counts[usize::from(restores(&game, &whole, &data))] += 1;
    }
    assert!(counts.iter().all(|&it| it > 100), "{counts:?}");
}

#[test]
fn no_count_in_a_snapshot_runs_over() {
    let (game, whole) = (fixture_game(), fixture("1.snapshot"));
    let data = &whole[8..whole.len() - 8];
    let greatest = |at: usize| [&data[..at], &GREATEST, &data[at + 1..]].concat();
    let played = (0..data.len()).filter(|&at| restores(&game, &whole, &greatest(at))).count();
    assert!((1..data.len() / 10).contains(&played), "{played}");
}

#[test]
fn a_file_that_inflates_without_end_or_nests_without_end_is_refused() {
    let (whole, game) = (fixture("1.save"), fixture_game());
    let bomb = sealed(&whole, &vec![0; 257 << 20]);
    // The type of the first field of the first component, as a list of lists of lists.
    let data = inflated(&whole);
    let at = data.windows(8).position(|it| it == b"position").unwrap() + 8;
    let deep = sealed(&whole, &[&data[..at], &[11; 1_000_000], &data[at..]].concat());
    for bytes in [bomb, deep] {
        assert_eq!(
            load(&game, bytes).unwrap(),
            "“x” cannot be loaded: this saved game is damaged or cut off"
        );
    }
}
