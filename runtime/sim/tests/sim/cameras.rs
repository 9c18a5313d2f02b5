//! Each kind of camera, and what moves it.

use wirework_ecs::{Quat, Vec2, Vec3};
use wirework_sim::{DeviceEvent, Key, Session, Side};

use crate::characters::player;
use crate::fixture::*;
use crate::vehicles::car;

fn camera(pitch: f32, settings: &str) -> String {
    format!(
        "[entities.camera]\nTransform = {{ position = [0, 10, 20], rotation = [{pitch}, 0, 0] }}\nCamera = {{ {settings} }}\n"
    )
}

fn watching(behaviour: &str, settings: &str, more: &str, graph: &str) -> Session {
    playable(&(player(behaviour, "") + &camera(0.0, &format!("follow = 'player', {settings}")) + more), graph)
}

fn turn(game: &mut Session, right: f32, up: f32) {
    game.device_event(DeviceEvent::MouseMoved(Vec2::new(right, up)));
    assert_eq!(run(game, 1), [""; 0]);
}

#[track_caller]
fn assert_sees(game: &Session, from: [f32; 3], towards: Vec3) {
    let (view, from) = (game.viewpoint(), Vec3::from(from));
    assert!(
        view.position.distance(from) < 0.03
            && (view.rotation * Vec3::NEG_Z).distance(towards.normalize()) < 0.01,
        "{view:?}"
    );
}

#[test]
fn each_kind_stands_in_its_own_place_once_the_player_has_looked_right() {
    for (kind, from, towards) in [
        ("orbit", [-6.0, 0.9, 0.0], Vec3::X),
        ("follow", [-6.0, 0.9, 0.0], Vec3::X),
        ("shoulder", [-6.0, 0.9, 0.8], Vec3::X),
        ("top_down", [0.0, 0.9, 6.0], Vec3::NEG_Z),
        ("first_person", [0.0, 1.6, 0.0], Vec3::X),
        ("fly", [0.0, 10.0, 20.0], Vec3::X),
        ("fixed", [0.0, 10.0, 20.0], Vec3::new(0.0, -9.1, -20.0)),
    ] {
        let mut game = watching("third_person", &format!("kind = '{kind}'"), "", "");
        run(&mut game, 2);
        turn(&mut game, 90.0, 0.0);
        assert_sees(&game, from, towards);
        assert_eq!(game.viewpoint().is_inside, kind == "first_person");
    }
}

#[test]
fn the_wheel_zooms_within_its_limits_and_a_stick_pans_or_flies() {
    let mut game = playable(&camera(-90.0, "kind = 'top_down', distance = 10"), "");
    run(&mut game, 1);
    for (notches, height) in [(100.0, 4.0), (-100.0, 25.0)] {
        game.device_event(DeviceEvent::Wheel(notches));
        run(&mut game, 60);
        assert_sees(&game, [0.0, height, 20.0], Vec3::NEG_Y);
    }
    game.device_event(DeviceEvent::PadStick(Side::Right, Vec2::new(0.6, 0.8)));
    run(&mut game, 60);
    assert_sees(&game, [1.5, 25.0, 18.0], Vec3::NEG_Y);

    let mut game = playable(&camera(-30.0, "kind = 'fly'"), "");
    run(&mut game, 1);
    game.device_event(DeviceEvent::PadStick(Side::Right, Vec2::Y));
    run(&mut game, 120);
    assert_sees(&game, [0.0, 9.0, 18.27], Vec3::new(0.0, -0.5, -0.866));
}

#[test]
fn an_orthographic_aim_is_parallel_and_starts_under_the_pointer() {
    let mut game = playable(&camera(-90.0, "orthographic = true, field_of_view = 90, distance = 9"), "");
    game.device_event(DeviceEvent::PointerAt(Vec2::new(1.0, 0.0)));
    run(&mut game, 1);
    assert_near(
        &mut game,
        "distance(aim.from, vec3(16, 10, 11)) + distance(aim.direction, vec3(0, -1, 0))",
        0.0,
        1e-3,
    );
}

#[test]
fn a_follow_camera_swings_behind_widens_with_speed_and_drifts_back_from_a_look() {
    let level = car("player", [0.0; 2], "Vehicle = {}\ngraphs = 'behaviours/driver.wire'")
        + &camera(-10.0, "kind = 'follow', follow = 'player'");
    let mut game = playable(&level, "");
    hold(&mut game, &[Key::W, Key::D], 150);
    let apart = |game: &mut Session| {
        (drawn(game, "player").rotation * Vec3::X)
            .angle_between(game.viewpoint().rotation * Vec3::X)
            .to_degrees()
    };
    assert!((5.0..25.0).contains(&apart(&mut game)));
    turn(&mut game, 120.0, 0.0);
    assert!(apart(&mut game) > 90.0);
    hold(&mut game, &[Key::W], 300);
    assert!(
        apart(&mut game) < 0.5 && (54.0..57.0).contains(&game.viewpoint().field_of_view),
        "{:?}",
        game.viewpoint()
    );
}

