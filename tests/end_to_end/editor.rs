//! The editor in the real window: making, opening, leaving and recovering a game.

use std::time::Duration;

use crate::desktop::Desktop;
use crate::program::{Scratch, files};

const SCREEN: [u32; 2] = [1280, 720];

/// Makes a graph that is not saved, typing as fast as a program can.
fn add_graph(desktop: &mut Desktop, name: &str) {
    desktop.click("files/new");
    desktop.type_text(name);
    desktop.press("Return");
    desktop.find("status/unsaved");
}

fn bytes(scratch: &Scratch) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let mut paths = files(&scratch.path("game"));
    paths.sort();
    paths.into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

#[test]
fn the_chooser_makes_a_game_and_opens_it_again_from_its_list_and_from_its_folder() {
    let scratch = Scratch::new();
    let mut desktop = Desktop::editor(&scratch, "", SCREEN);
    let [x, y] = desktop.at("chooser/template/crates");
    let [red, _, blue] = desktop.picture().unwrap().get_pixel(x as u32, y as u32 - 20).0;
    assert!(red > blue.saturating_add(30), "the card shows wood");
    desktop.click("chooser/template/crates");
    desktop.fill("chooser/folder", scratch.path("games").to_str().unwrap());
    desktop.fill("chooser/name", "Big Throw #1");
    desktop.find("files/graphs/crate.wire");
    assert_eq!(desktop.title(), "Big Throw #1 - Wirework");
    assert_eq!(scratch.read("games/Big Throw #1/.gitattributes"), "*.wire.layout merge=union\n");

    desktop.press("ctrl+o");
    desktop.double_click("browser/folder/Big Throw #1");
    desktop.find("files/graphs/crate.wire");
    desktop.xdotool("key ctrl+q");
    assert_eq!(desktop.ended().ok(), "");

    let mut desktop = Desktop::editor(&scratch, "", SCREEN);
    desktop.click("chooser/recent/0");
    desktop.find("files/graphs/crate.wire");
}

#[test]
fn unsaved_work_is_asked_about_before_quitting() {
    let scratch = Scratch::with("empty");
    let before = bytes(&scratch);
    let mut desktop = Desktop::editor(&scratch, "edit game", SCREEN);
    add_graph(&mut desktop, "dropped");
    assert_eq!(desktop.title(), "game * - Wirework");
    desktop.press("ctrl+q");
    desktop.click("unsaved/cancel");
    assert!(!desktop.sees("unsaved") && desktop.sees("status/unsaved"));
    desktop.press("ctrl+q");
    let [x, y] = desktop.at("unsaved/no");
    desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    desktop.ended().ok();
    assert_eq!(bytes(&scratch), before);

    let mut desktop = Desktop::editor(&scratch, "edit game", SCREEN);
    desktop.find("status/saved");
    add_graph(&mut desktop, "kept");
    desktop.xdotool("key --delay 0 ctrl+q Return");
    desktop.ended().ok();
    assert!(
        scratch.path("game/graphs/kept.wire").exists() && !scratch.path("game/graphs/dropped.wire").exists()
    );
}

#[test]
fn work_is_recovered_after_the_editor_is_killed() {
    let scratch = Scratch::with("empty");
    let before = bytes(&scratch);
    let mut desktop = Desktop::editor(&scratch, "edit game", SCREEN);
    add_graph(&mut desktop, "Precious");
    // With no more input, so it is the sleeping editor that puts the work by.
    std::thread::sleep(Duration::from_secs(10));
    desktop.kill();
    assert_eq!(bytes(&scratch), before);

    let mut desktop = Desktop::editor(&scratch, "edit game", SCREEN);
    desktop.find("status/unsaved");
    desktop.press("ctrl+s");
    desktop.find("status/saved");
    assert!(scratch.path("game/graphs/Precious.wire").exists());
    scratch.run("check game").ok();
}

#[test]
fn a_game_with_broken_files_opens_and_saving_leaves_them_as_they_were() {
    let scratch = Scratch::with("empty");
    let broken: [(&str, &[u8]); 3] = [
        ("game/levels/main.toml", b"[entities.floor\r\nShape = {"),
        ("game/graphs/walker.wire", b"on tick { ) ]"),
        ("game/graphs/rules.wire", b"\xff\x00\xfe not text"),
    ];
    broken.iter().for_each(|(name, bytes)| scratch.write(name, bytes));
    let mut desktop = Desktop::editor(&scratch, "edit game", SCREEN);
    desktop.find("status/errors");
    desktop.double_click("files/graphs/walker.wire");
    add_graph(&mut desktop, "sound");
    desktop.press("ctrl+s");
    desktop.find("status/saved");
    assert!(scratch.path("game/graphs/sound.wire").exists());
    for (name, bytes) in broken {
        assert_eq!(std::fs::read(scratch.path(name)).unwrap(), bytes, "{name}");
    }
}

#[test]
fn with_no_display_or_no_game_it_says_what_to_do() {
    let scratch = Scratch::with("empty");
    for arguments in ["", "edit game"] {
        let said = scratch.run(arguments).fails(1);
        assert!(said.contains("no window can be opened") && said.contains("wirework --help"), "{said}");
    }
    assert!(scratch.run("edit game/levels").fails(1).contains("this folder is not a game"));
}

#[test]
fn a_zip_is_opened_and_its_game_is_shipped_and_exported_with_the_mouse() {
    let scratch = Scratch::with("empty");
    scratch.run("export game -o sent.zip").ok();
    std::fs::remove_dir_all(scratch.path("game")).unwrap();
    let mut desktop = Desktop::editor(&scratch, "edit sent.zip", [1280, 720]);
    desktop.click("toolbar/ship");
    desktop.fill("ship/version", "0.3");
    image::RgbImage::new(8, 8).save(scratch.path("face.png")).unwrap();
    ["ship/choose icon", "browser/up", "browser/folder/face.png", "browser/yes"]
        .into_iter()
        .for_each(|it| desktop.click(it));
    desktop.click("ship/yes");
    desktop.wait("the build", |desktop| desktop.sees("ship/done").then_some(()));
    desktop.click("ship/done");
    assert_eq!(scratch.run_shipped("game/builds/game", "-V").ok(), "game 0.3\n");
    assert!(scratch.read("game/game.toml").contains("version = \"0.3\"\nicon = \"assets/icon.png\""));

    desktop.click("menu/File");
    desktop.click("menu/export");
    desktop.click("ship/yes");
    desktop.wait("the zip", |desktop| desktop.sees("ship/done").then_some(()));
    assert!(scratch.path("game/builds/game-0.3-source.zip").metadata().unwrap().len() < 50_000);
}
