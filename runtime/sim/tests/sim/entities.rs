use crate::fixture::{FLOOR, SETTINGS};
use crate::twins::{Twins, causes};

const ARM: &str = "
[entities.arm]
Transform = { position = [10, 0, 0], rotation = [0, 90, 0], scale = 2 }
[entities.hand]
parent = \"arm\"
Transform = { position = [0, 0, -1] }
[entities.finger]
parent = \"hand\"
[entities.cup]
Transform = { position = [1, 2, 3] }
";

#[test]
fn spawn_gives_parameters_to_the_root_s_graphs_and_can_give_a_parent() {
    let prefab = "[entities.shell]\ngraphs = [{ use = \"graphs/shell.wire\", power = 2, tag = \"file\" }]\n\
        [entities.tail]\nparent = \"shell\"\ngraphs = [\"graphs/shell.wire\"]";
    let mut game = Twins::new(&[
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{ARM}")),
        (
            "graphs/main.wire",
            "on start { spawn(\"prefabs/shell.toml\", at: vec3(1, 2, 3), parent: find(\"arm\"), power: 7, target: find(\"cup\")) }",
        ),
        (
            "graphs/shell.wire",
            "param power = 1.0\nparam tag = \"graph\"\nparam target: entity\non start { log(\"{self} {power} {tag} {target} {parent_of(self)}\") }",
        ),
        ("prefabs/shell.toml", prefab),
    ]);
    assert_eq!(game.run(1), ["shell 7 file cup arm", "tail 1 graph none shell"]);
    game.is_at("shell", [1.0, 2.0, 3.0]);
}

#[test]
fn components_come_and_go_and_a_body_with_them() {
    let graph = r#"def cup = find("cup")
on start {
  add_component(cup, "Health", points: 3)
  add_component(cup, "Health", armour: 5)
  log("{has_component(cup, "Health")} {cup.Health.points} {cup.Health.armour} {cup.Health.title}")
  remove_component(cup, "Health"); remove_component(cup, "Health")
  log("{has_component(cup, "Health")} {has_component(none, "Health")}")
  add_component(cup, "Shape"); add_component(cup, "Body")
  wait(0.5)
  remove_component(cup, "Body")
  remove_component(cup, "Transform")
}"#;
    let mut game = Twins::new(&[
        ("game.toml", &format!("{SETTINGS}[components.Health]\npoints = 10\narmour = 0.0\ntitle = \"Sir\"")),
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{ARM}")),
        ("graphs/main.wire", graph),
    ]);
    assert_eq!(
        causes(game.run(60)),
        [
            "true 3 5 Sir",
            "false false",
            "every entity has a `Transform`; to take one out of the way, `hide` it"
        ]
    );
    game.near("position_of(find(\"cup\")).y", 2.0 - 9.81 / 8.0, 0.05);
}

#[test]
fn a_graph_can_be_added_and_removing_it_ends_its_waits() {
    let graph = r#"def cup = find("cup")
on start {
  add_graph(cup, "pulse", word: "beat")
  log(has_graph(cup, "pulse"))
  wait(1.2)
  remove_graph(cup, "pulse")
  wait(0)
  log("{has_graph(cup, "pulse")} {has_graph(none, "main")}")
  add_graph(none, "pulse")
}"#;
    let mut game = Twins::new(&[
        ("levels/main.toml", &format!("graphs = \"graphs/main.wire\"\n{ARM}")),
        ("graphs/main.wire", graph),
        ("graphs/pulse.wire", "param word = \"\"\non start { loop { wait(0.5); log(\"{word} {self}\") } }"),
    ]);
    assert_eq!(causes(game.run(150)), ["true", "beat cup", "beat cup", "false false", "the entity is none"]);
}

#[test]
fn reparenting_keeps_the_place_or_the_transform_and_refuses_a_circle() {
    let graph = r#"on start {
  set_parent(find("cup"), find("hand"))
  log("{children_of(find("hand"))} {find_child(find("arm"), "cup")} {find_child(find("hand"), "arm")}")
  wait(0)
  set_parent(find("finger"), none)
  set_parent(find("cup"), none, keep_place: false)
  set_parent(find("arm"), find("hand"))
}"#;
    let mut game = Twins::level(ARM, graph);
    assert_eq!(game.run(1), ["[finger, cup] cup none"]);
    game.is_at("cup", [1.0, 2.0, 3.0]);
    assert_eq!(causes(game.run(1)), ["an entity cannot be a child of itself or of one of its descendants"]);
    game.is_at("finger", [8.0, 0.0, 0.0]);
    game.is_at("cup", [-1.5, 1.0, -3.5]);
}

