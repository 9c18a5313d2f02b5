//! The debugger's panels.

use std::path::Path;

use wirework_editor::{Key, Rig};
use wirework_project::Project;
use wirework_sim::{Engine, open_folder};

/// `examples/bank`, with a graph open.
fn bank(graph: &str) -> Rig {
    let source = open_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/bank")).unwrap();
    let files = source.names().map(|name| (name.to_owned(), source.text(name).unwrap()));
    let mut rig = Rig::editing(Project::in_memory(Engine::new().into(), files));
    rig.resize([1920, 1080], 1.0);
    rig.double_click(&format!("files/graphs/{graph}.wire"));
    rig.wait(5);
    rig
}

fn play_until(rig: &mut Rig, landmark: &str) {
    let found = (0..600).any(|_| {
        rig.wait(1);
        rig.sees(landmark)
    });
    assert!(found, "{:?}", rig.rect(landmark));
}

#[test]
fn a_breakpoint_has_a_condition_and_outlasts_stop_and_an_edit_that_changes_its_key() {
    let mut rig = bank("lamp");
    rig.click("card/on paid/set 2");
    rig.press(&[Key::F9]);
    rig.click("tab/Debug");
    rig.click("debug/breakpoint/1");
    rig.wait(5);
    rig.fill("debug/breakpoint/1/on", "lamb");
    assert!(rig.sees("debug/breakpoint/1/complaint/no entity is called `lamb`; did you mean `lamp`?"));
    rig.fill("debug/breakpoint/1/on", "lamp");
    rig.fill("debug/breakpoint/1/if", "coins == 5");
    rig.press(&[Key::F5]);
    play_until(&mut rig, "node/on paid/set 2/next");
    assert!(rig.sees("debug/lamp/coins=5") && rig.sees("node/on paid/runs=5") && rig.sees("debug/picture"));
    rig.press(&[Key::F5]);

    rig.click("card/on paid");
    rig.press(&[Key::Tab]);
    rig.type_text("coins += 0");
    rig.press(&[Key::Enter]);
    rig.press(&[Key::Escape]);
    rig.press(&[Key::F5]);
    play_until(&mut rig, "node/on paid/set 3/next");
    assert!(rig.sees("node/on paid/set 3/breakpoint") && !rig.sees("node/on paid/set 2/breakpoint"));
}

#[test]
fn the_trace_leads_to_a_moment_where_values_can_be_changed_and_play_taken_over() {
    let mut rig = bank("mint");
    rig.press(&[Key::F5]);
    rig.wait(130);
    rig.click("tab/Trace");
    rig.fill("trace/filter", "send");
    rig.click("trace/send paid");
    rig.wait(5);
    _ = (rig.rect("node/on trigger_enter/send/next"), rig.rect("debug/locals/other=coin"));
    rig.fill("debug/game/coins", "7");
    rig.click("timeline/take over");
    play_until(&mut rig, "play/variable/coins=8");
    assert!(!rig.sees("timeline/take over"));
}

#[test]
fn a_paused_game_has_a_camera_of_its_own_and_a_click_inspects() {
    let mut rig = bank("mint");
    rig.press(&[Key::F5]);
    rig.wait(5);
    rig.press(&[Key::F6]);
    let middle = rig.at("viewport/picture");
    let corner = |rig: &mut Rig| rig.capture().unwrap().pixel(middle.x as u32 - 300, middle.y as u32 - 300);
    let before = corner(&mut rig);
    rig.click_at(middle + glam::Vec2::Y * 100.0, imgui::MouseButton::Left, 1);
    rig.wait(3);
    assert!(rig.sees("debug/Name/text=\"bank\"") && rig.sees("debug/Body/trigger=true"));
    rig.drag(middle, middle + 150.0);
    assert!(corner(&mut rig) != before && rig.sees("debug/Name/text=\"bank\""));
}

#[test]
fn the_profiler_lists_systems_passes_and_nodes_and_heats_the_slowest() {
    let mut rig = bank("bank");
    rig.fill("node/on tick/set/field/value", "=join(repeated(\"\", 60000), \"\")");
    rig.press(&[Key::F5]);
    rig.click("tab/Profiler");
    (0..4).for_each(|_| drop(rig.capture().unwrap()));
    rig.wait(20);
    _ = (rig.rect("profiler/0/graphs"), rig.rect("profiler/pass/sun shadows"));
    rig.click("profiler/by");
    rig.click("choice/By node");
    rig.wait(40);
    rig.click("profiler/0/bank: on tick › set");
    rig.wait(5);
    assert!(rig.sees("node/on tick/set/hot") && rig.sees("selected/on tick/set"));
}

#[test]
fn the_overview_leads_from_a_variable_to_the_nodes_that_write_it() {
    let mut rig = bank("mint");
    rig.click("menu/Debug");
    rig.click("menu/debug/overview");
    rig.wait(5);
    assert!(rig.sees("overview/1/paid") && rig.sees("overview/2/lamp") && !rig.sees("overview/0/mint"));
    rig.click("overview/1/game.coins");
    rig.click("overview/0/lamp");
    rig.wait(5);
    assert!(rig.sees("selected/on paid/set 2") && !rig.sees("selected/on paid/set"));
}

#[test]
fn a_play_is_saved_as_a_test_and_played_again_from_the_menu() {
    let mut rig = bank("mint");
    rig.press(&[Key::F5]);
    play_until(&mut rig, "play/variable/coins=2");
    rig.press(&[Key::F6]);
    rig.click("menu/Debug");
    rig.click("menu/debug/save test");
    let saved = rig.project().text("tests/play.toml").unwrap();
    assert!(saved.contains("game.coins == 2"), "{saved}");
    rig.click("menu/Debug");
    rig.click("menu/debug/open test");
    rig.click("menu/debug/open test/play");
    assert!(rig.sees("play/replaying"));
    play_until(&mut rig, "debug/says/The test ends here, and all that it expects has held.");
    assert!(rig.sees("debug/game/coins=2"));
}

#[test]
fn a_test_that_fails_stops_there_and_says_so() {
    let mut rig = bank("mint");
    ["menu/Debug", "menu/debug/open test", "menu/debug/open test/win"]
        .into_iter()
        .for_each(|it| rig.click(it));
    play_until(&mut rig, "status/paused");
    rig.wait(5);
    assert!(
        rig.sees("debug/says/The test fails at its line 2: this does not hold at 6 s; `outcome` is playing.")
    );
}
