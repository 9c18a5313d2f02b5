//! Contacts among boxes, spheres and capsules, from parry.

use glam::Vec3;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

use super::patch::{Patch, Point};
use crate::Pose;
use crate::shape::Convex;

/// parry's output buffer. It is emptied before each use, so it carries no state.
pub(super) type Buffer = ContactManifold<(), ()>;

/// Finds the points less than `margin` apart, with `b` at `relative` in `a`'s frame.
pub(super) fn collide(
    a: Convex<'_>,
    b: Convex<'_>,
    relative: Pose,
    margin: f32,
    buffer: &mut Buffer,
    patch: &mut Patch,
) {
    if !on_end(a, b, relative, margin, patch) {
        ask_parry(a, b, relative, margin, buffer, patch);
    }
}

/// A capsule that stands on a face of a box, as every character does, needs no search. Returns whether this is that.
#[inline]
fn on_end(a: Convex<'_>, b: Convex<'_>, relative: Pose, margin: f32, patch: &mut Patch) -> bool {
    let (half, radius, half_height, pose, is_swapped) = match (a, b) {
        (Convex::Box { half_extents }, Convex::Capsule { radius, half_height }) => {
            (half_extents, radius, half_height, relative, false)
        }
        (Convex::Capsule { radius, half_height }, Convex::Box { half_extents }) => {
            (half_extents, radius, half_height, relative.relative(Pose::default()), true)
        }
        _ => return false,
    };
    let axis = pose.rotation * Vec3::Y;
    let across = axis.abs().max_position();
    let normal = Vec3::AXES[across] * pose.position[across].signum();
    let [foot, head] =
        [-1.0, 1.0].map(|side| pose.position + axis * (side * half_height * axis.dot(normal).signum()));
    let [gap, far_gap] = [foot, head].map(|end| end.dot(normal) - half[across] - radius);
    let is_over = |end: Vec3| (end - normal * end.dot(normal)).abs().cmple(half).all();
    if !(gap > -radius / 2.0 && far_gap >= margin && is_over(foot) && is_over(head)) {
        return false;
    }
    let position = foot - normal * (radius + gap / 2.0);
    let (normal, position) =
        if is_swapped { (relative.rotation * -normal, relative.point(position)) } else { (normal, position) };
    patch.start(normal, gap.min(margin));
    if gap < margin {
        patch.push(Point { position, gap });
    }
    true
}

fn ask_parry(
    a: Convex<'_>,
    b: Convex<'_>,
    relative: Pose,
    margin: f32,
    buffer: &mut Buffer,
    patch: &mut Patch,
) {
    buffer.clear();
    buffer.local_n1 = Vec3::ZERO;
    let pose = relative.to_parry();
    let supported = a.with_parry(|a| {
        b.with_parry(|b| {
            DefaultQueryDispatcher.contact_manifold_convex_convex(&pose, a, b, None, None, margin, buffer)
        })
    });
    debug_assert!(matches!(supported, Some(Some(Ok(())))), "parry has these shapes");
    patch.start(buffer.local_n1, margin);
    for found in buffer.points.iter().filter(|found| found.dist < margin) {
        let position = found.local_p1 + patch.normal * (0.5 * found.dist);
        patch.gap = patch.gap.min(found.dist);
        patch.push_if_new(Point { position, gap: found.dist });
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    #[test]
    fn a_standing_capsule_has_parrys_contact() {
        let (mut rng, mut ours, mut parrys, mut compared) =
            (fastrand::Rng::with_seed(3), Patch::default(), Patch::default(), 0);
        let shapes = [
            Convex::Box { half_extents: Vec3::new(2.0, 0.5, 1.0) },
            Convex::Capsule { radius: 0.3, half_height: 0.6 },
        ];
        for nth in 0..4000 {
            let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let position =
                vector() * Vec3::new(2.3, 0.1, 1.3) + Vec3::Y * if nth % 4 < 2 { 1.3 } else { -1.3 };
            let pose = Pose { position, rotation: Quat::from_scaled_axis(vector() * 0.5) };
            let (a, b, pose) = match nth % 2 {
                0 => (shapes[0], shapes[1], pose),
                _ => (shapes[1], shapes[0], pose.relative(Pose::default())),
            };
            if on_end(a, b, pose, 0.02, &mut ours) {
                ask_parry(a, b, pose, 0.02, &mut Buffer::new(), &mut parrys);
                assert!(
                    (ours.gap - parrys.gap).abs() < 1e-4 && ours.points().len() == parrys.points().len(),
                    "{pose:?}"
                );
                for (our, their) in ours.points().iter().zip(parrys.points()) {
                    assert!(
                        our.position.distance(their.position) < 1e-3
                            && ours.normal.distance(parrys.normal) < 1e-3,
                        "{pose:?}"
                    );
                    compared += 1;
                }
            }
        }
        assert!(compared > 1000, "{compared}");
    }
}