#[test]
fn a_chain_of_parents_has_a_limit() {
    let graph = "on start { var last = none; loop { game.score += 1; let next = spawn(\"prefabs/a.toml\", at: vec3(game.score, 0, 0), parent: last); last = next } }";
    let mut game = Twins::new(&[("graphs/main.wire", graph), ("prefabs/a.toml", "[entities.a]")]);
    assert_eq!(causes(game.run(1)), ["parents can be at most 1000 deep"]);
}

#[test]
fn world_places_see_through_parents() {
    let graph = r#"def hand = find("hand")
on start {
  wait(0)
  set_position(hand, vec3(0, 5, 0)); set_rotation(hand, rotation(yaw: -30))
  wait(0)
  face(hand, vec3(5, 0, 0), degrees: 20)
  wait(0)
  face(hand, vec3(5, 0, 0), tilt: true); face(hand, position_of(hand))
}"#;
    let mut game = Twins::level(ARM, graph);
    let angle = |name: &str| format!("angles(rotation_of(find(\"finger\"))).{name}");
    game.pass(1);
    game.near(&angle("yaw"), 90.0, 0.01);
    game.near("distance(to_world(find(\"hand\"), vec3(1, 0, 0)), vec3(8, 0, -2))", 0.0, 1e-4);
    game.near("distance(to_local(find(\"hand\"), vec3(8, 0, -2)), vec3(1, 0, 0))", 0.0, 1e-4);
    game.pass(1);
    game.is_at("finger", [0.0, 5.0, 0.0]);
    game.near(&angle("yaw"), -30.0, 0.01);
    game.pass(1);
    game.near(&angle("yaw"), -50.0, 0.05);
    game.pass(1);
    game.near(&angle("yaw"), -90.0, 0.01);
    game.near(&angle("pitch"), -45.0, 0.01);
}

#[test]
fn hiding_takes_a_whole_branch_out_of_the_way_until_it_is_shown() {
    let entities = format!(
        "{FLOOR}[entities.trap]\n[entities.lid]\nparent = \"trap\"\nTransform = {{ position = [0, 2, 0] }}\nShape = {{}}\nBody = {{ motion = \"static\" }}\n\
         [entities.box]\nTransform = {{ position = [0, 3, 0] }}\nShape = {{}}\nBody = {{}}\n\
         [entities.ghost]\nTransform = {{ position = [9, 9, 0] }}\nShape = {{}}\nBody = {{}}\nHidden = {{}}"
    );
    let graph = r#"fn tell() { log("{is_hidden(find("lid"))} {raycast(from: vec3(-5, 2, 0), direction: vec3(1, 0, 0)).entity}") }
on start {
  set_velocity(find("ghost"), velocity_of(find("ghost")) + vec3(1, 0, 0))
  wait(1); tell(); hide(find("trap")); tell()
  wait(2); show(find("trap")); tell()
}"#;
    let mut game = Twins::level(&entities, graph);
    assert_eq!(game.run(190), ["false lid", "true none", "false lid"]);
    game.near("position_of(find(\"box\")).y", 0.5, 0.02);
    game.is_at("ghost", [9.0, 9.0, 0.0]);
}

#[test]
fn lines_stay_for_their_time_and_have_a_limit() {
    let graph = "on start { draw_line(vec3(0, 0, 0), vec3(1, 2, 3), seconds: 0.5); draw_point(vec3(0, 0, 0)); wait(1); loop { draw_point(vec3(0, 0, 0)) } }";
    let mut game = Twins::level("", graph);
    for (ticks, lines) in [(1, 4), (1, 1), (28, 1), (1, 0)] {
        game.pass(ticks);
        assert_eq!(game.simulation().lines().len(), lines);
    }
    assert_eq!(causes(game.run(30)), ["there are already 10000 lines; draw them for fewer seconds"]);
}
