//! Shipped games, as their players meet them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::desktop::Desktop;
use crate::pictures::{WHOLE, share};
use crate::program::{Scratch, files};

const CRASHES: &str = "data/wirework/games/game/crashes";

fn open(scratch: &Scratch, program: &str, arguments: &str, title: &str) -> Desktop {
    Desktop::start_command(scratch, scratch.command(scratch.path(program), arguments), [1280, 720], title)
}

/// A shipped game of one graph and no title, with K bound to the action `act`, and Escape to quitting.
fn shipped(name: &str, variables: &str, graph: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "game/game.toml",
        format!("format = 1\nname = '{name}'\nstart = 'main'\n[variables]\n{variables}"),
    );
    scratch.write("game/controls.wire", "action act = key(\"K\")\naction quit = key(\"Escape\")");
    scratch.write(
        "game/levels/main.toml",
        "graphs = 'graphs/main.wire'\n[entities.menus]\nMenus = { title = false }",
    );
    scratch.write("game/graphs/main.wire", format!("{graph}\non pressed quit {{ quit() }}"));
    scratch.ship("out").ok();
    scratch
}

#[test]
fn every_template_plays_in_a_window_with_its_source_gone_and_gives_the_same_hash() {
    for template in Scratch::new().run("templates").ok().lines() {
        let (maker, stranger) = (Scratch::with(template), Scratch::new());
        maker.ship("out").ok();
        let mut scenarios = files(&maker.path("game/tests"));
        scenarios.sort();
        let scenario = scenarios.last().unwrap().display();
        let wanted = maker
            .run(&format!("run game --headless --scenario {scenario} --ticks 400 --record a.replay"))
            .ok();
        let idle = maker.run("run game --headless --ticks 90 --seed 7").ok();
        for (from, to) in [("out/game", "moved"), ("a.replay", "a.replay"), (&scenario.to_string(), "a.toml")]
        {
            std::fs::rename(maker.path(from), stranger.path(to)).unwrap();
        }
        drop(maker);

        assert_eq!(
            stranger.run_shipped("moved", "--headless --scenario a.toml --ticks 400").ok(),
            wanted,
            "{template}"
        );
        assert_eq!(stranger.run_shipped("moved", "--headless --replay a.replay").ok(), wanted, "{template}");
        assert_eq!(stranger.run_shipped("moved", "--headless --ticks 90 --seed 7").ok(), idle, "{template}");
        let command = stranger.command(stranger.path("moved"), "--record b.replay");
        let mut desktop = Desktop::start_command(&stranger, command, [534, 300], "^game$");
        desktop.wait_to_see("a lit level behind the title", |picture| {
            share(picture, WHOLE, |[r, g, b]| r.max(g).max(b) > 24) > 0.4
        });
        desktop.xdotool("key Return keydown d mousemove --window WINDOW 225 150 click 1 sleep 0.3 keyup d");
        let played = desktop.quit().ok();
        let again = Scratch::with(template);
        assert_eq!(
            again.run(&format!("run game --headless --replay {}", stranger.path("b.replay").display())).ok(),
            played
        );
        assert!(!stranger.path(CRASHES).exists());
    }
}

