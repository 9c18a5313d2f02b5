//! Going to a place in another level.

use wirework_sim::{DeviceEvent, Driver, Engine, Key, Loaded, Pack, Session, Start};

use crate::fixture::{CONTROLS, FLOOR, assert_near, hold, load, run, value};

const PLAYER: &str = "[entities.player]\nModel = {}\nCharacter = {}\ngraphs = 'behaviours/third_person.wire'\n\
    [entities.camera]\nCamera.follow = 'player'\n";

fn portal(name: &str, place: &str, leads: &str) -> String {
    format!(
        "[entities.{name}]\nTransform = {{ {place} }}\nShape.box = [2, 3, 0.3]\ngraphs = [{{ use = 'behaviours/portal.wire', {leads} }}]\n"
    )
}

fn read(at: &str, in_cave: &str) -> Loaded {
    let arch = portal("arch", "position = [0, 1.5, -4]", &format!("to = 'cave', at = '{at}'"));
    let mouth =
        portal("mouth", "position = [20, 1.5, 10], rotation = [0, -90, 0]", "to = 'main', at = 'arch'");
    load(&[
        ("controls.wire", CONTROLS),
        ("levels/main.toml", &[FLOOR, PLAYER, &arch].concat()),
        ("levels/cave.toml", &["graphs = 'graphs/main.wire'\n", FLOOR, PLAYER, &mouth].concat()),
        ("graphs/main.wire", in_cave),
    ])
}

/// As it is when it has been shipped.
fn game(at: &str, in_cave: &str) -> Session {
    let bytes = crate::packs::pack(read(at, in_cave).game.unwrap()).to_bytes().unwrap();
    Session::new(
        Pack::from_bytes(Engine::new().into(), &bytes).unwrap().game,
        &Start::default(),
        Driver::Devices,
    )
    .unwrap()
}

/// Holds a key down, and plays until the level is another.
fn cross(game: &mut Session, key: Key) {
    let from = game.simulation().level().clone();
    [Key::W, Key::S].into_iter().for_each(|it| game.device_event(DeviceEvent::Key(it, it == key)));
    for _ in 0..200 {
        assert_eq!(run(game, 1), [""; 0]);
        if *game.simulation().level() != from {
            return;
        }
    }
    panic!("the player is still in {from}");
}

#[track_caller]
fn assert_at_the_mouth(game: &mut Session) {
    assert_near(game, "distance(position_of(find_player()), vec3(20, 0, 10))", 0.0, 0.05);
}

#[test]
fn the_player_comes_out_at_the_other_end_without_breaking_step_and_can_go_back() {
    let mut game = game(" mouth", "");
    cross(&mut game, Key::W);
    assert_at_the_mouth(&mut game);
    let speed: f32 = value(&mut game, "find_player().Character.speed").parse().unwrap();
    for tick in 1..=30 {
        assert_eq!(run(&mut game, 1), [""; 0]);
        assert_near(&mut game, "position_of(find_player()).x", 20.0 + speed * tick as f32 / 60.0, 0.02);
    }
    assert_eq!(value(&mut game, "\"{arrival()} {arrival().Preload.level}\""), "mouth main");
    cross(&mut game, Key::S);
    assert_near(&mut game, "position_of(find_player()).z", -4.0, 0.05);
    run(&mut game, 90);
    assert_eq!(game.simulation().level().as_str(), "main", "backing out does not bounce the player back");
}

#[test]
fn respawning_and_trying_again_come_back_to_it_even_from_a_save() {
    for step in ["respawn(find_player())", "restart_level()"] {
        let graph = format!("on pressed save {{ save_game(); load_game() }}\non pressed load {{ {step} }}");
        let mut game = game("mouth", &graph);
        cross(&mut game, Key::W);
        hold(&mut game, &[Key::Digit1], 4);
        assert_near(&mut game, "position_of(find_player()).x", 20.5, 0.45);
        assert_eq!(hold(&mut game, &[Key::Digit2], 1), [""; 0]);
        assert_at_the_mouth(&mut game);
        run(&mut game, 60);
        assert_eq!(game.simulation().level().as_str(), "cave", "{step}");
    }
}

#[test]
fn a_place_that_is_not_there_is_named() {
    let slips = read("moth", "").problems;
    assert!(matches!(&slips[..], [it] if !it.is_error() && it.to_string().contains("`mouth`")), "{slips:?}");
    assert!(read(" Mouth", "").problems.is_empty());

    let (warnings, cause) = (read("arch", "").problems, "the level `cave` has no entity `arch`");
    let line = [FLOOR, PLAYER].concat().lines().count() + 1;
    assert!(
        matches!(&warnings[..], [it] if it.message == cause && it.place.as_ref().unwrap().line == line),
        "{warnings:?}"
    );
    let mut game = game("arch", "");
    let said = hold(&mut game, &[Key::W], 90).concat();
    assert!(said.contains(cause), "{said}");
    assert_eq!(game.simulation().level().as_str(), "main");
}

#[test]
fn a_portal_of_the_game_s_own_is_checked_too() {
    let graph = "param spot: name\nparam goal: level\non start { go_to_level(goal, at: spot) }";
    let warnings = |given: &str| {
        let level = format!("[entities.lift]\ngraphs = [{{ use = 'graphs/main.wire', {given} }}]");
        let files = [("levels/main.toml", &*level), ("levels/cave.toml", FLOOR), ("graphs/main.wire", graph)];
        String::from_iter(load(&files).problems.iter().map(ToString::to_string))
    };
    assert_eq!(warnings("goal = 'cave', spot = 'floor'"), "");
    assert!(warnings("goal = 'cave', spot = 'lift'").contains("has no entity `lift`"));
    assert!(!warnings("goal = 'cove'").contains("nowhere"), "that is told once");
    assert!(warnings("spot = 'lift'").contains("set its `goal` to a level"));
}
