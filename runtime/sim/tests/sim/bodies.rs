use crate::fixture::{FLOOR, assert_near, level, run, session, value};

const CRATE: &str = "
[entities.crate]
Transform = { position = [0, 0.5, 0] }
Shape = { box = 1 }
Body = {}
";

#[test]
fn a_crate_that_sleeps_and_wakes_inside_a_trigger_enters_once_and_exits_only_when_it_leaves() {
    let zone = "[entities.zone]\nTransform = { position = [0, 1, 0] }\nShape = { box = 4, visible = false }\n\
        Body = { motion = \"static\", trigger = true }\ngraphs = \"graphs/zone.wire\"\n";
    let script = "on start {
        let crate = find(\"crate\")
        wait(2); log(\"asleep {is_asleep(crate)}\")
        set_velocity(crate, vec3(0, 2, 0))
        wait(0); log(\"asleep {is_asleep(crate)}\")
        wait(2); log(\"asleep {is_asleep(crate)}\")
        set_velocity(crate, vec3(12, 0, 0))
    }";
    let mut game = session(&[
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"{FLOOR}{CRATE}{zone}")),
        ("graphs/main.wire", script),
        (
            "graphs/zone.wire",
            "on trigger_enter(other) { log(\"enter {other}\") }\non trigger_exit(other) { log(\"exit {other}\") }",
        ),
    ]);
    assert_eq!(run(&mut game, 242), ["enter crate", "asleep true", "asleep false", "asleep true"]);
    assert_eq!(run(&mut game, 120), ["exit crate"]);
}

#[test]
fn both_bodies_hear_of_a_hit_with_its_speed_and_their_own_normal() {
    let graph = "on hit(other, normal, speed, point) { log(\"{self} {other} {round(normal.y)} {round(speed)} {round(point.y)}\") }\n\
        on separate(other) { log(\"{self} left {exists(other)}\") }";
    let entities = format!(
        "{FLOOR}graphs = \"graphs/main.wire\"{}graphs = \"graphs/main.wire\"",
        CRATE.replace("0.5", "5.6")
    );
    let mut game = session(&[
        ("levels/main.toml", &format!("graphs = \"graphs/end.wire\"{entities}")),
        ("graphs/main.wire", graph),
        ("graphs/end.wire", "on start { wait(2); destroy(find(\"crate\")) }"),
    ]);
    // It falls 5.1 m, so it lands at 10 m/s.
    assert_eq!(run(&mut game, 130), ["floor crate -1 10 0", "crate floor 1 10 0", "floor left false"]);
}

#[test]
fn an_impulse_changes_velocity_by_its_size_over_the_mass_and_spins_when_off_centre() {
    let graph = "on start { apply_impulse(find(\"crate\"), vec3(2000, 0, 0), at: vec3(0, 1, 0)); apply_impulse(find(\"floor\"), vec3(1, 0, 0)) }";
    let mut game = level(&format!("gravity = [0, 0, 0]{}{CRATE}", FLOOR.replace("-0.5", "-50")), graph);
    assert!(run(&mut game, 1).is_empty());
    assert_eq!(
        value(
            &mut game,
            "[mass_of(find(\"crate\")), mass_of(find(\"floor\")), velocity_of(find(\"crate\")).x]"
        ),
        "[1000, 0, 2]"
    );
    // 1000 kg m²/s over a cube's 1000 / 6 kg m².
    assert_near(&mut game, "spin_of(find(\"crate\")).z", -6_f32.to_degrees(), 0.5);
}

#[test]
fn a_ray_sees_what_was_spawned_moved_and_resized_earlier_in_the_same_run() {
    let graph = "
    def down = raycast(from: vec3(0, 10, 0), direction: vec3(0, -5, 0))
    on start {
        log(\"{down.entity} {down.distance} {down.normal}\")
        let crate = spawn(\"prefabs/crate.toml\", at: vec3(0, 3, 0))
        log(\"{down.entity} {down.point}\")
        crate.Transform.scale = vec3(2, 2, 2)
        log(down.point)
        log(raycast(from: vec3(0, 10, 0), direction: vec3(0, -1, 0), ignore: crate).entity)
        crate.Transform.position.x = 9
        log(down.entity)
        def up = raycast(from: vec3(0, 10, 0), direction: vec3(0, 1, 0), distance: 5)
        log(\"{up.hit} {up.entity} {up.point}\")
    }";
    let level = format!("graphs = \"graphs/main.wire\"{FLOOR}");
    let mut game =
        session(&[("levels/main.toml", &level), ("graphs/main.wire", graph), ("prefabs/crate.toml", CRATE)]);
    assert_eq!(
        run(&mut game, 1),
        ["floor 10 (0, 1, 0)", "crate (0, 3.5, 0)", "(0, 4, 0)", "floor", "floor", "false none (0, 15, 0)"]
    );
}

#[test]
fn setting_a_sleeping_body_s_transform_teleports_and_wakes_it() {
    let mut game = level(
        &format!("{FLOOR}{CRATE}"),
        "on start { wait(2); log(is_asleep(find(\"crate\"))); find(\"crate\").Transform.position = vec3(7, 20, 0) }",
    );
    assert_eq!(run(&mut game, 180), ["true"]);
    assert_near(&mut game, "position_of(find(\"crate\")).y", 20.0 - 9.81 / 2.0, 0.1);
    assert_near(&mut game, "position_of(find(\"crate\")).x", 7.0, 0.0);
}

#[test]
fn a_kinematic_child_follows_its_parent_and_carries_what_stands_on_it() {
    let lift = format!("[entities.rig]\n{}parent = \"rig\"\n", FLOOR.replace("static", "kinematic"));
    let mut game = level(&format!("{lift}{CRATE}"), "on tick { find(\"rig\").Transform.position.x += dt }");
    assert!(run(&mut game, 180).is_empty());
    assert_near(&mut game, "velocity_of(find(\"crate\")).x", 1.0, 0.01);
    assert_near(&mut game, "position_of(find(\"crate\")).x", 3.0, 0.15);
}

#[test]
fn a_dynamic_child_falls_in_the_world_and_can_sleep() {
    let rig = "[entities.rig]\nTransform = { position = [3, 4, 5], rotation = [0, 40, 0], scale = 2 }\n";
    let mut game = level(&format!("{FLOOR}{rig}{CRATE}parent = \"rig\""), "");
    run(&mut game, 240);
    assert_near(&mut game, "distance(position_of(find(\"crate\")), vec3(3, 1, 5))", 0.0, 0.02);
    assert_eq!(value(&mut game, "is_asleep(find(\"crate\"))"), "true");
}

#[test]
fn changing_a_body_s_motion_lets_it_go() {
    let held = CRATE.replace("Body = {}", "Body = { motion = \"static\" }");
    let mut game = level(&held, "on start { wait(1); find(\"crate\").Body.motion = \"dynamic\" }");
    run(&mut game, 60);
    assert_eq!(value(&mut game, "position_of(find(\"crate\")).y"), "0.5");
    run(&mut game, 60);
    assert_near(&mut game, "velocity_of(find(\"crate\")).y", -9.81, 0.01);
}

#[test]
fn what_the_physics_refuses_is_reported_once_and_the_game_goes_on() {
    let graph = "on start { find(\"crate\").Body.density = -1 }\non start { set_velocity(find(\"floor\"), vec3(1, 0, 0)) }\n\
        on start { log(mass_of(self)) }\non tick { game.score += 1 }";
    let mut game = level(&format!("{FLOOR}{CRATE}"), graph);
    let wanted = [
        "the physics: this body was refused: density is -1, but must be from 0.001 to 10000000",
        "graphs/main.wire:2, node `on start 2/set_velocity`: `floor` is not dynamic; move it by setting its Transform",
        "graphs/main.wire:3, node `on start 3/mass_of`: the entity is none",
    ];
    assert_eq!(run(&mut game, 30), wanted);
    assert_eq!(value(&mut game, "game.score"), "30");
}

#[test]
fn every_shape_rests_and_is_hit_where_it_is_drawn() {
    for (kind, middle, top) in
        [("cylinder", 1.0, 2.0), ("cone", 1.0, 1.5), ("ramp", 1.0, 0.75), ("plane", 0.01, 0.02)]
    {
        let solid = CRATE.replace("0.5", "1.5").replace("box = 1", &format!("{kind} = 2"));
        let mut game = level(&format!("{FLOOR}{solid}"), "");
        assert_eq!(run(&mut game, 120), [""; 0]);
        assert_near(&mut game, "distance(find(\"crate\").Transform.position, vec3(0, 0, 0))", middle, 0.003);
        assert_near(
            &mut game,
            "raycast(from: vec3(0, 5, 0.25), direction: vec3(0, -1, 0)).point.y",
            top,
            0.005,
        );
        assert_eq!(value(&mut game, "is_asleep(find(\"crate\"))"), "true");
    }
}