#[test]
fn saves_and_the_window_s_settings_are_kept_in_the_game_s_own_folder() {
    let graph = "on start { if has_save(\"../x\") { load_game(\"../x\") } }
        on pressed act { game.n += 1; save_game(\"../x\"); set_vsync(); quit() }
        on game_loaded { log(game.n) }";
    let (scratch, folder) = (shipped("../x", "n = 0", graph), "data/wirework/games/%2E.%2Fx");
    let mut desktop = open(&scratch, "out/_._x", "", "^../x$");
    desktop.xdotool("windowsize --sync WINDOW 640 400");
    desktop.wait_to_see("a picture", |picture| share(picture, WHOLE, |[_, _, blue]| blue > 80) > 0.3);
    desktop.xdotool("key F11 key k");
    desktop.ended().ok();
    let settings = scratch.read(&format!("{folder}/window.toml"));
    assert_eq!(settings, include_str!("../formats/window-1.toml"));
    assert_eq!(files(&scratch.path("data")).len(), 2);
    assert!(scratch.path(&format!("{folder}/%2E.%2Fx.save")).is_file());

    let mut desktop = open(&scratch, "out/_._x", "--windowed", "^../x$");
    desktop.wait_to_see("the size that it had", |picture| picture.dimensions() == (640, 400));
    desktop.xdotool("sleep 1 key Escape");
    assert!(desktop.ended().ok().starts_with("1\ntick "));
    assert_eq!(
        scratch.read(&format!("{folder}/window.toml")),
        settings.replace("fullscreen = true", "fullscreen = false")
    );
    assert!(
        scratch.run_shipped("out/_._x", "--headless --ticks 5").ok().starts_with("tick 5"),
        "headless, it has no saves"
    );
}

/// The log and the replay of the one crash that there has been.
fn report(scratch: &Scratch) -> (String, String) {
    let mut reports = files(&scratch.path(CRASHES));
    reports.sort();
    let [log, replay] = &reports[..] else { panic!("{reports:?}") };
    (std::fs::read_to_string(log).unwrap(), replay.display().to_string())
}

#[test]
fn with_no_vulkan_driver_the_player_is_told_in_a_window_and_a_log_is_written() {
    let scratch = shipped("game", "", "");
    let mut command = scratch.command(scratch.path("out/game"), "");
    command
        .env("VK_ICD_FILENAMES", scratch.path("none.json"))
        .env("VK_DRIVER_FILES", scratch.path("none.json"));
    let mut desktop = Desktop::start_command(&scratch, command, [1280, 720], "^game cannot start$");
    desktop.xdotool("sleep 0.5");
    desktop
        .wait_to_see("words", |picture| (0.005..0.2).contains(&share(picture, WHOLE, |[red, ..]| red > 150)));
    desktop.close_with("Return");
    let err = desktop.ended().fails(1);
    assert!(err.contains("error: no Vulkan driver was found") && err.contains(CRASHES), "{err}");
    assert!(report(&scratch).0.contains("no Vulkan driver was found"));
}

#[test]
fn after_a_crash_the_player_is_told_and_its_replay_plays_up_to_it() {
    let scratch = shipped("game", "", "on pressed act { log(\"pressed at {time}\") }");
    let mut desktop = open(&scratch, "out/game", "", "^game$");
    desktop.xdotool("key k");
    let pressed =
        desktop.wait("the press", |_| Some(scratch.read("desktop/out")).filter(|out| out.ends_with('\n')));
    desktop.xdotool("sleep 0.2");
    desktop.signal("ABRT");
    desktop.turn_to("^game has stopped$");
    desktop.close_with("Escape");
    let (log, replay) = report(&scratch);
    assert!(
        log.starts_with("game 1.0 ") && log.contains(&pressed) && log.contains("ended without warning"),
        "{log}"
    );
    assert!(scratch.run(&format!("run game --headless --replay {replay}")).ok().starts_with(&pressed));
}

#[test]
fn killed_during_a_save_200_times_a_game_always_finds_the_old_save_or_the_new() {
    // Each tick saves a count, and a long list that has to agree with it. What a tick logs is printed once it has saved.
    let graph = "on start { if has_save() { load_game() } else { game.is_going = true } }
        on game_loaded { log(\"loaded {game.n} {game.all[0]} {game.all[4999]}\") }
        on load_failed(reason) { log(reason) }
        on save_failed(reason) { log(reason) }
        on tick { if game.is_going { game.n += 1; game.all = repeated(game.n, 5000); save_game(); log(game.n) } }";
    let scratch = shipped("game", "n = 0\nis_going = false\nall = { type = 'list<int>' }", graph);
    let is_being_written = || scratch.path("saves").read_dir().is_ok_and(|entries| entries.count() > 1);
    let (mut confirmed, mut interrupted) = (None, 0);
    for round in 0.. {
        let mut command =
            scratch.command(scratch.path("out/game"), "--headless --ticks 99999999 --saves saves");
        let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map(Result::unwrap);
        if let Some(old) = confirmed {
            let found = lines.next().unwrap();
            assert!(
                [old, old + 1].iter().any(|n| found == format!("loaded {n} {n} {n}")),
                "after {old}: {found}"
            );
        }
        let first = lines.next().unwrap();
        while !is_being_written() {}
        std::thread::sleep(Duration::from_micros(round % 4 * 40));
        game.kill().unwrap();
        game.wait().unwrap();
        confirmed = Some(lines.last().unwrap_or(first).parse::<u32>().unwrap());
        if interrupted == 200 {
            break;
        }
        interrupted += u32::from(is_being_written());
        assert!(round < 5000, "only {interrupted} kills came in the middle of a write");
    }
}
