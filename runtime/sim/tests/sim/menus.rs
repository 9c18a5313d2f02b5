//! The screens that every game has, and what a player sets in them.

use wirework_ecs::Vec2;
use wirework_sim::{CueKind, DeviceEvent, Hush, Key, PadButton, Session};

use crate::fixture::*;

const FILES: [(&str, &str); 2] = [
    (
        "controls.wire",
        "action jump = key(\"Space\") or pad_button(\"south\")\naction duck = key(\"Q\") or pad_button(\"west\")",
    ),
    (
        "graphs/main.wire",
        "on pressed jump { log(\"jump\") }\non pressed duck { log(\"duck\") }\non tick { show_prompt(\"[duck] Duck, or {\"[jump]\"}\") }",
    ),
];

fn playing() -> Session {
    let mut game = session(&FILES);
    run(&mut game, 2);
    game
}

#[test]
fn the_title_holds_the_game_after_its_first_tick_and_the_press_that_starts_it_does_nothing_more() {
    let mut game = session(&FILES).with_title();
    run(&mut game, 30);
    assert_eq!(
        (shown(&game), value(&mut game, "time"), game.hush()),
        ("Test|Play|Settings|Quit".into(), "0.017".into(), Hush::World)
    );
    assert_eq!(strike(&mut game, &[Key::Space, Key::Space]), ["jump"]);

    let mut game = level("[entities.menus]\nMenus = { title = false, pause = false }", "").with_title();
    strike(&mut game, &[Key::Escape]);
    assert_eq!(shown(&game), "");
}

#[test]
fn a_pause_stops_time_and_sound_and_quitting_from_it_is_heard_by_graphs() {
    let mut game = level("", "on window_closed { log(\"bye\") }");
    run(&mut game, 10);
    thumb(&mut game, 0, &[PadButton::Start]);
    let time = value(&mut game, "time");
    run(&mut game, 30);
    assert_eq!((value(&mut game, "time"), game.hush()), (time, Hush::Everything));
    thumb(&mut game, 0, &[PadButton::Start]);
    assert_eq!(game.hush(), Hush::Nothing);
    game.interrupt();
    [Key::Up, Key::Enter].into_iter().for_each(|key| game.device_event(DeviceEvent::Key(key, true)));
    game.tick();
    let cues: Vec<CueKind> = game.take_cues().into_iter().map(|it| it.kind).collect();
    assert!(cues.contains(&CueKind::Quit) && cues.contains(&CueKind::Log("bye".into())), "{cues:?}");
}

#[test]
fn the_screen_that_ends_a_game_waits_before_it_takes_a_press_and_then_starts_again() {
    let mut game = level("", "on start { game.score += 1; wait(0.2); lose(\"Oh no\\nYou fell.\") }");
    (0..15).for_each(|_| game.tick());
    assert!(
        game.take_cues().iter().any(|it| matches!(&it.kind, CueKind::Sound { name, .. } if name == "lose"))
    );
    strike(&mut game, &[Key::Enter]);
    assert_eq!(shown(&game), "Oh no|You fell.|Play again|Look around|Quit");
    run(&mut game, 60);
    strike(&mut game, &[Key::Enter]);
    assert_eq!(value(&mut game, "\"{outcome} {game.score}\""), "playing 1");
}

#[test]
fn prompts_show_the_device_in_use_and_what_is_printed_on_the_key() {
    let mut game = playing();
    assert_eq!(shown(&game), "Q|Duck, or [Space]");
    assert_eq!(
        after(&mut game, [DeviceEvent::KeyLabel(Key::Q, 'a'), DeviceEvent::Key(Key::Q, true)]),
        ["duck"]
    );
    assert_eq!(shown(&game), "A|Duck, or [Space]");
    thumb(&mut game, 0, &[PadButton::North]);
    assert_eq!(shown(&game), "X|Duck, or [A]");
    after(&mut game, [Some(Vec2::splat(0.5)), None].map(|at| DeviceEvent::Touch(0, at)));
    assert_eq!(shown(&game), "Duck|Duck, or [Jump]|Jump|Duck|II");
}

