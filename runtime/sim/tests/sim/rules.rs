use wirework_ecs::Vec3;
use wirework_sim::{CueKind, DeviceEvent, Key, Outcome};

use crate::fixture::{level, run, session, value};

#[test]
fn the_first_of_winning_and_losing_stands() {
    let mut game = level("", "on start { wait(1); lose(\"Too slow\"); win(); log(outcome) }");
    run(&mut game, 60);
    assert_eq!(game.simulation().outcome().0, Outcome::Playing);
    assert_eq!(run(&mut game, 1), ["lost"]);
    assert_eq!(game.simulation().outcome(), (Outcome::Lost, &"Too slow".into()));
}

#[test]
fn a_restart_puts_everything_back_and_a_key_still_held_is_not_pressed_again() {
    let graph = "on start { log(\"start {game.score} {outcome} {find(\"thing\").Transform.position.x}\"); wait(1); log(\"late\") }\n\
        on tick { game.score += 1; find(\"thing\").Transform.position.x += 1; win() }\non pressed again { restart() }";
    let level = "graphs = \"graphs/main.wire\"\n[entities.thing]";
    let mut game = session(&[
        ("levels/main.toml", level),
        ("graphs/main.wire", graph),
        ("controls.wire", "action again = key(\"R\")"),
    ]);
    assert_eq!(run(&mut game, 30), ["start 0 playing 0"]);
    game.device_event(DeviceEvent::Key(Key::R, true));
    assert_eq!(run(&mut game, 61), ["start 0 playing 0"]);
    assert_eq!((value(&mut game, "[time, game.score]"), game.simulation().ticks()), ("[1, 60]".into(), 91));
    assert_eq!(run(&mut game, 1), ["late"]);
}

#[test]
fn a_message_stays_for_its_time() {
    let mut game = level("", "on start { show_message(\"{1 + 2} more\", seconds: 0.5) }");
    run(&mut game, 30);
    assert_eq!(game.simulation().message().map(|text| text.as_str()), Some("3 more"));
    run(&mut game, 1);
    assert_eq!(game.simulation().message(), None);
}

#[test]
fn a_sound_is_a_cue_with_its_tick_and_ordinal() {
    let mut game =
        level("", "on start { wait(0); log(1); play_sound(\"impact\", at: vec3(1, 2, 3), pitch: 2) }");
    (0..3).for_each(|_| game.tick());
    let cue = game.take_cues().remove(1);
    let sound = CueKind::Sound {
        name: "impact".into(),
        at: Some(Vec3::new(1.0, 2.0, 3.0)),
        follows: wirework_ecs::Entity::NONE,
        volume: 1.0,
        pitch: 2.0,
    };
    assert_eq!((cue.tick, cue.ordinal, cue.kind), (2, 1, sound));
}

#[test]
fn loops_that_spawn_or_make_noise_for_ever_are_stopped_and_named() {
    for (body, node, cause) in [
        (
            "spawn(\"prefabs/a.toml\", at: vec3(0, 0, 0))",
            "spawn",
            "graphs have spawned 500 things at one point in one tick",
        ),
        (
            "x += 2; spawn(\"prefabs/a.toml\", at: vec3(x, 0, 0))",
            "spawn",
            "graphs have spawned 20000 things in one tick",
        ),
        (
            "play_sound(\"impact\")",
            "play_sound",
            "graphs have asked for 10000 sounds and log lines in one tick",
        ),
    ] {
        let graph = format!("var x = 0\non start {{ loop {{ {body} }} }}\non tick {{ game.score += 1 }}");
        let mut game = session(&[("graphs/main.wire", &graph), ("prefabs/a.toml", "[entities.a]")]);
        let wanted = format!(
            "graphs/main.wire:2, node `on start/{node}`: {cause}; is this in a loop that never ends?"
        );
        assert_eq!(run(&mut game, 3), [wanted]);
        assert_eq!(value(&mut game, "game.score"), "3");
    }
}
