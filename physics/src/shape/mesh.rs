//! Triangle meshes, and the hulls that fill them.

use std::sync::OnceLock;

use glam::Vec3;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};
use serde::{Deserialize, Serialize};

use super::shared::Shared;
use super::{Compound, Hull, Part, Piece, Shape, Triangle};
use crate::Lanes;
use crate::error::{Error, WORLD_LIMIT, check_count, check_vector, require};
use crate::tree::{Beam, Bounds, Tree};

const MAX_TRIANGLES: usize = 4_000_000;
/// An edge with no neighbour, or with several.
const BORDER: u32 = u32::MAX;
/// The voxels along a mesh's longest side in which it is decomposed. The time grows with the cube of this.
const VOXELS: u32 = 40;
const MAX_HULLS: u32 = 32;

/// A surface of triangles, which need not be closed or wound one way. Its origin is that of its points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    pub(super) data: Shared<Surface>,
    pub(super) scale: Vec3,
}

pub(super) struct Surface {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// By triangle and edge: the far corner of the neighbour.
    beyond: Vec<[u32; 3]>,
    tree: Tree,
    pub bounds: Bounds,
    /// The points of each hull that fills it.
    filling: OnceLock<Vec<Vec<Vec3>>>,
}

impl Mesh {
    /// Up to four million triangles. Points in the same place are one point, and a triangle with no area is left out.
    pub fn new(points: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Error> {
        check_count("the number of a mesh's triangles", triangles.len(), 1..=MAX_TRIANGLES)?;
        check_count("the number of a mesh's points", points.len(), 3..=3 * MAX_TRIANGLES)?;
        points.iter().try_for_each(|&point| check_vector("a mesh's point", point, WORLD_LIMIT))?;
        let highest = triangles.as_flattened().iter().max().map_or(0, |&index| index as usize);
        check_count("the highest corner of a triangle", highest, 0..=points.len() - 1)?;

        let (same, corners) =
            (first_in_each_place(points), |it: &[u32; 3]| it.map(|index| points[index as usize]));
        let has_area = |it: &[u32; 3]| {
            let [a, b, c] = corners(it);
            (b - a).cross(c - a).try_normalize().is_some()
        };
        let welded: Vec<[u32; 3]> =
            triangles.iter().map(|it| it.map(|index| same[index as usize])).filter(has_area).collect();
        require(!welded.is_empty(), "none of the mesh's triangles has any area")?;
        let boxes: Vec<Bounds> = welded.iter().map(|it| Bounds::of(corners(it))).collect();
        let surface = Surface {
            points: points.to_vec(),
            beyond: far_corners(&welded),
            triangles: welded,
            tree: Tree::over(&boxes),
            bounds: boxes.iter().fold(Bounds::EMPTY, |all, &next| all.union(next)),
            filling: OnceLock::new(),
        };
        Ok(Self { data: Shared::new(&(points, triangles), surface), scale: Vec3::ONE })
    }

    /// The same, stretched about its origin by positive factors. Nothing is copied.
    pub fn scaled(&self, by: Vec3) -> Self {
        Self { data: self.data.clone(), scale: self.scale * by }
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.data.triangles.iter().map(|corners| corners.map(|index| self.point(index)))
    }

    #[inline]
    fn point(&self, index: u32) -> Vec3 {
        self.data.points[index as usize] * self.scale
    }

    #[inline]
    fn corners(&self, index: u32) -> [Vec3; 3] {
        let [a, b, c] = self.data.triangles[index as usize];
        [self.point(a), self.point(b), self.point(c)]
    }

    fn offer<T>(&self, index: u32, visit: &mut dyn FnMut(Piece<'_>) -> T) -> Option<T> {
        let (far, point) =
            (self.data.beyond[index as usize], |far: u32| (far != BORDER).then(|| self.point(far)));
        Triangle::offer(self.corners(index), [point(far[0]), point(far[1]), point(far[2])], false, visit)
    }

    #[inline]
    pub(super) fn corners_within(&self, region: Bounds, mut visit: impl FnMut([Vec3; 3])) {
        self.data.tree.overlapping(Lanes::best(), region.scaled(self.scale.recip()), |index| {
            visit(self.corners(index))
        });
    }

    pub(super) fn pieces_within(&self, region: Bounds, visit: &mut dyn FnMut(Piece<'_>)) {
        self.data.tree.overlapping(Lanes::best(), region.scaled(self.scale.recip()), |index| {
            _ = self.offer(index, visit)
        });
    }

    pub(super) fn pieces_along(&self, beam: Beam, test: &mut dyn FnMut(Piece<'_>) -> f32) {
        let mut reach = beam.reach;
        self.data.tree.along(Lanes::best(), beam.shrunk(self.scale), |index, _| {
            reach = self.offer(index, test).unwrap_or(reach);
            reach
        });
    }

    /// Its convex decomposition, which is worked out once for all scales.
    pub(super) fn filled(&self) -> Result<Shape, Error> {
        let Surface { points, triangles, filling, .. } = &*self.data;
        let filling = filling.get_or_init(|| {
            let settings =
                VHACDParameters { resolution: VOXELS, max_convex_hulls: MAX_HULLS, ..Default::default() };
            VHACD::decompose(&settings, points, triangles, true)
                .compute_primitive_intersections(points, triangles)
        });
        let hull = |points: &Vec<Vec3>| {
            Hull::new(&points.iter().map(|&it| it * self.scale).collect::<Vec<_>>()).ok()
        };
        let parts: Vec<Part> =
            filling.iter().filter_map(hull).map(|hull| Part::new(Shape::Hull(hull))).collect();
        require(!parts.is_empty(), "a mesh that is dynamic or a trigger needs some thickness")?;
        Compound::new(parts).map(Shape::Compound)
    }
}

/// For each point, the first that is in the same place.
fn first_in_each_place(points: &[Vec3]) -> Vec<u32> {
    // Adding zero makes -0 and +0 alike.
    let place = |&index: &u32| (points[index as usize] + 0.0).to_array().map(f32::to_bits);
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    order.sort_by_key(place);
    let mut first = vec![0; points.len()];
    for alike in order.chunk_by(|a, b| place(a) == place(b)) {
        alike.iter().for_each(|&index| first[index as usize] = alike[0]);
    }
    first
}

fn far_corners(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let edges = triangles.iter().enumerate().flat_map(|(index, corners)| {
        (0..3).map(move |edge| {
            let [from, to, far] = [0, 1, 2].map(|next| corners[(edge + next) % 3]);
            ([from.min(to), from.max(to)], far, index, edge)
        })
    });
    let mut edges: Vec<_> = edges.collect();
    edges.sort_unstable();
    let mut beyond = vec![[BORDER; 3]; triangles.len()];
    for sharing in edges.chunk_by(|a, b| a.0 == b.0) {
        // A triangle may be there twice, once for each side.
        let (first, last) = (sharing[0].1, sharing[sharing.len() - 1].1);
        if first != last && sharing.iter().all(|it| it.1 == first || it.1 == last) {
            sharing.iter().for_each(|&(_, far, index, edge)| beyond[index][edge] = first ^ last ^ far);
        }
    }
    beyond
}
