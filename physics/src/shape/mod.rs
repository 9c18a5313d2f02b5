//! Shapes, and what follows from their geometry alone.
//!
//! Callers place a shape by its origin. Within this crate it is placed by its centre of mass, and everything but a
//! convex shape is met as [`Piece`]s.

mod compound;
mod convex;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod planes;
mod ray;
mod shared;
mod triangle;
mod wireframe;

use std::ops::RangeInclusive;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::compound::{Compound, Part};
pub(crate) use self::convex::{Convex, MAX_CORNERS, Side, Vectors};
pub use self::height_field::HeightField;
pub use self::hull::Hull;
pub use self::mesh::Mesh;
pub(crate) use self::triangle::{Triangle, nearest_on_triangle};
use crate::Pose;
use crate::error::{Error, WORLD_LIMIT, check, ensure};
use crate::tree::{Beam, Bounds};

/// Half extents and radii, in metres. Anything thinner would be lost in the contact tolerances.
const SIZES: RangeInclusive<f32> = 0.002..=WORLD_LIMIT;
/// What a mesh or a height field may be stretched by.
const SCALES: RangeInclusive<f32> = 1e-4..=1e6;

/// What a body collides as. The origin of the first six is the middle of the box that just holds them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A rectangular box.
    Box {
        /// Half its size along each axis, in metres.
        half_extents: Vec3,
    },
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A cylinder along Y with round ends.
    Capsule {
        /// In metres.
        radius: f32,
        /// Half the length of the straight part, in metres.
        half_height: f32,
    },
    /// A cylinder along Y with flat ends.
    Cylinder {
        /// In metres.
        radius: f32,
        /// Half its length, in metres.
        half_height: f32,
    },
    /// A cone whose tip points along +Y.
    Cone {
        /// Of its base, in metres.
        radius: f32,
        /// Half the distance from its base to its tip, in metres.
        half_height: f32,
    },
    /// Half a box, cut so that its top rises from nothing at +Z to its full height at -Z.
    Ramp {
        /// Half the size of the whole box along each axis, in metres.
        half_extents: Vec3,
    },
    /// The convex skin round some points.
    Hull(Hull),
    /// Triangles, solid from both sides. A dynamic body or a trigger is the hulls that fill them instead.
    Mesh(Mesh),
    /// Ground, solid from above. It cannot be dynamic or a trigger.
    HeightField(HeightField),
    /// Other shapes, each turned and offset.
    Compound(Compound),
}

/// A convex piece of a shape.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub convex: Convex<'a>,
    /// From the shape's centre of mass.
    pub pose: Pose,
    /// Which of a compound's parts it belongs to.
    pub part: u16,
}

impl Shape {
    /// Where its centre of mass is, from its origin. That of a mesh or a height field is its origin.
    #[inline]
    pub fn centre_of_mass(&self) -> Vec3 {
        match self {
            Self::Hull(hull) => hull.data.centre,
            Self::Compound(compound) => compound.data.centre,
            Self::Cone { .. } | Self::Ramp { .. } => self.convex().map_or(Vec3::ZERO, Convex::lopsidedness),
            _ => Vec3::ZERO,
        }
    }

    /// The lowest and the highest corner of the box that just holds it, from its origin.
    pub fn corners(&self) -> [Vec3; 2] {
        let Bounds { min, max } = self.bounds(Pose::at(self.centre_of_mass()));
        [min, max]
    }

