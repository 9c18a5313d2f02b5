//! The behaviours that make a race.

use std::path::Path;
use std::sync::Arc;

use wirework_sim::{DeviceEvent, Driver, Engine, Game, Key, Session, Start, open_folder};

use crate::fixture::*;
use crate::vehicles::car;

fn template() -> Arc<Game> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../templates/racing");
    Game::load(Engine::new().into(), &open_folder(&folder).unwrap()).game.unwrap()
}

/// The player's car is left on the grid, where the rivals have to get round it on each lap. `WIREWORK_RACES=20` is a long run.
#[test]
fn the_template_s_rivals_finish_their_races_by_themselves() {
    let count = std::env::var("WIREWORK_RACES").map_or(5, |it| it.parse().unwrap());
    let (game, mut times) = (template(), Vec::new());
    for seed in 0..count {
        let mut race =
            Session::new(game.clone(), &Start { seed, ..Start::default() }, Driver::Devices).unwrap();
        let rivals = ["blue", "yellow", "green"].map(|name| format!("find(\"{name}\").racer"));
        let is_over = (0..30).any(|_| {
            assert_eq!(run(&mut race, 300), [""; 0]);
            rivals.iter().all(|it| value(&mut race, &format!("{it}.has_finished")) == "true")
        });
        assert!(is_over, "seed {seed}");
        let mut places = rivals.each_ref().map(|it| value(&mut race, &format!("{it}.place")));
        places.sort();
        assert_eq!(places, ["1", "2", "3"]);
        times.push(rivals.map(|it| value(&mut race, &format!("{it}.race_time"))));
    }
    times.sort();
    times.dedup();
    assert_eq!(times.len() as u64, count, "each seed is another race");
}

fn square(cars: &str, graph: &str) -> Session {
    let corner = |(index, (x, z)): (usize, (i32, i32))| {
        format!("[entities.gate_{index}]\nTransform = {{ position = [{x}, 0, {z}] }}\ngroups = ['gates']\n")
    };
    let gates: String =
        [(0, -40), (60, -40), (60, 40), (0, 40)].into_iter().enumerate().map(corner).collect();
    let line = "[entities.line]\ngraphs = [{ use = 'behaviours/racetrack.wire', checkpoints = 'gates', laps = 2, countdown = 1 }, { use = 'behaviours/race_signs.wire', place_in = 'score' }]\n";
    playable(&format!("{cars}{gates}{line}"), graph)
}

#[test]
fn four_markers_and_two_cars_are_a_whole_race() {
    let cars = car("player", [-8.0, 5.0], "Vehicle = {}\ngraphs = 'behaviours/rival.wire'")
        .replace("'behaviours/rival.wire'", "[{ use = 'behaviours/rival.wire', skill = 0.6 }]")
        + &car("other", [2.0, 5.0], "Vehicle = {}");
    let mut game = square(
        &cars,
        "on lap_done(who, lap) { log(\"{who} {lap}\") }\non finished(who, place) { log(\"{who} is {place}\") }",
    );
    assert_eq!(
        run(&mut game, 4200),
        ["other 1", "player 1", "other 2", "other is 1", "player 2", "player is 2"]
    );
    assert!(
        value(&mut game, "outcome") == "lost"
            && game.simulation().outcome().1.starts_with("You finished 2nd\nTime ")
    );
}

#[test]
fn a_checkpoint_that_is_skipped_does_not_count_and_a_trapped_rival_puts_itself_back() {
    let pen: String = [
        ([-3.0, 2.0, 5.0], [0.5, 4.0, 8.0]),
        ([-7.0, 2.0, 5.0], [0.5, 4.0, 8.0]),
        ([-5.0, 2.0, 2.0], [4.0, 4.0, 0.5]),
        ([-5.0, 2.0, 8.0], [4.0, 4.0, 0.5]),
    ]
    .into_iter()
    .enumerate()
    .map(|(index, (at, size))| block(&format!("pen_{index}"), at, size))
    .collect();
    let cars = car("player", [20.0, 5.0], "Vehicle = {}\ngraphs = 'behaviours/driver.wire'")
        + &car("other", [-5.0, 5.0], "Vehicle = {}")
        + &pen;
    let mut game = square(
        &cars,
        "on respawned(who) { log(who) }\non start { wait(3); set_position(find_player(), vec3(55, 1, -40)) }",
    );
    assert_eq!(hold(&mut game, &[Key::Space], 900), ["other"]);
    assert_eq!(
        value(&mut game, "[find_player().racer.passed, min(find(\"other\").racer.passed, 1), game.score]"),
        "[0, 1, 2]"
    );
}

#[test]
fn the_throttle_alone_takes_the_template_s_car_round_upright_and_last() {
    let mut race = Session::new(template(), &Start::default(), Driver::Devices).unwrap();
    race.device_event(DeviceEvent::Key(Key::W, true));
    for _ in 0..300 {
        run(&mut race, 30);
        assert_eq!(value(&mut race, "up(rotation_of(find_player())).y > 0.7"), "true");
    }
    assert_eq!(value(&mut race, "[game.lap, game.place]"), "[3, 4]");
}

#[test]
fn reset_puts_the_player_back_at_its_last_checkpoint() {
    let mut race = Session::new(template(), &Start::default(), Driver::Devices).unwrap();
    hold(&mut race, &[Key::W], 600);
    hold(&mut race, &[Key::R], 2);
    let gate = "find(\"start_line\").racetrack.gate(find_player().racer.passed - 1)";
    assert_near(&mut race, &format!("length(flat(position_of(find_player()) - {gate}))"), 0.0, 3.1);
    assert_near(&mut race, "gauges(find_player()).speed", 0.0, 1.0);
}
