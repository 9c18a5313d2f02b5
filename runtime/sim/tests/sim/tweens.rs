use crate::twins::{Twins, causes};

const THINGS: &str = "
[entities.it]
Transform = { position = [1, 0, 0] }
[entities.planet]
Transform = { position = [5, 0, 0], rotation = [0, 90, 0], scale = 2 }
[entities.moon]
parent = \"planet\"
Transform = { position = [0, 0, -1] }
";

fn play(steps: &str) -> Twins {
    Twins::level(
        THINGS,
        &format!("def it = find(\"it\")\ndef moon = find(\"moon\")\non start {{\n{steps}\nlog(\"done\")\n}}"),
    )
}

fn after(steps: &str) -> Twins {
    let mut game = play(steps);
    game.pass(60);
    assert_eq!(game.run(1), ["done"], "{steps}");
    game
}

const YAW: &str = "angles(rotation_of(find(\"it\"))).yaw";

#[test]
fn moves_take_their_time_and_end_exactly() {
    let mut game = play("move_by(it, vec3(0, 3, 0), seconds: 2, easing: \"linear\")");
    game.pass(31);
    game.is_at("it", [1.0, 0.75, 0.0]);
    assert_eq!(game.run(90), ["done"]);
    assert_eq!(game.value("position_of(find(\"it\")) == vec3(1, 3, 0)"), "true");
    assert_eq!(
        after("move_to(it, position_of(it) + vec3(0.5, 7, 0), easing: \"elastic\")")
            .value("position_of(find(\"it\")) == vec3(1.5, 7, 0)"),
        "true"
    );
    after("move_to(it, vec3(0, 0, 0), pivot: vec3(0, -0.5, 0))").is_at("it", [0.0, 0.5, 0.0]);
}

#[test]
fn a_child_moves_in_the_world_s_metres_or_along_its_own_axes() {
    after("move_by(moon, vec3(0, 0, 4))").is_at("moon", [3.0, 0.0, 4.0]);
    after("move_by(moon, vec3(0, 0, -4), axes: \"own\")").is_at("moon", [-1.0, 0.0, 0.0]);
    after("move_to(moon, vec3(1, 2, 3))").is_at("moon", [1.0, 2.0, 3.0]);
    after("turn_to(moon, rotation(yaw: -20))").near(&YAW.replace("it", "moon"), -20.0, 0.01);
}

#[test]
fn a_turn_of_360_goes_all_the_way_round() {
    let mut game = play("turn_by(it, yaw: 360, easing: \"linear\")");
    game.pass(1);
    for yaw in [120.0, -120.0, 0.0] {
        game.run(20);
        game.near(YAW, yaw, 0.01);
    }
}

#[test]
fn a_turn_is_about_its_own_axes_unless_told() {
    let tilted = |axes: &str| {
        after(&format!("set_rotation(it, rotation(yaw: 90))\nturn_by(it, pitch: 90, axes: \"{axes}\")"))
    };
    tilted("own").near("forward(rotation_of(find(\"it\"))).y", 1.0, 1e-4);
    tilted("world").near("forward(rotation_of(find(\"it\"))).x", -1.0, 1e-4);
}

#[test]
fn two_at_once_add_up() {
    after("all { turn_by(it, yaw: 90) } and { turn_by(it, yaw: 45, seconds: 0.5, easing: \"bounce\") }")
        .near(YAW, 135.0, 0.01);
    after("all { move_by(it, vec3(1, 0, 0)) } and { move_by(it, vec3(2, 1, 0), seconds: 0.3) }")
        .is_at("it", [4.0, 1.0, 0.0]);
    after("all { scale_by(it, 2) } and { scale_by(it, vec3(3, 1, 1)) }").near(
        "distance(find(\"it\").Transform.scale, vec3(6, 2, 2))",
        0.0,
        1e-3,
    );
}

#[test]
fn a_pivot_stays_where_it_is() {
    after("turn_by(it, yaw: 90, pivot: vec3(-1, 0, 0))").is_at("it", [0.0, 0.0, -1.0]);
    after("turn_to(it, rotation(yaw: -90), pivot: vec3(-1, 0, 0))").is_at("it", [0.0, 0.0, 1.0]);
    after("turn_by(it, yaw: 180, around: find(\"planet\"))").is_at("it", [9.0, 0.0, 0.0]);
    after("turn_by(moon, yaw: 90, around: it)").is_at("moon", [1.0, 0.0, -2.0]);
    after("scale_to(it, 3, pivot: vec3(0, -0.5, 0))").is_at("it", [1.0, 1.0, 0.0]);
    after("scale_by(it, 0, pivot: vec3(0, -0.5, 0))").is_at("it", [1.0, -0.5, 0.0]);
}

#[test]
fn no_time_is_at_once_a_destroyed_entity_ends_it_and_none_is_a_fault() {
    let mut game = play("scale_to(it, 0, seconds: 0)\nturn_by(it, yaw: 30, seconds: -1)");
    assert_eq!(game.run(1), ["done"]);
    game.near(YAW, 30.0, 0.01);
    assert_eq!(play("destroy(it)\nmove_by(it, vec3(1, 0, 0))").run(2), ["done"]);
    assert_eq!(causes(play("turn_by(none, yaw: 1)").run(2)), ["the entity is none"]);
}

#[test]
fn a_body_can_shrink_to_nothing_and_grow_again() {
    let entities = "[entities.it]\nShape = {}\nBody = { gravity_scale = 0 }";
    let mut game = Twins::level(
        entities,
        "on start { scale_to(find(\"it\"), 0, seconds: 0.2); wait(0.1); scale_to(find(\"it\"), 2, seconds: 0.2) }",
    );
    game.pass(40);
    game.near("raycast(from: vec3(0, 5, 0), direction: vec3(0, -1, 0)).distance", 4.0, 0.01);
}