    #[inline]
    pub(crate) fn convex(&self) -> Option<Convex<'_>> {
        Some(match *self {
            Self::Box { half_extents } => Convex::Box { half_extents },
            Self::Sphere { radius } => Convex::Sphere { radius },
            Self::Capsule { radius, half_height } => Convex::Capsule { radius, half_height },
            Self::Cylinder { radius, half_height } => Convex::Cylinder { radius, half_height },
            Self::Cone { radius, half_height } => Convex::Cone { radius, half_height },
            Self::Ramp { half_extents } => Convex::Ramp { half_extents },
            Self::Hull(ref hull) => Convex::Hull(&hull.data),
            Self::Mesh(_) | Self::HeightField(_) | Self::Compound(_) => return None,
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        const MISSING: &str = "a shape has not been restored";
        let each = |what, vector: Vec3, range: RangeInclusive<f32>| {
            vector.to_array().into_iter().try_for_each(|value| check(what, value, range.clone()))
        };
        match self {
            Self::Box { half_extents } | Self::Ramp { half_extents } => {
                each("a half extent", *half_extents, SIZES)
            }
            Self::Sphere { radius } => check("radius", *radius, SIZES),
            Self::Capsule { radius, half_height } => {
                check("radius", *radius, SIZES)?;
                check("half height", *half_height, 0.0..=WORLD_LIMIT)
            }
            Self::Cylinder { radius, half_height } | Self::Cone { radius, half_height } => {
                check("radius", *radius, SIZES)?;
                check("half height", *half_height, SIZES)
            }
            Self::Hull(_) | Self::Compound(_) => ensure(self.is_whole(), MISSING),
            Self::Mesh(Mesh { scale, .. }) | Self::HeightField(HeightField { scale, .. }) => {
                ensure(self.is_whole(), MISSING)?;
                each("scale", *scale, SCALES)?;
                check("the shape's reach", self.outer_radius(), 0.0..=2.0 * WORLD_LIMIT)
            }
        }
    }

    /// Whether it has the data that serialising leaves out.
    pub(crate) fn is_whole(&self) -> bool {
        match self {
            Self::Hull(hull) => hull.data.is_present(),
            Self::Mesh(mesh) => mesh.data.is_present(),
            Self::HeightField(field) => field.data.is_present(),
            Self::Compound(compound) => compound.data.is_present(),
            _ => true,
        }
    }

    /// Whether it has triangles, which have no inside.
    #[inline]
    pub(crate) fn is_hollow(&self) -> bool {
        match self {
            Self::Mesh(_) | Self::HeightField(_) => true,
            Self::Compound(compound) => compound.data.is_hollow,
            _ => false,
        }
    }

    /// Whether it is solid only from above.
    pub(crate) fn is_ground(&self) -> bool {
        match self {
            Self::Compound(compound) => {
                compound.data.is_hollow && compound.parts().iter().all(|part| part.shape.is_ground())
            }
            _ => matches!(self, Self::HeightField(_)),
        }
    }

    /// The centre and the radius of the largest ball that fits about the centre of one of its pieces.
    pub(crate) fn core(&self) -> (Vec3, f32) {
        let mut best = (Vec3::ZERO, 0.0);
        self.pieces(&mut |piece| {
            if piece.convex.inner_radius() > best.1 {
                best = (piece.pose.position, piece.convex.inner_radius());
            }
        });
        best
    }

    /// Whether any of it is curved.
    #[inline]
    pub(crate) fn is_round(&self) -> bool {
        match self {
            Self::Compound(compound) => compound.data.is_round,
            _ => self.convex().is_some_and(Convex::is_round),
        }
    }

    /// The same, with hulls in place of any mesh.
    pub(crate) fn filled(&self) -> Result<Self, Error> {
        match self {
            Self::Mesh(mesh) => mesh.filled(),
            Self::HeightField(_) => Err(Error::Unfit("a height field cannot be dynamic or a trigger")),
            Self::Compound(compound) if compound.data.is_hollow => compound.filled(),
            _ => Ok(self.clone()),
        }
    }

    /// The user value of one of its parts, if it has one.
    pub(crate) fn user_of(&self, part: u16) -> Option<u64> {
        let Self::Compound(compound) = self else { return None };
        compound.data.parts.get(usize::from(part))?.user
    }

    /// The distance from the centre to the farthest point, or a little more.
    pub(crate) fn outer_radius(&self) -> f32 {
        match (self, self.convex()) {
            (_, Some(convex)) => convex.outer_radius(),
            (Self::Compound(compound), _) => compound.data.radius,
            _ => self.bounds(Pose::default()).reach(),
        }
    }

    /// The box that holds it, with its centre at `pose`.
    #[inline(always)]
    pub(crate) fn bounds(&self, pose: Pose) -> Bounds {
        match *self {
            Self::Box { half_extents } => Convex::Box { half_extents }.bounds(pose),
            _ => self.other_bounds(pose),
        }
    }

    #[inline(never)]
    fn other_bounds(&self, pose: Pose) -> Bounds {
        match self {
            Self::Mesh(mesh) => mesh.data.bounds.scaled(mesh.scale).placed(pose),
            Self::HeightField(field) => field.data.bounds.scaled(field.scale).placed(pose),
            Self::Compound(compound) => compound.data.bounds.placed(pose),
            _ => self.convex().map_or(Bounds::EMPTY, |convex| convex.bounds(pose)),
        }
    }

    /// Visits at least the pieces that reach into `region`, in an order that depends on the shape alone.
    pub(crate) fn pieces_within(&self, region: Bounds, visit: &mut dyn FnMut(Piece<'_>)) {
        match self {
            Self::Mesh(mesh) => mesh.pieces_within(region, visit),
            Self::HeightField(field) => field.pieces_within(region, visit),
            Self::Compound(compound) => compound.pieces_within(region, visit),
            _ => self.convex().map(Piece::whole).into_iter().for_each(visit),
        }
    }

    #[inline]
    pub(crate) fn is_surface(&self) -> bool {
        matches!(self, Self::Mesh(_) | Self::HeightField(_))
    }

    /// If it is a surface, visits the corners of the same pieces, which is much quicker.
    #[inline]
    pub(crate) fn corners_within(&self, region: Bounds, visit: impl FnMut([Vec3; 3])) {
        match self {
            Self::Mesh(mesh) => mesh.corners_within(region, visit),
            Self::HeightField(field) => field.corners_within(region, visit),
            _ => {}
        }
    }

    /// Visits every piece.
    pub(crate) fn pieces(&self, visit: &mut dyn FnMut(Piece<'_>)) {
        self.pieces_within(Bounds::around(Vec3::ZERO, Vec3::splat(self.outer_radius())), visit);
    }

    /// Offers `test` at least the pieces that a beam meets. `test` returns the new reach.
    pub(crate) fn pieces_along(&self, beam: Beam, test: &mut dyn FnMut(Piece<'_>) -> f32) {
        match self {
            Self::Mesh(mesh) => mesh.pieces_along(beam, test),
            Self::HeightField(field) => field.pieces_along(beam, test),
            Self::Compound(compound) => compound.pieces_along(beam, test),
            _ => _ = self.convex().map(Piece::whole).map(test),
        }
    }
}

impl<'a> Piece<'a> {
    fn whole(convex: Convex<'a>) -> Self {
        Self { convex, pose: Pose::default(), part: 0 }
    }
}
