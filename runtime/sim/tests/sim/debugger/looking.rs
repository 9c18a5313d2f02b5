//! What is shown of a moment.

use std::cell::Cell;
use std::time::Duration;

use wirework_sim::debug::{EntryKind, Moment, Watching};

use super::*;

fn watch(debugger: &mut Debugger, file: &str) {
    debugger.watch(Watching { files: vec![file.into()], traces: true, ..Watching::default() });
}

#[test]
fn pins_have_the_values_that_fused_instructions_never_keep() {
    let graph = "var v = vec3(3, 4, 0)\nfn half(x: float) -> float { return x / 2 }\non tick {\n  if length(v) > half(4) { v += v * dt }\n}";
    let mut debugger = debug("", graph);
    debugger.set_breakpoints(&[breakpoint(&debugger, "main", 4)]);
    go(&mut debugger, Motion::Continue);
    watch(&mut debugger, "graphs/main.wire");
    let pins = debugger.liveness("graphs/main.wire").unwrap().pins;
    let values = ["greater", "length", "half"]
        .map(|node| pins[&(format!("on tick/{node}").into(), "result".into())].0.clone());
    assert_eq!(values, ["true", "5", "2"]);
    assert!(debugger.listing(0).iter().any(|(_, it)| it.text.starts_with("Advance3")));
}

#[test]
fn counts_and_last_values_go_back_with_the_game_and_can_be_of_one_entity() {
    let mut debugger = debug_things(
        &["a", "b"],
        "on tick {\n  for n in 0..3 { game.score += n + 10 }\n}\nstate idle { on enter { wait(99) } }",
    );
    watch(&mut debugger, "graphs/thing.wire");
    let look = |debugger: &Debugger| {
        let seen = debugger.liveness("graphs/thing.wire").unwrap();
        let present = ["state idle", "state idle/on enter/wait"].map(|key| seen.present[key]);
        (
            seen.tallies["on tick"].runs,
            seen.tallies["on tick/set"].runs,
            seen.pins[&("on tick/add".into(), "result".into())].0.clone(),
            present,
        )
    };
    go(&mut debugger, Motion::Ticks(50));
    assert_eq!(look(&debugger), (100, 300, "12".into(), [2, 2]));
    debugger.goto(Moment::after(30));
    assert_eq!(look(&debugger), (60, 180, "12".into(), [2, 2]));
    debugger.watch(Watching {
        entity: debugger.entity_named("b"),
        files: vec!["graphs/thing.wire".into()],
        ..Watching::default()
    });
    assert_eq!(look(&debugger), (30, 90, "12".into(), [1, 1]));
}

#[test]
fn asking_about_a_latch_does_not_work_it() {
    let controls = "action light = toggle(key(\"L\"))";
    let mut debugger = Debugger::new(session(&[
        ("controls.wire", controls),
        ("graphs/main.wire", "on pressed light { game.score += 1 }"),
    ]));
    watch(&mut debugger, "controls.wire");
    debugger.set_breakpoints(&[breakpoint(&debugger, "controls", 1)]);
    go(&mut debugger, Motion::Continue);
    debugger.device_event(wirework_sim::DeviceEvent::Key(wirework_sim::Key::L, true));
    go(&mut debugger, Motion::Continue);
    assert!([(); 3].map(|()| debugger.inputs()[0].1.clone().unwrap()) == ["true"; 3]);
    assert_eq!(print(&mut debugger, "light"), "false");
    debugger.set_breakpoints(&[]);
    go(&mut debugger, Motion::Ticks(3));
    assert_eq!(print(&mut debugger, "game.score"), "1");
}

