//! The six views from a point, for a lamp's shadows and a probe's light. `on_cube` in `directions.wgsl` looks them up.

use glam::{Mat4, Vec3, Vec4};

use crate::frame::Pixels;

/// Nothing nearer than this many metres is in them.
const NEAR: f32 = 0.05;
/// The share of a view's width that is its own quarter turn. The rest is for filters.
const USED: f32 = 0.96;

/// The way that one of them looks, and its projection of offsets from the camera, from which the point is at `offset`.
pub(crate) fn face(face: u32, offset: Vec3) -> (Vec3, Mat4) {
    let (axis, sign) = (
        |nth: u32| Vec3::AXES[((face / 2 + nth) % 3) as usize],
        if face.is_multiple_of(2) { 1.0 } else { -1.0 },
    );
    let [right, down, forward] =
        [axis(1) * USED, axis(2) * sign * USED, axis(0) * sign].map(|it| it.extend(-it.dot(offset)));
    (forward.truncate(), Mat4::from_cols(right, down, Vec4::W * NEAR, forward).transpose())
}

/// Where it is drawn, when six lie side by side in a row.
pub(crate) fn area(face: u32, row: u32, side: u32) -> Pixels {
    Pixels { origin: [face * side, row * side], size: [side; 2] }
}
