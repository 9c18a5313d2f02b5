//! Vectors.

use wirework_ecs::{Vec2, Vec3};

use crate::library::Library;
use crate::nodes;

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Vectors", call;
        /// A vector of two numbers.
        Pure vec2(x: f32, y: f32) -> Vec2 { Vec2::new(x, y) }
        /// A vector of three numbers: right, up and back.
        #[also = "vector3 vector"]
        Pure vec3(x: f32, y: f32, z: f32) -> Vec3 { Vec3::new(x, y, z) }
        /// The vector at right angles to two others.
        Pure cross(a: Vec3, b: Vec3) -> Vec3 { a.cross(b) }
    }
    macro_rules! for_each_size {
        ($($vector:ty),+) => {$(
            nodes! { library, "Vectors", call;
                /// How long a vector is.
                #[also = "magnitude"]
                Pure length(vector: $vector) -> f32 { vector.length() }
                /// How far apart two points are.
                Pure distance(a: $vector, b: $vector) -> f32 { a.distance(b) }
                /// A vector's direction, with a length of 1. Zero stays zero.
                Pure normalize(vector: $vector) -> $vector { vector.normalize_or_zero() }
                /// A vector, shortened if it is longer than `most`.
                Pure limit_length(vector: $vector, most: f32) -> $vector { vector.clamp_length_max(most.abs()) }
                /// The dot product: how far two vectors point the same way.
                Pure dot(a: $vector, b: $vector) -> f32 { a.dot(b) }
                /// What lies a fraction of the way from one value to another.
                Pure lerp(from: $vector, to: $vector, fraction: f32) -> $vector { from + (to - from) * fraction }
                /// A point moved toward another by at most `step`, and never past it.
                Pure move_toward(from: $vector, to: $vector, step: f32) -> $vector { from.move_towards(to, step) }
            }
        )+};
    }
    for_each_size!(Vec3, Vec2);
}
