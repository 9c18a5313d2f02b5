//! The surface of each convex shape: its farthest point in a direction, its flat faces and its straight edges.

use glam::{Mat3, Vec2, Vec3};
use parry3d::shape::{Ball, Capsule, Cuboid, SupportMap};

use super::hull::Polyhedron;
use super::{Triangle, nearest_on_triangle};
use crate::Pose;
use crate::tree::Bounds;

/// A round face is this many corners on its rim, which is then at most 3.4% of the radius too far in.
pub(super) const RIM_CORNERS: usize = 12;
/// One polygon cut by another has no more corners than the two together.
pub(crate) const MAX_CORNERS: usize = 2 * RIM_CORNERS;
/// The turn from one of those corners to the next.
const RIM_STEP: Vec2 = Vec2::new(0.866_025_4, 0.5);
/// A round face that tilts by less than this many radians keeps its corners still, so that it can rest.
const LEVEL: f32 = 0.01;

/// A few vectors, without an allocation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vectors {
    items: [Vec3; MAX_CORNERS],
    count: usize,
}

impl Vectors {
    pub(crate) fn push(&mut self, item: Vec3) {
        if let Some(free) = self.items.get_mut(self.count) {
            *free = item;
            self.count += 1;
        }
    }

    pub(crate) fn map(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        self.items[..self.count].iter_mut().for_each(|item| *item = change(*item));
        self
    }

    pub(super) fn of(items: impl IntoIterator<Item = Vec3>) -> Self {
        let mut vectors = Self::default();
        items.into_iter().for_each(|item| vectors.push(item));
        vectors
    }
}

impl std::ops::Deref for Vectors {
    type Target = [Vec3];

    fn deref(&self) -> &[Vec3] {
        &self.items[..self.count]
    }
}

/// The part of a surface that looks most nearly one way: a point, a line, or a flat polygon.
pub(crate) struct Side {
    pub corners: Vectors,
    /// Out of the polygon. Zero for a point or a line.
    pub normal: Vec3,
}

/// A convex [`Shape`](super::Shape) or a triangle, measured from its centre of mass.
#[derive(Clone, Copy)]
pub(crate) enum Convex<'a> {
    Box { half_extents: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, half_height: f32 },
    Cylinder { radius: f32, half_height: f32 },
    Cone { radius: f32, half_height: f32 },
    Ramp { half_extents: Vec3 },
    Hull(&'a Polyhedron),
    Triangle(&'a Triangle),
}

impl SupportMap for Convex<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.farthest(direction)
    }
}