#[test]
fn each_entry_of_the_trace_leads_to_its_node() {
    let settings = format!("{SETTINGS}[events.ping]\nn = 'int'\n");
    let graph = "on start { wait(1); send(ping, n: 7) }\nstate a { on ping(n) { log(n); go b } }\nstate b { on enter { log([1][2]) } }\non tick { game.score += 1 }";
    let mut debugger = Debugger::new(session(&[("game.toml", &settings), ("graphs/main.wire", graph)]));
    watch(&mut debugger, "");
    go(&mut debugger, Motion::Ticks(100));
    let entries: Vec<_> = debugger.trace().skip(2).cloned().collect();
    let texts: Vec<&str> = entries.iter().map(|it| &*it.text).collect();
    assert_eq!(texts[..5], ["send ping", "state a/on ping(n: 7)", "7", "state b", "state b/on enter"]);
    assert_eq!(entries[5].kind, EntryKind::Fault);
    for entry in entries.iter().filter(|it| it.kind != EntryKind::State) {
        debugger.goto(entry.moment);
        assert!(here(&debugger).starts_with(&*entry.node.as_ref().unwrap().key), "{entry:?}");
    }
    assert_eq!(debugger.trace().count(), 8);
}

#[test]
fn every_value_that_can_be_set_is_offered_in_words_that_set_it() {
    let settings = format!("{SETTINGS}[records.Pair]\nleft = 1\nname = 'x'\n");
    let graph = "var t = \"a \\\"b\\\" {{c}}\"\nvar r = rotation(yaw: 30)\nvar e = self\nvar l = [vec2(1, 2)]\nvar m = [\"k\": 1.5]\nvar p = Pair()\nvar n: list<int>\nvar o: map<int, int>";
    let level =
        "[entities.a]\nShape.box = 1\nBody = {}\nLabel = {}\ngroups = ['x']\ngraphs = 'graphs/main.wire'";
    let graph = graph.replace("{{c}}", "\\{c}");
    let mut debugger = Debugger::new(session(&[
        ("game.toml", &settings),
        ("levels/main.toml", level),
        ("graphs/main.wire", &graph),
    ]));
    go(&mut debugger, Motion::Ticks(1));
    let groups = debugger.inspect(debugger.entity_named("a").unwrap());
    assert!(groups.len() > 5);
    for (group, reading) in groups.iter().flat_map(|group| group.readings.iter().map(move |it| (group, it))) {
        let Some(source) = &reading.source else { continue };
        let text = format!("{} = {source}", reading.expression);
        assert_eq!(
            debugger.assign(&text, group.vantage).map_err(|it| it.to_string()),
            Ok(reading.value.clone()),
            "{text}"
        );
    }
}

#[test]
fn the_profile_charges_each_step_and_graph_with_the_time_of_the_clock() {
    thread_local!(static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) });
    let mut engine = wirework_sim::Engine::new();
    let library = &mut engine.nodes;
    wirework_graph::nodes! { library, "Test", _call;
        /// Takes time.
        Step dawdle(seconds: i32) { NOW.set(NOW.get() + Duration::from_secs(seconds as u64)) }
    }
    let graph = "fn slow() { dawdle(5) }\non tick {\n  dawdle(1)\n  slow()\n}";
    let game = wirework_sim::Game::load(engine.into(), &source(&[("graphs/main.wire", graph)])).game.unwrap();
    let mut debugger = Debugger::new(
        wirework_sim::Session::new(game, &Default::default(), wirework_sim::Driver::Devices).unwrap(),
    );
    debugger.set_clock(Some(|| NOW.get()));
    go(&mut debugger, Motion::Ticks(400));
    let profile = debugger.profile();
    let (system, graph) = (&profile.ranking(|it| &it.systems)[0], &profile.ranking(|it| &it.graphs)[0]);
    assert_eq!(
        (system.what, system.mean.as_secs(), &*graph.what, graph.worst.as_secs()),
        ("graphs", 6, "graphs/main.wire", 6)
    );
    assert!(profile.ticks.len() == 300 && profile.ranking(|it| &it.nodes).is_empty());

    debugger.clear_profile();
    debugger.watch(Watching { times_nodes: true, ..Watching::default() });
    go(&mut debugger, Motion::Ticks(3));
    let nodes = debugger.profile().ranking(|it| &it.nodes);
    assert_eq!(
        nodes.iter().map(|it| (&*it.what.key, it.mean.as_secs())).collect::<Vec<_>>(),
        [("fn slow/dawdle", 5), ("on tick/dawdle", 1)]
    );
}
