//! bevy_ecs, with table storage, a cached query and contiguous iteration.

use bevy_ecs::prelude::{Component, Entity, QueryState, World};
use wirework_cases::{Components, Ecs};

#[derive(Component)]
struct Matrix([f32; 16]);
#[derive(Component)]
struct Position([f32; 3]);
#[derive(Component)]
struct Rotation([f32; 3]);
#[derive(Component)]
struct Velocity([f32; 3]);
#[derive(Component)]
struct Health(f32);

pub struct Bevy {
    world: World,
    moving: QueryState<(&'static mut Position, &'static Velocity)>,
}

impl Ecs for Bevy {
    type Entity = Entity;

    fn new() -> Self {
        let mut world = World::new();
        world.register_bundle::<(Matrix, Position, Rotation, Velocity)>();
        world.register_component::<Health>();
        let moving = world.query();
        Self { world, moving }
    }

    fn spawn(&mut self, c: &Components) -> Entity {
        self.world
            .spawn((Matrix(c.matrix), Position(c.position), Rotation(c.rotation), Velocity(c.velocity)))
            .id()
    }

    fn advance(&mut self) {
        let tables = self.moving.contiguous_iter_mut(&mut self.world).expect("the components are in tables");
        for (mut positions, velocities) in tables {
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                position.0 = std::array::from_fn(|axis| position.0[axis] + velocity.0[axis]);
            }
        }
    }

    fn add_health(&mut self, entity: Entity, health: f32) {
        self.world.entity_mut(entity).insert(Health(health));
    }

    fn remove_health(&mut self, entity: Entity) {
        self.world.entity_mut(entity).remove::<Health>();
    }

    fn position(&mut self, entity: Entity) -> [f32; 3] {
        self.world.get::<Position>(entity).expect("the entity has a position").0
    }

    fn inspect(&self, entity: Entity) -> (Components, Option<f32>) {
        let entity = self.world.entity(entity);
        let (matrix, position, rotation, velocity, health) =
            entity.components::<(&Matrix, &Position, &Rotation, &Velocity, Option<&Health>)>();
        let components =
            Components { matrix: matrix.0, position: position.0, rotation: rotation.0, velocity: velocity.0 };
        (components, health.map(|health| health.0))
    }
}
