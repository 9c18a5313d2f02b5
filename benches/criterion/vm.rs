//! The graph VM and its compiler, on whole games. Throughput is in entities, loop passes, events or nodes.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use wirework_benches::graphs::{Fibonacci, Steerers, play, source};
use wirework_cases::{Recursion, Steering};
use wirework_graph::{compile, parse};
use wirework_sim::{Engine, Input};

const ENTITIES: u64 = 10_000;

const SUM: &str = "var sum = 0\non tick { for n in 0..100 { sum += n % 7 } }";
const WAIT: &str = "on start { loop { wait(0) } }";
const SEND: &str = "var heard = 0\non tick { send(ping, to: self) }\non ping { heard += 1 }";
const TWEEN: &str = "on start { tween(self.Transform.position.y, to: 9, seconds: 1e6) }";
const ASLEEP: &str = "on start { wait(1e6) }";

fn grid(entities: u64) -> Vec<[f32; 3]> {
    (0..entities).map(|n| [(n % 100) as f32, 0.0, (n / 100) as f32]).collect()
}

fn ticks(criterion: &mut Criterion) {
    fn steer<S: Steering>(bencher: &mut criterion::Bencher<'_>) {
        let mut steerers = S::new(&grid(ENTITIES), [3.0, 4.0, 5.0]);
        bencher.iter(|| steerers.tick());
    }

    let mut group = criterion.benchmark_group("vm");
    let mut fibonacci = Fibonacci::new();
    group.bench_function("fib-25", |bencher| bencher.iter(|| fibonacci.fibonacci(25)));
    group.throughput(Throughput::Elements(ENTITIES));
    group.bench_function("steer-single", steer::<Steerers<false>>);
    group.bench_function("steer-batched", steer::<Steerers<true>>);
    for (name, graph, entities, each) in [
        ("loop-pass", SUM, ENTITIES, 100),
        ("wait-and-wake", WAIT, ENTITIES, 1),
        ("send", SEND, ENTITIES, 1),
        ("tween", TWEEN, ENTITIES, 1),
        ("asleep-1", ASLEEP, 1, 1),
        ("asleep-100000", ASLEEP, 100_000, 1),
    ] {
        let mut simulation = play(&source(graph, &grid(entities), [0.0; 3]));
        simulation.tick(&Input::default());
        group.throughput(Throughput::Elements(entities * each));
        group.bench_function(name, |bencher| bencher.iter(|| simulation.tick(&Input::default())));
        assert_eq!(simulation.take_cues(), [], "nothing faulted");
    }
}

/// From text to bytecode.
fn compiler(criterion: &mut Criterion) {
    let engine = Engine::new();
    let (catalog, environment, mut group) =
        (engine.nodes.catalog(), engine.environment(), criterion.benchmark_group("vm"));
    for nodes in [1000, 10_000] {
        // Ten nodes a line: the branch and two in its condition, the assignment and its target, and five in its value.
        let text =
            format!("var x = 0\non tick {{\n{}}}", "if x > 1 { x = (x + x) * x }\n".repeat(nodes / 10));
        group.throughput(Throughput::Elements(nodes as u64));
        group.bench_function(BenchmarkId::new("compile", nodes), |bencher| {
            bencher.iter(|| {
                let graph = parse(black_box(&text), catalog).expect("it is a graph");
                compile("a.wire", &graph, catalog, &environment).program.expect("it has no errors")
            });
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    ticks(&mut criterion);
    compiler(&mut criterion);
    criterion.final_summary();
}
