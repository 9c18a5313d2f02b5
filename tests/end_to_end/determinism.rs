//! The same game, seed and inputs give the same hash at every tick.

use std::sync::OnceLock;

use wirework_assets::Image;
use wirework_sim::{Driver, Lanes, Pack, Session, Simulation, Snapshot};

use crate::program::{Ran, Scratch, play_of};

const PLAYS: [(&str, &str); 13] = [
    ("arena", "weapons"),
    ("collector", "gamepad"),
    ("crates", "win"),
    ("empty", "walk"),
    ("explorer", "touch"),
    ("haunted", "note"),
    ("party", "two_players"),
    ("physics-yard", "win"),
    ("physics-yard", "tools"),
    ("platformer", "moves"),
    ("racing", "start"),
    ("stealth", "chase"),
    ("valley", "river"),
];

/// The hash after each tick of a scenario, with `between` run before each.
fn hashes((template, scenario): (&str, &str), mut between: impl FnMut(&mut Simulation)) -> Vec<u64> {
    let (game, scenario) = play_of(template, scenario);
    let (start, ticks) = (scenario.start.clone(), scenario.ticks());
    let mut session = Session::new(game, &start, Driver::Scenario(scenario)).unwrap();
    let hashes = (0..ticks).map(|_| {
        between(session.simulation_mut());
        session.tick();
        session.simulation().hash()
    });
    let hashes = hashes.collect();
    assert!(session.failures().is_empty());
    hashes
}

/// Those with nothing between the ticks, which every test compares with.
fn usual(play: (&str, &str)) -> &'static [u64] {
    static ALL: [OnceLock<Vec<u64>>; PLAYS.len()] = [const { OnceLock::new() }; PLAYS.len()];
    ALL[PLAYS.iter().position(|it| *it == play).unwrap()].get_or_init(|| hashes(play, |_| {}))
}

#[track_caller]
fn assert_same(found: &[u64], wanted: &[u64], what: &str) {
    assert_eq!(found.len(), wanted.len());
    assert_eq!(
        found.iter().zip(wanted).position(|(a, b)| a != b),
        None,
        "the first tick that differs, {what}"
    );
}

#[test]
fn at_every_lane_width() {
    assert!(Lanes::available().len() > 1 || !cfg!(target_arch = "x86_64"));
    for play in PLAYS {
        let wanted = usual(play);
        for lanes in Lanes::available() {
            assert_same(
                &hashes(play, |simulation| simulation.set_lanes(lanes)),
                wanted,
                &format!("{play:?} at {lanes:?}"),
            );
        }
    }
}

#[test]
fn through_a_snapshot_s_bytes_at_every_tick() {
    for play in PLAYS {
        let restored = hashes(play, |simulation| {
            let (before, bytes) = (simulation.hash(), simulation.snapshot().unwrap().to_bytes());
            *simulation =
                Simulation::restore(simulation.game().clone(), Snapshot::from_bytes(&bytes).unwrap())
                    .unwrap();
            assert_eq!(simulation.hash(), before);
        });
        assert_same(&restored, usual(play), &format!("{play:?}"));
    }
}

#[test]
fn in_another_process() {
    for play @ (template, scenario) in PLAYS {
        let (scratch, wanted) = (Scratch::with(template), usual(play));
        for (ticks, threads) in [(1, 1), (wanted.len() / 2, 2), (wanted.len(), 8)] {
            let arguments = format!(
                "run game --headless --scenario game/tests/{scenario}.toml --ticks {ticks} --threads {threads}"
            );
            let out = scratch.run(&arguments).ok();
            assert_eq!(
                out.lines().last().unwrap(),
                format!("tick {ticks} hash {:016x}", wanted[ticks - 1]),
                "{play:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs WIREWORK_RELEASE to name a release build of the example `hashes`; ./dev test makes one and runs this"]
fn in_a_release_build() {
    let program = std::env::var_os("WIREWORK_RELEASE").expect("WIREWORK_RELEASE names the release build");
    for play @ (template, scenario) in PLAYS {
        let (scratch, arguments) = (Scratch::with(template), format!("pack game/tests/{scenario}.toml"));
        let pack = Pack { game: play_of(template, scenario).0, icon: Image::from_fn([1, 1], |_, _| [0; 4]) };
        scratch.write("pack", pack.to_bytes().unwrap());
        let out = Ran::from(scratch.command(&program, &arguments).output().unwrap()).ok();
        let found: Vec<u64> = out.lines().map(|line| line.parse().unwrap()).collect();
        assert_same(&found, usual(play), &format!("{play:?}"));
    }
}
