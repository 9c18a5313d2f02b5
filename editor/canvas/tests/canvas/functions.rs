//! Functions: their cards, their signatures, and making and expanding them.

use std::sync::Arc;

use wirework_canvas::{Amendment, Command, PinChange, Port, Side};
use wirework_ecs::{Entity, Registry, Type, Value, World};
use wirework_graph::{Environment, Library, Linked, Machine, compile, parse};

use crate::fixture::*;

fn amend(bench: &Bench, side: Side, pin: &str, change: PinChange) -> Command {
    let head = bench.0.graph().functions().next().unwrap().1;
    Command::Amend(head, Amendment { side, pin: pin.to_owned(), change })
}

/// The score that a graph leaves after its `start`.
#[track_caller]
fn score(text: &str) -> Value {
    let (library, mut environment) =
        (Library::<World>::gameplay(), Environment::new(Arc::new(Registry::new())));
    let score = environment.add_variable("game.score", Type::Int, Value::Int(0));
    let compiled =
        compile("test.wire", &parse(text, library.catalog()).unwrap(), library.catalog(), &environment);
    assert!(compiled.diagnostics.is_empty(), "{:?}\n{text}", compiled.diagnostics);
    let linked = Linked::new(vec![compiled.program.unwrap()], library.catalog(), &environment).unwrap();
    let mut machine = Machine::new(Arc::new(linked), 0);
    machine.attach(0, Entity::NONE, &[]).unwrap();
    machine.run(&library, &mut World::new(environment.registry().clone()));
    machine.global(score)
}

#[test]
fn a_function_is_built_and_called_as_a_value_or_as_a_step() {
    let mut bench = Bench::new("on start {\n  wait(1)\n}\n");
    bench.run(Command::Declare("fn twice()".to_owned()));
    bench.run(amend(&bench, Side::Input, "n", PinChange::Add("float".to_owned())));
    bench.run(amend(&bench, Side::Output, "result", PinChange::Add("float".to_owned())));
    bench.fill("fn twice", "n", "4");
    bench.fill("fn twice/return", "result", "n * 2");
    let seconds = bench.slot("on start/wait", "seconds");
    assert_eq!(bench.0.complete_input(&seconds, "twi").suggestions[0].text, "twice(");
    bench.pick("twice", Some(Port::Input(seconds)));
    assert_eq!(
        bench.pick("twice", Some(bench.exit("on start/wait"))),
        "on start {\n  wait(twice())\n  twice()\n}\n\nfn twice(n: float = 4) -> float {\n  return n * 2\n}\n"
    );
    bench.assert_sound();
    assert!(
        bench
            .run(Command::Cut(bench.input("on start/wait", "seconds")))
            .ends_with("def the_twice = twice()\n")
    );
}

#[test]
fn a_deleted_input_loses_its_wires_and_the_others_stay_on_their_pins() {
    let mut bench = Bench::new(
        "fn push(who: entity, force: float, way: vec3 = vec3(0, 1, 0)) {\n  set_velocity(who, way * force)\n}\n\n\
         on hit(other, normal, speed) {\n  push(other, speed, normal)\n  push(self, way: normal, force: 2)\n  push(other, 3)\n}\n",
    );
    assert_eq!(
        bench.run(amend(&bench, Side::Input, "force", PinChange::Remove)),
        "fn push(who: entity, way: vec3 = vec3(0, 1, 0)) {\n  set_velocity(who, way * _)\n}\n\n\
         on hit(other, normal) {\n  push(other, normal)\n  push(self, way: normal)\n  push(other)\n}\n"
    );
    let reopened = Bench::new(bench.0.text());
    assert_eq!(
        ["who", "way"].map(|pin| reopened.0.typed(&reopened.slot("on hit/push", pin))),
        ["other", "normal"]
    );
}

#[test]
fn pins_are_renamed_and_retyped_with_their_wires() {
    let mut bench = Bench::new(
        "fn split(total: int = 1) -> (half: int, rest: int) {\n  return half: 1, rest: total - 1\n}\n\non start {\n  log(split(total: 7).rest + split(3).half)\n}\n",
    );
    bench.run(amend(&bench, Side::Input, "total", PinChange::Rename("whole".to_owned())));
    bench.run(amend(&bench, Side::Output, "rest", PinChange::Rename("left".to_owned())));
    bench.assert_sound();
    bench.run(amend(&bench, Side::Output, "half", PinChange::Remove));
    assert_eq!(
        bench.run(amend(&bench, Side::Input, "whole", PinChange::Retype("text".to_owned()))),
        "fn split(whole: text) -> (left: int) {\n  return left: whole - 1\n}\n\non start {\n  log(split(whole: 7).left + _)\n}\n"
    );
    assert!(
        bench
            .refusal(amend(&bench, Side::Input, "whole", PinChange::Add("int".to_owned())))
            .contains("already means")
    );
    assert!(
        bench
            .refusal(amend(&bench, Side::Input, "whole", PinChange::Rename("if".to_owned())))
            .contains("cannot be a name")
    );
}

