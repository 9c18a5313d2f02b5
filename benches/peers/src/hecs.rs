//! hecs, through its `_mut` calls, which skip run-time borrow checks.

use hecs::{Entity, World};
use wirework_cases::{Components, Ecs};

struct Matrix([f32; 16]);
struct Position([f32; 3]);
struct Rotation([f32; 3]);
struct Velocity([f32; 3]);
struct Health(f32);

pub struct Hecs(World);

impl Ecs for Hecs {
    type Entity = Entity;

    fn new() -> Self {
        Self(World::new())
    }

    fn spawn(&mut self, c: &Components) -> Entity {
        self.0.spawn((Matrix(c.matrix), Position(c.position), Rotation(c.rotation), Velocity(c.velocity)))
    }

    fn advance(&mut self) {
        for (position, velocity) in self.0.query_mut::<(&mut Position, &Velocity)>() {
            position.0 = std::array::from_fn(|axis| position.0[axis] + velocity.0[axis]);
        }
    }

    fn add_health(&mut self, entity: Entity, health: f32) {
        self.0.insert_one(entity, Health(health)).expect("the entity is alive");
    }

    fn remove_health(&mut self, entity: Entity) {
        self.0.remove_one::<Health>(entity).expect("the entity has health");
    }

    fn position(&mut self, entity: Entity) -> [f32; 3] {
        self.0.query_one_mut::<&Position>(entity).expect("the entity has a position").0
    }

    fn inspect(&self, entity: Entity) -> (Components, Option<f32>) {
        let mut query =
            self.0.query_one::<(&Matrix, &Position, &Rotation, &Velocity, Option<&Health>)>(entity);
        let (matrix, position, rotation, velocity, health) = query.get().expect("the entity is whole");
        let components =
            Components { matrix: matrix.0, position: position.0, rotation: rotation.0, velocity: velocity.0 };
        (components, health.map(|health| health.0))
    }
}