#[test]
fn a_first_person_view_bobs_leans_dips_and_crouches_while_its_aim_stays_steady() {
    let mut game = watching("first_person", "kind = 'first_person', offset = [0, 5, 0]", "", "");
    let range = |game: &mut Session, key: Key, ticks: u32| {
        let heights = (0..ticks).map(|_| (hold(game, &[key], 1), game.viewpoint().position.y).1);
        heights.fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it), high.max(it)])
    };
    game.device_event(DeviceEvent::PadStick(Side::Left, Vec2::X));
    let [low, high] = range(&mut game, Key::X, 90);
    assert!((high - low - 0.06).abs() < 0.01 && (game.viewpoint().rotation * Vec3::X).y < -0.015);
    assert_near(&mut game, "aim.from.y + aim.direction.y", 1.6, 0.002);
    game.device_event(DeviceEvent::PadStick(Side::Left, Vec2::ZERO));
    hold(&mut game, &[Key::Space], 30);
    assert!((range(&mut game, Key::X, 60)[0] - 1.48).abs() < 0.02);
    hold(&mut game, &[Key::C], 40);
    assert!((game.viewpoint().position.y - 0.96).abs() < 0.01);
}

#[test]
fn a_shake_is_only_seen_a_recoil_moves_the_aim_and_both_die_away() {
    let mut game = watching(
        "tank",
        "kind = 'first_person'",
        "",
        "on start { shake_camera(strength: 4); wait(1); recoil(up: 5) }",
    );
    let peaks = |game: &mut Session| {
        let tilts = (0..59).map(|_| {
            game.tick();
            [
                game.viewpoint().rotation.angle_between(Quat::IDENTITY).to_degrees(),
                value(game, "asin(aim.direction.y)").parse().unwrap(),
            ]
        });
        let peaks = tilts.fold([0.0_f32; 2], |most, it| [most[0].max(it[0]), most[1].max(it[1])]);
        assert_sees(game, [0.0, 1.6, 0.0], Vec3::NEG_Z);
        peaks
    };
    let [shaken, kicked] = [peaks(&mut game), peaks(&mut game)];
    assert!(shaken[0] > 2.0 && shaken[1] == 0.0 && (kicked[1] - 5.0).abs() < 0.1, "{shaken:?} {kicked:?}");
}

#[test]
fn the_view_glides_to_another_camera_and_cuts_when_its_subject_is_put_elsewhere() {
    let other =
        "[entities.other]\nTransform = { position = [20, 0.9, 6] }\nCamera = { active = false, blend = 1 }";
    let graph = "on start { wait(0.5); switch_camera(find(\"other\")); wait(2); find(\"camera\").Camera.blend = 0; switch_camera(find(\"camera\")); wait(0.5); set_position(find_player(), vec3(50, 0.9, 0)) }";
    let mut game = watching("tank", "smoothing = 1", other, graph);
    let path: Vec<f32> = (0..185).map(|_| (game.tick(), game.viewpoint().position.x).1).collect();
    assert!(
        path[29] == 0.0
            && (path[59] - 10.0).abs() < 0.6
            && path[91] == 20.0
            && path[..150].windows(2).all(|it| (0.0..0.51).contains(&(it[1] - it[0])))
    );
    assert_eq!([path[152], path[182]], [0.0, 50.0]);
}

#[test]
fn what_hides_the_player_is_seen_through_then_looked_over_and_only_then_does_the_camera_come_in() {
    let behind = |size: [f32; 3]| {
        let mut game = watching("tank", "lift = 45", &block("thing", [0.0, size[1] / 2.0, 3.0], size), "");
        run(&mut game, 120);
        (game.viewpoint().position - Vec3::Y * 0.9, game.viewpoint().sees_through_to.is_some())
    };
    let [pillar, wall, cliff] = [[1.0, 5.0, 1.0], [30.0, 2.0, 0.4], [30.0, 20.0, 0.4]].map(behind);
    assert!(pillar.1 && pillar.0.distance(Vec3::Z * 6.0) < 0.01, "{pillar:?}");
    assert!((wall.0.length() - 6.0).abs() < 0.01 && wall.0.y > 2.5, "{wall:?}");
    assert!(cliff.0.distance(Vec3::Z * 2.55) < 0.02, "{cliff:?}");
}

#[test]
fn looking_up_never_takes_it_under_the_ground() {
    let mut game = watching("tank", "lift = 45", "", "");
    run(&mut game, 2);
    turn(&mut game, 0.0, 40.0);
    assert!((game.viewpoint().position.y - 0.25).abs() < 0.01);
}

#[test]
fn the_pointer_is_free_while_the_game_is_paused_or_over() {
    let mut game = watching(
        "tank",
        "captures_pointer = true",
        "",
        "on pressed jump even_while_paused { if is_paused() { resume(); wait(0.1); win() } else { pause() } }",
    );
    let captures = [(Key::X, 2), (Key::Space, 3), (Key::X, 2), (Key::Space, 3), (Key::X, 20)]
        .map(|(key, ticks)| (hold(&mut game, &[key], ticks), game.viewpoint().captures_pointer).1);
    assert_eq!(captures, [true, false, false, true, false]);
}
