//! The graph VM and its compiler, on whole games. Throughput is in entities, loop passes, events or nodes.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use wirework_sim::{Engine, Game, Input, Simulation, Source, Start};

const ENTITIES: u64 = 10_000;

/// Steers toward a point, with a top speed.
const STEER: &str = "
on tick {
  let velocity = self.Mover.velocity + normalize(game.target - self.Transform.position) * 20 * dt
  self.Mover.velocity = velocity
  if length(velocity) > 5 { self.Mover.velocity = normalize(velocity) * 5 }
  self.Transform.position += self.Mover.velocity * dt
}";
const SUM: &str = "var sum = 0\non tick { for n in 0..100 { sum += n % 7 } }";
const WAIT: &str = "on start { loop { wait(0) } }";
const SEND: &str = "var heard = 0\non tick { send(ping, to: self) }\non ping { heard += 1 }";

fn source(graph: &str, entities: u64) -> Source {
    let settings = "format = 1\nname = 'Bench'\nstart = 'main'\nvariables.target = [3, 4, 5]\nevents.ping = {}\ncomponents.Mover.velocity = [0, 0, 0]";
    let mut level = String::new();
    for n in 0..entities {
        let _ = writeln!(
            level,
            "[entities.e{n}]\nTransform.position = [{}, 0, {}]\nMover = {{}}\ngraphs = 'graphs/a.wire'",
            n % 100,
            n / 100
        );
    }
    Source::memory("bench", [("game.toml", settings), ("levels/main.toml", &level), ("graphs/a.wire", graph)])
}

fn ticks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("vm");
    for (name, graph, each) in
        [("steer", STEER, 1), ("loop-pass", SUM, 100), ("wait-and-wake", WAIT, 1), ("send", SEND, 1)]
    {
        let game =
            Game::load(Engine::new().into(), &source(graph, ENTITIES)).game.expect("the game has no errors");
        let mut simulation = Simulation::new(game, &Start::default()).expect("its level opens");
        group.throughput(Throughput::Elements(ENTITIES * each));
        group.bench_function(name, |bencher| bencher.iter(|| simulation.tick(&Input::default())));
        assert_eq!(simulation.take_cues(), [], "nothing faulted");
    }
}

fn compiler(criterion: &mut Criterion) {
    // Ten nodes a line: the branch and two in its condition, the assignment and its target, and five in its value.
    let lines = "if x > 1 { x = (x + x) * x }\n".repeat(100);
    let (engine, source) =
        (std::sync::Arc::new(Engine::new()), source(&format!("var x = 0\non tick {{\n{lines}}}"), 0));
    criterion.bench_function("vm/load-1000-nodes", |bencher| {
        bencher.iter(|| black_box(Game::load(engine.clone(), &source).game.expect("the game has no errors")));
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    ticks(&mut criterion);
    compiler(&mut criterion);
    criterion.final_summary();
}
