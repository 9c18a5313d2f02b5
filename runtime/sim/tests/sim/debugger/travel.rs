//! Going about in time changes nothing.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use wirework_ecs::Entity;
use wirework_sim::debug::{Moment, Watching, Writer};
use wirework_sim::{Driver, Engine, Game, Replay, Scenario, Session, Source, Start, open_folder};

use super::*;

const PLAYS: [(&str, &str); 4] =
    [("racing", "start"), ("collector", "lose_by_hits"), ("crates", "win"), ("empty", "walk")];

fn template(name: &str) -> (Source, Arc<Game>) {
    let source =
        open_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../templates").join(name)).unwrap();
    let game = Game::load(Engine::new().into(), &source).game.unwrap();
    (source, game)
}

fn scripted(name: &str, test: &str) -> (Session, Vec<wirework_ecs::Text>) {
    let (source, game) = template(name);
    let scenario = Scenario::open(&source.path(&format!("tests/{test}.toml")), game.names()).unwrap();
    let own = source.names().filter(|it| it.ends_with(".wire")).map(Into::into);
    let files = own.chain(Engine::new().behaviours.iter().map(|it| it.path.into())).collect();
    (Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap(), files)
}

fn play_out(mut session: Session) -> Session {
    (0..session.length().unwrap()).for_each(|_| session.tick());
    session
}

#[test]
fn from_random_places_of_each_template_so_many_steps_on_and_back_give_the_same_nodes_and_hashes() {
    for ((name, test), seed) in PLAYS.into_iter().zip(1..) {
        let (session, mut random) = (scripted(name, test).0, Rng::with_seed(seed));
        let (length, mut debugger) = (session.length().unwrap(), Debugger::new(session));
        let look = |debugger: &Debugger| (debugger.moment(), here(debugger), hash(debugger));
        for _ in 0..8 {
            debugger.goto(Moment { tick: random.u64(..length), step: random.u64(..12), instruction: 0 });
            let mut seen = vec![look(&debugger)];
            for _ in 0..random.usize(1..60) {
                go(&mut debugger, Motion::Into);
                seen.push(look(&debugger));
            }
            seen.pop();
            while !seen.is_empty() {
                let steps = random.usize(1..=seen.len().min(9));
                debugger.back(steps as u64);
                assert_eq!(look(&debugger), seen.split_off(seen.len() - steps)[0], "{name}");
            }
        }
    }
}

#[test]
fn a_play_with_breakpoints_rewinds_and_questions_ends_with_the_hash_of_a_plain_one() {
    for ((name, test), seed) in PLAYS.into_iter().zip(1..) {
        let ((session, files), mut random) = (scripted(name, test), Rng::with_seed(seed));
        let (plain, mut debugger) = (play_out(scripted(name, test).0), Debugger::new(session));
        let (game, mut stops) = (debugger.session().simulation().game().clone(), 0);
        debugger.watch(Watching { files: files.clone(), traces: true, ..Watching::default() });
        while debugger.moment().tick + 70 < plain.simulation().ticks() {
            let marks = (0..30).filter_map(|_| game.bookmark(random.choice(&files)?, random.u32(..40)).ok());
            let breakpoints: Vec<_> =
                marks.zip(1..).map(|((node, _), number)| Breakpoint::new(number, Some(node))).collect();
            debugger.set_breakpoints(&breakpoints);
            stops += usize::from(go(&mut debugger, Motion::Ticks(30)) != Halt::Arrived);
            for question in
                ["raycast(from: vec3(0, 9, 0), direction: vec3(0, -1, 0)).entity", "velocity_of(self)"]
            {
                _ = debugger.evaluate(question, Vantage::Here);
            }
            _ = (debugger.inputs(), debugger.locals(0), debugger.inspect(Entity::NONE), debugger.listing(0));
            match random.u8(..5) {
                0 => debugger.back(random.u64(..200)),
                1 => debugger.goto(Moment::after(debugger.moment().tick.saturating_sub(random.u64(..20)))),
                2 => _ = go(&mut debugger, Motion::Instruction),
                3 => debugger
                    .find_change("time", Vantage::Entity(Entity::NONE))
                    .map(|()| _ = finish(&mut debugger))
                    .unwrap(),
                _ => {}
            }
            debugger.set_breakpoints(&[]);
            go(&mut debugger, Motion::Ticks(20));
        }
        assert_eq!(go(&mut debugger, Motion::Continue), Halt::ScriptEnded);
        assert_eq!(hash(&debugger), plain.simulation().hash(), "{name}");
        assert!(stops > 0 && debugger.session().failures().is_empty(), "{name}: {stops} stops");
    }
}