impl Convex<'_> {
    /// Where the centre of mass of a cone or a ramp is, from the middle of the box that just holds it.
    #[inline]
    pub(super) fn lopsidedness(self) -> Vec3 {
        match self {
            Self::Cone { half_height, .. } => Vec3::new(0.0, -half_height / 2.0, 0.0),
            Self::Ramp { half_extents } => half_extents.with_x(0.0) / -3.0,
            _ => Vec3::ZERO,
        }
    }

    #[inline]
    pub(crate) fn is_round(self) -> bool {
        matches!(self, Self::Sphere { .. } | Self::Capsule { .. } | Self::Cylinder { .. } | Self::Cone { .. })
    }

    /// How far its surface is everywhere outside a point or a line; zero for a shape with edges.
    #[inline]
    pub(crate) fn rounding(self) -> f32 {
        if let Self::Sphere { radius } | Self::Capsule { radius, .. } = self { radius } else { 0.0 }
    }

    /// The distance from the centre to the farthest point.
    pub(crate) fn outer_radius(self) -> f32 {
        match self {
            Self::Box { half_extents } => half_extents.length(),
            Self::Sphere { radius } => radius,
            Self::Capsule { radius, half_height } => radius + half_height,
            Self::Cylinder { radius, half_height } => Vec2::new(radius, half_height).length(),
            Self::Cone { radius, half_height } => {
                Vec2::new(radius, half_height / 2.0).length().max(1.5 * half_height)
            }
            Self::Ramp { half_extents: half } => {
                let [toe, crest] =
                    [Vec3::new(3.0, 2.0, 4.0), Vec3::new(3.0, 4.0, 2.0)].map(|thirds| half * thirds / 3.0);
                toe.length().max(crest.length())
            }
            Self::Hull(hull) => hull.radius,
            Self::Triangle(triangle) => {
                triangle.corners.iter().fold(0.0, |most, corner| most.max(corner.length()))
            }
        }
    }

    /// The distance from the centre to the nearest point.
    pub(super) fn inner_radius(self) -> f32 {
        let mut radius = match self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } | Self::Cylinder { radius, .. } => radius,
            Self::Cone { radius, half_height } => {
                1.5 * half_height * cone_flank(radius, half_height, Vec3::X).y
            }
            _ => f32::MAX,
        };
        self.faces(|_, distance| radius = radius.min(distance));
        radius
    }

    /// The box that just holds it at `pose`.
    #[inline(always)]
    pub(crate) fn bounds(self, Pose { position, rotation }: Pose) -> Bounds {
        let half = match self {
            Self::Box { half_extents } => Mat3::from_quat(rotation).abs() * half_extents,
            Self::Sphere { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } => (rotation * Vec3::Y).abs() * half_height + radius,
            _ => return self.searched_bounds(Pose { position, rotation }),
        };
        Bounds::around(position, half)
    }

    #[inline(never)]
    fn searched_bounds(self, pose: Pose) -> Bounds {
        let ways = Vec3::AXES.map(|axis| pose.rotation.conjugate() * axis);
        let reach = |sign: f32| Vec3::from_array(ways.map(|way| self.farthest(way * sign).dot(way)));
        Bounds { min: pose.position + reach(-1.0), max: pose.position + reach(1.0) }
    }

    /// Asks parry about its own form of the shape, if we use one.
    #[inline]
    pub(crate) fn with_parry<T>(self, query: impl FnOnce(&dyn parry3d::shape::Shape) -> T) -> Option<T> {
        match self {
            Self::Box { half_extents } => Some(query(&Cuboid::new(half_extents))),
            Self::Sphere { radius } => Some(query(&Ball::new(radius))),
            Self::Capsule { radius, half_height } => Some(query(&Capsule::new_y(half_height, radius))),
            _ => None,
        }
    }

    /// The point that lies farthest along `direction`, which can have any length.
    pub(crate) fn farthest(self, direction: Vec3) -> Vec3 {
        let better = |a: Vec3, b: Vec3| if a.dot(direction) >= b.dot(direction) { a } else { b };
        let point = match self {
            Self::Box { half_extents } => half_extents.copysign(direction),
            Self::Sphere { radius } => direction.normalize_or(Vec3::Y) * radius,
            Self::Capsule { radius, half_height } => {
                direction.normalize_or(Vec3::Y) * radius + Vec3::Y * half_height.copysign(direction.y)
            }
            Self::Cylinder { radius, half_height } => {
                (outwards(direction) * radius).with_y(half_height.copysign(direction.y))
            }
            Self::Cone { radius, half_height } => {
                better((outwards(direction) * radius).with_y(-half_height), Vec3::Y * half_height)
            }
            Self::Ramp { half_extents } => {
                let [heel, toe, crest] = ramp_end(half_extents, direction.x);
                better(better(heel, toe), crest)
            }
            Self::Hull(hull) => hull.farthest(direction),
            Self::Triangle(triangle) => triangle.farthest(direction),
        };
        point - self.lopsidedness()
    }

    /// Its point that is nearest to `point`, for the shapes that make that easy. A fast path, tested against parry.
    #[inline]
    pub(crate) fn nearest(self, point: Vec3) -> Option<Vec3> {
        let rounded = |core: Vec3, radius: f32| core + (point - core).clamp_length_max(radius);
        match self {
            Self::Box { half_extents } => Some(point.max(-half_extents).min(half_extents)),
            Self::Sphere { radius } => Some(rounded(Vec3::ZERO, radius)),
            Self::Capsule { radius, half_height } => {
                Some(rounded(Vec3::Y * point.y.max(-half_height).min(half_height), radius))
            }
            Self::Triangle(triangle) => Some(nearest_on_triangle(triangle.corners, point)),
            _ => None,
        }
    }

    /// Visits the outward normal of each flat face, with the face's distance from the centre.
    #[inline]
    pub(crate) fn faces(self, mut visit: impl FnMut(Vec3, f32)) {
        let mut each = |normals: &[Vec3]| {
            normals.iter().for_each(|&normal| visit(normal, self.farthest(normal).dot(normal)))
        };
        match self {
            Self::Box { .. } => each(&[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]),
            Self::Sphere { .. } | Self::Capsule { .. } => {}
            Self::Cylinder { .. } => each(&[Vec3::Y, Vec3::NEG_Y]),
            Self::Cone { .. } => each(&[Vec3::NEG_Y]),
            Self::Ramp { half_extents } => each(&ramp_faces(half_extents)),
            Self::Triangle(triangle) => each(&[triangle.normal, -triangle.normal]),
            Self::Hull(hull) => hull.faces.iter().for_each(|face| visit(face.normal, face.distance)),
        }
    }

    /// The normal of a cylinder, cone or ramp at a point of its surface: that of the side that it is least deep in.
    pub(super) fn normal_at(self, point: Vec3) -> Vec3 {
        let flank = match self {
            Self::Cylinder { .. } => Some(outwards(point)),
            Self::Cone { radius, half_height } => Some(cone_flank(radius, half_height, point)),
            _ => None,
        };
        let mut nearest =
            flank.map_or((f32::MAX, Vec3::Y), |flank| ((self.farthest(flank) - point).dot(flank), flank));
        self.faces(|normal, distance| {
            if distance - point.dot(normal) <= nearest.0 {
                nearest = (distance - point.dot(normal), normal);
            }
        });
        nearest.1
    }

    /// The unit directions of the straight lines in its surface, on the side that faces `direction`.
    pub(crate) fn edges(self, direction: Vec3) -> Vectors {
        match self {
            Self::Box { .. } => Vectors::of(Vec3::AXES),
            Self::Sphere { .. } => Vectors::default(),
            Self::Capsule { .. } | Self::Cylinder { .. } => Vectors::of([Vec3::Y]),
            Self::Cone { radius, half_height } => {
                Vectors::of([(outwards(direction) * radius).with_y(-2.0 * half_height).normalize()])
            }
            Self::Ramp { half_extents: half } => {
                Vectors::of([Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(0.0, half.y, -half.z).normalize()])
            }
            Self::Hull(hull) => hull.edges(direction),
            Self::Triangle(triangle) => triangle.edges(),
        }
    }

    /// The side that faces the unit `direction`. It holds the farthest point that way.
    pub(crate) fn side(self, direction: Vec3) -> Side {
        let line = |ends: [Vec3; 2]| (Vectors::of(ends), Vec3::ZERO);
        let (corners, normal) = match self {
            Self::Box { half_extents: half } => {
                let up = direction.abs().max_position();
                let [u, v] = [1, 2].map(|turn| Vec3::AXES[(up + turn) % 3] * half);
                let normal = Vec3::AXES[up] * direction[up].signum();
                (Vectors::of([u + v, v - u, -u - v, u - v].map(|corner| corner + normal * half)), normal)
            }
            Self::Sphere { radius } => (Vectors::of([direction * radius]), Vec3::ZERO),
            Self::Capsule { radius, half_height } => {
                line([-half_height, half_height].map(|y| direction * radius + Vec3::Y * y))
            }
            Self::Cylinder { radius, half_height } if direction.y * direction.y < 0.5 => {
                line([-half_height, half_height].map(|y| (outwards(direction) * radius).with_y(y)))
            }
            Self::Cylinder { radius, half_height } => {
                (rim(radius, half_height.copysign(direction.y), direction), Vec3::Y * direction.y.signum())
            }
            Self::Cone { radius, half_height } => {
                if cone_flank(radius, half_height, direction).dot(direction) > -direction.y {
                    line([(outwards(direction) * radius).with_y(-half_height), Vec3::Y * half_height])
                } else {
                    (rim(radius, -half_height, direction), Vec3::NEG_Y)
                }
            }
            Self::Ramp { half_extents } => Self::ramp_side(half_extents, direction),
            Self::Hull(hull) => return hull.side(direction),
            Self::Triangle(triangle) => return triangle.side(direction),
        };
        Side { corners: corners.map(|corner| corner - self.lopsidedness()), normal }
    }

    /// Of the faces that meet at the farthest corner, the one that looks most nearly along `direction`.
    fn ramp_side(half: Vec3, direction: Vec3) -> (Vectors, Vec3) {
        /// The corners of an end that the slope, the base and the back each join.
        const JOINED: [[usize; 2]; 3] = [[1, 2], [0, 1], [2, 0]];
        let (near, far) = (ramp_end(half, direction.x), ramp_end(half, -direction.x));
        let tip = Vec3::from_array(near.map(|corner| corner.dot(direction))).max_position();
        let mut best = (Vectors::of(near), Vec3::X * direction.x.signum());
        for (&normal, [from, to]) in ramp_faces(half).iter().zip(JOINED) {
            if (from == tip || to == tip) && normal.dot(direction) > best.1.dot(direction) {
                best = (Vectors::of([near[from], near[to], far[to], far[from]]), normal);
            }
        }
        best
    }
}

