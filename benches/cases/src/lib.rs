//! The benchmark cases: scenes, measuring loops and checks, written once so that no engine can do less work
//! than another. An engine implements a trait such as [`Physics`], a program hands its engines to [`serve`], and
//! [`compare`] runs such programs in turn. Scenes are plain arrays, so each side keeps its own maths library
//! and its own build.
//!
//! ```
//! use wirework_cases::Scene;
//!
//! let scene = Scene::pile([10, 10, 10], 1);
//! assert_eq!(scene.crates.len(), 1000);
//! ```

mod case;
mod compare;
mod ecs;
mod engine;
mod movers;
mod physics;
mod random;
mod sample;
mod scene;
mod script;

pub use compare::{Comparison, compare};
pub use ecs::{Components, Ecs};
pub use engine::{Engine, serve};
pub use movers::{Car, Driving, Walker, Walking};
pub use physics::Physics;
pub use scene::{Crate, Floor, Ray, Scene};
pub use script::{Recursion, Steering};
