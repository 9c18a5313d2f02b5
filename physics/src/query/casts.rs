//! Rays, and shapes that move along them.

use glam::Vec3;

use super::{Found, Nearest};
use crate::error::{Error, WORLD_LIMIT};
use crate::narrow_phase::Pair;
use crate::tree::Beam;
use crate::{Filter, Hit, Pose, Shape, World};

/// Nothing is farther than this many metres from anything.
const FARTHEST: f32 = 8.0 * WORLD_LIMIT;

impl World {
    /// The nearest hit within `max_distance` metres.
    ///
    /// `direction` can have any length. A ray with no direction, or with a NaN in it, hits nothing.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter<'_>,
    ) -> Option<Hit> {
        self.first_met(ray(origin, direction, max_distance)?, &filter).map(|found| self.hit(found))
    }

    #[inline(always)]
    pub(super) fn first_met(&self, ray: Beam, filter: &Filter<'_>) -> Option<Found> {
        let mut nearest = Nearest { reach: ray.reach, found: None };
        self.broad_phase.along(self.lanes, ray, |slot| {
            if let Some(found) = self.meet_ray(slot, Beam { reach: nearest.reach, ..ray }, filter) {
                nearest.offer(found);
            }
            nearest.reach
        });
        nearest.found
    }

    /// The first hit on every body along a ray, from near to far.
    pub fn cast_ray_through(
        &self,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
        filter: Filter<'_>,
    ) -> Vec<Hit> {
        let mut all = Vec::new();
        if let Some(ray) = ray(origin, direction, max_distance) {
            self.broad_phase.along(self.lanes, ray, |slot| {
                all.extend(self.meet_ray(slot, ray, &filter).filter(|found| found.distance <= ray.reach));
                ray.reach
            });
        }
        all.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.slot.cmp(&b.slot)));
        all.into_iter().map(|found| self.hit(found)).collect()
    }

    #[inline(always)]
    fn meet_ray(&self, slot: u32, ray: Beam, filter: &Filter<'_>) -> Option<Found> {
        let body = &self.bodies[slot];
        let (distance, normal, part) =
            filter.sees(self, slot).then(|| body.shape.meet_ray(body.pose(), ray))??;
        Some(Found { slot, part, point: ray.origin + ray.direction * distance, normal, distance })
    }

    /// The first thing that a shape would run into, going from `pose` along `direction` without turning. What it only
    /// slides along or is leaving is no hit, even if they overlap. A mesh is cast as the hulls that fill it.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        direction: Vec3,
        max_distance: f32,
        filter: Filter<'_>,
    ) -> Result<Option<Hit>, Error> {
        let (shape, centre) = probe(shape, pose)?;
        let path = ray(centre.position, direction, max_distance);
        Ok(path
            .and_then(|path| self.first_struck(&shape, centre, path, 0.0, &filter))
            .map(|found| self.hit(found)))
    }

    /// The same for a shape with its centre at `centre`, which stops `clearance` short.
    pub(super) fn first_struck(
        &self,
        shape: &Shape,
        centre: Pose,
        path: Beam,
        clearance: f32,
        filter: &Filter<'_>,
    ) -> Option<Found> {
        /// In metres. Hits that are nearer together than this are told apart by their gaps.
        const TIE: f32 = 0.002;
        let (mut reach, mut best) = (path.reach, None::<(f32, Found)>);
        shape.pieces(&mut |own| {
            let start = centre.place(own.pose);
            let bounds = own.convex.bounds(start).padded(clearance);
            let beam = Beam { origin: bounds.centre(), half: bounds.half(), reach, ..path };
            self.broad_phase.along_in_order(self.lanes, beam, |slot| {
                let body = &self.bodies[slot];
                if filter.sees(self, slot) {
                    body.shape.pieces_along(Beam { reach, ..beam }.seen_from(body.pose()), &mut |piece| {
                        let frame = body.pose().place(piece.pose);
                        let pair = Pair { a: piece.convex, b: own.convex, relative: frame.relative(start) };
                        let way = frame.rotation.conjugate() * path.direction;
                        if let Some((distance, axis)) = pair.strike(way, clearance, reach) {
                            // A sweep stops a little short, and a seam must not pass for nearer than the floor beside it.
                            let excess = axis.gap - clearance;
                            let exact = distance
                                + if excess > 0.0 {
                                    (excess / -way.dot(axis.normal)).min(TIE)
                                } else {
                                    excess
                                };
                            if best.is_none_or(|(nearest, found)| (exact, slot) < (nearest, found.slot)) {
                                let point = frame.point(
                                    pair.after(way * distance).closest().1 - axis.normal * (axis.gap / 2.0),
                                );
                                best = Some((
                                    exact,
                                    Found {
                                        slot,
                                        part: piece.part,
                                        point,
                                        normal: frame.rotation * axis.normal,
                                        distance,
                                    },
                                ));
                                reach = reach.min(exact.max(0.0) + TIE);
                            }
                        }
                        reach
                    });
                }
                reach
            });
        });
        best.map(|(_, found)| found)
    }
}

#[inline]
pub(super) fn ray(origin: Vec3, direction: Vec3, reach: f32) -> Option<Beam> {
    let direction = direction
        .try_normalize()
        .filter(|_| origin.abs().max_element() <= FARTHEST && origin.is_finite() && reach >= 0.0)?;
    Some(Beam { origin, direction, half: Vec3::ZERO, reach: reach.min(FARTHEST) })
}

/// A caller's shape as a query uses it, and where its centre is.
pub(super) fn probe(shape: &Shape, pose: Pose) -> Result<(Shape, Pose), Error> {
    shape.check()?;
    let shape = shape.filled()?;
    let centre = pose.checked()?.shifted(shape.centre_of_mass());
    Ok((shape, centre))
}
