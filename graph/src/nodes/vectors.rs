//! Vectors, beyond their arithmetic.

use wirework_ecs::{Vec2, Vec3};

use crate::library::Library;
use crate::nodes;

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Vectors", call;
        /// A vector's direction, with a length of 1. Zero stays zero.
        Pure normalize(vector: Vec2) -> Vec2 { vector.normalize_or_zero() }
        /// The vector at right angles to two others.
        Pure cross(a: Vec3, b: Vec3) -> Vec3 { a.cross(b) }
        /// A vector without its height.
        #[also = "horizontal level ground"]
        Pure flat(vector: Vec3) -> Vec3 { vector.with_y(0.0) }
    }
    macro_rules! for_each_size {
        ($($vector:ty),+) => {$(
            nodes! { library, "Vectors", call;
                /// The direction from one point to another, with a length of 1. It is zero if they are the same.
                #[also = "toward look"]
                Pure direction(from: $vector, to: $vector) -> $vector { (to - from).normalize_or_zero() }
                /// The nearest point of a grid whose lines are `step` apart.
                #[also = "grid quantize"]
                Pure snap(x: $vector, step: f32) -> $vector { if step == 0.0 { x } else { (x / step).round() * step } }
                /// A vector, shortened if it is longer than `most`.
                #[also = "clamp_length"]
                Pure limit_length(vector: $vector, most: f32) -> $vector { vector.clamp_length_max(most.abs()) }
                /// A value moved toward another by at most `step`, and never past it.
                Pure move_toward(from: $vector, to: $vector, step: f32) -> $vector { from.move_towards(to, step) }
                /// The angle between two directions, from 0 to 180 degrees.
                Pure angle_between(a: $vector, b: $vector) -> f32 {
                    libm::acosf(a.normalize_or_zero().dot(b.normalize_or_zero()).clamp(-1.0, 1.0)).to_degrees()
                }
                /// The part of a vector that lies along another.
                Pure project(vector: $vector, onto: $vector) -> $vector { vector.project_onto_normalized(onto.normalize_or_zero()) }
                /// A vector as it bounces off a surface.
                #[also = "mirror"]
                Pure reflect(vector: $vector, normal: $vector) -> $vector { vector.reflect(normal.normalize_or_zero()) }
            }
        )+};
    }
    for_each_size!(Vec3, Vec2);
}
