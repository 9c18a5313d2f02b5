//! What a hull, a mesh and a height field are until they are given numbers. Each fits a cube of 1 m about its middle.

use std::f32::consts::{PI, TAU};

use libm::{cosf, sinf};
use wirework_ecs::Vec3;

/// Points on a spiral over a ball, each pushed in by a different amount.
pub(super) fn rock() -> Vec<Vec3> {
    const POINTS: usize = 22;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let point = |nth: f32| {
        let y = 1.0 - (2.0 * nth + 1.0) / POINTS as f32;
        let (out, around) = ((1.0 - y * y).sqrt(), GOLDEN_ANGLE * nth);
        Vec3::new(out * cosf(around), y, out * sinf(around)) * (0.9 + 0.1 * sinf(7.3 * nth * nth))
    };
    let points: Vec<Vec3> = (0..POINTS).map(|nth| point(nth as f32)).collect();
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    points.into_iter().map(|it| (it - low) / (high - low) - 0.5).collect()
}

/// Its points and its triangles.
pub(super) fn bowl() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    const SEGMENTS: u32 = 20;
    /// Radii and heights, from the middle of its underside to the middle of its inside.
    const PROFILE: [(f32, f32); 8] = [
        (0.0, -0.5),
        (0.28, -0.5),
        (0.43, -0.15),
        (0.5, 0.5),
        (0.44, 0.5),
        (0.37, -0.08),
        (0.24, -0.36),
        (0.0, -0.36),
    ];
    let ring = |&(radius, y): &(f32, f32)| {
        (0..SEGMENTS)
            .map(|nth| TAU * nth as f32 / SEGMENTS as f32)
            .map(move |it| Vec3::new(radius * sinf(it), y, radius * cosf(it)))
    };
    let quad = |first: u32| {
        let next = first - first % SEGMENTS + (first + 1) % SEGMENTS;
        [[first, next, next + SEGMENTS], [first, next + SEGMENTS, first + SEGMENTS]]
    };
    (
        PROFILE.iter().flat_map(ring).collect(),
        (0..SEGMENTS * (PROFILE.len() as u32 - 1)).flat_map(quad).collect(),
    )
}

/// Rows of heights, which fall to the bottom of the cube all round.
pub(super) fn hills() -> Vec<Vec<f32>> {
    const CELLS: usize = 32;
    let height = |x: f32, z: f32| {
        let envelope = sinf(PI * x) * sinf(PI * z);
        envelope * envelope.abs().sqrt() * (0.68 + 0.32 * sinf(9.0 * x + 1.0) * cosf(8.0 * z - 0.5)) - 0.5
    };
    let shares = || (0..=CELLS).map(|nth| nth as f32 / CELLS as f32);
    shares().map(|z| shares().map(|x| height(x, z)).collect()).collect()
}
