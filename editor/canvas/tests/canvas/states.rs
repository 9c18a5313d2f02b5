//! State machines: their levels, arrows and commands.

use glam::Vec2;
use wirework_canvas::{Area, Command, Hit, Piece, Selection, Sheet};

use crate::fixture::*;

const GUARD: &str = "var bruises = 0

state awake {
  when bruises >= 3 {
    go asleep
  }

  state watching {
    on hit(speed) {
      if speed > 2 {
        go alarmed
      }
    }
  }

  state alarmed {
    on enter {
      wait(3)
      go watching
    }

    when not in_state(watching) and time > 60 {
      go asleep
    }
  }
}

state asleep {
}
";

fn causes(sheet: &Sheet) -> Vec<&str> {
    sheet.arrow_labels().map(|(go, _)| sheet.cause(go).unwrap()).collect()
}

#[test]
fn each_level_shows_its_own_cards_and_an_arrow_for_each_go_between_its_states() {
    let mut bench = Bench::new(GUARD);
    assert_eq!(bench.shown(), ["var bruises", "state awake", "state asleep"]);
    assert_eq!(causes(&bench.0), ["when bruises >= 3", "when not in_state(watching) and time > 60"]);
    assert!(bench.0.is_first(bench.id("state awake")) && !bench.0.is_first(bench.id("state asleep")));
    let (go, label) = bench.0.arrow_labels().next().unwrap();
    assert_eq!(bench.0.hit(label.centre(), 1.0), Hit::Piece(Piece::Arrow(go)));

    bench.enter("state awake");
    assert!(bench.shown().iter().all(|key| key.starts_with("state awake/")) && bench.shown().len() == 4);
    assert_eq!(causes(&bench.0), ["after 3 s", "on hit, if speed > 2"]);
}

#[test]
fn labels_keep_clear_of_cards_and_of_one_another() {
    let state = |from: usize| {
        let ways = (0..5)
            .filter(|to| (to + from) % 3 != 1)
            .map(|to| format!("when time > {from}{to} {{ go s{to} }}\n"));
        format!("state s{from} {{\n{}}}\n", ways.collect::<String>())
    };
    let sheet = Bench::new(&(0..5).map(state).collect::<String>()).0;
    let labels: Vec<_> = sheet.arrow_labels().map(|(_, label)| label).collect();
    assert_eq!(labels.len(), 16);
    for (index, label) in labels.iter().enumerate() {
        let mut others = sheet.cards().values().map(|card| card.rect).chain(labels[..index].iter().copied());
        assert!(others.all(|other| !other.overlaps(*label)), "{index}");
    }
}

#[test]
fn a_machine_is_built_from_nothing_and_new_nodes_join_the_state_in_view() {
    let mut bench = Bench::new("");
    bench.insert("state shut", None);
    bench.insert("state open", Some(bench.exit("state shut")));
    bench.fill("state shut/when", "condition", "time > 1");
    bench.run(Command::Connect(bench.exit("state open"), bench.entry("state shut")));
    bench.fill("state open/when", "condition", "game.score > 2");
    bench.enter("state open");
    bench.insert("on enter", None);
    bench.insert("log(1)", Some(bench.exit("state open/on enter")));
    bench.run(Command::Declare("var knocks = 0".to_owned()));
    assert_eq!(bench.0.level(), Some(bench.id("state open")));
    assert_eq!(
        bench.run(Command::Cut(bench.exit("state open/on enter"))),
        "var knocks = 0\n\nstate shut {\n  when time > 1 {\n    go open\n  }\n}\n\nstate open {\n  when game.score > 2 {\n    go shut\n  }\n\n  on enter {\n  }\n\n  loose {\n    log(1)\n  }\n}\n"
    );
    bench.0.look_into(None);
    assert!(
        bench
            .run(Command::MakeFirst(bench.id("state open")))
            .starts_with("var knocks = 0\n\nstate open {\n  when")
    );
    assert!(
        bench
            .refusal(Command::Connect(bench.exit("state open"), bench.input("var knocks", "value")))
            .contains("another state")
    );
}

#[test]
fn deleting_a_state_takes_its_inside_and_the_handlers_that_only_go_to_it() {
    let mut bench = Bench::new(GUARD);
    let text = bench.run(Command::Delete(bench.select(&["state asleep"])));
    assert!(!text.contains("asleep") && !text.contains("when") && text.contains("go alarmed"), "{text}");
    bench.enter("state awake");
    let go = bench.id("state awake/state alarmed/on enter/go watching");
    assert!(bench.run(Command::Delete([Piece::Arrow(go)].into())).contains("      wait(3)\n    }"));
    bench.0.look_into(None);
    assert_eq!(bench.run(Command::Delete(bench.select(&["state awake"]))), "var bruises = 0\n");
}

