//! The ECS cases.

use std::hint::black_box;

use crate::random::Random;
use crate::sample::{Evidence, Sample, timed};

/// The values of an entity's four components, each of which an engine stores as a type of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Components {
    /// The 64-byte component.
    pub matrix: [f32; 16],
    /// What `ecs/iterate` writes and `ecs/get` reads.
    pub position: [f32; 3],
    /// A component that is only carried along.
    pub rotation: [f32; 3],
    /// What `ecs/iterate` reads.
    pub velocity: [f32; 3],
}

impl Components {
    /// The components of `count` entities, in whole numbers, so that sums of them are exact.
    pub fn random(count: usize, seed: u64) -> Vec<Self> {
        let mut random = Random::new(seed);
        let entity = |_| Self {
            matrix: random.in_cube(100.0).map(f32::round),
            position: random.in_cube(100.0).map(f32::round),
            rotation: random.in_cube(100.0).map(f32::round),
            velocity: random.in_cube(100.0).map(f32::round),
        };
        (0..count).map(entity).collect()
    }
}

/// An entity-component system. Health is a fifth component, of four bytes.
pub trait Ecs {
    /// An entity's handle.
    type Entity: Copy;

    /// An empty world, with any component registered and any query prepared. Not timed.
    fn new() -> Self;
    /// Spawns one entity with four components.
    fn spawn(&mut self, components: &Components) -> Self::Entity;
    /// Adds its velocity to the position of every entity, through a query.
    fn advance(&mut self);
    /// Gives an entity health, at once.
    fn add_health(&mut self, entity: Self::Entity, health: f32);
    /// Takes an entity's health away, at once.
    fn remove_health(&mut self, entity: Self::Entity);
    /// An entity's position, looked up through the world.
    fn position(&mut self, entity: Self::Entity) -> [f32; 3];
    /// An entity's components, and its health if it has any. Not timed.
    fn inspect(&self, entity: Self::Entity) -> (Components, Option<f32>);
}

/// How often a run repeats its work, keeping the best: one pass takes a millisecond or less.
const PASSES: usize = 50;

#[derive(Clone, Copy)]
pub(crate) enum EcsWork {
    Spawn { entities: usize },
    Iterate { entities: usize },
    AddRemove { entities: usize },
    Get { entities: usize },
}

impl EcsWork {
    pub(crate) fn run<E: Ecs>(self, seed: u64) -> Result<Sample, String> {
        match self {
            Self::Spawn { entities } => spawn::<E>(&Components::random(entities, seed)),
            Self::Iterate { entities } => iterate::<E>(Components::random(entities, seed)),
            Self::AddRemove { entities } => add_remove::<E>(&Components::random(entities, seed)),
            Self::Get { entities } => get::<E>(&Components::random(entities, seed), seed),
        }
    }
}

fn spawn<E: Ecs>(values: &[Components]) -> Result<Sample, String> {
    // Once it has freed a block this large, glibc keeps a dropped world's pages for the next, as it does in a
    // running game. Otherwise the kernel's page faults take as long as the spawning.
    drop(black_box(Vec::<u8>::with_capacity(16 << 20)));
    let mut entities = Vec::with_capacity(values.len());
    Sample::best_of(PASSES, || {
        let mut world = E::new();
        entities.clear();
        let time = timed(|| entities.extend(values.iter().map(|components| world.spawn(components))));
        check(&world, &entities, values, None)?;
        Ok(per_entity(time, values.len()))
    })
}

fn iterate<E: Ecs>(mut values: Vec<Components>) -> Result<Sample, String> {
    let (mut world, entities) = populate::<E>(&values);
    let best =
        Sample::best_of(PASSES, || Ok(per_entity(timed(|| black_box(&mut world).advance()), values.len())))?;
    for Components { position, velocity, .. } in &mut values {
        *position = std::array::from_fn(|axis| position[axis] + velocity[axis] * PASSES as f32);
    }
    check(&world, &entities, &values, None)?;
    Ok(best)
}

fn add_remove<E: Ecs>(values: &[Components]) -> Result<Sample, String> {
    const HEALTH: f32 = 100.0;

    let (mut world, entities) = populate::<E>(values);
    Sample::best_of(PASSES, || {
        let adding = timed(|| entities.iter().for_each(|&entity| world.add_health(entity, HEALTH)));
        check(&world, &entities, values, Some(HEALTH))?;
        let removing = timed(|| entities.iter().for_each(|&entity| world.remove_health(entity)));
        check(&world, &entities, values, None)?;
        Ok(per_entity(adding + removing, values.len()))
    })
}

fn get<E: Ecs>(values: &[Components], seed: u64) -> Result<Sample, String> {
    let (mut world, mut entities) = populate::<E>(values);
    Random::new(seed).shuffle(&mut entities);
    Sample::best_of(PASSES, || {
        let mut checksum = 0_u32;
        let time = timed(|| {
            let world = black_box(&mut world);
            let bits = entities.iter().map(|&entity| world.position(entity).map(f32::to_bits));
            checksum = bits.fold(0, |sum, [x, y, z]| sum.wrapping_add((x ^ y ^ z) >> 8));
        });
        let evidence = vec![Evidence::new("the checksum of positions", checksum.into(), 0.0)];
        Ok(Sample { evidence, ..per_entity(time, values.len()) })
    })
}

fn populate<E: Ecs>(values: &[Components]) -> (E, Vec<E::Entity>) {
    let mut world = E::new();
    let entities = values.iter().map(|components| world.spawn(components)).collect();
    (world, entities)
}

fn per_entity(time: f64, entities: usize) -> Sample {
    Sample { laps: vec![time / entities as f64], evidence: Vec::new() }
}

/// Fails unless every entity holds exactly what it should.
fn check<E: Ecs>(
    world: &E,
    entities: &[E::Entity],
    values: &[Components],
    health: Option<f32>,
) -> Result<(), String> {
    for (index, (&entity, &components)) in entities.iter().zip(values).enumerate() {
        let (found, expected) = (world.inspect(entity), (components, health));
        if found != expected {
            return Err(format!("entity {index} holds {found:?}, not {expected:?}"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A plain list which, if `LAZY`, neglects its first entity.
    struct List<const LAZY: bool>(Vec<(Components, Option<f32>)>);

    impl<const LAZY: bool> Ecs for List<LAZY> {
        type Entity = usize;

        fn new() -> Self {
            Self(Vec::new())
        }

        fn spawn(&mut self, components: &Components) -> usize {
            self.0.push((*components, None));
            self.0.len() - 1
        }

        fn advance(&mut self) {
            for (Components { position, velocity, .. }, _) in &mut self.0[usize::from(LAZY)..] {
                *position = std::array::from_fn(|axis| position[axis] + velocity[axis]);
            }
        }

        fn add_health(&mut self, entity: usize, health: f32) {
            self.0[entity.max(LAZY.into())].1 = Some(health);
        }

        fn remove_health(&mut self, entity: usize) {
            self.0[entity].1 = None;
        }

        fn position(&mut self, entity: usize) -> [f32; 3] {
            self.0[entity.max(LAZY.into())].0.position
        }

        fn inspect(&self, entity: usize) -> (Components, Option<f32>) {
            self.0[entity]
        }
    }

    #[test]
    fn neglecting_one_entity_is_caught() {
        let entities = 100;
        for work in
            [EcsWork::Iterate { entities }, EcsWork::AddRemove { entities }, EcsWork::Get { entities }]
        {
            let honest = work.run::<List<false>>(1).unwrap();
            assert!(work.run::<List<true>>(1).and_then(|lazy| lazy.check_against(&honest)).is_err());
        }
    }
}
