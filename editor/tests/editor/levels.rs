//! The hierarchy, the inspector, and the Levels and Game panels.

use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const LEVEL: &str = "levels/main.toml";
const YARD: &str = r##"[entities.floor]
Transform = { position = [0, -0.5, 0] }
Shape = { box = [600, 1, 600] }

[entities.a]
Transform = { position = [-2, 0.5, 0] }
Shape = { box = 1, color = "#2040c0" }

[entities.b]
Transform = { position = [2, 0.5, 1] }
Shape = { sphere = 1 }

[entities.lamp]
prefab = "prefabs/lamp.toml"
"##;
const LAMP: &str = "[entities.post]\nShape = { cylinder = [0.3, 2, 0.3] }\n\n\
    [entities.globe]\nparent = \"post\"\nTransform = { position = [0, 1, 0] }\nShape = { sphere = 0.5 }\n";

fn open() -> Rig {
    let files = [
        ("game.toml", "format = 1\nname = \"Test\"\nstart = \"main\"\n"),
        ("graphs/chase.wire", "## How fast.\nparam speed = 2.0\nparam target: entity\n"),
        (LEVEL, YARD),
        ("prefabs/lamp.toml", LAMP),
    ];
    let files = files.map(|(name, text)| (name.to_owned(), text.to_owned()));
    Rig::editing(Project::in_memory(Engine::new().into(), files))
}

#[track_caller]
fn assert_has(rig: &Rig, file: &str, wanted: &str) {
    let text = rig.project().text(file).unwrap();
    assert!(text.contains(wanted), "{text}");
}

fn select(rig: &mut Rig, entity: &str) {
    rig.click(&format!("hierarchy/entity/{entity}"));
}

fn answer(rig: &mut Rig, name: &str) {
    rig.type_text(name);
    rig.press(&[Key::Enter]);
}

#[test]
fn an_entity_is_added_named_grouped_and_given_a_component() {
    let mut rig = open();
    rig.click("hierarchy/add");
    rig.click("add/cylinder");
    rig.fill("inspector/name", "coin ##1");
    rig.click("inspector/add group");
    answer(&mut rig, "coins");
    rig.fill("inspector/Transform/rotation/x", "90");
    rig.click("inspector/add");
    rig.click("component/new");
    answer(&mut rig, "Shape");
    assert!(rig.sees("prompt/refusal"));
    rig.fill("prompt/name", "Worth");
    assert_has(&rig, LEVEL, "[entities.\"coin ##1\"]\nTransform = { position = [");
    let rest = "rotation = [90, 0, 0] }\nShape = { cylinder = [1, 1, 1] }\nBody = { motion = \"static\" }\nWorth = {}\ngroups = [\"coins\"]\n";
    assert_has(&rig, LEVEL, rest);
    assert_has(&rig, "game.toml", "[components.Worth]");
    assert_eq!(rig.project().history().done(), 5);
}

#[test]
fn a_drag_of_one_axis_moves_every_selected_entity_along_only_that_as_one_step() {
    let mut rig = open();
    select(&mut rig, "a");
    rig.key(Key::ModShift, true);
    select(&mut rig, "b");
    rig.key(Key::ModShift, false);
    let (from, before) = (rig.at("inspector/Transform/position/y"), rig.rect("viewport/entity/a"));
    rig.move_to(from);
    rig.button(MouseButton::Left, true);
    (1..=5).for_each(|step| rig.move_to(from + Vec2::X * 10.0 * step as f32));
    assert!(rig.rect("viewport/entity/a").min.y < before.min.y - 5.0, "the viewport shows it at once");
    assert_eq!(rig.project().history().done(), 0);
    rig.button(MouseButton::Left, false);
    assert_eq!(rig.project().history().done(), 1);
    rig.fill("inspector/Transform/position/y", "3");
    let wanted = YARD.replace("[-2, 0.5, 0]", "[-2, 3, 0]").replace("[2, 0.5, 1]", "[2, 3, 1]");
    assert_eq!(**rig.project().text(LEVEL).unwrap(), wanted);
    rig.click("inspector/Shape/color/reset");
    assert_has(&rig, LEVEL, "Shape = { box = 1 }");
}

