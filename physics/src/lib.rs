//! Wirework's rigid-body solver: boxes, spheres, capsules, cylinders, cones and ramps that fall, collide,
//! stack and sleep, with triggers, contact events and ray casts. It is deterministic: the same calls give the
//! same bits in any build, at any SIMD width, and after a snapshot is restored. Units are metres, kilograms,
//! seconds and radians.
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

mod body;
mod broad_phase;
mod contact;
mod error;
mod event;
mod islands;
mod lanes;
mod manifold;
mod narrow_phase;
mod outline;
mod pose;
mod ray;
mod shape;
mod shove;
mod slot_set;
mod solver;
mod step;
mod world;

pub use body::{BodyDef, BodyId, BodyView, Motion};
pub use error::{Error, MAX_SPEED, MAX_SPIN, WORLD_LIMIT};
pub use event::{ContactEvent, ContactKind};
pub use lanes::Lanes;
pub use pose::Pose;
pub use ray::RayHit;
pub use shape::Shape;
pub use world::{Settings, World};
