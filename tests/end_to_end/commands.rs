use serde_json::Value;

use crate::program::{PROGRAM, Ran, Scratch, files};

#[test]
fn new_names_the_game_after_its_folder_whatever_that_holds_and_overwrites_nothing() {
    let scratch = Scratch::new();
    let name = "Zoë's \"big\" {game} \\ #1";
    let run = |command: &str| Ran::from(scratch.command(PROGRAM, command).arg(name).output().unwrap());
    run("new").ok();
    let source = wirework_sim::open_folder(&scratch.path(name)).unwrap();
    assert_eq!(wirework_sim::Game::load(wirework::Engine::new().into(), &source).game.unwrap().name(), name);

    scratch.write(&format!("{name}/game.toml"), "mine");
    assert!(run("new").fails(1).contains("this folder is not empty"));
    assert_eq!(scratch.read(&format!("{name}/game.toml")), "mine");
}

#[test]
fn wrong_usage_is_status_2_and_a_wrong_file_is_status_1() {
    let scratch = Scratch::with("empty");
    for (arguments, status, cause) in [
        ("new other --template crate", 2, "a similar value exists: 'crates'"),
        ("chek game", 2, "check"),
        ("run game --headless", 2, "--ticks"),
        ("run game --headless --ticks -1", 2, "-1"),
        ("run game --headless --ticks 1 --threads 0", 2, "--threads"),
        ("run game --replay a --seed 1", 2, "cannot be used with"),
        ("screenshot game -o a.png --size 0x9", 2, "such as 1920x1080"),
        ("screenshot game -o a.jpg", 2, "end its name with .png"),
        ("nodes raycats", 1, "did you mean `raycast`?"),
        ("run nowhere", 1, "this folder cannot be read"),
        ("test .", 1, "it has no game.toml"),
        ("test game/tests/walk.toml", 1, "folder: `game`"),
        ("run game --headless --ticks 1 --level mian", 1, "did you mean `main`?"),
        ("run game --headless --replay game/game.toml", 1, "game/game.toml: this is not a Wirework replay"),
        ("run game --headless --scenario nothing.toml", 1, "nothing.toml"),
        ("run game --headless --ticks 1 --record nowhere/a", 1, "its folder does not exist"),
        ("run game", 1, "needs no display"),
    ] {
        let ran = scratch.run(arguments);
        assert_eq!(ran.out, "", "{arguments}");
        let err = ran.fails(status);
        assert!(err.contains(cause), "{arguments}: {err}");
    }
}

#[test]
fn check_reports_every_error_in_every_file_as_text_or_as_one_json_value() {
    let scratch = Scratch::with("crates");
    scratch.edit("game/graphs/thrower.wire", "raycast(", "raycats(");
    scratch.edit("game/graphs/crate.wire", "Transform.position", "Transform.positon");
    scratch.edit("game/graphs/expire.wire", "wait(seconds)", "wait(\"7.5\")");
    scratch.edit("game/prefabs/ball.toml", "expire.wire", "expires.wire");
    scratch.edit("game/tests/win.toml", "game.standing", "game.standin");
    scratch.write(
        "game/graphs/knock.wire",
        scratch.read("game/graphs/knock.wire").split("volume").next().unwrap(),
    );

    let ran = scratch.run("check game --json");
    assert_eq!((ran.status, ran.err.as_str()), (Some(1), ""));
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let text = scratch.run("check game").fails(1);
    let wanted = [
        ("graphs/crate.wire", "positon", "did you mean `position`?"),
        ("graphs/expire.wire", "7.5", "without quotes"),
        ("graphs/knock.wire", "play_sound", "cut off"),
        ("graphs/thrower.wire", "raycats", "did you mean `raycast`?"),
        ("prefabs/ball.toml", "expires", "did you mean `graphs/expire.wire`?"),
        ("tests/win.toml", "standin ", "did you mean `standing`?"),
    ];
    assert_eq!(report["errors"], wanted.len());
    for (problem, (file, word, help)) in report["problems"].as_array().unwrap().iter().zip(wanted) {
        let file = format!("game/{file}");
        let line = scratch.read(&file).lines().position(|line| line.contains(word)).unwrap() + 1;
        assert_eq!((&problem["file"], &problem["line"]), (&file.as_str().into(), &line.into()));
        assert!(problem["help"].as_str().unwrap().contains(help), "{problem}");
        assert!(text.contains(&format!("{file}:{line}:")) && text.contains(help), "{text}");
    }
    assert!(scratch.run("run game --headless --ticks 1").fails(1).contains("raycats"));
}

