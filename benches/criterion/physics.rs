//! Steps of crate piles and of a pyramid, and ray casts.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use wirework_benches::physics::Wirework;
use wirework_cases::{Physics, Ray, Scene};

const SEED: u64 = 1;
/// Steps in which a pile falls and settles.
const PILE_STEPS: u32 = 600;

/// A step's cost changes as the pile falls, so each iteration is a whole fall, reported as its mean step.
fn piles(c: &mut Criterion) {
    let mut group = c.benchmark_group("physics/pile");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for size in [[5, 4, 5], [5, 12, 5], [10, 10, 10]] {
        let scene = Scene::pile(size, SEED);
        let fall = |_| {
            let mut world = Wirework::new(&scene);
            let start = Instant::now();
            (0..PILE_STEPS).for_each(|_| world.step());
            start.elapsed() / PILE_STEPS
        };
        group.bench_function(BenchmarkId::from_parameter(scene.crates.len()), |b| {
            b.iter_custom(|falls| (0..falls).map(fall).sum::<Duration>());
        });
    }
}

fn pyramid(c: &mut Criterion) {
    c.bench_function("physics/pyramid/1240", |b| {
        let mut world = Wirework::new(&Scene::pyramid(15));
        (0..30).for_each(|_| world.step());
        b.iter(|| world.step());
    });
}

fn rays(c: &mut Criterion) {
    for crates in [600, 1000] {
        let scene = Scene::scattered(crates, SEED);
        let (mut world, rays) = (Wirework::new(&scene), Ray::scattered(100_000, &scene, SEED));
        world.step();
        let mut rays = rays.iter().cycle();
        c.bench_function(&format!("physics/rays/{crates}"), |b| {
            b.iter(|| rays.next().and_then(|ray| world.cast_ray(black_box(ray))));
        });
    }
}

criterion_group!(benches, piles, pyramid, rays);
criterion_main!(benches);
