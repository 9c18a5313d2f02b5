//! Steering as a system in Rust, over the components that the graph uses.

use wirework_cases::Steering;
use wirework_ecs::{Registry, Transform, Vec3, World, component};

component! {
    /// Moves.
    pub struct Mover {
        /// In metres a second.
        velocity: Vec3 = Vec3::ZERO,
    }
}

pub struct Steerers {
    world: World,
    target: Vec3,
}

impl Steering for Steerers {
    fn new(positions: &[[f32; 3]], target: [f32; 3]) -> Self {
        let mut registry = Registry::new();
        registry.register::<Mover>().unwrap();
        let mut world = World::new(registry.into());
        for &position in positions {
            world.spawn((Transform { position: position.into(), ..Transform::IDENTITY }, Mover::default()));
        }
        Self { world, target: target.into() }
    }

    fn tick(&mut self) {
        let target = self.target;
        self.world.query_mut::<(&mut Transform, &mut Mover)>().for_each(|(transform, mover)| {
            let mut velocity =
                mover.velocity + (target - transform.position).normalize_or_zero() * 20.0 * Self::DT;
            if velocity.length() > 5.0 {
                velocity = velocity.normalize_or_zero() * 5.0;
            }
            mover.velocity = velocity;
            transform.position += velocity * Self::DT;
        });
    }

    fn positions(&mut self) -> Vec<[f32; 3]> {
        self.world.query::<&Transform>().map(|transform| transform.position.into()).collect()
    }
}