#[test]
fn rows_are_dragged_to_reparent_and_onto_a_parameter() {
    let mut rig = open();
    rig.drag(rig.at("hierarchy/entity/b"), rig.at("hierarchy/entity/a"));
    assert_has(&rig, LEVEL, "[entities.b]\nparent = \"a\"\nTransform = { position = [4, 0, 1] }");
    rig.drag(rig.at("hierarchy/entity/b"), rig.at("hierarchy/level"));
    assert_eq!(**rig.project().text(LEVEL).unwrap(), *YARD);

    rig.click("inspector/attach");
    rig.click("choice/chase");
    rig.drag(rig.at("hierarchy/entity/lamp"), rig.at("inspector/graph/chase/target"));
    rig.fill("inspector/graph/chase/speed", "4.5");
    assert_has(&rig, LEVEL, "graphs = [{ use = \"graphs/chase.wire\", target = \"lamp\", speed = 4.5 }]");
    rig.right_click("hierarchy/entity/b");
    rig.press(&[Key::Escape]);
    rig.click("inspector/new graph");
    rig.press(&[Key::Enter]);
    assert_has(&rig, LEVEL, "}, \"graphs/b.wire\"]");
}

#[test]
fn the_hierarchy_is_searched_and_worked_by_keys() {
    let mut rig = open();
    assert!(!rig.sees("hierarchy/entity/lamp/globe"), "a copy starts folded");
    select(&mut rig, "b");
    [Key::DownArrow, Key::RightArrow].into_iter().for_each(|key| rig.press(&[key]));
    assert!(rig.sees("hierarchy/entity/lamp/globe"));
    rig.press(&[Key::ModCtrl, Key::D]);
    assert_has(&rig, LEVEL, "[entities.lamp_2]\nprefab");
    rig.press(&[Key::Delete]);
    assert_eq!(**rig.project().text(LEVEL).unwrap(), *YARD);
    rig.fill("hierarchy/search", "GLO");
    assert!(rig.sees("hierarchy/entity/lamp/globe") && !rig.sees("hierarchy/entity/a"));
}

#[test]
fn a_prefab_is_made_placed_overridden_and_applied() {
    let mut rig = open();
    rig.right_click("hierarchy/entity/a");
    rig.click("entity/make prefab");
    answer(&mut rig, "crate");
    rig.click("hierarchy/add");
    rig.click("add/prefabs/crate.toml");
    rig.fill("inspector/Shape/color/hex", "#ff0000");
    rig.fill("inspector/Transform/scale/y", "2");
    assert_has(&rig, LEVEL, "scale = [1, 2, 1] }\nShape = { color = \"#ff0000\" }\n");
    rig.click("inspector/overrides");
    rig.click("overrides/0/revert");
    rig.click("overrides/apply");
    assert_eq!(
        **rig.project().text("prefabs/crate.toml").unwrap(),
        *"[entities.a]\nShape = { box = 1, color = \"#ff0000\" }\n"
    );
    rig.click("inspector/prefab/unlink");
    assert_has(&rig, LEVEL, "Shape = { box = [1, 1, 1], color = \"#ff0000\" }\n");
}

#[test]
fn levels_are_added_reordered_and_starred() {
    let mut rig = open();
    rig.click("tab/Levels");
    rig.click("levels/add");
    answer(&mut rig, "the end");
    assert!(rig.sees("hierarchy/entity/camera"), "the new level is open");
    rig.drag(rig.at("levels/level/the end"), rig.at("levels/level/main"));
    rig.click("levels/level/the end/start");
    assert_has(&rig, "game.toml", "start = \"the end\"\nlevels = [\"the end\", \"main\"]\n");
    rig.click("levels/level/the end/more");
    rig.click("level/delete");
    assert!(rig.project().levels() == [LEVEL] && rig.sees("hierarchy/entity/lamp"));
}

#[test]
fn the_game_s_declarations_are_made_and_its_variables_show_live() {
    let mut rig = open();
    rig.click("tab/Game");
    rig.click("game/add variable");
    rig.click("prompt/type");
    rig.click("choice/float");
    answer(&mut rig, "score");
    rig.fill("game/variable/score/value", "2.5");
    rig.click("game/add event");
    answer(&mut rig, "alarm");
    rig.click("game/event/alarm/add");
    answer(&mut rig, "loudness");
    rig.click("game/add component");
    answer(&mut rig, "Health");
    rig.click("game/component/Health/add");
    answer(&mut rig, "points");
    assert_has(
        &rig,
        "game.toml",
        "[variables]\nscore = 2.5\n\n[events.alarm]\nloudness = \"int\"\n\n[components.Health]\npoints = 0\n",
    );
    rig.click("game/variable/score/more");
    rig.click("declared/type");
    rig.click("choice/text");
    assert_has(&rig, "game.toml", "score = \"2.5\"");
    rig.press(&[Key::F5]);
    assert!(rig.sees("game/variable/score/now/\"2.5\""));
}
