//! A model on an entity: how it is sized, turned and moved there, and which entities stand for its parts.

use std::sync::{Arc, LazyLock};

use glam::{Affine3, Mat3};
use wirework_assets::model::Splat;
use wirework_ecs::{Entity, Transform, Vec3, World};

use super::rig::moved_box;
use super::{Cast, Choice, Held, Model, ModelFront, ModelPart, Models, Rig};
use crate::features::bodies::Collider;
use crate::features::characters::Character;
use crate::features::hierarchy::upwards;
use crate::features::land::Building;
use crate::features::shapes::{Shape, pose_of};

/// The level axes, as many quarter turns from the front as their places.
pub(super) const SIDES: [Vec3; 4] = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X];

/// What stands in for a Building's Model.
static PLAIN: LazyLock<Model> = LazyLock::new(|| Model { file: Default::default(), ..Model::default() });

/// A model on an entity: that of its Building, or else of its Model.
#[derive(Clone)]
pub struct Shown<'a> {
    /// The entity.
    pub entity: Entity,
    /// Its component. That of a Building names no file.
    pub model: &'a Model,
    /// What that names.
    pub rig: Arc<Rig>,
    /// Which of [`SIDES`] is turned to the front.
    pub(super) side: u8,
    pub(crate) scale: f32,
    pub(crate) offset: Vec3,
}

/// What takes one of [`SIDES`] to the front, with no rounding.
pub(super) fn turning(side: u8) -> Mat3 {
    let front = SIDES[usize::from(side) % 4];
    Mat3::from_cols(front.cross(Vec3::Y), Vec3::Y, -front).transpose()
}

impl<'a> Shown<'a> {
    /// Whether an entity has a Model or a Building.
    pub fn is_on(world: &World, entity: Entity) -> bool {
        world.get::<Model>(entity).is_some() || world.get::<Building>(entity).is_some()
    }

    /// An entity's own, unless that has not been imported.
    pub fn of(world: &'a World, models: &'a Models, entity: Entity) -> Option<Shown<'a>> {
        let (model, rig) = match world.get::<Building>(entity) {
            Some(building) => (&*PLAIN, building.rig()),
            None => world.get::<Model>(entity).and_then(|it| Some((it, models.get(&it.file)?.clone())))?,
        };
        let faces_forward = || {
            world.get::<Held>(entity).is_some()
                || upwards(world, entity).take(2).any(|it| world.get::<Character>(it).is_some())
        };
        let front = match model.front {
            ModelFront::Auto => {
                rig.front.unwrap_or_else(|| if faces_forward() { Vec3::Z } else { Vec3::NEG_Z })
            }
            ModelFront::MinusZ => Vec3::NEG_Z,
            ModelFront::PlusZ => Vec3::Z,
            ModelFront::MinusX => Vec3::NEG_X,
            ModelFront::PlusX => Vec3::X,
        };
        let side = SIDES.iter().position(|&it| it == front).unwrap_or(0) as u8;
        let ([low, high], room) = (rig.bounds, model.fits.then(|| room(world, entity)).flatten());
        let mut shown = Shown { entity, model, rig, side, scale: model.scale, offset: model.offset };
        if let Some((middle, height)) = room.filter(|_| high.y > low.y) {
            shown.scale *= height / (high.y - low.y);
            shown.offset += middle - Vec3::Y * (height / 2.0 + low.y * shown.scale);
        }
        Some(shown)
    }

    /// An entity's own, or else the nearest below it.
    pub fn within(world: &'a World, models: &'a Models, entity: Entity) -> Option<Shown<'a>> {
        let (mut next, mut waiting) = (Some(entity), std::collections::VecDeque::new());
        while let Some(entity) = next {
            if Shown::is_on(world, entity) {
                return Shown::of(world, models, entity);
            }
            waiting.extend(world.children(entity));
            next = waiting.pop_front();
        }
        None
    }

    /// The nearest above an entity, whose part or bone that can stand for.
    pub fn above(world: &'a World, models: &'a Models, entity: Entity) -> Option<Shown<'a>> {
        Shown::of(world, models, upwards(world, entity).skip(1).find(|&it| Shown::is_on(world, it))?)
    }

    /// From the space of the model with its settings to the entity's.
    pub(crate) fn fitting(&self) -> Affine3 {
        Affine3::from_mat3_translation(turning(self.side) * self.scale, self.offset)
    }

    /// From the space of the model's nodes to the entity's.
    pub fn frame(&self) -> Affine3 {
        self.fitting() * self.rig.base
    }

    /// The same to the world's, for an entity that is at a place.
    pub fn frame_at(&self, place: Transform) -> Affine3 {
        Affine3::from_scale_rotation_translation(place.scale, place.rotation, place.position) * self.frame()
    }

    /// The lowest and highest corners of the box that holds it at rest, in the entity's space.
    pub fn bounds(&self) -> [Vec3; 2] {
        moved_box(self.rig.bounds, self.fitting())
    }

    /// The same for its part of a name, if it has one.
    pub fn part_bounds(&self, part: &str) -> Option<[Vec3; 2]> {
        self.rig.part_bounds(part).map(|it| moved_box(it, self.fitting()))
    }

    /// The same for one of [its rig's wheels](Rig::wheels), where the entity is at a place.
    pub(crate) fn wheels(&self, place: Transform) -> impl Iterator<Item = (usize, [Vec3; 2])> {
        let to = Affine3::from_scale_rotation_translation(place.scale, place.rotation, place.position)
            * self.fitting();
        self.rig.wheels.iter().map(move |&(node, bounds)| (node, moved_box(bounds, to)))
    }

    /// The entities that stand for its parts.
    pub fn parts(&self, world: &'a World) -> Vec<(Entity, &'a ModelPart)> {
        let (mut parts, mut waiting) = (Vec::new(), Vec::from_iter(world.children(self.entity).iter().rev()));
        while let Some(&child) = waiting.pop() {
            parts.extend(world.get::<ModelPart>(child).map(|part| (child, part)));
            waiting.extend(world.children(child).iter().rev().filter(|_| !Shown::is_on(world, child)));
        }
        parts
    }

    /// How far along the unit `direction` a ray first meets it at rest, where its entity is at a place.
    pub fn cast_ray(&self, place: Transform, origin: Vec3, direction: Vec3) -> Option<f32> {
        if !self.rig.model().splats.is_empty() {
            let inward = self.frame_at(place).inverse();
            return Splat::first_met(
                &self.rig.model().splats,
                inward.transform_point3(origin),
                inward.transform_vector3(direction),
            );
        }
        let shape = Cast::of(self, Choice::default(), place.scale).shape_in(&self.rig).ok()??;
        let pose = pose_of(Transform { position: place.transform_point(self.offset), ..place });
        Some(shape.cast_ray(pose, origin, direction)?.0)
    }
}

/// The middle and the height of an entity's Collider, or else of its Shape.
fn room(world: &World, entity: Entity) -> Option<(Vec3, f32)> {
    let (shape, collider) = (world.get::<Shape>(entity), world.get::<Collider>(entity));
    let solid = collider.cloned().unwrap_or_default().solid(shape, Vec3::ONE)?;
    Some((collider.map_or(Vec3::ZERO, |it| it.offset), solid.extent.y))
}
