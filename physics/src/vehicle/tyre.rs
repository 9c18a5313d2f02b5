//! What a tyre gives for its slip.
//!
//! A tread that slides at `u` is pushed back by `μ · N · f(u / p)`, where `N` is its load and `p` is the sliding speed at which it
//! grips best, a share of its rolling speed. The solver takes that as a constraint with give, `u + C · λ = 0`. At a standstill
//! `C` is zero, so a parked vehicle is held as firmly as a crate is.

/// `μ` on a road, at a wheel's usual load.
pub(super) const ROAD_GRIP: f32 = 1.2;
/// The friction of a road.
const ROAD: f32 = 0.6;
/// The share of its grip that a tyre keeps when it slides fast.
const SLIDING: f32 = 0.82;
/// The shares of what a tyre has left that traction control and ABS let the engine and the brakes use.
pub(crate) const TRACTION_SHARE: f32 = 0.92;
pub(crate) const BRAKING_SHARE: f32 = 0.96;

/// `μ` on ground of some friction.
pub(super) fn grip_on(friction: f32) -> f32 {
    ROAD_GRIP * (friction / ROAD).sqrt()
}

/// The share of its rolling speed at which a tyre grips best, and a factor on its grip. Those behind hold on harder, so that a
/// vehicle at its limit runs wide and does not spin.
pub(super) fn traits(is_front: bool) -> (f32, f32) {
    if is_front { (0.13, 1.0) } else { (0.09, 1.12) }
}

/// Factors on `μ` and on `p`, for a load that is some times the usual. A tyre that is pressed harder gives less for its
/// load, and has to slip more for it.
#[inline]
pub(crate) fn under_load(times: f32) -> (f32, f32) {
    ((1.08 - 0.08 * times).max(0.7), (0.25 + 0.75 * times).min(2.0))
}

/// For a tread that slides at `slip` and grips best at `best`: `C · μ · N`, and the most that `f` can be.
#[inline]
pub(crate) fn curve(slip: f32, best: f32) -> (f32, f32) {
    if slip <= best {
        // f(s) = s · (2 - s)
        (if best > 0.0 { best * best / (2.0 * best - slip) } else { 0.0 }, 1.0)
    } else {
        let (beyond, width) = ((slip - best) * (slip - best), 4.0 * best * best + 0.25);
        let share = SLIDING + (1.0 - SLIDING) * width / (width + beyond);
        (slip / share, share)
    }
}
