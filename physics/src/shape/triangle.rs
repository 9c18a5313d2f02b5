//! One triangle of a mesh or a height field, which knows how the surface goes on past its edges.

use glam::Vec3;

use super::convex::{Side, Vectors};
use super::{Convex, Piece};
use crate::Pose;

/// The sine of the least angle at which two triangles make a ridge.
const CREASE: f32 = 1e-3;

/// Measured from its middle.
pub(crate) struct Triangle {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    /// The far corner of the neighbour across the edge from each corner to the next.
    beyond: [Option<Vec3>; 3],
    /// All that is behind it is solid.
    pub is_ground: bool,
}

impl Triangle {
    /// Hands `visit` the triangle as a piece, unless it has no area.
    #[inline]
    pub(super) fn offer<T>(
        corners: [Vec3; 3],
        beyond: [Option<Vec3>; 3],
        is_ground: bool,
        visit: &mut dyn FnMut(Piece<'_>) -> T,
    ) -> Option<T> {
        let [a, b, c] = corners;
        let (middle, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).try_normalize()?);
        // Written out, as `map` over an array is often not inlined.
        let moved = |edge: usize| beyond[edge].map(|far| far - middle);
        let (corners, beyond) = ([a - middle, b - middle, c - middle], [moved(0), moved(1), moved(2)]);
        let triangle = Self { corners, normal, beyond, is_ground };
        Some(visit(Piece { convex: Convex::Triangle(&triangle), pose: Pose::at(middle), part: 0 }))
    }

    #[inline]
    fn edge(&self, edge: usize) -> Vec3 {
        self.corners[(edge + 1) % 3] - self.corners[edge]
    }

    /// The direction in its plane that leads straight out over an edge.
    #[inline]
    pub(crate) fn outwards(&self, edge: usize) -> Vec3 {
        self.edge(edge).cross(self.normal).normalize_or_zero()
    }

    /// The direction in which the surface goes on from an edge, if it does.
    fn onwards(&self, edge: usize) -> Option<Vec3> {
        (self.beyond[edge]? - self.corners[edge]).reject_from(self.edge(edge)).try_normalize()
    }

    /// Whether any edge can be touched from the side that faces `up`, as a border or a ridge can.
    pub(crate) fn has_ridge(&self, up: Vec3) -> bool {
        (0..3).any(|edge| self.onwards(edge).is_none_or(|onwards| onwards.dot(up) < -CREASE))
    }

    /// Whether the whole surface can have this normal at one of the triangle's edges or corners. If not, a neighbour is
    /// in the way, and a push along it would be a bump where there is none.
    pub(crate) fn can_face(&self, normal: Vec3) -> bool {
        let highest = (Vec3::from_array(self.corners.map(|corner| corner.dot(normal)))).max_position();
        let level = |edge: usize| self.edge(edge).normalize_or_zero().dot(normal).abs();
        let before = (highest + 2) % 3;
        let edge = if level(before) < level(highest) { before } else { highest };
        !(self.is_ground && normal.dot(self.normal) < -CREASE)
            && self.onwards(edge).is_none_or(|onwards| onwards.dot(normal) <= 2.0 * CREASE)
    }

    #[inline]
    pub(super) fn farthest(&self, direction: Vec3) -> Vec3 {
        self.corners[Vec3::from_array(self.corners.map(|corner| corner.dot(direction))).max_position()]
    }

    pub(super) fn edges(&self) -> Vectors {
        Vectors::of((0..3).map(|edge| self.edge(edge).normalize_or_zero()))
    }

    pub(super) fn side(&self, direction: Vec3) -> Side {
        /// The cosine of the angle from its normal beyond which it is seen as an edge.
        const EDGE_ON: f32 = 0.31;
        let facing = self.normal.dot(direction);
        if facing.abs() > EDGE_ON {
            return Side { corners: Vectors::of(self.corners), normal: self.normal * facing.signum() };
        }
        let lowest = Vec3::from_array(self.corners.map(|corner| corner.dot(direction))).min_position();
        Side {
            corners: Vectors::of([1, 2].map(|next| self.corners[(lowest + next) % 3])),
            normal: Vec3::ZERO,
        }
    }

    /// How far along a ray it is met from either side, and its normal on that side.
    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        /// It is this share larger, so that no ray slips between two.
        const OVERLAP: f32 = 1e-4;
        let descent = -direction.dot(self.normal);
        let distance = (origin - self.corners[0]).dot(self.normal) / descent;
        let point = (origin + direction * distance) * (1.0 - OVERLAP);
        let is_within = |edge| self.edge(edge).cross(point - self.corners[edge]).dot(self.normal) >= 0.0;
        (distance >= 0.0 && (0..3).all(is_within)).then(|| (distance, self.normal * descent.signum()))
    }
}

/// The point of a triangle with some area that is nearest to `point`.
#[inline]
pub(crate) fn nearest_on_triangle([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let across = (b - a).cross(c - a);
    let mut nearest = (f32::MAX, point - (point - a).project_onto(across));
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let (edge, offset) = (to - from, point - from);
        if edge.cross(offset).dot(across) < 0.0 {
            let on_edge = edge * (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            if on_edge.distance_squared(offset) < nearest.0 {
                nearest = (on_edge.distance_squared(offset), from + on_edge);
            }
        }
    }
    nearest.1
}
