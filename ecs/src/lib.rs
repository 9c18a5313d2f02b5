//! Wirework's archetype ECS, with reflection and snapshots.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod bits;
mod color;
mod component;
mod entity;
mod form;
mod list;
mod reflect;
mod registry;
mod text;
mod transform;
mod type_map;
mod types;
mod value;

pub use bits::{Bits, Plain};
pub use color::Color;
pub use component::{Component, ComponentInfo, FieldInfo};
pub use entity::Entity;
pub use glam::{Mat4, Quat, Vec2, Vec3};
pub use list::List;
pub use reflect::{Reflect, Stored};
pub use registry::{ComponentId, FieldId, Registry, RegistryError};
pub use text::Text;
pub use transform::Transform;
pub use types::{EnumType, RecordType, Type};
pub use value::Value;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use serde;

    pub use crate::component::RustField;
}
