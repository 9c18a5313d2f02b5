//! Wirework's rigid-body solver: solids, hulls, meshes, height fields and compounds that fall, collide, stack and sleep,
//! with joints, characters, vehicles, triggers, contact events and queries. It is deterministic: the same calls give the same bits in any build,
//! at any SIMD width, on any number of threads, and after a snapshot is restored. Units are metres, kilograms, seconds
//! and radians.
//!
//! ```
//! use glam::Vec3;
//! use wirework_physics::{BodyDef, Motion, Pose, Settings, Shape, World};
//!
//! let mut world = World::new(Settings::default());
//! let floor = Shape::Box { half_extents: Vec3::new(10.0, 0.5, 10.0) };
//! world.add(&BodyDef { shape: floor, motion: Motion::Static, ..BodyDef::default() })?;
//! let falling = world.add(&BodyDef { pose: Pose::at(Vec3::Y * 3.0), ..BodyDef::default() })?;
//! for _ in 0..120 {
//!     world.step(1.0 / 60.0);
//! }
//! let landed = world.body(falling).unwrap();
//! assert!(landed.is_asleep() && (landed.pose().position.y - 1.0).abs() < 0.001);
//! # Ok::<(), wirework_physics::Error>(())
//! ```
#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod backstop;
mod body;
mod broad_phase;
mod character;
mod contact;
mod error;
mod event;
mod islands;
mod joint;
mod lanes;
mod manifold;
mod narrow_phase;
mod pairing;
mod passing;
mod pose;
mod pushes;
mod query;
mod shape;
mod shove;
mod slot_set;
mod solver;
mod step;
mod threads;
mod tree;
mod vehicle;
mod world;

pub use body::{BodyDef, BodyId, BodyView, Locks, Motion};
pub use character::{CharacterSettings, CharacterView, Footing, Stride};
pub use error::{Error, MAX_SPEED, MAX_SPIN, WORLD_LIMIT};
pub use event::{ContactEvent, ContactKind};
pub use joint::{BrokenJoint, JointDef, JointId, JointKind, JointSettings, JointView, Motor};
pub use lanes::Lanes;
pub use passing::{LAYERS, Passing};
pub use pose::Pose;
pub use pushes::Blast;
pub use query::{Filter, Hit, Slide};
pub use shape::{Compound, HeightField, Hull, Mesh, Part, Shape};
pub use threads::Threads;
pub use vehicle::{Drive, Pedals, VehicleSettings, VehicleView, Wheel, WheelView};
pub use world::{Settings, World};
