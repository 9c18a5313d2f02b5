//! Vehicles in a game: their wheels, their nodes, their drivers and their passengers.

use wirework_ecs::Vec3;
use wirework_sim::{CueKind, Key};

use crate::characters::player;
use crate::fixture::*;

/// Its wheels have spokes, and there is a spare on its roof.
pub(crate) fn car(name: &str, [x, z]: [f32; 2], more: &str) -> String {
    let wheel = |(side, x, z): (&str, f32, f32)| {
        format!(
            "[entities.{name}_wheel_{side}]\nparent = '{name}'\nTransform = {{ position = [{x}, -0.3, {z}], rotation = [0, 0, 90] }}\n\
             Shape = {{ cylinder = [0.7, 0.25, 0.7] }}\n[entities.{name}_spoke_{side}]\nparent = '{name}_wheel_{side}'\nShape = {{ box = [0.5, 0.27, 0.1] }}\n"
        )
    };
    format!(
        "[entities.{name}]\nTransform = {{ position = [{x}, 0.65, {z}] }}\nShape = {{ box = [1.8, 0.7, 4] }}\n{more}\n{}\
         [entities.{name}_spare_tyre]\nparent = '{name}'\nTransform = {{ position = [0, 1, 0] }}\nShape = {{ cylinder = 0.7 }}\n",
        [("fl", -0.8, -1.3), ("fr", 0.8, -1.3), ("rl", -0.8, 1.3), ("rr", 0.8, 1.3)].map(wheel).concat()
    )
}

const DRIVEN: &str = "Vehicle = {}\ngraphs = [{ use = 'behaviours/driver.wire', speed_in = 'score' }]";

#[test]
fn its_wheels_are_found_by_name_and_are_drawn_spinning_steering_and_travelling() {
    let mut game =
        playable(&(car("player", [0.0; 2], DRIVEN) + &block("kerb", [-0.8, 0.0, 1.3], [0.4, 0.16, 0.6])), "");
    assert_eq!(hold(&mut game, &[Key::A], 90), [""; 0]);
    let axle = |game: &mut _, name| {
        drawn(game, "player").rotation.inverse() * drawn(game, name).rotation * Vec3::NEG_Y
    };
    let [inner, outer, rear] = ["player_wheel_fl", "player_wheel_fr", "player_wheel_rr"]
        .map(|name| -axle(&mut game, name).z.asin().to_degrees());
    assert!(inner > 38.0 && (27.0..32.0).contains(&outer) && rear.abs() < 0.01, "{inner} {outer} {rear}");
    assert!(
        (drawn(&mut game, "player_wheel_rl").position.y - 0.43).abs() < 0.01
            && (drawn(&mut game, "player_wheel_rr").position.y - 0.35).abs() < 0.01
    );

    hold(&mut game, &[Key::W], 60);
    let before = ["player", "player_spoke_rr", "player_spare_tyre"].map(|name| drawn(&mut game, name));
    hold(&mut game, &[Key::W], 1);
    let after = ["player", "player_spoke_rr", "player_spare_tyre"].map(|name| drawn(&mut game, name));
    let turned = |index: usize| (after[index].rotation * before[index].rotation.inverse()).to_scaled_axis();
    assert!(
        (turned(1).x * -0.35 / after[0].position.distance(before[0].position) - 1.0).abs() < 0.1
            && turned(2).length() < 0.01
    );
    assert_eq!(value(&mut game, "find(\"player_wheel_rr\").Transform.position"), "(0.8, -0.3, 1.3)");
}

#[test]
fn a_plain_box_drives_whichever_way_it_faces_and_its_gauges_tell() {
    let level = "[entities.player]\nTransform = { position = [0, 1, 0] }\nShape = { box = [4, 0.8, 1.8] }\n"
        .to_owned()
        + &DRIVEN.replace("{}", "{ front = 'plus_x' }");
    let mut game = playable(&level, "");
    run(&mut game, 60);
    hold(&mut game, &[Key::W], 360);
    assert_near(&mut game, "game.score", 100.0, 5.0);
    assert_near(&mut game, "position_of(find_player()).z", 0.0, 0.05);
    assert_eq!(
        value(
            &mut game,
            "[gauges(find_player()).gear, gauges(find_player()).wheels_down, sign(position_of(find_player()).x)]"
        ),
        "[3, 4, 1]"
    );
    assert_near(&mut game, "gauges(find_player()).revs", 5800.0, 600.0);
    hold(&mut game, &[Key::Space, Key::A], 30);
    assert_eq!(value(&mut game, "gauges(find_player()).slip"), "1");
}

#[test]
fn a_crash_is_heard_and_shakes_the_view_and_a_nudge_is_not() {
    let crash = |wall: f32| {
        let level =
            car("player", [0.0; 2], DRIVEN) + &block("wall", [0.0, 2.0, -wall - 2.5], [10.0, 4.0, 1.0]);
        let mut game =
            playable(&level, "on crashed(who, other, speed) { log(\"{who} {other} {snap(speed, 10)}\") }");
        game.device_event(wirework_sim::DeviceEvent::Key(Key::W, true));
        (0..240).for_each(|_| game.tick());
        let heard = game.take_cues().into_iter().filter_map(|cue| match cue.kind {
            CueKind::Log(line) => Some(line.to_string()),
            CueKind::Shake { .. } => Some("shake".to_owned()),
            _ => None,
        });
        heard.collect::<Vec<_>>()
    };
    assert_eq!([crash(20.0), crash(1.0)], [vec!["player wall 50", "shake"], vec![]]);
}

