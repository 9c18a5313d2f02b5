//! From the pointer's way across the screen to a change.

use glam::{Quat, Vec2, Vec3};

use super::{Change, Gizmo, Handle, LEAST_SHOWN, Mode, RING, SIZE, Snap};
use crate::theme::px;
use crate::viewport::lens::Lens;

/// A move ends this many arrows' lengths away, as the last pixels before the horizon are worth kilometres.
const FARTHEST: f32 = 300.0;
/// The least that one drag can scale by.
const LEAST_FACTOR: f32 = 0.01;

pub(in crate::viewport) struct Drag {
    /// As it was when the drag began.
    pub gizmo: Gizmo,
    pub handle: Handle,
    pub change: Change,
    lens: Lens,
    start: Vec2,
    last: Vec2,
    /// How far a ring has been turned, through any number of whole turns.
    radians: f32,
}

impl Drag {
    pub(in crate::viewport) fn begin(gizmo: Gizmo, handle: Handle, lens: Lens, pixel: Vec2) -> Drag {
        let change = match gizmo.mode {
            Mode::Move => Change::Move(Vec3::ZERO),
            Mode::Rotate => Change::Turn(Vec3::Y, 0.0),
            Mode::Scale => Change::Scale(Vec3::ONE),
        };
        Drag { gizmo, handle, change, lens, start: pixel, last: pixel, radians: 0.0 }
    }

    /// Follows the pointer. Where it points at nothing that makes sense, the change stays as it was.
    pub(in crate::viewport) fn follow(&mut self, pixel: Vec2, snap: Option<Snap>) {
        let steps = snap.unwrap_or(Snap::FINE);
        let change = match self.gizmo.mode {
            Mode::Move => self.moved(pixel).map(|way| {
                // Along the world's axes, snapping lands on the grid.
                let on_grid = snap.is_some() && self.gizmo.axes == Quat::IDENTITY;
                let from = if on_grid { self.gizmo.origin } else { Vec3::ZERO };
                Change::Move(
                    ((from + way).map(|part| rounded(part, steps.metres)) - from) * self.handle.mask(),
                )
            }),
            Mode::Rotate => self.turned(pixel).map(|radians| {
                (self.radians, self.last) = (self.radians + radians, pixel);
                Change::Turn(self.normal(), rounded(self.radians.to_degrees(), steps.degrees))
            }),
            Mode::Scale => self.stretched(pixel).map(|factor| {
                let factor =
                    (1.0 + rounded(factor - 1.0, steps.factor)).max(steps.factor.clamp(LEAST_FACTOR, 1.0));
                Change::Scale(Vec3::select(
                    self.handle.mask().cmpgt(Vec3::ZERO),
                    Vec3::splat(factor),
                    Vec3::ONE,
                ))
            }),
        };
        self.change = change.unwrap_or(self.change);
    }

    /// The gizmo where the drag has taken it.
    pub(in crate::viewport) fn shown(&self) -> Gizmo {
        match self.change {
            Change::Move(way) => Gizmo { origin: self.gizmo.origin + self.gizmo.axes * way, ..self.gizmo },
            _ => self.gizmo,
        }
    }

    pub(in crate::viewport) fn read_out(&self) -> String {
        self.change.describe(self.handle.mask())
    }

    /// For a turn, the offsets from the gizmo's origin along the arc that it has swept.
    pub(super) fn swept(&self) -> Option<Vec<Vec3>> {
        let Change::Turn(axis, degrees) = self.change else { return None };
        let first = self.on_plane(self.start)?.try_normalize()? * RING * self.gizmo.reach(&self.lens);
        let (degrees, steps) = (degrees % 360.0, 48);
        let turn =
            |step: u8| Quat::from_axis_angle(axis, degrees.to_radians() * f32::from(step) / f32::from(steps));
        Some((0..=steps).map(|step| turn(step) * first).collect())
    }

    /// The handle's axis, or for the free handle the line of sight.
    fn normal(&self) -> Vec3 {
        match self.handle {
            Handle::Axis(axis) | Handle::Plane(axis) => self.gizmo.axis(axis),
            Handle::Free => -self.lens.forward(),
        }
    }

    /// Where the pointer is on the plane across that, from the gizmo's origin.
    fn on_plane(&self, pixel: Vec2) -> Option<Vec3> {
        Some(self.lens.ray(pixel).on_plane(self.gizmo.origin, self.normal())? - self.gizmo.origin)
    }

    /// The unit direction on the screen in which `way` leaves the gizmo's origin, and the origin's pixel.
    fn on_screen(&self, way: Vec3) -> Option<(Vec2, Vec2)> {
        let centre = self.lens.project(self.gizmo.origin)?;
        let tip = self.lens.project(self.gizmo.origin + way * self.gizmo.reach(&self.lens))?;
        Some(((tip - centre).try_normalize()?, centre))
    }

    /// Where the pointer is along the handle's axis, from the gizmo's origin.
    fn on_axis(&self, pixel: Vec2) -> Option<Vec3> {
        let (axis, origin) = (self.normal(), self.gizmo.origin);
        let (way, centre) = self.on_screen(axis)?;
        let ray = self.lens.ray(centre + (pixel - centre).project_onto_normalized(way));
        let facing = self.lens.towards_eye(origin).reject_from_normalized(axis);
        Some((ray.on_plane(origin, facing)? - origin).project_onto_normalized(axis))
    }

