//! One way in which a joint can move: an angle or a distance `x`, whose speed is `v = J · (velocities of both bodies)`.
//!
//! Its limits, and its motor, spring or friction of strength `F`, together make its impulse `λ` a falling staircase in `v`:
//!
//! ```text
//! Low      v = the slowest that the lower limit allows    λ ≥ what the drive gives there
//! Pushing  v < the drive's speed                          λ = F
//! Driven   v = the drive's speed - give · λ               -F < λ < F
//! Pulling  v > the drive's speed                          λ = -F
//! High     v = the fastest that the upper limit allows    λ ≤ what the drive gives there
//! ```
//!
//! On each stair either `v` or `λ` is known, so a motor never fights a limit. Equal limits are a lock.

use super::link::{Six, dot};
use crate::joint::Regime;

/// The fastest that a joint's error is taken out, in m/s or rad/s. The bodies do not keep this speed, but what they push
/// meanwhile does.
const MAX_CORRECTION: f64 = 3.0;
/// A speed must be this far over the edge of its stair to leave it, so that rounding never does.
const SLACK: f64 = 1e-6;

pub(super) const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The pass before bodies move takes errors out. The one after takes back the speed which that gave.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub h: f64,
    pub corrects: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Drive {
    pub speed: f64,
    /// The speed that it loses for each unit of impulse. Only a spring or a damper has any.
    pub give: f64,
    /// `F`, as an impulse.
    pub strength: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    /// For the joint's own body, and for the other.
    pub jacobian: [Six; 2],
    pub position: f64,
    /// The speed that turning bodies add to `v` over a substep. Without it, whatever swings would lose energy.
    pub curve: f64,
    pub limits: [f64; 2],
    pub drive: Drive,
    /// A trace of give in what is rigid, so that joints which say the same thing twice can share the load.
    pub give: f64,
    /// The share of its error that one substep takes out.
    pub correction: f64,
    pub regime: Regime,
    /// In this substep.
    pub impulse: f64,
    /// What is being tried on top of that.
    pub change: f64,
}

impl Row {
    #[inline]
    pub(super) fn speed(&self, own: &Six, other: &Six) -> f64 {
        dot(&self.jacobian[0], own) + dot(&self.jacobian[1], other) + self.curve
    }

    pub(super) fn is_locked(&self) -> bool {
        self.limits[0] == self.limits[1]
    }

    /// Leaves a stair that it no longer has.
    pub(super) fn normalise(&mut self) {
        let is_gone = match self.regime {
            Regime::Low => self.limits[0].is_infinite(),
            Regime::High => self.limits[1].is_infinite(),
            Regime::Driven => self.drive.strength == 0.0,
            Regime::Pushing | Regime::Pulling => self.drive.strength.is_infinite(),
        };
        if self.is_locked() {
            self.regime = Regime::Low;
        } else if is_gone {
            self.regime = if self.drive.strength == 0.0 { Regime::Pushing } else { Regime::Driven };
        }
    }

    /// Has it do nothing.
    pub(super) fn let_go(&mut self) {
        (self.limits, self.drive, self.regime) = (UNLIMITED, Drive::default(), Regime::Pushing);
    }

    /// Its impulse, on a stair where that is known.
    #[inline]
    pub(super) fn known_impulse(&self) -> Option<f64> {
        match self.regime {
            Regime::Pushing => Some(self.drive.strength),
            Regime::Pulling => Some(-self.drive.strength),
            Regime::Driven | Regime::Low | Regime::High => None,
        }
    }

    #[inline]
    pub(super) fn total_give(&self) -> f64 {
        self.give + if self.regime == Regime::Driven { self.drive.give } else { 0.0 }
    }

    /// The speed at which it just keeps to the lower (0) or upper (1) limit.
    #[inline]
    fn speed_at_limit(&self, side: usize, pass: Pass) -> f64 {
        let room = self.limits[side] - self.position;
        match (self.is_locked() || (room > 0.0) == (side == 0), pass.corrects) {
            (false, _) => room / pass.h,
            (true, true) => (self.correction * room / pass.h).clamp(-MAX_CORRECTION, MAX_CORRECTION),
            (true, false) => 0.0,
        }
    }

    /// The speed that it should have with no change of impulse, on a stair where that is known.
    #[inline]
    pub(super) fn wanted_speed(&self, pass: Pass) -> f64 {
        let sag = if pass.corrects { self.give * self.impulse } else { 0.0 };
        match self.regime {
            Regime::Low => self.speed_at_limit(0, pass) - sag,
            Regime::High => self.speed_at_limit(1, pass) - sag,
            _ => self.drive.speed - self.drive.give * self.impulse,
        }
    }

    /// Takes one step along the staircase, if its trial has left its stair at `speed`. Returns whether it did.
    pub(super) fn climb(&mut self, speed: f64, pass: Pass) -> bool {
        if self.is_locked() {
            return false;
        }
        let (Drive { speed: wanted, give, strength }, impulse) = (self.drive, self.impulse + self.change);
        let [slowest, fastest] = [0, 1].map(|side| self.speed_at_limit(side, pass));
        let drive_at =
            |speed: f64| ((wanted - speed) / give.max(f64::MIN_POSITIVE)).clamp(-strength, strength);
        let has_drive = strength > 0.0;
        let next = match self.regime {
            Regime::Low if impulse >= drive_at(slowest) => return false,
            Regime::High if impulse <= drive_at(fastest) => return false,
            Regime::Low if !has_drive || drive_at(slowest) == -strength => Regime::Pulling,
            Regime::High if !has_drive || drive_at(fastest) == strength => Regime::Pushing,
            Regime::Low | Regime::High => Regime::Driven,
            Regime::Driven if impulse > strength => Regime::Pushing,
            Regime::Driven if impulse < -strength => Regime::Pulling,
            Regime::Pushing if has_drive && wanted > slowest && speed > wanted + SLACK => Regime::Driven,
            Regime::Pulling if has_drive && wanted < fastest && speed < wanted - SLACK => Regime::Driven,
            _ if speed < slowest - SLACK => Regime::Low,
            _ if speed > fastest + SLACK => Regime::High,
            Regime::Pushing if has_drive && speed > wanted + SLACK => Regime::Pulling,
            Regime::Pulling if has_drive && speed < wanted - SLACK => Regime::Pushing,
            _ => return false,
        };
        self.regime = next;
        true
    }
}