#[test]
fn the_player_gets_in_drives_and_gets_out_by_the_door_that_is_free() {
    let level = player("third_person", "")
        + &car("car", [2.5, 0.0], DRIVEN)
        + &block("wall", [1.2, 1.0, -40.0], [0.3, 2.0, 70.0]);
    let mut game = playable(&(level + "[entities.camera]\nCamera = { follow = 'player' }"), "");
    run(&mut game, 30);
    assert_eq!(game.simulation().prompt().map(|it| it.as_str()), Some("[interact] Drive"));
    assert_eq!(hold(&mut game, &[Key::E], 5), [""; 0]);
    assert_eq!(value(&mut game, "[find_player(), vehicle_of(find(\"player\"))]"), "[car, car]");
    hold(&mut game, &[Key::W], 150);
    assert_eq!(game.viewpoint().subject, entity(&mut game, "car"));

    // Too fast to get out; and a saved game keeps the driver in.
    hold(&mut game, &[Key::E, Key::Digit1], 5);
    hold(&mut game, &[Key::Digit2], 5);
    assert_eq!(value(&mut game, "find_player() == find(\"car\") and game.score > 35"), "true");
    hold(&mut game, &[Key::S], 70);
    hold(&mut game, &[Key::E], 60);
    assert_eq!(value(&mut game, "find_player() == find(\"player\") and is_on_ground(find_player())"), "true");
    assert_near(&mut game, "position_of(find_player()).x", 3.95, 0.1);
    assert_near(&mut game, "gauges(find(\"car\")).speed", 0.0, 0.1);
}

#[test]
fn drive_to_brakes_for_corners_and_stops_at_the_end() {
    let graph = "def car = find(\"car\")\ndef route = [vec3(0, 0, -150), vec3(100, 0, -150), vec3(100, 0, 0), vec3(40, 0, -60)]
        var fastest = 0.0
        on tick { fastest = max(fastest, gauges(car).speed) }
        on start { for index in 0..4 { drive_to(car, route[index], then: slice(route, index + 1, 4))
          log(\"{distance(position_of(car), route[index])} {gauges(car).speed} {fastest}\"); fastest = 0 } }";
    let said = run(&mut playable(&car("car", [0.0; 2], "Vehicle = {}"), graph), 2700);
    let figures: Vec<Vec<f32>> =
        said.iter().map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect()).collect();
    assert_eq!(figures.len(), 4, "{said:?}");
    assert!(
        figures
            .iter()
            .zip([45.0, 45.0, 25.0, 4.0])
            .all(|(it, slow)| it[0] < 5.1 && it[1] < slow && it[2] > 60.0),
        "{said:?}"
    );
}

#[test]
fn drive_to_backs_away_from_a_wall_and_goes_round_a_parked_car() {
    let level = car("car", [0.0; 2], "Vehicle = {}")
        + &car("parked", [0.0, 40.0], "Vehicle = {}")
        + &block("wall", [0.0, 2.0, -3.0], [30.0, 4.0, 1.0]);
    let graph = "on start { drive_to(find(\"car\"), vec3(0, 0, 20), then: [vec3(0, 0, 80)], within: 2); drive_to(find(\"car\"), vec3(0, 0, 80)); log(\"there\") }\non crashed { log(\"crash\") }";
    let mut game = playable(&level, graph);
    assert_eq!(run(&mut game, 1800), ["there"]);
    assert_near(&mut game, "distance(position_of(find(\"parked\")), vec3(0, 0.65, 40))", 0.0, 0.05);
}

#[test]
fn figures_that_its_tyres_cannot_reach_are_a_warning() {
    let level = format!(
        "graphs = 'graphs/main.wire'\n{}",
        car("car", [0.0; 2], "Vehicle = { time_to_100 = 3, driven_wheels = 'front' }")
    );
    assert_eq!(
        load(&[("levels/main.toml", &level)]).problems[0].message,
        "this Vehicle's `time_to_100` is 3 s, but its tyres need about 6.1 s"
    );
}

#[test]
fn wheels_that_cannot_carry_it_are_a_warning() {
    let sound = format!("graphs = 'graphs/main.wire'\n{}", car("car", [0.0; 2], "Vehicle = {}"));
    for (level, warnings) in [
        (sound.clone(), &[][..]),
        (
            sound.replace("wheel_r", "weel_r"),
            &["this Vehicle needs 3 wheels and has 2, so it rides on four unseen ones"],
        ),
        (
            sound.replace(", -0.3, ", ", 0.5, "),
            &["this Vehicle lies on its underside, as no wheel reaches below that"],
        ),
        (
            sound.replace("car_wheel_fl]", "car_wheel_fl]\nBody = {}"),
            &["this wheel has a `Body`, so it is no part of its Vehicle"],
        ),
        (
            sound.clone() + "[entities.ghost]\nCharacter = {}",
            &["this entity has a `Character` but no `Shape`"],
        ),
    ] {
        let problems = load(&[("levels/main.toml", &level)]).problems;
        assert_eq!(Vec::from_iter(problems.iter().map(|it| &it.message)), warnings);
    }
}

#[test]
fn a_character_that_is_given_the_driver_stays_one_and_says_so() {
    let mut game = playable(&player("driver", ""), "");
    assert_eq!(
        hold(&mut game, &[Key::W], 30)[0],
        "player is a Character: put the driver behaviour on its car instead"
    );
    assert_eq!(value(&mut game, "has_component(find_player(), \"Vehicle\")"), "false");
}
