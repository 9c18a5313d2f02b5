use std::sync::Arc;

use wirework_ecs::{Entity, Value};
use wirework_graph::{Linked, Progress, Recipient, compile_expression};

use crate::game::Game;

#[test]
fn a_graph_whose_entity_is_destroyed_while_it_waits_never_resumes_though_the_slot_is_reused() {
    let mut game = Game::new(&["on start { wait(0.5); log(\"old\") }", "on start { wait(1); log(\"new\") }"]);
    let parent = game.spawn(0);
    let child = game.spawn(0);
    game.stage.world.set_parent(child, Some(parent)).unwrap();
    game.run(5);
    assert_eq!(game.machine.census(), (2, 2));

    game.machine.destroy(parent).unwrap();
    game.run(1);
    assert_eq!(game.machine.census(), (0, 0), "nothing is left behind");
    assert_eq!(game.stage.world.len(), 0);

    let mut reused = [game.spawn(1), game.spawn(1)].map(|entity| entity.index());
    reused.sort();
    assert_eq!(reused, [parent.index(), child.index()]);
    assert_eq!(game.run(120), ["new", "new"]);
}

#[test]
fn events_go_by_program_then_handler_then_instance() {
    let source = |name| {
        format!("param id = 0\non ping {{ log(\"{name}1 {{id}}\") }}\non ping {{ log(\"{name}2 {{id}}\") }}")
    };
    let mut game = Game::new(&[&source("a"), &source("b")]);
    let owners = [(1, 1), (0, 2), (0, 3)].map(|(program, id)| {
        let owner = game.stage.world.spawn(());
        game.machine.attach(program, owner, &[(0, Value::Int(id))]).unwrap();
        owner
    });
    for to in [Recipient::Everyone, Recipient::Entities(owners.into_iter().rev().collect())] {
        game.machine.post(game.setting.ping, to, Vec::new());
        assert_eq!(game.run(1), ["a1 2", "a1 3", "a2 2", "a2 3", "b1 1", "b2 1"]);
    }
}

#[test]
fn an_instance_gets_no_event_that_was_queued_before_it_existed() {
    let mut game = Game::new(&["on ping { log(\"ping\") }\non start { log(\"start\") }"]);
    game.machine.post(game.setting.ping, Recipient::Everyone, Vec::new());
    game.spawn(0);
    assert_eq!(game.run(1), ["start"]);
}

#[test]
fn a_given_parameter_replaces_its_default_before_variables_read_it() {
    let mut game = Game::new(&["param needs = 3\nvar left = needs * 2\non start { log(left) }"]);
    game.spawn(0);
    let owner = game.stage.world.spawn(());
    game.machine.attach(0, owner, &[(0, Value::Int(5))]).unwrap();
    assert_eq!(game.run(1), ["6", "10"]);
}

#[test]
fn each_instance_has_a_random_stream_of_its_own() {
    let source = "on start { for _ in 0..300 { let n = random_int(1, 3); let x = random(2, 4); log(\"{n} {x >= 2 and x <= 4}\") } }";
    let mut game = Game::new(&[source]);
    game.spawn(0);
    game.spawn(0);
    let log = game.run(1);
    assert_ne!(log[..300], log[300..]);
    for face in ["1 true", "2 true", "3 true"] {
        assert!((160..240).contains(&log.iter().filter(|line| *line == face).count()));
    }
    let mut alone = Game::new(&[source]);
    alone.spawn(0);
    assert_eq!(alone.run(1), log[..300], "another instance's draws change nothing");
}

