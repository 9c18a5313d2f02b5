//! The last guard against going through a wall.
//!
//! Contacts are worked out for a body that turns little in a step. One that a hit has set spinning wildly, or that is
//! being crushed, can get past them. So the path of a point deep inside it is checked against what stands still.

use glam::Vec3;

use crate::World;
use crate::tree::Beam;

/// A body is checked once it has moved, or is pressed in, by this share of its core's radius.
pub(crate) const STRAY_SHARE: f32 = 0.5;

impl World {
    /// Cuts short the moves that the solver has worked out, wherever a core would cross a surface.
    pub(crate) fn stop_strays(&mut self) {
        let (strays, motions) = (&mut self.scratch.strays, &mut self.scratch.solver.motions);
        motions.find_strays(strays);
        strays.sort_unstable();
        strays.dedup();
        for slot in strays.drain(..).filter(|&slot| self.bodies.awake.contains(slot)) {
            let body = &self.bodies[slot];
            let origin = body.pose().point(body.core);
            let (direction, length) =
                (motions.end_pose(slot, body).point(body.core) - origin).normalize_and_length();
            let path = Beam { origin, direction, half: Vec3::ZERO, reach: length + 0.1 * body.core_radius };
            let walls = self.contacts.edges(slot).iter().map(|edge| &self.bodies[edge.other]);
            let walls = walls.filter(|wall| {
                !wall.is_dynamic() && wall.is_still() && !wall.trigger && !body.trigger && length > 0.0
            });
            // Ground that a core is under lifts it, and so is no wall from below.
            let hits = walls.filter_map(|wall| {
                wall.shape
                    .meet_ray(wall.pose(), path)
                    .filter(|hit| !wall.shape.is_ground() || hit.1.dot(wall.place.rotation * Vec3::Y) > 0.0)
            });
            let first =
                hits.filter(|hit| hit.0 > 0.0 && hit.0 <= path.reach).min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((distance, normal, _)) = first {
                let allowed = (distance - STRAY_SHARE * body.core_radius).max(0.0);
                motions.hold_back(slot, body, direction * (length - allowed), normal);
            }
        }
    }
}
