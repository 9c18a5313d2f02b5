//! The graph VM, on whole games. Throughput is in entities, loop passes or events.

use criterion::{Criterion, Throughput};
use wirework_benches::graphs::{Fibonacci, Steerers, play, source};
use wirework_cases::{Recursion, Steering};
use wirework_sim::Input;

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

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    ticks(&mut criterion);
    criterion.final_summary();
}
