//! Several players at one computer.

use wirework_ecs::Vec2;
use wirework_sim::{Area, DeviceEvent, Driver, Key, PadButton, Session, Side, Start};

use crate::fixture::*;

const HERO: &str = r#"[entities.hero]
graphs = "graphs/hero.wire"
[entities.eye]
parent = "hero"
Camera = { follow = "hero" }
[entities.hint]
parent = "hero"
Label = { text = "[jump] Go" }"#;

fn party() -> Session {
    party_in(&[])
}

fn party_in(more: &[(&str, &str)]) -> Session {
    let settings = format!("players = 3\n{SETTINGS}");
    let files = [
        ("game.toml", &*settings),
        ("controls.wire", "action jump = key(\"Space\") or pad_button(\"south\")\naction move = pad_stick(\"left\")"),
        ("prefabs/hero.toml", HERO),
        ("graphs/hero.wire", "on pressed jump { log(\"{player_of(self)} jumps\") }\non tick { self.Transform.position.x += input.move.x }"),
        (
            "graphs/main.wire",
            "on player_joined(player) { let hero = spawn(\"prefabs/hero.toml\", at: vec3(0, 0, 0)); set_player(hero, player); log(\"{player} joins\") }
            on player_left(player) { destroy(find_player(number: player)); log(\"{player} leaves\") }
            on pressed jump(player) { game.score = game.score * 10 + player }",
        ),
    ];
    let mut game = session(&[&files, more].concat()).recorded();
    assert_eq!(run(&mut game, 2), ["1 joins"]);
    game
}

fn areas(game: &Session) -> Vec<[f32; 4]> {
    let views = game.views(Area::of(Vec2::new(800.0, 600.0)), 1.0, &|entity| game.simulation().drawn(entity));
    views.iter().map(|it| [it.area.min.x, it.area.min.y, it.area.max.x, it.area.max.y]).collect()
}

#[test]
fn each_device_joins_with_a_press_and_moves_its_own_character_in_its_own_part_of_the_window() {
    let mut game = party();
    assert_eq!(strike(&mut game, &[Key::Space]), ["1 jumps"]);
    assert_eq!(areas(&game), [[0.0, 0.0, 800.0, 600.0]]);
    assert_eq!(thumb(&mut game, 7, &[PadButton::South]), ["2 joins"]);
    assert_eq!(
        (areas(&game), shown(&game)),
        (
            vec![[0.0, 0.0, 400.0, 600.0], [400.0, 0.0, 800.0, 600.0]],
            "Press a button on another gamepad to join|Space|Go|A|Go".into()
        )
    );
    assert_eq!(thumb(&mut game, 4, &[PadButton::South; 2]), ["3 joins", "3 jumps"]);
    assert_eq!(thumb(&mut game, 5, &[PadButton::South; 2]), [""; 0], "the game is full");
    assert_eq!(
        (thumb(&mut game, 7, &[PadButton::South]), areas(&game)[2]),
        (vec!["2 jumps".into()], [0.0, 300.0, 400.0, 600.0])
    );
    game.pad_event(7, DeviceEvent::PadStick(Side::Left, Vec2::X));
    run(&mut game, 5);
    let places = "\"{position_of(find_player(number: 1)).x} {position_of(find_player(number: 2)).x} {position_of(find_player(number: 3)).x} {game.score}\"";
    assert_eq!(value(&mut game, places), "0 5 0 132");

    let mut again = Session::new(
        game.simulation().game().clone(),
        &Start::default(),
        Driver::Replay(game.recording().unwrap()),
    )
    .unwrap();
    run(&mut again, game.simulation().ticks() as u32);
    assert_eq!(again.simulation().hash(), game.simulation().hash());
}

#[test]
fn one_players_talk_and_shop_leave_the_other_free() {
    let level = "[entities.shop]\nScreen = { title = 'Shop', pauses = false }
        [entities.trader]\nTransform.position = [9, 0, 0]\ngraphs = ['graphs/trader.wire', { use = 'behaviours/interactable.wire', button = 'jump' }]";
    let talk = "on interact { say(\"Hello\"); choose { answer(\"Buy\"); open_screen(find(\"shop\")) } }";
    let mut game = party_in(&[
        ("levels/main.toml", &format!("graphs = 'graphs/main.wire'\n{level}")),
        ("graphs/trader.wire", talk),
    ]);
    strike(&mut game, &[Key::Space]);
    thumb(&mut game, 7, &[PadButton::South]);
    game.pad_event(7, DeviceEvent::PadStick(Side::Left, Vec2::X));
    run(&mut game, 8);
    game.pad_event(7, DeviceEvent::PadStick(Side::Left, Vec2::ZERO));
    for words in ["Hello|Continue", "Hello|1.  Buy", "Shop"] {
        thumb(&mut game, 7, &[PadButton::South]);
        assert_eq!(strike(&mut game, &[Key::Space]), ["1 jumps"]);
        assert!(shown(&game).ends_with(words), "{}", shown(&game));
    }
    thumb(&mut game, 7, &[PadButton::East]);
    assert_eq!(
        value(&mut game, "[find(\"shop\").Screen.open, has_component(find(\"shop\"), \"Audience\")]"),
        "[false, false]"
    );
}

#[test]
fn a_pad_that_goes_lets_go_and_another_takes_its_place_and_a_player_can_leave() {
    let mut game = party();
    strike(&mut game, &[Key::Space]);
    thumb(&mut game, 7, &[PadButton::South]);
    [DeviceEvent::PadStick(Side::Left, Vec2::X), DeviceEvent::PadLost]
        .into_iter()
        .for_each(|it| game.pad_event(7, it));
    run(&mut game, 5);
    assert_eq!(value(&mut game, "position_of(find_player(number: 2)).x"), "1", "one tick took the push");
    assert_eq!(thumb(&mut game, 8, &[PadButton::South]), ["2 jumps"]);
    assert_eq!(
        thumb(&mut game, 8, &[PadButton::Start, PadButton::Up, PadButton::Up, PadButton::South]),
        ["2 leaves"]
    );
    assert_eq!((value(&mut game, "players()"), areas(&game).len()), ("[1]".into(), 1));
}

#[test]
fn all_who_have_joined_are_there_again_after_a_restart() {
    let mut game = party();
    strike(&mut game, &[Key::Space]);
    thumb(&mut game, 7, &[PadButton::South, PadButton::Start]);
    assert_eq!(
        [click(&mut game, &["Restart game", "Yes"]), run(&mut game, 2)].concat(),
        ["1 joins", "2 joins"]
    );
    assert_eq!(thumb(&mut game, 7, &[PadButton::South]), ["2 jumps"]);
}
