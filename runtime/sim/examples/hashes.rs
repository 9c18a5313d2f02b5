//! Prints the hash after each tick of a game's scenario: `hashes PACK SCENARIO`. Two builds must print the same.

use std::path::PathBuf;

use wirework_sim::{Driver, Engine, Pack, Scenario, Session};

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [pack, scenario] = &paths[..] else { panic!("give a game's pack and a scenario's file") };
    let bytes = std::fs::read(pack).expect("the pack can be read");
    let game = Pack::from_bytes(Engine::new().into(), &bytes).expect("it is a pack").game;
    let scenario =
        Scenario::open(scenario, game.names()).unwrap_or_else(|problems| panic!("{}", problems[0]));
    let (start, ticks) = (scenario.start.clone(), scenario.ticks());
    let mut session = Session::new(game, &start, Driver::Scenario(scenario)).expect("its level opens");
    for _ in 0..ticks {
        session.tick();
        println!("{}", session.simulation().hash());
    }
}