    /// Along the gizmo's axes.
    fn moved(&self, pixel: Vec2) -> Option<Vec3> {
        let at = |pixel| {
            if matches!(self.handle, Handle::Axis(_)) { self.on_axis(pixel) } else { self.on_plane(pixel) }
        };
        let way = (at(pixel)? - at(self.start)?).clamp_length_max(FARTHEST * self.gizmo.reach(&self.lens));
        Some(self.gizmo.axes.conjugate() * way)
    }

    /// In radians since the last pixel. A ring that is seen edge-on is rolled, as a wheel is by its rim.
    fn turned(&self, pixel: Vec2) -> Option<f32> {
        let (axis, eye) = (self.normal(), self.lens.towards_eye(self.gizmo.origin));
        if axis.dot(eye).abs() < LEAST_SHOWN {
            return Some((pixel - self.last).dot(self.on_screen(axis.cross(eye))?.0) / (RING * px(SIZE)));
        }
        let (from, to) = (self.on_plane(self.last)?, self.on_plane(pixel)?);
        Some(from.cross(to).dot(axis).atan2(from.dot(to)))
    }

    fn stretched(&self, pixel: Vec2) -> Option<f32> {
        let centre = self.lens.project(self.gizmo.origin)?;
        let way = match self.handle {
            Handle::Axis(_) => self.on_screen(self.normal())?.0,
            Handle::Plane(_) => (self.start - centre).try_normalize()?,
            Handle::Free => return Some(((pixel - self.start).dot(Vec2::new(1.0, -1.0)) / px(SIZE)).exp2()),
        };
        // A handle that is held close to the centre would otherwise be far too keen.
        Some(1.0 + (pixel - self.start).dot(way) / (self.start - centre).dot(way).max(px(SIZE) / 2.0))
    }
}

fn rounded(value: f32, step: f32) -> f32 {
    (value / step).round() * step
}

#[cfg(test)]
mod tests {
    use super::*;

    const ORIGIN: Vec3 = Vec3::new(0.2, 0.9, 0.0);

    /// Drags a handle through points of the world, given from the gizmo's origin.
    fn drag(mode: Mode, handle: Handle, axes: Quat, snap: Option<Snap>, points: &[Vec3]) -> Drag {
        let lens = Lens::from_eye(Vec3::new(5.0, 6.0, 9.0));
        let pixel = |point: Vec3| lens.project(ORIGIN + point).unwrap();
        let mut drag = Drag::begin(Gizmo { mode, origin: ORIGIN, axes }, handle, lens, pixel(points[0]));
        points.iter().for_each(|&point| drag.follow(pixel(point), snap));
        drag
    }

    #[test]
    fn a_move_keeps_the_handle_under_the_pointer_and_snaps_to_the_grid() {
        let moved =
            |handle, snap, to| drag(Mode::Move, handle, Quat::IDENTITY, snap, &[Vec3::X, to]).read_out();
        assert_eq!(moved(Handle::Axis(0), None, Vec3::X * 3.4), "X  2.4 m");
        assert_eq!(moved(Handle::Axis(0), Some(Snap::USUAL), Vec3::X * 3.4), "X  2.3 m");
        assert_eq!(moved(Handle::Plane(1), None, Vec3::new(-1.0, 0.0, 2.0)), "X  -2 m     Z  2 m");

        let axes = Quat::from_rotation_y(0.6);
        let local = drag(
            Mode::Move,
            Handle::Axis(2),
            axes,
            Some(Snap::USUAL),
            &[axes * Vec3::Z, axes * Vec3::Z * 2.1],
        );
        assert!(local.shown().origin.abs_diff_eq(ORIGIN + axes * Vec3::Z, 1e-5));
    }

    #[test]
    fn a_pointer_past_the_horizon_leaves_the_move_where_it_was() {
        let mut drag = drag(Mode::Move, Handle::Plane(1), Quat::IDENTITY, None, &[Vec3::X, Vec3::X * 2.0]);
        drag.follow(Vec2::new(600.0, -2000.0), None);
        assert_eq!(drag.read_out(), "X  1 m     Z  0 m");
    }

    #[test]
    fn a_ring_turns_with_the_pointer_past_half_a_turn() {
        let points = [0.0, 100.0, 200.0, 272.0_f32]
            .map(|degrees| Quat::from_rotation_y(degrees.to_radians()) * Vec3::X);
        let turned = |snap| drag(Mode::Rotate, Handle::Axis(1), Quat::IDENTITY, snap, &points).read_out();
        assert_eq!([turned(None), turned(Some(Snap::USUAL))], ["272°", "270°"]);
    }

    #[test]
    fn a_scale_grows_outwards_and_never_reaches_nothing() {
        let scaled = |to| {
            drag(Mode::Scale, Handle::Axis(1), Quat::IDENTITY, Some(Snap::USUAL), &[Vec3::Y * 1.2, to]).change
        };
        assert_eq!(scaled(Vec3::Y * 2.3), Change::Scale(Vec3::new(1.0, 2.0, 1.0)));
        assert_eq!(scaled(Vec3::Y * -3.0), Change::Scale(Vec3::new(1.0, 0.25, 1.0)));
    }
}
