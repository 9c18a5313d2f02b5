//! Joints as levels and graphs make them.

use std::num::NonZeroUsize;

use wirework_sim::{Key, Session};

use crate::fixture::*;
use crate::saves::{load_saved, tap, with_keys};

/// A crate of 100 kg called `it`, 5 m up, with a joint.
fn joined(joint: &str, more: &str, graph: &str) -> Session {
    let level = format!(
        "graphs = 'graphs/main.wire'\n[entities.it]\nTransform = {{ position = [0, 5, 0] }}\nShape = {{}}\nBody = {{ mass = 100 }}\nJoint = {{ {joint} }}\n{more}"
    );
    let graph = format!("def it = find(\"it\")\n{graph}");
    let broke = "on joint_broke(joint, other, force) { log(\"{self} {joint} {other} {force > 1500}\") }";
    session(&with_keys(&[
        ("levels/main.toml", &level),
        ("graphs/main.wire", &graph),
        ("graphs/broke.wire", broke),
    ]))
}

const POSITION: &str = "joint_position(find(\"it\"))";
const HEIGHT: &str = "position_of(find(\"it\")).y";

#[test]
fn each_kind_holds_a_crate_where_its_fields_say() {
    let rope = "other_anchor = [0, 2, 0]";
    for (joint, position, height) in [
        ("kind = 'fixed'".to_owned(), 0.0, 5.0),
        ("anchor = [-2, 0, 0], axis = [0, 0, 1], limited = true, min = -30".into(), -30.0, 4.0),
        ("kind = 'ball', anchor = [-2, 0, 0], axis = [1, 0, 0], swing = 30".into(), 0.0, 4.0),
        ("kind = 'slider', limited = true, min = -1.5".into(), -1.5, 3.5),
        ("kind = 'slider', friction = 1000".into(), 0.0, 5.0),
        ("kind = 'slider', motor = 'target', target = 2".into(), 2.0, 7.0),
        (format!("kind = 'rope', {rope}"), 2.0, 5.0),
        (format!("kind = 'rope', {rope}, length = 3"), 3.0, 4.0),
        // It sags by g / (2 pi f)².
        (format!("kind = 'spring', {rope}, damping = 1"), 2.248, 4.752),
    ] {
        let mut game = joined(&joint, "", "");
        assert!(run(&mut game, 200).is_empty(), "{joint}");
        assert_near(&mut game, POSITION, position, 0.02);
        assert_near(&mut game, HEIGHT, height, 0.01);
        assert_near(&mut game, "joint_force(find(\"it\"))", 981.0, 5.0);
    }
}

#[test]
fn nodes_run_and_stop_a_motor_and_a_loaded_hinge_remembers_its_turns() {
    let graph = "on start { run_motor(it, 400); wait(2); run_motor_to(it, 730, speed: 200); wait(3); run_motor(it, -50); wait(1); stop_motor(it) }";
    let mut game = joined("", "", graph);
    assert!(run(&mut game, 90).is_empty());
    assert_near(&mut game, "joint_speed(find(\"it\"))", 400.0, 0.5);
    tap(&mut game, Key::S);
    load_saved(&mut game);
    assert_near(&mut game, POSITION, 92.0 / 60.0 * 400.0, 2.0);
    run(&mut game, 190);
    assert_near(&mut game, POSITION, 730.0, 0.1);
    assert!(run(&mut game, 120).is_empty());
    assert_near(&mut game, "spin_of(find(\"it\")).y", -50.0, 0.5);
    assert_eq!(value(&mut game, "find(\"it\").Joint.motor"), "off");
}

#[test]
fn a_joint_breaks_over_its_force_tells_both_bodies_and_can_be_mended() {
    let hook = "graphs = 'graphs/broke.wire'\n[entities.hook]\nTransform = { position = [0, 7, 0] }\nShape = {}\nBody = { motion = 'static' }\ngraphs = 'graphs/broke.wire'";
    let graph = "on start { wait(1); it.Body.mass = 150; wait(1); it.Body.mass = 160; wait(0.5); it.Body.mass = 1; it.Joint.broken = false }";
    let mut game = joined("kind = 'rope', to = 'hook', breaking_force = 1500", hook, graph);
    assert!(run(&mut game, 119).is_empty());
    assert_eq!(run(&mut game, 10), ["it it hook true", "hook it it true"]);
    assert_eq!(value(&mut game, "find(\"it\").Joint.broken"), "true");
    assert!(run(&mut game, 120).is_empty());
    assert_near(&mut game, HEIGHT, 5.0, 0.01);
}

#[test]
fn a_joint_that_a_graph_adds_holds_through_hiding_and_loading_until_it_is_destroyed() {
    let other = "[entities.load]\nTransform = { position = [3, 5, 0] }\nShape = {}\nBody = { mass = 10 }";
    let graph = "on start {
        let load = find(\"load\")
        let weld = add_joint(load, to: it)
        wait(0.5); hide(load); wait(0.5); show(load)
        wait(1); log(round(joint_torque(it)))
        destroy(weld); wait(1); break_joint(it)
    }";
    let mut game = joined("kind = 'fixed'", other, graph);
    assert!(run(&mut game, 80).is_empty());
    tap(&mut game, Key::S);
    load_saved(&mut game);
    assert_eq!(run(&mut game, 39), ["294"]);
    assert_near(&mut game, "position_of(find(\"load\")).y", 5.0, 0.02);
    run(&mut game, 58);
    assert_near(&mut game, "position_of(find(\"load\")).y", 0.2, 0.3);
    assert_near(&mut game, HEIGHT, 5.0, 0.001);
    run(&mut game, 60);
    assert_near(&mut game, HEIGHT, 0.2, 0.3);
}

