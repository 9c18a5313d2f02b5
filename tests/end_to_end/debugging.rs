//! The debugger in the real window, with only mouse and keys, on `examples/bank`.

use image::RgbImage;

use crate::desktop::Desktop;
use crate::program::{Scratch, repository};

/// The colour of the watchdog's words.
const WARNING: [u8; 3] = [0xff, 0x8f, 0x7a];

fn open_bank() -> (Scratch, Desktop) {
    let scratch = Scratch::new();
    scratch.copy(&repository("examples/bank"), "bank");
    let desktop = Desktop::editor(&scratch, "edit bank", [1280, 720]);
    (scratch, desktop)
}

/// The number that follows the start of a landmark's name.
fn number(desktop: &Desktop, start: &str) -> Option<u64> {
    desktop.names().iter().find_map(|name| name.strip_prefix(start)?.parse().ok())
}

#[test]
fn a_breakpoint_is_set_by_mouse_and_hit_a_pin_is_read_steps_go_on_and_back_and_a_rewire_takes_effect() {
    let (scratch, mut desktop) = open_bank();
    let (add, send) = ("node/on trigger_enter/set", "node/on trigger_enter/send");
    desktop.double_click("files/graphs/bank.wire");
    desktop.click(&format!("{add}/dot"));
    desktop.find(&format!("{add}/breakpoint"));
    desktop.click("toolbar/play");
    desktop.find(&format!("{add}/next"));
    desktop.find("node/on trigger_enter/pin/other=coin");
    desktop.find("debug/game/coins=0");

    desktop.click("toolbar/over");
    desktop.find(&format!("{send}/next"));
    desktop.find("debug/game/coins=1");
    desktop.click("toolbar/back");
    desktop.find(&format!("{add}/next"));
    desktop.find("debug/game/coins=0");
    desktop.press("F6");
    desktop.find("debug/game/coins=1");
    desktop.find(&format!("{add}/next"));
    desktop.illustrate("breakpoint");

    // The flow is led past the step that counts.
    let [from, to] =
        ["node/on trigger_enter/destroy/out".to_owned(), format!("{send}/in")].map(|pin| desktop.at(&pin));
    desktop.drag(from, to);
    desktop.press("F6");
    desktop.wait("three more coins", |desktop| {
        number(desktop, "node/on trigger_enter/shared/runs=").filter(|&runs| runs >= 3)
    });
    desktop.press("F6");
    desktop.fill("debug/new watch", "find(\"lamp\").lamp.coins > 2 and game.coins <= 2");
    desktop.find("debug/watch/find(\"lamp\").lamp.coins > 2 and game.coins <= 2=true");
    desktop.press("F5 ctrl+s");
    desktop.find("status/saved");
    assert!(scratch.read("bank/graphs/bank.wire").contains("destroy(other)\n"));
}

#[test]
fn the_overview_shows_who_writes_a_variable_and_the_profiler_heats_a_slow_card() {
    let (_scratch, mut desktop) = open_bank();
    ["menu/Debug", "menu/debug/overview", "overview/1/game.coins"]
        .into_iter()
        .for_each(|it| desktop.click(it));
    desktop.illustrate("overview");
    desktop.click("overview/0/bank");
    desktop.find("selected/on trigger_enter/set");

    desktop.fill("node/on tick/set/field/value", "=join(repeated(\"\", 9000), \"\")");
    desktop.press("F5");
    ["tab/graphs/bank.wire", "tab/Profiler", "profiler/by", "choice/By node"]
        .into_iter()
        .for_each(|it| desktop.click(it));
    desktop.wait("a chart", |desktop| number(desktop, "node/on tick/runs=").filter(|&runs| runs > 300));
    for landmark in
        ["profiler/0/bank: on tick › set", "node/on tick/set/hot", "profiler/pass/finish and overlay"]
    {
        desktop.find(landmark);
    }
    desktop.illustrate("profiler");
}

