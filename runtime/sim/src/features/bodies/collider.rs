//! What a body collides as: its Shape, or its own Collider and those of its children.

use serde::{Deserialize, Serialize};
use wirework_ecs::{Entity, Quat, Transform, Vec3, World, component, reflect_enum};
use wirework_physics::{self as physics, Compound, Part, Pose};

use super::{Body, user_of};
use crate::features::hiding::Hidden;
use crate::features::shapes::{Shape, ShapeKind, Solid};

/// A solid that a scale has made thinner than this many metres, as on the way to `scale_to(self, 0)`, is not there.
const THINNEST: f32 = 0.004;

reflect_enum! {
    /// What a collider is like.
    pub enum ColliderKind {
        /// The entity's Shape.
        Shape = "shape",
        /// The convex skin round the entity's Shape, which for a mesh is much quicker.
        Hull = "hull",
        /// A box.
        Box = "box",
        /// A ball.
        Sphere = "sphere",
        /// An upright pill.
        Capsule = "capsule",
        /// An upright drum.
        Cylinder = "cylinder",
    }
}

component! {
    /// What an entity collides as, in place of its Shape. On a child that has no Body, it makes that child a part of the
    /// nearest Body above it. A file gives the kind and size together: `shape = 1` or `capsule = [0.8, 1.8, 0.8]`.
    pub struct Collider {
        /// What it is like.
        kind: ColliderKind = ColliderKind::Shape,
        /// Its whole width, height and depth in metres; for `shape` and `hull`, factors on those of the Shape.
        size: Vec3 = Vec3::ONE => keyed_by("kind").range(0.001, 100_000.0),
        /// Where its middle is, from the entity's.
        offset: Vec3 = Vec3::ZERO,
        /// How it is turned on the entity.
        rotation: Quat = Quat::IDENTITY,
        /// A factor on its Body's density, as for the head of a hammer.
        weight: f32 = 1.0 => range(0.001, 1000.0),
    }
}

/// One solid of a body.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub entity: Entity,
    solid: Solid,
    /// From the body's entity, without its scale.
    pose: Pose,
    weight: f32,
}

impl Piece {
    /// The entity's own solid, where `place` is the entity's from its body's.
    fn of(world: &World, entity: Entity, place: Transform) -> Option<Piece> {
        let (shape, plain) = (world.get::<Shape>(entity), Collider::default());
        let collider = world.get::<Collider>(entity).or(shape.map(|_| &plain))?;
        let solid = |scale: Vec3| {
            let of_kind =
                |kind: ShapeKind| Solid { kind, extent: kind.extent(collider.size * scale), key: 0 };
            match (collider.kind, shape.map(|shape| shape.solid(collider.size * scale))) {
                (ColliderKind::Hull, Some(solid)) if solid.key != 0 => {
                    Solid { kind: ShapeKind::Hull, ..solid }
                }
                (ColliderKind::Shape | ColliderKind::Hull, Some(solid)) => solid,
                (ColliderKind::Sphere, _) => of_kind(ShapeKind::Sphere),
                (ColliderKind::Capsule, _) => of_kind(ShapeKind::Capsule),
                (ColliderKind::Cylinder, _) => of_kind(ShapeKind::Cylinder),
                _ => of_kind(ShapeKind::Box),
            }
        };
        let pose = Pose {
            position: place.transform_point(collider.offset),
            rotation: place.rotation * collider.rotation,
        };
        let piece = Piece { entity, solid: solid(place.scale), pose, weight: collider.weight };
        (piece.solid.extent.min_element() >= THINNEST || solid(Vec3::ONE).extent.min_element() < THINNEST)
            .then_some(piece)
    }

    fn shape(&self, world: &World) -> Result<physics::Shape, physics::Error> {
        self.solid.collider(world.get::<Shape>(self.entity))
    }
}

/// Replaces `pieces` with those of an entity that has a `scale` in the world. They come from Transforms below it alone, so
/// moving it changes none by so much as a rounding.
pub(super) fn find_pieces(world: &World, entity: Entity, scale: Vec3, pieces: &mut Vec<Piece>) {
    let own = Transform { scale, ..Transform::IDENTITY };
    pieces.clear();
    pieces.extend(Piece::of(world, entity, own));
    let (mut next, mut waiting) = (Some((entity, own)), Vec::new());
    while let Some((parent, outer)) = next {
        for &child in world.children(parent) {
            if world.get::<Body>(child).is_none() && world.get::<Hidden>(child).is_none() {
                let place = world.get::<Transform>(child).map_or(outer, |local| local.then(outer));
                pieces.extend(world.get::<Collider>(child).and_then(|_| Piece::of(world, child, place)));
                waiting.extend((!world.children(child).is_empty()).then_some((child, place)));
            }
        }
        next = waiting.pop();
    }
}

/// The shape that a body's pieces make.
pub(super) fn assemble(
    world: &World,
    entity: Entity,
    pieces: &[Piece],
) -> Result<physics::Shape, physics::Error> {
    let part = |it: &Piece| {
        Ok(Part { shape: it.shape(world)?, pose: it.pose, weight: it.weight, user: Some(user_of(it.entity)) })
    };
    match pieces {
        [only] if (only.entity, only.pose, only.weight) == (entity, Pose::default(), 1.0) => {
            only.shape(world)
        }
        _ => Compound::new(pieces.iter().map(part).collect::<Result<Vec<_>, physics::Error>>()?)
            .map(physics::Shape::Compound),
    }
}

/// What an entity that has a `scale` in the world would collide as.
pub(crate) fn solid_of(world: &World, entity: Entity, scale: Vec3) -> Option<physics::Shape> {
    let mut pieces = Vec::new();
    find_pieces(world, entity, scale, &mut pieces);
    assemble(world, entity, &pieces).ok()
}

impl Collider {
    /// Hands `draw` the ends of lines on an entity's collider, as [`Shape::trace`] does.
    pub fn trace(world: &World, entity: Entity, eye: Vec3, reach: f32, draw: &mut dyn FnMut([Vec3; 2])) {
        let piece = world.world_transform(entity).and_then(|place| Piece::of(world, entity, place));
        if let Some((piece, Ok(shape))) = piece.map(|piece| (piece, piece.shape(world))) {
            shape.trace(piece.pose, eye, reach, draw);
        }
    }
}
