use wirework_ecs::Vec2;
use wirework_sim::{DeviceEvent, Driver, Key, MouseButton, PadButton, Scenario, Session, Side, Start};

use crate::fixture::{FLOOR, assert_near, game, run, said, session, source, value};

fn controlled(controls: &str, graph: &str) -> Session {
    session(&[("controls.wire", controls), ("graphs/main.wire", graph)])
}

fn keys(game: &mut Session, changes: &[(Key, bool)]) {
    changes.iter().for_each(|&(key, down)| game.device_event(DeviceEvent::Key(key, down)));
}

const JUMP: &str = "on pressed jump { log(\"down {input.jump}\") }\non released jump { log(\"up\") }";

#[test]
fn a_tap_gives_exactly_one_press_at_any_frame_rate_even_within_one_frame() {
    for rate in [30, 60, 240] {
        for frames_held in [0, 1, 2, 9] {
            // Each start falls differently against the ticks.
            for first in 0..5 {
                let mut game = controlled("action jump = key(\"Space\")", JUMP);
                for frame in 0..rate {
                    for (at, down) in [(first, true), (first + frames_held, false)] {
                        if frame == at {
                            keys(&mut game, &[(Key::Space, down)]);
                        }
                    }
                    game.advance(1.0 / f64::from(rate), u64::MAX, |_| {});
                }
                assert_eq!(
                    said(&mut game),
                    ["down true", "up"],
                    "{rate} a second, held {frames_held} from {first}"
                );
                assert!((59..=60).contains(&game.simulation().ticks()));
            }
        }
    }
}

#[test]
fn two_taps_in_one_frame_are_two_presses_and_a_second_device_is_no_second_press() {
    let mut game = controlled("action jump = key(\"space\") or pad_button(\"south\")", JUMP);
    keys(&mut game, &[(Key::Space, true), (Key::Space, false), (Key::Space, true), (Key::Space, false)]);
    assert_eq!(run(&mut game, 9), ["down true", "up", "down true", "up"]);

    keys(&mut game, &[(Key::Space, true)]);
    game.device_event(DeviceEvent::PadButton(PadButton::South, true));
    game.device_event(DeviceEvent::FocusLost);
    assert_eq!(run(&mut game, 9), ["down true"]);
    game.device_event(DeviceEvent::PadLost);
    assert_eq!(run(&mut game, 9), ["up"]);
}

#[test]
fn a_long_stall_is_not_made_up_for() {
    let mut game = controlled("", "");
    assert_eq!(game.advance(1.5 / 60.0, u64::MAX, |_| {}), 0.5);
    game.advance(3600.0, u64::MAX, |_| {});
    assert_eq!(game.simulation().ticks(), 16);
}

#[test]
fn sticks_and_keys_become_axes() {
    let controls = "action move = dead_zone(pad_stick(\"left\"), size: 0.2) + key_stick(up: \"W\", left: \"A\", down: \"S\", right: \"D\")\n\
        action lean = axis(key(\"Q\"), key(\"E\")) + dead_zone(pad_trigger(\"left\"), size: 0.5)";
    let mut game = controlled(controls, "");
    let mut after = |event| {
        game.device_event(event);
        game.tick();
        value(&mut game, "\"{input.move} {input.lean}\"")
    };
    assert_eq!(after(DeviceEvent::PadStick(Side::Left, Vec2::new(0.1, -0.1))), "(0, 0) 0");
    assert_eq!(after(DeviceEvent::PadStick(Side::Left, Vec2::new(0.0, -0.6))), "(0, -0.5) 0");
    assert_eq!(after(DeviceEvent::PadStick(Side::Left, Vec2::NAN)), "(0, -0.5) 0");
    assert_eq!(after(DeviceEvent::PadTrigger(Side::Left, 0.75)), "(0, -0.5) 0.5");
    assert_eq!(after(DeviceEvent::PadLost), "(0, 0) 0");
    assert_eq!(after(DeviceEvent::Key(Key::Q, true)), "(0, 0) -1");
    assert_eq!(after(DeviceEvent::Key(Key::W, true)), "(0, 1) -1");
    assert_eq!(after(DeviceEvent::Key(Key::A, true)), "(-0.707, 0.707) -1");
}

