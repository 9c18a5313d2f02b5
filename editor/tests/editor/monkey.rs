//! Random clicks, drags and keys, all over the editor.

use std::path::Path;

use fastrand::Rng;
use glam::Vec2;
use wirework_editor::{Key, MouseButton, Rig};
use wirework_project::Project;
use wirework_sim::{Engine, open_folder};

use crate::screens::click;

/// `WIREWORK_MONKEY=FIRST..END` tries other seeds.
const SEEDS: std::ops::Range<u64> = 0..4;
const MOVES: usize = 250;
const MEDIA: [(&str, &str); 2] =
    [("languages/he.toml", "[texts]\nPlay = 'שחק'\nOld = 'ישן'\n"), ("sounds/a.toml", "kind = 'beep'\n")];
const WORDS: [&str; 12] =
    ["", "a", "coin", "1", "-2.5", "1e30", "é ##%s", "game.score += 1", "\"", "wait", "self", "a/b"];
const KEYS: [&[Key]; 23] = [
    &[Key::Enter],
    &[Key::Escape],
    &[Key::Delete],
    &[Key::Tab],
    &[Key::DownArrow],
    &[Key::Space],
    &[Key::F],
    &[Key::F2],
    &[Key::F5],
    &[Key::F6],
    &[Key::F7],
    &[Key::F8],
    &[Key::F9],
    &[Key::F10],
    &[Key::F11],
    &[Key::ModCtrl, Key::A],
    &[Key::ModCtrl, Key::C],
    &[Key::ModCtrl, Key::D],
    &[Key::ModCtrl, Key::V],
    &[Key::ModCtrl, Key::X],
    &[Key::ModCtrl, Key::Y],
    &[Key::ModCtrl, Key::Z],
    &[Key::ModCtrl, Key::Space],
];

fn template(name: &str) -> Vec<(String, String)> {
    let source = open_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../templates").join(name)).unwrap();
    source.names().map(|name| (name.to_owned(), source.text(name).unwrap())).collect()
}

/// Somewhere on a landmark. One that has just come, as in a menu or a new tab, is the likelier.
fn somewhere(rig: &Rig, random: &mut Rng, earlier: &[String]) -> Vec2 {
    let all = || rig.landmarks().iter().filter(|(name, _)| name != "menu/File" && name != "menu/Window");
    let mut choices: Vec<_> = all().filter(|(name, _)| !earlier.contains(name)).collect();
    if choices.is_empty() || random.u8(..4) == 0 {
        choices = all().collect();
    }
    let (_, rect) = random.choice(choices).unwrap();
    rect.min
        + (rect.max - rect.min)
            * Vec2::new(random.f32(), random.f32()).clamp(Vec2::splat(0.2), Vec2::splat(0.8))
}

fn play_about(rig: &mut Rig, random: &mut Rng) {
    let mut earlier = Vec::new();
    for _ in 0..MOVES {
        let (point, other) = (somewhere(rig, random, &earlier), somewhere(rig, random, &[]));
        earlier = rig.landmarks().iter().map(|(name, _)| name.clone()).collect();
        match random.u8(..20) {
            0..7 => rig.click_at(point, MouseButton::Left, 1),
            7..9 => rig.click_at(point, MouseButton::Left, 2),
            9..11 => rig.click_at(point, MouseButton::Right, 1),
            11..14 => rig.drag(point, other),
            14 => rig.scroll(random.i8(-6..6).into()),
            15..17 => {
                rig.type_text(random.choice(WORDS).unwrap());
                rig.press(&[Key::Enter]);
            }
            _ => rig.press(random.choice(KEYS).unwrap()),
        }
    }
}

#[test]
fn nothing_crashes_and_undoing_it_all_gives_the_same_text() {
    let asked = std::env::var("WIREWORK_MONKEY").ok();
    let ends = asked.as_ref().and_then(|seeds| seeds.split_once(".."));
    let mut steps = 0;
    for seed in ends.map_or(SEEDS, |(first, end)| first.parse().unwrap()..end.parse().unwrap()) {
        println!("seed {seed}");
        let mut files = template(["empty", "crates"][seed as usize % 2]);
        files.extend(MEDIA.map(|(name, text)| (name.to_owned(), text.to_owned())));
        files.sort();
        let mut rig = Rig::editing(Project::in_memory(Engine::new().into(), files.clone()));
        match seed % 4 {
            0 => {
                click(&mut rig, &["menu/Window", "menu/Languages", "tab/Assets", "assets/shelf/Sounds"]);
                rig.double_click("assets/sounds/a.toml");
            }
            1 => click(&mut rig, &["hierarchy/add", "add/screens", "add/screen"]),
            _ => rig.double_click("files/graphs/rules.wire"),
        }
        play_about(&mut rig, &mut Rng::with_seed(seed));

        (0..4).for_each(|_| rig.press(&[Key::Escape]));
        if rig.sees("toolbar/stop") {
            rig.click("toolbar/stop");
        }
        steps += rig.project().history().done();
        for _ in 0..=rig.project().history().done() {
            rig.click("toolbar/undo");
        }
        let project = rig.project();
        let now = project.names().map(|name| (name.to_owned(), project.text(name).unwrap().to_string()));
        assert!(now.eq(files), "seed {seed}: {} steps are left", project.history().done());
    }
    assert!(steps > 0, "nothing was edited");
    println!("{steps} steps");
}
