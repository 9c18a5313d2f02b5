//! Numbers, colours and lists.

use wirework_ecs::{Color, Text};

use crate::library::{AnyList, Library, Refusal};
use crate::nodes;

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Numbers", call;
        /// A number without its sign.
        Pure abs(x: i32) -> i32 { x.wrapping_abs() }
        /// A number without its sign.
        Pure abs(x: f32) -> f32 { x.abs() }
        /// The smaller of two numbers.
        Pure min(a: i32, b: i32) -> i32 { a.min(b) }
        /// The smaller of two numbers.
        Pure min(a: f32, b: f32) -> f32 { lesser(a, b) }
        /// The larger of two numbers.
        Pure max(a: i32, b: i32) -> i32 { a.max(b) }
        /// The larger of two numbers.
        Pure max(a: f32, b: f32) -> f32 { greater(a, b) }
        /// A number, kept between two others.
        Pure clamp(x: i32, least: i32, most: i32) -> i32 { x.max(least).min(most) }
        /// A number, kept between two others.
        Pure clamp(x: f32, least: f32, most: f32) -> f32 { lesser(greater(x, least), most) }
        /// The nearest whole number; halves go away from zero.
        Pure round(x: f32) -> i32 { x.round() as i32 }
        /// The whole number at or below a number.
        #[also = "int trunc"]
        Pure floor(x: f32) -> i32 { x.floor() as i32 }
        /// The whole number at or above a number.
        Pure ceil(x: f32) -> i32 { x.ceil() as i32 }
        /// The square root.
        Pure sqrt(x: f32) -> f32 {
            if x < 0.0 { return Err(Refusal(format!("{x} has no square root"))) } else { x.sqrt() }
        }
        /// A number to a power.
        Pure pow(x: f32, power: f32) -> f32 { libm::powf(x, power) }
        /// The sine of an angle in degrees.
        Pure sin(degrees: f32) -> f32 { libm::sinf(degrees.to_radians()) }
        /// The cosine of an angle in degrees.
        Pure cos(degrees: f32) -> f32 { libm::cosf(degrees.to_radians()) }
        /// The tangent of an angle in degrees.
        Pure tan(degrees: f32) -> f32 { libm::tanf(degrees.to_radians()) }
        /// The angle in degrees from the X axis to the point (x, y).
        Pure atan2(y: f32, x: f32) -> f32 { libm::atan2f(y, x).to_degrees() }
        /// What lies a fraction of the way from one value to another.
        #[also = "mix blend"]
        Pure lerp(from: f32, to: f32, fraction: f32) -> f32 { from + (to - from) * fraction }
    }
    nodes! { library, "Colours", call;
        /// A colour from its red, green and blue, and its opacity, each from 0 to 1.
        #[also = "colour rgb"]
        Pure color(r: f32, g: f32, b: f32; a: f32 = 1.0) -> Color { Color { r, g, b, a } }
    }
    nodes! { library, "Text", call;
        /// A number as text, with exactly this many digits after the point.
        #[also = "format fixed"]
        Pure decimals(x: f32, places: i32 = 1) -> Text { format!("{x:.*}", places.clamp(0, 9) as usize).into() }
    }
    nodes! { library, "Lists", call;
        /// How many items a list has.
        #[also = "len size"]
        Pure count(list: AnyList) -> i32 { list.0.len() as i32 }
    }
}

/// `f32::min` may give either zero for 0 and -0, so it could differ between builds.
fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
