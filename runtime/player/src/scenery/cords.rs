//! The curves along which ropes and springs are drawn.

use std::f32::consts::TAU;

use wirework_ecs::Vec3;

/// The straight pieces of a slack rope, and of one turn of a spring.
const PIECES: u32 = 12;
const TURNS: u32 = 8;
/// A spring's radius, in thicknesses of its wire.
const COIL: f32 = 2.5;

/// Points along a rope. What there is to spare of its `length` hangs down.
pub(crate) fn rope([from, to]: [Vec3; 2], length: f32) -> Vec<Vec3> {
    let span = from.distance(to);
    // The first holds for a shallow parabola, and the second for a rope that hangs doubled.
    let spare = (length - span).max(0.0);
    let sag = (0.375 * span * spare).sqrt().max(spare / 2.0);
    let pieces = if spare > 0.002 * length { PIECES } else { 1 };
    let shares = (0..=pieces).map(|nth| nth as f32 / pieces as f32);
    shares.map(|share| from.lerp(to, share) - Vec3::Y * (4.0 * sag * share * (1.0 - share))).collect()
}

/// Points along the wire of a spring.
pub(crate) fn spring([from, to]: [Vec3; 2], thickness: f32) -> Vec<Vec3> {
    let along = (to - from).normalize_or(Vec3::Y);
    // An axis of its own would flip as the spring swings through the upright.
    let side =
        Vec3::new(0.9, 0.1, 0.4).reject_from_normalized(along).normalize_or(Vec3::Y) * (COIL * thickness);
    let coil = (0..=TURNS * PIECES).map(|nth| nth as f32 / (TURNS * PIECES) as f32).map(|share| {
        let (sin, cos) = (TAU * TURNS as f32 * share).sin_cos();
        from.lerp(to, 0.06 + 0.88 * share) + side * cos + along.cross(side) * sin
    });
    [from].into_iter().chain(coil).chain([to]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rope_is_drawn_about_as_long_as_it_is() {
        for span in [0.0, 1.0, 3.0, 3.9, 4.0] {
            let points = rope([Vec3::ZERO, Vec3::X * span], 4.0);
            let drawn: f32 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
            assert!((drawn - 4.0).abs() < 0.8, "{drawn} over {span}");
            assert_eq!((points[0], points[points.len() - 1]), (Vec3::ZERO, Vec3::X * span));
        }
    }
}
