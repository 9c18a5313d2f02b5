//! What each command does to the text.

use glam::Vec2;
use wirework_canvas::{Command, End, Missing, Port};
use wirework_ecs::Type;
use wirework_graph::Severity;
use wirework_graph::model::Flow;

use crate::fixture::*;

#[test]
fn a_coin_is_wired_from_nothing() {
    let mut bench = Bench::new("");
    bench.insert("on trigger_enter", None);
    bench.insert("game.score += 1", Some(bench.exit("on trigger_enter")));
    let text = bench.insert("destroy(self)", Some(bench.exit("on trigger_enter/set")));
    assert_eq!(text, "on trigger_enter {\n  game.score += 1\n  destroy(self)\n}\n");
    assert_eq!(bench.0.title(bench.id("on trigger_enter/set")), "Add to game.score");
    assert_no_overlap("it", &bench.0);
}

#[test]
fn a_step_from_a_wired_exit_goes_between_and_deleting_it_closes_the_gap() {
    const BEFORE: &str = "on start {\n  log(1)\n}\n";
    let mut bench = Bench::new(BEFORE);
    assert_eq!(
        bench.insert("if time > 1", Some(bench.exit("on start"))),
        "on start {\n  if time > 1 {\n    log(1)\n  }\n}\n"
    );
    assert_no_overlap("it", &bench.0);
    assert_eq!(bench.run(Command::Delete(bench.select(&["on start/if"]))), BEFORE);
}

#[test]
fn a_node_pulled_from_an_output_takes_the_value_and_the_flow() {
    let mut bench = Bench::new("on hit {\n}\n");
    assert_eq!(
        bench.insert("destroy(self)", Some(bench.output("on hit", "other"))),
        "on hit(other) {\n  destroy(other)\n}\n"
    );
    assert_eq!(bench.run(Command::Cut(bench.output("on hit", "other"))), "on hit {\n  destroy()\n}\n");
}

#[test]
fn names_that_the_text_made_up_go_when_their_wires_do() {
    let mut bench = Bench::new("on start {\n  wait(_)\n  log()\n}\n");
    assert!(bench.insert("sin(time)", None).contains("def the_sin = sin(time)"));
    let sin = bench.output("def the_sin", "result");
    let once = "on start {\n  wait(sin(time))\n  log()\n}\n";
    assert_eq!(bench.run(Command::Connect(sin.clone(), bench.input("on start/wait", "seconds"))), once);
    let twice = bench.run(Command::Connect(bench.input("on start/log", "value"), sin));
    assert_eq!(twice, "on start {\n  def the_sin = sin(time)\n  wait(the_sin)\n  log(the_sin)\n}\n");
    assert_eq!(bench.run(Command::Cut(bench.input("on start/log", "value"))), once);
}

#[test]
fn a_step_that_is_cut_off_stays_a_step_and_keeps_its_readers() {
    const WHOLE: &str = "on start {\n  let roll = random()\n  log(roll)\n}\n";
    let mut bench = Bench::new(WHOLE);
    let (roll, log) = (bench.id("on start/roll"), bench.id("on start/log"));
    bench.run(Command::Connect(bench.exit("on start"), Port::Entry(log)));
    let cut = bench.run(Command::Cut(Port::Exit(roll, Flow::Next)));
    assert_eq!(cut, "on start {\n  log(@roll)\n}\n\nloose {\n  let roll = random()\n}\n");
    bench.run(Command::Connect(bench.exit("on start"), Port::Entry(roll)));
    assert_eq!(bench.run(Command::Connect(Port::Exit(roll, Flow::Next), Port::Entry(log))), WHOLE);
}

#[test]
fn a_wire_that_cannot_connect_says_why() {
    let bench = Bench::new("on hit(speed) {\n  wait(speed * 2)\n  for n in 0..3 {\n    log(n)\n  }\n}\n");
    let why = |a: Port, b: Port| bench.refusal(Command::Connect(a, b));
    assert_eq!(
        why(bench.output("on hit", "other"), bench.input("on hit/wait", "seconds")),
        "`seconds` takes float, and this is entity."
    );
    assert!(
        why(bench.output("on hit", "speed"), bench.input("on hit/n", "to"))
            .ends_with("Put a Round node between them.")
    );
    assert!(why(bench.exit("on hit/log"), bench.entry("on hit/wait")).contains("circle"));
    assert!(why(bench.exit("on hit"), bench.input("on hit/wait", "seconds")).contains("do not mix"));
    assert!(why(bench.exit("on hit"), bench.exit("on hit/wait")).contains("outputs"));
    assert!(
        why(bench.output("on hit/multiply", "result"), bench.input("on hit/multiply", "a"))
            .contains("itself")
    );
    assert!(
        why(bench.output("on hit", "other"), bench.input("on hit/multiply", "a"))
            .contains("cannot combine entity with int")
    );
}

