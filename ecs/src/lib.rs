//! Wirework's entities and components. A [`World`] keeps entities that have the same components together in
//! columns. Rust reaches them through typed queries; graphs, files and the inspector reach the same columns
//! through the descriptions in a [`Registry`], which also lets a game declare components in data. A world is
//! deterministic, and can be hashed, snapshotted and restored.
//!
//! ```
//! use wirework_ecs::{Registry, Transform, Value, Vec3, World, component};
//!
//! component! {
//!     /// Moves at a steady rate.
//!     pub struct Drift {
//!         /// Metres a tick.
//!         step: Vec3 = Vec3::X,
//!     }
//! }
//!
//! let mut registry = Registry::new();
//! let drift = registry.register::<Drift>()?;
//! let step = registry.field(drift, "step").unwrap();
//! let mut world = World::new(registry.into());
//!
//! let cloud = world.spawn((Transform::IDENTITY, Drift::default()));
//! world.set_field(cloud, step, &Value::Vec3(Vec3::Y))?;
//! for (transform, drift) in world.query_mut::<(&mut Transform, &Drift)>() {
//!     transform.position += drift.step;
//! }
//! assert_eq!(world.world_transform(cloud), Some(Transform::at(Vec3::Y)));
//!
//! let restored = World::restore(world.registry().clone(), &world.snapshot())?;
//! assert_eq!(restored.hash(), world.hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

/// Calls a macro with the type parameters and indices of each size of tuple that is a bundle or a query.
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $implement!(A 0);
        $implement!(A 0, B 1);
        $implement!(A 0, B 1, C 2);
        $implement!(A 0, B 1, C 2, D 3);
        $implement!(A 0, B 1, C 2, D 3, E 4);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10);
        $implement!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11);
    };
}

mod access;
mod archetype;
mod archetypes;
mod bits;
mod blocks;
mod bundle;
mod changes;
mod color;
mod column;
mod commands;
mod component;
mod encoding;
mod entity;
mod fetch;
mod fields;
mod follower;
mod form;
mod hash;
mod hierarchy;
mod list;
mod nesting;
mod query;
mod reflect;
mod registry;
mod slots;
mod snapshot;
mod stamp;
mod text;
mod transform;
mod type_map;
mod types;
mod value;
mod world;

pub use access::AccessError;
pub use bits::{Bits, Plain};
pub use bundle::Bundle;
pub use color::Color;
pub use commands::Commands;
pub use component::{Component, ComponentInfo, FieldInfo};
pub use entity::Entity;
pub use fetch::{Query, ReadOnlyQuery, With, Without};
pub use fields::Fields;
pub use follower::Follower;
pub use glam::{Mat4, Quat, Vec2, Vec3};
pub use hierarchy::HierarchyError;
pub use list::List;
pub use query::QueryIter;
pub use reflect::{Reflect, Stored};
pub use registry::{ComponentId, FieldId, Registry, RegistryError};
pub use snapshot::{RestoreError, Roster, WorldSnapshot};
pub use stamp::Stamp;
pub use text::Text;
pub use transform::Transform;
pub use types::{EnumType, RecordType, Type};
pub use value::Value;
pub use world::World;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use serde;

    pub use crate::component::RustField;
}
