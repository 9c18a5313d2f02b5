//! A game's own screens, worked by each kind of device.

use wirework_ecs::Vec2;
use wirework_sim::{DeviceEvent, Driver, Hush, Key, PadButton, Session, Side, Start};

use crate::fixture::*;

const CONTROLS: &str = "action fire = mouse_button(\"left\") or key(\"Space\")\naction bag = key(\"Tab\")\naction buy = key(\"B\")";
const LISTENER: &str = r#"on pressed fire { log("fired") }
on button_clicked(what) { log("clicked {what}") }
on toggle_changed(is_on) { log("toggled {is_on}") }
on slider_moved(value) { log("slid {value}") }
on text_entered(text) { log("entered {text}") }
on item_picked(item, index) { log("picked {item} {index}") }
on screen_closed(what) { log("closed {what}") }"#;
const WARES: &str = "[columns]\nlabel = ''\ntooltip = ''\nprice = 0\n[rows]\naxe = { label = 'Axe', price = 3, tooltip = 'Sharp' }\ngem = { label = 'Gem', price = 9 }";

/// A screen with these settings, and with a widget for each name and its fields.
fn screen(settings: &str, widgets: &[(&str, &str)]) -> Session {
    let widget = |(name, fields): &(&str, &str)| {
        format!("[entities.{name}]\nparent = 'card'\nWidget = {{ {fields} }}\n")
    };
    let level = format!(
        "graphs = 'graphs/main.wire'\n[entities.other]\nScreen = {{ title = 'Other' }}\n[entities.card]\nScreen = {{ {settings} }}\n{}",
        widgets.iter().map(widget).collect::<String>()
    );
    let files = [
        ("controls.wire", CONTROLS),
        ("levels/main.toml", &level),
        ("graphs/main.wire", LISTENER),
        ("tables/wares.toml", WARES),
    ];
    let mut session = session(&files).recorded();
    run(&mut session, 2);
    session
}

fn form() -> Session {
    screen(
        "open = true",
        &[
            ("go", "kind = 'button', text = 'Go', tooltip = 'Off we go'"),
            ("no", "kind = 'button', text = 'No', enabled = false, tooltip = 'Not yet'"),
            ("hard", "kind = 'toggle', text = 'Hard'"),
            ("size", "kind = 'slider', text = 'Size', least = 2, value = 4, step = 2"),
            ("name", "kind = 'field', text = 'Name', longest = 4"),
        ],
    )
}

#[test]
fn every_widget_is_worked_by_keys_and_its_replay_needs_no_window() {
    let mut game = form();
    assert!(shown(&game).ends_with("Off we go"));
    assert_eq!(strike(&mut game, &[Key::Enter, Key::Down, Key::Enter]), ["clicked go"]);
    assert!(shown(&game).ends_with("Not yet"), "what is greyed says why");
    assert_eq!(
        strike(
            &mut game,
            &[Key::Down, Key::Space, Key::S, Key::Right, Key::Left, Key::Left, Key::Left, Key::Down]
        ),
        ["toggled true", "slid 6", "slid 4", "slid 2"]
    );
    after(&mut game, "é{x}yz".chars().map(DeviceEvent::Text));
    assert_eq!(
        strike(&mut game, &[Key::Space, Key::Backspace, Key::Enter, Key::Escape]),
        ["entered é{x", "closed card"]
    );

    let replay = game.recording().unwrap();
    let mut again =
        Session::new(game.simulation().game().clone(), &Start::default(), Driver::Replay(replay)).unwrap();
    again.set_size(Vec2::new(300.0, 900.0));
    run(&mut again, game.simulation().ticks() as u32);
    assert_eq!(again.simulation().hash(), game.simulation().hash());
}

#[test]
fn a_mouse_a_gamepad_and_a_finger_do_the_same() {
    let wanted = ["clicked go", "toggled true", "slid 10"];
    assert_eq!(click(&mut form(), &["Go", "No", "Hard", "Size"]), wanted);

    let mut game = form();
    let mut said = thumb(
        &mut game,
        0,
        &[PadButton::South, PadButton::Down, PadButton::Down, PadButton::South, PadButton::Down],
    );
    // A stick that is held steps again and again.
    game.device_event(DeviceEvent::PadStick(Side::Left, Vec2::X));
    said.extend(run(&mut game, 60));
    assert_eq!(said, ["clicked go", "toggled true", "slid 6", "slid 8", "slid 10"]);

    let mut game = form();
    let mut touch = |words| {
        let at = place_of(&mut game, words);
        after(&mut game, [Some(at), None].map(|at| DeviceEvent::Touch(3, at)))
    };
    assert_eq!(["Go", "No", "Hard", "Size"].map(&mut touch).concat(), wanted);
    assert_eq!(["Name", "H", "i", "Capitals", "{", "Erase", "Done"].map(touch).concat(), ["entered Hi"]);
}

