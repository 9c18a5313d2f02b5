//! Wirework's graphs, as whole games whose every tick is timed.

use std::fmt::Write;
use std::sync::Arc;

use wirework_cases::{Recursion, Steering};
use wirework_ecs::{Transform, Value};
use wirework_sim::{Batching, Engine, Game, Input, Simulation, Source, Start};

const FIBONACCI: &str = "
fn fib(n: int) -> int {
  if n < 2 { return n }
  return fib(n - 1) + fib(n - 2)
}";

/// The graph of the cases `vm/steer-*`.
pub const STEER: &str = "
on tick {
  var velocity = self.Mover.velocity + normalize(game.target - self.Transform.position) * 20 * dt
  if length(velocity) > 5 { velocity = normalize(velocity) * 5 }
  self.Mover.velocity = velocity
  self.Transform.position += velocity * dt
}";

/// The files of a game with an entity at each position, which has a `Mover` and the graph `a`.
pub fn source(graph: &str, positions: &[[f32; 3]], target: [f32; 3]) -> Source {
    let settings = format!(
        "format = 1\nname = 'Bench'\nstart = 'main'\nvariables.target = {target:?}\nevents.ping = {{}}\ncomponents.Mover.velocity = [0, 0, 0]"
    );
    let mut level = String::new();
    for (n, position) in positions.iter().enumerate() {
        let _ = writeln!(
            level,
            "[entities.e{n}]\nTransform.position = {position:?}\nMover = {{}}\ngraphs = 'graphs/a.wire'"
        );
    }
    Source::memory(
        "bench",
        [("game.toml", &*settings), ("levels/main.toml", &level), ("graphs/a.wire", graph)],
    )
}

/// A game that has no errors.
pub fn load(source: &Source) -> Arc<Game> {
    let loaded = Game::load(Engine::new().into(), source);
    loaded.game.unwrap_or_else(|| panic!("{}", loaded.problems[0]))
}

/// A play of such a game.
pub fn play(source: &Source) -> Simulation {
    Simulation::new(load(source), &Start::default()).expect("its level opens")
}

/// A recursive function of a library.
pub struct Fibonacci(Simulation);

impl Recursion for Fibonacci {
    fn new() -> Self {
        Self(play(&source(FIBONACCI, &[], [0.0; 3])))
    }

    fn fibonacci(&mut self, n: i32) -> i32 {
        match self.0.evaluate(&format!("a.fib({n})")).expect("it ends").value {
            Value::Int(number) => number,
            other => panic!("{other:?} is not an int"),
        }
    }
}

/// An ordinary graph on ordinary entities.
pub struct Steerers<const BATCHED: bool>(Simulation);

impl<const BATCHED: bool> Steering for Steerers<BATCHED> {
    fn new(positions: &[[f32; 3]], target: [f32; 3]) -> Self {
        let mut simulation = play(&source(STEER, positions, target));
        if !BATCHED {
            simulation.set_batching(Batching::Never);
        }
        Self(simulation)
    }

    fn tick(&mut self) {
        self.0.tick(&Input::default());
    }

    fn positions(&mut self) -> Vec<[f32; 3]> {
        assert_eq!(self.0.take_cues(), [], "nothing faulted");
        self.0.world().query::<&Transform>().map(|transform| transform.position.into()).collect()
    }
}
