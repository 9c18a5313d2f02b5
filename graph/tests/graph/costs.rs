//! What a tick costs, counted in allocations and steps. The limits themselves are met in `tests/programs/limits`.

use wirework_graph::{Batching, Recipient};

use crate::game::Game;

const MATHS: &str = "
var speed = vec3(1, 0, 0)
var laps = 0
fn falloff(far: float) -> float { return clamp(1 - far / 9, 0, 1) }
fn fib(n: int) -> int { if n < 2 { return n }; return fib(n - 1) + fib(n - 2) }
on tick {
  speed += normalize(game.wind - self.Transform.position) * falloff(length(speed)) * sin(laps)
  self.Transform.position += limit_length(speed, 3)
  self.Transform.rotation *= rotation(yaw: 1)
}
on tick { for n in 0..4 { laps += fib(n) }; game.score += 1 }
when laps % 8 == 0 { self.Motion.heat += 1 }
state left { when laps % 3 == 0 { self.Motion.lit = not self.Motion.lit } }
";

#[test]
fn a_tick_of_graphs_that_only_do_maths_allocates_nothing() {
    for batching in [Batching::Auto, Batching::Never] {
        let mut game = Game::new(&[MATHS]);
        game.machine.set_batching(batching);
        (0..200).for_each(|_| _ = game.spawn(0));
        assert_eq!(game.run(7), [""; 0]);
        let (before, batched) = (game.state(), game.machine.batched_runs());
        let counted = allocation_counter::measure(|| (0..20).for_each(|_| assert_eq!(game.tick(), [])));
        assert_eq!(counted.count_total, 0, "{batching:?}");
        assert_ne!(game.state(), before);
        assert_eq!(game.machine.batched_runs() > batched, batching == Batching::Auto);
    }
}

#[test]
fn a_hundred_thousand_waiting_graphs_take_no_step_and_allocate_nothing_until_they_wake() {
    let sleeper = "on start { wait(0.5); game.score += 1 }";
    let mut game =
        Game::new(&[sleeper, "on start { race { wait_for(ping) } or { wait(99) }; game.score += 1 }"]);
    for program in (0..100_000).map(|count| count % 2) {
        let owner = game.stage.world.spawn(());
        game.machine.attach(program, owner, &[]).unwrap();
    }
    game.run(2);
    assert_eq!(game.machine.census(), (100_000, 150_000));
    let steps_of_tick = |game: &mut Game| {
        let mut left = u64::MAX;
        game.begin_tick();
        game.machine.run_watched(&game.library, &mut game.stage, &mut left);
        u64::MAX - left
    };
    let counted =
        allocation_counter::measure(|| (3..=30).for_each(|_| assert_eq!(steps_of_tick(&mut game), 0)));
    assert_eq!(counted.count_total, 0);
    assert_eq!(steps_of_tick(&mut game), 50_000);
    game.machine.post(game.setting.ping, Recipient::Everyone, Vec::new());
    assert_eq!(steps_of_tick(&mut game), 50_000);
    assert_eq!(game.machine.census(), (100_000, 0));
}

/// How many passes an endless loop makes before it is stopped.
fn passes(game: &mut Game) -> i32 {
    assert!(game.tick()[0].message.contains("too much work"));
    let score = game.setting.environment.global("game.score").unwrap().0;
    wirework_ecs::Reflect::from_value(&game.machine.global(score)).unwrap()
}

#[test]
fn the_heavier_an_endless_loop_is_the_fewer_passes_it_gets() {
    let passes = |body: &str| {
        let head =
            "var x = 1.0\nvar story = join(repeated(\"abc\", 9000))\nvar shelf = repeated(story, 100)\n";
        let mut game = Game::new(&[&format!("{head}on tick {{ loop {{ game.score += 1\n{body} }} }}")]);
        game.spawn(0);
        passes(&mut game)
    };
    assert_eq!(passes(""), 2_000_000);
    assert!(passes(&"x = -x * 0.5 + 1\n".repeat(200)) < 100_000);
    let long = format!("f() }} }}\nfn f() {{ if x > 0 {{ {}", "x = x * 0.5 + 1\n".repeat(200));
    assert!(passes(&long) < 100_000);
    assert!(passes(&format!("x = {}x{}", "sin(".repeat(50), ")".repeat(50))) < 200_000);
    assert!(passes("let found = starts_with(story, story)") < 1000);
    assert!(passes("let found = contains(shelf, \"\")") < 1000);
}

#[test]
fn holding_a_snapshot_does_not_move_the_point_at_which_a_limit_is_met() {
    let source = "var many = repeated(0, 5000)\non tick { if count(many) > 5000 { many[0] = 1; loop { game.score += 1 } }\n add_item(many, 1) }";
    let [mut plain, mut watched] = [(); 2].map(|()| Game::new(&[source]));
    for game in [&mut plain, &mut watched] {
        game.spawn(0);
        game.run(1);
    }
    let _history = watched.machine.snapshot();
    assert_eq!(passes(&mut plain), passes(&mut watched));
}
