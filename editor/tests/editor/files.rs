//! The Files, Console, Uses and History panels, their dialogs, and the text tab.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use wirework_editor::{Key, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const FILES: [(&str, &str); 3] = [
    ("game.toml", "format = 1\nname = \"Test\"\nstart = \"main\"\n"),
    ("graphs/door.wire", "on start {\n  log(1)\n}\n"),
    ("levels/main.toml", "graphs = [\"graphs/door.wire\"]\n\n[entities.box]\n\n\n[entities.lamp]\n"),
];

/// A small game in a folder, with some files added or replaced.
fn open(others: &[(&str, &str)]) -> (Rig, PathBuf, TempDir) {
    let root = TempDir::new().unwrap();
    let game = root.path().join("game");
    for (name, text) in FILES.iter().chain(others) {
        fs::create_dir_all(game.join(name).parent().unwrap()).unwrap();
        fs::write(game.join(name), text).unwrap();
    }
    let project = Project::open(Engine::new().into(), &game, &root.path().join("state")).unwrap();
    (Rig::editing(project), game, root)
}

fn text(rig: &Rig, file: &str) -> String {
    rig.project().text(file).map(|text| text.to_string()).unwrap_or_default()
}

#[test]
fn a_file_is_renamed_once_its_name_is_not_refused_and_its_uses_follow() {
    let (mut rig, ..) = open(&[]);
    rig.right_click("files/graphs/door.wire");
    rig.click("files/menu/uses");
    rig.click("uses/rename");
    rig.type_text("gate?");
    rig.press(&[Key::Enter]);
    assert!(rig.sees("naming/refusal") && rig.sees("naming/0"));
    rig.wait(3);
    rig.press(&[Key::Backspace]);
    rig.press(&[Key::Enter]);
    assert!(text(&rig, "levels/main.toml").contains("\"graphs/gate.wire\""));
    assert!(rig.sees("files/graphs/gate.wire") && rig.sees("uses/0") && !rig.sees("naming"));

    rig.click("tab/History");
    rig.click("history/0");
    assert!(rig.sees("files/graphs/door.wire") && !rig.project().has_unsaved_work());
}

#[test]
fn files_are_made_copied_searched_and_deleted() {
    let (mut rig, ..) = open(&[]);
    rig.click("files/new");
    rig.type_text("ai/guard");
    rig.press(&[Key::Enter]);
    rig.click("files/graphs/ai/guard.wire");
    rig.press(&[Key::ModCtrl, Key::D]);
    rig.press(&[Key::Delete]);
    assert!(rig.sees("files/graphs/ai/guard_2.wire") && !rig.sees("files/graphs/ai/guard.wire"));

    rig.click("files/graphs/");
    assert!(!rig.sees("files/graphs/door.wire"));
    rig.fill("files/search", "DOOR");
    assert!(!rig.sees("files/game.toml"));
    rig.right_click("files/graphs/door.wire");
    rig.click("files/menu/delete");
    assert!(rig.sees("delete/0"), "the level that uses it is listed");
    rig.click("delete/yes");
    assert!(rig.project().text("graphs/door.wire").is_none());
}

#[test]
fn a_level_that_cannot_be_parsed_is_mended_as_text() {
    let (mut rig, game, _root) = open(&[("levels/main.toml", "graphs = [\"graphs/door.wire\"\r\n# end")]);
    rig.click("console/0");
    rig.wait(5);
    assert!(rig.sees("text/problem/0"));
    rig.click("text/field");
    rig.press(&[Key::Enter]);
    rig.type_text("]");
    rig.press(&[Key::Escape]);
    assert!(rig.sees("text/sound") && rig.sees("console/empty"));
    assert_eq!(rig.project().history().done(), 1);
    rig.press(&[Key::ModCtrl, Key::S]);
    let saved = fs::read_to_string(game.join("levels/main.toml")).unwrap();
    assert_eq!(saved, "graphs = [\"graphs/door.wire\"\r\n# end\r\n]");
}

#[test]
fn the_console_filters_its_lines_and_keeps_problems_when_cleared() {
    let (mut rig, ..) = open(&[("graphs/idle.wire", "")]);
    rig.resize([1920, 1080], 1.0);
    rig.click("toolbar/play");
    rig.wait(2);
    rig.click("toolbar/stop");
    let lines = |rig: &Rig| (0..9).filter(|line| rig.sees(&format!("console/{line}"))).count();
    let all = lines(&rig);
    assert!(all >= 2, "a warning, and what was logged");
    rig.click("console/warnings");
    assert_eq!(lines(&rig), all - 1);
    rig.click("console/clear");
    assert!(!rig.sees("console/0"));
    rig.click("console/warnings");
    assert!(rig.sees("console/0"));
    rig.fill("console/filter", "elsewhere");
    assert!(!rig.sees("console/0"));
}

#[test]
fn saving_over_an_outside_change_asks_first_and_can_keep_both() {
    let (mut rig, game, _root) = open(&[]);
    rig.click("files/graphs/door.wire");
    rig.press(&[Key::F2]);
    rig.type_text("gate");
    rig.press(&[Key::Enter]);
    let level = game.join("levels/main.toml");
    fs::write(&level, FILES[2].1.replace("lamp", "torch")).unwrap();
    rig.press(&[Key::ModCtrl, Key::S]);
    rig.click("conflict/later");
    assert!(!rig.sees("conflict") && game.join("graphs/door.wire").exists());
    rig.press(&[Key::ModCtrl, Key::S]);
    rig.click("conflict/merge");
    rig.press(&[Key::ModCtrl, Key::S]);
    assert_eq!(
        fs::read_to_string(level).unwrap(),
        FILES[2].1.replace("lamp", "torch").replace("door", "gate")
    );
}

#[test]
fn the_console_counts_a_fault_that_repeats_and_forgets_it_at_the_next_play() {
    let graph = "on start {\n  log(1)\n}\n\non tick {\n  find(\"box\").Shape.glow = 1\n}\n";
    let (mut rig, ..) = open(&[("graphs/door.wire", graph)]);
    for _ in 0..2 {
        rig.press(&[Key::F5]);
        rig.wait(20);
        rig.press(&[Key::F5]);
    }
    for filter in ["tick 1", "door.wire:6 box"] {
        rig.fill("console/filter", filter);
        assert!(rig.sees("console/0") && !rig.sees("console/1"), "{filter}");
    }
}
