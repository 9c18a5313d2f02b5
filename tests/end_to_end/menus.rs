//! The explorer's screens in the real window: from the title through a dialogue, the bag and the pause menu to a new button.

use wirework_sim::{Driver, Engine, Game, Replay, Session, Start, open_folder};

use crate::desktop::Desktop;
use crate::pictures::{WHOLE, share};
use crate::program::Scratch;

/// It says where the player has got to.
const WATCHER: &str = r#"when time > 0.1 { log("playing") }
when distance_between(find("player"), find("keeper")) < 2.4 { log("near") }
when is_talking() { log("talking to {game.name}") }
when not is_talking() and game.name != "" and time > 0 { wait(0.1); if not is_talking() { log("free") } }
on screen_opened(what) { log("{what} opened") }
on screen_closed(what) { log("{what} closed") }
on item_picked(item) { log(item) }
on jumped { log("jumped") }
"#;

/// The explorer in a small window, and with little to draw.
fn open(scratch: &Scratch, flags: &str) -> Desktop {
    scratch.write("game/graphs/rules.wire", scratch.read("game/graphs/rules.wire") + WATCHER);
    scratch.edit("game/levels/ruin.toml", "haze = 320", "draw_distance = 12");
    Desktop::start(scratch, &format!("run game --saves saves {flags}"), [712, 400], "^game$")
}

/// Whether a button has the focus in the middle of the window.
fn has_lit_button(picture: &image::RgbImage) -> bool {
    share(picture, WHOLE, |pixel| {
        pixel.iter().zip([0xf2, 0xc2, 0x74]).all(|(it, gold)| it.abs_diff(gold) < 3)
    }) > 0.01
}

#[test]
fn keys_and_the_mouse_go_from_the_title_to_a_new_key_and_a_name_is_shown_as_typed() {
    let scratch = Scratch::with("explorer");
    scratch.edit("game/game.toml", "\"list<text>\" }", "\"list<text>\", value = [\"moon\"] }");
    let mut desktop = open(&scratch, "--record a.replay");
    desktop.wait_to_see("the title", has_lit_button);
    for (input, answer) in [
        ("mousemove --window WINDOW 320 196 click 1", "playing"),
        ("keydown w", "near"),
        ("keyup w key e", "talking to "),
        ("key Return", "naming opened"),
        ("type {score}", "naming opened"),
        ("key Return", "talking to {score}"),
        ("key space sleep 1 key Down Return", "free"),
        ("key Tab", "bag opened"),
        ("key Return", "moon"),
        ("key Escape", "bag closed"),
    ] {
        desktop.xdotool(input);
        desktop.wait_to_read(answer);
    }
    desktop.xdotool("key Escape");
    desktop.wait_to_see("the pause menu", has_lit_button);
    // Settings, Controls, the keyboard, and the first key of the sixth line.
    desktop.xdotool("key Down Down Return Down Down Return Return Down Down Down Down Down Return j Escape Escape Escape Escape j");
    desktop.wait_to_read("jumped");
    desktop.quit().ok();
    assert!(scratch.read("saves/settings.toml").contains("\"key Space\" = \"key J\""));

    let game = Game::load(Engine::new().into(), &open_folder(&scratch.path("game")).unwrap()).game.unwrap();
    let replay = Replay::from_bytes(&std::fs::read(scratch.path("a.replay")).unwrap()).unwrap();
    let (ticks, mut session) =
        (replay.ticks(), Session::new(game, &Start::default(), Driver::Replay(replay)).unwrap());
    let greets = |_| {
        session.tick();
        session.needs_pointer()
            && session.shown_texts().contains(&"Welcome, {score}. Ask what you like.".to_owned())
    };
    assert!((0..ticks).any(greets));
}

/// The scenario's events are given to the window's game, and its expectations are of what that window shows.
fn plays_in_the_window(scenario: &str, bound: &str) {
    let scratch = Scratch::with("explorer");
    let mut desktop = open(&scratch, &format!("--scenario tests/{scenario}.toml"));
    desktop.wait_to_see("a screen", has_lit_button);
    let out = desktop.ended().ok();
    assert!(["naming closed", "free", "bag opened", "jumped"].iter().all(|line| out.contains(line)), "{out}");
    assert!(scratch.read("saves/settings.toml").contains(bound));
}

#[test]
fn a_gamepad_goes_the_same_way() {
    plays_in_the_window("gamepad", "\"pad south\" = \"pad left_bumper\"");
}

#[test]
fn a_finger_goes_the_same_way() {
    plays_in_the_window("touch", "\"key Space\" = \"key J\"");
}

#[test]
fn what_is_left_to_translate_is_printed_as_a_file_that_a_game_can_use() {
    let scratch = Scratch::with("explorer");
    scratch.write(
        "game/languages/fr.toml",
        scratch.run("texts game --language fr").ok().replace("Play = \"\"", "Play = \"Jouer\""),
    );
    let counts = scratch.run("texts game").ok();
    let all: usize = counts.split(' ').next().unwrap().parse().unwrap();
    assert_eq!(
        counts,
        format!(
            "{all} texts, written in en\nar: 1 left to translate\n  the game has no text \"Explorer\"\nfr: {} left to translate\n",
            all - 1
        ),
        "the game has a new name"
    );
}
