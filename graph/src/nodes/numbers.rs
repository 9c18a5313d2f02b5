//! Numbers and colours.

use wirework_ecs::Color;

use crate::library::{Library, Refusal};
use crate::nodes;

pub(super) fn add_whole<H>(library: &mut Library<H>) {
    nodes! { library, "Numbers", call;
        /// A number without its sign.
        Pure abs(x: i32) -> i32 { x.wrapping_abs() }
        /// The smaller of two numbers.
        Pure min(a: i32, b: i32) -> i32 { a.min(b) }
        /// The larger of two numbers.
        Pure max(a: i32, b: i32) -> i32 { a.max(b) }
        /// A number, kept between two others.
        Pure clamp(x: i32, least: i32, most: i32) -> i32 { x.max(least).min(most) }
        /// 1 above zero, -1 below, and 0 at it.
        Pure sign(x: i32) -> i32 { x.signum() }
    }
}

/// Refuses a number that a function has no value for.
fn within(x: f32, is_allowed: bool, function: &str) -> Result<f32, Refusal> {
    if is_allowed { Ok(x) } else { Err(Refusal(format!("{x} has no {function}"))) }
}

/// How far a number is from one to another, where 0 is the first and 1 the second.
fn fraction_of(x: f32, from: f32, to: f32) -> f32 {
    if from == to { f32::from(x >= to) } else { (x - from) / (to - from) }
}

pub(super) fn blend_colors(from: Color, to: Color, fraction: f32) -> Color {
    let blend = |from: f32, to: f32| (from + (to - from) * fraction).clamp(0.0, 1.0);
    Color { r: blend(from.r, to.r), g: blend(from.g, to.g), b: blend(from.b, to.b), a: blend(from.a, to.a) }
}

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Numbers", call;
        /// 1 above zero, -1 below, and 0 at it.
        Pure sign(x: f32) -> i32 { i32::from(x > 0.0) - i32::from(x < 0.0) }
        /// The nearest whole number; halves go away from zero.
        Pure round(x: f32) -> i32 { x.round() as i32 }
        /// The whole number at or below a number.
        #[also = "int trunc"]
        Pure floor(x: f32) -> i32 { x.floor() as i32 }
        /// The whole number at or above a number.
        Pure ceil(x: f32) -> i32 { x.ceil() as i32 }
        /// The multiple of `step` that is nearest to a number.
        #[also = "grid quantize"]
        Pure snap(x: f32, step: f32) -> f32 { if step == 0.0 { x } else { (x / step).round() * step } }
        /// A number to a power.
        Pure pow(x: f32, power: f32) -> f32 { libm::powf(x, power) }
        /// The number e to a power.
        Pure exp(x: f32) -> f32 { libm::expf(x) }
        /// The natural logarithm.
        #[also = "logarithm"]
        Pure ln(x: f32) -> f32 { libm::logf(within(x, x > 0.0, "logarithm")?) }
        /// A circle's circumference over its diameter.
        Pure pi() -> f32 { std::f32::consts::PI }
        /// The sine of an angle in degrees.
        Pure sin(degrees: f32) -> f32 { libm::sinf(degrees.to_radians()) }
        /// The cosine of an angle in degrees.
        Pure cos(degrees: f32) -> f32 { libm::cosf(degrees.to_radians()) }
        /// The tangent of an angle in degrees.
        Pure tan(degrees: f32) -> f32 { libm::tanf(degrees.to_radians()) }
        /// The angle in degrees that has a sine.
        Pure asin(x: f32) -> f32 { libm::asinf(within(x, x.abs() <= 1.0, "arc sine")?).to_degrees() }
        /// The angle in degrees that has a cosine.
        Pure acos(x: f32) -> f32 { libm::acosf(within(x, x.abs() <= 1.0, "arc cosine")?).to_degrees() }
        /// The angle in degrees from the X axis to the point (x, y).
        Pure atan2(y: f32, x: f32) -> f32 { libm::atan2f(y, x).to_degrees() }
        /// The shortest turn from one angle to another, from -180 to 180 degrees.
        #[also = "delta_angle"]
        Pure angle_difference(from: f32, to: f32) -> f32 { (to - from + 180.0).rem_euclid(360.0) - 180.0 }
        /// How far a number is from one to another: 0 at the first, and 1 at the second.
        #[also = "inverse_lerp percent"]
        Pure fraction(x: f32, from: f32, to: f32) -> f32 { fraction_of(x, from, to) }
        /// A number of one range, at the same place in another. It stays within that.
        #[also = "map_range rescale"]
        Pure remap(x: f32, from: f32, to: f32, new_from: f32, new_to: f32) -> f32 {
            new_from + (new_to - new_from) * fraction_of(x, from, to).clamp(0.0, 1.0)
        }
        /// A number that goes from 0 up to `most` and back down, again and again, as `x` grows.
        #[also = "bounce triangle"]
        Pure ping_pong(x: f32, most: f32) -> f32 {
            if most > 0.0 { most - (x.rem_euclid(2.0 * most) - most).abs() } else { 0.0 }
        }
        /// A value moved toward another by at most `step`, and never past it.
        Pure move_toward(from: f32, to: f32, step: f32) -> f32 {
            if (to - from).abs() <= step { to } else { from + step.copysign(to - from) }
        }
    }
    nodes! { library, "Colours", call;
        /// A colour from its red, green and blue, and its opacity, each from 0 to 1.
        #[also = "colour rgb"]
        Pure color(r: f32, g: f32, b: f32; a: f32 = 1.0) -> Color { Color { r, g, b, a } }
        /// A colour from its hue in degrees, and its saturation and brightness from 0 to 1.
        #[also = "hue rainbow"]
        Pure hsv(hue: f32, saturation: f32 = 1.0, brightness: f32 = 1.0) -> Color {
            let [r, g, b] = [5.0, 3.0, 1.0].map(|offset: f32| {
                let sixths = (offset + hue / 60.0).rem_euclid(6.0);
                brightness * (1.0 - saturation * (2.0 - (sixths - 2.0).abs()).clamp(0.0, 1.0))
            });
            Color { r, g, b, a: 1.0 }
        }
        /// The colour that lies a fraction of the way from one to another.
        #[also = "lerp blend"]
        Pure mix_colors(from: Color, to: Color, fraction: f32) -> Color { blend_colors(from, to, fraction) }
    }
}
