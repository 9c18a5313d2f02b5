//! Finding nodes, and completing formulas.

use glam::Vec2;
use wirework_canvas::{Command, Palette, Port, Sheet};
use wirework_graph::Severity;

use crate::fixture::*;

fn found(sheet: &Sheet, from: Option<Port>, typed: &str) -> Vec<String> {
    Palette::new(sheet, from.as_ref()).search(typed).into_iter().map(|entry| entry.title.clone()).collect()
}

#[test]
fn search_forgives_slips_and_knows_synonyms_and_descriptions() {
    let bench = Bench::new("");
    let cases = [
        ("wait", "Wait"),
        ("DESTORY", "Destroy"),
        ("kill", "Destroy"),
        ("delay", "Wait"),
        ("plsnd", "Play sound"),
        ("add score", "Add to game.score"),
        ("branch", "If"),
        ("+", "Add  +"),
        ("set color", "Set Shape.color"),
        ("octave", "Play sound"),
        ("pickup", "On trigger enter"),
        ("set location", "Set position"),
        ("get location", "Get Transform.position"),
        ("begin play", "On start"),
        ("spawn actor", "Spawn"),
        ("print string", "Log"),
        ("hide", "Hide"),
        ("state machine", "New state"),
        ("timeout", "Race"),
        ("touch", "Touching"),
        ("throw pressed", "On throw pressed"),
    ];
    let firsts = cases.map(|(typed, title)| (typed, title, found(&bench.0, None, typed).into_iter().next()));
    let wrong: Vec<_> = firsts.iter().filter(|(_, title, first)| first.as_deref() != Some(title)).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
    let touching = found(&bench.0, None, "touching");
    let events: Vec<&String> = touching.iter().take(6).filter(|title| title.starts_with("On ")).collect();
    assert!(events.len() >= 2 && events[..2] == ["On hit", "On trigger enter"], "{touching:?}");
    let overlap = found(&bench.0, None, "overlap");
    assert!(
        !["Lose", "Divide", "Remainder"].iter().any(|word| overlap.concat().contains(word)),
        "{overlap:?}"
    );
    assert_eq!(found(&bench.0, None, "zzzz"), [""; 0]);
}

#[test]
fn all_that_is_offered_for_a_pin_can_be_wired_to_it() {
    let bench = Bench::new("on hit {\n  wait(_)\n  if _ {\n  }\n}\n");
    let ports = [
        bench.exit("on hit/wait"),
        bench.entry("on hit/wait"),
        bench.output("on hit", "other"),
        bench.output("on hit", "point"),
        bench.input("on hit/wait", "seconds"),
        bench.input("on hit/if", "condition"),
    ];
    let everything = Palette::new(&bench.0, None).search("").len();
    for port in ports {
        let palette = Palette::new(&bench.0, Some(&port));
        assert!((10..everything).contains(&palette.search("").len()));
        for entry in palette.search("") {
            let sheet = bench
                .0
                .apply(Command::Insert { text: entry.text.clone(), at: Vec2::ZERO, from: Some(port.clone()) })
                .unwrap()
                .sheet;
            let cut = sheet.apply(Command::Cut(port.clone())).unwrap().sheet;
            assert_ne!(cut.text(), sheet.text(), "{} was not wired to {port:?}", entry.title);
        }
    }
    assert!(!found(&bench.0, Some(bench.output("on hit", "other")), "").contains(&"Wait".to_owned()));
}

#[test]
fn every_entry_makes_a_card_whose_only_fault_is_to_be_unfinished() {
    for file in ["", "controls.wire"] {
        let sheet = Sheet::read(words("crates", file), "var hits = 0\n", "").unwrap();
        for entry in Palette::new(&sheet, None).search("") {
            let changed = sheet
                .apply(Command::Insert { text: entry.text.clone(), at: Vec2::Y * 300.0, from: None })
                .unwrap();
            assert!(!changed.made.is_empty() && !entry.description.is_empty(), "{}", entry.title);
            assert_reopens_the_same(&changed.sheet);
            for problem in changed.sheet.cards().values().filter_map(|card| card.problem.as_ref()) {
                let unfinished =
                    ["is empty", "nothing leads", "nothing reads", "not inside a loop", "ends a function"]
                        .iter()
                        .any(|words| problem.message.contains(words));
                assert!(
                    unfinished
                        && (problem.severity == Severity::Warning
                            || ["Action", "When"].contains(&entry.title.as_str())),
                    "{}: {}",
                    entry.title,
                    problem.message
                );
            }
        }
    }
}

#[test]
fn a_statement_is_told_from_words_to_search_for() {
    let sheet = Bench::new("").0;
    for (typed, is_sound) in [
        ("game.score += 1", Some(true)),
        ("if time > 3", Some(true)),
        ("self.Shape", Some(true)),
        ("wait(", Some(false)),
        ("play sound", None),
        ("+", None),
    ] {
        assert_eq!(Palette::statement(&sheet, typed).map(|sound| sound.is_ok()), is_sound, "{typed}");
    }
}

#[test]
fn completion_follows_types_along_a_path() {
    let bench = Bench::new("on hit {\n  wait(_)\n  spawn(_)\n  log(_)\n  destroy(_)\n}\n");
    let first = |key: &str, pin: &str, typed: &str| {
        let completion = bench.0.complete_input(&bench.slot(key, pin), typed);
        completion.suggestions.first().map(|found| format!("{}{}", &typed[..completion.from], found.text))
    };
    for (typed, whole) in [
        ("2 * spe", "2 * speed"),
        ("game.sc", "game.score"),
        ("other.tr", "other.Transform."),
        ("other.Transform.position.", "other.Transform.position.x"),
        ("find(\"gro", "find(\"ground\""),
        ("position_of(find(\"ground\")).", "position_of(find(\"ground\")).x"),
        ("raycast(from: point).dis", "raycast(from: point).distance"),
        ("lenght", "length("),
    ] {
        assert_eq!(first("on hit/wait", "seconds", typed).as_deref(), Some(whole));
    }
    assert_eq!(first("on hit/spawn", "prefab", "stand").as_deref(), Some("prefabs/stand.toml"));
    assert_eq!(first("on hit/destroy", "entity", "").as_deref(), Some("other"));
    assert_eq!(first("on hit/log", "value", "é is {game.sh").as_deref(), Some("é is {game.shots"));
    assert_eq!(first("on hit/log", "value", "game"), None);
}