/// The level direction nearest to `direction`.
fn outwards(direction: Vec3) -> Vec3 {
    direction.with_y(0.0).normalize_or(Vec3::X)
}

/// The normal of a cone's curved surface, on its side towards `direction`.
fn cone_flank(radius: f32, half_height: f32, direction: Vec3) -> Vec3 {
    (outwards(direction) * 2.0 * half_height).with_y(radius).normalize()
}

/// The normals of a ramp's slope, base, back and ends.
fn ramp_faces(half: Vec3) -> [Vec3; 5] {
    [Vec3::new(0.0, half.z, half.y).normalize(), Vec3::NEG_Y, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X]
}

/// The heel, toe and crest of the ramp's triangular end on one side.
fn ramp_end(half: Vec3, side: f32) -> [Vec3; 3] {
    [(-half.y, -half.z), (-half.y, half.z), (half.y, -half.z)]
        .map(|(y, z)| Vec3::new(half.x.copysign(side), y, z))
}

/// A round face at height `y`, with a corner at the point of its rim that lies farthest along `direction`.
fn rim(radius: f32, y: f32, direction: Vec3) -> Vectors {
    let lean = Vec2::new(direction.x, direction.z);
    let first = if lean.length() < LEVEL { Vec2::X } else { lean.normalize() } * radius;
    let corners = std::iter::successors(Some(first), |&corner| Some(RIM_STEP.rotate(corner)));
    Vectors::of(corners.take(RIM_CORNERS).map(|corner| Vec3::new(corner.x, y, corner.y)))
}
