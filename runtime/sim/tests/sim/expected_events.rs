use wirework_sim::{Driver, Scenario, Session};

use crate::fixture::{SETTINGS, game, source};

/// What is wrong with a scenario of one step, or else how it fails.
fn failures(step: &str) -> Vec<String> {
    let graph = "every 0.5 { game.score += 1; send(ring, to: find(\"bell\"), pitch: game.score, word: \"dong\") }\n\
        when game.score == 3 { restart() }";
    let files = [
        ("game.toml", &*format!("{SETTINGS}[events.ring]\npitch = \"int\"\nword = \"text\"")),
        ("levels/main.toml", "graphs = \"graphs/main.wire\"\n[entities.bell]\n[entities.gong]"),
        ("graphs/main.wire", graph),
        ("tests/it.toml", &format!("steps = [{{ at = 2.2, {step} }}, {{ at = 3 }}]")),
    ];
    let game = game(&files);
    let problems = match Scenario::all(&source(&files), game.names()).remove(0).1 {
        Ok(scenario) => {
            let mut session =
                Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap();
            (0..200).for_each(|_| session.tick());
            session.failures().to_vec()
        }
        Err(problems) => problems,
    };
    problems.iter().map(|problem| format!("{}; {}", problem.message, problem.help)).collect()
}

#[test]
fn events_are_counted_up_to_their_step_and_through_a_restart() {
    for step in [
        r#"expect_event = "ring""#,
        r#"expect_event = [{ event = "ring", count = 4 }, { event = "level_started", count = 2 }]"#,
        r#"expect_event = { event = "ring", where = 'pitch == 1 and word == "dong"', count = 2 }"#,
        r#"expect_event = { event = "ring", since = 1.2, count = 2 }"#,
        r#"expect_event = { event = "ring", since = 2, where = 'to == [find("bell")] and pitch == game.score' }"#,
        r#"expect_no_event = ["died", { event = "ring", where = "pitch > 3" }, { event = "ring", since = 2.1 }]"#,
    ] {
        assert_eq!(failures(step), [""; 0], "{step}");
    }
}

#[test]
fn a_failure_says_what_was_sent() {
    for (step, help) in [
        (r#"expect_event = "died""#, "it was never sent"),
        (r#"expect_event = { event = "ring", count = 3 }"#, "it was sent 4 times"),
        (
            r#"expect_event = { event = "ring", where = 'contains(to, find("gong"))' }"#,
            "it was sent 4 times, and `where` held for 0",
        ),
        (r#"expect_no_event = { event = "ring", since = 2 }"#, "it was sent once"),
        (
            r#"expect_no_event = { event = "ring", where = "position_of(none).x > 0" }"#,
            "`where` cannot be worked out: the entity is none",
        ),
    ] {
        assert_eq!(failures(step), [format!("this does not hold at 2.2 s; {help}")]);
    }
}

#[test]
fn mistakes_are_found_before_it_runs() {
    for (step, words) in [
        (r#"expect_event = "rign""#, "there is no event `rign`; did you mean `ring`?"),
        (r#"expect_event = { count = 1 }"#, "this does not say which event"),
        (r#"expect_event = { event = "ring", where = "pich > 1" }"#, "did you mean `pitch`?"),
        (r#"expect_event = { event = "ring", where = "pitch" }"#, "an expectation is true or false"),
        (r#"expect_event = { event = "ring", since = 3 }"#, "`since` is out of range"),
        (r#"expect_no_event = { event = "ring", count = 1 }"#, "`count`"),
        (r#"expect_no_event = "start""#, "`start` is not sent"),
    ] {
        let found = failures(step);
        assert!(found.len() == 1 && found[0].contains(words), "{step}: {found:?}");
    }
}