#[test]
fn a_graph_that_loops_for_ever_is_stopped_and_named_and_the_game_goes_on() {
    let scratch = Scratch::with("crates");
    scratch.edit("game/graphs/crate.wire", "wait(0.1)", "");
    let ran = scratch.run("run game --headless --ticks 30");
    assert!(ran.err.contains("this loop was stopped"), "{}", ran.err);
    assert!(ran.err.contains("graphs/crate.wire:5, node `on start/while`, on `crate`"), "{}", ran.err);
    assert!(ran.ok().starts_with("tick 30 hash "));
    assert!(scratch.run("test game").out.ends_with("0 passed, 3 failed\n"));
}

#[test]
fn fmt_rewrites_only_what_it_can_read_and_check_rewrites_nothing() {
    let scratch = Scratch::with("empty");
    let (untidy, broken) = ("on start{ unknown( 1 );log(_) }", "on start { log(");
    scratch.write("game/graphs/untidy.wire", untidy);
    assert_eq!(
        scratch.run("fmt game --check"),
        Ran { status: Some(1), out: "would format game/graphs/untidy.wire\n".into(), err: String::new() }
    );
    assert_eq!(scratch.read("game/graphs/untidy.wire"), untidy);

    scratch.write("game/graphs/broken.wire", broken);
    assert!(scratch.run("fmt game").fails(1).contains("game/graphs/broken.wire:1:"));
    assert_eq!(scratch.read("game/graphs/untidy.wire"), "on start {\n  unknown(1)\n  log()\n}\n");
    assert_eq!(scratch.read("game/graphs/broken.wire"), broken);
}

#[test]
fn a_game_saved_on_windows_plays_and_formats_the_same() {
    let scratch = Scratch::with("crates");
    let play = "run game --headless --ticks 90 --scenario game/tests/win.toml";
    let clean = scratch.run(play).ok();
    for path in files(&scratch.path("game")) {
        std::fs::write(
            &path,
            format!("\u{feff}{}", std::fs::read_to_string(&path).unwrap().replace('\n', "\r\n")),
        )
        .unwrap();
    }
    std::fs::rename(scratch.path("game/prefabs"), scratch.path("game/Prefabs")).unwrap();
    assert_eq!(scratch.run(play).ok(), clean);
    assert_eq!(scratch.run("fmt game --check").ok(), "");
}

#[test]
fn a_recording_replays_to_the_same_hash_and_says_when_the_game_has_changed() {
    let scratch = Scratch::with("crates");
    let played =
        scratch.run("run game --headless --scenario game/tests/win.toml --seed 5 --record a.replay").ok();
    assert_eq!(
        scratch.run("run game --headless --replay a.replay"),
        Ran { status: Some(0), out: played.clone(), err: String::new() }
    );

    scratch.edit("game/graphs/thrower.wire", "speed = 30.0", "speed = 31.0");
    let changed = scratch.run("run game --headless --replay a.replay");
    assert!(changed.err.contains("has changed") && changed.out != played);

    scratch.run("new other").ok();
    assert!(scratch.run("run other --headless --replay a.replay").fails(1).contains("a replay of `game`"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_play_still_saves_its_recording() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let scratch = Scratch::with("empty");
    scratch.edit("game/graphs/walker.wire", "on tick", "on start { log(\"begun\") }\non tick");
    let mut command = scratch.command(PROGRAM, "run game --headless --ticks 99999999999 --record a.replay");
    let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "begun");
    Command::new("sh").args(["-c", &format!("kill -INT {}", game.id())]).status().unwrap();
    let last = lines.next().unwrap();
    assert!(game.wait().unwrap().success());
    assert_eq!(scratch.run("run game --headless --replay a.replay").ok(), format!("begun\n{last}\n"));
}

#[test]
fn nodes_describes_every_node_event_and_component() {
    let scratch = Scratch::new();
    let reference: Value = serde_json::from_str(&scratch.run("nodes --json").ok()).unwrap();
    let text = scratch.run("nodes").ok();
    for (list, sample) in [
        ("nodes", "raycast"),
        ("events", "hit"),
        ("values", "aim.from"),
        ("components", "Body"),
        ("behaviours", "racetrack"),
    ] {
        let entries = reference[list].as_array().unwrap();
        assert!(entries.iter().any(|entry| entry["name"] == sample));
        for entry in
            entries.iter().flat_map(|entry| entry["fields"].as_array().into_iter().flatten().chain([entry]))
        {
            let description = entry["description"].as_str().unwrap();
            assert!(description.ends_with('.') && text.contains(description), "{entry}");
        }
    }
    assert_eq!(
        scratch.run("nodes print").ok(),
        "NODES: Messages\n  log(value: any)  [step]\n      Writes a value in the editor's Console, or on the terminal.\n"
    );
    assert!(
        text.contains(
            "spawn(prefab: prefab, at: vec3, rotation?: rotation, parent?: entity) -> entity  [step]"
        ),
        "{text}"
    );
}
