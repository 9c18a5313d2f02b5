//! The surface of each shape: its farthest point in a direction, its flat faces and its straight edges.

use glam::{Vec2, Vec3};
use parry3d::shape::SupportMap;

use crate::Shape;

/// A round face is this many corners on its rim, which is then at most 3.4% of the radius too far in.
const RIM_CORNERS: usize = 12;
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

    fn of(items: impl IntoIterator<Item = Vec3>) -> Self {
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

/// A shape as parry's searches see it.
pub(crate) struct Convex(pub Shape);

impl SupportMap for Convex {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.0.farthest(direction)
    }
}

impl Shape {
    /// The point that lies farthest along `direction`, which can have any length.
    pub(crate) fn farthest(&self, direction: Vec3) -> Vec3 {
        let better = |a: Vec3, b: Vec3| if a.dot(direction) >= b.dot(direction) { a } else { b };
        let point = match *self {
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
        };
        point - self.centre_of_mass()
    }

    /// The outward normals of its flat faces.
    pub(crate) fn faces(&self) -> Vectors {
        match *self {
            Self::Box { .. } => Vectors::of(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])),
            Self::Sphere { .. } | Self::Capsule { .. } => Vectors::default(),
            Self::Cylinder { .. } => Vectors::of([Vec3::Y, Vec3::NEG_Y]),
            Self::Cone { .. } => Vectors::of([Vec3::NEG_Y]),
            Self::Ramp { half_extents: half } => {
                let slope = Vec3::new(0.0, half.z, half.y).normalize();
                Vectors::of([slope, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X])
            }
        }
    }

    /// The normal of a cylinder, cone or ramp at a point of its surface: that of the side that it is least deep in.
    pub(crate) fn normal_at(&self, point: Vec3) -> Vec3 {
        let flank = match *self {
            Self::Cylinder { .. } => Some(outwards(point)),
            Self::Cone { radius, half_height } => Some(cone_flank(radius, half_height, point)),
            _ => None,
        };
        let depth = |normal: &Vec3| (self.farthest(*normal) - point).dot(*normal);
        let nearest = self.faces().iter().copied().chain(flank).min_by(|a, b| depth(a).total_cmp(&depth(b)));
        nearest.unwrap_or(Vec3::Y)
    }

    /// The unit directions of the straight lines in its surface, on the side that faces `direction`.
    pub(crate) fn edges(&self, direction: Vec3) -> Vectors {
        match *self {
            Self::Box { .. } => Vectors::of(Vec3::AXES),
            Self::Sphere { .. } => Vectors::default(),
            Self::Capsule { .. } | Self::Cylinder { .. } => Vectors::of([Vec3::Y]),
            Self::Cone { radius, half_height } => {
                Vectors::of([(outwards(direction) * radius).with_y(-2.0 * half_height).normalize()])
            }
            Self::Ramp { half_extents: half } => {
                Vectors::of([Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(0.0, half.y, -half.z).normalize()])
            }
        }
    }

    /// The side that faces the unit `direction`. It holds the farthest point that way.
    pub(crate) fn side(&self, direction: Vec3) -> Side {
        let line = |ends: [Vec3; 2]| (Vectors::of(ends), Vec3::ZERO);
        let (corners, normal) = match *self {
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
            Self::Ramp { half_extents } => self.ramp_side(half_extents, direction),
        };
        Side { corners: corners.map(|corner| corner - self.centre_of_mass()), normal }
    }

    /// Of the faces that meet at the farthest corner, the one that looks most nearly along `direction`.
    fn ramp_side(&self, half: Vec3, direction: Vec3) -> (Vectors, Vec3) {
        /// The corners of an end that the slope, the base and the back each join.
        const JOINED: [[usize; 2]; 3] = [[1, 2], [0, 1], [2, 0]];
        let (near, far) = (ramp_end(half, direction.x), ramp_end(half, -direction.x));
        let tip = Vec3::from_array(near.map(|corner| corner.dot(direction))).max_position();
        let mut best = (Vectors::of(near), Vec3::X * direction.x.signum());
        for (&normal, [from, to]) in self.faces().iter().zip(JOINED) {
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