#[test]
fn a_saved_door_keeps_its_limits_from_where_it_was_hung() {
    let mut game = joined("anchor = [-1, 0, 0], limited = true, motor = 'speed', speed = 45", "", "");
    run(&mut game, 60);
    tap(&mut game, Key::S);
    load_saved(&mut game);
    run(&mut game, 200);
    assert_near(&mut game, POSITION, 90.0, 0.1);
    assert_near(&mut game, "position_of(find(\"it\")).z", -1.0, 0.003);
}

#[test]
fn what_cannot_be_done_to_a_joint_is_a_fault_that_says_why() {
    for (call, cause) in [
        ("run_motor(it, 1)", "set its `length` instead"),
        ("add_joint(it, to: it)", "cannot be joined to itself"),
        ("add_joint(find(\"bare\"))", "Body"),
        ("break_joint(find(\"bare\"))", "Joint"),
    ] {
        let said =
            run(&mut joined("kind = 'spring'", "[entities.bare]", &format!("on start {{ {call} }}")), 1);
        assert!(said.len() == 1 && said[0].contains(cause), "{said:?}");
    }
}

#[test]
fn the_physics_is_drawn_with_its_contacts_joints_and_sleep() {
    let mut game = joined("limited = true", &FLOOR.replace("-0.5", "4"), "");
    let colors = |game: &Session| {
        let lines = game.simulation().physics_lines(wirework_ecs::Vec3::Y * 5.0);
        let mut counts = std::collections::BTreeMap::new();
        lines.iter().for_each(|line| *counts.entry(format!("{:?}", line.color)).or_insert(0) += 1);
        counts
    };
    run(&mut game, 2);
    let awake = colors(&game);
    run(&mut game, 120);
    let asleep = colors(&game);
    // The floor, the crate, the contacts, the joint and its limits; and then the crate in another colour.
    assert_eq!((awake.len(), asleep.len()), (5, 5));
    assert_eq!(
        asleep
            .iter()
            .filter(|(color, _)| !awake.contains_key(*color))
            .map(|(_, &count)| count)
            .collect::<Vec<_>>(),
        [12]
    );
}

#[test]
fn a_large_game_has_the_same_hash_on_any_number_of_threads() {
    let graph = "on start { for i in 0..900 {
        let crate = spawn(\"prefabs/crate.toml\", at: vec3(i % 10, 0.5 + floor(i / 100), floor(i / 10) % 10) * 1.005)
        if i % 100 == 7 { add_joint(crate, kind: \"slider\") }
    } }";
    let level = format!("graphs = 'graphs/main.wire'{FLOOR}");
    let [alone, shared] = [1, 3].map(|count| {
        let mut game = session(&[
            ("levels/main.toml", &level),
            ("graphs/main.wire", graph),
            ("prefabs/crate.toml", "[entities.crate]\nShape = {}\nBody = {}"),
        ]);
        let threads = game.simulation().game().threads().clone();
        threads.set_count(NonZeroUsize::new(count).unwrap());
        assert!(run(&mut game, 20).is_empty());
        assert_eq!(threads.have_started(), count > 1);
        game.simulation().hash()
    });
    assert_eq!(alone, shared);
}

#[test]
fn a_winch_lifts_at_its_speed_to_its_end_and_stalls_over_its_strength() {
    let rope = "kind = 'rope', other_anchor = [0, 10, 0]";
    for speed in [1.0, 2.5] {
        let graph = format!(
            "on start {{ set_game_speed({speed}); run_motor(it, -5); wait(4); run_motor_to(it, 3, speed: 2) }}"
        );
        let mut game = joined(rope, "", &graph);
        assert!(run(&mut game, (60.0 / speed) as u32).is_empty());
        assert_near(&mut game, "velocity_of(find(\"it\")).y", 5.0, 0.05);
        assert_near(&mut game, &format!("{HEIGHT} + find(\"it\").Joint.length"), 15.0, 0.005);
        run(&mut game, (170.0 / speed) as u32);
        assert_near(&mut game, HEIGHT, 15.0, 0.02);
        run(&mut game, 300);
        assert_near(&mut game, HEIGHT, 12.0, 0.02);
    }
    let mut game = joined(rope, "", "on start { wait(0.5); run_motor(it, -1, strength: 500) }");
    run(&mut game, 200);
    assert_near(&mut game, HEIGHT, 5.0, 0.3);
}

#[test]
fn a_rope_s_length_starts_as_it_hangs_and_can_be_counted_down_past_nothing() {
    let mut game = joined("kind = 'rope', other_anchor = [0, 2, 0]", "", "on tick { it.Joint.length -= dt }");
    assert!(run(&mut game, 60).is_empty());
    assert_near(&mut game, HEIGHT, 6.0, 0.03);
    assert!(run(&mut game, 120).is_empty());
    assert_near(&mut game, HEIGHT, 7.0, 0.02);
}

#[test]
fn a_spawned_lamp_hangs_from_above_where_it_is_put() {
    let lamp = "[entities.lamp]\nShape = {}\nBody = {}\nJoint = { kind = 'rope', other_anchor = [0, 2, 0] }";
    let graph = "on start { spawn(\"prefabs/lamp.toml\", at: vec3(40, 4, 0)) }";
    let mut game = session(&[("prefabs/lamp.toml", lamp), ("graphs/main.wire", graph)]);
    assert!(run(&mut game, 60).is_empty());
    assert_near(&mut game, "distance(position_of(find(\"lamp\")), vec3(40, 4, 0))", 0.0, 0.002);
}
