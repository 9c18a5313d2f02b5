//! Stopping, and stepping on.

use wirework_sim::debug::Watching;
use wirework_sim::{DeviceEvent, Key};

use super::*;

#[test]
fn one_stops_before_its_node_in_a_batched_handler_by_condition_entity_and_hit() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let mut debugger = debug_things(&names, "var n = 0\non tick {\n  let next = n + 1\n  n = next\n}");
    let plain = breakpoint(&debugger, "thing", 4);
    debugger.set_breakpoints(&[Breakpoint {
        condition: "next == 3".into(),
        entity: "D".into(),
        ..plain.clone()
    }]);
    assert_eq!(go(&mut debugger, Motion::Continue), Halt::Breakpoint(4));
    assert_eq!((here(&debugger), debugger.moment().tick), ("on tick/set @d".into(), 2));
    assert_eq!(
        ["find(\"c\").thing.n", "n", "find(\"e\").thing.n"].map(|it| print(&mut debugger, it)),
        ["3", "2", "2"]
    );

    debugger.set_breakpoints(&[Breakpoint { number: 1, from_hit: 3, ..plain.clone() }]);
    go(&mut debugger, Motion::Continue);
    assert_eq!((here(&debugger), debugger.hits(1)), ("on tick/set @g".into(), 3));
    debugger.back(20);
    go(&mut debugger, Motion::Continue);
    assert_eq!(
        (here(&debugger), debugger.hits(1)),
        ("on tick/set @g".into(), 3),
        "the past is not counted twice"
    );

    debugger.set_breakpoints(&[Breakpoint { condition: "[1][n] > 0".into(), ..plain }]);
    assert!(matches!(go(&mut debugger, Motion::Continue), Halt::BadCondition(4, _)));
}

#[test]
fn a_head_stops_once_a_run_and_a_when_only_as_it_fires() {
    let graph = "fn spin() {\n  for n in 0..3 { log(n) }\n}\non start {\n  loop { wait(0.1); spin() }\n}\nwhen time > 0.15 {\n  log(0)\n}";
    let mut debugger = debug("", graph);
    debugger.set_breakpoints(&[1, 4, 7].map(|line| breakpoint(&debugger, "main", line)));
    let stops = [(); 4].map(|()| (go(&mut debugger, Motion::Continue), debugger.moment().tick));
    assert_eq!(stops, [(4, 0), (1, 6), (7, 9), (1, 12)].map(|(line, tick)| (Halt::Breakpoint(line), tick)));
    debugger.reverse();
    assert_eq!((finish(&mut debugger), here(&debugger)), (Halt::Breakpoint(7), "when/log".into()));
}

#[test]
fn a_state_stops_as_it_is_entered_and_a_fault_before_its_node() {
    let graph = "state a {\n  on enter { wait(1); go b }\n}\nstate b {\n  on enter {\n    let zero = 0\n    game.score = 1 % zero\n  }\n}";
    let mut debugger = debug("", graph);
    debugger.set_breakpoints(&[breakpoint(&debugger, "main", 4), Breakpoint::new(9, None)]);
    assert!(
        matches!(go(&mut debugger, Motion::Continue), Halt::State(4, state, None) if state.key == "state b")
    );
    assert_eq!(go(&mut debugger, Motion::Continue), Halt::Fault("this divides by zero".into()));
    assert_eq!(here(&debugger), "state b/on enter/set");
    assert_eq!(debugger.take_cues().len(), 1, "the fault is reported, though the game stands before it");
    debugger.assign("zero = 2", Vantage::Here).unwrap();
    assert_eq!(go(&mut debugger, Motion::Ticks(5)), Halt::Arrived);
    assert_eq!((print(&mut debugger, "game.score"), debugger.take_cues()), ("1".into(), Vec::new()));
}

