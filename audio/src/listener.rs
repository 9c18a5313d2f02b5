//! How a sound's place decides what each ear gets.

use glam::{Quat, Vec2, Vec3};

/// The distance at which a sound has lost half its power, in metres. Beyond it, level falls as 1/distance. It
/// is far more than in life, because a game's camera stands well back from what it shows.
const HALF_POWER_DISTANCE: f32 = 10.0;
/// Within this distance a sound moves towards the centre, so that it does not jump from ear to ear as it
/// passes through the listener. In metres.
const HEAD_RADIUS: f32 = 1.0;
/// The pan of a sound straight to one side. At 1 the far ear would get nothing, which is tiring on headphones.
const FULL_PAN: f32 = 0.9;

/// Where sounds are heard from. Unrotated, it looks along -Z, with +X to its right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Listener {
    /// In metres.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
}

impl Listener {
    pub(crate) fn is_valid(&self) -> bool {
        self.position.is_finite() && self.rotation.normalize().is_normalized()
    }

    /// The left and right gains of a sound at `position`, or of one that has no place.
    pub(crate) fn gains(&self, position: Option<Vec3>) -> Vec2 {
        let offset = position.map_or(Vec3::ZERO, |position| position - self.position);
        let distance = offset.length();
        if !distance.is_finite() {
            return Vec2::ZERO;
        }
        let right = self.rotation.normalize() * Vec3::X;
        let pan = FULL_PAN * offset.dot(right) / distance.max(HEAD_RADIUS);
        let relative = distance / HALF_POWER_DISTANCE;
        let power = 1.0 / (1.0 + relative * relative);
        Vec2::new(1.0 - pan, 1.0 + pan).map(|share| (power * share / 2.0).sqrt())
    }
}
