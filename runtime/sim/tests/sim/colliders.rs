//! What bodies collide as, what they pass through, and what graphs can ask of them.

use wirework_sim::Key;

use crate::fixture::*;
use crate::saves::{load_saved, tap, with_keys};

const LAYERS: &str = "format = 1\nname = 'Test'\nstart = 'main'\ngraphs = 'graphs/keys.wire'\n[layers]\nghosts = ['walls']\nwalls = []";

fn body(name: &str, [x, y, z]: [f32; 3], rest: &str) -> String {
    format!("\n[entities.{name}]\nTransform = {{ position = [{x}, {y}, {z}] }}\n{rest}\n")
}

fn cube(name: &str, at: [f32; 3], fields: &str) -> String {
    body(name, at, &format!("Shape = {{}}\nBody = {{ {fields} }}"))
}

fn height(name: &str) -> String {
    format!("position_of(find(\"{name}\")).y")
}

fn layered(entities: &str, graph: &str) -> wirework_sim::Session {
    let level = format!("graphs = 'graphs/main.wire'\n{FLOOR}{entities}");
    session(&with_keys(&[("game.toml", LAYERS), ("levels/main.toml", &level), ("graphs/main.wire", graph)]))
}

#[test]
fn a_collider_stands_in_for_the_shape_with_its_offset_and_the_entity_s_scale() {
    let entities = [
        body("a", [0.0, 3.0, 0.0], "Shape = { box = 3 }\nCollider = { sphere = 1 }\nBody = {}"),
        body("b", [5.0, 3.0, 0.0], "Collider = { box = 1, offset = [0, -2, 0] }\nBody = {}"),
        body("c", [10.0, 3.0, 0.0], "Shape = { box = 1 }\nCollider = { shape = 0.5 }\nBody = { mass = 7 }"),
    ];
    let mut game = level(
        &(FLOOR.to_owned() + &entities.concat()),
        "on start { wait(2); find(\"b\").Transform.scale = vec3(1, 0.5, 1) }",
    );
    assert!(run(&mut game, 119).is_empty());
    [("a", 0.5), ("b", 2.5), ("c", 0.25)]
        .into_iter()
        .for_each(|(name, y)| assert_near(&mut game, &height(name), y, 0.003));
    assert_near(&mut game, "mass_of(find(\"a\"))", 523.6, 0.1);
    assert_near(&mut game, "mass_of(find(\"c\"))", 7.0, 0.001);
    assert_near(&mut game, "centre_of_mass(find(\"b\")).y", 0.5, 0.003);
    run(&mut game, 120);
    assert_near(&mut game, &height("b"), 1.25, 0.003);
}

#[test]
fn children_with_colliders_are_parts_that_weigh_hear_hits_and_can_be_taken_away() {
    let entities = [
        body("hammer", [0.0, 3.0, 0.0], "Shape = {}\nBody = { upright = true }\ngraphs = 'graphs/hit.wire'"),
        body(
            "head",
            [0.0, -1.0, 0.0],
            "parent = 'hammer'\nShape = {}\nCollider = { weight = 3 }\ngraphs = 'graphs/hit.wire'",
        ),
        body("paint", [0.0, -2.0, 0.0], "parent = 'hammer'\nShape = {}"),
    ];
    let mut game = session(&[
        ("levels/main.toml", &format!("graphs = 'graphs/main.wire'{FLOOR}{}", entities.concat())),
        (
            "graphs/hit.wire",
            "on hit(other, side, part, other_part) { log(\"{self} {other} {side} {part} {other_part}\") }",
        ),
        ("graphs/main.wire", "on start { wait(2); destroy(find(\"head\")) }"),
    ]);
    let mut heard = run(&mut game, 100);
    heard.sort();
    assert_eq!(heard, ["hammer floor bottom head floor", "head floor bottom head floor"]);
    assert_near(&mut game, "mass_of(find(\"hammer\"))", 4000.0, 0.1);
    assert_near(&mut game, "centre_of_mass(find(\"hammer\")).y", 0.75, 0.003);
    let across = "raycast(from: vec3(5, 0.5, 0), direction: vec3(-1, 0, 0))";
    assert_eq!(value(&mut game, &format!("[{across}.entity, {across}.part]")), "[hammer, head]");
    assert_eq!(run(&mut game, 120), ["hammer floor bottom hammer floor"]);
    assert_near(&mut game, &height("hammer"), 0.5, 0.003);
}