#[test]
fn they_work_in_a_library_a_behaviour_and_the_controls() {
    let mut debugger = Debugger::new(session(&[
        (
            "controls.wire",
            "var taps = 0\naction jump = key(\"Space\")\non frame {\n  taps += 1\n  taps += 1\n}",
        ),
        (
            "levels/main.toml",
            "graphs = 'graphs/main.wire'\n[entities.top]\ngraphs = 'behaviours/rotator.wire'",
        ),
        ("graphs/sums.wire", "fn twice(n: int) -> int {\n  return n * 2\n}"),
        ("graphs/main.wire", "on pressed jump { game.score = sums.twice(4) }"),
    ]));
    let [library, behaviour, action, frame] = [("sums", 2), ("rotator", 7), ("controls", 2), ("controls", 4)]
        .map(|(it, line)| breakpoint(&debugger, it, line));
    debugger.set_breakpoints(&[behaviour]);
    go(&mut debugger, Motion::Continue);
    assert!(
        here(&debugger).starts_with("on tick/") && here(&debugger).ends_with("@top"),
        "{}",
        here(&debugger)
    );

    debugger.set_breakpoints(&[frame]);
    go(&mut debugger, Motion::Continue);
    go(&mut debugger, Motion::Over);
    assert_eq!([here(&debugger), print(&mut debugger, "taps")], ["on frame/set 2", "3"]);
    debugger
        .set_breakpoints(&[Breakpoint { number: 1, condition: "key(\"Space\")".into(), ..action }, library]);
    debugger.device_event(DeviceEvent::Key(Key::Space, true));
    assert_eq!(
        (go(&mut debugger, Motion::Continue), here(&debugger)),
        (Halt::Breakpoint(1), "action jump".into())
    );
    assert_eq!(debugger.inputs(), [("value".into(), Ok("true".into()))]);

    assert_eq!(
        (go(&mut debugger, Motion::Continue), print(&mut debugger, "n")),
        (Halt::Breakpoint(2), "4".into())
    );
    assert_eq!(
        debugger.call_stack().map(|it| it.step.file).collect::<Vec<_>>(),
        ["graphs/sums.wire", "graphs/main.wire"]
    );
}

#[test]
fn over_follows_its_own_run_across_calls_waits_and_races_and_out_leaves_a_function() {
    let graph = "fn nap() {\n  wait(1)\n  log(1)\n}\non start {\n  nap()\n  nap()\n  race {\n    wait(9)\n  } or {\n    wait(1)\n  }\n  log(2)\n}\non tick { game.score += 1 }";
    let mut debugger = debug_things(&["a", "b"], graph);
    debugger.set_breakpoints(&[Breakpoint { entity: "b".into(), ..breakpoint(&debugger, "thing", 6) }]);
    go(&mut debugger, Motion::Continue);
    for (motion, key, tick) in [
        (Motion::Over, "on start/nap 2 @b", 60),
        (Motion::Into, "fn nap/wait @b", 60),
        (Motion::Out, "on start/race @b", 120),
        (Motion::Over, "on start/wait @b", 120),
        (Motion::Over, "on start/wait 2 @b", 120),
        (Motion::Over, "on start/log @b", 180),
    ] {
        assert_eq!(
            (go(&mut debugger, motion), here(&debugger), debugger.moment().tick),
            (Halt::Arrived, key.into(), tick)
        );
    }
    assert_eq!((go(&mut debugger, Motion::Over), here(&debugger)), (Halt::RunEnded, "on tick/set @a".into()));
}

#[test]
fn over_a_wait_that_is_cancelled_says_so() {
    let mut debugger =
        debug("", "state a {\n  on enter {\n    wait(9)\n    log(1)\n  }\n  every 1 { go b }\n}\nstate b {}");
    debugger.set_breakpoints(&[breakpoint(&debugger, "main", 3)]);
    go(&mut debugger, Motion::Continue);
    assert_eq!((go(&mut debugger, Motion::Over), debugger.moment().tick_under_way()), (Halt::RunEnded, 61));
}

#[test]
fn a_tween_is_one_run_to_a_breakpoint_a_count_and_a_step_over() {
    let graph = "var x = 0.0\nevery 1 {\n  tween(x, to: time, seconds: 0.5)\n  log(x)\n}";
    let mut debugger = debug("", graph);
    debugger.watch(Watching { files: vec!["graphs/main.wire".into()], ..Watching::default() });
    debugger.set_breakpoints(&[breakpoint(&debugger, "main", 3)]);
    let ticks = [(); 2].map(|()| (go(&mut debugger, Motion::Continue), debugger.moment().tick).1);
    assert_eq!(ticks[1] - ticks[0], 60);
    assert_eq!((go(&mut debugger, Motion::Over), here(&debugger)), (Halt::Arrived, "every/log".into()));
    assert_eq!(debugger.liveness("graphs/main.wire").unwrap().tallies["every/tween"].runs, 2);
}
