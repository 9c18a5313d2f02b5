//! When a convex shape that moves without turning meets another.
//!
//! The gap between two convex shapes is a convex function of the time, so going on until a separating plane is reached
//! never goes too far, and gets there in a few steps.

use glam::{Mat3, Vec3};

use super::GRAZE;
use super::boxes;
use super::convex::{Axis, Pair};
use crate::shape::Convex;

const MAX_STEPS: usize = 24;
/// A gap within this many metres of the one that is sought is as good.
const CLOSE_ENOUGH: f32 = 1e-4;
/// How many metres farther B is followed to tell whether it strikes or brushes.
const ONWARDS: f32 = 0.05;

impl Pair<'_> {
    /// With B moved on by `travel`.
    #[inline]
    pub(crate) fn after(&self, travel: Vec3) -> Self {
        Self { relative: self.relative.moved(travel), ..*self }
    }

    /// A direction along which the shapes are apart if they are apart at all, and else overlap least.
    pub(crate) fn separation(&self) -> Axis {
        let (Convex::Box { half_extents: a }, Convex::Box { half_extents: b }) = (self.a, self.b) else {
            return self.closest().0;
        };
        boxes::widest(a, b, &Mat3::from_quat(self.relative.rotation), self.relative.position, f32::MAX).axis
    }

    /// The first share of `travel`, up to `limit`, at which the gap is down to `clearance`. `now` separates them at
    /// `time`, before which it is known to be wider.
    pub(crate) fn sweep(
        &self,
        travel: Vec3,
        clearance: f32,
        (mut time, mut now): (f32, Axis),
        limit: f32,
    ) -> Option<(f32, Axis)> {
        for _ in 0..MAX_STEPS {
            let (excess, closing) = (now.gap - clearance, -travel.dot(now.normal));
            if excess < CLOSE_ENOUGH {
                break;
            }
            if closing * (limit - time) < excess {
                return None;
            }
            time += excess / closing;
            now = self.after(travel * time).separation();
        }
        Some((time, now))
    }

    /// The same from the start, if B would go on to come well within `clearance`, and not only brush it.
    #[inline]
    pub(crate) fn strike(&self, travel: Vec3, clearance: f32, limit: f32) -> Option<(f32, Axis)> {
        let Some(Axis { normal, gap }) = self.face_under_ball(travel * limit) else {
            return self.strike_by_steps(travel, clearance, limit);
        };
        let (excess, closing, length) = (gap - clearance, -travel.dot(normal), travel.length());
        let time = if excess < CLOSE_ENOUGH { 0.0 } else { excess / closing };
        let goes_in = excess + GRAZE < CLOSE_ENOUGH || closing * (limit + ONWARDS / length) >= excess + GRAZE;
        (closing > CLOSE_ENOUGH * length && time <= limit && goes_in)
            .then_some((time, Axis { normal, gap: gap - closing * time }))
    }

    /// If B is a ball that stays over one face of a box all along a path, as a foot does over a floor: its gap from that.
    #[inline]
    fn face_under_ball(&self, path: Vec3) -> Option<Axis> {
        let (Convex::Box { half_extents }, Convex::Sphere { radius }) = (self.a, self.b) else { return None };
        let start = self.relative.position;
        let outside = start.abs() - half_extents;
        let across = outside.max_position();
        let mut furthest = outside.max((start + path).abs() - half_extents);
        furthest[across] = f32::MIN;
        (outside[across] > 1e-3 && furthest.max_element() < -ONWARDS).then(|| Axis {
            normal: Vec3::AXES[across] * start[across].signum(),
            gap: outside[across] - radius,
        })
    }

    fn strike_by_steps(&self, travel: Vec3, clearance: f32, limit: f32) -> Option<(f32, Axis)> {
        let met = self.sweep(travel, clearance, (0.0, self.separation()), limit)?;
        let length = travel.length();
        let is_closing = -travel.dot(met.1.normal) > CLOSE_ENOUGH * length;
        (is_closing && self.sweep(travel, clearance - GRAZE, met, limit + ONWARDS / length).is_some())
            .then_some(met)
    }

    /// If B will at most brush A in two steps of `travel`, the share of one at which they are closest, and the
    /// direction between them there.
    pub(super) fn brush(&self, travel: Vec3, now: Axis) -> Option<(f32, Axis)> {
        const STEPS_AHEAD: f32 = 2.0;
        let floor = now.gap.min(0.0) - GRAZE;
        let (mut before, mut next) = ((0.0, now), (0.0, now));
        let closing = |(_, axis): (f32, Axis)| -travel.dot(axis.normal);
        for _ in 0..MAX_STEPS {
            if closing(next) < CLOSE_ENOUGH || next.0 >= STEPS_AHEAD {
                break;
            }
            let time = (next.0 + (next.1.gap - floor + GRAZE / 2.0) / closing(next)).min(STEPS_AHEAD);
            (before, next) = (next, (time, self.after(travel * time).separation()));
            if next.1.gap < floor {
                return None;
            }
        }
        for _ in 0..3 {
            if closing(next) > -CLOSE_ENOUGH {
                break;
            }
            // It has gone past.
            let time = before.0 + (next.0 - before.0) * closing(before) / (closing(before) - closing(next));
            next = (time, self.after(travel * time).separation());
        }
        Some(next)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::Quat;
    use parry3d::query::details::cast_shapes_support_map_support_map;

    use super::*;
    use crate::Pose;

    #[test]
    fn a_ball_is_as_far_from_a_simple_shape_as_the_search_finds() {
        let (mut rng, mut compared) = (Rng::with_seed(2), 0);
        for _ in 0..3000 {
            let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let (half_extents, relative) = (vector() * 0.3 + 0.5, Pose::at(vector() * 2.0));
            let (radius, half_height) = (half_extents.x, half_extents.y);
            let mut compare = |a: Convex<'_>| {
                let pair = Pair { a, b: Convex::Sphere { radius: 0.3 }, relative };
                let Some((fast, point)) = pair.closest_to_ball() else { return };
                let (searched, found) = pair.closest_by_search();
                assert!((fast.gap - searched.gap).abs() < 0.002 && point.distance(found) < 0.02);
                compared += 1;
            };
            [
                Convex::Box { half_extents },
                Convex::Sphere { radius },
                Convex::Capsule { radius, half_height },
            ]
            .into_iter()
            .for_each(&mut compare);
            let mesh = crate::Mesh::new(&[vector(), vector(), vector()], &[[0, 1, 2]]).unwrap();
            crate::Shape::Mesh(mesh).pieces(&mut |piece| compare(piece.convex));
        }
        assert!(compared > 10_000, "{compared}");
    }

    #[test]
    fn a_ball_strikes_a_face_as_it_does_by_steps() {
        let (mut rng, mut counts) = (Rng::with_seed(4), [0; 2]);
        for _ in 0..5000 {
            let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let (relative, way) = (Pose::at(vector() * Vec3::new(2.0, 1.2, 2.0)), vector().normalize());
            let pair = Pair {
                a: Convex::Box { half_extents: Vec3::new(2.0, 0.5, 2.0) },
                b: Convex::Sphere { radius: 0.3 },
                relative,
            };
            if pair.face_under_ball(way * 0.3).is_some() {
                let [ours, stepped] = [pair.strike(way, 0.01, 0.3), pair.strike_by_steps(way, 0.01, 0.3)];
                assert_eq!(ours.is_some(), stepped.is_some(), "{relative:?} {way}");
                let alike = |(a, b): ((f32, Axis), (f32, Axis))| {
                    (a.0 - b.0).abs() + (a.1.gap - b.1.gap).abs() + a.1.normal.distance(b.1.normal) < 1e-3
                };
                assert!(ours.zip(stepped).is_none_or(alike), "{relative:?} {way}");
                counts[usize::from(ours.is_some())] += 1;
            }
        }
        assert!(counts.iter().all(|&it| it > 300), "{counts:?}");
    }

    #[test]
    fn the_time_of_impact_is_parrys() {
        let (mut rng, mut hits) = (Rng::with_seed(1), 0);
        for round in 0..5000 {
            let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let [a, b] = [round % 5, round / 5 % 5].map(|kind| {
                let half_extents = vector() * 0.3 + 0.5;
                let (radius, half_height) = (half_extents.x, half_extents.y);
                [
                    Convex::Box { half_extents },
                    Convex::Sphere { radius },
                    Convex::Capsule { radius, half_height },
                    Convex::Cylinder { radius, half_height },
                    Convex::Ramp { half_extents },
                ][kind]
            });
            let relative = Pose {
                position: vector().normalize() * 4.0,
                rotation: Quat::from_scaled_axis(vector() * 3.0),
            };
            let (pair, travel) = (Pair { a, b, relative }, vector() * 1.5 - relative.position);
            let ours = pair.sweep(travel, 0.0, (0.0, pair.separation()), 9.0);
            let parrys =
                cast_shapes_support_map_support_map(&relative.to_parry(), travel, &a, &b, Default::default());
            match (ours, parrys) {
                (Some((time, axis)), Some(hit)) => {
                    hits += 1;
                    // Between round shapes parry stops up to a few millimetres late.
                    let later = (hit.time_of_impact - time) * -travel.dot(axis.normal);
                    assert!((-0.002..0.01).contains(&later) && axis.gap.abs() < 0.001, "round {round}");
                }
                (None, None) => {}
                // They may differ only over a path that just brushes.
                (ours, parrys) => {
                    let time = ours.map(|it| it.0).or(parrys.map(|it| it.time_of_impact)).unwrap();
                    assert!(pair.after(travel * time).separation().gap.abs() < 0.004, "round {round}");
                    assert!(
                        pair.sweep(travel, -0.004, (0.0, pair.separation()), 9.0).is_none(),
                        "round {round}"
                    );
                }
            }
        }
        assert!((2000..4900).contains(&hits), "{hits}");
    }
}
