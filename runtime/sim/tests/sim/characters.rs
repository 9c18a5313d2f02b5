//! Characters in a game: their nodes, their events, the behaviours that steer them, and how they are drawn.

use wirework_ecs::{Vec2, Vec3};
use wirework_sim::{DeviceEvent, Key, Session, Side};

use crate::fixture::*;

const AT: &str = "position_of(find(\"player\"))";

pub(crate) fn player(behaviour: &str, settings: &str) -> String {
    format!(
        "[entities.player]\nTransform = {{ position = [0, 0.9, 0] }}\nShape = {{ capsule = [0.8, 1.8, 0.8] }}\n\
         Character = {{ {settings} }}\ngraphs = ['behaviours/{behaviour}.wire']\n"
    )
}

fn walker(more: &str, graph: &str) -> Session {
    playable(
        &(player("third_person", "") + "[entities.camera]\nCamera = { follow = 'player' }\n" + more),
        graph,
    )
}

fn speed(game: &mut Session) -> f32 {
    value(game, "length(velocity_of(find(\"player\")))").parse().unwrap()
}

#[test]
fn it_walks_sprints_and_creeps_at_its_speeds_and_no_faster_on_a_diagonal() {
    let mut game = walker("", "");
    for (keys, wanted) in [
        (&[Key::W][..], 5.0),
        (&[Key::W, Key::D], 5.0),
        (&[Key::S, Key::LeftShift], 8.5),
        (&[Key::A, Key::C, Key::LeftShift], 2.5),
    ] {
        assert_eq!(hold(&mut game, keys, 40), [""; 0]);
        assert!((speed(&mut game) - wanted).abs() < 0.01, "{keys:?}");
    }
    game.device_event(DeviceEvent::PadStick(Side::Left, Vec2::Y * 0.5));
    run(&mut game, 40);
    assert!((speed(&mut game) - 2.5).abs() < 0.01);
    // A stick and a key together ask for more than all of its speed.
    hold(&mut game, &[Key::W, Key::D], 40);
    assert!((speed(&mut game) - 5.0).abs() < 0.01);
}

#[test]
fn each_kind_of_controls_goes_and_faces_its_own_way_under_a_turned_camera() {
    // With the view a quarter turn to the right, and D held.
    for (behaviour, goes, faces) in [
        ("third_person", Vec3::Z, Vec3::Z),
        ("first_person", Vec3::Z, Vec3::X),
        ("top_down", Vec3::Z, Vec3::Z),
        ("tank", Vec3::ZERO, Vec3::X),
    ] {
        let mut game =
            playable(&(player(behaviour, "") + "[entities.camera]\nCamera = { follow = 'player' }"), "");
        game.device_event(DeviceEvent::MouseMoved(Vec2::X * 90.0));
        assert_eq!(hold(&mut game, &[Key::D], 34), [""; 0]);
        let place = drawn(&mut game, "player");
        assert!(
            place.position.with_y(0.0).normalize_or_zero().distance(goes) < 0.01,
            "{behaviour}: {place:?}"
        );
        assert!((place.rotation * Vec3::NEG_Z).distance(faces) < 0.05, "{behaviour}: {place:?}");
    }
}

#[test]
fn seen_from_above_it_can_face_the_pointer() {
    let player = player("top_down", "").replace(
        "['behaviours/top_down.wire']",
        "[{ use = 'behaviours/top_down.wire', faces_pointer = true }]",
    );
    let camera = "[entities.camera]\nTransform = { rotation = [-60, 0, 0] }\nCamera = { kind = 'top_down', follow = 'player', distance = 20, orthographic = true }";
    let mut game = playable(&(player + camera), "");
    game.device_event(DeviceEvent::PointerAt(Vec2::new(0.1, 0.5)));
    run(&mut game, 30);
    assert!((drawn(&mut game, "player").rotation * Vec3::NEG_Z).distance(Vec3::NEG_X) < 0.01);
}

#[test]
fn its_jump_is_as_high_at_any_frame_rate() {
    for rate in [30.0, 60.0, 144.0, 240.0] {
        let (mut game, mut highest) = (walker("", ""), 0.0_f32);
        game.device_event(DeviceEvent::Key(Key::Space, true));
        for _ in 0..rate as usize {
            game.advance(1.0 / rate, u64::MAX, |game| {
                highest = highest.max(drawn(game, "player").position.y)
            });
        }
        assert!((highest - 0.9 - 1.3).abs() < 0.003, "{highest} at {rate}");
    }
}

