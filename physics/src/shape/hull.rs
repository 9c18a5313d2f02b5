//! Convex hulls.

use glam::Vec3;
use parry3d::transformation::try_convex_hull;
use serde::{Deserialize, Serialize};

use super::convex::{RIM_CORNERS, Side, Vectors};
use super::mass::Mass;
use super::shared::Shared;
use crate::error::{Error, WORLD_LIMIT, check_count, check_vector, require};
use crate::slot_set::bits;
use crate::tree::Bounds;

/// A set of corners is one word.
const MAX_CORNERS: usize = 64;
const MAX_POINTS: usize = 1_000_000;
/// A corner within this share of the hull's size from a face is on it.
const FLUSH: f32 = 1e-4;
/// The least thickness, in metres.
const THINNEST: f32 = 0.002;
const FLAT: &str = "a hull needs points that enclose a solid at least 2 mm thick";

/// The convex skin round some points. Its origin is theirs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hull {
    pub(super) data: Shared<Polyhedron>,
}

/// Measured from its centre of mass.
pub(crate) struct Polyhedron {
    pub corners: Vec<Vec3>,
    pub faces: Vec<Face>,
    /// From the origin of the points.
    pub centre: Vec3,
    pub mass: Mass,
    pub radius: f32,
}

pub(crate) struct Face {
    pub normal: Vec3,
    /// From the centre.
    pub distance: f32,
    /// Anticlockwise from outside.
    pub corners: Vec<u8>,
    members: u64,
}

impl Hull {
    /// The hull of 4 to a million points. Of more than 64 corners, it keeps the 64 that best span it.
    pub fn new(points: &[Vec3]) -> Result<Self, Error> {
        check_count("the number of a hull's points", points.len(), 4..=MAX_POINTS)?;
        points.iter().try_for_each(|&point| check_vector("a hull's point", point, WORLD_LIMIT))?;
        require(Bounds::of(points.iter().copied()).half().min_element() >= THINNEST / 2.0, FLAT)?;
        let wrap = |points: &[Vec3]| try_convex_hull(points).map_err(|_| Error::Unfit(FLAT));
        let (mut corners, mut triangles) = wrap(points)?;
        if corners.len() > MAX_CORNERS {
            (corners, triangles) = wrap(&most_spread(&corners))?;
        }
        require((4..=MAX_CORNERS).contains(&corners.len()), FLAT)?;
        let inner = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let mut triangles: Vec<[Vec3; 3]> =
            triangles.iter().map(|it| it.map(|index| corners[index as usize] - inner)).collect();
        let (mass, centre) =
            Mass::combined(triangles.iter().map(|&[a, b, c]| Mass::tetrahedron([Vec3::ZERO, a, b, c])));
        corners.iter_mut().for_each(|corner| *corner -= inner + centre);
        let radius = corners.iter().fold(0.0_f32, |most, corner| most.max(corner.length()));
        let mut hull = Polyhedron { corners, faces: Vec::new(), centre: inner + centre, mass, radius };

        // The largest triangle of a face knows its normal best.
        let area = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
        triangles.sort_by(|a, b| area(b).length_squared().total_cmp(&area(a).length_squared()));
        for triangle in &triangles {
            let outwards = (area(triangle) * area(triangle).dot(triangle[0]).signum()).try_normalize();
            outwards.into_iter().for_each(|normal| hull.add_face(normal));
        }
        let is_thick = |face: &Face| face.distance - hull.farthest(-face.normal).dot(face.normal) >= THINNEST;
        require(hull.faces.len() >= 4 && hull.faces.iter().all(is_thick) && mass.volume > 0.0, FLAT)?;
        Ok(Self { data: Shared::new(&points, hull) })
    }

    /// The same, stretched about its origin.
    pub fn scaled(&self, by: Vec3) -> Result<Self, Error> {
        Self::new(
            &self.data.corners.iter().map(|&corner| (corner + self.data.centre) * by).collect::<Vec<_>>(),
        )
    }

    /// The corners of each face, anticlockwise from outside.
    pub fn faces(&self) -> impl Iterator<Item = Vec<Vec3>> {
        let corner = |&index: &u8| self.data.corners[usize::from(index)] + self.data.centre;
        self.data.faces.iter().map(move |face| face.corners.iter().map(corner).collect())
    }
}

/// `MAX_CORNERS` of `corners`, each as far as can be from those before it.
fn most_spread(corners: &[Vec3]) -> Vec<Vec3> {
    let centre = Bounds::of(corners.iter().copied()).centre();
    let mut distances: Vec<f32> =
        corners.iter().map(|corner| 4.0 * corner.distance_squared(centre)).collect();
    let next = |_| {
        let farthest = (0..corners.len()).max_by(|&a, &b| distances[a].total_cmp(&distances[b])).unwrap_or(0);
        for (distance, corner) in distances.iter_mut().zip(corners) {
            *distance = distance.min(corner.distance_squared(corners[farthest]));
        }
        corners[farthest]
    };
    (0..MAX_CORNERS).map(next).collect()
}

