//! The shelves of sounds and fonts, and the sound maker.

use glam::Vec2;
use wirework_editor::Key;

use crate::models::{open, text, wait_for};
use crate::screens::click;

const LEVEL: &str = "levels/main.toml";
const YARD: &str = "[entities.floor]\nShape = { plane = [200, 0.02, 200] }\n\n[entities.radio]\nShape = {}\n";
/// A WAV file with two samples.
const WAV: &[u8] = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0\0\x10\0\xf0";

#[test]
fn a_sound_is_made_heard_varied_and_renamed_and_each_is_one_step() {
    let ((_folder, mut rig), file) = (open(""), "sounds/bell_2.toml");
    click(
        &mut rig,
        &["tab/Assets", "assets/shelf/Sounds", "assets/new sound", "new sound/effect", "new sound/bell"],
    );
    assert!(rig.sees("sound/waveform") && rig.sees("hearing/bell_2"));
    rig.click("sound/play");
    assert!(!rig.sees("hearing/bell_2"));
    rig.click("sound/vary");
    assert!(text(&rig, file).contains("variation") && rig.sees("hearing/bell_2"));
    let varied = text(&rig, file);
    rig.click("sound/tweak");
    assert_ne!(text(&rig, file), varied);
    rig.press(&[Key::ModCtrl, Key::Z]);
    rig.fill("sound/volume", "0.5");
    rig.fill("sound/name", "chime");
    assert_eq!(text(&rig, "sounds/chime.toml"), format!("{varied}volume = 0.5\n"));
    assert!(rig.sees("sound/waveform") && rig.project().history().done() == 4);
    rig.click("sound/close");
    assert!(!rig.sees("sound/waveform"));
}

#[test]
fn a_sound_is_dragged_to_an_entity_the_ground_the_sky_and_a_field() {
    let (_folder, mut rig) = open(YARD);
    click(&mut rig, &["tab/Assets", "assets/shelf/Sounds", "assets/sounds/explosion.toml"]);
    assert!(rig.sees("hearing/explosion"));
    let (coin, radio) = (rig.at("assets/sounds/coin.toml"), rig.at("viewport/entity/radio"));
    rig.drag(coin, radio);
    assert!(text(&rig, LEVEL).ends_with("Shape = {}\nSpeaker = { sound = \"coin\" }\n"));
    rig.drag(coin, radio + Vec2::new(250.0, 350.0));
    assert!(rig.sees("viewport/entity/speaker"));
    rig.drag(rig.at("assets/sounds/jump.toml"), rig.at("inspector/Speaker/sound/pick"));
    assert!(text(&rig, LEVEL).ends_with("Speaker = { sound = \"jump\" }\n"));
    rig.click("inspector/Speaker/sound/hear");
    assert!(rig.sees("hearing/jump"));

    rig.click("inspector/Speaker/edit");
    rig.fill("sound/pitch", "2");
    assert_eq!(text(&rig, "sounds/jump.toml"), "kind = \"jump\"\npitch = 2\n");
    rig.fill("assets/search", "wind");
    rig.drag(rig.at("assets/sounds/wind.toml"), rig.rect("viewport/picture").min + 20.0);
    assert!(
        text(&rig, LEVEL).ends_with("Soundscape = { ambience = \"wind\" }\n")
            && rig.sees("inspector/Soundscape")
    );
}

#[test]
fn a_sound_that_is_dropped_on_a_graph_is_played_there_by_its_name() {
    let (_folder, mut rig) = open("");
    rig.click("files/new");
    rig.type_text("noise");
    rig.press(&[Key::Enter]);
    rig.wait(4);
    click(&mut rig, &["tab/Assets", "assets/shelf/Sounds"]);
    rig.drag(rig.at("assets/sounds/coin.toml"), rig.at("graph/board") + Vec2::Y * 300.0);
    rig.click("graph/menu/Play sound");
    assert!(text(&rig, "graphs/noise.wire").contains("play_sound(\"coin\")"));
}

#[test]
fn dropped_sounds_and_fonts_are_imported_and_a_damaged_one_is_not() {
    let (folder, mut rig) = open("");
    for (name, bytes, landmark) in [
        ("bad.ogg", &b"OggS"[..], "toast/bad.ogg cannot be imported"),
        ("round.ttf", ttf_inter::REGULAR, "assets/assets/round.ttf/font"),
        ("horn.wav", WAV, "assets/assets/horn.wav/sound file"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        rig.drop_file(&folder.path().join(name));
        wait_for(&mut rig, landmark);
    }
    rig.double_click("assets/assets/horn.wav");
    rig.click("sound/wrap");
    assert_eq!(text(&rig, "sounds/horn.toml"), "file = \"assets/horn.wav\"\n");
    assert!(rig.sees("sound/volume") && !rig.sees("sound/kind") && !rig.sees("sound/vary"));
    rig.click("assets/shelf/Fonts");
    rig.double_click("assets/assets/round.ttf");
    assert_eq!(text(&rig, LEVEL), "[entities.theme]\nTheme = { font = \"assets/round.ttf\" }\n");
    assert!(rig.project().loaded().game.is_some() && rig.project().names().all(|it| !it.contains("bad")));
}
