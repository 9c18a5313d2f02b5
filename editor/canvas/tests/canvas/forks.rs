//! Branches side by side, locals, waits, tweens and maps.

use wirework_canvas::{Command, Palette, Port};
use wirework_graph::model::{Flow, Fork, Kind};

use crate::fixture::*;

impl Bench {
    /// Adds what a search from a port finds first.
    #[track_caller]
    pub(crate) fn pick(&mut self, typed: &str, from: Option<Port>) -> &str {
        let text = Palette::new(&self.0, from.as_ref()).search(typed)[0].text.clone();
        self.insert(&text, from)
    }
}

#[test]
fn a_race_gains_and_loses_branches() {
    let mut bench = Bench::new("on start {\n  log(9)\n}\n");
    bench.pick("race", Some(bench.exit("on start")));
    let race = bench.id("on start/race");
    bench.run(Command::Reshape(race, Kind::Fork(Fork::All, 3)));
    (0..3).for_each(|branch| {
        _ = bench.insert(&format!("wait({branch})"), Some(Port::Exit(race, Flow::Branch(branch))))
    });
    assert_eq!(
        bench.run(Command::DropBranch(race, 1)),
        "on start {\n  all {\n    wait(0)\n  } and {\n    wait(2)\n  }\n  log(9)\n}\n\nloose {\n  wait(1)\n}\n"
    );
}

#[test]
fn branches_are_stacked_in_order_between_their_fork_and_what_follows() {
    let bench = Bench::new("on start { race { wait(1); log(1) } or { wait(2) } or { wait(3) }; restart() }");
    let [race, first, log, second, third, after] = ["race", "wait", "log", "wait 2", "wait 3", "restart"]
        .map(|key| bench.at(&format!("on start/{key}")));
    assert!(race.y < first.y && first.y < second.y && second.y < third.y);
    assert!(race.x < first.x && first.x == third.x && log.x < after.x && after.y == race.y);
    assert_no_overlap("race", &bench.0);
}

#[test]
fn a_local_is_added_set_and_read_by_name() {
    let mut bench = Bench::new("on start {\n}\n");
    bench.pick("local variable", Some(bench.exit("on start")));
    bench.run(Command::Name(bench.id("on start/local"), "total".to_owned()));
    bench.fill("on start/total", "value", "0");
    bench.pick("add to total", Some(bench.exit("on start/total")));
    bench.insert("log()", Some(bench.exit("on start/set")));
    let pin = bench.0.first_blank(&bench.select(&["on start/log"])).unwrap();
    let text =
        bench.run(Command::Connect(bench.output("on start/total", "result"), Port::Input(pin.clone())));
    assert_eq!(text, "on start {\n  var total = 0\n  total += 1\n  log(total)\n}\n");
    assert!(bench.0.has_links(&pin) && bench.0.title(bench.id("on start/set")) == "Add to total");
}

#[test]
fn waits_tweens_and_latches_come_from_the_search_with_their_pins() {
    let mut bench = Bench::new("on start {\n}\n");
    bench.pick("wait for hit", Some(bench.exit("on start")));
    bench.pick("tween shape color", Some(bench.exit("on start/wait_for")));
    bench.fill("on start/tween", "to", "#ff0000");
    bench.run(Command::Connect(
        bench.output("on start/wait_for", "speed"),
        bench.input("on start/tween", "seconds"),
    ));
    assert_eq!(
        bench.pick("do once", Some(bench.exit("on start/tween"))),
        "on start {\n  let the_wait_for = wait_for(hit)\n  tween(self.Shape.color, to: \"#ff0000\", seconds: the_wait_for.speed)\n  if once() {\n  }\n}\n"
    );
    bench.assert_sound();
    let changed = Command::Connect(
        bench.output("on start/the_wait_for", "speed"),
        bench.input("on start/tween", "what"),
    );
    assert!(bench.refusal(changed).contains("a variable or a field"));
}

#[test]
fn a_map_is_made_entry_by_entry() {
    let mut bench = Bench::new("var bag: map<text, int>\n");
    bench.insert("[_: _]", Some(bench.input("var bag", "value")));
    bench.run(Command::Reshape(bench.id("var bag/map"), Kind::Map(2)));
    for (pin, typed) in [("1", "gold"), ("2", "3"), ("3", "gems"), ("4", "1")] {
        bench.fill("var bag/map", pin, typed);
    }
    assert_eq!(bench.0.text(), "var bag: map<text, int> = [\"gold\": 3, \"gems\": 1]\n");
}
