//! What a save holds.

use wirework_sim::debug::{Debugger, Moment, Motion};
use wirework_sim::{Driver, Key, Replay, Session, Start, Storage, open_folder};

use super::{load_saved, tap, with_keys};
use crate::fixture::*;

const BALL: (&str, &str) =
    ("prefabs/ball.toml", "[entities.ball]\nShape = { sphere = 1 }\nBody = {}\ngroups = 'balls'");

fn playing(entities: &str, graph: &str) -> Session {
    let level = format!("graphs = 'graphs/main.wire'\n{entities}");
    session(&with_keys(&[("levels/main.toml", &level), ("graphs/main.wire", graph), BALL]))
}

#[test]
fn a_finished_node_s_output_is_still_there_for_the_node_that_was_waiting() {
    let mut session = playing(
        "",
        "on start {
           let ball = spawn(\"prefabs/ball.toml\", at: vec3(7, 0, 0))
           let roll = random_int(1, 1000000)
           let words = \"rolled {roll}\"
           log(words)
           wait(1)
           log(\"{words}, {roll}, {position_of(ball).x}\")
         }",
    );
    let first = run(&mut session, 29).remove(0);
    tap(&mut session, Key::S);
    let wanted = [format!("{first}, {}, 7", &first["rolled ".len()..])];
    assert_eq!(run(&mut session, 100), wanted);
    load_saved(&mut session);
    assert!(run(&mut session, 29).is_empty(), "the wait goes on from where it was");
    assert_eq!(run(&mut session, 1), wanted);
}

#[test]
fn a_loaded_game_goes_on_as_the_saved_one_did() {
    let graph = "
        var seen: list<int>
        fn slowly(n: int) -> int { wait(0.3); return n * 2 }
        on start {
          for n in 1..9 {
            race { let twice = slowly(n); add_item(seen, twice) } or { wait(0.9); log(\"late\") }
            all { move_by(find(\"door\"), vec3(0, 1, 0), seconds: 0.2) } and { let roll = random_int(0, 99); log(roll) }
            log(\"{seen} {position_of(find(\"door\"))}\")
          }
        }
        every 0.7 { game.score += 1; send(heal, amount: game.score, after: 1.1) }
        on heal(amount) { log(\"healed {amount}\") }
        when game.score > 2 { if once() { log(\"three\") } }
        state calm { on enter { wait(1.5); go angry } }
        state angry { on enter { log(\"angry\"); wait_for(heal); go calm } }";
    for saved_at in [1, 10, 25, 33, 100, 140] {
        let mut session = playing("[entities.door]", graph);
        run(&mut session, saved_at);
        tap(&mut session, Key::S);
        run(&mut session, 1);
        let wanted = run(&mut session, 200);
        assert!(wanted.len() > 8 && wanted.iter().all(|line| !line.contains("wire")), "{wanted:?}");
        load_saved(&mut session);
        assert_eq!(run(&mut session, 200), wanted, "saved at {saved_at}");
    }
}

#[test]
fn entities_come_back_as_they_were() {
    let entities =
        "[entities.coin]\n[entities.gem]\n[entities.lamp]\nShape = {}\n[entities.hat]\nparent = 'lamp'\n";
    let graph = "
        on start {
          destroy(find(\"coin\"))
          hide(find(\"gem\"))
          remove_component(find(\"lamp\"), \"Shape\")
          add_component(find(\"lamp\"), \"Label\", text: \"lit\")
          add_graph(find(\"lamp\"), \"health\", points: 9)
          set_parent(find(\"hat\"), find(\"gem\"))
          let ball = spawn(\"prefabs/ball.toml\", at: vec3(0, 50, 0))
          set_velocity(ball, vec3(3, 0, 0))
          wait(1)
          destroy(find(\"gem\")); destroy(find(\"lamp\")); destroy(ball)
          lose()
        }";
    let mut session = playing(entities, graph);
    run(&mut session, 29);
    tap(&mut session, Key::S);
    run(&mut session, 1);
    let probes = [
        "find(\"coin\") == none",
        "is_hidden(find(\"hat\"))",
        "has_component(find(\"lamp\"), \"Shape\")",
        "find(\"lamp\").Label.text",
        "find(\"lamp\").health.points",
        "position_of(find(\"ball\"))",
        "velocity_of(find(\"ball\"))",
        "time",
        "outcome",
    ];
    let wanted = probes.map(|probe| value(&mut session, probe));
    assert_eq!(wanted[..5], ["true", "true", "false", "lit", "9"]);
    run(&mut session, 60);
    assert_eq!((session.simulation().world().len(), value(&mut session, "outcome")), (0, "lost".into()));
    load_saved(&mut session);
    assert_eq!(probes.map(|probe| value(&mut session, probe)), wanted);
}

#[test]
fn what_was_touching_does_not_meet_again_and_parts_once() {
    let entities = format!(
        "{FLOOR}[entities.zone]\nShape = {{ box = [4, 4, 4] }}\nBody = {{ motion = 'static', trigger = true }}\n\
         [entities.box]\nTransform = {{ position = [0, 0.5, 0] }}\nShape = {{}}\nBody = {{}}\ngraphs = 'graphs/box.wire'"
    );
    let graph = "on hit(other) { log(\"hit {other}\") }
        on trigger_enter { log(\"in\"); wait_until(not is_touching(self, find(\"zone\"))); log(\"clear\") }
        on trigger_exit { log(\"out\") }
        on start { wait(3); set_position(self, vec3(9, 0.5, 0)) }";
    let mut session = session(&with_keys(&[("levels/main.toml", &entities), ("graphs/box.wire", graph)]));
    assert_eq!(run(&mut session, 120), ["hit floor", "in"]);
    tap(&mut session, Key::S);
    run(&mut session, 100);
    assert!(load_saved(&mut session).is_empty() && run(&mut session, 50).is_empty());
    assert_eq!(run(&mut session, 50), ["out", "clear"]);
}

#[test]
fn a_save_is_of_the_old_level_or_the_new_as_the_steps_are_ordered() {
    for (steps, level) in
        [("save_game(); go_to_level(\"two\")", "main"), ("go_to_level(\"two\"); save_game()", "two")]
    {
        let graph = format!("on start {{ wait(0.1); {steps} }}");
        let mut session = session(&with_keys(&[
            ("graphs/main.wire", &graph),
            ("levels/two.toml", "graphs = 'graphs/two.wire'"),
            ("graphs/two.wire", "var n = game.score + 1\non start { log(\"two {n}\") }"),
        ]));
        assert_eq!(run(&mut session, 20), ["two 1"]);
        let heard = load_saved(&mut session);
        assert_eq!(
            (session.simulation().level().as_str(), heard.len()),
            (level, usize::from(level == "two"))
        );
    }
}

#[test]
fn a_game_that_was_saved_while_paused_is_loaded_paused_and_hears_of_it() {
    let mut session =
        playing("", "on start { pause() }\non game_loaded(slot) { log(\"{slot} {is_paused()}\"); resume() }");
    run(&mut session, 5);
    tap(&mut session, Key::S);
    assert_eq!(load_saved(&mut session), ["save true"]);
}

#[test]
fn the_player_looks_where_they_did() {
    let controls = format!("{}\non frame(mouse) {{ turn_view(mouse) }}", super::KEYS[0].1);
    let mut session = session(&with_keys(&[("controls.wire", &controls)]));
    let turn = |session: &mut Session| {
        session.device_event(wirework_sim::DeviceEvent::MouseMoved(wirework_ecs::Vec2::new(30.0, 0.0)));
        run(session, 2);
        value(session, "view.yaw")
    };
    let saved = turn(&mut session);
    tap(&mut session, Key::S);
    assert_ne!(turn(&mut session), saved);
    load_saved(&mut session);
    run(&mut session, 1);
    assert_eq!(value(&mut session, "view.yaw"), saved);
}

const COUNTER: (&str, &str) =
    ("graphs/main.wire", "on tick { game.score += 1 }\non start { submit_score(best_score() + 1) }");

#[test]
fn a_replay_holds_what_was_loaded_and_writes_nothing() {
    let (folder, files) = (tempfile::tempdir().unwrap(), with_keys(&[COUNTER]));
    let mut earlier = kept_in(folder.path(), &files);
    run(&mut earlier, 500);
    tap(&mut earlier, Key::S);
    let mut played = kept_in(folder.path(), &files).recorded();
    load_saved(&mut played);
    tap(&mut played, Key::S);
    run(&mut played, 5);
    assert_eq!(value(&mut played, "[game.score, round(best_score())]"), "[508, 2]");

    let (empty, replay) =
        (tempfile::tempdir().unwrap(), Replay::from_bytes(&played.recording().unwrap().to_bytes()).unwrap());
    let replayed = Session::new(game(&files), &Start::default(), Driver::Replay(replay)).unwrap();
    let mut replayed = replayed.with_storage(Storage::in_folder(empty.path().to_owned()));
    run(&mut replayed, 8);
    assert_eq!(replayed.simulation().hash(), played.simulation().hash());
    assert_eq!(empty.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_debugger_goes_back_over_a_save_and_a_load_without_touching_the_files() {
    let folder = tempfile::tempdir().unwrap();
    let graph = "on tick { game.score += 1 }\non start { wait(0.1); save_game(); wait(0.1); load_game() }";
    let mut debugger = Debugger::new(kept_in(folder.path(), &[("graphs/main.wire", graph)]));
    let go = |debugger: &mut Debugger, tick| {
        debugger.goto(Moment::after(tick));
        while debugger.halt().is_none() {
            debugger.work();
        }
        debugger.session().simulation().hash()
    };
    debugger.go(Motion::Ticks(50));
    while debugger.halt().is_none() {
        debugger.work();
    }
    let hash = debugger.session().simulation().hash();
    std::fs::remove_file(folder.path().join("save.save")).unwrap();
    assert_ne!(go(&mut debugger, 2), hash);
    assert_eq!(go(&mut debugger, 50), hash);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_template_is_saved_and_loaded_at_any_moment_of_its_winning_play() {
    for template in ["crates", "stealth"] {
        let source =
            open_folder(format!("{}/../../templates/{template}", env!("CARGO_MANIFEST_DIR")).as_ref())
                .unwrap();
        let text = |name: &str| match source.text(name).unwrap() {
            text if name.ends_with("rules.wire") => {
                text + "\nevery 1.3 { save_game(\"x\"); load_game(\"x\") }\non game_loaded { log(\"loaded\") }"
            }
            text => text,
        };
        let source = wirework_sim::Source::memory("game", source.names().map(|name| (name, text(name))));
        let game = wirework_sim::Game::load(wirework_sim::Engine::new().into(), &source).game.unwrap();
        let scenarios = wirework_sim::Scenario::all(&source, game.names());
        let scenario = scenarios.into_iter().find(|(name, _)| name == "tests/win.toml").unwrap().1.unwrap();
        let ticks = scenario.ticks() as u32;
        let mut session = Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap();
        let heard = run(&mut session, ticks);
        assert!(heard.len() > 4 && heard.iter().all(|line| line == "loaded"), "{template}: {heard:?}");
        assert_eq!(value(&mut session, "outcome"), "won", "{template}");
    }
}
