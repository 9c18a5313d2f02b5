//! The handles that move, rotate and scale the selection.

mod change;
mod drag;
mod paint;

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

pub(super) use self::change::{Change, Held, Snap};
pub(super) use self::drag::Drag;
pub(super) use self::paint::paint;
use super::lens::Lens;
use crate::theme::px;

/// The length of an arrow, in pixels before scaling. The other sizes are shares of it.
const SIZE: f32 = 96.0;
const SHAFT_START: f32 = 0.2;
const PLANE: (f32, f32) = (0.3, 0.54);
const CENTRE: f32 = 0.075;
const RING: f32 = 0.84;
const OUTER_RING: f32 = 1.0;
/// How far from a handle the pointer can be, in pixels before scaling.
const GRIP: f32 = 8.0;
/// An arrow that points at the eye, or a square that is edge-on, cannot be dragged well. Each is left out when it
/// shows less than this share of itself.
const LEAST_SHOWN: f32 = 0.2;
const RING_SEGMENTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handle {
    /// Along, or about, X, Y or Z.
    Axis(usize),
    /// In the two axes other than this one.
    Plane(usize),
    /// Across the view, about the line of sight, or evenly.
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gizmo {
    pub mode: Mode,
    pub origin: Vec3,
    pub axes: Quat,
}

/// A handle as it is on the screen.
pub(super) enum Figure {
    Arrow(Vec2, Vec2),
    Square([Vec2; 4]),
    Dot(Vec2, f32),
    Curve(Vec<Vec2>),
}

impl Handle {
    /// What its landmark is called.
    pub(super) fn name(self) -> &'static str {
        match self {
            Handle::Axis(axis) => ["x", "y", "z"][axis],
            Handle::Plane(axis) => ["yz", "xz", "xy"][axis],
            Handle::Free => "free",
        }
    }

    /// One on each axis that it acts along, and zero on the rest.
    fn mask(self) -> Vec3 {
        match self {
            Handle::Axis(axis) => Vec3::AXES[axis],
            Handle::Plane(axis) => 1.0 - Vec3::AXES[axis],
            Handle::Free => Vec3::ONE,
        }
    }
}

impl Gizmo {
    fn axis(&self, axis: usize) -> Vec3 {
        self.axes * Vec3::AXES[axis]
    }

    /// The length of an arrow in the world.
    fn reach(&self, lens: &Lens) -> f32 {
        px(SIZE) * lens.pixel_size(self.origin)
    }

    /// The handles that can be seen, in the order in which they are drawn.
    pub(super) fn figures(&self, lens: &Lens) -> Vec<(Handle, Figure)> {
        let Some(centre) = lens.project(self.origin) else { return Vec::new() };
        let (reach, eye) = (self.reach(lens), lens.towards_eye(self.origin));
        let at = |offset: Vec3| lens.project(self.origin + offset * reach).unwrap_or(centre);
        if self.mode == Mode::Rotate {
            let outer =
                (0..=RING_SEGMENTS).map(|step| Vec2::from_angle(TAU * step as f32 / RING_SEGMENTS as f32));
            let outer = Figure::Curve(outer.map(|way| centre + way * OUTER_RING * px(SIZE)).collect());
            let ring =
                |axis| (Handle::Axis(axis), Figure::Curve(near_part(self.axis(axis), eye).map(at).collect()));
            return [(Handle::Free, outer)].into_iter().chain((0..3).map(ring)).collect();
        }
        let squares = (0..3).filter(|&axis| self.axis(axis).dot(eye).abs() > LEAST_SHOWN).map(|axis| {
            let [u, v] =
                [1, 2].map(|turn| self.axis((axis + turn) % 3)).map(|way| way * way.dot(eye).signum());
            let (near, far) = PLANE;
            let corners = [(near, near), (far, near), (far, far), (near, far)];
            (Handle::Plane(axis), Figure::Square(corners.map(|(along, across)| at(u * along + v * across))))
        });
        let arrows = (0..3).filter(|&axis| self.axis(axis).cross(eye).length() > LEAST_SHOWN);
        let arrows = arrows.map(|axis| {
            (Handle::Axis(axis), Figure::Arrow(at(self.axis(axis) * SHAFT_START), at(self.axis(axis))))
        });
        squares.chain(arrows).chain([(Handle::Free, Figure::Dot(centre, CENTRE * px(SIZE)))]).collect()
    }
}

