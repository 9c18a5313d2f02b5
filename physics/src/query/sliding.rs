//! Collide and slide: moving a shape as far as it can go, without the solver.

use glam::Vec3;

use super::casts::{probe, ray};
use crate::error::{Error, WORLD_LIMIT, check_vector};
use crate::{Filter, Hit, Pose, Shape, World};

/// The gap that a sliding shape keeps, in metres, so that rounding never starts its next move inside something.
const SKIN: f32 = 0.004;
/// How many overlaps it is pushed out of, and how many surfaces it slides along, in one move.
const MAX_PUSHES: usize = 6;
const MAX_HITS: usize = 5;

/// Where a shape has slid to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where its origin has got to.
    pub position: Vec3,
    /// What it ran into, in turn.
    pub hits: Vec<Hit>,
}

impl World {
    /// Moves a shape from `pose` by `motion`, along whatever is in its way. One that starts inside something is first
    /// pushed out. It stops at a surface whose normal it `grips`. Nothing in the world is changed.
    pub fn slide(
        &self,
        shape: &Shape,
        pose: Pose,
        motion: Vec3,
        grips: impl Fn(Vec3) -> bool,
        filter: Filter<'_>,
    ) -> Result<Slide, Error> {
        check_vector("the motion", motion, WORLD_LIMIT)?;
        let (shape, centre) = probe(shape, pose)?;
        let (mut moved, mut left, mut hits) = (Vec3::ZERO, motion, Vec::<Hit>::new());
        for _ in 0..MAX_PUSHES {
            let overlaps = self.within(&shape, centre.moved(moved), SKIN / 4.0, &filter);
            let Some(deepest) = overlaps.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) else {
                break;
            };
            moved += deepest.normal * (SKIN - deepest.distance);
        }
        while let Some(path) =
            ray(centre.position + moved, left, left.length()).filter(|_| hits.len() < MAX_HITS)
        {
            let Some(found) = self.first_struck(&shape, centre.moved(moved), path, SKIN, &filter) else {
                moved += left;
                break;
            };
            moved += path.direction * found.distance;
            left = deflected(path.direction * (path.reach - found.distance), found.normal, &hits);
            let is_stopped = grips(found.normal) || left.dot(motion) <= 0.0;
            hits.push(self.hit(found));
            if is_stopped {
                break;
            }
        }
        Ok(Slide { position: pose.position + moved, hits })
    }
}

/// What is left of a motion along a surface, without going back into any that it has already met.
fn deflected(motion: Vec3, normal: Vec3, earlier: &[Hit]) -> Vec3 {
    /// The share of a motion that may point into a surface through rounding.
    const SLACK: f32 = 1e-4;
    let enters = |motion: Vec3, hit: &Hit| motion.dot(hit.normal) < -SLACK * motion.length();
    let along = motion.reject_from_normalized(normal);
    let Some(other) = earlier.iter().find(|hit| enters(along, hit)) else { return along };
    let in_crease = motion.project_onto_normalized(normal.cross(other.normal).normalize_or(Vec3::X));
    if earlier.iter().any(|hit| enters(in_crease, hit)) { Vec3::ZERO } else { in_crease }
}