#[test]
fn f1_shows_the_watchdog_s_warning_over_a_game() {
    let scratch = Scratch::with("empty");
    let lost = "[entities.lost]\nTransform.position = [0, -90, 0]\nShape.box = 1\nBody.gravity_scale = 0\n";
    scratch.write("game/levels/main.toml", scratch.read("game/levels/main.toml") + lost);
    let mut desktop = Desktop::start(&scratch, "run game --title off", [1280, 720], "^game$");
    let is_warning = |pixel: [u8; 3]| pixel.into_iter().zip(WARNING).all(|(a, b)| a.abs_diff(b) < 20);
    let warns = |picture: &RgbImage| {
        picture.enumerate_pixels().filter(|(x, _, pixel)| *x < 400 && is_warning(pixel.0)).count() > 50
    };
    desktop.wait_to_see("the level", |picture| picture.get_pixel(640, 700).0 != [0; 3] && !warns(picture));
    desktop.xdotool("key F1");
    desktop.wait_to_see("the warning", warns);
    desktop.xdotool("key F1");
    desktop.wait_to_see("the level alone", |picture| !warns(picture));
}

/// `docs/bug-hunt.md`, followed.
#[test]
fn the_tutorial_finds_the_bug_mends_it_and_plays_the_same_game_over_the_fix() {
    let (scratch, mut desktop) = open_bank();
    assert_eq!(scratch.run("test bank").status, Some(1));
    desktop.press("F5");
    desktop.wait("the count to fail", |desktop| number(desktop, "play/tick/").filter(|&tick| tick > 300));
    desktop.press("F6");
    desktop.click("tab/Debug");
    desktop.find("debug/game/coins=0");
    desktop.illustrate("stuck");

    desktop.click("debug/game/coins/changed");
    desktop.find("debug/says/This step of lamp changes `game.coins` from 1 to 0.");
    desktop.find("node/on paid/set 2/next");
    desktop.illustrate("changed");

    desktop.double_click("card/on paid/set 2");
    desktop.press("ctrl+a");
    desktop.type_text("coins");
    desktop.press("Return");
    let [[left, top], _] = desktop.find("timeline");
    desktop.drag([left + 300, top + 10], [left + 1, top + 10]);
    desktop.find("timeline/after tick 0");
    desktop.use_mouse([640, 450], "sleep 0");
    desktop.press("F6");
    desktop.wait("the win", |desktop| number(desktop, "debug/game/coins=").filter(|&coins| coins >= 8));
    desktop.illustrate("mended");

    desktop.press("F5 ctrl+s");
    desktop.find("status/saved");
    assert!(scratch.run("test bank").ok().ends_with("1 passed, 0 failed\n"));
}

/// `docs/guard-tutorial.md`, followed.
#[test]
fn the_guard_tutorial_adds_a_transition_in_the_middle_of_a_chase() {
    let scratch = Scratch::with("stealth");
    let mut desktop = Desktop::editor(&scratch, "edit game", [1280, 720]);
    desktop.fill("hierarchy/search", "sentry");
    ["hierarchy/entity/sentry", "inspector/behaviour/guard/copy"]
        .into_iter()
        .for_each(|it| desktop.click(it));
    desktop.find("card/state guarding");
    desktop.press("F5");
    desktop.find("play/focused");
    desktop.input("keydown w");
    desktop.find("play/variable/hunted=true");
    desktop.input("keyup w");
    desktop.press("F6");
    desktop.click("tab/graphs/guard.wire");
    desktop.find("node/state patrolling/present=3");

    let [from, to] = ["node/state attacking/out", "card/state taking_cover"].map(|it| desktop.at(it));
    desktop.drag(from, to);
    desktop.type_text("not arms.weapon.is_ready()");
    desktop.press("Return");
    desktop.use_mouse([640, 620], "sleep 0");
    desktop.press("F6");
    desktop.find("node/state taking_cover/present=1");
    desktop.illustrate("coward");
    desktop.press("F5 ctrl+s");
    desktop.find("status/saved");
    assert!(
        scratch
            .read("game/graphs/guard.wire")
            .contains("when not arms.weapon.is_ready() {\n    go taking_cover")
    );
}