#[test]
fn steps_and_values_become_functions_with_the_pins_that_their_wires_need() {
    let mut bench =
        Bench::new("on hit(other, speed) {\n  let power = speed * 2\n  destroy(other)\n  log(power)\n}\n");
    assert_eq!(
        bench.run(Command::MakeFunction(
            bench.select(&["on hit/power", "on hit/destroy"]),
            "smash".to_owned()
        )),
        "on hit(other, speed) {\n  let power = smash(other, speed)\n  log(power)\n}\n\n\
         fn smash(other: entity, speed: float) -> float {\n  let power = speed * 2\n  destroy(other)\n  return power\n}\n"
    );
    assert_no_overlap("steps", &bench.0);

    let mut bench = Bench::new("on hit(speed) {\n  wait(speed * speed + 1)\n}\n");
    assert_eq!(
        bench.run(Command::MakeFunction(bench.select(&["on hit/add"]), "delay".to_owned())),
        "on hit(speed) {\n  wait(delay(speed))\n}\n\nfn delay(speed: float) -> float {\n  return speed * speed + 1\n}\n"
    );
    assert!(
        bench
            .run(Command::Inline(bench.id("on hit/delay")))
            .starts_with("on hit(speed) {\n  wait(speed * speed + 1)\n}\n")
    );
}

#[test]
fn what_a_function_cannot_do_is_refused_with_the_reason() {
    let bench = Bench::new(
        "on tick { var n = 0; loop { n += 1; if n > 3 { break }; log(1) }; if time > 1 { log(2) } else { log(3) }; go idle }\nstate idle {}",
    );
    for (keys, why) in [
        (&["set"][..], "`n` is set on the other side"),
        (&["if", "break"], "needs its loop"),
        (&["log", "log 2"], "one way in"),
        (&["if 2", "log 2"], "different places"),
        (&["go idle"], "cannot go to a state"),
    ] {
        let chosen = keys.iter().flat_map(|key| bench.select(&[&format!("on tick/{key}")])).collect();
        let refusal = bench.refusal(Command::MakeFunction(chosen, "part".to_owned()));
        assert!(refusal.contains(why), "{keys:?}: {refusal}");
    }
}

#[test]
fn making_and_expanding_functions_leaves_what_a_graph_does_as_it_was() {
    let text = "fn bonus(n: int, scale: float = 2) -> (low: int, high: int) {
  game.score += 1
  if n > 6 {
    return low: n, high: round(n * scale)
  }
  return low: 1, high: game.score
}

on start {
  var total = 1
  for n in 0..4 {
    let got = bonus(game.score + n)
    total += got.low * 10 + got.high
  }
  let kept = total * 2
  if kept > 5 {
    game.score += kept
  } else {
    game.score = 0
  }
  game.score += bonus_of(kept) + total
}

fn bonus_of(n: int) -> int {
  return n % 7 + n
}
";
    let (original, expected, mut done) = (Bench::new(text), score(text), [0, 0]);
    let cards: Vec<_> = original.0.cards().keys().copied().collect();
    for run in (1..5).flat_map(|length| cards.windows(length)) {
        let chosen = run.iter().copied().map(wirework_canvas::Piece::Card).collect();
        let Ok(changed) = original.0.apply(Command::MakeFunction(chosen, "part".to_owned())) else {
            continue;
        };
        assert_eq!(score(changed.sheet.text()), expected, "{}", changed.sheet.text());
        done[0] += 1;
        for &call in changed.sheet.cards().keys().filter(|&&id| changed.sheet.callee(id).is_some()) {
            let mut bench = Bench(changed.sheet.clone());
            assert_eq!(score(bench.run(Command::Inline(call))), expected, "{}", bench.0.text());
            done[1] += 1;
        }
    }
    assert!(done[0] >= 15 && done[1] >= 30, "{done:?}");
}

#[test]
fn raising_an_input_keeps_what_each_call_gives_it() {
    let text = "fn f(a: int, b: int, c: int = 1) -> int {\n  return a * 100 + b * 10 + c\n}\n\non start {\n  game.score = f(3, 4) + f(5, 6, c: 7)\n}\n";
    let mut bench = Bench::new(text);
    for (pin, head) in [("b", "b: int, a: int, c: int = 1"), ("c", "b: int, c: int = 1, a: int")] {
        bench.run(amend(&bench, Side::Input, pin, PinChange::Raise));
        assert!(bench.0.text().contains(head), "{}", bench.0.text());
        assert_eq!(score(bench.0.text()), Value::Int(341 + 567));
    }
}
