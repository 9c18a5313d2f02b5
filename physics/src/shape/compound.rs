//! Shapes that are made of others.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::mass::Mass;
use super::shared::Shared;
use super::{Piece, Shape};
use crate::error::{Error, check, check_count};
use crate::tree::{Beam, Bounds, Tree};
use crate::{Lanes, Pose};

const MAX_PARTS: usize = 16_384;

/// One shape of a [`Compound`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Part {
    /// What it is.
    pub shape: Shape,
    /// Where its origin is, from the compound's.
    pub pose: Pose,
    /// A factor on its body's density.
    pub weight: f32,
    /// The caller's name for it in events and hits. With none, they give the body's.
    pub user: Option<u64>,
}

impl Part {
    /// At the compound's origin, and as dense as its body.
    pub fn new(shape: Shape) -> Self {
        Self { shape, pose: Pose::default(), weight: 1.0, user: None }
    }
}

/// Shapes that move as one. Where they overlap, the mass of both counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compound {
    pub(super) data: Shared<Assembly>,
}

pub(super) struct Assembly {
    /// None is a compound.
    pub parts: Vec<Part>,
    /// Each part's centre of mass, from the whole's.
    poses: Vec<Pose>,
    tree: Tree,
    pub centre: Vec3,
    pub mass: Mass,
    pub bounds: Bounds,
    pub radius: f32,
    pub is_hollow: bool,
    pub is_round: bool,
}

impl Compound {
    /// From 1 to 16,384 parts, counting those of any compound among them. One part alone is an offset shape.
    pub fn new(given: impl IntoIterator<Item = Part>) -> Result<Self, Error> {
        let mut parts = Vec::new();
        for part in given {
            let pose = part.pose.checked()?;
            part.shape.check()?;
            check("a part's weight", part.weight, 1e-3..=1e3)?;
            match &part.shape {
                Shape::Compound(inner) => parts.extend(inner.data.parts.iter().map(|inner| Part {
                    shape: inner.shape.clone(),
                    pose: pose.place(inner.pose),
                    weight: part.weight * inner.weight,
                    user: inner.user.or(part.user),
                })),
                _ => parts.push(Part { pose, ..part }),
            }
        }
        check_count("the number of a body's parts", parts.len(), 1..=MAX_PARTS)?;
        let middle = |part: &Part| part.pose.shifted(part.shape.centre_of_mass());
        let (mass, centre) = Mass::combined(parts.iter().map(|part| {
            let mass = part.shape.mass();
            (Mass { volume: mass.volume * part.weight, ..mass }, middle(part))
        }));
        let poses: Vec<Pose> = parts.iter().map(|part| middle(part).moved(-centre)).collect();
        let placed = || parts.iter().map(|part| &part.shape).zip(&poses);
        let boxes: Vec<Bounds> = placed().map(|(shape, &pose)| shape.bounds(pose)).collect();
        let bounds = boxes.iter().fold(Bounds::EMPTY, |all, &next| all.union(next));
        let radius = placed()
            .fold(0.0_f32, |most, (shape, pose)| most.max(pose.position.length() + shape.outer_radius()));
        let assembly = Assembly {
            tree: Tree::over(&boxes),
            radius: radius.min(bounds.reach()),
            is_hollow: parts.iter().any(|part| part.shape.is_hollow()),
            is_round: parts.iter().any(|part| part.shape.is_round()),
            parts: parts.clone(),
            poses,
            centre,
            mass,
            bounds,
        };
        Ok(Self { data: Shared::new(&parts, assembly) })
    }

    /// Its parts, none of which is a compound.
    pub fn parts(&self) -> &[Part] {
        &self.data.parts
    }

    pub(super) fn filled(&self) -> Result<Shape, Error> {
        let parts = self.parts().iter().map(|part| Ok(Part { shape: part.shape.filled()?, ..*part }));
        Self::new(parts.collect::<Result<Vec<_>, Error>>()?).map(Shape::Compound)
    }

    pub(super) fn pieces_within(&self, region: Bounds, visit: &mut dyn FnMut(Piece<'_>)) {
        self.data.tree.overlapping(Lanes::best(), region, |index| {
            let (shape, pose, part) =
                (&self.parts()[index as usize].shape, self.data.poses[index as usize], index as u16);
            match shape.convex() {
                Some(convex) => visit(Piece { convex, pose, part }),
                None => shape.pieces_within(region.placed(pose.relative(Pose::default())), &mut |piece| {
                    visit(Piece { pose: pose.place(piece.pose), part, ..piece });
                }),
            }
        });
    }

    pub(super) fn pieces_along(&self, mut beam: Beam, test: &mut dyn FnMut(Piece<'_>) -> f32) {
        self.data.tree.along(Lanes::best(), beam, |index, _| {
            let (pose, part) = (self.data.poses[index as usize], index as u16);
            self.parts()[index as usize].shape.pieces_along(beam.seen_from(pose), &mut |piece| {
                beam.reach = test(Piece { pose: pose.place(piece.pose), part, ..piece });
                beam.reach
            });
            beam.reach
        });
    }
}
