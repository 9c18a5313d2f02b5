//! What the player has done to the view.

use wirework_ecs::{Quat, Vec2, Vec3};
use wirework_graph::{from_angles, to_angles};

use super::CameraKind;
use crate::features::easing::share_closed;

/// It changes in each frame, and so is drawn at once.
#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    /// Yaw and pitch in degrees, from the way that the camera was placed.
    pub turned: Vec2,
    /// How far it has been panned or flown, in the world.
    pub moved: Vec3,
    /// The logarithm of a factor on its distance, and what that is on its way to.
    pub(super) zoom: f32,
    wanted_zoom: f32,
    /// The seconds since it was last turned.
    idle: f32,
    pub(super) freedom: Freedom,
}

/// What the camera of the last tick allows.
#[derive(Clone, Copy, Default)]
pub(super) struct Freedom {
    pub kind: Option<CameraKind>,
    pub placed: Quat,
    /// The least and the most zoom.
    pub zoom: [f32; 2],
    /// How many times more slowly it turns, as it aims.
    pub magnification: f32,
    /// Whether it drifts back behind what it follows.
    pub recentres: bool,
    pub captures_pointer: bool,
}

impl Look {
    /// By degrees right and up, within some degrees down and up.
    pub(crate) fn turn(&mut self, by: Vec2, [down, up]: [f32; 2]) {
        if !matches!(self.freedom.kind, Some(CameraKind::TopDown | CameraKind::Fixed)) {
            let by = by / self.freedom.magnification.max(1.0);
            self.turned =
                Vec2::new((self.turned.x - by.x) % 360.0, (self.turned.y + by.y).min(up).max(-down));
            self.idle = if by == Vec2::ZERO { self.idle } else { 0.0 };
        }
    }

    pub(crate) fn captures_pointer(&self) -> bool {
        self.freedom.captures_pointer
    }

    pub(crate) fn zoom_in(&mut self, notches: f32) {
        /// How much of the logarithm of the distance one notch is.
        const NOTCH: f32 = 0.12;
        self.wanted_zoom =
            (self.wanted_zoom - notches * NOTCH).min(self.freedom.zoom[1]).max(self.freedom.zoom[0]);
    }

    /// By metres right, up and forwards.
    pub(crate) fn shift(&mut self, by: Vec3) {
        let (placed, own) = (self.freedom.placed, by * Vec3::new(1.0, 1.0, -1.0));
        let moved = self.moved
            + match self.freedom.kind {
                Some(CameraKind::Fly) => turn(placed, self.turned) * own.with_y(0.0) + Vec3::Y * own.y,
                Some(CameraKind::TopDown) => {
                    from_angles(Vec3::Y * yaw_of(placed)) * own.with_y(0.0) * libm::expf(self.zoom)
                }
                _ => Vec3::ZERO,
            };
        self.moved = moved.clamp_length_max(wirework_physics::WORLD_LIMIT);
    }

    pub(crate) fn pass_time(&mut self, seconds: f32) {
        /// In seconds: the lag of a zoom; how long a view that drifts back is left alone; and its lag then.
        const ZOOM_LAG: f32 = 0.08;
        const GRACE: f32 = 0.8;
        const RETURN_LAG: f32 = 0.4;
        self.zoom += (self.wanted_zoom - self.zoom) * share_closed(ZOOM_LAG, seconds);
        self.idle += seconds;
        if self.freedom.recentres && self.idle > GRACE {
            self.turned =
                self.turned.with_x(shortest(self.turned.x)) * (1.0 - share_closed(RETURN_LAG, seconds));
        }
    }
}

/// A rotation, turned further by some yaw and pitch.
pub(super) fn turn(placed: Quat, by: Vec2) -> Quat {
    (from_angles(Vec3::Y * by.x) * placed * from_angles(Vec3::X * by.y)).normalize()
}

/// Yaw and pitch, in degrees.
pub(super) fn angles(rotation: Quat) -> Vec2 {
    let degrees = to_angles(rotation);
    Vec2::new(degrees.y, degrees.x)
}

/// It is sound even for a view straight down.
fn yaw_of(rotation: Quat) -> f32 {
    let right = rotation * Vec3::X;
    libm::atan2f(-right.z, right.x).to_degrees()
}

/// The same angle, from -180 to 180 degrees.
pub(super) fn shortest(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
