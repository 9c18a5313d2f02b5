//! Contacts of shapes that have many pieces. Patches that face the same way become one manifold.

use glam::Vec3;

use super::convex::Pair;
use super::patch::{Patch, Point};
use super::{Approach, MARGIN, NarrowPhase};
use crate::shape::Piece;
use crate::{Pose, Shape};

/// The most that one pair of bodies has.
pub(crate) const MAX_MANIFOLDS: usize = 8;
/// The cosines of the angles within which two normals are one: always, and when there is no room for both.
const ALIKE: f32 = 0.9995;
const NEAR_ENOUGH: f32 = 0.9;

/// Points that share a normal, in A's frame.
#[derive(Clone)]
pub(super) struct Cluster {
    pub patch: Patch,
    /// How far B will have gone when they are as they were found.
    pub shift: Vec3,
    /// Those of the nearest point.
    pub parts: [u16; 2],
}

impl Cluster {
    /// The least gap as the step begins.
    pub(super) fn gap(&self) -> f32 {
        self.patch.gap - self.shift.dot(self.patch.normal)
    }
}

/// Visits each piece of A with each of B, if they may come within `near` as B goes from `relative` along `travel`. The
/// pair is in the frame of A's piece.
pub(crate) fn each_pair(
    [a, b]: [&Shape; 2],
    relative: Pose,
    travel: Vec3,
    near: f32,
    visit: &mut dyn FnMut(Pair<'_>, [&Piece<'_>; 2]),
) {
    a.pieces_within(b.bounds(relative).swept(travel).padded(near), &mut |of_a| {
        let mut with = |of_b: Piece<'_>| {
            let relative = of_a.pose.relative(relative.place(of_b.pose));
            visit(Pair { a: of_a.convex, b: of_b.convex, relative }, [&of_a, &of_b]);
        };
        match b.convex() {
            Some(convex) => with(Piece { convex, pose: Pose::default(), part: 0 }),
            None => {
                let region = of_a.convex.bounds(relative.relative(of_a.pose));
                b.pieces_within(
                    region.swept(relative.rotation.conjugate() * -travel).padded(near),
                    &mut with,
                );
            }
        }
    });
}

impl NarrowPhase {
    /// Leaves what it finds in `self.clusters`. `travel` is in A's frame.
    pub(super) fn gather(&mut self, shapes: [&Shape; 2], approach: &Approach, travel: Vec3) {
        self.clusters.clear();
        each_pair(shapes, approach.relative, travel, MARGIN + approach.stray, &mut |pair, [of_a, of_b]| {
            let turn = of_a.pose.rotation;
            let (_, shift) = self.examine(&pair, turn.conjugate() * travel, approach);
            if !self.patch.points().is_empty() {
                self.patch.reduce();
                self.add(of_a.pose, shift.map_or(Vec3::ZERO, |shift| turn * shift), [of_a.part, of_b.part]);
            }
        });
    }

    /// Takes in `self.patch`, which is in the frame of a piece at `pose`.
    fn add(&mut self, pose: Pose, shift: Vec3, parts: [u16; 2]) {
        let Self { patch, clusters, .. } = self;
        let mut new = Cluster { patch: Patch::default(), shift, parts };
        new.patch.start(pose.rotation * patch.normal, patch.nearest());
        let likeness =
            |old: &Cluster| if old.shift == shift { old.patch.normal.dot(new.patch.normal) } else { -1.0 };
        let likest =
            (0..clusters.len()).max_by(|&a, &b| likeness(&clusters[a]).total_cmp(&likeness(&clusters[b])));
        let is_full = clusters.len() == MAX_MANIFOLDS;
        let index = match likest
            .filter(|&it| likeness(&clusters[it]) > if is_full { NEAR_ENOUGH } else { ALIKE })
        {
            Some(index) => {
                let old = &mut clusters[index];
                old.patch.is_uneven = true;
                if new.patch.gap < old.patch.gap {
                    (old.patch.normal, old.patch.gap, old.parts) = (new.patch.normal, new.patch.gap, parts);
                }
                index
            }
            None if is_full => {
                let farthest =
                    (0..MAX_MANIFOLDS).max_by(|&a, &b| clusters[a].gap().total_cmp(&clusters[b].gap()));
                let Some(index) = farthest.filter(|&index| clusters[index].gap() > new.gap()) else { return };
                clusters[index] = new;
                index
            }
            None => {
                clusters.push(new);
                clusters.len() - 1
            }
        };
        for point in patch.points() {
            clusters[index].patch.merge(Point { position: pose.point(point.position), gap: point.gap });
        }
    }
}
