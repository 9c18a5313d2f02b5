//! What the world refuses, and the limits that it holds values to.

use std::ops::RangeInclusive;

use glam::Vec3;

/// How far from the origin a body can be along each axis, in metres. An `f32` resolves 8 mm there.
pub const WORLD_LIMIT: f32 = 100_000.0;
/// The top speed of a body along each axis, in m/s.
pub const MAX_SPEED: f32 = 1000.0;
/// The top rate of turn of a body about each axis, in rad/s.
pub const MAX_SPIN: f32 = 500.0;
/// The largest force, torque or impulse along each axis: enough to bring the heaviest body to top speed at once.
pub(crate) const MAX_PUSH: f32 = 1e15;

/// Why a call was refused. The world is then as it was before the call.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The body has been removed, or is from another world.
    #[error("the body does not exist")]
    NoSuchBody,
    /// The joint has been removed, has broken, or is from another world.
    #[error("the joint does not exist")]
    NoSuchJoint,
    /// A shape or a joint cannot be made as it is described.
    #[error("{0}")]
    Unfit(&'static str),
    /// A number is NaN, infinite or beyond its limits.
    #[error("{what} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The quantity's name.
        what: &'static str,
        /// The number, or the first wrong component of a vector.
        value: f32,
        /// The least that is allowed.
        min: f32,
        /// The most that is allowed.
        max: f32,
    },
    /// Only a kinematic body can be given a target.
    #[error("only a kinematic body can be moved to a target")]
    NotKinematic,
    /// The world's structures disagree with each other, as after restoring a damaged snapshot.
    #[error("the physics state is damaged: {0}")]
    Damaged(&'static str),
}

pub(crate) fn check(what: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), Error> {
    if range.contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange { what, value, min: *range.start(), max: *range.end() })
    }
}

pub(crate) fn check_vector(what: &'static str, vector: Vec3, limit: f32) -> Result<(), Error> {
    vector.to_array().into_iter().try_for_each(|value| check(what, value, -limit..=limit))
}

pub(crate) fn check_count(
    what: &'static str,
    count: usize,
    range: RangeInclusive<usize>,
) -> Result<(), Error> {
    check(what, count as f32, *range.start() as f32..=*range.end() as f32)
}

pub(crate) fn require(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Unfit(otherwise)) }
}

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Damaged(otherwise)) }
}

/// Scales `vector` down until no component exceeds `limit`, which keeps its direction.
#[inline]
pub(crate) fn limited(vector: Vec3, limit: f32) -> Vec3 {
    let largest = vector.abs().max_element();
    if largest > limit { vector / largest * limit } else { vector }
}
