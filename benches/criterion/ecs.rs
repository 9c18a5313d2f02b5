//! The ECS: the work of the `ecs/` cases, and what only Wirework's world does. Throughput is in entities.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use wirework_benches::ecs::{Position, Wirework};
use wirework_cases::{Components, Ecs};
use wirework_ecs::{Entity, World, WorldSnapshot};

const ENTITIES: usize = 10_000;
/// It shares no factor with `ENTITIES`, so steps of this length visit every entity, out of storage order.
const SCATTER: usize = 7_919;

/// A world, and its entities in scattered order.
fn populate() -> (Wirework, Vec<Entity>) {
    let mut engine = Wirework::new();
    let spawned: Vec<Entity> =
        Components::random(ENTITIES, 1).iter().map(|values| engine.spawn(values)).collect();
    (engine, (0..ENTITIES).map(|step| spawned[step * SCATTER % ENTITIES]).collect())
}

fn typed(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ecs");
    group.throughput(Throughput::Elements(ENTITIES as u64));
    let values = Components::random(ENTITIES, 1);
    group.bench_function("spawn", |bencher| {
        let spawn = |engine: &mut Wirework| values.iter().for_each(|values| _ = engine.spawn(values));
        bencher.iter_batched_ref(Wirework::new, spawn, BatchSize::PerIteration);
    });
    let (mut engine, entities) = populate();
    group.bench_function("iterate", |bencher| bencher.iter(|| black_box(&mut engine).advance()));
    group.bench_function("get", |bencher| {
        bencher.iter(|| entities.iter().for_each(|&entity| _ = black_box(engine.position(entity))));
    });
    group.bench_function("add-remove", |bencher| {
        bencher.iter(|| {
            entities.iter().for_each(|&entity| engine.add_health(entity, 1.0));
            entities.iter().for_each(|&entity| engine.remove_health(entity));
        });
    });
}

fn reflected(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ecs");
    group.throughput(Throughput::Elements(ENTITIES as u64));
    let (Wirework(mut world), entities) = populate();
    let registry = world.registry();
    let [position, velocity] =
        ["Position", "Velocity"].map(|name| registry.field(registry.find(name).unwrap(), "value").unwrap());
    group.bench_function("copy-field", |bencher| {
        bencher.iter(|| {
            for &entity in &entities {
                // Like the VM, the compiler may not assume that one entity's field is the next one's.
                let bits = world.field_bits(entity, black_box(velocity)).unwrap();
                world.set_field_bits(entity, black_box(position), bits).unwrap();
            }
        });
    });
    let mark = world.stamp();
    world.get_mut::<Position>(entities[0]);
    group.bench_function("find-one-change", |bencher| {
        bencher.iter(|| world.changed::<Position>(black_box(mark)).count())
    });
}

fn snapshots(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("ecs");
    group.throughput(Throughput::Elements(ENTITIES as u64));
    let (Wirework(world), _) = populate();
    let encode = || postcard::to_stdvec(&world.snapshot()).unwrap();
    group.bench_function("snapshot", |bencher| bencher.iter(encode));
    let bytes = encode();
    group.bench_function("restore", |bencher| {
        bencher.iter(|| {
            let snapshot: WorldSnapshot = postcard::from_bytes(&bytes).unwrap();
            World::restore(world.registry().clone(), &snapshot).unwrap()
        });
    });
    group.bench_function("clone", |bencher| bencher.iter(|| world.clone()));
    group.bench_function("hash", |bencher| bencher.iter(|| world.hash()));
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    typed(&mut criterion);
    reflected(&mut criterion);
    snapshots(&mut criterion);
    criterion.final_summary();
}
