//! Shots, blows, blasts, and the weapon that makes them.

use wirework_ecs::Vec2;
use wirework_sim::{DeviceEvent, Key, Session};

use crate::fixture::{CONTROLS, FLOOR, after, assert_near, block, hold, run, session, strike, value};
use crate::navigation::walker;

const BALL: &str = "[entities.ball]\nShape.sphere = 0.2\nBody = { mass = 0.1, gravity_scale = 0 }";

/// The player at the origin with a weapon, two foes ahead and one to the right.
fn range(weapon: &str, camera: &str, entities: &str, graph: &str) -> Session {
    let foe = |(name, x, z)| {
        walker(name, [x, 0.0, z], 0.6)
            + "groups = ['foes']\ngraphs = [{ use = 'behaviours/health.wire', points = 100, safe_seconds = 0 }]\n"
    };
    let player = walker("player", [0.0; 3], 0.6)
        + &format!(
            "graphs = ['behaviours/third_person.wire', {{ use = 'behaviours/weapon.wire', {weapon} }}]\n"
        );
    let camera =
        format!("[entities.camera]\nCamera = {{ follow = 'player', captures_pointer = true, {camera} }}\n");
    let foes = [("near", 0.0, -6.0), ("far", 0.0, -9.0), ("right", 4.0, 0.0)].map(foe).concat();
    let told = "on struck(who, by, weapon, kind, amount, from, side) { if who != find(\"floor\") { log(\"{who} {amount} {by} {weapon} {kind} {round(from.z)} {side}\") } }";
    session(&[
        (
            "controls.wire",
            &format!(
                "{CONTROLS}\naction fire = key(\"F\")\naction aim = key(\"Q\")\naction reload = key(\"R\")"
            ),
        ),
        (
            "levels/main.toml",
            &format!("graphs = 'graphs/main.wire'\n{FLOOR}{player}{camera}{foes}{entities}"),
        ),
        ("graphs/main.wire", &format!("def me = find_player()\ndef ahead = vec3(0, 0, -1)\n{told}\n{graph}")),
        ("prefabs/ball.toml", BALL),
    ])
}

fn said(entities: &str, steps: &str) -> Vec<String> {
    run(&mut range("damage = 1", "kind = 'first_person'", entities, &format!("on start {{ {steps} }}")), 3)
}

fn armed(weapon: &str, camera: &str) -> Session {
    let mut game = range(&format!("called = 'gun', recoil = 0, {weapon}"), camera, "", "");
    assert!(run(&mut game, 15).is_empty());
    game
}

#[test]
fn a_shot_says_who_with_what_and_from_where_and_stops_at_what_is_in_the_way() {
    let wall = block("wall", [0.0, 1.5, -3.0], [4.0, 3.0, 0.1]);
    assert_eq!(
        said("", "shoot(me, ahead, damage: 3, weapon: \"rifle\")"),
        ["near 3 player rifle shot 0 back"]
    );
    assert_eq!(said("", "shoot(find(\"far\"), -ahead)"), ["near 1 far  shot -9 front"]);
    assert!(said("", "shoot(me, ahead, range: 5); shoot(me, ahead, only: find(\"far\"))").is_empty());
    assert!(said(&wall, "shoot(me, ahead, hurts: \"foes\")").is_empty());
    assert_eq!(
        said(&wall, "shoot(me, ahead, only: find(\"far\"), pierces: true)"),
        ["far 1 player  shot 0 back"]
    );
    assert!(said("", "shoot(me, ahead, pellets: 0)").concat().contains("from 1 to 1000 pellets"));
}