impl Polyhedron {
    /// Adds the face that looks along `normal`, unless it is part of one that is there.
    fn add_face(&mut self, normal: Vec3) {
        let distance = self.farthest(normal).dot(normal);
        let is_on = |index: &usize| self.corners[*index].dot(normal) >= distance - FLUSH * self.radius;
        let members = (0..self.corners.len()).filter(is_on).fold(0_u64, |set, index| set | 1 << index);
        if members.count_ones() < 3 || self.faces.iter().any(|face| members & !face.members == 0) {
            return;
        }
        let mut corners: Vec<u8> = bits(members).map(|index| index as u8).collect();
        let middle = corners.iter().map(|&index| self.corner(index)).sum::<Vec3>() / corners.len() as f32;
        let x = normal.any_orthonormal_vector();
        let angle = |&index: &u8| {
            let out = self.corner(index) - middle;
            libm::atan2f(out.dot(normal.cross(x)), out.dot(x))
        };
        corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        self.faces.push(Face { normal, distance, corners, members });
    }

    #[inline]
    pub(super) fn corner(&self, index: u8) -> Vec3 {
        self.corners[usize::from(index)]
    }

    #[inline]
    fn tip(&self, direction: Vec3) -> u8 {
        let heights = self.corners.iter().map(|corner| corner.dot(direction)).zip(0..);
        heights.fold((f32::MIN, 0), |best, next| if next.0 > best.0 { next } else { best }).1
    }

    #[inline]
    pub(super) fn farthest(&self, direction: Vec3) -> Vec3 {
        self.corner(self.tip(direction))
    }

    /// The faces at the corner that is farthest along `direction`, each with that corner's place in it.
    fn faces_at(&self, direction: Vec3) -> impl Iterator<Item = (&Face, usize)> {
        let tip = self.tip(direction);
        let at_tip = self.faces.iter().filter(move |face| face.members >> tip & 1 == 1);
        at_tip.filter_map(move |face| Some((face, face.corners.iter().position(|&corner| corner == tip)?)))
    }

    pub(super) fn edges(&self, direction: Vec3) -> Vectors {
        Vectors::of(self.faces_at(direction).map(|(Face { corners, .. }, place)| {
            (self.corner(corners[(place + 1) % corners.len()]) - self.corner(corners[place]))
                .normalize_or_zero()
        }))
    }

    pub(super) fn side(&self, direction: Vec3) -> Side {
        let best = self
            .faces_at(direction)
            .max_by(|a, b| a.0.normal.dot(direction).total_cmp(&b.0.normal.dot(direction)));
        let point = || Side { corners: Vectors::of([self.farthest(direction)]), normal: Vec3::ZERO };
        best.map_or_else(point, |(face, first)| self.side_of(face, first))
    }

    /// The faces, but for the one with the normal `taken`, that look nearly along `direction` and have two corners within
    /// `depth` of its farthest.
    pub(crate) fn other_sides(&self, direction: Vec3, taken: Vec3, depth: f32) -> impl Iterator<Item = Side> {
        /// Cosines.
        const NEARLY: f32 = 0.8;
        const SAME: f32 = 1.0 - 1e-6;
        let least = self.farthest(direction).dot(direction) - depth;
        let near = (0..self.corners.len())
            .fold(0_u64, |set, i| set | u64::from(self.corners[i].dot(direction) >= least) << i);
        let faces = self.faces.iter().filter(move |face| (face.members & near).count_ones() >= 2);
        let faces =
            faces.filter(move |face| face.normal.dot(direction) > NEARLY && face.normal.dot(taken) < SAME);
        faces.map(|face| self.side_of(face, 0))
    }

    /// A face of many corners is thinned out, but keeps its `first`.
    fn side_of(&self, Face { corners, normal, .. }: &Face, first: usize) -> Side {
        let (count, kept) = (corners.len(), corners.len().min(RIM_CORNERS));
        Side {
            corners: Vectors::of(
                (0..kept).map(|nth| self.corner(corners[(first + nth * count / kept) % count])),
            ),
            normal: *normal,
        }
    }

    /// How far along a ray it is first met, and the normal there.
    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
        let (mut enter, mut leave) = ((0.0, Vec3::ZERO), f32::MAX);
        for face in &self.faces {
            let (height, descent) = (origin.dot(face.normal) - face.distance, -direction.dot(face.normal));
            if descent > 0.0 && height / descent > enter.0 {
                enter = (height / descent, face.normal);
            } else if descent <= 0.0 && height > 0.0 {
                return None;
            } else if descent < 0.0 {
                leave = leave.min(height / descent);
            }
        }
        (enter.0 <= leave).then_some(enter)
    }
}
