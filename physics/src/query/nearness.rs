//! What overlaps a shape, and what is nearest to a point.

use glam::Vec3;

use super::casts::probe;
use super::{Found, Nearest};
use crate::error::{Error, WORLD_LIMIT, check_vector};
use crate::narrow_phase::{Pair, each_pair};
use crate::shape::Convex;
use crate::tree::Bounds;
use crate::{BodyView, Filter, Hit, Pose, Shape, World};

impl World {
    /// Each body that overlaps a shape at `pose`, in order of handle. A hit's normal is the shortest way out of its deepest
    /// piece, and its distance is minus how far that is.
    pub fn overlapping(&self, shape: &Shape, pose: Pose, filter: Filter<'_>) -> Result<Vec<Hit>, Error> {
        let (shape, centre) = probe(shape, pose)?;
        Ok(self.within(&shape, centre, 0.0, &filter).into_iter().map(|found| self.hit(found)).collect())
    }

    /// The same for a shape with its centre at `centre`, and whatever is less than `gap` from it.
    pub(super) fn within(&self, shape: &Shape, centre: Pose, gap: f32, filter: &Filter<'_>) -> Vec<Found> {
        self.each_body(shape.bounds(centre).padded(gap), filter, |slot| {
            let (body, mut deepest) = (&self.bodies[slot], Nearest { reach: gap, found: None });
            each_pair(
                [&body.shape, shape],
                body.pose().relative(centre),
                Vec3::ZERO,
                gap,
                &mut |pair, [piece, _]| {
                    if pair.separation().gap < deepest.reach {
                        deepest.offer(found_on(slot, piece.part, body.pose().place(piece.pose), &pair));
                    }
                },
            );
            deepest.found
        })
    }

    /// The point of any body that is nearest to `point`, within `max_distance` metres.
    pub fn nearest_point(&self, point: Vec3, max_distance: f32, filter: Filter<'_>) -> Option<Hit> {
        check_vector("the point", point, WORLD_LIMIT).ok().filter(|()| max_distance >= 0.0)?;
        // Looking near by first spares it most of a large world.
        let (mut reach, most) = (0.25_f32, max_distance.min(8.0 * WORLD_LIMIT));
        loop {
            reach = (4.0 * reach).min(most);
            let nearest =
                self.near(point, reach, filter).into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance));
            if nearest.is_some() || reach == most {
                return nearest;
            }
        }
    }

    /// The nearest point of each body within `reach` metres of `point`, in order of handle.
    pub fn near(&self, point: Vec3, reach: f32, filter: Filter<'_>) -> Vec<Hit> {
        if check_vector("the point", point, WORLD_LIMIT).is_err() {
            return Vec::new();
        }
        let reach = reach.clamp(0.0, 8.0 * WORLD_LIMIT);
        let all = self.each_body(Bounds::around(point, Vec3::splat(reach)), &filter, |slot| {
            let (body, mut nearest) = (&self.bodies[slot], Nearest { reach, found: None });
            let local = body.pose().relative(Pose::at(point));
            body.shape.pieces_within(Bounds::around(local.position, Vec3::splat(reach)), &mut |piece| {
                let pair = Pair {
                    a: piece.convex,
                    b: Convex::Sphere { radius: 0.0 },
                    relative: piece.pose.relative(local),
                };
                if pair.relative.position.length() - piece.convex.outer_radius() <= nearest.reach {
                    let found = found_on(slot, piece.part, body.pose().place(piece.pose), &pair);
                    nearest.offer(if found.distance > 0.0 {
                        found
                    } else {
                        Found { point, distance: 0.0, ..found }
                    });
                }
            });
            nearest.found
        });
        all.into_iter().map(|found| self.hit(found)).collect()
    }

    /// Visits at least the bodies that reach into a box, in no stated order.
    pub fn bodies_near(
        &self,
        [min, max]: [Vec3; 2],
        filter: Filter<'_>,
        visit: &mut dyn FnMut(BodyView<'_>),
    ) {
        self.broad_phase.within(self.lanes, Bounds { min, max }, &mut |slot| {
            if filter.sees(self, slot) {
                visit(self.bodies.view(slot));
            }
        });
    }

    fn each_body(
        &self,
        region: Bounds,
        filter: &Filter<'_>,
        find: impl Fn(u32) -> Option<Found>,
    ) -> Vec<Found> {
        let mut all = Vec::new();
        self.broad_phase.within(self.lanes, region, &mut |slot| {
            all.extend(filter.sees(self, slot).then(|| find(slot)).flatten())
        });
        all.sort_unstable_by_key(|found: &Found| found.slot);
        all
    }
}

/// The point of a pair's A that is nearest to its B, or deepest in it. `frame` is where A is.
fn found_on(slot: u32, part: u16, frame: Pose, pair: &Pair<'_>) -> Found {
    let (axis, middle) = pair.closest();
    let point = frame.point(middle - axis.normal * (axis.gap / 2.0));
    Found { slot, part, point, normal: frame.rotation * axis.normal, distance: axis.gap }
}
