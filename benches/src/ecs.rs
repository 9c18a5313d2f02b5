//! Wirework's world, through its typed API, with change stamps on as they always are.

use wirework_cases::{Components, Ecs};
use wirework_ecs::{Entity, Quat, Registry, RegistryError, Vec3, World, component};

component! {
    /// Sixty-four bytes. No field's type is that large, so it has four of sixteen.
    pub struct Matrix {
        /// The first column.
        x: Quat = Quat::IDENTITY,
        /// The second.
        y: Quat = Quat::IDENTITY,
        /// The third.
        z: Quat = Quat::IDENTITY,
        /// The fourth.
        w: Quat = Quat::IDENTITY,
    }
}

macro_rules! vectors {
    ($($name:ident),*) => {$(
        component! {
            /// Twelve bytes.
            pub struct $name {
                /// All of them.
                value: Vec3 = Vec3::ZERO,
            }
        }
    )*};
}

vectors!(Position, Rotation, Velocity);

component! {
    /// Four bytes.
    pub struct Health {
        /// All of them.
        value: f32 = 0.0,
    }
}

/// A world of the components above.
pub struct Wirework(pub World);

fn registry() -> Result<Registry, RegistryError> {
    let mut registry = Registry::new();
    registry.register::<Matrix>()?;
    registry.register::<Position>()?;
    registry.register::<Rotation>()?;
    registry.register::<Velocity>()?;
    registry.register::<Health>()?;
    Ok(registry)
}

impl Ecs for Wirework {
    type Entity = Entity;

    fn new() -> Self {
        Self(World::new(registry().expect("the names differ").into()))
    }

    // The peers' build is one unit with the measuring loops. `#[inline]` gives this one the same chance.
    #[inline]
    fn spawn(&mut self, c: &Components) -> Entity {
        let column = |index: usize| Quat::from_slice(&c.matrix[4 * index..]);
        self.0.spawn((
            Matrix { x: column(0), y: column(1), z: column(2), w: column(3) },
            Position { value: c.position.into() },
            Rotation { value: c.rotation.into() },
            Velocity { value: c.velocity.into() },
        ))
    }

    fn advance(&mut self) {
        let moving = self.0.query_mut::<(&mut Position, &Velocity)>();
        moving.for_each(|(position, velocity)| position.value += velocity.value);
    }

    #[inline]
    fn add_health(&mut self, entity: Entity, health: f32) {
        assert!(self.0.insert(entity, Health { value: health }), "the entity is alive");
    }

    #[inline]
    fn remove_health(&mut self, entity: Entity) {
        self.0.remove::<Health>(entity).expect("the entity has health");
    }

    #[inline]
    fn position(&mut self, entity: Entity) -> [f32; 3] {
        self.0.get::<Position>(entity).expect("the entity has a position").value.into()
    }

    fn inspect(&self, entity: Entity) -> (Components, Option<f32>) {
        let world = &self.0;
        let whole = || {
            let Matrix { x, y, z, w } = world.get(entity)?;
            Some(Components {
                matrix: [x, y, z, w].map(Quat::to_array).as_flattened().try_into().ok()?,
                position: world.get::<Position>(entity)?.value.into(),
                rotation: world.get::<Rotation>(entity)?.value.into(),
                velocity: world.get::<Velocity>(entity)?.value.into(),
            })
        };
        (whole().expect("the entity is whole"), world.get::<Health>(entity).map(|health| health.value))
    }
}
