//! What a model collides as. Working that out is slow, so each rig remembers it at its own size.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use glam::{Affine3, Mat3};
use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Text, Vec3, World};
use wirework_physics::{self as physics, Error, Hull, Mesh};

use super::rig::moved_box;
use super::shown::turning;
use super::{Models, Rig, Shown};
use crate::features::land::Building;

/// A hull is made from no more points, which are spread evenly among all.
const HULL_POINTS: usize = 200_000;
/// How many solids and boxes a rig remembers. They follow from the model alone, so forgetting one changes no result.
const REMEMBERED: usize = 512;

/// Some of a model, as its triangles or as their hull.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub only: Option<Text>,
    pub without: Vec<Text>,
    pub without_wheels: bool,
    pub is_wrapped: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Original {
    File(Text),
    /// That of an entity, with a hash of its shape.
    Building(Entity, u64),
}

/// That of one model, turned and stretched.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cast {
    original: Original,
    choice: Choice,
    side: u8,
    scale: Vec3,
}

/// A choice, the side that is its front, and the axes along which it is mirrored.
type Key = (Choice, u8, u32);
/// With none, nothing of the model was chosen.
type Made = Result<Option<physics::Shape>, Error>;

#[derive(Default)]
pub(super) struct Solids {
    shapes: Mutex<BTreeMap<Key, Made>>,
    boxes: Mutex<BTreeMap<String, Option<[Vec3; 2]>>>,
}

fn remembered<K: Ord, V: Clone>(known: &Mutex<BTreeMap<K, V>>, key: K, make: impl FnOnce(&K) -> V) -> V {
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    if known.len() >= REMEMBERED && !known.contains_key(&key) {
        known.clear();
    }
    known.entry(key).or_insert_with_key(make).clone()
}

impl Cast {
    /// For an entity that has a `scale`. Its origin is the model's.
    pub(crate) fn of(shown: &Shown<'_>, choice: Choice, scale: Vec3) -> Cast {
        let original = match &shown.model.file {
            file if file.is_empty() => Original::Building(shown.entity, shown.rig.digest()),
            file => Original::File(file.clone()),
        };
        Cast { original, choice, side: shown.side, scale: scale * shown.scale }
    }

    pub(crate) fn shape(&self, world: &World, models: &Models) -> Made {
        let rig = match &self.original {
            Original::File(file) => models.get(file).cloned(),
            &Original::Building(entity, _) => world.get::<Building>(entity).map(Building::rig),
        };
        self.shape_in(&*rig.ok_or(Error::Damaged("a model is gone"))?)
    }

    pub(super) fn shape_in(&self, rig: &Rig) -> Made {
        // Whatever its units, it is made about a metre large, where the physics' tolerances fit.
        let size = (rig.bounds[1] - rig.bounds[0]).max_element().max(1e-9);
        let key = (self.choice.clone(), self.side, self.scale.is_negative_bitmask());
        let made = remembered(&rig.solids.shapes, key, |key| {
            let turn = Mat3::from_diagonal(self.scale.signum() / size) * turning(self.side);
            rig.solid(&key.0, Affine3::from_mat3(turn) * rig.base)
        });
        Ok(match made? {
            Some(physics::Shape::Hull(hull)) => {
                Some(physics::Shape::Hull(hull.scaled(self.scale.abs() * size)?))
            }
            Some(physics::Shape::Mesh(mesh)) => {
                Some(physics::Shape::Mesh(mesh.scaled(self.scale.abs() * size)))
            }
            _ => None,
        })
    }
}

impl Rig {
    fn solid(&self, Choice { only, without, without_wheels, is_wrapped }: &Choice, to: Affine3) -> Made {
        let (model, mut points, mut triangles) = (self.model(), Vec::new(), Vec::new());
        let is_chosen = |&drawn: &(usize, usize)| {
            only.as_ref().is_none_or(|part| self.is_in_part(part, drawn))
                && !without.iter().any(|part| self.is_in_part(part, drawn))
                && !(*without_wheels && self.wheels.iter().any(|wheel| wheel.0 == drawn.0))
        };
        for drawn in
            model.drawn().filter(is_chosen).filter(|it| !model.primitives[it.1].triangles().is_empty())
        {
            self.rest.points(model, drawn, &mut |own| {
                // The physics refuses far fewer than this, and says so.
                if triangles.len() < 1 << 23 {
                    let first = points.len() as u32;
                    triangles.extend(
                        model.primitives[drawn.1].triangles().iter().map(|it| it.map(|index| first + index)),
                    );
                    points.extend(own.iter().map(|&point| to.transform_point3(point)));
                }
            });
        }
        Ok(match points.len().div_ceil(HULL_POINTS) {
            0 => None,
            step if *is_wrapped => {
                Some(physics::Shape::Hull(Hull::new(&points.into_iter().step_by(step).collect::<Vec<_>>())?))
            }
            _ => Some(physics::Shape::Mesh(Mesh::new(&points, &triangles)?)),
        })
    }

    pub(super) fn part_bounds(&self, part: &str) -> Option<[Vec3; 2]> {
        remembered(&self.solids.boxes, part.to_owned(), |_| {
            let drawn = self.model().drawn().filter(|&it| self.is_in_part(part, it));
            self.rest.bounds(self.model(), drawn).map(|it| moved_box(it, self.base))
        })
    }
}