#[test]
fn buttons_and_volumes_that_a_player_changes_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = kept_in(folder.path(), &FILES);
    strike(&mut game, &[Key::Escape]);
    click(&mut game, &["Settings", "Sound"]);
    strike(&mut game, &[Key::Down, Key::Left, Key::Left, Key::Escape]);
    click(&mut game, &["Controls", "Rumble", "Keyboard and mouse", "Jump"]);
    // That key is taken, so the two change places.
    strike(&mut game, &[Key::Q]);
    click(&mut game, &["Duck"]);
    strike(&mut game, &[Key::Escape, Key::Escape]);
    click(&mut game, &["Gamepad", "Jump"]);
    thumb(&mut game, 0, &[PadButton::LeftBumper]);
    let written = std::fs::read_to_string(folder.path().join("settings.toml")).unwrap();
    assert_eq!(written, include_str!("../formats/settings-1.toml"));

    let mut game = kept_in(folder.path(), &FILES);
    assert_eq!(strike(&mut game, &[Key::Q, Key::Space]), ["jump", "duck"]);
    assert_eq!(shown(&game), "Space|Duck, or [Q]");
    assert_eq!(thumb(&mut game, 0, &[PadButton::South, PadButton::LeftBumper]), ["jump"]);
    strike(&mut game, &[Key::Escape]);
    click(&mut game, &["Settings", "Controls", "Keyboard and mouse", "Reset", "×", "×", "×", "Resume"]);
    assert_eq!(
        [strike(&mut game, &[Key::Q]), thumb(&mut game, 0, &[PadButton::LeftBumper])].concat(),
        ["duck", "jump"]
    );
}

#[test]
fn settings_that_cannot_be_read_are_set_aside_and_the_player_is_told() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.toml"), "\u{feff}format = 1\r\nvolume = 'loud'\r\n").unwrap();
    let mut game = kept_in(folder.path(), &FILES);
    run(&mut game, 2);
    assert!(
        shown(&game).contains("Your settings cannot be read: line 2") && game.preferences().volume == 1.0,
        "{}",
        shown(&game)
    );
    let kept: Vec<_> = folder
        .path()
        .read_dir()
        .unwrap()
        .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap())
        .collect();
    assert!(kept.len() == 1 && kept[0].contains("'loud'"), "{kept:?}");
}

#[test]
fn two_thumbs_walk_look_and_press_at_once_and_nothing_sticks() {
    let mut game = playable("", "");
    let finger = |id, x, y| DeviceEvent::Touch(id, Some(Vec2::new(x, y)));
    after(&mut game, [finger(1, 0.2, 0.7), finger(1, 0.2, 0.4), finger(2, 0.6, 0.3), finger(2, 0.625, 0.3)]);
    let jump = place_of(&mut game, "Jump");
    after(&mut game, [DeviceEvent::Touch(3, Some(jump))]);
    assert_eq!(value(&mut game, "\"{input.move} {input.jump} {round(view.yaw)}\""), "(0, 1) true -32");
    after(&mut game, [DeviceEvent::Touch(1, None), DeviceEvent::Touch(3, None)]);
    assert_eq!(value(&mut game, "\"{input.move} {input.jump}\""), "(0, 0) false");
    after(&mut game, [finger(1, 0.2, 0.7), finger(1, 0.2, 0.4), DeviceEvent::Touch(3, Some(jump))]);
    after(&mut game, [DeviceEvent::FocusLost]);
    assert_eq!(value(&mut game, "\"{input.move} {input.jump}\""), "(0, 0) false");
}

#[test]
fn a_dialogue_and_a_screen_follow_the_players_own_keys() {
    let folder = tempfile::tempdir().unwrap();
    let buttons = "format = 1\n[buttons]\n'key E' = 'key F'\n'key Tab' = 'key Space'";
    std::fs::write(folder.path().join("settings.toml"), buttons).unwrap();
    let level = "graphs = 'graphs/main.wire'\n[entities.bag]\nScreen = { title = 'Bag', action = 'bag' }\n[entities.help]\nLabel = { text = 'Help', anchor = 'bottom' }";
    let files = [
        ("controls.wire", "action talk = key(\"E\")\naction bag = key(\"Tab\")"),
        ("levels/main.toml", level),
        ("graphs/main.wire", "on pressed talk { say(\"Hello\") }"),
    ];
    let mut game = kept_in(folder.path(), &files);
    let seen = [Key::F, Key::E, Key::F, Key::Space, Key::Space].map(|key| {
        strike(&mut game, &[key]);
        shown(&game)
    });
    assert_eq!(seen, ["Hello|Continue", "Hello|Continue", "Help", "Help|Bag", "Help"]);
}
