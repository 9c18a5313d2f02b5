//! The solids that a body is made of: its Shape, its Model or its Collider, and those of its children.

use serde::{Deserialize, Serialize};
use wirework_assets::skeleton::{Bone, Side};
use wirework_ecs::{Entity, Transform, Vec3, World};
use wirework_physics::{self as physics, Compound, Part, Pose};

use super::{Body, Collider, ColliderKind, Motion, user_of};
use crate::features::characters::Character;
use crate::features::hiding::Hidden;
use crate::features::land::{Lands, Scatter, Water};
use crate::features::looks::Looks;
use crate::features::models::{Cast, Choice, ModelPart, Models, PartRole, Shown};
use crate::features::shapes::{Shape, ShapeKind, Solid, pose_of};
use crate::features::vehicles::Vehicle;
use crate::game::Names;

/// A solid that a scale has made thinner than this many metres, as on the way to `scale_to(self, 0)`, is not there.
const THINNEST: f32 = 0.004;
/// The box round a part that is flat, such as a pond, is this thick.
const THINNEST_PART: f32 = 0.05;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Form {
    Solid(Solid),
    Model(Box<Cast>),
    /// Its entity's Terrain, by its key.
    Land(u64),
    /// Its entity's Scatter, by its key, and the post that each stands for.
    Thicket(u64, (Vec3, f32, f32)),
    /// A part that adds nothing, and is listed so that the body hears when it changes.
    Nothing,
}

/// One solid of a body.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Piece {
    pub entity: Entity,
    form: Form,
    /// From the body's entity, without its scale.
    pose: Pose,
    weight: f32,
}

/// What pieces are found in.
#[derive(Clone, Copy)]
pub(crate) struct Makings<'a> {
    pub world: &'a World,
    pub models: &'a Models,
    pub looks: &'a Looks,
}

