use std::fmt::Write;

use crate::fixture::{self, FLOOR, run, value};
use crate::twins::Twins;

const ROW: &str = "
[entities.me]
Shape = {}
groups = [\"a\"]
[entities.hat]
parent = \"me\"
Shape = {}
[entities.marker]
Transform = { position = [1, 0, 0] }
groups = [\"a\"]
[entities.near]
Transform = { position = [0, 0, -2] }
Shape = {}
graphs = [\"behaviours/rotator.wire\"]
[entities.far]
Transform = { position = [-900, 0, 0] }
Shape = {}
groups = [\"a\", \"b\"]
";

#[test]
fn nearest_and_in_range_pick_by_group_graph_and_distance() {
    let mut game = Twins::level(ROW, "");
    for (question, answer) in [
        ("nearest(ME)", "near"),
        ("nearest(ME, \"a\")", "marker"),
        ("nearest(ME, \"b\")", "far"),
        ("nearest(ME, \"b\", within: 899)", "none"),
        ("nearest(ME, graph: \"rotator\")", "near"),
        ("nearest(ME, \"a\", graph: \"rotator\")", "none"),
        ("nearest(vec3(-600, 0, 0))", "far"),
        ("nearest(vec3(0, 0, 0), \"a\")", "me"),
        ("in_range(ME, 2)", "[near]"),
        ("in_range(ME, 1000, group: \"a\")", "[marker, far]"),
        ("in_range(vec3(0, 0, -3), 3)", "[near, me, hat]"),
        ("in_range(ME, -5)", "[]"),
    ] {
        assert_eq!(game.value(&question.replace("ME", "find(\"me\")")), answer, "{question}");
    }
}

#[test]
fn names_and_groups_follow_every_kind_of_change_at_once() {
    let graph = r#"fn tell() { log("{group("a")} {group("late")} {find("me")} {nearest(vec3(0, 0, 0), "a")}") }
on start {
  let me = find("me")
  tell()
  add_to_group(find("near"), "late"); add_to_group(find("near"), "late"); remove_from_group(find("far"), "a")
  me.Name.text = "renamed"; hide(me)
  tell()
  wait(0)
  remove_component(me, "Groups"); find("far").Name.text = "me"; destroy(find("marker"))
  wait(0)
  tell()
}"#;
    assert_eq!(
        Twins::level(ROW, graph).run(3),
        ["[me, marker, far] [] me me", "[renamed, marker] [near] none marker", "[] [near] me none"]
    );
}

/// Entities that wander and come and go, with each answer held to a plain loop over them all.
#[test]
fn the_grid_agrees_with_looking_at_everything() {
    let graph = r#"on tick {
  for _ in 0..10 { let at = random_point(vec3(-40, -3, -40), vec3(40, 3, 40)); spawn("prefabs/dot.toml", at: at) }
  for _ in 0..5 {
    let moved = random_item(group("dots"))
    let by = random_direction()
    moved.Transform.position += by * 9
    let point = random_point(vec3(-90, 0, -90), vec3(90, 0, 90))
    var best = none
    var close = 0
    for dot in group("dots") {
      def gap = distance(position_of(dot), point)
      if gap <= 25 { close += 1 }
      if best == none or gap < distance(position_of(best), point) { best = dot }
    }
    if nearest(point, "dots") == best and nearest(point) == best and count(in_range(point, 25)) == close { game.score += 1 }
  }
  for _ in 0..4 { let gone = random_item(group("dots")); destroy(gone) }
}"#;
    let mut game = Twins::new(&[
        ("graphs/main.wire", graph),
        ("prefabs/dot.toml", "[entities.dot]\nShape = {}\ngroups = [\"dots\"]"),
    ]);
    game.pass(60);
    assert_eq!(game.value("[game.score, min(count(group(\"dots\")), 300)]"), "[300, 300]");
}

/// Going through all the others would be many times the work that a handler may do.
#[test]
fn each_of_ten_thousand_can_look_around_every_tick() {
    let mut level = String::new();
    for index in 0..10_000 {
        let (x, z) = (index % 100 * 3, index / 100 * 3);
        write!(level, "[entities.e{index}]\nTransform = {{ position = [{x}, 0, {z}] }}\ngroups = [\"all\"]\ngraphs = [\"graphs/main.wire\"]\n").unwrap();
    }
    let graph = "on tick { if distance_between(self, nearest(self, \"all\")) == 3 and exists(find(\"e9999\")) { game.score += count(in_range(self, 3, group: \"all\")) } }";
    let mut game = fixture::session(&[("levels/main.toml", &level), ("graphs/main.wire", graph)]);
    assert_eq!(run(&mut game, 2), [""; 0]);
    assert_eq!(value(&mut game, "game.score"), (2 * 4 * 99 * 100).to_string());
}

#[test]
fn a_loop_that_searches_for_ever_is_stopped() {
    let level: String = (0..200).map(|index| format!("[entities.e{index}]\nShape = {{}}\n")).collect();
    let mut game =
        fixture::level(&level, "on start { loop { game.score += 1; let all = in_range(vec3(0, 0, 0), 1) } }");
    assert_eq!(run(&mut game, 1).len(), 1);
    assert!(value(&mut game, "game.score").parse::<u32>().unwrap() <= 40_000);
}

#[test]
fn handlers_that_only_look_are_batched() {
    let graph = "var seen = false\non tick { seen = exists(nearest(self, \"a\")) and in_group(find(\"me\"), \"a\") and position_of(find_player()).x > angles(rotation_of(self)).yaw }";
    let loaded = fixture::load(&[
        ("levels/main.toml", &format!("{ROW}graphs = [\"graphs/main.wire\"]")),
        ("graphs/main.wire", graph),
    ]);
    let verdicts = &loaded.draft.graphs[0].verdicts;
    assert_eq!(verdicts.iter().map(|it| it.obstacle.clone()).collect::<Vec<_>>(), [None]);
}

#[test]
fn touching_lists_contacts_and_what_is_in_a_trigger() {
    let entities = format!(
        "{FLOOR}[entities.box]\nTransform = {{ position = [0, 1, 0] }}\nShape = {{}}\nBody = {{}}\ngroups = [\"boxes\"]\n\
         [entities.zone]\nShape = {{ box = [4, 0.4, 4] }}\nBody = {{ motion = \"static\", trigger = true }}"
    );
    let mut game = Twins::level(&entities, "");
    let question = r#""{touching(find("box"))} {touching(find("zone"), "boxes")} {touching(find("box"), "boxes")} {is_touching(find("floor"), find("box"))}""#;
    game.pass(1);
    assert_eq!(game.value(question), "[] [] [] false");
    game.pass(120);
    assert_eq!(game.value(question), "[floor, zone] [box] [] true");
}
