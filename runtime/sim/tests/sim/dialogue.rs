//! `say`, `answer` and `choose`.

use wirework_sim::{Key, PadButton, Session, Simulation};

use crate::fixture::*;

const TALK: &str = r#"on pressed jump { log("jumped") }
on pressed interact ignore_while_running {
  say("Halt!", who: "Guard")
  loop {
    choose {
      answer("Here is a coin", only_if: game.score > 0)
      say("Pass.")
      break
    } or {
      answer("Beg")
      game.score += 1
      say("Take {game.score}.")
    } or {
      answer("Leave")
      break
    }
  }
  log("done")
}"#;

fn talking(graph: &str) -> Session {
    let mut game = playable("", graph);
    strike(&mut game, &[Key::E]);
    game
}

#[test]
fn lines_wait_for_the_player_and_answers_come_and_go_with_their_conditions() {
    let mut game = talking(TALK);
    run(&mut game, 300);
    assert_eq!(
        (shown(&game), value(&mut game, "is_talking()")),
        ("Guard|Halt!|Continue".into(), "true".into())
    );
    assert_eq!(strike(&mut game, &[Key::Space]), [""; 0], "the key that goes on does not also jump");
    assert_eq!(shown(&game), "Guard|Halt!|1.  Beg|2.  Leave");
    click(&mut game, &["Beg", "Continue"]);
    assert_eq!(shown(&game), "Take 1.|1.  Here is a coin|2.  Beg|3.  Leave");
    strike(&mut game, &[Key::Digit1]);
    assert_eq!(thumb(&mut game, 0, &[PadButton::South]), ["done"]);
    assert_eq!((shown(&game), strike(&mut game, &[Key::Space])), (String::new(), vec!["jumped".into()]));
}

#[test]
fn a_dialogue_goes_on_after_a_pause_a_restored_snapshot_and_a_load() {
    let mut game = playable("[entities.menus]\nMenus = { saves = true }", TALK);
    strike(&mut game, &[Key::E, Key::Enter]);
    let (asked, snapshot) = (shown(&game), game.simulation().snapshot().unwrap());
    strike(&mut game, &[Key::Escape]);
    click(&mut game, &["Save"]);
    assert_eq!(shown(&game), format!("Saved|{asked}"));
    assert_eq!(click(&mut game, &["Leave"]), ["done"]);

    strike(&mut game, &[Key::Escape]);
    click(&mut game, &["Load"]);
    run(&mut game, 2);
    assert!(shown(&game).ends_with(&asked));
    assert_eq!(click(&mut game, &["Leave"]), ["done"]);

    *game.simulation_mut() = Simulation::restore(game.simulation().game().clone(), snapshot).unwrap();
    assert_eq!(shown(&game), asked);
    assert_eq!(click(&mut game, &["Leave"]), ["done"]);
}

#[test]
fn a_line_goes_with_its_run_and_a_choice_can_have_a_time_limit() {
    let mut game = talking(
        "on pressed interact { race { say(\"Wait\") } or { wait(0.5) }; choose { answer(\"Now\") } or { wait(1); log(\"late\") } }",
    );
    assert_eq!(shown(&game), "Wait|Continue");
    run(&mut game, 40);
    assert_eq!(shown(&game), "1.  Now");
    assert_eq!((run(&mut game, 60), shown(&game)), (vec!["late".into()], String::new()));
}

#[test]
fn a_choice_with_no_answer_that_can_be_given_is_a_fault_and_not_a_hang() {
    let mut game = playable(
        "",
        "on start { choose { answer(\"A\", only_if: false) } or { answer(\"B\", only_if: false) } }",
    );
    let said = run(&mut game, 5);
    assert!(said.len() == 1 && said[0].contains("no answer can be given"), "{said:?}");
}