impl<'a> Makings<'a> {
    pub(crate) fn of(world: &'a World, names: &'a Names) -> Makings<'a> {
        Makings { world, models: &names.models, looks: &names.looks }
    }

    fn lands(self) -> Lands<'a> {
        Lands { world: self.world, models: self.models, looks: self.looks }
    }

    fn piece_of_land(self, entity: Entity, place: Transform) -> Option<Piece> {
        let (lands, mut pose) = (self.lands(), pose_of(place));
        let form = if let Some(plot) = lands.plot(entity) {
            Form::Land(plot.land.key)
        } else if let Some(extent) = self.world.get::<Water>(entity).map(Water::extent) {
            pose.position -= pose.rotation * Vec3::Y * (extent.y / 2.0);
            Form::Solid(Solid { kind: ShapeKind::Box, extent, key: 0 })
        } else {
            let rig = self.models.get(&self.world.get::<Scatter>(entity).filter(|it| it.solid)?.model)?;
            Form::Thicket(
                lands.thicket(entity, &lands.plots()).filter(|it| !it.plants.is_empty())?.key,
                rig.post(),
            )
        };
        Some(Piece { entity, form, pose, weight: 1.0 })
    }

    /// The entity's own solid, where `place` is the entity's from its body's.
    fn piece(self, entity: Entity, place: Transform) -> Option<Piece> {
        if Lands::is_on(self.world, entity) {
            return self.piece_of_land(entity, place);
        }
        let (shape, given, plain) =
            (self.world.get::<Shape>(entity), self.world.get::<Collider>(entity), Collider::default());
        let collider = given.unwrap_or(&plain);
        let inner =
            Transform { position: collider.offset, rotation: collider.rotation, scale: collider.size }
                .then(place);
        let piece = |form: Form, middle: Vec3| {
            let pose = Pose { position: inner.transform_point(middle), rotation: inner.rotation };
            Piece { entity, form, pose, weight: collider.weight }
        };
        let of_solid = |solid: &dyn Fn(Vec3) -> Option<Solid>, middle: Vec3| {
            let (scaled, whole) = (solid(place.scale)?, solid(Vec3::ONE)?);
            let is_there = scaled.extent.min_element() >= THINNEST || whole.extent.min_element() < THINNEST;
            is_there.then(|| piece(Form::Solid(scaled), middle))
        };
        if collider.solid(shape, Vec3::ONE).is_some() {
            return of_solid(&|scale| collider.solid(shape, scale), Vec3::ZERO);
        }
        let of_box = |kind: ShapeKind, [low, high]: [Vec3; 2]| {
            let size = (high - low).max(Vec3::splat(THINNEST_PART)) * collider.size;
            of_solid(
                &|scale| Some(Solid { kind, extent: kind.extent(size * scale), key: 0 }),
                low.midpoint(high),
            )
        };
        let of_model = |shown: &Shown<'_>, choice: Choice| {
            let [low, high] = shown.bounds();
            let is_there = ((high - low) * inner.scale).abs().max_element() >= THINNEST
                && inner.scale.abs().min_element() > 1e-4;
            is_there.then(|| piece(Form::Model(Cast::of(shown, choice, inner.scale).into()), shown.offset))
        };
        if let Some(part) = self.world.get::<ModelPart>(entity) {
            let (shown, stands_alone) =
                (Shown::above(self.world, self.models, entity)?, self.world.get::<Body>(entity).is_some());
            let only = Some(part.part.clone());
            return match part.role {
                PartRole::OwnCollider | PartRole::Trigger => {
                    of_box(ShapeKind::Box, shown.part_bounds(&part.part)?)
                }
                PartRole::Body if stands_alone => {
                    of_model(&shown, Choice { only, is_wrapped: self.wraps(entity), ..Choice::default() })
                }
                PartRole::Body if self.is_split(&shown) => {
                    of_model(&shown, Choice { only, ..self.choice(&shown, false) })
                }
                _ => Some(piece(Form::Nothing, Vec3::ZERO)),
            };
        }
        match Shown::of(self.world, self.models, entity) {
            Some(shown) if given.is_none() && self.world.get::<Character>(entity).is_some() => {
                of_box(ShapeKind::Capsule, trunk(&shown))
            }
            Some(shown) => of_model(&shown, self.choice(&shown, self.is_split(&shown))),
            None => given.and_then(|_| {
                of_solid(
                    &|scale| Collider { kind: ColliderKind::Box, ..collider.clone() }.solid(None, scale),
                    Vec3::ZERO,
                )
            }),
        }
    }

    /// Whether an entity collides as the hull of its model.
    fn wraps(self, entity: Entity) -> bool {
        let body = Body::holder(self.world, entity).and_then(|it| self.world.get::<Body>(it));
        let by_default = body.is_none_or(|it| it.motion == Motion::Dynamic || it.trigger);
        self.world.get::<Collider>(entity).map_or(by_default, |it| it.kind == ColliderKind::Hull)
    }

    /// Whether a model collides as its triangles, so that each of its parts can be a piece, and be named in hits.
    fn is_split(self, shown: &Shown<'_>) -> bool {
        let (world, entity) = (self.world, shown.entity);
        let is_itself = match world.get::<Collider>(entity) {
            Some(collider) => *collider == Collider::default(),
            None => world.get::<Body>(entity).is_some(),
        };
        is_itself && world.get::<Shape>(entity).is_none() && !self.wraps(entity)
    }

    /// What of a model is left to its own entity: with `leaves_all`, none of what other entities stand for.
    fn choice(self, shown: &Shown<'_>, leaves_all: bool) -> Choice {
        let world = self.world;
        let is_apart = |(entity, part): &(Entity, &ModelPart)| {
            leaves_all
                || part.role != PartRole::Body
                || world.get::<Body>(*entity).is_some()
                || Hidden::covers(world, *entity)
        };
        Choice {
            only: None,
            without: shown.parts(world).into_iter().filter(is_apart).map(|it| it.1.part.clone()).collect(),
            without_wheels: Body::holder(world, shown.entity)
                .is_some_and(|it| world.get::<Vehicle>(it).is_some()),
            is_wrapped: self.wraps(shown.entity),
        }
    }

    /// Replaces `pieces` with those of an entity that has a `scale` in the world. They come from Transforms below it alone, so
    /// moving it changes none by so much as a rounding. There are none unless one is solid.
    pub(super) fn find_pieces(self, entity: Entity, scale: Vec3, pieces: &mut Vec<Piece>) {
        let (world, own) = (self.world, Transform { scale, ..Transform::IDENTITY });
        pieces.clear();
        pieces.extend(self.piece(entity, own));
        let (mut next, mut waiting) = (Some((entity, own)), Vec::new());
        while let Some((parent, outer)) = next {
            for &child in world.children(parent) {
                let is_part = world.get::<ModelPart>(child).is_some();
                if world.get::<Body>(child).is_none() && world.get::<Hidden>(child).is_none() {
                    let place = world.get::<Transform>(child).map_or(outer, |local| local.then(outer));
                    pieces.extend(
                        (is_part || world.get::<Collider>(child).is_some())
                            .then(|| self.piece(child, place))
                            .flatten(),
                    );
                    waiting.extend((!world.children(child).is_empty()).then_some((child, place)));
                } else if is_part {
                    pieces.push(Piece {
                        entity: child,
                        form: Form::Nothing,
                        pose: Pose::default(),
                        weight: 1.0,
                    });
                }
            }
            next = waiting.pop();
        }
        if pieces.iter().all(|it| it.form == Form::Nothing) {
            pieces.clear();
        }
    }

    fn shape(self, piece: &Piece) -> Result<Option<physics::Shape>, physics::Error> {
        match &piece.form {
            Form::Solid(solid) => solid.collider(self.world.get::<Shape>(piece.entity)).map(Some),
            Form::Model(cast) => cast.shape(self.world, self.models),
            Form::Land(_) => self.lands().plot(piece.entity).map(|it| it.land.solid()).transpose(),
            &Form::Thicket(_, post) => {
                self.lands().thicket(piece.entity, &self.lands().plots()).map(|it| it.solid(post)).transpose()
            }
            Form::Nothing => Ok(None),
        }
    }

    /// The shape that a body's pieces make.
    pub(super) fn assemble(self, entity: Entity, pieces: &[Piece]) -> Result<physics::Shape, physics::Error> {
        let nothing = physics::Error::Unfit("no part of its Model is left to be solid");
        let mut solid = pieces.iter().filter(|it| it.form != Form::Nothing);
        if let (Some(only), None) = (solid.next(), solid.next())
            && (only.entity, only.pose, only.weight) == (entity, Pose::default(), 1.0)
        {
            return self.shape(only)?.ok_or(nothing);
        }
        let part = |it: &Piece| {
            Ok(self.shape(it)?.map(|shape| Part {
                shape,
                pose: it.pose,
                weight: it.weight,
                user: Some(user_of(it.entity)),
            }))
        };
        match pieces
            .iter()
            .filter_map(|it| part(it).transpose())
            .collect::<Result<Vec<_>, physics::Error>>()?
        {
            parts if parts.is_empty() => Err(nothing),
            parts => Compound::new(parts).map(physics::Shape::Compound),
        }
    }

    /// What an entity that has a `scale` in the world would collide as.
    pub(crate) fn solid_of(self, entity: Entity, scale: Vec3) -> Option<physics::Shape> {
        let mut pieces = Vec::new();
        self.find_pieces(entity, scale, &mut pieces);
        self.assemble(entity, &pieces).ok()
    }
}