#[test]
fn pellets_fill_their_cone_and_add_up() {
    assert_eq!(
        said("", "shoot(me, vec3(0, -0.1, -1), pellets: 6, spread: 2, damage: 2)"),
        ["near 12 player  shot 0 back"]
    );
    let steps = "let shot = shoot(me, vec3(0, 1, 0), from: vec3(0, 9, 0), pellets: 300, spread: 20)
var widest = 0.0; var inner = 0
for end in shot.ends { def off = angle_between(end - vec3(0, 9, 0), vec3(0, 1, 0)); widest = max(widest, off); if off < 5 { inner += 1 } }
log(\"{round(widest)} {round(inner / 75)}\")";
    assert_eq!(said("", steps), ["10 1"]);
}

#[test]
fn a_swing_hits_in_its_arc_and_a_blast_fades_and_neither_goes_through_a_wall() {
    let wall = block("wall", [2.0, 1.5, 0.0], [0.1, 3.0, 4.0]);
    let who = |entities, steps| {
        said(entities, steps)
            .iter()
            .map(|it| it.split(" player").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(who("", "strike(me, reach: 10)"), ["near 1"]);
    assert_eq!(who("", "strike(me, reach: 10, everyone: true)"), ["near 1", "far 1"]);
    assert_eq!(who("", "strike(me, reach: 7, angle: 200, everyone: true)"), ["right 1", "near 1"]);
    assert!(
        who("", "strike(me, reach: 5)").is_empty()
            && who(&wall, "strike(me, reach: 5, angle: 360, hurts: \"foes\")").is_empty()
    );
    let blast = "blast(vec3(0, 0, -1), radius: 7, damage: 10, by: me, hurts: \"foes\")";
    assert_eq!(who("", blast), ["right 5", "near 4"]);
    assert_eq!(who(&wall, blast), ["near 4"]);
}

#[test]
fn a_weapon_keeps_its_rate_runs_dry_and_reloads() {
    let mut game = armed(
        "magazine = 3, spare = 4, seconds = 0.1, reload_seconds = 0.5, push = 0",
        "kind = 'first_person'",
    );
    let rounds = |game: &mut Session| {
        value(game, "[find_player().weapon.loaded, find_player().weapon.spare, find(\"near\").health.points]")
    };
    assert_eq!(hold(&mut game, &[Key::F], 9), ["near 1 player gun shot 0 back"; 2]);
    strike(&mut game, &[Key::R]);
    assert!(hold(&mut game, &[Key::F], 20).is_empty());
    run(&mut game, 15);
    assert_eq!(rounds(&mut game), "[3, 2, 98]");
    assert_eq!(hold(&mut game, &[Key::F], 200).len(), 5);
    assert_eq!(rounds(&mut game), "[0, 0, 93]");
    assert_eq!(hold(&mut armed("automatic = false", "kind = 'first_person'"), &[Key::F], 60).len(), 1);
}

#[test]
fn projectiles_fly_and_blast() {
    let flying = "kind = 'projectile', projectile = 'prefabs/ball.toml', automatic = false, spread = 0, speed = 20, hurts = 'foes'";
    let mut game = armed(flying, "kind = 'first_person'");
    assert!(hold(&mut game, &[Key::F], 12).is_empty());
    assert_eq!(run(&mut game, 12), ["near 1 player gun projectile 0 back"]);
    assert_eq!(value(&mut game, "exists(nearest(find_player(), graph: \"projectile\"))"), "false");
    let said = hold(
        &mut armed(&format!("{flying}, blast_radius = 4, damage = 8"), "kind = 'first_person'"),
        &[Key::F],
        30,
    );
    assert_eq!(said, ["near 8 player gun blast -6 top", "far 2 player gun blast -6 back"]);
}

#[test]
fn each_way_of_aiming_finds_its_own_target() {
    let first_hit = |aim_by: &str, camera: &str, turn: Vec2| {
        let mut game = armed(&format!("aim_by = '{aim_by}', hurts = 'foes', spread = 0"), camera);
        after(&mut game, [DeviceEvent::MouseMoved(turn)]);
        hold(&mut game, &[Key::F], 3).concat().split(' ').next().unwrap().to_owned()
    };
    let (orbit, right_and_down) = ("kind = 'orbit'", Vec2::new(90.0, -40.0));
    assert_eq!(
        ["camera", "level", "facing", "lock_on"].map(|by| first_hit(by, orbit, right_and_down)),
        ["", "right", "near", "right"]
    );
    // Over the shoulder, it is what the crosshair is on that is hit.
    assert_eq!(
        ["level", "camera"].map(|by| first_hit(by, "kind = 'shoulder', distance = 2", Vec2::X * -7.6)),
        ["", "near"]
    );

    let above = "[entities.above]\nTransform = { position = [0, 20, 0], rotation = [-90, 0, 0] }\nCamera.kind = 'top_down'\n";
    let mut game = range("aim_by = 'pointer', spread = 0", "active = false", above, "");
    run(&mut game, 15);
    after(&mut game, [DeviceEvent::PointerAt(Vec2::new(0.9, 0.5))]);
    assert!(hold(&mut game, &[Key::F], 3).concat().starts_with("right 1"));
}

#[test]
fn aiming_zooms_slows_and_goes_over_the_shoulder() {
    let mut game = armed("spread = 0", "kind = 'orbit', aim_zoom = 2, smoothing = 0");
    game.device_event(DeviceEvent::Key(Key::Q, true));
    run(&mut game, 30);
    let view = game.viewpoint();
    assert!(
        view.field_of_view == 25.0
            && (view.position.x - 0.8).abs() < 0.01
            && (view.position.z - 3.0).abs() < 0.01,
        "{view:?}"
    );
    after(&mut game, [DeviceEvent::MouseMoved(Vec2::X * 40.0)]);
    hold(&mut game, &[Key::S], 30);
    assert_near(&mut game, "view.yaw", -20.0, 0.1);
    assert_near(&mut game, "angles(rotation_of(find_player())).yaw", -20.0, 0.1);
    assert_near(&mut game, "length(velocity_of(find_player()))", 2.75, 0.05);
    game.device_event(DeviceEvent::Key(Key::Q, false));
    run(&mut game, 40);
    assert_eq!(game.viewpoint().field_of_view, 50.0);
}