#[test]
fn a_mesh_a_hull_and_a_height_field_collide_as_their_numbers_say() {
    let fixed = |name, x, shape: &str| {
        body(name, [x, 0.0, 0.0], &format!("Shape = {{ {shape} }}\nBody = {{ motion = 'static' }}"))
    };
    let entities = [
        fixed(
            "sheet",
            0.0,
            "mesh = 2, points = [[-1, 1, -1], [-1, 1, 1], [1, 1, 1], [1, 1, -1]], faces = [[0, 1, 2, 3]]",
        ),
        fixed("spike", 10.0, "hull = 1, points = [[-1, 0, -1], [1, 0, -1], [0, 0, 1], [0, 3, 0], [0, 1, 0]]"),
        fixed("slope", 20.0, "height_field = [4, 2, 4], heights = [[0, 1], [0, 1]]"),
        body("bowl", [30.0, 1.0, 0.0], "Shape = { mesh = [3, 2, 3] }\nBody = {}"),
        body("lid", [40.0, 1.0, 0.0], "Shape = { mesh = [3, 2, 3] }\nCollider = { hull = 1 }\nBody = {}"),
        body("inside", [30.0, 3.0, 0.0], "Shape = { sphere = 0.4 }\nBody = {}"),
        body("outside", [40.0, 3.0, 0.0], "Shape = { sphere = 0.4 }\nBody = {}"),
    ];
    let mut game = level(&(FLOOR.to_owned() + &entities.concat()), "");
    assert!(run(&mut game, 120).is_empty());
    for (x, y) in [(1.5, 2.0), (2.5, 0.0), (10.0, 3.0), (19.0, 0.5), (21.0, 1.5)] {
        assert_near(
            &mut game,
            &format!("raycast(from: vec3({x}, 9, 0), direction: vec3(0, -1, 0)).point.y"),
            y,
            0.001,
        );
    }
    assert_near(&mut game, &height("inside"), 0.5, 0.2);
    assert_near(&mut game, &height("outside"), 2.2, 0.01);
}

#[test]
fn bad_shapes_joints_and_layers_are_reported_with_their_line() {
    for (entity, cause) in [
        (
            "Shape = { mesh = 1, points = [[0, 0, 0]], faces = [[0, 1, 2]] }",
            "names a point that it does not have",
        ),
        ("Shape = { hull = 1, points = [[0, 0, 0], [1, 0, 0], [0, 1, 0]] }", "cannot be made"),
        ("Shape = { height_field = 1, heights = [[0, 1], [0]] }", "equally long"),
        ("Shape = { height_field = 1 }\nBody = {}", "will not be solid"),
        ("Shape = {}\nBody = { layer = 'ghots' }", "ghosts"),
        ("Shape = {}\nBody = {}\nJoint = { to = 'it' }", "to itself"),
        ("Shape = {}\nBody = {}\nJoint = { limited = true, min = 100 }", "above its `max`"),
        ("Joint = {}", "holds nothing"),
        ("Shape = {}\nBody = { motion = 'static' }\nJoint = {}", "no dynamic body"),
        ("Shape = {}\nBody = {}\nJoint = { max = 10 }", "no effect"),
        ("Shape = {}\nBody = {}\nJoint = { kind = 'fixed', motor = 'speed' }", "cannot have that `motor`"),
    ] {
        let problems = load(&with_keys(&[
            ("game.toml", LAYERS),
            ("levels/main.toml", &format!("graphs = 'graphs/main.wire'\n[entities.it]\n{entity}")),
        ]))
        .problems;
        let text = problems.iter().map(ToString::to_string).collect::<String>();
        assert!(problems.len() == 1 && text.contains(cause) && text.contains("levels/main.toml:"), "{text}");
    }
    let many: String = (0..32).map(|nth| format!("layer_{nth} = []\n")).collect();
    for (layers, cause) in
        [("a = ['b']", "there is no layer `b`"), ("a = []\nA = []", "already a layer"), (&many, "32 layers")]
    {
        let problems = load(&[("game.toml", &format!("{SETTINGS}[layers]\n{layers}"))]).problems;
        assert!(problems.len() == 1 && problems[0].to_string().contains(cause), "{problems:?}");
    }
}