#[test]
fn what_is_typed_on_a_pin_is_taken_as_its_type_would_suggest_and_reads_back_as_typed() {
    let cases = [
        ("show_message()", "text", "Score {game.score}", "show_message(\"Score {game.score}\")"),
        ("show_message()", "text", "=game.score", "show_message(game.score)"),
        ("show_message()", "text", "at {find(\"score\")}", "show_message(\"at {find(\"score\")}\")"),
        ("spawn()", "prefab", "prefabs/ball.toml", "spawn(\"prefabs/ball.toml\")"),
        ("spawn()", "at", "0, 1.5, -2", "spawn(at: vec3(0, 1.5, -2))"),
        ("wait()", "seconds", "time / 2", "wait(time / 2)"),
    ];
    for (step, pin, typed, written) in cases {
        let (mut bench, key) = (
            Bench::new(&format!("on start {{\n  {step}\n}}\n")),
            format!("on start/{}", &step[..step.len() - 2]),
        );
        assert_eq!(bench.fill(&key, pin, typed), format!("on start {{\n  {written}\n}}\n"));
        assert_eq!(bench.0.typed(&bench.slot(&key, pin)), typed);
    }
    let mut bench =
        Bench::new("param speed = 1.5\n\non start {\n  destroy()\n  log()\n  self.Shape.color = _\n}\n");
    bench.fill("param speed", "value", "3");
    bench.fill("on start/destroy", "entity", " Ground ");
    bench.fill("on start/log", "value", "say \"é\" # twice");
    let text = bench.fill("on start/set", "value", "#f80");
    assert_eq!(
        text,
        "param speed = 3.0\n\non start {\n  destroy(find(\"ground\"))\n  log(\"say \\\"é\\\" # twice\")\n  self.Shape.color = \"#f80\"\n}\n"
    );
    assert!(
        bench
            .refusal(Command::Fill(bench.slot("param speed", "value"), "1 +".into()))
            .starts_with("Expected a value, found the end;")
    );
}

#[test]
fn names_in_a_typed_formula_become_wires_to_what_is_in_scope() {
    let mut bench = Bench::new(
        "on hit {\n  def ray = raycast(from: aim.from, direction: aim.direction)\n  log(ray.hit)\n  wait(ray.distance)\n  log()\n}\n",
    );
    let text = bench.fill("on hit/log 2", "value", "=ray.point * speed");
    assert!(text.starts_with("on hit(speed) {") && text.ends_with("  log(ray.point * speed)\n}\n"), "{text}");
    assert!(bench.0.cards().values().all(|card| card.problem.is_none()));

    // A name that means nothing in a loose step is found once the step joins a handler.
    bench.insert("destroy(other)", None);
    let text = bench.run(Command::Connect(bench.exit("on hit/log 2"), bench.entry("loose/destroy")));
    assert!(text.starts_with("on hit(speed, other) {") && text.ends_with("  destroy(other)\n}\n"), "{text}");
}

#[test]
fn a_formula_expands_and_collapses_and_names_swap_with_wires_without_touching_the_text() {
    const TEXT: &str = "on hit(speed) {\n  wait(speed * 2 + time / 3)\n}\n";
    let mut bench = Bench::new(TEXT);
    assert_eq!(bench.0.title(bench.id("on hit/add")), "speed * 2 + time / 3");
    assert_eq!(bench.run(Command::Expand(bench.select(&["on hit/add"]))), TEXT);
    assert_eq!((bench.0.cards().len(), bench.0.title(bench.id("on hit/add")).as_str()), (5, "Add  +"));
    assert_no_overlap("it", &bench.0);
    assert_eq!(bench.run(Command::Collapse(bench.select(&["on hit/add"]))), TEXT);
    assert_eq!(bench.run(Command::Link(bench.slot("on hit/multiply", "a"), true)), TEXT);
    assert_eq!(bench.run(Command::Collapse(bench.select(&["on hit/add"]))), TEXT);
    assert_eq!(
        (bench.0.cards().len(), bench.0.typed(&bench.slot("on hit/wait", "seconds")).as_str()),
        (2, "speed * 2 + time / 3")
    );
    assert_eq!(bench.run(Command::Link(bench.slot("on hit/wait", "seconds"), false)), TEXT);
    assert_eq!(
        bench.run(Command::Retype(bench.id("on hit/add"), "speed".into())),
        "on hit(speed) {\n  wait(speed)\n}\n"
    );
}

#[test]
fn a_card_dropped_on_a_wire_goes_into_it() {
    let mut bench =
        Bench::new("on hit(speed) {\n  wait(speed)\n}\n\nloose {\n  log(1)\n}\n\ndef value = _ * 2\n");
    let drop = |bench: &Bench, key, onto| Command::Move {
        selection: bench.select(&[key]),
        by: bench.at("on hit/wait") - bench.at(key),
        onto: Some(onto),
    };
    bench.run(drop(&bench, "loose/log", End::Exit(bench.id("on hit"), Flow::Next)));
    let text = bench.run(drop(&bench, "def value", End::Input(bench.slot("on hit/wait", "seconds"))));
    assert_eq!(text, "on hit(speed) {\n  log(1)\n  wait(speed * 2)\n}\n");
}