/// The box of the capsule that walks for a model: round its trunk, and not its outstretched arms.
fn trunk(shown: &Shown<'_>) -> [Vec3; 2] {
    let ([low, high], frame) = (shown.bounds(), shown.frame());
    let (size, body) = (high - low, shown.rig.body.as_ref());
    let at = |bone: Bone| Some(frame.transform_point3(body?.get(bone)?.root));
    let shoulders = at(Bone::Arm(Side::Left))
        .zip(at(Bone::Arm(Side::Right)))
        .map(|(left, right)| 1.5 * left.distance(right));
    let width = shoulders.unwrap_or(size.x.min(size.z)).max(0.25 * size.y).min(size.y);
    [Vec3::splat(-width / 2.0).with_y(low.y), Vec3::splat(width / 2.0).with_y(high.y)]
}

impl Collider {
    /// Hands `draw` the ends of lines on what an entity itself collides as, as [`Shape::trace`] does.
    pub fn trace(
        world: &World,
        models: &Models,
        entity: Entity,
        eye: Vec3,
        reach: f32,
        draw: &mut dyn FnMut([Vec3; 2]),
    ) {
        let makings = Makings { world, models, looks: &Looks::default() };
        let piece = world
            .world_transform(entity)
            .filter(|_| !Lands::is_on(world, entity))
            .and_then(|place| makings.piece(entity, place));
        if let Some((Ok(Some(shape)), piece)) = piece.map(|piece| (makings.shape(&piece), piece)) {
            shape.trace(piece.pose, eye, reach, draw);
        }
    }
}
