//! A game in the real window.

use image::RgbImage;

use crate::desktop::Desktop;
use crate::pictures::{PYRAMID, WHOLE, is_gold, is_wood, share};
use crate::program::Scratch;

fn stacked(picture: &RgbImage) -> bool {
    share(picture, PYRAMID, is_wood) > 0.9
}

#[test]
fn crates_survives_resizing_and_hiding_is_won_with_the_mouse_and_replays_headless() {
    let scratch = Scratch::with("crates");
    let mut desktop =
        Desktop::start(&scratch, "run game --title off --record a.replay", [1280, 720], "^game$");
    desktop.wait_to_see("the stacks", stacked);

    for size in ["1 1", "900 300", "33 700"] {
        desktop.xdotool(&format!("windowsize WINDOW {size} sleep 0.3"));
    }
    desktop.xdotool("windowunmap --sync WINDOW sleep 0.5 windowmap --sync WINDOW windowsize WINDOW 640 360");
    desktop.wait_to_see("the stacks in a smaller window", |picture| {
        picture.dimensions() == (640, 360) && stacked(picture)
    });

    for (x, y) in [
        (189, 155),
        (406, 144),
        (288, 198),
        (352, 198),
        (83, 234),
        (141, 223),
        (493, 205),
        (544, 209),
        (320, 209),
    ] {
        desktop.xdotool(&format!("mousemove --window WINDOW {x} {y} click 1 sleep 0.6"));
    }
    desktop.wait_to_see("the win", |picture| share(picture, WHOLE, is_gold) > 0.001);

    desktop.xdotool("windowfocus --sync WINDOW");
    let ran = desktop.quit();
    assert!(ran.err.starts_with("note: playing silently") && ran.err.lines().count() == 1, "{}", ran.err);
    let out = ran.ok();
    assert!(out.starts_with("the game is won\ntick "), "{out}");
    assert_eq!(scratch.run("run game --headless --replay a.replay").ok(), out);
}

#[test]
fn a_captured_pointer_turns_the_view_past_the_window_s_edge_until_escape_frees_it() {
    let scratch = Scratch::with("empty");
    scratch.edit("game/levels/main.toml", "distance = 7,", "distance = 7, captures_pointer = true,");
    scratch.edit("game/controls.wire", "mouse * 0.2", "mouse * 0.05");
    let watcher = "when view.yaw < -100 {\n  find(\"floor\").Shape.color = \"#ffd45e\"\n}\non pressed restart {\n  log(view.yaw)";
    scratch.edit("game/graphs/rules.wire", "on pressed restart {\n  restart()", watcher);
    // With no pause menu, which would free it too.
    scratch.edit("game/levels/main.toml", "Sky = {}", "Sky = {}\nMenus = { title = false, pause = false }");
    let mut desktop = Desktop::start(&scratch, "run game", [640, 480], "^game$");
    desktop.xdotool(
        "windowsize WINDOW 320 240 windowfocus --sync WINDOW mousemove --window WINDOW 100 100 click 1",
    );
    // That is 2,000 pixels, on a screen of 640.
    desktop.wait("the view to have turned", |desktop| {
        desktop.xdotool("mousemove_relative 100 0 mousemove_relative 100 0");
        (share(&desktop.picture()?, WHOLE, |[red, _, blue]| red > blue + 60) > 0.3).then_some(())
    });
    desktop.xdotool(
        "key Escape sleep 0.7 key r sleep 0.4 mousemove_relative -- -60 0 sleep 0.4 key r sleep 0.4",
    );
    desktop.signal("INT");
    let out = desktop.ended().ok();
    let yaws: Vec<&str> = out.lines().filter(|line| line.parse::<f32>().is_ok()).collect();
    assert!(yaws.len() == 2 && yaws[0] == yaws[1], "{out}");
}