/// Points along the half of a ring that is nearer the eye, or all round if it faces the eye.
fn near_part(axis: Vec3, eye: Vec3) -> impl Iterator<Item = Vec3> {
    /// The cosine of the angle within which a ring is shown whole.
    const FACING: f32 = 0.95;
    let nearest = eye.reject_from_normalized(axis).normalize_or(axis.any_orthonormal_vector());
    let turn = if axis.dot(eye).abs() > FACING { TAU } else { 0.56 * TAU };
    (0..=RING_SEGMENTS).map(move |step| {
        let (sin, cos) = (turn * (step as f32 / RING_SEGMENTS as f32 - 0.5)).sin_cos();
        (nearest * cos + axis.cross(nearest) * sin) * RING
    })
}

/// The handle under the pointer: the nearest, and of two that are as near, the one on top.
pub(super) fn handle_at(figures: &[(Handle, Figure)], pixel: Vec2) -> Option<Handle> {
    let near = figures.iter().rev().map(|(handle, figure)| (*handle, figure.distance(pixel)));
    near.filter(|&(_, distance)| distance <= px(GRIP))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(handle, _)| handle)
}

impl Figure {
    fn distance(&self, pixel: Vec2) -> f32 {
        let to_line = |from: Vec2, to: Vec2| {
            let share = ((pixel - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
            pixel.distance(from.lerp(to, share))
        };
        match self {
            Figure::Arrow(from, to) => to_line(*from, *to),
            Figure::Dot(centre, radius) => (pixel.distance(*centre) - radius).max(0.0),
            Figure::Curve(points) => {
                points.windows(2).map(|ends| to_line(ends[0], ends[1])).fold(f32::MAX, f32::min)
            }
            Figure::Square(corners) => {
                let edges = [0, 1, 2, 3].map(|corner| (corners[corner], corners[(corner + 1) % 4]));
                let sides = edges.map(|(from, to)| (to - from).perp_dot(pixel - from) > 0.0);
                let outside = edges.into_iter().map(|(from, to)| to_line(from, to)).fold(f32::MAX, f32::min);
                if sides == [sides[0]; 4] { 0.0 } else { outside }
            }
        }
    }

    /// A pixel at which it is easily taken hold of.
    pub(super) fn grip(&self) -> Vec2 {
        match self {
            Figure::Arrow(from, to) => from.lerp(*to, 0.85),
            Figure::Square(corners) => corners[0].midpoint(corners[2]),
            Figure::Dot(centre, _) => *centre,
            Figure::Curve(points) => points[points.len() / 2],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_handle_can_be_taken_hold_of_and_is_the_same_size_from_afar() {
        for (mode, count) in [(Mode::Move, 7), (Mode::Rotate, 4), (Mode::Scale, 7)] {
            for far in [1.0, 300.0] {
                let lens = Lens::from_eye(Vec3::new(4.0, 3.0, 6.0) * far);
                let figures = Gizmo { mode, origin: Vec3::ZERO, axes: Quat::IDENTITY }.figures(&lens);
                let centre = lens.project(Vec3::ZERO).unwrap();
                assert_eq!(figures.len(), count);
                for (handle, figure) in &figures {
                    assert_eq!(handle_at(&figures, figure.grip()), Some(*handle));
                    assert!(figure.grip().distance(centre) < 1.05 * SIZE);
                }
                assert_eq!(handle_at(&figures, centre + 1.2 * SIZE), None);
            }
        }
    }

    #[test]
    fn handles_that_are_seen_end_on_are_left_out() {
        let gizmo = Gizmo { mode: Mode::Move, origin: Vec3::ZERO, axes: Quat::IDENTITY };
        let figures = gizmo.figures(&Lens::from_eye(Vec3::Z * 9.0));
        assert_eq!(
            figures.iter().map(|(handle, _)| handle.name()).collect::<Vec<_>>(),
            ["xy", "x", "y", "free"]
        );
    }
}
