//! `docs/tutorial.md`, followed in the real window with only mouse and keys. With `WIREWORK_PICTURES` naming a
//! folder, it saves the tutorial's pictures there.

use crate::desktop::Desktop;
use crate::program::Scratch;

const SCREEN: [u32; 2] = [1280, 720];

/// A point of a panel, from its top left corner.
fn within(desktop: &mut Desktop, landmark: &str, [x, y]: [i32; 2]) -> [i32; 2] {
    let [[left, top], _] = desktop.find(landmark);
    [left + x, top + y]
}

/// Types in whichever popup is open, and presses Enter.
fn answer(desktop: &mut Desktop, text: &str) {
    desktop.type_text(text);
    desktop.press("Return");
}

fn scroll_inspector(desktop: &mut Desktop, button: u8) {
    let edge = within(desktop, "panel/Inspector", [4, 300]);
    desktop.use_mouse(edge, &format!("click --repeat 12 --delay 10 {button}"));
}

fn add_a_coin(desktop: &mut Desktop) {
    desktop.click("hierarchy/add");
    desktop.click("add/sphere");
    desktop.fill("inspector/name", "coin");
    desktop.fill("inspector/Shape/color/hex", "#ffc933");
    desktop.fill("inspector/Shape/size/x", "0.6");
    scroll_inspector(desktop, 5);
    desktop.click("inspector/Body/trigger");
    desktop.illustrate("coin");
    scroll_inspector(desktop, 4);
}

fn wire_it(desktop: &mut Desktop) {
    desktop.click("inspector/new graph");
    desktop.press("Return");
    desktop.click("card/on start");
    desktop.press("Delete");
    let blank = within(desktop, "graph/board", [24, 48]);
    desktop.use_mouse(blank, "click 3");
    desktop.type_text("touch");
    desktop.illustrate("search");
    desktop.click("search/On trigger enter");

    let [x, y] = desktop.at("node/on trigger_enter/out");
    desktop.drag([x, y], [x + 40, y]);
    answer(desktop, "game.score += 1");
    desktop.find("graph/fix/0");
    desktop.illustrate("score");
    desktop.click("graph/fix/0");
    desktop.press("Tab");
    answer(desktop, "show message");
    answer(desktop, "Score {game.score}");
    desktop.press("Tab");
    answer(desktop, "destroy");
    desktop.press("Escape f");
    desktop.find("status/no problems");
    desktop.illustrate("wired");
}

fn place_three(desktop: &mut Desktop) {
    desktop.click("tab/Viewport");
    desktop.click("inspector/make prefab");
    desktop.press("Return");
    desktop.fill("files/search", "prefabs");
    for (copy, z) in [(2, "-2"), (3, "-4"), (4, "-6")] {
        let (prefab, floor) = (
            desktop.at("files/prefabs/coin.toml"),
            within(desktop, "viewport/picture", [300 + 60 * copy, 340]),
        );
        desktop.drag(prefab, floor);
        desktop.find(&format!("viewport/selected/coin_{copy}"));
        desktop.fill("inspector/Transform/position/x", "0");
        desktop.fill("inspector/Transform/position/z", z);
    }
    desktop.illustrate("placed");
}

fn bind_a_key(desktop: &mut Desktop) {
    desktop.click("toolbar/controls");
    desktop.fill("graph/new action", "dash");
    desktop.find("entry/listening");
    desktop.illustrate("key");
    desktop.press("q");

    desktop.fill("files/search", "walker");
    desktop.double_click("files/graphs/walker.wire");
    desktop.click("graph/add");
    answer(desktop, "dash pressed");
    desktop.press("Tab");
    answer(desktop, "set velocity");
    answer(desktop, "forward(self.Transform.rotation) * 15");
    desktop.find("status/no problems");
}

/// Dashes until the three coins have been collected.
fn play(desktop: &mut Desktop) {
    desktop.click("toolbar/play");
    desktop.find("play/variable/score=0");
    desktop.wait("a score of 3", |desktop| {
        desktop.press("q");
        desktop.sees("play/variable/score=3").then_some(())
    });
    desktop.illustrate("playing");
    desktop.press("F5");
}

#[test]
fn the_tutorial_makes_a_game_of_coins_that_plays_saves_and_reopens() {
    let scratch = Scratch::new();
    let mut desktop = Desktop::editor(&scratch, "", SCREEN);
    desktop.click("chooser/template/empty");
    desktop.fill("chooser/folder", scratch.path("").to_str().unwrap());
    desktop.fill("chooser/name", "coins");
    for part in [add_a_coin, wire_it, place_three, bind_a_key, play] {
        part(&mut desktop);
    }
    desktop.press("ctrl+s");
    desktop.find("status/saved");
    desktop.xdotool("key ctrl+q");
    desktop.ended().ok();

    let coin =
        "on trigger_enter {\n  game.score += 1\n  show_message(\"Score {game.score}\")\n  destroy(self)\n}\n";
    assert_eq!(scratch.read("coins/graphs/coin.wire"), coin);
    assert!(scratch.read("coins/prefabs/coin.toml").contains("sphere = 0.6,"));
    assert!(scratch.read("coins/controls.wire").contains("action dash = key(\"Q\")\n"));
    assert_eq!(scratch.read("coins/levels/main.toml").matches("prefab = \"prefabs/coin.toml\"").count(), 4);
    assert_eq!(scratch.run("check coins").ok(), "0 errors, 0 warnings\n");

    let mut desktop = Desktop::editor(&scratch, "", SCREEN);
    desktop.click("chooser/recent/0");
    desktop.find("hierarchy/entity/coin_4");
    desktop.double_click("files/graphs/coin.wire");
    desktop.find("card/on trigger_enter/set");
    play(&mut desktop);
    desktop.find("status/saved");
}
