//! Playing a game in the viewport.

use wirework_editor::{Key, Rig};
use wirework_project::Project;
use wirework_sim::Engine;

const SETTINGS: &str =
    "format = 1\nname = \"Test\"\nstart = \"main\"\n\n[variables]\nticks = 0\n_secret = 1\n";
const LEVEL: &str = "graphs = [\"graphs/rules.wire\"]\n\n\
    [entities.crate]\nTransform = { position = [0, 3, 0] }\nShape = { box = 1 }\nBody = {}\n";
const COUNT: &str = "on start { log(\"begun\") }\non tick { game.ticks += 1 }\n";

fn open(rules: &str) -> Rig {
    let files = [
        ("game.toml", SETTINGS),
        ("graphs/rules.wire", rules),
        ("levels/main.toml", LEVEL),
        ("levels/other.toml", "[entities.marker]\n"),
    ];
    Rig::editing(Project::in_memory(
        Engine::new().into(),
        files.map(|(name, text)| (name.to_owned(), text.to_owned())),
    ))
}

fn variables(rig: &Rig) -> Vec<&str> {
    rig.landmarks().iter().filter_map(|(name, _)| name.strip_prefix("play/variable/")).collect()
}

#[test]
fn it_plays_pauses_steps_and_stops_with_everything_as_it_was() {
    let mut rig = open(COUNT);
    rig.click("viewport/entity/crate");
    let picture = rig.rect("viewport/picture");
    rig.move_to(picture.min - 20.0);
    let look = |rig: &mut Rig| {
        let (image, min, max) = (rig.capture().unwrap(), picture.min.as_uvec2(), picture.max.as_uvec2());
        let pixels = (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y)));
        (pixels.map(|(x, y)| image.pixel(x, y)).collect::<Vec<_>>(), rig.project().revision())
    };
    let before = look(&mut rig);

    rig.press(&[Key::F5]);
    rig.wait(30);
    assert_eq!(variables(&rig), ["ticks=30"]);
    rig.press(&[Key::Delete]);
    rig.press(&[Key::F6]);
    rig.wait(30);
    rig.click("toolbar/tick");
    assert!(variables(&rig) == ["ticks=31"] && rig.sees("status/paused") && rig.sees("console/0"));
    rig.press(&[Key::F6]);
    rig.wait(9);
    assert_eq!(variables(&rig), ["ticks=40"]);

    rig.press(&[Key::Escape]);
    rig.move_to(picture.min - 20.0);
    assert!(look(&mut rig) == before && rig.sees("viewport/selected/crate"));
    rig.press(&[Key::F5]);
    assert_eq!(variables(&rig), ["ticks=0"]);
}

#[test]
fn it_plays_the_level_that_is_open() {
    let mut rig = open(COUNT);
    rig.double_click("files/levels/other.toml");
    rig.click("toolbar/play");
    rig.wait(5);
    assert!(rig.sees("play/tick/5") && variables(&rig) == ["ticks=0"]);
}

#[test]
fn a_game_that_quits_stops_and_one_with_errors_does_not_start() {
    let mut rig = open("on start { wait(0.1); quit() }\n");
    rig.click("toolbar/play");
    assert!(rig.sees("status/playing"));
    rig.wait(12);
    assert!(rig.sees("toolbar/play") && rig.sees("viewport/entity/crate"));
    drop(rig);

    let mut rig = open("on start { lgo(1) }\n");
    rig.click("toolbar/play");
    assert!(rig.sees("toolbar/play") && !rig.sees("status/playing") && rig.sees("console/0"));
    assert!(!rig.sees("console/1"), "the console has the error, and no line about it");
}

#[test]
fn a_change_during_play_takes_effect_and_one_with_errors_leaves_the_game_as_it_was() {
    let mut rig = open(COUNT);
    rig.click("toolbar/play");
    rig.wait(5);
    assert!(rig.sees("play/focused"));
    rig.press(&[Key::F6]);
    rig.double_click("files/graphs/rules.wire");
    rig.wait(5);
    for (typed, wanted, is_stale) in
        [("100", "ticks=105", false), ("nonsense", "ticks=205", true), ("1000", "ticks=1205", false)]
    {
        rig.click("tab/graphs/rules.wire");
        rig.fill("node/on tick/set/field/value", typed);
        rig.click("tab/Viewport");
        rig.press(&[Key::F7]);
        assert_eq!((variables(&rig), rig.sees("play/stale")), (vec![wanted], is_stale));
    }
    rig.click("play/restart");
    assert!(rig.sees("play/focused") && variables(&rig) == ["ticks=0"]);
}

#[test]
fn a_fault_is_counted_and_marked_on_its_card_until_its_graph_is_changed() {
    let mut rig = open("on start {\n  game.ticks = 1 % game.ticks\n}\n");
    rig.click("toolbar/play");
    rig.wait(5);
    assert!(rig.sees("status/faults") && !rig.sees("status/no problems"));
    rig.click("toolbar/stop");
    rig.double_click("files/graphs/rules.wire");
    rig.wait(5);
    let mark = "problem/on start/set/in play, this divides by zero";
    assert!(rig.sees(mark));
    rig.fill("node/on start/set/field/value", "1");
    assert!(!rig.sees(mark) && rig.sees("status/no problems"));
}

fn for_two(rules: &str) -> Rig {
    let files = [
        ("game.toml", &*format!("players = 2\n{SETTINGS}")),
        ("graphs/rules.wire", rules),
        ("levels/main.toml", LEVEL),
    ];
    Rig::editing(Project::in_memory(
        Engine::new().into(),
        files.map(|(name, text)| (name.to_owned(), text.to_owned())),
    ))
}

#[test]
fn a_game_is_played_online_side_by_side_until_it_is_paused_or_quits() {
    let start = |rig: &mut Rig| ["toolbar/opening", "opening/online"].map(|it| rig.click(it));
    let mut alone = open(COUNT);
    start(&mut alone);
    assert!(alone.sees("toolbar/play") && alone.sees("console/0"), "a game for one says so");
    drop(alone);

    let mut rig = for_two("on player_joined(player) { if player == 2 { wait(2); quit() } }");
    start(&mut rig);
    rig.click("online/delay");
    rig.wait(90);
    assert!(rig.rect("online/player/1").max.x < rig.rect("online/player/2").min.x);
    assert!(!rig.sees("toolbar/back"), "it cannot be stepped through");
    for goes_on in [true, false] {
        rig.click("toolbar/pause");
        rig.wait(200);
        assert_eq!(rig.sees("toolbar/stop"), goes_on);
    }
}

#[test]
fn online_the_pause_menu_opens_on_the_chosen_machine_alone() {
    let mut rig = for_two("");
    rig.click("toolbar/opening");
    rig.click("opening/online");
    rig.wait(90);
    rig.click("online/player/2");
    rig.click("play/menu");
    rig.wait(5);
    assert_eq!([1, 2].map(|it| rig.sees(&format!("online/in a menu/{it}"))), [false, true]);
}