#[test]
fn chords_holds_and_toggles() {
    let controls = "action save = chord(key(\"LeftCtrl\"), key(\"S\"))\naction charge = hold(key(\"C\"), seconds: 0.5)\n\
        action crouch = key(\"X\") or toggle(key(\"Z\"))";
    let graph = ["save", "charge", "crouch"]
        .map(|name| format!("on pressed {name} {{ log(\"{name}\") }}\n"))
        .concat();
    let mut game = controlled(controls, &graph);

    keys(&mut game, &[(Key::S, true), (Key::LeftCtrl, true)]);
    assert!(run(&mut game, 3).is_empty(), "the modifier came second");
    keys(&mut game, &[(Key::S, false), (Key::S, true)]);
    assert_eq!(run(&mut game, 3), ["save"]);

    keys(&mut game, &[(Key::C, true)]);
    assert!(run(&mut game, 28).is_empty());
    assert_eq!(run(&mut game, 4), ["charge"]);

    keys(&mut game, &[(Key::X, true), (Key::Z, true), (Key::Z, false), (Key::X, false)]);
    assert_eq!(run(&mut game, 9), ["crouch"]);
    assert_eq!(value(&mut game, "input.crouch"), "true", "the toggle saw its key while X was down");
    keys(&mut game, &[(Key::Z, true)]);
    run(&mut game, 1);
    assert_eq!(value(&mut game, "input.crouch"), "false");
}

#[test]
fn a_latch_sees_its_button_while_it_is_skipped_and_other_nodes_are_still_skipped() {
    let controls = "action charge = if key(\"A\") then hold(key(\"B\"), seconds: 1) else false\n\
        action light = pad_trigger(\"left\") != 0 and 1 / pad_trigger(\"left\") > 2";
    let mut game = controlled(controls, "on pressed charge { log(\"charge\") }");
    keys(&mut game, &[(Key::A, true), (Key::B, true), (Key::A, false), (Key::B, false)]);
    assert!(run(&mut game, 120).is_empty());
    keys(&mut game, &[(Key::B, true), (Key::A, true)]);
    assert!(run(&mut game, 55).is_empty());
    assert_eq!(run(&mut game, 10), ["charge"]);
}

#[test]
fn what_a_scenario_left_pressed_is_let_go_when_it_ends() {
    let files = [
        ("controls.wire", "action jump = key(\"Space\")"),
        ("graphs/main.wire", JUMP),
        ("tests/a.toml", "steps = [{ at = 0.1, press = 'key Space' }]"),
    ];
    let loaded = game(&files);
    let scenario = Scenario::all(&source(&files), loaded.names()).remove(0).1.unwrap();
    let mut session = Session::new(loaded, &Start::default(), Driver::Scenario(scenario)).unwrap();
    assert_eq!(run(&mut session, 20), ["down true", "up"]);
}

#[test]
fn the_view_turns_at_once_and_reaches_graphs_with_the_aim_at_the_next_tick() {
    let level = format!(
        "{FLOOR}[entities.camera]\nTransform = {{ position = [0, 10, 0] }}\nCamera = {{ field_of_view = 90 }}"
    );
    let controls = "on frame(mouse) { if mouse_button(\"right\") { turn_view(mouse, down: 30) } }";
    let mut game = session(&[("levels/main.toml", &level), ("controls.wire", controls)]);
    game.device_event(DeviceEvent::MouseButton(MouseButton::Right, true));
    game.device_event(DeviceEvent::MouseMoved(Vec2::new(90.0, 0.0)));
    game.device_event(DeviceEvent::PointerAt(Vec2::new(0.5, 1.0)));
    game.advance(0.001, u64::MAX, |_| panic!("no tick is due"));
    let forward = game.viewpoint().rotation * wirework_ecs::Vec3::NEG_Z;
    assert!(forward.x > 0.999);

    game.tick();
    assert_eq!(value(&mut game, "view.yaw"), "-90");
    // The bottom of a 90 degree view is 45 degrees down.
    assert_eq!(value(&mut game, "raycast(from: aim.from, direction: aim.direction).point"), "(10, 0, 0)");

    game.device_event(DeviceEvent::MouseMoved(Vec2::new(0.0, -500.0)));
    game.tick();
    assert_near(&mut game, "view.pitch", -30.0, 0.01);
}

#[test]
fn a_camera_stays_behind_what_it_follows() {
    let level = "[entities.hero]\nTransform = { position = [5, 1, 5] }\n\
        [entities.camera]\nTransform = { rotation = [0, 90, 0] }\nCamera = { follow = \"hero\", distance = 4, offset = [0, 2, 0] }";
    let mut game = session(&[("levels/main.toml", level)]);
    game.tick();
    assert_eq!(value(&mut game, "[aim.from, aim.direction]"), "[(9, 3, 5), (-1, 0, 0)]");
}
