//! Rotations, which users see as degrees.

use glam::EulerRot;
use wirework_ecs::{Quat, Vec3};

use crate::library::Library;
use crate::nodes;

/// The rotation by these degrees about X (pitch), Y (yaw) and Z (roll). Roll comes first and yaw last.
pub fn from_angles(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z)
}

/// The inverse of [`from_angles`].
pub fn to_angles(rotation: Quat) -> Vec3 {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
    Vec3::new(pitch, yaw, roll).map(f32::to_degrees)
}

pub(super) fn add<H>(library: &mut Library<H>) {
    nodes! { library, "Rotations", call;
        /// A rotation from degrees. Yaw turns left, pitch looks up, and roll leans left.
        #[also = "euler quat"]
        Pure rotation(; yaw: f32 = 0.0, pitch: f32 = 0.0, roll: f32 = 0.0) -> Quat {
            from_angles(Vec3::new(pitch, yaw, roll))
        }
        /// A rotation's degrees.
        Pure angles(rotation: Quat) => (yaw: f32, pitch: f32, roll: f32) {
            let degrees = to_angles(rotation);
            (degrees.y, degrees.x, degrees.z)
        }
        /// The direction that a rotation faces. With no rotation that is -Z.
        Pure forward(rotation: Quat) -> Vec3 { rotation * Vec3::NEG_Z }
        /// The direction to the right of a rotation. With no rotation that is +X.
        Pure right(rotation: Quat) -> Vec3 { rotation * Vec3::X }
        /// The direction above a rotation. With no rotation that is +Y.
        Pure up(rotation: Quat) -> Vec3 { rotation * Vec3::Y }
        /// The rotation by some degrees about an axis, anticlockwise as seen from its tip.
        #[also = "axis_angle"]
        Pure rotation_about(axis: Vec3, degrees: f32) -> Quat {
            axis.try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, degrees.to_radians()))
        }
        /// The rotation that undoes another.
        #[also = "opposite"]
        Pure inverse(rotation: Quat) -> Quat { rotation.conjugate() }
        /// What lies a fraction of the way from one value to another.
        Pure lerp(from: Quat, to: Quat, fraction: f32) -> Quat { from.slerp(to, fraction).normalize() }
        /// The upright rotation that faces along a direction.
        #[also = "look_at"]
        Pure facing(direction: Vec3) -> Quat {
            let level = Vec3::new(direction.x, 0.0, direction.z).length();
            let yaw = if level > 0.0 { libm::atan2f(-direction.x, -direction.z) } else { 0.0 };
            Quat::from_euler(EulerRot::YXZ, yaw, libm::atan2f(direction.y, level), 0.0)
        }
        /// A rotation turned toward another by at most some degrees, and never past it.
        Pure turn_toward(from: Quat, to: Quat, degrees: f32) -> Quat {
            from.rotate_towards(to, degrees.to_radians()).normalize()
        }
    }
}