#[test]
fn a_play_that_is_saved_as_a_replay_or_a_scenario_ends_the_same() {
    for (name, test) in PLAYS {
        let mut debugger = Debugger::new(scripted(name, test).0);
        go(&mut debugger, Motion::Continue);
        let game = debugger.session().simulation().game().clone();
        let replay = Replay::from_bytes(&debugger.replay().to_bytes()).unwrap();
        let replayed =
            play_out(Session::new(game.clone(), &Start::default(), Driver::Replay(replay.clone())).unwrap());
        assert_eq!([replayed.simulation().hash(), replay.hash().unwrap()], [hash(&debugger); 2]);

        let text = debugger.scenario();
        let (_, scenario) =
            Scenario::all(&Source::memory("saved", [("tests/a.toml", &*text)]), game.names()).remove(0);
        let scenario = scenario.unwrap_or_else(|problems| panic!("{}\n{text}", problems[0]));
        let tested =
            play_out(Session::new(game, &scenario.start.clone(), Driver::Scenario(scenario)).unwrap());
        assert!(tested.failures().is_empty() && text.contains("outcome == "), "{text}");
        assert_eq!(
            tested.simulation().world().hash(),
            debugger.session().simulation().world().hash(),
            "{name}"
        );
    }
}

fn change(debugger: &mut Debugger, expression: &str) -> (Writer, [String; 2]) {
    debugger.find_change(expression, Vantage::Here).unwrap();
    let Halt::Change(change) = finish(debugger) else { panic!("{:?}", debugger.halt()) };
    (change.writer, [change.before, change.after].map(Option::unwrap_or_default))
}

#[test]
fn the_last_change_is_found_at_its_node_even_if_it_was_undone_in_the_same_tick() {
    let graph = "fn two() -> int {\n return 2\n}\non start {\n game.score = 5\n wait(1)\n game.score = two()\n game.score = 5\n}\non tick { game.score = game.score }";
    let mut debugger = debug("", graph);
    go(&mut debugger, Motion::Ticks(200));
    for (key, values) in
        [("on start/set 3", ["2", "5"]), ("on start/set 2", ["5", "2"]), ("on start/set", ["0", "5"])]
    {
        let (writer, found) = change(&mut debugger, "game.score");
        assert!(matches!(writer, Writer::Node(spot, None) if spot.key == key) && found == values);
        assert_eq!([here(&debugger), print(&mut debugger, "game.score")], [key, values[0]]);
    }
    let asked_at = debugger.moment();
    debugger.find_change("game.score", Vantage::Here).unwrap();
    assert_eq!((finish(&mut debugger), debugger.moment()), (Halt::Unchanged("game.score".into()), asked_at));
}

#[test]
fn a_change_may_be_by_the_physics_a_formula_a_go_or_a_hand() {
    let entities = "[entities.ball]\nShape.sphere = 1\nBody = {}\n[entities.moon]\nTransform.position = '=vec3(time, 0, 0)'";
    let mut debugger =
        debug(entities, "state a {\n on enter { wait(0.1); go b }\n on exit { log(1) }\n}\nstate b {}");
    go(&mut debugger, Motion::Ticks(20));
    debugger.assign("game.score = 3", Vantage::Here).unwrap();
    let mut writer_of = |expression| {
        debugger.goto(Moment::after(50));
        change(&mut debugger, expression).0
    };
    assert_eq!(writer_of("find(\"ball\").Transform.position"), Writer::System("physics"));
    assert!(
        matches!(writer_of("find(\"moon\").Transform.position.x"), Writer::Node(it, _) if it.key == "Transform.position = vec3(time, 0, 0)")
    );
    assert!(matches!(writer_of("main.state"), Writer::Node(it, _) if it.key == "state a/on enter/go b"));
    assert_eq!(writer_of("game.score"), Writer::Hand);
}

#[test]
fn taking_over_in_the_past_forgets_the_recorded_input() {
    let files = [
        ("controls.wire", "action jump = key(\"Space\")"),
        ("graphs/main.wire", "on pressed jump { game.score += 1 }"),
    ];
    let mut debugger = Debugger::new(session(&files));
    let tap = |debugger: &mut Debugger| {
        [true, false].into_iter().for_each(|down| {
            debugger.device_event(wirework_sim::DeviceEvent::Key(wirework_sim::Key::Space, down))
        });
        go(debugger, Motion::Ticks(10));
        print(debugger, "game.score")
    };
    assert_eq!([tap(&mut debugger), tap(&mut debugger), tap(&mut debugger)], ["1", "2", "3"]);
    debugger.goto(Moment::after(5));
    assert_eq!(tap(&mut debugger), "2", "the recording plays, and the devices do not");
    debugger.take_over();
    go(&mut debugger, Motion::Ticks(20));
    assert_eq!(
        (print(&mut debugger, "game.score"), debugger.recorded(), tap(&mut debugger)),
        ("2".into(), 35, "3".into())
    );
}
