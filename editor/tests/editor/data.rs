//! Types in the Game panel, the grid of a data table, and formulas and behaviours in the Inspector.

use wirework_editor::{Key, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const SETTINGS: &str = "format = 1\nname = 'Test'\nstart = 'main'\n";
const LEVEL: &str = "levels/main.toml";

fn open(declared: &str) -> Rig {
    let level = "[entities.moon]\nTransform = { position = [0, 1, 0] }\nShape = { sphere = 1 }\n";
    let files = [("game.toml", format!("{SETTINGS}{declared}")), (LEVEL, level.to_owned())];
    Rig::editing(Project::in_memory(Engine::new().into(), files.map(|(name, text)| (name.to_owned(), text))))
}

fn text<'a>(rig: &'a Rig, file: &str) -> &'a str {
    rig.project().text(file).unwrap()
}

fn enter(rig: &mut Rig, words: &str) {
    rig.type_text(words);
    rig.press(&[Key::Enter]);
}

fn declare(rig: &mut Rig, button: &str, name: &str, ty: &str) {
    rig.click(button);
    rig.type_text(name);
    rig.click("prompt/type");
    enter(rig, ty);
    rig.press(&[Key::Enter]);
}

/// Saves a picture of the editor, if a folder is given for them.
fn look(rig: &mut Rig, name: &str) {
    if let Some(folder) = std::env::var_os("WIREWORK_PICTURES") {
        rig.capture().unwrap().save_png(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
    }
}

#[test]
fn an_enum_is_declared_and_a_map_of_it_is_filled_in() {
    let mut rig = open("");
    rig.click("tab/Game");
    rig.click("game/add enum");
    rig.type_text("Mood");
    rig.click("prompt/choices");
    enter(&mut rig, "calm, angry");
    declare(&mut rig, "game/add constant", "prices", "map<Mood, int>");
    rig.click("game/constant/prices/value/open");
    (0..3).for_each(|_| rig.click("game/constant/prices/value/add"));
    rig.fill("game/constant/prices/value/1", "9");
    look(&mut rig, "map");
    let declared = "\n[enums]\nMood = [\"calm\", \"angry\"]\n\n[constants]\nprices = { type = \"map<Mood, int>\", value = { calm = 0, angry = 9 } }\n";
    assert_eq!(text(&rig, "game.toml"), format!("{SETTINGS}{declared}"));
}

#[test]
fn a_record_in_a_list_starts_with_its_defaults() {
    let mut rig =
        open("[records.Quest]\nstage = 4\ndone = false\n[variables]\nall = { type = 'list<Quest>' }\n");
    rig.click("tab/Game");
    rig.click("game/variable/all/value/add");
    rig.click("game/variable/all/value/0/open");
    rig.fill("game/variable/all/value/0/stage", "5");
    look(&mut rig, "record");
    assert!(
        text(&rig, "game.toml").ends_with("value = [{ stage = 5, done = false }] }\n"),
        "{}",
        text(&rig, "game.toml")
    );
}

#[test]
fn a_table_is_made_and_filled_in_its_grid() {
    let (mut rig, file) = (open(""), "tables/weapons.toml");
    rig.click("files/new table");
    enter(&mut rig, "weapons");
    rig.wait(4);
    for (name, ty) in [("damage", "int"), ("tint", "color"), ("tags", "list<text>")] {
        declare(&mut rig, "grid/add column", name, ty);
    }
    (0..2).for_each(|_| rig.click("grid/add row"));
    rig.fill("grid/row/row_1", "sword");
    rig.fill("grid/sword/damage", "3");
    rig.fill("grid/default/damage", "1");
    look(&mut rig, "grid");
    let columns = "[columns]\ndamage = 1\ntint = { type = \"color\" }\ntags = { type = \"list<text>\" }\n";
    assert_eq!(text(&rig, file), format!("{columns}\n[rows]\nsword = {{ damage = 3 }}\nrow_2 = {{}}\n"));
    rig.click("grid/column/damage");
    rig.click("declared/remove");
    assert!(!text(&rig, file).contains("damage"));
    rig.press(&[Key::ModCtrl, Key::Z]);
    assert!(rig.sees("grid/sword/damage"));
}

#[test]
fn a_field_becomes_a_formula_shows_its_error_and_becomes_a_value_again() {
    let (mut rig, field) = (open(""), |part: &str| format!("inspector/Transform/position/{part}"));
    rig.click("hierarchy/entity/moon");
    rig.click(&field("derive"));
    assert!(text(&rig, LEVEL).contains("position = \"=vec3(0, 1, 0)\""));
    rig.fill(&field("formula"), "=vec3(2, tme, 0)");
    look(&mut rig, "error");
    assert!(rig.sees(&field("error")));
    rig.fill(&field("formula"), "=vec3(cos(time * 20) * 2, 1, 0)");
    look(&mut rig, "formula");
    assert!(!rig.sees(&field("error")));
    rig.click(&field("derive"));
    assert!(text(&rig, LEVEL).contains("position = [2, 1, 0]"));
}

#[test]
fn a_behaviour_is_added_as_a_component_is_and_can_be_copied() {
    let mut rig = open("");
    rig.click("hierarchy/entity/moon");
    rig.click("inspector/add");
    look(&mut rig, "menu");
    rig.type_text("coll");
    rig.click("behaviour/collectible");
    rig.fill("inspector/behaviour/collectible/amount", "5");
    look(&mut rig, "behaviour");
    assert!(text(&rig, LEVEL).contains("{ use = \"behaviours/collectible.wire\", amount = 5 }"));
    rig.click("inspector/behaviour/collectible/copy");
    assert!(text(&rig, LEVEL).contains("{ use = \"graphs/collectible.wire\", amount = 5 }"));
    assert!(rig.project().loaded().game.is_some());
}