#[test]
fn copies_are_wire_text_and_paste_in_the_same_shape() {
    let mut bench = Bench::new("on hit(other) {\n  wait(1)\n  destroy(other)\n}\n");
    bench.run(Command::Move {
        selection: bench.select(&["on hit/destroy"]),
        by: Vec2::new(8.0, 64.0),
        onto: None,
    });
    let (copied, apart) = (
        bench.0.copy(&bench.select(&["on hit/wait", "on hit/destroy"])),
        bench.at("on hit/destroy") - bench.at("on hit/wait"),
    );
    assert!(copied.starts_with("loose {\n  wait(1)\n  destroy(other)\n}\n\n#@ layout 1\n"), "{copied}");

    let mut other = Bench::new("on trigger_enter {\n}\n");
    other.insert(&copied.replace('\n', "\r\n"), None);
    let text = other.run(Command::Connect(other.exit("on trigger_enter"), other.entry("loose/wait")));
    assert_eq!(text, "on trigger_enter(other) {\n  wait(1)\n  destroy(other)\n}\n");
    assert_eq!(other.at("on trigger_enter/destroy") - other.at("on trigger_enter/wait"), apart);
    assert!(
        other
            .refusal(Command::Insert { text: "Dear Sir,".into(), at: Vec2::ZERO, from: None })
            .starts_with("This is a value, not a step")
    );

    assert!(
        bench
            .run(Command::Duplicate(bench.select(&["on hit/destroy"])))
            .ends_with("loose {\n  destroy(@other)\n}\n")
    );
    assert_no_overlap("it", &bench.0);
}

#[test]
fn an_edit_leaves_lines_that_were_written_by_hand_as_they_were() {
    let written = "on start{\n\twait( 1 )   # a pause\n\n\n\tlog(1.50)\n}\non tick { log(1); log(2) }\n";
    let mut bench = Bench::new(written);
    assert_eq!(bench.fill("on start/log", "value", "=2"), written.replace("\tlog(1.50)", "  log(2)"));
}

#[test]
fn errors_are_on_their_cards_and_missing_names_can_be_declared() {
    let bench = Bench::new("on start {\n  wait(\"x\")\n  game.lives = 1.5\n}\n\nloose {\n  wiat(1)\n}\n");
    let problem = |key| {
        bench.0.cards()[&bench.id(key)]
            .problem
            .as_ref()
            .map(|problem| (problem.severity, problem.message.as_str()))
    };
    assert_eq!(problem("on start"), None);
    assert_eq!(
        problem("on start/wait"),
        Some((Severity::Error, "`seconds` needs a float, but this is text"))
    );
    assert_eq!(problem("loose/wiat"), Some((Severity::Warning, "there is no node `wiat`")));
    assert_eq!(bench.0.missing(&[].into()), Some(Missing::GameVariable("lives".into(), Type::Float)));
    assert_eq!(
        Bench::new("on start {\n  send(alarm)\n}").0.missing(&[].into()),
        Some(Missing::Event("alarm".into()))
    );

    let mut bench = Bench::new("## About.\n\non start {\n  wait(pause)\n}\n");
    assert_eq!(bench.0.missing(&[].into()), Some(Missing::Variable("pause".into(), Type::Float)));
    assert_eq!(
        bench.run(Command::Declare("param pause = 0.0".into())),
        "## About.\n\nparam pause = 0.0\n\non start {\n  wait(pause)\n}\n"
    );
    assert!(bench.refusal(Command::Declare("var pause = 1".into())).contains("already"));
    assert_no_overlap("it", &bench.0);
}

#[test]
fn a_refusal_names_a_pin_as_its_card_does_and_values_stay_in_their_handlers() {
    let bench = Bench::new("on hit {\n  game.score += 1\n}\n\non start {\n  wait(1)\n}\n");
    let why = |output: &str, to: Port| bench.refusal(Command::Connect(bench.output("on hit", output), to));
    assert!(why("other", bench.input("on hit/set", "value")).starts_with("`amount` takes"));
    assert!(why("speed", bench.input("on start/wait", "seconds")).contains("keep it in a variable"));
}

#[test]
fn an_operator_s_pins_have_the_types_of_their_wires() {
    let mut bench = Bench::new("on hit(point, normal) {\n  log(point + normal * 2)\n}\n");
    bench.run(Command::Expand(bench.0.pieces_where(|_| true)));
    let pin = bench.0.cards()[&bench.id("on hit/add")].socket(&bench.input("on hit/add", "b")).unwrap();
    assert_eq!(pin.ty.as_ref().unwrap().to_string(), "vec3");
}

#[test]
fn an_entity_s_name_is_taken_where_a_place_is_wanted() {
    let mut bench = Bench::new("on start {\n  walk_to(self)\n  make_noise()\n}\n");
    for (card, pin) in [("on start/walk_to", "to"), ("on start/make_noise", "at")] {
        bench.run(Command::Fill(wirework_canvas::Slot(bench.id(card), pin.to_owned()), "ground".to_owned()));
    }
    let wanted =
        "on start {\n  walk_to(self, find(\"ground\"))\n  make_noise(position_of(find(\"ground\")))\n}\n";
    assert_eq!(bench.0.text(), wanted);
}