#[test]
fn a_copy_of_a_state_has_its_inside_under_new_names() {
    let original = Bench::new(GUARD);
    let chosen = original.select(&["state awake"]);
    let paste = Command::Insert { text: original.0.copy(&chosen), at: Vec2::new(0.0, 600.0), from: None };
    for command in [paste, Command::Duplicate(chosen)] {
        let mut bench = Bench(original.0.clone());
        let copy = bench.run(command).strip_prefix(GUARD).unwrap().to_owned();
        let renamed = ["awake", "watching", "alarmed"]
            .iter()
            .fold(GUARD.to_owned(), |text, name| text.replace(name, &format!("{name}_2")));
        assert!(copy.len() > 200 && renamed.contains(&copy), "{copy}");
        bench.assert_sound();
    }
}

#[test]
fn handlers_move_between_levels_and_a_state_cannot_hold_itself() {
    let mut bench = Bench::new("on tick {\n  log(1)\n}\n\nstate idle {\n}\n");
    let idle = Some(bench.id("state idle"));
    assert_eq!(
        bench.run(Command::MoveToLevel(bench.select(&["on tick/log"]), idle)),
        "state idle {\n  on tick {\n    log(1)\n  }\n}\n"
    );
    assert_eq!(
        bench.refusal(Command::MoveToLevel(bench.select(&["state idle"]), idle)),
        "A state cannot be inside itself."
    );
    bench.enter("state idle");
    let deep = (0..16).map(|depth| format!("state s{depth} {{ ")).collect::<String>() + &"}".repeat(16);
    assert_eq!(bench.refusal(Command::Declare(deep)), "States nest at most 16 deep.");
}

#[test]
fn an_error_shows_on_every_state_around_it() {
    let mut bench = Bench::new(&GUARD.replace("wait(3)", "wait(nothing)"));
    let wrong = |bench: &Bench| {
        let cards = bench.0.cards().iter().filter(|(_, card)| card.problem.is_some());
        cards.map(|(&id, _)| bench.0.title(id)).collect::<Vec<_>>()
    };
    assert_eq!(wrong(&bench), ["awake"]);
    bench.enter("state awake");
    assert_eq!(wrong(&bench), ["alarmed"]);
}

#[test]
fn each_level_keeps_its_own_places_and_frames() {
    let mut bench = Bench::new(GUARD);
    bench.enter("state awake");
    let (chosen, was) =
        (bench.select(&["state awake/when/go asleep"]), bench.at("state awake/when/go asleep"));
    bench.run(Command::Move { selection: chosen.clone(), by: Vec2::new(80.0, 16.0), onto: None });
    bench.run(Command::Frame(None, bench.0.frame_around(&chosen, Vec2::ZERO, "Nap")));
    assert!(bench.0.layout_text().unwrap().ends_with("\"Nap\" state awake\n"));

    bench.0.look_into(None);
    assert!(bench.0.frames().is_empty());
    bench.run(Command::Tidy(Selection::new()));
    bench.enter("state awake");
    bench.0 = bench.0.follow(&format!("var more = 1\n{GUARD}")).unwrap();
    assert_eq!(
        (bench.at("state awake/when/go asleep"), bench.0.frames().len()),
        (was + Vec2::new(80.0, 16.0), 1)
    );
}

#[test]
fn the_built_in_guard_opens_on_its_whole_diagram_at_a_size_that_can_be_read() {
    let (_, sheet) = template_sheets().into_iter().find(|it| it.0 == "behaviours/guard.wire").unwrap();
    // The board of a window of 1600 by 900, with every panel open.
    let mut camera = wirework_canvas::Camera::new(Vec2::new(990.0, 610.0));
    camera.open_on(&sheet);
    let states = sheet.graph().states().map(|(_, id)| sheet.cards()[&id].rect);
    let parts: Vec<_> = states.chain(sheet.arrow_labels().map(|it| it.1)).collect();
    assert!(parts.len() > 20 && camera.zoom() > 0.8, "{}", camera.zoom());
    for (nth, part) in parts.iter().enumerate() {
        assert!(camera.seen().holds(part.min) && camera.seen().holds(part.max));
        assert!(parts[..nth].iter().all(|other| !other.overlaps(*part)));
    }
}