const BUSY: &str = "
var trail = [0, 0]
on tick { game.score += 1; self.Transform.position.x += 0.5 }
on start {
  loop {
    let roll = random_int(0, 9)
    let word = \"rolled {roll}\"
    trail[roll % 2] = roll
    wait(roll / 30)
    send(alarm, level: roll, reason: word)
    if roll == 9 { destroy(self) }
  }
}
on alarm(reason) restart_if_running { wait(0.05); log(\"{reason} {trail}\") }
";

fn busy() -> Game {
    let mut game = Game::new(&[BUSY]);
    (0..6).for_each(|_| _ = game.spawn(0));
    game
}

#[test]
fn a_tick_run_one_node_at_a_time_ends_as_one_run_whole() {
    let (mut whole, mut stepped) = (busy(), busy());
    let mut suspensions = 0;
    for _ in 0..90 {
        stepped.begin_tick();
        while stepped.machine.run_watched(&stepped.library, &mut stepped.stage, &mut 1) == Progress::Suspended
        {
            // All of a suspended machine is data, so a copy can go on in its place.
            stepped.machine = stepped.machine.clone();
            suspensions += 1;
        }
        assert_eq!(std::mem::take(&mut stepped.stage.log), whole.run(1));
        assert_eq!(stepped.state(), whole.state());
    }
    assert!(suspensions > 500);
}

#[test]
fn a_suspended_machine_names_the_node_that_comes_next() {
    let mut game = Game::new(&["on start { log(1); for n in 0..1 { if n == 0 { log(2) } } }"]);
    game.spawn(0);
    let mut seen = Vec::new();
    let mut steps = 0;
    while game.machine.run_watched(&game.library, &mut game.stage, &mut steps) == Progress::Suspended {
        seen.push(format!("{} after {}", game.machine.next_node().unwrap().1, game.stage.log.len()));
        steps = 1;
    }
    assert_eq!(
        seen,
        ["log after 0", "n after 1", "n after 1", "if after 1", "log 2 after 1", "n after 2"]
            .map(|key| format!("on start/{key}"))
    );
}

#[test]
fn a_machine_restored_at_every_tick_goes_on_the_same() {
    let (mut plain, mut restored) = (busy(), busy());
    let mut logged = 0;
    for _ in 0..90 {
        restored.restore();
        let log = plain.run(1);
        logged += log.len();
        assert_eq!(restored.run(1), log);
        assert_eq!(restored.state(), plain.state());
    }
    assert!(logged > 5);
}

#[test]
fn an_expression_reads_the_game_and_changes_nothing() {
    let mut game = busy();
    game.run(2);
    let before = game.state();
    let mut evaluate = |text| {
        let (catalog, environment) = (game.library.catalog(), &game.setting.environment);
        let program = compile_expression("test", text, catalog, environment).program.unwrap();
        let linked = Arc::new(Linked::new(vec![program], catalog, environment).unwrap());
        game.machine.evaluate(&linked, &game.library, &mut game.stage).map_err(|refusal| refusal.0)
    };
    assert_eq!(evaluate("game.score * 2"), Ok(Value::Int(24)));
    assert_eq!(evaluate("game.score < 0 and 1 / 0 > 0"), Ok(Value::Bool(false)));
    assert_eq!(evaluate("1 / 0"), Err("this divides by zero".to_owned()));
    assert_eq!(game.state(), before);
}

#[test]
fn a_storm_among_many_instances_ends_within_its_tick_and_hides_no_other_fault() {
    let storm = "on start { send(ping) }\non ping { game.score += 1; send(ping) }";
    let mut game = Game::new(&[storm, "on tick { log([1][5]) }"]);
    (0..2000).for_each(|_| _ = game.spawn(0));
    game.spawn(1);
    game.begin_tick();
    game.machine.run(&game.library, &mut game.stage);
    let faults: Vec<_> =
        game.machine.take_faults().into_iter().map(|fault| (fault.node.to_string(), fault.count)).collect();
    // 500 sends to 2,000 instances reach the limit.
    assert_eq!(faults, [("on start/send".to_owned(), 1500), ("on tick/item".to_owned(), 1)]);
}

#[test]
fn a_formula_by_itself_has_nothing_after_it() {
    let game = Game::new(&[]);
    let errors =
        compile_expression("test", "game.score = 1", game.library.catalog(), &game.setting.environment)
            .diagnostics;
    assert_eq!(errors[0].message, "expected the end of the expression, found `=`");
    assert_eq!(errors[0].help, "compare with `==`, and join with `and`");
}

#[test]
fn a_graph_that_is_not_there_or_is_one_too_many_is_not_attached() {
    let mut game = Game::new(&[""]);
    let mut attach = |program| game.machine.attach(program, Entity::NONE, &[]).err().map(|refusal| refusal.0);
    assert_eq!(attach(1).unwrap(), "there is no such graph");
    assert!((0..1_000_000).all(|_| attach(0).is_none()));
    assert_eq!(attach(0).unwrap(), "the game has reached its limit of 1000000 running graphs");
}
