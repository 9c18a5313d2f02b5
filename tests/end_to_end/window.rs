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
    let mut desktop = Desktop::start(&scratch, "run game --record a.replay", [1280, 720], "^game$");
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

    desktop.xdotool("windowfocus --sync WINDOW key Escape");
    let ran = desktop.ended();
    assert!(ran.err.starts_with("note: playing silently") && ran.err.lines().count() == 1, "{}", ran.err);
    let out = ran.ok();
    assert!(out.starts_with("the game is won\ntick "), "{out}");
    assert_eq!(scratch.run("run game --headless --replay a.replay").ok(), out);
}