#[test]
fn a_click_on_a_screen_never_reaches_the_world() {
    let mut game = screen(
        "open = true, modal = false, anchor = 'left', title = 'Tools'",
        &[("go", "kind = 'button', text = 'Go'")],
    );
    assert_eq!(click(&mut game, &["Go"]), ["clicked go"]);
    let beside = place_of(&mut game, "Go") - Vec2::new(0.1, 0.07);
    assert_eq!(click_at(&mut game, beside), [""; 0]);
    assert_eq!(click_at(&mut game, Vec2::new(0.9, 0.5)), ["fired"]);
    assert_eq!(strike(&mut game, &[Key::Space]), ["fired"]);

    let mut game =
        screen("open = true, pauses = false", &[("go", "kind = 'button', text = 'Go', does = 'close'")]);
    assert_eq!(click_at(&mut game, Vec2::splat(0.02)), [""; 0]);
    assert_eq!(click(&mut game, &["Go"]), ["clicked go", "closed card"], "nor does the one that closes it");
}

#[test]
fn an_action_opens_a_screen_which_holds_game_time_and_has_its_own_shortcuts() {
    let mut game = screen(
        "action = 'bag'",
        &[("more", "kind = 'button', text = 'More', action = 'buy', does = 'open', opens = 'other'")],
    );
    assert_eq!(strike(&mut game, &[Key::B, Key::Tab]), [""; 0]);
    let time = value(&mut game, "time");
    assert_eq!(strike(&mut game, &[Key::B]), ["clicked more"]);
    assert_eq!((shown(&game), game.hush()), ("More|Other".to_owned(), Hush::World));
    assert_eq!(
        (strike(&mut game, &[Key::Tab, Key::Escape]), value(&mut game, "time")),
        (vec!["closed other".to_owned()], time.clone())
    );
    assert_eq!(strike(&mut game, &[Key::Tab]), ["closed card"]);
    run(&mut game, 1);
    assert_ne!(value(&mut game, "time"), time);
}

#[test]
fn a_shop_stacks_its_items_and_sells_only_what_can_be_paid_for() {
    for kind in ["grid", "list"] {
        let fields = format!(
            "kind = '{kind}', items = ['gem', 'axe', 'rope', 'axe'], table = 'tables/wares.toml', budget = 5"
        );
        let mut game = screen("open = true", &[("shop", &fields)]);
        assert_eq!(
            shown(&game).replace(' ', "|"),
            if kind == "grid" { "Gem|9|Axe|3|×2|rope|Sharp" } else { "Gem|9|Axe|×2|3|rope|Sharp" }
        );
        assert_eq!(click(&mut game, &["Gem", "Axe", "rope"]), ["picked axe 1", "picked rope 2"]);
    }
}

#[test]
fn a_list_longer_than_the_window_scrolls_by_wheel_and_keys_and_keeps_its_focus_in_sight() {
    let items: Vec<String> = (0..200).map(|it| format!("line {it}")).collect();
    let mut game = screen("open = true", &[("all", &format!("kind = 'list', items = {items:?}"))]);
    assert!(game.shown_texts().len() < 20 && shown(&game).starts_with("line 0|"));
    after(&mut game, [DeviceEvent::Wheel(-5.0)]);
    assert!(!shown(&game).contains("line 0|"));
    after(&mut game, [DeviceEvent::Wheel(50.0)]);
    assert_eq!(strike(&mut game, &[Key::Up, Key::Enter]), ["picked line 199 199"]);
    assert!(shown(&game).ends_with("line 199"));
}

#[test]
fn a_label_in_the_world_is_seen_only_in_range_and_in_sight() {
    let sign = |name: &str, x: i32, z: i32, more: &str| {
        format!(
            "[entities.{name}]\nTransform = {{ position = [{x}, 0, {z}] }}\nLabel = {{ text = '{name}', in_world = true, {more} }}\n"
        )
    };
    let signs = [
        sign("near", -3, -10, ""),
        sign("far", -3, -40, ""),
        sign("behind", 0, 5, ""),
        sign("walled", 3, -10, ""),
        sign("seen", 3, -12, "through_walls = true"),
    ];
    let mut game = level(
        &format!(
            "[entities.eye]\nCamera = {{}}\n{}{}",
            block("wall", [2.0, 0.0, -5.0], [3.0, 9.0, 1.0]),
            signs.concat()
        ),
        "",
    );
    run(&mut game, 2);
    assert_eq!(shown(&game), "seen|near");
}

#[test]
fn what_would_never_be_shown_or_be_shown_as_it_is_written_is_warned_of() {
    for (entity, graph, cause) in [
        ("Widget = {}", "", "levels/main.toml:2:11|this Widget is on no screen"),
        ("Label.text = '[fier] Shoot'", "", "levels/main.toml:3:14|did you mean `[fire]`?"),
        (
            "Label.text = 'Score {game.score}'",
            "",
            "levels/main.toml:3:14|make it one: =\"Score {game.score}\"",
        ),
        ("", "on start { show_message(\"{time} [bga]\") }", "graphs/main.wire:1:|there is no action `bga`"),
        ("Label.text = '[fire] [sic] {score}'", "on start { log(\"[1]\") }", ""),
    ] {
        let level = format!("graphs = 'graphs/main.wire'\n[entities.a]\n{entity}");
        let loaded =
            load(&[("controls.wire", CONTROLS), ("levels/main.toml", &level), ("graphs/main.wire", graph)]);
        let told: String = loaded.problems.iter().map(ToString::to_string).collect();
        assert!(
            loaded.game.is_some()
                && told.is_empty() == cause.is_empty()
                && cause.split('|').all(|it| told.contains(it)),
            "{told}"
        );
    }
}