#[test]
fn graphs_hear_it_jump_land_hit_and_enter_and_can_ask_how_it_stands() {
    let things = block("wall", [0.0, 2.0, -4.0], [4.0, 4.0, 1.0])
        + &block("puddle", [0.0, 0.0, -2.0], [1.0, 0.1, 1.0])
            .replace("'static' }", "'static', trigger = true }\ngraphs = ['behaviours/collectible.wire']");
    let graph = "on jumped(who, extra) { log(\"{who} jumped {extra} {is_on_ground(who)}\") }
        on landed(who, ground, speed) { log(\"on {ground} at {round(speed)} {footing(who).ground} {footing(who).normal}\") }
        on collected(item) { log(item) }";
    let mut game = walker(&things, graph);
    assert_eq!(
        hold(&mut game, &[Key::Space], 60),
        ["player jumped 0 false", "on floor at 7 floor (0, 1, 0)"]
    );
    assert_eq!(hold(&mut game, &[Key::W], 60), ["puddle"]);
    assert_eq!(value(&mut game, "is_touching(find(\"player\"), find(\"wall\"))"), "true");
}

#[test]
fn stairs_are_drawn_smoothly() {
    let stairs: String = (1..=10)
        .map(|it| {
            block(
                &format!("stair_{it}"),
                [0.0, 0.3 * it as f32 - 2.0, -10.5 - 0.45 * it as f32],
                [4.0, 4.0, 20.0],
            )
        })
        .collect();
    let roughness = |settings: &str| {
        let mut game = playable(&(player("third_person", settings) + &stairs), "");
        game.device_event(DeviceEvent::Key(Key::W, true));
        let heights: Vec<f32> =
            (0..150).map(|_| (game.tick(), drawn(&mut game, "player").position.y).1).collect();
        assert!((heights[149] - 3.9).abs() < 0.002);
        heights.windows(3).map(|it| (it[0] - 2.0 * it[1] + it[2]).abs()).fold(0.0, f32::max)
    };
    let [smooth, plain] = ["speed = 3", "speed = 3, smooths_steps = false"].map(roughness);
    assert!(smooth < 0.025 && plain > 4.0 * smooth, "{smooth} {plain}");
}

#[test]
fn it_is_drawn_crouching_and_leaning_with_its_children_while_its_transform_stays() {
    let hat = "[entities.hat]\nparent = 'player'\nTransform = { position = [0, 0.9, 0] }\n";
    let mut game = walker(hat, "");
    hold(&mut game, &[Key::C], 60);
    assert!((drawn(&mut game, "hat").position.y - 1.08).abs() < 0.01);
    assert_near(&mut game, &format!("{AT}.y"), 0.9, 0.002);

    let slope = block("slope", [0.0, 0.0, 0.0], [20.0, 0.01, 20.0])
        .replace("] }\nShape", "], rotation = [0, 0, 30] }\nShape");
    let mut game =
        playable(&(player("third_person", "tilt = 1").replace("[0, 0.9, 0]", "[4, 4, 0]") + &slope), "");
    run(&mut game, 120);
    assert!(((drawn(&mut game, "player").rotation * Vec3::Y).x + 0.5).abs() < 0.01);
    assert_eq!(value(&mut game, "up(rotation_of(find(\"player\")))"), "(0, 1, 0)");
}

#[test]
fn one_whose_origin_is_at_its_feet_stands_on_them() {
    let entities = "[entities.player]\nTransform = { position = [0, 2, 0] }\nCharacter = {}\nCollider = { box = [0.6, 1.7, 0.4], offset = [0, 0.85, 0] }";
    let mut game = playable(entities, "");
    assert_eq!(run(&mut game, 60), [""; 0]);
    assert_near(&mut game, &format!("{AT}.y"), 0.0, 0.002);
    assert_eq!(value(&mut game, "mass_of(find(\"player\"))"), "80");
}

#[test]
fn a_game_saved_under_a_beam_and_in_a_jump_goes_on_from_there() {
    let mut game = walker(&block("beam", [0.0, 1.5, -3.0], [4.0, 0.4, 2.0]), "");
    hold(&mut game, &[Key::W, Key::C], 72);
    hold(&mut game, &[Key::Digit1], 10);
    hold(&mut game, &[Key::S], 90);
    hold(&mut game, &[Key::Digit2], 30);
    assert_eq!(
        value(
            &mut game,
            &format!("is_crouched(find(\"player\")) and distance({AT}, vec3(0, 0.9, -3)) < 0.1")
        ),
        "true"
    );

    let mut game = walker("", "");
    game.device_event(DeviceEvent::Key(Key::Space, true));
    run(&mut game, 5);
    hold(&mut game, &[Key::Digit1], 90);
    assert!(hold(&mut game, &[Key::Digit2], 15).is_empty());
    assert_near(&mut game, &format!("{AT}.y"), 2.15, 0.1);
}

#[test]
fn it_can_be_made_unmade_frozen_thrown_and_put_back_in_play() {
    let graph = "def it = find(\"player\")
        on start { wait(0.1); knock_back(it, vec3(6, 5, 0)); wait(1); log(round(position_of(it).x))
          respawn(it); wait(0.1); log(round(position_of(it).x)); it.Body.motion = \"static\"; jump(it); wait(0.2); log(is_on_ground(it))
          it.Body.motion = \"dynamic\"; wait(0.1); log(is_on_ground(it)); it.Character.jump_height = -1; wait(0)
          remove_graph(it, \"third_person\"); remove_component(it, \"Character\"); wait(0); log(mass_of(it) > 500); jump(it) }";
    let said = run(&mut walker("", graph), 120);
    assert_eq!(said[..4], ["3", "0", "false", "true"]);
    assert!(
        said[4].ends_with("this character was refused: the jump height is -1, but must be from 0 to 1000"),
        "{said:?}"
    );
    assert!(
        said[said.len() - 2] == "true" && said[said.len() - 1].ends_with("`player` has no `Character`"),
        "{said:?}"
    );
}

#[test]
fn one_that_cannot_move_is_a_warning() {
    let loaded = load(&[(
        "levels/main.toml",
        "graphs = 'graphs/main.wire'\n[entities.a]\nShape = {}\nBody = { motion = 'static' }\nCharacter = {}",
    )]);
    assert!(loaded.game.is_some() && loaded.problems[0].message.starts_with("this Character cannot move"));
}

#[test]
fn a_static_block_that_is_given_the_mover_carries_it() {
    let lift = block("lift", [0.0, -0.2, 0.0], [2.0, 0.5, 2.0]) + "graphs = 'behaviours/mover.wire'\n";
    let mut game = playable(&(player("third_person", "") + &lift), "");
    assert_eq!(run(&mut game, 120), [""; 0]);
    assert_near(&mut game, "position_of(find_player()).x", 3.0, 0.1);
}
