//! Prints the hash after each tick of a game's scenario: `hashes GAME SCENARIO`. Two builds must print the same.

use std::path::PathBuf;

use wirework_sim::{Driver, Engine, Game, Scenario, Session, open_folder};

fn main() {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, scenario] = &paths[..] else { panic!("give a game's folder and a scenario's file") };
    let source = open_folder(game).unwrap_or_else(|problem| panic!("{problem}"));
    let game = Game::load(Engine::new().into(), &source).game.expect("the game has no errors");
    let scenario =
        Scenario::open(scenario, game.names()).unwrap_or_else(|problems| panic!("{}", problems[0]));
    let (start, ticks) = (scenario.start.clone(), scenario.ticks());
    let mut session = Session::new(game, &start, Driver::Scenario(scenario)).expect("its level opens");
    for _ in 0..ticks {
        session.tick();
        println!("{}", session.simulation().hash());
    }
}