#[test]
fn a_body_passes_through_by_layer_entity_or_group_until_a_graph_says_otherwise() {
    let shelf = body(
        "shelf",
        [0.0, 2.0, 0.0],
        "Shape = { box = [40, 1, 4] }\nBody = { motion = 'static', layer = 'walls' }\ngroups = 'shelves'",
    );
    let fields =
        ["layer = 'ghosts'", "passes_through = ['shelf']", "passes_groups = ['shelves']", "", "", ""];
    let cubes: String = fields
        .iter()
        .zip(0..)
        .map(|(fields, nth)| cube(&format!("c{nth}"), [2.0 * nth as f32, 3.0, 0.0], fields))
        .collect();
    let graph = "on start {
        wait(2); pass_through(find(\"c3\"), find(\"shelf\")); pass_through_group(find(\"c4\"), \"shelves\")
        wait(2); set_layers_collide(\"default\", \"walls\", collide: false)
    }";
    let mut game = layered(&(shelf + &cubes), graph);
    for fallen in [3, 5, 6] {
        assert!(run(&mut game, 119).is_empty());
        (0..6).for_each(|nth| {
            assert_near(&mut game, &height(&format!("c{nth}")), if nth < fallen { 0.5 } else { 3.0 }, 0.01)
        });
    }
    tap(&mut game, Key::S);
    load_saved(&mut game);
    assert_eq!(
        value(&mut game, "[layers_collide(\"walls\", \"default\"), layers_collide(\"walls\", \"walls\")]"),
        "[false, true]"
    );
}

#[test]
fn queries_find_what_their_filters_let_them() {
    let entities = [
        cube("zone", [2.0, 5.0, 0.0], "motion = 'static', trigger = true"),
        cube("wall", [4.0, 5.0, 0.0], "motion = 'static', layer = 'walls'"),
        cube("foe", [6.0, 5.0, 0.0], "motion = 'static'") + "groups = 'foes'",
        body("probe", [0.0, 5.0, 0.0], "Collider = { sphere = 1 }"),
    ];
    let mut game = layered(&entities.concat(), "");
    let line = "from: vec3(0, 5, 0), direction: vec3(1, 0, 0)";
    for (query, wanted) in [
        (format!("raycast({line}).entity"), "wall"),
        (format!("raycast({line}, triggers: true).entity"), "zone"),
        (format!("raycast({line}, group: \"foes\").entity"), "foe"),
        (format!("raycast({line}, as_layer: \"ghosts\").entity"), "foe"),
        (format!("raycast({line}, layer: \"ghosts\").hit"), "false"),
        (format!("raycast_all({line}, triggers: true)"), "[zone, wall, foe]"),
        (format!("snap(sphere_cast({line}, radius: 1).distance, 0.5)"), "2.5"),
        (format!("snap(box_cast({line}, size: vec3(3, 1, 1), ignore: find(\"wall\")).distance, 0.25)"), "4"),
        ("snap(shape_cast(find(\"probe\"), direction: vec3(0, -1, 0)).distance, 0.25)".into(), "4.5"),
        ("overlap_sphere(vec3(5, 5, 0), radius: 0.6)".into(), "[wall, foe]"),
        ("overlap_sphere(vec3(5, 5, 0), radius: 0.4)".into(), "[]"),
        ("overlap_box(vec3(3, 5, 0), size: vec3(11, 0.5, 0.5), rotation: rotation(roll: 90), triggers: true)".into(), "[floor]"),
        ("nearest_point(vec3(9, 6, 0)).point".into(), "(6.5, 5.5, 0)"),
        ("nearest_point(vec3(9, 6, 0), distance: 2).hit".into(), "false"),
    ] {
        assert_eq!(value(&mut game, &query), wanted, "{query}");
    }
}

#[test]
fn a_plain_collider_slides_along_a_wall_and_knows_the_ground() {
    let entities =
        body("wall", [2.5, 1.0, 0.0], "Shape = { box = [1, 2, 40] }\nBody = { motion = 'static' }")
            + &body("walker", [0.0, 2.0, 0.0], "Collider = { capsule = [1, 2, 1] }");
    let graph = "on tick { let went = move_and_slide(find(\"walker\"), vec3(3, -5, 2) * dt); if went.on_ground { game.score += 1 } }";
    let mut game = level(&format!("{FLOOR}{entities}"), graph);
    assert!(run(&mut game, 120).is_empty());
    for (axis, wanted) in [("x", 1.5), ("y", 1.0), ("z", 4.0)] {
        assert_near(&mut game, &format!("position_of(find(\"walker\")).{axis}"), wanted, 0.03);
    }
    assert_near(&mut game, "game.score", 108.5, 1.0);
}

#[test]
fn stay_events_come_once_a_tick_from_enter_to_exit_even_while_asleep() {
    let entities = cube("crate", [0.0, 0.5, 0.0], "")
        + "graphs = 'graphs/stay.wire'"
        + &cube("zone", [0.0, 1.0, 0.0], "motion = 'static', trigger = true");
    let mut game = session(&[
        ("levels/main.toml", &format!("graphs = 'graphs/main.wire'{FLOOR}{entities}")),
        ("graphs/stay.wire", "on hit_stay(other) { log(other) }\non trigger_stay(other) { log(other) }"),
        ("graphs/main.wire", "on start { wait(3); destroy(find(\"zone\")) }"),
    ]);
    assert_eq!(run(&mut game, 170), ["floor", "zone"].repeat(170));
    assert_eq!(value(&mut game, "is_asleep(find(\"crate\"))"), "true");
    run(&mut game, 20);
    assert_eq!(run(&mut game, 2), ["floor"; 2]);
}

#[test]
fn forces_last_one_tick_at_any_game_speed_and_locks_hold() {
    for speed in [1.0, 0.5, 2.5] {
        let graph = format!(
            "on start {{ set_game_speed({speed}) }}
            on tick {{ if time < 1 {{ apply_force(find(\"a\"), vec3(2000, 0, 2000)); apply_torque(find(\"a\"), vec3(100, 100, 0)) }} }}"
        );
        let mut game = level(
            &format!(
                "gravity = [0, 0, 0]{}",
                cube("a", [0.0; 3], "locked_movement = 'z', locked_turning = 'xz'")
            ),
            &graph,
        );
        assert!(run(&mut game, 200).is_empty());
        assert_near(&mut game, "velocity_of(find(\"a\")).x", 2.0, 0.09);
        assert_near(&mut game, "spin_of(find(\"a\")).y", 0.6_f32.to_degrees(), 1.5);
        assert_eq!(value(&mut game, "[velocity_of(find(\"a\")).z, spin_of(find(\"a\")).x]"), "[0, 0]");
    }
}

#[test]
fn a_blast_fades_with_distance_and_spares_what_is_behind_a_wall() {
    let entities = [
        cube("near", [2.5, 0.0, 0.0], ""),
        cube("far", [0.0, 9.0, 0.0], ""),
        cube("wall", [-1.5, 0.0, 0.0], "motion = 'static'"),
        cube("behind", [-3.0, 0.0, 0.0], ""),
    ];
    let graph = "on start { let thrown = explode(vec3(0, 0, 0), radius: 8, speed: 12); log(thrown) }";
    let mut game = level(&format!("gravity = [0, 0, 0]{}", entities.concat()), graph);
    assert_eq!(run(&mut game, 1), ["[near]"]);
    assert_near(&mut game, "velocity_of(find(\"near\")).x", 9.0, 0.1);
}

#[test]
fn a_number_that_is_not_finite_is_refused_at_the_node() {
    for call in [
        "apply_force(a, vec3(huge, 0, 0))",
        "apply_torque(a, vec3(huge, 0, 0))",
        "apply_spin_impulse(a, vec3(huge, 0, 0))",
        "explode(vec3(0, 0, 0), speed: huge)",
        "a.Body.mass = huge",
        "add_joint(a, at: vec3(huge, 0, 0))",
    ] {
        let graph = format!(
            "var big = 1e38\non start {{ let a = find(\"a\"); def huge = big * big; {call}; log(\"went on\") }}"
        );
        let mut game = level(&format!("gravity = [0, 0, 0]{}", cube("a", [1.0, 0.0, 0.0], "")), &graph);
        let said = run(&mut game, 3);
        assert!(said.len() == 1 && said[0].contains("main.wire"), "{call}: {said:?}");
        assert_eq!(value(&mut game, "position_of(find(\"a\"))"), "(1, 0, 0)");
    }
}

#[test]
fn a_body_that_loses_its_groups_is_solid_again_to_what_passed_through_them() {
    let entities = cube("stone", [0.0, 0.5, 0.0], "")
        + "groups = 'soft'"
        + &cube("top", [0.0, 9.0, 0.0], "passes_groups = ['soft']");
    let mut game = level(
        &format!("{FLOOR}{entities}"),
        "on start { wait(1); remove_component(find(\"stone\"), \"Groups\") }",
    );
    assert!(run(&mut game, 180).is_empty());
    assert_near(&mut game, &height("top"), 1.5, 0.01);
}

#[test]
fn a_plain_collider_goes_over_a_kerb_and_up_a_ramp_and_stands_still_on_it() {
    let entities =
        body("kerb", [0.0, 0.0, -1.5], "Shape = { box = [4, 0.1, 1] }\nBody = { motion = 'static' }")
            + &body("ramp", [0.0, 1.0, -7.0], "Shape = { ramp = [4, 2, 8] }\nBody = { motion = 'static' }")
            + &body("walker", [0.0, 0.91, 0.0], "Collider = { capsule = [0.6, 1.8, 0.6] }");
    let graph = "on tick { move_and_slide(find(\"walker\"), vec3(0, -5, if time < 3 then -2 else 0) * dt) }";
    let mut game = level(&format!("{FLOOR}{entities}"), graph);
    for ticks in [185, 120] {
        assert!(run(&mut game, ticks).is_empty());
        assert_near(&mut game, "position_of(find(\"walker\")).z", -5.8, 0.15);
    }
}
